//! Actions that are alike, so that what a mind learns of one holds for the others.
//!
//! A role says which senses go with which action by naming them: `n.ghost` goes with the action `n`. Actions that
//! have the same such senses, as Pacman's four do, are its *ways*.

use hashbrown::HashMap;

use super::{Choice, Reading, Role, Sense};

/// One of the actions that are alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    pub choice: Choice,
    /// The positions of its own senses, in the same order for every way.
    pub senses: Vec<usize>,
}

/// A symbolic sense whose symbols are the names of the ways, such as a heading.
#[derive(Clone, Debug, PartialEq)]
struct Pointer {
    sense: usize,
    /// The symbol that names each way.
    symbols: Vec<u16>,
}

/// How a role's senses divide among its ways.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetry {
    /// Two or more.
    pub ways: Vec<Way>,
    pointers: Vec<Pointer>,
    /// The positions of the senses that are the same whichever way is meant.
    pub common: Vec<usize>,
}

impl Symmetry {
    /// The first action with senses of its own, and all that are like it. Nothing, unless there are two.
    pub fn of(role: &Role) -> Option<Self> {
        let mut owned: HashMap<&str, Vec<(&str, usize)>> = HashMap::new();
        for (position, sense) in role.senses.iter().enumerate() {
            if let Some((owner, attribute)) = sense.name.split_once('.') {
                owned.entry(owner).or_default().push((attribute, position));
            }
        }
        let senses_of = |choice| owned.get(role.action(choice).name.as_str());
        let model = role.choices().find_map(senses_of)?;
        let way = |choice| {
            let own = senses_of(choice).filter(|own| own.len() == model.len())?;
            let counterpart = |&(attribute, first): &(&str, usize)| {
                let &(_, position) = own.iter().find(|(name, _)| *name == attribute)?;
                are_alike(&role.senses[first], &role.senses[position]).then_some(position)
            };
            Some(Way { choice, senses: model.iter().map(counterpart).collect::<Option<_>>()? })
        };
        let ways: Vec<Way> = role.choices().filter_map(way).collect();
        if ways.len() < 2 {
            return None;
        }
        let mut is_owned = vec![false; role.senses.len()];
        ways.iter().flat_map(|way| &way.senses).for_each(|&sense| is_owned[sense] = true);
        let mut pointers = Vec::new();
        let mut common = Vec::new();
        for sense in (0..role.senses.len()).filter(|&sense| !is_owned[sense]) {
            let names = role.senses[sense].symbols();
            let symbol = |way: &Way| names.iter().position(|it| it.name == role.action(way.choice).name);
            match ways.iter().map(|way| Some(symbol(way)? as u16)).collect() {
                Some(symbols) => pointers.push(Pointer { sense, symbols }),
                None => common.push(sense),
            }
        }
        Some(Self { ways, pointers, common })
    }

    /// Whether every action of the role is a way.
    pub fn is_whole(&self, role: &Role) -> bool {
        self.ways.len() == role.actions.len()
    }

    /// What there is to know of any one way: its own senses, named `way.NAME`, and then for each sense such as
    /// a heading, whether it points that way.
    pub fn senses_of_a_way(&self, role: &Role) -> Vec<Sense> {
        let own = self.ways[0].senses.iter().map(|&position| {
            let sense = &role.senses[position];
            let attribute = sense.name.split_once('.').map_or("", |(_, attribute)| attribute);
            Sense { name: format!("way.{attribute}"), looks: None, cell: None, ..sense.clone() }
        });
        let pointing = |pointer: &Pointer| Sense::flag(format!("way.is_{}", role.senses[pointer.sense].name));
        own.chain(self.pointers.iter().map(pointing)).collect()
    }

    /// The readings of [`senses_of_a_way`](Self::senses_of_a_way), for the way at this position.
    pub fn read_way<'a>(&'a self, way: usize, readings: &'a [Reading]) -> impl Iterator<Item = Reading> + 'a {
        let points =
            move |pointer: &Pointer| readings[pointer.sense] == Reading::Symbol(pointer.symbols[way]);
        let flags = self.pointers.iter().map(move |pointer| Reading::Number(points(pointer).into()));
        self.ways[way].senses.iter().map(|&sense| readings[sense]).chain(flags)
    }

    /// The positions in the role of the senses that those readings come from.
    pub fn sources(&self, way: usize) -> impl Iterator<Item = usize> + '_ {
        self.ways[way].senses.iter().copied().chain(self.pointers.iter().map(|pointer| pointer.sense))
    }
}

fn are_alike(a: &Sense, b: &Sense) -> bool {
    (&a.kind, a.optional, &a.scale) == (&b.kind, b.optional, &b.scale)
}

#[cfg(test)]
mod tests {
    use super::super::ActionSpec;
    use super::*;

    fn doors(right_range: f32) -> Role {
        let senses = vec![
            Sense::number("left.gold", 0.0, 9.0),
            Sense::flag("hungry"),
            Sense::flag("right.open"),
            Sense::flag("left.open"),
            Sense::number("right.gold", 0.0, right_range),
            Sense::among("facing", ["right", "left"]),
        ];
        Role::new("doors", senses, ["wait", "left", "right"].map(ActionSpec::new).into())
    }

    #[test]
    fn senses_go_with_the_action_that_they_are_named_after() {
        let role = doors(9.0);
        let symmetry = Symmetry::of(&role).unwrap();
        let names: Vec<String> = symmetry.senses_of_a_way(&role).into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["way.gold", "way.open", "way.is_facing"]);
        assert_eq!((&symmetry.common[..], symmetry.is_whole(&role)), (&[1][..], false));
        let sensed = |numbers: [f32; 5], facing| {
            [&numbers.map(Reading::Number)[..], &[Reading::Symbol(facing)]].concat()
        };
        let readings = sensed([3.0, 1.0, 0.0, 1.0, 7.0], 0);
        assert!(symmetry.read_way(1, &readings).eq([7.0, 0.0, 1.0].map(Reading::Number)));
        assert!(symmetry.read_way(0, &readings).eq([3.0, 1.0, 0.0].map(Reading::Number)));
    }

    #[test]
    fn actions_whose_senses_differ_in_range_are_not_alike() {
        assert_eq!(Symmetry::of(&doors(5.0)), None);
    }
}
