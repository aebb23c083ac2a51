//! The lie of the land: a fenced field with a verge round it, rocks, and a pen behind its east fence.
//!
//! It is worked out from a few numbers rather than held tile by tile, so that a dog can imagine it
//! at no cost, whatever its size.

use crate::engine::{Error, MAX_SIDE, Point, Result, Tile};

/// The first column and row of grass. The fence is the one before, and the rest is verge.
pub const EDGE: i32 = 3;
/// Sheep shy from a fence that is nearer than this.
const SHY: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Verge,
    Grass,
    Pen,
    Fence,
    Rock,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Of the grass.
    pub width: i32,
    pub height: i32,
    /// The length of a side of the pen.
    pub pen: i32,
    pub is_open: bool,
    /// In rising order.
    rocks: Vec<Tile>,
    /// The same, as a bit for each tile of grass.
    rocky: Vec<u64>,
}

impl Field {
    pub fn new(width: i32, height: i32, pen: i32) -> Result<Self> {
        let most = MAX_SIDE as i32;
        let sound = [width, height, pen].iter().all(|side| (6..most).contains(side)) && pen <= height;
        let field = Self { width, height, pen, is_open: true, rocks: Vec::new(), rocky: Vec::new() };
        let fits = sound && field.map_size().0.max(field.map_size().1) <= most;
        Error::unless(
            fits,
            format_args!(
                "a field of {width} x {height} tiles with a pen of {pen} does not fit; the limit is {most} x {most}"
            ),
        )?;
        Ok(field)
    }

    /// A field with `room` tiles of grass for each sheep, and a pen that holds them all.
    pub fn for_flock(sheep: u32, room: u32) -> Result<Self> {
        let height = (sheep.max(20) as f32 * room as f32 / 1.6).sqrt();
        let pen = (sheep.max(20) as f32 * 2.2).sqrt() as i32 + 1;
        Self::new((height * 1.6) as i32, (height as i32).max(pen), pen)
    }

    pub fn map_size(&self) -> (i32, i32) {
        (self.east() + self.pen + 2, self.height + 2 * EDGE)
    }

    /// The column of the east fence.
    fn east(&self) -> i32 {
        EDGE + self.width
    }

    fn pen_top(&self) -> i32 {
        EDGE + (self.height - self.pen) / 2
    }

    pub fn centre(&self) -> Point {
        Point::new(EDGE as f32 + self.width as f32 / 2.0, self.pen_top() as f32 + self.pen as f32 / 2.0)
    }

    /// A point just inside the gate.
    pub fn gate(&self) -> Point {
        Point::new(self.east() as f32 + 1.5, self.centre().y)
    }

    /// Where a dog keeps the flock in.
    pub fn guard_point(&self) -> Point {
        self.gate() - Point::new(4.0, 0.0)
    }

    /// Sheep can be east of the field only inside the pen.
    #[inline]
    pub fn is_penned(&self, sheep: Point) -> bool {
        sheep.x >= (self.east() + 1) as f32
    }

    /// How far a sheep has to go, as the crow flies.
    #[inline]
    pub fn to_pen(&self, sheep: Point) -> f32 {
        if self.is_penned(sheep) { 0.0 } else { (self.gate() - sheep).length() }
    }

    #[inline]
    pub fn ground(&self, tile: Tile) -> Ground {
        let x = tile.x - EDGE;
        let y = tile.y - EDGE;
        let row = tile.y - self.pen_top();
        let within = |along: i32, size: i32, margin: i32| (-margin..size + margin).contains(&along);
        if within(x, self.width, 0) && within(y, self.height, 0) {
            if self.is_rock(tile) { Ground::Rock } else { Ground::Grass }
        } else if self.is_open && x == self.width && within(row, self.pen, -1) {
            Ground::Grass
        } else if within(x - self.width - 1, self.pen, 0) && within(row, self.pen, 0) {
            Ground::Pen
        } else if within(x, self.width, 1) && within(y, self.height, 1)
            || within(x - self.width - 1, self.pen, 1) && within(row, self.pen, 1)
        {
            Ground::Fence
        } else {
            Ground::Verge
        }
    }

    #[inline]
    pub fn admits_sheep(&self, at: Point) -> bool {
        self.contains(at) && matches!(self.ground(at.tile()), Ground::Grass | Ground::Pen)
    }

    /// A dog slips under a fence, and a shepherd climbs it.
    pub fn admits_herder(&self, at: Point) -> bool {
        self.contains(at) && self.ground(at.tile()) != Ground::Rock
    }

    #[inline]
    fn contains(&self, at: Point) -> bool {
        let (width, height) = self.map_size();
        (0.0..width as f32).contains(&at.x) && (0.0..height as f32).contains(&at.y)
    }

    /// The distances to the west, east, north and south fences. They are negative beyond them.
    #[inline]
    pub fn margins(&self, at: Point) -> [f32; 4] {
        let (x, y) = (at.x - EDGE as f32, at.y - EDGE as f32);
        [x, self.width as f32 - x, y, self.height as f32 - y]
    }

    /// The push that a sheep feels from the fences of the field. There is none in the gateway.
    #[inline]
    pub fn fence_repulsion(&self, at: Point) -> Point {
        let [west, east, north, south] = self.margins(at);
        let push = |margin: f32| (1.0 - margin / SHY).clamp(0.0, 1.0);
        let faces_gate = self.is_open && (at.y - self.gate().y).abs() < self.pen as f32 / 2.0 + 1.0;
        Point::new(push(west) - if faces_gate { 0.0 } else { push(east) }, push(north) - push(south))
    }

    /// The rocks that are no further than `reach` along either axis, each with a number of its own.
    pub fn rocks_near(&self, at: Tile, reach: i32) -> impl Iterator<Item = (u32, Tile)> {
        let first = self.rocks.partition_point(|rock| rock.x < at.x - reach);
        let column = self.rocks[first..].iter().take_while(move |rock| rock.x <= at.x + reach);
        column
            .filter(move |rock| (rock.y - at.y).abs() <= reach)
            .map(|&rock| ((rock.y << 12 | rock.x) as u32, rock))
    }

    pub fn rocks(&self) -> &[Tile] {
        &self.rocks
    }

    /// Leaves out any that lie outside the field.
    pub fn set_rocks(&mut self, rocks: impl IntoIterator<Item = Tile>) {
        self.rocks = rocks.into_iter().filter(|&rock| self.can_hold_rock(rock)).collect();
        self.rocks.sort();
        self.rocks.dedup();
        let mut rocky = vec![0; ((self.width * self.height) as usize).div_ceil(64)];
        self.rocks.iter().map(|&rock| self.number(rock)).for_each(|bit| rocky[bit / 64] |= 1 << (bit % 64));
        self.rocky = rocky;
    }

    /// Counts the tiles of grass row by row.
    #[inline]
    fn number(&self, tile: Tile) -> usize {
        ((tile.y - EDGE) * self.width + tile.x - EDGE) as usize
    }

    #[inline]
    fn is_rock(&self, tile: Tile) -> bool {
        let bit = self.number(tile);
        self.rocky.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
    }

    pub fn can_hold_rock(&self, tile: Tile) -> bool {
        (EDGE..self.east()).contains(&tile.x) && (EDGE..EDGE + self.height).contains(&tile.y)
    }
}
