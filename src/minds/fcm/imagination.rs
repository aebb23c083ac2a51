//! Choosing a strategy by simulating each in an imaginary world (Parenthoën, section II). The agent runs
//! on its own maps there, and each of the others on what it believes of them.

use super::bank::Bank;
use super::design::{Design, Wired};
use super::learning::FcmParams;
use super::observer::Observer;
use crate::bodies::{Imagination, Scratch};
use crate::engine::{AgentId, Future, Seat, Stream};

/// A path keeps at most about this many points.
const POINTS: u32 = 30;

/// One map, and the imagined agents that run on it.
#[derive(Clone)]
struct Part<'a> {
    wired: &'a Wired,
    bank: Bank,
    /// For each of the others, whether it does.
    runs: Vec<bool>,
}

fn cast<'a>(design: &'a Design, params: &FcmParams, observer: &Observer, scratch: &Scratch) -> Vec<Part<'a>> {
    let Some((_, prototypes, assumed)) = &design.imagined else { return Vec::new() };
    let part = |(prototype, wired): (Option<usize>, &'a Wired)| {
        let map = &*wired.map;
        let mut bank = Bank::new(&wired.map);
        bank.grow(map, scratch.others.len());
        let usual = map.weights_at(params.prior);
        let runs = scratch.others.iter().enumerate().map(|(member, &id)| {
            let belief = observer.belief(id).filter(|belief| Some(belief.prototype) == prototype);
            bank.weights_mut(map, member).copy_from_slice(belief.map_or(&usual, |belief| &belief.weights));
            prototype.is_none() || belief.is_some()
        });
        Part { wired, runs: runs.collect(), bank }
    };
    (0..).map(Some).zip(prototypes).chain(assumed.iter().map(|wired| (None, wired))).map(part).collect()
}

/// The future under each strategy, scored by the reward that it earns. Each has the same luck.
pub fn imagine(
    design: &Design,
    params: &FcmParams,
    observer: &Observer,
    own: &[Bank],
    seat: &mut Seat,
) -> Vec<Future> {
    let mut stream = Stream::new(seat.stream.below_u64(u64::MAX), 0);
    let scratch =
        Imagination::of(&design.role).and_then(|imagination| (imagination.build)(&seat.senses, &mut stream));
    let Some((scratch, (other, ..))) = scratch.zip(design.imagined.as_ref()) else { return Vec::new() };
    let parts = cast(design, params, observer, &scratch);
    let future = |(strategy, name): (usize, &String)| {
        let mut scratch = scratch.clone();
        let mut parts = parts.clone();
        let mut stream = stream.clone();
        let mut own: Vec<Bank> =
            own.iter().zip(&design.maps).map(|(bank, wired)| bank.only(&wired.map, seat.member)).collect();
        let mut seats = scratch.seats(&stream);
        let mut score = 0.0;
        let mut path = Vec::new();
        seats[0].action.controls = vec![0.0; design.role.controls.len()];
        seats[scratch.first_other..]
            .iter_mut()
            .for_each(|seat| seat.action.controls = vec![0.0; other.controls.len()]);
        for tick in 1..=params.horizon {
            scratch.perceive(&mut seats);
            for (bank, wired) in own.iter_mut().zip(&design.maps) {
                bank.step(&wired.map, &wired.wirings[strategy], &mut [&mut seats[0]]);
            }
            for Part { wired, bank, runs } in &mut parts {
                let mut others: Vec<&mut Seat> =
                    seats[scratch.first_other..].iter_mut().filter(|seat| runs[seat.member]).collect();
                bank.step(&wired.map, &wired.wirings[0], &mut others);
            }
            if scratch.world.step(&mut seats, &mut stream).is_err() {
                break;
            }
            score += seats[0].outcome.reward;
            path.extend(
                tick.is_multiple_of(params.horizon.div_ceil(POINTS))
                    .then(|| scratch.world.position(AgentId(0))),
            );
        }
        let others =
            (scratch.first_other..seats.len()).map(|agent| scratch.world.position(AgentId(agent))).collect();
        Future { name: name.clone(), score, path, others, chosen: false }
    };
    design.strategies.iter().enumerate().map(future).collect()
}
