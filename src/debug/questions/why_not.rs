//! "Why not?", of an action or of a concept, and the smallest change of one sense that would bring it about.

use std::time::{Duration, Instant};

use super::{Reply, Subject};
use crate::engine::{
    Basis, Choice, Depth, Error, Mode, Reading, Result, Scale, Sense, SenseKind, Senses, StandIn, Thought,
    figure,
};

/// A number is tried at this many points across its range.
const STEPS: u16 = 100;
/// Each try takes a copy of the mind, which may be slow for an outside one or in a crowd, and keys wait meanwhile.
const PATIENCE: Duration = Duration::from_secs(3);
/// From this activation on, a concept counts as high.
const HIGH: f32 = 0.5;

/// A change of one sense, and its size as a share of the sense's range. Symbols differ by 1.
struct Change {
    sense: usize,
    to: Reading,
    size: f32,
}

/// The other values of a sense, nearest first.
fn alternatives(sense: &Sense, now: Reading) -> Vec<(Reading, f32)> {
    let mut others: Vec<(Reading, f32)> = match (&sense.kind, now) {
        (SenseKind::Symbols(symbols), _) => {
            (0..symbols.len() as u16).map(|index| (Reading::Symbol(index), 1.0)).collect()
        }
        (SenseKind::Flag, _) => [0.0, 1.0].map(|flag| (Reading::Number(flag), 1.0)).into(),
        (&SenseKind::Number { low, high }, _) => {
            let size = |to: f32| {
                if let Reading::Number(from) = now { (to - from).abs() / (high - low) } else { 1.0 }
            };
            let steps = sense.values().map_or(STEPS, |values| (values - 1).min(STEPS.into()) as _);
            let points = (0..=steps).map(|step| low + (high - low) * f32::from(step) / f32::from(steps));
            let points = points.map(|point| if sense.scale == Scale::Whole { point.round() } else { point });
            points.map(|to| (Reading::Number(to), size(to))).collect()
        }
    };
    others.extend(sense.optional.then_some((Reading::Absent, 1.0)));
    others.retain(|(reading, _)| *reading != now);
    others.sort_by(|a, b| a.1.total_cmp(&b.1));
    others
}

