//! How things appear on a map. A world says what each thing is, and the theme picks the colours.

use super::Palette;

/// How a look covers its tile, and what may be drawn over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    /// A mark replaces it.
    Backdrop,
    /// A mark replaces it, and trails show on it.
    Floor,
    /// A mark tints it.
    Terrain,
    /// It fills its tile, and a mark tints it.
    Paving,
    /// It fills its tile, and a small map shades by its share.
    Solid,
    /// It fills its tile, and shows however small the map.
    Barrier,
    /// It shows however small the map.
    Landmark,
    /// A small map may leave it out.
    Detail,
}

/// The appearance of one kind of thing, and its name in the legend.
///
/// A tile is two columns wide, so a glyph is one character or two. Make looks differ by glyph as well as by
/// colour. For a name or a glyph from a file, see [`intern`](crate::intern).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub(crate) name: &'static str,
    pub(crate) glyph: &'static str,
    pub(crate) ascii: Option<&'static str>,
    pub(crate) palette: Palette,
    pub(crate) texture: Texture,
    /// The background of its tile, in a theme that has backgrounds. For a mark it is a tint.
    pub(crate) surface: Option<Palette>,
    /// The glyph in such a theme, if that is another.
    pub(crate) on_surface: Option<&'static str>,
    /// Two rows of four columns, for a large tile. `__` stands for the glyph and its badge.
    pub(crate) large: Option<&'static [&'static str; 2]>,
}

impl Look {
    /// Nothing at all. It needs no place in [`Drawing::looks`](super::Drawing::looks).
    pub(crate) const VOID: Self = Self::new("", "  ", Palette::Plain).with(Texture::Backdrop);
    /// Open ground, on which an agent's trail shows.
    pub const FLOOR: Self =
        Self::new("floor", "· ", Palette::Faint).with(Texture::Floor).shaded(Palette::Floor);
    /// Something that fills its tile.
    pub const WALL: Self = Self::new("wall", "██", Palette::Faint).with(Texture::Solid).shaded(Palette::Wall);
    /// The main agent.
    pub const AGENT: Self = Self::new("agent", "@ ", Palette::Highlight);
    pub(crate) const SENSED: Self = Self::new("sensed", "∘ ", Palette::Accent).shaded(Palette::Sight);

    /// A thing that stands on a tile or moves over the map.
    pub const fn new(name: &'static str, glyph: &'static str, palette: Palette) -> Self {
        Self {
            name,
            glyph,
            ascii: None,
            palette,
            texture: Texture::Landmark,
            surface: None,
            on_surface: None,
            large: None,
        }
    }

    /// The same under another name.
    #[must_use]
    pub const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The same with another glyph and colour, as for a second kind of wall or floor.
    #[must_use]
    pub const fn drawn(self, glyph: &'static str, palette: Palette) -> Self {
        Self { glyph, ascii: None, palette, on_surface: None, ..self }
    }

    /// The glyph for a terminal that has no Unicode.
    #[must_use]
    pub const fn or_ascii(self, glyph: &'static str) -> Self {
        Self { ascii: Some(glyph), ..self }
    }

    /// The same on a coloured background, in the themes that have those.
    #[must_use]
    pub const fn on(self, surface: Palette) -> Self {
        Self { surface: Some(surface), ..self }
    }

    /// The same as a coloured background alone. Its glyph shows only in a theme without backgrounds.
    #[must_use]
    pub const fn shaded(self, surface: Palette) -> Self {
        self.on(surface).in_colour("  ")
    }

    /// The glyph for a theme that has backgrounds.
    #[must_use]
    pub(crate) const fn in_colour(self, glyph: &'static str) -> Self {
        Self { on_surface: Some(glyph), ..self }
    }

    #[must_use]
    pub(crate) const fn when_large(self, rows: &'static [&'static str; 2]) -> Self {
        Self { large: Some(rows), ..self }
    }

    /// A surface that fills a tile or a [`Patch`](super::Patch). `glyph` stands for it where there are no backgrounds.
    pub(crate) const fn area(name: &'static str, glyph: &'static str, surface: Palette) -> Self {
        Self::new(name, glyph, Palette::Faint).with(Texture::Paving).shaded(surface)
    }

    #[must_use]
    pub(crate) const fn with(self, texture: Texture) -> Self {
        Self { texture, ..self }
    }

    pub(crate) fn fills_its_tile(self) -> bool {
        matches!(self.texture, Texture::Solid | Texture::Barrier | Texture::Paving)
    }

    /// The entries of a legend: neighbouring looks of one name share an entry.
    pub(crate) fn legend(looks: &[Self]) -> impl Iterator<Item = &[Self]> {
        looks.chunk_by(|a, b| a.name == b.name).filter(|entry| !entry[0].name.is_empty())
    }
}
