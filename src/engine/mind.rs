//! The seam between the engine and whatever turns senses into actions.

use dyn_clone::DynClone;

use super::capabilities::shared_capabilities;
use super::{Choice, Metrics, Params, Probes, Query, Rules, Seat, Senses, Storage};

/// Turns senses into an action, learns, and explains itself.
///
/// Only [`decide`](Self::decide) is required, on a type that is `Clone`. A mind is built for a
/// [`Role`](super::Role) and from then on sees nothing but its [`Seat`]s. For runs to be
/// repeatable, it must take every random number from [`Seat::stream`].
///
/// Parameters, saves and the like come from [`capabilities!`](crate::capabilities), and panes from
/// [`Why::pane`](super::Why::pane). [`check_mind`](crate::check_mind) says what is wrong with a mind. One that cannot
/// be cloned goes in a [`RecordedMind`](crate::RecordedMind).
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

    /// Decides for each agent of a group. A mind that works in batches replaces this.
    fn decide_all(&mut self, seats: &mut [Seat]) {
        seats.iter_mut().for_each(|seat| self.decide(seat));
    }

    /// Learns for each agent of a group.
    fn learn_all(&mut self, seats: &mut [Seat]) {
        seats.iter_mut().for_each(|seat| self.learn(seat));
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

    /// Whether it is, or wraps, a [`RecordedMind`](crate::RecordedMind). The debugger then tries nothing out on it.
    fn is_recorded(&self) -> bool {
        false
    }

    /// About how much memory a clone takes, so that history keeps to its budget.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }

    /// Its metrics.
    fn as_metrics(&self) -> Option<&dyn Metrics> {
        None
    }

    /// The numbers of its last decision.
    fn as_probes(&self) -> Option<&dyn Probes> {
        None
    }

    /// Its stored form.
    fn as_storage(&self) -> Option<&dyn Storage> {
        None
    }

    /// Its parameters.
    fn as_params(&self) -> Option<&dyn Params> {
        None
    }

    /// Its parameters, to set.
    fn as_params_mut(&mut self) -> Option<&mut dyn Params> {
        None
    }

    /// Its rules.
    fn as_rules(&self) -> Option<&dyn Rules> {
        None
    }

    /// Its rules, to edit.
    fn as_rules_mut(&mut self) -> Option<&mut dyn Rules> {
        None
    }

    /// For questions that only a built-in mind knows. It is no part of the public API.
    #[doc(hidden)]
    fn respond(&self, _query: &mut Query<'_>) {}
}

dyn_clone::clone_trait_object!(Mind);

impl dyn Mind + '_ {
    shared_capabilities!("mind");

    pub(crate) fn probes(&self) -> Vec<String> {
        self.as_probes().map_or_else(Vec::new, Probes::probes)
    }

    #[inline]
    pub(crate) fn probe(&self, member: usize, name: &str) -> Option<f64> {
        self.as_probes()?.probe(member, name)
    }
}
