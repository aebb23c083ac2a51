//! The mind: some maps for each member of a group, and for each its beliefs and its strategy.

mod causes;
mod editing;
mod explain;
mod reflection;
mod settings;
mod spawning;
mod stored;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use editing::CurrentMaps;
use serde::{Deserialize, Serialize};
use settings::Fixed;
pub use stored::{KIND, restore};

use super::bank::{Bank, Members};
use super::batch::settle_all;
use super::design::{self, Design, Wired};
use super::imagination::{Outlook, imagine};
use super::learning::{Example, FcmParams, Learner, Student};
use super::map::Map;
use super::observer::{Forecaster, Observer};
use crate::engine::{
    Alone, By, Choice, Future, JOB, Metric, Metrics, Mind, Mode, Param, Params, Probes, Query, Reflexes,
    Result, Role, Seat, Storage, Stored, Threads, Total, capabilities, intern,
};
use crate::questions::{IsAuthored, Reshaped};

/// What the metric of a concept is said to be. A report knows such metrics by it.
pub const ACTIVATION: &str = "the activation of this concept";

const METRICS: [Metric; 3] = [
    Metric::new("prediction_error", "mean error of its forecasts over the last 500 ticks")
        .against("prediction_error_unlearned"),
    Metric::new("prediction_error_unlearned", "the same for the average prototype").unplotted(),
    Metric::new("prediction_error_last_tick", "the same for \"as on the tick before\"").unplotted(),
];

/// What a member holds if it watches others, or has been driven. With a stored observer, it is the stored form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Thinker<O = Observer> {
    observer: O,
    strategy: usize,
    /// The ticks until it imagines again.
    rests: u32,
    futures: Vec<Future>,
    /// How far those were played, unless it was just to the horizon.
    #[serde(default)]
    raced: Option<Race>,
    /// For each of its own maps, the covariance that least squares keeps.
    #[serde(rename = "doubts")]
    covariances: Vec<Vec<f32>>,
}

