//! A city as a file describes it: parts with heights, in metres, on a plan that is counted in tiles.

use serde::{Deserialize, Serialize};

use crate::engine::Compass;

/// A column and a row, or a width and a depth.
pub type Pair = (u16, u16);

/// The width of the sidewalks that come with a street.
pub const SIDEWALK: u16 = 2;
pub const KERB: f32 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Part {
    /// Two lanes, with a kerb and a sidewalk on each side. Each end is the top left tile of two by two.
    /// Where streets meet there is a junction, with lights and a crossing on each arm.
    Street {
        from: Pair,
        to: Pair,
        #[serde(default = "kerb")]
        kerb: f32,
    },
    /// One with lights of its own, away from any junction.
    Crossing {
        at: Pair,
    },
    Building {
        at: Pair,
        size: Pair,
        height: f32,
    },
    Wall {
        at: Pair,
        size: Pair,
        height: f32,
    },
    /// Level paving: a path, a square or a terrace.
    Sidewalk {
        at: Pair,
        size: Pair,
        #[serde(default = "kerb")]
        height: f32,
    },
    /// They rise evenly between the heights at their foot and at their head.
    Steps {
        at: Pair,
        size: Pair,
        up: Compass,
        heights: (f32, f32),
    },
    Ramp {
        at: Pair,
        size: Pair,
        up: Compass,
        heights: (f32, f32),
    },
    /// Where errands end.
    Door {
        at: Pair,
    },
}

fn kerb() -> f32 {
    KERB
}

/// Whatever no part covers is lawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub size: Pair,
    pub parts: Vec<Part>,
}
