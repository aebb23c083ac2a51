//! FCL as blocks of statements. A statement ends at a semicolon, or where a line starts with a keyword, since
//! fuzzylite writes its rules with no semicolons.

use crate::engine::{Error, Excerpt, Result};

/// Each block, the word that ends it, and the keywords of its statements. Declarations have no keyword.
const BLOCKS: [(&str, &str, &[&str]); 7] = [
    ("VAR_INPUT", "END_VAR", &[]),
    ("VAR_OUTPUT", "END_VAR", &[]),
    ("VAR", "END_VAR", &[]),
    ("OPTION", "END_OPTION", &[]),
    ("FUZZIFY", "END_FUZZIFY", &["TERM", "RANGE", "ENABLED", "LOCK"]),
    ("DEFUZZIFY", "END_DEFUZZIFY", &["TERM", "RANGE", "ENABLED", "LOCK", "METHOD", "ACCU", "DEFAULT"]),
    ("RULEBLOCK", "END_RULEBLOCK", &["RULE", "AND", "OR", "ACT", "ACCU", "ENABLED"]),
];

pub struct Statement<'a> {
    pub keyword: &'static str,
    /// What follows the keyword.
    pub rest: Excerpt<'a>,
}

pub struct Block<'a> {
    pub keyword: &'static str,
    pub name: Excerpt<'a>,
    statements: Vec<Statement<'a>>,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Statement<'a> {
    /// What follows the `:` or the `:=`.
    pub fn value(&self) -> Excerpt<'a> {
        let value = self.rest.text.split_once(':').map_or(self.rest.text, |(_, value)| value);
        self.rest.part(value.trim_start_matches('=').trim())
    }

    pub fn has_word(&self, wanted: &str) -> bool {
        self.rest.text.split(|letter| !is_in_word(letter)).any(|word| word.eq_ignore_ascii_case(wanted))
    }

    pub fn locate(&self, error: Error) -> Error {
        self.rest.locate(error)
    }
}

