use super::coding::Coding;
use super::*;
use crate::engine::testing::{flags, seat, turn};
use crate::engine::{ActionSpec, Outcome, Sense, Shape};

/// Three doors, each with a flag that says whether there is gold behind it.
fn doors() -> Role {
    let names = ["a", "b", "c"];
    Role::new(
        "doors",
        names.map(|it| Sense::flag(format!("{it}.gold"))).into(),
        names.map(ActionSpec::new).into(),
    )
}

fn favourite(mind: &dyn Mind, flags: &str) -> Option<usize> {
    mind.prefers(0, &seat(flags, Mode::Frozen).senses).map(Choice::index)
}

#[test]
fn a_number_is_shared_between_the_knots_on_either_side() {
    // From 0 to 64 the knots are 0, 1, 2, 4, 8, 16 and so on by 8. Feature 0 is "absent".
    let coding = Coding::of(&Sense::number("x", 0.0, 64.0));
    let active = |reading| coding.active(reading).collect::<Vec<_>>();
    assert_eq!(coding.features(), 13);
    assert_eq!(active(Reading::Number(5.0)), [(4, 0.75), (5, 0.25)]);
    assert_eq!(active(Reading::Number(2.0)), [(3, 1.0)]);
    assert_eq!([-3.0, 64.0, 99.0].map(|it| active(Reading::Number(it))[0]), [(1, 1.0), (12, 1.0), (12, 1.0)]);
    assert_eq!(active(Reading::Absent), [(0, 1.0)]);
}

#[test]
fn what_is_shown_for_one_way_holds_for_the_others_only_by_symmetry() {
    for (symmetry, wanted) in [("true", 2), ("false", 1)] {
        let mut mind = build(&doors()).unwrap();
        mind.set("symmetry", symmetry).unwrap();
        for (flags, shown) in [("100", 0), ("010", 1), ("010", 1)] {
            turn(mind.as_mut(), flags, Mode::Exploit, Some(shown), Outcome::ending(0.0));
        }
        mind.review();
        assert_eq!(["100", "010", "001"].map(|it| favourite(mind.as_ref(), it)), [0, 1, wanted].map(Some));
    }
}

#[test]
fn a_reward_two_steps_later_is_credited_whatever_its_size() {
    for prize in [0.001, 1000.0] {
        let mut mind = build(&flags(2)).unwrap();
        let mut seat = seat("00", Mode::Explore);
        for _ in 0..300 {
            // The first move must be `one` and the second `zero`.
            let mut is_right = true;
            for (step, wanted) in [1, 0].into_iter().enumerate() {
                seat.senses.readings = [step == 1, is_right].map(|flag| Reading::Number(flag.into())).into();
                mind.decide(&mut seat);
                is_right &= seat.action.choice.index() == wanted;
                seat.outcome = [Outcome::ONGOING, Outcome::ending(prize * f32::from(is_right))][step];
                mind.learn(&mut seat);
            }
        }
        assert_eq!(["01", "11"].map(|it| favourite(mind.as_ref(), it)), [Some(1), Some(0)], "{prize}");
    }
}

#[test]
fn the_shares_add_up_to_the_lead_and_the_greatest_is_named() {
    let mut mind = build(&doors()).unwrap();
    for (flags, shown) in [("100", 0), ("010", 1), ("001", 2)] {
        turn(mind.as_mut(), flags, Mode::Exploit, Some(shown), Outcome::ending(0.0));
    }
    mind.review();
    let (choice, why) = turn(mind.as_mut(), "010", Mode::Frozen, None, Outcome::ONGOING);
    let Some(Shape::Table(shares)) = &why.stages[0].evidence else { panic!("{why:?}") };
    let lead = libm::log(why.scores[choice].1 / why.top_score(Some(Choice::new(choice))).unwrap().1);
    assert!((shares.rows.iter().map(|row| row.numbers[0]).sum::<f64>() - lead).abs() < 1e-4);
    assert!(lead > 1.0 && why.summary.contains("because b.gold is 1 and"), "{}", why.summary);
    assert_eq!((choice, why.mattered[0]), (1, 1));
}
