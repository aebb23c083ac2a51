//! What an agent does on one tick.

use serde::{Deserialize, Serialize};

use super::{Choice, Role, SightingId, figure};

/// A named choice, and whatever refines it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// The named choice, or the nearest one to `controls`.
    pub choice: Choice,
    /// A value for each of the role's controls, or nothing if the choice says it all.
    pub controls: Vec<f32>,
    /// The thing that the action is aimed at.
    pub target: Option<SightingId>,
    /// Choices made at the same time on the role's other channels.
    pub also: Vec<Choice>,
}

impl Action {
    /// Makes this a plain named choice.
    #[inline]
    pub fn choose(&mut self, choice: Choice) {
        self.choice = choice;
        self.controls.clear();
        self.target = None;
        self.also.clear();
    }

    /// Sets the role's controls, each kept within its range.
    pub fn steer(&mut self, role: &Role, values: &[f32]) {
        self.choose(Choice::default());
        self.controls.extend(values.iter().take(role.controls.len()));
        self.settle(role);
    }

    /// Keeps each control within its range, and names the nearest choice. For a role with no controls,
    /// the values stand for its choices, and the first of the highest is taken.
    #[inline]
    pub(crate) fn settle(&mut self, role: &Role) {
        if role.controls.is_empty() {
            let best = self.controls.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1));
            return self.choose(Choice::new(best.map_or(0, |(index, _)| index)));
        }
        self.controls
            .iter_mut()
            .zip(&role.controls)
            .for_each(|(value, c)| *value = value.max(c.low).min(c.high));
        self.choice = role.nearest(&self.controls);
    }

    /// Whether the role has every choice and control that this action uses.
    pub(crate) fn fits(&self, role: &Role) -> bool {
        self.has_choices_of(role) && [0, role.controls.len()].contains(&self.controls.len())
    }

    /// The same for an action from a caller, whose controls must be numbers too.
    #[inline]
    pub(crate) fn is_sound_for(&self, role: &Role) -> bool {
        self.fits(role) && self.controls.iter().all(|value| value.is_finite())
    }

    #[inline]
    pub(crate) fn has_choices_of(&self, role: &Role) -> bool {
        self.also.iter().chain([&self.choice]).all(|choice| choice.index() < role.actions.len())
    }
}

impl Role {
    /// The values of the controls that an action sets, or else its choice in words.
    pub(crate) fn spelled_out(&self, action: &Action) -> String {
        let set = self.controls.iter().zip(&action.controls);
        let set: Vec<String> =
            set.map(|(control, value)| format!("{} {}", control.name, figure((*value).into()))).collect();
        match self.actions.get(action.choice.index()) {
            Some(choice) if set.is_empty() => choice.in_words.clone(),
            _ => set.join(", "),
        }
    }

    /// The values of the controls that an action sets, or that its choice stands for.
    #[inline]
    pub(crate) fn controls_of<'a>(&'a self, action: &'a Action) -> &'a [f32] {
        if action.controls.is_empty() { &self.action(action.choice).controls } else { &action.controls }
    }
}

impl From<Choice> for Action {
    fn from(choice: Choice) -> Self {
        Self { choice, ..Self::default() }
    }
}
