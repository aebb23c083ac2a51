//! Lessons as people give them: short, with slips, and with corrections that could mean several things.

use super::*;

/// Random senses, except that b0 is mostly 1, and b1 is never 1 without it.
fn skewed(stream: &mut Stream) -> String {
    let state = if stream.chance(0.25) { "00".to_owned() } else { format!("1{}", bits(1, stream)) };
    state + &bits(10, stream)
}

#[test]
fn a_rule_stays_out_of_a_state_in_which_its_choice_was_never_shown() {
    // b1 alone would explain the lesson, and would then hold where b0 is 0 as well.
    let mut mind = pupil(12, "sparse-rules");
    let mut stream = Simulation::world_stream(1);
    for _ in 0..400 {
        let senses = skewed(&mut stream);
        show(mind.as_mut(), &senses, senses.starts_with("11") != stream.chance(0.04));
    }
    mind.review();
    let answers = ["11", "10", "00"].map(|state| says(mind.as_mut(), &format!("{state}0101010101")));
    assert_eq!(answers, [true, false, false]);
}

#[test]
fn a_faultless_mentor_is_followed_where_it_was_seen_once_but_a_sloppy_one_is_not() {
    const RARE: &str = "0111";
    for (slips, is_followed) in [(0.0, true), (0.04, false)] {
        let mut mind = pupil(4, "sparse-rules");
        let mut stream = Simulation::world_stream(1);
        show(mind.as_mut(), RARE, true);
        for _ in 0..400 {
            let senses = bits(3, &mut stream) + "0";
            show(mind.as_mut(), &senses, both(&senses) != stream.chance(slips));
        }
        mind.review();
        assert_eq!(says(mind.as_mut(), RARE), is_followed);
    }
}

/// Four senses are each 1 on a tenth of the ticks, and a correction comes when b1 and b3 are.
fn corrected() -> Box<dyn Mind> {
    let mut mind = pupil(4, "sparse-rules");
    let mut stream = Simulation::world_stream(1);
    for _ in 0..300 {
        let senses: String = (0..4).map(|_| if stream.chance(0.1) { '1' } else { '0' }).collect();
        show(mind.as_mut(), &senses, false);
    }
    mind.review();
    turn(mind.as_mut(), "0000", Mode::Exploit, None, Outcome::ONGOING);
    show(mind.as_mut(), "0101", true);
    mind
}

#[test]
fn each_offer_gives_another_rule_which_a_save_keeps_and_dropping_the_correction_undoes() {
    let offers = corrected().as_rules().unwrap().offers().unwrap().rules;
    assert!(offers.len() > 1, "{offers:?}");
    for (index, offer) in offers.iter().enumerate() {
        let mut mind = corrected();
        mind.as_rules_mut().unwrap().adopt(index).unwrap();
        let mut mind = restored(mind.as_ref(), &flags(4));
        assert!(offer.starts_with(&sentences(mind.as_ref())[0]), "{offer}");
        assert_eq!(mind.as_rules().unwrap().offers(), None);
        assert!(says(mind.as_mut(), "0101"));
        mind.edit_rule(RuleId::Demonstration(2), RuleEdit::Delete).unwrap();
        assert!(!says(mind.as_mut(), "0101"));
    }
    assert!(corrected().as_rules_mut().unwrap().adopt(offers.len()).is_err());
}

/// Shows some moves between two situations, then a wait in a third that lasts so long, and perhaps moves on.
fn shown_a_wait(ticks: usize, moves_on: bool) -> Box<dyn Mind> {
    let mut mind = pupil(2, "sparse-rules");
    ["00", "01", "00", "01"].into_iter().for_each(|senses| show(mind.as_mut(), senses, false));
    (0..=ticks).for_each(|_| show(mind.as_mut(), "11", true));
    if moves_on {
        show(mind.as_mut(), "00", false);
    }
    mind.review();
    mind.interrupt(0);
    mind
}

/// How often it waits, with nothing changing, before it does otherwise.
fn patience(mind: &mut dyn Mind) -> Option<usize> {
    (0..1000).position(|_| !says(mind, "11"))
}

#[test]
fn it_is_stuck_once_it_has_waited_far_longer_than_its_mentor() {
    assert_eq!(patience(shown_a_wait(3, false).as_mut()), Some(100));
    assert_eq!(patience(shown_a_wait(60, true).as_mut()), Some(180));
    let mut mind = shown_a_wait(3, true);
    patience(mind.as_mut());
    let (_, why) = turn(mind.as_mut(), "11", Mode::Frozen, None, Outcome::ONGOING);
    assert!(why.summary.starts_with("Tries zero, because it is stuck: one got it nowhere in 100 ticks"));
}

#[test]
fn one_that_was_taught_to_stand_still_is_not_stuck() {
    assert_eq!(patience(shown_a_wait(100, false).as_mut()), None);
    let mut mind = pupil(2, "sparse-rules");
    (0..3).for_each(|_| show(mind.as_mut(), "11", true));
    mind.review();
    assert_eq!(patience(mind.as_mut()), None);
}
