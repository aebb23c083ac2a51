//! The start page: saves, worlds and demonstrations to open, each with a line about it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::panes::Target;
use super::theme::{ACCENT, BOLD, DIM, PLAIN, SELECTED, STRONG};
use super::widgets::list::{ListState, Nav};
use super::widgets::{clip, cut_top, pad, put};
use crate::catalog::{self, Family, Guide, Registry};
use crate::store::{Home, read_head};

const MOST_RECENT: usize = 5;
const NARROWEST_NAME: usize = 9;
const WIDEST_NAME: usize = 36;
/// What stands before an entry's name, and between that and its description.
const MARGINS: usize = 5;
/// The rows that stay in view from the selected one down, the mark of more included.
const ROWS_AHEAD: usize = 3;
const FIRST: &str = "Start with one of these";
const MORE: &str = "More";

/// How to bring a problem of one's own.
pub const YOUR_OWN: [&str; 15] = [
    "Leave with q, and type one of these in your shell.",
    "",
    "A level, as text to edit:",
    "  animat new grid room.ron && animat open room.ron",
    "A table of examples:",
    "  animat open TABLE.csv --target COLUMN",
    "A Gymnasium task:",
    "  animat open gym:CartPole-v1",
    "An agent in any language:",
    "  animat open maze4 --driver \"python3 agent.py\"",
    "An agent in Python, with its own reasons:",
    "  animat.open(env, agent=mine)",
    "",
    "A maze, a Sokoban level, a cognitive map or a save",
    "also opens from here, with :open FILE.",
];

/// What choosing an entry does.
#[derive(Clone, Debug, PartialEq)]
pub enum Chosen {
    Open(String),
    Tour,
    YourOwn,
    /// Shows a family's worlds, or hides them again.
    Unfold(&'static Family),
}

#[derive(Clone)]
struct Entry {
    heading: &'static str,
    name: String,
    about: String,
    chosen: Chosen,
    /// The family that must be unfolded for it to show.
    within: Option<&'static Family>,
}

#[derive(Default)]
pub struct StartPage {
    entries: Vec<Entry>,
    unfolded: Option<&'static Family>,
    pub list: ListState,
}

/// The comment on a save's first line.
fn title(path: &Path) -> Option<String> {
    Some(read_head(path).ok()?.lines().next()?.strip_prefix("//")?.trim().to_owned())
}

fn age(modified: SystemTime) -> String {
    let minutes = modified.elapsed().unwrap_or_default().as_secs() / 60;
    let rounded = humantime::format_duration(Duration::from_secs(minutes * 60)).to_string();
    if minutes == 0 {
        "just now".to_owned()
    } else {
        format!("{} ago", rounded.split(' ').next().unwrap_or_default())
    }
}

impl Entry {
    fn new(heading: &'static str, name: &str, about: &str, chosen: Chosen) -> Self {
        Self { heading, name: name.into(), about: about.into(), chosen, within: None }
    }

    fn of_world(heading: &'static str, world: &catalog::Entry) -> Self {
        Self::new(heading, &world.name, &world.about, Chosen::Open(world.name.clone()))
    }

    fn of_file(heading: &'static str, (modified, path): (SystemTime, PathBuf)) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let about: Vec<String> = title(&path).into_iter().chain([age(modified)]).collect();
        Self::new(heading, &name, &about.join(", "), Chosen::Open(path.to_string_lossy().into_owned()))
    }
}

/// The worlds to start with, and then each family with its worlds.
fn worlds(guide: &Guide) -> Vec<Entry> {
    let mut entries: Vec<Entry> = guide.first.iter().map(|world| Entry::of_world(FIRST, world)).collect();
    let about = "A level, a table, a Gymnasium task or an agent that you wrote";
    entries.push(Entry::new(MORE, "your own", about, Chosen::YourOwn));
    for &(family, ref members) in &guide.families {
        let about = format!("{} ({})", family.about, members.len());
        entries.push(Entry::new(MORE, family.name, &about, Chosen::Unfold(family)));
        entries.extend(
            members.iter().map(|world| Entry { within: Some(family), ..Entry::of_world(MORE, world) }),
        );
    }
    entries
}

/// The newest recordings in a folder that can be watched again.
fn recordings(folder: &Path, heading: &'static str) -> impl Iterator<Item = Entry> + use<> {
    let files = Home::newest_first(folder, "jsonl").into_iter();
    let whole = files.filter(|(_, path)| path.with_extension(crate::store::REPLAY_EXTENSION).exists());
    whole.take(MOST_RECENT).map(move |file| Entry::of_file(heading, file))
}

impl StartPage {
    pub fn new(home: &Home, registry: &Registry) -> Self {
        let autosaves = Home::newest_first(&home.autosaves(), "ron").into_iter().take(MOST_RECENT);
        let mut autosaves =
            autosaves.map(|file| Entry { name: "autosave".into(), ..Entry::of_file("Autosaves", file) });
        let latest = autosaves.next().map(|entry| Entry {
            heading: "Where you left off",
            name: "resume".into(),
            ..entry
        });
        let about = "Five minutes: why a sheep fled, why a ghost turned, how to teach";
        let tour = Entry::new("New here?", "tour", about, Chosen::Tour);
        let folders = [home.0.clone(), home.0.join("examples")];
        let saves = folders.into_iter().flat_map(|folder| Home::newest_first(&folder, "ron"));
        let entries: Vec<Entry> = latest
            .into_iter()
            .chain([tour])
            .chain(worlds(&Guide::to_worlds(registry)))
            .chain(saves.map(|file| Entry::of_file("Saves", file)))
            .chain(autosaves)
            .chain(recordings(&home.demos(), "Demonstrations, to watch again"))
            .chain(recordings(&home.driven(), "Runs of a driver, to watch again"))
            .collect();
        let mut page = Self { entries, ..Self::default() };
        page.list.set_length(page.shown().count());
        let first_world = page.shown().position(|entry| entry.name == "maze4");
        page.list.selected = first_world.unwrap_or(0);
        page
    }

