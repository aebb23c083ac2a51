//! The baseline that every learner should beat: a uniform draw among the role's choices.

use std::sync::Arc;

use crate::engine::{Basis, Choice, Kind, Mind, Payload, Result, Role, Seat, Storage, Stored, capabilities};

pub const KIND: Kind = Kind::new("random", 1);

#[derive(Clone)]
struct Random {
    role: Arc<Role>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Random { role: Arc::new(role.clone()) }))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    payload.parse::<()>().and_then(|()| build(role))
}

impl Mind for Random {
    capabilities!(Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let count = self.role.actions.len();
        seat.action.choose(Choice::new(seat.stream.below(count)));
        if let Some(why) = &mut seat.why {
            let chosen = &self.role.action(seat.action.choice).in_words;
            why.summary = format!("Picks {chosen} at random: all {count} actions are equally likely.");
            why.scores = self.role.choices().map(|choice| (choice, 1.0 / count as f64)).collect();
            why.basis = Basis::Chance;
            why.stage("draw", format!("It ignores its senses and draws one of {count} actions: {chosen}."));
        }
    }
}

impl Storage for Random {
    fn store(&self) -> Result<Stored> {
        KIND.store(&())
    }
}
