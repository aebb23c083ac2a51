//! How a world draws itself: as meanings, which the theme turns into glyphs and colours.

use super::{AgentId, Point, Tile};

/// What something on the map is to a viewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Nothing at all.
    Void,
    Floor,
    Wall,
    /// A wall that the agent can tell from the first kind.
    OtherWall,
    Food,
    /// Food that the agent can tell from the first kind.
    OtherFood,
    Agent,
    /// Something that the focus agent perceives.
    Sensed,
    /// Something that matters more than its neighbours.
    Notable,
    Good,
    Danger,
    Grass,
    ShortGrass,
    Fence,
    /// Ground that is a goal.
    Zone,
    /// A place to stand.
    Post,
    Animal,
    RunningAnimal,
    Hunter,
    Person,
    Pellet,
    Pill,
    Ghost,
    ScaredGhost,
    /// Something solid, from 0 for the lowest to 4 for the highest.
    Solid(u8),
    /// Ground that can be walked on, so many steps above the rest.
    Raised(u8),
    Crossing,
    RedLight,
    GreenLight,
    Vehicle,
    Pedestrian,
    Citizen,
    /// An object that can be used.
    Fixture,
    Ball,
    /// Turned by so many eighths of a circle.
    Club(u8),
    Hand,
    Water,
    Wind,
    Hull,
    Sail,
    /// A mast, a tiller or a spine.
    Spar,
}

/// Everything on a map but its tiles, which are asked for one by one so that size costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub width: i32,
    pub height: i32,
    pub sprites: Vec<Sprite>,
    pub marks: Vec<Mark>,
    pub labels: Vec<Label>,
    /// What is going on, to go under the map. Room is kept for it even while it is empty.
    pub caption: Option<String>,
    /// Whether the whole matters more than the detail, so that it may be drawn smaller to fit.
    pub overview: bool,
}

/// Something that moves.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub at: Point,
    pub meaning: Meaning,
    pub agent: Option<AgentId>,
    /// A letter to go beside its glyph.
    pub badge: Option<char>,
}

impl Sprite {
    pub fn of(agent: AgentId, at: Point, meaning: Meaning) -> Self {
        Self { at, meaning, agent: Some(agent), badge: None }
    }
}

/// A tile that is highlighted.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub tile: Tile,
    pub meaning: Meaning,
}

/// Text that starts on a tile.
#[derive(Clone, Debug)]
pub struct Label {
    pub tile: Tile,
    pub text: String,
    pub meaning: Meaning,
}
