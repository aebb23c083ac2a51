//! `animat fcm --merge`

use serde::Serialize;

use super::super::output::table;
use super::finding::{Finding, fixed, link, paragraph, rest, row};
use crate::catalog::fcm::Map;
use crate::lab::figures::{MOST_MARKS, Row, RowChart};
use crate::lab::maps::merge::{MergeReport, Person, Views};

/// With no more maps than this, each has a column of its own.
const MOST_COLUMNS: usize = 4;

fn disputed(report: &MergeReport) -> impl Iterator<Item = &Views> {
    report.links.iter().filter(|views| views.spread > 1e-6)
}

fn range(views: &Views) -> (f64, f64) {
    let weights = || views.weights.iter().copied().map(f64::from);
    (weights().fold(f64::INFINITY, f64::min), weights().fold(f64::NEG_INFINITY, f64::max))
}

fn disagreements(report: &MergeReport, top: usize) -> String {
    let is_few = report.maps.len() <= MOST_COLUMNS;
    let mut header = row(["link", " mean", "spread"]);
    if is_few {
        header.extend((1..=report.maps.len()).map(|number| format!("map {number}")));
    } else {
        header.extend(row(["least", " most", "+", "-", "none"]));
    }
    let of_link = |views: &Views| {
        let mut cells = row([&link(&views.from, &views.to), &fixed(views.mean, 2), &fixed(views.spread, 2)]);
        if is_few {
            cells.extend(
                views.weights.iter().map(|&it| if it == 0.0 { "    -".into() } else { fixed(it, 2) }),
            );
        } else {
            let counts =
                [views.positive, views.negative, views.weights.len() - views.positive - views.negative];
            cells.extend(<[f64; 2]>::from(range(views)).map(|end| fixed(end, 2)));
            cells.extend(counts.map(|count| count.to_string()));
        }
        cells
    };
    let rows: Vec<Vec<String>> =
        [header].into_iter().chain(disputed(report).take(top).map(of_link)).collect();
    match disputed(report).count() {
        0 => "They agree on every link.\n".into(),
        all => format!("Where they disagree most, opposite signs first:\n{}{}", table(&rows), rest(top, all)),
    }
}

impl Finding for MergeReport {
    fn text(&self, _map: &Map, top: usize) -> String {
        let in_all = self.mentions.iter().filter(|&&count| count == self.maps.len()).count();
        let in_one = self.mentions.iter().filter(|&&count| count == 1).count();
        let summary = format!(
            "Concepts in every map: {in_all}; in only one: {in_one}. Links in every map: {}; with opposite signs: {}.",
            self.shared, self.opposed
        );
        let of_map = |(number, it): (usize, &Person)| {
            row([
                &format!("{number} {}", it.name),
                &it.concepts.to_string(),
                &it.links.to_string(),
                &fixed(it.distance, 3),
            ])
        };
        let header = row(["map", "concepts", "links", "distance from the mean"]);
        let rows: Vec<Vec<String>> = [header].into_iter().chain((1..).zip(&self.maps).map(of_map)).collect();
        format!("{}\n{}\n{}", paragraph(&summary), table(&rows), disagreements(self, top))
    }

    fn json<'a>(&'a self, _map: &'a Map) -> impl Serialize + 'a {
        self
    }

    fn chart(&self, _map: &Map) -> RowChart {
        let is_few = self.maps.len() <= MOST_MARKS;
        let row = |views: &Views| Row {
            name: link(&views.from, &views.to),
            interval: Some(range(views)),
            marks: views
                .weights
                .iter()
                .enumerate()
                .map(|(map, &it)| (if is_few { map } else { 0 }, it.into()))
                .collect(),
            ..Row::default()
        };
        let names = self.maps.iter().map(|map| map.name.clone());
        RowChart {
            title: "where they disagree".into(),
            axis: "weight".into(),
            rows: self.links.iter().map(row).collect(),
            marks: if is_few { names.collect() } else { vec!["one map".into()] },
            notes: vec!["A map that lacks the link is at 0.".into()],
            ..RowChart::default()
        }
    }
}
