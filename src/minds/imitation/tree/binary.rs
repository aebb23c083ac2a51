//! The tree for a table of examples, and for controls. Each split is in two, at the best threshold or category, as in Quinlan's (1993)
//! C4.5. The leaf that gains most is split first, so the tree can stop at a size that a person can read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::lesson::Example;
use super::{Node, Tree, disorder};
use crate::engine::{Reading, Role, Sense, Test};
use crate::minds::code::{self, ABSENT};

/// Takes the codes from `low` to `high`. For a number, `low` is 0 or 1, so it says which way an absent one goes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Split {
    pub low: u8,
    pub high: u8,
}

struct Leaf<'a> {
    node: usize,
    examples: Vec<Example<'a>>,
    /// The gain, the sense and the split, unless none tells anything.
    best: Option<(f64, usize, Split)>,
}

impl Split {
    pub fn takes(self, code: u8) -> bool {
        (self.low..=self.high).contains(&code)
    }

    /// The test for what it takes, or for the rest.
    pub fn test(self, sense: &Sense, taken: bool) -> Test {
        if !code::is_number(sense) {
            let inside = code::test(sense, self.low, self.high);
            return if taken { inside } else { Test::Not(Box::new(inside)) };
        }
        let up_to = code::test(sense, 1, self.high);
        let beyond = code::test(sense, self.high.saturating_add(1), code::HIGHEST);
        let (own, other) = if taken { (up_to, beyond) } else { (beyond, up_to) };
        match own {
            _ if self.high == ABSENT && taken => Test::Among(vec![Reading::Absent]),
            _ if sense.optional && self.takes(ABSENT) == taken => Test::Not(Box::new(other)),
            own => own,
        }
    }
}

/// The splits of one sense, each with the examples that it takes, by choice.
fn candidates(sense: &Sense, table: &[Vec<f32>], mut offer: impl FnMut(Split, &[f32])) {
    let seen: Vec<u8> =
        (0..=code::HIGHEST).filter(|&code| table[usize::from(code)].iter().any(|&it| it > 0.0)).collect();
    let is_single = |code: &&u8| !code::is_number(sense) || **code == ABSENT;
    seen.iter()
        .filter(is_single)
        .for_each(|&code| offer(Split { low: code, high: code }, &table[usize::from(code)]));
    let numbers = seen.strip_prefix(&[ABSENT]).unwrap_or(&seen);
    for low in
        [1, ABSENT].into_iter().filter(|&low| code::is_number(sense) && (low == 1 || seen.contains(&low)))
    {
        let mut taken = if low == ABSENT { table[0].clone() } else { vec![0.0; table[0].len()] };
        for pair in numbers.windows(2) {
            taken.iter_mut().zip(&table[usize::from(pair[0])]).for_each(|(sum, count)| *sum += count);
            offer(Split { low, high: pair[0].midpoint(pair[1] - 1) }, &taken);
        }
    }
}

/// The gain in bits, the sense and the split, for examples with these counts by choice.
pub fn best_split(role: &Role, examples: &[Example<'_>], counts: &[f32]) -> Option<(f64, usize, Split)> {
    let before = disorder(counts);
    let mut best: Option<(f64, usize, Split)> = None;
    let mut table = vec![vec![0.0; counts.len()]; 256];
    let mut rest = counts.to_vec();
    for (index, sense) in role.senses.iter().enumerate().filter(|_| before > 1e-6) {
        table.iter_mut().for_each(|row| row.fill(0.0));
        examples
            .iter()
            .for_each(|example| table[usize::from(example.codes[index])][example.choice.index()] += 1.0);
        candidates(sense, &table, |split, taken| {
            rest.iter_mut()
                .zip(counts.iter().zip(taken))
                .for_each(|(rest, (all, taken))| *rest = all - taken);
            let gain = before - disorder(taken) - disorder(&rest);
            if gain > best.map_or(0.0, |(gain, ..)| gain) + 1e-6 {
                best = Some((gain, index, split));
            }
        });
    }
    best
}

impl Tree {
    pub fn grow_binary(role: &Role, examples: Vec<Example<'_>>, most_leaves: usize) -> Self {
        let mut nodes = Vec::new();
        let mut leaves = Vec::from_iter((!examples.is_empty()).then(|| sprout(role, &mut nodes, examples)));
        while leaves.len() < most_leaves {
            let splittable = leaves.iter().enumerate().filter_map(|(index, leaf)| Some((index, leaf.best?)));
            let Some((index, (_, sense, split))) = splittable.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else {
                break;
            };
            let Leaf { node, examples, .. } = leaves.remove(index);
            let (taken, rest) = examples.into_iter().partition(|example| split.takes(example.codes[sense]));
            nodes[node].sense = sense;
            nodes[node].split = Some(split);
            nodes[node].branches = vec![(1, nodes.len()), (0, nodes.len() + 1)];
            leaves.extend([taken, rest].map(|examples| sprout(role, &mut nodes, examples)));
        }
        Self(Arc::new(nodes))
    }
}

/// Adds a node for some examples.
fn sprout<'a>(role: &Role, nodes: &mut Vec<Node>, examples: Vec<Example<'a>>) -> Leaf<'a> {
    let mut counts = vec![0.0; role.actions.len()];
    examples.iter().for_each(|example| counts[example.choice.index()] += 1.0);
    let best = best_split(role, &examples, &counts);
    nodes.push(Node { counts, sense: 0, branches: Vec::new(), split: None });
    Leaf { node: nodes.len() - 1, examples, best }
}
