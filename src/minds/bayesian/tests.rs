use super::lives::Life;
use super::stimuli::{Bins, Origin, Stimuli};
use super::{chameleon, le_hy};
use crate::engine::{ActionSpec, By, Choice, Mind, Reading, Role, Seat, Sense, SenseKind, Stream};

fn role() -> Role {
    let senses = ["cue", "noise"].map(|name| Sense::new(name, SenseKind::Flag));
    Role::new("it", senses.into(), ["zero", "one"].map(ActionSpec::new).into())
}

/// Shows or tests a mind on a cue that is to be copied so many ticks late. Returns how often it was right.
fn copying(mind: &mut dyn Mind, late: usize, by: By, tick: Option<u64>) -> f32 {
    let mut seat = Seat::new(Stream::new(1, 1));
    let mut cues = vec![0; late];
    let mut right = 0.0;
    for _ in 0..1000 {
        let [cue, noise] = [0; 2].map(|_| seat.stream.below(2));
        cues.push(cue);
        seat.senses.readings = [cue, noise].map(|it| Reading::Number(it as f32)).into();
        mind.decide(&mut seat);
        let wanted = Choice::new(cues[cues.len() - 1 - late]);
        right += f32::from(seat.action.choice == wanted) / 1000.0;
        seat.by = by;
        seat.tick = tick;
        seat.action.choice = if by == By::Mind { seat.action.choice } else { wanted };
        mind.learn(&mut seat);
    }
    right
}

#[test]
fn chameleon_finds_the_reaction_time_and_reacts_as_late() {
    for late in [0, 3] {
        let mut mind = chameleon::build(&role()).unwrap();
        copying(&mut *mind, late, By::Driver, None);
        mind.review();
        assert_eq!(mind.metric("reaction"), Some(late as f64));
        assert!(copying(&mut *mind, late, By::Mind, Some(0)) > 0.95);
    }
}

#[test]
fn both_improve_while_they_are_still_being_shown() {
    for mut mind in [chameleon::build(&role()).unwrap(), le_hy::build(&role()).unwrap()] {
        assert!(copying(&mut *mind, 0, By::Mind, Some(0)) < 0.7);
        copying(&mut *mind, 0, By::Human, Some(0));
        assert_eq!(mind.metric("foresight"), Some(1.0));
    }
}

#[test]
fn chameleon_keeps_learning_once_it_has_to_forget() {
    let mut mind = chameleon::build(&role()).unwrap();
    mind.set("memory", "100").unwrap();
    for late in [0, 2, 2, 2, 2, 2] {
        copying(&mut *mind, late, By::Human, Some(0));
    }
    assert_eq!((mind.metric("reaction"), mind.metric("foresight")), (Some(2.0), Some(1.0)));
}

#[test]
fn bins_share_out_the_readings_and_keep_absence_apart() {
    let role = Role::new("it", vec![Sense::number("far", 0.0, 250.0)], vec![ActionSpec::new("wait")]);
    let mut life = Life::default();
    (1..=40).for_each(|code| life.push(&[code], Choice::default(), None));
    let bins = Bins::fitted(&role, 4, [&life].into_iter());
    let stimuli = Stimuli::new(&role, 4, [Origin::Sense(0)]);
    let mut values = Vec::new();
    [0, 1, 10, 11, 30, 31, 251].into_iter().for_each(|code| stimuli.read(&bins, &[code], &[], &mut values));
    assert_eq!(values, [0, 1, 1, 2, 3, 4, 4]);
    assert_eq!(stimuli.list[0].in_words(&role, &bins, 2), "far is 10 to under 20");
}

#[test]
fn a_recording_that_outgrows_the_memory_is_learned_before_it_is_forgotten() {
    let mut mind = chameleon::build(&role()).unwrap();
    mind.set("memory", "1000").unwrap();
    copying(&mut *mind, 3, By::Driver, None);
    assert_eq!(mind.metric("reaction"), None);
    copying(&mut *mind, 0, By::Driver, None);
    assert_eq!(mind.metric("reaction"), Some(3.0), "the first life alone has been learned");
}
