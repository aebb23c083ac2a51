//! The files that users write, as frozen with each release, still mean what they meant.

use serde_json::json;
use tempfile::TempDir;

use crate::frozen::{FIRST, SECOND, assert_has_all_of, assert_loses_nothing};
use crate::pty::Terminal;

#[test]
fn a_world_file_and_a_mind_file_set_up_what_they_did() {
    let run = FIRST.json("run world.ron", &[]);
    assert_has_all_of(&run, &json!({"mind": "mind", "seed": 7, "episode": 30, "metrics": {"optimum": 2}}));
    assert!(run["metrics"]["rules"].as_u64().unwrap() <= 40);
}

#[test]
fn the_rules_of_a_grid_allow_the_same_best_play() {
    assert_has_all_of(
        &SECOND.json("show files/grid.ron", &[]),
        &json!({
            "metrics": {"optimum": 6, "best_return": 107},
            "params": {"world.step_limit": 30, "world.step_cost": 1, "world.level": 1},
        }),
    );
}

#[test]
fn each_role_of_a_grid_has_the_same_senses_and_actions() {
    let senses = json!({"x": 1, "y": 1, "has.key": 0, "heat": 1, "level": 1, "door": "shut", "box.x": null});
    assert_has_all_of(&SECOND.first_tick("files/grid.ron")[1]["senses"], &senses);
    assert_has_all_of(
        &SECOND.first_tick("files/rivals.ron").into(),
        &json!([
            {"roles": {
                "agent": {"actions": ["left", "right", "forward"]},
                "guard": {"actions": ["n", "e", "s", "w", "wait"]},
                "rival": {"actions": ["e", "w"]},
            }},
            {"role": "agent", "senses": {"left1": "wall", "ahead1": "floor", "ahead2": "coin"}},
            {"role": "guard", "senses": {"x": 3, "y": 2}},
            {"role": "rival", "senses": {"blocked.e": 1, "blocked.w": 0}},
        ]),
    );
}

#[test]
fn world_files_with_random_mazes_layouts_and_boards_set_them_up() {
    let maze = SECOND.out("show files/random-maze.ron", &[]);
    assert!(maze.contains("7 x 7"), "{maze}");

    // The flock is in one group on some seeds and in two, far apart, on others.
    let spread = |seed: u64| {
        let trace = SECOND.first_tick(&format!("files/layouts.ron --seed {seed} --set world.sheep=20"));
        let sheep = trace.iter().filter(|line| line["role"] == "sheep");
        let rows: Vec<f64> = sheep.map(|line| line["pos"][1].as_f64().unwrap()).collect();
        rows.iter().copied().fold(f64::MIN, f64::max) - rows.iter().copied().fold(f64::MAX, f64::min)
    };
    let mut spreads: Vec<f64> = (0..10).map(spread).collect();
    spreads.sort_by(f64::total_cmp);
    assert!(spreads[9] > 1.5 * spreads[0], "{spreads:?}");

    let save = SECOND.written("run files/boards.ron --ticks 0 --save");
    let file = SECOND.read("files/boards.ron");
    let rows: Vec<&str> = file.split('"').filter(|text| text.len() == 27 && text.contains('%')).collect();
    assert_eq!(rows.len(), 26);
    assert_eq!(rows.iter().find(|row| !save.contains(**row)), None);
}

#[test]
fn a_mind_file_keeps_its_manners() {
    let save = SECOND.written("run files/layouts.ron --ticks 0 --save");
    for manner in ["\"close\"", "\"middle\"", "\"wide\"", "\"widest\""] {
        assert!(save.contains(manner), "{manner}");
    }
}

#[test]
fn a_mind_from_a_search_has_the_parameters_that_were_found() {
    assert_has_all_of(
        &SECOND.json("show files/found.ron", &[]),
        &json!({"params": {"mind.learning_rate": 0.4, "mind.population": 77}}),
    );
}

#[test]
fn a_model_predicts_what_it_predicted() {
    let predictions = SECOND.out("classify files/model.ron --predict files/table.csv", &[]);
    assert_eq!(predictions, SECOND.read("predictions.csv"));
}

#[test]
fn written_rules_still_lead_to_the_goal() {
    let run = SECOND.json("run four-rooms --mind files/rules.txt --episodes 20", &[]);
    assert_eq!(run["metrics"]["success"], 1);
}

#[test]
fn a_map_keeps_its_columns_its_cards_and_the_settings_of_its_scenario() {
    let run = SECOND.json("fcm files/map.ron --scenario dry --steps 3", &[]);
    assert_has_all_of(&run, &SECOND.recorded("map.json"));
    let card = r#"x: 10.0, y: 20.0, group: 2, units: "mm", notes: "Measured weekly""#;
    assert_loses_nothing("the card", card, &SECOND.written("fcm files/map.ron --save"));
}

#[test]
fn an_experiment_has_the_same_claims_and_controls() {
    let rows = SECOND.json("reproduce files/experiment.ron", &[]);
    assert_has_all_of(
        &rows,
        &json!([
            {"kind": "target", "measured": 30.0, "seeds": 2, "holds": true, "tuned": true},
            {"kind": "control", "measured": 10.0, "holds": true},
            {"kind": "target", "measured": 10.0, "holds": true, "tuned": false},
        ]),
    );
}

#[test]
fn a_theme_gives_its_colours_and_a_key_file_its_keys() {
    let saves = TempDir::new().unwrap();
    let [theme, keys] = ["files/theme.ron", "files/keys.ron"].map(|name| SECOND.path(name));
    let args = ["open", "maze4", "--theme", theme.to_str().unwrap()];
    let env = [("TERM", "xterm-256color"), ("ANIMAT_KEYS", keys.to_str().unwrap())];
    let mut terminal = Terminal::start(saves.path(), &args, &env);
    let ctrl_n = "\x0e";
    terminal.shows("tick 0 ").send(ctrl_n).shows("tick 1 ").send("q").leaves();
    // `plain` is 94, and the nearest to `faint` is 166.
    let received = String::from_utf8_lossy(&terminal.received);
    assert!(received.contains("38;5;94") && received.contains("38;5;166"));
}
