//! A report as text. The conclusions come last, where they stay on the screen.

use std::collections::BTreeSet;

use super::super::output::{paragraph, table};
use super::{Findings, concepts};
use crate::catalog::fcm::ACTIVATION;
use crate::engine::{capitalised, figure, printable};
use crate::lab::figures::{Cell, HeatChart};
use crate::lab::report::{Comparison, Figure, Group, Report, p_value};
use crate::lab::statistics::Centre;
use crate::lab::sweep::Measured;
use crate::ui::{Curve, Theme, plot_as_text};

/// A text plot has glyphs for this many curves.
const CURVES_A_PLOT: usize = 5;
const MOST_PLOTS: usize = 4;
const MOST_SENTENCES: usize = 12;

/// Rising numbers, with unbroken runs of them joined: `0-3, 7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

pub fn missing(report: &Report) -> Vec<String> {
    let line = |group: &Group| {
        let seeds = group.missing();
        (!seeds.is_empty()).then(|| printable(&format!("{}: seeds {}", report.label(group), ranges(&seeds))))
    };
    report.groups.iter().filter_map(line).collect()
}

fn heading(report: &Report) -> String {
    let seeds: BTreeSet<u64> = report.groups.iter().flat_map(|group| &group.planned).copied().collect();
    let seeds = ranges(&Vec::from_iter(seeds)).replace('-', " to ");
    let world = if report.find_key("world").is_some() { "Several worlds" } else { &report.world };
    let mut text =
        printable(&format!("{world}: {} of {} runs, seeds {seeds}", report.runs().count(), report.planned()))
            + "\n";
    text.extend(missing(report).iter().map(|line| format!("  missing {line}\n")));
    text
}

fn span(interval: Option<(f64, f64)>) -> String {
    interval.map_or("-".to_owned(), |(low, high)| format!("{} to {}", figure(low), figure(high)))
}

fn estimates(report: &Report, metric: &Measured) -> String {
    let text = format!("\n{}", paragraph(&format!("{}: {}", metric.name, metric.about), "    "));
    let estimates: Vec<_> = report.groups.iter().map(|group| report.estimate(group, &metric.name)).collect();
    let has_cut_offs = estimates.iter().flatten().any(|estimate| estimate.cut_off > Some(0));
    if let Some(value) = report.constant(&metric.name).filter(|_| !has_cut_offs) {
        return text + &format!("  {} in every run\n", figure(value));
    }
    let centre = if report.centre == Centre::Iqm { "IQM" } else { "mean" };
    let columns =
        ["runs", centre, "95% interval", "median"].into_iter().chain(has_cut_offs.then_some("cut off"));
    let mut rows: Vec<Vec<String>> = vec![report.key_labels().chain(columns.map(String::from)).collect()];
    for (group, estimate) in report.groups.iter().zip(estimates) {
        let mut row: Vec<String> = report.value_labels(group).collect();
        match estimate {
            None => row.extend(["0", "-", "-", "-"].map(String::from)),
            Some(estimate) => {
                let (centre, interval) = estimate.of(report.centre);
                let cut_off = estimate.cut_off.unwrap_or(0);
                let shown = |value: f64, is_lower_bound: bool| Cell { value, is_lower_bound }.text();
                row.push(estimate.runs.to_string());
                row.push(shown(centre, estimate.is_lower_bound(report.centre)));
                row.push(span(interval));
                row.push(shown(estimate.median, 2 * cut_off >= estimate.runs));
                row.extend(has_cut_offs.then(|| cut_off.to_string()));
            }
        }
        rows.push(row);
    }
    text + &table(&rows)
}

