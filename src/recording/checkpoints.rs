//! Copies of an outside mind, at some places in its recording.

use super::outside_mind::OutsideMind;
use super::tape::Place;

const MOST: usize = 32;
const MOST_BYTES: usize = 512 << 20;
/// The first and the latest are kept, however large they are.
const FEWEST: usize = 2;

/// In the order of their places. The first is at the start.
#[derive(Default)]
pub struct Checkpoints(Vec<(Place, Box<dyn OutsideMind>)>);

impl Checkpoints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, place: Place) -> bool {
        self.0.iter().any(|(at, _)| *at == place)
    }

    pub fn copy_at(&mut self, place: Place) -> Option<Box<dyn OutsideMind>> {
        self.0.iter_mut().find(|(at, _)| *at == place)?.1.copy()
    }

    pub fn add(&mut self, place: Place, mind: Box<dyn OutsideMind>) {
        self.0.insert(self.0.partition_point(|(at, _)| at.0 < place.0), (place, mind));
        while self.0.len() > FEWEST && (self.0.len() > MOST || self.bytes() > MOST_BYTES) {
            self.0.remove(self.least_useful());
        }
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|(_, mind)| mind.bytes()).sum()
    }

    /// The one whose loss leaves the smallest gap for its age.
    fn least_useful(&self) -> usize {
        let at = |index: usize| self.0[index].0.0 as f64;
        let last = self.0.len() - 1;
        let usefulness = |&index: &usize| (at(index + 1) - at(index - 1)) / (at(last) - at(index));
        (1..last).min_by(|a, b| usefulness(a).total_cmp(&usefulness(b))).unwrap_or(last)
    }
}
