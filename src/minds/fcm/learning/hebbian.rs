//! The four-stage learner of Parenthoën and Buche (Buche 2012, 4.3.5): observe, predict, reconsider
//! from the motor concepts backwards, and update by discrete differential Hebbian learning.
//!
//! The two papers offset a pseudo-activation differently. This is Buche's 2α/ρ, kept within the range
//! of activations.

use std::collections::VecDeque;

use super::super::dynamics::{Lanes, fill_lane};
use super::super::file::{Rule, Squash};
use super::{Example, FcmParams};
use crate::engine::Stream;

/// More concepts than this are reconsidered a group at a time.
const AT_ONCE: usize = 6;

/// Sets each of some concepts to one of its three options, so that the cost is least. Ties leave
/// them at the first.
fn reconsider(values: &mut [f32], options: &[(usize, [f32; 3])], mut cost: impl FnMut(&[f32]) -> f32) {
    for group in options.chunks(AT_ONCE) {
        let choose = |values: &mut [f32], mut combination: usize| {
            for (concept, three) in group {
                values[*concept] = three[combination % 3];
                combination /= 3;
            }
        };
        let mut best = (0, f32::INFINITY);
        for combination in 0..3usize.pow(group.len() as u32) {
            choose(values, combination);
            let cost = cost(values);
            best = if cost < best.1 { (combination, cost) } else { best };
        }
        choose(values, best.0);
    }
}

pub fn learn(params: &FcmParams, example: &Example<'_>, weights: &mut [f32], stream: &mut Stream) {
    let map = example.map;
    let mut lanes = Lanes::<1>::new(example.map);
    fill_lane(&mut lanes.weights, 0, weights);
    example.run(&mut lanes);
    let predicted = lanes.now.as_flattened();
    let forced = lanes.forced.as_flattened();
    let old = lanes.weights.as_flattened();
    let slope = map.file.steepness * if map.file.squash == Squash::Tanh { 2.0 } else { 1.0 };
    let radical = [1.0, -1.0].map(|side| map.file.centre + side * 2.0 * params.radicality / slope);

    let is_motor = |&concept: &usize| map.file.concepts[concept].is_motor();
    let mut waiting: VecDeque<usize> = (0..map.len()).filter(is_motor).collect();
    let [on, off] = map.squash(radical);
    let options: Vec<_> = waiting.iter().map(|&concept| (concept, [predicted[concept], on, off])).collect();
    let mut trial = predicted.to_vec();
    let mut controls = vec![0.0; example.did.len()];
    reconsider(&mut trial, &options, |values| example.error(|concept| values[concept], &mut controls));
    let mut desired: Vec<Vec<f32>> = vec![Vec::new(); map.len()];
    waiting.iter().for_each(|&concept| desired[concept].push(trial[concept]));

    let change = |concept: usize, to: f32| {
        let gap = to - predicted[concept];
        f32::from(gap >= params.sensitivity) - f32::from(gap <= -params.sensitivity)
    };
    while let Some(effect) = waiting.pop_front() {
        let links = || {
            map.causes[effect]
                .clone()
                .filter(|&link| old[link] != 0.0)
                .map(|link| (link, map.links()[link].from()))
        };
        let caused = |values: &[f32]| {
            links().fold(map.retained(predicted[effect]), |sum, (link, cause)| {
                sum + old[link] * map.as_cause(values[cause])
            })
        };
        let three = |(link, cause): (usize, usize)| {
            let others = forced[effect] + caused(predicted) - old[link] * map.as_cause(predicted[cause]);
            let activation =
                |passed: f32| if map.file.rule == Rule::Rescaled { passed.midpoint(1.0) } else { passed };
            let [on, off] =
                radical.map(|input| activation((input - others) / old[link]).clamp(map.floor(), 1.0));
            (cause, [predicted[cause], on, off])
        };
        let wanted = desired[effect][stream.below(desired[effect].len())];
        trial.copy_from_slice(predicted);
        let miss = |values: &[f32]| {
            (map.squash(map.combine(effect, [forced[effect]], [caused(values)]))[0] - wanted).abs()
        };
        reconsider(&mut trial, &links().map(three).collect::<Vec<_>>(), miss);
        for (link, cause) in links() {
            let of_cause = change(cause, trial[cause]);
            let of_effect = change(effect, wanted);
            if let Some((low, high)) = map.variation(link).bounds.filter(|_| of_cause != 0.0) {
                weights[link] =
                    (old[link] + params.learning_rate * (of_cause * of_effect - old[link])).clamp(low, high);
            }
            waiting.extend(desired[cause].is_empty().then_some(cause));
            desired[cause].push(trial[cause]);
        }
    }
}
