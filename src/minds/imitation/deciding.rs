//! How a pupil decides: by its mentors' rules, then by reward as far as that counts, and otherwise if it is stuck.

use super::Pupil;
use super::experience::Situation;
use super::lesson::Mentor;
use super::model::Model;
use super::objects::{Layout, Observation};
use super::sparse::Task;
use super::stall::{Escape, Waits};
use super::told::best;
use crate::engine::{Choice, Mode, Role, Seat, Senses, Stream};
use crate::minds::code;

/// With any independence, it tries another of the mentor's choices on this share of ticks, times that.
const CURIOSITY: f32 = 0.05;

/// What one mentor's rules say of the present senses.
#[derive(Clone, Debug, Default)]
pub struct Opinion {
    /// Each choice's share of the votes. They are all 0 if no rule fits.
    pub shares: Vec<f32>,
    /// The rules that had a say, the foremost first, each with its choice and its strength if it has one.
    pub rules: Vec<(u64, Choice, f32)>,
}

/// What settled the last decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ground {
    #[default]
    Untaught,
    Lesson,
    NoRule,
    Reward,
    Curiosity,
    /// Controls, drawn by the votes of a rule.
    Draw,
    Stuck,
}

/// The workings of the last decision. They are no part of the state.
#[derive(Clone, Debug, Default)]
pub struct Thinking {
    pub codes: Vec<u8>,
    pub seen: Observation,
    pub opinions: [Opinion; 2],
    pub scores: Vec<f32>,
    pub ground: Ground,
    pub choice: Choice,
    /// The position of the mentor that it went by.
    pub mentor: usize,
    /// Which one it drew, if they disagreed.
    pub sided: Option<Mentor>,
    pub strange: Option<usize>,
    /// The ticks for which it has stood still by itself.
    pub still_for: u32,
    pub escape: Option<Escape>,
}

impl Opinion {
    fn form(&mut self, model: &Model, role: &Role, layout: &Layout, codes: &[u8], seen: &mut Observation) {
        self.shares.clear();
        self.shares.resize(role.actions.len(), 0.0);
        self.rules.clear();
        let found = match model {
            Model::Sparse(list) => list.find(codes),
            Model::Tree(tree) => tree.find(role, codes),
            Model::Spaces(spaces) => {
                layout.observe(codes, seen);
                spaces.bid(layout, seen, &mut self.shares, &mut self.rules);
                None
            }
        };
        if let Some((id, votes)) = found {
            self.shares[..votes.len()].copy_from_slice(votes);
            self.rules.push((id, best(votes), 0.0));
        }
        let total = self.shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        self.shares.iter_mut().for_each(|share| *share /= total);
    }

    pub fn choice(&self) -> Option<Choice> {
        (!self.rules.is_empty()).then(|| best(&self.shares))
    }

    /// A choice at random, each as likely as its share.
    fn draw(&self, stream: &mut Stream) -> Choice {
        let mut left = stream.unit();
        let is_reached = |share: &f32| {
            left -= share;
            left < 0.0
        };
        self.shares.iter().position(is_reached).map_or_else(|| best(&self.shares), Choice::new)
    }
}

fn any_of(mut choices: impl Iterator<Item = Choice> + Clone, stream: &mut Stream) -> Option<Choice> {
    let count = choices.clone().count();
    choices.nth(stream.below(count))
}

impl Pupil {
    pub(super) fn think(&self, seat: &mut Seat, thinking: &mut Thinking) {
        self.consider(&seat.senses, thinking);
        self.follow_the_lesson(&mut seat.stream, thinking);
        if self.params.independence > 0.0 && thinking.ground == Ground::Lesson {
            self.go_by_reward(seat, thinking);
        }
        let opinion = &thinking.opinions[thinking.mentor];
        let draws = self.params.draws && thinking.ground == Ground::Lesson && self.task() == Task::Controls;
        if draws && opinion.shares.iter().filter(|&&share| share > 0.0).count() > 1 {
            thinking.ground = Ground::Draw;
            thinking.choice = opinion.draw(&mut seat.stream);
        }
        thinking.still_for = self.progress.stall.ticks(seat.senses.place, &thinking.codes);
        thinking.escape = self.escape(thinking, &mut seat.stream);
        if let Some(escape) = thinking.escape {
            thinking.ground = Ground::Stuck;
            thinking.choice = escape.trying;
        }
    }

