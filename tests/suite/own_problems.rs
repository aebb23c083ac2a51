//! A user's own grid world and table, through the binary.

use std::fs;

use serde_json::{Value, json};

use crate::cli::Folder;
use crate::pty::Terminal;

fn metric(summary: &Value, name: &str) -> f64 {
    summary["metrics"][name].as_f64().unwrap()
}

fn with_seedlings() -> Folder {
    let here = Folder::new();
    fs::write(here.path("t.csv"), include_str!("../../examples/seedlings.csv")).unwrap();
    here
}

#[test]
fn each_template_works_as_it_is_written_and_replaces_nothing() {
    let here = Folder::new();
    for (kind, file) in [("grid", "g.ron"), ("maze", "m.ron"), ("rules", "r.txt"), ("map", "c.ron")] {
        here.out(&format!("new {kind} {file}"));
        assert_ne!(here.call(&format!("new {kind} {file}"), &[]).0, 0);
    }
    here.out("run m.ron --ticks 10");
    here.out("run four-rooms --mind r.txt --ticks 10");
    here.out("fcm c.ron");
    assert_eq!(metric(&here.json("show g.ron"), "optimum"), 11.0);
}

#[test]
fn both_learners_solve_a_room_with_a_key_and_a_door_and_random_play_does_not() {
    let here = Folder::new();
    here.out("new grid g.ron");
    for mind in ["q-learning", "xcs"] {
        let summary = here.json(&format!("run g.ron --mind {mind} --episodes 10000"));
        assert!(metric(&summary, "success") == 1.0 && metric(&summary, "steps_to_goal") < 13.0, "{summary}");
    }
    assert!(metric(&here.json("run g.ron --mind random"), "success") < 0.1);
}

#[test]
fn the_classic_tasks_have_their_known_optima() {
    let here = Folder::new();
    // By value iteration on Gymnasium's tables of transitions, with its step limits.
    for (world, best) in [("frozen-lake", 0.7442), ("cliff-walk", -13.0), ("taxi", 7.93)] {
        assert!((metric(&here.json(&format!("show {world}")), "best_return") - best).abs() < 1e-3, "{world}");
    }
}

#[test]
fn every_built_in_sokoban_level_can_be_solved() {
    for level in 1..=3 {
        assert!(
            metric(&Folder::new().json(&format!("show sokoban --set world.level={level}")), "optimum") > 0.0
        );
    }
}

#[test]
fn an_xsb_file_opens_at_any_level_and_warns_of_a_hopeless_one() {
    let here = Folder::new();
    fs::write(here.path("l.xsb"), "; 1\n######\n#@$ .#\n######\n\n; 2\n#####\n#$@.#\n#####\n").unwrap();
    assert_eq!(metric(&here.json("show l.xsb"), "optimum"), 2.0);
    let (status, _, warnings) = here.call("run l.xsb --set world.level=2 --ticks 1", &[]);
    assert!(status == 0 && warnings.contains("the goal cannot be reached"), "{warnings}");
}

#[test]
fn a_saved_model_predicts_as_it_did_when_new_and_is_left_unchanged() {
    let here = with_seedlings();
    let fresh = here.out("classify t.csv --target outcome --predict t.csv --save m.ron");
    let saved = fs::read(here.path("m.ron")).unwrap();
    assert_eq!(here.out("classify m.ron --predict t.csv"), fresh);
    let is_right = |line: &&str| line.rsplit(',').next() == line.rsplit(',').nth(1);
    let share = fresh.lines().filter(is_right).count() as f64 / 240.0;
    assert_eq!(here.json("classify m.ron --test t.csv")["accuracy"], json!(share));
    assert_eq!(fs::read(here.path("m.ron")).unwrap(), saved);
}

#[test]
fn old_line_endings_and_decomposed_accents_change_nothing() {
    let here = with_seedlings();
    let rewrite = |file: &str, change: &dyn Fn(String) -> String| {
        fs::write(here.path(file), change(fs::read_to_string(here.path(file)).unwrap())).unwrap();
    };
    here.out("new grid g.ron");
    rewrite("t.csv", &|text| text.replace("rotted", "g\u{e2}t\u{e9}"));
    let results = || [here.json("run g.ron --ticks 100"), here.json("classify t.csv --target outcome")];
    let before = results();
    rewrite("g.ron", &|text| text.replace('\n', "\r"));
    rewrite("t.csv", &|text| text.replacen('\u{e9}', "e\u{301}", 5));
    assert_eq!(results(), before);
}

