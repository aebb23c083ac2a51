//! Takes the terminal over, and gives it back on every way out: quitting, suspending or panicking.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, Event};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGWINCH};
use signal_hook::iterator::Signals;

use super::engine_thread;
use crate::engine::{Error, Result, printable};

/// The alternate screen, no cursor, no wrapping at the last column, and pastes marked as such.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
const LEAVE: &str = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
/// Clicks and the wheel only. Crossterm's own capture also reports every movement of the mouse.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";
/// How long to wait for a link that may be dead.
const PATIENCE: Duration = Duration::from_secs(1);

/// Held by whoever may read keys: this program, or an editor that it has started.
static KEYBOARD: Mutex<()> = Mutex::new(());
static IS_EDITING: AtomicBool = AtomicBool::new(false);

/// What a terminal tells the loop that has taken it over.
pub enum TtyNews {
    /// A resize does not hold the new size, which [`size`] gives.
    Input(Event),
    /// The last frame has been written.
    Written,
    /// A hang-up or a request to terminate.
    Stop,
    /// The process was stopped, and now goes on.
    Continued,
}

/// Passes news on, from any thread.
pub trait Notify: Fn(TtyNews) + Clone + Send + 'static {}

impl<F: Fn(TtyNews) + Clone + Send + 'static> Notify for F {}

enum Output {
    Frame(Vec<u8>),
    /// Written, and then acknowledged.
    Control(String, Sender<()>),
}

pub struct Tty {
    output: Sender<Output>,
    mouse: bool,
}

/// Columns and rows. A terminal that does not know its size is taken to be the usual one.
pub fn size() -> (u16, u16) {
    match crossterm::terminal::window_size() {
        Ok(size) if (size.columns, size.rows) != (0, 0) => (size.columns, size.rows),
        _ => (80, 24),
    }
}

impl Tty {
    /// Fails unless there is a terminal to take over.
    pub fn require() -> Result<()> {
        let hint = "`animat run` needs none, and over SSH, `ssh -t` gives one";
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            return Err(Error::new(format!("the workbench needs a terminal; {hint}")));
        } else if std::env::var("TERM").is_ok_and(|name| name == "dumb") {
            return Err(Error::new(
                "the workbench needs a terminal that can move its cursor, but TERM is `dumb`",
            ));
        }
        Ok(())
    }

    pub fn take_over(notify: impl Notify) -> Result<Self> {
        Self::require()?;
        let signals = Signals::new([SIGHUP, SIGINT, SIGTERM, SIGCONT, SIGWINCH]).map_err(Error::new)?;
        enable_raw_mode().map_err(|error| Error::new(format!("cannot set up the terminal: {error}")))?;
        restore_on_panic();
        listen(signals, &notify);
        let tty = Self { output: spawn_writer(notify), mouse: true };
        tty.enter();
        Ok(tty)
    }

    pub fn write_frame(&self, bytes: Vec<u8>) {
        self.output.send(Output::Frame(bytes)).ok();
    }

    fn control(&self, sequence: String) {
        let (done, written) = mpsc::channel();
        self.output.send(Output::Control(sequence, done)).ok();
        written.recv_timeout(PATIENCE).ok();
    }

    pub fn enter(&self) {
        // After a stop the shell has reset the modes, though crossterm still believes that they are raw.
        disable_raw_mode().and_then(|()| enable_raw_mode()).ok();
        self.control(format!("{ENTER}{}", if self.mouse { MOUSE_ON } else { MOUSE_OFF }));
    }

    fn leave(&self) {
        self.control(format!("{MOUSE_OFF}{LEAVE}"));
        disable_raw_mode().ok();
    }

    pub fn report_mouse(&mut self, wanted: bool) {
        self.mouse = wanted;
        self.enter();
    }

    /// Lends the terminal to the person's editor, until that ends.
    pub fn edit(&self, path: &Path) -> Result<()> {
        let chosen = ["EDITOR", "VISUAL"]
            .into_iter()
            .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
        let editor = chosen.unwrap_or_else(|| "vi".into());
        let _keyboard = KEYBOARD.lock();
        self.leave();
        IS_EDITING.store(true, Ordering::Relaxed);
        // The variable may hold options, such as `code --wait`. The path is never read as shell text.
        let ended = Command::new("sh")
            .args(["-c", &format!("{editor} \"$1\""), "sh"])
            .arg(Path::new(".").join(path))
            .status();
        self.enter();
        IS_EDITING.store(false, Ordering::Relaxed);
        match ended {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Error::new(format!(
                "the editor `{editor}` failed ({status}), so {} is not read. $EDITOR chooses another",
                path.display()
            ))),
            Err(error) => Err(Error::new(format!("cannot start the editor `{editor}`: {error}"))),
        }
    }

    /// Returns after `fg`, or at once where no shell could continue the process.
    pub fn suspend(&self) {
        self.leave();
        // The shell waits for the whole job, which may include a Python program that opened the workbench.
        kill_current_process_group(Signal::TSTP).ok();
        self.enter();
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        self.leave();
        if let Some(report) = HELD_PANIC.get() {
            writeln!(io::stderr(), "{}", printable(report)).ok();
        }
    }
}

