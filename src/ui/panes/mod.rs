//! The panes, a file each, and what each remembers between frames.

pub mod away;
mod beliefs;
mod branches;
mod breaks;
mod curves;
pub mod events;
mod graph;
mod history;
mod lanes;
mod machines;
mod output;
mod params;
mod players;
mod population;
mod prose;
mod rule_grid;
mod rule_table;
mod rules;
pub mod senses;
mod sets;
mod stages;
mod table;
pub mod timeline;
mod watches;
pub mod why;
pub mod world;

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
pub use rule_table::TableState;

use super::theme::{DIM, SELECTED};
use super::widgets::list::{ListState, Nav};
use super::widgets::sticky::Sticky;
use super::widgets::{bars, paragraph, put};
use super::{Keymap, Theme};
use crate::debug::View;
use crate::engine::{Bar, Prose, RuleRow, RuleTable, Shape};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pane {
    #[default]
    World,
    /// One of the mind's own, by its title.
    Mind(&'static str),
    Stages,
    Curves,
    Watches,
    Breaks,
    Branches,
    Params,
    Events,
    Output,
    Players,
    Away,
    Why,
    Senses,
}

impl Pane {
    /// In the order that Tab visits them.
    pub fn all(view: &View) -> Vec<Self> {
        let own = view.shown.thought.why.panes.iter().map(|section| Self::Mind(section.title));
        let rest = [
            Self::Stages,
            Self::Curves,
            Self::Watches,
            Self::Breaks,
            Self::Branches,
            Self::Params,
            Self::Events,
            Self::Why,
            Self::Senses,
        ];
        let output = (!view.output.is_empty()).then_some(Self::Output);
        let shared = view.shared.iter().flat_map(|_| [Self::Players, Self::Away]);
        view.has_map()
            .then_some(Self::World)
            .into_iter()
            .chain(own)
            .chain(output)
            .chain(shared)
            .chain(rest)
            .collect()
    }

    /// Those that the digits open, from 1.
    pub fn numbered(view: &View) -> Vec<Self> {
        let own = view.shown.thought.why.panes.iter().map(|section| Self::Mind(section.title));
        [Self::World, Self::Why].into_iter().chain(own).take(9).collect()
    }

    /// The key that opens it just now. While a person drives or edits, the digits have other uses.
    pub fn key(&self, view: &View, keymap: &Keymap, has_digits: bool) -> Option<String> {
        let command = match self {
            Self::World | Self::Why | Self::Mind(_) => {
                let position =
                    Self::numbered(view).iter().position(|pane| pane == self).filter(|_| has_digits)?;
                return Some((position + 1).to_string());
            }
            Self::Stages => "next-stage",
            Self::Curves => "curves",
            Self::Watches => "watches",
            Self::Breaks => "breaks",
            Self::Branches => "branches",
            Self::Params => "params",
            Self::Events => "events",
            Self::Output => "output",
            Self::Players => "players",
            Self::Away => "away",
            Self::Senses => "senses",
        };
        keymap.keys(command).next().map(|chord| chord.to_string())
    }

    pub fn title(&self, view: &View) -> String {
        match self {
            Self::Mind(title) => (*title).to_owned(),
            Self::Why => why::title(view),
            Self::Senses => senses::title(view),
            other => format!("{other:?}"),
        }
    }
}

/// What a click in some part of the last frame means.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Pane(Pane),
    Row(Pane, usize),
    Map,
    Timeline,
    StartEntry(usize),
}

/// What a pane draws with.
pub struct Canvas<'a> {
    pub buf: &'a mut Buffer,
    pub view: &'a View,
    pub theme: &'a Theme,
    pub keymap: &'a Keymap,
    pub targets: &'a mut Vec<(Rect, Target)>,
    pub pane: &'a Pane,
    pub focused: bool,
    /// Goes on the bottom of the frame.
    pub footer: String,
}

impl Canvas<'_> {
    /// Says what would fill an empty pane.
    fn empty(&mut self, area: Rect, text: &str) {
        paragraph(self.buf, area, text, DIM);
    }

    /// Draws the part of a list that fits. The selection has a mark, since its background can be lost.
    fn list(
        &mut self,
        area: Rect,
        state: &mut ListState,
        length: usize,
        mut item: impl FnMut(usize) -> Vec<Span<'static>>,
    ) {
        for (row, index) in (0..).zip(state.window(length, area.height)) {
            let is_selected = index == state.selected;
            let line: Line<'_> =
                [Span::raw(if is_selected { "▶" } else { " " })].into_iter().chain(item(index)).collect();
            put(self.buf, area, row, if is_selected && self.focused { line.style(SELECTED) } else { line });
            self.targets
                .push((Rect { y: area.y + row, height: 1, ..area }, Target::Row(self.pane.clone(), index)));
        }
    }

    fn bars(&mut self, area: Rect, bars: &[Bar]) {
        let rows: Vec<_> = bars
            .iter()
            .map(|bar| bars::BarRow { label: bar.name.clone(), value: Some(bar.value), chosen: false })
            .collect();
        let is_short = bars::room(area, &rows) < rows.len();
        let (area, last) = super::widgets::cut_bottom(area, is_short.into());
        let (shown, left) = rows.split_at(bars::room(area, &rows).min(rows.len()));
        bars::draw(self.buf, area, shown, bars::scale(bars.iter().map(|bar| bar.value)));
        let more = format!(" {} more; {} zooms", left.len(), self.keymap.how("zoom"));
        put(self.buf, last, 0, more);
    }
}

