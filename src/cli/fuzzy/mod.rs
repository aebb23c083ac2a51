//! `animat fuzzy`

mod plot;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::options::ForceArgs;
use super::output::{self, table};
use crate::catalog::fuzzy::comparison::{Comparison, Difference};
use crate::catalog::fuzzy::coverage::Coverage;
use crate::catalog::fuzzy::{Dialect, Inference, RuleBase, rows};
use crate::catalog::{Registry, Shelf, Source};
use crate::engine::{Error, Result, printable};

/// Of the warnings about what no rule covers.
const MOST_WARNINGS: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in rule base, or a file in FLL (fuzzylite), FIS (MATLAB) or FCL (IEC 61131-7)
    #[arg(value_name = "FILE")]
    file: String,
    /// A value for each input. With none, it lists the variables, and warns of inputs that no rule covers
    #[arg(value_name = "NAME=VALUE", conflicts_with = "inputs")]
    values: Vec<String>,
    /// Run each row of this table, whose header names the inputs
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// The conventions of fuzzylite 6, or of pyfuzzylite 8 [default: 6, unless the file shows that it is newer]
    #[arg(long, value_name = "6|8", value_parser = dialect)]
    dialect: Option<Dialect>,
    /// Print the rule base as FLL
    #[arg(long, conflicts_with_all = ["values", "inputs", "plot", "over", "svg", "json"])]
    fll: bool,
    /// Plot an output [default: the first]
    #[arg(long, value_name = "OUTPUT", conflicts_with = "inputs")]
    plot: Option<Option<String>>,
    /// Plot over these inputs. The others take their NAME=VALUE, or the middle of their range [default: the first two
    /// that have no value]
    #[arg(long, value_name = "X[,Y]", value_delimiter = ',', conflicts_with = "inputs")]
    over: Vec<String>,
    /// Also draw the plot as a figure: .svg, .pdf or .png
    #[arg(long, visible_alias = "figure", value_name = "FILE", conflicts_with = "inputs")]
    svg: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: ForceArgs,
}

fn dialect(text: &str) -> Result<Dialect, &'static str> {
    [Dialect::Six, Dialect::Eight]
        .into_iter()
        .find(|it| it.number().to_string() == text)
        .ok_or("expected 6 or 8")
}

impl Args {
    /// In `--plot gap=3`, what follows the option is a value, and not an output.
    fn split_plot(&self) -> (Option<&str>, impl Iterator<Item = &String>) {
        let word = self.plot.as_ref().and_then(Option::as_ref);
        let output = word.filter(|word| !word.contains('=')).map(String::as_str);
        (output, self.values.iter().chain(word.filter(|word| word.contains('='))))
    }
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let source = registry.find(&args.file, &[Shelf::RuleBases])?;
    let base = Arc::new(source.as_rule_base(args.dialect)?);
    let given = given(&base, args.split_plot().1).map_err(|error| error.in_flag("NAME=VALUE"))?;
    if args.fll {
        output::print(&RuleBase::as_fll(&source.text, args.dialect)?)
    } else if args.plot.is_some() || args.svg.is_some() || !args.over.is_empty() {
        plot::run(&source, &base, args, &given)
    } else if let Some(path) = &args.inputs {
        each_row(&source, &base, args, path)
    } else if args.values.is_empty() {
        describe(&source, &base, args)
    } else {
        once(&source, &base, args, &given)
    }
}

/// Shows `visit` each row once it has run. It says so if the other dialect would have given another number.
fn run_rows(source: &Source, base: &Arc<RuleBase>, rows: &[f64], mut visit: impl FnMut(&Inference)) {
    let mut inference = Inference::new(Arc::clone(base));
    let other = base.dialect.other();
    let mut comparison =
        RuleBase::read(&source.text, Some(other)).ok().map(|theirs| Comparison::new(base, theirs));
    for row in rows.chunks(base.inputs.len()) {
        inference.run(row);
        comparison.iter_mut().for_each(|comparison| comparison.watch(row, &inference));
        visit(&inference);
    }
    if let Some(Difference { inputs, output, ours, theirs }) = comparison.and_then(|it| it.difference) {
        let said = format!(
            "these are the numbers of {}. At {}, `{}` is {}; with --dialect {}, as in {other}, it is {}",
            base.dialect,
            base.spell(&inputs),
            base.outputs[output].variable.name,
            number(ours),
            other.number(),
            number(theirs)
        );
        output::say("note", &said);
    }
}

fn write_number(text: &mut String, number: f64) {
    if number.is_nan() { text.write_str("nan") } else { write!(text, "{number:.6}") }.ok();
}

