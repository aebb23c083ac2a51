//! An outside program in the keyboard's place: a line of JSON out for each decision, and one back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::engine::{AgentId, By, Error, Move, Reasons, Result, Role, SightingId, Simulation};
use crate::outside::{Console, Heard, Program, shell};
use crate::store::trace::{self, Occasion};

const LONGEST_LINE: usize = 1 << 20;

/// What `--driver` and `--driver-timeout` ask for.
#[derive(Clone, Debug)]
pub struct DriverSpec {
    pub command: String,
    pub timeout: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Move(Move),
    /// The mind is to decide.
    Pass,
    /// None has come yet; ask again.
    Waiting,
    /// The program has ended, with an error if it failed.
    Gone(Option<Error>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    action: Option<String>,
    controls: Option<Map<String, Value>>,
    target: Option<SightingId>,
    #[serde(default)]
    also: Vec<String>,
    why: Option<String>,
    scores: Option<BTreeMap<String, Option<f64>>>,
    values: Option<Map<String, Value>>,
    #[serde(default)]
    explore: bool,
    #[serde(default)]
    learns: bool,
}

pub struct Driver {
    program: Program,
    timeout: Duration,
    /// The question that is out, and since when. It is empty once history has been rewritten under it.
    asked: Option<(String, Instant)>,
    has_answered: bool,
    /// Whether it has asked to hear of branches, takeovers and the end.
    learns: bool,
    /// The tick after the last one that it was asked about, and that has not been retracted.
    heard_until: u64,
    /// Whether it has yet to hear what came of the last decision that it was asked about.
    awaits_outcome: bool,
    /// The tick from which it is still to be told that history was rewritten.
    rewritten_from: Option<u64>,
}

impl Reply {
    fn read(line: &str, role: &Role) -> Result<Self> {
        let example = &role.actions[0].name;
        Error::unless(
            line.starts_with('{'),
            format_args!("expected a JSON object such as {{\"action\":\"{example}\"}}"),
        )?;
        serde_json::from_str(line).map_err(Error::new)
    }

    fn reasons(&self, role: &Role) -> Result<Option<Arc<Reasons>>> {
        let mut reasons = Reasons {
            why: self.why.clone().unwrap_or_default(),
            explores: self.explore,
            ..Reasons::default()
        };
        for (name, score) in self.scores.iter().flatten() {
            let choice = role.choice(name)?;
            reasons.scores.extend(score.map(|score| (choice, score)));
        }
        reasons.scores.sort_by_key(|(choice, _)| *choice);
        for (name, value) in self.values.iter().flatten().filter(|(_, value)| !value.is_null()) {
            let number = value.as_f64().or(value.as_bool().map(f64::from));
            reasons
                .values
                .push((name.clone(), number.ok_or_else(|| Error::expected(name, "a number", value))?));
        }
        reasons.tidy(role);
        Ok((reasons != Reasons::default()).then(|| Arc::new(reasons)))
    }

    fn answer(&self, role: &Role, agent: AgentId) -> Result<Answer> {
        let Self { action, controls, target, also, .. } = self;
        if action.is_none() && controls.is_none() && target.is_none() && also.is_empty() {
            return Ok(Answer::Pass);
        }
        let action = trace::read_action(role, action.as_deref(), controls.as_ref(), also, *target)?;
        Ok(Answer::Move(Move { reasons: self.reasons(role)?, ..Move::new(agent, action, By::Driver) }))
    }
}

impl Driver {
    /// `header` is that of a trace of the run, which stands at `tick`.
    pub fn start(spec: &DriverSpec, header: &str, tick: u64, console: &Console) -> Result<Self> {
        let mut program = Program::start(shell(&spec.command), console, LONGEST_LINE)
            .map_err(|error| Error::new(format!("cannot start the driver: {error}")))?;
        program.send(header);
        Ok(Self {
            program,
            timeout: spec.timeout.unwrap_or(Duration::MAX),
            asked: None,
            has_answered: false,
            learns: false,
            heard_until: tick,
            awaits_outcome: false,
            rewritten_from: None,
        })
    }

    /// Takes in what it has printed since it last answered.
    pub fn listen(&mut self) {
        self.program.pass_on_stderr();
    }

