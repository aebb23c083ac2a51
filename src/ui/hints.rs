//! The bottom row: the keys that work just now, as many as fit.

use ratatui::text::{Line, Span};

use super::app::{App, InputMode};
use super::commands;
use super::theme::STRONG;
use crate::engine::Compass;

type Part = (u8, Vec<Span<'static>>);

/// Joins parts, leaving out those of the highest ranks until the rest fit.
pub fn fitting(mut parts: Vec<Part>, width: u16) -> Line<'static> {
    let needed = |parts: &[Part]| {
        parts.iter().map(|(_, spans)| spans.iter().map(Span::width).sum::<usize>() + 2).sum::<usize>()
    };
    while parts.len() > 1 && needed(&parts) > usize::from(width) + 1 {
        let least = (0..parts.len()).max_by_key(|&index| parts[index].0).unwrap_or(0);
        parts.remove(least);
    }
    let gaps = [" "].into_iter().chain(std::iter::repeat("  ")).map(Span::raw);
    gaps.zip(parts).flat_map(|(gap, (_, spans))| [gap].into_iter().chain(spans)).collect()
}

fn part(rank: u8, keys: String, words: &str) -> Part {
    (rank, vec![Span::styled(keys, STRONG), Span::raw(format!(" {words}"))])
}

/// The keys that belong to the role or the world rather than to a command.
fn of_the_mode(app: &App) -> Vec<Part> {
    let Some(view) = &app.view else { return vec![part(0, "arrows".into(), "choose")] };
    let role = view.sim.role(view.focus);
    match app.mode() {
        Some(InputMode::Edit) => {
            let more = (view.sim.world().brushes().len() > 5).then(|| part(0, ":paint".into(), "any"));
            let brushes = (1..=9)
                .zip(view.sim.world().brushes())
                .map(|(digit, brush)| part(0, format!("{digit}"), brush));
            [part(0, "arrows".into(), "move")].into_iter().chain(more).chain(brushes).collect()
        }
        Some(InputMode::Drive)
            if role.actions.iter().any(|it| it.arrow().is_some() && app.key_of(it).is_some()) =>
        {
            let keyed = role.actions.iter().filter_map(|action| Some((action.arrow()?, &action.name)));
            keyed.map(|(arrow, name)| part(0, app.keymap.how(arrow.in_words()), name)).collect()
        }
        Some(InputMode::Drive) => {
            let has = |way: &Compass| role.actions.iter().any(|action| action.way() == Some(*way));
            let diagonals = [Compass::NorthWest, Compass::NorthEast, Compass::SouthWest, Compass::SouthEast];
            let diagonals: String =
                diagonals.into_iter().filter(has).map(|way| app.keymap.how(way.in_words())).collect();
            let straight = app.keymap.how("north") == "up" && Compass::ALL.iter().any(has);
            let keys = [
                if straight { "arrows" } else { "" },
                &diagonals,
                &format!("1-{}", role.actions.len().min(9)),
            ]
            .join(" ");
            vec![part(0, keys.trim().to_owned(), "move")]
        }
        _ => Vec::new(),
    }
}

pub fn line(app: &App, width: u16) -> Line<'static> {
    let hinted = commands::all().filter_map(|command| {
        let (rank, hint) = command.hint?;
        let key = app
            .keymap
            .keys(command.name)
            .find(|&key| app.command_for(key).is_some_and(|runs| runs.name == command.name))?;
        Some(part(rank, key.to_string(), hint(app)?))
    });
    fitting(of_the_mode(app).into_iter().chain(hinted).collect(), width)
}
