mod bodies;
mod lessons;

use super::*;
use crate::engine::testing::{flags, turn};
use crate::engine::{Excerpt, Mode, Outcome, Payload, Simulation, Stream};

fn pupil(senses: usize, method: &str) -> Box<dyn Mind> {
    let mut mind = build(&flags(senses)).unwrap();
    mind.set("method", method).unwrap();
    mind
}

fn restored(mind: &dyn Mind, role: &Role) -> Box<dyn Mind> {
    let stored = mind.store().unwrap();
    restore(role, Payload { text: Excerpt::new(&stored.payload), version: 1 }).unwrap()
}

fn bits(count: usize, stream: &mut Stream) -> String {
    (0..count).map(|_| if stream.chance(0.5) { '1' } else { '0' }).collect()
}

fn show(mind: &mut dyn Mind, senses: &str, choice: bool) {
    turn(mind, senses, Mode::Exploit, Some(choice.into()), Outcome::ONGOING);
}

/// A demonstration on random senses.
fn teach(mind: &mut dyn Mind, senses: usize, ticks: usize, mut mentor: impl FnMut(&str) -> bool) {
    let mut stream = Simulation::world_stream(ticks as u64);
    for _ in 0..ticks {
        let senses = bits(senses, &mut stream);
        show(mind, &senses, mentor(&senses));
    }
    mind.review();
}

fn says(mind: &mut dyn Mind, senses: &str) -> bool {
    turn(mind, senses, Mode::Frozen, None, Outcome::ONGOING).0 == 1
}

fn sentences(mind: &dyn Mind) -> Vec<String> {
    let rows = mind.rules().unwrap().rows.into_iter();
    rows.map(|row| row.condition.split(':').next().unwrap().to_owned()).collect()
}

fn both(senses: &str) -> bool {
    senses.starts_with("10")
}

#[test]
fn two_senses_in_thirty_are_found_through_slips() {
    let mut mind = pupil(30, "sparse-rules");
    let mut stream = Simulation::world_stream(1);
    teach(mind.as_mut(), 30, 2000, |senses| both(senses) != stream.chance(0.05));
    let mut rule: Vec<_> = sentences(mind.as_ref()).concat().split([' ']).map(String::from).collect();
    rule.retain(|word| word.starts_with('b'));
    rule.sort();
    assert_eq!((rule, mind.metric("rules")), (vec!["b0".to_owned(), "b1".to_owned()], Some(2.0)));
}

#[test]
fn a_late_mentor_is_imitated_on_time() {
    let mut mind = pupil(6, "sparse-rules");
    let mut stream = Simulation::world_stream(1);
    let mut seen = vec!["000000".to_owned(); 3];
    for tick in 0..1500 {
        seen.push(if stream.chance(0.15) { bits(6, &mut stream) } else { seen[tick + 2].clone() });
        show(mind.as_mut(), &seen[tick + 3], both(&seen[tick]));
    }
    mind.review();
    assert!(
        (0..64)
            .map(|number| format!("{number:06b}"))
            .all(|senses| says(mind.as_mut(), &senses) == both(&senses))
    );
    assert_eq!(mind.metric("rules"), Some(2.0));
}

#[test]
fn rules_and_trees_learn_the_six_bit_multiplexer() {
    let answer =
        |senses: &str| senses.as_bytes()[2 + usize::from_str_radix(&senses[..2], 2).unwrap()] == b'1';
    for method in ["sparse-rules", "decision-tree"] {
        let mut mind = pupil(6, method);
        teach(mind.as_mut(), 6, 1500, answer);
        assert!(
            (0..64).map(|number| format!("{number:06b}")).all(|it| says(mind.as_mut(), &it) == answer(&it)),
            "{method}"
        );
    }
}

#[test]
fn id3_splits_first_on_the_sense_that_tells_most() {
    let mut mind = pupil(2, "decision-tree");
    // b1 leaves 2.75 bits in doubt over the seven examples, and b0 leaves 4.
    for (senses, choice) in [
        ("00", false),
        ("00", false),
        ("10", false),
        ("10", false),
        ("01", false),
        ("11", true),
        ("11", true),
    ] {
        show(mind.as_mut(), senses, choice);
    }
    mind.review();
    assert_eq!(
        sentences(mind.as_ref()),
        ["zero when b1 is 0", "zero when b1 is 1 and b0 is 0", "one when b1 is 1 and b0 is 1"]
    );
}

