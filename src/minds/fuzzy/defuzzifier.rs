//! From a fuzzy set to one number. The set is sampled at the middles of equal parts of its range.

use super::dialect::Dialect;
use super::term::Term;
use crate::engine::params::words;

words! {
    pub enum Defuzzifier {
        Centroid = "Centroid",
        Bisector = "Bisector",
        SmallestOfMaximum = "SmallestOfMaximum",
        MeanOfMaximum = "MeanOfMaximum",
        LargestOfMaximum = "LargestOfMaximum",
        WeightedAverage = "WeightedAverage",
        WeightedSum = "WeightedSum",
    }
}

words! {
    /// How a weighted defuzzifier gets a value from a term and a degree.
    pub enum Weighing {
        Automatic = "Automatic",
        TakagiSugeno = "TakagiSugeno",
        Tsukamoto = "Tsukamoto",
    }
}

impl Weighing {
    /// Whether the value is the place at which the term has that degree.
    pub fn inverts(self, term: &Term) -> bool {
        self != Self::TakagiSugeno && term.is_monotonic()
    }
}

/// Four running sums, in a fixed order, so that the result is the same at any width of vector.
fn centroid(places: &[f64], set: &[f64]) -> f64 {
    let mut moments = [0.0; 4];
    let mut areas = [0.0; 4];
    let mut add = |places: &[f64], set: &[f64]| {
        for (lane, (x, y)) in places.iter().zip(set).enumerate() {
            moments[lane] += x * y;
            areas[lane] += y;
        }
    };
    let (places, last_places) = places.as_chunks::<4>();
    let (set, last) = set.as_chunks::<4>();
    places.iter().zip(set).for_each(|(places, set)| add(places, set));
    add(last_places, last);
    moments.iter().sum::<f64>() / areas.iter().sum::<f64>()
}

/// Works inwards from both ends, always adding to the side that has less.
fn bisector(places: &[f64], set: &[f64], range: (f64, f64)) -> f64 {
    let mut samples = places.iter().zip(set);
    let (mut left, mut right) = ((range.0, 0.0), (range.1, 0.0));
    loop {
        let (side, sample) = if Dialect::Six.is_below(right.1, left.1) {
            (&mut right, samples.next_back())
        } else {
            (&mut left, samples.next())
        };
        let Some((&x, y)) = sample else { break };
        *side = (x, side.1 + y);
    }
    (left.1 * right.0 + right.1 * left.0) / (left.1 + right.1)
}

/// The ends of the first stretch on which the set is at its highest.
fn first_plateau(places: &[f64], set: &[f64]) -> (f64, f64) {
    let mut top = f64::NEG_INFINITY;
    let mut ends = (f64::NAN, f64::NAN);
    let mut is_on_it = false;
    for (&x, &y) in places.iter().zip(set) {
        if Dialect::Six.is_below(top, y) {
            top = y;
            ends = (x, x);
            is_on_it = true;
        }
        is_on_it &= !Dialect::Six.is_below(y, top);
        ends.1 = if is_on_it { x } else { ends.1 };
    }
    ends
}

/// The mean of the places at which the running sum is nearest to half of the whole. Across a gap, that is its middle.
fn halfway(places: &[f64], set: &[f64]) -> f64 {
    let whole: f64 = set.iter().sum();
    let misses = || {
        set.iter().scan(0.0, |sum, y| {
            *sum += y;
            Some((*sum / whole - 0.5).abs())
        })
    };
    let least = misses().fold(f64::INFINITY, f64::min);
    mean(places.iter().zip(misses()).filter(|(_, miss)| *miss == least).map(|(x, _)| *x))
}

/// Every place at which the set is at its highest, if that is above 0.
fn maxima(places: &[f64], set: &[f64]) -> impl DoubleEndedIterator<Item = f64> {
    let top = set.iter().copied().fold(0.0, f64::max);
    places.iter().zip(set).filter(move |(_, y)| **y == top && top > 0.0).map(|(x, _)| *x)
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

impl Defuzzifier {
    /// Whether it weighs crisp terms, rather than sampling a set.
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::WeightedAverage | Self::WeightedSum)
    }

    pub fn of_set(self, places: &[f64], set: &[f64], range: (f64, f64), dialect: Dialect) -> f64 {
        let is_newer = dialect == Dialect::Eight;
        match self {
            Self::Bisector if is_newer => halfway(places, set),
            Self::SmallestOfMaximum if is_newer => maxima(places, set).next().unwrap_or(f64::NAN),
            Self::MeanOfMaximum if is_newer => mean(maxima(places, set)),
            Self::LargestOfMaximum if is_newer => maxima(places, set).next_back().unwrap_or(f64::NAN),
            Self::Bisector => bisector(places, set, range),
            Self::SmallestOfMaximum => first_plateau(places, set).0,
            Self::MeanOfMaximum => {
                let (first, last) = first_plateau(places, set);
                first.midpoint(last)
            }
            Self::LargestOfMaximum => {
                let later = |top: (f64, f64), sample: (f64, f64)| {
                    if Dialect::Six.is_below(sample.1, top.1) { top } else { sample }
                };
                places.iter().copied().zip(set.iter().copied()).fold((f64::NAN, f64::NEG_INFINITY), later).0
            }
            Self::Centroid | Self::WeightedAverage | Self::WeightedSum => centroid(places, set),
        }
    }

    /// Each is a degree and a value.
    pub fn of_values(self, values: impl Iterator<Item = (f64, f64)>) -> f64 {
        let (sum, weight) =
            values.fold((0.0, 0.0), |(sum, weight), (degree, value)| (sum + degree * value, weight + degree));
        if self == Self::WeightedSum { sum } else { sum / weight }
    }
}
