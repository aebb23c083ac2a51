//! Which part of the map is on screen, and how large.

use std::ops::Range;

use ratatui::layout::{Position, Rect, Size};

use super::super::super::Theme;
use crate::engine::{Framing, Point, Scene, Tile};

/// The columns that a tile takes at each step of zooming by hand.
const LADDER: [f32; 13] =
    [1.0 / 128.0, 1.0 / 64.0, 1.0 / 32.0, 0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 6.0, 8.0, 12.0];
/// The columns of a glyph, and so of the smallest tile that shows one whole.
const GLYPH: f32 = 2.0;
const LARGEST_TILE: f32 = 10.0;
/// A field that would be drawn smaller than this scrolls instead.
const SMALLEST_FIELD: f32 = 0.3;
/// The labels of a larger picture would drift apart.
const LARGEST_PICTURE: f32 = 3.5;
const WIDEST_CHART_TILE: f32 = 3.0;

/// The cells that a tile takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub columns: f32,
    pub rows: f32,
}

impl Default for Scale {
    fn default() -> Self {
        Self::square(GLYPH)
    }
}

impl Scale {
    /// A cell is twice as tall as it is wide.
    fn square(columns: f32) -> Self {
        Self { columns, rows: columns / 2.0 }
    }

    /// The largest that shows the whole map, or else the usual one for a map that scrolls.
    pub fn fitting(scene: &Scene, room: Size, theme: &Theme) -> Self {
        let across = f32::from(room.width) / scene.width.max(1) as f32;
        let whole = across.min(2.0 * f32::from(room.height) / scene.height.max(1) as f32);
        let step = if theme.has_half_blocks() { 1.0 } else { GLYPH };
        match scene.framing {
            Framing::Tiles => Self::square(((whole / step).floor() * step).clamp(GLYPH, LARGEST_TILE)),
            Framing::Field if whole < SMALLEST_FIELD => Self::square(1.0),
            Framing::Field => Self::square(whole),
            Framing::Picture => Self::square(whole.clamp(LADDER[0], LARGEST_PICTURE)),
            Framing::Chart => Self { columns: across.floor().clamp(1.0, WIDEST_CHART_TILE), rows: 1.0 },
        }
    }

    pub fn larger(self) -> Self {
        LADDER.into_iter().find(|&columns| columns > self.columns).map_or(self, Self::square)
    }

    pub fn smaller(self) -> Self {
        LADDER.into_iter().rfind(|&columns| columns < self.columns).map_or(self, Self::square)
    }

    /// The cells that a map takes, up to the room for it.
    pub fn size(self, scene: &Scene, room: Size) -> Size {
        let cells = |tiles: i32, each: f32| (tiles as f32 * each - 0.01).ceil() as u16;
        Size::new(
            cells(scene.width, self.columns).min(room.width),
            cells(scene.height, self.rows).min(room.height),
        )
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    /// The part of the pane that the map fills.
    pub area: Rect,
    pub scale: Scale,
    framing: Framing,
    /// The point at the top left.
    origin: Point,
}

/// A body that moves from tile to tile is in the middle of its own.
pub fn centred(at: Point) -> Point {
    if at == at.tile().into() { at.tile().centre() } else { at }
}

impl Camera {
    /// Keeps `target` in view. It moves only when that nears an edge, since a scroll redraws every cell.
    pub fn aimed(self, scene: &Scene, pane: Rect, scale: Scale, target: Point) -> Self {
        let size = scale.size(scene, pane.as_size());
        let axis = |tiles: i32, shown: f32, origin: f32, target: f32| {
            let margin = (shown / 5.0).min(6.0);
            let stays = (origin + margin..origin + shown - margin).contains(&target);
            let wanted = if stays { origin } else { (target - shown / 2.0).floor() };
            wanted.min((tiles as f32 - shown - 0.01).ceil()).max(0.0)
        };
        let x = axis(scene.width, f32::from(size.width) / scale.columns, self.origin.x, target.x);
        let y = axis(scene.height, f32::from(size.height) / scale.rows, self.origin.y, target.y);
        let corner =
            Position::new(pane.x + (pane.width - size.width) / 2, pane.y + (pane.height - size.height) / 2);
        Self { area: (corner, size).into(), scale, framing: scene.framing, origin: Point::new(x, y) }
    }

