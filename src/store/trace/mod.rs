//! Traces: JSON Lines, a header and then a decision a line, with senses and actions by name.

mod read;
mod write;

pub use read::{Line, Trace, read, read_action, read_with_text};
pub use write::{Occasion, TraceFile, decision_line, header_line, question_line, retraction_line};
