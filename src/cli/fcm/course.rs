//! Where a map settles, by itself or beside its baseline.

use serde::Serialize;

use super::super::output::table;
use super::finding::{Finding, WithMap, fixed};
use crate::catalog::fcm::Map;
use crate::catalog::fcm::analysis::{Course, Outcome};
use crate::engine::{Result, printable};
use crate::lab::figures::{Row, RowChart};
use crate::store::csv_text;

/// The table shows this many of a cycle's states.
const MOST_STATES: usize = 6;

#[derive(Serialize)]
pub struct Courses {
    #[serde(flatten)]
    pub course: Course,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Course>,
    /// For each concept. A figure leaves those out, since their bars would dwarf the others.
    #[serde(skip)]
    pub clamped: Vec<bool>,
}

fn verdict(course: &Course) -> String {
    let steps = course.states.len() - 1;
    match course.outcome {
        Outcome::FixedPoint => format!("is at a fixed point after {steps} steps"),
        Outcome::Cycle => format!("is in a cycle of period {} after {steps} steps", course.ending().len()),
        Outcome::Unsettled => format!("has not settled after {steps} steps"),
    }
}

/// Those that clamp anything. A name that would not pick one out has its number before it.
fn scenarios(map: &Map) -> Option<String> {
    let all = &map.file.scenarios;
    let is_alone =
        |name: &str| !name.is_empty() && all.iter().filter(|other| other.name == name).nth(1).is_none();
    let named = (1..).zip(all).filter(|(_, it)| !it.clamps.is_empty()).take(100).map(|(number, it)| {
        if is_alone(&it.name) { it.name.clone() } else { format!("{number} ({})", it.name) }
    });
    let names: Vec<String> = named.collect();
    (!names.is_empty()).then(|| format!("For --scenario it has: {}.", names.join(", ")))
}

impl Courses {
    pub fn states_csv(&self, map: &Map) -> Result<String> {
        let row = |(step, state): (usize, &Vec<f32>)| {
            [step.to_string()].into_iter().chain(state.iter().map(f32::to_string)).collect()
        };
        let header = ["step"].into_iter().chain(map.names()).map(String::from).collect();
        csv_text([header].into_iter().chain(self.course.states.iter().enumerate().map(row)))
    }

    fn change(&self, baseline: &Course) -> Vec<f32> {
        self.course.result().iter().zip(baseline.result()).map(|(new, old)| new - old).collect()
    }
}

impl Finding for Courses {
    fn text(&self, map: &Map, _top: usize) -> String {
        let course = &self.course;
        let mut lines = Vec::new();
        let columns: Vec<(String, Vec<f32>)> = if let Some(baseline) = &self.baseline {
            lines.push(format!("The baseline {}, and the scenario {}.", verdict(baseline), verdict(course)));
            let has_cycle = [baseline, course].iter().any(|it| it.outcome == Outcome::Cycle);
            lines.extend(has_cycle.then(|| "A cycle is shown as its mean.".to_owned()));
            vec![
                ("baseline".into(), baseline.result()),
                ("scenario".into(), course.result()),
                ("change".into(), self.change(baseline)),
            ]
        } else {
            lines.push(format!("It {}.", verdict(course)));
            lines.extend(scenarios(map));
            let steps = course.states.len() - course.ending().len()..;
            let states = steps.zip(course.ending()).take(MOST_STATES);
            states.map(|(step, state)| (format!("step {step}"), state.clone())).collect()
        };
        let titles = columns.iter().map(|(title, _)| format!("{title:>8}"));
        let header = ["concept".to_owned()].into_iter().chain(titles).collect();
        let row = |(concept, name): (usize, &str)| {
            let values = columns.iter().map(|(_, values)| format!("{:>8}", fixed(values[concept], 4)));
            [name.to_owned()].into_iter().chain(values).collect()
        };
        let rows: Vec<Vec<String>> = [header].into_iter().chain(map.names().enumerate().map(row)).collect();
        lines.iter().map(|line| printable(line) + "\n").collect::<String>() + "\n" + &table(&rows)
    }

    fn json<'a>(&'a self, map: &'a Map) -> impl Serialize + 'a {
        WithMap::new(map, self)
    }

    fn chart(&self, map: &Map) -> RowChart {
        let (title, axis, values) = match &self.baseline {
            Some(baseline) => ("the scenario", "change from the baseline", self.change(baseline)),
            None => ("the result", "activation", self.course.result()),
        };
        let row = |(name, value): (&str, f32)| Row {
            name: name.into(),
            bars: vec![value.into()],
            ..Row::default()
        };
        let free = map.names().zip(values).zip(&self.clamped).filter(|(_, is_clamped)| !**is_clamped);
        let mut rows: Vec<Row> = free.map(|(concept, _)| row(concept)).collect();
        rows.sort_by(|a, b| b.bars[0].abs().total_cmp(&a.bars[0].abs()));
        RowChart { title: title.into(), axis: axis.into(), rows, ..RowChart::default() }
    }
}
