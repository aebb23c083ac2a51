//! Senses as Abdul Karim's (2009) observations: a sorted list of objects, each with its attributes.
//!
//! The senses that belong to no thing in view make one object, which is always there.

use crate::engine::{Role, Side};
use crate::minds::code::{ABSENT, is_number};

/// This is 2% of a number's range.
const NEGLIGIBLE: u8 = 5;

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: &'static str,
    /// From left to right, each with its senses.
    pub slots: Vec<(Side, Vec<usize>)>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub own: Vec<usize>,
    pub kinds: Vec<Kind>,
    /// For each sense, by how much its code may differ between observations that count as one.
    negligible: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Observation {
    /// How many objects there are of each kind. It says the same as the paper's sorted ID.
    pub id: Vec<u8>,
    /// The agent's own attributes, and then each object's side and attributes.
    #[serde(with = "hex")]
    pub values: Vec<u8>,
}

impl Kind {
    /// The values that one object takes up.
    pub fn width(&self) -> usize {
        1 + self.slots[0].1.len()
    }
}

/// Sides lie as far apart as the paper's 0, 0.5 and 1.
pub fn side_code(side: Side) -> u8 {
    1 + 125 * side as u8
}

impl Layout {
    pub fn of(role: &Role) -> Self {
        let negligible =
            role.senses.iter().map(|sense| if is_number(sense) { NEGLIGIBLE } else { 0 }).collect();
        let mut layout = Self { own: Vec::new(), kinds: Vec::new(), negligible };
        let mut senses: Vec<_> =
            role.senses.iter().enumerate().map(|(index, sense)| (sense.slot, index)).collect();
        senses.sort_unstable();
        for together in senses.chunk_by(|a, b| a.0 == b.0) {
            let indices: Vec<usize> = together.iter().map(|(_, index)| *index).collect();
            match (together[0].0, layout.kinds.last_mut()) {
                (None, _) => layout.own = indices,
                (Some(slot), Some(kind)) if kind.name == slot.thing => kind.slots.push((slot.side, indices)),
                (Some(slot), _) => {
                    layout.kinds.push(Kind { name: slot.thing, slots: vec![(slot.side, indices)] })
                }
            }
        }
        layout
    }

    pub fn observe(&self, codes: &[u8], seen: &mut Observation) {
        seen.id.clear();
        seen.values.clear();
        seen.values.extend(self.own.iter().map(|&sense| codes[sense]));
        for kind in &self.kinds {
            let filled = kind.slots.iter().filter(|(_, senses)| codes[senses[0]] != ABSENT);
            seen.id.push(filled.clone().count() as u8);
            for (side, senses) in filled {
                seen.values.push(side_code(*side));
                seen.values.extend(senses.iter().map(|&sense| codes[sense]));
            }
        }
    }

    /// The sense behind each value of an observation, as if all its objects were on the left. A side has none.
    pub fn senses<'a>(&'a self, id: &'a [u8]) -> impl Iterator<Item = Option<usize>> {
        let object = |kind: &'a Kind| [None].into_iter().chain(kind.slots[0].1.iter().copied().map(Some));
        let objects =
            self.kinds.iter().zip(id).flat_map(|(kind, &count)| std::iter::repeat_n(kind, count.into()));
        self.own.iter().copied().map(Some).chain(objects.flat_map(object))
    }

    /// Whether two observations with one ID differ by too little to matter.
    pub fn are_alike(&self, a: &Observation, b: &Observation) -> bool {
        let mut values = self.senses(&a.id).zip(a.values.iter().zip(&b.values));
        values.all(|(sense, (a, b))| a.abs_diff(*b) <= sense.map_or(0, |sense| self.negligible[sense]))
    }

    /// The number of values that an ID calls for, if it is one.
    pub fn width(&self, id: &[u8]) -> Option<usize> {
        let objects = self.kinds.iter().zip(id).map(|(kind, &count)| kind.width() * usize::from(count));
        (id.len() == self.kinds.len()).then(|| self.own.len() + objects.sum::<usize>())
    }
}
