//! The values that an expression can name.

use crate::engine::{AgentId, Decision, Error, Mode, Reading, Result, Simulation};

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Constant(f64),
    Tick,
    Episode,
    Agent,
    By,
    Explore,
    Action,
    Reward,
    Done,
    Truncated,
    X,
    Y,
    Sense(usize),
    Control(usize),
    Metric(String),
    /// Read by name, since the mind may be swapped during a replay.
    Why(String),
}

const PLAIN: [(&str, Term); 11] = [
    ("tick", Term::Tick),
    ("episode", Term::Episode),
    ("agent", Term::Agent),
    ("by", Term::By),
    ("explore", Term::Explore),
    ("action", Term::Action),
    ("reward", Term::Reward),
    ("done", Term::Done),
    ("truncated", Term::Truncated),
    ("x", Term::X),
    ("y", Term::Y),
];

fn known(sim: &Simulation, agent: AgentId) -> impl Iterator<Item = (String, Term)> {
    let senses = sim.role(agent).senses.iter().enumerate();
    let senses = senses.map(|(index, sense)| (format!("sense.{}", sense.name), Term::Sense(index)));
    let controls = sim.role(agent).controls.iter().enumerate();
    let controls =
        controls.map(|(index, control)| (format!("control.{}", control.name), Term::Control(index)));
    let metrics =
        sim.metrics().into_iter().map(|m| (format!("metric.{}", m.name), Term::Metric(m.name.into())));
    let probes = sim.probes(agent).into_iter().map(|name| (format!("why.{name}"), Term::Why(name)));
    PLAIN
        .into_iter()
        .map(|(name, term)| (name.to_owned(), term))
        .chain(senses)
        .chain(controls)
        .chain(metrics)
        .chain(probes)
}

/// Every name that an expression about this agent can use.
pub fn names(sim: &Simulation, agent: AgentId) -> Vec<String> {
    known(sim, agent).map(|(name, _)| name).collect()
}

impl Term {
    pub fn named(word: &str, sim: &Simulation, agent: AgentId) -> Result<Self> {
        let constant = match word {
            "true" => Some(1.0),
            "false" => Some(0.0),
            _ => word.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite()),
        };
        let named = || known(sim, agent).find(|(name, _)| name == word).map(|(_, term)| term);
        let promised = || {
            let name =
                word.strip_prefix("why.").filter(|name| !name.is_empty() && sim.may_give_any_probe(agent))?;
            Some(Self::Why(name.to_owned()))
        };
        constant
            .map(Self::Constant)
            .or_else(named)
            .or_else(promised)
            .ok_or_else(|| Error::unknown("name", word, names(sim, agent)))
    }

    /// The words that its values stand for, in order. There are none if it is a number.
    pub fn symbols(&self, sim: &Simulation, agent: AgentId) -> Vec<String> {
        let role = sim.role(agent);
        match self {
            Self::Agent => sim.bodies().iter().map(|body| body.name.clone()).collect(),
            Self::By => ["mind", "human", "driver"].map(String::from).into(),
            Self::Action => role.actions.iter().map(|action| action.name.clone()).collect(),
            Self::Sense(index) => {
                role.senses[*index].symbols().iter().map(|symbol| symbol.name.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Rounds a constant as this term's own values are rounded, so that `reward == 0.1` can hold.
    pub fn align(&self, other: &mut Self) {
        if let (
            Self::Reward | Self::X | Self::Y | Self::Sense(_) | Self::Control(_) | Self::Why(_),
            Self::Constant(number),
        ) = (self, other)
        {
            *number = f64::from(*number as f32);
        }
    }

    #[inline]
    pub fn value(&self, sim: &Simulation, agent: AgentId, decision: &Decision<'_>) -> Option<f64> {
        Some(match self {
            Self::Constant(number) => *number,
            Self::Tick => decision.tick as f64,
            Self::Episode => decision.episode as f64,
            Self::Agent => agent.0 as f64,
            Self::By => f64::from(decision.by as u8),
            Self::Explore => (decision.mode == Mode::Explore).into(),
            Self::Action => decision.action.choice.index() as f64,
            Self::Reward => decision.outcome.reward.into(),
            Self::Done => decision.outcome.done.into(),
            Self::Truncated => decision.outcome.truncated.into(),
            Self::X => decision.position.x.into(),
            Self::Y => decision.position.y.into(),
            Self::Sense(index) => match decision.senses.readings.get(*index)? {
                Reading::Absent => return None,
                Reading::Symbol(symbol) => (*symbol).into(),
                Reading::Number(number) => (*number).into(),
            },
            Self::Control(index) => (*decision.role.controls_of(decision.action).get(*index)?).into(),
            Self::Metric(name) => sim.metric(name)?,
            Self::Why(name) => sim.probe(agent, name)?,
        })
    }
}
