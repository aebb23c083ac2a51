//! A mind that remembers as much of the past as helps, and plans over what it has seen happen.
//!
//! It keeps a log of its steps. From time to time it grows a tree of contexts from that, and makes a plan.

mod explain;
mod log;
mod past;
mod plan;
mod stored;
#[cfg(test)]
mod tests;
mod tree;
mod views;

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::HashMap;
use log::{Link, Log, Sequel, Step};
use plan::{Outlook, Plan};
pub use stored::{KIND, restore};
use tree::{ContextId, Limits};
use views::{View, ViewId};

use super::draw_best;
use crate::engine::params::params;
use crate::engine::{
    By, Choice, Error, Metric, Metrics, Mind, Mode, Param, Params, Probes, Query, Result, Role, RuleTable,
    Rules, Seat, Senses, Storage, Stored, Stream, capabilities,
};
use crate::questions::BestScore;

const MOST_REMEMBERED: u32 = 32;
const MOST_CAPACITY: u32 = 5_000_000;
/// It plans again once the log has grown by one step in this many, so that the cost of a tick stays level.
const GROWTH: usize = 8;
const FEWEST_NEW: usize = 8;

params! {
    struct HistoryParams {
        /// The most past steps that a context may hold. With 0 it has no memory.
        longest: u32 = 8, 0..=MOST_REMEMBERED;
        /// How much better a longer context must predict before it is used, as a log-likelihood ratio.
        evidence: f32 = 2.0, 0.0..=1000.0;
        /// The factor by which a reward counts less for each step that it lies in the future (γ).
        discount: f32 = 0.97, 0.0..=1.0;
        /// How much it distrusts a rarely tried move. After n tries, the trust is n / (n + `caution`).
        caution: f32 = 0.2, 0.0..=10.0;
        /// The share of moves that seek novelty, in an explore episode. The rest try for the best payoff.
        explore_rate: f32 = 0.5, 0.0..=1.0;
        /// How many equal intervals each numeric sense is divided into. Set it before the first step.
        bins: u32 = 8, 1..=1000;
        /// How many past steps it stores for planning. Older ones are forgotten.
        capacity: u32 = 200_000, 100..=MOST_CAPACITY;
    }
}

const CONTEXTS: Metric = Metric::new("contexts", "situations that it tells apart, by its view and its past");

/// Why a move was picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    Best,
    /// It pays no less than any other, and a mentor has made it here.
    Shown,
    /// Nothing that it has tried here pays, so it tries another.
    Untried,
    /// It leads soonest to something seldom tried.
    Exploring,
    /// It is exploring, and this may pay best.
    Hoping,
}

/// The workings of the last decision. They are no part of the state.
#[derive(Clone, Debug, Default)]
struct Thinking {
    view: View,
    /// The contexts that fit, shortest first. It goes by the last.
    matching: Vec<ContextId>,
    /// The best payoff there, and how many past steps that context holds.
    best: Option<f64>,
    remembered: usize,
    /// For each choice, its payoff if it has been tried.
    payoffs: Vec<Option<f64>>,
}

#[derive(Clone)]
struct History {
    params: HistoryParams,
    role: Arc<Role>,
    log: Log,
    plan: Arc<Plan>,
    /// How often it has made each choice since the plan, by view and context. It is only looked up in.
    tries_since: HashMap<(ViewId, Option<ContextId>, Choice), u32>,
    /// The last steps of this episode, newest first. This is its working memory, which is kept even when frozen.
    trail: VecDeque<(View, Choice)>,
    thinking: Thinking,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(History::new(role, HistoryParams::default())))
}

impl History {
    fn new(role: &Role, params: HistoryParams) -> Self {
        Self {
            params,
            role: Arc::new(role.clone()),
            log: Log::default(),
            plan: Arc::default(),
            tries_since: HashMap::new(),
            trail: VecDeque::new(),
            thinking: Thinking::default(),
        }
    }

    fn settle_and_plan(&mut self) {
        self.log.settle(self.params.capacity as usize);
        self.make_plan();
    }

