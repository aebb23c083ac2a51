//! Readings as bytes, for the minds that keep many decisions and count over them.
//!
//! 0 is an absent sense. A flag is 1 or 2, a symbol is one more than its position, and a number runs from
//! 1 to 251 over its range. A measurement is one more than its bin, so it may stop short of 251.

use crate::engine::{Reading, Role, Scale, Sense, SenseKind, Test};

pub const ABSENT: u8 = 0;
const STEPS: f32 = 250.0;
pub const HIGHEST: u8 = 251;

pub fn is_number(sense: &Sense) -> bool {
    matches!(sense.kind, SenseKind::Number { .. })
}

/// The highest code that a sense's readings can have.
pub fn highest(sense: &Sense) -> u8 {
    match (&sense.kind, &sense.scale) {
        (_, Scale::Ranked(cuts)) => cuts.bins() as u8,
        (SenseKind::Number { .. }, _) => HIGHEST,
        _ => sense.values().unwrap_or(0).min(HIGHEST.into()) as u8,
    }
}

#[inline]
pub fn of(sense: &Sense, reading: Reading) -> u8 {
    match (reading, &sense.kind) {
        (Reading::Absent, _) => ABSENT,
        (Reading::Symbol(index), _) => index.min(u16::from(HIGHEST) - 1) as u8 + 1,
        (Reading::Number(value), SenseKind::Number { low, high }) => match &sense.scale {
            Scale::Ranked(cuts) => cuts.bin(value) as u8 + 1,
            _ => (((value - low) / (high - low)).clamp(0.0, 1.0) * STEPS + 0.5) as u8 + 1,
        },
        (Reading::Number(flag), _) => 1 + u8::from(flag != 0.0),
    }
}

/// Replaces `codes` with one for each of the role's senses.
pub fn fill(codes: &mut Vec<u8>, role: &Role, readings: &[Reading]) {
    codes.clear();
    codes.extend(role.senses.iter().zip(readings).map(|(sense, &reading)| of(sense, reading)));
    codes.resize(role.senses.len(), ABSENT);
}

/// The number that a code stands for. Half a code more or less is where it meets its neighbour.
pub fn number(sense: &Sense, code: f32) -> f32 {
    match (&sense.kind, &sense.scale) {
        (&SenseKind::Number { low, high }, Scale::Ranked(cuts)) => {
            let start = |code: f32| cuts.start((code - 1.0) as usize).clamp(low, high);
            let next = (code + 0.5).ceil();
            if code.fract() == 0.0 { start(code).midpoint(start(next)) } else { start(next) }
        }
        (SenseKind::Number { low, high }, _) => low + (high - low) * (code - 1.0) / STEPS,
        _ => code - 1.0,
    }
}

pub fn reading(sense: &Sense, code: u8) -> Reading {
    match sense.kind {
        _ if code == ABSENT => Reading::Absent,
        SenseKind::Symbols(_) => Reading::Symbol(u16::from(code) - 1),
        _ => Reading::Number(number(sense, code.into())),
    }
}

/// A number falls in one of so many even bins, counted from 1. Any other code stays as it is.
#[inline]
pub fn bin(sense: &Sense, code: u8, bins: u8) -> u8 {
    if is_number(sense) && code != ABSENT {
        (u16::from(code.min(highest(sense)) - 1) * u16::from(bins) / u16::from(highest(sense))) as u8 + 1
    } else {
        code
    }
}

/// The test that passes the readings whose codes are from `low` to `high`.
pub fn test(sense: &Sense, low: u8, high: u8) -> Test {
    if !is_number(sense) {
        return Test::of(sense, |reading| (low..=high).contains(&of(sense, reading)));
    }
    let edge = |code: u8, half: f32| number(sense, f32::from(code) + half);
    let below = f32::NEG_INFINITY;
    let above = f32::INFINITY;
    match (low, high) {
        (_, ABSENT) => Test::Among(vec![Reading::Absent]),
        (ABSENT, _) if high >= highest(sense) => Test::Any,
        (ABSENT, _) => Test::Not(Box::new(Test::Between { low: edge(high, 0.5), high: above })),
        _ => Test::Between {
            low: if low == 1 { below } else { edge(low, -0.5) },
            high: if high >= highest(sense) { above } else { edge(high, 0.5).next_down() },
        },
    }
}
