//! A report's results, laid out as figures.

use super::super::figures::{
    Band, Captions, Cell, CurveChart, HeatChart, HeatPanel, Panel, Row, RowChart, Scale,
};
use super::curves::{Figure, Series};
use super::{Group, Report, constant, distinct, is_lower_bound};
use crate::engine::{Error, Result, figure, listed};

/// What a person has asked of a figure. What is left out is chosen to suit the report.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The position of the key that has a panel for each value.
    pub panels: Option<usize>,
    pub title: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub scale: Option<Scale>,
}

fn in_words(metric: &str) -> String {
    match metric.split_once('.') {
        Some(("area", base)) => format!("{base} (mean of curve)"),
        Some(("test", base)) => format!("{base} (frozen test)"),
        Some((time @ ("episodes_to" | "ticks_to"), _)) => format!("{time} reach the level"),
        _ => metric.to_owned(),
    }
    .replace('_', " ")
}

fn count_of_runs(counts: impl Iterator<Item = usize> + Clone) -> String {
    match (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0)) {
        (fewest, most) if fewest == most => format!("n = {most}"),
        (fewest, most) => format!("n = {fewest} to {most}"),
    }
}

impl Report {
    fn captions(&self, layout: &Layout, across: &str, up: &str, notes: Vec<String>) -> Captions {
        let usual_title = if self.find_key("world").is_some() { "" } else { &self.world };
        let or = |given: &Option<String>, usual: &str| given.clone().unwrap_or_else(|| usual.to_owned());
        Captions {
            title: or(&layout.title, usual_title),
            across: or(&layout.x_label, across),
            up: or(&layout.y_label, up),
            notes,
        }
    }

    fn panel_title(&self, group: &Group, panels: Option<usize>) -> String {
        self.label_by(group, panels.into_iter())
    }

    /// Several worlds have a panel each, unless each has only one curve.
    pub fn curve_chart(&self, curves: &Figure, layout: &Layout) -> Result<CurveChart> {
        let world = self.find_key("world");
        let panels = layout.panels.or(world.filter(|_| self.keys.len() > 1));
        let group = |series: &Series| &self.groups[series.group];
        let name = |series: &Series| match panels {
            Some(_) if self.keys.len() == 1 => String::new(),
            Some(panels) => self.name_by(group(series), (0..self.keys.len()).filter(|&key| key != panels)),
            None => series.label.clone(),
        };
        let names = distinct(curves.series.iter().map(name));
        let level_name = self.metric(&curves.metric)?.against.clone();
        let panel = |title: String| {
            let own =
                || curves.series.iter().filter(|series| self.panel_title(group(series), panels) == title);
            let runs = own().flat_map(|series| group(series).runs.values());
            let line = |series: &Series| {
                let style = names.iter().position(|known| *known == name(series)).unwrap_or(0);
                let points = series.points.iter();
                (
                    style,
                    points
                        .map(|it| Band {
                            at: it.at,
                            centre: it.centre(self.centre),
                            low: it.low,
                            high: it.high,
                        })
                        .collect(),
                )
            };
            let level = level_name.as_ref().and_then(|name| constant(runs, name));
            Panel { level, lines: own().map(line).collect(), title }
        };
        let titles = distinct(curves.series.iter().map(|series| self.panel_title(group(series), panels)));
        let key = |known: &String| {
            let runs = curves.series.iter().filter(|series| name(series) == *known).map(|series| series.runs);
            format!("{known} ({})", count_of_runs(runs)).trim_start().to_owned()
        };
        let spread =
            format!("Lines are {}s over seeds; bands are 95% bootstrap intervals.", self.centre.name());
        Ok(CurveChart {
            captions: self.captions(
                layout,
                curves.axis.name(),
                &in_words(&curves.metric),
                vec![spread, curves.method.clone()],
            ),
            keys: names.iter().map(key).collect(),
            level: match &curves.level {
                Some((name, level)) => format!("{} ({})", in_words(name), figure(*level)),
                None => in_words(level_name.as_deref().unwrap_or_default()),
            },
            panels: titles.into_iter().map(panel).collect(),
            shares_scale: panels.is_none() || panels != world,
            scale: layout.scale,
        })
    }

