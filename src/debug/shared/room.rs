//! The shared world's own thread: it keeps time, does the ticks, and hands out each present.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::super::Notice;
use super::super::hindsight::WATCHED_TICKS;
use super::super::timeline::{Branch, Input, Tracked};
use super::super::workbench::SLICE;
use super::attending::{LinkId, Links};
use super::keeper::Keeper;
use super::present::{Present, Snapshot, Venue};
use super::state::{Change, Pace, State};
use super::turns;
use super::worker::Worker;
use crate::engine::{AgentId, Error, Result};
use crate::questions::SpareWork;

/// A fast world is shown no more often than this.
const FRAME: Duration = Duration::from_millis(33);
/// In a paused world, what one person does reaches the others within this time.
const SLOW_FRAME: Duration = Duration::from_millis(200);
/// A world that has fallen further behind than this does not hurry to catch up.
const MOST_LATE: Duration = Duration::from_secs(1);
/// The memory for the states that watches look back on.
const RECENT_BYTES: usize = 32 << 20;

/// What a run of ticks does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Next {
    Tick,
    /// The one that the viewers will see explained.
    LastTick,
}

pub struct Room {
    pub(super) venue: Arc<Venue>,
    pub(super) state: State,
    pub(super) links: Links,
    /// Absent if the world has no stored form.
    keeper: Option<Keeper>,
    worker: Worker,
    /// When each guest's account last edited a lesson.
    pub(super) lesson_edits: BTreeMap<u32, Instant>,
    next_tick: Instant,
    /// The state before the last tick.
    before: Option<Arc<Tracked>>,
    /// The last one made, which may be out of date.
    snapshot: Option<Arc<Snapshot>>,
    is_edited: bool,
    recent: VecDeque<Arc<Tracked>>,
    shown_at: Instant,
    /// How soon after that the others should see what has changed since, if anything has.
    show_after: Option<Duration>,
    is_closed: bool,
}

/// What `animat serve --list` tells of a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub world: String,
    pub tick: u64,
    pub paused: bool,
    pub players: Vec<PlayerStatus>,
    pub watchers: usize,
    /// Why it is not on disk, if it is not.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerStatus {
    pub name: String,
    pub attached: bool,
    /// The decisions that its pupil holds.
    pub examples: u64,
    pub account: String,
    pub agent: String,
    /// Whether a person made the agent's last decision.
    pub driven: bool,
}

impl Room {
    pub(super) fn new(venue: Venue, state: State, keeper: Option<Keeper>) -> Self {
        Self {
            venue: Arc::new(venue),
            state,
            links: Links::default(),
            keeper,
            worker: Worker::spawn(),
            lesson_edits: BTreeMap::new(),
            next_tick: Instant::now(),
            before: None,
            snapshot: None,
            is_edited: false,
            recent: VecDeque::new(),
            shown_at: Instant::now(),
            show_after: None,
            is_closed: false,
        }
    }

    pub fn status(&self) -> Status {
        let sim = self.state.timeline.now();
        let players = self.state.ledger.members.iter().map(|member| PlayerStatus {
            name: member.name.to_string(),
            attached: member.is_attached,
            examples: sim.mind(member.agent).metric("examples").unwrap_or(0.0) as u64,
            account: member.account.name.clone(),
            agent: sim.name(member.agent).to_owned(),
            driven: sim.is_driven(member.agent),
        });
        Status {
            world: self.state.ledger.world.clone(),
            tick: sim.tick(),
            paused: self.state.ledger.pace.is_paused,
            players: players.collect(),
            watchers: self.watchers(),
            trouble: self.trouble().map(Error::to_string),
        }
    }

    fn watchers(&self) -> usize {
        self.links.all.values().filter(|link| link.player.is_none()).count()
    }

