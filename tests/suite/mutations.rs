//! Every kind of file that a user can hand over, damaged in seeded ways: it is read or refused, with no panic,
//! no hang and no huge allocation. `MUTANTS=500 cargo test mutations` makes it a long run.

use std::fs;
use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;
use fastrand::Rng;
use tempfile::TempDir;

use crate::field_files::{MODELER, ods, ods_content, xlsx, xlsx_sheet};

/// The address space of a command that reads a mutant: 2 GiB.
pub const MUTANT_KIB: u32 = 2 << 20;
const NUMBERS: [&str; 9] =
    ["0", "1", "-1", "255", "999", "4294967295", "18446744073709551615", "1e38", "NaN"];
const SCRAPS: [&str; 10] = ["", "\"", "(", "]", ",", "\n", "é", "\u{1b}", "\0", " then "];

pub fn mutate(text: &str, random: &mut Rng) -> String {
    let kind = |it: char| {
        if it.is_ascii_digit() {
            0
        } else if it.is_alphabetic() {
            1
        } else {
            it as u32
        }
    };
    let letters: Vec<char> = text.chars().collect();
    let mut tokens: Vec<String> = letters
        .chunk_by(|&a, &b| kind(a) == kind(b) && (kind(a) < 2 || a == ' '))
        .map(String::from_iter)
        .collect();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut among = |wanted: u32| {
        let found: Vec<usize> =
            (0..tokens.len()).filter(|&at| tokens[at].starts_with(|it| kind(it) == wanted)).collect();
        random.choice(found).unwrap_or(0)
    };
    let number = among(0);
    let word = among(1);
    let other = among(1);
    let token = random.usize(..tokens.len());
    let line = random.usize(..lines.len());
    match random.u8(..10) {
        0..4 => tokens[number] = random.choice(NUMBERS).unwrap().into(),
        4 | 5 => tokens[word] = tokens[other].clone(),
        6 => tokens[token] = random.choice(SCRAPS).unwrap().into(),
        7 => tokens.truncate(token),
        8 => return [&lines[..line], &lines[line + 1..]].concat().concat(),
        _ => {
            lines.insert(line, lines[line]);
            return lines.concat();
        }
    }
    tokens.concat()
}

/// A command of animat's that has so much address space, and a minute. The shell splits its line.
pub fn capped(folder: &Path, line: &str, kib: u32) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {kib}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_animat")]);
    command.current_dir(folder).timeout(Duration::from_secs(60));
    command
}

/// Puts each mutant of a text in `file`, and runs a command on it.
fn survives(folder: &Path, text: &str, file: &str, line: &str) {
    survives_packed(folder, text, file, line, |text| text.into());
}

/// The same for a text that is one part of its file.
fn survives_packed(folder: &Path, text: &str, file: &str, line: &str, pack: impl Fn(&str) -> Vec<u8>) {
    let call = |text: &str| {
        fs::write(folder.join(file), pack(text)).unwrap();
        let done = capped(folder, line, MUTANT_KIB).output().unwrap();
        (done.status.code(), String::from_utf8_lossy(&done.stderr).into_owned())
    };
    let (status, errors) = call(text);
    assert_eq!(status, Some(0), "{line}: {errors}");
    let mut random = Rng::with_seed(text.len() as u64);
    for _ in 0..std::env::var("MUTANTS").map_or(15, |count| count.parse().unwrap()) {
        let mutant = mutate(text, &mut random);
        let (status, errors) = call(&mutant);
        let changed = mutant.lines().find(|line| !text.contains(line)).unwrap_or("a line lost or doubled");
        let is_refusal =
            matches!(status, Some(1 | 2)) && errors.contains("error: ") && !errors.contains("panicked");
        assert!(status == Some(0) || is_refusal, "{line} gave {status:?} for {changed:.300}\n{errors}");
    }
}

fn ours(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn world_files() {
    let folder = TempDir::new().unwrap();
    let kinds = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("worlds")).unwrap();
    for kind in kinds.map(|kind| kind.unwrap().path()) {
        let files = fs::read_dir(kind).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
        let longest = files
            .filter(|text| text.contains("\"animat-world\""))
            .max_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        longest.iter().for_each(|text| {
            survives(folder.path(), text, "it", "run ./it --ticks 20 --trace t --trace-all --why")
        });
    }
}

