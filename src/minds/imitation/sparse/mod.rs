//! Our learner: a short list of rules, each with only the conditions that earn their place.
//!
//! It separates and conquers, as Cohen's (1995) RIPPER does. To that it adds absence as a value, the
//! mentor's reaction time, more weight for what is recent, and exceptions that make corrections stick.

mod clause;
mod exceptions;
mod growing;
mod reaction;

use clause::{Clause, Row, Tally, covers};
use serde::{Deserialize, Serialize};

use super::lesson::Example;
use super::told::{Backing, Told, best};
use crate::engine::{Choice, Error, Result, Role};

/// Up to this many decisions, every one is followed.
const SHORT_LESSON: usize = 100;
/// Of the runs that corrections make, only so many of the latest get rules of their own.
const MOST_CORRECTIONS: usize = 12;
/// The newest example weighs this much more than an old one, and half as much more after so many others.
const FRESHNESS: (f32, f32) = (1.0, 500.0);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rule {
    clauses: Vec<Clause>,
    /// The weight of the examples that it decides, by choice.
    votes: Vec<f32>,
    examples: u32,
    agreeing: u32,
    corrects: bool,
}

/// The first rule that fits decides, and the last has no conditions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct List(Vec<Rule>);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub rules: usize,
    /// In ticks.
    pub lag: usize,
}

/// A rule before its votes are counted. They are counted from the example at `since` on.
struct Draft {
    clauses: Vec<Clause>,
    choice: Choice,
    since: usize,
    corrects: bool,
}

/// Each choice goes with what was sensed a lag before it. Corrections are deliberate, so they have none.
fn rows<'a>(demonstrations: &[Vec<Example<'a>>], lags: &[usize]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    let mut run = 0;
    for (examples, &lag) in demonstrations.iter().zip(lags) {
        for (at, &Example { choice, corrects, .. }) in examples.iter().enumerate() {
            run += usize::from(at == 0 || examples[at - 1].choice != choice);
            let codes = examples[if corrects { at } else { at.saturating_sub(lag) }].codes;
            rows.push(Row { codes, choice, weight: 1.0, place: rows.len(), run, corrects });
        }
    }
    let mut more = FRESHNESS.0;
    let fading = libm::exp2f(-1.0 / FRESHNESS.1);
    for row in rows.iter_mut().rev() {
        row.weight = 1.0 + more;
        more = if more > 1e-3 { more * fading } else { 0.0 };
    }
    rows
}

fn decides(drafts: &[Draft], row: &Row<'_>) -> Option<usize> {
    drafts.iter().position(|draft| covers(&draft.clauses, row.codes))
}

fn is_missed(drafts: &[Draft], row: &Row<'_>) -> bool {
    decides(drafts, row).is_none_or(|index| drafts[index].choice != row.choice)
}

