//! When a pupil learns what. Rules are made afresh from the whole lesson, so it keeps an account of work:
//! each tick earns some, and each refit spends one unit for each example. That keeps learning linear.

use serde::{Deserialize, Serialize};

use super::experience::Situation;
use super::lesson::{Example, LeadUp, Mentor, PROMPTLY};
use super::model::Model;
use super::novelty::Familiar;
use super::spaces::{Brigade, Rates};
use super::sparse::Task;
use super::stall::Stall;

use super::{Ground, Pupil};
use crate::engine::{Answer, By, Choice, Error, Mode, Result, Role, Seat};

/// What a tick earns. A person's ticks are slow, so the rules can keep up with each.
const EARNED_FROM_A_PROGRAM: i64 = 4;
const EARNED_FROM_A_PERSON: i64 = 4000;
const EARNED_ALONE: i64 = 200;
const MOST_SAVED: i64 = 60_000;
/// What a refit costs besides its examples.
const OVERHEAD: i64 = 2000;
/// While it foresees the mentor's moves, its counts are brought up to date this often.
const RECOUNT: u32 = 16;

/// How far the demonstration under way has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing {
    Not,
    /// The pupil made the last decision, by its rules.
    Alone,
    /// The mentor has taken over from it, and has agreed with it for so many ticks.
    Agreeing(u32),
    Correcting(Choice),
    Teaching,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub showing: Showing,
    credit: i64,
    /// For each mentor, the examples that its rules do not take in yet.
    unread: [u32; 2],
    /// Whether any of those surprised it.
    surprised: bool,
    /// Which choices any mentor has made.
    pub shown: Vec<bool>,
    pub sided: Option<Mentor>,
    pub brigade: Brigade,
    pub was_strange: bool,
    pub novelties: u32,
    #[serde(default)]
    pub stall: Stall,
    #[serde(default)]
    pub lead_up: LeadUp,
}

impl Progress {
    pub fn new(role: &Role) -> Self {
        Self {
            showing: Showing::Not,
            credit: MOST_SAVED,
            unread: [0; 2],
            surprised: false,
            shown: vec![false; role.actions.len()],
            sided: None,
            brigade: Brigade::default(),
            was_strange: false,
            novelties: 0,
            stall: Stall::default(),
            lead_up: LeadUp::default(),
        }
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        let fits = self.shown.len() == role.actions.len() && (-(1 << 40)..=MOST_SAVED).contains(&self.credit);
        Error::unless(fits && self.stall.fits(role), "the state of the lesson does not fit this body")
    }

    fn earn(&mut self, credit: i64) {
        self.credit = (self.credit + credit).min(MOST_SAVED);
    }
}

impl Pupil {
    pub(super) fn take_in(&mut self, seat: &mut Seat) {
        self.count_down();
        let is_strange = self.thinking.strange.is_some();
        let is_news = is_strange && !self.progress.was_strange;
        self.progress.was_strange = is_strange;
        self.progress.novelties =
            self.progress.novelties.saturating_add((is_news && seat.by == By::Mind).into());
        self.progress.sided = self.thinking.sided;
        let is_still = self.progress.stall.is_still(seat.senses.place, &self.thinking.codes);
        self.note_stall(seat);
        if seat.mode == Mode::Frozen {
            self.experience.pause();
            return self.end_demonstration();
        }
        if let Some(answer) = seat.answer.filter(|_| seat.by == By::Mind) {
            return self.study(answer);
        }
        let choice = if seat.by == By::Mind { self.thinking.choice } else { self.interpret(seat) };
        let situation = Situation::of(&self.role, &self.thinking.codes);
        self.experience.learn(&self.role, situation, choice, seat.outcome);
        if seat.by == By::Mind {
            self.learn_unsupervised(seat);
        } else {
            self.watch(seat, choice, is_still);
        }
        self.progress.lead_up.push(&self.thinking.codes);
    }

    /// Standing still counts toward being stuck only if it is the pupil's own doing, and gets it nothing.
    fn note_stall(&mut self, seat: &Seat) {
        let thinking = &self.thinking;
        let is_own = seat.by == By::Mind && !seat.outcome.is_final();
        let is_in_vain = is_own && seat.outcome.reward <= 0.0;
        let ticks = if is_in_vain { thinking.still_for.saturating_add(1) } else { 0 };
        self.progress.stall.remember(
            seat.senses.place,
            &thinking.codes,
            ticks,
            thinking.escape.filter(|_| is_own),
        );
    }

    /// The choice that stands for the mentor's action. A new manoeuvre becomes one more choice.
    fn interpret(&mut self, seat: &Seat) -> Choice {
        if !self.params.steers {
            return seat.action.choice;
        }
        let choice = self.steering.interpret(&seat.action, &seat.senses.readings);
        if self.steering.choices() > self.role.actions.len() {
            self.role = self.steering.role();
            self.progress.shown.resize(self.role.actions.len(), false);
        }
        choice
    }

    pub(super) fn task(&self) -> Task {
        match self.steering.manoeuvres() {
            _ if self.studies() => Task::Table,
            [] => Task::Choices,
            _ => Task::Controls,
        }
    }

    /// Keeps each example of a table once. The rules are made afresh whenever the examples have doubled, and after the last.
    fn study(&mut self, answer: Answer) {
        let wanted = answer.examples.min(self.params.memory as usize);
        if self.lesson.decisions() >= wanted {
            return;
        }
        let mentor = self.params.mentor;
        if self.lesson.demonstrations.is_empty() {
            self.lesson.begin(mentor, None);
        }
        self.foreseen.push((self.thinking.choice == answer.choice).into());
        self.lesson
            .add(Example { codes: &self.thinking.codes, choice: answer.choice, corrects: false }, wanted);
        self.familiar.note(&self.role, &self.thinking.codes);
        self.progress.shown[answer.choice.index()] = true;
        if self.lesson.decisions().is_power_of_two() || self.lesson.decisions() == wanted {
            self.refit(mentor);
        }
    }

