//! What reward teaches, kept apart from what a mentor did, after Métivier's (2004) DoubleCS.
//!
//! It is Q-learning, on situations that are made of the senses that are not numbers.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::{Choice, Error, Outcome, Result, Role};
use crate::minds::code;

const MOST_SITUATIONS: usize = 4096;
const DISCOUNT: f32 = 0.95;
/// A value is the mean of all that has come of its choice, until this many tries; then old ones fade.
const REMEMBERED: u32 = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Situation(#[serde(with = "hex")] Vec<u8>);

/// What a choice has been worth, and how often it was tried.
pub type Worth = (f32, u32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Experience {
    values: Arc<BTreeMap<Situation, Vec<Worth>>>,
    /// The last decision and its reward, until it is known where it led.
    pending: Option<(Situation, Choice, f32)>,
}

impl Situation {
    pub fn of(role: &Role, codes: &[u8]) -> Self {
        Self(
            role.senses
                .iter()
                .zip(codes)
                .filter(|(sense, _)| !code::is_number(sense))
                .map(|it| *it.1)
                .collect(),
        )
    }
}

impl Experience {
    pub fn situations(&self) -> usize {
        self.values.len()
    }

    pub fn worth(&self, situation: &Situation) -> &[Worth] {
        self.values.get(situation).map_or(&[], Vec::as_slice)
    }

    pub fn pause(&mut self) {
        self.pending = None;
    }

    fn update(&mut self, role: &Role, (situation, choice, target): (Situation, Choice, f32)) {
        if self.values.len() < MOST_SITUATIONS || self.values.contains_key(&situation) {
            let values = Arc::make_mut(&mut self.values).entry(situation).or_default();
            // There are more choices once a mentor has shown a new manoeuvre.
            values.resize(role.actions.len(), (0.0, 0));
            let (value, tries) = &mut values[choice.index()];
            *tries = tries.saturating_add(1);
            *value += (target - *value) / (*tries).min(REMEMBERED) as f32;
        }
    }

    pub fn learn(&mut self, role: &Role, situation: Situation, choice: Choice, outcome: Outcome) {
        if let Some((last, chosen, reward)) = self.pending.take() {
            let tried = self.worth(&situation).iter().filter(|(_, tries)| *tries > 0);
            let ahead = tried.map(|(value, _)| *value).reduce(f32::max).unwrap_or(0.0);
            self.update(role, (last, chosen, reward + DISCOUNT * ahead));
        }
        match (situation, choice, outcome.reward) {
            last if outcome.is_final() => self.update(role, last),
            last => self.pending = Some(last).filter(|_| !outcome.done),
        }
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let is_sound = |values: &Vec<Worth>| {
            values.len() <= role.actions.len() && values.iter().all(|it| it.0.abs() < 1e20)
        };
        let pending =
            self.pending.as_ref().is_none_or(|it| it.1.index() < role.actions.len() && it.2.abs() < 1e20);
        Error::unless(
            pending && self.values.values().all(is_sound),
            "what reward has taught does not fit this body",
        )
    }
}
