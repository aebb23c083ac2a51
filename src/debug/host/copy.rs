//! A host of one person's own, on the history of a shared world.
//!
//! It writes no file unless asked to. Until its viewer acts, it never runs past the history that it was given, since
//! what the other players did next is not in it.

use super::super::Notice;
use super::super::timeline::{Branch, Input, Timeline};
use super::{Host, Keeping, ViewerId};
use crate::catalog::Registry;
use crate::engine::{AgentId, Result};
use crate::store::{Brief, Home};

impl Host {
    pub fn of_shared(
        registry: &Registry,
        home: &Home,
        brief: Brief,
        timeline: Timeline,
        focus: AgentId,
    ) -> (Self, ViewerId) {
        let horizon = Some(timeline.branch().end);
        let mut host =
            Self { keeping: Keeping::Nothing, horizon, ..Self::new(registry, brief, timeline, home) };
        let viewer = host.join();
        host.viewer_mut(viewer).focus = focus;
        host.track_viewers();
        (host, viewer)
    }

    /// Whether its viewer has driven or edited, so that it is no longer the shared world.
    pub fn is_forked(&self) -> bool {
        self.horizon.is_none()
    }

    pub fn horizon(&self) -> Option<u64> {
        self.horizon
    }

    /// Whether its job needs more of the shared history than it has.
    pub fn is_held_at_the_horizon(&self) -> bool {
        let tick = self.timeline.now().tick();
        self.horizon == Some(tick) && self.job_due().is_some() && !self.is_looking_backward()
    }

    /// Takes in the shared history as it now is.
    pub fn extend(&mut self, longer: Branch) -> Result<()> {
        self.horizon = Some(longer.end);
        self.timeline.extend(longer)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn brief(&self) -> &Brief {
        &self.brief
    }

    pub fn focus_of(&self, id: ViewerId) -> AgentId {
        self.viewer(id).focus
    }

    /// The edit that its viewer has made, if any.
    pub fn own_change(&self) -> Option<Input> {
        self.timeline.last_change().filter(|_| self.is_forked()).cloned()
    }

    /// An edit that is made on a copy goes to the shared world, which has no way back.
    pub(super) fn undo_advice(&self) -> &'static str {
        if self.keeping == Keeping::Files { " `:undo` goes back." } else { "" }
    }

    /// Pauses it, and says why.
    pub fn halt(&mut self, notice: &Notice) {
        self.job = super::Job::Idle;
        self.announce(notice);
    }
}
