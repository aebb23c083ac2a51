//! `animat fcm`

use serde::Serialize;

use super::output::{self, table};
use crate::catalog::fcm::analysis::{Conditions, Course, Outcome};
use crate::catalog::fcm::{self, Map};
use crate::catalog::{Registry, Shelf, Source};
use crate::engine::{Error, Result, printable};
use crate::store::csv_text;

/// The table shows this many of a cycle's states.
const MOST_STATES: usize = 6;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rule {
    /// f(aW)
    Kosko,
    /// f(a + aW)
    Modified,
    /// f(u + uW), with u = 2a - 1
    Rescaled,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Squash {
    Sigmoid,
    Tanh,
    Bivalent,
    Trivalent,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").args(["json", "csv", "states", "dot"]))]
pub struct Args {
    /// A built-in map, a map file, an adjacency table as CSV, or a Mental Modeler .mmp
    #[arg(value_name = "FILE")]
    file: String,
    /// [default: the map's own, or kosko]
    #[arg(long)]
    rule: Option<Rule>,
    /// [default: the map's own, or sigmoid]
    #[arg(long)]
    squash: Option<Squash>,
    /// Of the sigmoid or tanh [default: the map's own, or 1]
    #[arg(long, value_name = "L", value_parser = number)]
    steepness: Option<f32>,
    /// A value for each concept [default: the map's own, or all 1]
    #[arg(long, value_name = "V,V,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = number)]
    start: Option<Vec<f32>>,
    /// Hold a concept at a value, and show the result beside the baseline
    #[arg(long, value_name = "NAME=V", value_parser = named_number)]
    clamp: Vec<(String, f32)>,
    /// Take the clamps of one of the file's scenarios
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    /// Give a sense a value; the others are absent
    #[arg(long, value_name = "NAME=V", value_parser = named_number)]
    sense: Vec<(String, f32)>,
    /// Keep the concepts that have no causes at their starting values
    #[arg(long)]
    hold_sources: bool,
    /// Do exactly N steps [default: until it settles or cycles, 1000 at most]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Print the weights and every state as JSON
    #[arg(long)]
    json: bool,
    /// Print the map as an adjacency table
    #[arg(long)]
    csv: bool,
    /// Print every state as CSV
    #[arg(long)]
    states: bool,
    /// Print the map for Graphviz
    #[arg(long)]
    dot: bool,
}

fn number(text: &str) -> Result<f32, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f32| number.abs() <= 1e6)
        .ok_or_else(|| "expected a number within a million".to_owned())
}

fn named_number(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=V")?;
    Ok((name.trim().to_owned(), number(value)?))
}

impl Args {
    fn map(&self, source: &Source) -> Result<Map> {
        let mut file = source.as_cognitive_map()?.file;
        let rules = [fcm::Rule::Kosko, fcm::Rule::Modified, fcm::Rule::Rescaled];
        let squashes =
            [fcm::Squash::Sigmoid, fcm::Squash::Tanh, fcm::Squash::Bivalent, fcm::Squash::Trivalent];
        file.rule = self.rule.map_or(file.rule, |rule| rules[rule as usize]);
        file.squash = self.squash.map_or(file.squash, |squash| squashes[squash as usize]);
        file.steepness = self.steepness.unwrap_or(file.steepness);
        Map::new(file).map_err(|error| error.in_flag("--steepness"))
    }

    fn clamps(&self, map: &Map) -> Result<Vec<(String, f32)>> {
        let scenarios = &map.file.scenarios;
        let named = |name: &String| {
            let unknown = || {
                Error::unknown("scenario", name, scenarios.iter().map(|known| &known.name))
                    .in_flag("--scenario")
            };
            scenarios.iter().find(|known| known.name == *name).ok_or_else(unknown)
        };
        let scenario = self.scenario.as_ref().map(named).transpose()?;
        Ok(scenario
            .into_iter()
            .flat_map(|scenario| scenario.clamps.clone())
            .chain(self.clamp.clone())
            .collect())
    }
}

