//! One trial of an experiment: a world, a mind, and the steps that they are put through.

use std::ops::ControlFlow;

use serde::Deserialize;

use super::super::runner::Runner;
use super::away::{self, Absence};
use super::gauges::{detect, endure, measure, passes, recovered, test};
use super::likeness::{self, Following, Likeness};
use super::mentor::{self, Mentoring};
use super::running::{Beat, Results, finish, frozen_copy, run_for};
use crate::catalog::{Options, RawSettings, Run, Source};
use crate::debug::expression::{Condition, Quantity};
use crate::engine::{Error, Excerpt, Result, Simulation};
use crate::store::Length;

/// A race looks again each time that the ticks have grown by this share.
const RACE_GROWTH: f64 = 0.05;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trial<'a> {
    world: String,
    #[serde(default)]
    mind: Option<String>,
    #[serde(default)]
    agent: Option<String>,
    #[serde(borrow, default)]
    set: RawSettings<'a>,
    /// In place of the experiment's number.
    #[serde(default)]
    pub seeds: Option<u64>,
    #[serde(default)]
    pub only_full: bool,
    /// Whether the mind's settings were chosen for this world.
    #[serde(default)]
    tuned: bool,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum Step {
    /// Learns for the world file's own length.
    Train,
    /// Learns for this long.
    Run(Length),
    /// Learns until a condition holds, or for this many ticks at most.
    Until(String, u64),
    Set(String, String),
    /// Puts the focus agent's mind, as it now is, into the world of another seed.
    Afresh,
    /// The same, in another world.
    Enter(String),
    /// Runs on, and records under a name the mean of a quantity over the decisions that meet a condition.
    Measure {
        name: String,
        mean: String,
        when: String,
        ticks: u64,
    },
    /// Runs on, and sets a probe of one agent's against the same probe of another's on the next tick.
    Detect {
        probe: String,
        source: String,
        detector: String,
        ticks: u64,
    },
    /// Tries a copy under each value in turn, and records as `endured` the last before the first that fails.
    Endure {
        key: String,
        values: Vec<f64>,
        ticks: u64,
        holds: String,
    },
    /// Records, for each parameter that starts so, how far it is from the last mentor's, as a share of that.
    Recovered(String),
    /// A scripted mentor drives.
    Teach(Mentoring),
    /// A scripted mentor plays by itself, and the pupil learns from the recording, as in `animat learn`.
    Study(Mentoring),
    /// Sets the pupil beside the mentor that it last studied, in games that it has not seen.
    Likeness(Likeness),
    Follow(Following),
    /// Scripted players drive the avatars of a city, and leave. Records how alike the two lives were.
    Away(Absence),
    /// Puts a frozen copy into a world, on another seed, and records how well it agrees with the last mentor
    /// as `fidelity.WORLD`, and that run's metrics as `METRIC.WORLD`.
    Fidelity {
        world: String,
        ticks: u64,
    },
    /// Records each metric's mean over some rounds of a frozen copy.
    Test {
        rounds: u32,
        each: Length,
    },
    /// Learns until a frozen copy meets a condition after each of some rounds, and records the `tick`.
    /// One that gives up records the tick at which it did.
    Race {
        until: String,
        rounds: u32,
        each: Length,
        most_ticks: u64,
    },
}

