//! A pupil's panes: its lesson, the demonstrations, what reward has taught, and the votes for a setting of the controls.

use super::experience::Situation;
use super::lesson::{Demonstration, Mentor};
use super::model::{Method, Model};
use super::sparse::Task;
use super::{Ground, Pupil};
use crate::engine::{
    Choice, Prose, RuleId, RuleRow, Section, Shape, Slider, Standing, Table, TableRow, Why, counted, figure,
};

/// The pane lists the rules that had a say, and this many others.
const MOST_LISTED: usize = 60;

impl Pupil {
    pub(super) fn add_panes(&self, why: &mut Why) {
        let panes =
            [("Lesson", self.lesson_pane()), ("Demos", self.demos_pane()), ("Reward", self.reward_pane())];
        let votes = (self.task() == Task::Controls).then(|| ("Votes", self.votes_pane()));
        why.panes.extend(panes.into_iter().chain(votes).map(|(title, shape)| Section { title, shape }));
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