    /// The decisions from this tick on are no longer part of history.
    pub fn retract(&mut self, tick: u64) {
        if tick < self.heard_until {
            self.heard_until = tick;
            self.awaits_outcome = false;
            self.rewritten_from = Some(tick);
            self.asked.iter_mut().for_each(|(question, _)| question.clear());
            self.tell_of_rewriting();
        }
    }

    /// Until its first answer has come, no one knows whether it learns.
    fn tell_of_rewriting(&mut self) {
        if let Some(tick) = self.rewritten_from.take_if(|_| self.asked.is_none()).filter(|_| self.learns) {
            self.program.send(&trace::retraction_line(tick));
        }
    }

    /// The first tick whose outcome it has not heard, if it learns and the run has gone on without it.
    pub fn missed_since(&self, now: u64) -> Option<u64> {
        (self.learns && now > self.heard_until).then(|| self.heard_until - u64::from(self.awaits_outcome))
    }

    /// Asks for the agent's next move, and waits up to `patience` for it. `missed` holds the lines of the driven
    /// decisions from [`missed_since`](Self::missed_since) on.
    pub fn ask(
        &mut self,
        sim: &Simulation,
        agent: AgentId,
        missed: &[&str],
        patience: Duration,
    ) -> Result<Answer> {
        let question = trace::question_line(sim, agent, Occasion::Decision, &[]);
        let (asked, since) = match self.asked.take() {
            Some(asked) => asked,
            None => {
                self.retract(sim.tick());
                self.tell_of_rewriting();
                match missed {
                    [] => self.program.send(&question),
                    _ => self.program.send(&trace::question_line(sim, agent, Occasion::Decision, missed)),
                }
                self.heard_until = sim.tick() + 1;
                self.awaits_outcome = true;
                (question.clone(), Instant::now())
            }
        };
        match self.program.receive(patience) {
            Heard::Line(line) => {
                self.has_answered = true;
                let role = sim.role(agent);
                let reply = Reply::read(&line, role).inspect(|reply| self.learns |= reply.learns);
                // The person went elsewhere in time while it was thinking.
                if asked != question {
                    return Ok(Answer::Waiting);
                }
                reply.and_then(|reply| reply.answer(role, agent)).map_err(|error| {
                    let start: String = line.chars().take(200).collect();
                    self.fail(format!("at tick {} the driver answered `{start}`: {error}", sim.tick()))
                })
            }
            Heard::TooLong => Err(self.fail(format!(
                "at tick {} the driver's answer is longer than the limit of {} MiB",
                sim.tick(),
                LONGEST_LINE >> 20
            ))),
            Heard::End => match self.finish(Duration::ZERO) {
                Some(failure) if !self.has_answered => {
                    Err(Error::new(format!("{failure} before its first answer")))
                }
                failure => Ok(Answer::Gone(failure)),
            },
            Heard::NothingYet if since.elapsed() > self.timeout => Err(self.fail(format!(
                "at tick {} the driver gave no answer within {} s; does it flush its output?",
                sim.tick(),
                self.timeout.as_secs_f32()
            ))),
            Heard::NothingYet => {
                self.asked = Some((asked, since));
                Ok(Answer::Waiting)
            }
        }
    }

    /// Ends the run. A driver that learns hears the last outcome, and has as long as for an answer to store what it
    /// has learned. Returns an error if that fails.
    pub fn part(mut self, sim: &Simulation, agent: AgentId, missed: &[&str]) -> Option<Error> {
        if !self.learns {
            return None;
        }
        // It may have been asked about a tick that was never made.
        self.asked = None;
        self.retract(sim.tick());
        self.tell_of_rewriting();
        self.program.send(&trace::question_line(sim, agent, Occasion::End, missed));
        self.finish(self.timeout)
    }

    fn fail(&mut self, cause: String) -> Error {
        self.program.kill();
        self.learns = false;
        Error::new(cause)
    }

    fn finish(&mut self, patience: Duration) -> Option<Error> {
        self.learns = false;
        let status = self.program.finish(patience).filter(|status| !status.success())?;
        Some(Error::new(format!("the driver failed ({status})")))
    }
}
