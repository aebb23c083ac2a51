//! The rules of the game: moves, meetings, and the start of each life and level.

use super::board::{Food, WAYS};
use super::ghosts::Behaviour;
use super::{Ghost, POWER, Pacman};
use crate::engine::{Outcome, Seat, Stream};

/// The fewest ticks for which a pill scares the ghosts, on any level.
const LEAST_POWER: u32 = 12;
/// The ticks for which a ghost waits at its start, and those more for each ghost before it.
const WAIT: u32 = 6;
const PELLET: u32 = 10;
const PILL: u32 = 50;
/// For the first ghost eaten on one pill. Each one after it is worth twice the last.
const PREY: u32 = 200;
const LIFE_LOST: f32 = -500.0;

/// What came of Pacman and some ghosts being on one tile.
struct Meeting {
    points: u32,
    caught: bool,
}

impl Pacman {
    /// Meetings are looked for after each side has moved, so no two can pass through each other.
    pub(super) fn play_tick(&mut self, own: &mut Seat, ghosts: &mut [Seat], stream: &mut Stream) {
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
    }

    pub(super) fn begin_level(&mut self, level: u32) {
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

    pub(super) fn advance_if_cleared(&mut self) {
        if self.game.food.iter().all(|&food| food == Food::None) {
            self.begin_level(self.game.level.saturating_add(1));
        }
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

    pub(super) fn lose_a_life(&mut self) {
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
