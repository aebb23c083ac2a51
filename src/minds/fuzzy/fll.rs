//! Reads FLL: lines of `key: value` in sections, with `#` comments.

use std::fmt::Display;

use super::base::{Activation, Block, Output, RuleBase, Variable};
use super::defuzzifier::Defuzzifier;
use super::norm::{SNorm, TNorm};
use super::rule::{Operators, Rule};
use super::rule_text::number;
use super::term::{Form, Term};
use crate::engine::params::{Domain, SWITCH};
use crate::engine::{Error, Excerpt, MAX_RULES, Result};

const USUAL_RESOLUTION: usize = 100;
/// The most numbers that the outputs' sampled terms may take in all.
const MOST_SAMPLES: usize = 16_000_000;
/// Of variables, and of the terms of each.
const MOST_NAMES: usize = 1000;

/// Each kind of section, and its keys.
const SECTIONS: [(&str, &[&str]); 4] = [
    ("Engine", &["description"]),
    ("InputVariable", &["description", "enabled", "range", "lock-range", "term"]),
    (
        "OutputVariable",
        &[
            "description",
            "enabled",
            "range",
            "lock-range",
            "term",
            "aggregation",
            "defuzzifier",
            "default",
            "lock-previous",
        ],
    ),
    (
        "RuleBlock",
        &["description", "enabled", "conjunction", "disjunction", "implication", "activation", "rule"],
    ),
];

struct Section<'a> {
    kind: &'static str,
    name: Excerpt<'a>,
    entries: Vec<(&'static str, Excerpt<'a>)>,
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

fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let whole = Excerpt::new(text);
    let mut sections = Vec::<Section<'_>>::new();
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default().trim());
    for line in lines.filter(|line| !line.is_empty()) {
        let (key, value) = line
            .split_once(':')
            .ok_or_else(|| whole.part(line).locate(Error::expected("a line", "`key: value`", line)))?;
        let key = key.trim();
        let value = whole.part(value.trim());
        let keys = SECTIONS
            .iter()
            .filter(|(kind, _)| sections.last().is_some_and(|section| section.kind == *kind))
            .flat_map(|(_, keys)| *keys);
        let keys: Vec<&'static str> = keys.copied().collect();
        let kinds = SECTIONS.map(|(kind, _)| kind);
        let known =
            |names: &[&'static str]| names.iter().copied().find(|known| known.eq_ignore_ascii_case(key));
        match (known(&kinds), known(&keys).zip(sections.last_mut())) {
            (Some(kind), _) => sections.push(Section { kind, name: value, entries: Vec::new() }),
            (_, Some((key, section))) if ["term", "rule"].contains(&key) || section.get(key).is_none() => {
                section.entries.push((key, value))
            }
            (_, Some(_)) => {
                return Err(whole.part(line).locate(Error::new(format!("`{key}` is given twice"))));
            }
            (None, None) => {
                return Err(whole.part(line).locate(Error::unknown(
                    "key",
                    key,
                    keys.into_iter().chain(kinds),
                )));
            }
        }
    }
    Ok(sections)
}

fn distinct<'a>(names: impl Iterator<Item = Excerpt<'a>>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    for name in names {
        let is_word =
            !name.text.is_empty() && !name.text.contains(|c: char| c.is_whitespace() || "()".contains(c));
        let checked = Error::unless(is_word, "expected a name, with no spaces or brackets")
            .and(Error::unless(seen.insert(name.text), format_args!("`{}` is defined twice", name.text)))
            .and(Error::unless(
                seen.len() <= MOST_NAMES,
                format_args!("the limit is {MOST_NAMES} variables, and terms in each"),
            ));
        checked.map_err(|error| name.locate(error))?;
    }
    Ok(())
}

