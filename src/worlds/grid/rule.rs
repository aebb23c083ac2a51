//! A rule of a grid world, once it has been read: `TRIGGER if CONDITIONS: EFFECTS`.

use std::cmp::Ordering;

use super::things::{Thing, Things};
use crate::engine::Compass;

#[derive(Clone, Debug)]
pub struct Rule {
    pub text: String,
    /// The role that it is for, if it names one.
    pub role: Option<usize>,
    pub trigger: Trigger,
    pub conditions: Vec<Condition>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    /// A move runs into something.
    On(Target),
    Do {
        action: String,
        beside: Option<(Reach, Target)>,
    },
    EachStep,
    /// The conditions have just come true.
    When,
    AtStart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Things(Things),
    Floor,
    /// The edge of the map, or a fence.
    Edge,
    Role(usize),
}

/// Which tile an action works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Underfoot,
    Ahead,
}

/// Some things, wherever they lie or only where they share a tile with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    pub things: Things,
    pub on: Option<Things>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Has(u32, Things),
    At(Things),
    Some(Selection),
    Every { things: Things, on: Things },
    Counter { counter: usize, is: Ordering, value: u16 },
    Chance(f32),
    Not(Box<Condition>),
}

/// Tiles to choose among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Things(Things),
    Floor,
    Start,
    /// Any tile that holds no obstacle.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Pass,
    Block,
    Push,
    Take,
    Remove,
    Become(Thing),
    Drop(Things),
    Spend(u32, Things),
    /// Forward, if no way is given.
    Move(Option<Compass>),
    Teleport(Region),
    /// A random way, if none is given.
    Face(Option<Compass>),
    Put(u32, Thing, Region),
    Fill(Region, Thing),
    RemoveEvery(Selection),
    ChangeEvery(Selection, Thing),
    Add(usize, i32),
    Set(usize, u16),
    /// It falls evenly from `first`, before the first step, to `last`, at the step limit.
    Reward {
        first: f32,
        last: f32,
    },
    End,
    Win,
    Lose,
}

impl Effect {
    /// How many things the agent must carry for it.
    pub fn needs(self) -> u32 {
        match self {
            Self::Drop(_) => 1,
            Self::Spend(count, _) => count,
            _ => 0,
        }
    }
}

impl Rule {
    pub fn target(&self) -> Option<Target> {
        match self.trigger {
            Trigger::On(target) | Trigger::Do { beside: Some((_, target)), .. } => Some(target),
            _ => None,
        }
    }

    /// The things that `take`, `push`, `remove` and `become` work on.
    pub fn things(&self) -> Things {
        if let Some(Target::Things(things)) = self.target() { things } else { Things::NONE }
    }

    pub fn does(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    pub fn reward(&self) -> f32 {
        self.effects
            .iter()
            .map(|effect| if let Effect::Reward { first, .. } = effect { *first } else { 0.0 })
            .sum()
    }

    pub fn ends(&self) -> bool {
        [Effect::End, Effect::Win, Effect::Lose].into_iter().any(|effect| self.does(effect))
    }

    /// Whether stepping onto its things ends the episode, whatever the state.
    pub fn always_ends(&self) -> bool {
        self.ends() && self.conditions.is_empty() && matches!(self.trigger, Trigger::On(_))
    }

    /// A reward for staying alive does not make the last step a success.
    pub fn pays_for_time(&self) -> bool {
        self.trigger == Trigger::EachStep && !self.ends()
    }

    pub fn is_goal(&self) -> bool {
        self.does(Effect::Win) || self.does(Effect::End) && self.reward() > 0.0
    }
}
