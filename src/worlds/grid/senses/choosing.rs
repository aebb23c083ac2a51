//! From the words of a file's `senses` to a role's senses. With no words, they tell every state apart.

use std::collections::{BTreeMap, BTreeSet};

use super::super::game::Game;
use super::super::looks::Looks;
use super::super::rule::{Effect, Trigger};
use super::super::setup::{Origin, Setup};
use super::super::things::{Thing, Things};
use super::{Axis, MOST_SEARCHED, Quarry, Sensor, Sensors, View};
use crate::engine::{Compass, Error, Look, Result, Sense, SenseKind, Symbol, Tile};

/// The most senses that `things` makes.
pub const MOST_THING_SENSES: usize = 48;
const MOST_COUNTED: usize = 255;
/// How many of a kind are told of, if rules can go on making them.
const ENDLESS: usize = 7;
const KINDS: [&str; 12] = [
    "position",
    "facing",
    "carrying",
    "counters",
    "things",
    "others",
    "level",
    "neighbours",
    "view",
    "blocked",
    "way",
    "distance",
];

struct Builder<'a> {
    game: &'a Game,
    looks: &'a Looks,
    role: usize,
    sensors: Sensors,
    senses: Vec<Sense>,
}

impl Sensors {
    pub fn of_role(
        game: &Game,
        looks: &Looks,
        role: usize,
        setup: &Setup,
        origin: Origin<'_>,
    ) -> Result<(Self, Vec<Sense>)> {
        let sensors = Self { list: Vec::new(), is_complete: true };
        let mut builder = Builder { game, looks, role, sensors, senses: Vec::new() };
        let conduct = &game.conducts[role];
        let own = role.checked_sub(1).map(|other| &setup.agents.0[other].1.senses);
        let words = match own.filter(|own| !own.is_empty()) {
            Some(own) => own.clone(),
            None if !conduct.is_player => {
                ["position", "facing", "blocked", "way to agent"].map(String::from).into()
            }
            None if !setup.senses.is_empty() => setup.senses.clone(),
            None => ["position", "facing", "carrying", "counters", "things", "others", "level"]
                .into_iter()
                .filter(|&word| word != "facing" || conduct.faces)
                .map(String::from)
                .collect(),
        };
        let mut names = BTreeSet::new();
        for text in &words {
            let first_new = builder.senses.len();
            builder.add(text).map_err(|error| origin.locate(text, error))?;
            if let Some(twin) =
                builder.senses[first_new..].iter().find(|sense| !names.insert(sense.name.clone()))
            {
                return Err(
                    origin.locate(text, Error::new(format!("two senses would be called `{}`", twin.name)))
                );
            }
        }
        Error::unless(
            !builder.senses.is_empty(),
            "these `senses` have nothing to report here; add \"position\"",
        )?;
        Ok((builder.sensors, builder.senses))
    }
}

fn directions(name: impl Into<String>) -> Sense {
    Sense::among(name, Compass::STRAIGHT.map(Compass::name))
}