pub fn run(registry: &Registry, args: &Args) -> Result<()> {
    let source = registry.find(&args.file, &[Shelf::Maps])?;
    let map = args.map(&source)?;
    if args.csv || args.dot {
        return output::print(&if args.csv { csv_text(map.table())? } else { map.graphviz() });
    }
    let start = args.start.clone();
    let senses = args.sense.clone();
    let clamps = args.clamps(&map)?;
    let plain =
        Conditions { start, senses, clamps: Vec::new(), hold_sources: args.hold_sources, steps: args.steps };
    let baseline = (!clamps.is_empty() || args.scenario.is_some()).then(|| map.course(&plain)).transpose()?;
    let course = map.course(&Conditions { clamps, ..plain })?;
    if args.json {
        #[derive(Serialize)]
        struct Printed<'a> {
            concepts: Vec<&'a str>,
            weights: Vec<Vec<f32>>,
            #[serde(flatten)]
            course: Course,
            #[serde(skip_serializing_if = "Option::is_none")]
            baseline: Option<Course>,
        }
        output::print_json(&Printed {
            concepts: map.names().collect(),
            weights: map.matrix(),
            course,
            baseline,
        })
    } else if args.states {
        let row = |(step, state): (usize, &Vec<f32>)| {
            [step.to_string()].into_iter().chain(state.iter().map(f32::to_string)).collect()
        };
        let header = ["step"].into_iter().chain(map.names()).map(String::from).collect();
        output::print(&csv_text([header].into_iter().chain(course.states.iter().enumerate().map(row)))?)
    } else {
        output::print(&as_text(&source.name, &map, &course, baseline.as_ref()))
    }
}

/// The states of its cycle, or else its last one.
fn ending(course: &Course) -> &[Vec<f32>] {
    &course.states[course.states.len() - course.period.unwrap_or(1)..]
}

fn verdict(course: &Course) -> String {
    let steps = course.states.len() - 1;
    match course.outcome {
        Outcome::FixedPoint => format!("is at a fixed point after {steps} steps"),
        Outcome::Cycle => format!("is in a cycle of period {} after {steps} steps", ending(course).len()),
        Outcome::Unsettled => format!("has not settled after {steps} steps"),
    }
}

fn as_text(name: &str, map: &Map, course: &Course, baseline: Option<&Course>) -> String {
    let mut lines = vec![format!("{name}: {} concepts, {} links", map.len(), map.ends.len())];
    let mean = |course: &Course| -> Vec<f32> {
        (0..map.len())
            .map(|concept| {
                ending(course).iter().map(|state| state[concept]).sum::<f32>() / ending(course).len() as f32
            })
            .collect()
    };
    let columns: Vec<(String, Vec<f32>)> = if let Some(baseline) = baseline {
        lines.push(format!("The baseline {}, and the scenario {}.", verdict(baseline), verdict(course)));
        lines.extend(
            [baseline, course]
                .iter()
                .any(|c| c.outcome == Outcome::Cycle)
                .then(|| "A cycle is shown as its mean.".to_owned()),
        );
        let change = mean(course).iter().zip(mean(baseline)).map(|(new, old)| new - old).collect();
        vec![
            ("baseline".into(), mean(baseline)),
            ("scenario".into(), mean(course)),
            ("change".into(), change),
        ]
    } else {
        lines.push(format!("It {}.", verdict(course)));
        let steps = course.states.len() - ending(course).len()..;
        steps
            .zip(ending(course))
            .take(MOST_STATES)
            .map(|(step, state)| (format!("step {step}"), state.clone()))
            .collect()
    };
    let scenarios: Vec<&str> =
        map.file.scenarios.iter().filter(|s| !s.clamps.is_empty()).map(|s| s.name.as_str()).collect();
    lines.extend(
        (baseline.is_none() && !scenarios.is_empty())
            .then(|| format!("For --scenario it has: {}.", scenarios.join(", "))),
    );
    let header = ["concept".to_owned()]
        .into_iter()
        .chain(columns.iter().map(|(title, _)| format!("{title:>8}")))
        .collect();
    let row = |(concept, name): (usize, &str)| {
        [name.to_owned()]
            .into_iter()
            .chain(columns.iter().map(|(_, values)| format!("{:8.4}", values[concept])))
            .collect()
    };
    let rows: Vec<Vec<String>> = [header].into_iter().chain(map.names().enumerate().map(row)).collect();
    lines.iter().map(|line| printable(line) + "\n").collect::<String>() + "\n" + &table(&rows)
}
