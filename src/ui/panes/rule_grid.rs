//! The columns of a table of rules: which of them fit, their headings, and each rule's cells.

use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BAD, BOLD, DIM, GOOD, PERSON, PLAIN, STRONG};
use super::super::widgets::{meter, pad};
use crate::engine::{Fate, Merit, RuleRow, RuleTable, figure};

/// The mark of the selection, then those of the standing and the origin.
const MARKS_WIDTH: usize = 3;
const NARROWEST_NUMBER: usize = 6;

/// The column that orders the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Standing,
    Condition,
    Action,
    Number(usize),
}

struct Column {
    index: usize,
    width: usize,
    /// The value that fills its bars, if it has those.
    full: Option<f64>,
}

pub struct Grid<'a> {
    table: &'a RuleTable,
    sort: Sort,
    condition_width: usize,
    action_width: usize,
    columns: Vec<Column>,
}

/// A number in five columns or so, which keeps a space between it and the last.
fn compact(number: f64) -> String {
    let rounded =
        (number.abs() >= 0.1).then(|| format!("{number:.0$}", if number.abs() < 9.99 { 2 } else { 0 }));
    let short = [figure(number)].into_iter().chain(rounded).find(|text| text.len() <= 5);
    short.unwrap_or_else(|| format!("{number:.0e}"))
}

fn is_error(table: &RuleTable, column: usize) -> bool {
    matches!(table.merit, Some(Merit::Accuracy { error, .. }) if error == column)
}

impl<'a> Grid<'a> {
    pub fn new(table: &'a RuleTable, width: u16, sort: Sort) -> Self {
        let widest = |text: fn(&RuleRow) -> &str, least| {
            table.rows.iter().map(|row| text(row).width()).fold(least, usize::max)
        };
        let action_width = widest(|row| &row.action, 2) + 1;
        let room = usize::from(width).saturating_sub(MARKS_WIDTH + action_width);
        let column = |index: usize| {
            let has_bars = is_error(table, index)
                || table.weight == Some(index)
                || table.merit == Some(Merit::Column(index));
            let largest =
                || table.rows.iter().map(|row| row.numbers[index]).fold(f64::MIN_POSITIVE, f64::max);
            Column {
                index,
                width: (table.columns[index].width() + 1).max(NARROWEST_NUMBER),
                full: has_bars.then(largest),
            }
        };
        let mut columns: Vec<Column> = (0..table.columns.len()).map(column).collect();
        let reserved = columns.first().map_or(0, |column| column.width);
        let condition_width =
            widest(|row| &row.condition, table.heading.len().max(6)).min(room.saturating_sub(reserved));
        let fits = |columns: &[Column]| {
            condition_width + columns.iter().map(|column| column.width).sum::<usize>() <= room
        };
        // The column that orders the rows is the last to go.
        while let Some(spare) =
            columns.iter().rposition(|it| sort != Sort::Number(it.index)).filter(|_| !fits(&columns))
        {
            columns.remove(spare);
        }
        Self { table, sort, condition_width, action_width, columns }
    }

    /// A name over each part of the conditions, or else one for the whole.
    fn condition_heading(&self) -> String {
        let mut widths: Vec<usize> = Vec::new();
        for part in self.table.rows.first().into_iter().flat_map(|row| row.condition.split(' ')) {
            match widths.last_mut() {
                Some(padded) if part.is_empty() => *padded += 1,
                _ => widths.push(part.width()),
            }
        }
        if widths.len() != self.table.fields.len() {
            return self.table.heading.to_owned();
        }
        let name =
            |(name, width): (&String, usize)| pad(&name.chars().take(width).collect::<String>(), width);
        self.table.fields.iter().zip(widths).map(name).collect::<Vec<_>>().join(" ")
    }

    pub fn header(&self, arrow: char) -> String {
        let heading = |name: &str, key: Sort| format!("{}{name}", if key == self.sort { arrow } else { ' ' });
        let mut header = pad(&heading("", Sort::Standing), MARKS_WIDTH - 1);
        header += &pad(&heading(&self.condition_heading(), Sort::Condition), self.condition_width + 1);
        header += &pad(&heading("do", Sort::Action), self.action_width);
        for &Column { index, width, .. } in &self.columns {
            header += &format!("{:>width$}", heading(self.table.columns[index], Sort::Number(index)));
        }
        header
    }

    pub fn row(&self, rule: &RuleRow) -> Vec<Span<'static>> {
        let (standing, usual) = [(" ", DIM), ("M", PLAIN), ("A", STRONG)][rule.standing as usize];
        let (origin, style) = match self.table.fate(rule.id) {
            Some(Fate::Born) => (Span::styled("+", GOOD.patch(BOLD)), GOOD),
            Some(Fate::Deleted) => (Span::styled("x", BAD.patch(BOLD)), BAD),
            None if rule.pinned => (Span::styled("P", PERSON), usual),
            None => (Span::styled(if rule.taught { "T" } else { " " }, PERSON), usual),
        };
        let text = format!(
            "{} {}",
            pad(&rule.condition, self.condition_width),
            pad(&rule.action, self.action_width - 1)
        );
        let mut spans = vec![Span::styled(standing, usual), origin, Span::styled(text, style)];
        for column in &self.columns {
            let number = rule.numbers[column.index];
            let text = format!("{:>1$}", compact(number), column.width - 1);
            let fill = if is_error(self.table, column.index) { BAD } else { GOOD };
            spans.push(Span::raw(" "));
            match column.full {
                Some(full) => spans.extend(meter::spans(&text, number / full, fill)),
                None => spans.push(Span::styled(text, style)),
            }
        }
        spans
    }
}
