//! Types keys into the real interface and the real workbench, on one thread and with no terminal.

mod actors;
mod anticipation;
mod believability;
mod city;
mod debugging;
mod fuzzy;
mod getting_about;
mod glance;
mod manual;
mod maps;
mod outside;
mod own_problems;
mod pictures;
mod screens;
mod sharing;
mod soak;
mod sources;
mod teaching;

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{Event, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tempfile::TempDir;

use super::app::App;
use super::keymap::Chord;
use super::{Keymap, Theme};
use crate::catalog::{Options, Registry};
use crate::debug::{Parting, View, Workbench};
use crate::engine::Result;
use crate::store::{Home, read_text, trace};

/// The budget for history, in bytes.
const HISTORY: usize = 64 << 20;

fn theme(name: &str) -> Theme {
    Theme { unicode: true, scheme: super::theme::Scheme::find(name).unwrap() }
}

const ASCII: Theme = Theme { unicode: false, ..Theme::COLOURLESS };

fn text_of(buf: &Buffer) -> String {
    let line = |row: Rect| {
        row.positions().map(|at| buf[at].symbol()).collect::<String>().trim_end().to_owned() + "\n"
    };
    buf.area.rows().map(line).collect()
}

struct Desk {
    app: App,
    workbench: Workbench,
    size: (u16, u16),
    /// Whether the lanes are filled however long that takes, so that a screen is the same on any machine.
    is_repeatable: bool,
    exit: Option<Result<Parting>>,
    folder: Arc<TempDir>,
}

impl Desk {
    fn in_folder(folder: Arc<TempDir>) -> Self {
        let home = Home(folder.path().join("saves"));
        // Most tests read the screen as text, so they take the theme in which surfaces are glyphs.
        let app = App::new(theme("plain"), Keymap::default(), Some(home.clone()), Registry::default());
        Self {
            app,
            workbench: Workbench::new(Registry::default(), home, HISTORY),
            size: (80, 24),
            is_repeatable: true,
            exit: None,
            folder,
        }
    }

    fn at_start() -> Self {
        Self::in_folder(Arc::new(TempDir::new().unwrap()))
    }

    fn open(world: &str) -> Self {
        let mut desk = Self::at_start();
        desk.workbench.open(world, &Options::default(), None).unwrap();
        desk.settle();
        desk
    }

    /// Obeys the orders given, and finishes any job but running, of which it does one slice.
    fn settle(&mut self) {
        self.app.orders.drain(..).for_each(|order| self.workbench.obey(order));
        loop {
            if self.is_repeatable {
                self.workbench.take_time();
            }
            self.workbench.work();
            self.exit = self.app.receive(self.workbench.update()).or(self.exit.take());
            let panic =
                self.app.notice.iter().map(|notice| &notice.text).find(|text| text.contains("it panics"));
            assert_eq!(panic, None);
            let is_running =
                self.app.view.as_ref().is_some_and(|view| view.activity == crate::debug::Activity::Running);
            if self.workbench.is_idle()
                || (is_running && self.workbench.next_due().is_none_or(|due| due > std::time::Instant::now()))
            {
                break;
            }
        }
        self.screen();
    }

    fn send(&mut self, event: &Event) -> &mut Self {
        self.app.handle(event);
        self.settle();
        self
    }

    /// Keys by name, with spaces between them.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for Chord { code, control } in keys.split(' ').map(|key| Chord::parse(key).unwrap()) {
            self.send(&Event::Key(KeyEvent::new(
                code,
                if control { KeyModifiers::CONTROL } else { KeyModifiers::NONE },
            )));
        }
        self
    }

    fn command(&mut self, line: &str) -> &mut Self {
        self.keys(":").send(&Event::Paste(line.into())).keys("enter")
    }

    /// Clicks on the first place where the screen shows this text.
    fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        let (row, column) = (0..)
            .zip(screen.lines())
            .find_map(|(row, line)| Some((row, line[..line.find(text)?].chars().count() as u16)))
            .unwrap();
        self.send(&Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }))
    }

    fn frame(&mut self) -> Buffer {
        let mut buf = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.draw(&mut buf);
        buf
    }

    fn screen(&mut self) -> String {
        text_of(&self.frame())
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
        self
    }

    fn view(&self) -> Arc<View> {
        self.app.view().unwrap()
    }

    fn tick(&self) -> u64 {
        self.view().sim.tick()
    }

    fn hash(&self) -> String {
        self.view().sim.state_hash().unwrap()
    }

    fn demo_files(&self) -> Vec<PathBuf> {
        Home::newest_first(&self.workbench.home().demos(), "jsonl")
            .into_iter()
            .map(|(_, path)| path)
            .collect()
    }

    /// The moves that stand in the demonstration files, in order of tick.
    fn recorded(&self) -> String {
        let view = self.view();
        let role = view.sim.role(view.sim.subject());
        let read = |path: &PathBuf| {
            trace::read(&read_text(path).unwrap(), |line| line.action(role).map(Some)).unwrap().decisions
        };
        let mut moves: Vec<_> = self.demo_files().iter().flat_map(read).collect();
        moves.sort_by_key(|(tick, _)| *tick);
        moves.iter().map(|(_, action)| role.action(action.choice).name.as_str()).collect::<Vec<_>>().join(" ")
    }
}
