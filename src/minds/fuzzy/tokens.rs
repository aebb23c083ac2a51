//! A rule or a formula, taken a token at a time.

use crate::engine::{Error, Excerpt};

pub struct Tokens<'a> {
    /// What is left to read.
    pub rest: Excerpt<'a>,
    /// Of the token that a text starts with.
    length: fn(&str) -> usize,
}

/// The length of the first token, where each of `signs` is one by itself, and spaces part the others.
pub fn word_or_sign(text: &str, signs: &[char]) -> usize {
    let end = text.find(|letter: char| letter.is_whitespace() || signs.contains(&letter));
    text.strip_prefix(signs).map_or(end.unwrap_or(text.len()), |rest| text.len() - rest.len())
}

impl<'a> Tokens<'a> {
    pub fn new(text: Excerpt<'a>, length: fn(&str) -> usize) -> Self {
        Self { rest: text, length }
    }

    /// It is empty at the end.
    pub fn peek(&self) -> Excerpt<'a> {
        let text = self.rest.text.trim_start();
        self.rest.part(&text[..(self.length)(text)])
    }

    pub fn take(&mut self) -> Excerpt<'a> {
        let token = self.peek();
        self.rest = self.rest.part(&self.rest.text.trim_start()[token.text.len()..]);
        token
    }

    pub fn take_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<Excerpt<'a>> {
        is_wanted(self.peek().text).then(|| self.take())
    }

    /// The error for the next token. `whole` is what is being read, such as "the rule".
    pub fn unexpected(&self, whole: &str, wanted: &str) -> Error {
        let token = self.peek();
        token.locate(match token.text {
            "" => Error::new(format!("expected {wanted}, found the end of {whole}")),
            found => Error::expected(whole, wanted, found),
        })
    }
}
