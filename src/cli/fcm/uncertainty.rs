//! `animat fcm --uncertainty`

use serde::Serialize;

use super::super::output::table;
use super::args::Spread;
use super::finding::{Finding, fixed, paragraph, row};
use crate::catalog::fcm::Map;
use crate::lab::figures::{Row, RowChart};
use crate::lab::maps::uncertainty::{Measure, Range, Uncertainty};

pub struct Ranges {
    pub found: Uncertainty,
    pub spread: Spread,
}

impl Ranges {
    fn method(&self) -> String {
        match self.spread {
            Spread::Within(reach) => {
                format!("{} draws, each weight off by up to {reach} but keeping its sign", self.found.draws)
            }
            Spread::People => format!("{} resamplings of the people", self.found.draws),
        }
    }

    fn is_of_changes(&self) -> bool {
        self.found.measure == Measure::Change
    }
}

impl Finding for Ranges {
    fn text(&self, _map: &Map, _top: usize) -> String {
        let what = if self.is_of_changes() {
            "The scenario's changes from the baseline"
        } else {
            "Where it settles"
        };
        let mut text = paragraph(&format!("{what}, over {}.", self.method()));
        if self.found.unsettled > 0 {
            text += &paragraph(&format!(
                "{} of them did not settle, and give their last states.",
                self.found.unsettled
            ));
        }
        let columns = if self.is_of_changes() { 6 } else { 3 };
        let of_concept = |it: &Range| {
            let interval = format!("{} to {}", fixed(it.interval.0, 4), fixed(it.interval.1, 4));
            let [above, below] = [it.above, it.below].map(|share| format!("{:3.0}%", 100.0 * share));
            row([&it.name, &fixed(it.value, 4), &interval, &above, &below, it.verdict()])[..columns].to_vec()
        };
        let value = if self.is_of_changes() { " change" } else { "  value" };
        let header =
            row(["concept", value, " 95% of the draws", "  up", "down", "verdict"])[..columns].to_vec();
        let rows: Vec<Vec<String>> =
            [header].into_iter().chain(self.found.concepts.iter().map(of_concept)).collect();
        format!("{text}\n{}", table(&rows))
    }

    fn json<'a>(&'a self, _map: &'a Map) -> impl Serialize + 'a {
        &self.found
    }

    fn chart(&self, _map: &Map) -> RowChart {
        let row = |it: &Range| Row {
            name: it.name.clone(),
            bars: vec![it.value.into()],
            interval: Some((it.interval.0.into(), it.interval.1.into())),
            ..Row::default()
        };
        let mut rows: Vec<Row> = self.found.concepts.iter().filter(|it| !it.clamped).map(row).collect();
        rows.sort_by(|a, b| b.bars[0].abs().total_cmp(&a.bars[0].abs()));
        RowChart {
            title: "how sure the result is".into(),
            axis: if self.is_of_changes() { "change from the baseline" } else { "activation" }.into(),
            rows,
            notes: vec![format!("Lines hold 95% of {}.", self.method())],
            ..RowChart::default()
        }
    }
}
