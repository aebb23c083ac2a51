//! From names and files to a simulation that is ready to run. This is the one place that knows
//! every kind of world and mind: a new one is a folder of its own and a line in [`builtin`].

mod builtin;
mod cognitive_map;
mod environment;
mod export;
mod guide;
mod identify;
mod import;
mod kinds;
mod levels;
mod load;
mod map_export;
mod mind_export;
mod mind_source;
mod parts;
mod registry;
mod restore;
mod run;
mod scenario;
mod settings;
mod shelf;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod workbooks;
mod world_file;

pub use guide::{Family, Guide};
pub use identify::FileKind;
pub use kinds::{MindKind, WorldKind};
pub use load::{Options, load};
pub use map_export::MapForm;
pub use mind_source::MindSource;
pub use registry::Registry;
pub use restore::{restore_group, restore_simulation};
pub use run::Run;
pub use settings::{Pairs, RawSettings};
pub use shelf::{Entry, Shelf};
pub use source::{Source, read_own};

// `animat fcm` and `animat fuzzy` work on a map or a rule base itself, outside any world.
pub use crate::minds::{fcm, fuzzy};
// An agent that a library drives has no other mind.
pub use crate::minds::idle;
// `animat classify` makes a model of a table, and uses it outside any world.
pub use crate::minds::code;
pub use crate::minds::written::model;
pub use crate::worlds::table;
