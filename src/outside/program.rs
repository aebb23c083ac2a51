//! A program that is sent lines and answers in lines. Nothing here waits longer than it is told to.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;
use rustix::process::{Pid, Signal, kill_process_group};

use super::console::Console;

/// How long a program may take to tidy up once its input has ended.
const GRACE: Duration = Duration::from_secs(1);
/// What a pipe holds.
const CHUNK: usize = 1 << 16;

pub struct Program {
    child: Child,
    console: Console,
    unsent: VecDeque<u8>,
    unread: Vec<u8>,
    /// How much of `unread` is known to hold no end of a line.
    searched: usize,
    longest_line: usize,
    chunk: Box<[u8]>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    Line(String),
    /// The next line is longer than it may be.
    TooLong,
    NothingYet,
    /// It has closed its output.
    End,
}

pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]);
    shell
}

/// Takes what a pipe holds just now, and lets go of the pipe at its end.
fn read<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(count @ 1..)) => return &chunk[..count],
        Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
        _ => *pipe = None,
    }
    &[]
}

impl Program {
    /// `longest_line` is in bytes, without the line feed.
    pub fn start(mut command: Command, console: &Console, longest_line: usize) -> std::io::Result<Self> {
        let stderr = if console.is_on_screen() { Stdio::piped() } else { Stdio::inherit() };
        // A group of its own keeps Ctrl-C from it, and lets us end all that it started.
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr).process_group(0).spawn()?;
        let program = Self {
            child,
            console: console.clone(),
            unsent: VecDeque::new(),
            unread: Vec::new(),
            searched: 0,
            longest_line,
            chunk: vec![0; CHUNK].into(),
        };
        let Child { stdin, stdout, stderr, .. } = &program.child;
        let pipes = [
            stdin.as_ref().map(AsFd::as_fd),
            stdout.as_ref().map(AsFd::as_fd),
            stderr.as_ref().map(AsFd::as_fd),
        ];
        pipes.into_iter().flatten().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(program)
    }

    /// `lines` ends with a line feed. What does not fit in the pipe is sent while an answer is awaited.
    pub fn send(&mut self, lines: &str) {
        self.unsent.extend(lines.as_bytes());
        self.write();
    }

    fn write(&mut self) {
        while !self.unsent.is_empty() {
            match self.child.stdin.as_mut().map(|input| input.write(self.unsent.as_slices().0)) {
                Some(Ok(count)) => drop(self.unsent.drain(..count)),
                Some(Err(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    return;
                }
                // A program that has stopped listening may still have answers waiting.
                _ => self.unsent.clear(),
            }
        }
    }

    /// The length of the first line that has come whole.
    fn first_line(&mut self) -> Option<usize> {
        self.searched += self.unread[self.searched..].iter().take_while(|&&byte| byte != b'\n').count();
        let is_last = self.child.stdout.is_none() && !self.unread.is_empty();
        let is_whole = self.searched < self.unread.len() || is_last;
        is_whole.then(|| (self.searched + 1).min(self.unread.len()))
    }

    /// Waits for a pipe to be ready, and serves them all.
    fn exchange(&mut self, patience: Duration, wants_output: bool) {
        let Child { stdin, stdout, stderr, .. } = &self.child;
        let mut pipes = Vec::with_capacity(3);
        pipes.extend(
            stdin.iter().filter(|_| !self.unsent.is_empty()).map(|it| PollFd::new(it, PollFlags::OUT)),
        );
        pipes.extend(stdout.iter().filter(|_| wants_output).map(|it| PollFd::new(it, PollFlags::IN)));
        pipes.extend(stderr.iter().map(|it| PollFd::new(it, PollFlags::IN)));
        poll(&mut pipes, Timespec::try_from(patience.min(GRACE)).ok().as_ref()).ok();
        self.write();
        if wants_output {
            self.unread.extend(read(&mut self.child.stdout, &mut self.chunk));
        }
        // It is read last, so that all that was printed before an answer is here with it.
        self.pass_on_stderr();
    }

    pub fn pass_on_stderr(&mut self) {
        let printed = read(&mut self.child.stderr, &mut self.chunk);
        if !printed.is_empty() {
            self.console.write(&String::from_utf8_lossy(printed));
        }
    }

    /// Its next line, once it has been sent everything.
    pub fn receive(&mut self, patience: Duration) -> Heard {
        let began = Instant::now();
        let mut has_tried = false;
        loop {
            let first_line = self.first_line();
            match first_line {
                _ if self.searched > self.longest_line => return Heard::TooLong,
                Some(length) if self.unsent.is_empty() => {
                    let line = String::from_utf8_lossy(&self.unread[..length]).trim().to_owned();
                    self.unread.drain(..length);
                    self.searched = 0;
                    return Heard::Line(line);
                }
                None if self.child.stdout.is_none() => return Heard::End,
                _ if has_tried && began.elapsed() >= patience => return Heard::NothingYet,
                _ => self.exchange(patience.saturating_sub(began.elapsed()), first_line.is_none()),
            }
            has_tried = true;
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn kill(&mut self) {
        if self.is_running() {
            kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
            self.child.wait().ok();
        }
    }

    /// Ends its input and gives it a second to leave, or longer if asked. Returns its status if it did.
    pub fn finish(&mut self, patience: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        while self.is_running() && began.elapsed() < patience.max(GRACE) {
            self.child.stdin.take_if(|_| self.unsent.is_empty());
            self.exchange(Duration::from_millis(2), true);
            self.unread.clear();
            self.searched = 0;
        }
        self.pass_on_stderr();
        let status = self.child.try_wait().ok().flatten();
        self.kill();
        status
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.finish(GRACE);
    }
}