    fn learn_unsupervised(&mut self, seat: &mut Seat) {
        self.progress.showing =
            if self.thinking.ground == Ground::Untaught { Showing::Not } else { Showing::Alone };
        self.progress.earn(EARNED_ALONE);
        self.catch_up(0);
        let thinking = &self.thinking;
        let params = &self.params;
        let Model::Spaces(spaces) = &mut self.models[thinking.mentor] else { return };
        let acting = thinking.opinions[thinking.mentor].rules.iter().filter(|rule| rule.1 == thinking.choice);
        let mut acting: Vec<(u64, f32)> = acting.map(|&(id, _, strength)| (id, strength)).collect();
        if thinking.ground == Ground::NoRule {
            acting.push((
                spaces.cover(&thinking.seen, thinking.choice, params.most_rules as usize, &mut seat.stream),
                0.0,
            ));
        }
        let rates = Rates { learning: params.learning_rate, discount: params.discount };
        spaces.pay(&mut self.progress.brigade, &acting, seat.outcome, rates);
    }

    /// `is_still` says whether the decision before this one left it where it was.
    fn watch(&mut self, seat: &Seat, choice: Choice, is_still: bool) {
        let mentor = self.params.mentor;
        let is_foreseen = self.thinking.opinions[mentor as usize].choice() == Some(choice);
        let is_taught = self.models[mentor as usize].rules() > 0;
        if matches!(self.progress.showing, Showing::Not | Showing::Alone)
            || self.lesson.demonstrations.is_empty()
        {
            self.lesson.begin(mentor, seat.tick);
        } else if let Some(shown) = self.lesson.demonstrations.last_mut() {
            shown.waits.note(is_still);
        }
        self.progress.showing = match self.progress.showing {
            Showing::Alone | Showing::Agreeing(..PROMPTLY) if is_taught && !is_foreseen => {
                if let Some(shown) = self.lesson.demonstrations.last_mut() {
                    shown.lead_up = self.progress.lead_up.clone();
                }
                Showing::Correcting(choice)
            }
            Showing::Alone => Showing::Agreeing(1),
            Showing::Agreeing(ticks @ ..PROMPTLY) => Showing::Agreeing(ticks + 1),
            Showing::Correcting(same) if same == choice => Showing::Correcting(same),
            _ => Showing::Teaching,
        };
        let corrects = matches!(self.progress.showing, Showing::Correcting(_));
        self.lesson
            .add(Example { codes: &self.thinking.codes, choice, corrects }, self.params.memory as usize);
        self.familiar.note(&self.role, &self.thinking.codes);
        self.foreseen.push(is_foreseen.into());
        self.progress.shown[choice.index()] = true;
        self.progress.brigade = Brigade::default();
        if let Model::Spaces(spaces) = &mut self.models[mentor as usize] {
            return spaces.record(&self.layout, &self.thinking.seen, choice, self.params.most_rules as usize);
        }
        let unread = &mut self.progress.unread[mentor as usize];
        *unread = unread.saturating_add(1);
        self.progress.surprised |= !is_foreseen;
        let is_due = self.progress.surprised || (*unread >= RECOUNT && seat.by == By::Human);
        self.progress.earn(if seat.by == By::Human { EARNED_FROM_A_PERSON } else { EARNED_FROM_A_PROGRAM });
        // Only a correction may run into debt, so that the end of a lesson never finds the account empty.
        if is_due {
            self.catch_up(if corrects { 0 } else { self.cost() });
        }
    }

    fn cost(&self) -> i64 {
        self.lesson.decisions() as i64 + OVERHEAD
    }

    /// Refits the rules that lack some examples, if it has this much credit.
    pub(super) fn catch_up(&mut self, needed: i64) {
        for mentor in Mentor::ALL {
            if self.progress.unread[mentor as usize] > 0
                && self.progress.credit >= needed
                && self.pending.is_none()
            {
                self.progress.credit -= self.cost();
                self.begin_fit(mentor);
            }
        }
    }

    pub(super) fn end_demonstration(&mut self) {
        if self.progress.showing != Showing::Alone {
            self.progress.showing = Showing::Not;
        }
        for model in &mut self.models {
            if let Model::Spaces(spaces) = model {
                spaces.pause();
            }
        }
    }

    pub(super) fn note_as_read(&mut self, mentor: Mentor) {
        self.progress.unread[mentor as usize] = 0;
        self.progress.surprised = false;
    }

    /// A tick on which it has nothing to decide. Only a pupil whose rules take time has any use for it.
    pub(super) fn rest(&mut self) {
        if self.is_slow() {
            self.count_down();
            self.progress.earn(EARNED_ALONE);
            self.catch_up(0);
        }
    }

    /// Learns these mentors' lessons afresh, as they now stand.
    pub(super) fn start_over(&mut self, mentors: &[Mentor]) {
        self.end_demonstration();
        self.familiar = Familiar::default();
        self.progress.shown.fill(false);
        for example in Mentor::ALL.into_iter().flat_map(|mentor| self.lesson.examples(mentor)) {
            self.familiar.note(&self.role, example.codes);
            self.progress.shown[example.choice.index()] = true;
        }
        for &mentor in mentors {
            if self.is_slow() {
                self.progress.unread[mentor as usize] = self.progress.unread[mentor as usize].max(1);
                self.catch_up(0);
            } else {
                self.refit(mentor);
            }
        }
    }
}
