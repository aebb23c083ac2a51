//! Files: reading text as people save it, writing without ever leaving half a file, and the
//! envelopes of saves and traces.

mod content;
mod format;
mod home;
mod output;
mod save;
mod sheet;
mod text;
pub mod trace;

use std::path::Path;

pub use content::Content;
pub use format::Format;
pub use home::{Home, REPLAY_EXTENSION, unique_stem};
pub use output::{Output, Replace};
pub use save::{Breakpoint, Brief, Length, Save, SavedMind, SavedSimulation};
pub use sheet::csv_text;
pub use text::{read_head, read_text, refuse_streams};

use crate::engine::Error;

/// Names the file and what was being done to it, and drops the error number.
pub fn io_error(doing: &str, path: &Path, error: &std::io::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Error::new(format!("cannot {doing}: {cause}")).in_file(path.display())
}
