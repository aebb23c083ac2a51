//! The expressions of breakpoints, watches and `--until`.
//!
//! An expression is judged on a decision as its trace line shows it. Names are resolved once, and
//! symbols become numbers then, so that judging costs a few comparisons a tick.

mod parse;
mod term;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

pub use term::{Term, names};

use crate::engine::{AgentId, Decision, Error, Result, Simulation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
enum Node {
    Any(Vec<Node>),
    All(Vec<Node>),
    Not(Box<Node>),
    /// False if either side is absent.
    Compare(Term, Comparison, Term),
    Absent(Term),
    /// The position of a term among those whose changes are tracked.
    Changed(usize),
}

/// A value at the last two decisions of one agent.
#[derive(Clone, Copy, Debug, Default)]
struct Tracked {
    last: Option<Option<f64>>,
    changed: bool,
}

/// A yes-or-no question about the decisions of the focus agent, or of `ROLE:` or `AGENT:`.
#[derive(Clone, Debug)]
pub struct Condition {
    agents: Range<usize>,
    root: Node,
    tracked_terms: Vec<Term>,
    /// For each agent, for each tracked term.
    tracked: Vec<Tracked>,
}

/// Splits off a leading `ROLE:` or `AGENT:`.
fn scope<'a>(text: &'a str, sim: &Simulation) -> Result<(Range<usize>, &'a str)> {
    let Some((name, rest)) = text.split_once(':').filter(|(name, _)| !name.contains('"')) else {
        return Ok((sim.subject().0..sim.subject().0 + 1, text));
    };
    let agent = || sim.agent(name.trim()).map(|agent| agent.0..agent.0 + 1);
    let agents = sim.agents_in(name.trim()).or_else(|error| agent().map_err(|_| error))?;
    if agents.is_empty() {
        Err(Error::new(format!("no agent has the role `{name}`")))
    } else {
        Ok((agents, rest))
    }
}

impl Condition {
    pub fn parse(text: &str, sim: &Simulation) -> Result<Self> {
        let (agents, text) = scope(text, sim)?;
        let (root, tracked_terms) = parse::condition(text, sim, AgentId(agents.start))?;
        let mut condition = Self { agents, root, tracked_terms, tracked: Vec::new() };
        condition.start_from(sim);
        Ok(condition)
    }

    /// Forgets what it has seen, and takes the simulation's last decisions as the ones before.
    pub fn start_from(&mut self, sim: &Simulation) {
        self.tracked = vec![Tracked::default(); self.agents.len() * self.tracked_terms.len()];
        self.check(sim);
    }

    /// The first agent whose last decision meets the condition. Call it once after every tick.
    #[inline]
    pub fn check(&mut self, sim: &Simulation) -> Option<AgentId> {
        let mut hit = None;
        for (index, agent) in self.agents.clone().map(AgentId).enumerate() {
            let Some(decision) = sim.decision(agent) else { continue };
            let tracked = &mut self.tracked[index * self.tracked_terms.len()..][..self.tracked_terms.len()];
            for (slot, term) in tracked.iter_mut().zip(&self.tracked_terms) {
                let now = term.value(sim, agent, &decision);
                *slot = Tracked { last: Some(now), changed: slot.last.is_some_and(|last| last != now) };
            }
            if hit.is_none() && self.root.holds(sim, agent, &decision, tracked) {
                hit = Some(agent);
            }
        }
        hit
    }
}

impl Node {
    fn holds(&self, sim: &Simulation, agent: AgentId, decision: &Decision<'_>, tracked: &[Tracked]) -> bool {
        let value = |term: &Term| term.value(sim, agent, decision);
        match self {
            Self::Any(nodes) => nodes.iter().any(|node| node.holds(sim, agent, decision, tracked)),
            Self::All(nodes) => nodes.iter().all(|node| node.holds(sim, agent, decision, tracked)),
            Self::Not(node) => !node.holds(sim, agent, decision, tracked),
            Self::Absent(term) => value(term).is_none(),
            Self::Changed(index) => tracked[*index].changed,
            Self::Compare(left, comparison, right) => {
                value(left).zip(value(right)).is_some_and(|(a, b)| match comparison {
                    Comparison::Equal => a == b,
                    Comparison::Unequal => a != b,
                    Comparison::Less => a < b,
                    Comparison::AtMost => a <= b,
                    Comparison::Greater => a > b,
                    Comparison::AtLeast => a >= b,
                })
            }
        }
    }
}

/// A value to plot: one name, or a condition as 0 and 1.
#[derive(Clone, Debug)]
pub enum Quantity {
    Value(AgentId, Term),
    Truth(Condition),
}

impl Quantity {
    pub fn parse(text: &str, sim: &Simulation) -> Result<Self> {
        let (agents, rest) = scope(text, sim)?;
        match &tokens::split(rest)?[..] {
            [tokens::Token::Word(name)] => {
                Ok(Self::Value(AgentId(agents.start), Term::named(name, sim, AgentId(agents.start))?))
            }
            _ => Condition::parse(text, sim).map(Self::Truth),
        }
    }

    pub fn start_from(&mut self, sim: &Simulation) {
        if let Self::Truth(condition) = self {
            condition.start_from(sim);
        }
    }

    /// Call it once after every tick.
    pub fn read(&mut self, sim: &Simulation) -> Option<f64> {
        match self {
            Self::Value(agent, term) => term.value(sim, *agent, &sim.decision(*agent)?),
            Self::Truth(condition) => Some(condition.check(sim).is_some().into()),
        }
    }

    /// The words that its values stand for, if it is not a number.
    pub fn symbols(&self, sim: &Simulation) -> Vec<String> {
        match self {
            Self::Value(agent, term) => term.symbols(sim, *agent),
            Self::Truth(_) => vec!["no".into(), "yes".into()],
        }
    }
}
