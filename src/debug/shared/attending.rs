//! Who is attached to a shared world, which agent is whose, and what each driver's keys ask for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::super::keys::{Keys, waiting_action};
use super::super::{Attendance, Notice, PlayerName, PlayerView};
use super::mailbox::Mailbox;
use super::state::{Account, Member, State};
use crate::engine::{Action, AgentId, By, Error, Move, Result, Simulation};
use crate::questions::{Destination, Destinations, Visiting, WaitingMove};

/// A link can die in silence, and its last key would then teach for ever. So a driver must press a key this often.
pub const MOST_IDLE: Duration = Duration::from_secs(60);
/// Standing at a destination teaches nothing until the next choice, so there a driver has longer.
const MOST_IDLE_AT_A_PLACE: Duration = Duration::from_secs(600);
/// The most players that another account can have.
const PLAYERS_A_GUEST: usize = 3;

/// Someone who wants to attach.
pub struct Arrival {
    pub account: Account,
    pub part: Part,
    /// The agent to take, or for a watcher to look at.
    pub agent: Option<String>,
}

pub enum Part {
    Player(PlayerName),
    Watcher,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(u64);

pub struct Link {
    /// The account's number.
    pub uid: u32,
    pub player: Option<PlayerName>,
    pub focus: AgentId,
    pub teaching: bool,
    /// Present while the player drives.
    pub hand: Option<Hand>,
    pub mailbox: Arc<Mailbox>,
}

pub struct Hand {
    keys: Keys,
    /// Whether it stands still for as long as there is something to wait for.
    waits: bool,
    last_key: Instant,
}

#[derive(Default)]
pub struct Links {
    pub all: BTreeMap<LinkId, Link>,
    made: u64,
}

impl Hand {
    pub fn new() -> Self {
        Self { keys: Keys::default(), waits: false, last_key: Instant::now() }
    }

    pub fn press(&mut self, action: Action, sim: &Simulation, agent: AgentId) -> Result<()> {
        Error::unless(action.is_sound_for(sim.role(agent)), "this body has no such action")?;
        self.keys.press(action, sim.role(agent));
        self.waits = false;
        self.last_key = Instant::now();
        Ok(())
    }

    pub fn wait(&mut self, sim: &Simulation, agent: AgentId) -> Result<()> {
        if sim.world().ask(&WaitingMove(agent)).is_none() {
            return self.press(waiting_action(sim.role(agent))?, sim, agent);
        }
        self.waits = true;
        self.last_key = Instant::now();
        Ok(())
    }

    fn next_action(&mut self, sim: &Simulation, agent: AgentId) -> Option<Action> {
        let waiting = sim.world().ask(&WaitingMove(agent)).filter(|_| self.waits);
        self.waits = waiting.is_some();
        waiting.map(Action::from).or_else(|| self.keys.next_action())
    }
}

impl Link {
    pub fn tell(&self, notice: Notice) {
        self.mailbox.post(|mail| mail.notice = Some(notice));
    }
}

impl Links {
    pub fn add(&mut self, link: Link) -> LinkId {
        self.made += 1;
        self.all.insert(LinkId(self.made), link);
        LinkId(self.made)
    }

    pub fn get(&mut self, id: LinkId) -> Result<&mut Link> {
        self.all.get_mut(&id).ok_or_else(|| Error::new("you are no longer attached"))
    }

    pub fn of(&self, player: &PlayerName) -> Option<LinkId> {
        self.all.iter().find(|(_, link)| link.player.as_ref() == Some(player)).map(|(id, _)| *id)
    }

    pub fn announce(&self, notice: &Notice) {
        self.all.values().for_each(|link| link.tell(notice.clone()));
    }

    /// Tells everyone else what someone has done.
    pub fn tell_of(&self, id: LinkId, deed: &str) {
        let Some(player) = self.all.get(&id).and_then(|link| link.player.as_ref()) else { return };
        let others = self.all.iter().filter(|(other, _)| **other != id);
        others.for_each(|(_, link)| link.tell(Notice::plain(format!("{player} {deed}."))));
    }

    /// The time while the world stood still does not count as a driver's idleness.
    pub fn excuse_idleness(&mut self) {
        self.all
            .values_mut()
            .filter_map(|link| link.hand.as_mut())
            .for_each(|hand| hand.last_key = Instant::now());
    }

