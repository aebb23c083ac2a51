//! The log of what has happened on this branch, the latest first.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{BOLD, DIM, PLAIN};
use super::super::widgets::clip;
use super::super::widgets::list::ListState;
use super::{Canvas, timeline};
use crate::debug::{Event, Happening, News, View};
use crate::engine::{capitalised, counted, figure};

pub struct Entry {
    /// The first tick on which it can be seen.
    pub tick: u64,
    kind: Event,
    text: String,
}

fn tell(view: &View, happening: &Happening) -> String {
    match happening.news {
        News::Told(text) => capitalised(text),
        News::EpisodeOver(agent, outcome) => {
            let body = view.sim.bodies().get(agent.0).filter(|_| view.sim.bodies().len() > 1);
            let whose = body.map_or(String::new(), |body| format!(" for {}", body.name));
            let ending = if outcome.truncated { "Out of steps" } else { "Episode over" };
            format!("{ending}{whose}, reward {}", figure(outcome.reward.into()))
        }
    }
}

pub fn entries(view: &View) -> Vec<Entry> {
    let of_the_world =
        view.log.iter().map(|it| Entry { tick: it.tick, kind: timeline::kind(it), text: tell(view, it) });
    let of_the_person = view.events.iter().map(|(ticks, kind)| {
        let text = match kind {
            Event::Takeover => format!("Driven for {}", counted(ticks.end() - ticks.start() + 1, "tick")),
            Event::Hit => "A breakpoint holds".to_owned(),
            _ => "The run is edited".to_owned(),
        };
        Entry { tick: *ticks.start(), kind: *kind, text }
    });
    let mut entries: Vec<Entry> =
        of_the_world.chain(of_the_person).filter(|entry| view.span.contains(&entry.tick)).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.tick));
    entries
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let now = canvas.view.sim.tick();
    let entries = entries(canvas.view);
    let Some(latest) = entries.first() else {
        return canvas.empty(area, "Nothing of note has happened yet.");
    };
    let digits = latest.tick.to_string().len();
    canvas.list(area, list, entries.len(), |index| {
        let Entry { tick, kind, text } = &entries[index];
        let (glyph, _, colour) = timeline::look(*kind);
        let style = if *tick > now {
            DIM
        } else if *tick == now {
            BOLD
        } else {
            PLAIN
        };
        let text = clip(text, usize::from(area.width).saturating_sub(digits + 4));
        vec![
            Span::styled(format!("{tick:>digits$} "), DIM),
            Span::styled(glyph, colour),
            Span::styled(format!(" {text}"), style),
        ]
    });
    if canvas.focused {
        canvas.footer = format!("{} of {}", list.selected + 1, entries.len());
    }
}