#[test]
fn mind_files() {
    let folder = TempDir::new().unwrap();
    for (mind, place) in [
        ("zcsm", "woods100"),
        ("fcm-dog", "pasture"),
        ("fuzzy", "arena-trap"),
        ("rules", "city-empty"),
        ("state-machines", "cafe"),
        ("story", "city --agent director"),
        ("tutor", "bakery --agent tutor"),
        ("helmsman", "sailing-dinghy"),
    ] {
        let line = format!("run {place} --mind ./it --ticks 40 --trace t --why");
        survives(folder.path(), &ours(&format!("worlds/minds/{mind}.ron")), "it", &line);
    }
}

#[test]
fn other_tools_files() {
    let folder = TempDir::new().unwrap();
    let map = "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@T.\n.....\n";
    let modeler = r#"{"concepts":[{"id":"1","name":"rain","relationships":[{"id":"2","influence":"0.5"}]},{"id":"2","name":"crop","relationships":[]}]}"#;
    fs::write(folder.path().join("a.map"), map).unwrap();
    fs::write(folder.path().join("a.fll"), ours("examples/braking.fll")).unwrap();
    for (text, file, line) in [
        ("OOOOO\nO..FO\nO.Q.O\nOOOOO\n", "it", "run ./it --ticks 20"),
        ("%%%%%%\n%P.oG%\n%.%%.%\n%....%\n%%%%%%\n", "it", "run ./it --ticks 20"),
        (map, "it", "run ./it --ticks 20"),
        ("version 1\n0\ta.map\t5\t3\t0\t0\t4\t2\t6\n", "a.map.scen", "run a.map.scen --ticks 20"),
        (",rain,crop\nrain,0,0.5\ncrop,-0.25,0\n", "it", "fcm ./it"),
        (modeler, "it", "fcm ./it"),
        (&ours("worlds/maps/escape.ron"), "it", "fcm ./it"),
        (&ours("examples/braking.fll"), "it", "fuzzy ./it gap=12 speed=30"),
        ("gap speed\n12 30\n40 5\n", "it", "fuzzy a.fll --inputs it"),
        (
            "if on.sidewalk and light.front.closeness > 0.5 then stop\nelse walk\n",
            "it",
            "run city-empty --mind ./it --ticks 20",
        ),
    ] {
        survives(folder.path(), text, file, line);
    }
}

#[test]
fn the_fields_files() {
    let folder = TempDir::new().unwrap();
    let links = "from,to,weight\nrain,crop,0.5\ncrop,price,-1\nprice,crop,0.25\n";
    let seasons: String = (0..12).map(|year| format!("{year},0.{year},0.5,0.{}\n", year % 7)).collect();
    let formulas = ours("examples/braking.fll").replacen(
        "term: ",
        "term: odd Function gt(x, 2) * 3^-gap / pi\nterm: ",
        1,
    );
    fs::write(folder.path().join("a.csv"), links).unwrap();
    fs::write(folder.path().join("a.map"), "type octile\nheight 2\nwidth 3\nmap\n.@.\nWWW\n").unwrap();
    for (text, line) in [
        (links, "fcm ./it --structure --svg f.svg"),
        (
            "[(1, 'a', 0.5), ('b', 1, {'weight': -1}),\n ('a', 'b', 1), ('b', 'c', 1)]",
            "fcm ./it --sensitivity --svg f.svg",
        ),
        ("a b 0.5\nb c {'weight': 2}\n", "fcm ./it --merge a.csv --svg f.svg"),
        (MODELER, "fcm ./it --scenario 2 --uncertainty 0.2 --draws 20 --save m.mmp"),
        (&format!("year,rain,crop,price\n{seasons}"), "fcm a.csv --fit it --rescale --svg f.svg"),
        (&formulas, "fuzzy ./it --over gap --svg f.svg"),
        (&ours("examples/heater.fis"), "fuzzy ./it --svg f.svg"),
        (&ours("examples/heater.fis"), "fuzzy ./it"),
        (&ours("examples/pump.fcl"), "fuzzy ./it level=1 rain=4"),
        (&ours("examples/pump.fcl"), "fuzzy ./it --over level"),
        ("version 1\n0 a.map 6 4 0 2 5 3 5\n0 a.map 6 4 0 0 5 0 5\n", "run ./it --ticks 20"),
        ("type octile\nheight 2\nwidth 3\nmap\nABC\nA@W\n", "run ./it --ticks 20"),
        ("%%%%%%\n%P.oG\n%%%%%%%\n", "run ./it --ticks 20"),
        ("4 3\n1,1,1,1\n1,0,9,1\n1,1,1,1\n", "run ./it --ticks 20"),
    ] {
        survives(folder.path(), text, "it", line);
    }
    survives_packed(folder.path(), &xlsx_sheet(links), "it", "fcm ./it", |sheet| {
        xlsx(&[("a", sheet.into())])
    });
    survives_packed(folder.path(), &ods_content(&[("a", links)]), "it", "fcm ./it", ods);
}

