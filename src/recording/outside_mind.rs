//! What a mind that cannot be cloned has to offer.

use crate::engine::{Result, Seat};

/// A mind that cannot be cloned, or only slowly. Put it in a [`RecordedMind`](super::RecordedMind).
pub trait OutsideMind: Send {
    /// Sets `seat.action`, and fills `seat.why`, which is always present. It is asked once for each decision.
    fn decide(&mut self, seat: &mut Seat) -> Result<()>;

    /// Learns from what was done and what came of it, as [`Mind::learn`](crate::Mind::learn) does.
    fn learn(&mut self, _seat: &Seat) -> Result<()> {
        Ok(())
    }

    /// What it is told next does not follow from what it was told last, as after a branch, a reset or a failure.
    fn interrupt(&mut self) {}

    /// A copy that shares nothing with it, if one can be made. With copies its learning rewinds, and it can be
    /// asked what it would do. A copy that is given the same calls must decide as the original did.
    fn copy(&mut self) -> Option<Box<dyn OutsideMind>> {
        None
    }

    /// This copy is the mind from now on, and the one that was is dropped.
    fn take_over(&mut self) {}

    /// Whether enough work has been done since the last copy for another to be worth its cost.
    fn is_copy_due(&self) -> bool {
        true
    }

    /// About how much memory a copy takes. Fewer copies are kept of a large mind.
    fn bytes(&self) -> usize {
        0
    }
}
