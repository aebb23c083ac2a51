//! `animat classify`

use std::path::{Path, PathBuf};

use super::options::{self, ColumnArgs, ForceArgs, Seed};
use super::output::{self, table};
use super::progress::{Interrupt, Progress};
use crate::catalog::model::Model;
use crate::catalog::table::{MOST_FOLDS, MOST_RULES, Sheet};
use crate::catalog::{Options, Registry, Shelf, Source};
use crate::engine::{Error, Result, counted, printable};
use crate::lab::classify::{Findings, Judgement, Study, WIDEST_FOR_XCS, Wanted, judge_on, predict};
use crate::store::Content;

#[derive(clap::Args)]
pub struct Args {
    /// A table as CSV, with a header, or a model that --save wrote
    file: PathBuf,
    #[command(flatten)]
    columns: ColumnArgs,
    /// The learner: xcs, sparse-rules, decision-tree, or a mind file [default: xcs]
    #[arg(long, value_name = "M")]
    mind: Option<String>,
    /// Measure by so many stratified folds [default: 5]
    #[arg(long, value_name = "N", conflicts_with = "test", value_parser = clap::value_parser!(u32).range(2..=i64::from(MOST_FOLDS)))]
    folds: Option<u32>,
    /// The most rules in the model [default: 30, or 3 for each class]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=i64::from(MOST_RULES)))]
    rules: Option<u32>,
    /// Measure on the rows of this file instead
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Print this file's rows as CSV, with a `prediction` column, in place of the report
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "json"])]
    predict: Option<PathBuf>,
    /// Set mind.X, or world.passes
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A number, or `random` [default: 0]
    #[arg(long, value_name = "N", value_parser = options::seed)]
    seed: Option<Seed>,
    /// Write the model that is learned from all the rows
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// What the report is made from.
struct Report {
    heading: String,
    /// Where the rows of the judgement came from.
    judged_on: String,
    findings: Findings,
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let source = registry.read(&args.file)?;
    let read = |path: &Option<PathBuf>| path.as_deref().map(|path: &Path| registry.read(path)).transpose();
    let test = read(&args.test)?;
    let unseen = read(&args.predict)?;
    let mut report = match source.as_model() {
        Some(model) => saved(&source, model?, args)?,
        None => learn(&source, args)?,
    };
    if let Some((model, unseen)) = report.findings.model.as_ref().zip(unseen) {
        return output::print(&predict(model, &unseen)?);
    }
    if let Some((model, test)) = report.findings.model.as_ref().zip(test) {
        report.findings.judgement = Some(judge_on(model, &test)?);
        report.judged_on = format!("the rows of {}", test.label());
    }
    if args.json { output::print_json(&report.json()) } else { output::print(&report.text()) }
}

fn saved(source: &Source, model: Model, args: &Args) -> Result<Report> {
    let learns = args.mind.is_some()
        || args.folds.or(args.rules).is_some()
        || args.save.is_some()
        || !args.set.is_empty();
    if learns || args.columns.columns().is_some_and(|columns| columns.target != model.target) {
        let cause = format!(
            "this model of `{}` learns no more; it takes only --test, --predict and --json",
            model.target
        );
        return Err(Error::new(cause).in_flag(&source.label()));
    }
    let heading = format!("{}: a model of `{}`", source.name, model.target);
    Ok(Report {
        heading,
        judged_on: String::new(),
        findings: Findings { judgement: None, model: Some(model) },
    })
}

