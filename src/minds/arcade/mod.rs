//! Two minds written by hand for Pacman's board, a file each: a player, and ghosts to compare with.

pub mod autopilot;
pub mod crisp;

use crate::bodies::Bound;
use crate::engine::{Choice, Compass, Result, Role};

const WAYS: [Compass; 4] = Compass::STRAIGHT;

/// For each way, its move and what is sensed of it.
fn ways<T>(role: &Role, bind: fn(&Role, Compass) -> Result<Bound<T>>) -> Result<Vec<(Choice, Bound<T>)>> {
    WAYS.into_iter().map(|way| Ok((role.choice(way.name())?, bind(role, way)?))).collect()
}
