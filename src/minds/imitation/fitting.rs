//! Making rules of a lesson: at once, or with a delay that lets another thread do the work.
//!
//! With a `fit_rate`, the rules are those of the lesson as it stood when the fit began, and they take effect after a number of
//! ticks that only its size decides. So the run is the same whoever works them out, and whenever.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Pupil;
use super::lesson::Mentor;
use super::model::{Method, Model};
use super::spaces::Spaces;
use super::sparse::{List, Settings, Task};
use super::tree::Tree;
use crate::engine::{Result, Role, Symmetry};
use crate::questions::Work;

/// A tree for controls, or for all of a body's ways, stops at this size.
const MOST_LEAVES: usize = 256;

/// The rules of one mentor's lesson.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fit {
    mentor: Mentor,
    model: Model,
    /// The reaction time that was found in each demonstration, by its number.
    lags: Vec<(u64, usize)>,
}

/// Rules that have not taken effect yet. Clones share the work of making them.
#[derive(Clone)]
pub struct Pending {
    pub ticks_left: u32,
    job: Arc<Job>,
}

struct Job {
    mentor: Mentor,
    /// The pupil as it was when the fit began.
    pupil: Pupil,
    fit: OnceLock<Fit>,
    is_handed_out: AtomicBool,
}

impl Pending {
    /// For a save, which holds the finished rules.
    pub fn finished(fit: Fit, ticks_left: u32, pupil: &Pupil) -> Self {
        let job =
            Job { mentor: fit.mentor, pupil: pupil.clone(), fit: fit.into(), is_handed_out: true.into() };
        Self { ticks_left, job: Arc::new(job) }
    }

    /// Makes the rules, unless that has been done.
    pub fn fit(&self) -> &Fit {
        self.job.fit.get_or_init(|| self.job.pupil.fit(self.job.mentor))
    }

    /// The same as something for another thread to do. It is given only once.
    pub fn hand_out(&self) -> Option<Work> {
        let pending = self.clone();
        let work = move || {
            pending.fit();
        };
        (!self.job.is_handed_out.swap(true, Ordering::Relaxed)).then(|| Box::new(work) as Work)
    }
}

impl Fit {
    pub fn check(&self, role: &Role) -> Result<()> {
        self.model.check(role)
    }
}

impl Pupil {
    fn shares_ways(&self) -> bool {
        self.params.symmetry && self.task() == Task::Choices && Symmetry::of(&self.role).is_some()
    }

    fn grow_tree(&self, mentor: Mentor) -> Model {
        let role = &*self.role;
        let examples = || self.lesson.examples(mentor).collect();
        if self.shares_ways()
            && let Some(leaves) = List::of_shared_leaves(role, examples(), MOST_LEAVES)
        {
            return Model::Sparse(leaves);
        }
        Model::Tree(match self.task() {
            Task::Table => {
                Tree::grow_binary(role, examples(), (self.params.most_rules as usize).saturating_sub(1))
            }
            Task::Controls => Tree::grow_binary(role, examples(), MOST_LEAVES),
            Task::Choices => Tree::grow(role, examples()),
        })
    }

    fn fit(&self, mentor: Mentor) -> Fit {
        let role = &*self.role;
        let senses = self.role.senses.len();
        let most = self.params.most_rules as usize;
        let task = self.task();
        let mut lags = Vec::new();
        let model = match self.params.method {
            Method::Tree => self.grow_tree(mentor),
            Method::Sparse => {
                let shown: Vec<_> = self.lesson.by(mentor).collect();
                let settings = Settings {
                    task,
                    most_rules: most,
                    most_lag: self.params.reaction as usize,
                    shares_ways: self.shares_ways(),
                };
                let list;
                (list, lags) = List::learn(role, &shown, settings);
                Model::Sparse(list)
            }
            Method::Spaces => {
                let mut spaces = Spaces::default();
                let mut seen = Default::default();
                for shown in self.lesson.by(mentor) {
                    for example in shown.examples(senses) {
                        self.layout.observe(example.codes, &mut seen);
                        spaces.record(&self.layout, &seen, example.choice, most);
                    }
                    spaces.pause();
                }
                Model::Spaces(spaces)
            }
        };
        Fit { mentor, model, lags: self.lesson.by(mentor).map(|shown| shown.number).zip(lags).collect() }
    }

    /// Makes the rules afresh from a mentor's lesson, to take effect at once.
    pub(super) fn refit(&mut self, mentor: Mentor) {
        self.pending.take_if(|pending| pending.job.mentor == mentor);
        self.note_as_read(mentor);
        self.take_up(self.fit(mentor));
    }

    /// Whether its rules take time to make. Version spaces grow with each example, and so never do.
    pub(super) fn is_slow(&self) -> bool {
        self.params.fit_rate > 0 && self.params.method != Method::Spaces
    }

    /// Begins to make the rules afresh, in as many ticks as `fit_rate` gives. None must be pending.
    pub(super) fn begin_fit(&mut self, mentor: Mentor) {
        let ticks = self.lesson.decisions().checked_div(self.params.fit_rate as usize).unwrap_or(0);
        if ticks == 0 || !self.is_slow() {
            return self.refit(mentor);
        }
        self.note_as_read(mentor);
        let job = Job { mentor, pupil: self.clone(), fit: OnceLock::new(), is_handed_out: false.into() };
        self.pending = Some(Pending { ticks_left: ticks as u32, job: Arc::new(job) });
    }

    /// Lets a tick go by for the rules that are pending.
    pub(super) fn count_down(&mut self) {
        let Some(pending) = &mut self.pending else { return };
        pending.ticks_left = pending.ticks_left.saturating_sub(1);
        if pending.ticks_left == 0 {
            self.finish_fit();
        }
    }

    pub(super) fn finish_fit(&mut self) {
        if let Some(pending) = self.pending.take() {
            self.take_up(pending.fit().clone());
        }
    }

    fn take_up(&mut self, Fit { mentor, model, lags }: Fit) {
        self.models[mentor as usize] = model;
        for shown in self.lesson.demonstrations.iter_mut().filter(|shown| shown.mentor == mentor) {
            shown.lag =
                lags.binary_search_by_key(&shown.number, |(number, _)| *number).map_or(0, |at| lags[at].1);
        }
    }
}
