//! What has happened in a run that a person may want to go back to.

use std::collections::VecDeque;

use crate::engine::{AgentId, Outcome, Simulation};
use crate::questions::{Counter, Counters, Gravity};

/// The log keeps the latest this many routine events, and as many others.
const MOST_KEPT: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Happening {
    /// The first tick on which it can be seen.
    pub tick: u64,
    pub news: News,
    pub gravity: Gravity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum News {
    /// In the world's own words.
    Told(&'static str),
    EpisodeOver(AgentId, Outcome),
}

/// Finds the events of each tick, by comparing the world's counters with those of the tick before.
#[derive(Clone, Debug, Default)]
pub struct Reporter {
    counters: Vec<Counter>,
    /// Those of the last tick.
    pub latest: Vec<Happening>,
}

impl Reporter {
    pub fn new(sim: &Simulation) -> Self {
        Self { counters: sim.world().ask(&Counters).unwrap_or_default(), latest: Vec::new() }
    }

    #[inline]
    pub fn note(&mut self, sim: &Simulation) {
        let tick = sim.tick();
        self.latest.clear();
        if !self.counters.is_empty() {
            let before =
                std::mem::replace(&mut self.counters, sim.world().ask(&Counters).unwrap_or_default());
            let risen = self.counters.iter().zip(before).filter(|(now, before)| now.count > before.count);
            self.latest.extend(risen.map(|(it, _)| Happening {
                tick,
                news: News::Told(it.news),
                gravity: it.gravity,
            }));
        }
        // A world's own words say more than that an episode is over.
        if let Some(made) =
            sim.decision(sim.subject()).filter(|made| made.outcome.done && self.latest.is_empty())
        {
            let news = News::EpisodeOver(sim.subject(), made.outcome);
            self.latest.push(Happening { tick, news, gravity: Gravity::Routine });
        }
    }

    pub fn milestones(&self) -> impl Iterator<Item = &'static str> {
        self.latest.iter().filter_map(|event| match (event.gravity, event.news) {
            (Gravity::Milestone, News::Told(text)) => Some(text),
            _ => None,
        })
    }
}

/// The events of one branch. Routine ones are kept apart, so that they cannot push out the others.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    routine: VecDeque<Happening>,
    notable: VecDeque<Happening>,
}

impl EventLog {
    /// Takes in the events of a tick, unless it has them already. History may be played in any order.
    #[inline]
    pub fn add(&mut self, events: &[Happening]) {
        for &event in events {
            let list = if event.gravity == Gravity::Routine { &mut self.routine } else { &mut self.notable };
            if list.back().is_none_or(|last| last.tick < event.tick) {
                list.push_back(event);
            } else {
                let end = list.partition_point(|known| known.tick <= event.tick);
                let mut same_tick = list.range(..end).rev().take_while(|known| known.tick == event.tick);
                if !same_tick.any(|known| known.news == event.news) {
                    list.insert(end, event);
                }
            }
            if list.len() > MOST_KEPT {
                list.pop_front();
            }
        }
    }

    pub fn until(&self, tick: u64) -> Self {
        let kept = |list: &VecDeque<Happening>| {
            list.iter().copied().take_while(|event| event.tick <= tick).collect()
        };
        Self { routine: kept(&self.routine), notable: kept(&self.notable) }
    }

    /// Oldest first.
    pub fn list(&self) -> Vec<Happening> {
        let mut all: Vec<Happening> = self.notable.iter().chain(&self.routine).copied().collect();
        all.sort_by_key(|event| event.tick);
        all
    }
}
