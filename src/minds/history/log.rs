//! What it has lived through, step by step. Everything else that it knows is worked out from this.

use std::sync::Arc;

use super::MOST_REMEMBERED;
use super::views::{ViewId, Views};
use crate::engine::Choice;

/// What followed a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// The next step of the log.
    Next,
    /// The episode came to its own end.
    End,
    /// Nothing yet, a time-out, or a break in the log.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub view: ViewId,
    pub choice: Choice,
    pub reward: f32,
    pub sequel: Sequel,
    /// Whether a mentor chose it.
    pub is_shown: bool,
}

/// One step further into the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Link {
    /// There is none: the episode began here.
    Start,
    /// It had this view, and made this choice.
    After(ViewId, Choice),
}

impl Step {
    /// The link back to this step from the next.
    #[inline]
    pub fn link(&self) -> Link {
        Link::After(self.view, self.choice)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub views: Arc<Views>,
    /// The steps that the plan was made from. Checkpoints share them.
    pub planned: Arc<Vec<Step>>,
    /// Those since.
    pub recent: Vec<Step>,
    /// Whether the next step follows from the last.
    pub is_open: bool,
}

impl Log {
    pub fn len(&self) -> usize {
        self.planned.len() + self.recent.len()
    }

    pub fn name(&mut self, view: &[u16]) -> ViewId {
        self.views.find(view).unwrap_or_else(|| Arc::make_mut(&mut self.views).add(view))
    }

    pub fn push(&mut self, step: Step) {
        if let Some(last) = self.recent.last_mut().filter(|_| self.is_open) {
            last.sequel = Sequel::Next;
        }
        self.recent.push(step);
    }

    /// The links that lead back from the recent step at this position.
    pub fn past(&self, position: usize) -> impl Iterator<Item = Link> {
        let earlier = self.recent[..position].iter().rev().chain(self.planned.iter().rev());
        let unbroken = earlier.take_while(|step| step.sequel == Sequel::Next);
        unbroken.map(Step::link).chain([Link::Start]).take(MOST_REMEMBERED as usize)
    }

    /// Moves the recent steps among the planned ones, but for one whose sequel is still to come. Then it forgets
    /// the oldest, and any view that only they had.
    pub fn settle(&mut self, capacity: usize) {
        let settled = self.recent.len().saturating_sub(self.is_open.into());
        let planned = Arc::make_mut(&mut self.planned);
        planned.extend(self.recent.drain(..settled));
        let excess = planned.len().saturating_sub(capacity);
        if excess == 0 {
            return;
        }
        planned.drain(..excess);
        let mut kept = Views::default();
        let mut renamed = vec![None; self.views.len()];
        for step in planned.iter_mut().chain(&mut self.recent) {
            step.view =
                *renamed[step.view.0 as usize].get_or_insert_with(|| kept.add(self.views.get(step.view)));
        }
        self.views = Arc::new(kept);
    }
}
