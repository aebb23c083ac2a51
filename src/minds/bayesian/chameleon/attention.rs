//! Attention that lasts.
//!
//! In the chapter every tick's draws are made afresh, so a character turns back whenever another sense wins one.
//! Here, on a *quiet* tick, when nothing has come, gone or switched, it may keep to what it was attending to and
//! doing. How firmly is learned: it asks how often its mentor did change on such a tick when the model would have.

use serde::{Deserialize, Serialize};

use super::super::lives::Life;
use super::super::spread::Spread;
use super::super::stimuli::Origin;
use super::tables::{Layout, Tables};
use crate::engine::{Choice, Role};
use crate::minds::code;

/// It heeds an urge to change that is usually right, and ignores one that is usually wrong. The odds that an
/// urge is right are raised to this power.
const SHARPNESS: i32 = 4;
/// A wrong change costs a tick and another to undo it, where a missed one can be made on the next.
const COST_OF_A_WRONG_CHANGE: f32 = 2.0;
/// It gives way at least this often, so that it cannot be stuck for good.
const LEAST_YIELDING: f32 = 0.02;
/// Before any evidence, so many urges count as having been right.
const PRIOR_URGES: f32 = 5.0;

/// The low-level stimulus that it last attended to, and what it did about it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Held {
    pub stimulus: usize,
    pub choice: Choice,
    /// For how many ticks running it has made that choice.
    pub ticks: u32,
}

/// Whether the low-level senses have changed by no more than their amounts.
pub fn is_quiet(role: &Role, layout: &Layout, before: &[u8], now: &[u8]) -> bool {
    let values = layout.split(before).1.iter().zip(layout.split(now).1);
    layout.low.list.iter().zip(values).all(|(stimulus, (&before, &now))| match stimulus.origin {
        Origin::Sense(sense)
            if code::is_number(&role.senses[sense]) && role.senses[sense].values().is_none() =>
        {
            (before == code::ABSENT) == (now == code::ABSENT)
        }
        Origin::Sense(_) => before == now,
        Origin::Waypoint(_) | Origin::Nothing => true,
    })
}

/// Of the model's urges to change its move on quiet ticks of these lives, the share that the mentor had too.
pub fn urges_borne_out(
    role: &Role,
    layout: &Layout,
    tables: &Tables,
    lives: &[Life],
    reaction: usize,
) -> f32 {
    let mut urges = PRIOR_URGES;
    let mut borne_out = PRIOR_URGES;
    for life in lives {
        let mut belief = Spread::even(layout.decisions);
        let mut last: Option<(&[u8], Choice)> = None;
        for (values, choice) in life.shifted(reaction) {
            if let Some((_, old)) = last.filter(|(before, _)| is_quiet(role, layout, before, values)) {
                let urge = (1.0 - tables.joint(layout, belief, values, old).sum()).max(0.0);
                urges += urge;
                borne_out += urge * f32::from(choice != old);
            }
            belief = tables.joint(layout, belief, values, choice).normalised();
            last = Some((values, choice));
        }
    }
    borne_out / urges
}

/// The chance that it gives way to an urge to change on a quiet tick.
pub fn yielding(borne_out: f32) -> f32 {
    let [right, wrong] = [borne_out, COST_OF_A_WRONG_CHANGE * (1.0 - borne_out)]
        .map(|share| (0..SHARPNESS).map(|_| share).product::<f32>());
    (right / (right + wrong)).max(LEAST_YIELDING)
}