/// Adds the rule that is worth most, for any choice, on the examples that no rule has taken yet.
fn habits(role: &Role, rows: &[Row<'_>], usual: Choice, most: usize) -> Vec<Draft> {
    let mut left: Vec<_> = rows.iter().collect();
    let mut drafts: Vec<Draft> = Vec::new();
    let weights = |left: &[&Row<'_>]| {
        role.choices().map(|it| Tally::of(left.iter().copied(), it).yes).collect::<Vec<_>>()
    };
    let mut open: Vec<Choice> =
        role.choices().filter(|&it| it != usual && rows.iter().any(|row| row.choice == it)).collect();
    while !open.is_empty() && drafts.len() + 1 < most {
        let candidate = |&choice: &Choice| {
            let (clauses, worth) = growing::grow(role, &left, choice)?;
            // A second reason for a choice must have shown more than once, or a hesitation would be a rule.
            let mut taken = left.iter().filter(|row| row.choice == choice && covers(&clauses, row.codes));
            let first = taken.next().map(|row| row.run);
            let is_one_off =
                drafts.iter().any(|it| it.choice == choice) && taken.all(|row| Some(row.run) == first);
            (!is_one_off).then_some((worth, Draft { clauses, choice, since: 0, corrects: false }))
        };
        let candidates: Vec<(f32, Draft)> = open.iter().filter_map(candidate).collect();
        open = candidates.iter().map(|(_, draft)| draft.choice).collect();
        let Some((_, draft)) = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        left.retain(|row| !covers(&draft.clauses, row.codes));
        drafts.push(draft);
    }
    let choice = if left.is_empty() { usual } else { best(&weights(&left)) };
    drafts.push(Draft { clauses: Vec::new(), choice, since: 0, corrects: false });
    drafts
}

/// What it takes to state the rules, and the examples that they miss.
fn length(role: &Role, rows: &[Row<'_>], drafts: &[Draft]) -> f32 {
    let cost: f32 = drafts.iter().flat_map(|draft| &draft.clauses).map(|clause| clause.cost(role)).sum();
    cost + drafts.len() as f32 + rows.iter().filter(|row| is_missed(drafts, row)).count() as f32
}

/// An early rule may have blurred two reasons for a choice into one. So each that has a sibling is grown
/// again on what the others leave, and the new one stays if that shortens the whole. Then any rule goes that
/// the whole is shorter without.
fn revise(role: &Role, rows: &[Row<'_>], drafts: &mut Vec<Draft>) {
    for index in 0..drafts.len() - 1 {
        let choice = drafts[index].choice;
        let siblings = || drafts[index + 1..drafts.len() - 1].iter().filter(|it| it.choice == choice);
        let is_left = |row: &&Row<'_>| {
            !drafts[..index].iter().chain(siblings()).any(|it| covers(&it.clauses, row.codes))
        };
        let grown = siblings()
            .next()
            .and_then(|_| growing::grow(role, &rows.iter().filter(is_left).collect::<Vec<_>>(), choice));
        let Some((clauses, _)) = grown else { continue };
        let before = length(role, rows, drafts);
        let old = std::mem::replace(&mut drafts[index].clauses, clauses);
        if length(role, rows, drafts) >= before {
            drafts[index].clauses = old;
        }
    }
    let mut index = 0;
    let mut shortest = length(role, rows, drafts);
    while index + 1 < drafts.len() {
        let draft = drafts.remove(index);
        let without = length(role, rows, drafts);
        if without >= shortest {
            drafts.insert(index, draft);
            index += 1;
        }
        shortest = shortest.min(without);
    }
}

/// The rules are exceptions to the commonest choice, or to one that is a third as common if that is shorter.
fn shortest(role: &Role, rows: &[Row<'_>], most: usize) -> (f32, Vec<Draft>) {
    let weights: Vec<f32> = role.choices().map(|it| Tally::of(rows.iter(), it).yes).collect();
    let commonest = best(&weights);
    let is_common = |it: &Choice| *it != commonest && 3.0 * weights[it.index()] > weights[commonest.index()];
    let second =
        role.choices().filter(is_common).max_by(|a, b| weights[a.index()].total_cmp(&weights[b.index()]));
    let list = |usual: Choice| {
        let mut drafts = habits(role, rows, usual, most);
        revise(role, rows, &mut drafts);
        (length(role, rows, &drafts), drafts)
    };
    let first = list(commonest);
    second.map(list).filter(|second| second.0 < first.0).unwrap_or(first)
}

fn add_exceptions(role: &Role, rows: &[Row<'_>], drafts: &mut Vec<Draft>) {
    let binding = rows.iter().filter(|row| row.corrects || rows.len() <= SHORT_LESSON);
    let mut missed: Vec<&Row<'_>> = binding.filter(|row| is_missed(drafts, row)).collect();
    if rows.len() > SHORT_LESSON {
        let kept: usize =
            missed.chunk_by(|a, b| a.run == b.run).rev().take(MOST_CORRECTIONS).map(<[_]>::len).sum();
        missed.drain(..missed.len() - kept);
    }
    while let Some(&oldest) = missed.first() {
        match exceptions::make(role, rows, oldest, &missed) {
            Some((clauses, since)) => {
                missed.retain(|row| row.choice != oldest.choice || !covers(&clauses, row.codes));
                drafts.insert(0, Draft { clauses, choice: oldest.choice, since, corrects: oldest.corrects });
            }
            None => missed.retain(|row| row.run != oldest.run),
        }
    }
}

impl List {
    /// Also returns the lag of each demonstration. Those that `reaction` proposes stand only if the rules
    /// then miss fewer of the mentor's moves.
    pub fn learn(role: &Role, demonstrations: &[Vec<Example<'_>>], limits: Limits) -> (Self, Vec<usize>) {
        let at_once = vec![0; demonstrations.len()];
        let late: Vec<usize> =
            demonstrations.iter().map(|it| reaction::delay(role, it, limits.lag)).collect();
        let fit = |lags: Vec<usize>| {
            let rows = rows(demonstrations, &lags);
            let (length, drafts) = shortest(role, &rows, limits.rules);
            (length, drafts, rows, lags)
        };
        let late = (late != at_once).then(|| fit(late));
        let at_once = fit(at_once);
        let (_, mut drafts, rows, lags) = late.filter(|late| late.0 < at_once.0).unwrap_or(at_once);
        add_exceptions(role, &rows, &mut drafts);
        (Self::count(role, &rows, &drafts), lags)
    }

    fn count(role: &Role, rows: &[Row<'_>], drafts: &[Draft]) -> Self {
        let blank = |Draft { clauses, corrects, .. }: &Draft| Rule {
            clauses: clauses.clone(),
            votes: vec![0.0; role.actions.len()],
            examples: 0,
            agreeing: 0,
            corrects: *corrects,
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
        // Exceptions may have taken a rule's examples. The last rule must stay even so.
        let last = rules.len() - 1;
        if rules[last].examples == 0 {
            rules[last].votes[drafts[last].choice.index()] = 1.0;
        }
        let is_borne_out = |(index, rule): &(usize, Rule)| {
            !rows.is_empty()
                && (*index == last || rule.examples > 0 && best(&rule.votes) == drafts[*index].choice)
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
            let tests: Vec<_> = rule.clauses.iter().map(|clause| (clause.sense, clause.test(role))).collect();
            let agreement = Backing::Agreement(rule.agreeing as f32 / rule.examples.max(1) as f32);
            Told {
                id,
                choice: best(&rule.votes),
                conditions: tests.iter().map(|(sense, test)| test.plainly(&role.senses[*sense])).collect(),
                tests,
                examples: rule.examples,
                backing: if rule.corrects { Backing::Correction } else { agreement },
            }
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
