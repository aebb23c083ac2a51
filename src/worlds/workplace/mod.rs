//! A team that carries out a procedure on objects: a learner, a crew, and a tutor with no body. An episode is
//! one run of the procedure. What is asked for out of turn is refused, and costs a point.

mod drawing;
mod help;
mod looks;
mod senses;
mod stored;

use std::sync::Arc;

use help::Help;
use serde::{Deserialize, Serialize};
pub use stored::{KIND, build, restore};

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Compass, Drawing, Grid, Look, Metric, Metrics, Point, Query, Result, Role, Scene, Seat,
    Senses, Storage, Stored, Stream, Tile, World, capabilities, route,
};
use crate::objects::procedure::{Procedure, Steps};
use crate::objects::{Objects, PriorKnowledge, Things};
use crate::questions::{Counter, Counters, Execution, Gravity, LeadingAgents};

params! {
    struct WorkplaceParams {
        /// A run that lasts this many ticks is given up.
        step_limit: u32 = 3000, 1..=1_000_000;
        /// The ticks for which the tutor's help stays on screen.
        help_ticks: u32 = 30, 1..=1000;
    }
}

const METRICS: [Metric; 4] = [
    Metric::new("errors", "requests of the learner's that were refused").counting(),
    Metric::new("runs", "times that the procedure was finished").counting().unplotted(),
    Metric::new("run_ticks", "ticks that the last finished run took").unplotted(),
    Metric::new("hints", "times that the tutor gave help that points to a step").counting().unplotted(),
];

const TUTOR: AgentId = AgentId(1);
const STEP_DONE: f32 = 10.0;
const REFUSED: f32 = -1.0;

/// All that never changes. The learner's part is the first.
struct Site {
    setup: stored::Setup,
    knowledge: Arc<PriorKnowledge>,
    procedure: Procedure,
    map: Grid<Look>,
    /// The objects whose state is drawn anew for each run.
    varied: Vec<usize>,
    roles: Vec<Role>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Worker {
    at: Tile,
    things: Things,
    /// The step in hand, and the ticks put into it.
    task: Option<(usize, u16)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Run {
    states: Vec<u8>,
    done: Steps,
    workers: Vec<Worker>,
    ticks: u32,
    /// With the ticks for which it still lasts.
    help: Option<(Help, u32)>,
    /// The learner's last request, if it was refused.
    refused: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Record {
    errors: u32,
    runs: u32,
    #[serde(default)]
    hints: u32,
    last: Option<u32>,
    /// What the learner asked for on the last tick.
    request: Option<usize>,
}

#[derive(Clone)]
struct Workplace {
    params: WorkplaceParams,
    site: Arc<Site>,
    run: Run,
    record: Record,
}

impl Site {
    fn objects(&self) -> &Objects {
        &self.knowledge.objects
    }

    fn begin(&self, stream: &mut Stream) -> Run {
        let mut states = vec![0; self.objects().list.len()];
        self.varied
            .iter()
            .for_each(|&it| states[it] = stream.below(self.objects().list[it].states.len()) as u8);
        let workers = self.starts().map(|at| Worker { at, things: Things::default(), task: None }).collect();
        Run { states, done: Steps::default(), workers, ticks: 0, help: None, refused: None }
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.map.get(tile).is_some_and(|&look| look != looks::WALL)
            && self.objects().list.iter().all(|it| it.tile() != tile)
    }

    fn way(&self, from: Tile, to: Tile) -> Option<Vec<Compass>> {
        route::cheapest(from, to, 1, |at, way| self.is_open(at.toward(way)).then_some(1))
    }

    /// The affordances of the objects that can be used from a tile.
    fn at_hand(&self, at: Tile) -> impl Iterator<Item = usize> {
        let objects = self.objects();
        (0..objects.affordances.len())
            .filter(move |&it| objects.list[objects.affordances[it].object].stand() == at)
    }
}

impl Workplace {
    fn part(agent: AgentId) -> usize {
        agent.0.saturating_sub(1)
    }

    fn due(&self, part: usize) -> impl Iterator<Item = usize> {
        self.site.procedure.of_part(part, self.site.procedure.due(self.run.done, &self.run.states))
    }

    /// Someone with a step in hand finishes it first. Returns the reward.
    fn apply_choice(&mut self, part: usize, choice: usize) -> f32 {
        let at = self.run.workers[part].at;
        let is_learner = part == 0;
        let asked = match senses::Intent::of(choice) {
            _ if self.run.workers[part].task.is_some() => None,
            senses::Intent::Wait => None,
            senses::Intent::Walk(way) => {
                let is_allowed =
                    self.site.is_open(at.toward(way)) && !(is_learner && self.is_fenced_off(at.toward(way)));
                self.run.workers[part].at = if is_allowed { at.toward(way) } else { at };
                None
            }
            senses::Intent::Use(nth) => self.site.at_hand(at).nth(nth),
            senses::Intent::Ask(affordance) => Some(affordance),
        };
        let Some(asked) = asked else { return 0.0 };
        let is_due = self.due(part).any(|step| step == asked);
        self.run.workers[part].task = is_due.then_some((asked, 0));
        if is_learner && (is_due || self.help() != Some(Help::Restrict)) {
            self.record.request = Some(asked);
            self.run.refused = (!is_due).then_some(asked);
            self.record.errors = self.record.errors.saturating_add((!is_due).into());
        }
        if is_due { 0.0 } else { REFUSED }
    }

    /// Walks to the object, and then works at it. Returns the reward.
    fn work(&mut self, part: usize) -> f32 {
        let Run { states, done, workers, help, .. } = &mut self.run;
        let site = &*self.site;
        let Worker { at, things, task } = &mut workers[part];
        let Some((step, spent)) = task else { return 0.0 };
        let affordance = &site.objects().affordances[*step];
        match site.way(*at, site.objects().list[affordance.object].stand()).unwrap_or_default().first() {
            Some(&way) => *at = at.toward(way),
            None => *spent = spent.saturating_add(1),
        }
        if *spent < affordance.ticks {
            return 0.0;
        }
        affordance.give(states, things);
        *done = done.with(*step);
        *task = None;
        *help = help.filter(|_| part > 0);
        STEP_DONE
    }
}

impl Workplace {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Notable.counter(self.record.runs, "The procedure is finished."),
            Gravity::Notable.counter(self.record.errors, "A request of the learner's is refused."),
            Gravity::Routine.counter(self.run.help.is_some(), "The tutor helps."),
        ]
    }
}

impl World for Workplace {
    capabilities!(Drawing, Metrics, Params(params), Storage);

