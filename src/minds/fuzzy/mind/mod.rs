//! Behaviours as fuzzy rule bases, and the choice among them by Hurwicz's criterion (Jaafar 2009).
//!
//! The rule bases run in turn, and an input is an output of an earlier one or else a sense. The last
//! has an output whose terms are actions. Each of those has as its weights the strengths of its rules.

mod explain;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::selection::Standing;
use super::{Inference, RuleBase, Text};
use crate::engine::params::{SWITCH, params};
use crate::engine::{
    Choice, Error, Kind, Mind, Payload, Probes, Query, Result, Role, Seat, Storage, Stored, capabilities,
};
use crate::questions::Reloaded;

pub const KIND: Kind = Kind::new("fuzzy-behaviours", 1);
/// Before the name of an option, it makes the probe for its score. The name alone gives its strongest rule.
const SCORE: &str = "score.";

params! {
    struct FuzzyParams {
        /// The share of an option's score that comes from its strongest rule. The rest is its weakest (σ).
        optimism: f32 = 0.5, 0.0..=1.0;
        /// A rule of the last rule base counts as not firing if it is weaker than this (the α-level).
        threshold: f32 = 0.0, 0.0..=1.0;
        /// Whether the rule bases before the last are evaluated. Otherwise they give their default outputs.
        estimates: bool = true, SWITCH;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    pub bases: Vec<Text>,
    /// The output whose terms are the options.
    pub options: String,
    /// The action to take when no rule fires.
    pub default: String,
}

pub fn build(role: &Role, design: Design) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Fuzzy::new(role, design, FuzzyParams::default())?))
}

#[derive(Clone, Copy, Debug)]
enum Feed {
    Sense(usize),
    /// A rule base, and one of its variables.
    Earlier(usize, usize),
}

/// An action, and the rules of the last base that conclude it.
#[derive(Debug)]
struct Candidate {
    choice: Choice,
    rules: Vec<usize>,
}

struct Wiring {
    role: Role,
    design: Design,
    /// For each rule base, for each input.
    feeds: Vec<Vec<Feed>>,
    candidates: Vec<Candidate>,
    default: Choice,
}

#[derive(Clone)]
struct Fuzzy {
    params: FuzzyParams,
    wiring: Arc<Wiring>,
    // The decision in hand.
    inferences: Vec<Inference>,
    inputs: Vec<f64>,
    strengths: Vec<f64>,
    standings: Vec<Standing>,
}

fn feed(name: &str, earlier: &[Inference], role: &Role) -> Result<Feed> {
    let output = |(index, base): (usize, &RuleBase)| {
        Some(Feed::Earlier(
            index,
            base.inputs.len() + base.outputs.iter().position(|output| output.variable.name == name)?,
        ))
    };
    earlier
        .iter()
        .map(Inference::base)
        .enumerate()
        .rev()
        .find_map(output)
        .map_or_else(|| role.sense(name).map(Feed::Sense), Ok)
}

fn candidates(base: &RuleBase, options: &str, role: &Role) -> Result<Vec<Candidate>> {
    let names = || base.outputs.iter().map(|output| &output.variable.name);
    let output =
        names().position(|name| name == options).ok_or_else(|| Error::unknown("output", options, names()))?;
    let terms = base.outputs[output].variable.terms.iter().enumerate();
    let candidates = terms.map(|(term, named)| {
        let rules = base
            .rules()
            .enumerate()
            .filter(|(_, rule)| rule.conclusions.iter().any(|it| (it.output, it.term) == (output, term)));
        Ok(Candidate { choice: role.choice(&named.name)?, rules: rules.map(|(index, _)| index).collect() })
    });
    candidates.collect()
}

impl Fuzzy {
    fn new(role: &Role, design: Design, params: FuzzyParams) -> Result<Self> {
        let mut inferences = Vec::new();
        let mut feeds = Vec::new();
        for text in &design.bases {
            let locate = |error: Error| error.in_file(&text.name);
            let base = text.base().map_err(locate)?;
            feeds.push(
                base.inputs
                    .iter()
                    .map(|input| feed(&input.name, &inferences, role))
                    .collect::<Result<_>>()
                    .map_err(locate)?,
            );
            inferences.push(Inference::new(base.into()));
        }
        let (last, text) = inferences
            .last()
            .zip(design.bases.last())
            .ok_or_else(|| Error::new("the mind has no rule bases"))?;
        let candidates =
            candidates(last.base(), &design.options, role).map_err(|error| error.in_file(&text.name))?;
        let strengths = vec![0.0; last.base().rules().count()];
        let default = role.choice(&design.default)?;
        let wiring = Arc::new(Wiring { role: role.clone(), design, feeds, candidates, default });
        Ok(Self { params, wiring, inferences, inputs: Vec::new(), strengths, standings: Vec::new() })
    }