    fn trouble(&self) -> Option<&Error> {
        self.keeper.as_ref()?.trouble.as_ref()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(super) fn is_running(&self) -> bool {
        !self.state.ledger.pace.is_paused && !self.state.timeline.now().world().is_finished()
    }

    /// Says that the others should see a change within so long.
    fn show_within(&mut self, time: Duration) {
        self.show_after = Some(self.show_after.map_or(time, |sooner| sooner.min(time)));
    }

    /// Says that something has changed which is in no state, such as who drives.
    pub(super) fn touch(&mut self) {
        if !self.is_running() {
            self.show_within(SLOW_FRAME);
        }
    }

    /// Makes a change and records it, or does neither.
    pub(super) fn change(&mut self, change: &Change) -> Result<()> {
        self.state.apply(change)?;
        self.keeper.iter_mut().for_each(|keeper| keeper.record(change));
        self.is_edited |= matches!(change, Change::Edit(_) | Change::Release(_));
        self.touch();
        Ok(())
    }

    pub(super) fn edit(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Edit(edit) => self.change(&Change::Edit(edit)),
            Input::Minds(ref groups) => {
                let are_stored = groups.iter().all(|group| group.mind.as_storage().is_some());
                Error::unless(
                    are_stored || self.keeper.is_none(),
                    "that mind cannot be saved, and a shared world must be",
                )?;
                self.state.timeline.edit(input)?;
                self.keeper.iter_mut().for_each(Keeper::break_off);
                self.is_edited = true;
                self.touch();
                Ok(())
            }
            Input::Move(..) => Err(Error::new("a move is no edit")),
        }
    }

    pub(super) fn set_pace(&mut self, pace: Pace) -> Result<()> {
        if self.state.ledger.pace.is_paused {
            self.links.excuse_idleness();
        }
        self.next_tick = Instant::now().max(self.next_tick.min(Instant::now() + pace.speed.period()));
        self.change(&Change::Pace(pace))
    }

    /// The whole shared history.
    pub(super) fn history(&self) -> Branch {
        self.state.timeline.branch().clone()
    }

    /// Keeps the trails of the agents that someone follows.
    pub(super) fn follow_the_viewers(&mut self) {
        let mut agents = self.followed();
        agents.insert(0, self.state.timeline.now().subject());
        self.state.timeline.follow(&agents);
    }

    fn followed(&self) -> Vec<AgentId> {
        let mut agents: Vec<AgentId> = self.links.all.values().map(|link| link.focus).collect();
        agents.sort_by_key(|agent| agent.0);
        agents.dedup();
        agents
    }

    /// The present state, shared with the last snapshot if that is of it.
    fn shared_state(&self) -> Arc<Tracked> {
        let current =
            self.snapshot.as_ref().filter(|last| !self.is_edited && last.now.tick() == self.state.tick());
        current.map_or_else(|| Arc::new(self.state.timeline.now().clone()), |last| Arc::clone(&last.now))
    }

    /// Does some ticks now, whatever the pace.
    pub(super) fn step(&mut self, ticks: u64) {
        let last = self.state.tick() + ticks.saturating_sub(1);
        self.links.excuse_idleness();
        if ticks > 0 {
            self.run(|room| if room.state.tick() < last { Next::Tick } else { Next::LastTick });
        }
    }

    /// Does ticks with the drivers' moves, up to the one that `next` calls the last. A tick that fails pauses the world.
    fn run(&mut self, mut next: impl FnMut(&mut Self) -> Next) {
        let began = Instant::now();
        // Ticks without moves need no line of their own, since the next line implies them.
        let mut unrecorded = None;
        let mut failure = None;
        let mut is_last = false;
        while !is_last && failure.is_none() && !self.state.timeline.now().world().is_finished() {
            is_last = next(self) == Next::LastTick;
            self.before = is_last.then(|| self.shared_state());
            self.venue.registry.console().set_tick(self.state.tick());
            let moves = self.links.moves(self.state.timeline.now(), Instant::now());
            let is_plain = moves.is_empty();
            let tick = Change::Tick(self.state.tick(), moves);
            match if is_plain { self.state.apply(&tick) } else { self.change(&tick) } {
                Ok(()) => unrecorded = is_plain.then_some(tick),
                Err(error) => failure = Some(error),
            }
            self.show_within(FRAME);
        }
        let sim = self.state.timeline.now();
        let spare =
            self.state.ledger.members.iter().filter_map(|member| sim.mind(member.agent).ask(&SpareWork)?);
        spare.for_each(|work| self.worker.offer(work));
        if let Some(keeper) = &mut self.keeper {
            unrecorded.iter().for_each(|tick| keeper.record(tick));
            keeper.spend(began.elapsed());
        }
        if let Some(error) = failure {
            log::warn!("the world is paused: {error}");
            self.set_pace(Pace { is_paused: true, ..self.state.ledger.pace }).ok();
            self.links.announce(&Notice::trouble(&format!("The world is paused: {error}")));
        }
    }

    /// When [`work`](Self::work) next has something to do.
    pub(super) fn next_due(&self) -> Option<Instant> {
        let tick = self.is_running().then_some(self.next_tick);
        let showing = self.show_after.map(|after| self.shown_at + after);
        [tick, showing, self.keeper.as_ref().map(Keeper::next_due)].into_iter().flatten().min()
    }

