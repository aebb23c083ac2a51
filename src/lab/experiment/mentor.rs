//! A scripted mentor: another mind, trained apart, that then drives the pupil on the pupil's senses.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use serde::Deserialize;

use super::running::{Beat, Results, run_for};
use crate::catalog::{MindSource, Run};
use crate::debug::expression::Condition;
use crate::engine::{
    Action, By, Choice, Error, Explain, Move, Outcome, Point, Result, Senses, Simulation, Stream,
};
use crate::store::Length;

/// Where it drives for some episodes, the mentor's own metrics are measured over this many.
const JUDGED_EPISODES: u64 = 100;
/// A choice counts toward fidelity once the mentor would have made it this often.
const FEWEST_CASES: u32 = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mentoring {
    /// A mind's name, or written rules.
    mind: String,
    #[serde(default)]
    trained: Option<Length>,
    drives: Length,
    /// It stops sooner once this holds.
    #[serde(default)]
    until: Option<String>,
    /// The share of its moves on which it takes the next best way.
    #[serde(default)]
    detours: f32,
    /// The share of its moves on which it makes another of the choices that it has made so far.
    #[serde(default)]
    slips: f32,
    /// Each change of choice comes late by a time in this range, in milliseconds.
    #[serde(default)]
    late: (u32, u32),
    /// Whether its working memory is cleared after each episode, as a walker's must be.
    #[serde(default)]
    forgets: bool,
    /// Whether to measure how well it does itself.
    #[serde(default)]
    judged: bool,
}

/// One of a mentor's decisions.
pub struct Recorded {
    pub position: Point,
    pub senses: Senses,
    pub action: Action,
    pub outcome: Outcome,
}

/// The delays and slips that come between a mentor's mind and its moves.
struct MotorNoise {
    stream: Stream,
    known: Vec<Choice>,
    doing: Option<Action>,
    /// The changes to come, each with its tick.
    coming: VecDeque<(u64, Action)>,
}

impl MotorNoise {
    fn of(mentor: &Simulation) -> Self {
        let stream = Simulation::world_stream(mentor.seed().wrapping_sub(1));
        Self { stream, known: Vec::new(), doing: None, coming: VecDeque::new() }
    }

    fn act(&mut self, wanted: Action, how: &Mentoring, sim: &Simulation) -> Action {
        if !self.known.contains(&wanted.choice) {
            self.known.push(wanted.choice);
        }
        let mut action = if how.late == (0, 0) { wanted } else { self.delay(wanted, how.late, sim) };
        if how.slips > 0.0 && self.stream.chance(how.slips) {
            let others: Vec<Choice> = self.known.iter().copied().filter(|&it| it != action.choice).collect();
            others.get(self.stream.below(others.len())).into_iter().for_each(|&other| action.choose(other));
        }
        action
    }

    fn delay(&mut self, wanted: Action, (least, most): (u32, u32), sim: &Simulation) -> Action {
        let doing = self.doing.get_or_insert_with(|| wanted.clone());
        if wanted != *self.coming.back().map_or(&*doing, |(_, action)| action) {
            let milliseconds = least as f32 + self.stream.unit() * most.saturating_sub(least) as f32;
            let ticks = (milliseconds * sim.world().pace() as f32 / 1000.0).round() as u64;
            self.coming.push_back((sim.tick() + ticks, wanted));
        }
        while self.coming.front().is_some_and(|(tick, _)| *tick <= sim.tick()) {
            self.coming.pop_front().into_iter().for_each(|(_, action)| *doing = action);
        }
        doing.clone()
    }
}

impl Mentoring {
    /// The pupil's world, with the mentor's mind in it.
    fn classroom(&self, run: &Run) -> Result<Simulation> {
        let mut sim = run.sim.clone();
        let agent = run.sim.subject();
        sim.install(if self.mind.contains('\n') {
            let source = run.registry.source("mentor", self.mind.clone().into())?;
            MindSource::from_source(&source)?.groups(
                sim.role(agent),
                agent.0..agent.0 + 1,
                &run.brief.tuned,
            )?
        } else {
            run.registry.minds_for(&run.brief, &sim, agent, &self.mind)?
        });
        // Other starts than the pupil's, on a seed that no trial uses.
        sim.reseed(!sim.seed());
        Ok(sim)
    }

    /// Returns the names of the metrics that it adds.
    pub fn check(&self, run: &Run) -> Result<Vec<String>> {
        self.until.iter().try_for_each(|until| Condition::parse(until, &run.sim).map(drop))?;
        let classroom = self.classroom(run)?;
        let metrics = classroom.world().metrics().iter().filter(|_| self.judged);
        Ok(metrics.map(|metric| format!("mentor.{}", metric.name)).collect())
    }

    /// The best move by the mentor's own scores; or, on a detour, one of those that score next best.
    fn choose(&self, mentor: &mut Simulation, pupil: &Simulation, stream: &mut Stream) -> Action {
        let (action, why) = mentor.consult(mentor.subject(), pupil.senses(pupil.subject()));
        let clearly_below =
            |top: f64| why.scores.iter().copied().filter(move |(_, score)| *score < 0.95 * top);
        let worse: Vec<(Choice, f64)> =
            why.score(action.choice).into_iter().flat_map(clearly_below).collect();
        let next_best = worse.iter().map(|(_, score)| *score).fold(f64::MIN, f64::max);
        let detours: Vec<Choice> =
            worse.iter().filter(|(_, score)| *score >= 0.95 * next_best).map(|(choice, _)| *choice).collect();
        let detour = stream.chance(self.detours).then(|| detours.get(stream.below(detours.len()))).flatten();
        detour.map_or(action, |&choice| choice.into())
    }

