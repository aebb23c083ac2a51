//! Other libraries' errors as ours, with their places.

use std::path::Path;

use crate::engine::{Error, Place, Spot};

/// Names the file and what was being done to it, and drops the error number.
pub fn io_error(doing: &str, path: &Path, error: &std::io::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default().to_lowercase();
    Error::new(format!("cannot {doing}: {cause}")).in_file(path.display())
}

/// Places a JSON error, given the number of the line on which the JSON text began.
pub fn json_error(error: &serde_json::Error, first_line: usize) -> Error {
    let cause = error.to_string();
    let spot = Spot { line: first_line + error.line().max(1) - 1, column: error.column().max(1) };
    Error::new(cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause)).at(&Place::Text(spot))
}
