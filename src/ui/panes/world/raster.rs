//! The surfaces of a map, as pixels. A cell holds two, one above the other.

use std::ops::Range;

use ratatui::layout::Position;
use ratatui::style::Color;

use super::super::super::theme::{Theme, ink};
use super::camera::Camera;
use crate::engine::{Look, Palette, Patch, Point, Scene, Texture, Tile, World};

/// The most tiles along each side of a pixel that are looked at, on a map drawn small.
const SAMPLES: i32 = 4;

#[derive(Clone, Copy)]
pub struct Pixel {
    pub look: Look,
    pub colour: Color,
}

pub struct Raster {
    camera: Camera,
    pixels: Vec<Pixel>,
}

/// What stands for a square of tiles: anything notable, else walls if it has many, else its first open ground.
fn summary(world: &dyn World, middle: Point, span: f32) -> Look {
    let count = (span.ceil() as i32).min(SAMPLES);
    let offset = |step: i32| ((step as f32 + 0.5) / count as f32 - 0.5) * span;
    let at = |index: i32| middle + Point::new(offset(index % count), offset(index / count));
    let looks: Vec<Look> = (0..count * count).map(|index| world.tile(at(index).tile())).collect();
    let walls = looks.iter().filter(|look| look.texture == Texture::Solid).count();
    let rank = |look: &Look| match look.texture {
        Texture::Landmark | Texture::Barrier => 0,
        Texture::Solid if 2 * walls >= looks.len() => 1,
        Texture::Solid | Texture::Detail => 3,
        _ => 2,
    };
    looks.iter().copied().min_by_key(rank).unwrap_or(Look::VOID)
}

impl Raster {
    pub fn of_the_ground(camera: Camera, world: &dyn World, scene: &Scene) -> Self {
        let mut raster = Self { camera, pixels: Vec::new() };
        let span = 1.0 / camera.scale.columns;
        for y in 0..2 * usize::from(camera.area.height) {
            for x in 0..usize::from(camera.area.width) {
                let at = raster.middle(x, y);
                let look = if span > 1.0 { summary(world, at, span) } else { world.tile(at.tile()) };
                let surface = look.surface.or(scene.surface).unwrap_or(Palette::Paper);
                raster.pixels.push(Pixel { look, colour: ink(surface) });
            }
        }
        raster
    }

    fn middle(&self, x: usize, y: usize) -> Point {
        self.camera.unproject(Point::new(x as f32 + 0.5, (y as f32 + 0.5) / 2.0))
    }

    fn index(&self, x: usize, y: usize) -> usize {
        y * usize::from(self.camera.area.width) + x
    }

    /// The pixels whose middles lie between two corners.
    fn between(&self, low: Point, high: Point) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [low, high] = [low, high].map(|corner| self.camera.project(corner));
        let range = |from: f32, to: f32, room: u16| -> Range<usize> {
            (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(room.into())
        };
        let columns = range(low.x, high.x, self.camera.area.width);
        let rows = range(2.0 * low.y, 2.0 * high.y, self.camera.area.height.saturating_mul(2));
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    pub fn fill(&mut self, patch: &Patch) {
        let corner = |pick: fn(f32, f32) -> f32| {
            patch
                .corners
                .iter()
                .copied()
                .reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)))
                .unwrap_or_default()
        };
        let colour = ink(patch.look.surface.unwrap_or(patch.look.palette));
        for (x, y) in self.between(corner(f32::min), corner(f32::max)) {
            if patch.contains(self.middle(x, y)) {
                let index = self.index(x, y);
                self.pixels[index] = Pixel { look: patch.look, colour };
            }
        }
    }

    /// Returns the colour that the tile comes to, if it is on screen.
    pub fn tint(&mut self, tile: Tile, tint: Palette, share: f32, theme: &Theme) -> Option<Color> {
        let mut colour = None;
        for (x, y) in self.between(tile.into(), Point::from(tile) + Point::new(1.0, 1.0)) {
            let index = self.index(x, y);
            let pixel = &mut self.pixels[index];
            pixel.colour = *colour.get_or_insert_with(|| theme.tinted(pixel.colour, tint, share));
        }
        colour
    }

    /// The upper and the lower pixel of a cell of the map.
    pub fn halves(&self, cell: Position) -> [Pixel; 2] {
        let x = usize::from(cell.x - self.camera.area.x);
        let y = 2 * usize::from(cell.y - self.camera.area.y);
        [y, y + 1].map(|y| self.pixels[self.index(x, y)])
    }

    /// The pixel that stands for a cell that cannot show both. Thin walls must not vanish.
    pub fn whole(&self, cell: Position) -> Pixel {
        let [upper, lower] = self.halves(cell);
        let stands_out = |pixel: Pixel| {
            matches!(pixel.look.texture, Texture::Solid | Texture::Barrier | Texture::Landmark)
        };
        if stands_out(lower) && !stands_out(upper) { lower } else { upper }
    }

    /// The pixel behind a glyph, which belongs to something that does not stand in a wall.
    pub fn behind(&self, cell: Position) -> Pixel {
        let [upper, lower] = self.halves(cell);
        if matches!(upper.look.texture, Texture::Solid | Texture::Barrier) { lower } else { upper }
    }
}
