//! What a pupil took from its mentors, in plain words.

use super::lesson::Mentor;
use super::model::Model;
use super::stall::Waits;
use super::told::{Backing, Told};
use super::{Ground, Pupil};
use crate::engine::{
    Basis, Choice, Depth, Reading, RuleId, RuleRow, RuleTable, Senses, Test, Why, counted, figure,
};
use crate::questions::Examples;

impl Told {
    fn reason(&self) -> String {
        self.conditions.join(" and ")
    }

    fn evidence(&self) -> String {
        let examples = counted(self.examples.into(), "example");
        match self.backing {
            Backing::Agreement(share) => format!("{examples}, {}%", (100.0 * share).floor()),
            Backing::Shared(share) => format!("{examples} of any way, {}%", (100.0 * share).floor()),
            Backing::Correction => format!("your correction, {examples}"),
            Backing::Pick => format!("your pick, {examples}"),
            Backing::Strength(strength) => format!("{examples}, strength {}", figure(strength.into())),
        }
    }
}

impl Pupil {
    pub(super) fn words(&self, choice: Choice) -> &str {
        &self.role.action(choice).in_words
    }

    pub(super) fn has_two_mentors(&self) -> bool {
        self.models.iter().all(|model| model.rules() > 0)
    }

    pub(super) fn row(&self, mentor: Mentor, told: Told) -> RuleRow {
        let choice = self.words(told.choice);
        let evidence = told.evidence();
        let whose = if self.has_two_mentors() { format!("({mentor}) ") } else { String::new() };
        let sentence = match told.conditions[..] {
            [] if self.models[mentor as usize].rules() > 1 => {
                format!("{whose}otherwise {choice}: {evidence}")
            }
            [] => format!("{whose}always {choice}: {evidence}"),
            _ => format!("{whose}{choice} when {}: {evidence}", told.reason()),
        };
        let backing = match told.backing {
            Backing::Agreement(number) | Backing::Shared(number) | Backing::Strength(number) => number.into(),
            Backing::Correction | Backing::Pick => 1.0,
        };
        let id = if mentor == Mentor::A { RuleId::Rule(told.id) } else { RuleId::Lesson(told.id) };
        RuleRow {
            action: self.role.action(told.choice).name.clone(),
            numbers: vec![told.examples.into(), backing],
            taught: true,
            choice: self.steering.named(told.choice),
            tests: Test::for_each_sense(&self.role, told.tests),
            ..RuleRow::sentence(id, sentence)
        }
    }

    /// The rules of one mentor, with at most so many besides those that `is_wanted` picks.
    pub(super) fn listed(
        &self,
        mentor: Mentor,
        mut most: usize,
        is_wanted: impl Fn(u64) -> bool,
    ) -> Vec<Told> {
        let model = &self.models[mentor as usize];
        let is_rule = |id| if let Model::Tree(tree) = model { tree.is_leaf(id) } else { true };
        model.told(&self.role, |id| {
            is_wanted(id) || is_rule(id) && most.checked_sub(1).map(|left| most = left).is_some()
        })
    }

    /// The rule by which one mentor's list decides on these codes.
    pub(super) fn rule_in_words(&self, mentor: Mentor, codes: &[u8]) -> Option<String> {
        let Model::Sparse(list) = &self.models[mentor as usize] else { return None };
        let (deciding, _) = list.find(codes)?;
        let told = list.told(&self.role, |id| id == deciding).pop()?;
        let reason = if told.conditions.is_empty() { "no other rule fits".to_owned() } else { told.reason() };
        Some(format!("{} when {reason}", self.words(told.choice)))
    }

    /// A named choice scores as the best of the choices that come nearest to it.
    fn named_scores(&self, readings: &[Reading]) -> Vec<(Choice, f64)> {
        let mut scores: Vec<(Choice, f64)> = self.steering.body().choices().map(|it| (it, 0.0)).collect();
        for (choice, &score) in self.role.choices().zip(&self.thinking.scores) {
            let (_, top) = &mut scores[self.steering.nearest_named(choice, readings).index()];
            *top = top.max(score.into());
        }
        scores
    }

    fn stuck_summary(&self, whose: &str) -> Option<String> {
        let escape = self.thinking.escape?;
        let longest = match Waits::longest(self.lesson.waits()) {
            0 => "never waited".to_owned(),
            ticks => format!("waited {} at most", counted(ticks.into(), "tick")),
        };
        Some(format!(
            "Tries {}, because it is stuck: {} got it nowhere in {}, and {whose} {longest}. Take over to correct it.",
            self.words(escape.trying),
            self.words(escape.from),
            counted(escape.waited.into(), "tick"),
        ))
    }

