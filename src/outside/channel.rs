//! The ways to an environment: a program that the user named, Gymnasium through Python, or a library's own.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::console::Console;
use super::program::{Heard, Program, shell};
use crate::engine::{Error, Result};

/// Marks the name of a Gymnasium environment, on the command line.
pub const GYM_PREFIX: &str = "gym:";

const BRIDGE: &str = include_str!("gymnasium_bridge.py");
/// `python -c` would import a file of the present folder in place of a library. This takes it off the path.
const PRELUDE: &str =
    "import sys; sys.path = list(filter(None, sys.path)); exec(compile(sys.argv.pop(1), '<animat>', 'exec'))";
/// Importing a simulator takes long.
const START_OF_PYTHON: Duration = Duration::from_secs(60);
/// After this long, the user is told that an answer is awaited, and may give up on it.
const OVERDUE: Duration = Duration::from_secs(1);
const BEAT: Duration = Duration::from_millis(200);
/// It has room for an image of 2,000 pixels a side.
const LONGEST_LINE: usize = 16 << 20;

/// Carries the JSON Lines protocol of `--env` to an environment. See [`Registry::add_env`](crate::Registry::add_env).
pub trait Channel: Send {
    /// Sends one request and returns the answer. Neither ends with a line feed.
    fn ask(&mut self, request: &str) -> Result<String>;
}

/// Starts an environment afresh.
pub type Connect = Arc<dyn Fn(&Console) -> Result<Box<dyn Channel>> + Send + Sync>;

struct Pipe {
    program: Program,
    console: Console,
    timeout: Duration,
    /// For the next answer.
    patience: Duration,
    /// Once it has failed, a late answer would be taken for that to another request.
    failure: Option<Error>,
}

/// A shell command. With no timeout it is waited for for ever.
pub fn command(text: &str, timeout: Option<Duration>) -> Connect {
    let text = text.to_owned();
    Arc::new(move |console| Pipe::open(shell(&text), console, timeout, Duration::ZERO))
}

pub fn gymnasium(id: &str, timeout: Option<Duration>) -> Connect {
    let id = id.to_owned();
    Arc::new(move |console| {
        let python = std::env::var_os("ANIMAT_PYTHON").filter(|it| !it.is_empty());
        let mut command = Command::new(python.unwrap_or_else(|| "python3".into()));
        command.args(["-c", PRELUDE, BRIDGE, &id]);
        Pipe::open(command, console, timeout, START_OF_PYTHON)
            .map_err(|error| error.followed_by("; $ANIMAT_PYTHON chooses the interpreter"))
    })
}

impl Pipe {
    fn open(
        command: Command,
        console: &Console,
        timeout: Option<Duration>,
        start: Duration,
    ) -> Result<Box<dyn Channel>> {
        let name = command.get_program().display().to_string();
        let program = Program::start(command, console, LONGEST_LINE)
            .map_err(|error| Error::new(format!("cannot start `{name}`: {error}")))?;
        let timeout = timeout.unwrap_or(Duration::MAX);
        Ok(Box::new(Self {
            program,
            console: console.clone(),
            timeout,
            patience: timeout.max(start),
            failure: None,
        }))
    }
}

impl Channel for Pipe {
    fn ask(&mut self, request: &str) -> Result<String> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.program.send(&format!("{request}\n"));
        let patience = std::mem::replace(&mut self.patience, self.timeout);
        let began = Instant::now();
        let mut heard = self.program.receive(patience.min(OVERDUE));
        while heard == Heard::NothingYet && began.elapsed() < patience && self.console.keep_waiting() {
            heard = self.program.receive(BEAT);
        }
        let cause = match heard {
            Heard::Line(answer) => return Ok(answer),
            Heard::TooLong => {
                format!("the environment's answer is longer than the limit of {} MiB", LONGEST_LINE >> 20)
            }
            Heard::End => match self.program.finish(Duration::ZERO) {
                Some(status) => format!("the environment ended ({status})"),
                None => "the environment closed its output".to_owned(),
            },
            Heard::NothingYet if began.elapsed() < patience => "the environment was interrupted".to_owned(),
            Heard::NothingYet => format!(
                "the environment gave no answer within {} s; does it flush its output? --env-timeout waits longer",
                patience.as_secs_f32()
            ),
        };
        self.program.kill();
        Err(self.failure.insert(Error::new(cause)).clone())
    }
}
