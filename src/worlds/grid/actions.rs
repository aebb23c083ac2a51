//! What the agents of each role can do, and which rules they obey.

use super::legend::Legend;
use super::rule::{Effect, Reach, Rule, Trigger};
use super::setup::{Origin, Setup};
use crate::engine::{ActionSpec, Compass, Error, Result, check_names};

const MOST_ACTIONS: usize = 32;
const PLAYERS_ACTIONS: [&str; 4] = ["n", "e", "s", "w"];
const OTHERS_ACTIONS: [&str; 5] = ["n", "e", "s", "w", "wait"];
const OTHER_MOTIONS: [(&str, Motion); 4] =
    [("forward", Motion::Forward), ("left", Motion::Left), ("right", Motion::Right), ("wait", Motion::None)];

/// What an action does before any rule has a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Toward(Compass),
    Forward,
    Left,
    Right,
    None,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub motion: Motion,
    /// Its `do` rules.
    pub rules: Vec<usize>,
}

/// A role's actions and rules. Each rule is given by its position in the file.
#[derive(Clone, Debug)]
pub struct Conduct {
    pub is_player: bool,
    /// Whether the way that it faces can matter. If not, it never changes, which saves states.
    pub faces: bool,
    pub actions: Vec<Action>,
    pub on: Vec<usize>,
    pub each_step: Vec<usize>,
    pub when: Vec<usize>,
    pub at_start: Vec<usize>,
}

fn motions() -> impl Iterator<Item = (&'static str, Motion)> {
    Compass::ALL.map(|way| (way.name(), Motion::Toward(way))).into_iter().chain(OTHER_MOTIONS)
}

pub fn is_player(setup: &Setup, role: usize) -> bool {
    role == 0 || setup.agents.0[role - 1].1.player
}

fn action_names(setup: &Setup, role: usize) -> Vec<String> {
    let own = role.checked_sub(1).map(|other| &setup.agents.0[other].1.actions);
    match own.filter(|own| !own.is_empty()) {
        Some(own) => own.clone(),
        None if !is_player(setup, role) => OTHERS_ACTIONS.map(String::from).into(),
        None if setup.actions.is_empty() => PLAYERS_ACTIONS.map(String::from).into(),
        None => setup.actions.clone(),
    }
}

impl Action {
    pub fn spec(&self) -> ActionSpec {
        let turn = |arrow| ActionSpec {
            in_words: format!("turn {}", self.name),
            ..ActionSpec::on_arrow(&self.name, arrow)
        };
        match self.motion {
            Motion::Toward(way) => ActionSpec::toward(way),
            Motion::Forward => ActionSpec::on_arrow(&self.name, Compass::North),
            Motion::Left => turn(Compass::West),
            Motion::Right => turn(Compass::East),
            Motion::None => ActionSpec::new(&self.name),
        }
    }
}

impl Conduct {
    pub fn of_each_role(
        setup: &Setup,
        legend: &Legend,
        rules: &[Rule],
        origin: Origin<'_>,
    ) -> Result<Vec<Self>> {
        let all = (0..legend.roles.len()).map(|role| Self::of(setup, role, rules, origin));
        let all = all.collect::<Result<Vec<Self>>>()?;
        let actions = || all.iter().flat_map(|conduct| &conduct.actions);
        for (index, rule) in rules.iter().enumerate() {
            if let Trigger::Do { action, .. } = &rule.trigger
                && !actions().any(|known| known.rules.contains(&index))
            {
                let known = all[rule.role.unwrap_or(0)].actions.iter().map(|known| &known.name);
                let unknown = Error::unknown("action", action, known);
                let advice = Error::new(format!("{unknown} (a new action goes in `actions`)")).about(action);
                return Err(origin.locate(&rule.text, advice));
            }
        }
        let is_unknown =
            |action: &&Action| action.rules.is_empty() && motions().all(|(name, _)| name != action.name);
        if let Some(Action { name, .. }) = actions().find(is_unknown) {
            let unknown = Error::unknown("action", name, motions().map(|(name, _)| name));
            return Err(
                origin.locate(name, Error::new(format!("{unknown} (one of your own needs a `do` rule)")))
            );
        }
        Ok(all)
    }

    fn of(setup: &Setup, role: usize, rules: &[Rule], origin: Origin<'_>) -> Result<Self> {
        let is_player = is_player(setup, role);
        let obeys = |rule: &Rule| match (rule.role, &rule.trigger) {
            (Some(named), _) => named == role,
            // With two players these would otherwise happen twice.
            (None, Trigger::EachStep | Trigger::AtStart) => role == 0,
            (None, _) => is_player,
        };
        let select = |is_wanted: &dyn Fn(&Trigger) -> bool| -> Vec<usize> {
            (0..rules.len())
                .filter(|&index| obeys(&rules[index]) && is_wanted(&rules[index].trigger))
                .collect()
        };
        let names = action_names(setup, role);
        check_names("an action", &names, MOST_ACTIONS)
            .map_err(|error| origin.locate(error.subject().unwrap_or_default(), error.clone()))?;
        let action = |name: String| Action {
            motion: motions().find(|(known, _)| *known == name).map_or(Motion::None, |(_, motion)| motion),
            rules: select(&|trigger| matches!(trigger, Trigger::Do { action, .. } if *action == name)),
            name,
        };
        let actions: Vec<Action> = names.into_iter().map(action).collect();
        let turns =
            actions.iter().any(|it| matches!(it.motion, Motion::Forward | Motion::Left | Motion::Right));
        let reaches =
            select(&|trigger| matches!(trigger, Trigger::Do { beside: Some((Reach::Ahead, _)), .. }));
        let advances = rules.iter().any(|rule| obeys(rule) && rule.does(Effect::Move(None)));
        Ok(Self {
            is_player,
            faces: turns || advances || !reaches.is_empty() || !is_player,
            actions,
            on: select(&|trigger| matches!(trigger, Trigger::On(_))),
            each_step: select(&|trigger| *trigger == Trigger::EachStep),
            when: select(&|trigger| *trigger == Trigger::When),
            at_start: select(&|trigger| *trigger == Trigger::AtStart),
        })
    }
}
