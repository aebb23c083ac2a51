//! The seam between the engine and whatever turns senses into actions.

use dyn_clone::DynClone;
use serde::{Deserialize, Serialize};

use super::{
    Choice, Error, IdealRule, Metric, Param, Point, Result, RuleId, RuleTable, Seat, Senses, Stored,
};

/// What a person can do to a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuleEdit {
    Delete,
    /// Protects it from the mind's own forgetting, or lifts that protection.
    TogglePin,
}

/// Turns senses into an action, learns, and explains itself.
///
/// Only [`decide`](Self::decide) is required, on a type that is `Clone`. A mind is built for a
/// [`Role`](super::Role) and from then on sees nothing but its [`Seat`]s. For runs to be
/// repeatable, it must take every random number from [`Seat::stream`].
pub trait Mind: DynClone + Send + Sync {
    /// Sets `seat.action` from `seat.senses`, and fills `seat.why` if it is present.
    ///
    /// It is called even when a driver is about to overrule it.
    fn decide(&mut self, seat: &mut Seat);

    /// Learns from what was done and what came of it.
    ///
    /// It is called in [`Mode::Frozen`](super::Mode::Frozen) too, so that a mind can keep its
    /// working memory; it must not learn then.
    fn learn(&mut self, _seat: &mut Seat) {}

    /// Decides for each agent of a group that is due. A mind that works in batches replaces this.
    fn decide_all(&mut self, seats: &mut [Seat]) {
        seats.iter_mut().filter(|seat| seat.due).for_each(|seat| self.decide(seat));
    }

    /// Learns for each agent of a group that is due.
    fn learn_all(&mut self, seats: &mut [Seat]) {
        seats.iter_mut().filter(|seat| seat.due).for_each(|seat| self.learn(seat));
    }

    /// Whether the mind wants this episode for exploring. Worlds leave those out of their scores.
    fn explores(&self, _episode: u64) -> bool {
        false
    }

    /// The agent's next decision does not follow from its last: it was moved, or a lesson has a gap.
    fn interrupt(&mut self, _member: usize) {}

    /// A driver has let go, or the last recorded decision has been shown: the time to finish learning.
    fn review(&mut self) {}

    /// What the mind would choose on these senses when not exploring, if it has a preference.
    fn prefers(&self, _member: usize, _senses: &Senses) -> Option<Choice> {
        None
    }

    // The methods below serve the built-in minds. They are not part of the public API.

    #[doc(hidden)]
    fn metrics(&self) -> &'static [Metric] {
        &[]
    }

    #[doc(hidden)]
    fn metric(&self, _name: &str) -> Option<f64> {
        None
    }

    /// The names that expressions can use after `why.`.
    #[doc(hidden)]
    fn probes(&self) -> Vec<String> {
        Vec::new()
    }

    /// A number from the last decision. Must be cheap: a breakpoint reads it on every tick.
    #[doc(hidden)]
    fn probe(&self, _member: usize, _name: &str) -> Option<f64> {
        None
    }

    /// Every rule that the mind holds.
    #[doc(hidden)]
    fn rules(&self) -> Option<RuleTable> {
        None
    }

    /// Whether the mind holds exactly this rule. `None` if it cannot be asked.
    #[doc(hidden)]
    fn holds(&self, _rule: &IdealRule) -> Option<bool> {
        None
    }

    #[doc(hidden)]
    fn edit_rule(&mut self, _rule: RuleId, _edit: RuleEdit) -> Result<()> {
        Err(Error::new("this mind has no rules"))
    }

    /// The ticks of a demonstration that it keeps, if it was given live.
    #[doc(hidden)]
    fn ticks_of(&self, _demonstration: RuleId) -> Option<std::ops::Range<u64>> {
        None
    }

    /// The places that it has learned to steer by.
    #[doc(hidden)]
    fn waypoints(&self) -> Vec<Point> {
        Vec::new()
    }

    /// What it wants to ask a person before its next decision. It calls `senses` only if it may ask.
    #[doc(hidden)]
    fn question(&self, _senses: &dyn Fn() -> Senses) -> Option<String> {
        None
    }

    #[doc(hidden)]
    fn params(&self) -> Vec<Param> {
        Vec::new()
    }

    #[doc(hidden)]
    fn set(&mut self, name: &str, _value: &str) -> Result<()> {
        Err(Error::unknown("parameter", name, [""; 0]))
    }

    /// The same mind with its rule files read again, if it has any.
    #[doc(hidden)]
    fn reloaded(&self, _read: &dyn Fn(&str) -> Result<String>) -> Result<Option<Box<dyn Mind>>> {
        Ok(None)
    }

    #[doc(hidden)]
    fn store(&self) -> Result<Stored> {
        Err(Error::new("a mind from outside the catalog cannot be saved"))
    }

    /// About how much memory a clone takes.
    #[doc(hidden)]
    fn bytes(&self) -> usize {
        size_of_val(self)
    }
}

dyn_clone::clone_trait_object!(Mind);
