//! A hierarchical machine as a file gives it, and flattened to the states that it can be in as a whole.
//!
//! A state may run machines of its own, in parallel. It can be left only while they are all at rest.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::super::written::conditions;
use crate::engine::{Choice, Error, Result, Role, Senses, Test, check_names, position};

pub const MOST_RESOURCES: usize = 16;
const MOST_STATES: usize = 1000;
const MOST_WITHIN: usize = 16;

/// So many of each resource.
pub type Claim = [u16; MOST_RESOURCES];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    pub name: String,
    #[serde(default = "one")]
    pub priority: f32,
    /// Senses, each with what its reading adds to the priority.
    #[serde(default)]
    pub urges: Vec<(String, f32)>,
    /// It starts, and is at rest, in the first.
    pub states: Vec<State>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub name: String,
    #[serde(default)]
    pub holds: Vec<String>,
    #[serde(default)]
    pub does: Option<String>,
    #[serde(default)]
    pub runs: Vec<Machine>,
    pub to: Vec<Transition>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub state: String,
    #[serde(default)]
    pub when: Option<String>,
    /// The degree of preference: 1 for what the behaviour is about, and below 0 for giving way.
    #[serde(default = "one")]
    pub prefer: f32,
    /// Whether it may cut short what the state is doing.
    #[serde(default)]
    pub cuts: bool,
}

fn one() -> f32 {
    1.0
}

/// A state of a machine, with those of the machines that it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Nest(usize, Vec<Nest>);

#[derive(Clone, Debug)]
pub struct Move {
    pub to: usize,
    pub tests: Vec<(usize, Test)>,
    pub prefer: f32,
    /// The action that must be over first.
    pub after: Option<Choice>,
}

#[derive(Clone, Debug, Default)]
pub struct FlatState {
    /// Such as "holding > (puff, idle)".
    pub name: String,
    /// The position of the outermost state among those that the file gives.
    pub outer: usize,
    pub holds: Claim,
    pub does: Vec<Choice>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Flat {
    pub name: String,
    priority: f32,
    pub urges: Vec<(usize, f32)>,
    pub states: Vec<FlatState>,
}

impl Machine {
    fn check(&self, resources: &[String], role: &Role) -> Result<()> {
        check_names("a state", self.states.iter().map(|state| &state.name), MOST_STATES)?;
        let rests = self
            .states
            .first()
            .is_some_and(|it| it.holds.is_empty() && it.runs.is_empty() && it.does.is_none());
        Error::unless(
            rests,
            format_args!(
                "`{}` needs a first state to rest in, which holds, does and runs nothing",
                self.name
            ),
        )?;
        let numbers = self.states.iter().flat_map(|state| &state.to).map(|it| it.prefer);
        let mut numbers = numbers.chain(self.urges.iter().map(|it| it.1)).chain([self.priority]);
        Error::unless_for(
            &self.name,
            numbers.all(|it| it.abs() <= 1e6),
            format_args!("`{}` has a number that is not within a million of 0", self.name),
        )?;
        // A state that nothing leads to is never unfolded, but its names must be known too.
        for (index, state) in self.states.iter().enumerate() {
            check_names("a machine", state.runs.iter().map(|it| &it.name), MOST_WITHIN)?;
            self.unfold(&Nest(index, Vec::new()), &mut FlatState::default(), resources, role)?;
        }
        self.states.iter().flat_map(|state| &state.runs).try_for_each(|inner| {
            let is_plain = inner.priority == 1.0 && inner.urges.is_empty();
            Error::unless_for(
                &inner.name,
                is_plain,
                format_args!("`{}` runs within another, whose priority it has", inner.name),
            )?;
            inner.check(resources, role)
        })
    }

    fn name_of(&self, Nest(state, inner): &Nest) -> String {
        let state = &self.states[*state];
        let inner: Vec<String> =
            state.runs.iter().zip(inner).map(|(machine, nest)| machine.name_of(nest)).collect();
        if inner.is_empty() {
            state.name.clone()
        } else {
            format!("{} › {}", state.name, inner.join(" + "))
        }
    }

