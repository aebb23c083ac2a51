//! Reads FLL, as fuzzylite writes it from version 5 on.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::super::base::{Activation, Block, Output, RuleBase, Variable};
use super::super::defuzzifier::{Defuzzifier, Weighing};
use super::super::dialect::Dialect;
use super::super::formula::Formula;
use super::super::norm::{SNorm, TNorm};
use super::super::rule::{Operators, Rule};
use super::super::rule_text::number;
use super::super::term::{Form, Term};
use super::sections::{Section, sections};
use crate::engine::params::{Domain, SWITCH};
use crate::engine::{Error, Excerpt, MAX_RULES, Result};

/// The most numbers that the outputs' sampled terms may take in all. A formula counts once for each of its parts.
const MOST_SAMPLES: usize = 16_000_000;
/// Of variables, and of the terms of each.
const MOST_NAMES: usize = 1000;
const MOST_WARNINGS: usize = 10;
/// A first line that gives the number of the dialect. To fuzzylite it is a comment.
pub const STATED: &str = "# dialect: ";

/// What all the sections of a file are read with.
struct Context<'a> {
    dialect: Dialect,
    /// The inputs, and then the outputs.
    names: Vec<&'a str>,
    inputs: usize,
    /// The samples that may still be taken.
    room: usize,
    warnings: Vec<Error>,
}

impl Context<'_> {
    fn warn(&mut self, place: Excerpt<'_>, cause: impl Display) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(place.locate(Error::new(cause)));
        }
    }
}

fn words(text: Excerpt<'_>) -> impl Iterator<Item = Excerpt<'_>> {
    text.text.split_whitespace().map(move |word| text.part(word))
}

/// One of a closed list of words.
fn word<T: Copy + Display, const N: usize>(what: &str, all: [T; N], text: Excerpt<'_>) -> Result<T> {
    all.read(text.text).ok_or_else(|| text.locate(Error::unknown(what, text.text, all.words())))
}

fn count(text: Excerpt<'_>, most: usize) -> Result<usize> {
    let count = text.text.parse().ok().filter(|count| (1..=most).contains(count));
    count.ok_or_else(|| {
        text.locate(Error::new(format!("expected a whole number from 1 to {most}, found `{}`", text.text)))
    })
}

pub fn check_names(count: usize) -> Result<()> {
    Error::unless(count <= MOST_NAMES, format_args!("the limit is {MOST_NAMES} variables, and terms in each"))
}

/// Checks some names, and returns the first that is given again.
fn repeated<'a>(names: impl Iterator<Item = Excerpt<'a>>) -> Result<Option<Excerpt<'a>>> {
    let mut seen = BTreeSet::new();
    let mut again = None;
    for (index, name) in names.enumerate() {
        let is_word =
            !name.text.is_empty() && !name.text.contains(|c: char| c.is_whitespace() || "()".contains(c));
        Error::unless(is_word, "expected a name, with no spaces or brackets")
            .and(check_names(index + 1))
            .map_err(|error| name.locate(error))?;
        again = again.or((!seen.insert(name.text)).then_some(name));
    }
    Ok(again)
}

fn term(text: Excerpt<'_>, context: &Context<'_>) -> Result<Term> {
    let mut parts = words(text);
    let (name, shape) = parts
        .next()
        .zip(parts.next())
        .ok_or_else(|| text.locate(Error::new("expected a name, a shape and its numbers")))?;
    let form = word("shape", Form::ALL, shape)?;
    if form == Form::Function {
        let formula = text.part(&text.text[name.text.len()..].trim_start()[shape.text.len()..]);
        let formula = Formula::read(formula, &context.names, context.dialect)?;
        return Ok(Term::function(name.text, formula, context.dialect));
    }
    let numbers = parts.map(number).collect::<Result<_>>()?;
    Term::new(name.text, form, numbers, context.inputs, context.dialect).map_err(|error| shape.locate(error))
}

