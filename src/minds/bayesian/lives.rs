//! What a mentor sensed and did, a life at a time.

use serde::{Deserialize, Serialize};

use crate::engine::{Choice, Point, Role};

/// A longer life is cut into parts, which bounds the work that one tick can take.
pub const LONGEST: usize = 1000;

/// Decisions with no gap between them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Life {
    /// For each decision, a byte for each sense or stimulus.
    #[serde(with = "hex")]
    pub codes: Vec<u8>,
    pub choices: Vec<Choice>,
    /// Where each was made, if that is known of all.
    pub places: Vec<Point>,
}

impl Life {
    pub fn len(&self) -> usize {
        self.choices.len()
    }

    pub fn push(&mut self, codes: &[u8], choice: Choice, place: Option<Point>) {
        self.codes.extend(codes);
        self.choices.push(choice);
        self.places.extend(place);
    }

    #[inline]
    pub fn row(&self, decision: usize) -> &[u8] {
        let width = self.codes.len() / self.len();
        &self.codes[decision * width..][..width]
    }

    pub fn place(&self, decision: usize) -> Option<Point> {
        (self.places.len() == self.len()).then(|| self.places[decision])
    }

    /// Each choice, with what was sensed so many ticks before it, or at the start if that is later.
    #[inline]
    pub fn shifted(&self, reaction: usize) -> impl DoubleEndedIterator<Item = (&[u8], Choice)> {
        self.choices
            .iter()
            .enumerate()
            .map(move |(at, &choice)| (self.row(at.saturating_sub(reaction)), choice))
    }

    pub fn fits(&self, role: &Role, width: usize) -> bool {
        self.codes.len() == self.len() * width
            && self.choices.iter().all(|choice| choice.index() < role.actions.len())
    }
}