    fn shown(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.within.is_none() || entry.within == self.unfolded)
    }

    pub fn selected(&self) -> Option<Chosen> {
        self.shown().nth(self.list.selected).map(|entry| entry.chosen.clone())
    }

    /// Shows a family's worlds in place of any other's, or hides them if they are shown.
    pub fn unfold(&mut self, family: &'static Family) {
        self.unfolded = Some(family).filter(|_| self.unfolded != Some(family));
        self.list.set_length(self.shown().count());
        let row = self.shown().position(|entry| entry.chosen == Chosen::Unfold(family));
        self.list.selected = row.unwrap_or(0);
    }

    /// Right unfolds the selected family, and Left folds the one that is unfolded.
    pub fn navigate(&mut self, nav: Nav) {
        match (nav, self.unfolded, self.selected()) {
            (Nav::Left, Some(family), _) => self.unfold(family),
            (Nav::Right, unfolded, Some(Chosen::Unfold(family))) if unfolded != Some(family) => {
                self.unfold(family)
            }
            _ => self.list.select(nav),
        }
    }

    /// Each line of the list, with the position of its entry.
    fn rows(&self, width: usize) -> Vec<(Line<'static>, Option<usize>)> {
        // The names under one heading line up, and so do those within one family.
        let column = |entry: &Entry| (entry.heading, entry.within.map(|family| family.name));
        let mut name_widths = BTreeMap::new();
        for entry in self.shown() {
            let widest = name_widths.entry(column(entry)).or_insert(NARROWEST_NAME);
            *widest = clip(&entry.name, WIDEST_NAME).width().max(*widest);
        }
        let mut rows = Vec::new();
        let mut heading = "";
        for (index, entry) in self.shown().enumerate() {
            if entry.heading != heading {
                heading = entry.heading;
                rows.extend([(Line::default(), None), (Line::styled(format!(" {heading}"), BOLD), None)]);
            }
            let name_width = name_widths[&column(entry)];
            let indent = if entry.within.is_some() { "   " } else { " " };
            let about = clip(&entry.about, width.saturating_sub(name_width + MARGINS + indent.len() - 1));
            let (mark, style) = match entry.chosen {
                _ if index == self.list.selected => ('▶', STRONG.patch(SELECTED)),
                Chosen::Unfold(family) if self.unfolded == Some(family) => ('-', PLAIN),
                Chosen::Unfold(_) => ('+', PLAIN),
                _ => (' ', PLAIN),
            };
            let name = Span::styled(format!("{mark} {} ", pad(&entry.name, name_width)), style);
            rows.push((Line::from(vec![indent.into(), name, " ".into(), about.into()]), Some(index)));
        }
        rows
    }

    /// The last row that should be in view: the end of the selected family's worlds, or else the selected row.
    fn last_wanted(&self, selected_row: usize) -> usize {
        let below = self.shown().skip(self.list.selected + 1).take_while(|entry| entry.within.is_some());
        selected_row + below.count()
    }

    pub fn draw(&mut self, buf: &mut Buffer, area: Rect, targets: &mut Vec<(Rect, Target)>) {
        let (top, body) = cut_top(area, 1);
        let verb = |word| Span::styled(word, ACCENT);
        let title = vec![
            Span::styled(" animat  ", STRONG),
            verb("Rewind"),
            " any agent, ".into(),
            verb("ask why"),
            " it acted, and ".into(),
            verb("take over"),
            ". Yours too.".into(),
        ];
        put(buf, top, 0, title);
        let rows = self.rows(area.width.into());
        let height = usize::from(body.height);
        let count = rows.len();
        let selected = rows.iter().position(|(_, index)| *index == Some(self.list.selected)).unwrap_or(0);
        let first = (self.last_wanted(selected) + ROWS_AHEAD).saturating_sub(height);
        let first = first.min(count.saturating_sub(height)).min(selected);
        self.list.scrolled_window(self.shown().count(), body.height);
        for (row, (line, index)) in (0..body.height).zip(rows.into_iter().skip(first)) {
            if row + 1 == body.height && first + height < count && height > ROWS_AHEAD {
                put(buf, body, row, Span::styled("   ▼ more", DIM));
            } else {
                put(buf, body, row, line);
                let place = Rect { y: body.y + row, height: 1, ..body };
                targets.extend(index.map(|index| (place, Target::StartEntry(index))));
            }
        }
    }
}
