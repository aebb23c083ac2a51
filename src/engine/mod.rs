//! The vocabulary that worlds and minds share, and the tick loop that joins them.
//!
//! Nothing here touches a terminal, a clock, a file or a global, so a [`Simulation`] is a plain
//! value: cloning it is a checkpoint, and equal inputs give equal futures.

mod action;
mod curves;
mod decision;
mod edit;
mod error;
mod excerpt;
mod geometry;
mod graph;
mod grid;
mod imagination;
mod metric;
mod mind;
pub mod objects;
pub mod params;
pub mod procedure;
mod role;
pub mod route;
mod rules;
mod scene;
mod seat;
mod senses;
mod signature;
mod simulation;
mod stored;
mod stream;
#[cfg(test)]
pub mod testing;
mod why;
mod wording;
mod world;

pub use action::{Action, Choice};
pub use curves::{Curves, Sample};
pub use decision::{Decision, Move, Thought};
pub use edit::Edit;
pub use error::{Error, Place, Result, Spot, printable};
pub use excerpt::Excerpt;
pub use geometry::{Compass, Point, Tile};
pub use graph::{Belief, Beliefs, Edge, Future, Graph, Layer, Node};
pub use grid::{Edges, Grid};
pub use imagination::{Imagination, Scratch};
pub use metric::{Metric, Plot, Window};
pub use mind::{Mind, RuleEdit};
pub use params::{Param, Params, Setting};
pub use role::{ActionSpec, Control, Level, Role, Sense, SenseKind, Side, Slot, Symbol};
pub use rules::{Prose, RuleId, RuleRow, RuleTable, Slider, Standing, Test};
pub use scene::{Label, Mark, Meaning, Scene, Sprite};
pub use seat::{By, Depth, Mode, Outcome, Seat};
pub use senses::{Reading, SeenTile, Senses, Sighting, SightingId, SightingKind};
pub use signature::Signature;
pub use simulation::{AgentId, Explain, Group, Simulation, State};
pub use stored::{Digest, Stored};
pub use stream::Stream;
pub use why::{
    Bar, Basis, Course, FuzzySet, Lane, Section, Shape, Stage, Table, TableRow, Why, figure, figures_apart,
};
pub use wording::counted;
pub use world::{Body, IdealRule, World};

/// The most tiles along either side of a map.
pub const MAX_SIDE: usize = 4096;
/// The most agents in a world.
pub const MAX_AGENTS: usize = 1_000_000;
/// The most rules in a mind.
pub const MAX_RULES: u32 = 1_000_000;
/// The largest tick, episode or serial number that a file may hold. It leaves room to count on.
pub const MAX_COUNT: u64 = 1 << 62;
