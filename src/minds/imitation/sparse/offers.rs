//! The few rules that fit a correction, for a person to pick from.
//!
//! One correction cannot tell which of its circumstances mattered. A candidate holds for the correction, and is better
//! the plainer it is, the fewer of the mentor's other moves it goes against, and if it had only just come to hold.

use super::{Task, guard, rows};
use crate::engine::{Choice, Role};
use crate::minds::code::{self, ABSENT};
use crate::minds::imitation::clause::{self, Clause, Pick, Row, Tally, covers};
use crate::minds::imitation::lesson::Demonstration;
use crate::minds::imitation::told::in_words;

const MOST_CANDIDATES: usize = 6;
/// Candidates are judged on this many of the latest decisions before the correction.
const RECENT: usize = 3000;
/// So many of the best conditions are each tried with every other as a second.
const LEADS: usize = 16;
/// A candidate is left out if it costs this much more than the best.
const MARGIN: f32 = 3.0;
/// What it costs to go against all of the mentor's other moves.
const OVERRULING_COST: f32 = 5.0;
/// A correction is meant to overrule a habit, so a candidate may go against this share of them.
const MOST_OVERRULED: f32 = 0.4;
/// What it costs to have held throughout the lead-up, since people take over when something changes.
const STALE_COST: f32 = 2.0;
/// A move after the correction shows where it ends, so it counts as this many from before.
const LATER_WEIGHT: f32 = 10.0;
/// People seldom mean a threshold, and often take the state of the body for granted.
const THRESHOLD_COST: f32 = 3.5;
const STATE_COST: f32 = 0.25;

pub struct Candidate {
    pub pick: Pick,
    /// How many of the mentor's recent moves it goes against.
    pub overruled: usize,
}

/// What candidates are judged on.
struct Evidence<'a> {
    /// The mentor's other moves.
    contrary: Vec<Row<'a>>,
    /// What was sensed just before the correction.
    lead_up: Vec<&'a [u8]>,
}

/// Conditions, the most telling first, and what they cost together with the moves that they overrule.
struct Scored {
    clauses: Vec<Clause>,
    cost: f32,
    overruled_share: f32,
}

impl Pick {
    pub fn choice(&self) -> Choice {
        self.choice
    }

    pub fn conditions(&self, role: &Role) -> Vec<String> {
        in_words(&clause::tests(&self.clauses, role), role)
    }

    pub fn fits(&self, role: &Role) -> bool {
        self.choice.index() < role.actions.len() && self.clauses.iter().all(|it| it.sense < role.senses.len())
    }
}

/// The narrowest conditions on one sense that hold for all the seeds. A threshold lies halfway to the nearest value
/// that a contrary move had.
fn conditions_on(role: &Role, sense: usize, seeds: &[&Row<'_>], contrary: &[Row<'_>]) -> Vec<Clause> {
    let codes = || seeds.iter().map(|row| row.codes[sense]);
    let others = || contrary.iter().map(|row| row.codes[sense]).filter(|&code| code != ABSENT);
    let Some((low, high)) = codes().min().zip(codes().max()) else { return Vec::new() };
    let is_number = code::is_number(&role.senses[sense]);
    let mut clauses = Vec::new();
    if low == high && (low == ABSENT || !is_number) {
        clauses.push(Clause::within(sense, low, high));
    }
    if low != ABSENT && role.senses[sense].optional {
        clauses.push(Clause::within(sense, ABSENT, ABSENT).opposite(role));
    }
    if low != ABSENT && is_number {
        let below = others().filter(|&code| code < low).max();
        let above = others().filter(|&code| code > high).min();
        clauses.extend(below.map(|below| Clause::within(sense, below.midpoint(low) + 1, u8::MAX)));
        clauses.extend(above.map(|above| Clause::within(sense, 1, high.midpoint(above))));
    }
    clauses
}

fn score(role: &Role, clauses: Vec<Clause>, Evidence { contrary, lead_up }: &Evidence<'_>) -> Scored {
    let cost = |clause: &Clause| match clause {
        _ if clause.is_threshold(role) => THRESHOLD_COST,
        _ if guard::is_state(&role.senses[clause.sense]) => STATE_COST,
        _ => clause.cost(role),
    };
    let all: f32 = contrary.iter().map(|row| row.weight).sum();
    let overruled: f32 =
        contrary.iter().filter(|row| covers(&clauses, row.codes)).map(|row| row.weight).sum();
    let overruled_share = overruled / all;
    let staleness = if lead_up.iter().all(|codes| covers(&clauses, codes)) { STALE_COST } else { 0.0 };
    let cost = clauses.iter().map(cost).sum::<f32>() + OVERRULING_COST * overruled_share + staleness;
    Scored { clauses, cost, overruled_share }
}

