//! An outside environment on screen: its own pictures, what it prints, and how it fails.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::*;
use crate::outside::{Channel, Console};

/// Counts its steps, and fails on the fourth.
struct Counter {
    count: u64,
    draw: fn(u64) -> Value,
    console: Console,
}

impl Channel for Counter {
    fn ask(&mut self, request: &str) -> Result<String> {
        let request: Value = serde_json::from_str(request).unwrap();
        let answer = if request["step"].is_number() && self.count == 3 {
            json!({"error": "too far", "traceback": "in counter.py\n  count += 1\n"})
        } else if request["step"].is_number() {
            self.count += 1;
            self.console.write(&format!("now at {}\n", self.count));
            json!({"observation": self.count, "reward": 0, "terminated": false})
        } else if request["reset"] == true {
            self.count = 0;
            json!({"observation": 0})
        } else if request["render"] == true {
            (self.draw)(self.count)
        } else {
            json!({"observation_space": {"type": "Discrete", "n": 9}, "action_space": {"type": "Discrete", "n": 2}, "renders": true})
        };
        Ok(answer.to_string())
    }
}

fn counting(draw: fn(u64) -> Value) -> Desk {
    let mut registry = Registry::default();
    let console = registry.console().clone();
    registry.add_env("counter", move || Ok(Box::new(Counter { count: 0, draw, console: console.clone() })));
    let mut desk = Desk::at_start();
    desk.workbench = Workbench::new(registry, desk.workbench.home().clone(), HISTORY);
    desk.workbench.open("counter", &Options::default(), None).unwrap();
    desk.settle();
    desk
}

#[test]
fn its_text_and_what_it_printed_rewind_and_a_failure_shows_its_traceback() {
    let mut desk = counting(|count| json!({"text": format!("\x1b[2J<\x1b[41m{count}\x1b[0m>")}));
    desk.command("goto 9").shows("Tick 3 failed").shows("  count += 1").shows("failed: too far");
    desk.keys("esc , O").shows("<2>").shows("1 now at 2").shows("later");
    assert!(!desk.screen().contains("now at 3"));
    desk.keys("q");
    assert!(matches!(desk.exit, Some(Ok(Parting::MindSaved(_)))));
}

#[test]
fn its_pixels_are_drawn_and_without_any_its_senses_are() {
    // A black square crosses a white strip.
    let mut desk = counting(|count| {
        let rgb: Vec<u8> = (0..4).flat_map(|x| [if x == count { 0 } else { 255 }; 3]).collect();
        json!({"image": {"width": 4, "height": 1, "rgb": STANDARD.encode(rgb)}})
    });
    let column =
        |desk: &mut Desk| desk.screen().lines().nth(3).unwrap().chars().position(|it| it == '@').unwrap();
    let second = column(desk.keys("."));
    assert!(column(desk.keys(".")) > second);
    assert_eq!(column(desk.keys(",")), second);

    let mut desk = counting(|_| json!({}));
    assert!(desk.keys(". .").screen().lines().nth(2).unwrap().starts_with("┃state "));
}