/// Where the simulation first panicked, to be printed once the screen has been given back.
static HELD_PANIC: OnceLock<String> = OnceLock::new();

/// The simulation catches its own panics. One on any other thread ends the process, since the others would wait
/// for that one for ever.
fn restore_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if engine_thread::is_current() {
            HELD_PANIC.get_or_init(|| format!("The simulation {panic}").replace('\n', " "));
            return;
        }
        write!(io::stderr(), "{MOUSE_OFF}{LEAVE}").ok();
        disable_raw_mode().ok();
        report(panic);
        std::process::exit(101);
    }));
}

fn spawn_writer(notify: impl Notify) -> Sender<Output> {
    let (output, queued) = mpsc::channel();
    let write = |bytes: &[u8]| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
    thread::spawn(move || {
        for next in queued {
            match next {
                Output::Frame(bytes) => notify(write(&bytes).map_or(TtyNews::Stop, |()| TtyNews::Written)),
                Output::Control(sequence, done) => drop((write(sequence.as_bytes()), done.send(()))),
            }
        }
    });
    output
}

/// Reads whatever has come, unless an editor takes it first.
fn read_keys(notify: &impl Notify) -> io::Result<()> {
    let _keyboard = KEYBOARD.lock();
    while event::poll(Duration::from_millis(20))? {
        notify(TtyNews::Input(event::read()?));
    }
    Ok(())
}

fn listen(mut signals: Signals, notify: &impl Notify) {
    let [on_signal, on_input, on_hang_up] = [(); 3].map(|()| notify.clone());
    thread::spawn(move || {
        for signal in signals.forever() {
            let news = match signal {
                SIGCONT => TtyNews::Continued,
                SIGWINCH => TtyNews::Input(Event::Resize(0, 0)),
                // An editor's own Ctrl-C reaches every process in the foreground.
                SIGINT if IS_EDITING.load(Ordering::Relaxed) => continue,
                _ => TtyNews::Stop,
            };
            on_signal(news);
        }
    });
    // Once the terminal is gone this read never returns, which is why it has a thread to itself.
    thread::spawn(move || {
        let stdin = io::stdin();
        loop {
            poll(&mut [PollFd::new(&stdin, PollFlags::IN)], None).ok();
            if read_keys(&on_input).is_err() {
                thread::sleep(Duration::from_millis(50));
            }
        }
    });
    // A process that is not in the terminal's foreground gets no SIGHUP, so the device is watched too.
    thread::spawn(move || {
        let stdin = io::stdin();
        let mut watched = [PollFd::new(&stdin, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR) {
            on_hang_up(TtyNews::Stop);
        }
    });
}
