//! The one table of commands. It gives key dispatch, the `:` line and its completion, the hint bar,
//! the help, and `docs/reference/keys.md`.

mod actions;
mod sharing;
mod table;

pub use actions::{choose, paint};
pub use sharing::trips;
pub use table::SECTIONS;

use super::app::{App, InputMode};
use super::picker::{Entry, Pick, Picker};
use super::popup::{HelpSection, Popup, Topic};
use crate::catalog::{self, Shelf};
use crate::debug::Activity;
use crate::engine::{Error, Result};

pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(&mut App, &str) -> Result<()>,
    pub keys: &'static [&'static str],
    /// When its keys work. On the `:` line it can always be tried.
    pub scope: Scope,
    pub argument: Argument,
    /// Its place in the hint bar, where lower ranks survive a narrow screen, and its words there.
    pub hint: Option<(u8, Hint)>,
}

/// A hint that is absent is not worth the room just now.
pub type Hint = fn(&App) -> Option<&'static str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Always,
    /// While a world is open.
    World,
    /// Wherever the arrows are not a driver's.
    Moving,
    Drive,
    Edit,
    /// While a table of rules has the focus.
    Rules,
    /// During a blind test, when no other keys work but those that always do.
    Blind,
    Tour,
    /// In a shared world.
    Shared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    Tick,
    Number,
    Expression,
    Setting,
    Sense,
    Action,
    /// An action or a concept.
    Alternative,
    Agent,
    Request,
    Mind,
    World,
    /// Optional.
    File,
    /// Optional: without it, the command toggles.
    Switch,
    Theme,
    /// Optional: a thing to paint.
    Brush,
    /// Optional: which of the files of a run.
    Source,
    /// Optional: a place or a player.
    Destination,
    Player,
    /// A concept, or a link with its weight.
    NewPart,
    /// Optional: a concept or a link.
    Part,
}

impl Scope {
    pub fn applies(self, app: &App) -> bool {
        match self {
            Self::Always => true,
            _ if app.view.as_ref().is_some_and(|view| view.blind.is_some()) => self == Self::Blind,
            Self::Blind => false,
            Self::Tour => app.tour.is_some(),
            Self::World => app.view.is_some(),
            Self::Shared => app.is_shared(),
            Self::Moving => app.mode() != Some(InputMode::Drive),
            Self::Drive => app.mode() == Some(InputMode::Drive),
            Self::Edit => app.mode() == Some(InputMode::Edit),
            Self::Rules => app.view.as_ref().is_some_and(|view| app.panes.is_on_rules(view)),
        }
    }
}

impl Command {
    const fn new(name: &'static str, about: &'static str, run: fn(&mut App, &str) -> Result<()>) -> Self {
        Self { name, about, run, keys: &[], scope: Scope::World, argument: Argument::None, hint: None }
    }

    const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    const fn only(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    const fn takes(self, argument: Argument) -> Self {
        Self { argument, ..self }
    }

    const fn hint(self, rank: u8, hint: Hint) -> Self {
        Self { hint: Some((rank, hint)), ..self }
    }

    pub fn usage(&self) -> String {
        let argument = match self.argument {
            Argument::None => "",
            Argument::Tick => " TICK",
            Argument::Number => " N",
            Argument::Expression => " EXPR",
            Argument::Setting => " KEY=VALUE",
            Argument::Sense => " NAME=VALUE",
            Argument::Action | Argument::Alternative => " ACTION",
            Argument::NewPart => " PART",
            Argument::Theme => " THEME",
            Argument::Source | Argument::Part => " [PART]",
            Argument::Brush => " [THING]",
            Argument::Agent | Argument::Player => " NAME",
            Argument::Destination => " [WHERE]",
            Argument::Request => " AGENT ACTION",
            Argument::Mind => " [ROLE=]M",
            Argument::World => " WORLD",
            Argument::File => " [FILE]",
            Argument::Switch => " [on|off]",
        };
        format!(":{}{argument}", self.name)
    }

    pub fn check(&self, argument: &str) -> Result<()> {
        let fits = match self.argument {
            Argument::None => argument.is_empty(),
            Argument::File
            | Argument::Switch
            | Argument::Source
            | Argument::Brush
            | Argument::Part
            | Argument::Destination => true,
            _ => !argument.is_empty(),
        };
        if fits { Ok(()) } else { Err(Error::new(format!("it is used as `{}`", self.usage()))) }
    }
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    SECTIONS.iter().flat_map(|(_, commands)| commands.iter())
}

pub fn named(name: &str) -> Result<&'static Command> {
    let name = match name {
        "q" => "quit",
        "q!" => "quit!",
        "w" => "save",
        _ => name,
    };
    all()
        .find(|command| command.name == name)
        .ok_or_else(|| Error::unknown("command", name, all().map(|command| command.name)))
}

fn activity(app: &App) -> Option<Activity> {
    app.view.as_ref().map(|view| view.activity)
}

fn open_palette(app: &mut App, _: &str) -> Result<()> {
    let entry = |command: &Command| Entry {
        name: command.usage(),
        aside: app.keymap.keys(command.name).map(|chord| chord.to_string()).collect::<Vec<_>>().join(" "),
        about: command.about.to_owned(),
        pick: Pick::Command(command.name),
    };
    let world = |world: catalog::Entry| Entry {
        pick: Pick::World(world.name.clone()),
        name: world.name,
        aside: "world".to_owned(),
        about: world.about,
    };
    app.picker = Some(if app.view.is_some() {
        Picker::new("Commands", all().map(entry).collect())
    } else {
        let worlds = app.registry.entries(Shelf::Worlds).into_iter().map(world);
        Picker::new("Worlds and commands", worlds.chain(all().map(entry)).collect())
    });
    Ok(())
}

/// Opens the help, with the keys as they are bound, or closes it.
fn toggle_help(app: &mut App, _: &str) -> Result<()> {
    let entry = |command: &Command| {
        let keys: Vec<String> = app.keymap.keys(command.name).map(|chord| chord.to_string()).collect();
        (if keys.is_empty() { command.usage() } else { keys.join(" ") }, command.about)
    };
    let sections = SECTIONS
        .map(|(title, commands)| HelpSection { title, entries: commands.iter().map(entry).collect() });
    let is_open = app.popup.as_ref().is_some_and(Popup::is_help);
    app.popup = (!is_open).then(|| Popup::on(Topic::Help(sections.into())));
    Ok(())
}

#[cfg(test)]
mod tests {
    /// Keys are bound to names, so a second command of one name could never be run.
    #[test]
    fn each_name_finds_its_own_command() {
        let mut seen = std::collections::BTreeSet::new();
        for command in super::all() {
            assert!(seen.insert(command.name), "two commands are called `{}`", command.name);
            assert_eq!(super::named(command.name).unwrap().name, command.name);
        }
    }
}
