//! One map for many agents: each one's weights and activations, stepped a batch at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dynamics::{Lanes, WIDE, fill_lane};
use super::map::{Map, is_sound};
use super::wiring::Wiring;
use crate::engine::{Error, Result, Seat};

/// It is also the stored form. The tables have a row for each member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bank {
    pub clamps: Vec<Option<f32>>,
    /// Shared, since they seldom change and history keeps many copies.
    weights: Arc<Vec<f32>>,
    activations: Vec<f32>,
    /// The activations of the tick before. They matter only within a tick.
    #[serde(skip)]
    earlier: Vec<f32>,
}

fn row(table: &[f32], width: usize, member: usize) -> &[f32] {
    &table[member * width..][..width]
}

pub fn reader(seat: &Seat) -> impl Fn(usize) -> Option<f32> + Copy {
    |sense| seat.senses.readings.get(sense)?.ordinal()
}

impl Bank {
    pub fn new(map: &Map) -> Self {
        Self {
            clamps: vec![None; map.len()],
            weights: Arc::default(),
            activations: Vec::new(),
            earlier: Vec::new(),
        }
    }

    pub fn grow(&mut self, map: &Map, members: usize) {
        Arc::make_mut(&mut self.weights).resize(members * map.links().len(), 0.0);
        self.activations.resize(members * map.len(), map.file.start);
        self.earlier.resize(members * map.len(), map.file.start);
    }

    /// Checks one that was read from a save, and makes it ready.
    pub fn restored(mut self, map: &Map, members: usize) -> Result<Self> {
        let sizes = [self.clamps.len(), self.weights.len(), self.activations.len()];
        let numbers = self
            .clamps
            .iter()
            .flatten()
            .chain(&*self.weights)
            .chain(&self.activations)
            .copied()
            .all(is_sound);
        let fits = sizes == [map.len(), members * map.links().len(), members * map.len()];
        Error::unless(numbers && fits, "the weights or activations do not fit their map")?;
        self.grow(map, members);
        Ok(self)
    }

    pub fn weights(&self, map: &Map, member: usize) -> &[f32] {
        row(&self.weights, map.links().len(), member)
    }

    pub fn weights_mut(&mut self, map: &Map, member: usize) -> &mut [f32] {
        &mut Arc::make_mut(&mut self.weights)[member * map.links().len()..][..map.links().len()]
    }

    pub fn activations(&self, map: &Map, member: usize) -> &[f32] {
        row(&self.activations, map.len(), member)
    }

    pub fn activations_mut(&mut self, map: &Map, member: usize) -> &mut [f32] {
        &mut self.activations[member * map.len()..][..map.len()]
    }

    pub fn earlier(&self, map: &Map, member: usize) -> &[f32] {
        row(&self.earlier, map.len(), member)
    }

    /// The activations that the last tick began from.
    pub fn began(&self, map: &Map, member: usize) -> Vec<f32> {
        if map.file.carry { self.earlier(map, member).into() } else { vec![map.file.start; map.len()] }
    }

    /// A bank for one member alone, as member 0.
    pub fn only(&self, map: &Map, member: usize) -> Self {
        let weights = Arc::new(self.weights(map, member).into());
        let activations = self.activations(map, member).to_vec();
        Self { clamps: self.clamps.clone(), weights, earlier: activations.clone(), activations }
    }

    /// The same bank for a map that has been edited. What is new starts as that map says.
    pub fn moved(&self, old: &Map, new: &Map, members: usize) -> Self {
        let was: Vec<Option<usize>> = new.names().map(|name| old.position(name)).collect();
        let of_concepts = |table: &[f32]| {
            let kept = |member, was: &Option<usize>| {
                was.map_or(new.file.start, |it| row(table, old.len(), member)[it])
            };
            (0..members).flat_map(|member| was.iter().map(move |was| kept(member, was))).collect()
        };
        let weight = |member: usize, link: usize| {
            let (from, to) = new.links()[link].ends();
            let was = was[from].zip(was[to]).and_then(|(from, to)| old.link(from, to));
            was.map_or_else(|| new.weight_at(link, 0.5), |was| self.weights(old, member)[was])
        };
        let weights =
            (0..members).flat_map(|member| (0..new.links().len()).map(move |link| weight(member, link)));
        Self {
            clamps: was.iter().map(|was| self.clamps[(*was)?]).collect(),
            weights: Arc::new(weights.collect()),
            activations: of_concepts(&self.activations),
            earlier: of_concepts(&self.earlier),
        }
    }

    /// Does a tick for each seat, and sets those of its action's controls that the map drives.
    pub fn step(&mut self, map: &Map, wiring: &Wiring, seats: &mut [&mut Seat]) {
        if seats.len() < WIDE / 8 {
            self.step_in::<1>(map, wiring, seats)
        } else {
            self.step_in::<WIDE>(map, wiring, seats)
        }
    }

    fn step_in<const L: usize>(&mut self, map: &Map, wiring: &Wiring, seats: &mut [&mut Seat]) {
        let mut lanes = Lanes::<L>::new(map);
        let width = map.len();
        for batch in seats.chunks_mut(L) {
            lanes.restart(map);
            for (lane, seat) in batch.iter().enumerate() {
                fill_lane(&mut lanes.weights, lane, self.weights(map, seat.member));
                if map.file.carry {
                    fill_lane(&mut lanes.now, lane, self.activations(map, seat.member));
                }
                wiring.fuzzify(map, reader(seat), &mut lanes, lane);
            }
            lanes.run(map, &self.clamps);
            for (lane, seat) in batch.iter_mut().enumerate() {
                let rows = self.activations[seat.member * width..]
                    .iter_mut()
                    .zip(&mut self.earlier[seat.member * width..]);
                rows.zip(&lanes.now)
                    .for_each(|((kept, earlier), now)| (*earlier, *kept) = (*kept, now[lane]));
                let Seat { senses, action, .. } = &mut **seat;
                let read = |sense: usize| senses.readings.get(sense)?.ordinal();
                wiring.defuzzify(map, read, |concept| lanes.now[concept][lane], &mut action.controls);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&**self.weights) + 2 * size_of_val(&*self.activations)
    }
}
