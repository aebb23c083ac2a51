//! One tick of the city.
//!
//! Pedestrians walk, plan and look by themselves, on any thread. Whatever draws a random number, or could get in
//! another's way, is done in the order of the agents.

use super::citizens::Citizen;
use super::track::Track;
use super::walkers::{ACCIDENT, Gait, Walker};
use super::{City, Record, Who};
use crate::engine::{AgentId, JOB, Outcome, Seat, Senses, Stream, Threads};

/// Someone on foot, as they were when an episode ended.
enum FinalState {
    Walker(Track),
    Citizen(usize, Citizen),
}

/// Episodes end at different moments within a tick, and each restart draws from the stream then. So the city
/// reports the last senses itself, from the bodies as they were.
type Endings = Vec<(usize, FinalState)>;

impl City {
    fn threads(&self) -> Threads {
        Threads::for_agents(self.walkers.len() + self.vehicles.len())
    }

    pub(super) fn advance(&mut self, seats: &mut [Seat], stream: &mut Stream) {
        let mut endings = Endings::new();
        let first_pedestrian = 1 + self.vehicles.len();
        let pedestrians = first_pedestrian..self.vehicles.len() + self.walkers.len() - self.players.len();
        let arrivals = self.walk_the_pedestrians(&mut seats[pedestrians.clone()]);
        seats[0].outcome = self.walk_the_avatar(Gait::of(seats[0].action.choice.index()));
        if seats[0].outcome.done {
            self.end_errand(0, stream, &mut endings);
        }
        for (index, seat) in seats[1..first_pedestrian].iter().enumerate() {
            self.drive(index, seat.action.choice.index() == 0, stream);
        }
        arrivals.into_iter().for_each(|index| self.end_errand(index, stream, &mut endings));
        let errands: Vec<usize> =
            endings.iter().map(|(agent, _)| agent.saturating_sub(self.vehicles.len())).collect();
        for (agent, seat) in seats.iter_mut().enumerate().skip(pedestrians.end) {
            match (self.player_of(AgentId(agent)), self.who(AgentId(agent))) {
                (Some(player), _) => seat.outcome = self.play(player, &seat.action),
                (None, Who::Citizen(index)) => seat.outcome = self.live(index, &seat.action),
                (None, _) => self.direct(&seat.action),
            }
        }
        let hit = self.plan_and_look(&errands);
        self.find_accidents(hit, seats, stream, &mut endings);
        self.clock += 1;
        self.index_crowd();
        self.count_bumps();
        let last_senses =
            self.threads().map(endings.into_iter(), |(agent, state)| (agent, self.last_senses(agent, state)));
        last_senses.into_iter().for_each(|(agent, senses)| seats[agent].ended_on = Some(senses));
    }

    fn agent_of_walker(&self, index: usize) -> usize {
        if index == 0 { 0 } else { index + self.vehicles.len() }
    }

    /// Returns the walkers whose errands have ended.
    fn walk_the_pedestrians(&mut self, seats: &mut [Seat]) -> Vec<usize> {
        let threads = self.threads();
        let mut walkers = std::mem::take(&mut self.walkers);
        let jobs = walkers[1..].chunks_mut(JOB).zip(seats.chunks_mut(JOB)).zip((1..).step_by(JOB));
        let ended = threads.map(jobs, |((walkers, seats), first): ((&mut [Walker], &mut [Seat]), usize)| {
            let mut ended = Vec::new();
            for ((walker, seat), index) in walkers.iter_mut().zip(seats).zip(first..) {
                let reward =
                    self.move_on(walker, Gait::of(seat.action.choice.index()), &mut Record::default());
                seat.outcome = walker.spend_a_tick(reward);
                ended.extend(seat.outcome.done.then_some(index));
            }
            ended
        });
        self.walkers = walkers;
        ended.concat()
    }

    fn end_errand(&mut self, index: usize, stream: &mut Stream, endings: &mut Endings) {
        endings.push((self.agent_of_walker(index), FinalState::Walker(self.walkers[index].track.clone())));
        self.walkers[index].take_errand(&self.ground, stream);
    }

    /// Finds the ways of the walkers in `errands`, which must rise, and has all look about them. Returns each walker
    /// that a vehicle has run into, with that vehicle.
    fn plan_and_look(&mut self, errands: &[usize]) -> Vec<(usize, usize)> {
        let threads = self.threads();
        let mut walkers = std::mem::take(&mut self.walkers);
        let hit =
            threads.map(walkers.chunks_mut(JOB).zip((0..).step_by(JOB)), |(walkers, first): (_, usize)| {
                let mut errands =
                    errands[errands.partition_point(|&index| index < first)..].iter().peekable();
                let mut hit = Vec::new();
                for (walker, index) in walkers.iter_mut().zip(first..) {
                    if errands.next_if_eq(&&index).is_some() {
                        walker.plan(&self.ground);
                    }
                    walker.look_about(&self.ground, &self.cone);
                    hit.extend(self.collision(walker.track.position()).map(|vehicle| (index, vehicle)));
                }
                hit
            });
        self.walkers = walkers;
        hit.concat()
    }

    /// Knocks down the walkers who were hit, and any citizens who were.
    fn find_accidents(
        &mut self,
        hit: Vec<(usize, usize)>,
        seats: &mut [Seat],
        stream: &mut Stream,
        endings: &mut Endings,
    ) {
        let walkers = hit.into_iter().filter(|&(index, _)| !self.is_absent(index)).map(|(index, vehicle)| {
            (self.agent_of_walker(index), FinalState::Walker(self.walkers[index].track.clone()), vehicle)
        });
        let first_citizen = self.vehicles.len() + self.walkers.len();
        let citizens = self.troupe.citizens.iter().enumerate().filter_map(|(index, citizen)| {
            let vehicle = self.collision(citizen.at)?;
            Some((first_citizen + index, FinalState::Citizen(index, citizen.clone()), vehicle))
        });
        for (agent, state, vehicle) in walkers.chain(citizens).collect::<Vec<_>>() {
            endings.push((agent, state));
            self.knock_down(self.who(AgentId(agent)), stream);
            [agent, vehicle + 1].into_iter().for_each(|it| seats[it].outcome = Outcome::ending(ACCIDENT));
        }
    }

    fn last_senses(&self, agent: usize, state: FinalState) -> Box<Senses> {
        let mut senses = Box::<Senses>::default();
        match state {
            FinalState::Walker(track) => {
                self.sense_on_foot(&track, None, &mut senses);
                senses.place = self.roles[0].locates.then(|| track.position());
            }
            FinalState::Citizen(index, citizen) => {
                self.sense_as_citizen(index, &citizen, &mut senses);
                senses.place = Some(citizen.at);
            }
        }
        self.player_of(AgentId(agent))
            .into_iter()
            .for_each(|player| self.sense_the_outing(player, &mut senses));
        senses
    }
}
