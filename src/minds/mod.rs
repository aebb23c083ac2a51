//! The kinds of mind, a folder each. Minds know nothing of worlds: they are built from a role.

pub mod actors;
pub mod arcade;
pub mod bayesian;
pub mod classifier;
pub mod code;
pub mod fcm;
pub mod fuzzy;
pub mod habits;
pub mod history;
pub mod idle;
pub mod imitation;
pub mod juggler;
pub mod linear;
pub mod machines;
pub mod procedural;
pub mod random;
pub mod strombom;
pub mod walker;
pub mod written;

use crate::engine::{Bar, Choice, Result, Role, Seat, Shape, Stream, Why};

/// The positions of the named senses.
fn senses<const N: usize>(role: &Role, names: [impl AsRef<str>; N]) -> Result<[usize; N]> {
    let mut found = [0; N];
    found
        .iter_mut()
        .zip(names)
        .try_for_each(|(slot, name)| role.sense(name.as_ref()).map(|sense| *slot = sense))?;
    Ok(found)
}

fn read<const N: usize>(seat: &Seat, senses: [usize; N]) -> [Option<f32>; N] {
    senses.map(|sense| seat.senses.readings.get(sense)?.ordinal())
}

/// The probes of a mind that scores its actions: `best`, its own, and the name of each action.
fn score_probes(role: &Role, own: &[&str]) -> Vec<String> {
    let actions = role.actions.iter().map(|action| action.name.as_str());
    ["best"].into_iter().chain(own.iter().copied()).chain(actions).map(String::from).collect()
}

/// A bar for each action that the explanation has a score for.
fn score_bars(role: &Role, why: &Why) -> Shape {
    let bar = |&(choice, value): &(Choice, f64)| Bar { name: role.action(choice).name.clone(), value };
    Shape::Bars(why.scores.iter().map(bar).collect())
}

/// The reward, no larger than `most` either way. An outside world may pay what is no number, which counts as 0.
fn finite_reward(seat: &Seat, most: f32) -> f32 {
    if seat.outcome.reward.is_nan() { 0.0 } else { seat.outcome.reward.clamp(-most, most) }
}

/// Draws one of the choices with the top score.
fn draw_best<S: PartialOrd + Copy>(scores: &[S], stream: &mut Stream) -> Choice {
    let top = scores.iter().copied().reduce(|top, score| if score > top { score } else { top });
    let mut best = (0..scores.len()).filter(|&index| Some(scores[index]) == top);
    let count = best.clone().count();
    Choice::new(best.nth(stream.below(count)).unwrap_or(0))
}
