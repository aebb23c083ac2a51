//! A linear mind as a save holds it.

use serde::{Deserialize, Serialize};

use super::lessons::{Example, KEPT, Lessons};
use super::model::{LARGEST, Weight};
use super::reward::{BATCH, Experience, Move};
use super::{Linear, LinearParams};
use crate::engine::{Choice, Error, Kind, MAX_COUNT, Mind, Payload, Reading, Result, Role, Stored};

pub const KIND: Kind = Kind::new("linear", 1);

/// A number for each sense that is not absent. A symbol is stored as its position.
type StoredReadings = Vec<Option<f32>>;

#[derive(Serialize, Deserialize)]
struct StoredLinear {
    params: LinearParams,
    /// Those that are not all zero, each after its position.
    weights: Vec<(usize, Weight)>,
    shown: u64,
    unreviewed: usize,
    examples: Vec<(StoredReadings, Choice)>,
    judged: u64,
    surprise: f32,
    pending: Vec<StoredMove>,
}

#[derive(Serialize, Deserialize)]
struct StoredMove {
    readings: StoredReadings,
    choice: Choice,
    reward: f32,
    importance: f32,
}

fn store_readings(readings: &[Reading]) -> StoredReadings {
    readings.iter().map(|reading| reading.ordinal()).collect()
}

fn restore_readings(role: &Role, stored: &[Option<f32>], choice: Choice) -> Result<Vec<Reading>> {
    let fits = stored.len() == role.senses.len() && choice.index() < role.actions.len();
    Error::unless(fits, "a remembered move does not fit this body")?;
    let readings = role.senses.iter().zip(stored).map(|(sense, value)| match *value {
        None => Reading::Absent,
        Some(number) if sense.symbols().is_empty() => Reading::Number(number),
        Some(position) => Reading::Symbol(position as u16),
    });
    Ok(readings.collect())
}

pub fn store(mind: &Linear) -> Result<Stored> {
    let weights = mind.model.weights.iter().copied().enumerate();
    let pending = |made: &Move| StoredMove {
        readings: store_readings(&made.readings),
        choice: made.choice,
        reward: made.reward,
        importance: made.importance,
    };
    KIND.store(&StoredLinear {
        params: mind.params.clone(),
        weights: weights.filter(|(_, weight)| *weight != Weight::default()).collect(),
        shown: mind.lessons.shown,
        unreviewed: mind.lessons.new,
        examples: mind.lessons.kept.iter().map(|it| (store_readings(&it.readings), it.choice)).collect(),
        judged: mind.experience.judged,
        surprise: mind.experience.surprise,
        pending: mind.experience.pending.iter().map(pending).collect(),
    })
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let stored: StoredLinear = payload.parse()?;
    let are_counts_sound = stored.shown.max(stored.judged) <= MAX_COUNT
        && (stored.unreviewed..=KEPT).contains(&stored.examples.len())
        && stored.pending.len() <= BATCH
        && (0.0..f32::MAX).contains(&stored.surprise);
    Error::unless(are_counts_sound, "one of its counts is out of range")?;
    let mut mind = Linear::new(role, stored.params)?;
    for (position, weight) in stored.weights {
        let sizes = [weight.score.abs(), weight.payoff.abs(), weight.squares[0], weight.squares[1]];
        let is_sound = sizes.iter().all(|size| (0.0..=LARGEST).contains(size));
        let place = mind.model.weights.get_mut(position).filter(|_| is_sound);
        *place.ok_or_else(|| Error::new(format!("weight {position} is out of range")))? = weight;
    }
    let example = |(readings, choice): &(StoredReadings, Choice)| {
        Ok(Example { readings: restore_readings(role, readings, *choice)?.into(), choice: *choice })
    };
    let kept = stored.examples.iter().map(example).collect::<Result<_>>()?;
    mind.lessons = Lessons { kept, new: stored.unreviewed, shown: stored.shown };
    let pending = |&StoredMove { ref readings, choice, reward, importance }: &StoredMove| {
        let is_sound = reward.abs() <= LARGEST && (0.0..=1.0).contains(&importance);
        Error::unless(is_sound, "a pending move's reward or importance is out of range")?;
        Ok(Move { readings: restore_readings(role, readings, choice)?, choice, reward, importance })
    };
    let pending = stored.pending.iter().map(pending).collect::<Result<_>>()?;
    mind.experience = Experience { pending, surprise: stored.surprise, judged: stored.judged };
    Ok(Box::new(mind))
}