fn number(number: f64) -> String {
    let mut text = String::new();
    write_number(&mut text, number);
    text
}

/// Each variable's value, by its name.
fn values_as_json(inference: &Inference) -> Map<String, Value> {
    let names = inference.base().variables().map(|variable| variable.name.clone());
    names.zip(inference.values().iter().map(|&value| value.into())).collect()
}

fn each_row(source: &Source, base: &Arc<RuleBase>, args: &Args, path: &Path) -> Result<()> {
    let values = source.registry.read_rows(path, "a table of inputs", |text| rows::read(text, base))?;
    let mut text = base.variables().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(" ");
    let mut objects = Vec::new();
    // For each output, the rows for which no rule fired, and the first of them.
    let mut uncovered = vec![(0, String::new()); base.outputs.len()];
    run_rows(source, base, &values, |inference| {
        for (_, (count, first)) in
            uncovered.iter_mut().enumerate().filter(|(it, _)| !inference.is_supported(*it))
        {
            *count += 1;
            if first.is_empty() {
                *first = base.spell(inference.values());
            }
        }
        if args.json {
            return objects.push(values_as_json(inference));
        }
        for (index, &value) in inference.values().iter().enumerate() {
            text.push(if index == 0 { '\n' } else { ' ' });
            write_number(&mut text, value);
        }
    });
    let rows = values.len() / base.inputs.len();
    for (output, (count, first)) in base.outputs.iter().zip(uncovered).filter(|(_, (count, _))| *count > 0) {
        let name = &output.variable.name;
        output::say(
            "warning",
            &format!("no rule gives `{name}` a value in {count} of {rows} rows, as at {first}"),
        );
    }
    if args.json {
        output::print_json(&json!({"dialect": base.dialect.number(), "rows": objects}))
    } else {
        output::print(&text)
    }
}

fn describe(source: &Source, base: &Arc<RuleBase>, args: &Args) -> Result<()> {
    let coverage = Coverage::of(base);
    for warning in coverage.warnings(base).into_iter().take(MOST_WARNINGS) {
        output::say("warning", &source.locate(Error::new(warning)));
    }
    if !args.json {
        return output::print(&description(base));
    }
    let names: Vec<&String> = base.variables().map(|variable| &variable.name).collect();
    let (inputs, outputs) = names.split_at(base.inputs.len());
    let rules = base.rules().count();
    let dialect = base.dialect.number();
    output::print_json(
        &json!({"dialect": dialect, "inputs": inputs, "outputs": outputs, "rules": rules, "coverage": coverage}),
    )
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
        "{}Rules: {rules}, with the conventions of {}.\nGive `animat fuzzy` a NAME=VALUE for each input, --inputs FILE, or --plot.",
        table(&rows.collect::<Vec<_>>()),
        base.dialect
    )
}

fn given<'a>(base: &RuleBase, texts: impl Iterator<Item = &'a String>) -> Result<Vec<Option<f64>>> {
    let mut values = vec![None; base.inputs.len()];
    for text in texts {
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
    Ok(values)
}

fn once(source: &Source, base: &Arc<RuleBase>, args: &Args, given: &[Option<f64>]) -> Result<()> {
    let missing = |name: &str| Error::new(format!("the input `{name}` has no value")).in_flag("NAME=VALUE");
    let inputs =
        given.iter().zip(&base.inputs).map(|(value, input)| value.ok_or_else(|| missing(&input.name)));
    let mut printed = Ok(());
    run_rows(source, base, &inputs.collect::<Result<Vec<f64>>>()?, |inference| {
        printed = if args.json {
            output::print_json(&as_json(inference))
        } else {
            output::print(&as_text(inference))
        };
    });
    printed
}

fn as_json(inference: &Inference) -> Value {
    let base = inference.base();
    let rules: Vec<_> = base.rules().collect();
    let fired =
        inference.fired().iter().map(|&(rule, degree)| json!({"rule": rules[rule].text, "degree": degree}));
    json!({"dialect": base.dialect.number(), "values": values_as_json(inference), "fired": fired.collect::<Vec<_>>()})
}

fn as_text(inference: &Inference) -> String {
    let base = inference.base();
    let outputs =
        base.outputs.iter().zip(inference.outputs()).enumerate().map(|(index, (output, &value))| {
            let remark =
                if inference.is_supported(index) { "" } else { "  (its default: no rule fired for it)" };
            printable(&format!("{} = {}{remark}", output.variable.name, number(value))) + "\n"
        });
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
