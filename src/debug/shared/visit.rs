//! One person's stay in a shared world. To a screen it is what a [`Workbench`](super::super::Workbench) is: it takes orders
//! and gives updates.

use std::sync::Arc;
use std::time::Instant;

use super::super::host::{Host, ViewerId};
use super::super::timeline::Timeline;
use super::super::workbench::SLICE;
use super::super::{
    Attendance, Diary, Notice, Order, Parting, PlayerName, Reply, Request, Rights, Sharing, Speed, Update,
    Vantage, View,
};
use super::admission::Admitted;
use super::attending::{Arrival, LinkId};
use super::handle::RoomHandle;
use super::mailbox::Mailbox;
use super::present::{Present, Venue};
use super::rights::Need;
use super::room::Room;
use super::state::Pace;
use crate::engine::{AgentId, Error, Result, Shape, counted};
use crate::questions::Avatars;
use crate::store::Brief;

/// The most breakpoints and watches of one viewer, together.
const MOST_EXPRESSIONS: usize = 32;

pub struct Visit {
    door: Door,
    venue: Arc<Venue>,
    mailbox: Arc<Mailbox>,
    player: Option<PlayerName>,
    rights: Rights,
    diary: Arc<Diary>,
    /// With the viewer's own breakpoints and watches.
    brief: Brief,
    focus: AgentId,
    teaching: bool,
    present: Present,
    /// Present while the viewer looks back, or plays on in a copy.
    past: Option<(Host, ViewerId)>,
    /// The last view, until something changes it.
    view: Option<Arc<View>>,
    /// The tick of the last view.
    shown_tick: u64,

    news: Update,
    farewell: Option<String>,
}

/// Ends a visit from any thread, even while the visit's own is busy.
#[derive(Clone)]
pub struct Door {
    room: RoomHandle,
    id: LinkId,
}

impl Door {
    pub fn leave(&self) {
        self.call(|room, id| {
            room.leave(id);
            Ok(())
        })
        .ok();
    }

    fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Room, LinkId) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.id;
        self.room.call(move |room| call(room, id))
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.door.leave();
    }
}

impl Visit {
    /// `wake` is called from the world's thread whenever there is news, and must not block.
    pub fn begin(
        room: &RoomHandle,
        arrival: Arrival,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let mailbox = Arc::new(Mailbox::new(wake));
        let posted_to = Arc::clone(&mailbox);
        let Admitted { id, venue, present, player, rights, focus, diary } =
            room.call(move |room| room.admit(arrival, posted_to))?;
        let mut visit = Self {
            door: Door { room: room.clone(), id },
            brief: venue.brief.clone(),
            venue,
            mailbox,
            player,
            rights,
            diary,
            focus,
            teaching: true,
            shown_tick: present.tick(),
            present,
            past: None,
            view: None,

            news: Update::default(),
            farewell: None,
        };
        visit.news.is_new_world = true;
        visit.news.notice = Some(Notice::plain(visit.greeting()));
        Ok(visit)
    }

    fn greeting(&self) -> String {
        let sim = &self.present.snapshot.now;
        let Some(player) = &self.player else {
            return format!("You are watching {}. `:players` lists who is here.", self.venue.name);
        };
        let Some(left_at) = self.diary.left_at else {
            let agent =
                if self.has_avatars() { "an avatar".to_owned() } else { sim.name(self.focus).to_owned() };
            return format!(
                "Welcome, {player}. You have {agent}: take over to drive it. Its mind drives while you do not."
            );
        };
        let away = counted(sim.tick().saturating_sub(left_at), "tick");
        match self.diary.summary() {
            nothing if nothing.is_empty() => format!("Welcome back, {player}. You were away for {away}."),
            summary => format!("In the {away} that you were away, it {summary}."),
        }
    }

    pub fn door(&self) -> Door {
        self.door.clone()
    }

    pub fn rights(&self) -> Rights {
        self.rights
    }

    /// Why the visit is over, once it is.
    pub fn farewell(&self) -> Option<&str> {
        self.farewell.as_deref()
    }

    fn has_avatars(&self) -> bool {
        self.present.snapshot.now.world().ask(&Avatars).is_some_and(|avatars| !avatars.is_empty())
    }

    fn own(&self) -> Option<AgentId> {
        self.present
            .players
            .iter()
            .find(|it| Some(&it.name) == self.player.as_ref())
            .map(|player| player.agent)
    }

    pub fn is_driving(&self) -> bool {
        self.present
            .players
            .iter()
            .any(|it| Some(&it.name) == self.player.as_ref() && it.attendance == Attendance::Driving)
    }

    /// Has the room do something, and takes in the present that follows from it.
    fn call(&mut self, call: impl FnOnce(&mut Room, LinkId) -> Result<()> + Send + 'static) -> Result<()> {
        let done = self.door.call(|room, id| call(room, id).map(|()| room.show(id)));
        self.read_the_mail();
        done
    }

    fn read_the_mail(&mut self) {
        let mail = self.mailbox.take();
        if let Some(present) = mail.present {
            self.present = present;
            self.view.take_if(|_| self.past.is_none());
        }
        self.news.notice = mail.notice.or(self.news.notice.take());
        self.farewell = self.farewell.take().or(mail.farewell);
    }