    fn train(&self, mentor: &mut Simulation, beat: Beat<'_>) -> Result<()> {
        self.trained.map(|length| run_for(mentor, length, beat)).transpose()?;
        mentor.freeze(true);
        Ok(())
    }

    /// Plays a game by itself, in the pupil's world. Games of different numbers go differently.
    pub fn record(&self, run: &Run, game: u64, beat: Beat<'_>) -> Result<Vec<Recorded>> {
        let mut mentor = self.classroom(run)?;
        let mut moves = Vec::new();
        mentor.reseed(mentor.seed().wrapping_sub(game << 40));
        let mut noise = MotorNoise::of(&mentor);
        let mut stage = mentor.clone();
        stage.install(run.registry.minds_for(&run.brief, &stage, stage.subject(), "random")?);
        self.train(&mut mentor, beat)?;
        self.drive(&mut mentor, &mut stage, self.drives, &mut noise, &mut |stage| {
            moves.extend(stage.decision(stage.subject()).map(|made| Recorded {
                position: made.position,
                senses: made.senses.clone(),
                action: made.action.clone(),
                outcome: made.outcome,
            }));
            beat()
        })?;
        Ok(moves)
    }

    fn drive(
        &self,
        mentor: &mut Simulation,
        pupil: &mut Simulation,
        length: Length,
        noise: &mut MotorNoise,
        after_each_tick: &mut dyn FnMut(&Simulation) -> ControlFlow<()>,
    ) -> Result<()> {
        let agent = pupil.subject();
        let first = (pupil.tick(), pupil.episode(pupil.subject()));
        let goes_on = |pupil: &Simulation| match length {
            Length::Ticks(ticks) => pupil.tick() - first.0 < ticks,
            Length::Episodes(episodes) => pupil.episode(agent) - first.1 < episodes,
        };
        let mut until = self.until.as_ref().map(|until| Condition::parse(until, pupil)).transpose()?;
        noise.doing = None;
        noise.coming.clear();
        while goes_on(pupil) && !pupil.world().is_finished() {
            let wanted = self.choose(mentor, pupil, &mut noise.stream);
            let action = noise.act(wanted, self, pupil);
            pupil.step_with(&[Move::new(agent, action, By::Driver)], Explain::Nobody)?;
            if self.forgets && pupil.decision(agent).is_some_and(|made| made.outcome.done) {
                mentor.interrupt(mentor.subject());
            }
            Error::unless(after_each_tick(pupil).is_continue(), "interrupted")?;
            if until.as_mut().is_some_and(|until| until.check(pupil).is_some()) {
                break;
            }
        }
        pupil.review(agent);
        Ok(())
    }
}

/// Returns the mentor, and how well it does itself, as `mentor.METRIC`.
pub fn teach(run: &mut Run, mentoring: &Mentoring, beat: Beat<'_>) -> Result<(Simulation, Results)> {
    let mut mentor = mentoring.classroom(run)?;
    let mut noise = MotorNoise::of(&mentor);
    mentoring.train(&mut mentor, beat)?;
    let mut judged = mentor.clone();
    mentoring.drive(&mut mentor, &mut run.sim, mentoring.drives, &mut noise, &mut |_| beat())?;
    if !mentoring.judged {
        return Ok((mentor, Results::new()));
    }
    let length = if let Length::Episodes(_) = mentoring.drives {
        Length::Episodes(JUDGED_EPISODES)
    } else {
        mentoring.drives
    };
    mentoring.drive(&mut mentor, &mut judged, length, &mut noise, &mut |_| beat())?;
    let metrics = judged.sample().metrics.into_iter().map(|(name, value)| (format!("mentor.{name}"), value));
    Ok((mentor, metrics.collect()))
}

/// Lets the pupil run, and asks the mentor's mind on each tick what it would have done. Returns the least,
/// over the mentor's choices, of how often the pupil made that choice too. There is no figure for a pupil
/// that met too few cases of a second choice, as one that is stuck does.
pub fn fidelity(
    mentor: &mut Simulation,
    pupil: &mut Simulation,
    ticks: u64,
    beat: Beat<'_>,
) -> Result<Option<f64>> {
    let agent = pupil.subject();
    let mut cases = vec![(0, 0); pupil.role(agent).actions.len()];
    for _ in 0..ticks {
        Error::unless(beat().is_continue(), "interrupted")?;
        pupil.step()?;
        let Some(made) = pupil.decision(agent) else { continue };
        let wanted = mentor.consult(mentor.subject(), made.senses.clone()).0.choice;
        let (agreed, all) = &mut cases[wanted.index()];
        *agreed += u32::from(made.action.choice == wanted);
        *all += 1;
    }
    cases.retain(|(_, all)| *all >= FEWEST_CASES);
    let shares = cases.iter().map(|&(agreed, all)| f64::from(agreed) / f64::from(all));
    Ok(shares.reduce(f64::min).filter(|_| cases.len() > 1))
}
