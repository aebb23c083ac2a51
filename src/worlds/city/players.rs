//! Players' avatars: the last of the walkers. They get no errands. Each chooses a place or another avatar, walks there,
//! and stays until it chooses again. An episode is one such walk.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ground::Ground;
use super::places::Place;
use super::roles::GAITS;
use super::track::Track;
use super::walkers::{Gait, PATIENCE, WALK, Walker};
use super::{City, Who};
use crate::bodies::Seen;
use crate::bodies::player::{Fellow, Outing, Stage, avatar_name};
use crate::engine::{
    Action, AgentId, Choice, Error, MAX_COUNT, Outcome, Result, Senses, SightingId, Stream, Tile,
};
use crate::questions::{Destination, Trip, Visit};

/// Within this many tiles, an avatar is at a place or with another avatar.
const NEAR: u32 = 3;
/// The way to an avatar that moves is planned again this often, in ticks.
const REPLANNING: u64 = 5;

/// A position among the places, or among the players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Aim {
    Place(usize),
    Player(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    stage: Stage,
    /// Present while the stage is `Going` or `There`.
    aim: Option<Aim>,
    pub accidents: u64,
}

/// An avatar that stands at one place, and is bound for another.
pub fn newcomer(places: &[Place], ground: &Ground, stream: &mut Stream) -> (Walker, Player) {
    let from = stream.below(places.len());
    let to = (from + 1 + stream.below(places.len() - 1)) % places.len();
    let walker = Walker::bound_for(places[to].at, places[from].at, WALK, ground);
    (walker, Player { stage: Stage::Going, aim: Some(Aim::Place(to)), accidents: 0 })
}

impl Player {
    pub fn is_present(&self) -> bool {
        self.stage != Stage::Absent
    }

    pub fn fits(&self, places: usize, players: usize) -> bool {
        let is_known = |aim| match aim {
            Aim::Place(place) => place < places,
            Aim::Player(player) => player < players,
        };
        self.aim.is_none_or(is_known) && self.accidents <= MAX_COUNT
    }
}

impl City {
    fn first_player(&self) -> usize {
        self.walkers.len() - self.players.len()
    }

    /// A walker's position among the players, if it is one.
    pub(super) fn player_at(&self, walker: usize) -> Option<usize> {
        walker.checked_sub(self.first_player())
    }

    pub(super) fn player_of(&self, agent: AgentId) -> Option<usize> {
        if let Who::Walker(walker) = self.who(agent) { self.player_at(walker) } else { None }
    }

    pub(super) fn avatars(&self) -> Range<usize> {
        self.vehicles.len() + self.first_player()..self.vehicles.len() + self.walkers.len()
    }

    pub(super) fn is_absent(&self, walker: usize) -> bool {
        self.player_at(walker).is_some_and(|player| !self.players[player].is_present())
    }

    fn body(&self, player: usize) -> &Walker {
        &self.walkers[self.first_player() + player]
    }

    fn body_mut(&mut self, player: usize) -> &mut Walker {
        let walker = self.first_player() + player;
        &mut self.walkers[walker]
    }

    fn agent_of(&self, player: usize) -> AgentId {
        AgentId(self.avatars().start + player)
    }

    /// The other players who are in the city.
    fn other_players(&self, player: usize) -> impl Iterator<Item = usize> {
        (0..self.players.len()).filter(move |&other| other != player && self.players[other].is_present())
    }

    fn distance(&self, player: usize, aim: Aim) -> u32 {
        self.body(player).track.on().steps_to(match aim {
            Aim::Place(place) => self.places[place].at,
            Aim::Player(other) => self.body(other).track.on(),
        })
    }

    fn is_on_the_road(&self, tile: Tile) -> bool {
        self.ground.at(tile).surface.is_road()
    }

    fn has_way(&self, player: usize) -> bool {
        !self.body(player).track.steps.is_empty() || self.body(player).roams
    }

    pub(super) fn sense_the_outing(&self, player: usize, senses: &mut Senses) {
        let Player { stage, aim, .. } = self.players[player];
        let place = if let Some(Aim::Place(place)) = aim { Some(place) } else { None };
        Outing { stage, place, has_way: stage != Stage::Absent && self.has_way(player) }.write(senses);
        for other in self.other_players(player).filter(|_| stage != Stage::Absent) {
            let distance = self.distance(player, Aim::Player(other)) as f32;
            senses
                .sightings
                .push(Fellow { distance, is_sought: aim == Some(Aim::Player(other)) }.seen(other as u32 + 1));
        }
    }

