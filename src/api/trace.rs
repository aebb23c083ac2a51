//! Reading a trace.

use std::path::Path;

use crate::catalog::read_own;
use crate::engine::Result;
use crate::store::{Format, trace};

/// The lines of a trace, each a JSON object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// The first line, which describes the roles.
    pub header: String,
    /// The decisions that have not been retracted.
    pub decisions: Vec<String>,
}

/// Reads and checks a trace or a demonstration. A last line that was cut short is skipped, with a warning.
///
/// Traces that were joined with `cat` are read as one, if they have the same roles.
pub fn read_trace(path: impl AsRef<Path>) -> Result<Trace> {
    let path = path.as_ref();
    let text = read_own(path, Format::Trace)?;
    let read = trace::read_with_text(&text, |_, line| Ok(Some(line.to_owned())));
    let read = read.and_then(|trace| trace.require_one_body().map(|()| trace));
    let trace::Trace { decisions, warnings, .. } = read.map_err(|error| error.in_file(path.display()))?;
    warnings.into_iter().for_each(|warning| log::warn!("{}", warning.in_file(path.display())));
    Ok(Trace {
        header: text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default().to_owned(),
        decisions: decisions.into_iter().map(|(_, line)| line).collect(),
    })
}
