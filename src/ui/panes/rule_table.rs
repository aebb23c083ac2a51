//! A table of rules that can be sorted, filtered and scrolled.

use std::cmp::Ordering;

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::super::theme::BOLD;
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_top, put};
use super::rule_grid::{Grid, Sort};
use super::{Canvas, Nav};
use crate::engine::{RuleId, RuleRow, RuleTable, Standing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    All,
    MatchSet,
    ActionSet,
    Taught,
}

#[derive(Clone, Debug, Default)]
pub struct TableState {
    /// Counts through the kinds of [`Sort`], and wraps round the table's columns.
    sort: isize,
    pub reversed: bool,
    pub filter: Filter,
    list: ListState,
    selection: Selection,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Selection {
    /// Whatever is first, which is a rule behind the decision on screen.
    #[default]
    Top,
    /// Whatever is at the list's position; it then becomes that rule.
    Position,
    /// It follows the rule as the order changes.
    Rule(RuleId),
}

impl TableState {
    pub fn sort_by_next(&mut self, step: isize) {
        self.sort += step;
        self.reversed = false;
        self.selection = Selection::Top;
    }

    pub fn next_filter(&mut self) {
        self.filter =
            [Filter::MatchSet, Filter::ActionSet, Filter::Taught, Filter::All][self.filter as usize];
    }

    pub fn pick(&mut self, row: usize) {
        self.list.selected = row;
        self.selection = Selection::Position;
    }

    pub fn navigate(&mut self, nav: Nav, table: &RuleTable) {
        match nav {
            Nav::Left => self.sort_by_next(-1),
            Nav::Right => self.sort_by_next(1),
            Nav::Top => self.selection = Selection::Top,
            _ => {
                self.rows(table);
                self.list.select(nav);
                self.selection = Selection::Position;
            }
        }
    }

    fn sort(&self, table: &RuleTable) -> Sort {
        match self.sort.rem_euclid(table.columns.len() as isize + 3) as usize {
            0 => Sort::Standing,
            column if column <= table.columns.len() => Sort::Number(column - 1),
            after if after == table.columns.len() + 1 => Sort::Condition,
            _ => Sort::Action,
        }
    }

    /// The rows on show, in order. Also brings the selection up to date.
    fn rows<'a>(&mut self, table: &'a RuleTable) -> Vec<&'a RuleRow> {
        let wanted = |row: &&RuleRow| match self.filter {
            Filter::All => true,
            Filter::MatchSet => row.standing >= Standing::Matched,
            Filter::ActionSet => row.standing == Standing::Acting,
            Filter::Taught => row.taught,
        };
        let mut rows: Vec<&RuleRow> = table.rows.iter().filter(wanted).collect();
        let sort = self.sort(table);
        let rank =
            |row: &RuleRow| (row.standing == Standing::Acting, table.fate(row.id).is_some(), row.standing);
        let falling =
            |a: &RuleRow, b: &RuleRow, column: usize| b.numbers[column].total_cmp(&a.numbers[column]);
        rows.sort_by(|a, b| {
            let order = match sort {
                Sort::Standing => rank(b)
                    .cmp(&rank(a))
                    .then(table.weight.map_or(Ordering::Equal, |column| falling(a, b, column))),
                Sort::Condition => a.condition.cmp(&b.condition),
                Sort::Action => a.choice.cmp(&b.choice).then_with(|| a.action.cmp(&b.action)),
                Sort::Number(column) => falling(a, b, column),
            };
            if self.reversed { order.reverse() } else { order }
        });
        match self.selection {
            Selection::Top => self.list.selected = 0,
            Selection::Rule(id) => {
                self.list.selected = rows.iter().position(|row| row.id == id).unwrap_or(self.list.selected)
            }
            Selection::Position => {}
        }
        self.list.set_length(rows.len());
        if let Some(row) = rows.get(self.list.selected).filter(|_| self.selection != Selection::Top) {
            self.selection = Selection::Rule(row.id);
        }
        rows
    }

    pub fn selected<'a>(&mut self, table: &'a RuleTable) -> Option<&'a RuleRow> {
        self.rows(table).get(self.list.selected).copied()
    }

    /// Returns the selected rule and the number of rows on show.
    pub fn draw<'a>(
        &mut self,
        canvas: &mut Canvas<'_>,
        area: Rect,
        table: &'a RuleTable,
    ) -> (Option<&'a RuleRow>, usize) {
        let rows = self.rows(table);
        let grid = Grid::new(table, area.width, self.sort(table));
        let (top, body) = cut_top(area, 1);
        put(canvas.buf, top, 0, Line::styled(grid.header(if self.reversed { '▲' } else { '▼' }), BOLD));
        canvas.list(body, &mut self.list, rows.len(), |index| grid.row(rows[index]));
        (rows.get(self.list.selected).copied(), rows.len())
    }
}
