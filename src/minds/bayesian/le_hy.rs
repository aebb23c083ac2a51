//! Le Hy's (2007) model. *Inverse programming* weighs a decision by the chance of every sense given it, as
//! if the senses were independent. *Fusion by enhanced coherence* multiplies what each sense alone says of
//! the action. Both tables are counts under Laplace's rule, kept up by the incremental Baum-Welch algorithm
//! (Florez-Larrahondo 2005), which looks at no later decision.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::code;
use super::lives::{LONGEST, Life};
use super::spread::Spread;
use super::stimuli::{Bins, Origin, Stimuli};
use super::story::{self, Story, percent};
use super::{EXAMPLES, FORESIGHT};
use crate::engine::params::params;
use crate::engine::{
    By, Choice, Depth, Error, Kind, MAX_COUNT, Metric, Metrics, Mind, Mode, Param, Params, Payload, Probes,
    Result, Role, Seat, Section, Storage, Stored, Stream, Total, Why, capabilities,
};

pub const KIND: Kind = Kind::new("le-hy", 1);

params! {
    struct LeHyParams {
        /// The number of hidden decision states. Changing it forgets all but the first 1,000 examples.
        decisions: u32 = 10, 1..=16;
        /// The most bins for a numeric sense. Changing it forgets all but the first 1,000 examples.
        bins: u32 = 8, 2..=32;
    }
}

/// Each is a count for each decision.
#[derive(Clone, Serialize, Deserialize)]
struct Counts {
    /// By the decision before.
    follows: Vec<Spread>,
    /// By row.
    sensed: Vec<Spread>,
    /// By row, and then by choice.
    done: Vec<Spread>,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    bins: Bins,
    counts: Arc<Counts>,
    /// The first examples. The bins are fitted to them anew each time that they have doubled.
    first: Arc<Life>,
    examples: u64,
    belief: Spread,
    story: Story,
}

/// The workings of the last decision. They are no part of the state.
#[derive(Clone, Default)]
struct Thinking {
    codes: Vec<u8>,
    values: Vec<u8>,
    before: Spread,
    decisions: Spread,
    /// By choice, given each decision.
    fused: Vec<Spread>,
    chances: Vec<f32>,
}

#[derive(Clone)]
struct LeHy {
    params: LeHyParams,
    role: Arc<Role>,
    stimuli: Arc<Stimuli>,
    state: State,
    thinking: Thinking,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(LeHy::new(role, LeHyParams::default())))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (LeHyParams, State) = payload.parse()?;
    let fresh = LeHy::new(role, params);
    let sizes = |counts: &Counts| (counts.follows.len(), counts.sensed.len(), counts.done.len());
    let fits =
        sizes(&state.counts) == sizes(&fresh.state.counts) && state.first.fits(role, role.senses.len());
    Error::unless(fits && state.examples <= MAX_COUNT, "the model does not fit this body")?;
    Ok(Box::new(LeHy { state, ..fresh }))
}

impl LeHy {
    fn new(role: &Role, params: LeHyParams) -> Self {
        let stimuli = Stimuli::new(role, params.bins, (0..role.senses.len()).map(Origin::Sense));
        // Each count starts near Laplace's 1. Were they all equal, the decisions would never come apart.
        let decisions = params.decisions as usize;
        let mut stream = Stream::new(0, 0);
        let mut ones = |rows| (0..rows).map(|_| Spread::of(decisions, |_| 0.5 + stream.unit())).collect();
        let counts = Counts {
            follows: ones(decisions),
            sensed: ones(stimuli.rows),
            done: ones(stimuli.rows * role.actions.len()),
        };
        let state = State {
            bins: Bins::default(),
            counts: Arc::new(counts),
            first: Arc::default(),
            examples: 0,
            belief: Spread::even(decisions),
            story: Story::default(),
        };
        Self {
            params,
            role: Arc::new(role.clone()),
            stimuli: Arc::new(stimuli),
            state,
            thinking: Thinking::default(),
        }
    }

    fn think(&mut self) {
        let it = &mut self.thinking;
        let State { counts, bins, belief, .. } = &self.state;
        it.values.clear();
        self.stimuli.read(bins, &it.codes, &[], &mut it.values);
        it.before = *belief;
        let follows = counts.follows.iter().zip(belief.0);
        it.decisions = follows.fold(Spread::default(), |sum, (next, share)| sum + next.normalised() * share);
        it.fused.clear();
        it.fused.resize(self.role.actions.len(), Spread::all(1.0));
        // No product is let fall below this, so that none underflows.
        let floor = |spread: Spread| spread.zip(Spread::all(1e-20), f32::max);
        let all = Spread::of(self.params.decisions as usize, |_| 1.0);
        for (stimulus, row) in self.stimuli.list.iter().zip(self.stimuli.rows(&it.values)) {
            let sensed = Spread::total(&counts.sensed[stimulus.first..][..stimulus.values]);
            it.decisions = floor((it.decisions * counts.sensed[row].over(sensed)).normalised()) * all;
            let done = &counts.done[row * it.fused.len()..];
            it.fused.iter_mut().zip(done).for_each(|(fused, &done)| *fused = floor(*fused * done));
            let total = Spread::total(&it.fused);
            it.fused.iter_mut().for_each(|fused| *fused = fused.over(total));
        }
        it.chances.clear();
        it.chances.extend(it.fused.iter().map(|&fused| (fused * it.decisions).sum()));
    }

