//! A table of examples as a world. Each row is an episode: the agent senses its cells, and names a class.
//!
//! A pass shows the training rows in a fresh order, and then the held-out rows. The mind is frozen on those.

mod cell;
mod confusion;
mod data;
mod drawing;
mod reading;
mod sheet;
mod stored;
mod survey;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::Arc;

pub use cell::{Decimal, is_missing, likeness};
pub use confusion::Confusion;
pub use data::{Data, Split};
pub use reading::Columns;
use serde::{Deserialize, Serialize};
pub use sheet::Sheet;
pub use stored::{KIND, build, restore};
pub use survey::Holds;

use crate::engine::params::params;
use crate::engine::{
    AgentId, Answer, Body, Choice, Error, Metric, Metrics, Mode, Outcome, Param, Params, Query, Result, Role,
    Seat, Senses, Setting, Stream, Total, Window, World, capabilities, counted,
};
use crate::questions::{Counters, Execution, Gravity, SharedMemory, Tuning};

const REWARD: f32 = 1000.0;
pub const MOST_FOLDS: u32 = 1000;
pub const MOST_RULES: u32 = 1000;

params! {
    pub struct TableParams {
        /// How many stratified folds the rows are divided into.
        folds: u32 = 5, 2..=MOST_FOLDS;
        /// Which fold is held out for testing. With 0 none is.
        fold: u32 = 1, 0..=MOST_FOLDS;
        /// How many passes a run makes over the rows. With 0 it depends on the size of the table.
        passes: u32 = 0, 0..=1_000_000;
/// The most rules in a model. With 0 it is 30, or 3 for each class if that is more.
rules: u32 = 0, 0..=MOST_RULES;
    }
}

const METRICS: [Metric; 6] = [
    Metric::new("accuracy", "share of the held-out rows right, in the last pass"),
    Metric::new("balanced_accuracy", "the same, with each class counting alike").unplotted(),
    Metric::new("training_accuracy", "share right in the last 200 exploit rows of training"),
    Metric::new("mistake", "1 if the last row was held out, and wrong").unplotted(),
    Metric::new("line", "the last row's line in the file").unplotted(),
    Metric::new("passes", "passes that are complete").counting().unplotted(),
];

/// One row's turn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Verdict {
    row: usize,
    is_held_out: bool,
    said: Choice,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Progress {
    passes: u64,
    /// The rows that this pass has shown.
    shown: usize,
    last: Option<Verdict>,
    mistakes: u64,
    /// Of the held-out rows so far in this pass, and of those of the last whole pass.
    judging: Confusion,
    judged: Confusion,
    /// Of every whole pass since the world was made or restored.
    #[serde(skip)]
    accuracy: Total,
    #[serde(skip)]
    balanced_accuracy: Total,
}

#[derive(Clone)]
pub struct Table {
    params: TableParams,
    data: Arc<Data>,
    role: Arc<[Role; 1]>,
    /// Its training rows are in the order of this pass.
    split: Arc<Split>,
    progress: Progress,
    recent: Window<200>,
}

impl TableParams {
    pub fn with(settings: &[Setting]) -> Result<Self> {
        let mut params = Self::default();
        Setting::apply_all(settings, |name, value| params.set(name, value))?;
        Ok(params)
    }

    /// Counting the last, which has no conditions.
    pub fn most_rules(&self, data: &Data) -> usize {
        if self.rules > 0 { self.rules as usize } else { (3 * data.classes.len()).max(30) }
    }

    pub fn check(&self, data: &Data) -> Result<()> {
        let Self { folds, fold, .. } = *self;
        let rows = data.rows();
        Error::unless(folds as usize <= rows, format_args!("{rows} rows are too few for {folds} folds"))?;
        Error::unless(fold <= folds, format_args!("there is no fold {fold} of {folds}"))
    }
}

impl Table {
    /// There must be a training row.
    pub fn new(data: Arc<Data>, mut split: Split, params: TableParams, stream: &mut Stream) -> Self {
        let role = data.role(&split.training);
        data::shuffle(&mut split.training, stream);
        let blank = Confusion::new(data.classes.len());
        let progress = Progress {
            passes: 0,
            shown: 0,
            last: None,
            mistakes: 0,
            judging: blank.clone(),
            judged: blank,
            accuracy: Total::default(),
            balanced_accuracy: Total::default(),
        };
        Self {
            params,
            data,
            role: Arc::new([role]),
            split: Arc::new(split),
            progress,
            recent: Window::default(),
        }
    }

    fn rows_in_a_pass(&self) -> usize {
        self.split.training.len() + self.split.held_out.len()
    }