fn plots(curves: &Figure) -> String {
    let mut text = String::new();
    for group in curves.series.chunks(CURVES_A_PLOT).take(MOST_PLOTS) {
        let lines = group.iter().map(|series| Curve {
            name: series.label.clone(),
            points: series.points.iter().map(|point| (point.at, point.centre(curves.centre))).collect(),
        });
        let level = curves.level.as_ref().map(|(name, level)| (name.as_str(), *level));
        let whose = if let [only] = group { format!(" for {}", only.label) } else { String::new() };
        let centre = capitalised(curves.centre.name());
        text += &format!("\n{centre} {}\n", printable(&format!("{}{whose}", curves.metric)));
        text += &plot_as_text(&lines.collect::<Vec<_>>(), level, curves.axis.name(), &Theme::for_printing());
    }
    text += &paragraph(&curves.method, "");
    if curves.series.len() > CURVES_A_PLOT * MOST_PLOTS {
        text += "\nThe other curves are in --figure and --json.\n";
    }
    text
}

fn heat_tables(chart: &HeatChart) -> String {
    let captions = &chart.captions;
    let mut text = format!("\n{}", paragraph(&captions.notes.join(" "), ""));
    for panel in &chart.panels {
        let title = if panel.title.is_empty() { String::new() } else { format!("{}: ", panel.title) };
        text += &format!(
            "\n{}",
            paragraph(&format!("{title}{} across, and {} up", captions.across, captions.up), "")
        );
        let rows = chart.rows.iter().zip(&panel.cells).rev().map(|(name, cells)| {
            [name.clone()]
                .into_iter()
                .chain(cells.iter().map(|cell| cell.map_or("-".into(), |it| it.text())))
                .collect()
        });
        let foot = [String::new()].into_iter().chain(chart.columns.iter().cloned()).collect();
        text += &table(&rows.chain([foot]).collect::<Vec<_>>());
    }
    text
}

fn comparisons(all: &[Comparison]) -> String {
    if all.is_empty() {
        return "\nNo metric that the groups share differs on any seed.\n".to_owned();
    }
    let mut text = String::new();
    for alike in all.chunk_by(|a, b| a.metric == b.metric) {
        let baseline =
            Some(&alike[0].labels[1]).filter(|first| alike.iter().all(|it| it.labels[1] == **first));
        let against = baseline.map_or("its baseline", String::as_str);
        text +=
            &format!("\n{}", paragraph(&format!("{}: each group minus {against}", alike[0].metric), "    "));
        let row = |it: &Comparison| {
            let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".into());
            let is_ambiguous = alike.iter().filter(|other| other.labels[0] == it.labels[0]).nth(1).is_some();
            vec![
                if is_ambiguous { it.labels.join(" minus ") } else { it.labels[0].clone() },
                or_dash(it.difference.map(figure)),
                span(it.interval),
                or_dash(it.effect_size.map(|size| format!("{size:.2}"))),
                or_dash(it.p.map(p_value)),
                it.conclusion.name().to_owned(),
            ]
        };
        let header = ["", "difference", "95% interval", "effect", "p", ""].map(String::from).to_vec();
        text += &table(&[header].into_iter().chain(alike.iter().map(row)).collect::<Vec<_>>());
    }
    if all.len() > MOST_SENTENCES {
        let tests = all.iter().filter(|it| it.p.is_some()).count();
        let remark = format!(
            "The p-values are corrected for {tests} comparisons. --metric makes them fewer, and --json has a sentence for each."
        );
        return text + "\n" + &paragraph(&remark, "");
    }
    all.iter().fold(text, |text, comparison| text + "\n" + &paragraph(&comparison.sentence, ""))
}

/// With comparisons, it lists only the metrics that were compared.
pub fn whole(report: &Report, findings: &Findings) -> String {
    let compared = findings.comparisons.as_deref();
    let wanted: BTreeSet<&String> = compared.into_iter().flatten().map(|it| &it.metric).collect();
    let is_wanted =
        |name: &String| if wanted.is_empty() { !report.marks_cut_offs(name) } else { wanted.contains(name) };
    let is_listed = |metric: &&Measured| metric.about != ACTIVATION && is_wanted(&metric.name);
    let mut text = heading(report) + &concepts::tables(report);
    text.extend(report.metrics().into_iter().filter(is_listed).map(|metric| estimates(report, metric)));
    text.extend(findings.curves.as_ref().map(plots));
    text.extend(findings.heat.as_ref().map(heat_tables));
    text.extend(compared.map(comparisons));
    text
}
