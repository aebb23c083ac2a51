//! The names that a grid's author has given: things, roles and counters, and what each letter of a map stands for.

use super::setup::{Origin, Setup};
use super::things::{MOST_THINGS, Thing, Things};
use crate::engine::{Error, Result, check_names, intern};

pub const MAIN_ROLE: &str = "agent";
const MOST_ROLES: usize = 16;
const MOST_LETTERS: usize = 200;
const MOST_COUNTERS: usize = 16;
const HIGHEST_COUNT: u16 = 1000;
/// The words that rules use for places.
const RESERVED: [&str; 5] = ["floor", "start", "edge", "anywhere", MAIN_ROLE];

/// What one letter of a map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    pub letter: char,
    /// What the editor calls it.
    pub name: &'static str,
    pub things: Things,
    /// The role of the agent that starts here.
    pub start: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Legend {
    pub things: Vec<&'static str>,
    pub roles: Vec<String>,
    /// Each with its largest value.
    pub counters: Vec<(String, u16)>,
    pub letters: Vec<Letter>,
    pub regions: Things,
}

/// `door` for `door.open`.
fn family(name: &str) -> &str {
    name.split_once('.').map_or(name, |(family, _)| family)
}

impl Legend {
    pub fn read(setup: &Setup, origin: Origin<'_>) -> Result<Self> {
        let locate = |error: Error| origin.locate(error.subject().unwrap_or_default(), error.clone());
        check_names("a role", setup.agents.keys(), MOST_ROLES - 1).map_err(locate)?;
        check_names("a counter", setup.counters.keys(), MOST_COUNTERS).map_err(locate)?;
        for name in setup.agents.keys().chain(setup.counters.keys()) {
            let is_free = !RESERVED.contains(&name.as_str());
            Error::unless_for(name, is_free, format_args!("the name `{name}` is reserved"))
                .map_err(locate)?;
        }
        let mut counters = Vec::new();
        for (name, most) in &setup.counters.0 {
            let most = u16::try_from(*most).unwrap_or(u16::MAX);
            let wanted = format!("the largest value of `{name}` must be from 1 to {HIGHEST_COUNT}");
            Error::unless_for(name, (1..=HIGHEST_COUNT).contains(&most), wanted).map_err(locate)?;
            counters.push((name.clone(), most));
        }
        let mut legend = Self {
            roles: [MAIN_ROLE.to_owned()].into_iter().chain(setup.agents.keys().cloned()).collect(),
            counters,
            ..Self::default()
        };
        for (letter, text) in &setup.legend.0 {
            legend.define(*letter, text).map_err(|error| origin.locate(text, error))?;
        }
        for letter in ['.', ' '] {
            if legend.letter(letter).is_none() {
                legend.letters.push(Letter { letter, name: "floor", things: Things::NONE, start: None });
            }
        }
        legend.regions = legend.all_named(&setup.regions, origin)?;
        Ok(legend)
    }

    fn define(&mut self, letter: char, text: &str) -> Result<()> {
        Error::unless(self.letter(letter).is_none(), format_args!("the letter `{letter}` is given twice"))?;
        Error::unless(
            self.letters.len() < MOST_LETTERS,
            format_args!("the limit is {MOST_LETTERS} letters"),
        )?;
        let words: Vec<&str> =
            text.split(['+', ',']).map(str::trim).filter(|word| !word.is_empty()).collect();
        if let Some(name) = words.iter().find(|word| word.contains(' ')) {
            let [one, pile] = ["-", " + "].map(|joint| name.replace(' ', joint));
            return Err(Error::new(format!("a name has no spaces: write `{one}`, or `{pile}` for a pile")));
        }
        Error::unless(!words.is_empty(), format_args!("`{letter}` stands for nothing; write \"floor\""))?;
        let mut things = Things::NONE;
        let mut start = None;
        for &word in words.iter().filter(|&&word| word != "floor") {
            let role = if word == "start" { Some(0) } else { self.role(word) };
            match role {
                Some(role) => Error::unless(start.replace(role).is_none(), "two agents cannot share a tile")?,
                None => things |= self.add_thing(word)?.into(),
            }
        }
        self.letters.push(Letter { letter, name: intern(&words.join("+")), things, start });
        Ok(())
    }

    fn add_thing(&mut self, name: &str) -> Result<Thing> {
        if let Some(known) = self.things.iter().position(|known| *known == name) {
            return Ok(Thing(known));
        }
        for part in name.splitn(2, '.') {
            check_names("a thing", [&part.to_owned()], 1)?;
        }
        let is_taken = RESERVED.contains(&family(name))
            || self.role(family(name)).is_some()
            || self.counter(family(name)).is_some();
        Error::unless_for(name, !is_taken, format_args!("`{}` already names something else", family(name)))?;
        let is_mixed = |known: &&str| family(known) == name || *known == family(name);
        Error::unless_for(
            name,
            !self.things.iter().any(is_mixed),
            format_args!("`{0}` has states, so give each letter for it one, as in `{0}.open`", family(name)),
        )?;
        Error::unless_for(
            name,
            self.things.len() < MOST_THINGS,
            format_args!("the limit is {MOST_THINGS} things, counting each state"),
        )?;
        self.things.push(intern(name));
        Ok(Thing(self.things.len() - 1))
    }

    pub fn letter(&self, letter: char) -> Option<&Letter> {
        self.letters.iter().find(|known| known.letter == letter)
    }

    /// The letter for just these things, with no agent.
    pub fn letter_for(&self, things: Things) -> Option<&Letter> {
        self.letters.iter().find(|known| known.things == things && known.start.is_none())
    }

    pub fn role(&self, name: &str) -> Option<usize> {
        self.roles.iter().position(|known| known == name)
    }

    pub fn counter(&self, name: &str) -> Option<usize> {
        self.counters.iter().position(|(known, _)| known == name)
    }

    pub fn all(&self) -> Things {
        (0..self.things.len()).map(Thing).collect()
    }

    pub fn name(&self, thing: Thing) -> &'static str {
        self.things[thing.0]
    }

    pub fn family(&self, thing: Thing) -> &'static str {
        family(self.name(thing))
    }

    /// A thing in one state, or in all of them. It is empty for an unknown name.
    pub fn find(&self, name: &str) -> Things {
        self.all().iter().filter(|&thing| self.name(thing) == name || self.family(thing) == name).collect()
    }

    /// Every name that [`find`](Self::find) knows.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.things.iter().flat_map(|&name| [family(name), name]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// `also` are other words that could have stood there, for the error to suggest.
    pub fn named(&self, name: &str, also: &[&str]) -> Result<Things> {
        let unknown = || Error::unknown("thing", name, self.names().iter().chain(also));
        Some(self.find(name)).filter(|found| !found.is_empty()).ok_or_else(unknown)
    }

    pub fn all_named(&self, names: &[String], origin: Origin<'_>) -> Result<Things> {
        names.iter().try_fold(Things::NONE, |all, name| {
            Ok(all | self.named(name, &[]).map_err(|error| origin.locate(name, error))?)
        })
    }
}
