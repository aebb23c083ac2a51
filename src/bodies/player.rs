//! The body of a player's avatar: a walker that also chooses where to go, and whom to join.
//!
//! Its senses and actions start with a walker's, so that a pupil of walking needs only the first of each.

use serde::{Deserialize, Serialize};

use super::high_level;
use super::typed::{senses, sighting, symbols};
use crate::engine::Sense;
use crate::engine::params::words;

/// The start of the name of each action that sets out for a place.
pub const GO: &str = "go-";
/// The action that sets out for the player who is its target.
pub const JOIN: &str = "join";
/// The sense that lists the places.
pub const DESTINATION: &str = "destination";
/// The channel of those actions. The gaits are on channel 0, so a walker can do one of each at once.
pub const OUTING_CHANNEL: u8 = 1;

words! {
    /// How an avatar's outing stands.
    #[derive(Serialize, Deserialize)]
    pub enum Stage {
        /// It has no destination.
        Free = "free",
        Going = "going",
        There = "there",
        /// It has no player yet, and is not in the city.
        Absent = "absent",
    }
}

symbols!(Stage);

senses! {
    pub struct Outing(places: &[&str]) {
        stage: Stage = high_level(Sense::among("outing", Stage::ALL));
        /// It has none while it seeks a player.
        place: Option<usize> = high_level(Sense::among(DESTINATION, places).or_absent());
        /// Whether there is any walking to do.
        has_way: bool = high_level(Sense::flag("on.the.way"));
    }
}

sighting! {
    /// Another player's avatar, anywhere in the city. Its id is the number in its name.
    pub struct Fellow = "player" {
        distance: f32 = "distance";
        is_sought: bool = "sought";
    }
}

/// The name of the avatar that has this number.
pub fn avatar_name(number: u32) -> String {
    format!("player-{number}")
}
