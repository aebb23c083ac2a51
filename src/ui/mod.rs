//! The screen. It knows no particular world or mind: it sends orders to a
//! [`Workbench`](crate::debug::Workbench) on another thread, and draws the views that come back.
//!
//! [`app::App`] is the whole interface as a plain value, from events to a buffer of cells. Only
//! [`terminal`] touches a real terminal.

mod app;
mod bindings;
mod command_line;
mod commands;
mod completion;
mod hints;
mod input;
mod keymap;
mod layout;
mod panes;
mod picker;
mod popup;
pub mod portrait;
mod screen;
mod split_keys;
mod start_page;
mod status;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod tour;
mod widgets;

pub use app::Wish;
pub use keymap::Keymap;
pub use panes::world::legend::entries as legend;
pub use terminal::{Appearance, Asked, Screen, Settings, Tty, TtyNews, Urgency, run, terminal_size};
pub use theme::Theme;
pub use widgets::plot::{Curve, plot_as_text};
