//! A city flattened to tiles, each of which keeps its surface and its height.

use crate::engine::{Compass, Grid, Tile};

/// The highest step that a walker can take, in metres.
pub const CLIMB: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Lawn,
    Sidewalk,
    Steps,
    Ramp,
    Street,
    Crossing,
    Wall,
    Building,
}

impl std::fmt::Display for Surface {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Surface {
    pub fn is_road(self) -> bool {
        matches!(self, Self::Street | Self::Crossing)
    }

    pub fn is_paved(self) -> bool {
        matches!(self, Self::Sidewalk | Self::Steps | Self::Ramp)
    }
}

/// The directions in which traffic runs over a tile: one in a lane, and two in a junction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flows(u8);

impl Flows {
    pub fn with(self, way: Compass) -> Self {
        Self(self.0 | 1 << way as u8)
    }

    pub fn has(self, way: Compass) -> bool {
        self.with(way) == self
    }

    pub fn lane(self) -> Option<Compass> {
        self.0.is_power_of_two().then(|| Compass::ALL[self.0.trailing_zeros() as usize])
    }

    pub fn is_junction(self) -> bool {
        self.0.count_ones() > 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub surface: Surface,
    pub flows: Flows,
    pub height: f32,
    /// Which crossing it belongs to, or which stretch of paving.
    pub group: u32,
}

impl Cell {
    pub const fn new(surface: Surface, height: f32) -> Self {
        Self { surface, flows: Flows(0), height, group: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    /// One of the two directions in which it is walked.
    pub across: Compass,
    /// The way to its junction, if it has one.
    pub inward: Option<Compass>,
    /// How far its lights are ahead of the clock. A junction's crossings share it.
    pub lead: u32,
}

#[derive(Clone, Debug)]
pub struct Ground {
    pub cells: Grid<Cell>,
    pub crossings: Vec<Crossing>,
    /// In order.
    pub doors: Vec<Tile>,
}

impl Ground {
    /// Past the edge there is a wall.
    #[inline]
    pub fn at(&self, tile: Tile) -> Cell {
        self.cells.get(tile).copied().unwrap_or(Cell::new(Surface::Wall, f32::MAX))
    }

    pub fn crossing(&self, tile: Tile) -> Option<Crossing> {
        let cell = self.at(tile);
        (cell.surface == Surface::Crossing).then(|| self.crossings[cell.group as usize])
    }

    /// Only the heights decide. The margin lets a flight of the highest steps survive rounding.
    pub fn can_step(&self, from: Tile, way: Compass) -> bool {
        self.cells.contains(from.toward(way))
            && (self.at(from).height - self.at(from.toward(way)).height).abs() <= CLIMB + 1e-3
    }

    /// Walkers keep to the paving, back from the kerb, and go a long way round for a crossing.
    pub fn cost(&self, from: Tile, way: Compass) -> Option<u32> {
        let to = from.toward(way);
        let is_kerb =
            || [way.left(), way.right()].iter().any(|&side| self.at(to.toward(side)).surface.is_road());
        self.can_step(from, way).then(|| match self.at(to).surface {
            Surface::Street => 80,
            Surface::Sidewalk if is_kerb() => 5,
            Surface::Sidewalk | Surface::Crossing | Surface::Ramp => 2,
            Surface::Steps => 4,
            Surface::Lawn | Surface::Wall | Surface::Building => 8,
        })
    }
}
