//! Chooses the next state of every machine at once. The report describes HPTS++ without its scheduler, so
//! this one is ours: the best total score among the combinations that hold no resource twice, and from which
//! the machines can still all let go (the banker's check of Dijkstra 1965).

use super::machine::{Claim, Flat, is_within};

/// The search gives up after so many steps, and takes the best that it has found.
const MOST_STEPS: u32 = 100_000;

/// A state that a machine could be in next.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub state: usize,
    pub score: f32,
    /// Whether it would only wait there.
    pub is_idle: bool,
    /// Whether its transition has a preference below 0.
    pub gives_way: bool,
}

pub struct Scheduler<'a> {
    pub machines: &'a [Flat],
    pub capacity: Claim,
    pub checks_safety: bool,
}

pub struct Schedule {
    /// There is none if all can only wait.
    pub picked: Option<Vec<Offer>>,
    /// Whether the search gave up, so that there may be a better one.
    pub is_cut_short: bool,
}

struct Search<'a> {
    offers: &'a [Vec<Offer>],
    picked: Vec<Offer>,
    best: Option<(f32, Vec<Offer>)>,
    steps: u32,
}

fn less(room: &Claim, claim: &Claim) -> Claim {
    std::array::from_fn(|resource| room[resource].saturating_sub(claim[resource]))
}

impl Scheduler<'_> {
    /// Whether there is an order in which each machine, with what those before it have freed, can let go.
    pub fn is_safe(&self, states: impl Iterator<Item = usize>) -> bool {
        let mut holding: Vec<(&Flat, usize)> = self.machines.iter().zip(states).collect();
        loop {
            let can_let_go = |own: usize| {
                let others = holding.iter().enumerate().filter(|(index, _)| *index != own);
                let room = others
                    .fold(self.capacity, |room, (_, (it, state))| less(&room, &it.states[*state].holds));
                let (machine, state) = holding[own];
                machine.can_reach(state, &room, |state| machine.states[state].holds == Claim::default())
            };
            match (0..holding.len()).find(|&own| can_let_go(own)) {
                Some(own) => drop(holding.swap_remove(own)),
                None => return holding.is_empty(),
            }
        }
    }

    /// Each machine's offers are sorted, best first. While any can do something, if only give way, they do not
    /// all stand still.
    pub fn choose(&self, offers: &[Vec<Offer>]) -> Schedule {
        let mut search = Search { offers, picked: Vec::new(), best: None, steps: 0 };
        self.extend(&mut search, &self.capacity, 0.0);
        Schedule { picked: search.best.map(|(_, picked)| picked), is_cut_short: search.steps > MOST_STEPS }
    }

    fn extend(&self, search: &mut Search<'_>, room: &Claim, total: f32) {
        let machine = search.picked.len();
        let offers = search.offers;
        let most = offers[machine..].iter().fold(total, |sum, offers| sum + offers[0].score);
        search.steps += 1;
        if search.steps > MOST_STEPS || search.best.as_ref().is_some_and(|(best, _)| most <= *best) {
            return;
        }
        if machine == offers.len() {
            let is_safe = || !self.checks_safety || self.is_safe(search.picked.iter().map(|it| it.state));
            if !search.picked.iter().all(|it| it.is_idle) && is_safe() {
                search.best = Some((total, search.picked.clone()));
            }
            return;
        }
        for &offer in &offers[machine] {
            let holds = &self.machines[machine].states[offer.state].holds;
            if is_within(holds, room) {
                search.picked.push(offer);
                self.extend(search, &less(room, holds), total + offer.score);
                search.picked.pop();
            }
        }
    }
}
