//! The bar of history, with events, takeovers, edits and breakpoint hits; or the progress of a long jump.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::super::theme::{ACCENT, BAD, DIM, GOOD, PERSON, STRONG, style};
use super::super::widgets::{clip, cut_left, put};
use super::Target;
use crate::debug::{Activity, Event, Happening, View};
use crate::engine::Palette;
use crate::questions::Gravity;

pub fn kind(happening: &Happening) -> Event {
    if happening.gravity == Gravity::Routine { Event::Routine } else { Event::Notable }
}

/// Its mark, its name and its style.
pub fn look(event: Event) -> (&'static str, &'static str, Style) {
    match event {
        Event::Routine => ("│", "minor event", ACCENT),
        Event::Notable => ("◆", "event", style(Palette::Warning)),
        Event::Takeover => ("▓", "driven", PERSON),
        Event::Edit => ("+", "edit", GOOD),
        Event::Hit => ("●", "hit", BAD),
    }
}

/// What the bar marks, the least important first. Routine events are left out once they would fill it.
fn marks(view: &View, width: u16) -> Vec<(RangeInclusive<u64>, Event)> {
    let log = view.log.iter().filter(|it| view.span.contains(&it.tick));
    let mut marks: Vec<_> = log.map(|it| (it.tick..=it.tick, kind(it))).collect();
    if marks.len() > usize::from(width / 4) {
        marks.retain(|(_, event)| *event != Event::Routine);
    }
    marks.extend(view.events.iter().cloned());
    marks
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
    let marks = marks(view, area.width);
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
        for event in [Event::Routine, Event::Notable, Event::Takeover, Event::Edit, Event::Hit]
            .into_iter()
            .filter(|kind| marks.iter().any(|(_, e)| e == kind))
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
    for (ticks, event) in &marks {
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
