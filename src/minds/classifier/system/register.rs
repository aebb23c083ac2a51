//! The memory register of ZCSM (Cliff and Ross 1995) and XCSM (Lanzi 1998).
//!
//! A write takes effect only if the senses then change (Lanzi and Wilson 2000). Otherwise the
//! agent could flip its memory by bumping into a rock, and every tile would look like several.

use super::super::encoding::Encoding;
use super::super::input::{Input, low_bits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Register {
    pub value: u8,
    /// The value that the last action asked for, and the senses that it was chosen on.
    pub pending: Option<(u8, Input)>,
}

impl Register {
    /// The register's value, now that the senses are `senses`.
    pub fn read(&mut self, senses: &Input) -> u8 {
        if let Some((value, before)) = &self.pending
            && before != senses
        {
            self.value = *value;
        }
        self.value
    }

    pub fn write(&mut self, value: u8, input: &Input, encoding: &Encoding, episode_ended: bool) {
        if episode_ended {
            *self = Self::default();
            return;
        }
        let (pending, senses) = self.pending.get_or_insert_default();
        *pending = value;
        senses.bits = input.bits & low_bits(encoding.sense_width);
        senses.numbers.clone_from(&input.numbers);
    }
}
