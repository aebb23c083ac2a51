//! The classifier cycle: match, cover, score, select; then, once the world has answered, credit
//! and evolve. Each exchangeable part has a file, and a parameter that picks its variant.

mod covering;
mod credit;
mod evolution;
mod explain;
mod inspection;
mod learning;
mod params;
mod register;
mod selection;
mod stored;
mod subsumption;
#[cfg(test)]
mod tests;
mod tracking;
mod ways;

use std::sync::Arc;

use params::{Evolution, SystemParams};
use register::Register;
use selection::Selected;
pub use stored::{KIND, restore};
use tracking::Tracker;
use ways::Ways;

use super::cells::Cells;
use super::condition::Condition;
use super::encoding::Encoding;
use super::input::{Bits, Input};
use super::mentor::{Advice, Mentor};
use super::population::{Member, Population};
use super::scores::Scores;
use crate::engine::{
    By, Choice, Error, Mind, Mode, Param, Params, Query, Result, Role, Seat, Senses, Storage, Stored,
    capabilities,
};
use crate::questions::{BestScore, RulesHeld};

/// The rules that proposed one action on one input, and what that action earned.
#[derive(Clone, Debug, Default)]
struct ActionSet {
    members: Vec<Member>,
    input: Input,
    reward: f32,
}

#[derive(Clone)]
struct System {
    params: SystemParams,
    /// Of the senses that rules test: the whole role's, or those of one way.
    encoding: Arc<Encoding>,
    ways: Option<Ways>,
    population: Population,
    mentor: Mentor,
    register: Register,
    tracker: Tracker,
    /// The explore steps so far, which pace the genetic algorithm.
    clock: u64,
    /// The last step's action set, awaiting its credit. It is empty at the start of an episode.
    previous: ActionSet,

    // The decision in hand. None of this outlives a tick, but the buffers are reused.
    input: Input,
    matched: Vec<u32>,
    proposing: Vec<u32>,
    covered: u32,
    scores: Scores,
    /// The top score by its own rules, before any lesson is counted in.
    own_best: Option<f32>,
    advice: Option<Advice>,
    action: u16,
    current: ActionSet,
    accuracies: Vec<f32>,
    offspring: [Condition; 2],
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(System::new(role, SystemParams::default())))
}

impl System {
    fn new(role: &Role, params: SystemParams) -> Self {
        let ways = Ways::of(role).filter(|_| params.symmetry && params.memory == 0);
        let of_a_way = ways.as_ref().map(Ways::role_of_a_way);
        let encoding = Encoding::within(params.most_bits, of_a_way.as_ref().unwrap_or(role), params.memory);
        let mut system = Self {
            population: Population::new(encoding.width, params.valuation()),
            scores: Scores::new(encoding.role.actions.len(), params.memory),
            ways,
            encoding: Arc::new(encoding),
            params,
            mentor: Mentor::default(),
            register: Register::default(),
            tracker: Tracker::default(),
            clock: 0,
            previous: ActionSet::default(),
            input: Input::default(),
            matched: Vec::new(),
            proposing: Vec::new(),
            covered: 0,
            own_best: None,
            advice: None,
            action: 0,
            current: ActionSet::default(),
            accuracies: Vec::new(),
            offspring: Default::default(),
        };
        system.choose_lookup();
        system
    }

    /// With no wildcards and no breeding, the rules make a table.
    fn choose_lookup(&mut self) {
        let params = &self.params;
        let cells =
            Cells { width: self.encoding.width, bins: params.bins, actions: self.scores.actions().end };
        let is_table = params.wildcards == 0.0 && params.evolution == Evolution::None;
        self.population.set_cells(is_table.then_some(cells));
    }

    /// The encoding of all the role's senses, which lessons are kept in.
    fn whole_encoding(&self) -> &Encoding {
        self.ways.as_ref().map_or(&self.encoding, |ways| &ways.encoding)
    }

    fn register_in_input(&self) -> u8 {
        (self.input.bits >> self.encoding.sense_width as usize).byte(0)
    }

    fn role(&self) -> &Role {
        &self.whole_encoding().role
    }

    /// The scores of the role's own actions.
    #[inline]
    fn action_scores(&self) -> &Scores {
        self.ways.as_ref().map_or(&self.scores, |ways| &ways.scores)
    }

    #[inline]
    fn match_and_score(&mut self) {
        self.population.recall_matching(&self.input, &mut self.matched);
        self.params.credit.score(&self.population, &self.matched, &mut self.scores);
    }

