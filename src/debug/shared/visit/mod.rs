//! One person's stay in a shared world. To a screen it is what a [`Workbench`](crate::debug::Workbench) is: it takes orders
//! and gives updates.

mod live;
mod naming;
mod past;

use std::sync::Arc;
use std::time::Instant;

use naming::call_players_by_name;

use super::admission::Admitted;
use super::attending::{Arrival, LinkId};
use super::handle::RoomHandle;
use super::mailbox::Mailbox;
use super::present::{Present, Venue};
use super::room::Room;
use crate::debug::host::{Host, ViewerId};
use crate::debug::timeline::Timeline;
use crate::debug::{
    Attendance, Diary, Notice, Order, Parting, PlayerName, Reply, Request, Rights, Sharing, Update, Vantage,
    View,
};
use crate::engine::{AgentId, Error, Result, counted};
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
    /// The tick that carries out the driver's last key, until that has been shown.
    pressed_for: Option<u64>,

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
            pressed_for: None,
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
            return match self.has_avatars() {
                true => format!(
                    "Welcome, {player}. `:take-over` drives your avatar, and `:go` then chooses where it goes."
                ),
                false => format!(
                    "Welcome, {player}. Your agent is `{}`, and `:take-over` drives it.",
                    sim.name(self.focus)
                ),
            };
        };
        let away = counted(sim.tick().saturating_sub(left_at), "tick");
        match self.diary.summary() {
            nothing if nothing.is_empty() => format!("Welcome back, {player}. You were away for {away}."),
            summary => format!("Welcome back, {player}. In {away} without you, your agent {summary}."),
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

    pub fn is_paused(&self) -> bool {
        self.present.pace.is_paused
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

    fn host_on(&self, timeline: Timeline) -> (Host, ViewerId) {
        Host::of_shared(&self.venue.registry, &self.venue.home, self.brief.clone(), timeline, self.focus)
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

    /// Whether an update would show the driver's last key carried out.
    pub fn has_an_answer(&self) -> bool {
        self.pressed_for.is_some_and(|tick| self.present.tick() > tick)
    }

    /// When the room would have the present shown, if it answers no key.
    pub fn turn(&self) -> Option<Instant> {
        (self.past.is_none() && !self.has_an_answer()).then_some(self.present.turn)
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
        self.pressed_for.take_if(|tick| self.present.tick() > *tick);
        self.view = Some(Arc::clone(&view));
        let mut news = std::mem::take(&mut self.news);
        if let Some(Reply::Agents(rows)) = &mut news.reply {
            rows.iter_mut().for_each(|row| row.name = view.name(row.agent).to_owned());
        }
        Update { view: Some(view), ..news }
    }
}
