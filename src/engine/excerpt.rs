//! A piece of a file's text that remembers where it lies, so that errors can name line and column.

use ron::extensions::Extensions;
use serde::Deserialize;

use super::{Error, Place, Result, Spot};

/// A slice of a larger text.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    whole: &'a str,
    pub text: &'a str,
}

impl<'a> Excerpt<'a> {
    pub fn new(whole: &'a str) -> Self {
        Self { whole, text: whole }
    }

    /// The excerpt for a slice that was borrowed from the same text.
    #[must_use]
    pub fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// Where the excerpt starts.
    pub fn place(self) -> Place {
        self.spot().map_or(Place::Unknown, Place::Text)
    }

    fn spot(self) -> Option<Spot> {
        let offset = self.text.as_ptr().addr().checked_sub(self.whole.as_ptr().addr())?;
        let before = self.whole.get(..offset)?;
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Some(Spot {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
        })
    }

    /// Places an error at the start of the excerpt.
    pub fn locate(self, error: Error) -> Error {
        error.at(&self.place())
    }

    /// Places an error where the excerpt first has the name that it is about, or else at the start.
    pub fn locate_subject(self, error: Error) -> Error {
        let is_inside = |next: Option<char>| next.is_some_and(|it| it.is_alphanumeric() || it == '-');
        let is_whole = |&(at, name): &(usize, &str)| {
            !is_inside(self.text[..at].chars().next_back())
                && !is_inside(self.text[at + name.len()..].chars().next())
        };
        let found = error.subject().and_then(|name| self.text.match_indices(name).find(is_whole));
        found.map_or(self, |(_, name)| self.part(name)).locate(error)
    }

    /// Reads the excerpt as RON. Optional fields need no `Some`.
    pub fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        options.from_str(self.text).map_err(|fault| {
            let start = self.spot().unwrap_or(Spot { line: 1, column: 1 });
            let ron::error::Position { line, col } = fault.span.start;
            let column = if line == 1 { start.column + col - 1 } else { col };
            let error = match fault.code {
                ron::Error::NoSuchStructField { expected, found, .. } => {
                    Error::unknown("field", &found, expected)
                }
                ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                    Error::unknown("name", &found, expected)
                }
                ron::Error::Eof => Error::new("the text ends too soon; was the file cut short?"),
                other => Error::new(lower_first(&other.to_string())),
            };
            error.at(&Place::Text(Spot { line: start.line + line - 1, column }))
        })
    }
}

pub fn lower_first(sentence: &str) -> String {
    let mut rest = sentence.chars();
    rest.next().into_iter().flat_map(char::to_lowercase).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_part_is_placed_in_the_whole() {
        #[derive(Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Sample {
            #[serde(rename = "width")]
            _width: u8,
        }
        let whole = "// é\nsetup: (widht: 3)";
        let part = Excerpt::new(whole).part(&whole[13..]);
        let error = part.parse::<Sample>().unwrap_err();
        assert_eq!(error.to_string(), "2:9: unknown field `widht`; did you mean `width`?");
    }
}
