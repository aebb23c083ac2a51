use std::collections::BTreeSet;

use proptest::prelude::*;

use super::Plan;
use super::machine::Flat;
use super::scheduler::{Offer, Scheduler};
use crate::engine::testing::{seat, seeded};
use crate::engine::{ActionSpec, Excerpt, Mind, Mode, Result, Role, Sense, SenseKind, Stream};

fn build(machines: &str) -> Result<super::Machines> {
    let role = Role::new(
        "it",
        vec![Sense::new("cue", SenseKind::Flag)],
        ["wait", "wave"].map(ActionSpec::new).into(),
    );
    let text = format!(r#"(resources: {{"a": 2, "b": 1}}, machines: [{machines}])"#);
    Excerpt::new(&text).parse::<Plan>()?.machines(&role)
}

/// Three rings of four states, each of which holds something at random.
fn rings(stream: &mut Stream) -> super::Machines {
    let mut ring = |name: usize| {
        let mut state = |at: usize| {
            let holds = [r#""a""#, r#""a", "a""#, r#""b""#, r#""a", "b""#][stream.below(4)];
            format!(
                r#"(name: "s{at}", holds: [{}], to: [(state: "s{}")])"#,
                if at == 0 { "" } else { holds },
                (at + 1) % 4
            )
        };
        format!(r#"(name: "m{name}", states: [{}])"#, [0, 1, 2, 3].map(&mut state).join(","))
    };
    build(&[0, 1, 2].map(&mut ring).join(",")).unwrap()
}

fn is_feasible(machines: &[Flat], states: [usize; 3]) -> bool {
    let held =
        |resource: usize| (0..3).map(|it| machines[it].states[states[it]].holds[resource]).sum::<u16>();
    held(0) <= 2 && held(1) <= 1
}

/// Whether they can all come to rest by moving one at a time, in any interleaving.
fn can_all_rest(machines: &[Flat], from: [usize; 3]) -> bool {
    let mut open = vec![from];
    let mut seen = BTreeSet::new();
    while let Some(states) = open.pop() {
        if is_feasible(machines, states) && seen.insert(states) {
            let moved = |own: usize| {
                std::array::from_fn(|it| if it == own { (states[it] + 1) % 4 } else { states[it] })
            };
            open.extend((0..3).filter(|&own| states[own] != 0).map(moved));
        }
    }
    seen.contains(&[0; 3])
}

/// Whether they can do so one after another, in one of the six orders.
fn can_rest_in_turn(machines: &[Flat], from: [usize; 3]) -> bool {
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].into_iter().any(|order| {
        let mut states = from;
        order.into_iter().all(|own| {
            while states[own] != 0 && is_feasible(machines, states) {
                states[own] = (states[own] + 1) % 4;
            }
            is_feasible(machines, states)
        })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_scheduler_finds_what_brute_force_does_and_never_deadlocks(seed: u64) {
        let mut stream = Stream::new(seed, 0);
let built = rings(&mut stream).built;
let mut states = [0; 3];
        let scheduler = Scheduler { machines: &built.machines, capacity: built.capacity, checks_safety: true };
        for _ in 0..30 {
            let offers = states.map(|state| {
                let step = Offer { state: (state + 1) % 4, score: stream.below(9) as f32 - 2.5, is_idle: false, gives_way: false };
                let stay = Offer { state, score: 0.0, is_idle: true, gives_way: false };
                if step.score > 0.0 { vec![step, stay] } else { vec![stay, step] }
            });
            let all = (0..8).map(|bits: usize| [0, 1, 2].map(|it| offers[it][bits >> it & 1]));
            let sound = all.filter(|it| it.iter().any(|offer| !offer.is_idle) && can_rest_in_turn(&built.machines, it.map(|it| it.state)));
            let best = sound.map(|picked| picked.iter().map(|it| it.score).sum::<f32>()).reduce(f32::max);
            let picked = scheduler.choose(&offers).picked.unwrap();
            prop_assert_eq!(Some(picked.iter().map(|it| it.score).sum::<f32>()), best);
            states = [0, 1, 2].map(|it| picked[it].state);
            prop_assert!(can_all_rest(&built.machines, states));
        }
    }
}

const NESTED: &str = r#"(name: "outer", states: [
    (name: "rest", to: [(state: "busy", when: "cue")]),
    (name: "busy", holds: ["a"], to: [(state: "rest")], runs: [
        (name: "one", states: [(name: "off", to: [(state: "on")]), (name: "on", holds: ["a"], does: "wave", to: [(state: "off")])]),
        (name: "two", states: [(name: "low", to: [(state: "high")]), (name: "high", holds: ["b"], to: [(state: "low")])]),
    ])])"#;

#[test]
fn parallel_machines_within_a_state_add_up_what_they_hold() {
    let built = build(NESTED).unwrap().built;
    let states: Vec<_> = built.machines[0]
        .states
        .iter()
        .map(|it| (&*it.name, it.holds[0], it.holds[1], it.moves.len()))
        .collect();
    let expected = [
        ("rest", 0, 0, 1),
        ("busy › off + low", 1, 0, 3),
        ("busy › on + low", 2, 0, 2),
        ("busy › off + high", 1, 1, 2),
        ("busy › on + high", 2, 1, 2),
    ];
    assert_eq!(states, expected);
}

#[test]
fn a_machine_that_cannot_finish_or_names_something_unknown_is_refused() {
    for (old, new, message) in [
        (
            r#"[(state: "rest")]"#,
            r#"[(state: "rest", when: "cue")]"#,
            "`outer` cannot finish: its state `busy › off + low` has no way back",
        ),
        (r#"holds: ["b"]"#, r#"holds: ["a"]"#, "holds 3 of `a`, and there are 2"),
        (r#"holds: ["b"]"#, r#"holds: ["c"]"#, "unknown resource `c`"),
        (r#"state: "high""#, r#"state: "hihg""#, "unknown state `hihg`"),
        (
            r#"(name: "high","#,
            r#"(name: "lost", does: "hop", to: []), (name: "high","#,
            "unknown action `hop`",
        ),
        ("\"wave\"", "\"weave\"", "unknown action `weave`"),
        ("\"cue\"", "\"clue\"", "unknown sense `clue`"),
    ] {
        let error = build(&NESTED.replace(old, new)).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_machine_gives_way_only_if_another_has_something_to_do() {
    let states = |machines: &str| {
        let mut mind = build(machines).unwrap();
        let tick = |_| {
            mind.decide(&mut seat("0", Mode::Exploit));
            mind.state.states[0]
        };
        (0..6).map(tick).collect::<Vec<_>>()
    };
    let lone = r#"(name: "lone", states: [(name: "rest", to: [(state: "on")]),
        (name: "on", holds: ["b"], to: [(state: "rest", prefer: -1)])])"#;
    assert_eq!(states(lone), [1; 6]);
    assert!(states(&format!("{lone}, {}", lone.replace("lone", "rival"))).contains(&0));
}
