//! Learns a short list of rules from a table, and measures it on rows that it has not seen.
//!
//! A mind is trained on some rows as in any run. Its rules then become a [`Model`], and that alone predicts.

mod bounds;
mod clause;
mod compaction;
mod prediction;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use clause::{Clause, Draft};
pub use prediction::{Judgement, judge_on, predict};
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use sample::Sample;

use super::Pulse;
use super::runner::{Runner, Stopped};
use crate::catalog::model::Model;
use crate::catalog::table::{Confusion, Data, Decimal, Split, TableParams};
use crate::catalog::{Options, Run, Source};
use crate::engine::{Error, Result, RuleRow, Setting, Simulation};
use crate::questions::IsRuleList;

/// The progress of a fit is counted in this many parts.
const PARTS: f64 = 1024.0;
/// Bounds on the training rows that a fit shows, in all its passes.
const FEWEST_SHOWN: usize = 550;
const ENOUGH_SHOWN: usize = 100_000;
/// XCS finds a telling column by trial, so a wide table needs up to so many rows for each, up to a width.
const SHOWN_FOR_A_COLUMN: usize = 80;
pub const WIDEST_FOR_XCS: usize = 200;

/// A table, and how to learn from it.
pub struct Study<'a> {
    source: &'a Source,
    pub data: Arc<Data>,
    options: &'a Options,
    pub params: TableParams,
    /// The settings that are not the table's.
    settings: Vec<Setting>,
}

/// What was asked for of a study.
pub struct Findings {
    /// By cross-validation.
    pub judgement: Option<Judgement>,
    /// From all the rows.
    pub model: Option<Model>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Judgement,
    Model,
    Both,
}

impl<'a> Study<'a> {
    pub fn new(source: &'a Source, data: Arc<Data>, options: &'a Options) -> Result<Self> {
        let (own, settings) = options.split_settings("world.");
        let params = TableParams::with(&own)?;
        Ok(Self { source, data, options, params, settings })
    }

    fn seed(&self) -> u64 {
        self.options.seed.unwrap_or(0)
    }

    /// Each fit depends only on its rows and the seed, so threads change nothing.
    pub fn run(&self, wanted: Wanted, pulse: Pulse<'_>) -> Result<Findings> {
        let folds = if wanted == Wanted::Model { 0 } else { self.params.folds as usize };
        if folds > 0 {
            self.params.check(&self.data).map_err(|error| self.source.locate(error))?;
        }
        let fits = folds + usize::from(wanted != Wanted::Judgement);
        let parts = AtomicU64::new(0);
        let fit = |fold: usize| {
            let Split { training, held_out } = if fold < folds {
                self.data.split(folds, fold, &mut Simulation::world_stream(self.seed()))
            } else {
                self.data.everything()
            };
            let mut counted = 0;
            let model = self.fit(training, |share| {
                let more = ((share * PARTS) as u64).saturating_sub(counted);
                counted += more;
                pulse((parts.fetch_add(more, Ordering::Relaxed) + more) as f64 / PARTS / fits as f64)
            })?;
            Ok((prediction::answers(&model, &self.data, &held_out)?, held_out, model))
        };
        let mut fitted = (0..fits).into_par_iter().with_max_len(1).map(fit).collect::<Result<Vec<_>>>()?;
        let model = fitted.split_off(folds).pop().map(|(.., model)| model);
        let mut confusion = Confusion::new(self.data.classes.len());
        for (answers, rows, _) in &fitted {
            rows.iter()
                .zip(answers)
                .for_each(|(&row, &answer)| confusion.note(self.data.class(row).index(), answer));
        }
        let rules = fitted.iter().map(|(.., model)| model.rules.len()).sum::<usize>() as f64 / folds as f64;
        let judgement =
            (folds > 0).then(|| Judgement { classes: self.data.classes.clone(), confusion, rules });
        Ok(Findings { judgement, model })
    }

    /// Fewer than in a run. A mind need only find good conditions, since compaction values them on all the rows.
    fn passes(&self, rows: usize) -> u32 {
        let columns = self.data.columns.len().min(WIDEST_FOR_XCS);
        let for_columns = columns * columns.min(SHOWN_FOR_A_COLUMN);
        let shown = (rows * self.data.classes.len()).max(for_columns).clamp(FEWEST_SHOWN, ENOUGH_SHOWN);
        if self.params.passes > 0 { self.params.passes } else { shown.div_ceil(rows).max(2) as u32 }
    }

    fn fit(
        &self,
        training: Vec<usize>,
        pulse: impl FnMut(f64) -> std::ops::ControlFlow<()>,
    ) -> Result<Model> {
        let split = Split { training: training.clone(), held_out: Vec::new() };
        let params = TableParams { passes: self.passes(training.len()), ..self.params.clone() };
        let run = self.source.table_run(Arc::clone(&self.data), split, params, self.seed())?;
        let Run { brief, mut sim, .. } = run.adjusted(self.options, &self.settings)?;
        let agent = sim.subject();
        let name = Arc::clone(&sim.group(agent).name);
        let no_rules = || {
            let cause =
                format!("`{name}` makes no rules to predict by; try xcs, sparse-rules or decision-tree");
            Error::new(cause).in_flag("--mind")
        };
        sim.mind(agent).as_rules().ok_or_else(no_rules)?;
        let stopped = Runner { limits: brief.length.into(), ..Runner::default() }.run(&mut sim, pulse)?;
        Error::unless(stopped != Stopped::Interrupted, "interrupted")?;
        let mut table = sim.mind(agent).as_rules().ok_or_else(no_rules)?.rules();
        let role = sim.role(agent);
        let sample = Sample::new(&self.data, role, &training);
        let mut drafts = if sim.mind(agent).ask(&IsRuleList) == Some(true) {
            let draft = |row: &RuleRow| {
                Some(Draft { clauses: Clause::all_of(role, &row.tests), class: row.choice?.index() })
            };
            table.rows.iter().filter_map(draft).collect()
        } else {
            Error::unless(table.rows.iter().any(|row| !row.tests.is_empty()), no_rules())?;
            if let Some(weight) = table.weight {
                table.rows.sort_by(|a, b| b.numbers[weight].total_cmp(&a.numbers[weight]));
            }
            let population = table.rows.iter().map(|row| Clause::all_of(role, &row.tests));
            compaction::compact(&sample, population, self.params.most_rules(&self.data))
        };
        if drafts.last().is_none_or(|last: &Draft| !last.clauses.is_empty()) {
            drafts.push(Draft { clauses: Vec::new(), class: self.data.commonest_class(&training).index() });
        }
        let rules =
            drafts.iter().zip(sample.tallies(&drafts)).map(|(draft, tally)| draft.in_words(role, tally));
        Ok(Model {
            target: self.data.target.clone(),
            decimal_comma: self.data.decimal == Decimal::Comma,
            classes: self.data.classes.clone(),
            rules: rules.collect(),
        })
    }
}
