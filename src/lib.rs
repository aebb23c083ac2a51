//! A terminal workbench for watching, debugging and teaching adaptive agents.
//!
//! The library loads a world, steps it, reads its decisions, and lets you plug in a [`Mind`] of
//! your own. This one walks to food that it can see, and otherwise to any empty tile:
//!
//! ```
//! use animat::{Choice, Mind, Options, Role, Seat, Simulation};
//!
//! #[derive(Clone)]
//! struct Forager(Role);
//!
//! impl Forager {
//!     /// In a maze, each action has a sense of the same name that looks the same way.
//!     fn ways_to(&self, symbol: &str, seat: &Seat) -> Vec<Choice> {
//!         let senses = self.0.senses.iter().zip(&seat.senses.readings);
//!         let seen = senses.filter(|(sense, reading)| sense.show(**reading) == symbol);
//!         seen.filter_map(|(sense, _)| self.0.choice(&sense.name).ok()).collect()
//!     }
//! }
//!
//! impl Mind for Forager {
//!     fn decide(&mut self, seat: &mut Seat) {
//!         let goal = if self.ways_to("food", seat).is_empty() { "empty" } else { "food" };
//!         let ways = self.ways_to(goal, seat);
//!         let choice = ways[seat.stream.below(ways.len())];
//!         seat.action.choose(choice);
//!         if let Some(why) = &mut seat.why {
//!             why.summary = format!("Goes {}, where it sees {goal}.", self.0.action(choice).in_words);
//!         }
//!     }
//! }
//!
//! # fn main() -> Result<(), animat::Error> {
//! let mut sim = Simulation::load_with("woods1", &Options::default().seed(7))?;
//! let forager = Forager(sim.role("animat")?.clone());
//! sim.set_mind("animat", "forager", forager)?;
//! while sim.episode() < 200 {
//!     sim.step();
//! }
//! // Moving at random takes about 20 steps here.
//! assert!(sim.metric("steps_to_goal").is_some_and(|steps| steps < 10.0));
//!
//! sim.step_explained();
//! let decision = sim.decision("animat").expect("the focus agent decides on every tick");
//! assert!(decision.why.is_some_and(|why| why.summary.starts_with("Goes")));
//! # Ok(())
//! # }
//! ```
//!
//! To get the whole workbench for a [`World`] or a mind of your own, add it to a [`Registry`] and call
//! [`Registry::main`]. `examples/meadow.rs` does that, and [`check_world`] and [`check_mind`] say what is wrong
//! with yours. Warnings about files, such as a guessed encoding, go to the [`log`] crate.

// Imports run one way, from the last line of this list to the first:
//
//   engine                             roles, senses, actions, explanations, and the tick loop
//   objects, bodies, questions         what only some worlds and minds share
//   worlds, minds, recording, store    a folder for each kind of world and of mind; what cannot be cloned; files
//   outside                            other programs, and their environments as worlds
//   catalog                            from names and files to a simulation
//   debug, check                       history, breakpoints, takeovers; what is wrong with a world or a mind
//   lab                                runs with no screen: sweeps, reproductions, benchmarks
//   ui, serve                          the screen; a shared world's socket
//   cli, api                           the command line, and the public types below
mod api;
mod bodies;
mod catalog;
mod check;
#[doc(hidden)]
pub mod cli;
mod debug;
mod engine;
mod lab;
mod minds;
mod objects;
mod outside;
mod questions;
mod recording;
mod serve;
mod store;
mod ui;
mod worlds;

// Running a world.
pub use api::{Environment, Image, Options, Plan, Simulation, Trace, read_trace};
pub use engine::{By, Decision, Error, Mode, Outcome, Point, Stream, Tile};

// Bodies.
pub use engine::{
    Action, ActionSpec, Choice, Compass, Control, Reading, Role, SeenTile, Sense, SenseKind, Senses,
    Sighting, SightingId, Symbol,
};

// A world or a mind of your own.
pub use engine::{AgentId, Body, Chart, Mind, Reasons, Seat, Why, World, intern};
pub use outside::{Channel, Console};
pub use recording::{OutsideMind, OutsideWorld, RecordedMind, RecordedWorld};

// Their capabilities.
pub use engine::{
    Drawing, Editing, Judge, Look, Metric, Metrics, Palette, Param, Params, Probes, RuleEdit, RuleId,
    RuleTable, Rules, Scene, Sprite, Storage, Stored, Total,
};

// Registering and checking them.
pub use catalog::{MindKind, Registry, WorldKind};
pub use check::{check_mind, check_world};
pub use engine::{Kind, Payload, WorldSpec};

/// What [`params!`] expands to. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use crate::engine::params::{describe, deserialize, read, serialize, unknown};
}
