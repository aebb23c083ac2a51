//! The rules for what a mentor usually does. It separates and conquers, as Cohen's (1995) RIPPER does.

use super::growing::{self, Grown, RULE_COST};
use super::{Draft, Settings, Task, is_missed};
use crate::engine::{Choice, Role};
use crate::minds::imitation::clause::{Row, Tally, covers};
use crate::minds::imitation::told::best;

/// Adds the rule that is worth most, for any choice, on the examples that no rule has taken yet.
fn cover(role: &Role, rows: &[Row<'_>], usual: Choice, settings: Settings) -> Vec<Draft> {
    let mut left: Vec<_> = rows.iter().collect();
    let mut drafts: Vec<Draft> = Vec::new();
    let weights = |left: &[&Row<'_>]| {
        role.choices().map(|it| Tally::of(left.iter().copied(), it).yes).collect::<Vec<_>>()
    };
    let mut open: Vec<Choice> =
        role.choices().filter(|&it| it != usual && rows.iter().any(|row| row.choice == it)).collect();
    while !open.is_empty() && drafts.len() + 1 < settings.most_rules {
        let candidate = |&choice: &Choice| {
            let Grown { clauses, cost, net } = growing::grow(role, &left, choice, settings.task)?;
            // A second reason for a choice must have shown more than once, or a hesitation would be a rule.
            let mut taken = left.iter().filter(|row| row.choice == choice && covers(&clauses, row.codes));
            let first = taken.next().map(|row| row.run);
            let is_one_off =
                drafts.iter().any(|it| it.choice == choice) && taken.all(|row| Some(row.run) == first);
            (!is_one_off)
                .then_some((net / cost.max(RULE_COST), Draft { cost, ..Draft::new(clauses, choice) }))
        };
        let candidates: Vec<(f32, Draft)> = open.iter().filter_map(candidate).collect();
        open = candidates.iter().map(|(_, draft)| draft.choice).collect();
        let Some((_, draft)) = candidates.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        left.retain(|row| !covers(&draft.clauses, row.codes));
        drafts.push(draft);
    }
    let choice = if left.is_empty() { usual } else { best(&weights(&left)) };
    drafts.push(Draft::new(Vec::new(), choice));
    drafts
}

/// What it takes to state the rules, and the examples that they miss.
fn length(rows: &[Row<'_>], drafts: &[Draft]) -> f32 {
    let cost: f32 = drafts.iter().map(|draft| draft.cost + RULE_COST).sum();
    cost + rows.iter().filter(|row| is_missed(drafts, row)).count() as f32
}

/// An early rule may have blurred two reasons for a choice into one. So each that has a sibling is grown
/// again on what the others leave, and the new one stays if that shortens the whole. Then any rule goes that
/// the whole is shorter without.
fn revise(role: &Role, rows: &[Row<'_>], drafts: &mut Vec<Draft>, task: Task) {
    for index in 0..drafts.len() - 1 {
        let choice = drafts[index].choice;
        let siblings = || drafts[index + 1..drafts.len() - 1].iter().filter(|it| it.choice == choice);
        let is_left = |row: &&Row<'_>| {
            !drafts[..index].iter().chain(siblings()).any(|it| covers(&it.clauses, row.codes))
        };
        let grown = siblings().next().and_then(|_| {
            growing::grow(role, &rows.iter().filter(is_left).collect::<Vec<_>>(), choice, task)
        });
        let Some(Grown { clauses, cost, .. }) = grown else { continue };
        let before = length(rows, drafts);
        let old = std::mem::replace(&mut drafts[index], Draft { cost, ..Draft::new(clauses, choice) });
        if length(rows, drafts) >= before {
            drafts[index] = old;
        }
    }
    let mut index = 0;
    let mut shortest = length(rows, drafts);
    while index + 1 < drafts.len() {
        let draft = drafts.remove(index);
        let without = length(rows, drafts);
        if without >= shortest {
            drafts.insert(index, draft);
            index += 1;
        }
        shortest = shortest.min(without);
    }
}

/// The rules are exceptions to the commonest choice, or to one that is a third as common if that is shorter.
/// Returns their length too.
pub fn shortest(role: &Role, rows: &[Row<'_>], settings: Settings) -> (f32, Vec<Draft>) {
    let weights: Vec<f32> = role.choices().map(|it| Tally::of(rows.iter(), it).yes).collect();
    let commonest = best(&weights);
    let is_common = |it: &Choice| *it != commonest && 3.0 * weights[it.index()] > weights[commonest.index()];
    let second =
        role.choices().filter(is_common).max_by(|a, b| weights[a.index()].total_cmp(&weights[b.index()]));
    let list = |usual: Choice| {
        let mut drafts = cover(role, rows, usual, settings);
        revise(role, rows, &mut drafts, settings.task);
        (length(rows, &drafts), drafts)
    };
    let first = list(commonest);
    second.map(list).filter(|second| second.0 < first.0).unwrap_or(first)
}
