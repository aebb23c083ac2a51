//! The Boolean multiplexer (Wilson 1987): the address bits pick one of the data bits, and the right
//! answer is that bit. Each tick is an episode of its own, with fresh random bits.

mod drawing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use ruint::aliases::U192;
use serde::{Deserialize, Serialize};

use crate::engine::{
    ActionSpec, AgentId, Body, Choice, Drawing, Error, Judge, Kind, Look, Metric, Metrics, Mind, Mode,
    Outcome, Payload, Point, Reading, Result, Role, Scene, Seat, Sense, SenseKind, Senses, Setting, Storage,
    Stored, Stream, Test, Total, Window, World, WorldSpec, capabilities, low_words,
};
use crate::questions::{IdealRule, RulesHeld};

pub const KIND: Kind = Kind::new("multiplexer", 1);

const REWARD: f32 = 1000.0;
/// Seven address bits make 135 in all. Eight would not fit in a [`Problem`].
const MOST_ADDRESS_BITS: u32 = 7;
const ACCURACY: Metric = Metric::new("accuracy", "share right in the last 1,000 exploit episodes");

/// The size of a multiplexer, by its address bits.
#[derive(Clone, Copy, Debug)]
struct Size(u32);

impl Size {
    fn new(address_bits: u32) -> Result<Self> {
        if (1..=MOST_ADDRESS_BITS).contains(&address_bits) {
            Ok(Self(address_bits))
        } else {
            Err(Error::expected(
                "address_bits",
                format!("a whole number from 1 to {MOST_ADDRESS_BITS}"),
                address_bits,
            ))
        }
    }

    fn data_bits(self) -> u32 {
        1 << self.0
    }

    fn bits(self) -> u32 {
        self.0 + self.data_bits()
    }

    fn draw(self, stream: &mut Stream) -> Problem {
        Problem(U192::from_limbs(stream.thin_words(low_words(self.bits()), 0.5)))
    }

    fn role(self) -> Role {
        let senses = (0..self.bits()).map(|bit| Sense::new(format!("b{bit}"), SenseKind::Flag));
        let answers = ["zero", "one"]
            .map(|name| ActionSpec { in_words: format!("the answer {name}"), ..ActionSpec::new(name) });
        Role::new("solver", senses.collect(), answers.into())
    }

    /// Kovacs's [O]: for each address, value of its data bit and answer, the rule that tests nothing else.
    fn ideal_rules(self) -> Vec<IdealRule> {
        let is = |bit: u32| Test::Among(vec![Reading::Number(bit as f32)]);
        let rule = |number: u32| {
            let address = number >> 2;
            let data = number >> 1 & 1;
            let answer = number & 1;
            let test = |at: u32| match at.checked_sub(self.0) {
                None => is(address >> (self.0 - 1 - at) & 1),
                Some(at) if at == address => is(data),
                Some(_) => Test::Any,
            };
            IdealRule { tests: (0..self.bits()).map(test).collect(), choice: Choice::new(answer as usize) }
        };
        (0..4 * self.data_bits()).map(rule).collect()
    }
}

/// Bit `i` is the sense `bi`.
#[derive(Clone, Copy, Debug)]
struct Problem(U192);

impl Problem {
    fn bit(self, index: u32) -> bool {
        self.0.bit(index as usize)
    }

    fn address(self, size: Size) -> u32 {
        (self.0.as_limbs()[0] as u32).reverse_bits() >> (32 - size.0)
    }

    fn answer(self, size: Size) -> bool {
        self.bit(size.0 + self.address(size))
    }

    fn text(self, size: Size) -> String {
        (0..size.bits()).map(|index| if self.bit(index) { '1' } else { '0' }).collect()
    }

    fn read(text: &str, size: Size) -> Result<Self> {
        let sound = text.len() == size.bits() as usize && text.bytes().all(|bit| matches!(bit, b'0' | b'1'));
        let bits = text.bytes().rev().fold(U192::ZERO, |bits, bit| bits << 1usize | U192::from(bit == b'1'));
        sound
            .then_some(Self(bits))
            .ok_or_else(|| Error::expected("a problem", format!("{} bits", size.bits()), text))
    }
}

