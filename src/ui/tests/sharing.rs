//! The screen of someone who is attached to a shared world.

use crossterm::event::{Event, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::super::app::App;
use super::super::keymap::Chord;
use super::super::{Appearance, Keymap, commands};
use super::{ASCII, text_of, theme};
use crate::catalog::Registry;
use crate::debug::Activity;
use crate::debug::shared::Visit;
use crate::debug::shared::tests::{Served, files};
use crate::engine::Simulation;

struct Seat {
    app: App,
    visit: Visit,
    size: (u16, u16),
}

impl Seat {
    /// It has no files, as a guest has none.
    fn of(visit: Visit) -> Self {
        let app = Appearance::of(&theme("plain"), &Keymap::default()).app(None, Registry::default()).unwrap();
        let mut seat = Self { app, visit, size: (80, 24) };
        seat.settle();
        seat
    }

    fn settle(&mut self) -> &mut Self {
        for order in std::mem::take(&mut self.app.orders) {
            self.visit.obey(order);
        }
        loop {
            self.visit.work();
            self.app.receive(self.visit.update());
            if !matches!(self.app.view().unwrap().activity, Activity::Going(..)) {
                return self;
            }
        }
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        for Chord { code, control } in keys.split(' ').map(|key| Chord::parse(key).unwrap()) {
            let modifiers = if control { KeyModifiers::CONTROL } else { KeyModifiers::NONE };
            self.app.handle(&Event::Key(KeyEvent::new(code, modifiers)));
            self.settle();
        }
        self
    }

    fn type_in(&mut self, line: &str) -> &mut Self {
        self.keys(":").app.handle(&Event::Paste(line.into()));
        self
    }

    fn screen(&mut self) -> String {
        let mut buf = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.settle().app.draw(&mut buf);
        text_of(&buf)
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
        self
    }
}

#[test]
fn a_theme_and_keys_reach_the_host_unchanged() {
    for theme in [theme("dark"), theme("light"), theme("plain"), ASCII] {
        let app = Appearance::of(&theme, &Keymap::default()).app(None, Registry::default()).unwrap();
        assert_eq!((app.theme, app.keymap.0), (theme, Keymap::default().0));
    }
}

#[test]
fn a_player_joins_a_friend_by_name_and_later_reads_what_the_avatar_did() {
    let served = Served::city();
    let _bo = served.owner("bo");
    let mut ada = Seat::of(served.guest("ada"));
    ada.shows("Welcome, ada").keys("t up g").shows("Where to?").keys("b o enter");
    served.run(1);
    ada.shows("On the way to bo.")
        .keys("t @")
        .shows("2 of 2 here")
        .keys("space")
        .shows("only the host's owner");
    drop(ada);
    served.run(1500);

    let mut ada = Seat::of(served.guest("ada"));
    ada.shows("In 1500 ticks without you").shows("[Away]");
    let latest = ada.app.view().unwrap().shared.as_ref().unwrap().diary.entries.back().unwrap().tick;
    ada.keys("enter").shows(&format!("tick {latest} ")).shows("LOOKING BACK");
    ada.keys("t down").shows("YOUR OWN COPY").keys("V").shows("tick 1501 ");
    assert!(!ada.screen().contains("COPY"));
}

#[test]
fn a_guest_cannot_list_or_read_files_from_the_command_line() {
    let served = Served::city();
    let folder = served.folder.path().display().to_string();
    std::fs::write(format!("{folder}/mine.ron"), "(format: \"animat-theme\", version: 1, base: \"light\")")
        .unwrap();
    let mut bo = Seat::of(served.guest("bo"));
    bo.size = (200, 50);
    for command in ["open", "mind", "save", "theme"] {
        assert!(!bo.type_in(&format!("{command} {folder}/")).keys("tab").screen().contains(".ron"));
        bo.keys("esc");
    }
    bo.type_in(&format!("theme {folder}/mine.ron")).keys("enter").shows("unknown theme");
    assert_eq!(bo.app.theme, theme("plain"));
}

/// Nothing panics, and the shared world is only ever changed by the guest's own moves.
#[test]
fn a_guest_presses_random_keys_at_random_sizes() {
    for served in
        [Served::city(), Served::open("pacman", &[]), Served::open("pasture", &[]), Served::open("mux6", &[])]
    {
        let mut bo = Seat::of(served.guest("bo"));
        let params = served.sim().world().params();
        let before = files(served.folder.path());
        let keys: Vec<&str> =
            commands::all().flat_map(|command| command.keys).copied().chain(["1", "2", "8"]).collect();
        let mut stream = Simulation::world_stream(1);
        for _ in 0..std::env::var("SOAK_STEPS").map_or(400, |steps| steps.parse().unwrap()) {
            bo.size = (stream.below(170) as u16, stream.below(50) as u16);
            bo.keys(keys[stream.below(keys.len())]).screen();
            if stream.chance(0.2) {
                bo.keys("esc");
                served.run(stream.below_u64(10));
            }
        }
        assert_eq!((served.sim().world().params(), served.sim().is_frozen()), (params, false));
        assert_eq!(files(served.folder.path()).len(), before.len());
    }
}
