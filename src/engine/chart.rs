//! The panes that a mind from outside can fill, as constructors over the shapes that the screen knows.

use super::{Bar, History, Prose, RuleId, RuleRow, RuleTable, Section, Shape, Table, TableRow, Why, intern};

/// What a pane of a mind shows. Give it to [`Why::pane`].
#[derive(Clone, Debug)]
pub struct Chart(Shape);

impl Chart {
    /// A bar for each named quantity.
    pub fn bars(bars: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        Self(Shape::Bars(bars.into_iter().map(|(name, value)| Bar { name: name.into(), value }).collect()))
    }

    /// Labelled rows, each with a number for each column.
    pub fn table(columns: &[&str], rows: impl IntoIterator<Item = (impl Into<String>, Vec<f64>)>) -> Self {
        let rows = rows.into_iter().map(|(label, mut numbers)| {
            numbers.resize(columns.len(), f64::NAN);
            TableRow { label: label.into(), numbers, marked: false }
        });
        Self(Shape::Table(Table {
            columns: columns.iter().copied().map(intern).collect(),
            rows: rows.collect(),
        }))
    }

    /// Some of the mind's [`Probes`](super::Probes) over the last ticks. The debugger finds the values.
    pub fn history(probes: &[&str]) -> Self {
        Self(Shape::History(History::of("value", None, probes.iter().copied().map(String::from))))
    }

    /// Paragraphs of text.
    pub fn text(paragraphs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let rows =
            (0..).zip(paragraphs).map(|(index, text)| RuleRow::sentence(RuleId::Rule(index), text.into()));
        Self(Shape::Prose(Prose { rows: rows.collect(), ..Prose::default() }))
    }

    /// Rules that a person can sort, search and edit.
    pub fn rules(table: RuleTable) -> Self {
        Self(Shape::Rules(table))
    }
}

impl Why {
    /// Adds a pane to the workbench, for this decision. The title names it from one tick to the next, so
    /// keep it the same.
    pub fn pane(&mut self, title: &str, chart: Chart) {
        self.panes.push(Section { title: intern(title), shape: chart.0 });
    }
}
