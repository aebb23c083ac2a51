//! The legend of a map, made from the looks that are on screen.

use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{DIM, Theme, ink, style};
use super::super::super::widgets::{flow, pad};
use crate::engine::{Look, Texture, printable};

const GAP: &str = "  ";

/// Where there is no room for all entries, the later kinds go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Focus,
    /// What the focus agent has in mind.
    Intent,
    Thing,
    Overlay,
    Ground,
}

#[derive(Clone)]
struct Entry {
    kind: Kind,
    name: String,
    sample: Vec<Span<'static>>,
}

#[derive(Clone, Default)]
pub struct Legend {
    entries: Vec<Entry>,
    ground: Vec<Look>,
}

fn sample(look: Look, theme: &Theme) -> Span<'static> {
    let (glyph, style) = theme.glyph(look);
    match look.surface.filter(|_| theme.has_surfaces()) {
        Some(surface) => Span::styled(glyph, style.bg(ink(surface))),
        None => Span::styled(glyph.trim_end().to_owned(), style),
    }
}

impl Legend {
    fn has(&self, name: &str) -> bool {
        name.is_empty() || self.entries.iter().any(|entry| entry.name == name)
    }

    /// The first sample of each name stays, unless the focus agent has that name.
    pub fn note(&mut self, kind: Kind, name: &str, sample: impl IntoIterator<Item = Span<'static>>) {
        self.entries.retain(|entry| kind != Kind::Focus || entry.name != name);
        if !self.has(name) {
            self.entries.push(Entry { kind, name: name.to_owned(), sample: sample.into_iter().collect() });
        }
    }

    pub fn note_sign(&mut self, name: &str, sign: &str, style: Style) {
        self.note(Kind::Overlay, name, [Span::styled(sign.to_owned(), style)]);
    }

    pub fn note_look(&mut self, kind: Kind, look: Look, theme: &Theme) {
        self.note(kind, look.name, [sample(look, theme)]);
    }

    pub fn note_tint(&mut self, look: Look, colour: Color, has_glyph: bool) {
        self.note_sign(look.name, if has_glyph { look.glyph } else { "  " }, style(look.palette).bg(colour));
    }

    pub fn note_line(&mut self, kind: Kind, name: &str, look: Look, theme: &Theme) {
        let sign = if theme.unicode { "⠤⠒".into() } else { theme.glyph(look).0 };
        self.note(kind, name, [Span::styled(sign.trim_end().to_owned(), style(look.palette))]);
    }

    pub fn note_ground(&mut self, look: Look) {
        if !self.ground.contains(&look) {
            self.ground.push(look);
        }
    }

    /// Makes entries of the ground, in the order in which the world declares its looks.
    pub fn close(&mut self, declared: &[Look], theme: &Theme) {
        let mut ground = std::mem::take(&mut self.ground);
        ground.sort_by_key(|look| declared.iter().position(|other| other == look));
        for alike in Look::legend(&ground) {
            // A scale of shades is shown whole. One sample does for the variants of anything else.
            let mut scale: Vec<Look> =
                declared.iter().copied().filter(|look| look.name == alike[0].name).collect();
            scale.dedup_by_key(|look| look.surface);
            let shown = if scale.len() > 1 { &scale } else { &alike[..1] };
            let is_a_thing = matches!(alike[0].texture, Texture::Landmark | Texture::Detail);
            let samples: Vec<Span<'_>> = shown.iter().map(|&look| sample(look, theme)).collect();
            if samples[0].width() > 0 {
                self.note(if is_a_thing { Kind::Thing } else { Kind::Ground }, alike[0].name, samples);
            }
        }
        self.entries.sort_by_key(|entry| entry.kind);
    }

    /// Entries that do not fit are left to `:legend`.
    pub fn lines(&self, width: u16, most_rows: u16) -> Vec<Line<'static>> {
        let item = |entry: &Entry| {
            [&entry.sample[..], &[Span::raw(format!(" {}", printable(&entry.name)))]].concat()
        };
        let first = |count: usize| {
            let more = (count < self.entries.len()).then(|| vec![Span::styled("…", DIM)]);
            flow(self.entries[..count].iter().map(item).chain(more), GAP, width)
        };
        (1..=self.entries.len())
            .rev()
            .map(first)
            .find(|lines| lines.len() <= most_rows.into())
            .unwrap_or_default()
    }

    /// A line for each entry.
    pub fn list(&self) -> Vec<Line<'static>> {
        let width = |entry: &Entry| entry.sample.iter().map(Span::width).sum::<usize>();
        let widest = self.entries.iter().map(width).max().unwrap_or(0);
        let line = |entry: &Entry| {
            let name = pad("", widest + GAP.width() - width(entry)) + &printable(&entry.name);
            entry.sample.iter().cloned().chain([Span::raw(name)]).collect()
        };
        self.entries.iter().map(line).collect()
    }

    /// The same with every look that the world declares, on screen or not.
    pub fn completed(mut self, declared: &[Look], theme: &Theme) -> Self {
        self.ground = declared.to_vec();
        self.close(declared, theme);
        self
    }
}

/// The glyphs and the name of each entry, for printing.
pub fn entries(looks: &[Look], theme: &Theme) -> Vec<(String, &'static str)> {
    let glyphs = |entry: &[Look]| {
        let mut glyphs: Vec<String> = Vec::new();
        for glyph in entry.iter().map(|&look| theme.glyph(look).0.trim_end().to_owned()) {
            glyphs.extend((!glyphs.contains(&glyph)).then_some(glyph));
        }
        glyphs.join(" ")
    };
    Look::legend(looks).map(|entry| (glyphs(entry), entry[0].name)).collect()
}
