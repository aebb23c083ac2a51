//! A map whose surfaces have been laid, and the ways to draw on it: glyphs, lines, labels and sprites.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::super::super::theme::{BOLD, CHIP, PLAIN, Theme, style};
use super::super::super::widgets::clip;
use super::camera::Camera;
use super::legend::{Kind, Legend};
use super::raster::Raster;
use crate::engine::{Anchor, Label, Look, Palette, Point, Scene, Sprite, Texture, Tile, printable};

const BRAILLE: u32 = 0x2800;
/// The bit of each dot of a Braille cell, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
/// A longer segment runs far off screen, and may be drawn with gaps.
const MOST_DOTS: f32 = 2000.0;
/// The rim of a token, round the two columns of its glyph.
const TOKEN: [&str; 3] = ["▗▄▄▖", "▐__▌", "▝▀▀▘"];

pub struct Sheet<'a> {
    buf: &'a mut Buffer,
    pub camera: Camera,
    pub theme: &'a Theme,
    pub legend: Legend,
    raster: Raster,
    /// Where the labels are.
    taken: Vec<Rect>,
}

impl<'a> Sheet<'a> {
    pub fn new(
        buf: &'a mut Buffer,
        camera: Camera,
        theme: &'a Theme,
        raster: Raster,
        legend: Legend,
        scene: &Scene,
    ) -> Self {
        let mut sheet = Self { buf, camera, theme, legend, raster, taken: Vec::new() };
        camera.area.positions().for_each(|cell| sheet.lay_surface(cell));
        if camera.shows_tiles() {
            camera.tiles(scene).for_each(|tile| sheet.lay_glyph(tile.into()));
        }
        sheet
    }

    fn lay_surface(&mut self, at: Position) {
        let [upper, lower] = self.raster.halves(at);
        let pixel = self.raster.whole(at);
        self.legend.note_ground(pixel.look);
        let cell = &mut self.buf[at];
        cell.reset();
        if self.theme.has_half_blocks()
            && upper.colour != lower.colour
            && (pixel.look.texture != Texture::Landmark || self.camera.shows_tiles())
        {
            cell.set_char('▀').set_fg(upper.colour).set_bg(lower.colour);
            return;
        }
        cell.set_bg(pixel.colour);
        if pixel.look.fills_its_tile() || !self.camera.shows_tiles() {
            let (text, style) = self.theme.glyph(pixel.look);
            let column =
                if pixel.look.texture == Texture::Landmark { 0 } else { (at.x - self.camera.area.x) % 2 };
            let glyph = text.chars().cycle().nth(column.into()).unwrap_or(' ');
            let starts_a_wide_glyph =
                glyph.width() == Some(2) && column == 0 && at.x + 1 < self.camera.area.right();
            cell.set_char(if glyph.width() == Some(1) || starts_a_wide_glyph { glyph } else { ' ' })
                .set_style(style);
        }
    }

    fn lay_glyph(&mut self, at: Point) {
        let Some(spot) = self.camera.spot(at) else { return };
        match self.raster.whole(spot).look {
            look if look.fills_its_tile() => {}
            look if look.texture == Texture::Landmark => self.sprite(&Sprite::new(at, look), None),
            look => self.glyph(at, look),
        }
    }

    /// Text over the surfaces. Spaces leave their cells alone, unless the style has a background.
    pub fn stamp(&mut self, start: Position, text: &str, style: Style) {
        let area = self.camera.area;
        let is_opaque = style.add_modifier.contains(CHIP.add_modifier);
        let mut at = start;
        for glyph in printable(text).chars() {
            let width = glyph.width().unwrap_or(0) as u16;
            if width > 0 && area.contains(at) && at.x + width <= area.right() && (glyph != ' ' || is_opaque) {
                let colour = self.raster.behind(at).colour;
                self.buf[at].reset();
                self.buf[at].set_char(glyph).set_bg(colour).set_style(style);
            }
            at.x = at.x.saturating_add(width);
        }
    }

