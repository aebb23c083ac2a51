//! The schemes, on a corridor of three places. Action 1 goes on a place, and from the last it
//! reaches the food; action 0 stays put, except that from the first place it is a short cut to food.

use super::super::system;
use crate::engine::testing::{flags, seat, turn};
use crate::engine::{Basis, Choice, Mind, Mode, Outcome, RuleEdit, RuleId, Seat, Simulation, Why};

const PLACES: [&str; 3] = ["00", "01", "10"];
const FOOD: Outcome = Outcome::ending(1000.0);

fn shown_the_long_way(scheme: &str) -> Box<dyn Mind> {
    let mut mind = system::build(&flags(2)).unwrap();
    for (name, value) in
        [("imitation", scheme), ("wildcards", "0"), ("discount", "0.5"), ("evolution", "none")]
    {
        mind.set(name, value).unwrap();
    }
    for (place, outcome) in PLACES.into_iter().zip([Outcome::ONGOING, Outcome::ONGOING, FOOD]) {
        turn(mind.as_mut(), place, Mode::Exploit, Some(1), outcome);
    }
    mind
}

fn ask(mind: &dyn Mind, place: &str, mode: Mode) -> (usize, Why) {
    turn(dyn_clone::clone_box(mind).as_mut(), place, mode, None, Outcome::ONGOING)
}

/// Has the mind explore, on the first random stream that makes it try this choice.
fn tries(mind: &mut Box<dyn Mind>, place: &str, choice: usize, outcome: Outcome) {
    let attempt = |seed| {
        let mut copy = mind.clone();
        let mut seat = Seat { stream: Simulation::world_stream(seed), outcome, ..seat(place, Mode::Explore) };
        copy.decide(&mut seat);
        copy.learn(&mut seat);
        (seat.action.choice.index() == choice).then_some(copy)
    };
    *mind = (0..100).find_map(attempt).unwrap();
}

fn score(why: &Why, choice: usize) -> f64 {
    why.score(Choice::new(choice)).unwrap()
}

#[test]
fn a_lesson_is_followed_at_once_and_replayed_backwards_into_rules() {
    let mind = shown_the_long_way("follow");
    for (place, worth) in PLACES.into_iter().zip([250.0, 500.0, 1000.0]) {
        let (choice, why) = ask(mind.as_ref(), place, Mode::Frozen);
        assert_eq!((choice, why.basis, score(&why, 1)), (1, Basis::Lesson, worth));
    }
    assert_eq!(mind.rules().unwrap().rows.iter().filter(|row| row.taught).count(), 3);
    assert_eq!(ask(mind.as_ref(), "00", Mode::Explore).1.basis, Basis::Chance);
}

#[test]
fn a_lesson_is_outgrown_by_experience_and_taught_again_by_showing() {
    let mut mind = shown_the_long_way("follow");
    tries(&mut mind, "00", 0, FOOD);
    let (choice, why) = ask(mind.as_ref(), "00", Mode::Frozen);
    assert_eq!(choice, 0);
    assert!(
        why.summary.ends_with("It was shown one (worth 250), but has since earned 1000."),
        "{}",
        why.summary
    );
    turn(mind.as_mut(), "00", Mode::Exploit, Some(1), Outcome::ONGOING);
    assert_eq!(ask(mind.as_ref(), "00", Mode::Frozen).0, 1, "a fresh lesson beats what the rules know");
}

#[test]
fn a_slip_is_repeated_only_as_often_as_it_was_shown_unless_it_is_pinned() {
    let mut mind = shown_the_long_way("follow");
    (0..2).for_each(|_| drop(turn(mind.as_mut(), "01", Mode::Exploit, Some(0), Outcome::ONGOING)));
    let choices =
        |mind: &mut dyn Mind| [(); 3].map(|()| turn(mind, "01", Mode::Frozen, None, Outcome::ONGOING).0);
    assert_eq!(choices(mind.as_mut()), [0, 0, 1]);
    mind.interrupt(0);
    assert_eq!(choices(mind.as_mut()), [0, 0, 1], "being put back is no circle");
    mind.edit_rule(RuleId::Lesson(5), RuleEdit::TogglePin).unwrap();
    turn(mind.as_mut(), "01", Mode::Exploit, Some(1), Outcome::ONGOING);
    assert_eq!(choices(mind.as_mut()), [0, 0, 0]);
}

#[test]
fn guidance_is_imposed_even_while_exploring() {
    let (choice, why) = ask(shown_the_long_way("guidance").as_ref(), "00", Mode::Explore);
    assert_eq!((choice, why.basis), (1, Basis::Lesson));
}

#[test]
fn the_double_schemes_take_the_maximum_or_join_the_match_set() {
    // DoubleCS's own rule is still as covering made it: it expects 10, with a fitness of 0.01. With no
    // mentor model, it has learned 0.5 x 10 from the driver's move.
    let scored = |scheme| score(&ask(shown_the_long_way(scheme).as_ref(), "00", Mode::Frozen).1, 1);
    assert!((scored("off") - 5.0).abs() < 1e-3);
    assert_eq!(scored("double-max"), 250.0);
    assert!((scored("double-join") - (10.0 * 0.01 + 250.0) / 1.01).abs() < 1e-3);
}

#[test]
fn an_implicit_imitator_must_find_the_move_itself() {
    let mut mind = shown_the_long_way("implicit");
    let (_, why) = ask(mind.as_ref(), "00", Mode::Frozen);
    assert_eq!([score(&why, 0), score(&why, 1)], [10.0, 10.0], "it was not told the action");
    tries(&mut mind, "00", 1, Outcome::ONGOING);
    tries(&mut mind, "01", 0, Outcome::CUT_SHORT);
    let (choice, why) = ask(mind.as_ref(), "00", Mode::Frozen);
    assert_eq!((choice, score(&why, 1)), (1, 250.0), "one step of its own links up with the mentor's path");
    tries(&mut mind, "00", 1, Outcome::ending(0.0));
    assert!(
        score(&ask(mind.as_ref(), "00", Mode::Frozen).1, 1) < 250.0,
        "it stops trusting a path that no longer pays"
    );
}