#[derive(Default)]
pub struct Panes {
    pub focus: Pane,
    /// The tab on show while the focus is elsewhere.
    pub tab: Pane,
    pub zoomed: bool,
    pub map: world::MapState,
    pub stages: stages::StagesState,
    pub breaks: ListState,
    pub watches: ListState,
    pub branches: ListState,
    pub params: ListState,
    pub events: ListState,
    pub players: ListState,
    pub away: ListState,
    /// The rows that are kept for the explanation.
    pub why_rows: Sticky,
    tables: BTreeMap<&'static str, TableState>,
    /// For the mind's panes that are neither tables nor graphs.
    lists: BTreeMap<&'static str, ListState>,
    machines: machines::Diagrams,
    graphs: BTreeMap<&'static str, graph::GraphState>,
    pub curves: curves::CurveState,
    senses: ListState,
    output: output::OutputState,
}

fn own_shape<'a>(view: &'a View, title: &str) -> Option<&'a Shape> {
    view.shown.thought.why.panes.iter().find(|section| section.title == title).map(|section| &section.shape)
}

fn own_table<'a>(view: &'a View, title: &str) -> Option<&'a RuleTable> {
    if let Shape::Rules(table) = own_shape(view, title)? { Some(table) } else { None }
}

impl Panes {
    /// Keeps the focus and the selections on things that the view has.
    pub fn follow(&mut self, view: &View) {
        if matches!(self.focus, Pane::Mind(title) if own_shape(view, title).is_none()) {
            self.focus = Pane::Stages;
        }
        if view.blind.is_some() {
            self.focus = Pane::World;
            self.map = world::MapState::default();
        }
        if self.focus == Pane::World && !view.has_map() {
            self.focus = Pane::all(view).swap_remove(0);
        }
        self.breaks.set_length(view.brief.breakpoints.len());
        self.watches.set_length(view.watches.len());
        self.players.set_length(view.shared.as_ref().map_or(0, |shared| shared.players.len()));
        self.away.set_length(view.shared.as_ref().map_or(0, |shared| shared.diary.entries.len()));
        self.branches.set_length(view.branches.len());
        if self.focus != Pane::Branches {
            self.branches.selected = view.branches.iter().position(|branch| branch.is_current).unwrap_or(0);
        }
        self.params.set_length(view.sim.keyed_params(view.focus).len());
    }

    pub fn show(&mut self, pane: Pane) {
        if pane != Pane::World {
            self.map.cursor = None;
        }
        self.focus = pane;
    }

    pub fn cycle(&mut self, step: isize, view: &View) {
        let all = Pane::all(view);
        let at = all.iter().position(|pane| *pane == self.focus).unwrap_or(0) as isize;
        self.show(all[(at + step).rem_euclid(all.len() as isize) as usize].clone());
    }

    pub fn focused_table(&mut self) -> Option<&mut TableState> {
        if let Pane::Mind(title) = self.focus { Some(self.tables.entry(title).or_default()) } else { None }
    }

    pub fn is_on_rules(&self, view: &View) -> bool {
        matches!(self.focus, Pane::Mind(title) if own_table(view, title).is_some())
    }

