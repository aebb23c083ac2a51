//! Recursive least squares on the free weights, linearised through the whole tick's iterations.
//!
//! The slopes are finite differences, one weight to a lane. That costs no more than working them out,
//! and holds for every rule, way of combining and curve.

use super::{Example, FcmParams, Student};

pub const LANES: usize = 4;
/// The nudge to a weight, as a share of its bounds.
const NUDGE: f32 = 0.01;
/// This share of an error is put down to the map being curved, so that a large one causes no leap.
const CURVATURE: f32 = 0.5;

#[derive(Default)]
pub struct Scratch {
    forecast: Vec<f32>,
    nudged: Vec<f32>,
    /// For each free weight, the slope of each control.
    slopes: Vec<f32>,
    gain: Vec<f32>,
    moved: Vec<f32>,
}

impl Student {
    fn measure_slopes(&mut self, example: &Example<'_>, weights: &[f32]) {
        let Self { lanes, scratch } = self;
        let &Example { map, wiring, read, did, .. } = example;
        scratch.forecast.resize(did.len(), 0.0);
        scratch.nudged.resize(did.len(), 0.0);
        scratch.slopes.clear();
        for some in map.free.chunks(LANES - 1) {
            lanes.weights.iter_mut().zip(weights).for_each(|(row, &weight)| *row = [weight; LANES]);
            (1..)
                .zip(some)
                .for_each(|(lane, &(link, (low, high)))| lanes.weights[link][lane] += NUDGE * (high - low));
            example.run(lanes);
            wiring.defuzzify(map, read, |concept| lanes.now[concept][0], &mut scratch.forecast);
            for (lane, (_, (low, high))) in (1..).zip(some) {
                wiring.defuzzify(map, read, |concept| lanes.now[concept][lane], &mut scratch.nudged);
                let changes = scratch.nudged.iter().zip(&scratch.forecast);
                scratch
                    .slopes
                    .extend(changes.map(|(nudged, plain)| (nudged - plain) / (NUDGE * (high - low))));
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
        self.measure_slopes(example, weights);
        let Scratch { forecast, slopes, gain, moved, .. } = &mut self.scratch;
        let free = &example.map.free;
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
        for control in example.compared() {
            let along = |vector: &[f32]| -> f32 {
                vector.iter().zip(slopes[control..].iter().step_by(forecast.len())).map(|(a, b)| a * b).sum()
            };
            let error = example.did[control] - forecast[control] - along(moved);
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
            return covariance.clear();
        }
        for (&(link, (low, high)), step) in free.iter().zip(moved.iter()) {
            weights[link] = (weights[link] + step).clamp(low, high);
        }
    }
}
