//! Splits an expression into words, brackets and comparisons.

use super::Comparison;
use crate::engine::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name, a symbol, a number or a keyword, with any quoted parts joined on.
    Word(String),
    Open,
    Close,
    Compare(Comparison),
}

const SIGNS: [(&str, Token); 8] = [
    ("(", Token::Open),
    (")", Token::Close),
    ("==", Token::Compare(Comparison::Equal)),
    ("!=", Token::Compare(Comparison::Unequal)),
    ("<=", Token::Compare(Comparison::AtMost)),
    (">=", Token::Compare(Comparison::AtLeast)),
    ("<", Token::Compare(Comparison::Less)),
    (">", Token::Compare(Comparison::Greater)),
];

impl std::fmt::Display for Token {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            sign => out.write_str(SIGNS.iter().find(|(_, token)| token == sign).map_or("", |(text, _)| text)),
        }
    }
}

pub fn split(text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        if let Some((sign, token)) = SIGNS.iter().find(|(sign, _)| rest.starts_with(sign)) {
            tokens.push(token.clone());
            rest = rest[sign.len()..].trim_start();
            continue;
        }
        let mut quoted = false;
        let ends_word = |c: char| {
            quoted ^= c == '"';
            !(quoted || c.is_alphanumeric() || "\"._-+".contains(c))
        };
        let (word, after) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        if quoted {
            return Err(Error::new("a quote is not closed"));
        }
        if word.is_empty() {
            let instead = match first {
                '=' => "; write `==`",
                '&' => "; write `and`",
                '|' => "; write `or`",
                '!' => "; write `not`",
                _ => "",
            };
            return Err(Error::new(format!("unexpected `{first}`{instead}")));
        }
        tokens.push(Token::Word(word.replace('"', "")));
        rest = after.trim_start();
    }
    Ok(tokens)
}
