//! Which values of each sense a lesson has held, so that a pupil can tell when it is out of its depth.

use serde::{Deserialize, Serialize};

use crate::engine::Role;
use crate::minds::code::{self, ABSENT};

/// A number is new once it lies a fifth of its range beyond all that were seen.
const MARGIN: u8 = 50;

/// For each sense, a bit for each code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Familiar(Vec<[u64; 4]>);

impl Familiar {
    pub fn note(&mut self, role: &Role, codes: &[u8]) {
        self.0.resize(codes.len(), [0; 4]);
        for ((known, &code), sense) in self.0.iter_mut().zip(codes).zip(&role.senses) {
            let margin = if code::is_number(sense) && code != ABSENT { MARGIN } else { 0 };
            let near = code.saturating_sub(margin).max(code.min(1))..=code.saturating_add(margin);
            if !(has(known, *near.start()) && has(known, code) && has(known, *near.end())) {
                near.for_each(|code| known[usize::from(code / 64)] |= 1 << (code % 64));
            }
        }
    }

    /// The first sense whose value it has not been shown.
    pub fn strange(&self, codes: &[u8]) -> Option<usize> {
        self.0.iter().zip(codes).position(|(known, &code)| !has(known, code))
    }

    pub fn in_words(&self, role: &Role, sense: usize, codes: &[u8]) -> String {
        let is_ever_there = self.0[sense] != [1, 0, 0, 0];
        let code = codes[sense];
        let sense = &role.senses[sense];
        if is_ever_there { sense.plainly(code::reading(sense, code)) } else { sense.presence(true) }
    }
}

fn has(known: &[u64; 4], code: u8) -> bool {
    known[usize::from(code / 64)] >> (code % 64) & 1 == 1
}
