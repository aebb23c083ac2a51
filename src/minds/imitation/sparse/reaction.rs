//! How late a mentor reacts: the usual delay from a change in some sense to a change of choice.

use super::{Draft, decide};
use crate::engine::{Choice, Role};
use crate::minds::code;
use crate::minds::imitation::lesson::Example;

/// With fewer changes of choice than this, a delay cannot be told from chance.
const FEWEST_CHANGES: usize = 4;
/// A choice that is kept for fewer ticks than this may be a slip.
const HELD: usize = 3;

/// Where the mentor turns from one lasting choice to another. Slips in between are passed over.
pub fn changes(examples: &[Example<'_>]) -> Vec<usize> {
    let mut changes = Vec::new();
    let mut lasting: Option<Choice> = None;
    let mut start = 0;
    for run in examples.chunk_by(|a, b| a.choice == b.choice) {
        if run.len() >= HELD && lasting.replace(run[0].choice).is_some_and(|old| old != run[0].choice) {
            changes.push(start);
        }
        start += run.len();
    }
    changes
}

/// The delay by which the mentor's choices best agree with those that some rules make at once.
pub fn delay_behind(drafts: &[Draft], examples: &[Example<'_>], most: usize) -> usize {
    if most == 0 || changes(examples).len() < FEWEST_CHANGES {
        return 0;
    }
    let prompt: Vec<Option<Choice>> = examples.iter().map(|example| decide(drafts, example.codes)).collect();
    let misses = |&lag: &usize| {
        let is_missed = |&at: &usize| prompt[at.saturating_sub(lag)] != Some(examples[at].choice);
        (0..examples.len()).filter(is_missed).count()
    };
    (0..=most).min_by_key(misses).unwrap_or(0)
}

/// The median delay for the sense whose changes best foretell the mentor's. Of a number, only its coming
/// and going count as changes.
pub fn delay(role: &Role, examples: &[Example<'_>], most: usize) -> usize {
    let turns: Vec<usize> = changes(examples).into_iter().filter(|&at| at > most).collect();
    if most == 0 || turns.len() < FEWEST_CHANGES {
        return 0;
    }
    let excesses = role.senses.iter().enumerate().map(|(index, sense)| {
        let state = |at: usize| code::bin(sense, examples[at].codes[index], 1);
        let is_change = |at: usize| state(at) != state(at - 1);
        let by_chance = (turns.len() * (1..examples.len()).filter(|&at| is_change(at)).count()) as f32
            / examples.len() as f32;
        let hits = (0..=most).map(|lag| turns.iter().filter(|&&turn| is_change(turn - lag)).count() as f32);
        let excess: Vec<f32> = hits.map(|hits| (hits - by_chance).max(0.0)).collect();
        (excess.iter().map(|it| it * it).sum::<f32>() / (by_chance + 1.0), excess)
    });
    let (_, excess) = excesses.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let mut half = excess.iter().sum::<f32>() / 2.0;
    let is_past_half = |it: &f32| {
        half -= it;
        half <= 0.0
    };
    excess.iter().position(is_past_half).unwrap_or(0)
}
