//! The limits that the manual states. Input past one is refused, in bounded memory, by a message that names it.

use std::fs;

use tempfile::TempDir;

use crate::mutations::capped;

/// A limit, the words that name it, a command that reads the file `it`, and that file for a given count.
type Limit = (usize, &'static str, &'static str, fn(usize) -> String);

const RUN: &str = "run ./it --ticks 1";
const FUZZY: &str = "fuzzy ./it --fll";
const MACHINES: &str = "run cafe --mind ./it --ticks 1";
const ENV: &str = "run --env 'cat it' --ticks 1 --mind random";
const TABLE: &str = "run ./it --target t --mind random --ticks 1";

/// The exit status and the errors of a command that has 1 GB of address space.
fn call(line: &str, text: &str) -> (Option<i32>, String) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("it"), text).unwrap();
    // Each thread takes address space, so the cap would otherwise depend on the number of cores.
    let done = capped(folder.path(), line, 1_000_000).env("RAYON_NUM_THREADS", "2").output().unwrap();
    (done.status.code(), String::from_utf8_lossy(&done.stderr).into_owned())
}

fn assert_refused(&(_, words, line, input): &Limit, count: usize) {
    let (status, errors) = call(line, &input(count));
    let is_refused = matches!(status, Some(1 | 2)) && errors.contains(words);
    assert!(is_refused, "{count} gave {status:?}, and no refusal with `{words}`:\n{errors:.500}");
}

/// Each is accepted at its limit, and refused just past it and far past it.
fn hold_exactly(limits: &[Limit]) {
    for limit @ &(most, words, line, input) in limits {
        let (status, errors) = call(line, &input(most));
        assert_eq!(status, Some(0), "{most} is within `{words}`:\n{errors:.500}");
        assert_refused(limit, most + 1);
        assert_refused(limit, most * 10);
    }
}

/// A pattern so many times, with each `§` as the number of the copy.
fn each(count: usize, pattern: &str) -> String {
    (0..count).map(|number| pattern.replace('§', &number.to_string())).collect()
}

