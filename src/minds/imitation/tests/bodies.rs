//! Bodies with controls, and bodies whose ways are alike.

use super::*;
use crate::engine::testing::Line;
use crate::engine::{Action, ActionSpec, By, Compass, Control, Point, Reading, Sense};

const METHODS: [&str; 3] = ["sparse-rules", "decision-tree", "version-space"];

fn pupil_for(role: &Role, method: &str) -> Box<dyn Mind> {
    let mut mind = build(role).unwrap();
    mind.set("method", method).unwrap();
    mind
}

/// The pupil's action on these readings. If a mentor's is given, it learns from that.
fn act(mind: &mut dyn Mind, readings: &[f32], mentors: Option<Action>) -> Action {
    let mut seat = Seat::new(Simulation::world_stream(0));
    seat.senses = Senses::of(readings.iter().copied().map(Reading::Number));
    mind.decide(&mut seat);
    let own = seat.action.clone();
    if let Some(action) = mentors {
        seat.action = action;
        seat.by = By::Driver;
        mind.learn(&mut seat);
    }
    own
}

fn steered(role: &Role, values: &[f32]) -> Option<Action> {
    let mut action = Action::default();
    action.steer(role, values);
    Some(action)
}

fn turner() -> Role {
    let facing = ["facing.x", "facing.y"].map(|name| Sense::number(name, -1.0, 1.0));
    let toward =
        |way: Compass| ActionSpec { controls: vec![way.unit().x, way.unit().y], ..ActionSpec::toward(way) };
    let controls = ["heading.x", "heading.y"].map(|name| Control::new(name, -1.0, 1.0));
    Role::new(
        "turner",
        [Sense::flag("wall")].into_iter().chain(facing).collect(),
        Compass::ALL.map(toward).into(),
    )
    .with_controls(controls.into())
}

#[test]
fn a_turn_that_was_shown_facing_east_holds_facing_south_and_in_a_save() {
    let role = turner();
    for method in ["sparse-rules", "decision-tree"] {
        let mut mind = pupil_for(&role, method);
        for _ in 0..100 {
            // By a named move, straight on; and by the controls, 30 degrees to the right.
            act(mind.as_mut(), &[0.0, 1.0, 0.0], Some(role.choice("e").unwrap().into()));
            act(mind.as_mut(), &[1.0, 1.0, 0.0], steered(&role, &[0.866, 0.5]));
        }
        mind.review();
        let mut mind = restored(mind.as_ref(), &role);
        for (wall, wanted) in [(0.0, Point::new(0.0, 1.0)), (1.0, Point::new(-0.5, 0.866))] {
            let controls = act(mind.as_mut(), &[wall, 0.0, 1.0], None).controls;
            assert!(
                (Point::new(controls[0], controls[1]) - wanted).length() < 1e-3,
                "{method}: {controls:?}"
            );
        }
    }
}

#[test]
fn a_control_is_learned_between_its_named_choices() {
    let role = Line::role("chaser");
    for method in METHODS {
        let mut mind = pupil_for(&role, method);
        for _ in 0..100 {
            act(mind.as_mut(), &[0.0, 0.0], steered(&role, &[-0.2]));
            act(mind.as_mut(), &[0.0, 1.0], steered(&role, &[0.31]));
        }
        mind.review();
        let hundredths =
            [0.0, 1.0].map(|west| (100.0 * act(mind.as_mut(), &[0.0, west], None).controls[0]).round());
        assert_eq!(hundredths, [-20.0, 30.0], "{method}");
    }
}

fn doors() -> Role {
    let names = ["left", "middle", "right"];
    Role::new(
        "doors",
        names.map(|name| Sense::flag(format!("{name}.gold"))).into(),
        names.map(ActionSpec::new).into(),
    )
}

fn gold_behind(door: usize) -> [f32; 3] {
    std::array::from_fn(|index| f32::from(index == door))
}

#[test]
fn what_is_shown_for_two_ways_holds_for_the_third() {
    for (symmetry, finds_it) in [("true", true), ("false", false)] {
        for method in ["sparse-rules", "decision-tree"] {
            let mut mind = pupil_for(&doors(), method);
            mind.set("symmetry", symmetry).unwrap();
            for door in [0, 1].repeat(100) {
                act(mind.as_mut(), &gold_behind(door), Some(Choice::new(door).into()));
            }
            mind.review();
            assert_eq!(act(mind.as_mut(), &gold_behind(2), None).choice.index() == 2, finds_it, "{method}");
        }
    }
}

#[test]
fn a_mentor_who_favours_one_way_is_still_followed() {
    let favoured = [0, 1, 1];
    for method in ["sparse-rules", "decision-tree"] {
        let mut mind = pupil_for(&doors(), method);
        for door in [0, 1, 2].repeat(100) {
            act(mind.as_mut(), &gold_behind(door), Some(Choice::new(favoured[door]).into()));
        }
        mind.review();
        assert_eq!(
            [0, 1, 2].map(|door| act(mind.as_mut(), &gold_behind(door), None).choice.index()),
            favoured
        );
    }
}
