//! What places are worth to a mind, as a heat map.

use ratatui::text::Span;

use super::super::super::theme::{DIM, PLAIN, Theme, ink};
use super::legend::{Kind, Legend};
use super::raster::Raster;
use super::sheet::Sheet;
use crate::engine::{Palette, Texture, Tile, figure};

/// Each level's colour, and its glyph in a theme that has no backgrounds.
const LEVELS: [(Palette, &str); 5] = [
    (Palette::Heat1, "."),
    (Palette::Heat2, ":"),
    (Palette::Heat3, "-"),
    (Palette::Heat4, "="),
    (Palette::Heat5, "+"),
];

/// Values that differ by more than this factor are shown on a linear scale.
const MOST_FACTOR: f64 = 1000.0;

pub struct Heat {
    values: Vec<(Tile, f64)>,
    low: f64,
    high: f64,
}

impl Heat {
    /// Nothing, unless some places are worth more than others.
    pub fn new(mut values: Vec<(Tile, f64)>) -> Option<Self> {
        values.retain(|(_, value)| value.is_finite());
        let low = values.iter().map(|(_, value)| *value).reduce(f64::min)?;
        let high = values.iter().map(|(_, value)| *value).reduce(f64::max)?;
        (low < high).then_some(Self { values, low, high })
    }

    fn levels(&self) -> impl Iterator<Item = (Tile, (Palette, &'static str))> {
        // A discounted payoff falls by a factor with each step, so equal factors get equal colours.
        let stretch = |value: f64| {
            if self.low > 0.0 && self.high < MOST_FACTOR * self.low { value.ln() } else { value }
        };
        let share =
            move |value: f64| (stretch(value) - stretch(self.low)) / (stretch(self.high) - stretch(self.low));
        let level = move |value: f64| (share(value) * LEVELS.len() as f64) as usize;
        self.values.iter().map(move |&(tile, value)| (tile, LEVELS[level(value).min(LEVELS.len() - 1)]))
    }

    fn name(&self) -> String {
        format!("value {} to {}", figure(self.low), figure(self.high))
    }

    pub fn tint(&self, raster: &mut Raster, legend: &mut Legend, theme: &Theme) {
        if theme.has_surfaces() {
            for (tile, (colour, _)) in self.levels() {
                raster.tint(tile, colour, 1.0, theme);
            }
            legend.note(
                Kind::Overlay,
                &self.name(),
                LEVELS.map(|(colour, _)| Span::styled(" ", PLAIN.bg(ink(colour)))),
            );
        }
    }

    /// For a theme that has no backgrounds.
    pub fn write(&self, sheet: &mut Sheet<'_>) {
        if sheet.theme.has_surfaces() || !sheet.camera.shows_tiles() {
            return;
        }
        for (tile, (_, glyph)) in self.levels() {
            if sheet.ground(tile.into()).is_some_and(|look| look.texture == Texture::Floor) {
                sheet.stamp_at(tile.into(), glyph, DIM);
            }
        }
        sheet.legend.note(Kind::Overlay, &self.name(), LEVELS.map(|(_, glyph)| Span::styled(glyph, DIM)));
    }
}