fn world(kind: &str, setup: &str, minds: &str) -> String {
    format!(r#"(format: "animat-world", version: 1, kind: "{kind}", setup: {setup}, minds: {{{minds}}})"#)
}

fn grid(map: &str, legend: &str, rest: &str) -> String {
    let setup = format!(r#"({map}, legend: {{'@': "start", {legend}}}, {rest})"#);
    world("grid", &setup, r#""agent": "random""#)
}

fn grid_with(legend: &str, rest: &str) -> String {
    grid(r#"map: ["@."]"#, legend, rest)
}

fn grid_rules(rules: &str) -> String {
    grid_with("", &format!("rules: [{rules}]"))
}

/// Entries of a legend, each with a letter of its own.
fn letters(count: usize, meaning: &str) -> String {
    let entry = |(number, letter): (usize, char)| {
        format!("'{letter}': \"{}\",", meaning.replace('§', &number.to_string()))
    };
    ('\u{20000}'..).take(count).enumerate().map(entry).collect()
}

const GRIDS: &[Limit] = &[
    (512, "512 x 512", RUN, |n| grid(&format!("map: [\"@{}\"]", ".".repeat(n - 1)), "", "")),
    (512, "512 x 512", RUN, |n| grid(&format!("map: [\"@\", {}]", each(n - 1, "\".\",")), "", "")),
    (512, "512", RUN, |n| format!("{n}#\n#@$.#\n5#\n")),
    (512, "512", RUN, |n| format!("#@$.#{}\n", "|5#".repeat(n - 1))),
    (10_000, "10000 levels", RUN, |n| grid(&format!("maps: [{}]", each(n, "[\"@.\"],")), "", "")),
    (200, "200 letters", RUN, |n| grid_with(&letters(n - 1, "floor"), "")),
    (64, "64 things", RUN, |n| grid_with(&letters(n, "thing§"), "")),
    (500, "500 rules", RUN, |n| grid_rules(&each(n, "\"each step: reward 1\","))),
    (64, "64 `when` rules", RUN, |n| {
        grid_with(
            "'c': \"coin\"",
            &format!("rules: [{}]", each(n.min(500), "\"when no coin left: reward 1\",")),
        )
    }),
    (200, "200 words", RUN, |n| grid_rules(&format!("\"each step: {}pass\"", "the ".repeat(n - 4)))),
    (64, "64 agents", RUN, |n| {
        let map = format!("map: [{}]", each(n.div_ceil(8), "\"........\",")).replacen('.', "@", 1).replacen(
            '.',
            "g",
            n - 1,
        );
        grid(&map, r#"'g': "guard""#, r#"agents: {"guard": ()}"#)
            .replace("\"random\"", r#""random", "guard": "idle""#)
    }),
    (15, "the limit is 15", RUN, |n| {
        let map = format!("map: [\"@{}\"]", String::from_iter(('\u{20000}'..).take(n)));
        let minds = each(n, r#""r§": "idle", "#) + "\"agent\":";
        grid(&map, &letters(n, "r§"), &format!("agents: {{{}}}", each(n, "\"r§\": (),")))
            .replace("\"agent\":", &minds)
    }),
    (32, "the limit is 32", RUN, |n| {
        grid_with(
            "",
            &format!("actions: [{}], rules: [{}]", each(n, "\"a§\","), each(n.min(500), "\"do a§: pass\",")),
        )
    }),
    (16, "the limit is 16", RUN, |n| grid_with("", &format!("counters: {{{}}}", each(n, "\"c§\": 1,")))),
    (1000, "1000", RUN, |n| grid_with("", &format!("counters: {{\"heat\": {n}}}"))),
];

fn cafe(objects: &str) -> String {
    world(
        "cafe",
        &format!("(objects: [{objects}], limbs: {{}}, takes: {{}}, appetites: [])"),
        r#""patron": "idle""#,
    )
}

fn bakery(width: usize, steps: usize) -> String {
    let setup = format!(
        r#"(map: ["{0}", "{0}"], objects: [(name: "o", at: (0, 0), affords: [{1}])], parts: [(name: "p", at: (1, 1))], procedure: [Parallel([{2}])])"#,
        ".".repeat(width),
        each(steps, r#"(name: "a§", ticks: 1),"#),
        each(steps, r#"Do("p", "o.a§"),"#)
    );
    world("workplace", &setup, r#""learner": "idle", "tutor": "idle""#)
}

fn timetable(periods: usize, classes: usize, lessons: usize) -> String {
    let setup = format!(
        r#"Given((days: 1, periods: {periods}, rooms: [("r", 1)], teachers: [(name: "t")], classes: [{}], lessons: [{}]))"#,
        each(classes, "\"c§\","),
        each(lessons, r#"(class: "c0", teacher: "t", room: "r", times: 1),"#)
    );
    world("timetable", &setup, r#""party": "idle""#)
}

const WORLDS: &[Limit] = &[
    (4096, "4096", RUN, |n| format!("{}F\n{}\n", ".".repeat(n - 1), "O".repeat(n))),
    (4096, "4096", RUN, |n| format!("type octile\nheight 1\nwidth {n}\nmap\n{}\n", ".".repeat(n))),
    (256, "256", RUN, |n| format!("{0}\n%PG{1}%\n{0}\n", "%".repeat(n), ".".repeat(n - 4))),
    (64, "64", RUN, |n| {
        let ghosts = "G".repeat(n) + &".".repeat(n.next_multiple_of(10) - n);
        let rows: String =
            ghosts.as_bytes().chunks(10).map(|row| format!("%{}%\n", row.escape_ascii())).collect();
        format!("{0}\n%P.........%\n{rows}{0}\n", "%".repeat(12))
    }),
    (256, "256", "run city --ticks 1 --set world.players=$(cat it)", |n| n.to_string()),
    (64, "the limit is 64", RUN, |n| {
        cafe(&each(n, r#"(name: "o§", at: (§, 0), affords: [(name: "a", ticks: 1)]),"#))
    }),
    (128, "128", RUN, |n| {
        cafe(&format!(r#"(name: "o", at: (0, 0), affords: [{}])"#, each(n, r#"(name: "a§", ticks: 1),"#)))
    }),
    (32, "the limit is 32", RUN, |n| {
        cafe(&format!(
            r#"(name: "o", at: (0, 0), affords: [(name: "a", ticks: 1, gives: [{}])])"#,
            each(n, "\"has t§\",")
        ))
    }),
    (256, "256", RUN, |n| bakery(n, 1)),
    (200, "the limit is 200", RUN, |n| timetable(1, n - 2, 1)),
    (2000, "2000", TABLE, |n| {
        format!("{}t\n{}", each(n - 1, "c§,"), each(5, &format!("{0}a\n{0}b\n", "§,".repeat(n - 1))))
    }),
    (100, "100", TABLE, |n| format!("x,t\n{}", each(n, "§,c§\n").repeat(5))),
];

fn machines(resources: usize, machines: &str) -> String {
    let setup = format!("(resources: {{{}}}, machines: [{machines}])", each(resources, "\"r§\": 1,"));
    format!(r#"(format: "animat-mind", version: 1, kind: "state-machines", setup: {setup})"#)
}

const MACHINE: &str = r#"(name: "m§", states: [(name: "s", to: [(state: "s")])]),"#;

fn map(concepts: usize, links: &str) -> String {
    format!(
        r#"(format: "animat-map", version: 1, concepts: [{}], links: [{links}])"#,
        each(concepts, r#"(name: "c§"),"#)
    )
}

const MINDS: &[Limit] = &[
    (16, "the limit is 16", MACHINES, |n| machines(1, &each(n, MACHINE))),
    (16, "the limit is 16", MACHINES, |n| machines(n, &each(1, MACHINE))),
    (16, "the limit is 16", MACHINES, |n| {
        machines(
            1,
            &format!(
                r#"(name: "top", states: [(name: "r", to: [(state: "s")]), (name: "s", runs: [{}], to: [(state: "r")])])"#,
                each(n, MACHINE)
            ),
        )
    }),
    (1000, "1000", MACHINES, |n| {
        machines(
            1,
            &format!(r#"(name: "m", states: [{}])"#, each(n, r#"(name: "s§", to: [(state: "s0")]),"#)),
        )
    }),
    (10_000, "10000 written rules", "run maze4 --mind ./it --ticks 1", |n| {
        each(n - 1, "if n == food then n\n") + "else s\n"
    }),
    (1_000_000, "1000000", "run maze4 --mind xcs --ticks 1 --set mind.population=$(cat it)", |n| {
        n.to_string()
    }),
    (2000, "2000", "show ./it", |n| map(n, "")),
    (2000, "2000", "show ./it", |n| format!("from,to,weight\n{}", each(n - 1, "c§,hub,0.5\n"))),
    (64, "64 links", "show ./it", |n| {
        map(n, &each(n, r#"(from: "c§", to: "c0", weight: 0.5, bounds: (0.1, 1)),"#))
    }),
    (64, "the limit is 64", "run maze4 --ticks 1 --until \"$(cat it)\"", |n| nested(n, "done")),
    (64, "the limit is 64", "run maze4 --ticks 1 --until \"$(cat it)\"", |n| "not ".repeat(n) + "done"),
];

fn nested(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", "(".repeat(depth), ")".repeat(depth))
}

fn fll(more_of_input: &str, condition: &str) -> String {
    format!(
        "Engine: e\nInputVariable: a\nrange: 0 1\nterm: t Ramp 0 1\n{more_of_input}\nOutputVariable: b\nrange: 0 1\n\
         defuzzifier: WeightedAverage\nterm: t Constant 1\nRuleBlock:\nrule: if {condition} then b is t\n"
    )
}

fn fis(inputs: usize, terms: usize) -> String {
    let sets: String = (1..=terms).map(|at| format!("MF{at}='t{at}':'trimf',[0 0.5 1]\n")).collect();
    let section = |kind, at| format!("[{kind}{at}]\nName='{kind}{at}'\nRange=[0 1]\nNumMFs={terms}\n{sets}");
    format!(
        "[System]\nName='e'\nType='mamdani'\nNumInputs={inputs}\nNumOutputs=1\nNumRules=1\nAndMethod='min'\nOrMethod='max'\n\
         ImpMethod='min'\nAggMethod='max'\nDefuzzMethod='centroid'\n{}{}[Rules]\n{}, 1 (1) : 1\n",
        (1..=inputs).map(|at| section("Input", at)).collect::<String>(),
        section("Output", 1),
        "1 ".repeat(inputs)
    )
}

fn fcl(inputs: usize, terms: usize, condition: &str) -> String {
    format!(
        "FUNCTION_BLOCK e\nVAR_INPUT\n{}END_VAR\nVAR_OUTPUT b : REAL; END_VAR\n{}\
         DEFUZZIFY b TERM t := (0, 0) (1, 1); METHOD : COG; END_DEFUZZIFY\n\
         RULEBLOCK r RULE 1 : IF {condition} THEN b IS t; END_RULEBLOCK\nEND_FUNCTION_BLOCK\n",
        each(inputs, "a§ : REAL;\n"),
        each(inputs, &format!("FUZZIFY a§\n{}END_FUZZIFY\n", each(terms, "TERM t§ := (0, 0) (1, 1);\n")))
    )
}

const RULE_BASES: &[Limit] = &[
    (1000, "1000 variables", FUZZY, |n| fll(&each(n - 2, "InputVariable: v§\nrange: 0 1\n"), "a is t")),
    (1000, "1000 variables", FUZZY, |n| fis(n - 1, 1)),
    (1000, "1000 variables", FUZZY, |n| fcl(n - 1, 1, "a0 IS t0")),
    (1000, "terms in each", FUZZY, |n| fll(&each(n - 1, "term: t§ Ramp 0 1\n"), "a is t")),
    (1000, "terms in each", FUZZY, |n| fis(1, n)),
    (1000, "terms in each", FUZZY, |n| fcl(1, n, "a0 IS t0")),
    (64, "64", FUZZY, |n| fll("", &nested(n, "a is t"))),
    (64, "64", FUZZY, |n| fcl(1, 1, &nested(n, "a0 IS t0"))),
    (64, "64", FUZZY, |n| fll(&format!("term: f Function {}", nested(n, "x")), "a is t")),
    // A sum of 500 has 999 parts.
    (500, "1000", FUZZY, |n| fll(&format!("term: f Function x{}", " + x".repeat(n - 1)), "a is t")),
];

fn environment(numbers: usize, actions: &str) -> String {
    let space = format!(r#"{{"type":"Box","shape":[{numbers}],"low":0,"high":1}}"#);
    let answer =
        format!(r#"{{"observation":[{}0],"reward":0,"terminated":false}}"#, "0,".repeat(numbers - 1));
    format!("{{\"observation_space\":{space},\"action_space\":{actions}}}\n{answer}\n{answer}\n")
}

const ENVIRONMENTS: &[Limit] = &[
    (4096, "4096", ENV, |n| environment(n, r#"{"type":"Discrete","n":2}"#)),
    (4096, "4096", ENV, |n| environment(1, &format!(r#"{{"type":"Discrete","n":{n}}}"#))),
    (256, "256", ENV, |n| environment(1, &format!(r#"{{"type":"Box","shape":[{n}],"low":0,"high":1}}"#))),
];

/// These are not run at their limits, which would be slow or take more input.
const LARGE: &[Limit] = &[
    (200_000, "200000", "run pasture --set world.sheep=$(cat it)", |n| n.to_string()),
    (200_000, "200000", "run city --set world.vehicles=$(cat it)", |n| n.to_string()),
    (500_000, "500000", "run city --set world.pedestrians=$(cat it)", |n| n.to_string()),
    (100_000, "100000", "run city --set world.citizens=$(cat it)", |n| n.to_string()),
    (1_000_000, "1000000", "sweep woods1 --out s --seeds $(cat it)", |n| n.to_string()),
    (64, "64 slots", RUN, |n| timetable(n, 1, 1)),
    (250_000, "250000 links", "fcm ./it --save m.mmp", |n| {
        let side = n.isqrt() + 1;
        format!("{}\n{}", each(side, ",c§"), each(side, &format!("c§{}\n", ",0.1".repeat(side))))
    }),
    (10_000, "10000 lessons", RUN, |n| timetable(1, 1, n)),
    (16 << 20, "16 MiB", ENV, |n| "a".repeat(n)),
    (1 << 20, "1 MiB", "run maze4 --ticks 1 --driver 'cat it'", |n| "a".repeat(n)),
    // Written out, each of these would take more memory than there is.
    (1500, "4000000 tiles", RUN, |n| format!("#@$.496#{}\n\n", "|500#".repeat(499)).repeat(n)),
    (2_000_000, "512 rows", RUN, |n| format!("#@$.500#{}\n", "|#".repeat(n))),
    // Each step in parallel doubles the stages.
    (17, "200000 stages", RUN, |n| bakery(2, n)),
    (16_000_000, "16000000", FUZZY, |n| {
        let output = format!(
            "OutputVariable: c\nrange: 0 1\naggregation: Maximum\ndefuzzifier: Centroid 100000\n{}",
            each(n.div_ceil(100_000), "term: t§ Ramp 0 1\n")
        );
        fll(&output, "a is t")
    }),
];

#[test]
fn of_grids() {
    hold_exactly(GRIDS);
}

#[test]
fn of_other_worlds() {
    hold_exactly(WORLDS);
}

#[test]
fn of_minds_and_expressions() {
    hold_exactly(MINDS);
}

#[test]
fn of_rule_bases() {
    hold_exactly(RULE_BASES);
}

#[test]
fn of_environments() {
    hold_exactly(ENVIRONMENTS);
}

#[test]
fn of_what_is_large() {
    LARGE.iter().for_each(|limit| assert_refused(limit, limit.0 + 1));
}

#[test]
fn of_a_file_that_never_ends() {
    let (status, errors) = call("run /dev/zero", "");
    assert!(status == Some(1) && errors.contains("the limit of 256 MiB"), "{status:?}: {errors}");
}