    /// The drivers' moves for the next tick. Until a driver's first key, the mind goes on.
    pub fn moves(&mut self, sim: &Simulation, now: Instant) -> Vec<Move> {
        let mut moves = Vec::new();
        for link in self.all.values_mut() {
            let Some(hand) = &mut link.hand else { continue };
            let is_staying = sim
                .world()
                .ask(&Visiting(link.focus))
                .is_some_and(|visit| matches!(visit.at, Some(Destination::Place(_))));
            if now.saturating_duration_since(hand.last_key)
                > if is_staying { MOST_IDLE_AT_A_PLACE } else { MOST_IDLE }
            {
                link.hand = None;
                link.tell(Notice::plain(
                    "You have pressed no driving key for a long time, so the mind drives again.",
                ));
            }
            let action = link.hand.as_mut().and_then(|hand| hand.next_action(sim, link.focus));
            moves.extend(
                action.map(|action| Move {
                    teaches: link.teaching,
                    ..Move::new(link.focus, action, By::Human)
                }),
            );
        }
        moves
    }

    pub fn players(&self, state: &State) -> Arc<[PlayerView]> {
        let attendance = |name: &PlayerName| match self.of(name).map(|id| &self.all[&id].hand) {
            None => Attendance::Away,
            Some(None) => Attendance::Looking,
            Some(Some(_)) => Attendance::Driving,
        };
        let view = |member: &Member| PlayerView {
            name: member.name.clone(),
            account: member.account.name.clone(),
            agent: member.agent,
            since: member.since,
            attendance: attendance(&member.name),
        };
        state.ledger.members.iter().map(view).collect()
    }
}

impl State {
    /// Fails unless the agent is one that a player can have, and has none.
    pub fn require_free(&self, agent: AgentId) -> Result<()> {
        let name = if self.avatars().is_empty() { self.timeline.now().name(agent) } else { "this avatar" };
        match self.owner_of(agent) {
            Some(member) => {
                Err(Error::new(format!("{name} is {}'s, and no one else can drive it", member.name)))
            }
            None => Error::unless(
                self.avatars().is_empty(),
                "here each player drives only the avatar that was made for them",
            ),
        }
    }

    /// An agent by its own name or its player's.
    pub fn agent_named(&self, name: &str) -> Result<AgentId> {
        let sim = self.timeline.now();
        let players = self.ledger.members.iter().map(|member| (member.name.as_str(), member.agent));
        let mut all = players.chain(sim.agents().map(|agent| (sim.name(agent), agent)));
        let known = all.clone().map(|(name, _)| name);
        all.find(|(known, _)| *known == name)
            .map(|(_, agent)| agent)
            .ok_or_else(|| Error::unknown("agent", name, known))
    }

    /// Among avatars, players are picked by name from one list with the places and the other agents.
    pub fn require_unused(&self, name: &PlayerName) -> Result<()> {
        let sim = self.timeline.now();
        let Some(avatar) = self.avatars().next() else { return Ok(()) };
        let trips = sim.world().ask(&Destinations(AgentId(avatar))).unwrap_or_default();
        let is_place = trips.iter().any(|trip| trip.to == Destination::Place(name.to_string()));
        let is_agent = sim.bodies().iter().any(|body| body.name == name.as_str());
        Error::unless(
            !is_place && !is_agent,
            format_args!("`{name}` is a name in this world already; pick another with --as"),
        )
    }

    /// An agent for a new player. The avatars are given out in turn, so one that has just been given up rests longest.
    pub fn vacancy(&self, account: &Account, is_owner: bool) -> Result<AgentId> {
        let own: Vec<&str> = self
            .ledger
            .members
            .iter()
            .filter(|it| it.account.uid == account.uid)
            .map(|it| it.name.as_str())
            .collect();
        Error::unless(
            is_owner || own.len() < PLAYERS_A_GUEST,
            format_args!("an account can have {PLAYERS_A_GUEST} players, and yours are {}", own.join(", ")),
        )?;
        let sim = self.timeline.now();
        let avatars = self.avatars();
        let last = self.ledger.members.last().map_or(0, |member| member.agent.0);
        let mut candidates: Box<dyn Iterator<Item = AgentId>> = match avatars.is_empty() {
            true => Box::new([sim.subject()].into_iter().chain(sim.agents())),
            false => Box::new(avatars.clone().filter(move |&it| it > last).chain(avatars).map(AgentId)),
        };
        candidates.find(|&agent| self.owner_of(agent).is_none()).ok_or_else(|| {
            Error::new(
                "every agent has a player; `--watch` only looks, and the owner's `:release NAME` frees one",
            )
        })
    }
}
