//! Decides how much of the past to remember in each situation, by a suffix tree, after McCallum's (1995).
//!
//! A *context* is a view, with some of the views and moves before it. At first each view is a context by itself.
//! One is split by the step before it if that predicts better which context comes next. So a difference that
//! only shows several steps later is traced back, a round at a time, to where it can be told.
//!
//! The step before may say nothing by itself, as at the end of a corridor whose entrance told which way to turn. So a
//! context is split too if any view further back predicts better, and again until it reaches that far.

use hashbrown::HashMap;

use super::log::{Link, Sequel, Step};
use super::past::{Idle, Past};
use super::views::ViewId;
use crate::engine::Choice;

/// A longer context starts from its parent's predictions, which count as this many examples.
const PRIOR: f64 = 0.5;

/// The contexts of the views alone come first, with the numbers of their views.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContextId(pub u32);

impl ContextId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Context {
    /// The context that is one link shorter, and that link.
    pub parent: Option<(ContextId, Link)>,
    /// The number of its links.
    pub depth: usize,
    /// If it was split, the evidence for that: a log-likelihood ratio.
    pub evidence: Option<f32>,
}

/// When a context may be split.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub longest: usize,
    pub evidence: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// A context comes after its parent.
    pub contexts: Vec<Context>,
    /// It is only looked up in, so its order decides nothing.
    children: HashMap<(ContextId, Link), ContextId>,
    pub idle: Idle,
}

/// What came of a step, as far as predictions go: the next context, if any, and the reward's sign and exponent.
type Effect = (Option<ContextId>, u16);

impl Tree {
    /// The tree, and the longest context of each step.
    pub fn grow(steps: &[Step], limits: Limits) -> (Self, Vec<ContextId>) {
        let past = Past::of(steps);
        let views = steps.iter().map(|step| step.view.0 as usize + 1).max().unwrap_or(0);
        let alone = Context { parent: None, depth: 0, evidence: None };
        let mut tree = Self { contexts: vec![alone; views], ..Self::default() };
        let mut context_at: Vec<ContextId> = steps.iter().map(|step| ContextId(step.view.0)).collect();
        let mut times = vec![Vec::new(); views];
        context_at.iter().enumerate().for_each(|(time, context)| times[context.index()].push(time));
        let mut doubtful: Vec<ContextId> = (0..views as u32).map(ContextId).collect();
        while !doubtful.is_empty() {
            for id in std::mem::take(&mut doubtful) {
                let context = tree.contexts[id.index()];
                let is_whole =
                    context.depth >= limits.longest || matches!(context.parent, Some((_, Link::Start)));
                if is_whole || context.evidence.is_some() {
                    continue;
                }
                let evidence =
                    evidence(&past, &context_at, &times[id.index()], context.depth + 1, limits.longest);
                if evidence <= limits.evidence {
                    continue;
                }
                tree.contexts[id.index()].evidence = Some(evidence as f32);
                for time in std::mem::take(&mut times[id.index()]) {
                    let child = tree.child_or_new(id, past.link(time, context.depth + 1));
                    times.resize(tree.contexts.len(), Vec::new());
                    times[child.index()].push(time);
                    context_at[time] = child;
                    // What the step before leads to has changed, so its context is in doubt again.
                    doubtful.extend(&context_at[time.saturating_sub(1)..=time]);
                }
            }
            doubtful.sort_unstable();
            doubtful.dedup();
        }
        tree.idle = past.idle;
        (tree, context_at)
    }

    fn child_or_new(&mut self, parent: ContextId, link: Link) -> ContextId {
        *self.children.entry((parent, link)).or_insert_with(|| {
            let depth = self.contexts[parent.index()].depth + 1;
            self.contexts.push(Context { parent: Some((parent, link)), depth, evidence: None });
            ContextId(self.contexts.len() as u32 - 1)
        })
    }

    /// The contexts that fit a view and its past, shortest first. None, if the view is new.
    pub fn matching(
        &self,
        view: ViewId,
        past: impl Iterator<Item = Link>,
    ) -> impl Iterator<Item = ContextId> {
        let mut past = past.filter(|link| !self.idle.contains(link));
        let alone =
            self.contexts.get(view.0 as usize).filter(|it| it.parent.is_none()).map(|_| ContextId(view.0));
        std::iter::successors(alone, move |&id| {
            self.contexts[id.index()].evidence?;
            self.children.get(&(id, past.next()?)).copied()
        })
    }
}

/// How much likelier the effects of some steps are if each is predicted from more of the past, as a logarithm.
/// Each longer context pays for what it has to learn, so noise gains nothing.
fn evidence(past: &Past<'_>, context_at: &[ContextId], times: &[usize], back: usize, longest: usize) -> f64 {
    let case = |&time: &usize| {
        let step = past.steps[time];
        let next = match step.sequel {
            Sequel::Next => Some(*context_at.get(time + 1)?),
            Sequel::End => None,
            Sequel::Unknown => return None,
        };
        let effect: Effect = (next, ((step.reward + 0.0).to_bits() >> 23) as u16);
        Some((step.choice, effect, time))
    };
    let mut cases: Vec<(Choice, Effect, usize)> = times.iter().filter_map(case).collect();
    cases.sort_unstable_by_key(|&(choice, effect, _)| (choice, effect));
    let view_at = |time, back| match past.link(time, back) {
        Link::After(view, _) => Some(view),
        Link::Start => None,
    };
    // Of many views, one may fit by luck, so each is charged for being one of many.
    let charge = libm::log(longest as f64);
    let further = (back + 1..=longest).map(|back| gain(&cases, |time| view_at(time, back)) - charge);
    further.fold(gain(&cases, |time| past.link(time, back)), f64::max)
}

/// The evidence for predicting from a clue. The cases are in the order of their choices, and then of their effects.
fn gain<Clue: Ord>(cases: &[(Choice, Effect, usize)], clue: impl Fn(usize) -> Clue) -> f64 {
    let mut gain = 0.0;
    for tries in cases.chunk_by(|a, b| a.0 == b.0).filter(|tries| tries[0].1 != tries[tries.len() - 1].1) {
        let mut clues: Vec<Clue> = tries.iter().map(|&(_, _, time)| clue(time)).collect();
        let mut start = 0;
        for alike in tries.chunk_by(|a, b| a.1 == b.1) {
            let chance = alike.len() as f64 / tries.len() as f64;
            gain -= alike.len() as f64 * libm::log(chance);
            gain += rising_products(&mut clues[start..start + alike.len()], PRIOR * chance);
            start += alike.len();
        }
        gain -= rising_products(&mut clues, PRIOR);
    }
    gain
}

/// The sum, over each clue that occurs n times, of the logarithm of x (x + 1) ... (x + n - 1). The likelihood
/// under a Dirichlet prior is a ratio of these.
fn rising_products<Clue: Ord>(clues: &mut [Clue], x: f64) -> f64 {
    clues.sort_unstable();
    let base = libm::lgamma(x);
    clues.chunk_by(|a, b| a == b).map(|same| libm::lgamma(x + same.len() as f64) - base).sum()
}
