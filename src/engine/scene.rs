//! What a world puts on its map.

use super::{AgentId, Look, Palette, Point, Tile};

/// Everything on a map but its tiles, which are asked for one by one so that size costs nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    pub(crate) width: i32,
    pub(crate) height: i32,
    /// Whatever moves. Later ones lie on top.
    pub sprites: Vec<Sprite>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) labels: Vec<Label>,
    /// What is going on, to go under the map. Room is kept for it even while it is empty.
    pub caption: Option<String>,
    /// Whether the whole matters more than the detail, so that it may be drawn smaller to fit.
    pub(crate) overview: bool,
}

impl Scene {
    /// A map of so many tiles, up to 4,096 a side, with nothing on it yet.
    pub fn new(width: i32, height: i32) -> Self {
        let side = |tiles: i32| tiles.clamp(0, super::MAX_SIDE as i32);
        Self { width: side(width), height: side(height), ..Self::default() }
    }
}

/// Something that moves.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub(crate) at: Point,
    pub(crate) look: Look,
    pub(crate) agent: Option<AgentId>,
    /// A letter to go beside its glyph.
    pub(crate) badge: Option<char>,
}

impl Sprite {
    /// A thing that is no agent.
    pub fn new(at: Point, look: Look) -> Self {
        Self { at, look, agent: None, badge: None }
    }

    /// An agent, which a click then focuses.
    pub fn of(agent: AgentId, at: Point, look: Look) -> Self {
        Self { agent: Some(agent), ..Self::new(at, look) }
    }
}

/// A tile that is highlighted.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub tile: Tile,
    pub look: Look,
}

/// Text that starts on a tile.
#[derive(Clone, Debug)]
pub struct Label {
    pub tile: Tile,
    pub text: String,
    pub palette: Palette,
}
