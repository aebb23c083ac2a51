//! What the agent sensed for the decision on screen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::theme::{ACCENT, BOLD, DIM, PLAIN, STRONG, style};
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_left, pad, picture, put};
use super::Canvas;
use crate::debug::{Tense, View};
use crate::engine::{Look, Reading, Role, Sense, SenseKind, Tile, figure};

/// More than anyone would scroll through.
const MOST_SIGHTINGS: usize = 300;

pub fn title(view: &View) -> String {
    let role = view.sim.role(view.focus);
    let title = if view.shown.tense == Tense::Next { "Senses" } else { "Sensed" };
    let is_place_telling = picture::suits(role) || role.locates;
    let has_moved = view.shown.position != view.sim.world().position(view.focus);
    let before = if has_moved { " before," } else { "" };
    if is_place_telling {
        format!("{title}{before} at {}", view.shown.position.tile())
    } else {
        title.to_owned()
    }
}

/// Each sense with its position, those that the decision turned on first.
fn by_importance<'a>(role: &'a Role, mattered: &[usize]) -> Vec<(usize, &'a Sense)> {
    let mut senses: Vec<_> = role.senses.iter().enumerate().collect();
    senses.sort_by_key(|(index, _)| mattered.iter().position(|sense| sense == index).unwrap_or(usize::MAX));
    senses
}

pub fn height(view: &View, width: u16) -> u16 {
    // Things come and go, and the panes must not jump with them.
    let slots = view.sim.role(view.focus).senses.chunk_by(|a, b| a.slot == b.slot).count();
    lines(view, width).len().max(slots).min(100) as u16
}

fn lines(view: &View, width: u16) -> Vec<Line<'static>> {
    let role = view.sim.role(view.focus);
    let thought = &view.shown.thought;
    let reading = |index: usize| thought.senses.readings.get(index).copied().unwrap_or(Reading::Absent);
    let mut lines = if picture::suits(role) {
        let cell = usize::from(width / 3).clamp(2, 12);
        picture::lines(role, cell, |index| {
            let sense = &role.senses[index];
            let look = picture::look(sense, reading(index)).unwrap_or(Look::VOID);
            let gap = if cell > 8 { " " } else { "" };
            vec![
                Span::styled(look.glyph, style(look.palette)),
                Span::raw(pad(&format!("{gap}{}", sense.show(reading(index))), cell - 2)),
            ]
        })
    } else if role.senses.iter().any(|sense| sense.slot.is_some()) {
        things(role, &thought.why.mattered, reading)
    } else {
        [
            view_ahead(role, &thought.why.mattered, reading),
            columns(role, &thought.why.mattered, reading, width),
        ]
        .concat()
    };
    let inner = thought.why.inner.iter();
    lines.splice(
        ..0,
        inner.map(|(name, value)| {
            Line::from(vec![Span::raw(format!("{name} ")), Span::styled(value.clone(), STRONG)])
        }),
    );
    lines.extend(thought.senses.sightings.iter().take(MOST_SIGHTINGS).map(|seen| {
        let attributes: String =
            seen.attributes().map(|(name, value)| format!(" {name} {}", figure(value.into()))).collect();
        Line::raw(format!("sees {}:{attributes}", seen.kind))
    }));
    lines
}

/// The senses that have a place in a picture. Those that the decision turned on stand out, unless all did.
fn view_ahead(role: &Role, mattered: &[usize], reading: impl Fn(usize) -> Reading) -> Vec<Line<'static>> {
    let cells: Vec<(Tile, usize)> =
        role.senses.iter().zip(0..).filter_map(|(sense, index)| Some((sense.cell?, index))).collect();
    let Some(reach) = cells.iter().map(|(cell, _)| cell.x).max() else { return Vec::new() };
    let rows = cells.iter().map(|(cell, _)| cell.y);
    let is_selective = cells.iter().any(|(_, index)| !mattered.contains(index));
    let span = |at: Tile| {
        let index = cells.iter().find(|(cell, _)| *cell == at).map(|(_, index)| *index);
        let look = index.and_then(|index| picture::look(&role.senses[index], reading(index)));
        let is_bare = |look: &Look| at == Tile::default() && *look == Look::FLOOR;
        let Look { glyph, palette, .. } = look.filter(|look| !is_bare(look)).unwrap_or(Look::AGENT);
        let stands_out = is_selective && index.is_some_and(|index| mattered.contains(&index));
        Span::styled(glyph, if stands_out { style(palette).patch(BOLD) } else { style(palette) })
    };
    let rows = rows.clone().min().unwrap_or(0)..=rows.max().unwrap_or(0);
    let lines = rows.map(|y| (-reach..=reach).map(|x| span(Tile::new(x, y))).collect::<Line<'static>>());
    // Far rows that are out of sight would push the near ones out of a small pane.
    let is_unseen = |line: &Line<'_>| {
        line.iter().all(|span| *span == Span::styled(Look::VOID.glyph, style(Look::VOID.palette)))
    };
    lines.skip_while(is_unseen).collect()
}