    /// Does a slice of whatever is due.
    pub(super) fn work(&mut self) {
        let deadline = Instant::now() + SLICE;
        if self.is_running() && self.next_tick <= Instant::now() {
            self.run(|room| {
                let now = Instant::now();
                let earliest = now.checked_sub(MOST_LATE).unwrap_or(now);
                room.next_tick = (room.next_tick + room.state.ledger.pace.speed.period()).max(earliest);
                if room.next_tick <= now && now < deadline { Next::Tick } else { Next::LastTick }
            });
        }
        self.tend_the_files();
        if self.show_after.is_some_and(|after| self.shown_at.elapsed() >= after) {
            self.show_everyone();
        }
    }

    fn tend_the_files(&mut self) {
        let Some(keeper) = &mut self.keeper else { return };
        let had_trouble = keeper.trouble.is_some();
        keeper.tend(&self.venue.brief, &mut self.state);
        if let Some(trouble) = keeper.trouble.as_ref().filter(|_| !had_trouble) {
            log::warn!("the world is not on disk: {trouble}");
            self.links.announce(&Notice::trouble(
                &"The host cannot save. It keeps trying; `animat serve --list` says why.",
            ));
        }
    }

    fn show_everyone(&mut self) {
        self.show_after = None;
        self.shown_at = Instant::now();
        if self.links.all.is_empty() {
            self.snapshot = None;
            return self.recent.clear();
        }
        let present = self.present();
        let delays = turns::delays(self.links.all.len(), present.pace.speed.period());
        for (link, delay) in self.links.all.values().zip(delays) {
            let turn = self.shown_at + delay;
            link.mailbox.post(|mail| mail.present = Some(Present { turn, ..present.clone() }));
        }
    }

    /// Shows one person at once what their request has done.
    pub(super) fn show(&mut self, id: LinkId) {
        let present = self.present();
        self.links
            .get(id)
            .iter()
            .for_each(|link| link.mailbox.post(|mail| mail.present = Some(present.clone())));
    }

    pub(super) fn present(&mut self) -> Present {
        let is_current =
            |snapshot: &Arc<Snapshot>| !self.is_edited && snapshot.now.tick() == self.state.tick();
        let snapshot =
            self.snapshot.clone().filter(is_current).unwrap_or_else(|| Arc::new(self.take_snapshot()));
        self.snapshot = Some(Arc::clone(&snapshot));
        Present {
            snapshot,
            pace: self.state.ledger.pace,
            players: self.links.players(&self.state),
            watchers: self.watchers(),
            is_unsaved: self.trouble().is_some(),
            turn: Instant::now(),
        }
    }

    fn take_snapshot(&mut self) -> Snapshot {
        let followed = self.followed();
        let timeline = &self.state.timeline;
        let now = Arc::new(timeline.now().clone());
        let before = self.before.clone().filter(|before| before.tick() + 1 == now.tick());
        self.is_edited = false;

        self.recent.retain(|state| state.tick() < now.tick());
        self.recent.push_back(Arc::clone(&now));
        let most = (RECENT_BYTES / now.bytes()).clamp(2, WATCHED_TICKS);
        self.recent.drain(..self.recent.len().saturating_sub(most));
        // Adding up the history takes as long as a tick of a large world.
        let known =
            self.snapshot.as_ref().filter(|_| !now.tick().is_multiple_of(64)).map(|last| last.history_bytes);
        Snapshot {
            last_tick: timeline.last_tick(before, &now),
            now,
            recent: self.recent.iter().cloned().collect(),
            followed,
            whys: OnceLock::new(),
            origin: timeline.origin(),
            log: timeline.branch().events.list(),
            history_bytes: known.unwrap_or_else(|| timeline.bytes()),
        }
    }

    #[cfg(test)]
    pub(super) fn save(&mut self) -> Result<()> {
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.save(&self.venue.brief, &mut self.state))
    }

    /// Puts everything on disk, and sends everyone away. If that fails, the world goes on.
    pub fn close(&mut self) -> Result<()> {
        if let Some(keeper) = &mut self.keeper {
            keeper.close(&self.venue.brief, &mut self.state)?;
        }
        let farewell = format!("`{}` has been stopped.", self.venue.name);
        self.links
            .all
            .values()
            .for_each(|link| link.mailbox.post(|mail| mail.farewell = Some(farewell.clone())));
        self.is_closed = true;
        Ok(())
    }
}
