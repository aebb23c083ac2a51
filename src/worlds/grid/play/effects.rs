//! What each effect of a rule does.

use super::super::dice::Dice;
use super::super::rule::{Effect, Region, Selection};
use super::super::things::{Thing, Things};
use super::{Event, Passage, Play, Site, Verdict};
use crate::engine::{Compass, Tile};

impl<D: Dice> Play<'_, D> {
    /// Carries out a rule's effects in order. A `push`, `drop` or `spend` that fails leaves the rest undone.
    pub(super) fn apply(&mut self, agent: usize, rule: usize, mut site: Site) -> Passage {
        self.report.events.push((agent, Event::Applied(rule)));
        let mut passage = Passage::Free;
        for &effect in &self.game.rules[rule].effects {
            match effect {
                Effect::Pass => {}
                Effect::Block => passage = Passage::Barred,
                Effect::Push => {
                    let Some(beyond) = self.push(site) else {
                        self.report.events.push((agent, Event::PushFailed));
                        return Passage::Barred;
                    };
                    site.tile = beyond;
                }
                Effect::Take => {
                    let carried = &mut self.state.actors[agent].carried;
                    site.things
                        .iter()
                        .for_each(|thing| carried[thing.0] = carried[thing.0].saturating_add(1));
                    self.replace(&mut site, Things::NONE);
                }
                Effect::Remove => match site.other {
                    Some(other) => self.state.actors[other].is_present = false,
                    None => self.replace(&mut site, Things::NONE),
                },
                Effect::Become(thing) => self.replace(&mut site, thing.into()),
                Effect::Drop(things) | Effect::Spend(_, things)
                    if self.state.actors[agent].count(things) < effect.needs() =>
                {
                    self.report.events.push((agent, Event::Lacked));
                    return Passage::Barred;
                }
                Effect::Drop(things) => self.drop(agent, things, site.tile),
                Effect::Spend(count, things) => self.spend(agent, count, things),
                Effect::Move(way) => {
                    let actor = &self.state.actors[agent];
                    if actor.is_present && !self.report.has_ended {
                        self.try_move(agent, way.unwrap_or(actor.facing));
                    }
                }
                Effect::Teleport(region) => {
                    let entered = Some(site.tile).filter(|_| !site.things.is_empty());
                    self.teleport(agent, region, entered);
                    passage = Passage::Barred;
                }
                Effect::Face(way) => {
                    self.state.actors[agent].facing =
                        way.unwrap_or_else(|| Compass::STRAIGHT[self.dice.below(4)]);
                }
                Effect::Put(count, thing, region) => self.put(agent, Some(count), thing, region),
                Effect::Fill(region, thing) => self.put(agent, None, thing, region),
                Effect::RemoveEvery(selection) => self.replace_every(selection, Things::NONE),
                Effect::ChangeEvery(selection, thing) => self.replace_every(selection, thing.into()),
                Effect::Add(counter, amount) => {
                    let value = &mut self.state.counters[counter];
                    let most = self.game.legend.counters[counter].1;
                    *value = (i32::from(*value) + amount).clamp(0, most.into()) as u16;
                }
                Effect::Set(counter, value) => self.state.counters[counter] = value,
                Effect::Reward { first, last } => {
                    let earnings = &mut self.report.earnings[agent];
                    earnings.first += first;
                    earnings.last += last;
                    if !self.game.rules[rule].pays_for_time() {
                        earnings.merit += first;
                    }
                }
                Effect::End => self.report.has_ended = true,
                Effect::Win => self.conclude(agent, Verdict::Won),
                Effect::Lose => self.conclude(agent, Verdict::Lost),
            }
        }
        passage
    }

    fn conclude(&mut self, agent: usize, verdict: Verdict) {
        self.report.earnings[agent].verdict = Some(verdict);
        self.report.has_ended = true;
    }

    fn replace(&mut self, site: &mut Site, new: Things) {
        self.state.swap(site.tile, site.things, new);
        site.things = new;
    }

    /// Returns where the things went, if they could move.
    fn push(&mut self, site: Site) -> Option<Tile> {
        let board = self.board();
        let is_free = |&tile: &Tile| {
            board.is_open(tile) && !board.holds(tile, site.things) && board.state.actor_at(tile).is_none()
        };
        let beyond = board.beside(site.tile, site.heading).filter(is_free)?;
        self.state.swap(site.tile, site.things, Things::NONE);
        self.state.swap(beyond, Things::NONE, site.things);
        Some(beyond)
    }

    fn drop(&mut self, agent: usize, things: Things, tile: Tile) {
        let can_drop = |&thing: &Thing| {
            self.state.actors[agent].carried[thing.0] > 0 && !self.board().holds(tile, thing.into())
        };
        let found = things.iter().find(can_drop);
        if let Some(thing) = found {
            self.state.actors[agent].carried[thing.0] -= 1;
            self.state.swap(tile, Things::NONE, thing.into());
        }
    }

    fn spend(&mut self, agent: usize, mut count: u32, things: Things) {
        for thing in things.iter() {
            let carried = &mut self.state.actors[agent].carried[thing.0];
            let spent = count.min(*carried);
            *carried -= spent;
            count -= spent;
        }
    }

    /// The tiles of a region on which no other agent stands.
    fn tiles_of(&mut self, agent: usize, region: Region) -> Vec<Tile> {
        let board = self.board();
        let level = board.level();
        let mut tiles: Vec<Tile> = match (region, self.game.cast[agent]) {
            (Region::Things(things), _) => board.tiles_with(things).collect(),
            (Region::Floor, _) => level.fixed.tiles().filter(|&tile| board.is_floor(tile)).collect(),
            (Region::Anywhere, _) => level.fixed.tiles().filter(|&tile| board.is_open(tile)).collect(),
            (Region::Start, 0) => level.starts[0].clone(),
            (Region::Start, role) => {
                level.starts[role].get(self.game.rank(agent)).copied().into_iter().collect()
            }
        };
        let is_scan = matches!(region, Region::Floor | Region::Anywhere);
        let searched = if is_scan { level.tiles() } else { tiles.len() };
        self.report.tiles_searched = self.report.tiles_searched.saturating_add(searched);
        tiles.sort_unstable();
        tiles.dedup();
        tiles.retain(|&tile| self.state.actor_at(tile).is_none_or(|there| there == agent));
        tiles
    }

    /// Returns whether there was anywhere to go. A portal does not lead to itself, so `entered` is left out.
    pub(super) fn teleport(&mut self, agent: usize, region: Region, entered: Option<Tile>) -> bool {
        let mut tiles = self.tiles_of(agent, region);
        let named = if let Region::Things(things) = region { things } else { Things::NONE };
        let obstacles = self.game.properties.obstacles - named;
        tiles.retain(|&tile| Some(tile) != entered && !self.board().holds(tile, obstacles));
        let Some(tile) = self.dice.pick(&tiles) else { return false };
        let actor = &mut self.state.actors[agent];
        actor.at = tile;
        actor.is_present = true;
        true
    }

    /// Puts a thing on so many tiles of a region, or on all. They must hold no agent and nothing loose, besides
    /// what the region is named by.
    fn put(&mut self, agent: usize, count: Option<u32>, thing: Thing, region: Region) {
        let named = if let Region::Things(things) = region { things } else { Things::NONE };
        let mut tiles = self.tiles_of(agent, region);
        tiles.retain(|&tile| {
            (self.state.loose_at(tile) - named).is_empty()
                && !self.board().holds(tile, thing.into())
                && self.state.actor_at(tile).is_none()
        });
        if let Some(count) = count.map(|count| count as usize).filter(|&count| count < tiles.len()) {
            for index in 0..count {
                let drawn = index + self.dice.below(tiles.len() - index);
                tiles.swap(index, drawn);
            }
            tiles.truncate(count);
        }
        self.change_tiles(tiles, Things::NONE, thing.into());
    }

    fn replace_every(&mut self, selection: Selection, new: Things) {
        let tiles = self.board().selected(selection).collect();
        self.change_tiles(tiles, selection.things, new);
    }

    /// The same as a `swap` on each tile, but in one pass.
    fn change_tiles(&mut self, mut tiles: Vec<Tile>, old: Things, new: Things) {
        tiles.sort_unstable();
        let loose = &mut self.state.loose;
        loose.extend(tiles.iter().map(|&tile| (tile, Things::NONE)));
        loose.sort_by_key(|(tile, _)| *tile);
        loose.dedup_by_key(|(tile, _)| *tile);
        for (_, things) in loose.iter_mut().filter(|(tile, _)| tiles.binary_search(tile).is_ok()) {
            *things = (*things - old) | new;
        }
        loose.retain(|(_, things)| !things.is_empty());
    }
}
