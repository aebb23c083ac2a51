//! "What if?": the decision again with senses or concepts altered, as a list of what changes, and both futures.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Reply, Subject};
use crate::engine::{
    AgentId, Depth, Error, Explain, Graph, Group, Mind, Plot, Point, Probes, Reading, Result, Role, Seat,
    Simulation, Thought, counted, figure, without_panic,
};

const MOST_TICKS: u64 = 1000;
/// Keys wait while the futures are played, so they stop early in a slow world.
const PATIENCE: Duration = Duration::from_secs(2);
const USAGE: &str = "NAME=VALUE, with `for TICKS` after it to play both futures";

pub struct Comparison {
    pub title: String,
    /// Whether anything changes, in a sentence.
    pub verdict: String,
    /// As it is, and as it would be.
    pub summaries: [String; 2],
    /// Only what differs.
    pub changes: Vec<Change>,
    pub futures: Option<[Outlook; 2]>,
}

pub struct Change {
    pub name: String,
    pub real: String,
    pub imagined: String,
}

/// Where one future ends, and the agent's way there.
pub struct Outlook {
    pub sim: Simulation,
    pub agent: AgentId,
    pub trail: VecDeque<Point>,
    reward: f64,
}

/// A mind that is given some readings in place of the real ones.
#[derive(Clone)]
struct Deceived {
    mind: Box<dyn Mind>,
    readings: Vec<(usize, Reading)>,
}

impl Mind for Deceived {
    fn decide(&mut self, seat: &mut Seat) {
        self.readings.iter().for_each(|&(sense, reading)| seat.senses.readings[sense] = reading);
        self.mind.decide(seat);
    }

    fn learn(&mut self, seat: &mut Seat) {
        if let Some(next) = &mut seat.sensed_next {
            self.readings.iter().for_each(|&(sense, reading)| next.readings[sense] = reading);
        }
        self.mind.learn(seat);
    }

    fn is_recorded(&self) -> bool {
        self.mind.is_recorded()
    }

    fn explores(&self, episode: u64) -> bool {
        self.mind.explores(episode)
    }

    fn interrupt(&mut self, member: usize) {
        self.mind.interrupt(member);
    }

    fn as_probes(&self) -> Option<&dyn Probes> {
        self.mind.as_probes()
    }
}

/// Reads `a=1 b c=2`. A name may have spaces in it, with or without quotes.
fn assignments(text: &str) -> Result<Vec<(&str, &str)>> {
    let wrong = || Error::expected("whatif", USAGE, text);
    let mut pairs = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (name, after) = rest.split_once('=').ok_or_else(wrong)?;
        let (value, after) = after.trim_start().split_once([' ', ',']).unwrap_or((after.trim(), ""));
        pairs.push((name.trim().trim_matches('"'), value));
        rest = after.trim_start_matches([' ', ',']);
    }
    if pairs.is_empty() { Err(wrong()) } else { Ok(pairs) }
}

/// Takes `for TICKS` off the end.
fn horizon(text: &str) -> Result<(&str, Option<u64>)> {
    let Some((changes, ticks)) = text.rsplit_once(" for ").filter(|(_, ticks)| !ticks.contains('=')) else {
        return Ok((text, None));
    };
    let count =
        ticks.trim_end_matches("ticks").trim().parse().ok().filter(|count| (1..=MOST_TICKS).contains(count));
    let count = count.ok_or_else(|| Error::expected("for", format!("1 to {MOST_TICKS} ticks"), ticks))?;
    Ok((changes, Some(count)))
}

/// The quantities of a decision, each with its name, as they are shown.
fn quantities(role: &Role, thought: &Thought) -> Vec<(String, String)> {
    let mut list = Vec::new();
    if thought.controls.is_empty() || role.controls.is_empty() {
        list.push(("action".to_owned(), role.action(thought.choice).in_words.clone()));
    }
    list.extend(role.controls.iter().enumerate().filter_map(|(index, control)| {
        Some((control.name.clone(), format!("{:.2}", thought.controls.get(index)?)))
    }));
    let nodes = thought.why.graph().into_iter().flat_map(|graph| &graph.nodes);
    list.extend(nodes.map(|node| (node.name.clone(), format!("{:.2}", node.value))));
    // The scores of a body with controls say only how near each named move is to them.
    let scored = role.choices().filter(|_| role.controls.is_empty() || thought.why.quoted_values.is_some());
    let score = |choice| thought.why.score(choice).map_or("none".to_owned(), figure);
    list.extend(scored.map(|choice| (format!("score of {}", role.action(choice).name), score(choice))));
    list.extend(
        thought.why.quoted_values.iter().flatten().map(|(name, value)| (name.clone(), figure(*value))),
    );
    list
}

fn differences(real: Vec<(String, String)>, imagined: Vec<(String, String)>) -> impl Iterator<Item = Change> {
    let pairs = real
        .into_iter()
        .zip(imagined)
        .filter(|(real, imagined)| real.0 == imagined.0 && real.1 != imagined.1);
    pairs.map(|((name, real), (_, imagined))| Change { name, real, imagined })
}

impl Outlook {
    fn step(&mut self) -> Result<()> {
        let agent = self.agent;
        self.trail.push_back(self.sim.world().position(agent));
        without_panic(|| self.sim.step_with(&[], Explain::Nobody))?;
        self.reward += self.sim.decision(agent).map_or(0.0, |made| made.outcome.reward.into());
        Ok(())
    }