    /// Gives the body to its mind, if the player is driving it, and says why.
    pub fn let_go(&mut self, why: Option<&str>) {
        let why = why.map(Notice::plain);
        let hand_back = |room: &mut Room, id| {
            room.hand_back(id, why);
            Ok(())
        };
        self.call(hand_back).ok();
    }

    pub fn obey(&mut self, order: Order) {
        let done = match order {
            Order::Ask(request) if self.past.is_some() => self.ask_in_private(request),
            Order::Ask(request) => self.ask_in_the_present(request),
            Order::Live => self.go_live(),
            Order::Release(name) => self.release(name),
            Order::Quit | Order::Abandon => {
                self.news.exit = Some(Ok(Parting::NothingSaved));
                Ok(())
            }
            Order::Draft(_) | Order::Adopt(_) => Err(Error::new(
                "a shared world starts no editor; its owner can edit a file and then use `:mind` or `:reload`",
            )),
            Order::Open(_) | Order::Visit { .. } | Order::Close => {
                Err(Error::new("this terminal is attached to a shared world; leave it to open another"))
            }
        };
        if let Err(error) = done {
            self.news.notice = Some(Notice::trouble(&error));
        }
    }

    fn release(&mut self, name: String) -> Result<()> {
        let name = PlayerName::try_from(name)?;
        let is_self = self.player.as_ref().is_some_and(|own| own.is_like(&name));
        Error::unless(
            is_self || self.rights == Rights::Owner,
            "only the host's owner can release another player",
        )?;
        let said = format!("{name} is released.");
        self.call(move |room, _| room.release(&name)).map(|()| self.news.notice = Some(Notice::plain(said)))
    }

    fn check_room_for(&self, request: &Request) -> Result<()> {
        let is_full = self.brief.breakpoints.len() + self.brief.watches.len() >= MOST_EXPRESSIONS;
        let adds = matches!(request, Request::Break(_) | Request::Watch(_));
        Error::unless(
            !(adds && is_full),
            format_args!("a viewer can have {MOST_EXPRESSIONS} breakpoints and watches"),
        )
    }

    fn ask_in_the_present(&mut self, request: Request) -> Result<()> {
        let need = Need::of(&request);
        need.check_in_the_present(self.rights, self.own() == Some(self.focus))?;
        self.check_room_for(&request)?;
        if need == Need::Teaching && self.rights != Rights::Owner {
            self.door.call(Room::allow_a_lesson_edit)?;
        }
        let pace = self.present.pace;
        let set_pace = |change: fn(Pace) -> Pace| {
            move |room: &mut Room, _| room.set_pace(change(room.state.ledger.pace))
        };
        match request {
            Request::RunOrPause => self.call(set_pace(|pace| Pace { is_paused: !pace.is_paused, ..pace })),
            Request::Pause => self.call(set_pace(|pace| Pace { is_paused: true, ..pace })),
            Request::Faster => self.call(set_pace(|pace| Pace { speed: Speed::faster(pace.speed), ..pace })),
            Request::Slower => self.call(set_pace(|pace| Pace { speed: Speed::slower(pace.speed), ..pace })),
            Request::Step if pace.is_paused => self.call(|room, _| {
                room.step(1);
                Ok(())
            }),
            Request::Step => Err(Error::new("the world is running; pause it to step it for everyone")),

            Request::TakeOver if self.is_driving() => {
                self.let_go(None);
                Ok(())
            }
            Request::TakeOver => self.call(Room::take_over),
            // The next tick shows these, so they need no new present.
            Request::Drive(action) => {
                self.door
                    .call(|room, id| room.with_hand(id, |hand, sim, agent| hand.press(action, sim, agent)))?;
                let note = "The world is paused. Your move is made when it goes on.";
                self.news.notice = pace.is_paused.then(|| Notice::plain(note));
                Ok(())
            }
            Request::Wait => {
                self.door.call(|room, id| room.with_hand(id, |hand, sim, agent| hand.wait(sim, agent)))
            }
            Request::Repeat => Err(Error::new("in a shared world your last move is repeated anyway")),
            Request::Teach(teaching) => {
                self.teaching = teaching;
                self.call(move |room, id| room.links.get(id).map(|link| link.teaching = teaching))
            }
            Request::Focus(agent) => {
                self.call(move |room, id| room.focus(id, agent)).map(|()| self.focus = agent)
            }

            Request::Undo | Request::Branch(_) => {
                Err(Error::new("the shared world has one history; step back to try another"))
            }
            Request::NextHit => {
                Err(Error::new("the future has not happened yet; breakpoints search the past"))
            }
            Request::Goto(tick) if tick >= self.present.tick() => Error::unless(
                tick <= self.present.tick(),
                format_args!("the world is only at tick {}", self.present.tick()),
            ),
            _ if need == Need::Travelling => self.look_back(request),
            _ => self.ask_of_a_copy(request),
        }
    }

    fn host_on(&self, timeline: Timeline) -> (Host, ViewerId) {
        Host::of_shared(&self.venue.registry, &self.venue.home, self.brief.clone(), timeline, self.focus)
    }

