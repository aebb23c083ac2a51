//! Our learner: a short list of rules, each with only the conditions that earn their place.
//!
//! The first rule that fits decides. From the top, the list holds the rules for corrections, those that a person has
//! picked, the exceptions of a faultless mentor, and the mentor's habits.

mod exceptions;
mod growing;
mod guard;
mod habits;
mod offers;
mod reaction;
mod rows;
mod splitting;
mod ways;

use std::ops::Not;

pub use offers::{Candidate, candidates};
use serde::{Deserialize, Serialize};

use super::clause::{self, Clause, Pick, Row, Tally, covers};
use super::lesson::{Demonstration, Example};
use super::told::{Backing, Told, best, in_words};
use crate::engine::{Choice, Error, Result, Role};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rule {
    clauses: Vec<Clause>,
    /// The weight of the examples that it decides, by choice.
    votes: Vec<f32>,
    examples: u32,
    agreeing: u32,
    corrects: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    picked: bool,
    /// Whether its examples are those of all the ways together.
    #[serde(default, skip_serializing_if = "Not::not")]
    shared: bool,
}

/// The first rule that fits decides, and the last has no conditions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct List(Vec<Rule>);

/// What the examples are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Rows of a table, which have no order and no body.
    Table,
    /// A mentor's named choices.
    Choices,
    /// A mentor's settings of the controls, of which several are nearly as good.
    Controls,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub task: Task,
    pub most_rules: usize,
    /// In ticks.
    pub most_lag: usize,
    /// Whether what is shown for one way counts for all.
    pub shares_ways: bool,
}

/// Why a rule is in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    Habit,
    /// Its votes say what to do, whichever choice has most of them.
    Split,
    /// It is the same for every way, and was made of the examples of them all.
    Shared {
        examples: u32,
        agreeing: u32,
    },
    Correction,
    Pick,
}

/// A rule before its votes are counted. They are counted from the example at `since` on.
#[derive(Clone)]
struct Draft {
    clauses: Vec<Clause>,
    choice: Choice,
    /// What the conditions of a habit cost, in examples.
    cost: f32,
    since: usize,
    source: Source,
}

/// The habits for one guess at how late the mentor was in each demonstration.
struct Fit<'a> {
    lags: Vec<usize>,
    rows: Vec<Row<'a>>,
    drafts: Vec<Draft>,
    /// What it takes to state the rules, and the examples that they miss.
    length: f32,
    picks: Vec<Draft>,
}

impl Draft {
    fn new(clauses: Vec<Clause>, choice: Choice) -> Self {
        Self { clauses, choice, cost: 0.0, since: 0, source: Source::Habit }
    }
}

fn decide(drafts: &[Draft], codes: &[u8]) -> Option<Choice> {
    drafts.iter().find(|draft| covers(&draft.clauses, codes)).map(|draft| draft.choice)
}

fn is_missed(drafts: &[Draft], row: &Row<'_>) -> bool {
    decide(drafts, row.codes) != Some(row.choice)
}

/// The rules that a person picked, the newest first, less any that the mentor has since gone against.
fn standing_picks(shown: &[&Demonstration], examples: &[Vec<Example<'_>>], rows: &[Row<'_>]) -> Vec<Draft> {
    let mut picks = Vec::new();
    let mut start = 0;
    for (demonstration, examples) in shown.iter().zip(examples) {
        if let Some(Pick { clauses, choice }) = &demonstration.pick {
            let since = start + examples.iter().position(|example| example.corrects).unwrap_or(0);
            let covered = rows[since..].iter().filter(|row| covers(clauses, row.codes));
            if Tally::of(covered, *choice).net() > 0.0 {
                picks
                    .insert(0, Draft { since, source: Source::Pick, ..Draft::new(clauses.clone(), *choice) });
            }
        }
        start += examples.len();
    }
    picks
}

/// The examples that no picked rule decides. The other rules are made of these alone.
fn unpicked<'a>(rows: &[Row<'a>], picks: &[Draft]) -> Vec<Row<'a>> {
    rows.iter().copied().filter(|row| decide(picks, row.codes).is_none()).collect()
}

