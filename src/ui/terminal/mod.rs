//! The event loop on a real terminal.
//!
//! Reading keys, simulating and writing each have a thread, and the main thread only passes messages
//! between them. So a dead link, a full link or a slow tick can each block its own thread and no other.

mod engine_thread;
mod pacing;
mod painter;
mod tty;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crossterm::event::Event;
use engine_thread::Message;
use pacing::{Pacing, Urgency};
use painter::Painter;
use tty::Tty;

use super::app::{App, Wish};
use super::{Keymap, Theme};
use crate::debug::{Order, Parting, Update, Workbench};
use crate::engine::{Error, Result};

/// How long an autosave may take once there is no one left to wait for.
const LAST_CALL: Duration = Duration::from_secs(60);

pub struct Settings {
    pub theme: Theme,
    pub keymap: Keymap,
    pub bytes_a_second: Option<f64>,
    /// What has been logged about the files that were read.
    pub warnings: Receiver<String>,
}

/// Whatever wakes the main thread.
enum Wake {
    Input(Event),
    /// With the number of orders obeyed so far.
    Update(Box<Update>, u64),
    Written,
    /// A hang-up or a request to terminate.
    Stop,
    /// The process was stopped, and now goes on.
    Continued,
}

struct Loop {
    app: App,
    tty: Tty,
    painter: Painter,
    pacing: Pacing,
    engine: Sender<Message>,
    warnings: Receiver<String>,
    /// What a key means can depend on what the last one did, so keys wait for orders to be obeyed.
    waiting: VecDeque<Event>,
    sent: u64,
    obeyed: u64,
    is_writing: bool,
    stale: Option<Urgency>,
    leave_by: Option<Instant>,
}

pub fn run(workbench: Workbench, settings: Settings) -> Result<()> {
    let (wake, woken) = mpsc::channel();
    let app =
        App::new(settings.theme, settings.keymap, workbench.home().clone(), workbench.registry().clone());
    let tty = Tty::take_over(&wake)?;
    let mut main = Loop {
        app,
        painter: Painter::new(tty::size()),
        tty,
        pacing: Pacing::new(settings.bytes_a_second),
        engine: engine_thread::spawn(workbench, wake),
        warnings: settings.warnings,
        waiting: VecDeque::new(),
        // The first update counts as an answer, so that nothing is drawn or typed before it.
        sent: 1,
        obeyed: 0,
        is_writing: false,
        stale: None,
        leave_by: None,
    };
    let parting = main.run(&woken)?;
    let is_worth_saying = parting == Parting::Autosaved && main.leave_by.is_none();
    drop(main);
    if is_worth_saying {
        writeln!(io::stderr(), "Autosaved. `animat resume` brings you back.").ok();
    }
    Ok(())
}

impl Loop {
    fn run(&mut self, woken: &Receiver<Wake>) -> Result<Parting> {
        loop {
            let frame_due = self
                .stale
                .filter(|_| !self.is_writing && self.obeyed > 0)
                .map(|urgency| self.pacing.next_frame(urgency));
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

    fn mark(&mut self, urgency: Urgency) {
        self.stale = self.stale.max(Some(urgency));
    }

    fn take(&mut self, wake: Wake) -> Option<Result<Parting>> {
        match wake {
            Wake::Input(Event::Resize(..)) => self.repaint(),
            Wake::Input(event) => self.waiting.push_back(event),
            Wake::Update(mut update, obeyed) => {
                self.warnings.try_iter().for_each(|warning| update.warn(&warning));
                self.mark(if obeyed > self.obeyed { Urgency::Answer } else { Urgency::Progress });
                self.obeyed = obeyed;
                return self.app.receive(*update);
            }
            Wake::Written => self.is_writing = false,
            Wake::Stop if self.leave_by.is_none() => {
                self.send(Order::Abandon);
                self.leave_by = Some(Instant::now() + LAST_CALL);
            }
            Wake::Stop => {}
            Wake::Continued => {
                self.tty.enter();
                self.repaint();
            }
        }
        None
    }

    fn send(&mut self, order: Order) {
        self.sent += 1;
        self.engine.send(Message::Order(order)).ok();
    }

    fn repaint(&mut self) {
        self.painter = Painter::new(tty::size());
        self.mark(Urgency::Answer);
    }

    fn pass_on_input(&mut self) {
        while self.sent == self.obeyed
            && let Some(event) = self.waiting.pop_front()
        {
            self.app.handle(&event);
            if self.app.orders.is_empty() {
                self.mark(Urgency::Answer);
            }
            std::mem::take(&mut self.app.orders).into_iter().for_each(|order| self.send(order));
            for wish in std::mem::take(&mut self.app.wishes) {
                match wish {
                    Wish::Suspend => self.tty.suspend(),
                    Wish::Mouse(wanted) => self.tty.report_mouse(wanted),
                    Wish::Repaint => {}
                }
                self.repaint();
            }
        }
    }

    fn draw(&mut self) {
        let bytes = self.painter.paint(|frame| self.app.draw(frame));
        self.pacing.spend(bytes.len());
        self.stale = None;
        self.is_writing = !bytes.is_empty();
        if self.is_writing {
            self.tty.write_frame(bytes);
        }
        self.engine.send(Message::Drawn).ok();
    }
}
