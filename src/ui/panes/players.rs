//! The players of a shared world: who is here, who drives, and whose they are.

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BOLD, DIM, PERSON, PLAIN};
use super::super::widgets::list::ListState;
use super::super::widgets::{clip, pad};
use super::Canvas;
use crate::debug::Attendance;
use crate::engine::counted;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let view = canvas.view;
    let Some(shared) = view.shared.as_ref().filter(|shared| !shared.players.is_empty()) else {
        return canvas.empty(area, "No one has joined yet.");
    };
    let widest = shared.players.iter().map(|player| player.name.as_str().width()).max().unwrap_or(0);
    let name_width = (widest + 1).min(usize::from(area.width) / 2);
    canvas.list(area, list, shared.players.len(), |index| {
        let player = &shared.players[index];
        let (state, style) = match player.attendance {
            Attendance::Driving => ("drives ", PERSON),
            Attendance::Looking => ("here   ", PLAIN),
            Attendance::Away => ("away   ", DIM),
        };
        let is_own = shared.own == Some(player.agent);
        let whose = if is_own { "you" } else { &player.account };
        let more = if shared.has_avatars {
            whose.to_owned()
        } else {
            format!("{}, {whose}", view.sim.name(player.agent))
        };
        vec![
            Span::styled(pad(player.name.as_str(), name_width), if is_own { BOLD } else { PLAIN }),
            Span::styled(state, style),
            Span::styled(
                clip(&more, usize::from(area.width).saturating_sub(name_width + state.len() + 1)),
                DIM,
            ),
        ]
    });
    let here = shared.players.iter().filter(|player| player.attendance != Attendance::Away).count();
    canvas.footer = format!("{here} of {} here", shared.players.len());
    if shared.watchers > 0 {
        canvas.footer += &format!(", {}", counted(shared.watchers as u64, "watcher"));
    }
}
