//! All that outlives a host: the run, its players and its pace. It changes only by [`Change`]s, which a journal can hold.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::timeline::{Edit, Input, Timeline};
use super::super::{Diary, PlayerName, Speed};
use crate::engine::{AgentId, Error, Group, Move, Result};
use crate::questions::Avatars;

/// A journal has a line for each slice of work, so more ticks than this between two lines are damage.
const LONGEST_GAP: u64 = 10_000_000;

/// An account of the machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub uid: u32,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: PlayerName,
    pub account: Account,
    pub agent: AgentId,
    /// The tick at which the agent became theirs.
    pub since: u64,
    pub is_attached: bool,
    pub diary: Arc<Diary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    pub speed: Speed,
    pub is_paused: bool,
}

/// What the save of a shared world holds besides the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    /// The name of the world that it began as.
    pub world: String,
    pub pace: Pace,
    pub members: Vec<Member>,
    pub is_frozen: bool,
    /// The stored form of [`State::blank`].
    pub blank: Option<String>,
    /// The number of the first journal that follows this save.
    pub journal: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    /// The minds alone do any ticks before this one, which has these moves.
    Tick(u64, Vec<Move>),
    Edit(Edit),
    Pace(Pace),
    /// A new player, or a known one with another agent.
    Seat {
        name: PlayerName,
        account: Account,
        agent: AgentId,
    },
    Arrive(PlayerName),
    Leave(PlayerName),
    Release(PlayerName),
}

pub struct State {
    pub timeline: Timeline,
    pub ledger: Ledger,
    /// An avatar's mind as it was before anyone taught it, in a world that has avatars.
    pub blank: Option<Group>,
}

impl State {
    pub fn tick(&self) -> u64 {
        self.timeline.now().tick()
    }

    /// The agents that were made for players. In most worlds there are none.
    pub fn avatars(&self) -> std::ops::Range<usize> {
        self.timeline.now().world().ask(&Avatars).unwrap_or_default()
    }

    pub fn member(&self, name: &PlayerName) -> Option<&Member> {
        self.ledger.members.iter().find(|member| member.name.is_like(name))
    }

    pub fn owner_of(&self, agent: AgentId) -> Option<&Member> {
        self.ledger.members.iter().find(|member| member.agent == agent)
    }

    /// Makes the change, or none if it fails. It may come from a file, so it is checked.
    pub fn apply(&mut self, change: &Change) -> Result<()> {
        let tick = self.tick();
        let members = &mut self.ledger.members;
        match change {
            Change::Tick(at, moves) => {
                Error::unless((tick..tick + LONGEST_GAP).contains(at), "it is for another tick")?;
                (tick..*at).try_for_each(|_| self.step(&[]))?;
                self.step(moves)?;
            }
            Change::Edit(edit) => drop(self.timeline.edit(Input::Edit(edit.clone()))?),
            Change::Pace(pace) => self.ledger.pace = *pace,
            Change::Seat { name, account, agent } => {
                let agent = self.timeline.now().known(*agent)?;
                Error::unless(
                    members.iter().all(|it| it.agent != agent || it.name == *name),
                    "that agent is taken",
                )?;
                match members.iter_mut().find(|member| member.name == *name) {
                    Some(member) if member.agent == agent => {}
                    Some(member) => {
                        member.agent = agent;
                        member.since = tick;
                    }
                    None => members.push(Member {
                        name: name.clone(),
                        account: account.clone(),
                        agent,
                        since: tick,
                        is_attached: false,
                        diary: Arc::default(),
                    }),
                }
            }
            Change::Arrive(name) => {
                members.iter_mut().filter(|it| it.name == *name).for_each(|it| it.is_attached = true)
            }
            Change::Leave(name) => {
                for member in members.iter_mut().filter(|member| member.name == *name) {
                    member.is_attached = false;
                    Arc::make_mut(&mut member.diary).begin_an_absence(tick);
                }
            }
            Change::Release(name) => self.release(name)?,
        }
        Ok(())
    }

    /// An avatar leaves the world and forgets its lessons, so that its next player starts afresh.
    fn release(&mut self, name: &PlayerName) -> Result<()> {
        let avatar =
            self.member(name).map(|member| member.agent).filter(|agent| self.avatars().contains(&agent.0));
        if let Some((agent, blank)) = avatar.zip(self.blank.clone()) {
            self.timeline.edit(Input::Edit(Edit::Presence { agent, is_present: false }))?;
            self.timeline.edit(Input::Minds(vec![Group { agents: agent.0..agent.0 + 1, ..blank }]))?;
        }
        self.ledger.members.retain(|member| member.name != *name);
        Ok(())
    }

    /// One tick, which goes into the diary of each player who is away.
    fn step(&mut self, moves: &[Move]) -> Result<()> {
        let sim = self.timeline.now();
        let fits = |driven: &Move| {
            sim.known(driven.agent).is_ok_and(|agent| driven.action.is_sound_for(sim.role(agent)))
        };
        Error::unless(moves.iter().all(fits), "a move does not fit its agent")?;
        self.timeline.drive(moves, |_, _| None)?;
        let sim = self.timeline.now();
        for index in 0..self.ledger.members.len() {
            let (earlier, rest) = self.ledger.members.split_at_mut(index);
            let Some((member, later)) = rest.split_first_mut().filter(|(member, _)| !member.is_attached)
            else {
                continue;
            };
            let name = |agent: AgentId| {
                let other = earlier.iter().chain(&*later).find(|other| other.agent == agent);
                other.map_or_else(|| sim.name(agent).to_owned(), |other| other.name.to_string())
            };
            Arc::make_mut(&mut member.diary).note(sim, member.agent, name);
        }
        Ok(())
    }
}
