//! Pacman: pellets, power pills, tunnels, lives, score and levels. An episode is one of his lives.

mod board;
mod drawing;
mod editing;
mod ghosts;
mod looks;
mod play;
mod senses;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use board::{Board, Food};
pub use board::{looks_like_one, read_file};
use ghosts::{Behaviour, Turning};
pub use stored::{KIND, build, restore};

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Metric, Metrics, Point, Query, Result, Role, Seat, Senses, Storage, Stored, Stream, Total,
    World, capabilities,
};
use crate::questions::{Counter, Counters, EditedSetup, Execution, Gravity, Whereabouts};

/// The ticks for which a pill scares the ghosts on level 1.
const POWER: u32 = 40;

params! {
    struct PacmanParams {
        /// The lives in a game.
        lives: u32 = 3, 1..=99;
        /// A ghost rests for one tick in this many on level 1. The number grows by 1 with each level.
        ghost_rest: u32 = 5, 2..=1000;
    }
}

const METRICS: [Metric; 6] = [
    Metric::new("score", "points in this game"),
    Metric::new("best_score", "points in the best game").unplotted(),
    Metric::new("level", "the level that this game has reached").unplotted(),
    Metric::new("ticks_per_life", "ticks of the whole run for each life lost"),
    Metric::new("points_per_life", "points of the whole run for each life lost"),
    Metric::new("hunting", "share of the ghosts' decisions that were to hunt").unplotted(),
];

#[derive(Clone, Debug)]
struct Ghost {
    at: usize,
    heading: usize,
    /// The ticks for which it is still scared, and for which it still waits.
    scared: u32,
    waits: u32,
    behaviour: Option<Behaviour>,
    /// How it carried out that behaviour. It is kept only to be explained.
    turning: Option<Turning>,
}

#[derive(Clone, Debug, Default)]
struct Game {
    /// Counted from 0.
    level: u32,
    lives: u32,
    score: u32,
    food: Vec<Food>,
    pacman: usize,
    heading: usize,
    ghosts: Vec<Ghost>,
    eaten_on_this_pill: u32,
    // What the ghosts judge the player by. These last from game to game.
    since_pellet: u32,
    this_life: u32,
    usual_life: f32,
    pellet_rate: f32,
}

/// Counts over the whole run.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Record {
    ticks: u64,
    deaths: u64,
    hunts: u64,
    best_score: u32,
    /// A save from before these were counted has neither, so they start from its first tick together.
    #[serde(default)]
    points: u64,
    #[serde(default)]
    lives_scored: u64,
}

#[derive(Clone)]
struct Pacman {
    params: PacmanParams,
    roles: Arc<[Role; 2]>,
    /// The levels go round them. All have as many ghosts.
    boards: Arc<[Board]>,
    game: Game,
    record: Record,
    /// The steps from Pacman to each tile.
    from_pacman: Vec<u32>,
}

impl Pacman {
    fn new(params: PacmanParams, boards: Vec<Board>) -> Self {
        // A stranger is taken for a middling player.
        let game = Game { lives: params.lives, usual_life: 300.0, pellet_rate: 0.4, ..Game::default() };
        let roles = Arc::new(senses::roles());
        let record = Record::default();
        let mut world = Self { params, roles, boards: boards.into(), game, record, from_pacman: Vec::new() };
        world.begin_level(0);
        world.measure_distances();
        world
    }

    fn board(&self) -> &Board {
        &self.boards[self.game.level as usize % self.boards.len()]
    }

    fn measure_distances(&mut self) {
        let board = &self.boards[self.game.level as usize % self.boards.len()];
        board.measure([self.game.pacman], &mut self.from_pacman);
    }

    fn counters(&self) -> Vec<Counter> {
        let game = &self.game;
        let power = game.ghosts.iter().map(|ghost| ghost.scared).max().unwrap_or(0);
        vec![
            Gravity::Milestone.counter(self.record.deaths, "Pacman is caught, and loses a life."),
            Gravity::Notable.counter(game.lives, "The game is over, and a new one begins."),
            Gravity::Milestone.counter(game.level, "The level is cleared."),
            Gravity::Notable.counter(power, "Pacman eats a pill."),
            Gravity::Notable.counter(game.eaten_on_this_pill, "Pacman eats a ghost."),
        ]
    }
}

impl World for Pacman {
    capabilities!(Drawing, Metrics, Editing, Params(params), Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        let ghosts =
            (1..=self.game.ghosts.len()).map(|number| Body { name: format!("ghost-{number}"), role: 1 });
        [Body { name: "pacman".into(), role: 0 }].into_iter().chain(ghosts).collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        match agent.0.checked_sub(1) {
            None => self.sense_as_pacman(senses),
            Some(ghost) => self.sense_as_ghost(ghost, senses),
        }
    }

    fn position(&self, agent: AgentId) -> Point {
        self.board()
            .tile(agent.0.checked_sub(1).map_or(self.game.pacman, |ghost| self.game.ghosts[ghost].at))
            .into()
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let Some((own, ghosts)) = seats.split_first_mut() else { return Ok(()) };
        self.play_tick(own, ghosts, stream);
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], _stream: &mut Stream) -> Result<()> {
        self.lose_a_life();
        self.advance_if_cleared();
        self.measure_distances();
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec!["Beside a ghost, ! is to hunt, d to defend, s to deploy (spread out) and ? to roam.".into()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.game.food.len()
            + size_of_val(&*self.from_pacman)
            + size_of_val(&*self.game.ghosts)
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
        query.answer(|Execution(agent)| self.explain_turning(agent.0.checked_sub(1)?));
        query.answer(|&Whereabouts { agent, sense }| self.whereabouts(agent, sense));
    }
}

impl Metrics for Pacman {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "score" => Some(self.game.score.into()),
            "best_score" => Some(self.record.best_score.into()),
            "level" => Some(f64::from(self.game.level) + 1.0),
            _ => self.running_total(name)?.mean(),
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        let Record { ticks, deaths, hunts, points, lives_scored, .. } = self.record;
        match name {
            "ticks_per_life" => Some(Total::new(ticks as f64, deaths as f64)),
            "points_per_life" => Some(Total::new(points as f64, lives_scored as f64)),
            "hunting" => Some(Total::new(hunts as f64, ticks as f64 * self.game.ghosts.len() as f64)),
            _ => None,
        }
    }
}

impl Storage for Pacman {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
