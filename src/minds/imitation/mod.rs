//! A pupil that goes on as its mentor would: it keeps what it is shown, and makes rules of it.

mod experience;
mod explain;
mod learning;
mod lesson;
mod model;
mod novelty;
mod objects;
mod spaces;
mod sparse;
mod stored;
#[cfg(test)]
mod tests;
mod told;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use experience::{Experience, Situation};
use learning::{Progress, Showing};
use lesson::{Lesson, Mentor};
use model::{Method, Model};
use novelty::Familiar;
use objects::{Layout, Observation};
pub use stored::{KIND, restore};
use told::best;

use super::code;
use crate::engine::params::{SWITCH, params};
use crate::engine::{
    Choice, Error, Metric, Metrics, Mind, Mode, Param, Params, Plot, Probes, Query, Result, Role, RuleEdit,
    RuleId, RuleTable, Rules, Seat, Senses, Storage, Stored, Window, capabilities,
};
use crate::questions::{HelpWanted, IsRuleList, MayWantHelp, TicksOf};

params! {
    struct PupilParams {
        /// How it makes rules of the lesson. Changing it learns the same lesson afresh.
        method: Method = Method::Sparse, Method::ALL;
        /// Which of two mentors is showing it now.
        mentor: Mentor = Mentor::A, Mentor::ALL;
        /// The share of the mentors' disagreements in which it follows b.
        blend: f32 = 0.5, 0.0..=1.0;
        /// How much what reward teaches counts, against what the mentor did. With 0 it only imitates.
        independence: f32 = 0.0, 0.0..=1.0;
        /// Whether it pauses the workbench, and asks, when it meets something new.
        ask: bool = false, SWITCH;
        /// The most decisions that it keeps. The oldest go first.
        memory: u32 = 100_000, 128..=10_000_000;
        /// For `sparse-rules`, the most rules besides exceptions. For `version-space`, the most spaces for one list of objects.
        most_rules: u32 = 40, 1..=10_000;
        /// For `sparse-rules`, the most ticks by which a mentor is taken to react late.
        reaction: u32 = 8, 0..=100;
        /// For `version-space`, the share of its strength that an acting rule pays to those before it.
        learning_rate: f32 = 0.02, 0.0..=1.0;
        /// For `version-space`, the share of that payment which arrives.
        discount: f32 = 0.99, 0.0..=1.0;
    }
}

const METRICS: [Metric; 4] = [
    Metric {
        name: "foresight",
        about: "share of the mentor's last 100 moves that it foresaw",
        plot: Plot::Alone,
    },
    Metric { name: "rules", about: "rules that it has made of the lesson", plot: Plot::No },
    Metric { name: "examples", about: "decisions in the lesson", plot: Plot::No },
    Metric { name: "novelties", about: "times that it has met something new by itself", plot: Plot::No },
];

/// With any independence, it tries another of the mentor's choices on this share of ticks, times that.
const CURIOSITY: f32 = 0.05;

/// What one mentor's rules say of the present senses.
#[derive(Clone, Debug, Default)]
struct Opinion {
    /// Each choice's share of the votes. They are all 0 if no rule fits.
    shares: Vec<f32>,
    /// The rules that had a say, the foremost first, each with its choice and its strength if it has one.
    rules: Vec<(u64, Choice, f32)>,
}

/// What settled the last decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Ground {
    #[default]
    Untaught,
    Lesson,
    NoRule,
    Reward,
    Curiosity,
}

/// The workings of the last decision. They are no part of the state.
#[derive(Clone, Debug, Default)]
struct Thinking {
    codes: Vec<u8>,
    seen: Observation,
    opinions: [Opinion; 2],
    scores: Vec<f32>,
    ground: Ground,
    choice: Choice,
    /// The position of the mentor that it went by.
    mentor: usize,
    /// Which one it drew, if they disagreed.
    sided: Option<Mentor>,
    strange: Option<usize>,
}

#[derive(Clone)]
struct Pupil {
    params: PupilParams,
    role: Arc<Role>,
    layout: Arc<Layout>,
    lesson: Lesson,
    models: [Model; 2],
    familiar: Familiar,
    experience: Experience,
    foreseen: Window<100>,
    progress: Progress,
    thinking: Thinking,
}

fn are_votes(votes: &[f32], role: &Role) -> bool {
    votes.len() == role.actions.len() && votes.iter().all(|vote| (0.0..1e12).contains(vote))
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Pupil::new(role, PupilParams::default())))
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
            self.shares.copy_from_slice(votes);
            self.rules.push((id, best(votes), 0.0));
        }
        let total = self.shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        self.shares.iter_mut().for_each(|share| *share /= total);
    }

    fn choice(&self) -> Option<Choice> {
        (!self.rules.is_empty()).then(|| best(&self.shares))
    }
}

impl Pupil {
    fn new(role: &Role, params: PupilParams) -> Self {
        Self {
            role: Arc::new(role.clone()),
            layout: Arc::new(Layout::of(role)),
            lesson: Lesson::new(role),
            models: [params.method; 2].map(Model::new),
            familiar: Familiar::default(),
            experience: Experience::default(),
            foreseen: Window::default(),
            progress: Progress::new(role),
            thinking: Thinking::default(),
            params,
        }
    }

    fn consider(&self, senses: &Senses, thinking: &mut Thinking) {
        code::fill(&mut thinking.codes, &self.role, &senses.readings);
        for (opinion, model) in thinking.opinions.iter_mut().zip(&self.models) {
            opinion.form(model, &self.role, &self.layout, &thinking.codes, &mut thinking.seen);
        }
        thinking.strange = self.familiar.strange(&thinking.codes);
    }

