//! Levels as plain text in some world's legend, the way that puzzle collections come.
//!
//! Each run of rows is a level, and the lines between are titles and comments. Rows may be ragged. They may be
//! run-length encoded, with a count before a letter and `|` between rows.

use super::KIND;
use super::game::{Game, check_levels};
use super::level::MOST_SIDE;
use super::setup::{Origin, Rows, Setup};
use crate::engine::{Error, Excerpt, Result};
use crate::questions::SetupText;

/// Fewer rows than this, with no start, are taken for the frame of a title.
const FEWEST_ROWS: usize = 3;

/// A reader for the levels of one world.
pub struct LevelText {
    setup: Setup,
    game: Game,
}

impl LevelText {
    /// `None` unless the setup is sound, and asks for it.
    pub fn of(setup: Excerpt<'_>) -> Option<Self> {
        let origin = Origin(setup);
        let setup = setup.parse::<Setup>().ok().filter(|setup| setup.level_text)?;
        Some(Self { game: Game::new(&setup, origin).ok()?, setup })
    }

    fn is_wall(&self, letter: char) -> bool {
        let walls = self.game.properties.obstacles - self.game.properties.removable;
        self.game.legend.letter(letter).is_some_and(|letter| letter.things.overlaps(walls))
    }

    fn has_start(&self, rows: &[&str]) -> bool {
        let is_start = |letter| self.game.legend.letter(letter).is_some_and(|letter| letter.start == Some(0));
        rows.iter().any(|row| row.chars().any(is_start))
    }

    /// A row with a slip of the finger in it is still a row, so that the slip can be pointed out.
    fn is_row(&self, line: &str) -> bool {
        let is_known = |letter: char| self.game.legend.letter(letter).is_some();
        let strangers = line.chars().filter(|&it| !is_known(it) && !it.is_ascii_digit() && it != '|').count();
        let is_walled =
            line.trim_start().starts_with(|it| self.is_wall(it)) && line.ends_with(|it| self.is_wall(it));
        line.chars().any(|letter| self.is_wall(letter))
            && line.ends_with(|it| is_known(it) || it == '|')
            && (strangers == 0 || is_walled && strangers <= 2)
    }

    fn blocks<'a>(&self, text: &'a str) -> Vec<Vec<&'a str>> {
        let uncommented = |line: &'a str| {
            line.split(|it| it == ';' && self.game.legend.letter(it).is_none())
                .next()
                .unwrap_or(line)
                .trim_end()
        };

        let lines: Vec<&str> = text.lines().map(uncommented).collect();
        let runs = lines.chunk_by(|a, b| self.is_row(a) && self.is_row(b)).filter(|run| self.is_row(run[0]));
        runs.filter(|run| run.len() >= FEWEST_ROWS || self.has_start(run)).map(<[_]>::to_vec).collect()
    }

    pub fn recognises(&self, text: &str) -> bool {
        let head = text.char_indices().nth(1 << 20).map_or(text, |(end, _)| &text[..end]);
        // The cut may fall within a count.
        self.blocks(head.trim_end_matches(|it: char| it.is_ascii_digit()))
            .iter()
            .any(|rows| self.has_start(rows))
    }

    /// The world's setup, with these levels in place of its own.
    pub fn read(&self, text: &str) -> Result<SetupText> {
        let whole = Excerpt::new(text);
        let mut levels = Vec::new();
        let mut tiles = 0;
        // Counts and padding make a short text large, so the limits are checked level by level.
        for lines in self.blocks(text) {
            let locate = |error| whole.part(lines[0]).locate(error);
            Error::unless(self.has_start(&lines), "this level has no start").map_err(locate)?;
            let rows = || lines.iter().flat_map(|line| line.split_terminator('|'));
            Error::unless(
                rows().count() <= MOST_SIDE,
                format_args!("the limit is {MOST_SIDE} rows in a level"),
            )
            .map_err(locate)?;
            let rows = rows().map(|row| self.expand(whole.part(row))).collect::<Result<_>>()?;
            let rows = self.padded(rows).map_err(locate)?;
            tiles += rows.iter().map(|row| row.chars().count()).sum::<usize>();
            levels.push(rows);
            check_levels(levels.len(), tiles).map_err(locate)?;
        }
        SetupText::new(KIND, &self.setup.with_levels(levels))
    }

    fn expand(&self, row: Excerpt<'_>) -> Result<String> {
        let mut letters = Vec::new();
        let mut count = 0;
        for (at, letter) in row.text.char_indices() {
            let fault = |cause: String| Err(row.part(&row.text[at..]).locate(Error::new(cause)));
            match (self.game.legend.letter(letter), letter.to_digit(10)) {
                _ if letters.len() + count.max(1) > MOST_SIDE => {
                    return fault(format!("the limit is {MOST_SIDE} tiles in a row"));
                }
                (Some(_), _) => {
                    letters.extend(std::iter::repeat_n(letter, std::mem::take(&mut count).max(1)))
                }
                (None, Some(digit)) => count = 10 * count + digit as usize,
                (None, None) => {
                    let known: String = self.game.legend.letters.iter().map(|known| known.letter).collect();
                    return fault(format!("a tile: expected one of `{known}`, found `{letter}`"));
                }
            }
        }
        Ok(letters.into_iter().collect())
    }

    fn padded(&self, rows: Rows) -> Result<Rows> {
        let floor = self.game.legend.letters.iter().find(|letter| letter.name == "floor");
        let floor = floor.ok_or_else(|| Error::new("the legend has no letter for floor"))?.letter;
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        Ok(rows.iter().map(|row| row.chars().chain(std::iter::repeat(floor)).take(width).collect()).collect())
    }
}
