use super::*;
use crate::engine::Outcome;
use crate::engine::testing::{flags, seat};

fn sense(seat: &mut Seat, view: &str) {
    seat.senses = crate::engine::testing::seat(view, seat.mode).senses;
}

/// A cue, then a corridor of three ticks that all look alike, then a fork. Only the action of the cue pays there.
/// Returns the reward.
fn t_maze(mind: &mut dyn Mind, seat: &mut Seat, cue: usize) -> f32 {
    for view in [["100", "010"][cue], "000", "000", "000", "001"] {
        sense(seat, view);
        mind.decide(seat);
        let reward = f32::from(seat.action.choice.index() == cue);
        seat.outcome = if view == "001" { Outcome::ending(reward) } else { Outcome::ONGOING };
        mind.learn(seat);
    }
    seat.outcome.reward
}

fn trained(longest: &str) -> (Box<dyn Mind>, Seat) {
    let mut mind = build(&flags(3)).unwrap();
    mind.set("longest", longest).unwrap();
    let mut seat = Seat { why: None, ..seat("000", Mode::Explore) };
    for _ in 0..1500 {
        let cue = seat.stream.below(2);
        t_maze(mind.as_mut(), &mut seat, cue);
    }
    (mind, Seat { mode: Mode::Frozen, ..seat })
}

#[test]
fn it_looks_back_just_as_far_as_the_cue() {
    let (mut mind, mut seat) = trained("8");
    for cue in [0, 1, 1, 0, 0, 1] {
        assert_eq!(t_maze(mind.as_mut(), &mut seat, cue), 1.0);
        assert_eq!(mind.probe(0, "remembered"), Some(4.0));
    }
}

#[test]
fn with_too_short_a_memory_it_can_only_guess() {
    let (mut mind, mut seat) = trained("0");
    let won: f32 = (0..100).map(|episode| t_maze(mind.as_mut(), &mut seat, episode % 2)).sum();
    assert_eq!(won, 50.0);
}

#[test]
fn it_remembers_nothing_where_the_past_is_noise() {
    let mut mind = build(&flags(2)).unwrap();
    let mut seat = Seat { why: None, ..seat("00", Mode::Explore) };
    for _ in 0..20_000 {
        let view = ["00", "01", "10", "11"][seat.stream.below(4)];
        sense(&mut seat, view);
        mind.decide(&mut seat);
        mind.learn(&mut seat);
    }
    assert_eq!(mind.metric("contexts"), Some(4.0));
}

#[test]
fn a_shown_way_is_valued_by_its_discounted_reward() {
    let mut mind = build(&flags(2)).unwrap();
    mind.set("caution", "0").unwrap();
    mind.set("discount", "0.5").unwrap();
    let turn = crate::engine::testing::turn;
    for (view, shown, outcome) in
        [("00", 1, Outcome::earning(1.0)), ("01", 0, Outcome::ONGOING), ("10", 1, Outcome::ending(8.0))]
    {
        turn(mind.as_mut(), view, Mode::Exploit, Some(shown), outcome);
    }
    mind.review();
    let (choice, why) = turn(mind.as_mut(), "00", Mode::Exploit, None, Outcome::ONGOING);
    assert_eq!((choice, why.scores), (1, vec![(Choice::new(1), 1.0 + 0.25 * 8.0)]));
}

#[test]
fn old_steps_and_their_views_are_forgotten() {
    let mut mind = History::new(&flags(12), HistoryParams { capacity: 100, ..HistoryParams::default() });
    let mut seat = Seat { why: None, ..seat("", Mode::Explore) };
    for tick in 0..3000 {
        sense(&mut seat, &format!("{tick:012b}"));
        mind.decide(&mut seat);
        mind.learn(&mut seat);
    }
    assert!(mind.log.len() < 115 && mind.log.views.len() == mind.log.len());
    let last = mind.log.recent.last().unwrap().view;
    assert_eq!(mind.log.views.get(last), views::view(&mind.role, 8, &seat.senses.readings));
}

#[test]
fn doubt_never_makes_a_loop_of_costs_worse_than_paying_them_for_ever() {
    let mut mind = build(&flags(1)).unwrap();
    mind.set("discount", "0.9").unwrap();
    let turn = crate::engine::testing::turn;
    for view in ["0", "1", "0"] {
        turn(mind.as_mut(), view, Mode::Exploit, Some(0), Outcome::earning(-1.0));
    }
    mind.interrupt(0);
    mind.review();
    let (_, why) = turn(mind.as_mut(), "0", Mode::Frozen, None, Outcome::ONGOING);
    assert!((why.scores[0].1 + 10.0).abs() < 0.01, "{:?}", why.scores);
}
