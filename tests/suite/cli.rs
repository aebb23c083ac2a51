//! The commands that have no screen, through the binary.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The exit status, the output and the errors. `extra` is for arguments that hold spaces.
    pub fn call(&self, line: &str, extra: &[&str]) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_animat"));
        let done = command.current_dir(self.0.path()).args(line.split(' ')).args(extra).output().unwrap();
        let [out, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (done.status.code().unwrap(), out, errors)
    }

    #[track_caller]
    pub fn out(&self, line: &str) -> String {
        let (status, out, errors) = self.call(line, &[]);
        assert_eq!(status, 0, "{line}: {errors}");
        out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.out(&format!("{line} --json"))).unwrap()
    }

    pub fn decisions(&self, trace: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.path(trace)).unwrap();
        text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

const SWEEP: &str = "sweep woods1 --vary mind=zcs,xcs --seeds 3 --ticks 3000";

#[test]
fn a_sweep_gives_what_single_runs_give_however_it_is_split() {
    let here = Folder::new();
    here.out(&format!("{SWEEP} --out whole --jobs 3"));
    let csv = here.out("report whole --csv");
    let alone = here.json("run woods1 --mind xcs --seed 2 --ticks 3000");
    assert!(csv.starts_with("mind,seed,steps_to_goal,"));
    assert!(csv.contains(&format!("\nxcs,2,{},", alone["metrics"]["steps_to_goal"])), "{csv}");

    here.out(&format!("{SWEEP} --out a --jobs 1 --shard 1/2"));
    assert!(here.out("report a").contains("missing mind=xcs: seeds 0, 2"));
    here.out(&format!("{SWEEP} --out b --shard 2/2"));
    assert_eq!(here.out("report b a --csv"), csv);
}

#[test]
fn a_sweep_redoes_only_what_is_missing_or_damaged_and_refuses_another_sweeps_folder() {
    let here = Folder::new();
    here.out(&format!("{SWEEP} --out s"));
    let csv = here.out("report s --csv");
    fs::remove_file(here.path("s/run-000001.json")).unwrap();
    fs::write(here.path("s/run-000004.json"), "{\"format\":").unwrap();
    assert_eq!(here.json(&format!("{SWEEP} --out s"))["ran"], 2);
    assert_eq!(here.out("report s --csv"), csv);
    let (status, _, errors) = here.call(&format!("{SWEEP} --out s --frozen"), &[]);
    assert!(status == 1 && errors.contains("a different sweep"), "{errors}");
}

#[test]
fn names_stay_text_in_csv_and_svg() {
    let here = Folder::new();
    let name = "=1+<b>&.ron";
    fs::write(here.path(name), here.out("show xcs --source")).unwrap();
    here.out(&format!("sweep woods1 --vary mind=zcs,{name} --seeds 2 --ticks 2000 --out s"));
    assert!(here.out("report s --csv --svg s.svg").contains("\n'=1+<b>&.ron,0,"));
    let svg = fs::read_to_string(here.path("s.svg")).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    assert!(svg.descendants().any(|node| node.text().is_some_and(|text| text.contains(name))));
}

#[test]
fn reproduce_fails_for_a_missed_target_but_not_for_a_paper() {
    let here = Folder::new();
    for (kind, wanted) in [("Paper", 0), ("Target", 1)] {
        let text = format!(
            r#"(format: "animat-experiment", version: 1, first_seed: 1, seeds: 2,
                trials: {{"t": (world: "maze4", mind: "random", steps: [Run(Episodes(20))])}},
                claims: [(claim: "c", kind: {kind}, of: ("t", "steps_to_goal"), by: Mean, is: Below(4))])"#
        );
        fs::write(here.path("e.ron"), text).unwrap();
        let (status, out, _) = here.call("reproduce e.ron --json", &[]);
        assert_eq!(
            (status, &serde_json::from_str::<Value>(&out).unwrap()[0]["holds"]),
            (wanted, &false.into())
        );
    }
}

