//! One error type for everything that a user can get wrong: a place and a cause, on one line.

use std::fmt::{self, Display};

/// The result of anything that bad input can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub line: usize,
    pub column: usize,
}

/// Where a piece of input came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Unknown,
    /// In a text whose name a caller will add.
    Text(Spot),
    File(String, Option<Spot>),
    /// A command-line option, as it was typed.
    Flag(String),
}

/// What went wrong, and where. It displays as one line that is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    place: Place,
    cause: String,
    /// The name that is at fault, for finding it in a file.
    subject: Option<String>,
}

impl Error {
    /// An error with the given cause.
    pub fn new(cause: impl Display) -> Self {
        Self { place: Place::Unknown, cause: cause.to_string(), subject: None }
    }

    /// What the command line exits with: 2 for a wrong call, and 1 for anything else.
    pub fn exit_status(&self) -> u8 {
        if self.is_wrong_call() { 2 } else { 1 }
    }

    /// Says which name is at fault.
    #[must_use]
    pub(crate) fn about(self, name: impl Into<String>) -> Self {
        Self { subject: Some(name.into()), ..self }
    }

    /// `name` is no `what`: suggests the nearest known name, and lists them all if they are few.
    pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let name = clipped(name);
        let likeness = |other: &String| {
            let begins = name.len() >= 3 && other.starts_with(&name);
            strsim::normalized_damerau_levenshtein(&name.to_lowercase(), other)
                + if begins { 0.5 } else { 0.0 }
        };
        let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let advice = match nearest {
            None => "there are none".to_owned(),
            Some(nearest) if likeness(nearest) >= 0.5 => format!("did you mean `{nearest}`?"),
            Some(_) if known.len() <= 12 => format!("expected one of {}", known.join(", ")),
            Some(nearest) => format!("the nearest is `{nearest}`"),
        };
        Self::new(format!("unknown {what} `{name}`; {advice}")).about(name)
    }

    /// `subject` should have been `wanted`.
    pub(crate) fn expected(subject: impl Display, wanted: impl Display, found: impl Display) -> Self {
        let found = clipped(&found.to_string());
        Self::new(format!("{subject}: expected {wanted}, found `{found}`")).about(found)
    }

    /// Fails for this cause, unless something holds.
    pub(crate) fn unless(holds: bool, cause: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(Self::new(cause)) }
    }

    /// The same, with the name that is at fault.
    pub(crate) fn unless_for(name: &str, holds: bool, cause: impl Display) -> Result<()> {
        Self::unless(holds, cause).map_err(|error| error.about(name))
    }

    /// Sets the place, unless a more exact one is known.
    #[must_use]
    pub(crate) fn at(mut self, place: &Place) -> Self {
        if self.place == Place::Unknown {
            self.place = place.clone();
        }
        self
    }

    /// Names the file that the error is in, unless it already lies elsewhere.
    #[must_use]
    pub(crate) fn in_file(mut self, name: impl Display) -> Self {
        self.place = self.place.in_file(name);
        self
    }

    /// Blames a command-line option, unless a more exact place is known.
    #[must_use]
    pub(crate) fn in_flag(self, flag: &str) -> Self {
        self.at(&Place::Flag(flag.to_owned()))
    }

    /// For options that came from a file after all.
    #[must_use]
    pub(crate) fn without_flag(self) -> Self {
        if self.is_wrong_call() { Self::new(self.cause) } else { self }
    }

    /// Adds to the cause.
    #[must_use]
    pub(crate) fn followed_by(self, more: &str) -> Self {
        Self { cause: self.cause + more, ..self }
    }

    pub(crate) fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// For an error in a text that is not the one that a person will look at.
    #[must_use]
    pub(crate) fn without_place(self) -> Self {
        Self::new(self.cause)
    }

    /// The same without its place, but still about the same name.
    #[must_use]
    pub(crate) fn unplaced(self) -> Self {
        Self { place: Place::Unknown, ..self }
    }

    /// Its line, in a text that has not been named yet.
    pub(crate) fn line(&self) -> Option<usize> {
        if let Place::Text(spot) = self.place { Some(spot.line) } else { None }
    }

    /// Whether it has a place in a text that has not been named yet.
    pub(crate) fn is_in_text(&self) -> bool {
        matches!(self.place, Place::Text(_))
    }

    /// Whether the call itself was wrong, rather than something that it read.
    pub(crate) fn is_wrong_call(&self) -> bool {
        matches!(self.place, Place::Flag(_))
    }
}

impl Place {
    #[must_use]
    pub fn in_file(self, name: impl Display) -> Self {
        match self {
            Self::Unknown => Self::File(name.to_string(), None),
            Self::Text(spot) => Self::File(name.to_string(), Some(spot)),
            known => known,
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match &self.place {
            Place::Unknown => String::new(),
            Place::Text(Spot { line, column }) => format!("{line}:{column}: "),
            Place::File(name, Some(Spot { line, column })) => format!("{name}:{line}:{column}: "),
            Place::File(name, None) | Place::Flag(name) => format!("{name}: "),
        };
        out.write_str(&printable(&(place + &self.cause)))
    }
}

impl std::error::Error for Error {}

/// The text with every character that could steer a terminal, or reorder a line, spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_name_gets_the_nearest_one_and_its_place() {
        let spot = Place::Text(Spot { line: 3, column: 9 });
        let error = Error::unknown("world", "mase4", ["maze5", "maze4"]).at(&spot).in_file("a.ron");
        assert_eq!(error.to_string(), "a.ron:3:9: unknown world `mase4`; did you mean `maze4`?");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(Error::new("a\u{1b}[2J\nb").to_string(), "a\\u{1b}[2J\\nb");
    }
}
