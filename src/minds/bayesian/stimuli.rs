//! Senses as stimuli: variables with a few values each, which index the rows of a model's tables.

use serde::{Deserialize, Serialize};

use super::super::code::{self, ABSENT, HIGHEST};
use super::lives::Life;
use crate::engine::{Compass, Reading, Role, Sense, SenseKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Sense(usize),
    /// The bearing of the nearest waypoint, or of the one so many places after it.
    Waypoint(usize),
    /// Always absent. It stands in where there would be no stimulus at all.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
pub struct Stimulus {
    pub origin: Origin,
    /// The row of its value 0, which is "absent".
    pub first: usize,
    pub values: usize,
}

/// Stimuli that share a table.
#[derive(Clone, Debug)]
pub struct Stimuli {
    pub list: Vec<Stimulus>,
    pub rows: usize,
}

/// For each sense that is a number, the lowest code of each bin.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bins(Vec<Vec<u8>>);

impl Stimuli {
    pub fn new(role: &Role, bins: u32, origins: impl IntoIterator<Item = Origin>) -> Self {
        let mut origins: Vec<Origin> = origins.into_iter().collect();
        origins.extend(origins.is_empty().then_some(Origin::Nothing));
        let mut rows = 0;
        let stimulus = |origin| {
            let values = 1 + match origin {
                Origin::Sense(sense) => match &role.senses[sense].kind {
                    SenseKind::Symbols(symbols) => symbols.len().min(HIGHEST.into()),
                    SenseKind::Flag => 2,
                    SenseKind::Number { .. } => bins as usize,
                },
                Origin::Waypoint(_) => Compass::ALL.len(),
                Origin::Nothing => 0,
            };
            rows += values;
            Stimulus { origin, first: rows - values, values }
        };
        Self { list: origins.into_iter().map(stimulus).collect(), rows }
    }

    /// Adds the value of each stimulus.
    pub fn read(&self, bins: &Bins, codes: &[u8], bearings: &[Option<Compass>], values: &mut Vec<u8>) {
        values.extend(self.list.iter().map(|stimulus| {
            let value = match stimulus.origin {
                Origin::Sense(sense) => bins.of(sense, codes.get(sense).copied().unwrap_or(ABSENT)),
                Origin::Waypoint(rank) => {
                    bearings.get(rank).copied().flatten().map_or(0, |way| way as usize + 1)
                }
                Origin::Nothing => 0,
            };
            value.min(stimulus.values - 1) as u8
        }));
    }

    #[inline]
    pub fn rows<'a>(&'a self, values: &'a [u8]) -> impl Iterator<Item = usize> + Clone + 'a {
        self.list.iter().zip(values).map(|(stimulus, &value)| stimulus.first + usize::from(value))
    }

    pub fn admits(&self, values: &[u8]) -> bool {
        self.list.iter().zip(values).all(|(stimulus, &value)| usize::from(value) < stimulus.values)
    }
}

impl Stimulus {
    /// Such as "n.pellet is 3 to under 5".
    pub fn in_words(&self, role: &Role, bins: &Bins, value: u8) -> String {
        match self.origin {
            Origin::Sense(sense) => bins.in_words(sense, &role.senses[sense], value),
            Origin::Waypoint(rank) => {
                let which = if rank == 0 { "the nearest waypoint" } else { "the next nearest waypoint" };
                let way = usize::from(value).checked_sub(1).map(|way| Compass::ALL[way].in_words());
                format!("{which} is {}", way.unwrap_or("absent"))
            }
            Origin::Nothing => "nothing is sensed".to_owned(),
        }
    }
}

impl Bins {
    /// Cuts each number where its bins hold about as many of the lives' readings as each other. The count of
    /// each reading enters by its square root, so that the rare ones, such as a ghost at hand, stay apart.
    pub fn fitted<'a>(role: &Role, bins: u32, lives: impl Iterator<Item = &'a Life>) -> Self {
        let mut counts = vec![[0u32; 256]; role.senses.len()];
        for (row, _) in lives.flat_map(|life| life.shifted(0)) {
            counts.iter_mut().zip(row).for_each(|(counts, &code)| counts[usize::from(code)] += 1);
        }
        let cuts = |(sense, counts): (&Sense, [u32; 256])| {
            if !code::is_number(sense) {
                return Vec::new();
            }
            let seen = (1..=HIGHEST).map(|code| (code, (counts[usize::from(code)] as f32).sqrt()));
            let seen: Vec<(u8, f32)> = seen.filter(|(_, mass)| *mass > 0.0).collect();
            let mut left = seen.iter().map(|it| it.1).sum::<f32>();
            let mut held = 0.0;
            let mut cuts = vec![1];
            for (index, &(code, mass)) in seen.iter().enumerate() {
                let open = bins as usize + 1 - cuts.len();
                let is_full = held + mass / 2.0 > left / open as f32 || seen.len() - index < open;
                if held > 0.0 && open > 1 && is_full {
                    cuts.push(code);
                    left -= held;
                    held = 0.0;
                }
                held += mass;
            }
            cuts
        };
        Self(role.senses.iter().zip(counts).map(cuts).collect())
    }

    #[inline]
    fn of(&self, sense: usize, code: u8) -> usize {
        match self.0.get(sense) {
            Some(cuts) if !cuts.is_empty() => cuts.partition_point(|&cut| cut <= code),
            _ => code.into(),
        }
    }

    fn in_words(&self, index: usize, sense: &Sense, value: u8) -> String {
        let cuts = self.0.get(index).filter(|cuts| value != ABSENT && !cuts.is_empty());
        let Some(cuts) = cuts else { return sense.plainly(code::reading(sense, value)) };
        let edge = |bin: usize| cuts.get(bin).filter(|_| bin > 0).map(|&cut| roundest(sense, cut));
        let range = match (edge(usize::from(value) - 1), edge(value.into())) {
            (Some(low), Some(high)) => format!("{low} to under {high}"),
            (Some(low), None) => format!("{low} or more"),
            (None, Some(high)) => format!("under {high}"),
            (None, None) => "present".to_owned(),
        };
        format!("{} is {range}", sense.name)
    }
}

/// The number with the fewest decimals that has a code.
fn roundest(sense: &Sense, code: u8) -> f32 {
    let number = code::number(sense, code.into());
    let mut rounded = [1.0, 10.0, 100.0, 1000.0].into_iter().map(|scale| (number * scale).round() / scale);
    rounded.find(|&it| code::of(sense, Reading::Number(it)) == code).unwrap_or(number)
}
