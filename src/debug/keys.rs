//! What a driver's keys ask for in real time.
//!
//! Terminals report no key release, and held keys pile up, so a move is made on every tick until another replaces it.
//! A choice for another part of the body, such as a destination, is made once, together with that move.

use crate::engine::{Action, Error, Result, Role};

#[derive(Clone, Debug, Default)]
pub struct Keys {
    held: Option<Action>,
    once: Option<Action>,
}

/// What `:wait` does where there is no red light: the body's own action of that name.
pub fn waiting_action(role: &Role) -> Result<Action> {
    let refusal = "there is no red light to wait at on this tile, and this body has no `wait` action";
    role.choice("wait").map(Action::from).map_err(|_| Error::new(refusal))
}

impl Keys {
    pub fn is_empty(&self) -> bool {
        self.held.is_none()
    }

    pub fn press(&mut self, action: Action, role: &Role) {
        let channel = |action: &Action| role.action(action.choice).channel;
        if channel(&action) != 0 && self.held.as_ref().is_some_and(|held| channel(held) == 0) {
            self.once = Some(action);
        } else {
            // A choice that no tick has made yet must not be lost to the key after it.
            let is_pending = |held: &Action| channel(held) != 0 && channel(&action) == 0;
            self.once = self.held.take().filter(is_pending).or(self.once.take());
            self.held = Some(action);
        }
    }

    /// The action for the next tick. There is none before the first key.
    pub fn next_action(&mut self) -> Option<Action> {
        let held = self.held.clone()?;
        Some(match self.once.take() {
            Some(once) => Action { also: vec![held.choice], ..once },
            None => held,
        })
    }
}
