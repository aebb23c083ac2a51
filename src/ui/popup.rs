//! What opens over the panes: the help, the legend, the answers to questions, and the rules on offer.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Widget};
use unicode_width::UnicodeWidthStr;

use super::panes::world::draw_outlook;
use super::theme::{ACCENT, BOLD, DIM, PLAIN, STRONG};
use super::widgets::list::ListState;
use super::widgets::{clip, cut_bottom, cut_left, cut_top, pad, put, put_all, rows_of, wrap};
use super::{Keymap, Theme};
use crate::debug::{Change, Comparison};
use crate::engine::Offers;

const WIDEST: u16 = 96;
const KEYS_WIDTH: u16 = 21;
const DIGIT_WIDTH: u16 = 3;
const SIDES: [&str; 2] = ["As it is", "As it would be"];

/// A part of the help.
pub struct HelpSection {
    pub title: &'static str,
    /// How to run each command, and what it does.
    pub entries: Vec<(String, &'static str)>,
}

pub enum Topic {
    Help(Vec<HelpSection>),
    Legend(Vec<Line<'static>>),
    Text { title: String, paragraphs: Vec<String> },
    Printed { title: String, lines: Vec<String> },
    Comparison(Box<Comparison>),
    Offers(Offers),
}

pub struct Popup {
    topic: Topic,
    pub scroll: ListState,
}

impl Popup {
    pub fn on(topic: Topic) -> Self {
        // A traceback ends with its cause.
        let scroll =
            if matches!(topic, Topic::Printed { .. }) { ListState::AT_THE_END } else { ListState::default() };
        Self { topic, scroll }
    }

    pub fn is_help(&self) -> bool {
        matches!(self.topic, Topic::Help(_))
    }

    /// How many rules it offers. The digits up to that pick one.
    pub fn offered(&self) -> usize {
        if let Topic::Offers(offers) = &self.topic { offers.rules.len() } else { 0 }
    }

    pub fn draw(&mut self, buf: &mut Buffer, area: Rect, keymap: &Keymap, theme: &Theme) {
        let played = match &self.topic {
            Topic::Comparison(comparison) => comparison.futures.as_ref(),
            _ => None,
        };
        let width = if played.is_some() { area.width } else { area.width.min(WIDEST) };
        let text_width = width.saturating_sub(4);
        let (title, lines) = match &self.topic {
            Topic::Comparison(comparison) => (comparison.title.as_str(), differences(comparison, text_width)),
            Topic::Text { title, paragraphs } => {
                let lines = paragraphs
                    .iter()
                    .flat_map(|text| [String::new()].into_iter().chain(wrap(text, text_width)));
                (title.as_str(), lines.skip(1).map(Line::from).collect())
            }
            Topic::Printed { title, lines } => (
                title.as_str(),
                lines.iter().flat_map(|line| wrap(line, text_width)).map(Line::from).collect(),
            ),
            Topic::Offers(offers) => ("Which rule did you mean?", numbered(offers, text_width)),
            Topic::Legend(lines) => ("Legend", lines.clone()),
            Topic::Help(sections) => ("Help", help(sections, text_width)),
        };
        let played = played.filter(|futures| futures[0].sim.world().scene(futures[0].agent).width > 0);
        let map_rows =
            played.map_or(0, |_| (area.height / 2).max(area.height.saturating_sub(rows_of(&lines) + 2)));
        let height = rows_of(&lines) + 2 + map_rows;
        let scrolls = if height > area.height { "arrows scroll, " } else { "" };
        let searches =
            if self.is_help() { format!("{} searches, ", keymap.how("palette")) } else { String::new() };
        let picks = if self.offered() > 0 { format!("1-{} picks, ", self.offered()) } else { String::new() };
        let keys = format!("{picks}{scrolls}{searches}{} closes", keymap.how("dismiss"));
        let (text, maps) = cut_bottom(frame(buf, area, Size::new(width, height), title, &keys), map_rows);
        let window = self.scroll.scrolled_window(lines.len(), text.height);
        put_all(buf, text, lines[window].iter().cloned());
        let (left, right) = cut_left(maps, maps.width.saturating_sub(1) / 2);
        for ((outlook, side), place) in
            played.into_iter().flatten().zip(SIDES).zip([left, cut_left(right, 1).1])
        {
            put(
                buf,
                place,
                0,
                Line::styled(format!("{side}, at tick {}", outlook.sim.tick()), BOLD).centered(),
            );
            draw_outlook(buf, cut_top(place, 1).1, outlook, theme);
        }
    }
}

/// Clears a frame in the middle of an area, and returns its inside.
pub fn frame(buf: &mut Buffer, area: Rect, size: Size, title: &str, keys: &str) -> Rect {
    let place = area.centered(Constraint::Length(size.width), Constraint::Length(size.height));
    let block = Block::bordered()
        .border_style(ACCENT)
        .padding(Padding::horizontal(1))
        .title(Span::styled(format!(" {} ", clip(title, 60)), STRONG))
        .title_bottom(Line::raw(format!(" {keys} ")).right_aligned());
    let inner = block.inner(place).intersection(place);
    Clear.render(place, buf);
    block.render(place, buf);
    inner
}

/// The verdict, a row for each quantity that changes, and both explanations if they differ.
fn differences(comparison: &Comparison, width: u16) -> Vec<Line<'static>> {
    let Comparison { verdict, summaries, changes, .. } = comparison;
    let mut lines: Vec<Line<'_>> =
        wrap(verdict, width).into_iter().map(|line| Line::styled(line, BOLD)).collect();
    let widest = |text: fn(&Change) -> &str| {
        changes.iter().map(|it| text(it).width()).max().unwrap_or(0).min(usize::from(width) / 3)
    };
    let name_width = widest(|change| &change.name) + 2;
    let real_width = widest(|change| &change.real).max(SIDES[0].len());
    if !changes.is_empty() {
        let header = format!("{}{}   {}", pad("", name_width), pad(SIDES[0], real_width), SIDES[1]);
        lines.extend([Line::default(), Line::styled(header, DIM)]);
    }
    lines.extend(changes.iter().map(|change| {
        let before = pad(&change.name, name_width) + &pad(&change.real, real_width);
        Line::from(vec![
            Span::raw(before),
            Span::styled(" → ", DIM),
            Span::styled(clip(&change.imagined, width.into()), STRONG),
        ])
    }));
    let headings = if summaries[0] == summaries[1] { &["Either way"][..] } else { &SIDES };
    for (heading, summary) in headings.iter().zip(summaries) {
        lines.push(Line::default());
        lines.extend(
            wrap(&format!("{heading}: {summary}"), width).into_iter().map(|line| Line::styled(line, PLAIN)),
        );
    }
    lines
}

/// Each rule after its digit, and what the mind goes by if none is picked.
fn numbered(Offers { rules, guess }: &Offers, width: u16) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (digit, rule) in (1..).zip(rules) {
        let margins = [digit.to_string()].into_iter().chain(std::iter::repeat(String::new()));
        for (margin, text) in margins.zip(wrap(rule, width.saturating_sub(DIGIT_WIDTH))) {
            lines.push(Line::from(vec![
                Span::styled(pad(&margin, DIGIT_WIDTH.into()), STRONG),
                Span::raw(text),
            ]));
        }
    }
    lines.push(Line::default());
    let otherwise = wrap(&format!("If you pick none, it goes by its own guess: {guess}."), width);
    lines.extend(otherwise.into_iter().map(|line| Line::styled(line, DIM)));
    lines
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
