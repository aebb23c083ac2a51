//! The two bodies, and what each perceives.

use std::collections::VecDeque;

use super::Pacman;
use super::board::{Food, UNREACHED, WAYS};
use super::ghosts::Behaviour;
use crate::bodies::high_level;
use crate::bodies::pacman::{Chase, Exit, FURTHEST, Survey, distance, heading};
use crate::engine::{ActionSpec, AgentId, Point, Reading, Role, Sense, Senses, Tile};

const LONGEST_LIFE: f32 = 2000.0;
/// What Pacman judges the distance to, down each way.
const SOUGHT: [&str; 3] = ["pellet", "pill", "prey"];

/// A ghost that is scared for no more ticks than these counts as having recovered.
const RECOVERING: u32 = 3;

fn judged(steps: u32) -> Option<f32> {
    (steps != UNREACHED).then(|| steps.min(FURTHEST) as f32)
}

fn steps(steps: u32) -> Reading {
    judged(steps).map_or(Reading::Absent, Reading::Number)
}

pub fn roles() -> [Role; 2] {
    let moves = || WAYS.into_iter().map(ActionSpec::toward);
    let open = || WAYS.into_iter().flat_map(Exit::senses);
    let overall = [
        Sense::number("power", 0.0, super::POWER as f32),
        distance("ghost"),
        distance("pellet"),
        heading("heading"),
    ];
    let own = open().chain(WAYS.into_iter().flat_map(Survey::senses)).chain(overall.map(high_level));
    let impressions = [
        distance("pacman_distance"),
        distance("ghost_distance"),
        Sense::number("pellet_time", 0.0, FURTHEST as f32),
        Sense::number("life_time", 0.0, LONGEST_LIFE),
        Sense::number("pellet_rate", 0.0, 1.0),
    ];
    let behaviours = Behaviour::ALL.map(|behaviour| ActionSpec::reflexive(&behaviour.to_string()));
    [
        Role::new("pacman", own.collect(), moves().collect()).locating(),
        Role::new(
            "ghost",
            impressions.map(high_level).into_iter().chain(Chase::senses()).chain(open()).collect(),
            moves().chain(behaviours).collect(),
        )
        .locating(),
    ]
}

impl Pacman {
    fn sense_ways(&self, tile: usize, senses: &mut Senses) {
        self.board().exits[tile].iter().for_each(|exit| Exit { is_open: exit.is_some() }.write(senses));
    }

    /// The steps from each tile to the nearest ghost. One that is about to recover counts as one that has.
    fn danger(&self) -> Vec<u32> {
        let hunters = self.game.ghosts.iter().filter(|ghost| ghost.scared <= RECOVERING);
        let mut danger = Vec::new();
        self.board().measure(hunters.map(|ghost| ghost.at), &mut danger);
        danger
    }

    /// Down a way he judges only the tiles that he would reach before any ghost could: how many they are,
    /// and the nearest pellet, pill and scared ghost among them, each as its steps and its tile.
    fn survey(&self, first: usize, danger: &[u32]) -> (u32, [Option<(u32, usize)>; 3]) {
        let board = self.board();
        let game = &self.game;
        let mut room = 0;
        let mut nearest = [None; 3];
        let mut seen = vec![false; danger.len()];
        let mut frontier = VecDeque::with_capacity(64);
        seen[game.pacman] = true;
        frontier.push_back((first, 1));
        while let Some((tile, away)) = frontier.pop_front() {
            if std::mem::replace(&mut seen[tile], true) || danger[tile] <= away {
                continue;
            }
            let has_prey = game.ghosts.iter().any(|ghost| ghost.at == tile && ghost.scared > away);
            let here = [game.food[tile] == Food::Pellet, game.food[tile] == Food::Pill, has_prey];
            for (nearest, is_here) in nearest.iter_mut().zip(here) {
                *nearest = nearest.or(is_here.then_some((away, tile)));
            }
            room += 1;
            frontier.extend(
                board.ways_out(tile).filter(|&(_, next)| !seen[next]).map(|(_, next)| (next, away + 1)),
            );
        }
        (room, nearest)
    }