impl Builder<'_> {
    fn push(&mut self, sensor: Sensor, sense: Sense) {
        self.sensors.list.push(sensor);
        self.senses.push(sense);
    }

    fn add(&mut self, text: &str) -> Result<()> {
        let game = self.game;
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["position"] => self.place(None, |axis| Sensor::Position(None, axis)),
            ["facing"] => self.push(Sensor::Facing(None), directions("facing")),
            ["carrying"] => game.properties.portable.iter().for_each(|thing| self.carried(thing)),
            ["counters"] => {
                for (counter, (name, most)) in game.legend.counters.iter().enumerate() {
                    self.push(Sensor::Counter(counter), Sense::whole(name, (*most).into()));
                }
            }
            ["things"] => self.things(),
            ["others"] => self.others(),
            ["level"] if game.levels.len() == 1 => {}
            ["level"] => self.push(Sensor::Level, Sense::whole("level", game.levels.len())),
            ["neighbours" | "neighbors"] => Compass::ALL.into_iter().for_each(|way| self.neighbour(way)),
            ["view"] => self.view("7")?,
            ["view", side] => self.view(side)?,
            ["blocked"] => {
                for way in Compass::STRAIGHT {
                    let says =
                        ["free", "blocked"].map(|state| format!("the way {} is {state}", way.in_words()));
                    let sense = Sense { says: Some(says), ..Sense::flag(format!("blocked.{}", way.name())) };
                    self.push(Sensor::Blocked(way), sense);
                }
            }
            ["way", "to", name] => {
                self.push(Sensor::Way(self.quarry(name)?), directions(format!("way.{name}")).or_absent());
            }
            ["distance", "to", name] => {
                let tiles = game
                    .levels
                    .iter()
                    .map(|level| level.fixed.width() as usize * level.fixed.height() as usize);
                let longest = tiles.max().unwrap_or(1).min(MOST_SEARCHED);
                let sense = Sense::whole(format!("distance.{name}"), longest).or_absent();
                self.push(Sensor::Distance(self.quarry(name)?), sense);
            }
            ["way", ..] => return Err(Error::expected("a sense", "`way to THING`", text)),
            ["distance", ..] => return Err(Error::expected("a sense", "`distance to THING`", text)),
            _ => return Err(Error::unknown("sense", text, KINDS)),
        }
        Ok(())
    }

    /// The role or the things that have this name.
    fn quarry(&self, name: &str) -> Result<Quarry> {
        let legend = &self.game.legend;
        let roles: Vec<&str> = legend.roles.iter().map(String::as_str).collect();
        match legend.role(name) {
            Some(role) => Ok(Quarry::Role(role)),
            None => legend.named(name, &roles).map(Quarry::Things),
        }
    }

    /// The column and the row of the agent itself, or of something that can be absent.
    fn place(&mut self, of: Option<&str>, sensor: impl Fn(Axis) -> Sensor) {
        let maps = || self.game.levels.iter().map(|level| &level.fixed);
        let width = maps().map(|map| map.width()).max().unwrap_or(1);
        let height = maps().map(|map| map.height()).max().unwrap_or(1);
        for (axis, name, size) in [(Axis::X, "x", width), (Axis::Y, "y", height)] {
            let whole = |name: &str| Sense::whole(name, size as usize - 1);
            self.push(
                sensor(axis),
                of.map_or_else(|| whole(name), |of| whole(&format!("{of}.{name}")).or_absent()),
            );
        }
    }

    /// The most of a thing that there can be, counting whatever can turn into it.
    fn most(&self, thing: Thing) -> usize {
        let game = self.game;
        let sources = game.legend.all().iter().filter(|&old| game.properties.forms(old.into()).has(thing));
        let sources: Things = sources.collect();
        let on_map =
            game.levels.iter().map(|level| level.loose.iter().filter(|it| it.1.overlaps(sources)).count());
        let made = game.rules.iter().flat_map(|rule| {
            rule.effects.iter().map(|effect| match *effect {
                Effect::Put(count, made, _) if sources.has(made) && rule.trigger == Trigger::AtStart => {
                    count as usize
                }
                Effect::Put(_, made, _) | Effect::Fill(_, made) if sources.has(made) => ENDLESS,
                _ => 0,
            })
        });
        (on_map.max().unwrap_or(0) + made.sum::<usize>()).max(1)
    }

    fn carried(&mut self, thing: Thing) {
        let name = self.game.legend.name(thing);
        let most = self.most(thing).min(MOST_COUNTED);
        let says = Some([format!("I have no {name}"), format!("I have the {name}")]);
        let sense = match most {
            1 => Sense { says, ..Sense::flag(format!("has.{name}")) },
            _ => Sense::whole(format!("has.{name}"), most),
        };
        self.push(Sensor::Carried(thing, most as u32), sense);
    }

    /// Where each thing that moves is, and what has become of each that can change in its place.
    fn things(&mut self) {
        let game = self.game;
        let limit = self.senses.len() + MOST_THING_SENSES;
        for thing in game.properties.mobile.iter() {
            let name = game.legend.name(thing);
            let most = self.most(thing);
            let room = (limit - self.senses.len()) / 2;
            self.sensors.is_complete &= most <= room;
            for rank in 0..most.min(room) {
                let name = if most == 1 { name.to_owned() } else { format!("{name}{}", rank + 1) };
                self.place(Some(&name), |axis| Sensor::Whereabouts(thing, rank, axis));
            }
        }
        let mut sites: BTreeMap<&str, BTreeMap<Tile, Things>> = BTreeMap::new();
        for &(tile, things) in game.levels.iter().flat_map(|level| &level.loose) {
            for thing in (things - game.properties.mobile).iter() {
                *sites.entry(game.legend.family(thing)).or_default().entry(tile).or_default() |= thing.into();
            }
        }
        for (family, tiles) in sites {
            let room = limit - self.senses.len();
            self.sensors.is_complete &= tiles.len() <= room;
            for (&tile, &things) in tiles.iter().take(room) {
                let name = if tiles.len() == 1 {
                    family.to_owned()
                } else {
                    format!("{family}.{}_{}", tile.x, tile.y)
                };
                self.site(name, tile, game.properties.forms(things));
            }
        }
    }

    fn site(&mut self, name: String, tile: Tile, forms: Things) {
        let legend = &self.game.legend;
        if let Some(thing) = forms.first().filter(|_| forms.len() == 1) {
            let says =
                ["gone", "there"].map(|state| format!("the {} at {tile} is {state}", legend.name(thing)));
            return self.push(Sensor::Presence(tile, thing), Sense { says: Some(says), ..Sense::flag(name) });
        }
        let prefix = format!("{}.", name.split('.').next().unwrap_or_default());
        let states =
            forms.iter().map(|form| legend.name(form)).map(|form| form.strip_prefix(&prefix).unwrap_or(form));
        self.push(Sensor::Form(tile, forms), Sense::among(name, ["gone"].into_iter().chain(states)));
    }

    fn others(&mut self) {
        let game = self.game;
        let is_alone = game.levels[0].agents(self.role) == 1;
        let own_role = self.role;
        for other in (0..game.cast.len()).filter(|&other| game.cast[other] != own_role || !is_alone) {
            let name = game.agent_name(other);
            self.place(Some(&name), |axis| Sensor::Position(Some(other), axis));
            if game.conduct(other).faces {
                self.push(Sensor::Facing(Some(other)), directions(format!("{name}.facing")).or_absent());
            }
        }
    }

    /// A sense of the tile that is so far to the right and down in a picture.
    fn tile_sense(name: impl Into<String>, looks: &[Look], (x, y): (i32, i32)) -> Sense {
        let symbol = |look: &Look| Symbol { name: look.name.into(), code: None, look: Some(*look) };
        Sense {
            cell: Some(Tile::new(x, y)),
            ..Sense::new(name, SenseKind::Symbols(looks.iter().map(symbol).collect()))
        }
    }

    fn neighbour(&mut self, way: Compass) {
        let sense = Self::tile_sense(way.name(), &self.looks.all[..self.looks.unseen()], way.offset());
        self.push(Sensor::Neighbour(way), Sense { looks: Some(way), ..sense });
    }

    fn view(&mut self, side: &str) -> Result<()> {
        let view = side
            .parse()
            .ok()
            .and_then(View::new)
            .ok_or_else(|| Error::expected("view", View::SIDES, side))?;
        self.sensors.list.push(Sensor::View(view));
        for (right, ahead) in view.offsets() {
            let aside = format!("{}{}", if right < 0 { "left" } else { "right" }, right.abs());
            let name = match (ahead, right) {
                (0, 0) => "hands".to_owned(),
                (0, _) => aside,
                (_, 0) => format!("ahead{ahead}"),
                _ => format!("ahead{ahead}.{aside}"),
            };
            self.senses.push(Self::tile_sense(name, &self.looks.all, (right, -ahead)));
        }
        Ok(())
    }
}