impl Subject<'_> {
    pub fn why_not(&self, name: &str) -> Result<Reply> {
        let role = self.sim.role(self.agent);
        let wanted = match role.choice_in_words(name) {
            Ok(wanted) => wanted,
            Err(unknown) => return self.why_not_concept(name.trim_matches('"'), unknown),
        };
        let real =
            self.sim.decide_on_copy(self.agent, self.sim.senses(self.agent), self.mode, Depth::Decision);
        let words = |choice| role.action(choice).in_words.as_str();
        let scored = |choice| {
            real.why.score(choice).map_or("had no score".into(), |score| format!("scored {}", figure(score)))
        };
        let it = words(wanted);
        let winner = words(real.choice);
        let mut paragraphs: Vec<String> = self
            .overruled_by
            .iter()
            .map(|&c| format!("A driver chose {}. As for the mind:", words(c)))
            .collect();
        if real.choice == wanted {
            paragraphs.push(format!("It did choose {it}, which {}.", scored(wanted)));
        } else {
            let beaten = match (real.why.basis, real.why.score(wanted).zip(real.why.score(real.choice))) {
                (Basis::Chance, _) => {
                    format!("It lost a random draw to {winner}, which {}.", scored(real.choice))
                }
                (Basis::Lesson, _) => format!("A lesson to choose {winner} overrode the scores."),
                (Basis::Plan, _) => format!("Its plan called for {winner}. {}", real.why.summary),
                (_, Some((low, high))) if low == high => format!("So did {winner}, which it chose."),
                (_, Some((low, high))) => {
                    format!("What beat it was {winner}, with {}: {} more.", figure(high), figure(high - low))
                }
                (_, None) => format!("What beat it was {winner}, which {}.", scored(real.choice)),
            };
            paragraphs.extend([format!("Here {it} {}. {beaten}", scored(wanted)), self.flips(wanted)]);
        }
        if let Some(execution) = self.execution.as_ref().filter(|_| real.why.score(wanted).is_none()) {
            paragraphs.push(format!("Its body then carried out the choice. {execution}"));
        }
        Ok(Reply::Text { title: format!("Why not {name}?"), paragraphs })
    }

    /// Whether the mind would pick `wanted` on its merits: not while exploring, and not by a draw.
    fn would_pick(&self, wanted: Choice, mind: StandIn<'_>, senses: Senses) -> bool {
        let mode = if self.mode == Mode::Explore { Mode::Exploit } else { self.mode };
        let Thought { choice, why, .. } = mind.decide(senses, mode, Depth::Decision);
        let tied = why.top_score(Some(wanted)).is_some_and(|(_, rival)| Some(rival) == why.score(wanted));
        choice == wanted
            && (matches!(why.basis, Basis::Lesson | Basis::Plan) || (why.basis == Basis::Scores && !tied))
    }

    fn flips(&self, wanted: Choice) -> String {
        let role = self.sim.role(self.agent);
        let it = &role.action(wanted).in_words;
        let mind = self.sim.stand_in_for_readings(self.agent);
        if self.would_pick(wanted, mind.clone(), mind.senses().clone()) {
            return format!("Had it not been exploring, it would have chosen {it}.");
        }
        let aside = if self.mode == Mode::Explore { " when not exploring" } else { "" };
        self.smallest_changes(mind.senses(), &format!("make it choose {it}{aside}"), |senses| {
            self.would_pick(wanted, mind.clone(), senses)
        })
    }

    fn why_not_concept(&self, name: &str, no_action: Error) -> Result<Reply> {
        let real = self.sim.decide_on_copy(self.agent, self.sim.senses(self.agent), self.mode, Depth::Mind);
        let Some(graph) = real.why.graph() else { return Err(no_action) };
        let Some(concept) = graph.nodes.iter().position(|node| node.name == name) else {
            let actions = self.sim.role(self.agent).actions.iter().map(|action| &action.name);
            return Err(Error::unknown(
                "action or concept",
                name,
                actions.chain(graph.nodes.iter().map(|node| &node.name)),
            ));
        };
        let node = &graph.nodes[concept];
        let mut paragraphs = vec![graph.account(concept)];
        let mind = self.sim.stand_in_for_readings(self.agent);
        let probe = |senses| mind.clone().probe(senses, self.mode, name);
        if node.value >= HIGH {
            paragraphs.push("So it is high already.".into());
        } else if !node.clamped && probe(mind.senses().clone()).is_some() {
            let aim = format!("raise {name} to {HIGH} on this tick");
            paragraphs.push(self.smallest_changes(mind.senses(), &aim, |senses| {
                probe(senses).is_some_and(|it| it >= HIGH.into())
            }));
        }
        Ok(Reply::Text { title: format!("Why not {name}?"), paragraphs })
    }

    /// `aim` says what `succeeds` tests, such as "make it choose north".
    fn smallest_changes(&self, real: &Senses, aim: &str, succeeds: impl Fn(Senses) -> bool) -> String {
        let role = self.sim.role(self.agent);
        let may_be_slow = self.sim.mind(self.agent).is_recorded() || self.sim.is_crowded();
        let deadline = may_be_slow.then(|| Instant::now() + PATIENCE);
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let smallest = |(index, sense): (usize, &Sense)| {
            let flips = |(reading, _): &(Reading, f32)| {
                let mut senses = real.clone();
                senses.readings[index] = *reading;
                succeeds(senses)
            };
            alternatives(sense, real.readings[index])
                .into_iter()
                .take_while(|_| !is_late())
                .find(flips)
                .map(|(to, size)| Change { sense: index, to, size })
        };
        let mut changes: Vec<Change> = role.senses.iter().enumerate().filter_map(smallest).collect();
        changes.sort_by(|a, b| a.size.total_cmp(&b.size));
        let show = |change: &Change| {
            format!("{}={}", role.senses[change.sense].name, role.senses[change.sense].show(change.to))
        };
        let caution =
            if is_late() { " The agent is slow to copy, so not every change was tried." } else { "" };
        let Some((first, rest)) = changes.split_first() else {
            return format!("No change of a single sense would {aim}.{caution}");
        };
        let was = role.senses[first.sense].show(real.readings[first.sense]);
        let others = rest.iter().take(4).map(show).collect::<Vec<_>>().join(" or ");
        let others = if others.is_empty() { others } else { format!(" So would {others}.") };
        format!("The smallest change that would {aim}: {}, instead of {was}.{others}{caution}", show(first))
    }
}
