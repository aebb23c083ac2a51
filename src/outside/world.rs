//! An outside environment as a world of one agent, with the metrics of a grid world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actions::Actions;
use super::channel::Connect;
use super::console::Console;
use super::observations::{Gauge, Range};
use super::session::{Aside, Session};
use super::space::MOST_NUMBERS;
use super::{survey, tuning};
use crate::engine::{
    AgentId, Body, Drawing, Error, Kind, Look, Metric, Metrics, Mode, Outcome, Payload, Query, Question,
    Reading, Rendering, Result, Role, Scene, Seat, Senses, Setting, Storage, Stored, Stream, Total, World,
    WorldSpec, capabilities, capitalised,
};
use crate::questions::Tuning;
use crate::recording::RecordedWorld;
use crate::worlds::episodes::Record;

pub const KIND: Kind = Kind::new("outside", 1);

const AGENT: &str = "agent";
const NO_PROGRAM: &str = "this save holds a mind, but not its environment, and no file can start one. \
    Name the environment again, and give the save to --mind";

const METRICS: [Metric; 4] = [
    Metric::new("return", "mean reward of the last 100 exploit episodes"),
    Metric::new("success", "share of those that ended well"),
    Metric::new("steps_to_goal", "mean steps of those successes"),
    Metric::new("steps", "mean steps of them all"),
];

#[derive(Clone)]
struct Outside {
    description: Arc<Description>,
    roles: Arc<[Role; 1]>,
    /// Absent in a world that comes from a save.
    live: Option<RecordedWorld>,
    record: Record,
    last_reward: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Description {
    senses: Vec<Gauge>,
    actions: Actions,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    description: Arc<Description>,
    record: Record,
}

/// Asks a saved environment for its senses.
struct Gauges;

impl Question for Gauges {
    type Answer = Vec<Gauge>;
}

/// An environment that has just been started.
pub struct Opening {
    pub world: Box<dyn World>,
    pub name: Option<String>,
    pub about: String,
}

/// `trained_in` is the world of a save whose mind is to be used here. That mind knows its senses by their ranges
/// there, so those are kept.
pub fn open(
    connect: &Connect,
    console: &Console,
    settings: &[Setting],
    trained_in: Option<&dyn World>,
    stream: &mut Stream,
) -> Result<Opening> {
    let mut session = Session::begin(connect(console)?, console, settings)?;
    let known = trained_in.and_then(|world| world.ask(&Gauges)).unwrap_or_default();
    for (gauge, known) in session.gauges.iter_mut().zip(known) {
        if matches!((&gauge.range, &known.range), (Range::Open { .. }, Range::Open { .. })) {
            gauge.range = known.range;
        }
    }
    survey::measure(&mut session)?;
    let name = session.name.take();
    let about = std::mem::take(&mut session.about);
    let description = Description { senses: session.gauges.clone(), actions: session.actions.clone() };
    let mut world = Outside::new(Arc::new(description), Record::default());
    world.record.begin_episode(1);
    let role = world.roles[0].clone();
    // Only the workbench goes back in time.
    let recorded = if console.is_on_screen() { RecordedWorld::new } else { RecordedWorld::forgetful };
    world.live = Some(recorded(role, session, stream)?);
    Ok(Opening { world: Box::new(world), name, about })
}

pub fn build(_spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    Err(Error::new("no file can start an outside environment; use `gym:ID` or --env on the command line"))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let Saved { description, record } = payload.parse()?;
    record.check(1)?;
    description.actions.check()?;
    let has_values = |gauge: &Gauge| !matches!(&gauge.range, Range::Named { names, .. } if names.is_empty());
    let is_sound = description.senses.len() <= MOST_NUMBERS && description.senses.iter().all(has_values);
    Error::unless(is_sound, "the senses of the saved environment are damaged")?;
    Ok(Box::new(Outside::new(description, record)))
}

/// For an environment that does not say. An end is good if it pays more than the step before did, or if it stops a
/// steady cost. So reaching a goal counts, and dropping a pole that paid on every step does not.
fn ends_well(outcome: Outcome, last_reward: f32) -> bool {
    outcome.is_final() && (outcome.reward > last_reward || outcome.reward == last_reward && last_reward < 0.0)
}

impl Outside {
    fn new(description: Arc<Description>, record: Record) -> Self {
        let role = description.actions.role(AGENT, description.senses.iter().map(Gauge::sense).collect());
        Self { description, roles: Arc::new([role]), live: None, record, last_reward: 0.0 }
    }

    fn live(&mut self) -> Result<&mut RecordedWorld> {
        self.live.as_mut().ok_or_else(|| Error::new(NO_PROGRAM))
    }

    fn aside(&self) -> Option<&Aside> {
        self.live.as_ref()?.aside()
    }
}

impl World for Outside {
    capabilities!(Drawing, Metrics, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body::new(AGENT, 0)]
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        match &self.live {
            Some(live) => live.sense(agent, senses),
            None => senses.readings.resize(self.description.senses.len(), Reading::Absent),
        }
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        self.live()?.step(seats, stream)?;
        let Seat { outcome, mode, .. } = seats[0];
        let episode = &mut self.record.episode;
        episode.steps = episode.steps.saturating_add(1);
        episode.explored |= mode == Mode::Explore;
        episode.returns[0] += f64::from(outcome.reward);
        if outcome.done {
            let told = self.aside().and_then(|aside| aside.is_success);
            self.record.end_episode(told.unwrap_or_else(|| ends_well(outcome, self.last_reward)));
        }
        self.last_reward = outcome.reward;
        Ok(())
    }

    fn restart(&mut self, ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.record.begin_episode(1);
        self.last_reward = 0.0;
        self.live()?.restart(ended, stream)
    }

    fn notes(&self) -> Vec<String> {
        vec![match self.live {
            Some(_) => {
                "Stepping back reads a recording. Acting in the past replays the environment from its seed."
                    .into()
            }
            None => format!("{}.", capitalised(NO_PROGRAM)),
        }]
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.record.bytes()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Tuning| Some(tuning::for_senses(&self.description.senses)));
        query.answer(|Gauges| Some(self.description.senses.clone()));
    }
}

impl Drawing for Outside {
    fn looks(&self) -> Vec<Look> {
        Vec::new()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        match self.aside().and_then(|aside| aside.frame.upgrade()) {
            Some(frame) => frame.scene(),
            None => Scene {
                rendering: Some(Rendering::Senses),
                ..Scene::new(1, self.description.senses.len() as i32)
            },
        }
    }
}

impl Metrics for Outside {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "return" => self.record.mean_return(0),
            "success" => self.record.success(),
            "steps_to_goal" => self.record.steps_to_goal(),
            "steps" => self.record.mean_steps(),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        self.record.total(name)
    }
}

impl Storage for Outside {
    fn store(&self) -> Result<Stored> {
        KIND.store(&Saved { description: Arc::clone(&self.description), record: self.record.clone() })
    }
}
