//! The event loop on a real terminal.
//!
//! Reading keys, simulating and writing each have a thread, and the main thread only passes messages
//! between them. So a dead link, a full link or a slow tick can each block its own thread and no other.

mod appearance;
mod engine_thread;
mod pacing;
mod painter;
mod screen;
mod stall;
mod tty;

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

pub use appearance::Appearance;
use crossterm::event::Event;
use engine_thread::Message;
pub use pacing::Urgency;
pub use screen::{Asked, Screen};
use stall::Stall;
pub use tty::{Tty, TtyNews, size as terminal_size};

use super::app::{App, Wish};
use super::{Keymap, Theme};
use crate::debug::{Order, Parting, Update, Workbench};
use crate::engine::{Error, Result, printable};

/// How long an autosave may take once there is no one left to wait for.
const LAST_CALL: Duration = Duration::from_secs(60);

pub struct Settings {
    pub theme: Theme,
    pub keymap: Keymap,
    pub bytes_a_second: Option<f64>,
    /// What has been logged about the files that were read.
    pub warnings: Receiver<String>,
    /// The name that the program was started by.
    pub program: String,
}

/// Whatever wakes the main thread.
enum Wake {
    Tty(TtyNews),
    /// With the number of orders obeyed so far.
    Update(Box<Update>, u64),
    /// The simulation is waiting for something outside.
    Overdue,

    /// The simulation has panicked outside a tick.
    Broken(Error),
}

struct Loop {
    screen: Screen,
    tty: Tty,
    engine: Sender<Message>,
    warnings: Receiver<String>,
    stall: Stall,
    is_writing: bool,
    leave_by: Option<Instant>,
}

pub fn run(workbench: Workbench, settings: Settings) -> Result<()> {
    let (wake, woken) = mpsc::channel();
    let app = App::new(
        settings.theme,
        settings.keymap,
        Some(workbench.home().clone()),
        workbench.registry().clone(),
    );
    let on_news = wake.clone();
    let tty = Tty::take_over(move |news| drop(on_news.send(Wake::Tty(news))))?;
    let on_overdue = wake.clone();
    let stall = Stall::watch(workbench.registry().console(), move || drop(on_overdue.send(Wake::Overdue)));
    let mut main = Loop {
        screen: Screen::new(app, tty::size(), settings.bytes_a_second),
        tty,
        engine: engine_thread::spawn(workbench, wake)?,
        warnings: settings.warnings,
        stall,
        is_writing: false,
        leave_by: None,
    };
    let parting = main.run(&woken)?;
    let is_anyone_there = main.leave_by.is_none();
    drop(main);
    let hint = match parting {
        Parting::Autosaved => format!("Autosaved. `{} resume` brings you back.", settings.program),
        Parting::MindSaved(path) => {
            format!("The mind is autosaved. `--mind {}` uses it again.", path.display())
        }
        Parting::NothingSaved => return Ok(()),
    };
    if is_anyone_there {
        writeln!(io::stderr(), "{}", printable(&hint)).ok();
    }
    Ok(())
}

impl Loop {
    fn run(&mut self, woken: &Receiver<Wake>) -> Result<Parting> {
        loop {
            let frame_due = self.screen.frame_due().filter(|_| !self.is_writing);
            let next = match self.leave_by.or(frame_due) {
                Some(due) => woken.recv_timeout(due.saturating_duration_since(Instant::now())),
                None => woken.recv().map_err(RecvTimeoutError::from),
            };
            match next {
                Ok(wake) => {
                    if let Some(exit) = self.take(wake) {
                        return exit;
                    }
                    self.pass_on_input();
                }
                Err(RecvTimeoutError::Timeout) if self.leave_by.is_none() => self.draw(),
                Err(_) => {
                    return Err(Error::new("the simulation did not answer, so there is no new autosave"));
                }
            }
        }
    }

    fn take(&mut self, wake: Wake) -> Option<Result<Parting>> {
        match wake {
            Wake::Tty(TtyNews::Input(Event::Resize(..))) => self.repaint(),
            Wake::Tty(TtyNews::Input(event)) if self.stall.is_ended_by(&event) => self.screen.forget_keys(),
            Wake::Tty(TtyNews::Input(event)) => self.screen.queue(event),
            Wake::Overdue if self.leave_by.is_some() => self.stall.give_up(),
            Wake::Overdue => self.screen.announce(Some(self.stall.begin())),
            Wake::Update(mut update, obeyed) => {
                if self.stall.end() {
                    self.screen.announce(None);
                }
                self.warnings.try_iter().for_each(|warning| update.warn(&warning));
                return self.screen.receive(*update, obeyed);
            }
            Wake::Tty(TtyNews::Written) => self.is_writing = false,
            Wake::Tty(TtyNews::Stop) if self.leave_by.is_none() => {
                self.send(Order::Abandon);
                self.leave_by = Some(Instant::now() + LAST_CALL);
            }
            Wake::Tty(TtyNews::Stop) => {}
            Wake::Broken(panic) => {
                return Some(Err(Error::new(format!("the simulation cannot go on: {panic}"))));
            }
            Wake::Tty(TtyNews::Continued) => {
                self.tty.enter();
                self.repaint();
            }
        }
        None
    }

    fn send(&self, order: Order) {
        self.engine.send(Message::Order(order)).ok();
    }

    fn repaint(&mut self) {
        self.screen.repaint(tty::size());
    }

    fn pass_on_input(&mut self) {
        while self.leave_by.is_none()
            && let Some(Asked { orders, wishes }) = self.screen.next_asked()
        {
            orders.into_iter().for_each(|order| self.send(order));
            for wish in wishes {
                match wish {
                    Wish::Suspend => self.tty.suspend(),
                    Wish::Mouse(wanted) => self.tty.report_mouse(wanted),
                    Wish::Edit(draft) => {
                        let edited = self.tty.edit(&draft.path);
                        self.screen.adopt(edited.map(|()| draft));
                    }
                    Wish::Repaint => {}
                }
                self.repaint();
            }
        }
    }

    fn draw(&mut self) {
        let bytes = self.screen.draw();
        self.is_writing = !bytes.is_empty();
        if self.is_writing {
            self.tty.write_frame(bytes);
        }
        self.engine.send(Message::Drawn).ok();
    }
}
