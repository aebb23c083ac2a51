//! Puts the players' names into an explanation.

use crate::debug::{Sharing, Vantage, View};
use crate::engine::Shape;

/// A mind knows the other avatars only by their numbers, and takes every driver for the viewer.
pub fn call_players_by_name(view: &mut View, sharing: &Sharing) {
    let sim = &view.sim;
    let why = &mut view.shown.thought.why;
    let mut texts = vec![&mut why.summary];
    texts.extend(why.stages.iter_mut().map(|stage| &mut stage.summary));
    for section in &mut why.panes {
        if let Shape::Table(table) = &mut section.shape {
            texts.extend(table.rows.iter_mut().map(|row| &mut row.label));
        }
    }
    texts.into_iter().for_each(|text| *text = sharing.with_names(text, |agent| sim.name(agent)));

    let player = sharing.player_of(view.focus);
    let is_viewer = player.is_some() && sharing.own == Some(view.focus);
    if let Some(rest) =
        why.summary.strip_prefix("You chose").filter(|_| !is_viewer && sharing.vantage != Vantage::Fork)
    {
        why.summary =
            format!("{} chose{rest}", player.map_or("An earlier player", |player| player.name.as_str()));
    }
}
