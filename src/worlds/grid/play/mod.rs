//! Plays one step by the rules.
//!
//! The agents act in their order, and then the `each step` and `when` rules run, once each. Only `move` sets off other
//! rules. Those are `on` rules, which cannot hold a `move`, so a step always ends.

mod effects;

use super::actions::Motion;
use super::dice::Dice;
use super::game::Game;
use super::rule::{Condition, Reach, Region, Target, Trigger};
use super::state::{Board, State};
use super::things::Things;
use crate::engine::params::params;
use crate::engine::{Compass, Error, Result, Tile};

pub const MOST_STEPS: u32 = 100_000_000;

params! {
    pub struct GridParams {
        /// An episode is cut short after this many steps. Unless set, it is twice the tiles of the largest map, and
        /// at least 100.
        step_limit: u32 = 100, 1..=MOST_STEPS;
        /// The chance that a player's move goes to the left or the right of the chosen direction.
        slip: f32 = 0.0, 0.0..=1.0;
        /// The reward that a player loses on every step.
        step_cost: f32 = 0.0, 0.0..=1e6;
        /// Which of the maps each episode uses, counted from 1. With 0 it draws one at random.
        level: u32 = 0, 0..=10_000;
    }
}

/// Something that happened to an agent, kept to be explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Slipped(Compass),
    Applied(usize),
    /// By the edge, a fence or an obstacle, with no rule for it.
    Stopped,
    Met(usize),
    PushFailed,
    /// It was to drop or spend more than it has.
    Lacked,
}

/// What a step gave one agent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Earnings {
    /// The reward before the first step of an episode, and at its step limit.
    first: f32,
    last: f32,
    /// The reward from the rules that do not merely pay for time, and what `win` or `lose` has said.
    merit: f32,
    verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Won,
    Lost,
}

impl Earnings {
    /// `progress` is the share of the step limit that has been used.
    pub fn reward(self, progress: f32) -> f32 {
        self.first + (self.last - self.first) * progress
    }

    pub fn fades(self) -> bool {
        self.first != self.last
    }

    /// Whether an episode that ends on this step is a success.
    pub fn is_success(self) -> bool {
        self.verdict.map_or(self.merit > 0.0, |verdict| verdict == Verdict::Won)
    }
}

/// What came of a step. Its buffers are reused.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub earnings: Vec<Earnings>,
    pub events: Vec<(usize, Event)>,
    pub has_ended: bool,
    /// A running count, by which the solver bounds its work.
    pub tiles_searched: usize,
}

/// What a rule is being applied to.
#[derive(Clone, Copy)]
struct Site {
    tile: Tile,
    things: Things,
    other: Option<usize>,
    /// The way that a push would go.
    heading: Compass,
}

/// Whether the move that a rule interrupted goes on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passage {
    Free,
    Barred,
}

pub struct Play<'a, D> {
    pub game: &'a Game,
    pub params: &'a GridParams,
    pub state: &'a mut State,
    pub report: &'a mut Report,
    pub dice: &'a mut D,
}

