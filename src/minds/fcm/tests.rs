use proptest::prelude::*;

use super::analysis::{Conditions, Outcome};
use super::dynamics::logistic;
use super::*;
use crate::engine::testing::{flags, seat, seeded, turn};
use crate::engine::{
    self, ActionSpec, Control, Excerpt, Mind, Mode, Reading, Role, Seat, Sense, SightingKind,
};

const ESCAPE: &str = include_str!("../../../worlds/maps/escape.ron");
const PLACID: &str = include_str!("../../../worlds/maps/placid.ron");
const WARY: &str = include_str!("../../../worlds/maps/wary.ron");
const PREY: SightingKind = SightingKind { name: "prey", attributes: &["enemy_distance", "speed"] };

fn course(text: &str, start: &[f32], steps: Option<usize>) -> analysis::Course {
    Map::read(text)
        .unwrap()
        .course(&Conditions { start: Some(start.into()), steps, ..Conditions::default() })
        .unwrap()
}

/// The escape map in plain double precision, for five iterations.
fn escape_speed(distance: f64, stress: f64, fearfulness: f64) -> f64 {
    let squash = |x: f64| 1.0 / (1.0 + libm::exp(-5.0 * (x - 0.5)));
    let far = ((distance - 2.0) / 8.0).clamp(0.0, 1.0);
    let step = |[close, away, fear, _]: [f64; 4], _| {
        [1.0 - far + fearfulness * fear, far - fearfulness * fear, close - away + stress * fear, fear]
            .map(squash)
    };
    0.5 * (0..5).fold([0.0; 4], step)[3]
}

fn prey_role() -> Role {
    let stop = ActionSpec { controls: vec![0.0], ..ActionSpec::new("stop") };
    Role {
        controls: vec![Control { name: "speed".into(), low: 0.0, high: 0.5 }],
        sees: vec![PREY],
        ..Role::new("prey", vec![Sense::number("enemy_distance", 0.0, 30.0)], vec![stop])
    }
}

fn try_mind(setup: &str) -> engine::Result<Box<dyn Mind>> {
    let load = |name: &str| {
        Map::read(match name {
            "escape" => ESCAPE,
            "wary" => WARY,
            _ => PLACID,
        })
    };
    Plan::read(Excerpt::new(setup), &load)?.build(&prey_role())
}

fn mind(setup: &str) -> Box<dyn Mind> {
    try_mind(setup).unwrap()
}

fn at_distance(member: usize, distance: f32) -> Seat {
    let mut seat = Seat { member, why: None, ..seat("", Mode::Exploit) };
    seat.senses.readings = vec![Reading::Number(distance)];
    seat
}

/// Shows an observer one prey, whose speed is a function of its distance, for some ticks.
fn show(observer: &mut dyn Mind, ticks: u32, speed: impl Fn(f64) -> f64) -> String {
    let mut seat = at_distance(0, 0.0);
    let mut last = 0.0;
    for tick in 0..ticks {
        let distance = seat.stream.unit() * 12.0;
        seat.senses.sightings =
            vec![PREY.seen(7, &[distance, std::mem::replace(&mut last, speed(distance.into())) as f32])];
        seat.why = (tick + 1 == ticks).then(Box::default);
        seat.depth = engine::Depth::Mind;
        observer.decide(&mut seat);
    }
    format!("{:?}", seat.why.unwrap().panes.last().unwrap().shape)
}

const WATCHER: &str = r#"(maps: ["placid"], watches: "prey", prototypes: ["escape", "placid"])"#;

#[test]
fn the_logistic_is_as_exact_as_it_says() {
    for x in (-3000..3000).map(|step| step as f32 / 100.0).chain([-1e30, 1e30]) {
        assert!((f64::from(logistic(x)) - 1.0 / (1.0 + libm::exp(-f64::from(x)))).abs() < 2e-7, "{x}");
    }
}

#[test]
fn each_rule_and_squash_steps_as_worked_by_hand() {
    let map = |settings: &str| {
        format!(
            r#"({settings}, concepts: [(name: "a"), (name: "b")], links: [(from: "a", to: "b", weight: -0.5), (from: "b", to: "a", weight: 2)])"#
        )
    };
    // From (1, 0.25), Kosko's inputs are (0.5, -0.5); the modified ones (1.5, -0.25); the rescaled (0, -1).
    for (settings, wanted) in [
        ("steepness: 1, centre: 0", [0.622_459, 0.377_541]),
        ("steepness: 2, centre: 0, squash: Tanh, rule: Modified", [0.995_055, -0.462_117]),
        ("centre: 0, squash: Trivalent, rule: Rescaled", [0.0, -1.0]),
        ("squash: Binary", [0.0, 0.0]),
        ("steepness: 3, centre: 0, squash: Ternary, rule: Modified", [1.0, 0.0]),
    ] {
        let found = &course(&map(settings), &[1.0, 0.25], Some(1)).states[1];
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-6), "{settings}: {found:?}");
    }
}