#[test]
fn grids_and_tables() {
    let folder = TempDir::new().unwrap();
    let table: String = ours("examples/seedlings.csv").split_inclusive('\n').take(30).collect();
    fs::write(folder.path().join("t.csv"), &table).unwrap();
    let saved = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_animat"));
        command
            .current_dir(folder.path())
            .args(line.split(' '))
            .args(["--save", "s", "--force"])
            .assert()
            .success();
        fs::read_to_string(folder.path().join("s")).unwrap()
    };
    let run = "run ./it --ticks 40 --trace t --trace-all --why";
    for (text, line) in [
        (ours("worlds/grids/vault.ron"), run),
        ("; 1\n6#|#@$ .#|6#\n\n#####\n#+*$#\n#####\n".to_owned(), run),
        (saved("run vault --ticks 5"), run),
        (saved("run t.csv --target outcome --ticks 5"), run),
        (saved("classify t.csv --target outcome"), "classify ./it --predict t.csv"),
        (table, "classify ./it --target outcome"),
    ] {
        survives(folder.path(), &text, "it", line);
    }
}

#[test]
fn stored_files() {
    let folder = TempDir::new().unwrap();
    for save in [
        "worlds/city",
        "worlds/flight-deck",
        "worlds/arena-trap",
        "worlds/juggler-passing",
        "minds/chameleon",
        "minds/tutor",
    ] {
        survives(
            folder.path(),
            &ours(&format!("tests/frozen/1/{save}.ron")),
            "it",
            "run ./it --ticks 20 --trace t --trace-all --why",
        );
    }
    let trace = ours("tests/frozen/1/trace.jsonl");
    let sweep = |file: &str| ours(&format!("tests/frozen/1/sweep/{file}"));
    for line in [
        "learn pacman it --all --mind chameleon --save s",
        "learn pacman it --all --mind xcs --save s",
        "compare it it",
        "show ./it",
    ] {
        survives(folder.path(), &trace, "it", line);
    }
    for file in ["sweep.json", "run-000000.json"] {
        ["sweep.json", "run-000000.json"]
            .into_iter()
            .for_each(|it| fs::write(folder.path().join(it), sweep(it)).unwrap());
        survives(folder.path(), &sweep(file), file, "report . --svg f.svg");
    }
    let here = crate::cli::Folder::new();
    for seeds in [1, 2] {
        here.out(&format!("sweep woods1 --vary mind=zcs,xcs --episodes 12 --test 2 --seeds {seeds} --out ."));
    }
    for file in ["sweep.json", "run-000000.json"] {
        let text = fs::read_to_string(here.path(file)).unwrap();
        survives(
            &here.path(""),
            &text,
            file,
            "report . --area --down-to 3 --against mind=zcs --smooth 6 --svg f.svg",
        );
        fs::write(here.path(file), text).unwrap();
    }
}

#[test]
fn the_messages_of_outside_programs() {
    let folder = TempDir::new().unwrap();
    let answers = r#"{"name":"it","observation_space":{"type":"Dict","spaces":{"a":{"type":"Discrete","n":3,"start":1},"b":{"type":"Tuple","spaces":[{"type":"Box","shape":[2],"low":[0,1],"high":5},{"type":"MultiDiscrete","nvec":[2,3]}]}}},"action_space":{"type":"Box","shape":[1],"low":0,"high":2}}
{"observation":{"a":1,"b":[[0.5,2],[1,2]]}}
{"observation":{"a":3,"b":[[4,2],[0,0]]},"reward":2,"terminated":false,"truncated":true}
{"observation":{"a":2,"b":[[1,1],[1,1]]}}
"#;
    survives(
        folder.path(),
        answers,
        "it",
        "run --env 'cat it' --ticks 1 --mind xcs --trace t --why --save s",
    );
    fs::write(folder.path().join("answers"), answers).unwrap();
    Command::new(env!("CARGO_BIN_EXE_animat"))
        .current_dir(folder.path())
        .args(["run", "--env", "cat answers", "--ticks", "1", "--save", "s", "--force"])
        .assert()
        .success();
    let save = fs::read_to_string(folder.path().join("s")).unwrap();
    survives(folder.path(), &save, "it", "show ./it --rules");
    let replies = r#"{"action":"n","why":"So.","scores":{"n":1,"e":2},"values":{"v":3},"explore":true,"learns":true}
"#;
    survives(folder.path(), replies, "it", "run maze4 --driver 'cat it' --ticks 3 --trace d --why");
}