#[test]
fn the_limit_on_rules_holds_for_every_mind() {
    let here = with_seedlings();
    for mind in ["xcs", "sparse-rules", "decision-tree"] {
        let report = here.json(&format!("classify t.csv --target outcome --mind {mind} --rules 3"));
        assert!((2.0..=3.0).contains(&report["rules"].as_f64().unwrap()), "{mind}: {report}");
    }
}

#[test]
fn a_run_on_a_table_learns_stops_at_a_held_out_mistake_and_resumes_without_the_file() {
    let here = with_seedlings();
    let whole = here.json("run t.csv --target outcome --ticks 60000");
    assert!(metric(&whole, "accuracy") > 0.8, "{whole}");
    let stopped = here.json("run t.csv --target outcome --until metric.mistake --save s.ron");
    let tick = stopped["tick"].as_u64().unwrap();
    assert!((193..=240).contains(&tick), "{tick}");
    fs::remove_file(here.path("t.csv")).unwrap();
    assert_eq!(here.json(&format!("run s.ron --ticks {}", 60000 - tick))["state_hash"], whole["state_hash"]);
}

#[test]
fn held_out_rows_teach_nothing() {
    let here = with_seedlings();
    for mind in ["xcs", "decision-tree"] {
        let rules_after = |ticks| {
            here.out(&format!("run t.csv --target outcome --mind {mind} --ticks {ticks} --save s.ron"));
            here.out("show s.ron --rules")
        };
        assert_eq!(rules_after(192), rules_after(240));
        assert_ne!(rules_after(100), rules_after(192));
    }
}

#[test]
fn a_table_without_a_target_is_offered_both_readings() {
    let here = with_seedlings();
    for command in ["run", "show", "fcm"] {
        let (_, _, error) = here.call(&format!("{command} t.csv"), &[]);
        assert!(error.contains("--target \"outcome\"") && error.contains("cognitive map"), "{error}");
    }
}

#[test]
fn the_manuals_guard_chases_only_what_is_near() {
    let here = Folder::new();
    let page = include_str!("../../docs/reference/grids.md");
    let rules = page.split("```").find(|block| block.contains("if distance.agent")).unwrap();
    fs::write(here.path("guard.rules"), rules.trim_start_matches("text")).unwrap();
    for (map, action) in [("@..g", "w"), ("@...g", "wait")] {
        let level = format!(
            r#"(format: "animat-world", version: 1, kind: "grid", minds: {{"agent": "idle", "guard": "idle"}},
            setup: (map: ["{map}"], legend: {{'@': "start", 'g': "guard"}}, rules: ["on guard: end"],
            agents: {{"guard": (senses: ["way to agent", "distance to agent"])}}))"#
        );
        fs::write(here.path("level.ron"), level).unwrap();
        assert!(here.out("show level.ron --mind guard=guard.rules").contains("way.agent distance.agent"));
        here.out("run level.ron --agent guard --mind guard=guard.rules --ticks 1 --trace t.jsonl");
        assert_eq!(here.decisions("t.jsonl")[0]["action"], action, "{map}");
    }
    assert_eq!(here.call("show level.ron --mind guard=missing.rules", &[]).0, 1);
}

#[test]
fn a_mind_that_fits_another_role_says_which() {
    let here = Folder::new();
    for (world, mind, advice) in [("pasture", "fcm", "sheep=fcm"), ("pacman", "fuzzy", "ghost=fuzzy")] {
        let errors = here.call(&format!("run {world} --mind {mind}"), &[]).2;
        assert!(errors.contains(&format!("try `{advice}`")), "{errors}");
        here.out(&format!("run {world} --mind {advice} --ticks 1"));
    }
    assert!(!here.call("run maze4 --mind fcm", &[]).2.contains("try"));
}

#[test]
fn a_terminal_gets_five_worlds_and_a_pipe_gets_them_all() {
    let here = Folder::new();
    let mut terminal = Terminal::start(&here.path(""), &["list"], &[]);
    terminal.shows("vault").shows("animat list --all");
    assert!(!String::from_utf8_lossy(&terminal.received).contains("woods101"));
    for listed in [here.out("list"), here.out("list --all")] {
        for shelf in here.json("list").as_object().unwrap().values() {
            let mut names = shelf.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap());
            assert!(names.all(|name| listed.contains(&format!("  {name} "))), "{listed}");
        }
    }
}
