//! The bar of history, with takeovers, edits and breakpoint hits; or the progress of a long jump.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::super::theme::{ACCENT, BAD, DIM, GOOD, PERSON, STRONG};
use super::super::widgets::{clip, cut_left, put};
use super::Target;
use crate::debug::{Activity, Event, View};

fn look(event: Event) -> (&'static str, &'static str, Style) {
    match event {
        Event::Takeover => ("▓", "driven", PERSON),
        Event::Edit => ("+", "edit", GOOD),
        Event::Hit => ("●", "hit", BAD),
    }
}

/// The tick that a column of the bar stands for.
pub fn tick_at(span: &RangeInclusive<u64>, bar: Rect, column: u16) -> u64 {
    let along = u128::from(column.saturating_sub(bar.x)) * u128::from(span.end() - span.start());
    span.start() + (along / u128::from(bar.width.max(2) - 1)) as u64
}

pub fn draw(buf: &mut Buffer, area: Rect, view: &View, targets: &mut Vec<(Rect, Target)>) {
    let first = *view.span.start();
    let tick = view.sim.tick();
    let mut last = *view.span.end();
    let mut after: Vec<Span<'_>> = Vec::new();
    if let Activity::Going(target, _) = view.activity {
        last = last.max(target);
        after.push(Span::styled(format!("  going to {target}"), STRONG));
    } else if !view.driver_says.is_empty() {
        after.push(Span::styled(
            format!("  driver: {}", clip(&view.driver_says, usize::from(area.width / 2))),
            DIM,
        ));
    } else {
        for event in [Event::Takeover, Event::Edit, Event::Hit]
            .into_iter()
            .filter(|kind| view.events.iter().any(|(_, e)| e == kind))
        {
            let (glyph, name, style) = look(event);
            after.extend([Span::styled(format!("  {glyph}"), style), Span::styled(format!(" {name}"), DIM)]);
        }
    }
    let before = format!(" {first} ");
    let after: Line<'_> = [Span::styled(format!(" {last}"), DIM)].into_iter().chain(after).collect();
    let (left, rest) = cut_left(area, before.len() as u16);
    let (bar, right) = cut_left(rest, rest.width.saturating_sub(after.width() as u16 + 1));
    put(buf, left, 0, Span::styled(before, DIM));
    put(buf, right, 0, after);
    if bar.is_empty() {
        return;
    }
    let column = |tick: u64| {
        (u128::from(tick.clamp(first, last) - first) * u128::from(bar.width - 1)
            / u128::from(last - first).max(1)) as usize
    };
    let mut events: Vec<Option<Event>> = vec![None; bar.width.into()];
    for (ticks, event) in &view.events {
        // A move fills the whole of its tick; the others are moments.
        let end = if *event == Event::Takeover {
            column(ticks.end() + 1).saturating_sub(1)
        } else {
            column(*ticks.end())
        };
        let start = column(*ticks.start());
        // A mark that would be hidden moves a little, to a cell that is free or already of its kind.
        let nearby = [0, -1, 1, -2, -3].into_iter().filter_map(|shift| start.checked_add_signed(shift));
        let shows = |&at: &usize| {
            at != column(tick) && events.get(at).is_some_and(|cell| cell.is_none_or(|kind| kind == *event))
        };
        let cells = if end > start {
            start..=end
        } else {
            nearby.into_iter().find(shows).map_or(start..=start, |at| at..=at)
        };
        events[cells].iter_mut().for_each(|cell| *cell = (*cell).max(Some(*event)));
    }
    let cell = |(at, event): (usize, Option<Event>)| match (at.cmp(&column(tick)), event.map(look)) {
        (std::cmp::Ordering::Equal, _) => Span::styled("┃", STRONG),
        (_, Some((glyph, _, style))) => Span::styled(glyph, style),
        (std::cmp::Ordering::Less, None) => Span::styled("━", ACCENT),
        (std::cmp::Ordering::Greater, None) => Span::styled("·", DIM),
    };
    put(buf, bar, 0, events.into_iter().enumerate().map(cell).collect::<Line<'_>>());
    targets.push((bar, Target::Timeline));
}
