//! `animat report`

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use super::options::ForceArgs;
use super::output::{self, table};
use crate::catalog::fcm::ACTIVATION;
use crate::engine::{Error, Result, figure, printable};
use crate::lab::figures::{MOST_MARKS, Row, RowChart};
use crate::lab::report::{Estimate, Figure, Report};
use crate::store::Content;
use crate::ui::{Curve, Theme, plot_as_text};

/// A text plot has glyphs for this many curves.
const CURVES_A_PLOT: usize = 5;
const MOST_PLOTS: usize = 4;
const TABLE_WIDTH: usize = 80;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a sweep, or those of its shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The metric to draw [default: the first that makes a curve]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// Print a row for each run
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print the estimates, the curves and the missing runs as JSON
    #[arg(long)]
    json: bool,
    /// Also draw the curves as a figure
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let drawing = args.force.claim(args.svg.as_deref(), Content::Figure)?;
    let report = Report::read(&args.folders)?;
    report.damaged.iter().for_each(|error| output::say("warning", error));
    // A map's result is where it ends, so its curves are drawn only on request.
    let is_of_a_map = args.metric.is_none() && !concepts(&report).is_empty();
    let wants_figure = !is_of_a_map && (!args.csv || args.svg.is_some());
    let figure = if wants_figure {
        report.figure(args.metric.as_deref()).map_err(|error| error.in_flag("--metric"))?
    } else {
        None
    };
    for label in figure.iter().flat_map(|figure| &figure.left_out) {
        output::say("warning", &format!("{label} has no curve: its runs cover no span in common"));
    }
    if let Some(drawing) = drawing.as_ref().filter(|_| is_of_a_map) {
        drawing.write(&activation_chart(&report).svg()?)?;
    } else if let Some(drawing) = drawing {
        let figure = figure
            .as_ref()
            .ok_or_else(|| Error::new("there is no curve to draw yet").in_file(drawing.path().display()))?;
        let varies_world = report.plan.vary.iter().any(|axis| axis.key == "world");
        drawing.write(&figure.svg(if varies_world { "" } else { &report.plan.world })?)?;
    }
    if args.csv {
        missing(&report).iter().for_each(|line| output::say("warning", &format!("missing {line}")));
        output::print(&report.csv()?)
    } else if args.json {
        output::print_json(&as_json(&report, figure.as_ref()))
    } else {
        output::print(&as_text(&report, figure.as_ref()))
    }
}

/// Rising numbers, with unbroken runs of them joined: `0-3, 7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

fn missing(report: &Report) -> Vec<String> {
    report
        .missing()
        .iter()
        .map(|(&combination, seeds)| {
            printable(&format!("{}: seeds {}", report.plan.label(combination), ranges(seeds)))
        })
        .collect()
}

fn concepts(report: &Report) -> Vec<&str> {
    report.metrics().into_iter().filter(|it| it.about == ACTIVATION).map(|it| it.name.as_str()).collect()
}

/// Those that vary most come first. Past [`MOST_MARKS`] combinations, it shows only their range.
fn activation_chart(report: &Report) -> RowChart {
    let combinations = || 0..report.plan.combinations();
    let is_few = report.plan.combinations() <= MOST_MARKS as u64;
    let row = |name: &str| {
        let means = combinations().filter_map(|it| Some((it as usize, report.estimate(it, name)?.mean)));
        let marks: Vec<(usize, f64)> = means.collect();
        let values = || marks.iter().map(|(_, mean)| *mean);
        let interval = values().reduce(f64::min).zip(values().reduce(f64::max));
        Row { name: name.into(), interval, marks: if is_few { marks } else { Vec::new() }, ..Row::default() }
    };
    let mut rows: Vec<Row> = concepts(report).into_iter().map(row).collect();
    let spread = |row: &Row| row.interval.map_or(0.0, |(low, high)| high - low);
    rows.sort_by(|a, b| spread(b).total_cmp(&spread(a)));
    RowChart {
        title: report.plan.world.clone(),
        axis: "activation at the end".into(),
        rows,
        marks: combinations().filter(|_| is_few).map(|it| report.plan.label(it)).collect(),
        notes: vec!["Lines span the combinations of the sweep.".into()],
        ..RowChart::default()
    }
}