    /// The length of a run, in ticks.
    pub fn length(&self) -> u64 {
        let passes = if self.params.passes > 0 { self.params.passes.into() } else { self.usual_passes() };
        passes * self.rows_in_a_pass() as u64
    }

    /// The row that is being shown.
    fn row(&self) -> usize {
        let Split { training, held_out } = &*self.split;
        let shown = self.progress.shown;
        training.get(shown).copied().unwrap_or_else(|| held_out[shown - training.len()])
    }

    fn is_right(&self, verdict: Verdict) -> bool {
        verdict.said == self.data.class(verdict.row)
    }

    fn verdict_in_words(&self, verdict: Verdict) -> String {
        let class = &self.data.classes[self.data.class(verdict.row).index()];
        let line = self.data.lines[verdict.row];
        format!("{}: line {line} is {class}.", if self.is_right(verdict) { "Right" } else { "Wrong" })
    }
}

impl World for Table {
    capabilities!(Drawing, Metrics, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.role.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body::new("classifier", 0)]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        senses.readings.extend(self.data.readings(self.row()));
    }

    fn is_testing(&self) -> bool {
        self.progress.shown >= self.split.training.len()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let seat = &mut seats[0];
        let verdict = Verdict { row: self.row(), is_held_out: self.is_testing(), said: seat.action.choice };
        let class = self.data.class(verdict.row);
        let is_right = self.is_right(verdict);
        seat.outcome = Outcome::ending(if is_right { REWARD } else { 0.0 });
        seat.answer =
            (!verdict.is_held_out).then_some(Answer { choice: class, examples: self.split.training.len() });
        if verdict.is_held_out {
            self.progress.judging.note(class.index(), verdict.said.index());
            self.progress.mistakes += u64::from(!is_right);
        } else if seat.mode != Mode::Explore {
            self.recent.push(is_right.into());
        }
        self.progress.last = Some(verdict);
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.progress.shown += 1;
        if self.progress.shown == self.rows_in_a_pass() {
            let progress = &mut self.progress;
            progress.shown = 0;
            progress.passes += 1;
            progress.judged =
                std::mem::replace(&mut progress.judging, Confusion::new(self.data.classes.len()));
            progress.judged.accuracy().into_iter().for_each(|share| progress.accuracy.note(share));
            progress
                .judged
                .balanced_accuracy()
                .into_iter()
                .for_each(|share| progress.balanced_accuracy.note(share));
            data::shuffle(&mut Arc::make_mut(&mut self.split).training, stream);
        }
        Ok(())
    }

    fn pace(&self) -> u32 {
        2
    }

    fn notes(&self) -> Vec<String> {
        let Split { training, held_out } = &*self.split;
        let columns = counted(self.data.columns.len() as u64, "column");
        vec![
            format!(
                "It learns `{}` from {columns} of {} rows, and {} are held out.",
                self.data.target,
                training.len(),
                held_out.len()
            ),
            "`:break metric.mistake` stops at a held-out row that it gets wrong.".to_owned(),
        ]
    }

    fn bytes(&self) -> usize {
        let order = size_of::<usize>() * self.rows_in_a_pass();
        size_of::<Self>() + order + 8 * self.data.classes.len().pow(2) + 1024
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|SharedMemory| Some((Arc::as_ptr(&self.data).addr(), size_of_val(&*self.data.cells))));
        query.answer(|Counters| {
            Some(vec![Gravity::Routine.counter(self.progress.mistakes, "A held-out row is wrong.")])
        });
        query.answer(|Execution(_)| self.progress.last.map(|verdict| self.verdict_in_words(verdict)));
        query.answer(|Tuning| Some(self.tuning()));
    }
}

impl Metrics for Table {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let Progress { passes, last, judged, .. } = &self.progress;
        match name {
            "accuracy" => judged.accuracy(),
            "balanced_accuracy" => judged.balanced_accuracy(),
            "training_accuracy" => self.recent.mean(),
            "mistake" => last.map(|verdict| (verdict.is_held_out && !self.is_right(verdict)).into()),
            "line" => last.map(|verdict| self.data.lines[verdict.row] as f64),
            "passes" => Some(*passes as f64),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        match name {
            "accuracy" => Some(self.progress.accuracy),
            "balanced_accuracy" => Some(self.progress.balanced_accuracy),
            "training_accuracy" => Some(self.recent.total()),
            _ => None,
        }
    }
}

impl Params for Table {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.clone().set(name, value)?;
        Err(Error::new(format!("`{name}` is fixed once the table is open; use --set")))
    }
}
