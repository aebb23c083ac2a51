//! Teachers and classes negotiate a timetable under stress (Buche 2012, 5.5). Their bodies follow the protocol,
//! and their minds tune it. An episode is one attempt, and its result stays on show for a while.

mod drawing;
mod looks;
mod negotiation;
mod problem;

use std::sync::Arc;

use negotiation::{Negotiation, Temper};
use problem::{Demands, Problem};
use serde::{Deserialize, Serialize};

use crate::engine::params::{SWITCH, params};
use crate::engine::{
    ActionSpec, AgentId, Body, Drawing, Error, Kind, Look, Metric, Metrics, Outcome, Param, Params, Payload,
    Point, Query, Reading, Result, Role, Scene, Seat, Sense, Senses, Storage, Stored, Stream, Tile, Total,
    Window, World, WorldSpec, capabilities,
};
use crate::questions::{Counter, Counters, Execution, Finding, Gravity};

pub const KIND: Kind = Kind::new("timetable", 1);

const TUNED: [&str; 4] = ["crisis", "query", "personal", "collective"];

params! {
    struct TimetableParams {
        /// The number of classes in a generated problem. There is one more teacher than classes.
        classes: u32 = 5, 2..=60;
        /// The share of each class's week that a generated problem fills.
        load: f32 = 0.9, 0.2..=1.0;
        /// The ticks after which an attempt is given up.
        step_limit: u32 = 3000, 1..=10_000_000;
        /// The ticks for which a result stays on screen.
        rest_ticks: u32 = 10, 0..=1000;
        /// Each party's crisis threshold at the start of an attempt, as a level from 0 to 7.
        crisis_threshold: u32 = 6, 0..=7;
        /// Each party's query threshold at the start of an attempt.
        query_threshold: u32 = 1, 0..=7;
        /// Each party's personal sensitivity at the start of an attempt.
        personal_sensitivity: u32 = 3, 0..=7;
        /// Each party's collective sensitivity at the start of an attempt.
        collective_sensitivity: u32 = 1, 0..=7;
        /// Whether parties feel stress. Without it no lesson is cancelled.
        stress: bool = true, SWITCH;
    }
}

const METRICS: [Metric; 5] = [
    Metric::new("solve_ticks", "mean ticks of the last 20 attempts in which no mind explored"),
    Metric::new("solved", "attempts that ended in a timetable").counting().unplotted(),
    Metric::new("given_up", "attempts that ran out of time").counting().unplotted(),
    Metric::new("violations", "faults that a separate check has found in those timetables")
        .counting()
        .unplotted(),
    Metric::new("contested_load", "lessons over room, for what was most fought over when it last gave up")
        .unplotted(),
];

#[derive(Deserialize)]
enum Setup {
    Generated,
    Given(Demands),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Verdict {
    Solved,
    GivenUp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Record {
    solved: u32,
    given_up: u32,
    violations: u32,
    /// Those of the last attempt that was given up.
    contests: Vec<u32>,
    resting: u32,
}

#[derive(Clone)]
struct Timetable {
    params: TimetableParams,
    roles: Arc<[Role; 1]>,
    problem: Arc<Problem>,
    talks: Negotiation,
    verdict: Option<Verdict>,
    record: Record,
    ticks: Window<20>,
}

impl TimetableParams {
    fn temper(&self) -> Temper {
        [self.crisis_threshold, self.query_threshold, self.personal_sensitivity, self.collective_sensitivity]
            .map(|level| level as u8)
    }
}

impl Timetable {
    fn new(params: TimetableParams, problem: Problem) -> Self {
        let senses = ["stress", "change", "crises"].map(|name| Sense::among(name, 0..8));
        let tunings = TUNED
            .into_iter()
            .flat_map(|name| ["down", "up"].map(|way| ActionSpec::reflexive(&format!("{name}-{way}"))));
        let keep = ActionSpec { in_words: "to keep its thresholds".into(), ..ActionSpec::new("keep") };
        let role = Role::new("party", senses.into(), [keep].into_iter().chain(tunings).collect());
        let talks = Negotiation::new(&problem, params.temper());
        Self {
            params,
            roles: Arc::new([role]),
            problem: Arc::new(problem),
            talks,
            verdict: None,
            record: Record::default(),
            ticks: Window::default(),
        }
    }

    /// The pay is 1,000 times the fewest ticks that any attempt could take, over those that this one took.
    fn conclude(&mut self, verdict: Verdict, is_scored: bool) -> Outcome {
        let record = &mut self.record;
        let problem = &*self.problem;
        if is_scored {
            self.ticks.push(self.talks.ticks);
        }
        self.verdict = Some(verdict);
        record.resting = self.params.rest_ticks;
        if verdict == Verdict::GivenUp {
            record.given_up = record.given_up.saturating_add(1);
            record.contests = self.talks.contests.clone();
            return Outcome::ending(0.0);
        }
        record.solved = record.solved.saturating_add(1);
        record.violations = record.violations.saturating_add(problem.violations(&self.talks.bookings) as u32);
        let busiest = (problem.demands.teachers.len()..problem.parties())
            .map(|class| problem.load(class).0)
            .max()
            .unwrap_or(0);
        Outcome::ending(1000.0 * (2 * busiest) as f32 / self.talks.ticks.max(1) as f32)
    }
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let params = spec.params::<TimetableParams>()?;
    let demands = match spec.setup()? {
        Setup::Generated => Demands::generate(params.classes as usize, params.load, stream),
        Setup::Given(demands) => demands,
    };
    Ok(Box::new(Timetable::new(
        params,
        Problem::new(demands).map_err(|error| spec.setup.locate_subject(error))?,
    )))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, demands, talks, verdict, record, ticks): (
        TimetableParams,
        Demands,
        Negotiation,
        Option<Verdict>,
        Record,
        Vec<u32>,
    ) = payload.parse()?;
    let fresh = Timetable::new(params, Problem::new(demands)?);
    let fits = talks.fits(&fresh.problem) && [0, talks.contests.len()].contains(&record.contests.len());
    Error::unless(fits, "the negotiation does not fit the problem")?;
    Ok(Box::new(Timetable { talks, verdict, record, ticks: ticks.into(), ..fresh }))
}

impl Timetable {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Milestone.counter(self.record.solved, "The timetable is complete."),
            Gravity::Milestone.counter(self.record.given_up, "The attempt is given up."),
        ]
    }
}

