//! The `:` line, with its history and completion.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::theme::{CHIP, DIM};
use super::widgets::put;

/// The line and its history are bounded, since a guest of a shared world types into the host's memory.
const MOST_CHARACTERS: usize = 4096;
const MOST_REMEMBERED: usize = 500;

/// What can come next on the line.
#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// The part of the line that stays.
    pub before: String,
    pub words: Vec<String>,
    /// A line on how the command is used.
    pub usage: String,
    /// Whether they are all to be laid out, rather than run along one line.
    pub is_menu: bool,
}

#[derive(Default)]
pub struct CommandLine {
    input: Option<Input>,
    history: Vec<String>,
    /// How far back in the history the text came from, and what was being typed before.
    recalled: Option<(usize, String)>,
    /// The candidates that Tab is going through, and the one in use.
    cycling: Option<(Candidates, usize)>,
    /// What Esc has just put away, in case that Esc was the start of an arrow key.
    escaped: Option<Input>,
}

impl CommandLine {
    pub fn is_open(&self) -> bool {
        self.input.is_some()
    }

    pub fn text(&self) -> &str {
        self.input.as_ref().map_or("", Input::value)
    }

    pub fn open(&mut self, text: &str) {
        self.input = Some(text.into());
        self.recalled = None;
        self.cycling = None;
    }

    pub fn undo_escape(&mut self) {
        self.input = self.input.take().or(self.escaped.take());
    }

    /// An abandoned line goes into the history, so that Esc never discards anything.
    pub fn forget_escape(&mut self) {
        if let Some(input) = self.escaped.take() {
            self.remember(input.value());
        }
    }

    fn remember(&mut self, line: &str) {
        if !line.trim().is_empty() {
            self.history.retain(|old| old != line);
            self.history.push(line.to_owned());
            self.history.drain(..self.history.len().saturating_sub(MOST_REMEMBERED));
        }
    }

    pub fn paste(&mut self, text: &str) {
        let Some(input) = &mut self.input else { return };
        for c in text.trim().chars().take(MOST_CHARACTERS.saturating_sub(input.value().chars().count())) {
            input.handle(InputRequest::InsertChar(if c.is_control() { ' ' } else { c }));
        }
    }

    /// Returns the line once it is entered.
    pub fn press(&mut self, key: KeyEvent, candidates: impl FnOnce(&str) -> Candidates) -> Option<String> {
        let cycling = self.cycling.take();
        // The arrows go through the history, and else through the candidates.
        let code = match key.code {
            KeyCode::Down if self.recalled.is_none() => KeyCode::Tab,
            KeyCode::Up if cycling.is_some() => KeyCode::BackTab,
            code => code,
        };
        match code {
            KeyCode::Enter => {
                let line = self.input.take()?.value().to_owned();
                self.remember(&line);
                return Some(line);
            }
            KeyCode::Esc => self.escaped = self.input.take(),
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                self.escaped = self.input.take()
            }
            KeyCode::Backspace if self.text().is_empty() => self.input = None,
            KeyCode::Up | KeyCode::Down => self.recall(code == KeyCode::Up),
            KeyCode::Tab | KeyCode::BackTab => {
                let step = |count: usize| if code == KeyCode::Tab { 1 } else { count - 1 };
                let (found, index) = match cycling {
                    Some((found, index)) => {
                        (found.clone(), (index + step(found.words.len())) % found.words.len())
                    }
                    None => (candidates(self.text()), 0),
                };
                self.recalled = None;
                self.input = Some(format!("{}{}", found.before, found.words.get(index)?).into());
                self.cycling = (found.words.len() > 1).then_some((found, index));
            }
            KeyCode::Char(_)
                if key.modifiers != KeyModifiers::CONTROL
                    && self.text().chars().count() >= MOST_CHARACTERS => {}
            _ => drop(self.input.as_mut()?.handle_event(&Event::Key(key))),
        }
        None
    }

    fn recall(&mut self, older: bool) {
        let (depth, draft) = self.recalled.take().unwrap_or_else(|| (0, self.text().to_owned()));
        let depth = if older { (depth + 1).min(self.history.len()) } else { depth.saturating_sub(1) };
        self.input = Some(self.history.get(self.history.len() - depth).unwrap_or(&draft).as_str().into());
        self.recalled = Some((depth, draft)).filter(|_| depth > 0);
    }

    pub fn draw(&self, area: Rect, buf: &mut Buffer) {
        let Some(input) = &self.input else { return };
        let room = usize::from(area.width.saturating_sub(2));
        let hidden = input.visual_scroll(room);
        let visible: String = input.value().chars().skip(hidden).collect();
        put(buf, area, 0, format!(":{visible}"));
        if let Some(cell) =
            buf.cell_mut((area.x + 1 + (input.visual_cursor() - hidden).min(room) as u16, area.y))
        {
            cell.set_style(CHIP);
        }
    }

    /// What Tab would offer, or else how the command is used.
    pub fn offers(&self, fresh: &Candidates, area: Size) -> Vec<Line<'static>> {
        let (found, current) =
            self.cycling.as_ref().map_or((fresh, None), |(found, index)| (found, Some(*index)));
        let style = |index| if Some(index) == current { CHIP } else { DIM };
        let spans =
            |index: usize| [Span::raw(" "), Span::styled(found.words[index].trim().to_owned(), style(index))];
        if found.words.len() <= 1 && !found.usage.is_empty() {
            vec![Span::styled(format!(" {}", found.usage), DIM).into()]
        } else if found.is_menu {
            let widest = found.words.iter().map(|word| word.width() + 1).max().unwrap_or(1);
            let across = (usize::from(area.width) / widest).max(1);
            let rows = usize::from(area.height).max(1);
            let padded = |index| {
                spans(index)
                    .into_iter()
                    .chain([Span::raw(" ".repeat(widest - 1 - found.words[index].width()))])
            };
            let line = |first: usize| (first..found.words.len()).take(across).flat_map(padded).collect();
            let page = current.unwrap_or(0) / (across * rows) * across * rows;
            (page..found.words.len()).step_by(across).take(rows).map(line).collect()
        } else {
            vec![
                (current.unwrap_or(0).saturating_sub(2)..found.words.len())
                    .take(40)
                    .flat_map(spans)
                    .collect(),
            ]
        }
    }
}
