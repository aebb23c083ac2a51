//! Pacman: pellets, power pills, tunnels, lives, score and levels. An episode is one of his lives.

mod board;
mod drawing;
mod editing;
mod ghosts;
mod looks;
mod senses;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use board::{Board, Food, WAYS};
pub use board::{looks_like_one, read_file};
use ghosts::{Behaviour, Turning};
pub use stored::{KIND, build, restore};

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Metric, Metrics, Outcome, Point, Query, Result, Role, Seat, Senses, Storage, Stored,
    Stream, Tile, Total, World, capabilities,
};
use crate::questions::{Counter, Counters, EditedSetup, Execution, Gravity, Whereabouts};

/// The ticks for which a pill scares the ghosts on level 1, and the fewest on any level.
const POWER: u32 = 40;
const LEAST_POWER: u32 = 12;
/// The ticks for which a ghost waits at its start, and those more for each ghost before it.
const WAIT: u32 = 6;
const PELLET: u32 = 10;
const PILL: u32 = 50;
/// For the first ghost eaten on one pill. Each one after it is worth twice the last.
const PREY: u32 = 200;
const LIFE_LOST: f32 = -500.0;

params! {
    struct PacmanParams {
        /// The lives in a game.
        lives: u32 = 3, 1..=99;
        /// A ghost rests for one tick in this many on level 1, and in one more on each level after.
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

/// What came of Pacman and some ghosts being on one tile.
struct Meeting {
    points: u32,
    caught: bool,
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

    fn begin_level(&mut self, level: u32) {
        self.game.level = level;
        self.game.food = self.board().food.clone();
        self.line_up();
    }

    fn line_up(&mut self) {
        let ghost = |(order, &at): (u32, &usize)| Ghost {
            at,
            heading: 0,
            scared: 0,
            waits: WAIT * order,
            behaviour: None,
            turning: None,
        };
        (self.game.pacman, self.game.ghosts) =
            (self.board().pacman, (1..).zip(&self.board().ghosts).map(ghost).collect());
        self.game.heading = 0;
    }

    fn advance_if_cleared(&mut self) {
        if self.game.food.iter().all(|&food| food == Food::None) {
            self.begin_level(self.game.level.saturating_add(1));
        }
    }

    fn measure_distances(&mut self) {
        let board = &self.boards[self.game.level as usize % self.boards.len()];
        board.measure([self.game.pacman], &mut self.from_pacman);
    }

    /// Where the way that he wants is barred he keeps going, so that a turn can be asked for early.
    fn move_pacman(&mut self, wanted: usize) -> u32 {
        let exits = self.board().exits[self.game.pacman];
        let game = &mut self.game;
        if let Some((way, next)) =
            [wanted, game.heading].into_iter().find_map(|way| Some((way, (*exits.get(way)?)?)))
        {
            game.heading = way;
            game.pacman = next;
        }
        let food = std::mem::replace(&mut game.food[game.pacman], Food::None);
        game.since_pellet = if food == Food::None { game.since_pellet.saturating_add(1) } else { 0 };
        game.pellet_rate += 0.005 * (f32::from(food != Food::None) - game.pellet_rate);
        if food == Food::Pill {
            game.eaten_on_this_pill = 0;
            game.ghosts.iter_mut().for_each(|ghost| {
                ghost.scared = POWER.saturating_sub(game.level.saturating_mul(4)).max(LEAST_POWER)
            });
        }
        [0, PELLET, PILL][food as usize]
    }

    fn move_ghosts(&mut self, seats: &[Seat], stream: &mut Stream) {
        let mut to_richest = Vec::new();
        for (index, seat) in seats.iter().enumerate() {
            let choice = seat.action.choice.index();
            let ghost = &self.game.ghosts[index];
            let behaviour =
                choice.checked_sub(WAYS.len()).and_then(|index| Behaviour::ALL.get(index)).copied();
            let rest = if ghost.scared > 0 {
                2
            } else {
                u64::from(self.params.ghost_rest) + u64::from(self.game.level)
            };
            let moves = ghost.waits == 0 && !(self.record.ticks + index as u64).is_multiple_of(rest);
            let turning =
                behaviour.filter(|_| moves).and_then(|it| self.turning(index, it, &mut to_richest, stream));
            let way = if behaviour.is_some() { turning.map(|it| it.way) } else { moves.then_some(choice) };
            let step = way.and_then(|way| Some((way, (*self.board().exits[ghost.at].get(way)?)?)));
            let ghost = &mut self.game.ghosts[index];
            (ghost.heading, ghost.at) = step.unwrap_or((ghost.heading, ghost.at));
            ghost.behaviour = behaviour;
            ghost.turning = turning;
            ghost.waits = ghost.waits.saturating_sub(1);
            self.record.hunts += u64::from(behaviour == Some(Behaviour::Hunt));
        }
    }

    /// Eats the scared ghosts on Pacman's tile. Returns the points, and whether another has caught him.
    fn meet(&mut self, seats: &mut [Seat]) -> Meeting {
        let mut points = 0;
        let mut caught = false;
        let at = self.game.pacman;
        for (index, seat) in seats.iter_mut().enumerate() {
            let home = self.board().ghosts[index];
            let ghost = &mut self.game.ghosts[index];
            if ghost.at == at && ghost.scared > 0 {
                ghost.at = home;
                ghost.scared = 0;
                ghost.waits = 2 * WAIT;
                seat.outcome.reward = -(PREY as f32);
                points += PREY << self.game.eaten_on_this_pill.min(3);
                self.game.eaten_on_this_pill = self.game.eaten_on_this_pill.saturating_add(1);
            } else if ghost.at == at && ghost.waits == 0 {
                caught = true;
                seat.outcome.reward = -LIFE_LOST;
            }
        }
        Meeting { points, caught }
    }

    fn lose_a_life(&mut self) {
        let game = &mut self.game;
        game.usual_life += 0.3 * (std::mem::take(&mut game.this_life) as f32 - game.usual_life);
        game.lives = game.lives.saturating_sub(1);
        self.record.deaths += 1;
        self.record.lives_scored += 1;
        if game.lives == 0 {
            game.lives = self.params.lives;
            game.score = 0;
            self.begin_level(0);
        } else {
            self.line_up();
        }
    }
}

impl Pacman {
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

    /// Meetings are looked for after each side has moved, so no two can pass through each other.
    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let Some((own, ghosts)) = seats.split_first_mut() else { return Ok(()) };
        self.game.ghosts.iter_mut().for_each(|ghost| ghost.scared = ghost.scared.saturating_sub(1));
        let eaten = self.move_pacman(own.action.choice.index());
        let first = self.meet(ghosts);
        self.move_ghosts(ghosts, stream);
        let second = if first.caught { Meeting { points: 0, caught: true } } else { self.meet(ghosts) };
        let points = eaten + first.points + second.points;
        self.game.score = self.game.score.saturating_add(points);
        self.game.this_life = self.game.this_life.saturating_add(1);
        self.record.ticks += 1;
        self.record.points += u64::from(points);
        self.record.best_score = self.record.best_score.max(self.game.score);
        own.outcome.reward = points as f32;
        if second.caught {
            own.outcome = Outcome::ending(points as f32 + LIFE_LOST);
            ghosts.iter_mut().for_each(|seat| seat.outcome.done = true);
        } else {
            self.advance_if_cleared();
        }
        self.measure_distances();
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

impl Pacman {
    fn whereabouts(&self, agent: AgentId, sense: usize) -> Option<Tile> {
        let name = &self.roles[agent.0.min(1)].senses.get(sense)?.name;
        let tile = if agent.0 == 0 {
            self.source_of(name)
        } else {
            name.starts_with("pacman").then_some(self.game.pacman)
        };
        tile.map(|tile| self.board().tile(tile))
    }
}
