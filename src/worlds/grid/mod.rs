//! A grid world that its author writes as text: a map, a legend and a short list of rules.
//!
//! A [`Setup`](setup::Setup) is checked and becomes a [`Game`]. [`Play`] takes a [`State`] through one step of it,
//! both in a run and in the [`solver`]. Nothing here knows any particular world.

mod actions;
mod design;
mod dice;
mod drawing;
mod editing;
mod game;
mod legend;
mod level;
mod level_text;
mod looks;
mod notes;
mod parse;
mod play;
mod properties;

mod rule;
mod senses;
mod setup;
mod solver;
mod state;
mod stored;
#[cfg(test)]
mod tests;
mod things;
mod tuning;

use std::sync::{Arc, OnceLock};

use design::Design;
use game::Game;
pub use level_text::LevelText;
use play::{GridParams, Play, Report};

use senses::Viewer;
use solver::Solution;
use state::{Board, State};
pub use stored::{KIND, build, restore};

use crate::engine::{
    AgentId, Body, Error, Metric, Metrics, Mode, Outcome, Param, Params, Point, Query, Result, Role, Seat,
    Senses, Stream, Total, World, capabilities,
};
use crate::questions::{Counters, EditedSetup, Execution, Gravity, Rebuilt, SharedMemory, Tuning, Warnings};
use crate::worlds::episodes::Record;

#[derive(Clone)]
struct GridWorld {
    params: GridParams,
    design: Arc<Design>,
    /// Its maps are as they have been edited.
    game: Arc<Game>,
    /// Worked out when it is first wanted, for these maps and parameters.
    solution: Arc<OnceLock<Option<Solution>>>,
    state: State,
    /// The state that this episode began in.
    opening: State,
    record: Record,
    /// Of the last step. It is kept only to be explained.
    report: Report,
}

impl GridWorld {
    fn board(&self) -> Board<'_> {
        Board { game: &self.game, state: &self.state }
    }

    fn viewer(&self, agent: usize) -> Viewer<'_> {
        Viewer { board: self.board(), looks: &self.design.looks, agent, at: self.state.actors[agent].at }
    }

    fn play<'a>(&'a mut self, dice: &'a mut Stream) -> Play<'a, Stream> {
        Play {
            game: &self.game,
            params: &self.params,
            state: &mut self.state,
            report: &mut self.report,
            dice,
        }
    }

    fn begin_episode(&mut self, stream: &mut Stream) -> Result<()> {
        // The step that ended the last episode is still to be explained.
        let events = self.report.events.len();
        self.play(stream).begin()?;
        self.report.events.truncate(events);
        self.opening.clone_from(&self.state);
        self.record.begin_episode(self.game.cast.len());
        Ok(())
    }

    fn rebuilt(&self, mut stream: Stream) -> Result<(Box<dyn World>, Stream)> {
        let mut world = Self {
            state: State::default(),
            record: Record::default(),
            report: Report::default(),
            ..self.clone()
        };
        world.begin_episode(&mut stream)?;
        Ok((Box::new(world), stream))
    }

    fn solution(&self) -> Option<Solution> {
        *self.solution.get_or_init(|| solver::solve(&self.game, &self.params))
    }
}

impl World for GridWorld {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        &self.design.roles
    }

    fn bodies(&self) -> Vec<Body> {
        self.game
            .cast
            .iter()
            .enumerate()
            .map(|(agent, &role)| Body::new(self.game.agent_name(agent), role))
            .collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        self.design.sensors[self.game.cast[agent.0]].read(self.viewer(agent.0), &mut senses.readings);
    }

    fn position(&self, agent: AgentId) -> Point {
        self.state.actors[agent.0].at.into()
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        self.play(stream).step(|agent| seats[agent].action.choice.index());
        let episode = &mut self.record.episode;
        episode.steps = episode.steps.saturating_add(1);
        episode.explored |= seats[0].mode == Mode::Explore;
        let progress = (episode.steps as f32 / self.params.step_limit as f32).min(1.0);
        let has_ended = self.report.has_ended;
        let truncated = !has_ended && episode.steps >= self.params.step_limit;
        for ((seat, earnings), total) in seats.iter_mut().zip(&self.report.earnings).zip(&mut episode.returns)
        {
            seat.outcome =
                Outcome { reward: earnings.reward(progress), done: has_ended || truncated, truncated };
            *total += f64::from(seat.outcome.reward);
        }
        if has_ended || truncated {
            self.record.end_episode(has_ended && self.report.earnings[0].is_success());
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.begin_episode(stream)
    }

    fn notes(&self) -> Vec<String> {
        self.describe_world()
    }

    fn bytes(&self) -> usize {
        let actors = self.state.actors.len() * (64 + 4 * self.game.legend.things.len());
        let things = size_of_val(&*self.state.loose) + size_of_val(&*self.opening.loose);
        size_of::<Self>() + things + 2 * actors + self.record.bytes()
    }

    fn respond(&self, query: &mut Query<'_>) {
        let level = &self.game.levels[self.state.level];
        query.answer(|SharedMemory| Some((Arc::as_ptr(level).addr(), 20 * level.tiles())));
        query.answer(|Counters| {
            Some(vec![Gravity::Routine.counter(self.record.successes, "The agent succeeds.")])
        });
        query.answer(|Execution(agent)| self.explain_step(agent.0));
        query.answer(|Warnings| Some(self.warnings()));
        query.answer(|Rebuilt(stream)| Some(self.rebuilt(stream.clone())));
        query.answer(|Tuning| Some(self.tuning()));
        query.answer(|EditedSetup| Some(self.edited_setup()));
    }
}

impl Metrics for GridWorld {
    fn metrics(&self) -> &[Metric] {
        &self.design.metrics
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "return" => self.record.mean_return(0),
            "success" => self.record.success(),
            "steps_to_goal" => self.record.steps_to_goal(),
            "optimum" => self.solution()?.best?.steps_to_goal(),
            "best_return" => Some(self.solution()?.best?.reward),
            _ => self
                .record
                .mean_return(1 + self.design.other_returns.iter().position(|known| *known == name)?),
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        let other = self.design.other_returns.iter().position(|known| *known == name);
        other.map(|other| self.record.total_return(1 + other)).or_else(|| self.record.total(name))
    }
}

impl Params for GridWorld {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut params = self.params.clone();
        params.set(name, value)?;
        let levels = self.game.levels.len();
        if params.level as usize > levels {
            return Err(Error::expected("level", format!("a whole number from 0 to {levels}"), value));
        }
        self.params = params;
        self.solution = Arc::default();
        Ok(())
    }
}
