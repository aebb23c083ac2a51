//! FLL that is being written from another language. Each line remembers the line that it came from.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::super::base::plain_name;
use super::super::defuzzifier::Defuzzifier;
use super::super::dialect::Dialect;
use crate::engine::{Error, Excerpt, Result};

/// A name must not be one of the words that rules are made of.
const RESERVED: [&str; 12] =
    ["if", "is", "then", "and", "or", "with", "not", "any", "very", "somewhat", "extremely", "seldom"];

#[derive(Default)]
pub struct Translation<'a> {
    pub fll: String,
    origins: Vec<Excerpt<'a>>,
    pub warnings: Vec<Error>,
}

impl<'a> Translation<'a> {
    pub fn section(&mut self, origin: Excerpt<'a>, kind: &str, name: &str) {
        self.line(origin, format_args!("{kind}: {name}"));
    }

    pub fn entry(&mut self, origin: Excerpt<'a>, key: &str, value: impl Display) {
        self.line(origin, format_args!("  {key}: {value}"));
    }

    fn line(&mut self, origin: Excerpt<'a>, text: impl Display) {
        self.fll += text.to_string().replace(['\n', '\r'], " ").trim_end();
        self.fll.push('\n');
        self.origins.push(origin);
    }

    pub fn defuzzifier(&mut self, origin: Excerpt<'a>, method: Defuzzifier, dialect: Dialect) {
        if method.is_weighted() {
            self.entry(origin, "defuzzifier", method);
        } else {
            self.entry(origin, "defuzzifier", format_args!("{method} {}", dialect.resolution()));
        }
    }

    /// The same for a text that has the same length, and each line in the same place.
    pub fn moved<'b>(self, old: &str, new: &'b str) -> Translation<'b> {
        let moved = |origin: &Excerpt<'_>| {
            let start = origin.text.as_ptr().addr().checked_sub(old.as_ptr().addr());
            let text = start.and_then(|start| new.get(start..start + origin.text.len()));
            Excerpt::new(new).part(text.unwrap_or_default())
        };
        Translation {
            fll: self.fll,
            origins: self.origins.iter().map(moved).collect(),
            warnings: self.warnings,
        }
    }

    /// Moves an error from the FLL to the file that a person has.
    pub fn place(&self, error: Error) -> Error {
        match error.line().and_then(|line| self.origins.get(line - 1)) {
            Some(origin) => origin.locate_subject(error.unplaced()),
            None => error.unplaced(),
        }
    }
}

/// Gives out names that FLL can hold, each only once.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    /// `stand_in` serves for a name of which nothing is left.
    pub fn take(&mut self, written: &str, stand_in: &str) -> String {
        let mut name =
            Some(plain_name(written)).filter(|name| !name.is_empty()).unwrap_or(stand_in.to_owned());
        while RESERVED.contains(&name.as_str()) || self.0.contains(&name) {
            name = format!("{name}_{}", self.0.len() + 1);
        }
        self.0.insert(name.clone());
        name
    }
}

/// Looks a word up, in either case.
pub fn translated<T: Copy>(what: &str, table: &[(&str, T)], word: Excerpt<'_>) -> Result<T> {
    let found = table.iter().find(|(known, _)| known.eq_ignore_ascii_case(word.text));
    let unknown = || word.locate(Error::unknown(what, word.text, table.iter().map(|(known, _)| known)));
    found.map(|(_, meaning)| *meaning).ok_or_else(unknown)
}

/// The pieces between spaces, commas and brackets.
pub fn items(text: Excerpt<'_>) -> Vec<Excerpt<'_>> {
    let pieces = text.text.split(|c: char| c.is_whitespace() || ",;()[]".contains(c));
    pieces.filter(|piece| !piece.is_empty()).map(|piece| text.part(piece)).collect()
}

/// The numbers in another order. Those past the end of the order stay where they are.
pub fn reordered(numbers: &[Excerpt<'_>], order: &[usize]) -> String {
    let order = if numbers.len() < order.len() { &[] } else { order };
    let indices = order.iter().copied().chain(order.len()..numbers.len());
    indices.map(|index| numbers[index].text).collect::<Vec<_>>().join(" ")
}
