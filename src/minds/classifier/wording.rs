//! The sentences in which every classifier system accounts for its choice.

use super::mentor::{Advice, Bearing};
use crate::engine::{Basis, Choice, Role, RuleRow, RuleTable, Senses, Why, counted, figure, figures_apart};

/// What settled a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Best,
    /// It explored, by a uniform draw.
    Random,
    /// It explored, by a draw weighted by score.
    Roulette,
    Lesson,
    /// No rule matched and none could be made, so it guessed.
    Clueless,
    /// No rule matched a row of a table, so it answered the commonest class.
    Usual,
}

/// Writes the summary, once the scores are in. `claim` leads up to the top score, if that won.
pub fn conclude(
    role: &Role,
    why: &mut Why,
    (choice, reason): (Choice, Reason),
    claim: &str,
    advice: Option<Advice>,
) {
    (why.basis, why.summary) = match reason {
        Reason::Best => (Basis::Scores, best(role, why, choice, claim, advice)),
        Reason::Random => (Basis::Chance, explored(role, why, choice, "at random")),
        Reason::Roulette => (Basis::Chance, explored(role, why, choice, "by a draw weighted by score")),
        Reason::Lesson => (Basis::Lesson, followed(role, why, choice, advice)),
        Reason::Clueless => (Basis::Chance, no_matching_rule(role, choice)),
        Reason::Usual => (
            Basis::Plan,
            format!(
                "No rule matches, so it answers the commonest class in training: {}.",
                name(role, choice)
            ),
        ),
    };
}

/// The chain, from the senses that the weightiest acting rule tests.
pub fn link_up(
    role: &Role,
    why: &mut Why,
    senses: &Senses,
    (choice, reason): (Choice, Reason),
    action_set: &RuleTable,
) {
    let action = &role.action(choice).name;
    let steps = match reason {
        Reason::Best => {
            let weight = |row: &RuleRow| action_set.weight.map_or(0.0, |column| row.numbers[column]);
            let foremost = action_set.rows.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
            why.link_senses(role, &senses.readings, foremost.into_iter().flat_map(RuleRow::tested));
            let score = why.score(choice).map_or(String::new(), figure);
            [
                format!("{} for {action}", counted(action_set.rows.len() as u64, "rule")),
                format!("{action} scores {score}"),
            ]
        }
        Reason::Random | Reason::Roulette => ["exploring".into(), format!("{action}, by chance")],
        Reason::Lesson => ["a lesson fits".into(), action.clone()],
        Reason::Clueless => ["no rule fits".into(), format!("{action}, by chance")],
        Reason::Usual => ["no rule fits".into(), format!("{action}, the commonest")],
    };
    why.chain.extend(steps);
}

pub fn senses(role: &Role, senses: &Senses) -> String {
    let pairs = role.senses.iter().zip(&senses.readings);
    let pairs: Vec<String> =
        pairs.map(|(sense, reading)| format!("{} {}", sense.name, sense.show(*reading))).collect();
    format!("It senses {}.", pairs.join(", "))
}

fn name(role: &Role, choice: Choice) -> &str {
    &role.action(choice).in_words
}

/// The top score won. `claim` leads up to that score.
fn best(role: &Role, why: &Why, choice: Choice, claim: &str, advice: Option<Advice>) -> String {
    let score = why.score(choice).unwrap_or(0.0);
    let runner_up = why.top_score(Some(choice));
    let [won, lost] = figures_apart(score, runner_up.map_or(score, |(_, next)| next));
    let rival = match runner_up {
        None => ", and no other action has a rule here".to_owned(),
        Some((other, tied)) if tied == score => {
            format!(", as for {}, and it won the draw", name(role, other))
        }
        Some((other, _)) => format!(", against {lost} for {}", name(role, other)),
    };
    let lesson = match advice {
        Some(Advice { choice: Some(shown), value, bearing, .. }) => {
            let shown = name(role, shown);
            let value = figure(value.into());
            match bearing {
                Bearing::Scored => format!(" The scores include a lesson: {shown}, worth {value}."),
                Bearing::Outgrown(found) => {
                    format!(
                        " It was shown {shown} (worth {value}), but has since earned {}.",
                        figure(found.into())
                    )
                }
                Bearing::Spent => format!(" It was shown {shown}, but has done that and is back here."),
                Bearing::Imposed | Bearing::Deferred => String::new(),
            }
        }
        _ => String::new(),
    };
    format!("Chooses {}: {claim} {won}{rival}.{lesson}", name(role, choice))
}

fn favourite(role: &Role, why: &Why, choice: Choice) -> String {
    match why.top_score(None) {
        None => "it has no rule of its own here".to_owned(),
        Some((_, top)) if why.scores.len() > 1 && why.scores.iter().all(|(_, score)| *score == top) => {
            "its own rules have no favourite here yet".to_owned()
        }
        Some((_, top)) if why.score(choice) == Some(top) => {
            format!("its own rules favour that too ({})", figure(top))
        }
        Some((best, top)) => format!("its own rules favour {} ({})", name(role, best), figure(top)),
    }
}

fn explored(role: &Role, why: &Why, choice: Choice, how: &str) -> String {
    format!("Tries {} {how}, to explore; {}.", name(role, choice), favourite(role, why, choice))
}

fn followed(role: &Role, why: &Why, choice: Choice, advice: Option<Advice>) -> String {
    let worth = advice.map(|advice| advice.value).filter(|&value| value != 0.0);
    let worth = worth.map_or(String::new(), |value| format!(" (worth {})", figure(value.into())));
    format!("Chooses {}, as it was shown here{worth}; {}.", name(role, choice), favourite(role, why, choice))
}

fn no_matching_rule(role: &Role, choice: Choice) -> String {
    format!("Guesses {}: none of its rules fits what it senses.", name(role, choice))
}