    pub fn stamp_at(&mut self, at: Point, text: &str, style: Style) {
        self.camera.spot(at).into_iter().for_each(|spot| self.stamp(spot, text, style));
    }

    /// A sign in the second column of a tile, beside whatever is there.
    pub fn stamp_beside(&mut self, at: Point, sign: &str, style: Style) {
        self.camera
            .spot(at)
            .into_iter()
            .for_each(|spot| self.stamp(Position { x: spot.x + 1, ..spot }, sign, style));
    }

    pub fn glyph(&mut self, at: Point, look: Look) {
        let (text, style) = self.theme.glyph(look);
        self.stamp_at(at, &text, style);
    }

    /// What lies under a point, if that is on screen.
    pub fn ground(&self, at: Point) -> Option<Look> {
        self.camera.spot(at).map(|spot| self.raster.whole(spot).look)
    }

    /// One dot of a line, given in cells. Returns whether it shows.
    fn dot(&mut self, cells: Point, look: Look) -> bool {
        let Some(at) = self.camera.cell(self.camera.unproject(cells)) else { return false };
        // On a map of tiles, a diagonal would nick the corners of walls.
        let is_an_edge = self.buf[at].symbol() == "▀" || self.raster.whole(at).look.texture == Texture::Solid;
        let is_split = is_an_edge && self.camera.tile_block(self.camera.point_at(at)).is_some();
        if is_split || matches!(self.raster.whole(at).look.texture, Texture::Landmark | Texture::Detail) {
            return false;
        }
        let code = self.buf[at].symbol().chars().next().map_or(0, u32::from);
        let earlier = if code & !0xff == BRAILLE { code } else { BRAILLE };
        let dot = DOTS[(cells.y.fract() * 4.0) as usize % 4][(cells.x.fract() * 2.0) as usize % 2];
        let braille = char::from_u32(earlier | dot).filter(|_| self.theme.unicode);
        let text = braille.map_or_else(|| self.theme.glyph(look).0.trim_end().to_owned(), String::from);
        self.stamp(at, &text, style(look.palette));
        true
    }

    pub fn line(&mut self, points: &[Point], look: Look) {
        let mut shows = false;
        for (&to, &from) in points.iter().zip(points.iter().take(1).chain(points)) {
            let [from, to] = [from, to].map(|at| self.camera.project(at));
            let dots =
                (2.0 * (to.x - from.x).abs()).max(4.0 * (to.y - from.y).abs()).ceil().clamp(1.0, MOST_DOTS);
            for step in 0..=dots as u16 {
                shows |= self.dot(from + (to - from) * (f32::from(step) / dots), look);
            }
        }
        if shows {
            self.legend.note_line(Kind::Overlay, look.name, look, self.theme);
        }
    }

    /// A thin wall, along the right or the lower side of the first tile.
    pub fn fence(&mut self, [first, second]: [Tile; 2]) {
        let Some(block) = self.camera.tile_block(first.into()) else { return };
        let (side, glyph) = if first.y == second.y {
            (block.columns().next_back(), "▕")
        } else {
            (block.rows().next_back(), "▁")
        };
        for at in side
            .iter()
            .flat_map(|side| side.positions())
            .filter(|&at| self.camera.area.contains(at))
            .collect::<Vec<_>>()
        {
            if first.y == second.y || ["·", " "].contains(&self.buf[at].symbol()) {
                self.stamp(at, glyph, style(Palette::Paint).patch(BOLD));
            }
        }
        self.legend.note_sign("fence", "▕", style(Palette::Paint));
    }

