//! A perceptron of 3, 19, 19 and 3 neurons, trained by backpropagation with Adam (Kingma and Ba 2015).

use serde::{Deserialize, Serialize};

use crate::engine::Stream;

const HIDDEN: usize = 19;
/// Each neuron has a bias after its weights.
const SIZES: [usize; 3] = [4 * HIDDEN, (HIDDEN + 1) * HIDDEN, (HIDDEN + 1) * 3];
const WEIGHTS: usize = SIZES[0] + SIZES[1] + SIZES[2];

pub type Triple = [f32; 3];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    /// Layer by layer, and input by input.
    weights: Vec<f32>,
    /// Running means of each weight's gradient, and of its square.
    moments: Vec<(f32, f32)>,
}

/// Elliott's bounded activation, which is cheap, and the same on every machine.
fn squash(input: f32) -> f32 {
    input / (1.0 + 0.5 * input.abs())
}

fn slope(output: f32) -> f32 {
    (1.0 - 0.5 * output.abs()) * (1.0 - 0.5 * output.abs())
}

#[inline]
fn weigh<const I: usize, const O: usize>(weights: &[f32], inputs: &[f32; I]) -> [f32; O] {
    let mut sums = [0.0; O];
    for (row, input) in weights.chunks_exact(O).zip(inputs.iter().chain(&[1.0])) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
    }
    sums
}

/// Adds a layer's gradient, and returns the errors of the sums of the layer before.
#[inline]
fn backpropagate<const I: usize, const O: usize>(
    weights: &[f32],
    gradient: &mut [f32],
    inputs: &[f32; I],
    errors: &[f32; O],
) -> [f32; I] {
    for (row, input) in gradient.chunks_exact_mut(O).zip(inputs.iter().chain(&[1.0])) {
        row.iter_mut().zip(errors).for_each(|(cell, error)| *cell += error * input);
    }
    // The sums advance side by side, so that no addition waits for the one before.
    let mut sums = [0.0; I];
    let weights = &weights[..I * O];
    for (output, error) in errors.iter().enumerate() {
        sums.iter_mut().zip(weights.chunks_exact(O)).for_each(|(sum, row)| *sum += row[output] * error);
    }
    sums.iter_mut().zip(inputs).for_each(|(sum, &input)| *sum *= slope(input));
    sums
}

impl Network {
    pub fn new(stream: &mut Stream) -> Self {
        Self {
            weights: (0..WEIGHTS).map(|_| 0.4 * (stream.unit() - 0.5)).collect(),
            moments: vec![(0.0, 1e-3); WEIGHTS],
        }
    }

    fn activate(&self, inputs: &Triple) -> ([f32; HIDDEN], [f32; HIDDEN], Triple) {
        let first = weigh(&self.weights, inputs).map(squash);
        let second = weigh(&self.weights[SIZES[0]..], &first).map(squash);
        (first, second, weigh(&self.weights[SIZES[0] + SIZES[1]..], &second))
    }

    pub fn run(&self, inputs: Triple) -> Triple {
        self.activate(&inputs).2
    }

    /// Of half the sum of the squared errors.
    fn gradient(&self, batch: impl Iterator<Item = (Triple, Triple)>) -> [f32; WEIGHTS] {
        let mut gradient = [0.0; WEIGHTS];
        let last = SIZES[0] + SIZES[1];
        for (inputs, wanted) in batch {
            let (first, second, outputs) = self.activate(&inputs);
            let errors: Triple = std::array::from_fn(|it| outputs[it] - wanted[it]);
            let errors = backpropagate(&self.weights[last..], &mut gradient[last..], &second, &errors);
            let errors = backpropagate(&self.weights[SIZES[0]..], &mut gradient[SIZES[0]..], &first, &errors);
            backpropagate(&self.weights, &mut gradient, &inputs, &errors);
        }
        gradient
    }

    pub fn train(&mut self, batch: impl Iterator<Item = (Triple, Triple)>, rate: f32) {
        let gradient = self.gradient(batch);
        for ((weight, (mean, square)), gradient) in
            self.weights.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            *mean = 0.9 * *mean + 0.1 * gradient;
            *square = 0.999 * *square + 0.001 * gradient * gradient;
            *weight -= rate * *mean / (square.sqrt() + 1e-6);
        }
    }

    pub fn is_sound(&self) -> bool {
        let numbers =
            self.weights.iter().copied().chain(self.moments.iter().flat_map(|it| [it.0, it.1.sqrt()]));
        (self.weights.len(), self.moments.len()) == (WEIGHTS, WEIGHTS)
            && numbers.into_iter().all(|it| it.abs() < 1e9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backpropagation_agrees_with_finite_differences() {
        let network = Network::new(&mut Stream::new(1, 0));
        let example = ([0.9, -1.3, 0.4], [0.5, -1.0, 0.2]);
        let loss = |weight: usize, nudge: f32| {
            let mut nudged = network.clone();
            nudged.weights[weight] += nudge;
            nudged.run(example.0).iter().zip(example.1).map(|(a, b)| 0.5 * (a - b) * (a - b)).sum::<f32>()
        };
        for (weight, gradient) in network.gradient([example].into_iter()).into_iter().enumerate() {
            assert!(
                (gradient - (loss(weight, 0.005) - loss(weight, -0.005)) / 0.01).abs() < 1e-3,
                "{weight}"
            );
        }
    }
}
