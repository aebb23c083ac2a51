//! Room for text whose length changes on every tick, so that what lies beside it does not jump.

/// After this many ticks, room that has not been needed is given back.
const MEMORY: u64 = 60;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sticky {
    pub rows: u16,
    width: u16,
    /// When all the rows were last needed.
    tick: u64,
}

impl Sticky {
    /// The rows to keep, for text of this width that needs so many now.
    pub fn keep(&mut self, rows: u16, width: u16, tick: u64) -> u16 {
        if rows >= self.rows || width != self.width || tick.abs_diff(self.tick) > MEMORY {
            *self = Self { rows, width, tick };
        }
        self.rows
    }
}