fn activation(text: Excerpt<'_>) -> Result<Activation> {
    let parts: Vec<Excerpt<'_>> = words(text).collect();
    let rules = |text| count(text, MAX_RULES as usize);
    Ok(match (parts.first().map_or("none", |first| first.text), parts.get(1..).unwrap_or_default()) {
        ("General" | "none", []) => Activation::General,
        ("Proportional", []) => Activation::Proportional,
        ("Highest", &[most]) => Activation::Highest(rules(most)?),
        ("Lowest", &[most]) => Activation::Lowest(rules(most)?),
        ("First", &[most, least]) => Activation::First(rules(most)?, number(least)?),
        ("Last", &[most, least]) => Activation::Last(rules(most)?, number(least)?),
        ("Threshold", &[test, level]) => {
            let test = word("comparison", ["<", "<=", "==", "!=", ">=", ">"], test)?;
            let differs = test == "!=";
            let level = number(level)?;
            Activation::Threshold {
                level,
                below: differs || test.contains('<'),
                equal: !differs && test.contains('='),
                above: differs || test.contains('>'),
            }
        }
        _ => {
            let wanted = "General, Proportional, Highest N, Lowest N, First N X, Last N X or Threshold >= X";
            return Err(text.locate(Error::expected("activation", wanted, text.text)));
        }
    })
}

impl Section<'_> {
    fn switch(&self, key: &str, usual: bool) -> Result<bool> {
        self.get(key).map_or(Ok(usual), |text| word("setting", SWITCH, text))
    }

    fn norm<T: Copy + Display, const N: usize>(&self, key: &str, all: [T; N]) -> Result<Option<T>> {
        self.get(key)
            .filter(|text| !["none", ""].contains(&text.text))
            .map(|text| word(key, all, text))
            .transpose()
    }

    fn variable(&self, context: &mut Context<'_>) -> Result<Variable> {
        let range = |text| match words(text).map(number).collect::<Result<Vec<f64>>>()?[..] {
            [low, high] if low <= high => Ok((low, high)),
            _ => Err(text.locate(Error::expected("range", "two numbers, the lower first", text.text))),
        };
        if let Some(name) = repeated(self.all("term").map(|text| words(text).next().unwrap_or(text)))? {
            let which = if context.dialect == Dialect::Six { "first" } else { "last" };
            context
                .warn(name, format_args!("two terms are called `{}`; the rules mean the {which}", name.text));
        }
        Ok(Variable {
            name: self.name.text.to_owned(),
            enabled: self.switch("enabled", true)?,
            range: self.get("range").map_or(Ok((f64::NEG_INFINITY, f64::INFINITY)), range)?,
            locks_range: self.switch("lock-range", false)?,
            terms: self.all("term").map(|text| term(text, context)).collect::<Result<_>>()?,
        })
    }

    /// The defuzzifier, and the word after it.
    fn defuzzifier(&self) -> Result<(Defuzzifier, Option<Excerpt<'_>>)> {
        let text = self.get("defuzzifier").filter(|text| !["none", ""].contains(&text.text));
        let text = text.ok_or_else(|| self.name.locate(Error::new("this output needs a `defuzzifier:`")))?;
        let parts: Vec<Excerpt<'_>> = words(text).collect();
        if let Some(extra) = parts.get(2) {
            return Err(extra.locate(Error::new("expected the end of the line")));
        }
        Ok((word("defuzzifier", Defuzzifier::ALL, parts[0])?, parts.get(1).copied()))
    }

    /// Whether it has what no version before 8 writes: a new shape, or a sampled output with no resolution.
    fn is_newer(&self) -> bool {
        let is_new =
            |term| words(term).nth(1).is_some_and(|shape| ["Arc", "SemiEllipse"].contains(&shape.text));
        let lacks_resolution = self.get("defuzzifier").is_some()
            && self.defuzzifier().is_ok_and(|(method, more)| !method.is_weighted() && more.is_none());
        lacks_resolution || self.all("term").any(is_new)
    }

    /// Warns of terms that fuzzylite weighs in a way that few would mean.
    fn check_weighed(&self, variable: &Variable, weighing: Weighing, context: &mut Context<'_>) {
        if let Some(term) = variable.terms.iter().find(|term| term.is_set() && !weighing.inverts(term)) {
            let advice = "is a fuzzy set, so its membership at the rule's degree is what is weighed; a set usually needs Centroid";
            context.warn(self.name, format_args!("`{}` {advice}", term.name));
        }
        if context.names.contains(&"x") && variable.terms.iter().any(Term::has_argument) {
            context.warn(
                self.name,
                "in this output's formulas `x` is the rule's degree, and not the variable `x`",
            );
        }
    }

    fn output(&self, context: &mut Context<'_>) -> Result<Output> {
        let variable = self.variable(context)?;
        let aggregation = self.norm("aggregation", SNorm::ALL)?;
        let (defuzzifier, more) = self.defuzzifier()?;
        let (low, high) = variable.range;
        let fault = |cause: String| Err(self.name.locate(Error::new(cause)));
        let mut weighing = Weighing::Automatic;
        let mut resolution = 0;
        if defuzzifier.is_weighted() {
            weighing = more.map_or(Ok(weighing), |kind| word("kind", Weighing::ALL, kind))?;
            self.check_weighed(&variable, weighing, context);
        } else if let Some(odd) = variable.terms.iter().find(|term| term.is_crisp()) {
            return fault(format!("{defuzzifier} cannot take the term `{}`; it needs fuzzy sets", odd.name));
        } else if aggregation.is_none() || !variable.is_bounded() {
            return fault(format!("{defuzzifier} needs an `aggregation:` and a finite `range:`"));
        } else {
            resolution = more.map_or(Ok(context.dialect.resolution()), |text| count(text, MOST_SAMPLES))?;
        }
        let work = resolution * (variable.terms.iter().map(Term::size).sum::<usize>() + 1);
        let Some(left) = context.room.checked_sub(work) else {
            return fault(format!(
                "the resolution is too fine; the limit is {MOST_SAMPLES} samples over all terms"
            ));
        };
        context.room = left;
        let places: Vec<f64> = (0..resolution)
            .map(|part| low + (part as f64 + 0.5) * ((high - low) / resolution as f64))
            .collect();
        let sampled = |term: &Term| term.variables().next().is_none().then(|| term.sampled(&places, &[]));
        Ok(Output {
            default: self
                .get("default")
                .filter(|text| !text.text.eq_ignore_ascii_case("nan"))
                .map_or(Ok(f64::NAN), number)?,
            locks_previous: self.switch("lock-previous", false)?,
            samples: variable.terms.iter().map(sampled).collect(),
            variable,
            aggregation,
            defuzzifier,
            weighing,
            places,
        })
    }

    fn block(&self, base: &RuleBase) -> Result<Option<Block>> {
        let and = self.norm("conjunction", TNorm::ALL)?;
        let or = self.norm("disjunction", SNorm::ALL)?;
        // Version 5 calls the implication `activation`.
        let old_implication = self.get("activation").and_then(|text| TNorm::ALL.read(text.text));
        let implication = self.norm("implication", TNorm::ALL)?.or(old_implication);
        let stated = self.get("activation").filter(|_| old_implication.is_none());
        let activation = stated.map_or(Ok(Activation::General), activation)?;
        let rules = self
            .all("rule")
            .map(|text| Rule::read(text, base, Operators { and, or, implication }))
            .collect::<Result<_>>()?;
        Ok(self.switch("enabled", true)?.then_some(Block { activation, implication, rules }))
    }
}

