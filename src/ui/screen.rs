//! Composes a frame: the status line, the panes, the timeline, the hints, and whatever lies on top.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::app::{App, InputMode};
use super::panes::{self, Canvas, Pane, Target};
use super::theme::{ACCENT, BAD, BOLD, CHIP, DIM, FRAME, PERSON, STRONG};
use super::tour::STOPS;
use super::widgets::{clip, cut_bottom, cut_left, cut_top, paragraph, put, put_all, rows_of, wrap};
use super::{completion, hints, layout, status};
use crate::debug::{Tone, View};

/// The columns of a title bar below which the line about the world is left out.
const LEAST_ABOUT: u16 = 24;

impl App {
    pub fn draw(&mut self, buf: &mut Buffer) {
        self.targets.clear();
        let (rest, bottom) = cut_bottom(buf.area, 1);
        let messages = self.messages(Size::new(rest.width, (rest.height / 2).max(1)));
        // Messages take the timeline's row, and push the panes up if they need more.
        let (above, below) = cut_bottom(rest, rows_of(&messages).max(1));
        let (status, body) = cut_top(above, 1);
        let body = self.tour.map_or(body, |stop| self.draw_tour(buf, body, stop));
        if let Some((blind, view)) = self.view.clone().and_then(|view| Some((view.blind?, view))) {
            status::draw_blind(buf, status, blind);
            self.draw_frame(buf, body, &view, &Pane::World, &[Pane::World]);
            self.targets.clear();
        } else if let Some(view) = self.view.clone() {
            status::draw(buf, status, &view, self.mode());
            self.draw_panes(buf, body, &view);
            if messages.is_empty() {
                panes::timeline::draw(buf, below, &view, &mut self.targets);
            }
        } else {
            self.start.draw(buf, above, &mut self.targets);
        }
        if let Some(popup) = &mut self.popup {
            popup.draw(buf, body, &self.keymap, &self.theme);
        }
        if let Some(picker) = &mut self.picker {
            picker.draw(buf, body);
        }
        put_all(buf, below, messages);
        if self.line.is_open() {
            self.line.draw(bottom, buf);
        } else if self.picker.is_none() {
            put(buf, bottom, 0, hints::line(self, bottom.width));
        }
        self.theme.finish(buf);
    }

