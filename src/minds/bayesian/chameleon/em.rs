//! Expectation-maximisation (Dempster, Laird and Rubin 1977) over whole lives.
//!
//! The forward and backward passes are scaled on each tick, so no life is too long for them. Attention is
//! a ratio of weights, which has no closed-form maximum. Its update is Hunter's (2004) minorisation, which
//! like the rest can never lower the likelihood.

use serde::{Deserialize, Serialize};

use super::super::lives::Life;
use super::super::spread::Spread;
use super::tables::{Layout, Tables, normalise};

/// No chance, and no weight against the greatest, falls below these. So no product underflows.
const LEAST_CHANCE: f32 = 1e-6;
const LEAST_WEIGHT: f32 = 1e-9;
/// When a result is put to use, each weight and each distribution counts this many examples of the average
/// case besides its own, so that nothing is ruled out for not having been seen.
const WEIGHT_PRIOR: f32 = 0.1;
const CHANCE_PRIOR: f32 = 0.5;

/// One run of EM, which can stop after any life.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub tables: Tables,
    /// `next` and `reflex` are expected counts, and `pull` is one once multiplied by the pull. `heed` and
    /// `salience` are the sums, over the ticks on which a row was on offer, of 1 over all the weight on offer.
    pub counts: Tables,
    /// Of the lives counted so far.
    pub log_likelihood: f64,
}

/// What the forward pass leaves for the backward one.
struct Forward {
    before: Spread,
    /// The chance of the external choice in each decision, over that of the whole choice.
    weight: Spread,
    pull: Spread,
    salience: Spread,
}

impl Fit {
    pub fn new(layout: &Layout, tables: Tables) -> Self {
        Self { tables, counts: Tables::zeros(layout), log_likelihood: 0.0 }
    }

    fn forward(&mut self, layout: &Layout, life: &Life, reaction: usize) -> Vec<Forward> {
        let mut belief = Spread::even(layout.decisions);
        let tick = |(values, choice): (&[u8], crate::engine::Choice)| {
            let (high, low) = layout.split(values);
            let (reflex, external) = layout.columns[choice.index()];
            let ones = (Spread::all(1.0), Spread::all(1.0));
            let (pull, salience) = external.map_or(ones, |it| self.tables.pulling(layout, low, it));
            let before = belief;
            let acting = pull.over(salience);
            let joint = self.tables.deciding(layout, before, high, reflex) * acting;
            let chance = joint.sum().max(1e-30);
            self.log_likelihood += f64::from(libm::logf(chance));
            belief = joint * (1.0 / chance);
            Forward { before, weight: acting * (1.0 / chance), pull, salience }
        };
        life.shifted(reaction).map(tick).collect()
    }

    /// The expectation step, for one life.
    pub fn count(&mut self, layout: &Layout, life: &Life, reaction: usize) {
        let forward = self.forward(layout, life, reaction);
        let Self { tables, counts, .. } = self;
        let decisions = layout.decisions;
        let mut later = Spread::all(1.0);
        let mut leaving = vec![Spread::default(); decisions];
        for ((values, choice), tick) in life.shifted(reaction).rev().zip(forward.iter().rev()) {
            let (high, low) = layout.split(values);
            let (reflex, external) = layout.columns[choice.index()];
            let mut posterior = Spread::default();
            leaving.fill(Spread::default());
            for (row, share) in tables.attention(layout, high) {
                let cell = row * layout.reflexes() + reflex;
                let arriving = later * tick.weight * tables.reflex[cell] * share;
                let mut attended = Spread::default();
                let next = tables.next[row * decisions..].iter().zip(&mut counts.next[row * decisions..]);
                for ((leaving, before), (&next, count)) in leaving.iter_mut().zip(tick.before.0).zip(next) {
                    let way = next * arriving;
                    *leaving += way;
                    *count += way * before;
                    attended += way * before;
                }
                counts.reflex[cell] += attended;
                counts.heed[row] += share / tables.heed[row].max(LEAST_WEIGHT);
                posterior += attended;
            }
            later = Spread::of(decisions, |before| leaving[before].sum());
            let Some(external) = external else { continue };
            let chosen = posterior.over(tick.pull);
            let offered = posterior.over(tick.salience);
            for row in layout.low.rows(low) {
                counts.pull[row * layout.external.len() + external] += chosen;
                counts.salience[row] += offered;
            }
        }
    }