impl World for Timetable {
    capabilities!(Drawing, Metrics, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        self.problem
            .constraints()
            .take(self.problem.parties())
            .map(|name| Body { name: name.clone(), role: 0 })
            .collect()
    }

    /// Each is a level from 0 to 7. For `change`, 3 is a slow fall and 4 none.
    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        let party = self.talks.parties[agent.0];
        let levels = [8.0 * party.stress, 4.0 + 20.0 * (party.stress - party.earlier), party.crises + 0.5];
        senses.readings.extend(levels.map(|level| Reading::Symbol((level as u16).min(7))));
    }

    fn position(&self, agent: AgentId) -> Point {
        Tile::new(0, agent.0 as i32).into()
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        if self.verdict.is_some() && self.record.resting > 0 {
            self.record.resting -= 1;
            return Ok(());
        } else if self.verdict.take().is_some() {
            self.talks = Negotiation::new(&self.problem, self.params.temper());
        }
        for (party, seat) in self.talks.parties.iter_mut().zip(&*seats) {
            if let Some((level, is_up)) = seat
                .action
                .choice
                .index()
                .checked_sub(1)
                .map(|it| (&mut party.temper[it / 2 % 4], it % 2 == 1))
            {
                *level = if is_up { (*level + 1).min(7) } else { level.saturating_sub(1) };
            }
        }
        self.talks.advance(&self.problem, self.params.stress, stream);
        let verdict = self
            .talks
            .is_solved()
            .then_some(Verdict::Solved)
            .or((self.talks.ticks >= self.params.step_limit).then_some(Verdict::GivenUp));
        if let Some(verdict) = verdict {
            let outcome =
                self.conclude(verdict, seats.iter().all(|seat| seat.mode != crate::engine::Mode::Explore));
            seats.iter_mut().for_each(|seat| seat.outcome = outcome);
        }
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec!["Each row is a teacher's or a class's week. A lesson shows the letter or the digit of the other party.".into()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 40 * self.talks.parties.len() + size_of_val(&*self.talks.bookings)
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|Execution(agent)| self.account(agent.0));
        query.answer(|Finding| self.finding());
    }
}

impl Drawing for Timetable {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        self.draw(focus)
    }

    fn describe(&self, tile: Tile) -> Option<String> {
        let (party, name) = self
            .talks
            .parties
            .iter()
            .zip(self.problem.constraints())
            .nth(usize::try_from(tile.y - 1).ok()?)?;
        Some(
            TUNED
                .iter()
                .zip(party.temper)
                .fold(name.clone(), |text, (tuned, level)| format!("{text} {} {level}", &tuned[..3])),
        )
    }
}

impl Metrics for Timetable {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let Record { solved, given_up, violations, contests, .. } = &self.record;
        if name == METRICS[4].name {
            let (lessons, room) =
                self.problem.load(contests.iter().enumerate().rev().max_by_key(|it| it.1)?.0);
            return Some(lessons as f64 / room.max(1) as f64);
        }
        let values =
            [self.ticks.mean(), Some((*solved).into()), Some((*given_up).into()), Some((*violations).into())];
        METRICS.iter().zip(values).find(|(metric, _)| metric.name == name)?.1
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "solve_ticks").then(|| self.ticks.total())
    }
}

impl Params for Timetable {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        Error::unless(
            !["classes", "load"].contains(&name),
            format_args!("`{name}` is fixed once the problem is made; use --set on a world file"),
        )?;
        self.params.set(name, value)
    }
}

impl Storage for Timetable {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(
            &self.params,
            &self.problem.demands,
            &self.talks,
            self.verdict,
            &self.record,
            self.ticks.counts(),
        ))
    }
}

impl Timetable {
    fn finding(&self) -> Option<String> {
        (!self.record.contests.is_empty())
            .then(|| format!("It gave up. Most fought over: {}.", self.contested(&self.record.contests)))
    }
}
