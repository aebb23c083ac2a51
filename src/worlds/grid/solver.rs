//! Works out the best possible play, where there is one agent and the states are few.
//!
//! It lists every state that can be reached, and then works back from the step limit by dynamic programming. Only
//! the metrics and the warnings use the result. No mind sees it.

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::dice::EveryWay;
use super::game::Game;
use super::play::{Earnings, GridParams, Play, Report};
use super::state::State;

pub const MOST_STATES: usize = 50_000;
/// The most ways in which an episode can begin, or an action can turn out.
const MOST_OUTCOMES: usize = 2500;
/// Bounds the time and the memory of the search, in tiles looked at and things copied.
const SEARCH_BUDGET: usize = 5_000_000;
/// The most transitions that dynamic programming may visit, over all its passes.
const SWEEP_BUDGET: usize = 60_000_000;
const TIE: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub states: usize,
    pub starts: usize,
    /// The starts from which no play succeeds, however long.
    pub hopeless_starts: usize,
    /// From the start that is nearest to success, and with luck.
    pub fewest_steps: Option<u32>,
    pub best: Option<Value>,
}

/// What is to be expected from a state on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    pub reward: f64,
    pub success: f64,
    /// The steps, with those of a failure counted as none.
    steps: f64,
}

struct Transition {
    probability: f64,
    /// `None` if the episode ends.
    next: Option<usize>,
    earnings: Earnings,
}

struct Graph {
    starts: Vec<(f64, usize)>,
    /// For each state and each action.
    transitions: Vec<Vec<Vec<Transition>>>,
}

/// Numbers the states in the order in which they are found.
#[derive(Default)]
struct Numbering {
    numbers: HashMap<State, usize>,
    unexplored: VecDeque<State>,
}

impl Numbering {
    fn of(&mut self, state: State) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.unexplored.push_back(state.clone());
            next
        })
    }
}

impl Value {
    /// The mean steps of the episodes that succeed.
    pub fn steps_to_goal(self) -> Option<f64> {
        (self.success > TIE).then(|| self.steps / self.success)
    }

    fn plus(self, probability: f64, other: Self) -> Self {
        Self {
            reward: self.reward + probability * other.reward,
            success: self.success + probability * other.success,
            steps: self.steps + probability * other.steps,
        }
    }

    /// By reward, then by success, and then by fewer steps.
    fn better(self, other: Self) -> Self {
        let gains = [other.reward - self.reward, other.success - self.success, self.steps - other.steps];
        if gains.into_iter().find(|gain| gain.abs() > TIE).is_some_and(|gain| gain > 0.0) {
            other
        } else {
            self
        }
    }
}

pub fn solve(game: &Game, params: &GridParams) -> Option<Solution> {
    let graph = (game.cast.len() == 1).then(|| Graph::explore(game, params))??;
    let steps = graph.fewest_steps();
    let mut starts: Vec<usize> = graph.starts.iter().map(|(_, state)| *state).collect();
    starts.sort_unstable();
    starts.dedup();
    Some(Solution {
        states: graph.transitions.len(),
        starts: starts.len(),
        hopeless_starts: starts.iter().filter(|&&state| steps[state].is_none()).count(),
        fewest_steps: starts.iter().filter_map(|&state| steps[state]).min(),
        best: graph.best(params.step_limit),
    })
}

impl Graph {
    fn explore(game: &Game, params: &GridParams) -> Option<Self> {
        let mut report = Report::default();
        let mut numbering = Numbering::default();
        let tiles = game.levels.iter().map(|level| level.tiles()).max()?;
        let most = MOST_OUTCOMES.min(SEARCH_BUDGET / tiles);
        let openings = EveryWay::outcomes(most, |dice| {
            let mut state = State::default();
            let begun = Play { game, params, state: &mut state, report: &mut report, dice }.begin();
            report.events.clear();
            begun.ok().map(|()| numbering.of(state))
        })?;
        let starts = openings.into_iter().map(|(probability, state)| Some((probability, state?)));
        let mut graph = Self { starts: starts.collect::<Option<_>>()?, transitions: Vec::new() };
        let mut budget = SEARCH_BUDGET;
        while let Some(from) = numbering.unexplored.pop_front() {
            let mut by_action = Vec::new();
            for action in 0..game.conducts[0].actions.len() {
                let outcomes = EveryWay::outcomes(most, |dice| {
                    let mut state = from.clone();
                    Play { game, params, state: &mut state, report: &mut report, dice }.step(|_| action);
                    ((!report.has_ended).then(|| numbering.of(state)), report.earnings[0])
                })?;
                budget =
                    budget.checked_sub(outcomes.len() * (4 + from.loose.len()) + report.tiles_searched)?;
                report.tiles_searched = 0;
                let transition = |(probability, (next, earnings))| Transition { probability, next, earnings };
                by_action.push(outcomes.into_iter().map(transition).collect());
            }
            graph.transitions.push(by_action);
            if numbering.numbers.len() > MOST_STATES {
                return None;
            }
        }
        Some(graph)
    }

    /// From each state, by a breadth-first search back from the steps that succeed.
    fn fewest_steps(&self) -> Vec<Option<u32>> {
        let mut steps = vec![None; self.transitions.len()];
        let mut sources = vec![Vec::new(); steps.len()];
        let mut frontier = VecDeque::new();
        for (state, by_action) in self.transitions.iter().enumerate() {
            for transition in by_action.iter().flatten() {
                match transition.next {
                    Some(next) => sources[next].push(state),
                    None if transition.earnings.is_success() => frontier.push_back((state, 1)),
                    None => {}
                }
            }
        }
        while let Some((state, count)) = frontier.pop_front() {
            if steps[state].is_none() {
                steps[state] = Some(count);
                frontier.extend(sources[state].iter().map(|&source| (source, count + 1)));
            }
        }
        steps
    }

    fn best(&self, step_limit: u32) -> Option<Value> {
        let all = || self.transitions.iter().flatten().flatten();
        let fades = all().any(|transition| transition.earnings.fades());
        let affordable = SWEEP_BUDGET / all().count();
        let mut values = vec![Value::default(); self.transitions.len()];
        for (pass, step) in (1..=step_limit).rev().enumerate() {
            if pass > affordable {
                return None;
            }
            let progress = step as f32 / step_limit as f32;
            let add = |sum: Value, it: &Transition| {
                let ending = || Value { success: it.earnings.is_success().into(), ..Value::default() };
                let later = it.next.map_or_else(ending, |next| values[next]);
                let reward = later.reward + f64::from(it.earnings.reward(progress));
                sum.plus(it.probability, Value { reward, steps: later.steps + later.success, ..later })
            };
            let best = |by_action: &Vec<Vec<Transition>>| {
                let each = by_action.iter().map(|outcomes| outcomes.iter().fold(Value::default(), add));
                each.reduce(Value::better).unwrap_or_default()
            };
            let earlier: Vec<Value> = self.transitions.iter().map(best).collect();
            if earlier == values && !fades {
                break;
            }
            values = earlier;
        }
        Some(
            self.starts
                .iter()
                .fold(Value::default(), |sum, &(chance, state)| sum.plus(chance, values[state])),
        )
    }
}