impl<D: Dice> Play<'_, D> {
    fn board(&self) -> Board<'_> {
        Board { game: self.game, state: self.state }
    }

    /// Sets up an episode. Agents that neither the map nor an `at start` rule places start on random floor.
    pub fn begin(&mut self) -> Result<()> {
        let game = self.game;
        let level = match (self.params.level as usize).checked_sub(1) {
            Some(chosen) => chosen.min(game.levels.len() - 1),
            None if game.levels.len() == 1 => 0,
            None => self.dice.below(game.levels.len()),
        };
        self.state.reset(game, level);
        self.report.has_ended = false;
        self.report.earnings.resize(game.cast.len(), Earnings::default());
        for agent in 0..game.cast.len() {
            self.teleport(agent, Region::Start, None);
        }
        for agent in 0..game.cast.len() {
            self.apply_each(agent, &game.conduct(agent).at_start);
        }
        for agent in 0..game.cast.len() {
            if !self.state.actors[agent].is_present && !self.teleport(agent, Region::Floor, None) {
                let name = game.agent_name(agent);
                return Err(Error::new(format!("there is no floor for `{name}` to start on; mark a start")));
            }
        }
        Ok(())
    }

    /// `choice` gives each agent's action.
    #[inline]
    pub fn step(&mut self, choice: impl Fn(usize) -> usize) {
        let game = self.game;
        self.report.earnings.clear();
        self.report.earnings.resize(game.cast.len(), Earnings::default());
        self.report.events.clear();
        self.report.has_ended = false;
        for agent in 0..game.cast.len() {
            if self.state.actors[agent].is_present && !self.report.has_ended {
                self.act(agent, choice(agent));
            }
        }
        let mut has_players = false;
        for agent in 0..game.cast.len() {
            if self.state.actors[agent].is_present {
                self.finish(agent);
                has_players |= game.conduct(agent).is_player;
            }
        }
        self.report.has_ended |= !has_players;
    }

    fn finish(&mut self, agent: usize) {
        let conduct = self.game.conduct(agent);
        self.apply_each(agent, &conduct.each_step);
        for (bit, &rule) in conduct.when.iter().enumerate() {
            if self.report.has_ended {
                break;
            }
            let mut holds = self.fits(agent, rule);
            if holds && self.state.actors[agent].held >> bit & 1 == 0 {
                self.apply(agent, rule, self.underfoot(agent));
                holds = self.fits(agent, rule);
            }
            let held = &mut self.state.actors[agent].held;
            *held = *held & !(1 << bit) | u64::from(holds) << bit;
        }
        let earnings = &mut self.report.earnings[agent];
        if conduct.is_player {
            earnings.first -= self.params.step_cost;
            earnings.last -= self.params.step_cost;
        }
    }

    fn underfoot(&self, agent: usize) -> Site {
        let actor = &self.state.actors[agent];
        Site { tile: actor.at, things: Things::NONE, other: None, heading: actor.facing }
    }

    fn apply_each(&mut self, agent: usize, rules: &[usize]) {
        for &rule in rules {
            if !self.report.has_ended && self.fits(agent, rule) {
                self.apply(agent, rule, self.underfoot(agent));
            }
        }
    }

    fn act(&mut self, agent: usize, choice: usize) {
        let conduct = self.game.conduct(agent);
        let Some(action) = conduct.actions.get(choice) else { return };
        for &rule in &action.rules {
            if let Some(site) = self.site_of_action(agent, rule).filter(|_| self.fits(agent, rule)) {
                match self.apply(agent, rule, site) {
                    Passage::Free => break,
                    Passage::Barred => return,
                }
            }
        }
        let facing = &mut self.state.actors[agent].facing;
        let chosen = match action.motion {
            Motion::Toward(way) => way,
            Motion::Forward => *facing,
            Motion::Left => return *facing = facing.left(),
            Motion::Right => return *facing = facing.right(),
            Motion::None => return,
        };
        if conduct.faces && Compass::STRAIGHT.contains(&chosen) {
            *facing = chosen;
        }
        let mut way = chosen;
        if conduct.is_player && self.params.slip > 0.0 && self.dice.chance(self.params.slip) {
            way = [chosen.left(), chosen.right()][self.dice.below(2)];
            self.report.events.push((agent, Event::Slipped(way)));
        }
        self.try_move(agent, way);
    }

    /// What a `do` rule would work on, if that is there.
    fn site_of_action(&self, agent: usize, rule: usize) -> Option<Site> {
        let here = self.underfoot(agent);
        let Trigger::Do { beside: Some((reach, target)), .. } = self.game.rules[rule].trigger else {
            return Some(here);
        };
        let board = self.board();
        let tile =
            if reach == Reach::Ahead { board.beside(here.tile, here.heading) } else { Some(here.tile) };
        let Some(tile) = tile else { return (target == Target::Edge).then_some(here) };
        let other = self.state.actor_at(tile).filter(|&other| other != agent);
        let site = Site { tile, other, ..here };
        match target {
            Target::Things(wanted) => {
                let things = board.things(tile)? & wanted;
                (!things.is_empty()).then_some(Site { things, other: None, ..site })
            }
            Target::Floor => (board.is_floor(tile) && other.is_none()).then_some(site),
            Target::Role(role) => other.filter(|&other| self.game.cast[other] == role).map(|_| site),
            Target::Edge => None,
        }
    }

    fn try_move(&mut self, agent: usize, heading: Compass) {
        let here = Site { heading, ..self.underfoot(agent) };
        let Some(tile) = self.board().beside(here.tile, heading) else {
            if self.apply_first(agent, Target::Edge, here).is_none() {
                self.report.events.push((agent, Event::Stopped));
            }
            return;
        };
        if let Some(other) = self.state.actor_at(tile) {
            return self.meet(agent, other);
        }
        if self.enter(agent, Site { tile, ..here }) == Passage::Free {
            self.state.actors[agent].at = tile;
        }
    }

    /// Applies the first rule that fits each thing on a tile. Obstacles come first, so that what lies under a box is
    /// not reached unless the box gives way.
    fn enter(&mut self, agent: usize, site: Site) -> Passage {
        let game = self.game;
        let conduct = game.conduct(agent);
        let things = self.board().things(site.tile).unwrap_or_default();
        let obstacles = things & game.properties.obstacles;
        for mut left in [obstacles, things - obstacles].into_iter().filter(|layer| !layer.is_empty()) {
            for &rule in &conduct.on {
                let things = game.rules[rule].things() & left;
                if !things.is_empty() && self.fits(agent, rule) {
                    left = left - things;
                    if self.apply(agent, rule, Site { things, ..site }) == Passage::Barred {
                        return Passage::Barred;
                    }
                }
            }
            if !conduct.is_player && left.overlaps(obstacles) {
                self.report.events.push((agent, Event::Stopped));
                return Passage::Barred;
            }
        }
        if (things - game.legend.regions).is_empty() {
            return self.apply_first(agent, Target::Floor, site).unwrap_or(Passage::Free);
        }
        Passage::Free
    }

    /// The mover stays where it is. The rules of both apply, once in a step, whichever of them moved.
    fn meet(&mut self, agent: usize, other: usize) {
        if self.report.events.contains(&(agent, Event::Met(other))) {
            return;
        }
        for (own, met) in [(agent, other), (other, agent)] {
            self.report.events.push((own, Event::Met(met)));
            if self.state.actors[own].is_present {
                let site = Site { other: Some(met), ..self.underfoot(own) };
                self.apply_first(own, Target::Role(self.game.cast[met]), site);
            }
        }
    }

    fn apply_first(&mut self, agent: usize, target: Target, site: Site) -> Option<Passage> {
        let game = self.game;
        let mut rules = game.conduct(agent).on.iter().copied();
        let rule = rules.find(|&rule| game.rules[rule].target() == Some(target) && self.fits(agent, rule))?;
        Some(self.apply(agent, rule, site))
    }

    #[inline]
    fn fits(&mut self, agent: usize, rule: usize) -> bool {
        self.game.rules[rule].conditions.iter().all(|condition| self.holds(agent, condition))
    }

    fn holds(&mut self, agent: usize, condition: &Condition) -> bool {
        let actor = &self.state.actors[agent];
        let board = self.board();
        match *condition {
            Condition::Has(count, things) => actor.count(things) >= count,
            Condition::At(things) => actor.is_present && board.holds(actor.at, things),
            Condition::Some(selection) => board.selected(selection).next().is_some(),
            Condition::Every { things, on } => board.tiles_with(things).all(|tile| board.holds(tile, on)),
            Condition::Counter { counter, is, value } => self.state.counters[counter].cmp(&value) == is,
            Condition::Chance(probability) => self.dice.chance(probability),
            Condition::Not(ref denied) => !self.holds(agent, denied),
        }
    }
}
