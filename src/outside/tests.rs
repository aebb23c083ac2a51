//! Spaces, observations and actions, against values worked by hand.

use serde_json::{Value, json};

use super::actions::Actions;
use super::observations::{Gauge, describe};
use super::*;
use crate::engine::{Action, Reading};

fn refusal(space: &Value) -> String {
    describe(space).err().unwrap().to_string()
}

#[test]
fn nested_spaces_become_named_senses() {
    let space = json!({"type": "Dict", "spaces": {
        "my pos": {"type": "Box", "shape": [2], "low": 0, "high": [1, 9], "names": ["x", "y"]},
        "pair": {"type": "Tuple", "spaces": [{"type": "Discrete", "n": 3, "start": -1}, {"type": "MultiDiscrete", "nvec": [[2], [4]]}]},
    }});
    let (layout, gauges) = describe(&space).unwrap();
    let senses = layout.read(&json!({"pair": [-1, [[true], [3]]], "my pos": [0.5, 12]}), &gauges).unwrap();
    let show =
        |(gauge, reading): (&Gauge, &Reading)| format!("{}={}", gauge.name, gauge.sense().show(*reading));
    let shown: Vec<String> = gauges.iter().zip(&senses.readings).map(show).collect();
    assert_eq!(shown, ["my_pos.x=0.500", "my_pos.y=12", "pair.0=-1", "pair.1.0=1", "pair.1.1=3"]);

    for (observation, cause) in [
        (json!({"pair": [2, [0, 0]], "my pos": [0, 0]}), "pair.0: expected a whole number from -1 to 1"),
        (json!({"pair": [0, [0, 0]], "my pos": [0]}), "expected 2 numbers"),
        (json!({"pair": [0, [0, 0]], "my pos": [0, 1e300]}), "my_pos.y: expected a finite number"),
        (json!({"pair": [0, [0, 0]]}), "an object with `my pos`"),
    ] {
        let error = layout.read(&observation, &gauges).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn other_spaces_are_refused_by_name() {
    let mission = json!({"type": "Dict", "spaces": {"mission": {"type": "Text"}}});
    assert!(refusal(&mission).contains("a `Text` space at `mission`"));
    assert!(refusal(&json!({"type": "Box", "shape": [210, 160, 3]})).contains("100800 numbers"));
    assert!(refusal(&json!({"type": "Discrete", "n": 1u64 << 40})).contains("the limit is"));
    let twice = json!({"type": "Box", "shape": [2], "names": ["a b", "a_b"]});
    assert!(refusal(&twice).contains("two senses are called `a_b`"));
    for (space, cause) in [
        (json!({"type": "MultiDiscrete", "nvec": [2, 2]}), "a `MultiDiscrete` space"),
        (json!({"type": "Box", "shape": [1], "low": 0}), "`control0` is unbounded"),
    ] {
        assert!(Actions::describe(&space).unwrap_err().to_string().contains(cause), "{space}");
    }
}

#[test]
fn a_box_of_actions_has_a_choice_for_each_end() {
    let actions =
        Actions::describe(&json!({"type": "Box", "shape": [2], "low": [-2, 0], "high": [2, 1]})).unwrap();
    let role = actions.role("agent", Vec::new());
    let sent = |name: &str| actions.write(&role, &Action::from(role.choice(name).unwrap()));
    assert_eq!(sent("middle"), json!([0.0, 0.5]));
    assert_eq!(sent("control0-low"), json!([-2.0, 0.5]));
    assert_eq!(sent("control1-high"), json!([0.0, 1.0]));
}

#[test]
fn the_console_joins_pieces_and_lets_a_progress_bar_draw_over_itself() {
    let console = Console::default();
    console.show_on_screen();
    for (tick, piece) in (0..).zip(["one\ntw", "o\r\n\n", "10%\r", "20%", "\r30%\n", "\tend"]) {
        console.set_tick(tick);
        console.write(piece);
    }
    let lines: Vec<String> =
        console.lines().iter().map(|line| format!("{} {}", line.tick, line.text)).collect();
    assert_eq!(lines, ["0 one", "1 two", "4 30%", "5     end"]);
}

#[test]
fn a_line_past_its_limit_is_not_taken_for_two() {
    let mut program = Program::start(shell("echo 1234; echo 12345"), &Console::default(), 4).unwrap();
    let patience = std::time::Duration::from_secs(60);
    assert_eq!(program.receive(patience), Heard::Line("1234".into()));
    assert_eq!(program.receive(patience), Heard::TooLong);
}
