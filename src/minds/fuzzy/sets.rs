//! The curves of an inference, for the screen.

use super::Inference;
use super::base::Variable;
use crate::engine::FuzzySet;

/// A membership curve is drawn through this many points.
const POINTS: u32 = 80;

fn curve(variable: &Variable, term: usize, values: &[f64]) -> Vec<(f64, f64)> {
    let (low, high) = variable.range;
    let places = (0..=POINTS).map(|step| low + (high - low) * f64::from(step) / f64::from(POINTS));
    places.map(|x| (x, variable.terms[term].membership(x, values))).collect()
}

/// Each input with its terms, and each output that is a fuzzy set with the union of its clipped terms.
pub fn sets(inference: &Inference) -> impl Iterator<Item = FuzzySet> {
    let base = inference.base();
    let values = inference.values();
    let inputs = base.inputs.iter().zip(values).map(move |(input, &value)| {
        let terms = input.terms.iter().enumerate();
        let curves = terms.map(|(index, term)| {
            (format!("{} {:.2}", term.name, term.membership(value, values)), curve(input, index, values))
        });
        FuzzySet { name: input.name.clone(), value, curves: curves.collect() }
    });
    let outputs = base
        .outputs
        .iter()
        .zip(&values[base.inputs.len()..])
        .enumerate()
        .filter(|(_, (output, _))| !output.places.is_empty());
    inputs.chain(outputs.map(|(index, (output, &value))| {
        let mut set = Vec::new();
        inference.gather(index, &mut set);
        let clipped = output
            .places
            .iter()
            .copied()
            .zip(set)
            .step_by(output.places.len().div_ceil(2 * POINTS as usize))
            .collect();
        FuzzySet {
            name: format!("{}, by {}", output.variable.name, output.defuzzifier),
            value,
            curves: vec![("clipped terms".into(), clipped)],
        }
    }))
}
