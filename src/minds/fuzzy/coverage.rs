//! Finds inputs for which no rule gives an output a value, by trying points spread over the inputs' ranges.

use std::sync::Arc;

use serde::Serialize;

use super::base::{RuleBase, Variable};
use super::inference::Inference;
use crate::engine::{Stream, figure};

const MOST_POINTS: usize = 10_000;
/// A base with many rules is tried at fewer points, so that this many parts of rules are tested in all.
const MOST_WORK: usize = 20_000_000;
/// The steps in which the range of one input is searched for stretches that have no term.
const STEPS: u32 = 1000;

/// An output that is left with its default.
#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub output: String,
    /// Of the points that were tried.
    pub share: f64,
    /// One of them: a value for each input.
    pub example: Vec<f64>,
}

/// A stretch of an input in which none of its terms holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    pub input: String,
    pub from: f64,
    pub to: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Coverage {
    /// None are tried if an input has no finite range.
    pub points: usize,
    pub gaps: Vec<Gap>,
    pub without_terms: Vec<Stretch>,
    /// The inputs that nothing reads.
    pub unused: Vec<String>,
}

/// A stretch that is only a point, as where two triangles meet, is not worth telling of.
fn without_terms(base: &RuleBase, input: &Variable) -> Vec<Stretch> {
    let places: Vec<f64> = (0..=STEPS).map(|step| input.along(f64::from(step) / f64::from(STEPS))).collect();
    let is_bare =
        |x: f64| !input.terms.iter().any(|term| base.dialect.is_below(0.0, term.membership(x, &[])));
    let marked: Vec<(f64, bool)> = places.iter().map(|&x| (x, is_bare(x))).collect();
    let stretches = marked.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() > 1);
    stretches
        .map(|run| Stretch { input: input.name.clone(), from: run[0].0, to: run[run.len() - 1].0 })
        .collect()
}

impl Coverage {
    pub fn of(base: &Arc<RuleBase>) -> Self {
        let mut is_tested = vec![false; base.variables().count()];
        base.rules().flat_map(|rule| rule.variables()).for_each(|variable| is_tested[variable] = true);
        let mut is_read = is_tested.clone();
        let terms = base.variables().flat_map(|variable| &variable.terms);
        terms.flat_map(|term| term.variables()).for_each(|variable| is_read[variable] = true);
        let unused = base.inputs.iter().zip(is_read).filter(|(_, is_read)| !is_read);
        let tested = base.inputs.iter().zip(is_tested).filter(|(input, is_tested)| {
            *is_tested
                && input.is_bounded()
                && input.terms.iter().all(|term| term.variables().next().is_none())
        });
        let work: usize =
            base.rules().map(|rule| rule.premise.len()).sum::<usize>() + base.variables().count();
        let is_bounded = base.inputs.iter().all(Variable::is_bounded);
        let points = if is_bounded { (MOST_WORK / work).clamp(1, MOST_POINTS) } else { 0 };
        Self {
            points,
            gaps: gaps(base, points),
            without_terms: tested.flat_map(|(input, _)| without_terms(base, input)).collect(),
            unused: unused.map(|(input, _)| input.name.clone()).collect(),
        }
    }

    /// Each is a sentence without its capital and its stop. A stretch matters only as the likely cause of a gap.
    pub fn warnings(&self, base: &RuleBase) -> Vec<String> {
        let gaps = self.gaps.iter().map(|Gap { output, share, example }| {
            let share = figure(100.0 * share);
            format!(
                "no rule gives `{output}` a value for {share}% of the inputs' ranges, as at {}",
                base.spell(example)
            )
        });
        let stretches =
            self.without_terms.iter().filter(|_| !self.gaps.is_empty()).map(|Stretch { input, from, to }| {
                format!("no term of `{input}` holds from {} to {}", figure(*from), figure(*to))
            });
        let unused = self.unused.iter().map(|input| format!("no rule reads the input `{input}`"));
        gaps.chain(stretches).chain(unused).collect()
    }
}

/// The points are drawn from a fixed seed, so the answer is always the same.
fn gaps(base: &Arc<RuleBase>, points: usize) -> Vec<Gap> {
    let mut inference = Inference::new(Arc::clone(base));
    let mut stream = Stream::new(0, 0);
    let mut missed: Vec<(usize, Vec<f64>)> = vec![(0, Vec::new()); base.outputs.len()];
    for _ in 0..points {
        let point: Vec<f64> = base.inputs.iter().map(|input| input.along(stream.unit().into())).collect();
        inference.fire(&point);
        for (output, (count, example)) in missed.iter_mut().enumerate() {
            if !inference.is_supported(output) {
                *count += 1;
                example.clone_from(&point);
            }
        }
    }
    let gaps =
        base.outputs.iter().zip(missed).filter(|(output, (count, _))| *count > 0 && output.variable.enabled);
    gaps.map(|(output, (count, example))| Gap {
        output: output.variable.name.clone(),
        share: count as f64 / points as f64,
        example,
    })
    .collect()
}