    fn roles(&self) -> &[Role] {
        &self.site.roles
    }

    fn bodies(&self) -> Vec<Body> {
        let crew = self.site.procedure.parts[1..].iter().map(|part| (part.as_str(), 2));
        [("learner", 0), ("tutor", 1)]
            .into_iter()
            .chain(crew)
            .map(|(name, role)| Body { name: name.into(), role })
            .collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        self.perceive(agent, senses);
    }

    /// The tutor is wherever the learner is.
    fn position(&self, agent: AgentId) -> Point {
        self.run.workers[Self::part(agent)].at.into()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let workers = || (0..self.run.workers.len() + 1).filter(|&agent| agent != TUTOR.0);
        let workers: Vec<usize> = workers().collect();
        self.record.request = None;
        for &agent in &workers {
            seats[agent].outcome.reward =
                self.apply_choice(Self::part(AgentId(agent)), seats[agent].action.choice.index());
        }
        self.give(Help::ALL.get(seats[TUTOR.0].action.choice.index()).copied());
        for agent in workers {
            seats[agent].outcome.reward += self.work(Self::part(AgentId(agent)));
        }
        seats[TUTOR.0].outcome = seats[0].outcome;
        self.run.ticks = self.run.ticks.saturating_add(1);
        let is_over = self.site.procedure.due(self.run.done, &self.run.states).is_empty();
        if is_over || self.run.ticks >= self.params.step_limit {
            seats.iter_mut().for_each(|seat| (seat.outcome.done, seat.outcome.truncated) = (true, !is_over));
            let record = &mut self.record;
            record.runs = record.runs.saturating_add(is_over.into());
            record.last = is_over.then_some(self.run.ticks).or(record.last);
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.run = self.site.begin(stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        let part = &self.site.procedure.parts[0];
        vec![format!(
            "The learner, @, is the {part}. Walk to the tile below an object and press 2, 3 or 4, or name an action with 0. `a` moves between the learner and the tutor."
        )]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.run.workers) + self.run.states.len()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|Execution(agent)| self.account(*agent));
        query.answer(|LeadingAgents| Some(TUTOR.0 + 1));
    }
}

impl Drawing for Workplace {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        self.draw()
    }

    fn tile(&self, tile: Tile) -> Look {
        self.look(tile)
    }
}

impl Metrics for Workplace {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let values =
            [Some(self.record.errors), Some(self.record.runs), self.record.last, Some(self.record.hints)];
        METRICS.iter().zip(values).find(|(metric, _)| metric.name == name)?.1.map(f64::from)
    }
}

impl Storage for Workplace {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
