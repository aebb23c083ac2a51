//! What goes with an affordance: the postures that it expects to pass through, and the gains of the helm law.

use serde::{Deserialize, Serialize};

use crate::engine::params::words;

words! {
    /// The senses. The first five are the terms of the helm law.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Feature {
        Compass = "compass",
        Trim = "trim",
        Heel = "heel",
        Roll = "roll",
        Turn = "turn",
        Speed = "speed",
        Acceleration = "acceleration",
    }
}

pub const TERMS: usize = 5;

/// A reading of each [`Feature`].
pub type Features = [f32; Feature::ALL.len()];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Posture {
    /// The degrees off course that it steers for.
    pub aim: f32,
    /// A sense, and the bounds within which it should come to lie.
    pub expects: Feature,
    #[serde(default)]
    pub over: Option<f32>,
    #[serde(default)]
    pub under: Option<f32>,
    /// The ticks for which that may fail to hold.
    pub within: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    /// The concept of the map that stands for it.
    pub affordance: String,
    #[serde(with = "by_name")]
    pub gains: [f32; TERMS],
    pub postures: Vec<Posture>,
}

/// A file names each gain.
mod by_name {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::TERMS;

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Gains {
        compass: f32,
        trim: f32,
        heel: f32,
        roll: f32,
        turn: f32,
    }

    pub fn serialize<S: Serializer>(gains: &[f32; TERMS], out: S) -> Result<S::Ok, S::Error> {
        let [compass, trim, heel, roll, turn] = *gains;
        Gains { compass, trim, heel, roll, turn }.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(text: D) -> Result<[f32; TERMS], D::Error> {
        Gains::deserialize(text).map(|it| [it.compass, it.trim, it.heel, it.roll, it.turn])
    }
}

/// How far through its postures a strategy has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub posture: usize,
    /// The ticks for which its expectation has not held.
    pub late: u32,
}

/// The law divides by this, which is kept from vanishing.
pub fn bite(features: &Features) -> f32 {
    (features[Feature::Speed as usize] * features[Feature::Speed as usize]).max(1.0)
}

impl Strategy {
    /// The fast cycle. A posture that is recognised gives way to the next, and the last is kept up. Returns
    /// whether the expectation has failed.
    pub fn check(&self, progress: &mut Progress, features: &Features) -> bool {
        let Posture { expects, over, under, within, .. } = self.postures[progress.posture];
        let bounds = over.unwrap_or(f32::MIN)..=under.unwrap_or(f32::MAX);
        *progress = match bounds.contains(&features[expects as usize]) {
            true => Progress { posture: (progress.posture + 1).min(self.postures.len() - 1), late: 0 },
            false => Progress { late: progress.late.saturating_add(1), ..*progress },
        };
        progress.late > within
    }

    pub fn terms(&self, progress: Progress, features: &Features) -> [f32; TERMS] {
        std::array::from_fn(|term| {
            features[term] - if term == 0 { self.postures[progress.posture].aim } else { 0.0 }
        })
    }

    /// The paper's equation 4: the speed squared, times the rudder, is the sum of the gains times the terms.
    pub fn rudder(&self, progress: Progress, features: &Features, most: f32) -> f32 {
        let sum: f32 =
            self.gains.iter().zip(self.terms(progress, features)).map(|(gain, term)| gain * term).sum();
        (sum / bite(features)).max(-most).min(most)
    }

    pub fn is_sound(&self) -> bool {
        let postures = self.postures.iter().flat_map(|it| [Some(it.aim), it.over, it.under]).flatten();
        !self.postures.is_empty() && postures.chain(self.gains).all(|it| it.abs() <= 1000.0)
    }
}