    /// What the rules of the mentor that it leans to say.
    pub(super) fn preference(&self, senses: &Senses) -> Option<Choice> {
        let mut thinking = Thinking::default();
        self.consider(senses, &mut thinking);
        let [a, b] = thinking.opinions.each_ref().map(Opinion::choice);
        if self.params.blend > 0.5 { b.or(a) } else { a.or(b) }
    }

    /// It draws a mentor once for each disagreement, and keeps to that one until the two agree again.
    fn follow_the_lesson(&self, stream: &mut Stream, thinking: &mut Thinking) {
        let [a, b] = thinking.opinions.each_ref().map(Opinion::choice);
        let draw = || if stream.chance(self.params.blend) { Mentor::B } else { Mentor::A };
        let disagree = a.zip(b).is_some_and(|(a, b)| a != b);
        thinking.sided = disagree.then(|| self.progress.sided.unwrap_or_else(draw));
        thinking.mentor =
            thinking.sided.map_or(usize::from(a.is_none() && b.is_some()), |mentor| mentor as usize);
        thinking.scores.clone_from(&thinking.opinions[thinking.mentor].shares);
        (thinking.ground, thinking.choice) = match a.or(b) {
            Some(_) => (Ground::Lesson, best(&thinking.scores)),
            None if self.lesson.decisions() == 0 => (Ground::Untaught, Choice::default()),
            None => (Ground::NoRule, any_of(self.repertoire(), stream).unwrap_or_default()),
        };
    }

    fn go_by_reward(&self, seat: &mut Seat, thinking: &mut Thinking) {
        self.weigh_in_reward(thinking);
        let other = any_of(self.repertoire(), &mut seat.stream).unwrap_or_default();
        if seat.mode != Mode::Frozen && seat.stream.chance(CURIOSITY * self.params.independence) {
            thinking.ground = Ground::Curiosity;
            thinking.choice = other;
        } else if best(&thinking.scores) != thinking.choice {
            thinking.ground = Ground::Reward;
            thinking.choice = best(&thinking.scores);
        }
    }

    /// What it does instead of its choice, if that has it stuck. It keeps to a way out for as long as that moves it.
    fn escape(&self, thinking: &Thinking, stream: &mut Stream) -> Option<Escape> {
        let least = self.params.patience;
        if least == 0 || thinking.ground == Ground::Untaught {
            return None;
        }
        let from = thinking.choice;
        let waited = match self.progress.stall.escape.filter(|escape| escape.from == from) {
            Some(escape) if thinking.still_for == 0 => return Some(escape),
            Some(escape) => escape.waited,
            None if thinking.still_for < least => return None,
            None if thinking.still_for < Waits::patience(self.lesson.waits(), least)? => return None,
            None => thinking.still_for,
        };
        let is_other = |choice: &Choice| *choice != from;
        let shown = any_of(self.repertoire().filter(is_other), stream);
        let trying = shown.or_else(|| any_of(self.role.choices().filter(is_other), stream))?;
        Some(Escape { from, trying, waited })
    }

    fn consider(&self, senses: &Senses, thinking: &mut Thinking) {
        code::fill(&mut thinking.codes, &self.role, &senses.readings);
        for (opinion, model) in thinking.opinions.iter_mut().zip(&self.models) {
            opinion.form(model, &self.role, &self.layout, &thinking.codes, &mut thinking.seen);
        }
        thinking.strange = self.familiar.strange(&thinking.codes);
    }

    /// The choices that a mentor has made. Once there are any, it makes no others unless it is stuck.
    fn repertoire(&self) -> impl Iterator<Item = Choice> + Clone {
        self.role
            .choices()
            .filter(|choice| self.progress.shown[choice.index()] || self.lesson.decisions() == 0)
    }

    /// Mixes in what reward has taught, scaled to run from 0 for the worst choice here to 1 for the best.
    fn weigh_in_reward(&self, thinking: &mut Thinking) {
        let worth = self.experience.worth(&Situation::of(&self.role, &thinking.codes));
        let value = |choice: Choice| worth.get(choice.index()).map_or(0.0, |(value, _)| *value);
        let (low, high) =
            self.repertoire().map(value).fold((f32::MAX, f32::MIN), |(a, b), it| (a.min(it), b.max(it)));
        let share = self.params.independence;
        for choice in self.repertoire().filter(|_| high > low) {
            let score = &mut thinking.scores[choice.index()];
            *score = (1.0 - share) * *score + share * (value(choice) - low) / (high - low);
        }
    }
}