    /// The choices that a mentor has made. The pupil makes no others, once there are any.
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

impl Mind for Pupil {
    capabilities!(Metrics, Probes, Rules, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let mut it = std::mem::take(&mut self.thinking);
        self.consider(&seat.senses, &mut it);
        // It draws once for each disagreement, and keeps to that mentor until the two agree again.
        let [a, b] = it.opinions.each_ref().map(Opinion::choice);
        let mut draw = || if seat.stream.chance(self.params.blend) { Mentor::B } else { Mentor::A };
        it.sided =
            (a.zip(b).is_some_and(|(a, b)| a != b)).then(|| self.progress.sided.unwrap_or_else(&mut draw));
        it.mentor = it.sided.map_or(usize::from(a.is_none() && b.is_some()), |mentor| mentor as usize);
        it.scores.clone_from(&it.opinions[it.mentor].shares);
        let mut any =
            || self.repertoire().nth(seat.stream.below(self.repertoire().count())).unwrap_or_default();
        (it.ground, it.choice) = match a.or(b) {
            Some(_) => (Ground::Lesson, best(&it.scores)),
            None if self.lesson.decisions() == 0 => (Ground::Untaught, Choice::default()),
            None => (Ground::NoRule, any()),
        };
        if self.params.independence > 0.0 && it.ground == Ground::Lesson {
            self.weigh_in_reward(&mut it);
            let other = any();
            if seat.mode != Mode::Frozen && seat.stream.chance(CURIOSITY * self.params.independence) {
                it.ground = Ground::Curiosity;
                it.choice = other;
            } else if best(&it.scores) != it.choice {
                it.ground = Ground::Reward;
                it.choice = best(&it.scores);
            }
        }
        seat.action.choose(it.choice);
        self.thinking = it;
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, &seat.senses);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        self.take_in(seat);
    }

    fn interrupt(&mut self, _member: usize) {
        self.end_demonstration();
        self.experience.pause();
        (self.progress.sided, self.progress.brigade) = Default::default();
        self.progress.showing = Showing::Not;
    }

    fn review(&mut self) {
        self.end_demonstration();
        self.catch_up(0);
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        let mut thinking = Thinking::default();
        self.consider(senses, &mut thinking);
        let [a, b] = thinking.opinions.each_ref().map(Opinion::choice);
        if self.params.blend > 0.5 { b.or(a) } else { a.or(b) }
    }

    fn bytes(&self) -> usize {
        let rules: usize = self.models.iter().map(Model::rules).sum();
        size_of::<Self>()
            + self.lesson.bytes()
            + 128 * (rules + self.experience.situations() + self.role.senses.len())
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|MayWantHelp| Some(self.params.ask && !self.progress.was_strange));
        query.answer(|IsRuleList| Some(self.params.method != Method::Spaces));
        query.answer(|HelpWanted(senses)| self.question(senses));
        query.answer(|TicksOf(demonstration)| self.ticks_of(*demonstration));
    }
}

impl Metrics for Pupil {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "foresight" => self.foreseen.mean(),
            "rules" => Some(self.models.iter().map(Model::rules).sum::<usize>() as f64),
            "examples" => Some(self.lesson.decisions() as f64),
            "novelties" => Some(self.progress.novelties.into()),
            _ => None,
        }
    }
}

impl Probes for Pupil {
    fn probes(&self) -> Vec<String> {
        ["new", "confidence"].map(String::from).into()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        match name {
            "new" => Some(self.thinking.strange.is_some().into()),
            "confidence" => self.thinking.scores.get(self.thinking.choice.index()).map(|&score| score.into()),
            _ => None,
        }
    }
}

impl Rules for Pupil {
    fn rules(&self) -> RuleTable {
        self.table()
    }

    fn edit_rule(&mut self, rule: RuleId, edit: RuleEdit) -> Result<()> {
        match (rule, edit, &mut self.models) {
            (_, RuleEdit::TogglePin, _) => {
                return Err(Error::new("this mind forgets no rule, so none needs a pin"));
            }
            (RuleId::Demonstration(number), ..) => {
                let mentor = self.lesson.remove(number)?;
                self.start_over(&[mentor]);
            }
            (RuleId::Rule(id), _, [Model::Spaces(spaces), _])
            | (RuleId::Lesson(id), _, [_, Model::Spaces(spaces)]) => spaces.delete(id),
            _ => {
                return Err(Error::new(
                    "the rules follow from the lesson: correct one, or drop a demonstration",
                ));
            }
        }
        Ok(())
    }
}

impl Params for Pupil {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.set(name, value)?;
        match name {
            "method" | "most_rules" | "reaction" => self.start_over(&Mentor::ALL),
            "mentor" => self.end_demonstration(),
            "blend" => self.progress.sided = None,
            _ => {}
        }
        Ok(())
    }
}

impl Storage for Pupil {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}

impl Pupil {
    fn ticks_of(&self, demonstration: RuleId) -> Option<Range<u64>> {
        let shown =
            self.lesson.demonstrations.iter().find(|it| RuleId::Demonstration(it.number) == demonstration)?;
        shown.began.map(|first| first..first + shown.len(self.role.senses.len()) as u64)
    }

    fn question(&self, senses: &Senses) -> Option<String> {
        let mut codes = Vec::new();
        code::fill(&mut codes, &self.role, &senses.readings);
        let strange = self.familiar.in_words(&self.role, self.familiar.strange(&codes)?, &codes);
        Some(format!("This is new to me: {strange}. What should I do?"))
    }
}