#[test]
fn a_short_lesson_is_followed_move_for_move() {
    let mut mind = pupil(4, "sparse-rules");
    let moves = [("0000", true), ("0001", false), ("0110", false), ("1110", true), ("1011", false)];
    moves.iter().for_each(|&(senses, choice)| show(mind.as_mut(), senses, choice));
    mind.review();
    assert_eq!(moves.map(|(senses, _)| says(mind.as_mut(), senses)), moves.map(|(_, choice)| choice));
}

#[test]
fn one_correction_outweighs_an_old_habit_until_it_is_dropped() {
    let mut mind = pupil(8, "sparse-rules");
    let moment = "01101001";
    teach(mind.as_mut(), 8, 3000, both);
    assert_eq!(turn(mind.as_mut(), "00000000", Mode::Exploit, None, Outcome::ONGOING).0, 0);
    show(mind.as_mut(), moment, true);
    assert_eq!(
        [moment, "10010110", "00010110"].map(|senses| says(mind.as_mut(), senses)),
        [true, true, false]
    );
    mind.edit_rule(RuleId::Demonstration(2), RuleEdit::Delete).unwrap();
    assert!(!says(mind.as_mut(), moment));
}

#[test]
fn the_blend_is_the_share_of_disagreements_that_go_to_the_second_mentor() {
    let mut mind = pupil(2, "sparse-rules");
    teach(mind.as_mut(), 2, 200, |_| false);
    mind.set("mentor", "b").unwrap();
    teach(mind.as_mut(), 2, 200, both);
    mind.set("blend", "0.3").unwrap();
    let mut seat = crate::engine::testing::seat("00", Mode::Frozen);
    let mut decide = |senses: &str| {
        seat.senses = crate::engine::testing::seat(senses, Mode::Frozen).senses;
        mind.decide(&mut seat);
        mind.learn(&mut seat);
        seat.action.choice.index()
    };
    let runs: Vec<_> = (0..1000).map(|_| ["00", "10", "10"].map(&mut decide)).collect();
    assert!(runs.iter().all(|run| run[0] == 0 && run[1] == run[2]));
    assert!(runs.iter().filter(|run| run[1] == 1).count().abs_diff(300) < 50);
}

#[test]
fn reward_changes_what_it_does_only_with_independence_and_never_the_lesson() {
    let mut mind = pupil(2, "sparse-rules");
    teach(mind.as_mut(), 2, 200, both);
    let taught = sentences(mind.as_ref());
    (0..20).for_each(|_| _ = turn(mind.as_mut(), "10", Mode::Exploit, None, Outcome::ending(-100.0)));
    assert!(says(mind.as_mut(), "10"));
    mind.set("independence", "0.8").unwrap();
    assert!(!says(mind.as_mut(), "10"));
    assert_eq!(sentences(mind.as_ref()), taught);
}

#[test]
fn in_replay_a_rule_that_leads_to_harm_loses_its_strength_and_goes() {
    let mut mind = pupil(2, "version-space");
    [("00", false), ("11", true)]
        .into_iter()
        .for_each(|(senses, choice)| show(mind.as_mut(), senses, choice));
    mind.set("learning_rate", "0.2").unwrap();
    let strengths = |mind: &dyn Mind| {
        mind.rules().unwrap().rows.iter().map(|row| row.numbers[1].round()).collect::<Vec<_>>()
    };
    turn(mind.as_mut(), "11", Mode::Exploit, None, Outcome::ending(-1000.0));
    // It pays a fifth of its 500, and takes a fifth of the harm.
    assert_eq!(strengths(mind.as_ref()), [500.0, 200.0]);
    turn(mind.as_mut(), "11", Mode::Exploit, None, Outcome::ending(-1000.0));
    assert_eq!(strengths(mind.as_ref()), [500.0]);
}

#[test]
fn it_says_so_when_a_sense_has_a_value_that_it_was_never_shown() {
    let mut mind = pupil(2, "sparse-rules");
    ["00", "10"].into_iter().for_each(|senses| show(mind.as_mut(), senses, true));
    let mut summary = |senses| turn(mind.as_mut(), senses, Mode::Frozen, None, Outcome::ONGOING).1.summary;
    assert!(!summary("10").contains("new"));
    assert!(summary("01").ends_with("This is new to it: b1 is 1."));
}
