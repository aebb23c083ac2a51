//! Which part of the map is on screen, and how large.

use ratatui::layout::{Position, Rect};

use crate::engine::{Point, Scene, Tile};

pub const LARGEST: i8 = 2;
pub const SMALLEST: i8 = -8;

/// The map is drawn in blocks. At scale 0 a block is one tile, two columns wide. Above 0 it is one
/// tile drawn larger, and below 0 it stands for several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The part of the pane that the map fills.
    pub area: Rect,
    pub scale: i8,
    /// The tile at the top left.
    origin: Tile,
}

impl Camera {
    /// The rows that a block takes. It takes twice as many columns.
    pub fn rows_a_block(scale: i8) -> u16 {
        scale.max(0) as u16 + 1
    }

    fn tiles_a_block(scale: i8) -> i32 {
        1 << (-scale).max(0)
    }

    /// The largest scale at which the whole map fits, but not below 0 unless it wants an overview.
    pub fn fitting(scene: &Scene, area: Rect) -> i8 {
        let fits = |&scale: &i8| {
            let rows = i32::from(Self::rows_a_block(scale));
            scene.width * rows * 2 <= area.width.into() && scene.height * rows <= area.height.into()
        };
        // Text cannot be drawn larger, so a map that is made of it would only be spread out.
        (0..=LARGEST).rfind(fits).filter(|_| scene.labels.len() <= 1).unwrap_or(-i8::from(scene.overview))
    }

    /// Keeps `target` in view. It moves only when that nears an edge, since a scroll redraws every cell.
    pub fn aimed(self, scene: &Scene, pane: Rect, scale: i8, target: Tile) -> Self {
        let rows = Self::rows_a_block(scale);
        let span = Self::tiles_a_block(scale);
        let axis = |size: i32, room: u16, origin: i32, target: i32| {
            let blocks = (size + span - 1) / span;
            let target = target / span;
            let shown = blocks.min(room.into());
            let origin = origin / span;
            let margin = (shown / 5).min(4);
            let stays = (origin + margin..origin + shown - margin).contains(&target);
            (shown as u16, (if stays { origin } else { target - shown / 2 }).clamp(0, blocks - shown) * span)
        };
        let (across, x) = axis(scene.width, pane.width / (2 * rows), self.origin.x, target.x);
        let (down, y) = axis(scene.height, pane.height / rows, self.origin.y, target.y);
        let (width, height) = (across * 2 * rows, down * rows);
        let area =
            Rect::new(pane.x + (pane.width - width) / 2, pane.y + (pane.height - height) / 2, width, height);
        Self { area, scale, origin: Tile::new(x, y) }
    }

    pub fn span(self) -> i32 {
        Self::tiles_a_block(self.scale)
    }

    /// The cells of the block that holds a tile, if it is on screen.
    pub fn block(self, tile: Tile) -> Option<Rect> {
        let rows = Self::rows_a_block(self.scale);
        let cell = |along: i32, size: u16| {
            u16::try_from(along.div_euclid(self.span()).checked_mul(size.into())?).ok()
        };
        let (x, y) = (
            cell(tile.x.checked_sub(self.origin.x)?, 2 * rows)?,
            cell(tile.y.checked_sub(self.origin.y)?, rows)?,
        );
        (x < self.area.width && y < self.area.height)
            .then(|| Rect::new(self.area.x + x, self.area.y + y, 2 * rows, rows))
    }

    /// The two cells in which something at a point is drawn.
    pub fn spot(self, at: Point) -> Option<Rect> {
        let block = self.block(at.tile())?;
        // A body that moves from tile to tile sits in the middle of its own.
        let within = |along: f32, room: u16| {
            if along.fract() == 0.0 { room / 2 } else { (along.fract() * f32::from(room + 1)) as u16 }
        };
        Some(Rect::new(
            block.x + within(at.x, block.width - 2),
            block.y + within(at.y, block.height - 1),
            2,
            1,
        ))
    }

    /// The one cell that holds a point, for bodies that move freely.
    pub fn cell(self, at: Point) -> Option<Rect> {
        let block = self.block(at.tile())?;
        let span = self.span() as f32;
        let within =
            |along: f32, room: u16| (((along / span).fract() * f32::from(room)) as u16).min(room - 1);
        Some(Rect::new(block.x + within(at.x, block.width), block.y + within(at.y, block.height), 1, 1))
    }

    /// The first tile of the block at a cell.
    pub fn tile_at(self, at: Position) -> Tile {
        let rows = Self::rows_a_block(self.scale);
        let (x, y) = (at.x.saturating_sub(self.area.x) / (2 * rows), at.y.saturating_sub(self.area.y) / rows);
        Tile::new(self.origin.x + i32::from(x) * self.span(), self.origin.y + i32::from(y) * self.span())
    }

    /// The first tile of each block on screen.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        let area = self.area;
        let rows = usize::from(Self::rows_a_block(self.scale));
        let row = move |y| {
            (area.left()..area.right()).step_by(2 * rows).map(move |x| self.tile_at(Position::new(x, y)))
        };
        (area.top()..area.bottom()).step_by(rows).flat_map(row)
    }
}
