//! What a pupil took from its mentors, in plain words.

use super::experience::Situation;
use super::lesson::{Demonstration, Mentor};
use super::model::{Method, Model};
use super::sparse::Task;
use super::stall::Waits;
use super::told::{Backing, Told};
use super::{Ground, Pupil};
use crate::engine::{
    Basis, Choice, Depth, Prose, Reading, RuleId, RuleRow, RuleTable, Section, Senses, Shape, Slider,
    Standing, Table, TableRow, Test, Why, counted, figure,
};
use crate::questions::Examples;

/// The pane lists the rules that had a say, and this many others.
const MOST_LISTED: usize = 60;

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

    fn has_two_mentors(&self) -> bool {
        self.models.iter().all(|model| model.rules() > 0)
    }

    fn row(&self, mentor: Mentor, told: Told) -> RuleRow {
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
    fn listed(&self, mentor: Mentor, mut most: usize, is_wanted: impl Fn(u64) -> bool) -> Vec<Told> {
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
            let panes = [
                ("Lesson", self.lesson_pane()),
                ("Demos", self.demos_pane()),
                ("Reward", self.reward_pane()),
            ];
            let votes = (self.task() == Task::Controls).then(|| ("Votes", self.votes_pane()));
            why.panes.extend(panes.into_iter().chain(votes).map(|(title, shape)| Section { title, shape }));
        }
    }

    fn lesson_pane(&self) -> Shape {
        if self.lesson.decisions() == 0 {
            return Shape::Empty(
                "Nothing has been shown yet. Take over, drive for a while and let go: what it takes from you is put into words here.",
            );
        }
        let mut rows = Vec::new();
        for (mentor, opinion) in Mentor::ALL.into_iter().zip(&self.thinking.opinions) {
            let had_a_say = |id| opinion.rules.iter().any(|rule| rule.0 == id);
            for told in self.listed(mentor, MOST_LISTED, had_a_say) {
                let is_followed = told.choice == self.thinking.choice || self.thinking.ground == Ground::Draw;
                let acts = mentor as usize == self.thinking.mentor && is_followed;
                let standing = [Standing::Idle, Standing::Matched, Standing::Acting]
                    [usize::from(had_a_say(told.id)) << u8::from(acts)];
                rows.push(RuleRow { standing, ..self.row(mentor, told) });
            }
        }
        // Only the list of `sparse-rules` is short enough to read in its order.
        if self.params.method != Method::Sparse {
            rows.sort_by_key(|row| std::cmp::Reverse(row.standing));
        }
        let slider = Slider { param: "blend", value: self.params.blend, ends: ["a", "b"] };
        let notes = self.notes(rows.len());
        Shape::Prose(Prose { rows, notes, slider: self.has_two_mentors().then_some(slider) })
    }

    /// Whether its lesson is a table of examples.
    pub(super) fn studies(&self) -> bool {
        self.role.extensions.get::<Examples>().is_some()
    }

    fn notes(&self, listed: usize) -> Vec<String> {
        let foreseen = self.foreseen.counts();
        let right: u32 = foreseen.iter().sum();
        let mut notes = vec![match self.studies() {
            true => {
                format!("It got {right} of its last {} right.", counted(foreseen.len() as u64, "new row"))
            }
            false => format!("It foresaw {right} of your last {}.", counted(foreseen.len() as u64, "move")),
        }];
        if self.open_correction().is_some() {
            notes.insert(0, "`:offers` lists other rules that fit your correction.".into());
        }
        let rules: usize = self.models.iter().map(Model::rules).sum();
        notes.extend((rules > listed).then(|| format!("These are {listed} of its {rules} rules.")));
        let lag = self.lesson.demonstrations.iter().rev().map(|shown| shown.lag).find(|&lag| lag > 0);
        notes.extend(
            lag.map(|lag| format!("It allows for your reacting {} late.", counted(lag as u64, "tick"))),
        );
        let Some(heeded) =
            self.models.iter().map(Model::heeded).collect::<Option<Vec<_>>>().map(|it| it.concat())
        else {
            notes.push("It heeds every thing that was in view.".into());
            return notes;
        };
        // A thing of which it heeds nothing, on any side, is named once.
        let senses = || self.role.senses.iter().enumerate();
        let thing = |index: usize| self.role.senses[index].slot.map(|slot| slot.thing);
        let mut things = Vec::new();
        let mut others = Vec::new();
        for (index, sense) in senses().filter(|(index, _)| !heeded.contains(index)) {
            match thing(index).filter(|&it| heeded.iter().all(|&other| thing(other) != Some(it))) {
                Some(thing) => things.push(format!("{thing}s")),
                None => others.push(sense.name.clone()),
            }
        }
        things.dedup();
        let count = senses().filter(|(index, _)| !heeded.contains(index)).count();
        let names = [things, others].concat().join(", ");
        notes.extend(
            (count > 0)
                .then(|| format!("It ignores {count} of its {} senses: {names}.", self.role.senses.len())),
        );
        notes
    }

    fn demos_pane(&self) -> Shape {
        let senses = self.role.senses.len();
        let row = |shown: &Demonstration| {
            let moves = counted(shown.len(senses) as u64, "move");
            let when = shown.began.map_or("from a trace".into(), |tick| format!("from tick {tick}"));
            let corrects = shown.correction(senses).map(|_| "a correction".into());
            let mentor =
                (self.has_two_mentors() || shown.mentor == Mentor::B).then(|| format!("by {}", shown.mentor));
            let late = (shown.lag > 0).then(|| format!("{} late", counted(shown.lag as u64, "tick")));
            let parts: Vec<String> = [format!("{}: {moves} {when}", shown.number)]
                .into_iter()
                .chain([mentor, corrects, late].into_iter().flatten())
                .collect();
            RuleRow::sentence(RuleId::Demonstration(shown.number), parts.join(", "))
        };
        match self.lesson.demonstrations.iter().rev().take(1000).map(row).collect::<Vec<_>>() {
            rows if rows.is_empty() => {
                Shape::Empty("Each takeover is listed here, to replay or to drop from the lesson.")
            }
            rows => Shape::Prose(Prose { rows, ..Prose::default() }),
        }
    }

    /// The votes of the rule that fits, the most first.
    fn votes_pane(&self) -> Shape {
        let shares = &self.thinking.opinions[self.thinking.mentor].shares;
        let mut votes: Vec<(Choice, f32)> = self.role.choices().zip(shares.iter().copied()).collect();
        votes.retain(|(_, share)| *share > 0.0);
        votes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let row = |(choice, share): (Choice, f32)| TableRow {
            label: self.words(choice).to_owned(),
            numbers: vec![share.into()],
            marked: choice == self.thinking.choice,
        };
        match votes[..] {
            [] => Shape::Empty("No rule fits, so no setting of the controls has a vote."),
            _ => Shape::Table(Table { columns: vec!["share"], rows: votes.into_iter().map(row).collect() }),
        }
    }

    fn reward_pane(&self) -> Shape {
        let worth = self.experience.worth(&Situation::of(&self.role, &self.thinking.codes));
        let row = |(choice, &(value, tries)): (Choice, &(f32, u32))| TableRow {
            label: format!(
                "{}: worth {} after {}",
                self.words(choice),
                figure(value.into()),
                counted(tries.into(), "tick")
            ),
            numbers: vec![
                self.thinking.opinions[self.thinking.mentor].shares[choice.index()].into(),
                self.thinking.scores[choice.index()].into(),
            ],
            marked: choice == self.thinking.choice,
        };
        match self.role.choices().zip(worth).filter(|(_, (_, tries))| *tries > 0).map(row).collect::<Vec<_>>()
        {
            rows if rows.is_empty() => Shape::Empty(
                "What reward has taught of each choice in this situation goes here, apart from the lesson. It counts as far as mind.independence says.",
            ),
            rows => Shape::Table(Table { columns: vec!["shown", "score"], rows }),
        }
    }
}