    /// The labels of a key's values. Numbers are put in order, since an extended sweep may have added any.
    fn ticks(&self, key: usize) -> Vec<(Option<&String>, String)> {
        let mut ticks = distinct(
            self.groups.iter().map(|it| (it.values[key].as_ref(), self.value_label(it, key).to_owned())),
        );
        let number = |value: Option<&String>| value?.parse::<f64>().ok();
        if ticks.iter().all(|(value, _)| number(*value).is_some()) {
            ticks.sort_by(|a, b| number(a.0).unwrap_or(0.0).total_cmp(&number(b.0).unwrap_or(0.0)));
        }
        ticks
    }

    /// A metric over the values of two keys, the first across and the second up.
    pub fn heat_chart(&self, metric: &str, [across, up]: [usize; 2], layout: &Layout) -> Result<HeatChart> {
        let about = &self.metric(metric)?.about;
        let placed = [Some(across), Some(up), layout.panels];
        Error::unless(
            distinct(placed.iter()).len() == placed.len(),
            "its two keys and --panels must all differ",
        )?;
        let others: Vec<&String> =
            (0..).zip(&self.keys).filter(|(key, _)| !placed.contains(&Some(*key))).map(|it| it.1).collect();
        Error::unless(
            others.is_empty(),
            format_args!("the runs also differ in {}; --panels takes one more key", listed(&others)),
        )?;
        let columns = self.ticks(across);
        let rows = self.ticks(up);
        HeatChart::check_size(columns.len(), rows.len())?;
        let panel = |title: String| {
            let mut cells = vec![vec![None; columns.len()]; rows.len()];
            for group in self.groups.iter().filter(|group| self.panel_title(group, layout.panels) == title) {
                let place = |ticks: &[(Option<&String>, String)], key: usize| {
                    ticks.iter().position(|(value, _)| *value == group.values[key].as_ref()).unwrap_or(0)
                };
                let values = group.values_of(metric);
                let cut_off = self.cut_off(metric, group.runs.values());
                let is_lower_bound = is_lower_bound(self.centre, values.len(), cut_off);
                cells[place(&rows, up)][place(&columns, across)] =
                    self.centre.of(&values).map(|value| Cell { value, is_lower_bound });
            }
            HeatPanel { title, cells }
        };
        let titles = distinct(self.groups.iter().map(|group| self.panel_title(group, layout.panels)));
        let runs = count_of_runs(self.groups.iter().map(|group| group.values_of(metric).len()));
        let note =
            format!("Each cell is the {} over seeds ({runs}) of {metric}: {about}.", self.centre.name());
        Ok(HeatChart {
            captions: self.captions(layout, self.key_label(across), self.key_label(up), vec![note]),
            measure: in_words(metric),
            panels: titles.into_iter().map(panel).collect(),
            columns: columns.into_iter().map(|(_, label)| label).collect(),
            rows: rows.into_iter().map(|(_, label)| label).collect(),
            scale: layout.scale.unwrap_or(Scale::Linear),
        })
    }

    /// For a metric that has no curve: each group's estimate, with its interval.
    pub fn estimate_chart(&self, metric: &str, layout: &Layout) -> Result<RowChart> {
        let about = &self.metric(metric)?.about;
        let row = |group: &Group| {
            let estimate = self.estimate(group, metric)?;
            let (centre, interval) = estimate.of(self.centre);
            let cut_off = estimate.cut_off.filter(|&runs| runs > 0).map(|runs| format!(", {runs} cut off"));
            let name =
                format!("{} (n = {}{})", self.label(group), estimate.runs, cut_off.unwrap_or_default());
            Some(Row { name, interval, marks: vec![(0, centre)], ..Row::default() })
        };
        let notes = format!(
            "Marks are {}s over seeds, with 95% bootstrap intervals, of {metric}: {about}.",
            self.centre.name()
        );
        let Captions { title, across, .. } = self.captions(layout, &in_words(metric), "", Vec::new());
        let notes = textwrap::wrap(&notes, RowChart::NOTE_WIDTH).into_iter().map(String::from).collect();
        Ok(RowChart {
            title,
            axis: across,
            rows: self.groups.iter().filter_map(row).collect(),
            notes,
            ..RowChart::default()
        })
    }
}
