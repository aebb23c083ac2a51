use proptest::prelude::*;

use super::super::lives::Life;
use super::em::Fit;
use super::gas::{Gas, Growth, Kind};
use super::tables::{Layout, Tables};
use crate::engine::testing::seeded;
use crate::engine::{ActionSpec, Choice, Point, Role, Sense, SenseKind, Stream};

/// Two senses of each level, one reflexive choice and two external ones.
fn layout(decisions: u32) -> Layout {
    let flag = |name: &str| Sense::new(name, SenseKind::Flag);
    let senses = vec![
        crate::bodies::high_level(flag("a")),
        crate::bodies::high_level(flag("b")),
        flag("c"),
        flag("d"),
    ];
    let actions = vec![ActionSpec::reflexive("rest"), ActionSpec::new("left"), ActionSpec::new("right")];
    Layout::new(&Role::new("it", senses, actions), decisions, 2)
}

fn life(length: usize, stream: &mut Stream) -> Life {
    let mut life = Life::default();
    for _ in 0..length {
        let values = [0; 4].map(|_| stream.below(3) as u8);
        let choice = if stream.chance(0.7) { usize::from(values[2]) } else { stream.below(3) };
        life.push(&values, Choice::new(choice), None);
    }
    life
}

/// With attention that is uneven at both levels.
fn uneven(layout: &Layout, stream: &mut Stream) -> Tables {
    let mut tables = Tables::random(layout, stream);
    tables.heed.iter_mut().for_each(|heed| *heed = 0.1 + stream.unit());
    tables.pull.iter_mut().for_each(|pull| *pull = *pull * (0.1 + stream.unit()));
    tables.sum_salience(layout);
    tables
}

/// The chance of one tick's decision and choice, straight from the chapter's equations.
fn chance(tables: &Tables, [before, decision]: [usize; 2], values: &[u8], choice: Choice) -> f64 {
    let rows = |first: usize| [usize::from(values[first]), 3 + usize::from(values[first + 1])];
    let reflex = (choice.index() > 0) as usize;
    let external = choice.index().saturating_sub(1);
    let heed = rows(0).map(|row| tables.heed[row]);
    let high = rows(0).map(|row| {
        tables.heed[row] / (heed[0] + heed[1])
            * tables.next[2 * row + before].0[decision]
            * tables.reflex[2 * row + reflex].0[decision]
    });
    let pull = |row: usize, column: usize| tables.pull[2 * row + column].0[decision];
    let [toward, against] =
        [external, 1 - external].map(|it| rows(2).map(|row| pull(row, it)).iter().sum::<f32>());
    f64::from((high[0] + high[1]) * if reflex == 1 { toward / (toward + against) } else { 1.0 })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn forward_and_backward_agree_with_a_sum_over_every_path(seed: u64, length in 1..7usize, reaction in 0..3usize) {
let layout = layout(2);
let mut stream = Stream::new(seed, 0);
let life = life(length, &mut stream);
let mut fit = Fit::new(&layout, uneven(&layout, &mut stream));
        fit.count(&layout, &life, reaction);
let mut total = 0.0;
let mut moves = [[0.0; 2]; 2];
        for path in 0..2usize << length {
            let step = |tick: usize| [path >> tick & 1, path >> (tick + 1) & 1];
            let sensed = |tick: usize| life.row(tick.saturating_sub(reaction));
            let ticks = (0..length).map(|tick| chance(&fit.tables, step(tick), sensed(tick), life.choices[tick]));
            let whole = 0.5 * ticks.product::<f64>();
            total += whole;
            (0..length).map(step).for_each(|[from, to]| moves[from][to] += whole);
        }
        prop_assert!((fit.log_likelihood - libm::log(total)).abs() < 1e-4);
        for (from, to) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let counted: f32 = fit.counts.next.iter().skip(from).step_by(2).map(|it| it.0[to]).sum();
            prop_assert!((f64::from(counted) - moves[from][to] / total).abs() < 1e-4);
        }
    }

    #[test]
    fn em_never_lowers_the_likelihood(seed: u64, length in 1..60usize, decisions in 1..5u32) {
let layout = layout(decisions);
let mut stream = Stream::new(seed, 0);
        let lives = [life(length, &mut stream), life(9, &mut stream)];
let mut fit = Fit::new(&layout, uneven(&layout, &mut stream));
let mut course = Vec::new();
        for _ in 0..15 {
            lives.iter().for_each(|life| fit.count(&layout, life, 0));
            course.push(fit.log_likelihood);
            fit.maximise(&layout);
        }
        // The margin is the rounding of 32-bit numbers.
        prop_assert!(course.windows(2).all(|pair| pair[1] > pair[0] - 1e-3), "{course:?}");
        prop_assert!(course[14] > course[0]);
    }
}

#[test]
fn a_very_long_life_does_not_underflow() {
    let layout = layout(3);
    let mut stream = Stream::new(1, 0);
    let life = life(50_000, &mut stream);
    let mut fit = Fit::new(&layout, uneven(&layout, &mut stream));
    fit.count(&layout, &life, 0);
    let decisions: f32 = fit.counts.reflex.iter().map(|it| it.sum()).sum();
    assert!((-2.0..-0.5).contains(&(fit.log_likelihood / 50_000.0)), "{}", fit.log_likelihood);
    assert!((decisions / 50_000.0 - 1.0).abs() < 0.01, "{decisions}");
}

#[test]
fn the_stable_gas_settles_on_a_ring_where_the_plain_one_goes_on_growing() {
    let ring = |tick: usize| Point::new(8.0, 0.0).turned(7.0 * tick as f32);
    let grown = |kind| {
        let mut gas = Gas::default();
        let growth = Growth { kind, tolerance: 20.0, drain: 0.05 };
        [0..5000, 5000..10_000].map(|ticks| {
            ticks.for_each(|tick| gas.take(ring(tick), growth));
            assert!((0..360).all(|tick| gas.waypoints().any(|at| (at - ring(tick)).length() < 2.5)));
            gas.waypoints().len()
        })
    };
    let stable = grown(Kind::Stable);
    let plain = grown(Kind::Plain);
    assert!(stable[0] > 10 && stable[1] == stable[0] && plain[1] > plain[0] + 30, "{stable:?} {plain:?}");
}

#[test]
fn attention_lasts_only_if_the_urges_to_change_were_mostly_wrong() {
    use super::attention::yielding;

    // At two in three, the odds just pay for the cost of a wrong change. At four in five they are twice that.
    let found = [0.0, 2.0 / 3.0, 0.8, 1.0].map(yielding);
    assert!(found.iter().zip([0.02, 0.5, 16.0 / 17.0, 1.0]).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
}

#[test]
fn a_tick_is_quiet_while_numbers_only_change_in_amount() {
    let senses = vec![Sense::number("distance", 0.0, 9.0).or_absent(), Sense::flag("light")];
    let role = Role::new("it", senses, ["go", "stop"].map(ActionSpec::new).into());
    let layout = Layout::new(&role, 1, 8);
    let is_quiet =
        |now: [u8; 2]| super::attention::is_quiet(&role, &layout, &[3, 1, 3, 1], &[now, now].concat());
    assert_eq!([[3, 1], [7, 1], [0, 1], [3, 2]].map(is_quiet), [true, true, false, false]);
}
