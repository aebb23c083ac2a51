//! A mind that waits for a driver: it always takes its role's first action.

use crate::engine::{Choice, Kind, Mind, Payload, Result, Role, Seat, Storage, Stored, capabilities};

pub const KIND: Kind = Kind::new("idle", 1);

#[derive(Clone)]
struct Idle {
    action: String,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Idle { action: role.action(Choice::default()).in_words.clone() }))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    payload.parse::<()>().and_then(|()| build(role))
}

impl Mind for Idle {
    capabilities!(Storage);

    fn decide(&mut self, seat: &mut Seat) {
        seat.action.choose(Choice::default());
        if let Some(why) = &mut seat.why {
            why.summary = format!("Chooses {}, since its mind is idle until someone drives.", self.action);
            why.scores = vec![(Choice::default(), 1.0)];
            why.stage("choice", why.summary.clone());
        }
    }
}

impl Storage for Idle {
    fn store(&self) -> Result<Stored> {
        KIND.store(&())
    }
}