    pub(super) fn table(&self) -> RuleTable {
        let rows = |mentor| {
            self.listed(mentor, usize::MAX, |_| false).into_iter().map(move |told| self.row(mentor, told))
        };
        let backing = if matches!(self.models[0], Model::Spaces(_)) { "strength" } else { "agreement" };
        let rows = Mentor::ALL.into_iter().flat_map(rows).collect();
        RuleTable { heading: "rule", columns: vec!["examples", backing], rows, ..RuleTable::default() }
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, senses: &Senses) {
        let it = &self.thinking;
        let chosen = self.words(self.thinking.choice);
        let opinion = &it.opinions[it.mentor];
        let foremost = opinion.rules.iter().find(|rule| Some(rule.1) == opinion.choice()).map(|rule| rule.0);
        let told = self.models[it.mentor].told(&self.role, |id| Some(id) == foremost).pop();
        let whose = match self.has_two_mentors() {
            true => format!("mentor {}", Mentor::ALL[it.mentor]),
            false => "its mentor".to_owned(),
        };
        let lesson = told.as_ref().map_or(String::new(), |told| match told.conditions[..] {
            [] if self.studies() => format!("since no other rule fits: {}", told.evidence()),
            _ if self.studies() => format!("since {}: {}", told.reason(), told.evidence()),
            [] => format!("as {whose} did when no other rule fits: {}", told.evidence()),
            _ => format!("as {whose} did when {}: {}", told.reason(), told.evidence()),
        });
        let strange = it.strange.map(|sense| self.familiar.in_words(&self.role, sense, &it.codes));
        let news =
            strange.as_ref().map_or(String::new(), |strange| format!(" This is new to it: {strange}."));
        why.summary = match it.ground {
            Ground::Untaught => {
                format!(
                    "Chooses {chosen}, its first action, since it has been shown nothing yet. Take over to teach it."
                )
            }
            Ground::Lesson => format!("Chooses {chosen}, {lesson}.{news}"),
            Ground::Draw => {
                let share = 100.0 * opinion.shares[it.choice.index()];
                let reason = told.as_ref().map(Told::reason).filter(|reason| !reason.is_empty());
                let reason = reason.unwrap_or("no other rule fits".into());
                format!(
                    "Chooses {chosen} by a draw: {whose} did so {share:.0}% of the time when {reason}.{news}"
                )
            }
            Ground::Stuck => self.stuck_summary(&whose).unwrap_or_default(),
            Ground::NoRule => format!("Picks {chosen} at random, since no rule fits.{news}"),
            Ground::Curiosity => format!("Tries {chosen} at random, to find out what it is worth.{news}"),
            Ground::Reward => {
                let taught = self.words(opinion.choice().unwrap_or_default());
                format!(
                    "Chooses {chosen}, which has paid better here than {taught}, the choice of {whose}.{news}"
                )
            }
        };
        if let Some(told) = told.as_ref().filter(|_| matches!(it.ground, Ground::Lesson | Ground::Draw)) {
            why.link_senses(&self.role, &senses.readings, told.tests.iter().map(|(sense, _)| *sense));
            why.link(format!("a rule from {}", counted(told.examples.into(), "example")));
            why.link(chosen);
        }
        why.basis = if matches!(it.ground, Ground::NoRule | Ground::Curiosity | Ground::Draw | Ground::Stuck)
        {
            Basis::Chance
        } else {
            Basis::Scores
        };
        why.scores = self.named_scores(&senses.readings);
        let usual = match it.ground {
            Ground::Untaught => "It has no lesson yet to compare its senses with.",
            _ => "Every sense has a value that the lesson held.",
        };
        why.stage("novelty", strange.map_or(usual.into(), |_| news.trim().to_owned()));
        why.stage(
            "rule",
            match &told {
                Some(told) => format!("The lesson says {}, {lesson}.", self.words(told.choice)),
                None => "No rule fits.".to_owned(),
            },
        );
        if let Some(mentor) = it.sided {
            let share = 100.0 * self.params.blend;
            why.stage("blend", format!("The mentors disagree. With {share:.0}% for b it drew {mentor}, whom it follows until they agree."));
        }
        why.stage("choice", why.summary.clone());
        if depth == Depth::Mind {
            self.add_panes(why);
        }
    }

    /// Whether its lesson is a table of examples.
    pub(super) fn studies(&self) -> bool {
        self.role.extensions.get::<Examples>().is_some()
    }
}
