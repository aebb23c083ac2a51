//! The top row: where and when this is, who drives, and whether the mind explores.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::app::InputMode;
use super::hints::fitting;
use super::theme::{BOLD, CHIP, DIM, PERSON, PLAIN, STRONG, style};
use super::widgets::{clip, put};
use crate::debug::{Activity, Blind, Driving, Tense, Vantage, View};
use crate::engine::{Mode, Palette};

pub fn draw(buf: &mut Buffer, area: Rect, view: &View, mode: Option<InputMode>) {
    let sim = &view.sim;
    let focus = view.focus;
    let mind = clip(&sim.group(focus).name, 14);
    let driver = match view.driving {
        Driving::Person => "YOU DRIVE".to_owned(),
        Driving::Program => "a program drives".to_owned(),
        Driving::Mind => format!("{mind} drives"),
        Driving::SomeoneElse => "its player drives".to_owned(),
    };
    // The word goes with the decision that the panes explain, unless learning has been switched since.
    let behaviour = match view.shown.tense {
        Tense::Last { mode, .. } if mode != Mode::Frozen && !sim.is_frozen() => mode,
        _ => sim.mode(focus),
    };
    let ever_explores = (0..2).any(|episode| sim.mind(focus).explores(episode));
    let learning = match (behaviour, view.driving) {
        (_, Driving::SomeoneElse) => "",
        (Mode::Frozen, _) => "frozen",
        (_, Driving::Person | Driving::Program) if view.teaching => "teaching",
        (_, Driving::Person | Driving::Program) => "not teaching",
        (Mode::Explore, _) => "exploring",
        (Mode::Exploit, _) if ever_explores && sim.showing_from(focus).is_some() => "showing",
        (Mode::Exploit, _) if ever_explores => "exploiting",
        (Mode::Exploit, _) => "",
    };
    let activity = match view.activity {
        Activity::Running if view.is_live() => format!("live {}", view.speed),
        Activity::Paused => format!("paused {}", view.speed),
        Activity::Running => format!("running {}", view.speed),
        Activity::Going(_, share) | Activity::Searching(Some(share)) => {
            format!("seeking {:.0}%", share * 100.0)
        }
        Activity::Searching(None) => "seeking".to_owned(),
    };
    let mode = mode.map_or(String::new(), |mode| format!("{mode:?}").to_lowercase());
    let breakpoints = view.brief.breakpoints.iter().filter(|breakpoint| breakpoint.enabled).count();
    let branch = view.branches.iter().find(|branch| branch.is_current && view.branches.len() > 1);
    let vantage = match view.shared.as_ref().map(|shared| shared.vantage) {
        Some(Vantage::Past) => " LOOKING BACK ",
        Some(Vantage::Fork) => " YOUR OWN COPY ",
        Some(Vantage::Live) | None => "",
    };
    let (quiet, loud) = if view.driving == Driving::Person { (PLAIN, BOLD) } else { (DIM, STRONG) };
    let parts: [(u8, String, Style); 13] = [
        (4, clip(view.shared.as_ref().map_or(view.brief.name.as_str(), |shared| &shared.world), 16), loud),
        (0, format!("tick {}", sim.tick()), BOLD),
        (0, vantage.to_owned(), style(Palette::Warning).patch(BOLD).patch(CHIP)),
        (3, activity, PLAIN),
        (3, format!("[{mode}]"), PLAIN),
        (if sim.bodies().len() > 1 { 4 } else { 9 }, clip(view.name(focus), 16), PLAIN),
        (1, driver, BOLD),
        (2, learning.to_owned(), PLAIN),
        (2, if view.has_unwritten_moves { "NOT ON DISK" } else { "" }.to_owned(), BOLD),
        (6, format!("episode {}", sim.episode(focus)), quiet),
        (7, format!("seed {}", sim.seed()), quiet),
        (5, branch.map_or(String::new(), |branch| format!("branch {}", branch.number)), quiet),
        (
            8,
            ["".into(), "1 breakpoint".into()]
                .get(breakpoints)
                .cloned()
                .unwrap_or(format!("{breakpoints} breakpoints")),
            quiet,
        ),
    ];
    let parts = parts.into_iter().filter(|(_, text, _)| !text.is_empty());
    let line = fitting(
        parts.map(|(rank, text, style)| (rank, vec![Span::styled(text, style)])).collect(),
        area.width,
    );
    if view.driving == Driving::Person {
        buf.set_style(area, PERSON.patch(CHIP));
    }
    put(buf, area, 0, line);
}

pub fn draw_blind(buf: &mut Buffer, area: Rect, Blind { clip, clips, played }: Blind) {
    let done = ((played * 10.0) as usize).min(10);
    let text = format!(
        "  clip {clip} of {clips}  {}{}  A person, or the mind?",
        "▓".repeat(done),
        "·".repeat(10 - done)
    );
    put(buf, area, 0, vec![Span::styled(" Blind test", STRONG), Span::styled(text, BOLD)]);
}
