//! What a ghost's body does for each of its four behaviours (Jaafar 2009, 5.4). The mind only picks one.

use super::Pacman;
use super::board::{Food, UNREACHED};
use crate::engine::params::words;
use crate::engine::{Compass, Stream, counted};

words! {
    pub enum Behaviour {
        /// Takes the shortest way to Pacman, or leads away from him while scared.
        Hunt = "hunt",
        /// Goes to where the pellets are thickest.
        Defend = "defend",
        /// Moves away from the nearest other ghost.
        Deploy = "deploy",
        /// Takes any way on, at random.
        Roam = "roam",
    }
}

/// What a ghost's body measured each way by.
#[derive(Clone, Copy, Debug)]
enum Aim {
    ToPacman,
    FromPacman,
    ToPellets,
    FromGhost,
    Onward,
}

/// A way that was taken, and the cost of each that was open. The least cost wins.
#[derive(Clone, Copy, Debug)]
pub struct Turning {
    aim: Aim,
    pub way: usize,
    costs: [Option<i64>; 4],
}

impl Behaviour {
    pub fn badge(self) -> char {
        ['!', 'd', 's', '?'][self as usize]
    }
}

impl Pacman {
    fn blocks_between(&self, a: usize, b: usize) -> u32 {
        let (a, b) = (self.board().tile(a), self.board().tile(b));
        a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
    }

    /// The tile of the nearest other ghost, and its city-block distance.
    pub(super) fn nearest_ghost(&self, index: usize) -> Option<(usize, u32)> {
        let others = self.game.ghosts.iter().enumerate().filter(|(other, _)| *other != index);
        others
            .map(|(_, ghost)| (ghost.at, self.blocks_between(ghost.at, self.game.ghosts[index].at)))
            .min_by_key(|(_, blocks)| *blocks)
    }

    /// The middle pellet of the fullest of nine overlapping sections, each half the board wide and high.
    pub(super) fn richest(&self) -> Option<usize> {
        let board = self.board();
        let food = &self.game.food;
        let half = |quarter: usize, size: usize| quarter * size / 4..((quarter + 2) * size).div_ceil(4);
        let section = |number: usize| {
            let tiles = half(number / 3, board.height())
                .flat_map(move |y| half(number % 3, board.width).map(move |x| y * board.width + x));
            tiles.filter(|&tile| food[tile] != Food::None)
        };
        let (fullest, count) =
            (0..9).rev().map(|number| (number, section(number).count())).max_by_key(|(_, count)| *count)?;
        section(fullest).nth(count / 2)
    }

    /// A shortest way from a ghost to its target, if its behaviour has one.
    pub(super) fn route(&self, index: usize) -> Vec<usize> {
        let board = self.board();
        let ghost = &self.game.ghosts[index];
        let mut steps = Vec::new();
        let target = match ghost.behaviour {
            Some(Behaviour::Hunt) if ghost.scared == 0 => Some(self.game.pacman),
            Some(Behaviour::Defend) => self.richest(),
            _ => None,
        };
        board.measure(target, &mut steps);
        let nearer =
            |&at: &usize| board.ways_out(at).map(|(_, next)| next).find(|&next| steps[next] < steps[at]);
        std::iter::successors(nearer(&ghost.at), nearer).collect()
    }

    /// The way that a behaviour leads. `to_richest` is measured when it is first needed.
    pub(super) fn turning(
        &self,
        index: usize,
        behaviour: Behaviour,
        to_richest: &mut Vec<u32>,
        stream: &mut Stream,
    ) -> Option<Turning> {
        let board = self.board();
        let ghost = &self.game.ghosts[index];
        if behaviour == Behaviour::Defend && to_richest.is_empty() {
            board.measure(self.richest(), to_richest);
        }
        let other = self.nearest_ghost(index).filter(|_| behaviour == Behaviour::Deploy);
        let cost = |(way, next): (usize, usize)| match (behaviour, other) {
            (Behaviour::Hunt, _) => i64::from(self.from_pacman[next]) * if ghost.scared > 0 { -1 } else { 1 },
            (Behaviour::Defend, _) => to_richest[next].into(),
            (_, Some((other, _))) => -i64::from(self.blocks_between(next, other)),
            (_, None) => (way == (ghost.heading + 2) % 4).into(),
        };
        let least = board.ways_out(ghost.at).map(cost).min()?;
        let mut best = board.ways_out(ghost.at).filter(|&exit| cost(exit) == least);
        let count = best.clone().count();
        let (way, _) = best.nth(stream.below(count))?;
        let aim = match behaviour {
            Behaviour::Hunt if ghost.scared > 0 => Aim::FromPacman,
            Behaviour::Hunt => Aim::ToPacman,
            Behaviour::Defend => Aim::ToPellets,
            _ if other.is_some() => Aim::FromGhost,
            _ => Aim::Onward,
        };
        let costs = std::array::from_fn(|way| board.exits[ghost.at][way].map(|next| cost((way, next))));
        Some(Turning { aim, way, costs })
    }

    /// Why a ghost's body took the way that it did.
    pub(super) fn explain_turning(&self, index: usize) -> Option<String> {
        let ghost = self.game.ghosts.get(index)?;
        ghost.behaviour?;
        let Some(Turning { aim, way, costs }) = ghost.turning else {
            let cause = if ghost.waits > 0 { "it is waiting to start" } else { "it rests on this tick" };
            return Some(format!("It does not move: {cause}."));
        };
        let name = Compass::STRAIGHT[way].in_words();
        let own = costs[way]?;
        let others = (0..Compass::STRAIGHT.len()).filter(|&other| other != way);
        let Some((rival, other)) = others.filter_map(|other| Some((costs[other]?, other))).min() else {
            return Some(format!("It goes {name}, the only way out."));
        };
        let other = Compass::STRAIGHT[other].in_words();
        let target = match aim {
            Aim::Onward if rival == own => {
                return Some(format!("It goes {name}, picked at random from the open ways."));
            }
            Aim::Onward => return Some(format!("It goes {name}, the only way on.")),
            _ if own.unsigned_abs() == u64::from(UNREACHED) => {
                return Some(format!("It goes {name}, with no way to its target."));
            }
            Aim::ToPacman | Aim::FromPacman => "Pacman",
            Aim::ToPellets => "the thickest pellets",
            Aim::FromGhost => "the nearest ghost",
        };
        let steps = counted(own.unsigned_abs(), "step");
        let against = if rival == own {
            format!("as {other} does; it drew lots")
        } else {
            format!("against {} by {other}", rival.abs())
        };
        let mood = if matches!(aim, Aim::FromPacman) { "It is scared, so it flees instead. " } else { "" };
        Some(format!("{mood}It goes {name}, which puts it {steps} from {target}, {against}."))
    }
}
