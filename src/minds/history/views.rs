//! Views: all that is sensed on one tick, with numbers cut coarsely enough to recur.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use serde::{Deserialize, Serialize};

use crate::engine::{Reading, Role, Scale, Sense, SenseKind, Test};

/// A code for each sense: 0 if it is absent, and else one more than its value or its bin.
pub type View = Vec<u16>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ViewId(pub u32);

pub fn view(role: &Role, bins: u32, readings: &[Reading]) -> View {
    let code = |(sense, reading): (&Sense, &Reading)| {
        let Some(value) = reading.ordinal() else { return 0 };
        let bin = match (&sense.kind, &sense.scale) {
            (_, Scale::Ranked(cuts)) => (cuts.bin(value) * bins as usize / cuts.bins()) as u16,
            (SenseKind::Number { low, high }, Scale::Even) => {
                ((value - low) / (high - low) * bins as f32).min(bins as f32 - 1.0) as u16
            }
            _ => value as u16,
        };
        bin.saturating_add(1)
    };
    role.senses.iter().zip(readings).map(code).collect()
}

/// Such as "rock n,ne,w; food e" for a body that sees the tiles around it, and else each sense with its value.
pub fn in_words(role: &Role, bins: u32, view: &[u16]) -> String {
    let sensed = || role.senses.iter().zip(view.iter().copied());
    let symbols = role.senses.first().map_or(&[][..], Sense::symbols);
    let sees_tiles =
        !symbols.is_empty() && role.senses.iter().all(|it| it.looks.is_some() && it.symbols() == symbols);
    if !sees_tiles {
        let parts: Vec<String> = sensed().map(|(sense, code)| code_in_words(sense, bins, code)).collect();
        return parts.join(", ");
    }
    // The first symbol is the ground, which goes without saying.
    let groups = (1..).zip(symbols).skip(1).filter_map(|(wanted, symbol)| {
        let ways: Vec<&str> =
            sensed().filter(|(_, code)| *code == wanted).map(|it| it.0.name.as_str()).collect();
        (!ways.is_empty()).then(|| format!("{} {}", symbol.name, ways.join(",")))
    });
    let groups: Vec<String> = groups.collect();
    if groups.is_empty() { format!("all {}", symbols[0].name) } else { groups.join("; ") }
}

fn code_in_words(sense: &Sense, bins: u32, code: u16) -> String {
    let exactly = |reading| format!("{} {}", sense.name, sense.show(reading));
    let Some(bin) = code.checked_sub(1) else { return exactly(Reading::Absent) };
    let between = |edge: &dyn Fn(usize) -> f32| {
        let test = Test::Between { low: edge(bin.into()), high: edge(usize::from(bin) + 1) };
        test.in_words(sense).unwrap_or_default()
    };
    match (&sense.kind, &sense.scale) {
        (_, Scale::Ranked(cuts)) => between(&|bin| cuts.start((bin * cuts.bins()).div_ceil(bins as usize))),
        (SenseKind::Number { low, high }, Scale::Even) => {
            between(&|bin| low + (high - low) * bin as f32 / bins as f32)
        }
        (SenseKind::Symbols(_), _) => exactly(Reading::Symbol(bin)),
        _ => exactly(Reading::Number(bin.into())),
    }
}

/// The views that it has had, numbered in the order in which they first came.
#[derive(Clone, Debug, Default)]
pub struct Views {
    /// All of them, end to end.
    codes: Vec<u16>,
    /// It is only looked up in, so its order decides nothing.
    index: HashTable<ViewId>,
    hasher: DefaultHashBuilder,
}

impl Views {
    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn get(&self, id: ViewId) -> &[u16] {
        let width = self.codes.len() / self.len();
        &self.codes[id.0 as usize * width..][..width]
    }

    pub fn find(&self, view: &[u16]) -> Option<ViewId> {
        self.index.find(self.hasher.hash_one(view), |&id| self.get(id) == view).copied()
    }

    /// Numbers a view that is not there yet. It must be as long as the others.
    pub fn add(&mut self, view: &[u16]) -> ViewId {
        let id = ViewId(self.len() as u32);
        self.codes.extend(view);
        let Self { codes, index, hasher } = self;
        let hash = |id: &ViewId| hasher.hash_one(&codes[id.0 as usize * view.len()..][..view.len()]);
        index.insert_unique(hash(&id), id, hash);
        id
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.codes) + self.index.allocation_size()
    }
}