    /// The scores on some senses when not exploring, and the lesson that fits them.
    fn appraise(&self, senses: &Senses) -> (Scores, Option<Advice>) {
        if let Some(ways) = &self.ways {
            return self.appraise_ways(ways, senses);
        }
        let mut input = Input::default();
        let mut matched = Vec::new();
        let mut scores = self.scores.clone();
        self.encoding.encode(&senses.readings, &mut input);
        input.bits |= Bits::from(self.register.clone().read(&input)) << self.encoding.sense_width as usize;
        self.population.find_matching(&input, &mut matched);
        self.params.credit.score(&self.population, &matched, &mut scores);
        let advice =
            self.mentor.advise(self.params.imitation, Mode::Exploit, (&input, &self.encoding), &mut scores);
        (scores, advice)
    }
}

impl Mind for System {
    capabilities!(Metrics, Probes, Rules, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let learns = seat.mode != Mode::Frozen;
        if learns && self.params.random_start && self.population.next_id == 0 {
            self.fill_at_random(&mut seat.stream);
        }
        if self.ways.is_some() {
            return self.decide_by_ways(seat);
        }
        self.encoding.encode(&seat.senses.readings, &mut self.input);
        if self.params.memory > 0 {
            self.input.bits |=
                Bits::from(self.register.read(&self.input)) << self.encoding.sense_width as usize;
        }
        self.match_and_score();
        if let Some(why) = &mut seat.why {
            self.explain_matching(why, &seat.senses);
        }
        let first_new = self.population.next_id + 1;
        self.covered = if learns { self.cover(&mut seat.stream) } else { 0 };
        self.own_best = self.scores.top();
        self.advice = self.mentor.advise(
            self.params.imitation,
            seat.mode,
            (&self.input, &self.encoding),
            &mut self.scores,
        );
        let Selected { action, reason } = self.select(seat.mode, &mut seat.stream);
        self.action = action;
        seat.action.choose(self.scores.choice(action));
        if seat.why.is_some() {
            self.explain_decision(seat, reason, first_new);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let driven = seat.by != By::Mind;
        if driven && self.ways.is_some() {
            self.face(seat.action.choice, &seat.senses.readings);
        } else if driven {
            self.action = self.scores.best_of(seat.action.choice);
        }
        if self.params.memory > 0 {
            self.register.write(
                self.scores.write(self.action),
                &self.input,
                &self.encoding,
                seat.outcome.done,
            );
        }
        let watches = driven && !self.params.imitation.learns_when_driven();
        if seat.mode == Mode::Frozen || watches {
            self.previous.members.clear();
            if let Some(why) = &mut seat.why {
                explain::no_learning(why, watches && seat.mode != Mode::Frozen);
            }
        } else {
            self.learn_by_itself(seat);
        }
        let situation =
            self.ways.as_ref().map_or((&self.input, &*self.encoding), |it| (&it.input, &it.encoding));
        if self.mentor.observe(self.params.imitation, situation, self.advice, seat) {
            self.review_lessons(seat.outcome.is_final());
            self.population.trim(self.params.population, &mut seat.stream);
        }
        if seat.outcome.done {
            self.previous.members.clear();
        }
    }

    fn explores(&self, episode: u64) -> bool {
        episode.is_multiple_of(2)
    }

    fn interrupt(&mut self, _member: usize) {
        self.previous.members.clear();
        self.register = Register::default();
        self.mentor.forget_recent();
        self.review_lessons(false);
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        let (scores, advice) = self.appraise(senses);
        advice.and_then(Advice::imposed).or_else(|| scores.favourite())
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.population.bytes()
            + self.mentor.bytes()
            + self.tracker.bytes()
            + size_of_val(&*self.matched)
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|BestScore(senses)| self.appraise(senses).0.top().map(f64::from));
        query.answer(|RulesHeld(rules)| rules.iter().map(|rule| self.holds(rule).map(usize::from)).sum());
    }
}

impl Params for System {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut params = self.params.clone();
        params.set(name, value)?;
        let has_ways = params.symmetry && params.memory == 0 && Ways::of(self.role()).is_some();
        let is_as_wide = (params.memory, params.most_bits) == (self.params.memory, self.params.most_bits);
        if is_as_wide && has_ways == self.ways.is_some() {
            self.population.revalue(params.valuation());
            self.params = params;
            self.choose_lookup();
        } else if self.population.len() == 0 && self.mentor.len() == 0 {
            *self = Self::new(self.role(), params);
        } else if params.memory == self.params.memory {
            return Err(Error::new(format!("{name}: the rules already learned would not fit")));
        } else {
            return Err(Error::new("memory: the rules already learned would not fit another register"));
        }
        Ok(())
    }
}

impl Storage for System {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
