//! Counts what each move leads to in each context, and finds what the moves are worth by value iteration.
//!
//! Exploring follows two more values: how soon a move leads to something that has seldom been tried, and what it
//! may pay at best.

use std::ops::Range;

use super::log::{Sequel, Step};
use super::tree::{ContextId, Limits, Tree};
use crate::engine::Choice;

/// A move is judged by its last tries in a context, this many at most, so that a change in the world soon tells.
const LATEST_TRIES: usize = 400;
const MOST_SWEEPS: usize = 300;
/// Value iteration stops once no value moves by this share of itself.
const TOLERANCE: f64 = 1e-4;
/// What novelty is worth one step earlier.
const NOVELTY_DISCOUNT: f64 = 0.9;

/// How moves are valued.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The number of moves that there are to try.
    pub choices: usize,
    pub discount: f64,
    /// A context that was seldom met may stand for two places, which a plan would take for a short cut.
    pub caution: f64,
}

/// A move that has been tried in some context.
#[derive(Clone, Copy, Debug)]
pub struct Tried {
    pub choice: Choice,
    pub times: u32,
    /// Whether a mentor has made it there.
    pub is_shown: bool,
    /// The discounted reward that it is expected to bring, less something for doubt.
    pub payoff: f64,
    /// The same with no doubt, and with any untried move counted as paying nothing, which may beat a cost.
    pub hope: f64,
    /// From 0 to 1: how novel it is, or what it leads to.
    pub novelty: f64,
}

/// What a move leads to, in a context that is not split.
struct Transition {
    context: ContextId,
    tried: Tried,
    reward: f64,
    /// Its place in the list of successors.
    successors: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub tree: Tree,
    /// The number of contexts that are not split, and in which it has tried something.
    pub longest_contexts: usize,
    /// For each context, in the order of the choices. One that was split has the means over its children.
    tried: Vec<Vec<Tried>>,
}

impl Plan {
    pub fn new(steps: &[Step], limits: Limits, outlook: Outlook) -> Self {
        let (tree, context_at) = Tree::grow(steps, limits);
        let (mut transitions, successors) = count(steps, &context_at);
        iterate(&mut transitions, &successors, tree.contexts.len(), outlook);
        let mut tried = vec![Vec::new(); tree.contexts.len()];
        transitions.iter().for_each(|it| tried[it.context.index()].push(it.tried));
        for (index, context) in tree.contexts.iter().enumerate().rev() {
            if let Some((parent, _)) = context.parent {
                tried[index].clone().into_iter().for_each(|own| pool(&mut tried[parent.index()], own));
            }
        }
        let longest_contexts = transitions.chunk_by(|a, b| a.context == b.context).count();
        Self { tree, longest_contexts, tried }
    }

    pub fn tried(&self, context: ContextId) -> &[Tried] {
        &self.tried[context.index()]
    }

    /// How often it has been in a context, and seen what came of its move.
    pub fn visits(&self, context: ContextId) -> u32 {
        self.tried(context).iter().map(|it| it.times).sum()
    }

    /// The first of the moves that pay best.
    pub fn best(&self, context: ContextId) -> Option<&Tried> {
        self.tried(context).iter().rev().max_by(|a, b| a.payoff.total_cmp(&b.payoff))
    }

    pub fn bytes(&self) -> usize {
        self.tried.len() * 200
    }
}

