//! A world in which the caller decides for some agents, in the manner of Gymnasium and PettingZoo.

use serde::{Deserialize, Serialize};

use super::simulation::Simulation;
use crate::catalog::{Registry, idle};
use crate::engine::{
    Action, AgentId, By, Error, Explain, Group, Move, Outcome, Result, Role, Senses, Stream,
};
use crate::store::Length;

/// For a world that has no limit of its own, and whose usual run is counted in episodes.
const USUAL_TIME_LIMIT: u64 = 10_000;

/// A world in which you decide for some agents, which are numbered in the order in which you name them. The others
/// keep their minds. A clone goes on exactly as the original does.
///
/// ```
/// # fn main() -> Result<(), animat::Error> {
/// let mut env = animat::Environment::new(animat::Simulation::load("woods1")?, &["animat"])?;
/// env.reset(Some(3))?;
/// let north = env.role(0).choice("n")?;
/// while !env.outcome(0).done {
///     env.step([(0, north.into())])?;
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Environment {
    sim: Simulation,
    agents: Vec<AgentId>,
    senses: Vec<Senses>,
    outcomes: Vec<Outcome>,
    course: Course,
    /// Kept so that a step need not allocate.
    moves: Vec<Move>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Course {
    time_limit: Option<u64>,
    /// Since the last reset.
    steps: u64,
    /// For the resets that are given none.
    seeds: Stream,
    /// Whether the world has just begun a new episode for every agent by itself.
    has_restarted: bool,
    is_drawn: bool,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    sim: String,
    agents: Vec<String>,
    /// For each, whether its episode has ended and whether it was cut short.
    endings: Vec<(bool, bool)>,
    course: Course,
}

impl Course {
    fn is_late(&self) -> bool {
        self.time_limit.is_some_and(|limit| self.steps >= limit)
    }
}

impl Simulation {
    /// The steps after which an [`Environment`] should cut an episode short, unless the world has a limit of its own.
    pub fn usual_time_limit(&self) -> Option<u64> {
        let has_limit = || self.run.sim.world().params().iter().any(|param| param.name == "step_limit");
        match self.run.brief.length {
            Length::Ticks(ticks) => Some(ticks),
            Length::Episodes(_) => (!has_limit()).then_some(USUAL_TIME_LIMIT),
        }
    }
}

impl Environment {
    /// Takes the named agents of a simulation. It has no time limit.
    pub fn new(sim: Simulation, agents: &[&str]) -> Result<Self> {
        Error::unless(!agents.is_empty(), "an environment needs at least one agent")?;
        Error::unless(
            !sim.run.sim.world().is_recorded(),
            "an outside world cannot be started again from a seed",
        )?;
        let numbers: hashbrown::HashMap<&str, usize> = sim.agents().zip(0..).collect();
        let find =
            |name: &&str| numbers.get(name).map_or_else(|| sim.run.sim.agent(name), |&it| Ok(AgentId(it)));
        let ids: Vec<AgentId> = agents.iter().map(find).collect::<Result<_>>()?;
        drop(numbers);
        let mut named = hashbrown::HashSet::new();
        if let Some(name) = agents.iter().find(|name| !named.insert(**name)) {
            return Err(Error::new(format!("`{name}` is given twice")));
        }
        let seeds = Self::seeds(sim.run.sim.seed());
        let mut env = Self {
            senses: vec![Senses::default(); ids.len()],
            outcomes: vec![Outcome::default(); ids.len()],
            agents: ids,
            course: Course { time_limit: None, steps: 0, seeds, has_restarted: false, is_drawn: false },
            moves: Vec::new(),
            sim,
        };
        env.take_agents()?;
        env.look_afresh();
        Ok(env)
    }

    /// The same, with every episode cut short after so many steps, if any.
    #[must_use]
    pub fn with_time_limit(mut self, steps: Option<u64>) -> Self {
        self.course.time_limit = steps;
        self
    }

    /// The same, for a world that will be [drawn](Self::to_draw). That costs a copy at the end of each episode.
    #[must_use]
    pub fn drawn(mut self) -> Self {
        self.course.is_drawn = true;
        self
    }

    /// No agent has this stream.
    fn seeds(seed: u64) -> Stream {
        Stream::new(seed, u64::MAX)
    }

    /// Of several agents, one may finish before the others, and its mind then takes it on. A single one needs none.
    fn take_agents(&mut self) -> Result<()> {
        let run = &mut self.sim.run;
        run.sim.stop_curves();
        run.sim.set_subject(self.agents[0]);
        if let [agent] = self.agents[..] {
            let mind = idle::build(run.sim.role(agent))?;
            let name = "idle".into();
            run.sim.install(vec![Group {
                source: "idle".into(),
                name,
                agents: agent.0..agent.0 + 1,
                first_member: 0,
                mind,
            }]);
            run.sim.make_mindless(agent);
        }
        Ok(())
    }

    fn look_afresh(&mut self) {
        for (&agent, senses) in self.agents.iter().zip(&mut self.senses) {
            self.sim.run.sim.sense_into(agent, senses);
        }
        self.outcomes.fill(Outcome::default());
    }

    /// Begins an episode.
    ///
    /// With a seed, the world and the other minds are as loading them with that seed leaves them. With none, and
    /// just after an episode has ended, it is the world's own next episode, as in a run. At any other time a
    /// seed is drawn, from a stream that the last seed began.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        if seed.is_some() || !self.course.has_restarted {
            let mut seeds = seed.map_or_else(|| self.course.seeds.clone(), Self::seeds);
            let fresh = self.sim.origin.load(seed.unwrap_or_else(|| seeds.below_u64(1 << 53)))?;
            let old = &self.sim.run.sim;
            let is_alike = fresh.sim.has_the_agents_of(old);
            Error::unless(is_alike, "with this seed the world has other agents or senses")?;
            self.sim.run = fresh;
            self.course.seeds = seeds;
            self.take_agents()?;
        }
        self.course.steps = 0;
        self.course.has_restarted = false;
        self.look_afresh();
        Ok(())
    }

    /// Does one tick, with an action for some of your agents. Any other of them is left to its mind.
    pub fn step(&mut self, actions: impl IntoIterator<Item = (usize, Action)>) -> Result<()> {
        let sim = &mut self.sim.run.sim;
        if self.course.is_drawn {
            sim.keep_endings();
        }
        self.moves.clear();
        for (index, action) in actions {
            let agent =
                *self.agents.get(index).ok_or_else(|| Error::new(format!("there is no agent {index}")))?;
            Error::unless(
                action.is_sound_for(sim.role(agent)),
                format_args!("`{}` has no such action", sim.name(agent)),
            )?;
            self.moves.push(Move { teaches: false, ..Move::new(agent, action, By::Driver) });
        }
        sim.step_with(&self.moves, Explain::Nobody)?;
        self.course.steps += 1;
        let is_finished = sim.world().is_finished();
        let is_late = self.course.is_late();
        self.course.has_restarted = !is_finished;
        for ((&agent, senses), outcome) in self.agents.iter().zip(&mut self.senses).zip(&mut self.outcomes) {
            let made = sim.decision(agent);
            *outcome = made.map(|made| made.outcome).unwrap_or_default();
            match made.and_then(|made| made.last_senses) {
                Some(last) => senses.clone_from(last),
                None => sim.sense_into(agent, senses),
            }
            self.course.has_restarted &= outcome.done;
            outcome.truncated |= is_late && !outcome.done && !is_finished;
            outcome.done |= is_late || is_finished;
        }
        Ok(())
    }

    /// How many agents you have.
    pub fn agents(&self) -> usize {
        self.agents.len()
    }

    /// The role of one of your agents. This and the next two panic if there is no agent of that number.
    #[inline]
    pub fn role(&self, agent: usize) -> &Role {
        self.sim.run.sim.role(self.agents[agent])
    }

    /// What it perceives. After the last step of an episode, these are the senses that it ended on.
    #[inline]
    pub fn senses(&self, agent: usize) -> &Senses {
        &self.senses[agent]
    }

    /// What came of its last step.
    #[inline]
    pub fn outcome(&self, agent: usize) -> Outcome {
        self.outcomes[agent]
    }

    /// Whether the time limit has been reached, even by a step that brought the episode to its own end.
    pub fn is_out_of_time(&self) -> bool {
        self.course.is_late()
    }

    /// A copy of the world to draw. After an episode's last step it is the world as that left it, if
    /// [`drawn`](Self::drawn) was called.
    pub fn to_draw(&self) -> Simulation {
        let mut sim = self.sim.clone();
        if self.outcomes[0].done {
            sim.run.sim.show_ending();
        }
        sim
    }

    /// The world, whose focus is your first agent.
    pub fn simulation(&self) -> &Simulation {
        &self.sim
    }

    /// The whole state, as [`Simulation::snapshot`] gives it. It leaves out the last step's reward, and the senses that an
    /// episode has just ended on.
    pub fn snapshot(&self) -> Result<String> {
        let agents = self.agents.iter().map(|&agent| self.sim.run.sim.name(agent).to_owned()).collect();
        let endings = self.outcomes.iter().map(|outcome| (outcome.done, outcome.truncated)).collect();
        serde_json::to_string(&Snapshot {
            sim: self.sim.snapshot()?,
            agents,
            endings,
            course: self.course.clone(),
        })
        .map_err(Error::new)
    }

    /// Brings back what [`snapshot`](Self::snapshot) gave.
    pub fn restore(registry: &Registry, snapshot: &str) -> Result<Self> {
        let Snapshot { sim, agents, endings, course } = serde_json::from_str(snapshot)
            .map_err(|error| Error::new(format!("this is no snapshot: {error}")))?;
        let agents: Vec<&str> = agents.iter().map(String::as_str).collect();
        let mut env = Self { course, ..Self::new(registry.restore(&sim)?, &agents)? };
        for (outcome, (done, truncated)) in env.outcomes.iter_mut().zip(endings) {
            *outcome = Outcome { reward: 0.0, done, truncated };
        }
        Ok(env)
    }
}