    /// Has a copy of the last tick answer. If that edits the copy, the room is given the same edit.
    fn ask_of_a_copy(&mut self, request: Request) -> Result<()> {
        let snapshot = &self.present.snapshot;
        let timeline =
            Timeline::at_the_end_of(snapshot.last_tick.clone(), (*snapshot.now).clone(), self.venue.budget);
        let (mut host, viewer) = self.host_on(timeline);
        let is_breakpoint = matches!(request, Request::Break(_));
        host.handle(viewer, request)?;
        if let Some(input) = host.own_change() {
            self.call(|room, _| room.edit(input))?;
        }
        self.brief = host.brief().clone();
        self.view = None;
        self.news.reply = host.take_reply(viewer);
        self.news.notice = host.take_notice(viewer);
        if let Some(notice) = self.news.notice.as_mut().filter(|_| is_breakpoint) {
            notice.text += " It never stops the shared world, but you can search the past for it.";
        }
        Ok(())
    }

    /// Leaves the present for a private look at the history, starting from the tick on screen.
    fn look_back(&mut self, request: Request) -> Result<()> {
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

    fn ask_in_private(&mut self, request: Request) -> Result<()> {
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

    fn go_live(&mut self) -> Result<()> {
        let looked_at = self.past.take().map(|(host, viewer)| host.focus_of(viewer));
        let focus = self.own().or(looked_at).unwrap_or(self.focus);
        self.view = None;
        self.focus = focus;
        self.call(move |room, id| room.focus(id, focus))
    }

    /// When [`work`](Self::work) next has something to do, unless news comes first.
    pub fn next_due(&self) -> Option<Instant> {
        self.past.as_ref()?.0.next_due()
    }

    /// Takes in the room's news, and does a slice of any private job.
    pub fn work(&mut self) {
        self.read_the_mail();
        if self.next_due().is_some_and(|due| due <= Instant::now()) {
            let done = self.work_in_private();
            self.news.notice = done.err().map(|error| Notice::trouble(&error)).or(self.news.notice.take());
        }
    }

    fn work_in_private(&mut self) -> Result<()> {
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

    /// Whether an update would hold anything new.
    pub fn has_news(&self) -> bool {
        self.view.is_none() || self.news.notice.is_some()
    }

    /// In the past, an agent is a player's only from the tick at which they took it.
    fn sharing(&self, vantage: Vantage, tick: u64) -> Sharing {
        let players = match vantage {
            Vantage::Live => Arc::clone(&self.present.players),
            Vantage::Past | Vantage::Fork => {
                self.present.players.iter().filter(|it| it.since <= tick).cloned().collect()
            }
        };
        Sharing {
            world: Arc::clone(&self.venue.name),
            vantage,
            rights: self.rights,
            own: self.own(),
            players,
            watchers: self.present.watchers,
            has_avatars: self.has_avatars(),
            subject: self.present.snapshot.now.subject(),
            diary: Arc::clone(&self.diary),
        }
    }

    fn make_view(&mut self) -> View {
        let own = self.own();
        let (mut view, vantage) = match &mut self.past {
            Some((host, viewer)) => {
                (host.view(*viewer), if host.is_forked() { Vantage::Fork } else { Vantage::Past })
            }
            None => {
                (self.present.view(&self.venue, &self.brief, self.focus, own, self.teaching), Vantage::Live)
            }
        };
        let sharing = self.sharing(vantage, view.sim.tick());
        call_players_by_name(&mut view, &sharing);
        view.shared = Some(sharing);
        view
    }

    pub fn update(&mut self) -> Update {
        let view = self.view.take().unwrap_or_else(|| Arc::new(self.make_view()));
        self.shown_tick = view.sim.tick();
        self.view = Some(Arc::clone(&view));
        let mut news = std::mem::take(&mut self.news);
        if let Some(Reply::Agents(rows)) = &mut news.reply {
            rows.iter_mut().for_each(|row| row.name = view.name(row.agent).to_owned());
        }
        Update { view: Some(view), ..news }
    }
}

/// A mind knows the other avatars only by their numbers, and takes every driver for the viewer.
fn call_players_by_name(view: &mut View, sharing: &Sharing) {
    let sim = &view.sim;
    let why = &mut view.shown.thought.why;
    let mut texts = vec![&mut why.summary];
    texts.extend(why.stages.iter_mut().map(|stage| &mut stage.summary));
    for section in &mut why.panes {
        if let Shape::Table(table) = &mut section.shape {
            texts.extend(table.rows.iter_mut().map(|row| &mut row.label));
        }
    }
    texts.into_iter().for_each(|text| *text = sharing.with_names(text, |agent| sim.name(agent)));

    let player = sharing.player_of(view.focus);
    let is_viewer = player.is_some() && sharing.own == Some(view.focus);
    if let Some(rest) =
        why.summary.strip_prefix("You chose").filter(|_| !is_viewer && sharing.vantage != Vantage::Fork)
    {
        why.summary =
            format!("{} chose{rest}", player.map_or("An earlier player", |player| player.name.as_str()));
    }
}