/// The transitions by context and choice, and their successors, each with its chance.
fn count(steps: &[Step], context_at: &[ContextId]) -> (Vec<Transition>, Vec<(ContextId, f64)>) {
    let is_known = |&time: &usize| match steps[time].sequel {
        Sequel::Next => time + 1 < steps.len(),
        sequel => sequel == Sequel::End,
    };
    let mut cases: Vec<(ContextId, Choice, u32)> = (0..steps.len())
        .filter(is_known)
        .map(|time| (context_at[time], steps[time].choice, time as u32))
        .collect();
    cases.sort_unstable();
    let mut successors = Vec::new();
    let transition = |tries: &[(ContextId, Choice, u32)]| {
        let (context, choice, _) = tries[0];
        let latest = &tries[tries.len().saturating_sub(LATEST_TRIES)..];
        let times = || latest.iter().map(|&(_, _, time)| time as usize);
        let going_on = times().filter(|&time| steps[time].sequel == Sequel::Next);
        let mut next: Vec<ContextId> = going_on.map(|time| context_at[time + 1]).collect();
        next.sort_unstable();
        let start = successors.len();
        successors
            .extend(next.chunk_by(|a, b| a == b).map(|it| (it[0], it.len() as f64 / latest.len() as f64)));
        let is_shown = times().any(|time| steps[time].is_shown);
        Transition {
            context,
            tried: Tried {
                choice,
                times: tries.len() as u32,
                is_shown,
                payoff: 0.0,
                hope: 0.0,
                novelty: 0.0,
            },
            reward: times().map(|time| f64::from(steps[time].reward)).sum::<f64>() / latest.len() as f64,
            successors: start..successors.len(),
        }
    };
    let transitions = cases.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(transition).collect();
    (transitions, successors)
}

/// Sweeps backward, since views are numbered as they came and value flows from later ones to earlier.
fn iterate(
    transitions: &mut [Transition],
    successors: &[(ContextId, f64)],
    contexts: usize,
    outlook: Outlook,
) {
    let Outlook { choices, discount, caution } = outlook;
    let horizon = (1.0 / (1.0 - discount)).min(MOST_SWEEPS as f64);
    let mut payoffs = vec![0.0; contexts];
    let mut hopes = vec![0.0; contexts];
    let mut novelties = vec![0.0; contexts];
    for _ in 0..MOST_SWEEPS {
        let mut has_settled = true;
        for moves in transitions.chunk_by_mut(|a, b| a.context == b.context).rev() {
            let mut payoff = f64::MIN;
            let has_untried = moves.len() < choices;
            let mut hope = if has_untried { 0.0 } else { f64::MIN };
            let mut novelty = f64::from(has_untried);
            for Transition { tried, reward, successors: places, .. } in moves.iter_mut() {
                let expected = |values: &[f64]| -> f64 {
                    successors[places.clone()]
                        .iter()
                        .map(|(next, chance)| chance * values[next.index()])
                        .sum()
                };
                let undoubted = *reward + discount * expected(&payoffs);
                // In doubt it leans toward getting nowhere: earning nothing, or paying this move's cost for ever.
                let fruitless = (reward.min(0.0) * horizon).min(undoubted);
                tried.payoff =
                    undoubted - (undoubted - fruitless) * caution / (f64::from(tried.times) + caution);
                tried.hope = *reward + discount * expected(&hopes);
                tried.novelty =
                    (NOVELTY_DISCOUNT * expected(&novelties)).max(1.0 / f64::from(1 + tried.times));
                payoff = payoff.max(tried.payoff);
                hope = hope.max(tried.hope);
                novelty = novelty.max(tried.novelty);
            }
            let context = moves[0].context.index();
            for (old, new) in [&mut payoffs, &mut hopes, &mut novelties]
                .map(|it| &mut it[context])
                .into_iter()
                .zip([payoff, hope, novelty])
            {
                has_settled &= (new - *old).abs() <= TOLERANCE * new.abs();
                *old = new;
            }
        }
        if has_settled {
            break;
        }
    }
}

/// Adds a child's move to its parent's.
fn pool(pooled: &mut Vec<Tried>, own: Tried) {
    match pooled.binary_search_by_key(&own.choice, |it| it.choice) {
        Err(place) => pooled.insert(place, own),
        Ok(place) => {
            let all = &mut pooled[place];
            all.times += own.times;
            let share = f64::from(own.times) / f64::from(all.times);
            all.payoff += share * (own.payoff - all.payoff);
            all.hope += share * (own.hope - all.hope);
            all.novelty += share * (own.novelty - all.novelty);
            all.is_shown |= own.is_shown;
        }
    }
}
