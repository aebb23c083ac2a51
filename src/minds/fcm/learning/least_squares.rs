//! Recursive least squares on the free weights, linearised through the whole tick's iterations.
//!
//! The slopes are finite differences, one weight to a lane. That costs no more than working them out,
//! and holds for every rule, way of combining and curve.

use super::super::map::Map;
use super::{Example, FcmParams, Student};

pub const LANES: usize = 4;
/// The nudge to a weight, as a share of its bounds.
pub const NUDGE: f32 = 0.01;
/// This share of an error is put down to the map being curved, so that a large one causes no leap.
const CURVATURE: f32 = 0.5;

#[derive(Default)]
pub struct Scratch {
    pub forecast: Vec<f32>,
    nudged: Vec<f32>,
    /// For each free weight, the slope of each control.
    pub slopes: Vec<f32>,
    gain: Vec<f32>,
    moved: Vec<f32>,
}

/// A change to a weight, given its bounds.
type Nudge = fn(f32, (f32, f32)) -> f32;

fn slightly(_weight: f32, (low, high): (f32, f32)) -> f32 {
    NUDGE * (high - low)
}

fn to_further_bound(weight: f32, (low, high): (f32, f32)) -> f32 {
    if weight < low.midpoint(high) { high - weight } else { low - weight }
}

impl Student {
    fn measure_slopes(&mut self, example: &Example<'_>, weights: &[f32], nudge: Nudge) {
        let Self { lanes, scratch } = self;
        let &Example { map, wiring, read, did, .. } = example;
        scratch.forecast.resize(did.len(), 0.0);
        scratch.nudged.resize(did.len(), 0.0);
        scratch.slopes.clear();
        for some in map.free.chunks(LANES - 1) {
            let nudges =
                || (1..).zip(some).map(|(lane, &(link, bounds))| (lane, link, nudge(weights[link], bounds)));
            lanes.weights.iter_mut().zip(weights).for_each(|(row, &weight)| *row = [weight; LANES]);
            nudges().for_each(|(lane, link, nudge)| lanes.weights[link][lane] += nudge);
            example.run(lanes);
            wiring.defuzzify(map, read, |concept| lanes.now[concept][0], &mut scratch.forecast);
            for (lane, _, nudge) in nudges() {
                wiring.defuzzify(map, read, |concept| lanes.now[concept][lane], &mut scratch.nudged);
                let changes = scratch.nudged.iter().zip(&scratch.forecast);
                scratch.slopes.extend(changes.map(|(nudged, plain)| (nudged - plain) / nudge));
            }
        }
    }

    /// Where a curve is level, no small change to a weight moves its control, and nothing would ever be learned.
    /// A control that is wrong there takes its slopes across the whole of each weight's bounds.
    fn widen_level_slopes(&mut self, example: &Example<'_>, weights: &[f32], noise: f32) {
        let Scratch { forecast, slopes, .. } = &self.scratch;
        let controls = forecast.len();
        let is_stuck = |&control: &usize| {
            (example.did[control] - forecast[control]).abs() > noise
                && slopes[control..].iter().step_by(controls).all(|&slope| slope == 0.0)
        };
        let stuck: Vec<usize> = example.wiring.compared(example.did).filter(is_stuck).collect();
        if stuck.is_empty() {
            return;
        }
        let slight = slopes.clone();
        self.measure_slopes(example, weights, to_further_bound);
        for (index, (slope, slight)) in self.scratch.slopes.iter_mut().zip(slight).enumerate() {
            if !stuck.contains(&(index % controls)) {
                *slope = slight;
            }
        }
    }

    pub(super) fn least_squares(
        &mut self,
        params: &FcmParams,
        example: &Example<'_>,
        weights: &mut [f32],
        covariance: &mut Vec<f32>,
    ) {
        self.measure_slopes(example, weights, slightly);
        self.widen_level_slopes(example, weights, params.noise);
        let compared = example.wiring.compared(example.did);
        self.scratch.update(params, example.map, compared, example.did, weights, covariance);
    }
}

impl Scratch {
    /// Moves the weights so that the forecast comes nearer to what was done. Returns how far each free one moved.
    pub fn update(
        &mut self,
        params: &FcmParams,
        map: &Map,
        compared: impl Iterator<Item = usize>,
        did: &[f32],
        weights: &mut [f32],
        covariance: &mut Vec<f32>,
    ) -> &[f32] {
        let Self { forecast, slopes, gain, moved, .. } = self;
        let free = &map.free;
        let count = free.len();
        let is_new = covariance.is_empty();
        covariance.resize(count * count, 0.0);
        for (index, (_, (low, high))) in free.iter().enumerate() {
            let widest = (high - low) / 2.0;
            let drift = (high - low) * params.drift;
            let own = &mut covariance[index * (count + 1)];
            *own +=
                if is_new { widest * widest } else { (drift * drift).min(widest * widest - *own).max(0.0) };
        }
        moved.clear();
        moved.resize(count, 0.0);
        for control in compared {
            let along = |vector: &[f32]| -> f32 {
                vector.iter().zip(slopes[control..].iter().step_by(forecast.len())).map(|(a, b)| a * b).sum()
            };
            let error = did[control] - forecast[control] - along(moved);
            gain.clear();
            gain.extend(covariance.chunks(count).map(along));
            let variance = along(gain).max(0.0)
                + params.noise * params.noise
                + (CURVATURE * error) * (CURVATURE * error);
            for ((row, moved), &own) in covariance.chunks_mut(count).zip(moved.iter_mut()).zip(gain.iter()) {
                *moved += own * error / variance;
                row.iter_mut().zip(gain.iter()).for_each(|(entry, other)| *entry -= own * other / variance);
            }
        }
        // Rounding can spoil the covariance. It is then begun again.
        if !moved.iter().all(|step| step.is_finite())
            || covariance.iter().step_by(count + 1).any(|own| own.is_nan() || *own < 0.0)
        {
            covariance.clear();
            return &[];
        }
        for (&(link, (low, high)), step) in free.iter().zip(moved.iter_mut()) {
            let old = weights[link];
            weights[link] = (old + *step).clamp(low, high);
            *step = weights[link] - old;
        }
        moved
    }
}