    /// Carries out an action, which may hold a gait, a destination or both. With no gait it walks.
    pub(super) fn play(&mut self, player: usize, action: &Action) -> Outcome {
        if !self.players[player].is_present() {
            return Outcome::ONGOING;
        }
        let choices = || [action.choice].into_iter().chain(action.also.iter().copied()).map(Choice::index);
        let gait = choices().find(|&choice| choice < GAITS).map_or(Gait::Walk, Gait::of);
        let chosen = choices().find_map(|choice| self.aim_of(player, choice, action.target));
        match chosen {
            Some(aim) if chosen != self.players[player].aim => self.set_out(player, aim),
            _ => self.keep_up(player),
        }
        let reward = self.step_on_foot(self.first_player() + player, gait);
        Outcome { reward, ..self.take_stock(player) }
    }

    fn aim_of(&self, player: usize, choice: usize, target: Option<SightingId>) -> Option<Aim> {
        match choice.checked_sub(GAITS)? {
            place if place < self.places.len() => Some(Aim::Place(place)),
            _ => self
                .other_players(player)
                .find(|&other| target == Some(SightingId(other as u32 + 1)))
                .map(Aim::Player),
        }
    }

    /// Where to meet an avatar: at the place that it is bound for, since a chase at the same pace would never end. Otherwise
    /// where it is, or where it will next be off the road.
    fn meeting_point(&self, other: usize) -> Option<Tile> {
        if let Player { stage: Stage::Going, aim: Some(Aim::Place(place)), .. } = self.players[other]
            && !self.body(other).roams
        {
            return Some(self.places[place].at);
        }
        let track = &self.body(other).track;
        let way = [track.on()].into_iter().chain(track.ahead().map(|(tile, _)| tile));
        way.into_iter().find(|&tile| !self.is_on_the_road(tile))
    }

    fn set_out(&mut self, player: usize, aim: Aim) {
        self.players[player].aim = Some(aim);
        self.players[player].stage = Stage::Going;
        self.body_mut(player).spent = 0;
        let goal = match aim {
            Aim::Place(place) => self.places[place].at,
            Aim::Player(other) => self.meeting_point(other).unwrap_or(self.body(other).goal),
        };
        self.make_for(player, goal);
    }

    /// Gives up if there is no way there.
    fn make_for(&mut self, player: usize, goal: Tile) {
        let walker = self.first_player() + player;
        let walker = &mut self.walkers[walker];
        walker.goal = goal;
        walker.plan(&self.ground);
        if walker.track.ahead().last().map_or(walker.track.from, |(tile, _)| tile) != goal {
            self.give_up(player);
        }
    }

    fn give_up(&mut self, player: usize) {
        self.players[player].aim = None;
        self.players[player].stage = Stage::Free;
        self.body_mut(player).spent = 0;
    }

    /// Follows the avatar that it seeks. It never turns round on the road.
    fn keep_up(&mut self, player: usize) {
        let Some(Aim::Player(other)) = self.players[player].aim else { return };
        if !self.players[other].is_present() {
            return self.give_up(player);
        }
        let walker = self.body(player);
        let may_turn =
            self.clock.is_multiple_of(REPLANNING) && !walker.roams && !self.is_on_the_road(walker.track.on());
        let has_moved_off = |goal: &Tile| match self.has_way(player) {
            true => goal.steps_to(walker.goal) >= NEAR,
            false => goal.steps_to(walker.track.on()) > NEAR,
        };
        if let Some(goal) = self.meeting_point(other).filter(|goal| may_turn && has_moved_off(goal)) {
            self.make_for(player, goal);
        }
    }