fn term(text: Excerpt<'_>, inputs: usize) -> Result<Term> {
    let mut parts = words(text);
    let (name, shape) = parts
        .next()
        .zip(parts.next())
        .ok_or_else(|| text.locate(Error::new("expected a name, a shape and its numbers")))?;
    if shape.text == "Function" {
        return Err(shape
            .locate(Error::new(format!("`{}` is a Function term, and those are not supported", name.text))));
    }
    let known = word("shape", Form::ALL, shape)?;
    let numbers = parts.map(number).collect::<Result<_>>()?;
    Term::new(name.text, known, numbers, inputs).map_err(|error| shape.locate(error))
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

impl<'a> Section<'a> {
    fn all(&self, key: &str) -> impl Iterator<Item = Excerpt<'a>> {
        self.entries.iter().filter(move |(known, _)| *known == key).map(|(_, value)| *value)
    }

    fn get(&self, key: &str) -> Option<Excerpt<'a>> {
        self.all(key).next()
    }

    fn switch(&self, key: &str, usual: bool) -> Result<bool> {
        self.get(key).map_or(Ok(usual), |text| word("setting", SWITCH, text))
    }

    fn norm<T: Copy + Display, const N: usize>(&self, key: &str, all: [T; N]) -> Result<Option<T>> {
        self.get(key)
            .filter(|text| !["none", ""].contains(&text.text))
            .map(|text| word(key, all, text))
            .transpose()
    }

    fn variable(&self, inputs: usize) -> Result<Variable> {
        let range = |text| match words(text).map(number).collect::<Result<Vec<f64>>>()?[..] {
            [low, high] if low <= high => Ok((low, high)),
            _ => Err(text.locate(Error::expected("range", "two numbers, the lower first", text.text))),
        };
        distinct(self.all("term").map(|text| words(text).next().unwrap_or(text)))?;
        Ok(Variable {
            name: self.name.text.to_owned(),
            enabled: self.switch("enabled", true)?,
            range: self.get("range").map_or(Ok((f64::NEG_INFINITY, f64::INFINITY)), range)?,
            locks_range: self.switch("lock-range", false)?,
            terms: self.all("term").map(|text| term(text, inputs)).collect::<Result<_>>()?,
        })
    }

    /// The defuzzifier, and the number of samples that it takes.
    fn defuzzifier(&self) -> Result<(Defuzzifier, usize)> {
        let text = self.get("defuzzifier").filter(|text| !["none", ""].contains(&text.text));
        let text = text.ok_or_else(|| self.name.locate(Error::new("this output needs a `defuzzifier:`")))?;
        let parts: Vec<Excerpt<'_>> = words(text).collect();
        let defuzzifier = word("defuzzifier", Defuzzifier::ALL, parts[0])?;
        let resolution = match (defuzzifier.is_weighted(), &parts[1..]) {
            (true, []) => 0,
            (true, &[kind]) if kind.text == "Tsukamoto" => {
                return Err(kind.locate(Error::new("Tsukamoto inference is not supported")));
            }
            (true, &[kind]) => word("kind", ["Automatic", "TakagiSugeno"], kind).map(|_| 0)?,
            (false, []) => USUAL_RESOLUTION,
            (false, &[resolution]) => count(resolution, MOST_SAMPLES)?,
            (_, [_, extra, ..]) => return Err(extra.locate(Error::new("expected the end of the line"))),
        };
        Ok((defuzzifier, resolution))
    }

    /// `room` counts down the samples that may still be taken.
    fn output(&self, inputs: usize, room: &mut usize) -> Result<Output> {
        let variable = self.variable(inputs)?;
        let aggregation = self.norm("aggregation", SNorm::ALL)?;
        let (defuzzifier, resolution) = self.defuzzifier()?;
        let (low, high) = variable.range;
        let fault = |cause: String| Err(self.name.locate(Error::new(cause)));
        if let Some(odd) = variable.terms.iter().find(|term| term.is_crisp() != defuzzifier.is_weighted()) {
            let wanted = if odd.is_crisp() {
                "fuzzy sets"
            } else {
                "Constant or Linear terms, as Tsukamoto inference is not supported"
            };
            return fault(format!("{defuzzifier} cannot take the term `{}`; it needs {wanted}", odd.name));
        } else if !defuzzifier.is_weighted() && (aggregation.is_none() || !(high - low).is_finite()) {
            return fault(format!("{defuzzifier} needs an `aggregation:` and a finite `range:`"));
        }
        let Some(left) = room.checked_sub(resolution * (variable.terms.len() + 1)) else {
            return fault(format!(
                "the resolution is too fine; the limit is {MOST_SAMPLES} samples over all terms"
            ));
        };
        *room = left;
        let places: Vec<f64> = (0..resolution)
            .map(|part| low + (part as f64 + 0.5) * ((high - low) / resolution as f64))
            .collect();
        Ok(Output {
            default: self
                .get("default")
                .filter(|text| !text.text.eq_ignore_ascii_case("nan"))
                .map_or(Ok(f64::NAN), number)?,
            locks_previous: self.switch("lock-previous", false)?,
            samples: variable
                .terms
                .iter()
                .map(|term| places.iter().map(|&x| term.membership(x)).collect())
                .collect(),
            variable,
            aggregation,
            defuzzifier,
            places,
        })
    }

    fn block(&self, base: &RuleBase) -> Result<Option<Block>> {
        let and = self.norm("conjunction", TNorm::ALL)?;
        let or = self.norm("disjunction", SNorm::ALL)?;
        let implication = self.norm("implication", TNorm::ALL)?;
        let activation = self.get("activation").map_or(Ok(Activation::General), activation)?;
        let rules = self
            .all("rule")
            .map(|text| Rule::read(text, base, Operators { and, or, implication }))
            .collect::<Result<_>>()?;
        Ok(self.switch("enabled", true)?.then_some(Block { activation, implication, rules }))
    }
}

impl RuleBase {
    pub fn read(text: &str) -> Result<Self> {
        let sections = sections(text)?;
        let mut room = MOST_SAMPLES;
        let all = |kind: &'static str| sections.iter().filter(move |section| section.kind == kind);
        distinct(all("InputVariable").chain(all("OutputVariable")).map(|section| section.name))?;
        let rules = all("RuleBlock").flat_map(|section| section.all("rule")).count();
        Error::unless(
            rules <= MAX_RULES as usize,
            format_args!("there are {rules} rules; the limit is {MAX_RULES}"),
        )?;
        let count = all("InputVariable").count();
        let inputs = all("InputVariable").map(|section| section.variable(count)).collect::<Result<_>>()?;
        let outputs =
            all("OutputVariable").map(|section| section.output(count, &mut room)).collect::<Result<_>>()?;
        let base = Self { inputs, outputs, blocks: Vec::new() };
        Error::unless(
            count > 0 && !base.outputs.is_empty(),
            "expected at least one `InputVariable:` and one `OutputVariable:`",
        )?;
        let blocks =
            all("RuleBlock").filter_map(|section| section.block(&base).transpose()).collect::<Result<_>>()?;
        Ok(Self { blocks, ..base })
    }
}