/// The concepts of a map as columns, in as many tables as it takes to fit them.
fn activations(report: &Report, concepts: &[&str]) -> String {
    let plan = &report.plan;
    let keys = |combination| plan.values(combination).into_iter().map(String::from).collect::<Vec<_>>();
    let mut text = String::new();
    let mut rest = concepts;
    while !rest.is_empty() {
        let header = plan.vary.iter().map(|axis| axis.key.clone()).collect();
        let mut rows: Vec<Vec<String>> =
            [header].into_iter().chain((0..plan.combinations()).map(keys)).collect();
        let mut width = table(&rows).lines().map(str::width).max().unwrap_or(0);
        let fits = |name: &&&str| {
            width += 2 + name.width().max("-0.0000".len());
            width <= TABLE_WIDTH
        };
        let (shown, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        for concept in shown {
            rows[0].push((*concept).to_owned());
            for (combination, row) in (0..).zip(&mut rows[1..]) {
                row.push(
                    report.estimate(combination, concept).map_or("-".into(), |it| format!("{:.4}", it.mean)),
                );
            }
        }
        text += if text.is_empty() {
            "\nEach concept's activation at the end, as the mean over the seeds\n"
        } else {
            "\n"
        };
        text += &table(&rows);
        rest = later;
    }
    text
}

fn as_text(report: &Report, curves: Option<&Figure>) -> String {
    let plan = &report.plan;
    let last_seed = plan.first_seed + plan.seeds - 1;
    let mut text = printable(&format!(
        "{}: {} of {} runs, seeds {} to {last_seed}",
        plan.world,
        report.count(),
        plan.runs(),
        plan.first_seed
    )) + "\n";
    text.extend(missing(report).iter().map(|line| format!("  missing {line}\n")));
    text += &activations(report, &concepts(report));
    for metric in report.metrics().into_iter().filter(|metric| metric.about != ACTIVATION) {
        text += &format!("\n{}\n", printable(&format!("{}: {}", metric.name, metric.about)));
        if let Some(value) = report.constant(&metric.name) {
            text += &format!("  {} in every run\n", figure(value));
            continue;
        }
        let header = plan
            .vary
            .iter()
            .map(|axis| axis.key.as_str())
            .chain(["runs", "mean", "95% interval", "median"])
            .map(String::from);
        let row = |combination| {
            let numbers = report.estimate(combination, &metric.name).map(
                |Estimate { runs, mean, interval, median }| {
                    let interval = interval
                        .map_or("-".to_owned(), |(low, high)| format!("{} to {}", figure(low), figure(high)));
                    [runs.to_string(), figure(mean), interval, figure(median)]
                },
            );
            plan.values(combination)
                .into_iter()
                .map(String::from)
                .chain(numbers.unwrap_or(["0", "-", "-", "-"].map(String::from)))
                .collect()
        };
        text += &table(
            &[header.collect()].into_iter().chain((0..plan.combinations()).map(row)).collect::<Vec<_>>(),
        );
    }
    let Some(curves) = curves else { return text };
    for group in curves.series.chunks(CURVES_A_PLOT).take(MOST_PLOTS) {
        let means = group.iter().map(|series| Curve {
            name: series.label.clone(),
            points: series.points.iter().map(|p| (p.at, p.mean)).collect(),
        });
        let level = curves.level.as_ref().map(|(name, level)| (name.as_str(), *level));
        let whose = if let [only] = group { format!(" for {}", only.label) } else { String::new() };
        text += &format!("\nMean {}\n", printable(&format!("{}{whose}", curves.metric)));
        text += &plot_as_text(&means.collect::<Vec<_>>(), level, curves.axis.name(), &Theme::for_printing());
    }
    if curves.series.len() > CURVES_A_PLOT * MOST_PLOTS {
        text += "\nThe other curves are in --svg and --json.\n";
    }
    text
}

fn as_json(report: &Report, curves: Option<&Figure>) -> Value {
    let plan = &report.plan;
    let values = |combination| -> Map<String, Value> {
        plan.vary
            .iter()
            .zip(plan.values(combination))
            .map(|(axis, value)| (axis.key.clone(), value.into()))
            .collect()
    };
    let metrics = report.metrics();
    let group = |combination| {
        let estimates: Map<_, _> = metrics
            .iter()
            .map(|metric| (metric.name.clone(), json!(report.estimate(combination, &metric.name))))
            .collect();
        json!({"values": values(combination), "metrics": estimates})
    };
    let missing: Vec<Value> = report
        .missing()
        .into_iter()
        .map(|(combination, seeds)| json!({"values": values(combination), "seeds": seeds}))
        .collect();
    let groups: Vec<Value> = (0..plan.combinations()).map(group).collect();
    json!({"world": plan.world, "runs": report.count(), "planned": plan.runs(), "missing": missing, "groups": groups, "curves": curves})
}