#[test]
fn a_forced_activation_meets_its_causes_by_sum_min_or_max() {
    let map = |combine: &str| {
        format!(
            r#"(squash: Trivalent, centre: 0, concepts: [(name: "a", bias: 1, combine: {combine})], links: [(from: "a", to: "a", weight: -1)])"#
        )
    };
    assert_eq!(
        ["Sum", "Min", "Max"].map(|combine| course(&map(combine), &[1.0], Some(1)).states[1][0]),
        [0.0, -1.0, 1.0]
    );
}

#[test]
fn a_cycle_is_told_from_a_map_that_settles_from_side_to_side() {
    let map = |weight: f32| {
        format!(
            r#"(squash: Tanh, steepness: 1, centre: 0, concepts: [(name: "a")], links: [(from: "a", to: "a", weight: {weight})])"#
        )
    };
    let outcomes =
        [-2.0, -0.95, 1.0].map(|weight| course(&map(weight), &[1.0], None)).map(|c| (c.outcome, c.period));
    assert_eq!(
        outcomes,
        [(Outcome::Cycle, Some(2)), (Outcome::FixedPoint, Some(1)), (Outcome::Unsettled, None)]
    );
}

#[test]
fn mistakes_in_a_map_are_named() {
    for (old, new, message) in [
        ("to: \"escape\"", "to: \"escpae\"", "16:28: unknown concept `escpae`; did you mean `escape`?"),
        ("times: \"stress\"", "times: \"stres\"", "unknown trait `stres`"),
        ("(-1, -0.05)", "(-1, 1)", "the link fear>enemy far: its bounds must not reach 0"),
        ("[(2, 1), (10, 0)]", "[(10, 0), (2, 1)]", "`enemy close`: a curve needs points"),
        ("weight: -1)", "weight: NaN)", "a number for its `weight`"),
        ("to: \"escape\"", "to: \"fear\"", "the link fear>fear is given twice"),
    ] {
        let error = Map::read(&ESCAPE.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(error.contains(message), "{new}: {error}");
    }
    let error = Plan::of("escape", Map::read(ESCAPE).unwrap()).build(&flags(1)).err().unwrap();
    assert!(
        error.to_string().contains("the concept `enemy close`: unknown sense `enemy_distance`"),
        "{error}"
    );
}

#[test]
fn least_squares_finds_a_character_and_follows_a_change() {
    let mut observer = mind(WATCHER);
    for (stress, fearfulness) in [(0.8, 0.2), (0.15, 0.7)] {
        show(observer.as_mut(), 1500, |distance| escape_speed(distance, stress, fearfulness));
        let [own, plain] =
            ["prediction_error", "prediction_error_unlearned"].map(|name| observer.metric(name).unwrap());
        assert!(own * 10.0 < plain, "{own} against {plain}");
    }
}

#[test]
fn a_forecast_is_scored_before_it_is_learned_from_and_no_surprise_means_no_learning() {
    let mut observer = mind(WATCHER);
    show(observer.as_mut(), 2, |_| 0.5);
    assert_eq!(observer.metric("prediction_error"), observer.metric("prediction_error_unlearned"));
    assert_eq!(observer.probe(0, "surprised"), Some(1.0));
    let mut observer = mind(WATCHER);
    show(observer.as_mut(), 50, |distance| escape_speed(distance, 0.5, 0.5));
    assert_eq!(observer.probe(0, "surprised"), Some(0.0));
}

#[test]
fn the_prototype_that_explains_best_is_picked_and_dropped_again() {
    let mut observer = mind(WATCHER);
    assert!(show(observer.as_mut(), 300, |_| 0.12).contains("is taken for `placid`"));
    assert!(
        show(observer.as_mut(), 300, |distance| escape_speed(distance, 0.6, 0.6))
            .contains("is taken for `escape`")
    );
}

const CARRYING_WATCHER: &str = r#"(maps: ["placid"], watches: "prey", prototypes: ["wary"])"#;

/// Shows an observer a prey whose fear lingers, in plain double precision. An enemy comes and goes, and a drive
/// that the prototype lacks adds to the speed.
fn show_lingering_fear(observer: &mut dyn Mind, stress: f64, fearfulness: f64) {
    let squash = |x: f64| 1.0 / (1.0 + libm::exp(-5.0 * (x - 0.5)));
    let mut seat = at_distance(0, 0.0);
    let mut activations = [0.0; 4];
    for tick in (0..2000).map(f64::from) {
        let distance = 6.5 + 4.4 * libm::sin(tick / 5.0) * libm::cos(tick / 37.0);
        let speed = 0.5 * activations[3] + 0.01 * libm::sin(tick / 90.0);
        seat.senses.sightings = vec![PREY.seen(7, &[distance as f32, speed as f32])];
        observer.decide(&mut seat);
        let far = ((distance - 2.0) / 6.0).max(1.0 + (distance - 8.0) / 3.0);
        let step = |[close, away, fear, _]: [f64; 4], _| {
            [
                1.0 - far + fearfulness * fear,
                far - fearfulness * fear,
                close - away + stress * fear,
                0.7 * fear,
            ]
            .map(squash)
        };
        activations = (0..2).fold(activations, step);
    }
}

#[test]
fn a_carried_belief_beats_the_last_tick_by_what_it_learns() {
    for (stress, fearfulness) in [(0.8, 0.2), (0.15, 0.85)] {
        let errors = |learner: &str| {
            let mut observer = mind(CARRYING_WATCHER);
            observer.set("learner", learner).unwrap();
            show_lingering_fear(observer.as_mut(), stress, fearfulness);
            ["prediction_error", "prediction_error_unlearned", "prediction_error_last_tick"]
                .map(|name| observer.metric(name).unwrap())
        };
        let [own, unlearned, last_tick] = errors("least-squares");
        assert!(own < 0.2 * last_tick && own < 0.2 * unlearned, "{own} against {last_tick} and {unlearned}");
        assert_eq!(errors("off"), [unlearned, unlearned, last_tick]);
    }
}

#[test]
fn a_forecast_is_corrected_by_a_share_of_what_the_map_last_missed() {
    // With no fear the map gives 0.5 / (1 + e^2.5), or 0.038. The first forecast misses 0.238 by 0.2, and the
    // next two by the quarter of that which is not expected to last.
    let mut observer = mind(CARRYING_WATCHER);
    observer.set("learner", "off").and(observer.set("persistence", "0.75")).unwrap();
    let mut seat = at_distance(0, 0.0);
    seat.senses.sightings = vec![PREY.seen(7, &[30.0, 0.238])];
    observer.decide(&mut seat);
    observer.decide(&mut seat);
    // The map starts from 0, so its first tick still feels a trace of fear.
    let first = observer.metric("prediction_error").unwrap();
    assert!((first - 0.2).abs() < 0.02, "{first}");
    (0..600).for_each(|_| observer.decide(&mut seat));
    let later = observer.metric("prediction_error").unwrap();
    assert!((later - 0.05).abs() < 1e-3, "{later}");
}

#[test]
fn a_weight_is_learned_even_from_where_its_curve_is_level() {
    let text = r#"(concepts: [(name: "on", bias: 2), (name: "run", drives: ("speed", [(0.3, 0), (1, 0.5)]))],
        links: [(from: "on", to: "run", weight: 0.05, bounds: (0.01, 2))])"#;
    let mut mind = Plan::of("still", Map::read(text).unwrap()).build(&prey_role()).unwrap();
    let mut speeds = Vec::new();
    for _ in 0..30 {
        let mut seat = at_distance(0, 5.0);
        mind.decide(&mut seat);
        speeds.push(seat.action.controls[0]);
        seat.by = engine::By::Driver;
        seat.action.controls = vec![0.3];
        mind.learn(&mut seat);
    }
    assert!(speeds[0] == 0.0 && (speeds[29] - 0.3).abs() < 0.01, "{speeds:?}");
}

