//! One round of learning, done a life at a time so that the game never waits for it.
//!
//! First it tries each reaction time, with a short fit of a model that has one decision, and keeps the
//! likeliest. Then EM runs on the whole model until an iteration gains too little.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::lives::Life;
use super::super::stimuli::Bins;
use super::em::Fit;
use super::tables::{Layout, Tables};
use crate::engine::{Role, Stream};

/// Reaction times are tried on the latest lives, up to about this many decisions, for this many iterations.
const TIMING_DECISIONS: usize = 3000;
const TIMING_ITERATIONS: usize = 12;
const MOST_ITERATIONS: usize = 100;

/// What a round has found so far. Each figure is a log-likelihood for each decision.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub timings: Vec<(usize, f64)>,
    /// By iteration.
    pub course: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    pub bins: Bins,
    /// As the values of the stimuli, newest first.
    pub lives: Arc<Vec<Life>>,
    /// The reaction times still to be tried, last first.
    untried: Vec<usize>,
    pub findings: Findings,
    /// Where EM on the whole model starts from.
    start: Arc<Tables>,
    fit: Fit,
    /// The lives that this iteration has counted, and their decisions.
    counted: (usize, usize),
}

/// The model's layout, and the same with one decision.
#[derive(Clone, Debug)]
pub struct Layouts {
    pub whole: Layout,
    plain: Layout,
}

impl Layouts {
    pub fn new(role: &Role, decisions: u32, bins: u32) -> Self {
        Self { whole: Layout::new(role, decisions, bins), plain: Layout::new(role, 1, bins) }
    }

    fn plain_fit(&self) -> Fit {
        Fit::new(&self.plain, Tables::random(&self.plain, &mut Stream::new(0, 0)))
    }
}

impl Findings {
    /// The shortest of the likeliest.
    pub fn reaction(&self) -> usize {
        self.timings.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(ticks, _)| *ticks)
    }

    pub fn least_gain(&self) -> Option<f64> {
        self.course.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min)
    }
}

impl Round {
    pub fn new(
        layouts: &Layouts,
        bins: Bins,
        lives: Vec<Life>,
        reactions: [usize; 2],
        start: Arc<Tables>,
    ) -> Self {
        let untried = (reactions[0]..=reactions[1].max(reactions[0])).rev().collect();
        let findings = Findings::default();
        Self {
            bins,
            lives: Arc::new(lives),
            untried,
            findings,
            start,
            fit: layouts.plain_fit(),
            counted: (0, 0),
        }
    }

    pub fn is_timing(&self) -> bool {
        !self.untried.is_empty()
    }

    pub fn decisions(&self) -> usize {
        self.lives.iter().map(Life::len).sum()
    }

    /// Counts one life. Returns its length, and the new parameters if the round is over.
    pub fn advance(&mut self, layouts: &Layouts, tolerance: f32) -> (usize, Option<Tables>) {
        let (layout, reaction) = match self.untried.last() {
            Some(&reaction) => (&layouts.plain, reaction),
            None => (&layouts.whole, self.findings.reaction()),
        };
        let life = &self.lives[self.counted.0];
        self.fit.count(layout, life, reaction);
        let work = life.len();
        self.counted = (self.counted.0 + 1, self.counted.1.saturating_add(work));
        if self.counted.0 < self.lives.len() && !(self.is_timing() && self.counted.1 >= TIMING_DECISIONS) {
            return (work, None);
        }
        let course = &mut self.findings.course;
        let likelihood = self.fit.log_likelihood / std::mem::take(&mut self.counted).1 as f64;
        let has_settled = course.len() > TIMING_ITERATIONS
            && course.last().is_some_and(|last| likelihood - last < tolerance.into());
        course.push(likelihood);
        if self.untried.is_empty() && (has_settled || course.len() >= MOST_ITERATIONS) {
            return (work, Some(self.fit.smoothed(layout)));
        }
        self.fit.maximise(layout);
        if course.len() >= TIMING_ITERATIONS && self.untried.pop().is_some() {
            course.clear();
            self.findings.timings.push((reaction, likelihood));
            let whole = || Fit::new(&layouts.whole, Tables::clone(&self.start));
            self.fit = if self.untried.is_empty() { whole() } else { layouts.plain_fit() };
        }
        (work, None)
    }

    pub fn fits(&self, role: &Role, layouts: &Layouts) -> bool {
        let whole = &layouts.whole;
        let layout = if self.is_timing() { &layouts.plain } else { &layouts.whole };
        let admits =
            |(values, _): (&[u8], _)| whole.high.admits(values) && whole.low.admits(whole.split(values).1);
        let is_sound =
            |life: &Life| life.len() > 0 && life.fits(role, whole.width()) && life.shifted(0).all(admits);
        self.counted.0 < self.lives.len()
            && self.lives.iter().all(is_sound)
            && self.start.fits(whole)
            && self.fit.tables.fits(layout)
            && self.fit.counts.fits(layout)
    }

    pub fn bytes(&self) -> usize {
        2 * self.fit.tables.bytes()
    }
}
