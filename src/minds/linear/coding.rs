//! Turns the reading of one sense into one or two features, each of which has a weight.

use crate::engine::{Cuts, Reading, Scale, Sense, SenseKind, figure};

/// A number's range is cut into this many equal parts.
const PARTS: usize = 8;
/// The part next to zero is halved this many times more: a step nearer matters most when a thing is close.
const HALVINGS: i32 = 3;
/// A whole number with more values than this is treated as a quantity.
const MOST_CASES: usize = 32;

/// How the readings of a sense are spread over its features. The first feature is always "absent".
#[derive(Clone, Debug)]
pub enum Coding {
    /// A feature for each value.
    Cases(usize),
    /// A feature for each of these numbers. A reading is shared between the two on either side of it.
    Knots(Vec<f32>),
    /// The same, for knots at equal steps of rank.
    Ranks(Cuts),
}

impl Coding {
    pub fn of(sense: &Sense) -> Self {
        match (&sense.kind, &sense.scale, sense.values()) {
            (SenseKind::Number { .. }, Scale::Ranked(cuts), _) => Self::Ranks(cuts.clone()),
            (&SenseKind::Number { low, high }, _, values) if values.is_none_or(|it| it > MOST_CASES) => {
                Self::Knots(knots(low, high))
            }
            (_, _, values) => Self::Cases(values.unwrap_or(1).max(1)),
        }
    }

    pub fn features(&self) -> usize {
        1 + match self {
            Self::Cases(count) => *count,
            Self::Knots(knots) => knots.len(),
            Self::Ranks(_) => PARTS + 1,
        }
    }

    /// The features that a reading makes active, with amounts that add up to 1.
    #[inline]
    pub fn active(&self, reading: Reading) -> impl Iterator<Item = (usize, f32)> + use<> {
        let (feature, toward_next) = match reading.ordinal().filter(|value| value.is_finite()) {
            Some(value) => self.locate(value),
            None => (0, 0.0),
        };
        [(feature, 1.0 - toward_next), (feature + 1, toward_next)].into_iter().filter(|(_, it)| *it > 0.0)
    }

    /// The feature at or below a value, and how far the value is from it toward the next.
    #[inline]
    fn locate(&self, value: f32) -> (usize, f32) {
        match self {
            Self::Cases(count) => (1 + (value as usize).min(count - 1), 0.0),
            Self::Knots(knots) => {
                let above = knots.partition_point(|&knot| knot <= value);
                match (above.checked_sub(1), knots.get(above)) {
                    (Some(below), Some(next)) => (above, (value - knots[below]) / (next - knots[below])),
                    _ => (above.max(1), 0.0),
                }
            }
            Self::Ranks(cuts) => {
                let place = (cuts.bin(value) as f32 + 0.5) / cuts.bins() as f32 * PARTS as f32;
                (1 + place as usize, place.fract())
            }
        }
    }

    /// Such as "way.ghost is about 7.5".
    pub fn in_words(&self, sense: &Sense, feature: usize) -> String {
        let about = |value: f32| format!("{} is about {}", sense.name, figure(value.into()));
        let exactly = |reading| format!("{} is {}", sense.name, sense.show(reading));
        let Some(index) = feature.checked_sub(1) else { return exactly(Reading::Absent) };
        match self {
            Self::Cases(_) if sense.symbols().is_empty() => exactly(Reading::Number(index as f32)),
            Self::Cases(_) => exactly(Reading::Symbol(index as u16)),
            Self::Knots(knots) => about(knots[index]),
            Self::Ranks(_) if index == 0 => format!("{} is among its lowest", sense.name),
            Self::Ranks(_) if index == PARTS => format!("{} is among its highest", sense.name),
            Self::Ranks(cuts) if cuts.bins() == 1 => format!("{} is known", sense.name),
            Self::Ranks(cuts) => about(cuts.start((index * cuts.bins() / PARTS).max(1))),
        }
    }
}

fn knots(low: f32, high: f32) -> Vec<f32> {
    let part = high / PARTS as f32 - low / PARTS as f32;
    let even = (0..=PARTS).map(|step| low + part * step as f32);
    let halves = (1..=HALVINGS).map(|times| part / (1 << times) as f32);
    let near_zero = halves.flat_map(|it| [-it, it]).chain([0.0]).filter(|_| low <= 0.0 && 0.0 <= high);
    let mut knots: Vec<f32> = even.chain(near_zero.filter(|it| (low..=high).contains(it))).collect();
    knots.retain(|knot| knot.is_finite());
    knots.sort_by(f32::total_cmp);
    knots.dedup();
    if knots.is_empty() { vec![0.0] } else { knots }
}
