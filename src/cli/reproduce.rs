//! `animat reproduce`

use super::options::JobArgs;
use super::output::{self, table};
use super::progress::{Interrupt, Progress};
use crate::catalog::{Registry, Shelf, Source};
use crate::engine::{Error, Result, printable};
use crate::lab::experiment::{Experiment, Form, Kind, Verdict};
use crate::ui::Theme;

#[derive(clap::Args)]
pub struct Args {
    /// Built-in experiments, or experiment files [default: every built-in one]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Run the long form: more seeds, and the slow trials
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    jobs: JobArgs,
    /// Print the claims as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let names = if args.names.is_empty() {
        registry.names(Shelf::Experiments)
    } else {
        args.names.iter().map(String::as_str).collect()
    };
    let sources: Vec<Source> =
        names.iter().map(|name| registry.find(name, &[Shelf::Experiments])).collect::<Result<_>>()?;
    let experiments: Vec<Experiment<'_>> = sources.iter().map(Experiment::read).collect::<Result<_>>()?;
    let form = if args.full { Form::Full } else { Form::Short };
    let interrupt = Interrupt::catch()?;
    let mut all = Vec::new();
    for (source, experiment) in sources.iter().zip(&experiments) {
        let progress = Progress::new(&source.name);
        let verdicts = experiment.run(form, args.jobs.jobs(), &|share| progress.pulse(share, &interrupt))?;
        drop(progress);
        if !args.json {
            let title = format!("{}: {}", source.name, experiment.about());
            let rest = match experiment.row_count() - verdicts.len() {
                0 => String::new(),
                left => format!("  Rows left for --full: {left}\n"),
            };
            output::print(&format!(
                "{}\n{}{rest}\n",
                printable(title.trim_end_matches([':', ' '])),
                as_text(&verdicts)
            ))?;
        }
        all.extend(verdicts);
    }
    if args.json {
        output::print_json(&all)?;
    }
    match all.iter().filter(|verdict| verdict.kind.must_hold() && !verdict.holds).count() {
        0 => Ok(()),
        missed => Err(Error::new(format!("targets missed, or met by a control: {missed}"))),
    }
}

fn as_text(verdicts: &[Verdict]) -> String {
    let unicode = Theme::for_printing().unicode;
    let row = |verdict: &Verdict| {
        let result = match (verdict.kind, verdict.holds) {
            (Kind::Target, true) => "target holds",
            (Kind::Target, false) if verdict.measured.is_none() => "target NO VALUE",
            (Kind::Target, false) => "target MISSED",
            (Kind::Control, true) => "control holds",
            (Kind::Control, false) if verdict.measured.is_none() => "control NO VALUE",
            (Kind::Control, false) => "control MEETS IT",
            (Kind::Paper, true) => "paper holds",
            (Kind::Paper, false) => "paper differs",
            (Kind::Report, _) => "reported",
        };
        let expected = if unicode {
            verdict.expected.clone()
        } else {
            verdict.expected.replace('≤', "<=").replace('≥', ">=")
        };
        let measured =
            verdict.measured.map_or("none".to_owned(), |value| ((value * 1e4).round() / 1e4).to_string());
        let source = verdict.source.as_ref().map_or(String::new(), |source| format!(" ({source})"));
        let tuned = if verdict.tuned { " [tuned]" } else { "" };
        vec![
            result.to_owned(),
            expected,
            measured,
            verdict.seeds.to_string(),
            format!("{}{source}{tuned}", verdict.claim),
        ]
    };
    let header = ["", "expected", "measured", "seeds", "claim"].map(String::from).to_vec();
    table(&[header].into_iter().chain(verdicts.iter().map(row)).collect::<Vec<_>>())
}
