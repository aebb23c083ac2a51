//! An FCL rule as FLL. FCL has keywords and names in any case, `NOT` before a bracket, and a weight for each
//! conclusion.

use std::collections::BTreeMap;

use crate::engine::{Error, Excerpt, Result};
use crate::minds::fuzzy::tokens::{Tokens, word_or_sign};

const MOST_NESTING: usize = 64;
const HEDGES: [&str; 5] = ["not", "very", "somewhat", "extremely", "seldom"];

/// Each variable and its terms as they were declared, by the variable's name in lower case.
#[derive(Default)]
pub struct Vocabulary<'a>(BTreeMap<String, (&'a str, Vec<&'a str>)>);

impl<'a> Vocabulary<'a> {
    pub fn add(&mut self, variable: &'a str, terms: impl Iterator<Item = &'a str>) {
        self.0.insert(variable.to_lowercase(), (variable, terms.collect()));
    }
}

struct Reader<'a, 'v> {
    tokens: Tokens<'a>,
    vocabulary: &'v Vocabulary<'v>,
    /// Whether "and" and "or" obey De Morgan's laws, so that a `NOT` can be taken inside a bracket.
    are_duals: bool,
}

impl<'a> Reader<'a, '_> {
    fn takes(&mut self, wanted: &str) -> bool {
        self.tokens.take_if(|token| token.eq_ignore_ascii_case(wanted)).is_some()
    }

    fn require(&mut self, wanted: &str) -> Result<()> {
        if self.takes(wanted) {
            return Ok(());
        }
        let wanted = if wanted.is_empty() { "the end of the rule".to_owned() } else { format!("`{wanted}`") };
        Err(self.tokens.unexpected("the rule", &wanted))
    }

    fn proposition(&mut self, is_negated: bool) -> Result<String> {
        let vocabulary = self.vocabulary;
        let written = self.tokens.take();
        let unknown =
            || written.locate(Error::unknown("variable", written.text, vocabulary.0.values().map(|it| it.0)));
        let (variable, terms) = vocabulary.0.get(&written.text.to_lowercase()).ok_or_else(unknown)?;
        self.require("IS")?;
        let mut words = vec![*variable, "is"];
        words.extend(is_negated.then_some("not"));
        while let Some(hedge) = HEDGES.into_iter().find(|hedge| self.takes(hedge)) {
            words.push(hedge);
        }
        let written = self.tokens.take();
        let known = || terms.iter().copied().chain(["any"]);
        let term = known().find(|term| *term == written.text);
        let term = term.or_else(|| known().find(|term| term.eq_ignore_ascii_case(written.text)));
        let unknown = || written.locate(Error::unknown(&format!("term of {variable}"), written.text, terms));
        words.push(term.ok_or_else(unknown)?);
        Ok(words.join(" "))
    }

    fn operand(&mut self, mut is_negated: bool, depth: usize) -> Result<String> {
        while self.takes("NOT") {
            is_negated = !is_negated;
        }
        if !self.takes("(") {
            return self.proposition(is_negated);
        }
        Error::unless(depth < MOST_NESTING, format_args!("the limit is {MOST_NESTING} brackets deep"))
            .map_err(|error| self.tokens.rest.locate(error))?;
        let inner = self.premise(is_negated, depth + 1)?;
        self.require(")").map(|()| format!("({inner})"))
    }

    fn premise(&mut self, is_negated: bool, depth: usize) -> Result<String> {
        let start = self.tokens.peek();
        let (and, or) = if is_negated { (" or ", " and ") } else { (" and ", " or ") };
        let mut alternatives = vec![vec![self.operand(is_negated, depth)?]];
        loop {
            if self.takes("OR") {
                alternatives.push(Vec::new());
            } else if !self.takes("AND") {
                break;
            }
            let operand = self.operand(is_negated, depth)?;
            let last = alternatives.len() - 1;
            alternatives[last].push(operand);
        }
        let is_single = alternatives.len() == 1 && alternatives[0].len() == 1;
        let unfit = "NOT before a bracket needs an AND and an OR that are a pair, such as MIN and MAX";
        Error::unless(!is_negated || is_single || self.are_duals, unfit)
            .map_err(|error| start.locate(error))?;
        let joined = |all: &Vec<String>| match all.join(and) {
            text if is_negated && all.len() > 1 => format!("({text})"),
            text => text,
        };
        Ok(alternatives.iter().map(joined).collect::<Vec<_>>().join(or))
    }

    /// What lies between two commas, and its weight.
    fn conclusion(&mut self) -> Result<(String, Option<&'a str>)> {
        let mut concluded = Vec::new();
        while concluded.is_empty() || self.takes("AND") {
            let is_bracketed = self.takes("(");
            concluded.push(self.proposition(false)?);
            if is_bracketed {
                self.require(")")?;
            }
        }
        Ok((concluded.join(" and "), self.takes("WITH").then(|| self.tokens.take().text)))
    }
}

/// One rule, or one for each conclusion if those have weights of their own.
pub fn rules(text: Excerpt<'_>, vocabulary: &Vocabulary<'_>, are_duals: bool) -> Result<Vec<String>> {
    let tokens = Tokens::new(text, |rest| word_or_sign(rest, &['(', ')', ',']));
    let mut reader = Reader { tokens, vocabulary, are_duals };
    reader.require("IF")?;
    let premise = reader.premise(false, 0)?;
    reader.require("THEN")?;
    let mut conclusions = vec![reader.conclusion()?];
    while reader.takes(",") {
        conclusions.push(reader.conclusion()?);
    }
    reader.require("")?;
    let rule = |alike: &[(String, Option<&str>)]| {
        let concluded: Vec<&str> = alike.iter().map(|(concluded, _)| concluded.as_str()).collect();
        let with = alike[0].1.map_or(String::new(), |weight| format!(" with {weight}"));
        format!("if {premise} then {}{with}", concluded.join(" and "))
    };
    Ok(conclusions.chunk_by(|a, b| a.1 == b.1).map(rule).collect())
}
