//! A lesson as the learner weighs it: each choice paired with the senses that it answered.

use super::Task;
use crate::minds::imitation::clause::Row;
use crate::minds::imitation::lesson::Example;

/// The newest example weighs this much more than an old one.
const FRESHNESS: f32 = 1.0;
/// That extra weight halves over this many examples.
const HALF_LIFE: f32 = 500.0;
/// A late mentor's delay varies, so the moves on either side of a change of choice count only this much.
const UNCERTAIN_TIMING: f32 = 0.25;

/// Each choice goes with what was sensed a lag before it. Corrections are deliberate, so they have none.
pub fn weighed<'a>(demonstrations: &[Vec<Example<'a>>], lags: &[usize], task: Task) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    let mut run = 0;
    for (examples, &lag) in demonstrations.iter().zip(lags) {
        let first = rows.len();
        for (at, &Example { choice, corrects, .. }) in examples.iter().enumerate() {
            run += usize::from(at == 0 || examples[at - 1].choice != choice);
            let codes = examples[if corrects { at } else { at.saturating_sub(lag) }].codes;
            rows.push(Row { codes, choice, weight: 1.0, place: rows.len(), run, corrects });
        }
        if lag > 0 {
            discount_changes(&mut rows[first..], examples);
        }
    }
    favour_the_recent(&mut rows);
    if task != Task::Table {
        normalise(&mut rows);
    }
    rows
}

fn discount_changes(rows: &mut [Row<'_>], examples: &[Example<'_>]) {
    for change in super::reaction::changes(examples) {
        let around = rows[change - 1..=change].iter_mut().filter(|row| !row.corrects);
        around.for_each(|row| row.weight = UNCERTAIN_TIMING);
    }
}

fn favour_the_recent(rows: &mut [Row<'_>]) {
    let fading = libm::exp2f(-1.0 / HALF_LIFE);
    let mut extra = FRESHNESS;
    for row in rows.iter_mut().rev() {
        row.weight *= 1.0 + extra;
        extra = if extra > 1e-3 { extra * fading } else { 0.0 };
    }
}

/// Makes the mean weight 1. All of a short lesson is recent, and its conditions would otherwise cost half.
fn normalise(rows: &mut [Row<'_>]) {
    let mean = rows.iter().map(|row| row.weight).sum::<f32>() / rows.len() as f32;
    rows.iter_mut().for_each(|row| row.weight /= mean);
}
