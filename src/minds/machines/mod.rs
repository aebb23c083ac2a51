//! HPTS++ (Lamarche and Donikian 2002): machines that know nothing of each other share one body. States hold
//! resources, machines have priorities that change, transitions have degrees of preference, and a scheduler
//! blends them.

mod explain;
mod machine;
mod scheduler;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use machine::{Claim, Flat, MOST_RESOURCES, Machine};
use scheduler::{Offer, Scheduler};
use serde::{Deserialize, Serialize};

use crate::engine::params::{SWITCH, params};
use crate::engine::{
    By, Choice, Error, Kind, Mind, Payload, Probes, Query, Reading, Result, Role, Seat, Senses, Storage,
    Stored, capabilities, check_names,
};
use crate::questions::IsAuthored;

pub const KIND: Kind = Kind::new("state-machines", 1);

const MOST_MACHINES: usize = 16;
const MOST_UNITS: u16 = 8;
/// The ticks for which it remembers who held what.
const TICKS: usize = 120;

params! {
    struct MachineParams {
        /// Whether the machines run in parallel. Otherwise each waits for the running one to finish.
        blend: bool = true, SWITCH;
        /// Whether the scheduler uses the banker's algorithm. Without it the machines can deadlock.
        banker: bool = true, SWITCH;
        /// Whether the scheduler limits the machines to the available resources.
        exclusion: bool = true, SWITCH;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// How many there are of each.
    resources: BTreeMap<String, u16>,
    machines: Vec<Machine>,
}

struct Built {
    plan: Plan,
    role: Role,
    resources: Vec<String>,
    capacity: Claim,
    machines: Vec<Flat>,
    /// For each choice, the sense of the same name if there is one, and the reading that says it is under way.
    progress: Vec<Option<(usize, Reading)>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    states: Vec<usize>,
    /// On each of the last ticks, the machine that held each unit of each resource.
    holders: VecDeque<Vec<Option<u8>>>,
    /// The machine that last got on with something.
    at_work: usize,
}

#[derive(Clone)]
struct Machines {
    params: MachineParams,
    built: Arc<Built>,
    state: State,
    /// Those of the last decision. They are no part of the state.
    priorities: Vec<f32>,
    offers: Vec<Vec<Offer>>,
    is_cut_short: bool,
}

impl Plan {
    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        Ok(Box::new(self.machines(role)?))
    }

    fn machines(&self, role: &Role) -> Result<Machines> {
        check_names("a resource", self.resources.keys(), MOST_RESOURCES)?;
        check_names("a machine", self.machines.iter().map(|machine| &machine.name), MOST_MACHINES)?;
        let resources: Vec<String> = self.resources.keys().cloned().collect();
        let mut capacity = Claim::default();
        for (slot, (name, &units)) in capacity.iter_mut().zip(&self.resources) {
            Error::unless_for(
                name,
                units <= MOST_UNITS,
                format_args!("the limit is {MOST_UNITS} of `{name}`"),
            )?;
            *slot = units;
        }
        let machines = self
            .machines
            .iter()
            .map(|it| it.flatten(&resources, &capacity, role))
            .collect::<Result<Vec<_>>>()?;
        let progress = role.actions.iter().map(|action| {
            let sense = role.sense(&action.name).ok()?;
            Some((sense, role.senses[sense].read("doing").ok()?))
        });
        let state = State { states: vec![0; machines.len()], holders: VecDeque::new(), at_work: 0 };
        let built = Built {
            plan: self.clone(),
            role: role.clone(),
            resources,
            capacity,
            machines,
            progress: progress.collect(),
        };
        Ok(Machines {
            params: MachineParams::default(),
            built: Arc::new(built),
            state,
            priorities: Vec::new(),
            offers: Vec::new(),
            is_cut_short: false,
        })
    }
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, plan, state): (MachineParams, Plan, State) = payload.parse()?;
    let fresh = plan.machines(role)?;
    let Built { machines, capacity, .. } = &*fresh.built;
    let is_sound = |holders: &Vec<Option<u8>>| {
        holders.len() == usize::from(capacity.iter().sum::<u16>())
            && holders.iter().flatten().all(|&it| machines.len() > usize::from(it))
    };
    let fits = state.states.len() == machines.len()
        && state.states.iter().zip(machines).all(|(&state, machine)| state < machine.states.len())
        && state.holders.iter().all(is_sound);
    Error::unless(fits, "the states do not fit the machines")?;
    Ok(Box::new(Machines { params, state, ..fresh }))
}

impl Machines {
    /// Staying is preferred as much as anything while an action is under way, and not at all after.
    fn offer(&mut self, senses: &Senses) {
        let Built { machines, progress, .. } = &*self.built;
        let is_under_way = |choice: &Choice| {
            progress[choice.index()].is_some_and(|(sense, doing)| senses.readings.get(sense) == Some(&doing))
        };
        self.priorities = machines.iter().map(|machine| machine.priority(senses)).collect();
        let offers = |((machine, &state), priority): ((&Flat, &usize), &f32)| {
            let now = &machine.states[state];
            let passes = |(sense, test): &(usize, crate::engine::Test)| {
                senses.readings.get(*sense).is_some_and(|&reading| test.passes(reading))
            };
            let is_busy = now.does.iter().any(is_under_way);
            let open = now
                .moves
                .iter()
                .filter(|it| !it.after.iter().any(is_under_way) && it.tests.iter().all(passes));
            let stay =
                Offer { state, score: priority * f32::from(is_busy), is_idle: !is_busy, gives_way: false };
            // A move within one parallel machine is on top of what the others are doing.
            let goes_on = |to: usize| {
                machine.states[to].does.iter().any(|it| now.does.contains(it) && is_under_way(it))
            };
            let moves = open.map(|it| Offer {
                state: it.to,
                score: priority * (it.prefer + f32::from(goes_on(it.to))),
                is_idle: false,
                gives_way: it.prefer < 0.0,
            });
            let mut offers: Vec<Offer> = [stay].into_iter().chain(moves).collect();
            offers.sort_by(|a, b| b.score.total_cmp(&a.score));
            offers
        };
        self.offers = machines.iter().zip(&self.state.states).zip(&self.priorities).map(offers).collect();
        self.drop_needless_yields();
        if self.params.blend {
            self.press();
        } else {
            self.take_turns();
        }
    }