    fn make_plan(&mut self) {
        let params = &self.params;
        let limits = Limits { longest: params.longest as usize, evidence: params.evidence.into() };
        let outlook = Outlook {
            choices: self.role.actions.len(),
            discount: params.discount.into(),
            caution: params.caution.into(),
        };
        self.plan = Arc::new(Plan::new(&self.log.planned, limits, outlook));
        self.tries_since.clear();
        (0..self.log.recent.len()).for_each(|position| self.count_try(position));
    }

    fn count_try(&mut self, position: usize) {
        let step = self.log.recent[position];
        let context = self.known(step.view, self.log.past(position)).last();
        *self.tries_since.entry((step.view, context, step.choice)).or_default() += 1;
    }

    /// The contexts that fit, shortest first, as far as it knows what some move does in them.
    fn known(&self, view: ViewId, past: impl Iterator<Item = Link>) -> impl Iterator<Item = ContextId> {
        self.plan.tree.matching(view, past).take_while(|&context| !self.plan.tried(context).is_empty())
    }

    /// The links that lead back from now, up to any view that it has never learned of.
    fn past(&self) -> impl Iterator<Item = Link> {
        let links =
            self.trail.iter().map(|(view, choice)| Some(Link::After(self.log.views.find(view)?, *choice)));
        links.chain([Some(Link::Start)]).take(MOST_REMEMBERED as usize).map_while(|link| link)
    }

    /// The best move on some senses, if an episode were to begin with them.
    fn best_from_start(&self, senses: &Senses) -> Option<&plan::Tried> {
        let view = self.log.views.find(&views::view(&self.role, self.params.bins, &senses.readings))?;
        self.plan.best(self.known(view, [Link::Start].into_iter()).last()?)
    }

    /// The past moves that a context holds, oldest first.
    fn moves_in(&self, context: ContextId) -> impl Iterator<Item = Choice> {
        let parent = |id: ContextId| self.plan.tree.contexts[id.index()].parent;
        std::iter::successors(parent(context), move |&(id, _)| parent(id)).filter_map(
            |(_, link)| match link {
                Link::After(_, choice) => Some(choice),
                Link::Start => None,
            },
        )
    }

    fn tried_here(&self) -> &[plan::Tried] {
        self.thinking.matching.last().map_or(&[], |&context| self.plan.tried(context))
    }

    /// How novel each choice is. Each try since the plan counts against it, so that an old plan cannot hold
    /// it in a circle.
    fn novelties(&self) -> Vec<f64> {
        let mut novelties = vec![1.0; self.role.actions.len()];
        self.tried_here().iter().for_each(|it| novelties[it.choice.index()] = it.novelty);
        let context = self.thinking.matching.last().copied();
        let view = self.log.views.find(&self.thinking.view);
        for (choice, novelty) in self.role.choices().zip(&mut novelties) {
            let since = view.and_then(|view| self.tries_since.get(&(view, context, choice)));
            *novelty /= f64::from(1 + since.copied().unwrap_or(0));
        }
        novelties
    }

    fn hopes(&self) -> Vec<f64> {
        let mut hopes = vec![0.0; self.role.actions.len()];
        self.tried_here().iter().for_each(|it| hopes[it.choice.index()] = it.hope);
        hopes
    }

    fn choose(&self, mode: Mode, stream: &mut Stream) -> (Choice, Reason) {
        if mode == Mode::Explore && stream.chance(self.params.explore_rate) {
            return (draw_best(&self.novelties(), stream), Reason::Exploring);
        }
        if mode == Mode::Explore {
            let scores: Vec<(f64, f64)> = self.hopes().into_iter().zip(self.novelties()).collect();
            return (draw_best(&scores, stream), Reason::Hoping);
        }
        let tried = self.tried_here();
        // An untried move counts as paying nothing, unless it is not to learn or has been shown what to do.
        let is_hopeful = mode == Mode::Exploit && !tried.iter().any(|it| it.is_shown);
        let untried = if is_hopeful || self.thinking.best == Some(0.0) { 0.0 } else { f64::MIN };
        let mut scores = vec![(untried, false); self.role.actions.len()];
        tried.iter().for_each(|it| scores[it.choice.index()] = (it.payoff, it.is_shown));
        let choice = draw_best(&scores, stream);
        let (payoff, is_shown) = scores[choice.index()];
        let reason = match self.thinking.payoffs[choice.index()] {
            None => Reason::Untried,
            Some(_) if is_shown && scores.contains(&(payoff, false)) => Reason::Shown,
            Some(_) => Reason::Best,
        };
        (choice, reason)
    }

