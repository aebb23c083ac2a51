//! A pupil that goes on as its mentor would: it keeps what it is shown, and makes rules of it.

mod clause;
mod deciding;
mod experience;
mod explain;
mod fitting;
mod learning;
mod lesson;
mod model;
mod novelty;
mod objects;
mod offering;
mod panes;
mod spaces;
mod sparse;
mod stall;
mod steering;
mod stored;
#[cfg(test)]
mod tests;
mod told;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use deciding::{Ground, Thinking};
use experience::Experience;
use fitting::Pending;
use learning::{Progress, Showing};
use lesson::{LeadUp, Lesson, Mentor};
use model::{Method, Model};
use novelty::Familiar;
use objects::Layout;
use stall::Stall;
use steering::Steering;
pub use stored::{KIND, restore};

use super::code;
use crate::engine::params::{SWITCH, params};
use crate::engine::{
    Choice, Error, Metric, Metrics, Mind, Offers, Param, Params, Probes, Query, Result, Role, RuleEdit,
    RuleId, RuleTable, Rules, Seat, Senses, Storage, Stored, Total, Window, capabilities,
};
use crate::questions::{HelpWanted, IsRuleList, MayWantHelp, SpareWork, Surprise, TicksOf};

params! {
    struct PupilParams {
        /// How it makes rules from the demonstrations. Changing it relearns from the same ones.
        method: Method = Method::Sparse, Method::ALL;
        /// Which of two mentors is demonstrating now.
        mentor: Mentor = Mentor::A, Mentor::ALL;
        /// The share of the two mentors' disagreements in which it follows mentor `b`.
        blend: f32 = 0.5, 0.0..=1.0;
        /// The weight of learning from reward, relative to imitation. With 0 it only imitates.
        independence: f32 = 0.0, 0.0..=1.0;
        /// Whether it pauses the workbench, and asks, when it meets something new.
        ask: bool = false, SWITCH;
        /// The minimum ticks in one place before it counts as stuck. With 0 it never does.
        patience: u32 = 100, 0..=1_000_000;
        /// Whether it learns a mentor's continuous controls, or only named actions.
        steers: bool = true, SWITCH;
        /// Whether it samples its controls in proportion to the votes, or takes the top vote.
        draws: bool = true, SWITCH;
        /// Whether a demonstration for one direction applies to all similar directions.
        symmetry: bool = true, SWITCH;
        /// The most demonstrated decisions that it stores. The oldest are dropped first.
        memory: u32 = 100_000, 128..=10_000_000;
        /// How many examples it processes per tick to make rules. With 0, new rules take effect at once.
        fit_rate: u32 = 0, 0..=1_000_000;
        /// For `sparse-rules`, the most rules besides exceptions. For `version-space`, the most version
        /// spaces for one list of objects.
        most_rules: u32 = 40, 1..=10_000;
        /// For `sparse-rules`, the longest reaction delay that it considers for a mentor, in ticks.
        reaction: u32 = 8, 0..=100;
        /// For `version-space`, the share of its strength that an acting rule pays to those before it.
        learning_rate: f32 = 0.02, 0.0..=1.0;
        /// For `version-space`, the share of an acting rule's payment that the earlier rules receive.
        discount: f32 = 0.99, 0.0..=1.0;
    }
}

const METRICS: [Metric; 4] = [
    Metric::new("foresight", "share of the mentor's last 100 moves that it foresaw"),
    Metric::new("rules", "rules that it has made of the lesson").unplotted(),
    Metric::new("examples", "decisions in the lesson").unplotted(),
    Metric::new("novelties", "times that it has met something new by itself").counting().unplotted(),
];

#[derive(Clone)]
struct Pupil {
    params: PupilParams,
    steering: Steering,
    /// The body, with a choice for each manoeuvre that it has been shown.
    role: Arc<Role>,
    layout: Arc<Layout>,
    lesson: Lesson,
    models: [Model; 2],
    pending: Option<Pending>,
    familiar: Familiar,
    experience: Experience,
    foreseen: Window<100>,
    progress: Progress,
    thinking: Thinking,
}

/// They lack the manoeuvres that were first shown after they were counted.
fn are_votes(votes: &[f32], role: &Role) -> bool {
    (1..=role.actions.len()).contains(&votes.len()) && votes.iter().all(|vote| (0.0..1e12).contains(vote))
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Pupil::new(Steering::new(role), PupilParams::default())))
}

impl Pupil {
    fn new(steering: Steering, params: PupilParams) -> Self {
        let role = steering.role();
        Self {
            layout: Arc::new(Layout::of(&role)),
            lesson: Lesson::new(&role),
            models: [params.method; 2].map(Model::new),
            pending: None,
            familiar: Familiar::default(),
            experience: Experience::default(),
            foreseen: Window::default(),
            progress: Progress::new(&role),
            thinking: Thinking::default(),
            params,
            steering,
            role,
        }
    }
}

impl Mind for Pupil {
    capabilities!(Metrics, Probes, Rules, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let mut thinking = std::mem::take(&mut self.thinking);
        self.think(seat, &mut thinking);
        self.steering.perform(thinking.choice, &seat.senses.readings, &mut seat.action);
        self.thinking = thinking;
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
        self.progress.stall = Stall::default();
        self.progress.lead_up = LeadUp::default();
        self.rest();
    }

    fn review(&mut self) {
        self.end_demonstration();
        self.catch_up(0);
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        self.preference(senses).map(|choice| self.steering.nearest_named(choice, &senses.readings))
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
        query.answer(|SpareWork| Some(self.pending.as_ref().and_then(Pending::hand_out)));
        query.answer(|Surprise| {
            Some(self.familiar.in_words(&self.role, self.thinking.strange?, &self.thinking.codes))
        });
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

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "foresight").then(|| self.foreseen.total())
    }
}

impl Probes for Pupil {
    fn probes(&self) -> Vec<String> {
        ["new", "confidence", "stuck"].map(String::from).into()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        match name {
            "new" => Some(self.thinking.strange.is_some().into()),
            "stuck" => Some(self.thinking.escape.is_some().into()),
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

    fn offers(&self) -> Option<Offers> {
        self.offered()
    }

    fn adopt(&mut self, offer: usize) -> Result<()> {
        self.keep_offer(offer)
    }
}

impl Params for Pupil {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.set(name, value)?;
        match name {
            "method" | "most_rules" | "reaction" | "symmetry" => {
                self.finish_fit();
                self.start_over(&Mentor::ALL);
                // Rules of another method must not stay in use meanwhile.
                if name == "method" && self.is_slow() {
                    Mentor::ALL.into_iter().for_each(|mentor| self.refit(mentor));
                }
            }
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
