//! The start page: saves, worlds and demonstrations to open, each with a line about it.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::panes::Target;
use super::theme::{BOLD, DIM, PLAIN, SELECTED, STRONG};
use super::widgets::list::ListState;
use super::widgets::{clip, cut_top, pad, put};
use crate::catalog::{Registry, Shelf};
use crate::store::{Home, read_head};

/// One of each kind, in the order that suits a newcomer. The selection starts on the first.
const FEATURED: [&str; 10] = [
    "maze4",
    "pasture",
    "pacman",
    "city",
    "arena-trap",
    "cafe",
    "flight-deck",
    "juggler",
    "sailing",
    "timetable",
];
const MOST_RECENT: usize = 5;

struct Entry {
    heading: &'static str,
    name: String,
    about: String,
    /// What to open, or nothing for the tour.
    target: Option<String>,
}

#[derive(Default)]
pub struct StartPage {
    entries: Vec<Entry>,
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

impl StartPage {
    pub fn new(home: &Home, registry: &Registry) -> Self {
        let file = |heading| {
            move |(modified, path): (SystemTime, PathBuf)| Entry {
                heading,
                name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                about: title(&path).into_iter().chain([age(modified)]).collect::<Vec<_>>().join(", "),
                target: Some(path.to_string_lossy().into_owned()),
            }
        };
        let autosaves =
            Home::newest_first(&home.autosaves(), "ron").into_iter().take(MOST_RECENT).map(file("Autosaves"));
        let mut autosaves = autosaves.map(|entry| Entry { name: "autosave".into(), ..entry });
        let latest = autosaves.next().map(|entry| Entry {
            heading: "Where you left off",
            name: "resume".into(),
            ..entry
        });
        let about = "Five minutes: why a sheep fled, why a ghost turned, how to teach".into();
        let tour = Entry { heading: "New here?", name: "tour".into(), about, target: None };
        let mut worlds = registry.entries(Shelf::Worlds);
        worlds.sort_by_key(|world| {
            (
                world.is_built_in,
                FEATURED.iter().position(|&name| name == world.name).unwrap_or(FEATURED.len()),
            )
        });
        let worlds = worlds.into_iter().map(|world| Entry {
            heading: if !world.is_built_in || FEATURED.contains(&world.name.as_str()) {
                "Worlds"
            } else {
                "More worlds"
            },
            name: world.name.clone(),
            about: world.about,
            target: Some(world.name),
        });
        let saves = [home.0.clone(), home.0.join("examples")]
            .into_iter()
            .flat_map(|folder| Home::newest_first(&folder, "ron"));
        let recordings = |folder, heading| {
            let files = Home::newest_first(folder, "jsonl").into_iter();
            let whole =
                files.filter(|(_, path)| path.with_extension(crate::store::REPLAY_EXTENSION).exists());
            whole.take(MOST_RECENT).map(file(heading))
        };
        let folders = [home.demos(), home.driven()];
        let entries: Vec<Entry> = latest
            .into_iter()
            .chain([tour])
            .chain(worlds)
            .chain(saves.map(file("Saves")))
            .chain(autosaves)
            .chain(recordings(&folders[0], "Demonstrations, to watch again"))
            .chain(recordings(&folders[1], "Runs of a driver, to watch again"))
            .collect();
        let mut list = ListState::default();
        list.set_length(entries.len());
        list.selected = entries.iter().position(|entry| entry.name == FEATURED[0]).unwrap_or(0);
        Self { entries, list }
    }

    pub fn selected(&self) -> Option<String> {
        self.entries.get(self.list.selected).and_then(|entry| entry.target.clone())
    }

    pub fn draw(&mut self, buf: &mut Buffer, area: Rect, targets: &mut Vec<(Rect, Target)>) {
        let (top, body) = cut_top(area, 1);
        put(
            buf,
            top,
            0,
            vec![Span::styled(" animat", STRONG), Span::raw("  Watch, debug and teach adaptive agents.")],
        );
        let mut rows: Vec<(Line<'_>, Option<usize>)> = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if index == 0 || self.entries[index - 1].heading != entry.heading {
                rows.extend([
                    (Line::default(), None),
                    (Line::styled(format!(" {}", entry.heading), BOLD), None),
                ]);
            }
            let alike = self.entries.iter().filter(|other| other.heading == entry.heading);
            let width =
                alike.map(|other| clip(&other.name, 36).chars().count()).max().unwrap_or(0).clamp(9, 36);
            let (mark, style) =
                if index == self.list.selected { ('▶', STRONG.patch(SELECTED)) } else { (' ', PLAIN) };
            let name = Span::styled(format!("{mark} {} ", pad(&entry.name, width)), style);
            let about = clip(&entry.about, usize::from(area.width).saturating_sub(width + 5));
            rows.push((
                Line::from(vec![Span::raw(" "), name, Span::raw(" "), Span::raw(about)]),
                Some(index),
            ));
        }
        let height = usize::from(body.height);
        let count = rows.len();
        let selected = rows.iter().position(|(_, index)| *index == Some(self.list.selected)).unwrap_or(0);
        let first = (selected + 3).saturating_sub(height).min(count.saturating_sub(height)).min(selected);
        self.list.scrolled_window(self.entries.len(), body.height);
        for (row, (line, index)) in (0..body.height).zip(rows.into_iter().skip(first)) {
            if row + 1 == body.height && first + height < count && height > 3 {
                put(buf, body, row, Span::styled("   ▼ more", DIM));
            } else {
                put(buf, body, row, line);
                targets.extend(
                    index.map(|index| {
                        (Rect { y: body.y + row, height: 1, ..body }, Target::StartEntry(index))
                    }),
                );
            }
        }
    }
}