impl List {
    /// Also returns the lag of each demonstration. A lag stands only if it makes the rules and their misses shorter.
    pub fn learn(role: &Role, shown: &[&Demonstration], settings: Settings) -> (Self, Vec<usize>) {
        let examples: Vec<Vec<_>> = shown.iter().map(|it| it.examples(role.senses.len()).collect()).collect();
        let fit = |lags: Vec<usize>| {
            let rows = rows::weighed(&examples, &lags, settings.task);
            let picks = standing_picks(shown, &examples, &rows);
            let left = unpicked(&rows, &picks);
            let (length, drafts) = match settings.task {
                Task::Controls => (0.0, splitting::split(role, &left, settings.most_rules)),
                Task::Table | Task::Choices => {
                    let shared = settings.shares_ways.then(|| ways::shared(role, &left, settings.most_rules));
                    shared.flatten().unwrap_or_else(|| habits::shortest(role, &left, settings))
                }
            };
            Fit { lags, rows, drafts, length, picks }
        };
        let mut found = fit(vec![0; shown.len()]);
        if settings.task != Task::Controls {
            let mut try_lags = |propose: &dyn Fn(&[Example<'_>], &[Draft]) -> usize| {
                let lags: Vec<usize> = examples.iter().map(|it| propose(it, &found.drafts)).collect();
                let is_new = lags != found.lags && lags.iter().any(|&lag| lag > 0);
                if let Some(shorter) = is_new.then(|| fit(lags)).filter(|it| it.length < found.length) {
                    found = shorter;
                }
            };
            try_lags(&|examples, _| reaction::delay(role, examples, settings.most_lag));
            try_lags(&|examples, drafts| reaction::delay_behind(drafts, examples, settings.most_lag));
        }
        let Fit { lags, rows, mut drafts, picks, .. } = found;
        if settings.task != Task::Table {
            exceptions::add_faultless(role, &unpicked(&rows, &picks), &mut drafts);
        }
        drafts.splice(..0, picks);
        exceptions::add_binding(role, &rows, &mut drafts);
        (Self::count(role, &rows, &drafts), lags)
    }

    /// The leaves of one tree for all of a body's ways, as a list. There is none if the ways are not alike.
    pub fn of_shared_leaves(role: &Role, examples: Vec<Example<'_>>, most_leaves: usize) -> Option<Self> {
        let rows = rows::weighed(&[examples], &[0], Task::Choices);
        ways::shared(role, &rows, most_leaves).map(|(_, drafts)| Self::count(role, &rows, &drafts))
    }

    fn count(role: &Role, rows: &[Row<'_>], drafts: &[Draft]) -> Self {
        let blank = |Draft { clauses, source, .. }: &Draft| Rule {
            clauses: clauses.clone(),
            votes: vec![0.0; role.actions.len()],
            examples: 0,
            agreeing: 0,
            corrects: *source == Source::Correction,
            picked: *source == Source::Pick,
            shared: false,
        };
        let mut rules: Vec<Rule> = drafts.iter().map(blank).collect();
        for row in rows {
            let has_a_say = |draft: &Draft| row.place >= draft.since && covers(&draft.clauses, row.codes);
            let Some(index) = drafts.iter().position(has_a_say) else { continue };
            let rule = &mut rules[index];
            rule.votes[row.choice.index()] += row.weight;
            rule.examples += 1;
            rule.agreeing += u32::from(row.choice == drafts[index].choice);
        }
        for (rule, draft) in rules.iter_mut().zip(drafts) {
            if let Source::Shared { examples, agreeing } = draft.source {
                *rule = Rule { examples, agreeing, shared: true, ..blank(draft) };
                rule.votes[draft.choice.index()] = 1.0;
            }
        }
        // Exceptions may have taken a rule's examples. The last rule must stay even so.
        let last = rules.len() - 1;
        if rules[last].examples == 0 {
            rules[last].votes[drafts[last].choice.index()] = 1.0;
        }
        let is_borne_out = |(index, rule): &(usize, Rule)| {
            let draft = &drafts[*index];
            let agrees = draft.source == Source::Split || best(&rule.votes) == draft.choice;
            !rows.is_empty() && (*index == last || rule.examples > 0 && agrees)
        };
        Self(rules.into_iter().enumerate().filter(is_borne_out).map(|(_, rule)| rule).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The rule that decides, with its votes by choice.
    pub fn find(&self, codes: &[u8]) -> Option<(u64, &[f32])> {
        (0..)
            .zip(&self.0)
            .find(|(_, rule)| covers(&rule.clauses, codes))
            .map(|(id, rule)| (id, &rule.votes[..]))
    }

    pub fn senses(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|rule| &rule.clauses).map(|clause| clause.sense)
    }

    pub fn told(&self, role: &Role, mut is_wanted: impl FnMut(u64) -> bool) -> Vec<Told> {
        let tell = |(id, rule): (u64, &Rule)| {
            let agreement = rule.agreeing as f32 / rule.examples.max(1) as f32;
            let backing = match rule {
                Rule { picked: true, .. } => Backing::Pick,
                Rule { corrects: true, .. } => Backing::Correction,
                Rule { shared: true, .. } => Backing::Shared(agreement),
                _ => Backing::Agreement(agreement),
            };
            let tests = clause::tests(&rule.clauses, role);
            let conditions = in_words(&tests, role);
            Told { id, choice: best(&rule.votes), conditions, tests, examples: rule.examples, backing }
        };
        (0..).zip(&self.0).filter(|(id, _)| is_wanted(*id)).map(tell).collect()
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let fits = self.0.iter().all(|rule| super::are_votes(&rule.votes, role));
        Error::unless(
            fits && self.senses().all(|sense| sense < role.senses.len()),
            "the rules do not fit this body",
        )
    }
}