#[derive(Clone)]
struct Multiplexer {
    size: Size,
    role: Arc<[Role; 1]>,
    ideal: Arc<[IdealRule]>,
    problem: Problem,
    /// The problem before, and the answer that was given. It is kept only to be drawn.
    last: Option<(Problem, bool)>,
    recent: Window<1000>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    address_bits: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredMultiplexer {
    address_bits: u32,
    problem: String,
    last: Option<(String, bool)>,
    /// A `1` for each right answer and a `0` for each wrong one, oldest first.
    recent: String,
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let size = Size::new(spec.setup::<Setup>()?.address_bits).map_err(|error| spec.setup.locate(error))?;
    let mut world: Box<dyn World> = Box::new(Multiplexer::new(size, size.draw(stream)));
    Setting::apply_all(spec.settings, |name, value| world.set(name, value))?;
    Ok(world)
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let StoredMultiplexer { address_bits, problem, last, recent } = payload.parse()?;
    let size = Size::new(address_bits)?;
    let mark = |mark: char| mark.to_digit(2).ok_or_else(|| Error::expected("recent", "0 or 1", mark));
    Ok(Box::new(Multiplexer {
        last: last.map(|(bits, said)| Problem::read(&bits, size).map(|bits| (bits, said))).transpose()?,
        recent: recent.chars().map(mark).collect::<Result<Vec<_>>>()?.into(),
        ..Multiplexer::new(size, Problem::read(&problem, size)?)
    }))
}

impl Multiplexer {
    fn new(size: Size, problem: Problem) -> Self {
        let role = Arc::new([size.role()]);
        let ideal = size.ideal_rules().into();
        Self { size, role, ideal, problem, last: None, recent: Window::default() }
    }
}

impl World for Multiplexer {
    capabilities!(Drawing, Metrics, Storage, Judge);

    fn roles(&self) -> &[Role] {
        self.role.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "solver".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        for (mut rest, first) in
            self.problem.0.into_limbs().into_iter().zip((0..self.size.bits()).step_by(64))
        {
            senses.readings.extend((first..self.size.bits().min(first + 64)).map(|_| {
                let bit = rest as u8 & 1;
                rest >>= 1;
                Reading::Number(bit.into())
            }));
        }
    }

    fn position(&self, _agent: AgentId) -> Point {
        Point::default()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let seat = &mut seats[0];
        let problem = self.problem;
        let said = seat.action.choice.index() == 1;
        let right = said == problem.answer(self.size);
        seat.outcome = Outcome::ending(if right { REWARD } else { 0.0 });
        if seat.mode != Mode::Explore {
            self.recent.push(right.into());
        }
        self.last = Some((problem, said));
        Ok(())
    }

    fn pace(&self) -> u32 {
        2
    }

    fn notes(&self) -> Vec<String> {
        vec![
            format!(
                "The address picks one of {} data bits; saying that bit pays {REWARD}.",
                self.size.data_bits()
            ),
            format!("The optimal set has {} rules.", self.ideal.len()),
        ]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 1024 * size_of::<u32>()
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.problem = self.size.draw(stream);
        Ok(())
    }
}

impl Drawing for Multiplexer {
    fn looks(&self) -> Vec<Look> {
        drawing::LOOKS.into()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        drawing::scene(self)
    }
}

impl Metrics for Multiplexer {
    fn metrics(&self) -> &[Metric] {
        &[ACCURACY]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        self.recent.mean().filter(|_| name == ACCURACY.name)
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == ACCURACY.name).then(|| self.recent.total())
    }
}

impl Storage for Multiplexer {
    fn store(&self) -> Result<Stored> {
        let stored = StoredMultiplexer {
            address_bits: self.size.0,
            problem: self.problem.text(self.size),
            last: self.last.map(|(problem, said)| (problem.text(self.size), said)),
            recent: self.recent.counts().iter().map(u32::to_string).collect(),
        };
        KIND.store(&stored)
    }
}

impl Judge for Multiplexer {
    fn criterion(&self) -> Metric {
        Metric::new("optimal_rules", "share of the optimal rule set found so far")
    }

    fn judge(&self, mind: &dyn Mind) -> Option<f64> {
        let held = mind.ask(&RulesHeld(Arc::clone(&self.ideal)))?;
        Some(held as f64 / self.ideal.len() as f64)
    }
}
