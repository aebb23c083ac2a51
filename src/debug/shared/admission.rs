//! Joining and leaving a shared world, and taking an agent over. The rules on who may have which agent are all here.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::super::timeline::Edit;
use super::super::{Diary, Notice, PlayerName, Rights};
use super::attending::{Arrival, Hand, Link, LinkId, Part};
use super::mailbox::Mailbox;
use super::present::{Present, Venue};
use super::room::Room;
use super::state::{Account, Change};

use crate::engine::{AgentId, Error, Result, Simulation};

const LEAST_BETWEEN_LESSON_EDITS: Duration = Duration::from_secs(2);

/// What a visit starts with.
pub struct Admitted {
    pub id: LinkId,
    pub venue: Arc<Venue>,
    pub present: Present,
    pub player: Option<PlayerName>,
    pub rights: Rights,
    pub focus: AgentId,
    pub diary: Arc<Diary>,
}

impl Room {
    pub(super) fn admit(
        &mut self,
        Arrival { account, part, agent }: Arrival,
        mailbox: Arc<Mailbox>,
    ) -> Result<Admitted> {
        let sim = self.state.timeline.now();
        let wanted = agent.map(|name| self.state.agent_named(&name)).transpose()?;
        let first = self.state.ledger.members.first().map_or(sim.subject(), |member| member.agent);
        let uid = account.uid;
        let (rights, player) = match part {
            Part::Watcher => (Rights::Watcher, None),
            Part::Player(name) if account.uid == self.venue.owner => {
                (Rights::Owner, Some(self.seat(name, account, wanted)?))
            }
            Part::Player(name) => (Rights::Guest, Some(self.seat(name, account, wanted)?)),
        };
        let member = player.as_ref().and_then(|name| self.state.member(name));
        let focus = member.map(|member| member.agent).or(wanted).unwrap_or(first);
        let diary = member.map(|member| Arc::clone(&member.diary)).unwrap_or_default();
        let id =
            self.links.add(Link { uid, player: player.clone(), focus, teaching: true, hand: None, mailbox });
        self.follow_the_viewers();
        self.touch();
        Ok(Admitted {
            id,
            venue: Arc::clone(&self.venue),
            present: self.present(),
            player,
            rights,
            focus,
            diary,
        })
    }

    /// Finds or makes the player, and returns its name as it was first spelled.
    fn seat(&mut self, name: PlayerName, account: Account, wanted: Option<AgentId>) -> Result<PlayerName> {
        let known = self.state.member(&name).cloned();
        if let Some(member) = &known {
            let whose = &member.account.name;
            Error::unless(
                member.account.uid == account.uid,
                format_args!("the player `{name}` belongs to the account `{whose}`"),
            )?;
        } else {
            self.state.require_unused(&name)?;
        }
        let own = known.as_ref().map(|member| member.agent);
        let wanted = wanted.filter(|&agent| Some(agent) != own);
        wanted.map(|agent| self.state.require_free(agent)).transpose()?;
        let usual = own.map_or_else(|| self.state.vacancy(&account, account.uid == self.venue.owner), Ok)?;
        let agent = wanted.unwrap_or(usual);
        let name = known.map_or(name, |member| member.name);

        // The earlier link may be a dead one that no one has noticed yet.
        self.send_away(&name, format!("`{name}` has attached from another terminal."));
        if own.is_none() && self.state.avatars().contains(&agent.0) {
            self.change(&Change::Edit(Edit::Presence { agent, is_present: true }))?;
        }
        self.change(&Change::Seat { name: name.clone(), account, agent })?;
        self.change(&Change::Arrive(name.clone()))?;
        Ok(name)
    }

    fn send_away(&mut self, player: &PlayerName, why: String) {
        let link = self.links.of(player).and_then(|id| self.links.all.remove(&id));
        link.into_iter().for_each(|link| link.mailbox.post(|mail| mail.farewell = Some(why.clone())));
    }

    /// The mind has the body from the next tick on.
    pub(super) fn leave(&mut self, id: LinkId) {
        let Some(link) = self.links.all.remove(&id) else { return };
        link.player.into_iter().for_each(|name| drop(self.change(&Change::Leave(name))));
        self.follow_the_viewers();
        self.touch();
    }

    /// A driver's focus is always the agent that they drive, so a new focus ends the driving.
    pub(super) fn focus(&mut self, id: LinkId, agent: AgentId) -> Result<()> {
        let agent = self.state.timeline.now().known(agent)?;
        let link = self.links.get(id)?;
        link.hand.take_if(|_| link.focus != agent);
        link.focus = agent;
        self.follow_the_viewers();
        self.touch();
        Ok(())
    }

    /// Takes over the focus agent. In a world without avatars, a free one becomes the player's in place of the last.
    pub(super) fn take_over(&mut self, id: LinkId) -> Result<()> {
        let link = self.links.get(id)?;
        let agent = link.focus;
        let member = link.player.as_ref().and_then(|name| self.state.member(name));
        let member =
            member.cloned().ok_or_else(|| Error::new("you attached with --watch, which only looks"))?;
        if member.agent != agent {
            self.state.require_free(agent)?;
            self.change(&Change::Seat { name: member.name, account: member.account, agent })?;
        }
        self.links.get(id)?.hand = Some(Hand::new());
        self.touch();
        Ok(())
    }

    /// Gives the body back to its mind. If the player was driving, they are told `why`.
    pub(super) fn hand_back(&mut self, id: LinkId, why: Option<Notice>) {
        let Ok(link) = self.links.get(id) else { return };
        if let Some(why) = link.hand.take().and(why) {
            link.tell(why);
        }
        self.touch();
    }

    pub(super) fn with_hand<T>(
        &mut self,
        id: LinkId,
        act: impl FnOnce(&mut Hand, &Simulation, AgentId) -> Result<T>,
    ) -> Result<T> {
        let link = self.links.get(id)?;
        act(
            link.hand.as_mut().ok_or_else(|| Error::new("take over first"))?,
            self.state.timeline.now(),
            link.focus,
        )
    }

    /// Finding the rules on offer takes the world's own time, so a guest's account can edit a lesson only so often.
    pub(super) fn allow_a_lesson_edit(&mut self, id: LinkId) -> Result<()> {
        let uid = self.links.get(id)?.uid;
        let is_rested =
            self.lesson_edits.get(&uid).is_none_or(|at| at.elapsed() >= LEAST_BETWEEN_LESSON_EDITS);
        Error::unless(is_rested, "a guest can edit a lesson only every two seconds")?;
        self.lesson_edits.insert(uid, Instant::now());
        Ok(())
    }

    /// Takes a player out of the world for good.
    pub(super) fn release(&mut self, name: &PlayerName) -> Result<()> {
        let names = self.state.ledger.members.iter().map(|member| member.name.as_str());
        let member = self.state.member(name).ok_or_else(|| Error::unknown("player", name.as_str(), names))?;
        let name = member.name.clone();
        self.send_away(&name, format!("The player `{name}` has been released from the world."));
        self.change(&Change::Release(name))
    }
}