    /// A label that would cover another moves down.
    pub fn label(&mut self, label: &Label) {
        let area = self.camera.area;
        let Some(cell) = self.camera.cell(label.at) else { return };
        let is_centred = label.anchor == Anchor::Middle;
        let text = clip(&label.text, if is_centred { area.width } else { area.right() - cell.x }.into());
        let width = text.width() as u16;
        let x = if is_centred {
            cell.x.saturating_sub(width / 2).clamp(area.x, area.right() - width)
        } else {
            cell.x
        };
        let mut places = (cell.y..area.bottom()).take(3).map(|y| Rect::new(x, y, width, 1));
        let Some(place) = places.find(|place| self.taken.iter().all(|other| !other.intersects(*place)))
        else {
            return;
        };
        self.taken.push(place);
        for at in place.positions() {
            let colour = self.raster.behind(at).colour;
            self.buf[at].reset();
            self.buf[at].set_bg(colour);
        }
        self.stamp(place.as_position(), &text, style(label.palette));
    }

    /// Keeps later labels off a sprite.
    pub fn reserve(&mut self, sprite: &Sprite) {
        self.taken.extend(self.camera.spot(sprite.at).map(|spot| Rect::new(spot.x, spot.y, 1, 1)));
    }

    /// A name on the row above a sprite, or else on the row below. It is left out where other labels have both.
    pub fn tag(&mut self, sprite: &Sprite, text: &str, style: Style) {
        let area = self.camera.area;
        let Some(spot) = self.camera.spot(sprite.at) else { return };
        let block = self.large_block(sprite).unwrap_or(Rect::new(spot.x, spot.y, 1, 1));
        let width = (text.width() as u16).min(area.width);
        let x = (spot.x + 1).saturating_sub(width / 2).clamp(area.x, area.right() - width);
        let rows = block.y.checked_sub(1).into_iter().chain([block.bottom()]);
        let is_free = |place: &Rect| {
            area.contains(place.as_position()) && self.taken.iter().all(|other| !other.intersects(*place))
        };
        if let Some(place) = rows.map(|y| Rect::new(x, y, width, 1)).find(is_free) {
            self.taken.push(place);
            self.stamp(place.as_position(), text, style);
        }
    }

    /// Rows of four columns in the middle of a block, with `__` for a glyph.
    fn picture(&mut self, block: Rect, rows: &[&str], glyph: &str, style: Style) {
        let x = block.x + (block.width - 4) / 2;
        let top = block.y + (block.height - rows.len() as u16).div_ceil(2);
        for (y, row) in (top..).zip(rows) {
            self.stamp(Position::new(x, y), row, style);
            if row.contains("__") {
                self.stamp(Position::new(x + 1, y), glyph, style.patch(CHIP).patch(BOLD));
            }
        }
    }

    /// The block of a sprite that has room for more than a glyph.
    pub fn large_block(&self, sprite: &Sprite) -> Option<Rect> {
        self.camera
            .tile_block(sprite.at)
            .filter(|block| block.width >= 4 && block.height >= 2 && self.theme.has_half_blocks())
    }

    /// `focus` is the style of the focus agent, which stands out as a chip.
    pub fn sprite(&mut self, sprite: &Sprite, focus: Option<Style>) {
        let (glyph, own) = self.theme.glyph(sprite.look);
        let style = own.patch(focus.unwrap_or(PLAIN));
        let badged = |glyph: &str| match sprite.badge {
            Some(badge) if glyph.ends_with(' ') => format!("{}{badge}", glyph.trim_end()),
            _ => glyph.to_owned(),
        };
        match (self.large_block(sprite), sprite.look.large) {
            (Some(block), Some(rows)) => self.picture(block, rows, &badged(sprite.look.glyph), style),
            (Some(block), None) if block.height >= 3 => self.picture(block, &TOKEN, &badged(&glyph), style),
            _ if focus.is_some() => {
                let glyph = badged(&glyph);
                let chip = if self.camera.shows_tiles() { &glyph } else { glyph.trim_end() };
                self.stamp_at(sprite.at, chip, style.patch(CHIP).patch(BOLD));
            }
            _ => self.stamp_at(sprite.at, &badged(&glyph), style),
        }
    }
}