    /// The mind's parameter for what is selected, if a graph has the focus.
    pub fn selected_setting<'a>(&self, view: &'a View) -> Option<&'a str> {
        let Pane::Mind(title) = self.focus else { return None };
        let Shape::Graph(graph) = own_shape(view, title)? else { return None };
        self.graphs.get(title).map(|state| state.walk).unwrap_or_default().setting(graph)
    }

    /// The selected rule, if a table has the focus.
    pub fn selected_rule<'a>(&mut self, view: &'a View) -> Option<&'a RuleRow> {
        let Pane::Mind(title) = self.focus else { return None };
        self.selected_sentence(view).or_else(|| self.focused_table()?.selected(own_table(view, title)?))
    }

    pub fn focused_prose<'a>(&self, view: &'a View) -> Option<&'a Prose> {
        let Pane::Mind(title) = self.focus else { return None };
        if let Shape::Prose(prose) = own_shape(view, title)? { Some(prose) } else { None }
    }

    pub fn selected_sentence<'a>(&self, view: &'a View) -> Option<&'a RuleRow> {
        let (rows, Pane::Mind(title)) = (&self.focused_prose(view)?.rows, &self.focus) else { return None };
        rows.get(self.lists.get(title).map_or(0, |list| list.selected)).or(rows.last())
    }

    fn list(&mut self, pane: &Pane) -> Option<&mut ListState> {
        match pane {
            Pane::Breaks => Some(&mut self.breaks),
            Pane::Watches => Some(&mut self.watches),
            Pane::Branches => Some(&mut self.branches),
            Pane::Params => Some(&mut self.params),
            Pane::Events => Some(&mut self.events),
            Pane::Players => Some(&mut self.players),
            Pane::Away => Some(&mut self.away),
            _ => None,
        }
    }

    pub fn pick(&mut self, pane: Pane, row: usize) {
        match pane {
            Pane::Mind(title) => {
                self.tables.entry(title).or_default().pick(row);
                self.graphs.entry(title).or_default().walk.go_to(row);
                self.lists.entry(title).or_default().selected = row;
            }
            Pane::Stages => self.stages.table.pick(row),
            _ => self.list(&pane).into_iter().for_each(|list| list.selected = row),
        }
        self.show(pane);
    }

    pub fn navigate(&mut self, pane: &Pane, nav: Nav, view: &View) {
        match (pane, nav) {
            (Pane::World, _) => self.map.navigate(nav, view),
            (Pane::Mind(title), _) => match own_shape(view, title) {
                Some(Shape::Rules(table)) => self.tables.entry(title).or_default().navigate(nav, table),
                Some(Shape::Graph(graph)) => self.graphs.entry(title).or_default().walk.navigate(nav, graph),
                Some(Shape::History(_)) => self.lists.entry(title).or_default().scroll(nav),
                _ => self.lists.entry(title).or_default().select(nav),
            },
            (Pane::Stages, _) => self.stages.navigate(nav, view),
            (Pane::Output, _) => self.output.navigate(nav),
            (Pane::Senses, _) => self.senses.scroll(nav),
            (Pane::Curves | Pane::Branches, Nav::Left | Nav::Right) => {
                let count = curves::plotted(view).len().max(1);
                self.curves.metric =
                    (self.curves.metric + if nav == Nav::Right { 1 } else { count - 1 }) % count;
            }
            _ => self.list(pane).into_iter().for_each(|list| list.select(nav)),
        }
    }

    fn draw_own(&mut self, canvas: &mut Canvas<'_>, area: Rect, title: &'static str) {
        let Some(shape) = own_shape(canvas.view, title) else { return };
        let list = self.lists.entry(title).or_default();
        match shape {
            Shape::Rules(table) => rules::draw(canvas, area, table, self.tables.entry(title).or_default()),
            Shape::Population(rules) => own_table(canvas.view, rules)
                .into_iter()
                .for_each(|table| population::draw(canvas, area, table)),
            Shape::Prose(sentences) => prose::draw(canvas, area, sentences, list),
            Shape::Bars(bars) => canvas.bars(area, bars),
            Shape::Graph(graph) => graph::draw(canvas, area, graph, self.graphs.entry(title).or_default()),
            Shape::History(history) => history::draw(canvas, area, history, list),
            Shape::Machines(all) => machines::draw(canvas, area, all, list, &mut self.machines),
            Shape::Table(rows) => table::draw(canvas, area, rows, list),
            Shape::Sets(all) => sets::draw(canvas, area, all, list),
            Shape::Lanes(all) => lanes::draw(canvas, area, all, list),
            Shape::Course(course) => lanes::draw_course(canvas, area, course),
            Shape::Beliefs(beliefs) => beliefs::draw(canvas, area, beliefs),
            Shape::Empty(reason) => canvas.empty(area, reason),
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, area: Rect) {
        match canvas.pane {
            Pane::World => {
                let rule = self.selected_rule(canvas.view).filter(|rule| !rule.tests.is_empty());
                world::draw(canvas, area, &mut self.map, rule);
            }
            Pane::Mind(title) => self.draw_own(canvas, area, title),
            Pane::Events => events::draw(canvas, area, &mut self.events),
            Pane::Players => players::draw(canvas, area, &mut self.players),
            Pane::Away => away::draw(canvas, area, &mut self.away),
            Pane::Stages => stages::draw(canvas, area, &mut self.stages),
            Pane::Curves => curves::draw(canvas, area, self.curves),
            Pane::Watches => watches::draw(canvas, area, &mut self.watches),
            Pane::Breaks => breaks::draw(canvas, area, &mut self.breaks),
            Pane::Branches => branches::draw(canvas, area, &mut self.branches, self.curves),
            Pane::Params => params::draw(canvas, area, &mut self.params),
            Pane::Output => output::draw(canvas, area, &mut self.output),
            Pane::Why => why::draw(canvas, area),
            Pane::Senses => senses::draw(canvas, area, &mut self.senses),
        }
    }
}
