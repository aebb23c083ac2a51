//! What `learn` takes from traces, and what it says of that.

use std::fs;

use serde_json::json;

use super::cli::Folder;

/// A folder with 40 scripted moves that are marked as a driver's, and 13 that are marked as typed.
fn recordings() -> Folder {
    let here = Folder::new();
    for (name, by, ticks) in [("driven", "driver", 40), ("typed", "human", 13)] {
        here.out(&format!("run maze4 --mind random --seed {ticks} --ticks {ticks} --trace {name}.jsonl"));
        let path = here.path(&format!("{name}.jsonl"));
        let text = fs::read_to_string(&path).unwrap().replace(r#""by":"mind""#, &format!(r#""by":"{by}""#));
        fs::write(path, text).unwrap();
    }
    here
}

#[test]
fn it_says_who_made_the_decisions_and_takes_only_those_asked_for() {
    let here = recordings();
    fs::write(here.path("typed.replay"), "(format: \"animat-replay\", version: 1)").unwrap();
    let line = "learn maze4 driven.jsonl typed.jsonl typed.replay --save s.ron";
    let (_, out, errors) = here.call(line, &[]);
    assert!(
        out.starts_with("Learned from 53 decisions: 13 from the keyboard and 40 from a driver.\n"),
        "{out}{errors}"
    );
    assert!(errors.contains("--by human"), "{errors}");
    let chosen = here.json(&format!("{line} --by human"));
    assert_eq!(
        (&chosen["by"], &chosen["passed_over"]["driver"]),
        (&json!({"human": 13, "driver": 0, "mind": 0}), &json!(40))
    );
    assert_eq!(chosen["state_hash"], here.json("learn maze4 typed.jsonl --save s.ron")["state_hash"]);
    let (status, _, errors) = here.call("learn maze4 driven.jsonl --by human --save s.ron", &[]);
    assert!(status == 1 && errors.contains("only 40 from a driver"), "{errors}");
}

#[test]
fn traces_that_were_joined_teach_what_they_do_apart() {
    let here = recordings();
    let read = |name: &str| fs::read_to_string(here.path(name)).unwrap();
    fs::write(here.path("typed.jsonl"), read("typed.jsonl") + "{\"retract\":9}\n").unwrap();
    fs::write(here.path("both.jsonl"), read("driven.jsonl") + &read("typed.jsonl")).unwrap();
    let [apart, joined] = ["driven.jsonl typed.jsonl", "both.jsonl"]
        .map(|it| here.json(&format!("learn maze4 {it} --save s.ron")));
    assert_eq!((&joined["decisions"], &joined), (&json!(49), &apart));
    assert_eq!(here.json("show both.jsonl")["parts"], 2);

    here.out("run pacman --ticks 3 --trace other.jsonl");
    fs::write(here.path("mixed.jsonl"), read("driven.jsonl") + &read("other.jsonl")).unwrap();
    let errors = here.call("learn maze4 mixed.jsonl --save s.ron", &[]).2;
    assert!(errors.contains("mixed.jsonl:42:1: it is a trace of pacman"), "{errors}");
}

#[test]
fn a_mind_that_only_watched_has_not_learned() {
    let here = Folder::new();
    here.out("run pasture --ticks 60 --mind strombom --trace t.jsonl");
    let learned = |mind: &str| {
        here.json(&format!("learn pasture t.jsonl --all --save s.ron --mind {mind}"))["learned"].clone()
    };
    assert_eq!(["random", "fcm-dog --set mind.learner=off", "fcm-dog"].map(learned), [false, false, true]);
}
