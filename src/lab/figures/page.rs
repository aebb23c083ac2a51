//! What figures with panels share: a title above, a grid of panels, and notes below.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, FONT, label};
use crate::engine::{Error, Result};

const MOST_PANELS: usize = 24;
/// In pixels.
const TITLE_HEIGHT: u32 = 36;
pub const PANEL_TITLE_HEIGHT: u32 = 28;
pub const LINE_HEIGHT: u32 = 22;
pub const INDENT: i32 = 78;
/// The mean width of a letter, as a share of the size of the font.
const LETTER_SHARE: f64 = 0.43;
pub const TEXT_SIZE: u32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Log,
}

pub struct Captions {
    /// With none, no room is left for it.
    pub title: String,
    pub across: String,
    pub up: String,
    pub notes: Vec<String>,
}

/// About how many letters of a size fit in so many pixels.
pub fn letters(pixels: u32, size: u32) -> usize {
    ((f64::from(pixels) / (f64::from(size) * LETTER_SHARE)) as usize).max(2)
}

/// Writes a text with its middle at a point, cut to a width.
pub fn centred(area: &Area<'_>, text: &str, at: (i32, i32), width: u32, style: TextStyle<'_>) -> Result<()> {
    let text = label(text, letters(width, style.font.get_size() as u32));
    area.draw_text(&text, &style.pos(Pos::new(HPos::Center, VPos::Center)), at).map_err(Error::new)
}

/// The rows and columns that so many panels are put in.
pub fn grid(panels: usize) -> Result<(usize, usize)> {
    Error::unless(
        (1..=MOST_PANELS).contains(&panels),
        format_args!("a figure has from 1 to {MOST_PANELS} panels, and this would have {panels}"),
    )?;
    let columns = if panels == 4 { 2 } else { panels.min(3) };
    Ok((panels.div_ceil(columns), columns))
}

impl Captions {
    fn title_height(&self) -> u32 {
        if self.title.is_empty() { 0 } else { TITLE_HEIGHT }
    }

    fn note_lines(&self, width: u32) -> Vec<String> {
        let room = letters(width - INDENT as u32 - 10, TEXT_SIZE - 1);
        self.notes
            .iter()
            .flat_map(|note| textwrap::wrap(note, room))
            .map(|line| label(&line, room + 1))
            .collect()
    }

    /// A figure with a body of this size between the title and the notes.
    pub fn svg(
        &self,
        (width, height): (u32, u32),
        draw: impl FnOnce(&Area<'_>) -> Result<()>,
    ) -> Result<String> {
        let notes = self.note_lines(width);
        let whole = self.title_height() + height + notes.len() as u32 * LINE_HEIGHT + 8;
        super::svg((width, whole), |root| {
            let (top, rest) = root.split_vertically(self.title_height());
            let (body, foot) = rest.split_vertically(height);
            if !self.title.is_empty() {
                centred(&top, &self.title, (width as i32 / 2, 20), width, (FONT, 22).into())?;
            }
            draw(&body)?;
            let write = |(line, y): (&String, i32)| {
                foot.draw(&Text::new(line.as_str(), (INDENT, y), (FONT, TEXT_SIZE - 1)))
            };
            notes.iter().zip((4..).step_by(LINE_HEIGHT as usize)).try_for_each(write).map_err(Error::new)
        })
    }
}