    /// Adds what a nest holds and does to a flat state, and returns where it can go.
    fn unfold(
        &self,
        nest: &Nest,
        flat: &mut FlatState,
        resources: &[String],
        role: &Role,
    ) -> Result<Vec<(Nest, Move)>> {
        let state = &self.states[nest.0];
        let mut moves = Vec::new();
        for name in &state.holds {
            let held = &mut flat.holds[position("resource", name, resources)?];
            *held = held.saturating_add(1);
        }
        let action = state.does.as_ref().map(|name| role.choice(name)).transpose()?;
        flat.does.extend(action);
        for (index, (machine, inner)) in state.runs.iter().zip(&nest.1).enumerate() {
            for (inner, step) in machine.unfold(inner, flat, resources, role)? {
                moves.push((nest.clone(), step));
                moves.last_mut().into_iter().for_each(|(next, _)| next.1[index] = inner.clone());
            }
        }
        for Transition { state, when, prefer, cuts } in
            state.to.iter().filter(|_| nest.1.iter().all(|it| it.0 == 0))
        {
            let to = position("state", state, self.states.iter().map(|it| &it.name))?;
            let tests = when.as_ref().map_or(Ok(Vec::new()), |text| conditions(text, role))?;
            let step = Move { to: 0, tests, prefer: *prefer, after: action.filter(|_| !cuts) };
            moves.push((Nest(to, vec![Nest::default(); self.states[to].runs.len()]), step));
        }
        Ok(moves)
    }

    pub fn flatten(&self, resources: &[String], capacity: &Claim, role: &Role) -> Result<Flat> {
        self.check(resources, role)?;
        let mut nests = vec![Nest::default()];
        let mut states = Vec::new();
        let mut numbers = HashMap::<Nest, usize>::from([(Nest::default(), 0)]);
        while let Some(nest) = nests.get(states.len()).cloned() {
            let mut flat = FlatState { name: self.name_of(&nest), outer: nest.0, ..FlatState::default() };
            for (next, step) in self.unfold(&nest, &mut flat, resources, role)? {
                let to = *numbers.entry(next.clone()).or_insert(nests.len());
                nests.extend((to == nests.len()).then_some(next));
                flat.moves.push(Move { to, ..step });
            }
            Error::unless_for(
                &self.name,
                nests.len() <= MOST_STATES,
                format_args!("`{}` has over {MOST_STATES} states in all, which is the limit", self.name),
            )?;
            states.push(flat);
        }
        let urges = self
            .urges
            .iter()
            .map(|(sense, weight)| Ok((role.sense(sense)?, *weight)))
            .collect::<Result<_>>()?;
        let flat = Flat { name: self.name.clone(), priority: self.priority, urges, states };
        flat.check_it_can_finish(resources, capacity).map(|()| flat)
    }
}

pub fn is_within(claim: &Claim, room: &Claim) -> bool {
    claim.iter().zip(room).all(|(wanted, room)| wanted <= room)
}

impl Flat {
    pub fn priority(&self, senses: &Senses) -> f32 {
        let reading = |sense: usize| senses.readings.get(sense).and_then(|it| it.ordinal()).unwrap_or(0.0);
        self.urges.iter().fold(self.priority, |sum, &(sense, weight)| sum + weight * reading(sense))
    }

    /// Whether, with so much room, it can come from a state to one that it wants by transitions that wait for
    /// no condition.
    pub fn can_reach(&self, from: usize, room: &Claim, is_wanted: impl Fn(usize) -> bool) -> bool {
        let mut open = vec![from];
        let mut seen = vec![false; self.states.len()];
        while let Some(state) = open.pop() {
            if is_wanted(state) {
                return true;
            }
            let free = self.states[state].moves.iter().filter(|it| it.tests.is_empty()).map(|it| it.to);
            open.extend(free.filter(|&to| {
                is_within(&self.states[to].holds, room) && !std::mem::replace(&mut seen[to], true)
            }));
        }
        false
    }

    fn check_it_can_finish(&self, resources: &[String], capacity: &Claim) -> Result<()> {
        for (index, FlatState { name, holds, .. }) in self.states.iter().enumerate() {
            let short =
                resources.iter().zip(holds.iter().zip(capacity)).find(|(_, (held, most))| held > most);
            let fault = match short {
                Some((resource, (held, most))) => {
                    format!("holds {held} of `{resource}`, and there are {most}")
                }
                None if self.can_reach(index, &[u16::MAX; MOST_RESOURCES], |state| state == 0) => continue,
                None => "has no way back to rest by transitions with no `when`".to_owned(),
            };
            return Err(Error::new(format!("`{}` cannot finish: its state `{name}` {fault}", self.name))
                .about(&self.name));
        }
        Ok(())
    }
}
