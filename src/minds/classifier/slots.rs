//! Which slots of a population are in use.

#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// A bit for each slot.
    used: Vec<u64>,
    /// The words before this one are full, so that a growing population does not scan them again.
    first_gap: usize,
}

impl Slots {
    pub fn first_free(&mut self) -> usize {
        self.first_gap += self.used[self.first_gap..].iter().take_while(|&&word| word == u64::MAX).count();
        self.first_gap * 64 + self.used.get(self.first_gap).map_or(0, |word| word.trailing_ones() as usize)
    }

    pub fn take(&mut self, slot: usize) {
        self.used.resize(self.used.len().max(slot / 64 + 1), 0);
        self.used[slot / 64] |= 1 << (slot % 64);
    }

    pub fn free(&mut self, slot: usize) {
        self.used[slot / 64] &= !(1 << (slot % 64));
        self.first_gap = self.first_gap.min(slot / 64);
    }
}
