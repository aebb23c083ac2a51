//! Least squares for a prototype that carries its state: the recursive prediction error method (Ljung and
//! Söderström 1983).
//!
//! A weight acts on a forecast through the ticks before it as well. So the slope of the state along each free
//! weight, its *sensitivity*, is carried with the state. When the weights move, the state moves along its
//! sensitivities, to where the new weights would have brought it.

use super::super::design::Wired;
use super::super::dynamics::Lanes;
use super::super::forecast::{Attributes, Case};
use super::super::map::Map;
use super::FcmParams;
use super::least_squares::{NUDGE, Scratch};

/// One for the weights as they are, and the others for a nudged weight each.
const LANES: usize = 8;
/// Near a point where a map tips from one state to another, a sensitivity would grow without limit.
const MOST_SENSITIVITY: f32 = 20.0;
/// A sensitivity, or a change in an activation, below this counts as none.
const NEGLIGIBLE: f32 = 1e-4;

/// What is believed of one of those who are watched.
pub struct Estimate<'a> {
    pub weights: &'a mut [f32],
    pub covariance: &'a mut Vec<f32>,
    /// The state that the forecast began from, and the one that followed.
    pub began: &'a [f32],
    pub state: &'a mut [f32],
    /// For each free weight, a row as long as a state. Empty counts as all 0.
    pub sensitivities: &'a mut Vec<f32>,
}

impl Estimate<'_> {
    /// Whether the map is at rest where no weight matters, as with a sheep that is far from any dog. Its errors
    /// then say nothing of the weights. Most of a large flock is like that.
    fn is_uninformative(&self, map: &Map) -> bool {
        let mut changes = self.began.iter().zip(&*self.state).take(map.len()).map(|(old, new)| new - old);
        !self.sensitivities.is_empty()
            && changes.all(|change| change.abs() < NEGLIGIBLE)
            && self.sensitivities.iter().all(|sensitivity| sensitivity.abs() < NEGLIGIBLE)
    }
}

/// It holds only working space, and is reused from one case to the next.
pub struct Tracker {
    lanes: Lanes<LANES>,
    scratch: Scratch,
}

impl Tracker {
    pub fn new(map: &Map) -> Self {
        Self { lanes: Lanes::new(map), scratch: Scratch::default() }
    }

    /// Finds the forecast and its slopes, and carries the sensitivities on by a tick.
    fn measure_slopes(&mut self, wired: &Wired, persistence: f32, case: &Case, estimate: &mut Estimate<'_>) {
        let Self { lanes, scratch } = self;
        let map = &*wired.map;
        let wiring = &wired.wirings[0];
        let width = wired.state_width();
        let read = |sense: usize| Some(case.before[sense]);
        let (began, residuals) = wired.split_state(estimate.began);
        let mut plain = Attributes::default();
        wiring.fuzzify(map, read, lanes, 0);
        lanes.forced.iter_mut().for_each(|forced| *forced = [forced[0]; LANES]);
        scratch.slopes.clear();
        estimate.sensitivities.resize(map.free.len() * width, 0.0);
        let groups = map.free.chunks(LANES - 1).zip(estimate.sensitivities.chunks_mut((LANES - 1) * width));
        for (free, rows) in groups {
            let nudges = || free.iter().map(|&(link, (low, high))| (link, NUDGE * (high - low)));
            lanes
                .weights
                .iter_mut()
                .zip(&*estimate.weights)
                .for_each(|(row, &weight)| *row = [weight; LANES]);
            lanes.restart(map);
            lanes.now.iter_mut().zip(began).for_each(|(now, &began)| *now = [began; LANES]);
            for ((lane, (link, nudge)), row) in (1..).zip(nudges()).zip(rows.chunks(width)) {
                lanes.weights[link][lane] += nudge;
                lanes.now.iter_mut().zip(row).for_each(|(now, slope)| now[lane] += nudge * slope);
            }
            lanes.run(map, &[]);
            wiring.defuzzify(map, read, |concept| lanes.now[concept][0], &mut plain);
            for ((lane, (_, nudge)), row) in (1..).zip(nudges()).zip(rows.chunks_mut(width)) {
                let slope = |change: f32| (change / nudge).clamp(-MOST_SENSITIVITY, MOST_SENSITIVITY);
                let (of_activations, of_residuals) = row.split_at_mut(map.len());
                for (sensitivity, now) in of_activations.iter_mut().zip(&lanes.now) {
                    *sensitivity = slope(now[lane] - now[0]);
                }
                let mut nudged = Attributes::default();
                let mut slopes = Attributes::default();
                wiring.defuzzify(map, read, |concept| lanes.now[concept][lane], &mut nudged);
                for (&control, of_residual) in wiring.driven.iter().zip(of_residuals) {
                    let of_map = slope(nudged[control] - plain[control]);
                    slopes[control] = of_map + persistence * *of_residual;
                    *of_residual = -of_map;
                }
                scratch.slopes.extend(slopes);
            }
        }
        wiring.correct(&mut plain, residuals, persistence);
        scratch.forecast.clear();
        scratch.forecast.extend(plain);
    }

    pub fn learn(&mut self, params: &FcmParams, wired: &Wired, case: &Case, mut estimate: Estimate<'_>) {
        let map = &*wired.map;
        if map.free.is_empty() || estimate.is_uninformative(map) {
            return;
        }
        self.measure_slopes(wired, params.persistence, case, &mut estimate);
        let Estimate { weights, covariance, state, sensitivities, .. } = estimate;
        let compared = wired.wirings[0].compared(&case.after);
        let steps = self.scratch.update(params, map, compared, &case.after, weights, covariance);
        for (step, row) in steps.iter().zip(sensitivities.chunks(state.len())) {
            state.iter_mut().zip(row).for_each(|(value, slope)| *value += step * slope);
        }
        state[..map.len()].iter_mut().for_each(|activation| *activation = activation.clamp(map.floor(), 1.0));
    }
}