/// The other senses as names and values, in as many columns as fit.
fn columns(
    role: &Role,
    mattered: &[usize],
    reading: impl Fn(usize) -> Reading,
    width: u16,
) -> Vec<Line<'static>> {
    let senses = || role.senses.iter().filter(|sense| sense.cell.is_none());
    let name_width = senses().map(|sense| sense.name.width()).max().unwrap_or(0);
    let name_width = name_width.min(usize::from(width).saturating_sub(8));
    let value_width = if senses().all(|sense| sense.kind == SenseKind::Flag && !sense.optional) {
        2
    } else {
        let longest = senses().flat_map(Sense::symbols).map(|symbol| symbol.name.width() + 1).max();
        longest.unwrap_or(0).min(usize::from(width).saturating_sub(name_width + 1)).max(8)
    };
    let cell = |(index, sense): (usize, &Sense)| {
        let (name, value) = match reading(index) {
            _ if mattered.contains(&index) => (ACCENT, STRONG),
            Reading::Absent => (DIM, DIM),
            _ => (DIM, PLAIN),
        };
        [
            Span::styled(pad(&sense.name, name_width) + " ", name),
            Span::styled(pad(&sense.show(reading(index)), value_width), value),
        ]
    };
    let listed = by_importance(role, mattered).into_iter().filter(|(_, sense)| sense.cell.is_none());
    let cells: Vec<_> = listed.map(cell).collect();
    cells
        .chunks((usize::from(width) / (name_width + 1 + value_width)).max(1))
        .map(|row| row.concat().into())
        .collect()
}

/// A line for each thing in view, and one for the senses that belong to none. Those that mattered come first.
fn things(role: &Role, mattered: &[usize], reading: impl Fn(usize) -> Reading) -> Vec<Line<'static>> {
    let mut senses: Vec<_> =
        role.senses.iter().enumerate().filter(|it| reading(it.0) != Reading::Absent).collect();
    senses.sort_by_key(|(_, sense)| sense.slot.is_some());
    let line = |senses: &[(usize, &Sense)]| {
        let slot = senses[0].1.slot.map(|slot| format!("{}.{}", slot.thing, slot.side));
        let part = |&(index, sense): &(usize, &Sense)| {
            let name = slot.as_ref().and_then(|slot| sense.name.get(slot.len() + 1..)).unwrap_or(&sense.name);
            match reading(index) {
                Reading::Number(flag) if sense.kind == SenseKind::Flag => {
                    (flag != 0.0).then(|| Span::styled(format!("{name} "), STRONG))
                }
                Reading::Number(number) => Some(Span::raw(format!("{name} {number:.2} "))),
                other => Some(Span::raw(format!("{name} {} ", sense.show(other)))),
            }
        };
        let (flags, others): (Vec<_>, Vec<_>) = senses.iter().partition(|it| it.1.kind == SenseKind::Flag);
        let style = if senses.iter().any(|(index, _)| mattered.contains(index)) { ACCENT } else { DIM };
        let heading = slot.iter().map(|slot| Span::styled(pad(slot, 17), style));
        heading.chain(flags.iter().chain(&others).filter_map(part)).collect()
    };
    let mut things: Vec<_> = senses.chunk_by(|a, b| a.1.slot == b.1.slot).collect();
    things.sort_by_key(|senses| !senses.iter().any(|(index, _)| mattered.contains(index)));
    things.into_iter().map(line).collect()
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, scroll: &mut ListState) {
    let lines = lines(canvas.view, area.width);
    let window = scroll.scrolled_window(lines.len(), area.height);
    if window.end < lines.len() {
        canvas.footer = "▼ more".into();
    }
    let edge = cut_left(area, area.width.saturating_sub(1)).1;
    for (row, line) in (0..).zip(&lines[window]) {
        put(canvas.buf, area, row, line.clone());
        if line.to_string().trim_end().width() > area.width.into() {
            put(canvas.buf, edge, row, "…");
        }
    }
}