    /// `graph` names the concepts to read.
    fn quantities(&self, graph: Option<&Graph>) -> Vec<(String, String)> {
        let world = self.sim.world();
        let at = world.position(self.agent);
        let place = format!("{}:{}", figure(at.x.into()), figure(at.y.into()));
        let metrics = world.metrics().iter().filter(|metric| metric.plot != Plot::No);
        let metrics = metrics.map(|it| (it.name, world.metric(it.name).map_or("-".to_owned(), figure)));
        let concepts = graph.into_iter().flat_map(|graph| &graph.nodes).map(|node| {
            let value = self.sim.probe(self.agent, &node.name);
            (node.name.as_str(), value.map_or("-".to_owned(), |value| format!("{value:.3}")))
        });
        // An agent with a body is judged by what it has done, and a bare map by its concepts.
        let is_bare = world.scene(self.agent).width == 0;
        let concepts = concepts.filter(|_| is_bare);
        let all = [("place", place), ("total reward", figure(self.reward))]
            .into_iter()
            .chain(metrics)
            .chain(concepts);
        all.map(|(name, value)| (format!("{name} at the end"), value)).collect()
    }
}

impl Subject<'_> {
    /// A copy of the run in which the agent senses and feels as the assignments say, on every tick.
    fn altered(
        &self,
        mut sim: Simulation,
        assignments: &[(&str, &str)],
        graph: Option<&Graph>,
    ) -> Result<Simulation> {
        let role = self.sim.role(self.agent);
        let concepts =
            || graph.into_iter().flat_map(|graph| &graph.nodes).filter(|node| !node.setting.is_empty());
        let mut readings = Vec::new();
        for (index, &(name, value)) in assignments.iter().enumerate() {
            Error::unless(
                assignments[..index].iter().all(|it| it.0 != name),
                format_args!("`{name}` is given twice"),
            )?;
            match (
                role.sense(name.strip_prefix("sense.").unwrap_or(name)),
                concepts().find(|node| node.name == name),
            ) {
                (Ok(sense), _) => readings.push((sense, role.senses[sense].read(value)?)),
                (_, Some(node)) => sim.set(self.agent, &format!("mind.{}", node.setting), value)?,
                (Err(unknown), None) if concepts().next().is_none() => return Err(unknown),
                (Err(_), None) => {
                    let names =
                        role.senses.iter().map(|sense| &sense.name).chain(concepts().map(|node| &node.name));
                    return Err(Error::unknown("sense or concept", name, names));
                }
            }
        }
        let group = sim.group(self.agent).clone();
        sim.install(vec![Group {
            agents: self.agent.0..self.agent.0 + 1,
            first_member: group.first_member + self.agent.0 - group.agents.start,
            mind: Box::new(Deceived { mind: group.mind, readings }),
            ..group
        }]);
        Ok(sim)
    }

    /// Both go on by their minds alone, for the same number of ticks.
    fn play(&self, assignments: &[(&str, &str)], graph: Option<&Graph>, ticks: u64) -> Result<[Outlook; 2]> {
        let altered = self.altered(self.detached()?, assignments, graph)?;
        let deadline = Instant::now() + PATIENCE;
        let mut futures = [self.detached()?, altered].map(|sim| Outlook {
            sim,
            agent: self.agent,
            trail: VecDeque::new(),
            reward: 0.0,
        });
        for _ in 0..ticks {
            if Instant::now() > deadline || futures.iter().any(|future| future.sim.world().is_finished()) {
                break;
            }
            futures.iter_mut().try_for_each(Outlook::step)?;
        }
        Ok(futures)
    }

    pub fn what_if(&self, text: &str) -> Result<Reply> {
        let role = self.sim.role(self.agent);
        let (text, ticks) = horizon(text)?;
        let assignments = assignments(text)?;
        let decide =
            |sim: &Simulation| sim.decide_on_copy(self.agent, sim.senses(self.agent), self.mode, Depth::Mind);
        let real = decide(self.sim);
        let altered = self.altered(self.sim.clone(), &assignments, real.why.graph())?;
        let imagined = decide(&altered);
        let mut changes: Vec<Change> =
            differences(quantities(role, &real), quantities(role, &imagined)).collect();
        let words = |thought: &Thought| &role.action(thought.choice).in_words;
        let is_a_control = |change: &Change| role.controls.iter().any(|control| control.name == change.name);
        let mut verdict = match changes.first() {
            None => "Nothing changes in this decision.".to_owned(),
            Some(_) if role.controls.is_empty() && real.choice != imagined.choice => {
                format!("It would choose {} instead of {}.", words(&imagined), words(&real))
            }
            Some(first) if is_a_control(first) || real.choice != imagined.choice => {
                "It would act differently.".to_owned()
            }
            Some(_) if ticks.is_none() && real.why.graph().is_some() => {
                "Some of its numbers change, but not what it does on this tick. Add `for 10` to see later effects.".to_owned()
            }
            Some(_) => "Some of its numbers change, but not what it does.".to_owned(),
        };
        let futures = ticks.map(|ticks| self.play(&assignments, real.why.graph(), ticks)).transpose()?;
        let graph = real.why.graph();
        if let Some([real, imagined]) = &futures {
            let later: Vec<Change> =
                differences(real.quantities(graph), imagined.quantities(graph)).collect();
            let played = counted(real.sim.tick() - self.sim.tick(), "tick");
            let ending = if later.is_empty() { "ends just the same" } else { "ends differently" };
            verdict += &format!(" With the change held for {played}, it {ending}.");
            changes.splice(..0, later);
        }
        if let Some(driven) = self.overruled_by {
            verdict = format!("A driver chose {}. As for the mind: {verdict}", role.action(driven).in_words);
        }
        let asked: Vec<String> = assignments.iter().map(|(name, value)| format!("{name}={value}")).collect();
        Ok(Reply::Compared(Box::new(Comparison {
            title: format!("What if {}?", asked.join(" ")),
            verdict,
            summaries: [real.why.summary, imagined.why.summary],
            changes,
            futures,
        })))
    }
}