    /// Whether each tile has room for a glyph of its own.
    pub fn shows_tiles(self) -> bool {
        self.scale.columns >= GLYPH
    }

    /// The tiles that one step of a cursor covers.
    pub fn stride(self) -> i32 {
        (1.0 / self.scale.rows).ceil() as i32
    }

    /// A point in cells from the top left of the area.
    pub fn project(self, at: Point) -> Point {
        Point::new((at.x - self.origin.x) * self.scale.columns, (at.y - self.origin.y) * self.scale.rows)
    }

    pub fn unproject(self, cells: Point) -> Point {
        self.origin + Point::new(cells.x / self.scale.columns, cells.y / self.scale.rows)
    }

    /// The cell that holds a point, if that is on screen.
    pub fn cell(self, at: Point) -> Option<Position> {
        let Tile { x, y } = self.project(at).tile();
        let x = u16::try_from(x).ok().filter(|&x| x < self.area.width)?;
        let y = u16::try_from(y).ok().filter(|&y| y < self.area.height)?;
        Some(Position::new(self.area.x + x, self.area.y + y))
    }

    /// The cells that lie wholly within a tile, if there are any on screen.
    fn block(self, tile: Tile) -> Option<Rect> {
        let start = self.project(tile.into());
        let whole = |start: f32, length: f32, room: u16| -> Range<u16> {
            (start - 0.01).ceil() as u16..((start + length + 0.01) as u16).min(room)
        };
        let columns = whole(start.x, self.scale.columns, self.area.width);
        let rows = whole(start.y, self.scale.rows, self.area.height);
        let place = || {
            Rect::new(
                self.area.x + columns.start,
                self.area.y + rows.start,
                columns.len() as u16,
                rows.len() as u16,
            )
        };
        (!columns.is_empty() && !rows.is_empty()).then(place)
    }

    /// The block that a body fills, on a map whose bodies keep to tiles.
    pub fn tile_block(self, at: Point) -> Option<Rect> {
        self.block(at.tile()).filter(|_| self.framing == Framing::Tiles && self.shows_tiles())
    }

    /// Where the glyph of something at a point starts.
    pub fn spot(self, at: Point) -> Option<Position> {
        let cell = self.cell(if self.framing == Framing::Picture { at } else { centred(at) })?;
        let within = |block: Rect| {
            let x = cell.x.saturating_sub(1).min(block.right().saturating_sub(2)).max(block.x);
            Position::new(x, cell.y.clamp(block.y, block.bottom() - 1))
        };
        Some(self.tile_block(at).map_or(cell, within))
    }

    /// The cell of the edge that is nearest to a point off screen.
    pub fn edge_toward(self, at: Point) -> Position {
        let cells = self.project(at);
        let x = (cells.x as u16).min(self.area.width.saturating_sub(3));
        let y = (cells.y as u16).min(self.area.height.saturating_sub(1));
        Position::new(self.area.x + x, self.area.y + y)
    }

    /// The point in the middle of a cell.
    pub fn point_at(self, at: Position) -> Point {
        let cells =
            Point::new(at.x.saturating_sub(self.area.x).into(), at.y.saturating_sub(self.area.y).into());
        self.unproject(cells + Point::new(0.5, 0.5))
    }

    /// The tiles on screen, unless they are too small to tell apart.
    pub fn tiles(self, scene: &Scene) -> impl Iterator<Item = Tile> + use<> {
        let first = self.origin.tile();
        let end = self.unproject(Point::new(self.area.width.into(), self.area.height.into()));
        let columns = first.x..(end.x.ceil() as i32).min(scene.width);
        let rows =
            if self.scale.columns < 1.0 { 0..0 } else { first.y..(end.y.ceil() as i32).min(scene.height) };
        rows.flat_map(move |y| columns.clone().map(move |x| Tile::new(x, y)))
    }
}