#[test]
fn a_manner_adds_to_a_bias_and_its_mistakes_are_named() {
    let setup = |manners: &str| format!(r#"(maps: ["placid"], manners: [{manners}])"#);
    let mut seat = at_distance(0, 5.0);
    mind(&setup(r#"(name: "brisk", biases: {"amble": 0.3})"#)).decide(&mut seat);
    // `ease` is 0.924, so `amble` has an input of 0.3 + 0.185, and is 1 / (1 + e^0.076).
    assert!((seat.action.controls[0] - 0.5 * 0.481).abs() < 1e-3, "{:?}", seat.action.controls);
    for (manners, message) in [
        (r#"(name: "a", biases: {"ambel": 1})"#, "the manner `a`: unknown concept `ambel`"),
        (r#"(name: "a", biases: {"amble": NaN})"#, "must be within a million"),
        (r#"(name: "a"), (name: "a")"#, "two manners are called `a`"),
        (r#"(name: "a"), (name: "b")"#, "a body that can imagine"),
    ] {
        let error = try_mind(&setup(manners)).err().unwrap().to_string();
        assert!(error.contains(message), "{manners}: {error}");
    }
}

#[test]
fn a_hebbian_lesson_is_as_worked_by_hand() {
    // The bias keeps `ease` at 0.92. The driver goes at full speed, so `amble` should be on, and the
    // nearest that its cause can bring it is with `ease` at 1. That rise of 0.08 counts only at the finer
    // sensitivity; both then rise, and the weight moves a tenth of the way from 0.2 to +1.
    for (sensitivity, wanted) in [("0.1", 0.2), ("0.05", 0.28)] {
        let mut mind = mind(r#"(maps: ["placid"])"#);
        [("learner", "hebbian"), ("learning_rate", "0.1"), ("sensitivity", sensitivity)]
            .iter()
            .for_each(|(k, v)| mind.set(k, v).unwrap());
        let mut seat = at_distance(0, 5.0);
        mind.decide(&mut seat);
        seat.by = engine::By::Driver;
        seat.action.controls = vec![0.5];
        mind.learn(&mut seat);
        assert!((mind.probe(0, "weight.ease>amble").unwrap() - wanted).abs() < 1e-6);
    }
}

#[test]
fn a_body_without_controls_takes_the_action_that_is_driven_hardest() {
    let text = r#"(concepts: [(name: "set", sense: ("b0", [(0, 0), (1, 1)]), drives: ("one", [(0, 0), (1, 1)])),
        (name: "else", drives: ("zero", [(0, 0.5)]))])"#;
    let mut mind = Plan::of("copy", Map::read(text).unwrap()).build(&flags(1)).unwrap();
    assert_eq!(
        ["0", "1"].map(|bit| turn(mind.as_mut(), bit, Mode::Exploit, None, engine::Outcome::ONGOING).0),
        [0, 1]
    );
    mind.set("clamp.set", "0").unwrap();
    assert_eq!(turn(mind.as_mut(), "1", Mode::Exploit, None, engine::Outcome::ONGOING).0, 0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_flock_in_batches_does_what_each_would_alone_and_what_the_equations_say(
        distances in prop::collection::vec(0.0f32..15.0, 1..40), stress in 0.0f32..1.0, fearfulness in 0.0f32..1.0,
    ) {
        let mut flock = mind(r#"(maps: ["escape"])"#);
        flock.set("stress", &stress.to_string()).and(flock.set("fearfulness", &fearfulness.to_string())).unwrap();
        let mut seats: Vec<Seat> = distances.iter().enumerate().map(|(member, &far)| at_distance(member, far)).collect();
        let mut single = flock.clone();
        flock.decide_all(&mut seats);
        for (together, &distance) in seats.iter().zip(&distances) {
            let mut alone = at_distance(together.member, distance);
            single.decide(&mut alone);
            prop_assert_eq!(&alone.action, &together.action);
            let wanted = escape_speed(distance.into(), stress.into(), fearfulness.into());
            prop_assert!((f64::from(alone.action.controls[0]) - wanted).abs() < 1e-5);
        }
    }

    #[test]
    fn learning_keeps_structure_signs_and_bounds(speeds in prop::collection::vec((0.0f32..12.0, 0.0f32..0.5), 1..60), hebbian: bool) {
        let mut mind = mind(r#"(maps: ["escape"])"#);
        mind.set("learner", if hebbian { "hebbian" } else { "least-squares" }).and(mind.set("learning_rate", "0.5")).unwrap();
        for (distance, speed) in speeds {
            let mut seat = at_distance(0, distance);
            mind.decide(&mut seat);
seat.by = engine::By::Human;
seat.action.controls = vec![speed];
            mind.learn(&mut seat);
        }
        let map = Map::read(ESCAPE).unwrap();
        for (index, link) in map.links().iter().enumerate() {
            let (low, high) = map.variation(index).bounds.unwrap_or((link.weight, link.weight));
            let weight = mind.probe(0, &format!("weight.{}", map.link_name(index))).unwrap() as f32;
            prop_assert!((low..=high).contains(&weight), "{}: {weight}", map.link_name(index));
        }
    }
}
