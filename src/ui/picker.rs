//! A list to search by typing and pick from: the palette of commands, the overview of agents, and the places to go.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;
use unicode_width::UnicodeWidthStr;

use super::popup::frame;
use super::theme::{ACCENT, CHIP, DIM, PLAIN, SELECTED};
use super::widgets::list::{ListState, Nav};
use super::widgets::{clip, cut_bottom, cut_left, cut_top, pad, paragraph, put, rows_of};
use crate::debug::AgentRow;
use crate::engine::{Action, AgentId};

const WIDEST: u16 = 140;
const ASIDE_WIDTH: u16 = 40;
/// The frame, and the row of the query.
const FRAME_ROWS: u16 = 3;
const LONGEST_QUERY: usize = 200;
/// The rows for the whole text of the selected entry.
const DETAIL_ROWS: u16 = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Command(&'static str),
    Agent(AgentId),
    World(String),
    /// The action that sets out for a destination.
    Trip(Action),
}

pub struct Entry {
    pub name: String,
    /// A short second column: keys, or a mind.
    pub aside: String,
    pub about: String,
    pub pick: Pick,
}

pub enum Outcome {
    Open,
    Closed,
    Picked(Pick),
}

pub struct Picker {
    title: &'static str,
    entries: Vec<Entry>,
    query: Input,
    /// The entries that match the query, the best first.
    found: Vec<usize>,
    list: ListState,
    /// Whether it keeps to a corner, so that a driver can still see the map.
    is_aside: bool,
}

impl Picker {
    pub fn new(title: &'static str, entries: Vec<Entry>) -> Self {
        let mut picker = Self {
            title,
            entries,
            query: Input::default(),
            found: Vec::new(),
            list: ListState::default(),
            is_aside: false,
        };
        picker.search();
        picker
    }

    /// One with short entries, which takes only the top right corner.
    pub fn aside(title: &'static str, entries: Vec<Entry>) -> Self {
        Self { is_aside: true, ..Self::new(title, entries) }
    }

    pub fn of_agents(rows: Vec<AgentRow>) -> Self {
        let entry = |row: AgentRow| Entry {
            name: row.name,
            aside: row.mind,
            about: row.doing,
            pick: Pick::Agent(row.agent),
        };
        Self::new("Agents, and what each would do next", rows.into_iter().map(entry).collect())
    }

    /// An entry must have every word of the query. Those with the words in their names come first.
    fn search(&mut self) {
        let query = self.query.value().to_lowercase();
        let has_all = |text: &str| query.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let is_found = |entry: &Entry| has_all(&format!("{} {} {}", entry.name, entry.aside, entry.about));
        self.found = (0..self.entries.len()).filter(|&index| is_found(&self.entries[index])).collect();
        self.found.sort_by_cached_key(|&index| {
            let name = self.entries[index].name.trim_start_matches(':');
            (name.split(' ').next() != Some(query.trim()), !has_all(name))
        });
        self.list = ListState::default();
        self.list.set_length(self.found.len());
    }

    fn selected(&self) -> Option<&Entry> {
        self.found.get(self.list.selected).map(|&index| &self.entries[index])
    }

    pub fn scroll(&mut self, nav: Nav) {
        self.list.select(nav);
    }

    pub fn press(&mut self, key: KeyEvent) -> Outcome {
        match key.code {
            KeyCode::Esc => return Outcome::Closed,
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => return Outcome::Closed,
            KeyCode::Enter => {
                return self.selected().map_or(Outcome::Open, |entry| Outcome::Picked(entry.pick.clone()));
            }
            KeyCode::Up | KeyCode::BackTab => self.scroll(Nav::Up),
            KeyCode::Down | KeyCode::Tab => self.scroll(Nav::Down),
            KeyCode::PageUp => self.scroll(Nav::PageUp),
            KeyCode::PageDown => self.scroll(Nav::PageDown),
            KeyCode::Char(_) if self.query.value().len() >= LONGEST_QUERY => {}
            _ if self.query.handle_event(&Event::Key(key)).is_some_and(|changed| changed.value) => {
                self.search()
            }
            _ => {}
        }
        Outcome::Open
    }

    pub fn draw(&mut self, buf: &mut Buffer, area: Rect) {
        let mut keys = "enter picks, esc closes".to_owned();
        let mut area = area;
        if self.is_aside {
            area = cut_left(area, area.width.saturating_sub(ASIDE_WIDTH)).1;
            area = cut_top(area, rows_of(&self.entries).saturating_add(FRAME_ROWS)).0;
        } else {
            keys = format!("{} of {}; type to search, {keys}", self.found.len(), self.entries.len());
        }
        let inner = frame(buf, area, Size::new(area.width.min(WIDEST), area.height), self.title, &keys);
        let (top, rest) = cut_top(inner, 1);
        let (rows, foot) =
            cut_bottom(rest, if rest.height > 3 * DETAIL_ROWS && !self.is_aside { DETAIL_ROWS } else { 0 });
        put(
            buf,
            top,
            0,
            vec![Span::styled("search: ", DIM), Span::raw(self.query.value()), Span::styled(" ", CHIP)],
        );
        let width = usize::from(inner.width);
        let widest = |text: fn(&Entry) -> &str| {
            self.entries
                .iter()
                .map(|it| text(it).width() + 1)
                .max()
                .unwrap_or(0)
                .min(width / if self.is_aside { 3 } else { 4 })
        };
        let name_width = widest(|entry| &entry.name);
        let aside_width = widest(|entry| &entry.aside);
        for (row, position) in (0..).zip(self.list.window(self.found.len(), rows.height)) {
            let entry = &self.entries[self.found[position]];
            let (mark, style) = if position == self.list.selected { ("▶", SELECTED) } else { (" ", PLAIN) };
            let spans = vec![
                Span::raw(mark),
                Span::styled(pad(&entry.name, name_width), ACCENT),
                Span::styled(pad(&entry.aside, aside_width), DIM),
                Span::raw(clip(&entry.about, width.saturating_sub(name_width + aside_width + 1))),
            ];
            put(buf, rows, row, Line::from(spans).style(style));
        }
        paragraph(buf, foot, self.selected().map_or("Nothing matches.", |entry| &entry.about), DIM);
    }
}
