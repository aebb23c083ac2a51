//! Outside programs, through the binary. They are shell scripts, so that these tests need no Python.

use std::fs;

use serde_json::{Value, json};

use crate::cli::Folder;

const CORRIDOR: &str = include_str!("../../examples/corridor.sh");
const TWO_BY_TWO: &str =
    r#"{"observation_space":{"type":"Discrete","n":2},"action_space":{"type":"Discrete","n":2}}"#;

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_mind_learns_an_outside_world_and_its_save_starts_no_program() {
    let here = Folder::new();
    let env = format!("echo >> starts; {CORRIDOR}");
    let metrics =
        |line: &str| parsed(&here.call(&format!("{line} --json --env"), &[&env]).1)["metrics"].clone();
    assert!(metrics("run --mind random --episodes 100")["steps"].as_f64().unwrap() > 10.0);
    metrics("run --episodes 100 --save s.ron");
    let trained = metrics("run --mind s.ron --frozen --episodes 10");
    assert_eq!([&trained["return"], &trained["success"], &trained["steps_to_goal"]], [1, 1, 4]);
    assert!(here.out("show s.ron --rules").contains("If state is 3: right."));

    fs::write(here.path("w.ron"), r#"(format: "animat-world", version: 1, kind: "outside", minds: {})"#)
        .unwrap();
    for file in ["s.ron", "w.ron"] {
        let (status, _, errors) = here.call(&format!("run {file}"), &[]);
        assert!(status == 1 && errors.contains("no file can start"), "{errors}");
    }
    assert_eq!(fs::read_to_string(here.path("starts")).unwrap().lines().count(), 3);
}

#[test]
fn an_outside_world_is_swept_and_taught() {
    let here = Folder::new();
    assert_eq!(
        here.call("sweep --vary mind=random,q-learning --seeds 2 --episodes 60 --out s --env", &[CORRIDOR]).0,
        0
    );
    assert!(here.out("report s --csv").contains("\nq-learning,1,1,1,"));

    let rightwards = r#"read h; while read l; do echo '{"action":"right"}'; done"#;
    here.call("run --mind idle --episodes 1 --trace t.jsonl --driver", &[rightwards, "--env", CORRIDOR]);
    assert_eq!(here.call("learn t.jsonl --save s.ron --env", &[CORRIDOR]).0, 0);
    let shown = here.call("run --mind s.ron --frozen --ticks 40 --json --env", &[CORRIDOR]).1;
    assert_eq!(parsed(&shown)["episode"], 10);
}

#[test]
fn a_program_that_dies_stalls_or_sends_junk_stops_the_run_and_its_record_is_kept() {
    let step = r#"read l; echo '{"observation":1,"reward":1,"terminated":false}'"#;
    let start =
        format!(r#"read l; echo '{TWO_BY_TWO}'; read l; echo '{{"observation":0}}'; {step}; {step}; read l"#);
    for (ending, cause) in [
        ("exit 3", "ended (exit status: 3)"),
        ("sleep 60", "no answer within 2 s"),
        ("echo hello", "answered `hello`"),
        (r#"echo '{"observation":1}'"#, "missing field `reward`"),
        (r#"echo '{"observation":2,"reward":0,"terminated":false}'"#, "a whole number from 0 to 1"),
        (r#"echo '{"error":"out of fuel"}'"#, "failed: out of fuel"),
        ("cat /dev/zero", "longer than the limit of 16 MiB"),
    ] {
        let here = Folder::new();
        let (status, _, errors) = here
            .call("run --env-timeout 2 --trace t.jsonl --save s.ron --env", &[&format!("{start}; {ending}")]);
        assert!(
            status == 1 && errors.contains("tick 2 failed") && errors.contains(cause),
            "{ending}: {errors:.300}"
        );
        assert_eq!((here.decisions("t.jsonl").len(), &here.json("show s.ron")["tick"]), (2, &2.into()));
    }
}

#[test]
fn an_unbounded_sense_takes_the_range_that_is_seen_and_a_saved_mind_keeps_it() {
    let here = Folder::new();
    let counting_to = |most: u32| {
        format!(
            r#"read l; echo '{{"observation_space":{{"type":"Box","shape":[1]}},"action_space":{{"type":"Discrete","n":2}}}}'
            n=0; while read l; do n=$((n % {most} + 1)); echo "{{\"observation\":[$n],\"reward\":0,\"terminated\":false}}"; done"#
        )
    };
    let range = |line: &str, most: u32| {
        assert_eq!(
            here.call(&format!("{line} --ticks 20 --trace t.jsonl --env"), &[&counting_to(most)]).0,
            0
        );
        let trace = fs::read_to_string(here.path("t.jsonl")).unwrap();
        parsed(trace.lines().next().unwrap())["roles"]["agent"]["senses"][0]["range"].clone()
    };
    assert_eq!(range("run --save s.ron", 7), json!([1, 7]));
    assert_eq!(range("run", 9), json!([1, 9]));
    assert_eq!(range("run --mind s.ron", 9), json!([1, 7]));
}

/// Keeps what it hears, and gives this answer to every question.
fn spy(answer: &str) -> String {
    format!(
        r#"read h; while read -r l; do echo "$l" >> heard; case $l in *final*) ;; *) echo '{answer}';; esac; done"#
    )
}

#[test]
fn only_a_driver_that_learns_hears_the_last_outcome() {
    for (answer, lines) in [(r#"{"action":"n"}"#, 6), (r#"{"action":"n","learns":true}"#, 7)] {
        let here = Folder::new();
        here.call(
            "run maze5 --mind idle --set world.step_limit=3 --episodes 2 --trace t.jsonl --driver",
            &[&spy(answer)],
        );
        let heard: Vec<Value> = fs::read_to_string(here.path("heard")).unwrap().lines().map(parsed).collect();
        assert_eq!(heard.len(), lines);
        assert_eq!(heard[3]["last_truncated"], true);
        assert_eq!(heard[3]["last_senses"], here.decisions("t.jsonl")[2]["last_senses"]);
        assert!(heard[3]["last_senses"].is_object() && heard[2]["last_senses"].is_null());
        assert_eq!(heard.get(6).map(|last| &last["final"]), (lines == 7).then_some(&json!(true)));
    }
}

#[test]
fn a_drivers_reasons_reach_the_trace_and_expressions() {
    let here = Folder::new();
    let counting = r#"read h; n=0; while read l; do n=$((n + 1)); echo "{\"action\":\"n\",\"why\":\"Mine.\",\"scores\":{\"n\":2},\"values\":{\"count\":$n}}"; done"#;
    here.call("run maze5 --trace t.jsonl --why --until why.count==4 --driver", &[counting]);
    let decisions = here.decisions("t.jsonl");
    let why = &decisions[3]["why"];
    assert_eq!((decisions.len(), &why["summary"]), (4, &json!("The driver chose north. Mine.")));
    assert_eq!((&why["scores"], &why["values"]), (&json!({"n": 2.0}), &json!({"count": 4.0})));
}

#[test]
fn an_episode_in_which_a_driver_explores_is_not_scored() {
    for (explores, steps) in [(false, json!(50)), (true, Value::Null)] {
        let here = Folder::new();
        let driver = spy(&format!(r#"{{"action":"s","explore":{explores}}}"#));
        let summary =
            here.call("run maze4 --frozen --episodes 1 --trace t.jsonl --json --driver", &[&driver]).1;
        assert_eq!(parsed(&summary)["metrics"]["steps_to_goal"], steps);
        assert_eq!(here.decisions("t.jsonl")[0]["explore"], explores);
    }
}
