//! The vocabulary that worlds and minds share, and the tick loop that joins them.
//!
//! Nothing here touches a terminal, a clock, a file or a global, so a [`Simulation`] is a plain
//! value: cloning it is a checkpoint, and equal inputs give equal futures.

mod action;
mod agent;
mod capabilities;
mod chart;
mod choice;
mod curves;
mod decision;
mod entries;
mod error;
mod excerpt;
mod extensions;
mod figure;
mod geometry;
mod graph;
mod grid;
mod look;
mod machine;
mod metric;
mod mind;
mod name;
pub mod packed;
mod palette;
mod panics;
pub mod params;
mod reasons;
mod role;
pub mod route;
mod rules;
mod scale;
mod scene;
mod seat;
mod senses;
mod signature;
mod simulation;
mod stored;
mod stream;
mod symmetry;
#[cfg(test)]
pub mod testing;
mod threads;
mod time_course;
mod why;
mod wording;
mod world;

pub(crate) use crate::capabilities;
pub use action::Action;
pub use agent::{AgentId, Body, check_bodies};
pub use capabilities::{CANNOT_PLACE, Drawing, Editing, Metrics, NOTHING_TO_PAINT, Probes, Rules, Storage};
pub use chart::Chart;
pub use choice::Choice;
pub use curves::{Curves, Line, Sample, Totals};
pub use decision::{Decision, Move, Thought};
pub use entries::Entries;
pub use error::{Error, Place, Result, Spot, printable};
pub use excerpt::Excerpt;
pub use extensions::{Extensions, Query, Question};
pub use figure::{figure, figures_apart, in_full, range_in_full, share};
pub use geometry::{Compass, Point, Tile};
pub use graph::{Belief, Beliefs, Edge, Future, Graph, Layer, Node};
pub use grid::{Edges, Grid};
pub use look::{Look, Texture};
pub use machine::{MachineView, TransitionView};
pub use metric::{Metric, Plot, Total, Window};
pub use mind::Mind;
pub use name::{check_names, intern, position};
pub use palette::Palette;
pub use panics::without_panic;
pub use params::{Param, Params, Setting};
pub use reasons::Reasons;
pub use role::{ActionSpec, Control, Role, Sense, SenseKind, Side, Slot, Symbol};
pub use rules::{
    Fate, Merit, NOTHING_OFFERED, Offers, Prose, RuleEdit, RuleId, RuleRow, RuleTable, Slider, Standing, Test,
};
pub use scale::{Cuts, Scale};
pub use scene::{Anchor, Framing, Label, Mark, Mood, Patch, Rendering, Scene, Sign, Sprite, Stroke};
pub use seat::{Answer, By, Depth, Mode, Outcome, Seat};
pub use senses::{Reading, SeenTile, Senses, Sighting, SightingId, SightingKind};
pub use signature::Signature;
pub use simulation::{Alone, Explain, Group, Reflexes, Simulation, StandIn, State};
pub use stored::{Digest, Kind, Payload, Stored, WorldSpec};
pub use stream::Stream;
pub(crate) use stream::low_words;
pub use symmetry::Symmetry;
pub use threads::{CROWD, JOB, Threads};
pub use time_course::{Stretches, TimeCourse};
pub use why::{
    Bar, Basis, Contest, Course, FuzzySet, History, Lane, Section, Series, Shape, Stage, Table, TableRow, Why,
};
pub use wording::{capitalised, counted, listed};
pub use world::{Judge, World};

/// The most tiles along either side of a map.
pub const MAX_SIDE: usize = 4096;
/// The most agents in a world.
pub const MAX_AGENTS: usize = 1_000_000;
/// The most rules in a mind.
pub const MAX_RULES: u32 = 1_000_000;
/// The largest tick, episode or serial number that a file may hold. It leaves room to count on.
pub const MAX_COUNT: u64 = 1 << 62;