/// The rules of one or two conditions that hold for all the seeds and overrule little, the best first.
fn rules_for(role: &Role, seeds: &[&Row<'_>], evidence: &Evidence<'_>) -> Vec<Scored> {
    let conditions =
        (0..role.senses.len()).flat_map(|sense| conditions_on(role, sense, seeds, &evidence.contrary));
    let mut rules: Vec<Scored> = conditions.map(|clause| score(role, vec![clause], evidence)).collect();
    rules.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut pairs = Vec::new();
    for lead in rules.iter().take(LEADS) {
        for second in rules.iter().filter(|it| it.overruled_share >= lead.overruled_share) {
            let pair = score(role, vec![lead.clauses[0], second.clauses[0]], evidence);
            pairs.extend((pair.cost < lead.cost).then_some(pair));
        }
    }
    rules.extend(pairs);
    rules.retain(|rule| rule.overruled_share <= MOST_OVERRULED);
    rules.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    rules
}

/// Whether two rules lead with the same sense, or say only that the same thing is in view.
fn are_alike(role: &Role, a: &[Clause], b: &[Clause]) -> bool {
    let slot = |clause: Clause| role.senses[clause.sense].slot.filter(|_| clause.is_presence());
    let is_same = |a: Clause, b: Clause| a.sense == b.sense || slot(a).is_some() && slot(a) == slot(b);
    is_same(a[0], b[0]) || a.iter().all(|&own| b.iter().any(|&other| is_same(own, other)))
}

/// The rules that fit the correction in the last of these demonstrations about equally well, the best first.
pub fn candidates(role: &Role, shown: &[&Demonstration]) -> Vec<Candidate> {
    let examples: Vec<Vec<_>> = shown.iter().map(|it| it.examples(role.senses.len()).collect()).collect();
    let lags: Vec<usize> = shown.iter().map(|it| it.lag).collect();
    let rows = rows::weighed(&examples, &lags, Task::Choices);
    let last = &rows[rows.len() - examples.last().map_or(0, Vec::len)..];
    let correction: Vec<&Row<'_>> = last.iter().filter(|row| row.corrects).collect();
    let Some(&&Row { choice, place: start, .. }) = correction.first() else { return Vec::new() };
    let weigh = |row: &Row<'_>| if row.place > start { LATER_WEIGHT } else { 1.0 };
    let nearby = rows[start.saturating_sub(RECENT)..].iter().take(2 * RECENT);
    let contrary: Vec<Row<'_>> =
        nearby.filter(|row| row.choice != choice).map(|row| Row { weight: weigh(row), ..*row }).collect();
    let lead_up = shown.last().into_iter().flat_map(|it| it.lead_up.decisions(role.senses.len())).collect();
    let evidence = Evidence { contrary, lead_up };
    let would_stand = |rule: &Scored| {
        Tally::of(rows[start..].iter().filter(|row| covers(&rule.clauses, row.codes)), choice).net() > 0.0
    };
    // A mentor may keep to the new choice long after the reason for it has passed.
    let attempts = [&correction[..], &correction[..1]].into_iter();
    let found =
        attempts.map(|seeds| rules_for(role, seeds, &evidence)).find(|rules| rules.iter().any(would_stand));
    let mut kept: Vec<Scored> = Vec::new();
    for rule in found.into_iter().flatten() {
        if kept.len() == MOST_CANDIDATES || kept.first().is_some_and(|best| rule.cost > best.cost + MARGIN) {
            break;
        }
        if !kept.iter().any(|better| are_alike(role, &better.clauses, &rule.clauses)) && would_stand(&rule) {
            kept.push(rule);
        }
    }
    let candidate = |Scored { clauses, .. }| Candidate {
        overruled: evidence.contrary.iter().filter(|row| covers(&clauses, row.codes)).count(),
        pick: Pick { clauses, choice },
    };
    kept.into_iter().map(candidate).collect()
}
