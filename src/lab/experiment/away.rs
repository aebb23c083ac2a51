//! Scripted players of different tastes drive the avatars of a city, and then leave them to their minds.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::super::statistics::mean;
use super::running::{Beat, Results};
use crate::engine::{Action, AgentId, By, Error, Explain, Move, Result, Simulation, Stream};
use crate::questions::{Avatars, Destination, Destinations, Visiting, WaitingMove};

/// A script's round has this many places, and passes the first of them twice.
const FAVOURITES: usize = 3;
/// The share of a script's outings that leave its round for any of its other destinations.
const WHIMS: f32 = 0.2;
/// The range of a script's usual stay at a destination, in ticks. Each stay is up to a quarter shorter or longer.
const STAYS: (usize, usize) = (10, 150);

/// Each is the figure of the worst avatar.
pub const MEASURES: [&str; 6] = ["visits", "nearness", "order", "stays", "company", "new_places"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Absence {
    /// The ticks for which the players drive.
    played: u64,
    /// The ticks for which they are then away.
    away: u64,
}

/// A scripted player. It goes its round, stops for red lights, and now and then follows a whim.
struct Script {
    agent: AgentId,
    /// Each destination with the usual stay there.
    round: Vec<(Destination, u32)>,
    position: usize,
    stay_left: u32,
}

/// The destinations that one avatar has reached, in order, each with the ticks that it stayed.
#[derive(Clone, Default)]
struct Log {
    visits: Vec<(String, u32)>,
    is_there: bool,
}

/// Marks a visit to a player, among the names of places.
const COMPANY: char = '@';

impl Script {
    /// No two start from the same favourite while there are places enough. Every other one seeks a friend.
    fn new(sim: &Simulation, agent: AgentId, number: usize, stream: &mut Stream) -> Result<Self> {
        let trips = sim.world().ask(&Destinations(agent)).unwrap_or_default();
        let (mut places, mut friends): (Vec<_>, Vec<_>) =
            trips.into_iter().map(|trip| trip.to).partition(|to| matches!(to, Destination::Place(_)));
        Error::unless(
            places.len() >= FAVOURITES && !friends.is_empty(),
            "Away needs three places and two players",
        )?;
        let mut chosen = vec![places.remove(number % places.len())];
        chosen.extend((1..FAVOURITES).map(|_| places.remove(stream.below(places.len()))));
        chosen.extend(number.is_multiple_of(2).then(|| friends.remove(stream.below(friends.len()))));
        let with_a_stay = |to| (to, (STAYS.0 + stream.below(STAYS.1 - STAYS.0)) as u32);
        let mut round: Vec<_> = chosen.into_iter().map(with_a_stay).collect();
        round.insert(2, round[0].clone());
        Ok(Self { agent, round, position: 0, stay_left: 0 })
    }

    fn next_move(&mut self, sim: &Simulation, is_first: bool, stream: &mut Stream) -> Option<Move> {
        let world = sim.world();
        let at = world.ask(&Visiting(self.agent))?.at;
        let is_lost = sim.decision(self.agent).is_some_and(|last| last.outcome.truncated);
        let mut action = Action::from(world.ask(&WaitingMove(self.agent)).unwrap_or_default());
        if is_first || is_lost || (at.is_some() && self.stay_left == 0) {
            let next = (self.position + 1) % self.round.len();
            let others: Vec<usize> =
                (0..self.round.len()).filter(|&it| Some(&self.round[it].0) != at.as_ref()).collect();
            let keeps_to_its_round = others.contains(&next) && !stream.chance(WHIMS);
            self.position = if keeps_to_its_round { next } else { others[stream.below(others.len())] };
            let (to, stay) = &self.round[self.position];
            self.stay_left = (*stay as f32 * (0.75 + stream.unit() / 2.0)) as u32;
            action = world.ask(&Destinations(self.agent))?.into_iter().find(|trip| trip.to == *to)?.action;
        } else if at.is_some() {
            self.stay_left -= 1;
        }
        Some(Move::new(self.agent, action, By::Driver))
    }
}

impl Log {
    fn note(&mut self, sim: &Simulation, agent: AgentId) {
        let name = sim.world().ask(&Visiting(agent)).and_then(|visit| visit.at).map(|at| match at {
            Destination::Place(name) => name,
            Destination::Company(other) => format!("{COMPANY}{}", sim.name(other)),
        });
        let was_there = std::mem::replace(&mut self.is_there, name.is_some());
        match (name, self.visits.last_mut()) {
            (Some(name), Some((last, stay))) if was_there && *last == name => *stay += 1,
            (name, _) => self.visits.extend(name.map(|name| (name, 0))),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.visits.iter().map(|(name, _)| name.as_str())
    }

    fn steps(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.names().zip(self.names().skip(1))
    }

    fn share(&self, counts: impl Fn(&str) -> bool) -> f64 {
        self.names().filter(|name| counts(name)).count() as f64 / self.visits.len().max(1) as f64
    }

    /// The last stay is left out, since it may have been cut short.
    fn mean_stay(&self, at: &str) -> Option<f64> {
        let whole = self.visits.split_last()?.1.iter().filter(|(name, _)| name == at);
        mean(&whole.map(|(_, stay)| f64::from(*stay)).collect::<Vec<_>>())
    }

    /// The relative error of another log's mean stay, averaged over this log's visits.
    fn stay_error(&self, other: &Self) -> Option<f64> {
        let error = |at: &str| Some((other.mean_stay(at)? / self.mean_stay(at)? - 1.0).abs());
        mean(&self.names().filter_map(error).collect::<Vec<_>>())
    }
}

/// Half the sum of the differences between the shares that each item has in two lists. It is 1 if either is empty.
fn total_variation<T: Ord>(
    first: impl Iterator<Item = T> + Clone,
    second: impl Iterator<Item = T> + Clone,
) -> f64 {
    let lengths = [first.clone().count() as f64, second.clone().count() as f64];
    let mut differences = BTreeMap::<T, f64>::new();
    first.for_each(|item| *differences.entry(item).or_default() += 1.0 / lengths[0]);
    second.for_each(|item| *differences.entry(item).or_default() -= 1.0 / lengths[1]);
    if lengths.contains(&0.0) { 1.0 } else { differences.values().map(|it| it.abs()).sum::<f64>() / 2.0 }
}

/// One avatar's figures, in the order of [`MEASURES`].
fn compare(player: usize, played: &[Log], alone: &Log) -> [f64; 6] {
    let own = &played[player];
    let distance = |log: &Log| total_variation(log.names(), alone.names());
    let others = played.iter().enumerate().filter(|(other, _)| *other != player);
    let nearest_other = others.map(|(_, log)| distance(log)).fold(f64::INFINITY, f64::min);
    let is_friend = |name: &str| name.starts_with(COMPANY) && own.names().any(|known| known == name);
    [
        distance(own),
        distance(own) - nearest_other,
        total_variation(own.steps(), alone.steps()),
        own.stay_error(alone).unwrap_or(1.0),
        (own.share(is_friend) - alone.share(is_friend)).abs(),
        alone.share(|name| own.names().all(|known| known != name)),
    ]
}

impl Absence {
    fn scripts(sim: &Simulation, stream: &mut Stream) -> Result<Vec<Script>> {
        let avatars = sim
            .world()
            .ask(&Avatars)
            .filter(|avatars| !avatars.is_empty())
            .ok_or_else(|| Error::new("Away needs a city with `world.players`"))?;
        avatars.enumerate().map(|(number, agent)| Script::new(sim, AgentId(agent), number, stream)).collect()
    }

    pub fn check(sim: &Simulation) -> Result<()> {
        Self::scripts(sim, &mut Simulation::world_stream(0)).map(drop)
    }

    pub fn measure(&self, sim: &mut Simulation, beat: Beat<'_>) -> Result<Results> {
        let mut stream = Simulation::world_stream(!sim.seed());
        let mut scripts = Self::scripts(sim, &mut stream)?;
        let mut played = vec![Log::default(); scripts.len()];
        let mut alone = played.clone();
        for tick in 0..self.played.saturating_add(self.away) {
            Error::unless(beat().is_continue(), "interrupted")?;
            let is_played = tick < self.played;
            let driving = scripts.iter_mut().filter(|_| is_played);
            let moves: Vec<Move> =
                driving.filter_map(|script| script.next_move(sim, tick == 0, &mut stream)).collect();
            sim.step_with(&moves, Explain::Nobody)?;
            let logs = if is_played { &mut played } else { &mut alone };
            logs.iter_mut().zip(&scripts).for_each(|(log, script)| log.note(sim, script.agent));
        }
        let figures: Vec<_> =
            alone.iter().enumerate().map(|(player, log)| compare(player, &played, log)).collect();
        let worst = |(index, name): (usize, &str)| {
            let worse = if name == "new_places" { f64::min } else { f64::max };
            Some((name.to_owned(), figures.iter().map(|figures| figures[index]).reduce(worse)?))
        };
        Ok(MEASURES.into_iter().enumerate().filter_map(worst).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::total_variation;

    #[test]
    fn total_variation_is_the_share_that_would_have_to_move() {
        assert_eq!(total_variation("aabc".chars(), "ab".chars()), 0.25);
        assert_eq!(total_variation("ab".chars(), "cd".chars()), 1.0);
        assert_eq!(total_variation("abab".chars(), "ba".chars()), 0.0);
    }
}
