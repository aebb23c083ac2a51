//! How a grid's things and agents appear: as the file says, or else by what the rules do with them.

use unicode_width::UnicodeWidthChar;

use super::game::Game;
use super::rule::{Effect, Trigger};
use super::setup::{Origin, Setup};
use super::state::Board;
use super::things::{Thing, Things};
use crate::engine::{Error, Look, Palette, Result, Texture, Tile, intern};

pub const FENCE: Look = Look::new("fence", "▕ ", Palette::Paint);
pub const SENSED: Look = Look::SENSED.named("what it senses now");
const EDGE: Look = Look::WALL.named("edge");
const UNSEEN: Look = Look::VOID.named("unseen");

const COLOURS: [(&str, Palette); 11] = [
    ("red", Palette::Threat),
    ("green", Palette::Goal),
    ("yellow", Palette::Highlight),
    ("blue", Palette::Second),
    ("cyan", Palette::Fifth),
    ("pink", Palette::Fourth),
    ("orange", Palette::Sixth),
    ("magenta", Palette::Person),
    ("white", Palette::Paint),
    ("grey", Palette::Faint),
    ("black", Palette::Ink),
];
const SURFACES: [(&str, Palette); 10] = [
    ("floor", Palette::Floor),
    ("wall", Palette::Wall),
    ("stone", Palette::Stone),
    ("sea", Palette::Sea),
    ("sky", Palette::Sky),
    ("grass", Palette::Grass),
    ("earth", Palette::Earth),
    ("straw", Palette::Straw),
    ("wood", Palette::Wood),
    ("night", Palette::Night),
];
/// For things that the rules say nothing telling about.
const NEUTRAL: [Palette; 4] = [Palette::Fifth, Palette::Fourth, Palette::Second, Palette::Person];

/// What a sense of a tile can report, each with its look. The floor and the edge come first, then the things and
/// the legend's piles of things, then the roles, and last what is out of sight.
#[derive(Clone, Debug)]
pub struct Looks {
    pub all: Vec<Look>,
    /// The things that each look stands for, as far as the roles.
    piles: Vec<Things>,
}

impl Looks {
    pub const FLOOR: usize = 0;
    pub const EDGE: usize = 1;

    pub fn new(game: &Game, setup: &Setup, origin: Origin<'_>) -> Result<Self> {
        let legend = &game.legend;
        let mut looks = Self { all: vec![Look::FLOOR, EDGE], piles: vec![Things::NONE; 2] };
        for thing in (legend.all() - legend.regions).iter() {
            let has_wall = looks.all[2..].iter().any(|look| look.texture == Texture::Solid);
            looks.all.push(usual_look(game, thing, has_wall));
            looks.piles.push(thing.into());
        }
        for letter in &legend.letters {
            let pile = letter.things - legend.regions;
            if !looks.piles.contains(&pile) {
                let names: Vec<&str> = pile.iter().map(|thing| legend.name(thing)).collect();
                looks.all.push(lettered(intern(&names.join("+")), letter.letter, Palette::Goal));
                looks.piles.push(pile);
            }
        }
        looks.all.extend((0..legend.roles.len()).map(|role| role_look(game, role)));
        for (name, text) in &setup.looks.0 {
            looks.restyle(name, text).map_err(|error| match error.subject() {
                Some(subject) if subject == name => origin.locate(name, error),
                _ => origin.locate(text, error),
            })?;
        }
        looks.all.push(UNSEEN);
        Ok(looks)
    }

    /// A thing's bare name stands for all its states.
    fn restyle(&mut self, name: &str, text: &str) -> Result<()> {
        let is_meant = |look: &Look| {
            let is_state = look.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
            look.name == name || is_state && !look.name.contains('+')
        };
        if !self.all.iter().any(is_meant) {
            return Err(Error::unknown("thing", name, self.all.iter().map(|look| look.name)));
        }
        self.all.iter_mut().filter(|look| is_meant(look)).try_for_each(|look| {
            *look = styled(*look, text)?;
            Ok(())
        })
    }

    pub fn of_role(&self, role: usize) -> usize {
        self.piles.len() + role
    }

    pub fn unseen(&self) -> usize {
        self.all.len() - 1
    }

    /// A pile that the legend has no letter for looks like its topmost thing.
    #[inline]
    pub fn of_things(&self, game: &Game, things: Things) -> usize {
        let seen = things - game.legend.regions;
        let find = |pile: Things| self.piles.iter().position(|&known| known == pile);
        let top = || {
            let layers = [seen & game.properties.removable, seen & game.properties.mobile, seen];
            find(layers.into_iter().find_map(|layer| layer.iter().last())?.into())
        };
        find(seen).or_else(top).unwrap_or(Self::FLOOR)
    }

