//! Objects that say what can be done with them (Kallmann and Thalmann 1998): their states, their
//! affordances, what each needs and gives, where to stand and where to queue.
//!
//! They are declared apart from worlds and minds, so that one can carry them out and the other plan with them.

pub mod procedure;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::procedure::Procedure;
use crate::engine::{
    ActionSpec, Compass, Error, Result, Role, Sense, SenseKind, Tile, check_names, position,
};

const MOST_OBJECTS: usize = 64;
/// These fit in the bits of a word.
const MOST_AFFORDANCES: usize = 128;
const MOST_THINGS: usize = 32;
const MOST_STATES: usize = 32;

/// An object as a file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub name: String,
    pub at: (u16, u16),
    /// By default, the tile below it.
    #[serde(default)]
    stand: Option<(u16, u16)>,
    /// The way in which a queue grows from there. Without one, any number can use it at once.
    #[serde(default)]
    pub queue: Option<Compass>,
    /// It starts in the first.
    #[serde(default)]
    pub states: Vec<String>,
    #[serde(default)]
    affords: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Offer {
    name: String,
    #[serde(default)]
    needs: Vec<String>,
    #[serde(default)]
    gives: Vec<String>,
    ticks: u16,
    /// Whether someone might do it for its own sake.
    #[serde(default)]
    goal: bool,
}

/// Something that can be so: `OBJECT is STATE`, `has THING` or `lacks THING`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Is { object: usize, state: u8 },
    Has(usize),
    Lacks(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Affordance {
    /// `OBJECT.VERB`, which is also the name of the action.
    pub name: String,
    pub verb: String,
    pub object: usize,
    pub needs: Vec<Fact>,
    pub gives: Vec<Fact>,
    pub ticks: u16,
    pub is_goal: bool,
}

/// The things that someone has, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Things(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Objects {
    pub list: Vec<Object>,
    pub affordances: Vec<Affordance>,
    /// All that some affordance gives.
    pub things: Vec<String>,
}

/// What a role knows of its place before it starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PriorKnowledge {
    pub objects: Objects,
    pub procedure: Option<Procedure>,
}

impl PriorKnowledge {
    /// The role, knowing all this.
    pub fn given_to(self: &Arc<Self>, mut role: Role) -> Role {
        role.extensions.insert(Arc::clone(self));
        role
    }

    pub fn of(role: &Role) -> Result<Arc<Self>> {
        role.extensions.get().cloned().ok_or_else(|| Error::new("it knows of no objects"))
    }
}

impl Things {
    pub fn has(self, thing: usize) -> bool {
        self.0 >> thing & 1 == 1
    }
}

impl Object {
    pub fn tile(&self) -> Tile {
        Tile::new(self.at.0.into(), self.at.1.into())
    }

    pub fn stand(&self) -> Tile {
        self.stand.map_or(self.tile().toward(Compass::South), |(x, y)| Tile::new(x.into(), y.into()))
    }
}

impl Fact {
    pub fn holds(self, states: &[u8], things: Things) -> bool {
        match self {
            Self::Is { object, state } => states[object] == state,
            Self::Has(thing) => things.has(thing),
            Self::Lacks(thing) => !things.has(thing),
        }
    }
}

impl Affordance {
    /// The first of its needs that does not hold.
    pub fn unmet(&self, states: &[u8], things: Things) -> Option<Fact> {
        self.needs.iter().copied().find(|need| !need.holds(states, things))
    }

    pub fn give(&self, states: &mut [u8], things: &mut Things) {
        for fact in &self.gives {
            match *fact {
                Fact::Is { object, state } => states[object] = state,
                Fact::Has(thing) => things.0 |= 1 << thing,
                Fact::Lacks(thing) => things.0 &= !(1 << thing),
            }
        }
    }
}

impl Objects {
    pub fn new(list: Vec<Object>) -> Result<Self> {
        check_names("an object", list.iter().map(|object| &object.name), MOST_OBJECTS)?;
        let offers = || {
            list.iter().enumerate().flat_map(|(index, it)| it.affords.iter().map(move |offer| (index, offer)))
        };
        Error::unless(
            offers().count() <= MOST_AFFORDANCES,
            format_args!("the limit is {MOST_AFFORDANCES} affordances"),
        )?;
        let mut things: Vec<String> = Vec::new();
        for fact in offers().flat_map(|(_, offer)| &offer.gives) {
            if let ["has", thing] = fact.split_whitespace().collect::<Vec<_>>()[..]
                && !things.iter().any(|known| known == thing)
            {
                things.push(thing.into());
                check_names("a thing", &things, MOST_THINGS)?;
            }
        }
        for object in &list {
            check_names("a state", &object.states, MOST_STATES)?;
            check_names("an affordance", object.affords.iter().map(|offer| &offer.name), MOST_AFFORDANCES)?;
        }
        let mut objects = Self { list: list.clone(), affordances: Vec::new(), things };
        for (object, Offer { name, needs, gives, ticks, goal }) in offers() {
            let facts =
                |facts: &[String]| facts.iter().map(|fact| objects.fact(fact)).collect::<Result<Vec<_>>>();
            let needs = facts(needs)?;
            let gives = facts(gives)?;
            let ticks = (*ticks).max(1);
            let (name, verb) = (format!("{}.{name}", list[object].name), name.clone());
            objects.affordances.push(Affordance { name, verb, object, needs, gives, ticks, is_goal: *goal });
        }
        Ok(objects)
    }