    /// A machine gives way only while another has something to do.
    fn drop_needless_yields(&mut self) {
        let has_work = |offers: &Vec<Offer>| offers.iter().any(|offer| !offer.is_idle && !offer.gives_way);
        let busy = self.offers.iter().filter(|offers| has_work(offers)).count();
        for offers in &mut self.offers {
            if busy == usize::from(has_work(offers)) {
                offers.retain(|offer| !offer.gives_way);
            }
        }
    }

    /// A machine that is kept waiting lends its priority to the moves by which those in its way would give way.
    fn press(&mut self) {
        let Built { machines, capacity, .. } = &*self.built;
        let states = &self.state.states;
        let holds =
            |machine: usize, resource: usize| machines[machine].states[states[machine]].holds[resource];
        let mut pressures = vec![0.0f32; machines.len()];
        for (waiting, offers) in self.offers.iter().enumerate() {
            let others = || (0..machines.len()).filter(move |&other| other != waiting);
            let wants = machines[waiting].states[offers[0].state].holds;
            for short in (0..MOST_RESOURCES)
                .filter(|&it| wants[it] + others().map(|other| holds(other, it)).sum::<u16>() > capacity[it])
            {
                others()
                    .filter(|&other| holds(other, short) > 0)
                    .for_each(|it| pressures[it] = pressures[it].max(self.priorities[waiting]));
            }
        }
        for (offers, pressure) in self.offers.iter_mut().zip(pressures) {
            offers.iter_mut().filter(|offer| offer.score < 0.0).for_each(|offer| offer.score += pressure);
            offers.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
    }

    /// The machine at work keeps the body until it is at rest with nothing to start.
    fn take_turns(&mut self) {
        let count = self.offers.len();
        let State { states, at_work, .. } = &mut self.state;
        let has_work = |&machine: &usize| states[machine] != 0 || self.offers[machine].len() > 1;
        *at_work = (0..count).map(|step| (*at_work % count + step) % count).find(has_work).unwrap_or(0);
        for (machine, offers) in self.offers.iter_mut().enumerate().filter(|(machine, _)| machine != at_work)
        {
            *offers = vec![Offer { state: states[machine], score: 0.0, is_idle: true, gives_way: false }];
        }
    }

    /// A machine keeps the units that it had, so that a cup does not jump from hand to hand.
    fn note_holders(&mut self) {
        let Built { machines, capacity, .. } = &*self.built;
        let State { states, holders, .. } = &mut self.state;
        let mut now =
            holders.back().cloned().unwrap_or_else(|| vec![None; capacity.iter().sum::<u16>().into()]);
        let mut rest = &mut now[..];
        for (resource, &count) in capacity.iter().enumerate() {
            let units;
            (units, rest) = rest.split_at_mut(count.into());
            let mut wanted: Vec<u16> =
                machines.iter().zip(&*states).map(|(it, &state)| it.states[state].holds[resource]).collect();
            for unit in units.iter_mut() {
                *unit = unit.filter(|&machine| wanted[usize::from(machine)] > 0);
                unit.iter().for_each(|&machine| wanted[usize::from(machine)] -= 1);
            }
            let takers =
                (0..).zip(wanted).flat_map(|(machine, count)| std::iter::repeat_n(machine, count.into()));
            units
                .iter_mut()
                .filter(|unit| unit.is_none())
                .zip(takers)
                .for_each(|(unit, machine)| *unit = Some(machine));
        }
        holders.push_back(now);
        holders.drain(..holders.len().saturating_sub(TICKS));
    }
}

impl Mind for Machines {
    capabilities!(Probes, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.offer(&seat.senses);
        let Built { machines, capacity, .. } = &*self.built;
        let capacity = if self.params.exclusion { *capacity } else { [u16::MAX; MOST_RESOURCES] };
        let scheduler = Scheduler { machines, capacity, checks_safety: self.params.banker };
        let schedule = scheduler.choose(&self.offers);
        self.is_cut_short = schedule.is_cut_short;
        if let Some(picked) = schedule.picked {
            self.state.states = picked.iter().map(|offer| offer.state).collect();
        }
        let mut actions =
            machines.iter().zip(&self.state.states).flat_map(|(it, &state)| &it.states[state].does).copied();
        seat.action.choose(actions.next().unwrap_or_default());
        seat.action.also.extend(actions);
        self.note_holders();
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, &seat.action, &seat.senses);
        }
    }

    /// What a driver does with the body is unknown to the machines, so they start again from rest.
    fn learn(&mut self, seat: &mut Seat) {
        if seat.outcome.done || seat.by != By::Mind {
            self.interrupt(0);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.states.fill(0);
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|IsAuthored| Some(true));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 48 * (self.state.holders.len() + self.offers.len())
    }
}

impl Probes for Machines {
    fn probes(&self) -> Vec<String> {
        self.built.machines.iter().map(|machine| machine.name.clone()).collect()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        let machine = self.built.machines.iter().position(|machine| machine.name == name)?;
        self.priorities.get(machine).map(|&priority| priority.into())
    }
}

impl Storage for Machines {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.built.plan, &self.state))
    }
}
