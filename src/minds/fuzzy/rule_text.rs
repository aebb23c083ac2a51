//! Reads a rule as FLL writes it, against the variables of its rule base.

use super::base::RuleBase;
use super::norm::Hedge;
use super::rule::{Conclusion, Operators, Proposition, Rule, Step};
use super::tokens::{Tokens, word_or_sign};
use crate::engine::params::Domain;
use crate::engine::{Error, Excerpt, Result};

const MOST_NESTING: usize = 64;

/// It may be `inf`, but not `nan`.
pub fn number(text: Excerpt<'_>) -> Result<f64> {
    let number = text.text.parse().ok().filter(|number: &f64| !number.is_nan());
    number.ok_or_else(|| text.locate(Error::new(format!("expected a number, found `{}`", text.text))))
}

struct Reader<'a> {
    base: &'a RuleBase,
    operators: Operators,
    tokens: Tokens<'a>,
    premise: Vec<Step>,
}

impl<'a> Reader<'a> {
    fn takes(&mut self, wanted: &str) -> Option<Excerpt<'a>> {
        self.tokens.take_if(|token| token == wanted)
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let token = self.tokens.peek();
        let found = if token.text.is_empty() {
            "the end of the rule".to_owned()
        } else {
            format!("`{}`", token.text)
        };
        token.locate(Error::new(format!("expected {wanted}, found {found}")))
    }

    fn proposition(&mut self) -> Result<Proposition> {
        let variables = self.base.variables();
        let name = self.tokens.peek();
        if name.text.is_empty() || ["then", ")"].contains(&name.text) {
            return Err(self.unexpected("a variable"));
        }
        let unknown =
            || name.locate(Error::unknown("variable", name.text, variables.clone().map(|known| &known.name)));
        let (variable, found) =
            variables.clone().enumerate().find(|(_, known)| known.name == name.text).ok_or_else(unknown)?;
        self.tokens.take();
        self.takes("is").ok_or_else(|| self.unexpected("`is`"))?;
        let mut hedges = Vec::new();
        while let Some(hedge) = Hedge::ALL
            .read(self.tokens.peek().text)
            .filter(|hedge| hedge.to_string() == self.tokens.peek().text)
        {
            hedges.push(hedge);
            self.tokens.take();
        }
        if self.tokens.peek().text.is_empty() {
            return Err(self.unexpected("a term"));
        }
        let term = Some(self.tokens.take()).filter(|term| term.text != "any");
        let term = term
            .map(|term| found.term(term.text, self.base.dialect).map_err(|error| term.locate(error)))
            .transpose()?;
        Ok(Proposition { variable, hedges, term })
    }

    fn lacks(token: Excerpt<'_>, operator: &str) -> Error {
        token.locate(Error::new(format!("this needs a `{operator}:` in its rule block")))
    }

    fn operand(&mut self, depth: usize) -> Result<()> {
        if let Some(bracket) = self.takes("(") {
            Error::unless(depth < MOST_NESTING, format_args!("the limit is {MOST_NESTING} brackets deep"))
                .map_err(|e| bracket.locate(e))?;
            self.either(depth + 1)?;
            return self.takes(")").map(drop).ok_or_else(|| self.unexpected("`and`, `or` or `)`"));
        }
        let place = self.tokens.peek();
        let proposition = self.proposition()?;
        let tested = self
            .base
            .inputs
            .get(proposition.variable)
            .zip(proposition.term)
            .map(|(input, term)| &input.terms[term]);
        Error::unless(!tested.is_some_and(|term| term.is_crisp()), "an input's term must be a fuzzy set")
            .map_err(|e| place.locate(e))?;
        self.premise.push(Step::Is(proposition));
        Ok(())
    }

    fn both(&mut self, depth: usize) -> Result<()> {
        self.operand(depth)?;
        while let Some(and) = self.takes("and") {
            let norm = self.operators.and.ok_or_else(|| Self::lacks(and, "conjunction"))?;
            self.operand(depth).map(|()| self.premise.push(Step::And(norm)))?;
        }
        Ok(())
    }

    fn either(&mut self, depth: usize) -> Result<()> {
        self.both(depth)?;
        while let Some(or) = self.takes("or") {
            let norm = self.operators.or.ok_or_else(|| Self::lacks(or, "disjunction"))?;
            self.both(depth).map(|()| self.premise.push(Step::Or(norm)))?;
        }
        Ok(())
    }

    fn conclusion(&mut self) -> Result<Conclusion> {
        let place = self.tokens.peek();
        let Proposition { variable, hedges, term } = self.proposition()?;
        let wrong = || place.locate(Error::new("a rule must conclude a term of an output"));
        let (output, term) = variable.checked_sub(self.base.inputs.len()).zip(term).ok_or_else(wrong)?;
        if !self.base.outputs[output].defuzzifier.is_weighted() && self.operators.implication.is_none() {
            return Err(Self::lacks(place, "implication"));
        }
        Ok(Conclusion { output, hedges, term })
    }
}

impl Rule {
    pub fn read(text: Excerpt<'_>, base: &RuleBase, operators: Operators) -> Result<Self> {
        let tokens = Tokens::new(text, |rest| word_or_sign(rest, &['(', ')']));
        let mut reader = Reader { base, operators, tokens, premise: Vec::new() };
        reader.takes("if").ok_or_else(|| reader.unexpected("`if`"))?;
        reader.either(0)?;
        reader.takes("then").ok_or_else(|| reader.unexpected("`and`, `or` or `then`"))?;
        let mut conclusions = vec![reader.conclusion()?];
        while reader.takes("and").is_some() {
            conclusions.push(reader.conclusion()?);
        }
        let weight = reader.takes("with").map(|_| number(reader.tokens.take())).transpose()?;
        if !reader.tokens.peek().text.is_empty() {
            return Err(reader.unexpected(if weight.is_some() {
                "the end of the rule"
            } else {
                "`and`, `with` or the end of the rule"
            }));
        }
        Ok(Self {
            text: text.text.to_owned(),
            premise: reader.premise,
            conclusions,
            weight: weight.unwrap_or(1.0),
        })
    }
}
