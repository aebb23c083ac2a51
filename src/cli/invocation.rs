//! How this program was started. It may be a binary of any name, or a script that an interpreter runs.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use crate::engine::{Error, Result, printable};

static ARGS: OnceLock<Vec<OsString>> = OnceLock::new();

/// `args` starts with the program's name.
pub fn note(args: &[OsString]) {
    ARGS.get_or_init(|| args.to_vec());
}

/// The name to give in a hint. A program with its own worlds and minds is not called `animat`.
pub fn program() -> String {
    let name = ARGS.get().and_then(|args| Path::new(args.first()?).file_name());
    name.map_or_else(|| "animat".to_owned(), |name| printable(&name.to_string_lossy()))
}

/// What came after the program's name.
pub fn arguments() -> &'static [OsString] {
    ARGS.get().and_then(|args| args.get(1..)).unwrap_or_default()
}

/// Starts this program again. An interpreter is given the arguments that led it to the script.
pub fn again() -> Result<Command> {
    let of_the_process: Vec<OsString> = std::env::args_os().collect();
    let leading = of_the_process.len().saturating_sub(ARGS.get().map_or(usize::MAX, Vec::len));
    let mut command = match of_the_process.first().filter(|_| leading > 0) {
        // A virtual environment's Python is a link, and knows its packages by the name that it is started by.
        Some(interpreter) => Command::new(interpreter),
        None => Command::new(std::env::current_exe().map_err(Error::new)?),
    };
    command.args(of_the_process.iter().skip(1).take(leading));
    Ok(command)
}
