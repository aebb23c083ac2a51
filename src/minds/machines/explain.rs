//! The machines with their live states, what each offered, and who has held each resource.

use super::Machines;
use super::machine::{Claim, is_within};
use crate::engine::{
    Action, Contest, Depth, History, Lane, MachineView, Section, Senses, Shape, Table, TableRow, Test,
    TransitionView, Why, figure, listed,
};
use crate::minds::written::conditions;

impl Machines {
    fn holds(&self, machine: usize) -> &Claim {
        &self.built.machines[machine].states[self.state.states[machine]].holds
    }

    /// Why a machine did not get the state that it wanted most, if it did not.
    fn why_blocked(&self, machine: usize) -> Option<String> {
        let built = &*self.built;
        let wanted = self.offers[machine][0].state;
        let others = || (0..built.machines.len()).filter(move |&other| other != machine);
        let wants = &built.machines[machine].states[wanted];
        let room: Claim = std::array::from_fn(|it| {
            built.capacity[it].saturating_sub(others().map(|other| self.holds(other)[it]).sum())
        });
        if wanted == self.state.states[machine] {
            return None;
        } else if self.offers[machine][0].is_idle {
            return Some("gives way, since nothing else can move".into());
        } else if is_within(&wants.holds, &room) && self.is_cut_short {
            return Some(format!("does without {}, as the search was cut short", wants.name));
        } else if is_within(&wants.holds, &room) {
            return Some(format!("does not go on to {}, as that could end in deadlock", wants.name));
        }
        let short = (0..built.resources.len()).find(|&it| wants.holds[it] > room[it])?;
        let holders: Vec<&str> = others()
            .filter(|&other| self.holds(other)[short] > 0)
            .map(|other| &*built.machines[other].name)
            .collect();
        Some(format!(
            "needs the {} for {}, and yields to {}",
            built.resources[short],
            wants.name,
            holders.join(" and ")
        ))
    }

    fn offers(&self) -> Shape {
        let mut rows = Vec::new();
        for (index, (machine, offers)) in self.built.machines.iter().zip(&self.offers).enumerate() {
            rows.extend(offers.iter().map(|offer| TableRow {
                label: format!("{}: {}", machine.name, machine.states[offer.state].name),
                numbers: vec![self.priorities[index].into(), offer.score.into()],
                marked: offer.state == self.state.states[index],
            }));
        }
        Shape::Table(Table { columns: vec!["prio", "score"], rows })
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, action: &Action, senses: &Senses) {
        let built = &*self.built;
        let role = &self.built.role;
        let choices = || [action.choice].into_iter().chain(action.also.iter().copied());
        let doing: Vec<&str> = choices().map(|choice| &*role.action(choice).in_words).collect();
        let setbacks = built
            .machines
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some(format!(" \"{}\" {}.", it.name, self.why_blocked(index)?)));
        let is_acting =
            |&machine: &usize| !built.machines[machine].states[self.state.states[machine]].does.is_empty();
        let foremost = (0..built.machines.len())
            .filter(is_acting)
            .max_by(|&a, &b| self.priorities[a].total_cmp(&self.priorities[b]));
        let motive = |machine: usize| {
            let machine = &built.machines[machine];
            let urge = machine
                .urges
                .first()
                .and_then(|&(sense, _)| Some((&role.senses[sense], *senses.readings.get(sense)?)));
            urge.map_or_else(
                || format!("its machine \"{}\" at work", machine.name),
                |(sense, reading)| format!("{} at {}", sense.in_words(), sense.show(reading)),
            )
        };
        let motives: Vec<String> = (0..built.machines.len()).filter(is_acting).map(motive).collect();
        let cause = if motives.is_empty() { String::new() } else { format!(", with {}", listed(&motives)) };
        why.summary = format!("Chooses to {}{cause}.{}", listed(&doing), setbacks.collect::<String>());
        if let Some(index) = foremost {
            let machine = &built.machines[index];
            why.link_senses(role, &senses.readings, machine.urges.iter().map(|(sense, _)| *sense));
            why.link(format!("{} has priority {}", machine.name, figure(self.priorities[index].into())));
            why.link(format!("state {}", machine.states[self.state.states[index]].name.replace(" › ", ": ")));
        }
        for (machine, offers) in built.machines.iter().zip(&self.offers) {
            for (offer, &choice) in offers
                .iter()
                .flat_map(|offer| machine.states[offer.state].does.iter().map(move |it| (offer, it)))
            {
                why.scores.extend(why.score(choice).is_none().then_some((choice, offer.score.into())));
            }
        }
        why.scores.extend(why.score(action.choice).is_none().then_some((action.choice, 0.0)));
        why.basis = crate::engine::Basis::Plan;
        why.stage_with(
            "offers",
            "Each machine offers its next states, scored by its priority times its preference.",
            Some(self.offers()),
        );
        let best = if self.is_cut_short { "found, in a search cut short, " } else { "" };
        let safe = if self.params.banker { " and cannot deadlock" } else { "" };
        why.stage(
            "schedule",
            format!("It takes the best total {best}that holds nothing twice{safe}. {}", why.summary),
        );
        if depth == Depth::Mind {
            let priorities = History::of(
                "priority",
                Some(Contest::Highest),
                built.machines.iter().map(|it| it.name.clone()),
            );
            let panes = [
                (
                    "Machines",
                    Shape::Machines(
                        (0..built.machines.len()).map(|machine| self.view(machine, senses)).collect(),
                    ),
                ),
                ("Resources", self.holders()),
                ("Priorities", Shape::History(priorities)),
            ];
            why.panes.extend(panes.map(|(title, shape)| Section { title, shape }));
        }
    }

    fn view(&self, index: usize, senses: &Senses) -> MachineView {
        let built = &*self.built;
        let plan = &built.plan.machines[index];
        let now = &built.machines[index].states[self.state.states[index]];
        let holds = |guard: &String| {
            let passes = |(sense, test): &(usize, Test)| {
                senses.readings.get(*sense).is_some_and(|&it| test.passes(it))
            };
            conditions(guard, &built.role).is_ok_and(|tests| tests.iter().all(passes))
        };
        let written = plan
            .states
            .iter()
            .enumerate()
            .flat_map(|(from, state)| state.to.iter().map(move |it| (from, it)));
        let transitions = written.filter_map(|(from, it)| {
            let to = plan.states.iter().position(|state| state.name == it.state)?;
            Some(TransitionView {
                from,
                to,
                guard: it.when.clone(),
                holds: it.when.as_ref().is_none_or(holds),
            })
        });
        MachineView {
            name: plan.name.clone(),
            priority: self.priorities[index],
            states: plan.states.iter().map(|state| state.name.clone()).collect(),
            transitions: transitions.collect(),
            live: now.outer,
            is_acting: !now.does.is_empty(),
            live_name: now.name.clone(),
        }
    }

    /// Each tick shows the initial of the machine that held the unit.
    fn holders(&self) -> Shape {
        let built = &*self.built;
        let units = built.resources.iter().zip(built.capacity).flat_map(|(name, count)| {
            (1..=count).map(move |unit| if count > 1 { format!("{name} {unit}") } else { name.clone() })
        });
        let initial = |holder: Option<u8>| {
            holder.and_then(|it| built.machines[usize::from(it)].name.chars().next()).unwrap_or('·')
        };
        let lane = |(unit, name)| {
            let ticks =
                self.state.holders.iter().map(|holders: &Vec<Option<u8>>| initial(holders[unit])).collect();
            Lane { name, share: None, marked: false, ticks }
        };
        Shape::Lanes(units.enumerate().map(lane).collect())
    }
}