    /// The maximisation step, after which it counts afresh. What was never on offer stays as it is.
    pub fn maximise(&mut self, layout: &Layout) {
        let Self { tables, counts, .. } = &mut *self;
        let all = Spread::of(layout.decisions, |_| 1.0);
        let floored = |chances: Spread, least: f32| chances.zip(all * least, f32::max);
        for (next, count) in tables.next.iter_mut().zip(&counts.next).filter(|(_, count)| count.sum() > 1e-20)
        {
            *next = floored(count.normalised(), LEAST_CHANCE);
        }
        let reflexes =
            tables.reflex.chunks_mut(layout.reflexes()).zip(counts.reflex.chunks(layout.reflexes()));
        for ((reflexes, counted), (heed, &offered)) in reflexes.zip(tables.heed.iter_mut().zip(&counts.heed))
        {
            if offered > 0.0 {
                *heed = Spread::total(counted).sum() / offered;
                reflexes.iter_mut().zip(counted).for_each(|(it, &count)| *it = floored(count, 1e-20));
                normalise(reflexes);
                reflexes.iter_mut().for_each(|it| *it = floored(*it, LEAST_CHANCE));
            }
        }
        for (cell, (pull, &count)) in tables.pull.iter_mut().zip(&counts.pull).enumerate() {
            let offered = counts.salience[cell / layout.external.len()];
            *pull = *pull
                * count.zip(offered, |count, offered| if offered > 1e-20 { count / offered } else { 1.0 });
        }
        rescale(tables, layout);
        self.counts = Tables::zeros(layout);
        self.log_likelihood = 0.0;
    }

    /// A last maximisation, in which each parameter is drawn toward the average case.
    pub fn smoothed(&self, layout: &Layout) -> Tables {
        let mut tables = self.tables.clone();
        let counts = &self.counts;
        let all = Spread::of(layout.decisions, |_| 1.0);
        for before in 0..layout.decisions {
            let cells = || (before..counts.next.len()).step_by(layout.decisions);
            let usual = (Spread::total(cells().map(|cell| &counts.next[cell])) + all * 0.01).normalised();
            cells()
                .for_each(|cell| tables.next[cell] = (counts.next[cell] + usual * CHANCE_PRIOR).normalised());
        }
        let attended = || counts.reflex.chunks(layout.reflexes()).map(|row| Spread::total(row).sum());
        let usual = counts.heed.iter().sum::<f32>() / attended().sum::<f32>().max(1e-20);
        let heed = |(attended, offered): (f32, &f32)| {
            (attended + WEIGHT_PRIOR) / (offered + WEIGHT_PRIOR * usual).max(1e-20)
        };
        tables.heed = attended().zip(&counts.heed).map(heed).collect();
        tables.reflex = chances(&counts.reflex, layout.reflexes(), all);

        let width = layout.external.len();
        let pulled: Vec<Spread> = self.tables.pull.iter().zip(&counts.pull).map(|(&a, &b)| a * b).collect();
        let usual = (Spread::total(&counts.salience) + all * 1e-6).over(Spread::total(&pulled) + all * 1e-6);
        tables.pull = chances(&pulled, width, all);
        for ((row, counted), &offered) in
            tables.pull.chunks_mut(width).zip(pulled.chunks(width)).zip(&counts.salience)
        {
            let salience = (Spread::total(counted) + all * WEIGHT_PRIOR).over(offered + usual * WEIGHT_PRIOR);
            row.iter_mut().for_each(|pull| *pull = *pull * salience);
        }
        rescale(&mut tables, layout);
        tables
    }
}

/// Turns rows of counts into chances. Each leans on the same row in all decisions together, and that on the
/// whole table.
fn chances(counts: &[Spread], width: usize, all: Spread) -> Vec<Spread> {
    let shares = |amounts: Vec<f32>| {
        let total: f32 = amounts.iter().sum();
        amounts.into_iter().map(|amount| amount / total).collect::<Vec<f32>>()
    };
    let column = |column: usize| Spread::total(counts[column..].iter().step_by(width)).sum() + 0.01;
    let overall = shares((0..width).map(column).collect());
    let mut chances = counts.to_vec();
    for row in chances.chunks_mut(width) {
        let pooled =
            shares(row.iter().zip(&overall).map(|(it, share)| it.sum() + CHANCE_PRIOR * share).collect());
        row.iter_mut().zip(pooled).for_each(|(it, share)| *it += all * (CHANCE_PRIOR * share));
        normalise(row);
    }
    chances
}

/// Makes the greatest weight 1, which changes no ratio.
fn rescale(tables: &mut Tables, layout: &Layout) {
    let most = tables.heed.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    tables.heed.iter_mut().for_each(|heed| *heed = (*heed / most).max(LEAST_WEIGHT));
    let most = tables.pull.iter().fold(Spread::default(), |most, &pull| most.zip(pull, f32::max));
    let least = Spread::of(layout.decisions, |_| LEAST_WEIGHT);
    tables.pull.iter_mut().for_each(|pull| *pull = pull.over(most).zip(least, f32::max));
    tables.sum_salience(layout);
}
