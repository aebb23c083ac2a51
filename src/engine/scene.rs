//! What a world puts on its map, and what a mind lays over it.

use std::sync::Arc;

use super::{AgentId, Look, Palette, Point, Tile};

/// Everything on a map but its tiles, which are asked for one by one so that size costs nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) framing: Framing,
    /// The background of the tiles whose looks have none.
    pub(crate) surface: Option<Palette>,
    // These are drawn in this order, and within each list later ones lie on top.
    pub(crate) patches: Vec<Patch>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) labels: Vec<Label>,
    /// Whatever moves. Later ones lie on top.
    pub sprites: Vec<Sprite>,
    /// Thin walls, each between two tiles that share a side. The upper or the left one is first.
    pub(crate) fences: Vec<[Tile; 2]>,
    /// Where the focus agent is going. While that is off screen, the edge of the map points to it.
    pub(crate) goal: Option<Sprite>,
    pub(crate) mood: Option<Mood>,
    /// What a driver must not miss. It is shown large.
    pub(crate) sign: Option<Sign>,
    /// What is going on, to go under the map. Room is kept for it even while it is empty.
    pub caption: Option<String>,
    /// With this, the map is nothing else.
    pub(crate) rendering: Option<Rendering>,
}

/// How an outside world is drawn.
#[derive(Clone, Debug)]
pub enum Rendering {
    /// It may hold the escape sequences for colours.
    Text(Arc<str>),
    /// Red, green and blue for each of the scene's tiles, row by row.
    Pixels(Vec<u8>),
    /// The agent's senses, one on each of the scene's rows.
    Senses,
}

/// How a map is fitted to its pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Framing {
    /// Each tile is a whole number of cells. A large map scrolls.
    #[default]
    Tiles,
    /// Bodies move freely, so any scale will do. A very large map scrolls.
    Field,
    /// It is always shown whole, and agents leave no trail on it.
    Picture,
    /// A chart whose tiles are as narrow as one character.
    Chart,
}

impl Scene {
    /// A map of so many tiles, up to 4,096 a side, with nothing on it yet.
    pub fn new(width: i32, height: i32) -> Self {
        let side = |tiles: i32| tiles.clamp(0, super::MAX_SIDE as i32);
        Self { width: side(width), height: side(height), surface: Some(Palette::Floor), ..Self::default() }
    }

    #[must_use]
    pub(crate) fn framed(self, framing: Framing, surface: Palette) -> Self {
        Self { framing, surface: Some(surface), ..self }
    }

    pub(crate) fn mark(&mut self, tiles: impl IntoIterator<Item = Tile>, look: Look) {
        self.marks.extend(tiles.into_iter().map(|tile| Mark { tile, look }));
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, look: Look) {
        self.strokes.push(Stroke { points: points.into_iter().collect(), look });
    }

    pub(crate) fn polygon(&mut self, corners: impl IntoIterator<Item = Point>, look: Look) {
        self.patches.push(Patch { corners: corners.into_iter().collect(), look });
    }

    pub(crate) fn rectangle(&mut self, corner: Point, size: Point, look: Look) {
        let offsets = [Point::default(), Point::new(size.x, 0.0), size, Point::new(0.0, size.y)];
        self.polygon(offsets.map(|offset| corner + offset), look);
    }

    pub(crate) fn disc(&mut self, centre: Point, radius: f32, look: Look) {
        let rim = (0..12u8).map(|hour| centre + Point::new(radius, 0.0).turned(30.0 * f32::from(hour)));
        self.polygon(rim, look);
    }

    /// A straight band, such as an arm or a mast.
    pub(crate) fn band(&mut self, [from, to]: [Point; 2], width: f32, look: Look) {
        let side = (to - from).unit().across() * (width / 2.0);
        self.polygon([from + side, to + side, to - side, from - side], look);
    }

    /// Text that starts at a point.
    pub(crate) fn write(&mut self, at: Point, text: impl Into<String>, palette: Palette) {
        self.labels.push(Label { at, text: text.into(), palette, anchor: Anchor::Start });
    }

    /// Text that has its middle at a point.
    pub(crate) fn title(&mut self, at: Point, text: impl Into<String>, palette: Palette) {
        self.labels.push(Label { at, text: text.into(), palette, anchor: Anchor::Middle });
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
    /// What its agent is doing, such as "hunts". With this it has an entry of its own in the legend.
    pub(crate) doing: Option<&'static str>,
}

impl Sprite {
    /// A thing that is no agent.
    pub fn new(at: Point, look: Look) -> Self {
        Self { at, look, agent: None, badge: None, doing: None }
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

/// A filled polygon.
#[derive(Clone, Debug)]
pub struct Patch {
    pub corners: Vec<Point>,
    pub look: Look,
}

impl Patch {
    /// By the even-odd rule.
    pub fn contains(&self, at: Point) -> bool {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let is_crossed = |(a, b): &(&Point, &Point)| {
            (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        sides.filter(is_crossed).count() % 2 == 1
    }
}

/// A thin line through some points. One point makes a dot.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub points: Vec<Point>,
    pub look: Look,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub at: Point,
    pub text: String,
    pub palette: Palette,
    pub anchor: Anchor,
}

/// The part of a label that lies at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
}

/// Looks that show a number in each agent's mind. The world cannot know it, so the screen reads it.
#[derive(Clone, Copy, Debug)]
pub struct Mood {
    pub probe: &'static str,
    /// The looks that it replaces, for the agents whose minds have that probe.
    pub replaces: &'static [Look],
    /// Each look with the value from which it applies, in rising order.
    pub levels: &'static [(f64, Look)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sign {
    pub text: &'static str,
    pub palette: Palette,
}