    pub fn object(&self, name: &str) -> Result<usize> {
        position("object", name, self.list.iter().map(|object| &object.name))
    }

    pub fn affordance(&self, name: &str) -> Result<usize> {
        position("affordance", name, self.affordances.iter().map(|it| &it.name))
    }

    pub fn fact(&self, text: &str) -> Result<Fact> {
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["has", thing] => position("thing", thing, &self.things).map(Fact::Has),
            ["lacks", thing] => position("thing", thing, &self.things).map(Fact::Lacks),
            [object, "is", state] => {
                let object = self.object(object)?;
                Ok(Fact::Is { object, state: position("state", state, &self.list[object].states)? as u8 })
            }
            _ => Err(Error::expected("a fact", "OBJECT is STATE, has THING or lacks THING", text)),
        }
    }

    pub fn state(&self, object: usize, state: u8) -> &str {
        self.list[object].states.get(usize::from(state)).map_or("", String::as_str)
    }

    pub fn fact_in_words(&self, fact: Fact) -> String {
        match fact {
            Fact::Is { object, state } => {
                format!("the {} {}", self.list[object].name, self.state(object, state))
            }
            Fact::Has(thing) => format!("the {}", self.things[thing]),
            Fact::Lacks(thing) => format!("no {}", self.things[thing]),
        }
    }

    /// Such as "raise the deflector".
    pub fn in_words(&self, affordance: usize) -> String {
        let Affordance { verb, object, .. } = &self.affordances[affordance];
        format!("{} the {}", verb.replace('-', " "), self.list[*object].name)
    }

    pub fn actions(&self) -> impl Iterator<Item = ActionSpec> {
        let action = |(index, it): (usize, &Affordance)| ActionSpec {
            in_words: self.in_words(index),
            ..ActionSpec::new(&it.name)
        };
        self.affordances.iter().enumerate().map(action)
    }

    /// A sense that names one of the affordances, or none.
    pub fn affordance_sense(&self, name: impl Into<String>) -> Sense {
        Sense::among(name, self.affordances.iter().map(|it| &it.name)).or_absent()
    }

    /// `state.OBJECT`, for each object that has states.
    pub fn state_senses(&self) -> impl Iterator<Item = Sense> {
        self.stateful().map(|it| Sense::among(format!("state.{}", self.list[it].name), &self.list[it].states))
    }

    /// `has.THING`, for each thing.
    pub fn thing_senses(&self) -> impl Iterator<Item = Sense> {
        self.things.iter().map(|thing| Sense::new(format!("has.{thing}"), SenseKind::Flag))
    }

    pub fn stateful(&self) -> impl Iterator<Item = usize> {
        (0..self.list.len()).filter(|&index| !self.list[index].states.is_empty())
    }

    /// Whether these could be the states of these objects.
    pub fn admits(&self, states: &[u8]) -> bool {
        let is_known = |(object, &state): (&Object, &u8)| usize::from(state) < object.states.len().max(1);
        states.len() == self.list.len() && self.list.iter().zip(states).all(is_known)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Excerpt;

    const TAP: &str = r#"[(name: "tap", at: (1, 1), states: ["shut", "open"], affords: [
        (name: "turn", needs: ["tap is shut"], gives: ["tap is open"], ticks: 1),
        (name: "draw", needs: ["tap is open", "lacks water"], gives: ["has water"], ticks: 3)])]"#;

    fn read(text: &str) -> Result<Objects> {
        Objects::new(Excerpt::new(text).parse()?)
    }

    #[test]
    fn what_one_affordance_gives_meets_the_need_of_another() {
        let objects = read(TAP).unwrap();
        let mut states = [0];
        let mut things = Things::default();
        let unmet = |states: &[u8], things| {
            objects.affordances[1].unmet(states, things).map(|it| objects.fact_in_words(it))
        };
        assert_eq!(unmet(&states, things).unwrap(), "the tap open");
        objects.affordances[0].give(&mut states, &mut things);
        assert_eq!(unmet(&states, things), None);
        objects.affordances[1].give(&mut states, &mut things);
        assert_eq!(unmet(&states, things).unwrap(), "no water");
    }

    #[test]
    fn unknown_and_repeated_names_are_refused() {
        for (old, new, message) in [
            ("tap is shut", "top is shut", "unknown object `top`"),
            ("tap is shut", "tap is shot", "unknown state `shot`; did you mean `shut`?"),
            ("lacks water", "lacks wine", "unknown thing `wine`"),
            ("\"draw\"", "\"turn\"", "`turn` is given twice"),
            ("\"draw\"", "\"draw off\"", "`draw off` is no name"),
        ] {
            assert!(read(&TAP.replace(old, new)).unwrap_err().to_string().contains(message), "{new}");
        }
    }
}
