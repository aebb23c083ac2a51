//! A recursive-descent parser: `or` binds loosest, then `and`, then `not`.

use std::iter::Peekable;

use super::tokens::{self, Token};
use super::{Comparison, Node, Term};
use crate::engine::{AgentId, Error, Result, Simulation};

const MOST_DEPTH: usize = 64;

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<Token>>,
    sim: &'a Simulation,
    /// Whose role and mind give the names.
    agent: AgentId,
    tracked: Vec<Term>,
}

/// The condition, and the terms whose changes it asks about.
pub fn condition(text: &str, sim: &Simulation, agent: AgentId) -> Result<(Node, Vec<Term>)> {
    let mut parser =
        Parser { tokens: tokens::split(text)?.into_iter().peekable(), sim, agent, tracked: Vec::new() };
    let root = parser.any(0)?;
    match parser.tokens.next() {
        None => Ok((root, parser.tracked)),
        extra => Err(unexpected("`and`, `or` or the end", extra)),
    }
}

fn unexpected(wanted: &str, found: Option<Token>) -> Error {
    match found {
        Some(token) => Error::expected("in the expression", wanted, token),
        None => Error::new(format!("the expression ends where {wanted} should follow")),
    }
}

impl Parser<'_> {
    fn takes(&mut self, keyword: &str) -> bool {
        self.tokens.next_if(|token| matches!(token, Token::Word(word) if word == keyword)).is_some()
    }

    fn require(&mut self, wanted: &Token) -> Result<()> {
        match self.tokens.next() {
            Some(token) if token == *wanted => Ok(()),
            other => Err(unexpected(&format!("`{wanted}`"), other)),
        }
    }

    fn word(&mut self) -> Result<String> {
        match self.tokens.next() {
            Some(Token::Word(word)) => Ok(word),
            other => Err(unexpected("a name or a value", other)),
        }
    }

    fn joined(
        &mut self,
        keyword: &str,
        mut part: impl FnMut(&mut Self) -> Result<Node>,
    ) -> Result<Vec<Node>> {
        let mut nodes = vec![part(self)?];
        while self.takes(keyword) {
            nodes.push(part(self)?);
        }
        Ok(nodes)
    }

    fn any(&mut self, depth: usize) -> Result<Node> {
        self.joined("or", |parser| parser.joined("and", |parser| parser.single(depth)).map(Node::All))
            .map(Node::Any)
    }

    fn single(&mut self, depth: usize) -> Result<Node> {
        if depth > MOST_DEPTH {
            return Err(Error::new(format!("the expression is nested too deep; the limit is {MOST_DEPTH}")));
        }
        if self.takes("not") {
            Ok(Node::Not(Box::new(self.single(depth + 1)?)))
        } else if self.tokens.next_if_eq(&Token::Open).is_some() {
            let inner = self.any(depth + 1)?;
            self.require(&Token::Close).map(|()| inner)
        } else if self.takes("absent") {
            self.argument().map(Node::Absent)
        } else if self.takes("changed") {
            let term = self.argument()?;
            self.tracked.push(term);
            Ok(Node::Changed(self.tracked.len() - 1))
        } else {
            self.comparison()
        }
    }

    fn argument(&mut self) -> Result<Term> {
        self.require(&Token::Open)?;
        let term = Term::named(&self.word()?, self.sim, self.agent)?;
        self.require(&Token::Close).map(|()| term)
    }

    fn comparison(&mut self) -> Result<Node> {
        let sim = self.sim;
        let agent = self.agent;
        let left = self.word()?;
        let Some(Token::Compare(comparison)) =
            self.tokens.next_if(|token| matches!(token, Token::Compare(_)))
        else {
            let term = Term::named(&left, sim, agent)?;
            return match term.symbols(sim, agent).first() {
                Some(symbol) => {
                    Err(Error::new(format!("`{left}` needs a comparison, such as `{left} == {symbol}`")))
                }
                None => Ok(Node::Compare(term, Comparison::Unequal, Term::Constant(0.0))),
            };
        };
        let right = self.word()?;
        let symbolic = |word: &str| {
            Term::named(word, sim, agent).ok().filter(|term| !term.symbols(sim, agent).is_empty())
        };
        let (term, other) = match (symbolic(&left), symbolic(&right)) {
            (Some(term), _) => (term, &right),
            (None, Some(term)) => (term, &left),
            (None, None) => {
                let (mut left, mut right) =
                    (Term::named(&left, sim, agent)?, Term::named(&right, sim, agent)?);
                left.align(&mut right);
                right.align(&mut left);
                return Ok(Node::Compare(left, comparison, right));
            }
        };
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            return Err(Error::new(format!(
                "symbols have no order: compare `{left}` and `{right}` with `==` or `!=`"
            )));
        }
        let symbols = term.symbols(sim, agent);
        let constant =
            symbols.iter().position(|symbol| symbol == other).map(|index| Term::Constant(index as f64));
        let alike = || symbolic(other).filter(|term| term.symbols(sim, agent) == symbols);
        let other = constant.or_else(alike).ok_or_else(|| Error::unknown("symbol", other, &symbols))?;
        Ok(Node::Compare(term, comparison, other))
    }
}