    fn infer(&mut self, seat: &Seat) {
        for (index, feeds) in self.wiring.feeds.iter().enumerate() {
            let value = |(feed, input): (&Feed, &super::base::Variable)| match *feed {
                Feed::Sense(sense) => input.sensed(seat, sense),
                Feed::Earlier(base, variable) => self.inferences[base].values()[variable],
            };
            self.inputs.clear();
            self.inputs.extend(feeds.iter().zip(&self.inferences[index].base().inputs).map(value));
            self.inferences[index].run(&self.inputs);
            let is_last = index + 1 == self.inferences.len();
            if !is_last && !self.params.estimates {
                self.inferences[index].reset_outputs();
            }
        }
    }

    fn weigh(&mut self) {
        let threshold = f64::from(self.params.threshold);
        self.strengths.fill(0.0);
        let fired = self.inferences.last().into_iter().flat_map(Inference::fired);
        fired
            .filter(|(_, degree)| *degree >= threshold)
            .for_each(|&(rule, degree)| self.strengths[rule] = degree);
        self.standings.clear();
        self.standings.extend(self.wiring.candidates.iter().map(|candidate| {
            Standing::of(candidate.rules.iter().map(|&rule| self.strengths[rule]), self.params.optimism)
        }));
    }

    /// Each output of the rule bases before the last, with its value.
    fn estimates(&self) -> impl Iterator<Item = (&str, f64)> {
        self.inferences.iter().rev().skip(1).flat_map(|inference| {
            let variables =
                inference.base().variables().zip(inference.values()).skip(inference.base().inputs.len());
            variables.map(|(variable, &value)| (variable.name.as_str(), value))
        })
    }

    fn option_names(&self) -> impl Iterator<Item = &str> {
        self.wiring.candidates.iter().map(|candidate| self.wiring.role.action(candidate.choice).name.as_str())
    }
}

#[derive(Serialize, Deserialize)]
struct StoredFuzzy {
    params: FuzzyParams,
    design: Design,
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let StoredFuzzy { params, design } = payload.parse()?;
    Ok(Box::new(Fuzzy::new(role, design, params).map_err(Error::new)?))
}

impl Mind for Fuzzy {
    capabilities!(Probes, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.infer(seat);
        self.weigh();
        seat.action.choose(
            Standing::winner(&self.standings)
                .map_or(self.wiring.default, |winner| self.wiring.candidates[winner].choice),
        );
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, &seat.senses);
        }
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 2048 * self.inferences.len() + 3 * size_of_val(&*self.strengths)
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Reloaded(read)| self.reloaded(read).transpose());
    }
}

impl Probes for Fuzzy {
    fn probes(&self) -> Vec<String> {
        let scores = self.option_names().map(|name| format!("{SCORE}{name}"));
        self.option_names()
            .chain(self.estimates().map(|(name, _)| name))
            .map(String::from)
            .chain(scores)
            .collect()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        if let Some(option) = name.strip_prefix(SCORE) {
            return Some(self.standings.get(self.option_names().position(|known| known == option)?)?.score);
        }
        let weights = self.option_names().zip(self.standings.iter().map(|standing| standing.best));
        weights
            .chain(self.estimates())
            .find(|(known, value)| *known == name && !value.is_nan())
            .map(|(_, value)| value)
    }
}

impl Storage for Fuzzy {
    fn store(&self) -> Result<Stored> {
        KIND.store(&StoredFuzzy { params: self.params.clone(), design: self.wiring.design.clone() })
    }
}

impl Fuzzy {
    fn reloaded(&self, read: &dyn Fn(&str) -> Result<String>) -> Result<Option<Box<dyn Mind>>> {
        let mut design = self.wiring.design.clone();
        if !Text::reload(design.bases.iter_mut(), read)? {
            return Ok(None);
        }
        Ok(Some(Box::new(Self::new(&self.wiring.role, design, self.params.clone())?)))
    }
}