    /// What one agent sees on a tile, where another may stand.
    pub fn of_tile(&self, board: Board<'_>, tile: Tile, viewer: usize) -> usize {
        self.of_tile_with(board, tile, board.things(tile), viewer)
    }

    /// The same, where the things on the tile are known already.
    #[inline]
    pub fn of_tile_with(&self, board: Board<'_>, tile: Tile, things: Option<Things>, viewer: usize) -> usize {
        match (things, board.state.actor_at(tile)) {
            (None, _) => Self::EDGE,
            (_, Some(agent)) if agent != viewer => self.of_role(board.game.cast[agent]),
            (Some(things), _) => self.of_things(board.game, things),
        }
    }

    /// Those that a map can show.
    pub fn on_the_map(&self) -> Vec<Look> {
        [&self.all[..Self::EDGE], &self.all[Self::EDGE + 1..self.unseen()]].concat()
    }
}

/// A tile is two columns wide.
fn glyph(text: &str) -> Option<&'static str> {
    let is_narrow = |letter: char| letter.width() == Some(1);
    ((1..=2).contains(&text.chars().count()) && text.chars().all(is_narrow))
        .then(|| intern(&format!("{text:2}")))
}

/// A letter that would not show, or not fit, gives way to the name's initial.
fn lettered(name: &'static str, letter: char, palette: Palette) -> Look {
    let drawn = |letter: char| glyph(&letter.to_string()).filter(|_| !letter.is_whitespace());
    let initial = name.chars().find(char::is_ascii_graphic).unwrap_or('?');
    let plain = drawn(if letter.is_ascii_graphic() { letter } else { initial }).unwrap_or("? ");
    Look::new(name, drawn(letter).unwrap_or(plain), palette).or_ascii(plain)
}

fn usual_look(game: &Game, thing: Thing, has_wall: bool) -> Look {
    let name = game.legend.name(thing);
    let letters = game.legend.letters.iter().filter(|letter| letter.things.has(thing));
    let own = letters.min_by_key(|letter| (letter.things.len(), letter.start)).map_or(' ', |it| it.letter);
    let colour = COLOURS.iter().find(|(colour, _)| name.split(['.', '-', '_']).any(|word| word == *colour));
    let look = |usual| lettered(name, own, colour.map_or(usual, |(_, palette)| *palette));
    let rules =
        || game.rules.iter().filter(|it| matches!(it.trigger, Trigger::On(_)) && it.things().has(thing));
    let properties = &game.properties;
    let is_wall = !properties.removable.has(thing) && rules().all(|rule| rule.does(Effect::Block));
    if properties.pushable.has(thing) {
        look(Palette::Paint).on(Palette::Wood)
    } else if properties.portable.has(thing) {
        look(Palette::Sixth)
    } else if properties.obstacles.has(thing) && is_wall && !has_wall {
        Look::WALL.named(name)
    } else if properties.obstacles.has(thing) {
        look(Palette::Paint).on(Palette::Stone)
    } else if rules().any(|rule| rule.is_goal() || rule.reward() > 0.0) {
        look(Palette::Goal)
    } else if rules().any(|rule| rule.ends() || rule.reward() < 0.0) {
        look(Palette::Threat)
    } else {
        look(NEUTRAL[thing.0 % NEUTRAL.len()])
    }
}

fn role_look(game: &Game, role: usize) -> Look {
    let name = intern(&game.legend.roles[role]);
    let letter =
        game.legend.letters.iter().find(|letter| letter.start == Some(role)).map_or(' ', |it| it.letter);
    match role {
        0 => Look::AGENT,
        _ if game.conducts[role].is_player => lettered(name, letter, Palette::Fifth),
        _ => lettered(name, letter, Palette::Threat),
    }
}

/// Reads `GLYPH COLOUR on SURFACE`. Any of the three may be left out.
fn styled(old: Look, text: &str) -> Result<Look> {
    let find = |what: &str, word: &str, known: &[(&str, Palette)]| {
        let found = known.iter().find(|(name, _)| *name == word).map(|(_, palette)| *palette);
        found.ok_or_else(|| Error::unknown(what, word, known.iter().map(|(name, _)| name)))
    };
    let mut look = old;
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        if word == "on" {
            look = look.on(find("surface", words.next().unwrap_or_default(), &SURFACES)?);
        } else if word.chars().count() > 2 {
            look.palette = find("colour", word, &COLOURS)?;
        } else {
            let glyph = glyph(word)
                .ok_or_else(|| Error::expected("a glyph", "one or two narrow characters", word))?;
            let ascii = Some(old.ascii.unwrap_or(old.glyph)).filter(|_| !glyph.is_ascii());
            look = Look { glyph, ascii, on_surface: None, ..look };
        }
    }
    Ok(look)
}
