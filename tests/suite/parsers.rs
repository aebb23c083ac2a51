//! The project's own parsers on seeded mutants. Some must be accepted, and the others refused with a place.
//! `MUTANTS=500 cargo test parsers` makes it a long run.

use std::fs::{self, DirBuilder};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixListener;
use std::path::Path;

use fastrand::Rng;
use tempfile::TempDir;

use crate::mutations::{MUTANT_KIB, capped, mutate};

/// A short run may have only one kind of mutant, so there are never fewer than this.
const FEWEST: usize = 40;

/// `judge` gives the refusal of a text, if there is one.
fn some_are_refused(
    text: &str,
    mut judge: impl FnMut(&str) -> Option<String>,
    is_placed: impl Fn(&str) -> bool,
) {
    assert_eq!(judge(text), None);
    let count = std::env::var("MUTANTS").map_or(FEWEST, |count| FEWEST.max(count.parse().unwrap()));
    let mut random = Rng::with_seed(0);
    let mutants = std::iter::repeat_with(|| mutate(text, &mut random)).filter(|mutant| mutant != text);
    let mut refused = 0;
    for mutant in mutants.take(count) {
        if let Some(refusal) = judge(&mutant) {
            assert!(is_placed(&refusal), "{refusal}\nnames no place in\n{mutant}");
            refused += 1;
        }
    }
    assert!((1..count).contains(&refused), "{refused} of {count} were refused");
}

/// Runs a command with a text as the file `it`. Returns its errors if it fails, or warns of a host.
fn refusal(folder: &Path, line: &str, text: &str) -> Option<String> {
    fs::write(folder.join("it"), text).unwrap();
    let done = capped(folder, line, MUTANT_KIB).env("ANIMAT_RUNTIME", folder).output().unwrap();
    let errors = String::from_utf8(done.stderr).unwrap();
    let is_orderly = matches!(done.status.code(), Some(0..=2)) && !errors.contains("panic");
    assert!(is_orderly, "{line} gave {} for\n{text}\n{errors}", done.status);
    assert!(
        !String::from_utf8(done.stdout).unwrap().contains('\x1b') && !errors.contains('\x1b'),
        "{text:?}"
    );
    (!done.status.success() || errors.contains("the host of")).then_some(errors)
}

fn has_a_line(refusal: &str) -> bool {
    refusal.split("./it:").skip(1).any(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
}

#[test]
fn grid_rules() {
    let folder = TempDir::new().unwrap();
    let rules = "on wall: block
on key if has no key and chance 0.9: take, reward 1 fading to 0.1
on door if has 1 key: spend 1 key, become open
on box: push, add 1 to heat
guard on agent: reward -5, teleport to target
do e facing key: face anywhere, move forward
each step if heat >= 3 and not at target: set heat to 0, put 2 key on floor
at start: fill target with key, change every door to shut
when every box on a target and door is not open: remove every key, win";
    let judge = |rules: &str| {
        let world = format!(
            r#"(format: "animat-world", version: 1, kind: "grid", setup: (map: ["@kD.", ".bt.", "g..W"],
            legend: {{'W': "wall", '@': "start", 'k': "key", 'D': "door.shut", '/': "door.open", 'b': "box",
                't': "target", 'g': "guard"}},
            agents: {{"guard": ()}}, counters: {{"heat": 5}}, rules: {:#?}),
            minds: {{"agent": "random", "guard": "random"}})"#,
            Vec::from_iter(rules.lines())
        );
        refusal(folder.path(), "run ./it --ticks 40 --trace t --why --save s --force", &world)
    };
    some_are_refused(rules, judge, has_a_line);
}

#[test]
fn written_rules() {
    let folder = TempDir::new().unwrap();
    let rules = "# To the door.\nif x < 6 and y >= 3 then s\nif x != 7 and present y then e\nif absent x then w\nelse n\n";
    let judge =
        |text: &str| refusal(folder.path(), "run four-rooms --mind ./it --ticks 20 --trace t --why", text);
    let of_the_whole_file = ["./it: the last rule", "./it: expected a mind", "./it: expected text"];
    let is_placed = |it: &str| has_a_line(it) || of_the_whole_file.iter().any(|cause| it.contains(cause));
    some_are_refused(rules, judge, is_placed);
}

#[test]
fn rule_bases_in_each_language() {
    let folder = TempDir::new().unwrap();
    for name in ["braking.fll", "heater.fis", "pump.fcl"] {
        let text =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name)).unwrap();
        let judge = |text: &str| refusal(folder.path(), "fuzzy ./it --fll", text);
        some_are_refused(&text, judge, |it| it.contains("error: ./it:"));
    }
}

#[test]
fn expressions() {
    let folder = TempDir::new().unwrap();
    for (world, text) in [
        (
            "maze4",
            r#"animat: (sense.n == rock or x >= 5) and not changed(action) and tick > 3 and by != "mind""#,
        ),
        ("pasture", "sheep: absent(reward) or not (y < 2.5 and episode <= 1) and reward != -1"),
    ] {
        let line = format!("run {world} --ticks 10 --until=\"$(cat it)\"");
        some_are_refused(
            text,
            |text| refusal(folder.path(), &line, text),
            |it| it.contains("error: --until: "),
        );
    }
}

#[test]
fn a_drivers_answers() {
    let folder = TempDir::new().unwrap();
    let answer =
        r#"{"action":"n","why":"So it is.","scores":{"n":1,"e":2.5},"values":{"v":3},"explore":true}"#;
    let judge = |text: &str| refusal(folder.path(), "run maze4 --driver 'cat it' --ticks 1", text);
    some_are_refused(answer, judge, |it| it.contains("at tick 0 the driver answered `"));
}

#[test]
fn a_hosts_answers() {
    let folder = TempDir::new().unwrap();
    let sockets = folder.path().join(format!("animat-{}", rustix::process::geteuid().as_raw()));
    DirBuilder::new().mode(0o700).create(&sockets).unwrap();
    let listener = UnixListener::bind(sockets.join("town.sock")).unwrap();
    let answer = folder.path().join("it");
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).read_line(&mut String::new()).ok();
            writeln!(stream, "{}", fs::read_to_string(&answer).unwrap()).ok();
        }
    });
    let status = r#"{"status":{"name":"town","pid":7,"socket":"s","allowed":["bo"],"world":"\u001b[2Jcity","tick":12,"paused":false,"players":[{"name":"ann","attached":true,"examples":3,"account":"bo","agent":"player-1","driven":true}],"watchers":2,"trouble":"none"}}"#;
    let judge = |text: &str| refusal(folder.path(), "serve --list", text);
    some_are_refused(status, judge, |it| it.contains("the host of `town`"));
}
