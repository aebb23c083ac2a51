//! The two bodies, and what each perceives.

use std::collections::VecDeque;

use super::Pacman;
use super::board::{Food, UNREACHED, WAYS};
use super::ghosts::Behaviour;
use crate::engine::{ActionSpec, Reading, Role, Sense, SenseKind, Senses};

/// No distance is judged beyond this many steps, nor room beyond this many tiles.
const FURTHEST: u32 = 60;
const LONGEST_LIFE: f32 = 2000.0;
/// What Pacman judges the distance to, down each way.
const SOUGHT: [&str; 3] = ["pellet", "pill", "prey"];

fn distance(name: String) -> Sense {
    Sense { optional: true, ..Sense::number(name, 0.0, FURTHEST as f32) }
}

fn heading(name: &str) -> Sense {
    Sense::among(name, WAYS.map(|way| way.name()))
}

fn steps(steps: u32) -> Reading {
    if steps == UNREACHED { Reading::Absent } else { Reading::Number(steps.min(FURTHEST) as f32) }
}

pub fn roles() -> [Role; 2] {
    let moves = || WAYS.into_iter().map(ActionSpec::toward);
    let open = || WAYS.into_iter().map(|way| Sense::new(format!("{}.open", way.name()), SenseKind::Flag));
    let down = |way: &'static str| {
        ["ghost", "room"].into_iter().chain(SOUGHT).map(move |thing| distance(format!("{way}.{thing}")))
    };
    let overall = [
        Sense::number("power", 0.0, super::POWER as f32),
        distance("ghost".into()),
        distance("pellet".into()),
        heading("heading"),
    ];
    let own =
        open().chain(WAYS.into_iter().flat_map(|way| down(way.name()))).chain(overall.map(Sense::high_level));
    let judged = [
        distance("pacman_distance".into()),
        distance("ghost_distance".into()),
        Sense::number("pellet_time", 0.0, FURTHEST as f32),
        Sense::number("life_time", 0.0, LONGEST_LIFE),
        Sense::number("pellet_rate", 0.0, 1.0),
        Sense::new("scared", SenseKind::Flag),
    ];
    let headings = ["heading", "pacman.heading"].map(heading);
    let offsets =
        ["pacman.x", "pacman.y", "corner.x", "corner.y"].map(|name| Sense::number(name, -256.0, 256.0));
    let behaviours = Behaviour::ALL.map(|behaviour| ActionSpec::reflexive(&behaviour.to_string()));
    [
        Role::new("pacman", own.collect(), moves().collect()).locating(),
        Role::new(
            "ghost",
            judged.map(Sense::high_level).into_iter().chain(headings).chain(offsets).chain(open()).collect(),
            moves().chain(behaviours).collect(),
        )
        .locating(),
    ]
}

impl Pacman {
    fn sense_ways(&self, tile: usize, senses: &mut Senses) {
        senses
            .readings
            .extend(self.board().exits[tile].iter().map(|exit| Reading::Number(exit.is_some().into())));
    }

    /// The steps from each tile to the nearest ghost. One that is about to recover counts as one that has.
    fn danger(&self) -> Vec<u32> {
        let (hunters, mut danger) = (self.game.ghosts.iter().filter(|ghost| ghost.scared <= 3), Vec::new());
        self.board().measure(hunters.map(|ghost| ghost.at), &mut danger);
        danger
    }

    /// Down a way he judges only the tiles that he would reach before any ghost could: how many they are,
    /// and the nearest pellet, pill and scared ghost among them, each as its steps and its tile.
    fn survey(&self, first: usize, danger: &[u32]) -> (u32, [Option<(u32, usize)>; 3]) {
        let (board, game, mut room, mut nearest) = (self.board(), &self.game, 0, [None; 3]);
        let (mut seen, mut frontier) = (vec![false; danger.len()], VecDeque::with_capacity(64));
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
        let (game, danger, mut pellet) = (&self.game, self.danger(), UNREACHED);
        self.sense_ways(game.pacman, senses);
        for exit in self.board().exits[game.pacman] {
            let judged = exit.map_or([UNREACHED; 5], |first| {
                let (room, nearest) = self.survey(first, &danger);
                let [pellet, pill, prey] = nearest.map(|found| found.map_or(UNREACHED, |(away, _)| away));
                [danger[first], room, pellet, pill, prey]
            });
            pellet = pellet.min(judged[2]);
            senses.readings.extend(judged.map(steps));
        }
        let power = game.ghosts.iter().map(|ghost| ghost.scared).max().unwrap_or(0);
        senses.readings.extend([Reading::Number(power as f32), steps(danger[game.pacman]), steps(pellet)]);
        senses.readings.push(Reading::Symbol(game.heading as u16));
    }

    /// The tile of what one of Pacman's senses tells of. For a way's room or opening, it is the first step.
    pub(super) fn source_of(&self, sense: &str) -> Option<usize> {
        let (board, game) = (self.board(), &self.game);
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
                    .filter(|ghost| ghost.scared <= 3)
                    .map(|ghost| ghost.at)
                    .min_by_key(|&at| away[at])
            }
            None => firsts.next().filter(|_| !way.is_empty()),
        }
    }

    pub(super) fn sense_as_ghost(&self, index: usize, senses: &mut Senses) {
        let (board, game, ghost) = (self.board(), &self.game, &self.game.ghosts[index]);
        let other = self.nearest_ghost(index).map_or(UNREACHED, |(_, blocks)| blocks);
        senses.readings.extend([
            steps(self.from_pacman[ghost.at]),
            steps(other),
            steps(game.since_pellet.min(FURTHEST)),
        ]);
        let life = game.usual_life.max(game.this_life as f32).min(LONGEST_LIFE);
        senses.readings.extend([life, game.pellet_rate, (ghost.scared > 0).into()].map(Reading::Number));
        senses.readings.extend([ghost.heading, game.heading].map(|way| Reading::Symbol(way as u16)));
        let corner = [0, board.width - 1][index % 2] + [0, board.walls.len() - board.width][index / 2 % 2];
        for place in [game.pacman, corner] {
            let (from, to) = (board.tile(ghost.at), board.tile(place));
            senses
                .readings
                .extend([to.x - from.x, to.y - from.y].map(|offset| Reading::Number(offset as f32)));
        }
        self.sense_ways(ghost.at, senses);
    }
}