    /// Ends a walk that has arrived or has lasted too long, and a stay that the avatar has wandered off from.
    fn take_stock(&mut self, player: usize) -> Outcome {
        let Player { stage, aim, .. } = self.players[player];
        let is_near = aim.is_some_and(|aim| self.distance(player, aim) <= NEAR);
        let is_safe = !self.is_on_the_road(self.body(player).track.on());
        let walker = self.body_mut(player);
        // They stop at different distances, so that they do not all stand on one tile.
        let short_by = if matches!(aim, Some(Aim::Player(_))) { 1 + player % 2 } else { player % 3 };
        let is_last_stretch = !walker.roams && walker.track.steps.len() <= short_by && walker.track.gone == 0;
        let stops = is_near && is_last_stretch && (is_safe || walker.track.steps.is_empty());
        if stops {
            walker.track.drop_plans();
        }
        match stage {
            Stage::Going if stops => {
                self.players[player].stage = Stage::There;
                self.record.errands += 1;
                return Outcome::ending(0.0);
            }
            Stage::Going if walker.spent + 1 >= PATIENCE => {
                self.give_up(player);
                return Outcome::CUT_SHORT;
            }
            Stage::Going => walker.spent += 1,
            Stage::There if walker.roams && !is_near => self.give_up(player),
            Stage::Free if walker.roams => walker.goal = walker.track.on(),
            Stage::There | Stage::Free | Stage::Absent => {}
        }
        Outcome::ONGOING
    }

    /// An avatar that has been knocked down goes on from the nearest door.
    pub(super) fn pick_up(&mut self, player: usize) {
        let at = self.body(player).track.on();
        let door = self.ground.doors.iter().copied().min_by_key(|door| door.steps_to(at)).unwrap_or(at);
        let walker = self.first_player() + player;
        self.walkers[walker].put(door, &self.ground);
        self.players[player].accidents += 1;
    }

    pub(super) fn set_presence(&mut self, agent: AgentId, is_present: bool) -> Result<()> {
        let player = self.player_of(agent).ok_or_else(|| Error::new("that agent is no player's avatar"))?;
        let place = player % self.places.len();
        self.players[player] = Player { stage: Stage::Absent, aim: None, accidents: 0 };
        let start = self.places[place].at;
        self.body_mut(player).track = Track::at(start);
        self.body_mut(player).venture = None;
        if is_present {
            self.set_out(player, Aim::Place((place + 1) % self.places.len()));
        }
        self.index_crowd();
        Ok(())
    }

    fn destination(&self, aim: Aim) -> Destination {
        match aim {
            Aim::Place(place) => Destination::Place(self.places[place].name.clone()),
            Aim::Player(other) => Destination::Company(self.agent_of(other)),
        }
    }

    pub(super) fn trips(&self, player: usize) -> Vec<Trip> {
        let trip = |aim| {
            let action = match aim {
                Aim::Place(place) => Choice::new(GAITS + place).into(),
                Aim::Player(other) => Action {
                    target: Some(SightingId(other as u32 + 1)),
                    ..Choice::new(GAITS + self.places.len()).into()
                },
            };
            Trip { to: self.destination(aim), action, distance: self.distance(player, aim) }
        };
        (0..self.places.len())
            .map(Aim::Place)
            .chain(self.other_players(player).map(Aim::Player))
            .map(trip)
            .collect()
    }

    pub(super) fn visit(&self, player: usize) -> Visit {
        let Player { stage, aim, accidents } = self.players[player];
        let at = aim.filter(|_| stage == Stage::There);
        let is_company = |&other: &usize| {
            let is_sought = at == Some(Aim::Player(other));
            let has_stopped = self.players[other].stage == Stage::There;
            is_sought || (at.is_some() && has_stopped && self.distance(player, Aim::Player(other)) <= NEAR)
        };
        let company =
            self.other_players(player).filter(is_company).map(|other| self.agent_of(other)).collect();
        Visit { at: at.map(|aim| self.destination(aim)), company, accidents }
    }

    /// A line on where the avatar is bound.
    pub(super) fn outing_in_words(&self, player: usize) -> String {
        let name = |other: usize| avatar_name(other as u32 + 1);
        match (self.players[player].stage, self.players[player].aim) {
            (Stage::Absent, _) => "It has no player, so it is not in the city.".to_owned(),
            (Stage::There, Some(Aim::Place(place))) => format!("Staying at {}.", self.places[place].name),
            (Stage::There, Some(Aim::Player(other))) => format!("Staying with {}.", name(other)),
            (_, Some(Aim::Place(place))) => format!("On the way to {}.", self.places[place].name),
            (_, Some(Aim::Player(other))) => format!("On the way to {}.", name(other)),
            (_, None) => "It has no destination.".to_owned(),
        }
    }
}
