//! How like its teacher a pupil has become: in what it foresees, in how it moves, and in where it has laid
//! its waypoints.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::mentor::{Mentoring, Recorded};
use super::running::{Beat, Results, frozen_copy};
use crate::catalog::Run;
use crate::engine::{Choice, Error, Point, Result, Signature, Simulation, Tile};
use crate::questions::Waypoints;

/// Every forecast is mixed with this share of an even one, since some minds rule choices out altogether.
const SMOOTHING: f64 = 0.01;
/// Teachers take turns by this many ticks, after each of which the waypoints are judged.
const TURN: usize = 10;
/// A waypoint stands for the tiles within this distance.
const REACH: f32 = 2.0;
/// The waypoints have converged once they stand for this share of the teachers' tiles.
const COVERED: f64 = 0.9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Likeness {
    /// The senses that the baseline knows, besides its last move.
    baseline: Vec<String>,
    /// Other players to measure the distance to.
    #[serde(default)]
    others: BTreeMap<String, Mentoring>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Following {
    /// What the results are called.
    name: String,
    teacher: Mentoring,
    /// How many of it play at once, each in a game of its own.
    teachers: u8,
}

/// How well some forecasts did.
#[derive(Default)]
struct Score {
    moves: f64,
    hits: f64,
    log_likelihood: f64,
}

impl Score {
    fn add(&mut self, weights: &[f64], made: Choice) {
        let total = weights.iter().sum::<f64>();
        let choices = weights.len() as f64;
        let chance = if total > 0.0 { weights[made.index()] / total } else { 1.0 / choices };
        let top = weights.iter().copied().fold(0.0, f64::max);
        let tied = weights.iter().filter(|&&weight| weight == top).count() as f64;
        self.moves += 1.0;
        self.hits += f64::from(weights[made.index()] == top) / tied;
        self.log_likelihood += ((1.0 - SMOOTHING) * chance + SMOOTHING / choices).ln();
    }

    /// The likelihood is that of the typical move: the geometric mean.
    fn results(&self, prefix: &str) -> [(String, f64); 2] {
        [("foreseen", self.hits / self.moves), ("likelihood", (self.log_likelihood / self.moves).exp())]
            .map(|(name, value)| (format!("{prefix}{name}"), value))
    }
}

pub fn rehearse(pupil: &mut Simulation, lesson: &[Recorded]) -> Result<()> {
    let agent = pupil.subject();
    pupil.interrupt(agent);
    lesson
        .iter()
        .try_for_each(|it| pupil.rehearse(agent, it.senses.clone(), it.action.clone(), it.outcome).map(drop))
}

fn signature(moves: impl IntoIterator<Item = (Point, bool)>) -> Signature {
    let mut signature = Signature::default();
    for (at, done) in moves {
        signature.note(at);
        if done {
            signature.break_off();
        }
    }
    signature
}

impl Likeness {
    /// Returns the names of its results.
    pub fn check(&self, run: &Run) -> Result<Vec<String>> {
        self.baseline.iter().try_for_each(|sense| run.sim.role(run.sim.subject()).sense(sense).map(drop))?;
        self.others.values().try_for_each(|other| other.check(run).map(drop))?;
        let own = ["foreseen", "likelihood", "baseline.foreseen", "baseline.likelihood", "distance"]
            .map(String::from);
        let others =
            self.others.keys().flat_map(|name| [format!("pupil_to.{name}"), format!("teacher_to.{name}")]);
        Ok(own.into_iter().chain(others).collect())
    }

    /// `unseen` is the pupil in a game of another seed, and `lesson` what it was shown.
    pub fn measure(
        &self,
        unseen: &Run,
        teacher: &Mentoring,
        lesson: &[Recorded],
        beat: Beat<'_>,
    ) -> Result<Results> {
        let held_out = teacher.record(unseen, 1, beat)?;
        let agent = unseen.sim.subject();
        let mut pupil = frozen_copy(&unseen.sim);
        let mut foresight = Score::default();
        let role = unseen.sim.role(agent);
        for Recorded { senses, action, outcome, .. } in &held_out {
            let why = pupil.rehearse(agent, senses.clone(), action.clone(), *outcome)?.unwrap_or_default();
            let weights: Vec<f64> =
                role.choices().map(|choice| why.score(choice).unwrap_or(0.0).max(0.0)).collect();
            foresight.add(&weights, action.choice);
        }
        let mut results: Results = foresight.results("").into();
        results.extend(self.baseline(&unseen.sim, lesson, &held_out)?.results("baseline."));

        let mut pupil = frozen_copy(&unseen.sim);
        let own = signature((0..held_out.len()).take_while(|_| beat().is_continue()).filter_map(|_| {
            pupil.step().ok()?;
            pupil.decision(agent).map(|made| (made.position, made.outcome.done))
        }));
        pupil.failure().cloned().map_or(Ok(()), Err)?;
        let of = |moves: &[Recorded]| signature(moves.iter().map(|it| (it.position, it.outcome.done)));
        results.insert("distance".into(), own.distance(&of(&held_out)));
        for (name, other) in &self.others {
            let other = of(&other.record(unseen, 2, beat)?);
            results.insert(format!("pupil_to.{name}"), own.distance(&other));
            results.insert(format!("teacher_to.{name}"), of(&held_out).distance(&other));
        }
        Ok(results)
    }

    /// Counts each choice of the lesson by the baseline's senses and the move before.
    fn baseline(&self, sim: &Simulation, lesson: &[Recorded], held_out: &[Recorded]) -> Result<Score> {
        let role = sim.role(sim.subject());
        let senses: Vec<usize> = self.baseline.iter().map(|name| role.sense(name)).collect::<Result<_>>()?;
        let cases = |moves: &[Recorded]| -> Vec<_> {
            let before = [None]
                .into_iter()
                .chain(moves.iter().map(|it| (!it.outcome.done).then_some(it.action.choice)));
            let sensed = |it: &Recorded| -> Vec<_> {
                senses.iter().map(|&sense| it.senses.readings[sense].ordinal().map(f32::to_bits)).collect()
            };
            moves.iter().zip(before).map(|(it, before)| ((sensed(it), before), it.action.choice)).collect()
        };
        let none = vec![0.0; role.actions.len()];
        let mut counts = BTreeMap::new();
        let mut score = Score::default();
        for (case, choice) in cases(lesson) {
            counts.entry(case).or_insert_with(|| none.clone())[choice.index()] += 1.0;
        }
        cases(held_out)
            .into_iter()
            .for_each(|(case, choice)| score.add(counts.get(&case).unwrap_or(&none), choice));
        Ok(score)
    }
}

impl Following {
    const RESULTS: [&str; 4] = ["waypoints", "converged", "sensitivity", "specificity"];

    pub fn check(&self, run: &Run) -> Result<Vec<String>> {
        Error::unless(self.teachers > 0, "there is at least one teacher")?;
        self.teacher.check(run).map(|_| Self::RESULTS.map(|result| format!("{}.{result}", self.name)).into())
    }

    /// Shows the pupil the teachers' games, and judges its waypoints against the tiles of one more.
    /// Sensitivity is the share of those tiles that have a waypoint within reach, and specificity the
    /// share of the waypoints that are within a tile of one of them.
    pub fn follow(&self, run: &mut Run, beat: Beat<'_>) -> Result<Results> {
        let first = 2 + run.sim.metric("examples").unwrap_or(0.0) as u64;
        let games =
            (first..=first + u64::from(self.teachers)).map(|game| self.teacher.record(run, game, beat));
        let games: Vec<Vec<Recorded>> = games.collect::<Result<_>>()?;
        let tiles: BTreeSet<Tile> = games[0].iter().map(|it| it.position.tile()).collect();
        let tiles: Vec<Point> = tiles.into_iter().map(Point::from).collect();
        let share = |of: &[Point], near: &[Point], reach: f32| {
            of.iter().filter(|&&at| near.iter().any(|&it| (it - at).length() <= reach)).count() as f64
                / of.len() as f64
        };
        let sim = &mut run.sim;
        let mut converged = None;
        for tick in (0..games[0].len()).step_by(TURN) {
            games[1..]
                .iter()
                .filter_map(|game| game.chunks(TURN).nth(tick / TURN))
                .try_for_each(|turn| rehearse(sim, turn))?;
            if converged.is_none()
                && share(&tiles, &sim.mind(sim.subject()).ask(&Waypoints).unwrap_or_default(), REACH)
                    >= COVERED
            {
                converged = Some((tick + TURN) as f64);
            }
        }
        let waypoints = sim.mind(sim.subject()).ask(&Waypoints).unwrap_or_default();
        let shares = [share(&tiles, &waypoints, REACH), share(&waypoints, &tiles, 1.0)].map(Some);
        let found = [Some(waypoints.len() as f64), converged].into_iter().chain(shares).zip(Self::RESULTS);
        Ok(found.filter_map(|(value, result)| Some((format!("{}.{result}", self.name), value?))).collect())
    }
}
