//! Composes a frame: the status line, the panes, the timeline, the hints, and whatever lies on top.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::app::App;
use super::panes::{self, Canvas, Pane, Target};
use super::theme::{ACCENT, BAD, BOLD, DIM, PERSON, SELECTED, STRONG};
use super::tour::STOPS;
use super::widgets::{clip, cut_bottom, cut_top, paragraph, put, wrap};
use super::{completion, hints, layout, status};
use crate::debug::{Notice, Tone, View};

impl App {
    pub fn draw(&mut self, buf: &mut Buffer) {
        self.targets.clear();
        let (rest, bottom) = cut_bottom(buf.area, 1);
        let (above, timeline) = cut_bottom(rest, 1);
        let (status, body) = cut_top(above, 1);
        let body = self.tour.map_or(body, |stop| self.draw_tour(buf, body, stop));
        if let Some((blind, view)) = self.view.clone().and_then(|view| Some((view.blind?, view))) {
            status::draw_blind(buf, status, blind);
            self.draw_frame(buf, cut_top(rest, 1).1, &view, &Pane::World, &[Pane::World]);
            self.targets.clear();
        } else if let Some(view) = self.view.clone() {
            status::draw(buf, status, &view, self.mode());
            self.draw_panes(buf, body, &view);
            panes::timeline::draw(buf, timeline, &view, &mut self.targets);
        } else {
            self.start.draw(buf, rest, &mut self.targets);
        }
        if let Some(popup) = &mut self.popup {
            popup.draw(buf, body, self.view.as_deref(), &self.keymap, self.theme);
        }
        if let Some(notice) = &self.notice {
            draw_notice(buf, if self.view.is_some() { body } else { rest }, notice);
        }
        if self.line.is_open() {
            self.line.draw_offers(
                &completion::candidates(self.line.text(), self.view.as_deref(), &self.home, &self.registry),
                cut_bottom(rest, (rest.height / 2).max(1)).1,
                buf,
            );
            self.line.draw(bottom, buf);
        } else {
            put(buf, bottom, 0, hints::line(self, bottom.width));
        }
        self.theme.finish(buf);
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
        paragraph(buf, super::widgets::cut_left(place, 1).1, &text, PERSON.patch(BOLD));
        rest
    }

    fn draw_panes(&mut self, buf: &mut Buffer, area: Rect, view: &View) {
        let layout = layout::arrange(area, view, &self.panes);
        let is_fixed = |pane: &Pane| layout.fixed.iter().any(|(fixed, _)| fixed == pane);
        let tabs: Vec<Pane> = Pane::all(view).into_iter().filter(|pane| !is_fixed(pane)).collect();
        for (pane, area) in &layout.fixed {
            self.draw_frame(buf, *area, view, pane, std::slice::from_ref(pane));
        }
        let shown = [&self.panes.focus, &self.panes.tab]
            .into_iter()
            .chain(&tabs)
            .find(|pane| tabs.contains(pane))
            .cloned();
        if let Some((area, pane)) = layout.tabbed.zip(shown) {
            self.panes.tab = pane.clone();
            self.draw_frame(buf, area, view, &pane, &tabs);
        }
    }

    /// A pane in its frame, with the titles of the panes that share the frame.
    fn draw_frame(&mut self, buf: &mut Buffer, area: Rect, view: &View, pane: &Pane, tabs: &[Pane]) {
        let focused = self.panes.focus == *pane;
        let frame = if focused {
            Block::bordered().border_type(BorderType::Thick).border_style(ACCENT)
        } else {
            Block::bordered().border_style(DIM)
        };
        let inner = frame.inner(area);
        frame.render(area, buf);
        self.targets.push((area, Target::Pane(pane.clone())));
        if inner.is_empty() {
            return;
        }
        let titles: Vec<String> = tabs.iter().map(|tab| tab.title(view)).collect();
        let shown = tabs.iter().position(|tab| tab == pane).unwrap_or(0);
        let width = |titles: &[String]| titles.iter().map(|title| title.len() as u16 + 2).sum::<u16>();
        let first =
            (0..shown).find(|&first| width(&titles[first..=shown]) + 2 <= inner.width).unwrap_or(shown);
        let mut strip = Rect { y: area.y, height: 1, ..inner };
        let more = |buf: &mut Buffer, strip: Rect, sign| put(buf, strip, 0, Span::styled(sign, DIM));
        if first > 0 {
            more(buf, Rect { x: area.x, ..strip }, "‹");
        }
        for (tab, title) in tabs.iter().zip(&titles).skip(first) {
            let (place, rest) = super::widgets::cut_left(strip, title.len() as u16 + 2);
            if tab != pane && usize::from(place.width) < title.len() + 2 {
                more(buf, Rect { x: inner.right(), width: 1, ..strip }, "›");
                break;
            }
            Clear.render(place, buf);
            let (text, style) = match (tab == pane, focused) {
                (true, true) => (format!("[{title}]"), STRONG.patch(SELECTED)),
                (true, false) => (format!(" {title} "), BOLD),
                (false, _) => (format!(" {title} "), DIM),
            };
            put(buf, place, 0, Span::styled(text, style));
            self.targets.push((place, Target::Pane(tab.clone())));
            strip = rest;
        }
        let mut canvas = Canvas {
            buf,
            view,
            theme: self.theme,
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
            let place = super::widgets::cut_left(
                Rect { y: inner.bottom(), height: 1, ..inner },
                inner.width.saturating_sub(line.width() as u16),
            )
            .1;
            Clear.render(place, buf);
            put(buf, place, 0, line);
        }
    }
}

/// It covers the bottom of the panes until the next key.
fn draw_notice(buf: &mut Buffer, area: Rect, notice: &Notice) {
    let (sign, style) = if notice.tone == Tone::Trouble { ("! ", BAD.patch(BOLD)) } else { ("", STRONG) };
    let text = format!("{sign}{}", notice.text);
    let place = cut_bottom(area, wrap(&text, area.width.saturating_sub(1)).len().min(6) as u16).1;
    Clear.render(place, buf);
    paragraph(buf, super::widgets::cut_left(place, 1).1, &text, style);
}
