//! Quinlan's (1986) ID3: split on the sense that tells most about the choice, until none tells anything.
//! Numbers fall into even bins, and absence is a value.

mod binary;

use std::sync::Arc;

use binary::Split;
pub use binary::best_split;
use serde::{Deserialize, Serialize};

use super::lesson::Example;
use super::told::{Backing, Told, best, in_words};
use crate::engine::{Error, Result, Role};
use crate::minds::code;

const BINS: u8 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Node {
    /// The examples that came here, by choice.
    counts: Vec<f32>,
    sense: usize,
    /// The node for each value of the sense that was seen here. A leaf has none.
    branches: Vec<(u8, usize)>,
    /// In a tree for a table, the values are 1 for the codes that this takes, and 0 for the rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    split: Option<Split>,
}

/// The root is first, and every node comes after its parent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tree(Arc<Vec<Node>>);

/// The entropy of the choice, times the number of examples.
fn disorder(counts: &[f32]) -> f64 {
    let term = |count: f32| if count > 1.0 { f64::from(count) * libm::log2(count.into()) } else { 0.0 };
    term(counts.iter().sum()) - counts.iter().map(|&count| term(count)).sum::<f64>()
}

fn most_telling(role: &Role, examples: &[Example<'_>], counts: &[f32]) -> Option<usize> {
    let mut least = disorder(counts) - 1e-6;
    let mut best = None;
    let mut table = Vec::new();
    for (index, sense) in role.senses.iter().enumerate() {
        if least <= 0.0 {
            break;
        }
        table.clear();
        for example in examples {
            let row = usize::from(code::bin(sense, example.codes[index], BINS)) * counts.len();
            table.resize(table.len().max(row + counts.len()), 0.0);
            table[row + example.choice.index()] += 1.0;
        }
        let left: f64 = table.chunks(counts.len()).map(disorder).sum();
        if left < least {
            least = left - 1e-6;
            best = Some(index);
        }
    }
    best
}

impl Tree {
    pub fn grow(role: &Role, mut examples: Vec<Example<'_>>) -> Self {
        let mut nodes = Vec::new();
        let mut waiting =
            std::collections::VecDeque::from_iter(Some(&mut examples[..]).filter(|it| !it.is_empty()));
        while let Some(here) = waiting.pop_front() {
            let mut node =
                Node { counts: vec![0.0; role.actions.len()], sense: 0, branches: Vec::new(), split: None };
            here.iter().for_each(|example| node.counts[example.choice.index()] += 1.0);
            if let Some(sense) = most_telling(role, here, &node.counts) {
                let value =
                    |example: &Example<'_>| code::bin(&role.senses[sense], example.codes[sense], BINS);
                here.sort_unstable_by_key(value);
                node.sense = sense;
                for part in here.chunk_by_mut(|a, b| value(a) == value(b)) {
                    node.branches.push((value(&part[0]), nodes.len() + 1 + waiting.len()));
                    waiting.push_back(part);
                }
            }
            nodes.push(node);
        }
        Self(Arc::new(nodes))
    }

    /// The deepest node that these senses lead to, with its examples by choice.
    pub fn find(&self, role: &Role, codes: &[u8]) -> Option<(u64, &[f32])> {
        let next = |&index: &usize| {
            let node = &self.0[index];
            let bin = code::bin(role.senses.get(node.sense)?, codes[node.sense], BINS);
            let value = node.split.map_or(bin, |split| split.takes(codes[node.sense]).into());
            node.branches.iter().find(|(known, _)| *known == value).map(|(_, next)| *next)
        };
        let index = std::iter::successors(self.0.first().map(|_| 0), next).last()?;
        Some((index as u64, &self.0[index].counts))
    }

    pub fn leaves(&self) -> usize {
        self.0.iter().filter(|node| node.branches.is_empty()).count()
    }

    pub fn is_leaf(&self, id: u64) -> bool {
        self.0.get(id as usize).is_some_and(|node| node.branches.is_empty())
    }

    pub fn senses(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|node| !node.branches.is_empty()).map(|node| node.sense)
    }

    /// Whether taking one branch of a node makes it needless to say that a branch of another was taken.
    fn implies(&self, role: &Role, first: (usize, u8), second: (usize, u8)) -> bool {
        let sense = self.0[first.0].sense;
        let takes = |(node, branch): (usize, u8), code| {
            self.0[node].split.map(|split| split.takes(code) == (branch == 1))
        };
        let mut codes = u8::from(!role.senses[sense].optional)..=code::highest(&role.senses[sense]);
        sense == self.0[second.0].sense
            && codes.all(|code| takes(first, code) == Some(false) || takes(second, code) == Some(true))
    }

    pub fn told(&self, role: &Role, mut is_wanted: impl FnMut(u64) -> bool) -> Vec<Told> {
        let mut parents = vec![None; self.0.len()];
        for (index, node) in self.0.iter().enumerate() {
            node.branches.iter().for_each(|&(value, child)| parents[child] = Some((index, value)));
        }
        let test = |(parent, value): (usize, u8)| {
            let index = self.0[parent].sense;
            let sense = &role.senses[self.0[parent].sense];
            if let Some(split) = self.0[parent].split {
                return (index, split.test(sense, value == 1));
            }
            let mut codes = (0..=code::HIGHEST).filter(|&it| code::bin(sense, it, BINS) == value);
            let low = codes.next().unwrap_or(value);
            (index, code::test(sense, low, codes.next_back().unwrap_or(low)))
        };
        let tell = |(index, node): (usize, &Node)| {
            let mut path: Vec<(usize, u8)> = Vec::new();
            for step in std::iter::successors(parents[index], |(up, _)| parents[*up]) {
                if !path.iter().any(|&later| self.implies(role, later, step)) {
                    path.push(step);
                }
            }
            let tests: Vec<_> = path.into_iter().rev().map(test).collect();
            let choice = best(&node.counts);
            let examples = node.counts.iter().sum::<f32>();
            Told {
                id: index as u64,
                choice,
                conditions: in_words(&tests, role),
                tests,
                examples: examples as u32,
                backing: Backing::Agreement(node.counts[choice.index()] / examples),
            }
        };
        self.0.iter().enumerate().filter(|(index, _)| is_wanted(*index as u64)).map(tell).collect()
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let is_sound = |(index, node): (usize, &Node)| {
            let is_later = |&(_, child): &(u8, usize)| (index + 1..self.0.len()).contains(&child);
            super::are_votes(&node.counts, role)
                && node.branches.iter().all(is_later)
                && (node.branches.is_empty() || node.sense < role.senses.len())
        };
        Error::unless(self.0.iter().enumerate().all(is_sound), "the tree does not fit this body")
    }
}
