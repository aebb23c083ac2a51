//! The debugger, less its screen: history, breakpoints, questions and takeovers.
//!
//! It is built on the engine's traits alone, so every world and mind has it. A [`Workbench`] takes
//! [`Request`]s, works in short slices, and gives out immutable [`View`]s.

mod autosave;
mod breakpoints;
mod demos;
pub mod driver;
pub mod export;
pub mod expression;
mod hindsight;
mod host;
mod keys;
mod questions;
pub mod shared;
mod sharing;
mod shown;
mod speed;
mod timeline;
mod view;
mod workbench;

pub use host::{Draft, Pattern, Player, Request};
pub use questions::{AgentRow, Change, Comparison, Outlook, Reply};
pub use sharing::{
    Attendance, Diary, Entry as DiaryEntry, Occasion, PlayerName, PlayerView, Rights, Sharing, Vantage,
};
pub use speed::Speed;
pub use timeline::{Happening, News};
pub use view::{Activity, Blind, BranchView, Driving, Event, Notice, Shown, Tense, Tone, View, WatchView};
pub use workbench::{Order, Parting, Update, Workbench};
