//! What a visit does while its viewer looks back, or plays on in a copy of their own.

use std::time::Instant;

use super::super::rights::Need;
use super::Visit;
use crate::debug::host::{Host, ViewerId};
use crate::debug::timeline::Timeline;
use crate::debug::workbench::SLICE;
use crate::debug::{Notice, Request};
use crate::engine::{Error, Result};

impl Visit {
    /// Leaves the present for a private look at the history, starting from the tick on screen.
    pub(super) fn look_back(&mut self, request: Request) -> Result<()> {
        let history = self.door.call(|room, _| Ok(room.history()))?;
        let (mut host, viewer) = self.host_on(Timeline::within(history, self.shown_tick, self.venue.budget)?);
        self.refuse_to_fork_a_recording(&request)?;
        host.handle(viewer, request)?;
        self.let_go(None);
        self.past = Some((host, viewer));
        self.view = None;
        self.news.notice =
            Some(Notice::plain("Only you are looking back; the world goes on. `:live` returns."));
        Ok(())
    }

    /// An outside world or mind is in one place at a time, and the shared world needs it in the present.
    fn refuse_to_fork_a_recording(&self, request: &Request) -> Result<()> {
        let sim = &self.present.snapshot.now;
        let is_recorded =
            sim.world().is_recorded() || sim.groups().iter().any(|group| group.mind.is_recorded());
        let acts = Need::of(request).acts() || *request == Request::Overrule;
        Error::unless(
            !(is_recorded && acts),
            "part of this world is in another program, so its past can only be looked at",
        )
    }

    pub(super) fn ask_in_private(&mut self, request: Request) -> Result<()> {
        Need::of(&request).check_in_private(self.rights)?;
        self.refuse_to_fork_a_recording(&request)?;
        self.check_room_for(&request)?;
        let Some((host, _)) = &self.past else { return Ok(()) };
        if matches!(request, Request::Goto(tick) if host.horizon() == Some(tick)) {
            return self.go_live();
        }
        self.in_private(|host, viewer| host.handle(viewer, request))
    }

    /// Has the private host do something, and says so if that forks it.
    fn in_private(&mut self, act: impl FnOnce(&mut Host, ViewerId) -> Result<()>) -> Result<()> {
        let Some((host, viewer)) = &mut self.past else { return Ok(()) };
        let was_forked = host.is_forked();
        let done = act(host, *viewer);
        self.view = None;
        self.brief = host.brief().clone();
        self.news.reply = host.take_reply(*viewer).or(self.news.reply.take());
        self.news.notice = host.take_notice(*viewer).or(self.news.notice.take());
        if host.is_forked() && !was_forked {
            let text =
                "This is now a copy of your own, which no one else sees. `:live` drops it, and returns.";
            self.news.notice = Some(Notice::plain(text));
        }
        done
    }

    pub(super) fn go_live(&mut self) -> Result<()> {
        let looked_at = self.past.take().map(|(host, viewer)| host.focus_of(viewer));
        let focus = self.own().or(looked_at).unwrap_or(self.focus);
        self.view = None;
        self.focus = focus;
        self.call(move |room, id| room.focus(id, focus))
    }

    pub(super) fn work_in_private(&mut self) -> Result<()> {
        let most_bytes = self.venue.budget.max(2 * self.present.snapshot.now.bytes());
        self.in_private(|host, _| {
            if host.timeline().now().bytes() > most_bytes {
                host.halt(&Notice::trouble(&"this copy has outgrown the memory that one viewer may have"));
            }
            host.work(Instant::now() + SLICE);
            Ok(())
        })?;
        let Some((host, _)) = self.past.as_mut().filter(|(host, _)| host.is_held_at_the_horizon()) else {
            return Ok(());
        };
        let history = self.door.call(|room, _| Ok(room.history()))?;
        let now = host.timeline().now();
        // Within a second of the present, it would only trail it from then on.
        if history.end > now.tick() + u64::from(now.pace()) {
            return host.extend(history);
        }
        self.news.notice = Some(Notice::plain("You have caught up with the present."));
        self.go_live()
    }
}
