//! A program on a real pseudo-terminal, read through a terminal emulator.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    master: Box<dyn MasterPty>,
    pub child: Box<dyn Child + Send + Sync>,
    keys: Box<dyn Write>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    pub received: Vec<u8>,
}

impl Terminal {
    pub fn start(saves: &Path, args: &[&str], env: &[(&str, &str)]) -> Self {
        Self::start_program(Path::new(env!("CARGO_BIN_EXE_animat")), saves, args, env)
    }

    pub fn start_program(program: &Path, saves: &Path, args: &[&str], env: &[(&str, &str)]) -> Self {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(args);
        command.cwd(saves);
        command.env_clear();
        let usual = [
            ("PATH", "/usr/bin:/bin"),
            ("TERM", "xterm"),
            ("LANG", "C.UTF-8"),
            ("ANIMAT_SAVES", "."),
            ("HOME", "."),
        ];
        usual.iter().chain(env).for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();
        let (sender, output) = mpsc::channel();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let mut chunk = [0; 4096];
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = reader.read(&mut chunk) {
                sender.send(chunk[..count].to_vec()).ok();
            }
        });
        let keys = pty.master.take_writer().unwrap();
        Self {
            master: pty.master,
            child,
            keys,
            output,
            screen: vt100::Parser::default(),
            received: Vec::new(),
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Returns whether anything came.
    pub fn read(&mut self, wait: Duration) -> bool {
        let chunk = self.output.recv_timeout(wait).unwrap_or_default();
        self.screen.process(&chunk);
        self.received.extend(&chunk);
        !chunk.is_empty()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !self.screen.screen().contents().contains(text) {
            assert!(Instant::now() < deadline, "no `{text}` in\n{}", self.screen.screen().contents());
            self.read(Duration::from_millis(20));
        }
        self
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
        self
    }

    /// The process must exit well, and leave the terminal as it found it.
    #[track_caller]
    pub fn leaves(&mut self) {
        while self.read(PATIENCE) {}
        assert!(self.child.wait().unwrap().success(), "{}", self.screen.screen().contents());
        assert!(!self.screen.screen().alternate_screen() && !self.screen.screen().hide_cursor());
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
    }
}