    fn record(&mut self, seat: &Seat) {
        let step = Step {
            view: self.log.name(&self.thinking.view),
            choice: seat.action.choice,
            reward: super::finite_reward(seat, f32::MAX),
            sequel: if seat.outcome.is_final() { Sequel::End } else { Sequel::Unknown },
            is_shown: seat.by != By::Mind,
        };
        self.log.push(step);
        self.log.is_open = !seat.outcome.done;
        self.count_try(self.log.recent.len() - 1);
        if self.log.recent.len() >= (self.log.planned.len() / GROWTH).max(FEWEST_NEW) {
            self.settle_and_plan();
        }
    }
}

impl Mind for History {
    capabilities!(Metrics, Probes, Rules, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let view = views::view(&self.role, self.params.bins, &seat.senses.readings);
        let matching: Vec<ContextId> =
            self.log.views.find(&view).into_iter().flat_map(|view| self.known(view, self.past())).collect();
        let mut thinking =
            Thinking { view, payoffs: vec![None; self.role.actions.len()], ..Thinking::default() };
        if let Some(&context) = matching.last() {
            self.plan
                .tried(context)
                .iter()
                .for_each(|it| thinking.payoffs[it.choice.index()] = Some(it.payoff));
            thinking.best = self.plan.best(context).map(|it| it.payoff);
            thinking.remembered = self.moves_in(context).count();
        }
        self.thinking = Thinking { matching, ..thinking };
        let (choice, reason) = self.choose(seat.mode, &mut seat.stream);
        seat.action.choose(choice);
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, choice, reason);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.mode == Mode::Frozen {
            self.log.is_open = false;
        } else {
            self.record(seat);
        }
        self.trail.push_front((std::mem::take(&mut self.thinking.view), seat.action.choice));
        self.trail.truncate(if seat.outcome.done { 0 } else { MOST_REMEMBERED as usize });
    }

    fn explores(&self, episode: u64) -> bool {
        episode.is_multiple_of(2)
    }

    fn interrupt(&mut self, _member: usize) {
        self.trail.clear();
        self.log.is_open = false;
    }

    fn review(&mut self) {
        if self.log.recent.iter().any(|step| step.is_shown) {
            self.settle_and_plan();
        }
    }

    fn prefers(&self, _member: usize, senses: &Senses) -> Option<Choice> {
        self.best_from_start(senses).filter(|best| best.payoff != 0.0).map(|best| best.choice)
    }

    fn bytes(&self) -> usize {
        let log = self.log.len() * size_of::<Step>() + self.log.views.bytes();
        size_of::<Self>() + log + self.plan.bytes() + self.tries_since.allocation_size()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|BestScore(senses)| self.best_from_start(senses).map(|best| best.payoff));
    }
}

impl Metrics for History {
    fn metrics(&self) -> &[Metric] {
        &[CONTEXTS]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        (name == CONTEXTS.name).then(|| self.plan.longest_contexts as f64)
    }
}

impl Probes for History {
    fn probes(&self) -> Vec<String> {
        super::score_probes(&self.role, &["remembered"])
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        match name {
            "best" => self.thinking.best,
            "remembered" => Some(self.thinking.remembered as f64),
            _ => *self.thinking.payoffs.get(self.role.choice(name).ok()?.index())?,
        }
    }
}

impl Rules for History {
    fn rules(&self) -> RuleTable {
        self.context_table(usize::MAX, None)
    }
}

impl Params for History {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut params = self.params.clone();
        params.set(name, value)?;
        let fits = params.bins == self.params.bins || self.log.len() == 0;
        Error::unless(fits, "bins: the steps that it has kept would not fit other bins")?;
        self.params = params;
        self.settle_and_plan();
        Ok(())
    }
}

impl Storage for History {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