impl<O> Thinker<O> {
    /// A copy with another observer.
    fn with<N>(&self, observer: N) -> Thinker<N> {
        let Self { strategy, rests, raced, .. } = *self;
        Thinker {
            observer,
            strategy,
            rests,
            raced,
            futures: self.futures.clone(),
            covariances: self.covariances.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Race {
    ticks: u32,
    /// Whether a strategy finished the task.
    is_won: bool,
}

#[derive(Clone)]
pub struct Fcm {
    design: Arc<Design>,
    metrics: Arc<[Metric]>,
    params: FcmParams,
    fixed: Fixed,
    banks: Vec<Bank>,
    /// Whether each member has drawn its traits, which it does at its first decision.
    born: Vec<bool>,
    thinkers: BTreeMap<usize, Thinker>,
}

fn metrics(design: &Design) -> Arc<[Metric]> {
    let concepts =
        design.maps.iter().filter(|_| design.plan.is_measured()).flat_map(|wired| wired.map.names());
    let forecasts = METRICS.into_iter().filter(|_| design.watches.is_some());
    forecasts.chain(concepts.map(|name| Metric::new(intern(name), ACTIVATION))).collect()
}

impl Fcm {
    pub fn new(design: Design) -> Self {
        let banks = design.maps.iter().map(|wired| Bank::new(&wired.map)).collect();
        Self {
            metrics: metrics(&design),
            design: Arc::new(design),
            params: FcmParams::default(),
            fixed: Fixed::default(),
            banks,
            born: Vec::new(),
            thinkers: BTreeMap::new(),
        }
    }

    fn is_born(&self, member: usize) -> bool {
        self.born.get(member) == Some(&true)
    }

    /// Its maps with their banks, once it has begun.
    fn running(&self, member: usize) -> impl Iterator<Item = (&Bank, &Map)> {
        let maps = self.design.maps.iter().map(|wired| &*wired.map);
        self.banks.iter().zip(maps).filter(move |_| self.is_born(member))
    }

    fn activation(&self, member: usize, concept: &str) -> Option<f32> {
        self.running(member)
            .find_map(|(bank, map)| Some(bank.activations(map, member)[map.position(concept)?]))
    }

    fn strategy(&self, member: usize) -> usize {
        self.fixed.strategy.or_else(|| Some(self.thinkers.get(&member)?.strategy)).unwrap_or(0)
    }

    /// Learns from what it sees, and now and then imagines.
    fn reflect(&mut self, seat: &mut Seat) {
        let thinker = self.thinkers.entry(seat.member).or_default();
        thinker.observer.observe(&self.design, &self.params, seat);
        if self.design.imagined.is_none() || self.fixed.strategy.is_some() {
            thinker.rests = 0;
            thinker.futures = Vec::new();
        } else if thinker.rests == 0 {
            let Outlook { futures, ticks, is_finished } =
                imagine(&self.design, &self.params, &thinker.observer, &self.banks, seat);
            thinker.futures = futures;
            thinker.raced =
                (is_finished || ticks > self.params.horizon).then_some(Race { ticks, is_won: is_finished });
            // A tie keeps the strategy that it has.
            let score =
                |strategy: usize| thinker.futures.get(strategy).map_or(f32::MIN, |future| future.score);
            let better = |best: usize, other: usize| if score(other) > score(best) { other } else { best };
            thinker.strategy = (0..thinker.futures.len()).fold(thinker.strategy, better);
            thinker
                .futures
                .iter_mut()
                .enumerate()
                .for_each(|(index, future)| future.chosen = index == thinker.strategy);
            // It follows a long race for half its length, so that racing costs no more a tick than a short look.
            let committed = thinker.raced.map_or(0, |race| race.ticks / 2);
            thinker.rests = self.params.imagine_every.max(committed) - 1;
        } else {
            thinker.rests -= 1;
        }
    }

    /// The seats must be those of neighbouring members, in order.
    fn think(&mut self, seats: &mut [Seat]) {
        let Some(first) = seats.first().map(|seat| seat.member) else { return };
        let design = Arc::clone(&self.design);
        self.spawn(seats);
        if design.watches.is_some() {
            seats.iter_mut().for_each(|seat| self.reflect(seat));
        }
        // Each member may follow another strategy, and so be wired in another way.
        let size = if design.strategies.len() > 1 { 1 } else { JOB };
        let strategies: Vec<usize> =
            (first..first + seats.len()).step_by(size).map(|it| self.strategy(it)).collect();
        let threads = Threads::for_agents(seats.len());
        let banks = self.banks.iter_mut().zip(&design.maps);
        let mut banks: Vec<_> = banks.map(|(bank, wired)| bank.split(&wired.map, first, size)).collect();
        let jobs = seats.chunks_mut(size).zip(strategies).map(move |(seats, strategy)| {
            (seats, strategy, banks.iter_mut().filter_map(Iterator::next).collect::<Vec<Members<'_>>>())
        });
        let outputs = design::control_count(&design.role);
        let to_explain = threads.map(jobs, |(seats, strategy, banks)| {
            for seat in seats.iter_mut() {
                seat.action.choose(Choice::default());
                seat.action.controls.resize(outputs, 0.0);
            }
            for (mut members, wired) in banks.into_iter().zip(&design.maps) {
                members.step(&wired.map, &wired.wirings[strategy], seats);
            }
            if seats.iter().any(|seat| seat.why.is_some()) {
                return Some(seats);
            }
            settle_all(&design.role, seats);
            None
        });
        for seats in to_explain.into_iter().flatten() {
            seats.iter_mut().for_each(|seat| self.explain(seat));
            settle_all(&design.role, seats);
        }
    }

    /// Whether the member's next decision depends on those that it watches.
    fn is_about_to_imagine(&self, member: usize) -> bool {
        let is_rested = self.thinkers.get(&member).is_none_or(|thinker| thinker.rests == 0);
        self.design.imagined.is_some() && self.fixed.strategy.is_none() && is_rested
    }

    /// A mind for one member alone, as member 0.
    fn alone(&self, member: usize, observer: impl FnOnce(&Observer) -> Observer) -> Box<dyn Mind> {
        let is_born = self.is_born(member);
        let bank = |(bank, wired): (&Bank, &Wired)| {
            if is_born { bank.only(&wired.map, member) } else { bank.emptied() }
        };
        let thinker = self.thinkers.get(&member).map(|it| (0, it.with(observer(&it.observer))));
        Box::new(Self {
            design: Arc::clone(&self.design),
            metrics: Arc::clone(&self.metrics),
            params: self.params.clone(),
            fixed: self.fixed.clone(),
            banks: self.banks.iter().zip(&self.design.maps).map(bank).collect(),
            born: is_born.then_some(true).into_iter().collect(),
            thinkers: thinker.into_iter().collect(),
        })
    }

    /// Learns its own maps, so that they would have done what the driver did.
    fn imitate(&mut self, seat: &mut Seat) {
        let design = Arc::clone(&self.design);
        let strategy = self.strategy(seat.member);
        let member = seat.member;
        let chosen = design.role.choices().map(|choice| f32::from(choice == seat.action.choice));
        let did: Vec<f32> = if design.role.controls.is_empty() {
            chosen.collect()
        } else {
            design.role.controls_of(&seat.action).into()
        };
        if did.is_empty() {
            return;
        }
        let covariances = &mut self.thinkers.entry(member).or_default().covariances;
        covariances.resize(design.maps.len(), Vec::new());
        let read = |sense: usize| seat.senses.readings.get(sense)?.ordinal();
        let mut changes = Vec::new();
        for ((bank, wired), covariance) in self.banks.iter_mut().zip(&design.maps).zip(covariances) {
            let map = &*wired.map;
            let clamps = bank.clamps.clone();
            let old = bank.weights(&wired.map, member).to_vec();
            let began = bank.began(map, member);
            let example = Example {
                map,
                wiring: &wired.wirings[strategy],
                clamps: &clamps,
                began: Some(&began),
                read: &read,
                did: &did,
            };
            Student::new(map).learn(
                &self.params,
                &example,
                bank.weights_mut(map, member),
                covariance,
                &mut seat.stream,
            );
            if seat.why.is_some() {
                let new = bank.weights(map, member);
                changes.extend(map.free.iter().map(|&(link, _)| (map.link_name(link), old[link], new[link])));
            }
        }
        if let Some(why) = &mut seat.why {
            explain::imitation(why, self.params.learner, changes);
        }
    }
}

impl super::Plan {
    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        Ok(Box::new(Fcm::new(Design::new(self, role)?)))
    }
}

impl Mind for Fcm {
    capabilities!(Metrics, Probes, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.think(std::slice::from_mut(seat));
    }

    fn decide_all(&mut self, seats: &mut [Seat]) {
        self.think(seats);
    }

    fn learn_all(&mut self, seats: &mut [Seat]) {
        for driven in Threads::for_agents(seats.len()).positions(seats, |seat| seat.by != By::Mind) {
            self.learn(&mut seats[driven]);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.by != By::Mind && seat.mode != Mode::Frozen && self.params.learner != Learner::Off {
            self.imitate(seat);
        }
    }

    fn interrupt(&mut self, member: usize) {
        if let Some(thinker) = self.thinkers.get_mut(&member) {
            thinker.observer.look_away(&self.design);
            thinker.rests = 0;
        }
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|IsAuthored| Some(true));
        query.answer(|&Alone(member)| Some(self.alone(member, Observer::clone)));
        query.answer(|&Reflexes(member)| {
            (!self.is_about_to_imagine(member)).then(|| self.alone(member, |_| Observer::default()))
        });
        query.answer(|Reshaped(edit)| Some(self.edited(edit)));
        query.answer(|&CurrentMaps(member)| Some(self.current_maps(member)));
    }

    fn bytes(&self) -> usize {
        let thinkers = self.thinkers.values().map(|thinker| thinker.observer.bytes() + 4096);
        size_of::<Self>()
            + self.born.len()
            + self.banks.iter().map(Bank::bytes).chain(thinkers).sum::<usize>()
    }
}

fn forecaster_of(metric: &str) -> Option<Forecaster> {
    let forecasters = [Forecaster::Beliefs, Forecaster::AveragePrototype, Forecaster::LastTick];
    METRICS.iter().zip(forecasters).find(|(known, _)| known.name == metric).map(|(_, forecaster)| forecaster)
}

impl Metrics for Fcm {
    fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    fn metric(&self, name: &str) -> Option<f64> {
        if let Some(activation) = self.activation(0, name).filter(|_| self.design.plan.is_measured()) {
            // By way of its digits, so that 0.1 is not shown as 0.10000000149.
            return activation.to_string().parse().ok();
        }
        self.thinkers.values().next()?.observer.error(forecaster_of(name)?)
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        let forecaster = forecaster_of(name).filter(|_| !self.design.plan.is_measured())?;
        Some(self.thinkers.values().next().map(|it| it.observer.total_error(forecaster)).unwrap_or_default())
    }
}

impl Probes for Fcm {
    fn probes(&self) -> Vec<String> {
        let maps = || self.design.maps.iter().map(|wired| &wired.map);
        let weights =
            maps().flat_map(|map| (0..map.links().len()).map(|link| settings::weight_name(map, link)));
        let own = ["surprised", "strategy"].into_iter().filter(|_| self.design.watches.is_some());
        maps().flat_map(|map| map.names()).chain(own).map(String::from).chain(weights).collect()
    }

    fn probe(&self, member: usize, name: &str) -> Option<f64> {
        let weight = |(bank, map): (&Bank, &Map)| {
            Some(bank.weights(map, member)[map.link_named(name.strip_prefix(settings::WEIGHT)?)?])
        };
        let in_maps = self.activation(member, name).or_else(|| self.running(member).find_map(weight));
        in_maps.map(f64::from).or_else(|| match name {
            "surprised" => Some(self.thinkers.get(&member)?.observer.surprised as f64),
            "strategy" => Some(self.strategy(member) as f64),
            _ => None,
        })
    }
}

impl Params for Fcm {
    fn list(&self) -> Vec<Param> {
        self.list_settings()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.change_setting(name, value)
    }
}

impl Storage for Fcm {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