    /// What the `:` line offers, or else the notice, which stays until the next key.
    fn messages(&self, room: Size) -> Vec<Line<'static>> {
        if self.line.is_open() {
            let fresh = completion::candidates(
                self.line.text(),
                self.view.as_deref(),
                self.home.as_ref(),
                &self.registry,
            );
            return self.line.offers(&fresh, room);
        }
        let Some(notice) = &self.notice else { return Vec::new() };
        let (sign, style) = if notice.tone == Tone::Trouble { ("! ", BAD.patch(BOLD)) } else { ("", STRONG) };
        let lines = wrap(&format!("{sign}{}", notice.text), room.width.saturating_sub(1));
        lines
            .into_iter()
            .take(room.height.into())
            .map(|line| Line::styled(format!(" {line}"), style))
            .collect()
    }

    /// Returns the room that is left for the panes.
    fn draw_tour(&self, buf: &mut Buffer, area: Rect, stop: usize) -> Rect {
        let next = if stop + 1 < STOPS.len() { "goes on" } else { "ends the tour" };
        let text = format!(
            "Tour {}/{} ({} {next}). {}",
            stop + 1,
            STOPS.len(),
            self.keymap.how("tour"),
            STOPS[stop].words
        );
        let (rest, place) = cut_bottom(area, wrap(&text, area.width.saturating_sub(1)).len().min(5) as u16);
        paragraph(buf, cut_left(place, 1).1, &text, PERSON.patch(BOLD));
        rest
    }

    fn draw_panes(&mut self, buf: &mut Buffer, area: Rect, view: &View) {
        let layout = layout::arrange(area, view, &mut self.panes, &self.theme);
        let is_fixed = |pane: &Pane| layout.fixed.iter().any(|(fixed, _)| fixed == pane);
        let tabs: Vec<Pane> = Pane::all(view).into_iter().filter(|pane| !is_fixed(pane)).collect();
        for (pane, area) in &layout.fixed {
            self.draw_frame(buf, *area, view, pane, std::slice::from_ref(pane));
        }
        // A lone stage only repeats the explanation.
        let has_stages = view.shown.thought.why.stages.len() > 1;
        let is_telling = |pane: &&Pane| {
            matches!(pane, Pane::Mind(_) | Pane::Output | Pane::Players)
                || (**pane == Pane::Stages && has_stages)
        };
        let usual = tabs.iter().filter(is_telling).chain([
            &Pane::Senses,
            &Pane::Curves,
            &Pane::Events,
            &Pane::Params,
        ]);
        let chosen = [&self.panes.focus, &self.panes.tab];
        let shown = chosen.into_iter().chain(usual).chain(&tabs).find(|pane| tabs.contains(pane)).cloned();
        if let Some((area, pane)) = layout.tabbed.zip(shown) {
            if pane == self.panes.focus {
                self.panes.tab = pane.clone();
            }
            self.draw_frame(buf, area, view, &pane, &tabs);
        }
    }

    /// The titles of the panes that share a frame, each after its key, from the first that lets `pane` fit.
    fn draw_titles(&mut self, buf: &mut Buffer, frame: Rect, view: &View, pane: &Pane, tabs: &[Pane]) {
        let has_digits = self.mode() == Some(InputMode::Watch);
        let title = |tab: &Pane| {
            let key = tab.key(view, &self.keymap, has_digits).filter(|_| view.blind.is_none());
            let title = tab.title(view);
            let name = match (tab == pane, self.panes.focus == *pane) {
                (true, true) => Span::styled(format!("[{title}]"), STRONG.patch(CHIP)),
                (true, false) => Span::styled(format!(" {title} "), BOLD),
                (false, _) => Span::styled(format!(" {title} "), DIM),
            };
            Line::from(vec![Span::styled(key.unwrap_or_default(), ACCENT), name])
        };
        let titles: Vec<Line<'_>> = tabs.iter().map(title).collect();
        let mut strip = Rect::new(frame.x + 1, frame.y, frame.width - 2, 1);
        let shown = tabs.iter().position(|tab| tab == pane).unwrap_or(0);
        let fits = |first: &usize| {
            titles[*first..=shown].iter().map(Line::width).sum::<usize>() + 2 <= strip.width.into()
        };
        let first = (0..shown).find(fits).unwrap_or(shown);
        if first > 0 {
            put(buf, frame, 0, Span::styled("‹", DIM));
        }
        for (tab, title) in tabs.iter().zip(titles).skip(first) {
            let (place, rest) = cut_left(strip, title.width() as u16);
            if tab != pane && usize::from(place.width) < title.width() {
                put(buf, cut_left(frame, frame.width - 1).1, 0, Span::styled("›", DIM));
                break;
            }
            Clear.render(place, buf);
            put(buf, place, 0, title);
            self.targets.push((place, Target::Pane(tab.clone())));
            strip = rest;
        }
        if tabs == [Pane::World]
            && view.blind.is_none()
            && strip.width > LEAST_ABOUT
            && !view.brief.about.is_empty()
        {
            let about = format!(" {} ", clip(&view.brief.about, usize::from(strip.width) - 3));
            let place = cut_left(strip, about.width() as u16).0;
            Clear.render(place, buf);
            put(buf, place, 0, Span::styled(about, DIM));
        }
    }

    /// A pane in its frame, with the titles of the panes that share the frame.
    fn draw_frame(&mut self, buf: &mut Buffer, area: Rect, view: &View, pane: &Pane, tabs: &[Pane]) {
        let focused = self.panes.focus == *pane;
        let frame = if focused {
            Block::bordered().border_type(BorderType::Thick).border_style(ACCENT)
        } else {
            Block::bordered().border_style(FRAME)
        };
        let inner = frame.inner(area);
        frame.render(area, buf);
        self.targets.push((area, Target::Pane(pane.clone())));
        if inner.is_empty() {
            return;
        }
        self.draw_titles(buf, area, view, pane, tabs);
        let mut canvas = Canvas {
            buf,
            view,
            theme: &self.theme,
            keymap: &self.keymap,
            targets: &mut self.targets,
            pane,
            focused,
            footer: String::new(),
        };
        self.panes.draw(&mut canvas, inner);
        let footer = clip(&canvas.footer, usize::from(inner.width).saturating_sub(2));
        if !footer.is_empty() {
            let line = Line::raw(format!(" {footer} ")).right_aligned();
            let place = cut_left(
                Rect { y: inner.bottom(), height: 1, ..inner },
                inner.width.saturating_sub(line.width() as u16),
            )
            .1;
            Clear.render(place, buf);
            put(buf, place, 0, line);
        }
    }
}
