//! What it keeps of a mentor's moves, when it starts a round of EM, and how a result joins the running model.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::lives::{LONGEST, Life};
use super::super::stimuli::Bins;
use super::attention::urges_borne_out;
use super::gas::Growth;
use super::round::Round;
use super::tables::Tables;
use super::{Chameleon, Model};
use crate::engine::{Choice, MAX_COUNT, Point, Role, Stream};

/// While a mentor drives, a round starts once there are this many new decisions, and half as many again as
/// the last round had. So all the rounds together cost a fixed multiple of the last.
const FEWEST_NEW: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lesson {
    /// Oldest first.
    lives: VecDeque<Arc<Life>>,
    /// Whether the next move goes on with the last life.
    pub is_open: bool,
    /// Whether the decisions came from a recording, so that no game is waiting.
    pub is_recorded: bool,
    pub shown: u64,
    /// The decisions since the last round began.
    pub new: usize,
}

impl Lesson {
    pub fn kept(&self) -> usize {
        self.lives.iter().map(|life| life.len()).sum()
    }

    pub fn add(&mut self, codes: &[u8], choice: Choice, place: Option<Point>, memory: usize) {
        if !self.is_open || self.lives.back().is_none_or(|life| life.len() >= LONGEST) {
            let mut kept = self.kept();
            while kept > memory {
                kept -= self.lives.pop_front().map_or(kept, |life| life.len());
            }
            self.lives.push_back(Arc::default());
        }
        self.lives.back_mut().into_iter().for_each(|life| Arc::make_mut(life).push(codes, choice, place));
        self.is_open = true;
        self.shown += 1;
        self.new = self.new.saturating_add(1);
    }

    pub fn fits(&self, role: &Role) -> bool {
        (self.kept() as u64..=MAX_COUNT).contains(&self.shown)
            && self.lives.iter().all(|life| life.len() > 0 && life.fits(role, role.senses.len()))
    }

    pub fn bytes(&self) -> usize {
        8 * self.lives.len() + self.lives.back().map_or(0, |life| life.codes.len() + 10 * life.len())
    }
}

impl Chameleon {
    pub(super) fn growth(&self) -> Growth {
        Growth { kind: self.params.gas, tolerance: self.params.gas_tolerance, drain: self.params.gas_drain }
    }

    pub(super) fn regrow(&mut self) {
        let growth = self.growth();
        let gas = &mut self.state.gas;
        *gas = Default::default();
        self.state.lesson.lives.iter().flat_map(|life| &life.places).for_each(|&at| gas.take(at, growth));
    }

    pub(super) fn is_round_due(&self) -> bool {
        let lesson = &self.state.lesson;
        lesson.new >= FEWEST_NEW && lesson.new.saturating_mul(3) >= lesson.kept()
    }

    /// The bins are fitted anew until it has forgotten something, since after that the running model has
    /// knowledge to keep that is in the terms of the old ones.
    pub(super) fn begin_round(&mut self) {
        let state = &mut self.state;
        let layout = &self.layouts.whole;
        let lives = || state.lesson.lives.iter().rev().map(|life| &**life);
        let bins = match &state.model {
            Some(model) if state.lesson.shown > state.lesson.kept() as u64 => model.bins.clone(),
            _ => Bins::fitted(&self.role, self.params.bins, lives()),
        };
        let as_stimuli = |life: &Life| {
            let mut codes = Vec::with_capacity(life.len() * layout.width());
            for decision in 0..life.len() {
                layout.read(&bins, life.row(decision), &state.gas.bearings(life.place(decision)), &mut codes);
            }
            Life { codes, choices: life.choices.clone(), places: Vec::new() }
        };
        let lives: Vec<Life> = lives().map(as_stimuli).collect();
        let random = || Arc::new(Tables::random(layout, &mut Stream::new(0, 0)));
        let start = state.model.as_ref().map_or_else(random, |model| Arc::clone(&model.tables));
        let reactions = [self.params.quickest, self.params.slowest].map(|ticks| ticks as usize);
        state.round = (!lives.is_empty()).then(|| Round::new(&self.layouts, bins, lives, reactions, start));
        state.lesson.new = 0;
    }

    /// Works through about so many decisions of the round in hand.
    pub(super) fn work(&mut self, mut effort: usize) {
        while let Some(round) = self.state.round.as_mut().filter(|_| effort > 0) {
            let (work, result) = round.advance(&self.layouts, self.params.tolerance);
            effort = effort.saturating_sub(work);
            if let Some((tables, round)) = result.and_then(|tables| Some((tables, self.state.round.take()?)))
            {
                self.merge(tables, round);
            }
        }
    }

    /// The result stands for the decisions that it was fitted to, and the running model for those that have
    /// been forgotten, up to as many again.
    fn merge(&mut self, mut tables: Tables, round: Round) {
        let decisions = round.decisions();
        let state = &mut self.state;
        let forgotten = (state.lesson.shown - state.lesson.kept() as u64).min(decisions as u64) as f32;
        if let Some(running) = &state.model {
            tables.merge(&running.tables, forgotten / (forgotten + decisions as f32));
        }
        state.least_gain = state.least_gain.into_iter().chain(round.findings.least_gain()).reduce(f64::min);
        let focused = tables.focused(&self.layouts.whole, self.params.focus);
        let reaction = round.findings.reaction();
        let borne_out =
            Some(urges_borne_out(&self.role, &self.layouts.whole, &focused, &round.lives, reaction));
        let Round { bins, findings, .. } = round;
        state.model =
            Some(Arc::new(Model { tables: Arc::new(tables), focused, bins, findings, decisions, borne_out }));
    }
}
