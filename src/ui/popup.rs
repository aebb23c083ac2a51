//! What opens over the panes: the help, and the answers to questions.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Widget};

use super::panes::why::score_rows;
use super::panes::world::legend;
use super::theme::{ACCENT, BOLD, PLAIN, STRONG};
use super::widgets::list::ListState;
use super::widgets::{bars, clip, cut_left, cut_top, pad, paragraph, put, wrap};
use super::{Keymap, Theme};
use crate::debug::{Reply, View};
use crate::engine::{Look, Role, Thought};

const WIDEST: u16 = 96;
const KEYS_WIDTH: u16 = 21;

/// A part of the help.
pub struct HelpSection {
    pub title: &'static str,
    /// How to run each command, and what it does.
    pub entries: Vec<(String, &'static str)>,
}

enum Topic {
    Help(Vec<HelpSection>),
    Legend(Vec<Look>),
    Reply(Reply),
}

pub struct Popup {
    topic: Topic,
    pub scroll: ListState,
}

impl Popup {
    fn on(topic: Topic) -> Self {
        Self { topic, scroll: ListState::default() }
    }

    pub fn help(sections: Vec<HelpSection>) -> Self {
        Self::on(Topic::Help(sections))
    }

    pub fn reply(reply: Reply) -> Self {
        Self::on(Topic::Reply(reply))
    }

    pub fn legend(looks: Vec<Look>) -> Self {
        Self::on(Topic::Legend(looks))
    }

    pub fn is_help(&self) -> bool {
        matches!(self.topic, Topic::Help(_))
    }

    pub fn draw(&mut self, buf: &mut Buffer, area: Rect, view: Option<&View>, keymap: &Keymap, theme: Theme) {
        let width = area.width.min(WIDEST);
        let text_width = width.saturating_sub(4);
        let (title, lines) = match (&self.topic, view) {
            (Topic::Reply(Reply::Compared { title, real, imagined }), Some(view)) => {
                let role = view.sim.role(view.focus);
                let half = text_width.saturating_sub(2) / 2;
                let sentence = [real, imagined]
                    .map(|thought| wrap(&thought.why.summary, half).len())
                    .into_iter()
                    .max()
                    .unwrap_or(0);
                let sentence = sentence.min(12) as u16;
                let scores = role.actions.len().min(16) as u16;
                let inner = frame(buf, area, (width, sentence + scores + 5), title, keymap, false);
                let (left, right) = cut_left(inner, half);
                let scale = bars::scale(
                    [real, imagined]
                        .into_iter()
                        .flat_map(|thought| &thought.why.scores)
                        .map(|(_, score)| *score),
                );
                side(buf, left, ("As it is", sentence), real, role, scale);
                return side(buf, cut_left(right, 2).1, ("As it would be", sentence), imagined, role, scale);
            }
            (Topic::Reply(Reply::Text { title, paragraphs }), _) => {
                let lines = paragraphs
                    .iter()
                    .flat_map(|text| [String::new()].into_iter().chain(wrap(text, text_width)));
                (title.as_str(), lines.skip(1).map(Line::from).collect())
            }
            (Topic::Legend(looks), _) => ("Legend", legend::lines(looks, theme)),
            (Topic::Help(sections), _) => ("Help", help(sections, text_width)),
            (Topic::Reply(Reply::Compared { .. }), None) => return,
        };
        let height = lines.len().min(1000) as u16 + 2;
        let inner = frame(buf, area, (width, height), title, keymap, height > area.height);
        let window = self.scroll.scrolled_window(lines.len(), inner.height);
        (0..).zip(&lines[window]).for_each(|(row, line)| put(buf, inner, row, line.clone()));
    }
}

fn frame(
    buf: &mut Buffer,
    area: Rect,
    (width, height): (u16, u16),
    title: &str,
    keymap: &Keymap,
    scrolls: bool,
) -> Rect {
    let place = area.centered(Constraint::Length(width), Constraint::Length(height));
    let keys = format!(" {}{} closes ", if scrolls { "arrows scroll, " } else { "" }, keymap.how("dismiss"));
    let block = Block::bordered().border_style(ACCENT).padding(Padding::horizontal(1));
    let block = block
        .title(Span::styled(format!(" {} ", clip(title, 60)), STRONG))
        .title_bottom(Line::raw(keys).right_aligned());
    let inner = block.inner(place).intersection(place);
    Clear.render(place, buf);
    block.render(place, buf);
    inner
}

fn side(
    buf: &mut Buffer,
    area: Rect,
    (heading, rows): (&str, u16),
    thought: &Thought,
    role: &Role,
    scale: (f64, f64),
) {
    let (top, rest) = cut_top(area, 1);
    put(buf, top, 0, Span::styled(format!("{heading}: {}", role.action(thought.choice).name), BOLD));
    let (sentence, scores) = cut_top(rest, rows + 1);
    paragraph(buf, sentence, &thought.why.summary, PLAIN);
    bars::draw(buf, scores, &score_rows(role, thought, |choice| role.action(choice).name.clone()), scale);
}

fn help(sections: &[HelpSection], width: u16) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for HelpSection { title, entries } in sections {
        lines.extend([Line::default(), Line::styled(*title, BOLD)]);
        for (how, about) in entries {
            let margins = [how.as_str()].into_iter().chain(std::iter::repeat(""));
            for (margin, text) in margins.zip(wrap(about, width.saturating_sub(KEYS_WIDTH))) {
                lines.push(Line::from(vec![
                    Span::styled(pad(margin, KEYS_WIDTH.into()), ACCENT),
                    Span::raw(text),
                ]));
            }
        }
    }
    lines.into_iter().skip(1).collect()
}