#[test]
fn a_wrong_answer_is_quoted_and_what_was_recorded_is_kept() {
    let here = Folder::new();
    let driver = r#"read h; read l; echo '{"action":"n"}'; read l; echo '{"action":"up"}'; read l"#;
    let (status, _, errors) = here.call("run maze4 --trace t.jsonl --save s.ron --driver", &[driver]);
    assert!(status == 1 && errors.contains(r#"{"action":"up"}"#), "{errors}");
    assert_eq!((here.decisions("t.jsonl").len(), &here.json("show s.ron")["tick"]), (1, &1.into()));
}

#[test]
fn a_driver_that_fails_before_it_answers_is_an_error() {
    let (status, _, errors) = Folder::new().call("run maze4 --driver", &["read h; exit 3"]);
    assert!(status == 1 && errors.contains("before its first answer"), "{errors}");
}

#[test]
fn what_is_learned_from_a_trace_is_repeated_and_exported() {
    let here = Folder::new();
    here.out("run woods14 --mind q-learning --episodes 3000 --save mentor.ron");
    here.out("run mentor.ron --frozen --episodes 60 --trace shown.jsonl");
    for mind in ["xcs", "zcs", "acs2"] {
        here.out(&format!("learn woods14 shown.jsonl --all --mind {mind} --save {mind}.ron"));
        assert_eq!(here.json(&format!("run {mind}.ron --frozen --episodes 100"))["metrics"]["path_ratio"], 1);
    }
    assert!(here.out("show xcs.ron --rules").contains("; taught)"));
    let rules = here.json("show xcs.ron")["metrics"]["rules"].as_u64().unwrap();
    assert_eq!(here.out("show xcs.ron --rules --csv").lines().count() as u64, rules + 1);
}

#[test]
fn condensation_leaves_the_optimal_rules_alone() {
    let here = Folder::new();
    let before = here.json("run mux6 --save s.ron");
    let after = here.json("run s.ron --set mind.condense=true");
    assert!(before["metrics"]["rules"].as_u64().unwrap() > 16);
    assert_eq!([&after["metrics"]["rules"], &after["metrics"]["optimal_rules"]], [16, 1]);
}

#[test]
fn a_map_runs_by_itself_beside_its_baseline_and_survives_being_written() {
    let here = Folder::new();
    fs::write(here.path("m.csv"), "\u{feff};=rain;crop\r\n=rain;;0,5\r\ncrop;;\r\n").unwrap();
    let printed = here.json("fcm m.csv --squash bivalent --hold-sources --clamp =rain=0");
    assert_eq!(printed["states"], serde_json::json!([[0.0, 1.0], [0.0, 0.0], [0.0, 0.0]]));
    assert_eq!(printed["baseline"]["states"], serde_json::json!([[1.0, 1.0], [1.0, 1.0]]));
    let csv = here.out("fcm m.csv --csv");
    assert_eq!(csv, ",'=rain,crop\n'=rain,0,0.5\ncrop,0,0\n");
    for written in [csv, here.out("show m.csv --source")] {
        fs::write(here.path("again"), written).unwrap();
        assert_eq!(here.json("fcm again"), here.json("fcm m.csv"));
    }
}

#[test]
fn a_save_that_embeds_maps_is_still_a_save() {
    let here = Folder::new();
    here.out("run pasture --set world.sheep=2 --ticks 1 --save s.ron");
    here.out("run s.ron --ticks 1 --save s.ron");
    assert_eq!(here.json("show s.ron")["tick"], 2);
}

#[test]
fn a_rule_base_gives_its_outputs_and_says_when_no_rule_fires() {
    let here = Folder::new();
    fs::write(here.path("b.fll"), include_str!("../../examples/braking.fll")).unwrap();
    // Only `hard` holds, and fully: the centre of a triangle is the mean of its corners.
    let printed = here.out("fuzzy b.fll gap=0 speed=30");
    assert!(
        printed.starts_with("brake = 0.733") && printed.contains("1.000  if gap is short and speed is fast"),
        "{printed}"
    );
    assert!(here.out("fuzzy b.fll gap=90 speed=0").starts_with("brake = 0.000000  (its default"));
    fs::write(here.path("in.fld"), "speed gap\n0 90\n").unwrap();
    assert_eq!(here.out("fuzzy b.fll --inputs in.fld"), "gap speed brake\n90.000000 0.000000 0.000000\n");
    assert_eq!(here.call("fuzzy b.fll gap=1", &[]).0, 2);
    fs::write(here.path("in.csv"), "gap,speed\n# a remark\n#DIV/0!,3\n").unwrap();
    assert!(here.call("fuzzy b.fll --inputs in.csv", &[]).2.contains("in.csv:3:1: expected a number"));
}

#[test]
fn the_example_save_is_a_trained_mind() {
    let here = Folder::new();
    fs::write(here.path("trained.ron"), include_str!("../../saves/examples/woods2-xcs.ron")).unwrap();
    assert_eq!(here.json("run trained.ron --frozen --episodes 100")["metrics"]["path_ratio"], 1.0);
}

#[test]
fn wrong_calls_exit_with_2_and_a_map_is_never_overwritten() {
    let here = Folder::new();
    fs::write(here.path("maze.txt"), "OOOO\nO.FO\nOOOO\n").unwrap();
    for (line, wanted, message) in [
        ("run maze4 --set mind.populaton=3", 2, "did you mean `population`?"),
        ("sweep maze4 --out s --vary mind=xcs,xcs", 2, "`xcs` is given twice"),
        ("run maze.txt --save maze.txt", 1, "this file is not a save"),
        ("report .", 1, "holds no sweep"),
    ] {
        let (status, out, errors) = here.call(line, &[]);
        assert!(status == wanted && out.is_empty() && errors.contains(message), "{line}: {status} {errors}");
    }
}

#[test]
fn bench_measures_two_sizes_and_completions_know_the_commands() {
    let here = Folder::new();
    let measured = here.json("bench zcs-woods1 --seconds 0");
    assert_eq!([&measured[0]["size"], &measured[1]["size"]], [400, 4000]);
    assert!(here.out("completions bash").contains("reproduce"));
}

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind_unless_forced() {
    let here = Folder::new();
    here.out("run pacman --ticks 300 --trace t.jsonl --save s.ron");
    here.out("sweep woods1 --seeds 2 --ticks 200 --out sweep");
    here.out("report sweep --svg f.svg");
    let [trace, save, figure] =
        ["t.jsonl", "s.ron", "f.svg"].map(|name| fs::read_to_string(here.path(name)).unwrap());
    let (early, late) = trace.rsplit_once(r#""by":"mind""#).unwrap();
    let shown = |by: &str| format!(r#"{early}"by":"{by}"{late}"#);
    let script = "FORMAT = \"animat-save\"\nTRACE = \"animat-trace\"\n".to_owned();
    let files = [
        &trace,
        &save,
        &figure,
        &shown("human"),
        &shown("driver"),
        &script,
        &"<svg viewBox=\"0 0 9 9\"><circle r=\"4\"/></svg>".into(),
        &"if n is food then n\n".into(),
    ];
    for (line, own_kind) in [
        ("run maze4 --ticks 5 --trace", &trace),
        ("run maze4 --ticks 5 --save", &save),
        ("learn pacman t.jsonl --all --save", &save),
        ("compare t.jsonl --svg", &figure),
        ("report sweep --svg", &figure),
    ] {
        for old in files.into_iter().chain([&String::new()]) {
            fs::write(here.path("out"), old).unwrap();
            let (status, _, errors) = here.call(line, &["out"]);
            if old.is_empty() || old == own_kind {
                assert_eq!(status, 0, "{line}: {errors}");
                continue;
            }
            assert!(status == 1 && errors.contains("--force"), "{line}: {errors}");
            assert_eq!(&fs::read_to_string(here.path("out")).unwrap(), old, "{line}");
            here.out(&format!("{line} out --force"));
            assert_ne!(&fs::read_to_string(here.path("out")).unwrap(), old, "{line}");
        }
    }
    assert!(here.out("run maze4 --ticks 1 --trace /dev/stdout").contains("animat-trace"));
}

#[test]
fn a_driver_that_never_answers_leaves_the_last_trace_alone() {
    let here = Folder::new();
    let line = "run maze4 --ticks 9 --trace d.jsonl --driver";
    assert_eq!(here.call(line, &[r#"read h; while read l; do echo '{"action":"n"}'; done"#]).0, 0);
    assert_eq!(here.call(line, &["exit 3"]).0, 1);
    assert_eq!(here.decisions("d.jsonl").len(), 9);
}

#[test]
fn a_sweep_leaves_other_files_of_its_names_alone() {
    let here = Folder::new();
    for name in ["sweep.json", "run-000001.json"] {
        fs::create_dir(here.path(&name[..3])).unwrap();
        let path = here.path(&name[..3]).join(name);
        fs::write(&path, "{\"loss\": 0.3}").unwrap();
        let line = format!("sweep woods1 --seeds 2 --ticks 9 --out {}", &name[..3]);
        assert!(here.call(&line, &[]).2.contains("--force"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "{\"loss\": 0.3}");
        assert_eq!(here.json(&format!("{line} --force"))["ran"], 2);
    }
}

#[test]
fn a_guessed_encoding_is_named_once() {
    let here = Folder::new();
    fs::write(
        here.path("w.ron"),
        [b"// Farmer\x92s\n", here.out("show woods1 --source").as_bytes()].concat(),
    )
    .unwrap();
    let (status, _, errors) = here.call("sweep woods1 --vary world=w.ron --seeds 3 --ticks 9 --out s", &[]);
    assert_eq!((status, errors.matches("windows-1252").count()), (0, 1), "{errors}");
}

#[test]
fn a_citizen_in_a_crush_sees_only_so_many() {
    let here = Folder::new();
    here.out("run city --set world.citizens=3000 --agent citizen-1 --ticks 1 --trace t.jsonl");
    assert_eq!(here.decisions("t.jsonl")[0]["sightings"].as_array().unwrap().len(), 32);
}
