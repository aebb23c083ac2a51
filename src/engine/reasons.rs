//! What an agent from outside says of its own decision.

use serde::{Deserialize, Serialize};

use super::{Basis, Choice, History, Role, Section, Shape, Why, figure};

/// More values would not fit in a line.
const MOST_NAMED: usize = 4;

/// An outside agent's account of one decision. Give it to [`Seat::give_reasons`](super::Seat::give_reasons).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reasons {
    /// A sentence, which is shown after the name of the choice.
    pub why: String,
    /// The score of each choice that has one. Higher is better.
    pub scores: Vec<(Choice, f64)>,
    /// Numbers of its own, which expressions read as `why.NAME`.
    pub values: Vec<(String, f64)>,
    /// Whether the episode is to be left out of the world's metrics.
    pub explores: bool,
}

impl Reasons {
    /// Leaves out the scores of choices that the role lacks, and the numbers that no file can hold. The sentence
    /// tells of those, except for a score of minus infinity, which is how an action is masked.
    pub(crate) fn tidy(&mut self, role: &Role) {
        self.scores
            .retain(|&(choice, score)| choice.index() < role.actions.len() && score != f64::NEG_INFINITY);
        let mut faults: Vec<String> = Vec::new();
        let odd_scores = self.scores.extract_if(.., |(_, score)| !score.is_finite());
        faults.extend(
            odd_scores
                .map(|(choice, score)| format!("The score of {} is {score}.", role.action(choice).name)),
        );
        let odd_values = self.values.extract_if(.., |(_, value)| !value.is_finite());
        faults.extend(odd_values.map(|(name, value)| format!("`{name}` is {value}.")));
        faults.truncate(MOST_NAMED);
        self.why = format!("{} {}", self.why, faults.join(" ")).trim().to_owned();
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.why.is_empty() && self.scores.is_empty() && self.values.is_empty()
    }

    /// A value, the score of the action of that name, or `best`. It is rounded as an expression's constants are.
    pub(crate) fn probe(&self, role: &Role, name: &str) -> Option<f64> {
        let value = self.values.iter().find(|(known, _)| known == name).map(|(_, value)| *value);
        let is_named = |choice: Choice| role.actions.get(choice.index()).is_some_and(|it| it.name == name);
        let scores = self.scores.iter().filter(|(choice, _)| name == "best" || is_named(*choice));
        let number = value.or_else(|| scores.map(|(_, score)| *score).reduce(f64::max))?;
        Some(f64::from(number as f32))
    }

    /// Puts them in place of whatever led to the choice in an explanation.
    pub(crate) fn fill(&self, why: &mut Why) {
        why.summary.clone_from(&self.why);
        why.scores.clone_from(&self.scores);
        why.scores_are = Some("its own scores");
        why.basis = Basis::Scores;
        why.mattered.clear();
        why.chain.clear();
        why.quoted_values = Some(self.values.clone());
        if self.values.is_empty() {
            return;
        }
        let named = self.values.iter().take(MOST_NAMED);
        let named: Vec<String> = named.map(|(name, value)| format!("{name} {}", figure(*value))).collect();
        why.link(named.join(", "));
        let history =
            History::of("each to its own scale", None, self.values.iter().map(|(name, _)| name.clone()));
        why.panes.push(Section {
            title: "Values",
            shape: Shape::History(History { are_unlike: true, ..history }),
        });
    }

    pub(crate) fn bytes(&self) -> usize {
        let names: usize = self.values.iter().map(|(name, _)| name.len()).sum();
        size_of::<Self>() + self.why.len() + size_of_val(&*self.scores) + size_of_val(&*self.values) + names
    }
}
