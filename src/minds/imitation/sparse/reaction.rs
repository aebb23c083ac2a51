//! How late a mentor reacts: the usual delay from a change in some sense to a change of choice.

use crate::engine::Role;
use crate::minds::code;
use crate::minds::imitation::lesson::Example;

/// With fewer changes of choice than this, a delay cannot be told from chance.
const FEWEST_CHANGES: usize = 4;

/// The median delay for the sense whose changes best foretell the mentor's. Of a number, only its coming
/// and going count as changes.
pub fn delay(role: &Role, examples: &[Example<'_>], most: usize) -> usize {
    let turns: Vec<usize> =
        (most + 1..examples.len()).filter(|&at| examples[at].choice != examples[at - 1].choice).collect();
    if turns.len() < FEWEST_CHANGES {
        return 0;
    }
    let excesses = role.senses.iter().enumerate().map(|(index, sense)| {
        let state = |at: usize| code::bin(sense, examples[at].codes[index], 1);
        let changes = |at: usize| state(at) != state(at - 1);
        let by_chance = (turns.len() * (1..examples.len()).filter(|&at| changes(at)).count()) as f32
            / examples.len() as f32;
        let hits = (0..=most).map(|lag| turns.iter().filter(|&&turn| changes(turn - lag)).count() as f32);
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
