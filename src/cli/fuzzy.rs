//! `animat fuzzy`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::output::{self, table};
use crate::catalog::fuzzy::{Inference, RuleBase, rows};
use crate::catalog::{Registry, Shelf};
use crate::engine::{Error, Result, printable};
use crate::store::read_text;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in rule base, or a file in fuzzylite's language, FLL
    #[arg(value_name = "FILE")]
    file: String,
    /// A value for each input. With none, it lists the variables
    #[arg(value_name = "NAME=VALUE", conflicts_with = "inputs")]
    values: Vec<String>,
    /// Run each row of this table, whose header names the inputs
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let source = registry.find(&args.file, &[Shelf::RuleBases])?;
    let base = RuleBase::read(&source.text).map_err(|error| source.locate(error))?;
    output::print(&match &args.inputs {
        Some(path) => each_row(&base, path)?,
        None if args.values.is_empty() => description(&base),
        None => once(&base, &inputs(&base, &args.values).map_err(|error| error.in_flag("NAME=VALUE"))?),
    })
}

fn write_number(text: &mut String, number: f64) {
    if number.is_nan() { text.write_str("nan") } else { write!(text, "{number:.6}") }.ok();
}

fn number(number: f64) -> String {
    let mut text = String::new();
    write_number(&mut text, number);
    text
}

fn each_row(base: &RuleBase, path: &Path) -> Result<String> {
    let values = rows::read(&read_text(path)?, base).map_err(|error| error.in_file(path.display()))?;
    let mut text = base.variables().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(" ");
    let mut inference = Inference::new(base.clone().into());
    for row in values.chunks(base.inputs.len()) {
        inference.run(row);
        for (index, &value) in inference.values().iter().enumerate() {
            text.push(if index == 0 { '\n' } else { ' ' });
            write_number(&mut text, value);
        }
    }
    Ok(text)
}

pub fn description(base: &RuleBase) -> String {
    let rows = base.variables().enumerate().map(|(index, variable)| {
        let kind = if index < base.inputs.len() { "input" } else { "output" };
        let (low, high) = variable.range;
        let terms: Vec<&str> = variable.terms.iter().map(|term| term.name.as_str()).collect();
        vec![kind.to_owned(), variable.name.clone(), format!("{low} to {high}"), terms.join(", ")]
    });
    let rules = base.rules().count();
    format!(
        "{}Rules: {rules}. Give NAME=VALUE for each input, or --inputs FILE.",
        table(&rows.collect::<Vec<_>>())
    )
}

fn inputs(base: &RuleBase, given: &[String]) -> Result<Vec<f64>> {
    let mut values = vec![None; base.inputs.len()];
    for text in given {
        let (name, value) =
            text.split_once('=').ok_or_else(|| Error::new(format!("`{text}` has no value")))?;
        let input = base.input(name.trim())?;
        let value = rows::value(value.trim())?;
        let (low, high) = base.inputs[input].range;
        let earlier = values[input].replace(value);
        if value < low || value > high {
            output::say("warning", &Error::new(format!("`{text}` is outside its range, {low} to {high}")));
        }
        Error::unless(earlier.is_none(), format_args!("`{name}` is given twice"))?;
    }
    let missing = |name: &str| Error::new(format!("the input `{name}` has no value"));
    values
        .into_iter()
        .zip(&base.inputs)
        .map(|(value, input)| value.ok_or_else(|| missing(&input.name)))
        .collect()
}

fn once(base: &RuleBase, inputs: &[f64]) -> String {
    let mut inference = Inference::new(base.clone().into());
    inference.run(inputs);
    let outputs = base.outputs.iter().zip(&inference.values()[inputs.len()..]).enumerate().map(
        |(index, (output, &value))| {
            let remark =
                if inference.is_supported(index) { "" } else { "  (its default: no rule fired for it)" };
            printable(&format!("{} = {}{remark}", output.variable.name, number(value))) + "\n"
        },
    );
    let rules: Vec<_> = base.rules().collect();
    let fired: Vec<_> = inference
        .fired()
        .iter()
        .map(|&(rule, degree)| vec![format!("{degree:.3}"), rules[rule].text.clone()])
        .collect();
    let heading =
        if fired.is_empty() { "No rule fired." } else { "The rules that fired, with their degrees:" };
    format!("{}\n{heading}\n{}", outputs.collect::<String>(), table(&fired))
}