/// By its first line if that says, and else by what it holds.
pub fn is_newer(text: &str) -> bool {
    match text.lines().next().and_then(|first| first.trim().strip_prefix(STATED)) {
        Some(number) => number == "8",
        None => sections(text).is_ok_and(|sections| sections.iter().any(Section::is_newer)),
    }
}

pub fn read(text: &str, dialect: Dialect) -> Result<RuleBase> {
    let sections = sections(text)?;
    let all = |kind: &'static str| sections.iter().filter(move |section| section.kind == kind);
    let names = || all("InputVariable").chain(all("OutputVariable")).map(|section| section.name);
    if let Some(name) = repeated(names())? {
        return Err(name.locate(Error::new(format!("`{}` is defined twice", name.text))));
    }
    let rules = all("RuleBlock").flat_map(|section| section.all("rule")).count();
    Error::unless(
        rules <= MAX_RULES as usize,
        format_args!("there are {rules} rules; the limit is {MAX_RULES}"),
    )?;
    let mut context = Context {
        dialect,
        names: names().map(|name| name.text).collect(),
        inputs: all("InputVariable").count(),
        room: MOST_SAMPLES,
        warnings: Vec::new(),
    };
    let inputs = all("InputVariable").map(|section| section.variable(&mut context)).collect::<Result<_>>()?;
    let outputs = all("OutputVariable").map(|section| section.output(&mut context)).collect::<Result<_>>()?;
    let base = RuleBase { dialect, inputs, outputs, blocks: Vec::new(), warnings: context.warnings };
    Error::unless(
        !base.inputs.is_empty() && !base.outputs.is_empty(),
        "expected at least one input variable and one output variable",
    )?;
    let blocks =
        all("RuleBlock").filter_map(|section| section.block(&base).transpose()).collect::<Result<_>>()?;
    Ok(RuleBase { blocks, ..base })
}