impl Trial<'_> {
    fn afresh(&self, file: &Source, world: &str, old: &Simulation) -> Result<Run> {
        let mut run = self.load(file, world, old.seed().wrapping_add(1 << 32))?;
        let agent = old.subject();
        let is_alike = run.sim.subject() == agent && run.sim.role(agent).admits(old.role(agent)).is_ok();
        Error::unless(is_alike, format_args!("the focus agent of `{world}` has another body"))?;
        run.sim.transplant(agent, old);
        Ok(run)
    }

    fn load(&self, file: &Source, world: &str, seed: u64) -> Result<Run> {
        let settings = self.set.settings(Excerpt::new(&file.text), &file.label())?;
        let minds = self.mind.iter().map(|mind| file.beside(mind)).collect();
        Run::load(
            &file.registry.find_world(&file.beside(world))?,
            &Options { agent: self.agent.clone(), minds, settings, seed: Some(seed), ..Options::default() },
        )
    }

    /// Whether it says so, or its world has settings of its own for the mind under trial.
    pub fn is_tuned(&self, file: &Source) -> Result<bool> {
        let Run { brief, sim, .. } = self.load(file, &self.world, 0)?;
        let by_world = brief.tuned.get(&*sim.group(sim.subject()).name);
        Ok(self.tuned || by_world.is_some_and(|values| !values.is_empty()))
    }

    /// Tries every name in it, and returns those of the metrics that it will give.
    pub fn check(&self, file: &Source) -> Result<Vec<String>> {
        let mut run = self.load(file, &self.world, 0).map_err(Error::without_flag)?;
        let mut names: Vec<String> = run.sim.metrics().iter().map(|metric| metric.name.to_owned()).collect();
        for step in &self.steps {
            match step {
                Step::Test { rounds: 0, .. } | Step::Race { rounds: 0, .. } => {
                    return Err(Error::new("a Test or a Race needs at least one round"));
                }
                Step::Set(key, value) => run.sim.set(run.sim.subject(), key, value)?,
                Step::Teach(mentoring) => names.extend(mentoring.check(&run)?),
                Step::Detect { probe, source, detector, .. } => names.extend(
                    detect(&mut run.sim, probe, [source, detector], 1, &|| ControlFlow::Continue(()))?
                        .into_keys(),
                ),
                Step::Endure { key, values, holds, .. } => {
                    values.iter().try_for_each(|&it| {
                        endure(&run.sim, key, it, 0, holds, &|| ControlFlow::Continue(())).map(drop)
                    })?;
                    names.push("endured".into());
                }
                Step::Recovered(prefix) => names.extend(recovered(&run.sim, &run.sim, prefix).into_keys()),
                Step::Study(mentoring) => drop(mentoring.check(&run)?),
                Step::Likeness(likeness) => names.extend(likeness.check(&run)?),
                Step::Follow(following) => names.extend(following.check(&run)?),
                Step::Away(_) => {
                    names.extend(Absence::check(&run.sim).map(|()| away::MEASURES.map(String::from))?)
                }
                Step::Enter(world) => run = self.afresh(file, world, &run.sim)?,
                Step::Measure { name, mean, when, .. } => {
                    Quantity::parse(mean, &run.sim).and(Condition::parse(when, &run.sim))?;
                    names.push(name.clone());
                }
                Step::Fidelity { world, .. } => {
                    let metrics =
                        self.afresh(file, world, &run.sim)?.sim.metrics().into_iter().map(|it| it.name);
                    names.extend(metrics.chain(["fidelity"]).map(|name| format!("{name}.{world}")));
                }
                Step::Race { until, .. } | Step::Until(until, _) => drop(Condition::parse(until, &run.sim)?),
                Step::Train | Step::Afresh | Step::Run(_) | Step::Test { .. } => {}
            }
        }
        Ok(names.into_iter().chain(["tick".to_owned()]).collect())
    }

    /// Without a `Test`, the results are the metrics as the last step leaves them.
    pub fn run(&self, file: &Source, seed: u64, beat: Beat<'_>) -> Result<Results> {
        let mut run = self.load(file, &self.world, seed)?;
        let mut results = Results::new();
        let mut teacher = None;
        let mut studied = None;
        for step in &self.steps {
            match *step {
                Step::Train => run_for(&mut run.sim, run.brief.length, beat)?,
                Step::Run(length) => run_for(&mut run.sim, length, beat)?,
                Step::Until(ref until, ticks) => {
                    let until = Some(Condition::parse(until, &run.sim)?);
                    finish(
                        Runner { limits: Length::Ticks(ticks).into(), until, ..Runner::default() },
                        &mut run.sim,
                        beat,
                    )?;
                }
                Step::Afresh => run = self.afresh(file, &self.world, &run.sim)?,
                Step::Enter(ref world) => run = self.afresh(file, world, &run.sim)?,
                Step::Detect { ref probe, ref source, ref detector, ticks } => {
                    results.extend(detect(&mut run.sim, probe, [source, detector], ticks, beat)?)
                }
                Step::Endure { ref key, ref values, ticks, ref holds } => {
                    for &value in values {
                        if !endure(&run.sim, key, value, ticks, holds, beat)? {
                            break;
                        }
                        results.insert("endured".into(), value);
                    }
                }
                Step::Recovered(ref prefix) => {
                    let mentor =
                        teacher.as_ref().ok_or_else(|| Error::new("Recovered needs a Teach before it"))?;
                    results.extend(recovered(&run.sim, mentor, prefix));
                }
                Step::Study(ref mentoring) => {
                    let lesson = mentoring.record(&run, 0, beat)?;
                    likeness::rehearse(&mut run.sim, &lesson)?;
                    run.sim.review(run.sim.subject());
                    studied = Some((mentoring, lesson));
                }
                Step::Likeness(ref likeness) => {
                    let (teacher, lesson) =
                        studied.as_ref().ok_or_else(|| Error::new("Likeness needs a Study before it"))?;
                    results.extend(likeness.measure(
                        &self.afresh(file, &self.world, &run.sim)?,
                        teacher,
                        lesson,
                        beat,
                    )?);
                }
                Step::Away(ref absence) => results.extend(absence.measure(&mut run.sim, beat)?),
                Step::Follow(ref following) => results.extend(following.follow(&mut run, beat)?),
                Step::Measure { ref name, ref mean, ref when, ticks } => {
                    results.extend(
                        measure(&mut run.sim, mean, when, ticks, beat)?.map(|mean| (name.clone(), mean)),
                    );
                }
                Step::Set(ref key, ref value) => run.sim.set(run.sim.subject(), key, value)?,
                Step::Teach(ref mentoring) => {
                    let (mentor, metrics) = mentor::teach(&mut run, mentoring, beat)?;
                    teacher = Some(mentor);
                    results.extend(metrics);
                }
                Step::Fidelity { ref world, ticks } => {
                    let mentor =
                        teacher.as_mut().ok_or_else(|| Error::new("Fidelity needs a Teach before it"))?;
                    let mut pupil = frozen_copy(&self.afresh(file, world, &run.sim)?.sim);
                    let fidelity =
                        mentor::fidelity(mentor, &mut pupil, ticks, beat)?.map(|it| ("fidelity".into(), it));
                    let found = pupil.sample().metrics.into_iter().chain(fidelity);
                    results.extend(found.map(|(name, value)| (format!("{name}.{world}"), value)));
                }
                Step::Test { rounds, each } => results.extend(test(&run.sim, rounds, each, beat)?),
                Step::Race { ref until, rounds, each, most_ticks } => {
                    while run.sim.tick() < most_ticks
                        && !run.sim.world().is_finished()
                        && !passes(&run.sim, until, rounds, each, beat)?
                    {
                        let more = ((run.sim.tick() as f64 * RACE_GROWTH) as u64)
                            .max(10)
                            .min(most_ticks - run.sim.tick());
                        run_for(&mut run.sim, Length::Ticks(more), beat)?;
                    }
                }
            }
        }
        Ok(run
            .sim
            .sample()
            .metrics
            .into_iter()
            .chain([("tick".to_owned(), run.sim.tick() as f64)])
            .chain(results)
            .collect())
    }
}
