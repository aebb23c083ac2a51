//! An outside program in the keyboard's place: a line of JSON out for each decision, and one back.
//!
//! A thread does the talking, so that a program that hangs can be timed out and never blocks keys.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::engine::{Action, AgentId, Error, Result, Role, SightingId, Simulation};
use crate::store::trace;

const LONGEST_LINE: u64 = 1 << 20;
/// How long a driver may take to tidy up once its input has ended.
const GRACE: Duration = Duration::from_secs(1);

/// What `--driver` and `--driver-timeout` ask for.
#[derive(Clone, Debug)]
pub struct DriverSpec {
    pub command: String,
    pub timeout: Option<Duration>,
}

/// Where a driver's standard error goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverLog {
    Shown,
    /// Only its last line is kept, for the screen to show.
    Kept,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Move(Action),
    /// The mind is to decide.
    Pass,
    /// None has come yet; ask again.
    Waiting,
    /// The program has ended, with an error if it failed.
    Gone(Option<Error>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    action: Option<String>,
    controls: Option<Map<String, Value>>,
    target: Option<SightingId>,
    #[serde(default)]
    also: Vec<String>,
}

pub struct Driver {
    child: Child,
    questions: Option<Sender<String>>,
    replies: Receiver<String>,
    timeout: Option<Duration>,
    /// The question that is out, and since when.
    asked: Option<(String, Instant)>,
    last_words: Arc<Mutex<String>>,
    has_answered: bool,
}

fn next_line(from: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    from.take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
    Some(String::from_utf8_lossy(&bytes).trim().to_owned())
}

impl Driver {
    pub fn start(spec: &DriverSpec, header: String, log: DriverLog) -> Result<Self> {
        let stderr = if log == DriverLog::Shown { Stdio::inherit() } else { Stdio::piped() };
        let mut shell = Command::new("sh");
        // A group of its own keeps Ctrl-C from it, and lets us end all that it started.
        shell
            .args(["-c", &spec.command])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .process_group(0);
        let mut child =
            shell.spawn().map_err(|error| Error::new(format!("cannot start the driver: {error}")))?;
        let (questions, asked) = mpsc::channel::<String>();
        let (answered, replies) = mpsc::channel();
        if let (Some(mut input), Some(output)) = (child.stdin.take(), child.stdout.take()) {
            thread::spawn(move || {
                // A program that has stopped listening may still have answers waiting.
                let mut output = BufReader::new(output);
                input.write_all(header.as_bytes()).ok();
                for question in asked {
                    input.write_all(question.as_bytes()).ok();
                    if next_line(&mut output).is_none_or(|reply| answered.send(reply).is_err()) {
                        return;
                    }
                }
                drop(input);
                std::io::copy(&mut output, &mut std::io::sink()).ok();
            });
        }
        let last_words = Arc::new(Mutex::new(String::new()));
        if let Some(stderr) = child.stderr.take() {
            let mut stderr = BufReader::new(stderr);
            let last_words = Arc::clone(&last_words);
            thread::spawn(move || {
                for line in std::iter::from_fn(|| next_line(&mut stderr)).filter(|line| !line.is_empty()) {
                    last_words.lock().map(|mut last| *last = line).ok();
                }
            });
        }
        Ok(Self {
            child,
            questions: Some(questions),
            replies,
            timeout: spec.timeout,
            asked: None,
            last_words,
            has_answered: false,
        })
    }

    /// The last line that it wrote to standard error, if that is kept.
    pub fn last_words(&self) -> String {
        self.last_words.lock().map(|last| last.clone()).unwrap_or_default()
    }

    /// Asks for the agent's next move, and waits up to `patience` for it.
    pub fn ask(&mut self, sim: &Simulation, agent: AgentId, patience: Duration) -> Result<Answer> {
        let question = trace::question_line(sim, agent);
        let (asked, since) = self.asked.take().unwrap_or_else(|| {
            self.questions.as_ref().map(|questions| questions.send(question.clone()));
            (question.clone(), Instant::now())
        });
        let reply = self.replies.recv_timeout(patience);
        self.has_answered |= reply.is_ok();
        match reply {
            Ok(reply) if asked == question => Self::read(&reply, sim.role(agent)).map_err(|error| {
                let reply: String = reply.chars().take(200).collect();
                self.fail(format!("at tick {} the driver answered `{reply}`: {error}", sim.tick()))
            }),
            // The person went elsewhere in time while it was thinking.
            Ok(_) => Ok(Answer::Waiting),
            Err(RecvTimeoutError::Disconnected) => match self.finish() {
                Some(failure) if !self.has_answered => {
                    Err(Error::new(format!("{failure} before its first answer")))
                }
                failure => Ok(Answer::Gone(failure)),
            },
            Err(RecvTimeoutError::Timeout) => match self.timeout.filter(|&timeout| since.elapsed() > timeout)
            {
                Some(timeout) => Err(self.fail(format!(
                    "at tick {} the driver gave no answer within {} s; does it flush its output?",
                    sim.tick(),
                    timeout.as_secs_f32()
                ))),
                None => {
                    self.asked = Some((asked, since));
                    Ok(Answer::Waiting)
                }
            },
        }
    }

    fn read(reply: &str, role: &Role) -> Result<Answer> {
        if !reply.starts_with('{') {
            return Err(Error::new(format!(
                "expected a JSON object such as {{\"action\":\"{}\"}}",
                role.actions[0].name
            )));
        }
        match serde_json::from_str(reply).map_err(Error::new)? {
            Reply { action: None, controls: None, target: None, also } if also.is_empty() => Ok(Answer::Pass),
            Reply { action, controls, target, also } => {
                trace::read_action(role, action.as_deref(), controls.as_ref(), &also, target)
                    .map(Answer::Move)
            }
        }
    }

    fn fail(&mut self, cause: String) -> Error {
        self.kill();
        Error::new(cause)
    }

    fn kill(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
            self.child.wait().ok();
        }
    }

    /// Ends its input and waits for it to leave. Returns an error if it failed.
    fn finish(&mut self) -> Option<Error> {
        self.questions = None;
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(2));
        }
        let status = self.child.try_wait().ok().flatten();
        self.kill();
        status
            .filter(|status| !status.success())
            .map(|status| Error::new(format!("the driver failed ({status})")))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.finish();
    }
}
