//! The report of a sweep over a cognitive map, whose results are the activations that it ends with.

use unicode_width::UnicodeWidthStr;

use super::super::output::{WIDTH, table};
use crate::catalog::fcm::ACTIVATION;
use crate::lab::figures::{MOST_MARKS, Row, RowChart};
use crate::lab::report::{Layout, Report};

pub fn of(report: &Report) -> Vec<&str> {
    report.metrics().into_iter().filter(|it| it.about == ACTIVATION).map(|it| it.name.as_str()).collect()
}

/// Those that vary most come first. Past [`MOST_MARKS`] combinations, it shows only their range.
pub fn chart(report: &Report, layout: &Layout) -> RowChart {
    let is_few = report.groups.len() <= MOST_MARKS;
    let row = |name: &str| {
        let centres = report.groups.iter().map(|group| report.centre.of(&group.values_of(name)));
        let marks: Vec<(usize, f64)> =
            centres.enumerate().filter_map(|(index, it)| Some((index, it?))).collect();
        let values = || marks.iter().map(|(_, centre)| *centre);
        let interval = values().reduce(f64::min).zip(values().reduce(f64::max));
        Row { name: name.into(), interval, marks: if is_few { marks } else { Vec::new() }, ..Row::default() }
    };
    let mut rows: Vec<Row> = of(report).into_iter().map(row).collect();
    let spread = |row: &Row| row.interval.map_or(0.0, |(low, high)| high - low);
    rows.sort_by(|a, b| spread(b).total_cmp(&spread(a)));
    RowChart {
        title: layout.title.clone().unwrap_or_else(|| report.world.clone()),
        axis: layout.x_label.clone().unwrap_or_else(|| "activation at the end".into()),
        rows,
        marks: report.groups.iter().filter(|_| is_few).map(|group| report.label(group)).collect(),
        notes: vec!["Lines span the combinations of the sweep.".into()],
        ..RowChart::default()
    }
}

/// The concepts as columns, in as many tables as it takes to fit them.
pub fn tables(report: &Report) -> String {
    let concepts = of(report);
    let mut text = String::new();
    let mut rest = &concepts[..];
    while !rest.is_empty() {
        let groups = report.groups.iter().map(|group| report.value_labels(group).collect());
        let mut rows: Vec<Vec<String>> = [report.key_labels().collect()].into_iter().chain(groups).collect();
        let mut width = table(&rows).lines().map(str::width).max().unwrap_or(0);
        let fits = |name: &&&str| {
            width += 2 + name.width().max("-0.0000".len());
            width <= WIDTH
        };
        let (shown, later) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        for concept in shown {
            rows[0].push((*concept).to_owned());
            for (group, row) in report.groups.iter().zip(&mut rows[1..]) {
                row.push(
                    report.centre.of(&group.values_of(concept)).map_or("-".into(), |it| format!("{it:.4}")),
                );
            }
        }
        if text.is_empty() {
            text += &format!(
                "\nEach concept's activation at the end, as the {} over the seeds",
                report.centre.name()
            );
        }
        text += "\n";
        text += &table(&rows);
        rest = later;
    }
    text
}
