//! What the screen draws: an immutable snapshot of the host, for one viewer.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Speed;
use super::sharing::{Sharing, Vantage};
use super::timeline::{Happening, Tracked};
use crate::engine::{AgentId, By, Curves, Mode, Outcome, Point, Result, Scene, Shape, Thought};
use crate::outside::Printed;
use crate::store::Brief;

pub struct View {
    pub brief: Brief,
    /// In a shared world all the viewers have the same one, so its subject need not be the focus.
    pub sim: Arc<Tracked>,
    pub focus: AgentId,
    /// Where the focus agent made its latest decisions in one episode, oldest first.
    pub trail: VecDeque<Point>,
    pub shown: Shown,
    pub activity: Activity,
    pub speed: Speed,
    pub driving: Driving,
    pub teaching: bool,
    /// The ticks that the present branch has been through and still remembers.
    pub span: RangeInclusive<u64>,
    pub events: Vec<(RangeInclusive<u64>, Event)>,
    /// What has happened in the world, oldest first.
    pub log: Vec<Happening>,
    /// The milestones of the last tick.
    pub banner: Vec<&'static str>,
    pub branches: Vec<BranchView>,
    pub history_bytes: usize,
    /// For each of the brief's breakpoints, why it cannot be judged now, if so.
    pub breakpoint_faults: Vec<Option<String>>,
    pub watches: Vec<WatchView>,
    /// The last line that an outside driver wrote to standard error.
    pub driver_says: String,
    /// What outside programs have printed, oldest first.
    pub output: Vec<Printed>,
    /// Whether the disk has refused some of a demonstration.
    pub has_unwritten_moves: bool,
    /// During a blind test, `sim` is the clip, and nothing else in the view tells of it.
    pub blind: Option<Blind>,
    /// Present in a shared world.
    pub shared: Option<Sharing>,
}

/// How far a blind test has come.
#[derive(Clone, Copy, Debug)]
pub struct Blind {
    /// Counted from 1.
    pub clip: usize,
    pub clips: usize,
    /// The share of this clip.
    pub played: f64,
}

impl View {
    /// The value of one of the world's metrics, or of the focus agent's mind.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.sim.metric_of(self.focus, name)
    }

    /// The name of the agent's player, or else its own.
    pub fn name(&self, agent: AgentId) -> &str {
        let player = self.shared.as_ref().and_then(|shared| shared.player_of(agent));
        player.map_or_else(|| self.sim.name(agent), |player| player.name.as_str())
    }

    /// The agent that has this name, or whose player has.
    pub fn agent(&self, name: &str) -> Result<AgentId> {
        let mut players = self.shared.iter().flat_map(|shared| shared.players.iter());
        players
            .find(|player| player.name.as_str() == name)
            .map_or_else(|| self.sim.agent(name), |it| Ok(it.agent))
    }

    /// Whether this is the present of a shared world.
    pub fn is_live(&self) -> bool {
        self.shared.as_ref().is_some_and(|shared| shared.vantage == Vantage::Live)
    }

    pub fn has_map(&self) -> bool {
        self.sim.world().scene(self.focus).width > 0
    }
}

/// The decision that the panes explain.
pub struct Shown {
    pub thought: Thought,
    pub position: Point,
    pub tense: Tense,
    /// Where the things are that it attended to, or else the one that mattered most.
    pub attended: Vec<Point>,
    /// What its world puts on the map for it.
    pub annotations: Scene,
    /// How its body carried out the choice, if the body had something left to decide.
    pub execution: Option<String>,
}

impl Shown {
    /// The mind's summary and the body's. A mind with only one option has little to say, so it goes last.
    pub fn sentence(&self) -> String {
        let why = &self.thought.why;
        match &self.execution {
            Some(execution) if why.scores.len() == 1 && why.chain.is_empty() => {
                format!("{execution} {}", why.summary)
            }
            Some(execution) => format!("{} {execution}", why.summary),
            None => why.summary.clone(),
        }
    }

    pub fn has_rules(&self) -> bool {
        self.thought.why.panes.iter().any(|section| matches!(section.shape, Shape::Rules(_)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tense {
    Last {
        by: By,
        mode: Mode,
        outcome: Outcome,
    },
    /// What the mind would do next: while a person drives, and where there is no last decision.
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Paused,
    Running,
    /// On the way to a tick, with the share done.
    Going(u64, f64),
    /// Looking for a breakpoint, with the share done if there is an end to it.
    Searching(Option<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Driving {
    Mind,
    Person,
    Program,
    /// In a shared world: another player.
    SomeoneElse,
}

/// What the timeline marks. Later ones hide earlier ones that share a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Routine,
    Notable,
    Takeover,
    Edit,
    Hit,
}

pub struct BranchView {
    pub number: u32,
    pub fork: Option<(u32, u64)>,
    pub end: u64,
    pub is_current: bool,
    pub curves: Curves,
}

pub struct WatchView {
    pub expression: String,
    /// Its value on each recent decision, up to the last; or why it has none.
    pub values: std::result::Result<Vec<Option<f64>>, String>,
    /// The words that the values stand for, if they are not numbers.
    pub symbols: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Trouble,
}

impl Notice {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), tone: Tone::Plain }
    }

    pub fn trouble(cause: &impl ToString) -> Self {
        Self { text: cause.to_string(), tone: Tone::Trouble }
    }
}
