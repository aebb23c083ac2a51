//! What an agent perceives on one tick.

use serde::{Deserialize, Serialize};

use super::{Point, Tile};

const MOST_ATTRIBUTES: usize = 8;

/// The value of one sense.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// There is nothing to report, as for the distance to a car when none is in sight.
    Absent,
    /// The position of a symbol in the sense's list.
    Symbol(u16),
    /// A number. Yes and no are 1 and 0.
    Number(f32),
}

/// Everything that an agent perceives on one tick. The buffers are reused from tick to tick.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Senses {
    /// A value for each of the role's senses.
    pub readings: Vec<Reading>,
    /// The things in sight, for minds that track others.
    pub sightings: Vec<Sighting>,
    /// The tiles in sight, for minds that build maps.
    pub tiles: Vec<SeenTile>,
    /// Where the agent is, in a role that knows it.
    pub place: Option<Point>,
}

impl Reading {
    /// The reading as a number. A symbol counts as its position.
    #[inline]
    pub(crate) fn ordinal(self) -> Option<f32> {
        match self {
            Self::Absent => None,
            Self::Symbol(index) => Some(index.into()),
            Self::Number(number) => Some(number),
        }
    }
}

impl Senses {
    /// Senses that hold these readings and nothing else.
    pub fn of(readings: impl IntoIterator<Item = Reading>) -> Self {
        Self { readings: readings.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.readings.clear();
        self.sightings.clear();
        self.tiles.clear();
        self.place = None;
    }
}

/// Names a thing for as long as it exists, so that a mind can tell that it has seen it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SightingId(pub(crate) u32);

/// A thing in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Which thing it is.
    pub id: SightingId,
    /// What kind of thing it is.
    pub kind: &'static str,
    pub(crate) names: &'static [&'static str],
    /// Inline, so that sensing a crowd allocates nothing.
    pub(crate) values: [f32; MOST_ATTRIBUTES],
}

/// A kind of thing that a role can see, and the names of what can be seen of it: eight at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SightingKind {
    pub(crate) name: &'static str,
    pub(crate) attributes: &'static [&'static str],
}

impl SightingKind {
    /// The thing of this kind that has this number, with a value for each attribute.
    #[inline]
    pub fn seen(self, id: u32, known: &[f32]) -> Sighting {
        let values = std::array::from_fn(|index| known.get(index).copied().unwrap_or(0.0));
        Sighting { id: SightingId(id), kind: self.name, names: self.attributes, values }
    }
}

impl Sighting {
    /// What can be seen of it, by name.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        self.names.iter().copied().zip(self.values)
    }
}

/// A tile in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenTile {
    /// Which tile it is.
    pub tile: Tile,
    /// Whether it seems to be in the way.
    pub blocked: bool,
}