    fn believe(&mut self, choice: Choice) {
        self.state.belief = (self.thinking.decisions * self.thinking.fused[choice.index()]).normalised();
    }

    fn count(&mut self, choice: Choice) {
        let it = &self.thinking;
        let belief = self.state.belief;
        let counts = Arc::make_mut(&mut self.state.counts);
        let from = |(next, share): (&Spread, f32)| next.normalised() * share;
        let ways: Vec<Spread> = counts.follows.iter().zip(it.before.0).map(from).collect();
        let arriving = belief.over(Spread::total(&ways));
        counts.follows.iter_mut().zip(ways).for_each(|(count, way)| *count += way * arriving);
        for row in self.stimuli.rows(&it.values) {
            counts.sensed[row] += belief;
            counts.done[row * it.fused.len() + choice.index()] += belief;
        }
    }

    /// Fits the bins to the first examples, and counts those again.
    fn start_over(&mut self) {
        let mut fresh = Self::new(&self.role, self.params.clone());
        let first = Arc::clone(&self.state.first);
        fresh.state.bins = Bins::fitted(&self.role, self.params.bins, [&*first].into_iter());
        for (codes, choice) in first.shifted(0) {
            fresh.thinking.codes = codes.to_vec();
            fresh.think();
            fresh.believe(choice);
            fresh.count(choice);
        }
        let story = std::mem::take(&mut self.state.story);
        *self = Self { state: State { examples: first.len() as u64, first, story, ..fresh.state }, ..fresh };
    }

    fn explain(&self, why: &mut Why, depth: Depth, decision: usize, choice: Choice) {
        let it = &self.thinking;
        let role = &*self.role;
        let decisions = self.params.decisions as usize;
        let given: Vec<f32> = it.fused.iter().map(|fused| fused.0[decision]).collect();
        let name = &role.action(choice).in_words;
        story::score(why, role, &it.chances);
        why.summary = format!(
            "Picks {name}, which its {} senses together give {} in decision {}.",
            role.senses.len(),
            percent(given[choice.index()]),
            decision + 1
        );
        why.link(format!("all {} senses", role.senses.len()));
        why.link(format!("decision {}", decision + 1));
        why.link(format!("{name}, {} given that", percent(given[choice.index()])));
        if self.state.examples == 0 {
            why.summary = format!("Picks {name} blindly, since no one has shown it anything yet.");
        }
        let drawn = format!("It draws decision {}, at {}.", decision + 1, percent(it.decisions.0[decision]));
        why.stage_with("inverse programming", drawn, Some(story::decision_bars(it.decisions, decisions)));
        let fused = "In that decision, it multiplies the chances that the senses give each action.";
        why.stage_with("fusion", fused, Some(story::action_bars(role, &given)));
        if depth == Depth::Mind {
            why.panes.push(self.state.story.pane(it.decisions, decisions));
            let shape = story::action_table(role, &given, why);
            why.panes.push(Section { title: "Actions", shape });
        }
    }
}

impl Mind for LeHy {
    capabilities!(Metrics, Probes, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        code::fill(&mut self.thinking.codes, &self.role, &seat.senses.readings);
        self.think();
        let decision = self.thinking.decisions.draw(self.params.decisions as usize, &mut seat.stream);
        let chances = self.role.choices().zip(self.thinking.fused.iter().map(|fused| fused.0[decision]));
        let choice = seat.stream.roulette(chances).unwrap_or_default();
        seat.action.choose(choice);
        self.state.belief = Spread::only(decision);
        self.state.story.decided(decision);
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, decision, choice);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let choice = seat.action.choice;
        if seat.by != By::Mind {
            self.believe(choice);
            self.state.story.shown(self.state.belief, &self.thinking.chances, choice);
        }
        if seat.by != By::Mind && seat.mode != Mode::Frozen {
            self.count(choice);
            self.state.examples += 1;
            if self.state.first.len() < LONGEST {
                Arc::make_mut(&mut self.state.first).push(&self.thinking.codes, choice, None);
                if self.state.first.len().is_power_of_two() || self.state.first.len() == LONGEST {
                    self.start_over();
                }
            }
        }
        if seat.outcome.done {
            self.interrupt(0);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.belief = Spread::even(self.params.decisions as usize);
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.state.counts.done) + self.state.first.codes.len()
    }
}

impl Metrics for LeHy {
    fn metrics(&self) -> &[Metric] {
        &[FORESIGHT, EXAMPLES]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "foresight" => self.state.story.foresight(),
            "examples" => Some(self.state.examples as f64),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "foresight").then_some(self.state.story.all_foreseen)
    }
}

impl Probes for LeHy {
    fn probes(&self) -> Vec<String> {
        vec!["decision".into()]
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        (name == "decision").then(|| self.state.belief.likeliest() as f64 + 1.0)
    }
}

impl Params for LeHy {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let old = self.params.clone();
        self.params.set(name, value)?;
        if self.params != old {
            self.start_over();
        }
        Ok(())
    }
}

impl Storage for LeHy {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.state))
    }
}