    pub(super) fn sense_as_pacman(&self, senses: &mut Senses) {
        let game = &self.game;
        let danger = self.danger();
        let mut nearest_pellet = UNREACHED;
        self.sense_ways(game.pacman, senses);
        for exit in self.board().exits[game.pacman] {
            let Some(first) = exit else {
                Survey { ghost: None, room: None, pellet: None, pill: None, prey: None }.write(senses);
                continue;
            };
            let (room, nearest) = self.survey(first, &danger);
            let nearest = nearest.map(|found| found.map_or(UNREACHED, |(away, _)| away));
            nearest_pellet = nearest_pellet.min(nearest[0]);
            let [pellet, pill, prey] = nearest.map(judged);
            Survey { ghost: judged(danger[first]), room: judged(room), pellet, pill, prey }.write(senses);
        }
        let power = game.ghosts.iter().map(|ghost| ghost.scared).max().unwrap_or(0);
        senses.readings.extend([
            Reading::Number(power as f32),
            steps(danger[game.pacman]),
            steps(nearest_pellet),
        ]);
        senses.readings.push(Reading::Symbol(game.heading as u16));
    }

    /// The tile of what one of Pacman's senses tells of. For a way's room or opening, it is the first step.
    fn source_of(&self, sense: &str) -> Option<usize> {
        let board = self.board();
        let game = &self.game;
        let (way, thing) = sense.split_once('.').unwrap_or(("", sense));
        let exits = WAYS.into_iter().zip(board.exits[game.pacman]);
        let mut firsts =
            exits.filter(|(it, _)| way.is_empty() || it.name() == way).filter_map(|(_, exit)| exit);
        match SOUGHT.iter().position(|sought| *sought == thing) {
            Some(sought) => {
                firsts.filter_map(|first| self.survey(first, &self.danger()).1[sought]).min().map(|it| it.1)
            }
            None if thing == "ghost" => {
                let mut away = Vec::new();
                board.measure(firsts, &mut away);
                game.ghosts
                    .iter()
                    .filter(|ghost| ghost.scared <= RECOVERING)
                    .map(|ghost| ghost.at)
                    .min_by_key(|&at| away[at])
            }
            None => firsts.next().filter(|_| !way.is_empty()),
        }
    }

    pub(super) fn sense_as_ghost(&self, index: usize, senses: &mut Senses) {
        let board = self.board();
        let game = &self.game;
        let ghost = &self.game.ghosts[index];
        let other = self.nearest_ghost(index).map_or(UNREACHED, |(_, blocks)| blocks);
        senses.readings.extend([
            steps(self.from_pacman[ghost.at]),
            steps(other),
            steps(game.since_pellet.min(FURTHEST)),
        ]);
        let life = game.usual_life.max(game.this_life as f32).min(LONGEST_LIFE);
        senses.readings.extend([life, game.pellet_rate].map(Reading::Number));
        let corner = [0, board.width - 1][index % 2] + [0, board.walls.len() - board.width][index / 2 % 2];
        let offset = |place: usize| Point::from(board.tile(place)) - Point::from(board.tile(ghost.at));
        let chase = Chase {
            is_scared: ghost.scared > 0,
            heading: ghost.heading,
            pacman_heading: game.heading,
            pacman_x: offset(game.pacman).x,
            pacman_y: offset(game.pacman).y,
            corner_x: offset(corner).x,
            corner_y: offset(corner).y,
        };
        chase.write(senses);
        self.sense_ways(ghost.at, senses);
    }

    pub(super) fn whereabouts(&self, agent: AgentId, sense: usize) -> Option<Tile> {
        let name = &self.roles[agent.0.min(1)].senses.get(sense)?.name;
        let tile = if agent.0 == 0 {
            self.source_of(name)
        } else {
            name.starts_with("pacman").then_some(self.game.pacman)
        };
        tile.map(|tile| self.board().tile(tile))
    }
}