fn learn(source: &Source, args: &Args) -> Result<Report> {
    let wanted = "a table as CSV, or a model that `classify --save` wrote";
    let columns = source.read_rows(wanted, |text| {
        args.columns.columns().ok_or_else(|| {
            let names = Sheet::outline(text).map(|(names, _)| format!(", one of: {}", names.join(", ")));
            Error::new(format!("name the column to predict{}", names.unwrap_or_default())).in_flag("--target")
        })
    })?;
    let mind = args.mind.as_deref().unwrap_or("xcs");
    if source.registry.find(mind, &[Shelf::Minds]).is_ok_and(|mind| mind.as_model().is_some()) {
        let cause =
            format!("a model learns no more; to use it, run `classify {mind}` with --test or --predict");
        return Err(Error::new(cause).in_flag("--mind"));
    }
    let save = args.force.claim(args.save.as_deref(), Content::Model)?;
    let options = Options {
        minds: args.mind.iter().cloned().collect(),
        settings: options::settings(&args.set)?,
        seed: args.seed.map(Seed::number),
        ..Options::default()
    };
    let mut study = Study::new(source, source.as_table(&columns)?, &options)?;
    study.params.folds = args.folds.unwrap_or(study.params.folds);
    study.params.rules = args.rules.unwrap_or(study.params.rules);
    if args.mind.is_none() && study.data.columns.len() > WIDEST_FOR_XCS {
        log::warn!(
            "xcs may miss the telling columns among more than {WIDEST_FOR_XCS}; try --mind sparse-rules"
        );
    }
    let wanted = match args {
        Args { test: Some(_), .. } | Args { predict: Some(_), .. } => Wanted::Model,
        Args { json: true, save: None, .. } => Wanted::Judgement,
        _ => Wanted::Both,
    };
    let interrupt = Interrupt::catch()?;
    let progress = Progress::new(&source.name);
    let findings = study.run(wanted, &|share| progress.pulse(share, &interrupt))?;
    drop(progress);
    let data = &study.data;
    let heading = format!(
        "{}: `{}` from {}, {} rows, by {mind}, seed {}",
        source.name,
        data.target,
        counted(data.columns.len() as u64, "column"),
        data.rows(),
        options.seed.unwrap_or(0)
    );
    if let Some((output, model)) = save.zip(findings.model.as_ref()) {
        output.write(&model.file(&heading)?)?;
    }
    Ok(Report {
        heading,
        judged_on: format!("held-out rows, in {} stratified folds", study.params.folds),
        findings,
    })
}

fn percent(share: Option<f64>) -> String {
    share.map_or_else(
        || "-".to_owned(),
        |share| format!("{:.1}%", if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 }),
    )
}

fn measures(Judgement { confusion, rules, .. }: &Judgement) -> String {
    let baseline = format!("the commonest class alone gets {}", percent(confusion.baseline()));
    table(&[
        vec!["accuracy".into(), percent(confusion.accuracy()), baseline],
        vec![
            "balanced accuracy".into(),
            percent(confusion.balanced_accuracy()),
            "each class counts alike".into(),
        ],
        vec!["rules".into(), ((rules * 10.0).round() / 10.0).to_string()],
    ])
}

fn matrix(Judgement { classes, confusion, .. }: &Judgement) -> String {
    let header = ["true \\ predicted".to_owned()]
        .into_iter()
        .chain(classes.iter().cloned())
        .chain(["recall".to_owned()]);
    let row = |(class, counts): (usize, &Vec<u32>)| {
        let counts = counts.iter().map(u32::to_string);
        [classes[class].clone()].into_iter().chain(counts).chain([percent(confusion.recall(class))]).collect()
    };
    table(&[header.collect()].into_iter().chain(confusion.0.iter().enumerate().map(row)).collect::<Vec<_>>())
}

/// A line for each rule.
pub fn rules(model: &Model) -> String {
    model.rules.iter().map(|rule| format!("  {}\n", printable(&rule.to_string()))).collect()
}

impl Report {
    fn text(&self) -> String {
        let mut text = printable(&self.heading) + "\n";
        if let Some(judgement) = &self.findings.judgement {
            text += &format!(
                "\nOn {}\n{}\n{}",
                printable(&self.judged_on),
                measures(judgement),
                matrix(judgement)
            );
        }
        if let Some(model) = &self.findings.model {
            text += &format!(
                "\nThe rules, with the training rows that each decides. The first that matches decides.\n{}",
                rules(model)
            );
        }
        text
    }

    fn json(&self) -> serde_json::Value {
        let mut json = match &self.findings.judgement {
            Some(Judgement { classes, confusion, rules }) => serde_json::json!({
                "accuracy": confusion.accuracy(),
                "balanced_accuracy": confusion.balanced_accuracy(),
                "rules": rules,
                "classes": classes,
                "confusion": confusion,
            }),
            None => serde_json::json!({}),
        };
        if let Some(model) = &self.findings.model {
            json["model"] = model.rules.iter().map(ToString::to_string).collect();
        }
        json
    }
}