impl<'a> Block<'a> {
    pub fn all(&self, keyword: &'static str) -> impl Iterator<Item = &Statement<'a>> {
        self.statements.iter().filter(move |statement| statement.keyword == keyword)
    }

    pub fn get(&self, keyword: &'static str) -> Option<&Statement<'a>> {
        self.all(keyword).next()
    }
}

/// The text with a space for each byte of its comments, so that all else stays in its place.
pub fn without_comments(text: &str) -> Result<String> {
    const COMMENTS: [(&str, &str); 4] = [("(*", "*)"), ("/*", "*/"), ("//", "\n"), ("#", "\n")];
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let Some((opening, closing)) = COMMENTS.iter().find(|(opening, _)| rest.starts_with(opening)) else {
            plain.push(letter);
            rest = &rest[letter.len_utf8()..];
            continue;
        };
        let end = match rest[opening.len()..].find(closing) {
            Some(inner) => opening.len() + inner + closing.len(),
            None if *closing == "\n" => rest.len(),
            None => return Err(Excerpt::new(text).part(rest).locate(Error::new("this comment never ends"))),
        };
        plain.extend(rest[..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = &rest[end..];
    }
    Ok(plain)
}

fn first_word(text: &str) -> &str {
    &text[..text.find(|letter| !is_in_word(letter)).unwrap_or(text.len())]
}

fn among(words: &[&'static str], word: &str) -> Option<&'static str> {
    words.iter().copied().find(|known| known.eq_ignore_ascii_case(word))
}

/// What is left to read.
struct Reader<'a>(Excerpt<'a>);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Excerpt<'a> {
        let (taken, rest) = self.0.text.split_at(length);
        self.0 = self.0.part(rest);
        self.0.part(taken)
    }

    /// The next word, which stays to be taken. It is empty at a sign, and at the end.
    fn peek(&mut self) -> &'a str {
        self.0 = self.0.part(self.0.text.trim_start_matches(|it: char| it.is_whitespace() || it == ';'));
        first_word(self.0.text)
    }

    /// The word after the keyword of a block, if there is one on the same line.
    fn name(&mut self, keywords: &[&'static str]) -> Excerpt<'a> {
        self.0 = self.0.part(self.0.text.trim_start_matches([' ', '\t']));
        let length =
            self.0.text.find(|it: char| it.is_whitespace() || it == ';').unwrap_or(self.0.text.len());
        let is_next_line = self.0.text[length..].trim_start().starts_with(':');
        self.take(if is_next_line && among(keywords, &self.0.text[..length]).is_some() { 0 } else { length })
    }

    fn statement(&mut self, end: &str, keywords: &[&'static str]) -> Excerpt<'a> {
        let text = self.0.text;
        let starts_another = |line: &str| {
            let line = line.trim_start_matches([' ', '\t']);
            let word = first_word(line);
            // The second line of a rule may start with AND or OR.
            let is_setting = !word.is_empty() && line[word.len()..].trim_start().starts_with(':');
            let is_keyword =
                among(keywords, word).is_some_and(|it| is_setting || ["RULE", "TERM"].contains(&it));
            is_keyword || word.eq_ignore_ascii_case(end) || keywords.is_empty() && is_setting
        };
        let ending = text
            .match_indices([';', '\n'])
            .find(|&(at, sign)| sign == ";" || starts_another(&text[at + 1..]));
        self.take(ending.map_or(text.len(), |(at, _)| at))
    }

    fn unknown(&self, word: &str, known: impl Iterator<Item = &'static str>) -> Error {
        let found =
            if word.is_empty() { self.0.text.split_whitespace().next().unwrap_or_default() } else { word };
        self.0.locate(Error::unknown("keyword", &found.to_uppercase(), known))
    }

    fn block(
        &mut self,
        (keyword, end, keywords): (&'static str, &'static str, &[&'static str]),
    ) -> Result<Block<'a>> {
        let opening = self.take(keyword.len());
        let name = if keywords.is_empty() { opening } else { self.name(keywords) };
        let mut statements = Vec::new();
        loop {
            let word = self.peek();
            if word.eq_ignore_ascii_case(end) {
                self.take(word.len());
                return Ok(Block { keyword, name, statements });
            } else if self.0.text.is_empty() {
                return Err(
                    opening.locate(Error::new(format!("this block has no `{end}`; was the file cut short?")))
                );
            }
            let known = among(keywords, word).or(keywords.is_empty().then_some(""));
            let keyword = known.ok_or_else(|| self.unknown(word, keywords.iter().copied().chain([end])))?;
            self.take(keyword.len());
            statements.push(Statement { keyword, rest: self.statement(end, keywords) });
        }
    }
}

/// The name and the blocks of the first function block.
pub fn read<'a>(text: &'a str, warnings: &mut Vec<Error>) -> Result<(Excerpt<'a>, Vec<Block<'a>>)> {
    const OPENING: &str = "FUNCTION_BLOCK";
    const END: &str = "END_FUNCTION_BLOCK";
    let mut reader = Reader(Excerpt::new(text));
    let mut name = reader.take(0);
    if reader.peek().eq_ignore_ascii_case(OPENING) {
        reader.take(OPENING.len());
        name = reader.name(&[]);
    }
    let mut blocks = Vec::new();
    loop {
        let word = reader.peek();
        if reader.0.text.is_empty() {
            warnings
                .push(reader.0.locate(Error::new(format!("there is no `{END}`; was the file cut short?"))));
            return Ok((name, blocks));
        } else if word.eq_ignore_ascii_case(END) {
            reader.take(END.len());
            if !reader.peek().is_empty() {
                warnings.push(reader.0.locate(Error::new("only the first function block is read")));
            }
            return Ok((name, blocks));
        }
        let kind = BLOCKS.into_iter().find(|(keyword, ..)| keyword.eq_ignore_ascii_case(word));
        let kind = kind.ok_or_else(|| reader.unknown(word, BLOCKS.iter().map(|kind| kind.0).chain([END])))?;
        blocks.push(reader.block(kind)?);
    }
}
