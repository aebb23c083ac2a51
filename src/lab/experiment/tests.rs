use std::ops::ControlFlow;

use super::*;
use crate::catalog::{Options, Registry, Shelf, load};

fn source(trials: &str, claims: &str) -> Source {
    let text = format!(
        "(format: \"animat-experiment\", version: 1, first_seed: 5, seeds: 4,\ntrials: {{{trials}}},\nclaims: [{claims}])"
    );
    Registry::default().source("test", text.into()).unwrap()
}

fn run(source: &Source, form: Form, jobs: usize) -> Vec<(Option<f64>, bool)> {
    let verdicts =
        Experiment::read(source).unwrap().run(form, Some(jobs), &|_| ControlFlow::Continue(())).unwrap();
    verdicts.iter().map(|verdict| (verdict.measured, verdict.holds)).collect()
}

#[test]
fn every_shipped_experiment_is_sound() {
    for name in Shelf::Experiments.names() {
        let source = Registry::default().find(name, &[Shelf::Experiments]).unwrap();
        assert!(Experiment::read(&source).unwrap().claims().count() > 0, "{name}");
    }
}

#[test]
fn claims_are_judged_on_what_was_run_whatever_the_threads() {
    let trials = r#""short": (world: "maze4", steps: [Run(Ticks(10))]), "long": (world: "maze4", steps: [Run(Ticks(2000))]),
        "longer": (world: "maze4", only_full: true, steps: [Run(Ticks(3000))])"#;
    let claim = |rest: &str| format!("(claim: \"\", kind: Target, {rest}),");
    let claims = [
        r#"of: ("long", "tick"), over: ("short", "tick"), by: Median, is: AtLeast(200)"#,
        r#"of: ("long", "optimum"), by: Mean, is: Below(3.5)"#,
        r#"of: ("short", "steps_to_goal"), by: Share(1.0), is: AtMost(1000)"#,
        r#"of: ("long", "rules"), by: Share(1.0), is: Above(0)"#,
        r#"of: ("long", "rules"), by: Share(0.25), is: AtMost(0)"#,
        r#"of: ("longer", "tick"), by: Median, is: AtMost(3000)"#,
    ];
    let source = source(trials, &claims.map(claim).concat());
    let verdicts = run(&source, Form::Short, 1);
    assert_eq!(verdicts[..3], [(Some(200.0), true), (Some(3.5), false), (None, false)]);
    let rules = |seed| {
        let mut sim = load("maze4", &Options { seed: Some(seed), ..Options::default() }).unwrap().sim;
        (0..2000).for_each(|_| sim.step().unwrap());
        sim.metric("rules").unwrap()
    };
    let fewest = (5..9).map(rules).reduce(f64::min);
    assert_eq!(verdicts[3..], [(fewest, true), (fewest, false)]);
    assert_eq!(run(&source, Form::Full, 3), [&verdicts[..], &[(Some(3000.0), true)]].concat());
}

#[test]
fn a_misspelt_metric_is_refused_before_anything_runs() {
    let source = source(
        r#""a": (world: "maze4", steps: [Train])"#,
        r#"(claim: "", kind: Paper, of: ("a", "rulez"), by: Mean, is: Below(1))"#,
    );
    assert_eq!(
        Experiment::read(&source).err().unwrap().to_string(),
        "test:3:46: unknown metric `rulez`; did you mean `rules`?"
    );
}

#[test]
fn a_control_holds_only_if_it_misses_the_target() {
    let trials = r#""short": (world: "maze4", mind: "random", steps: [Run(Ticks(10))]),
        "long": (world: "maze4", mind: "random", steps: [Run(Ticks(20))]),
        "longer": (world: "maze4", mind: "random", tuned: true, steps: [Run(Ticks(30))])"#;
    let claim = r#"(claim: "Ticks", kind: Target, of: ("long", "tick"), by: Mean, is: AtLeast(20), controls: [
        (label: "Short", of: ("short", "tick")), (label: "Longer", of: ("longer", "tick"))])"#;
    let source = source(trials, claim);
    let experiment = Experiment::read(&source).unwrap();
    let verdicts = experiment.run(Form::Short, Some(1), &|_| ControlFlow::Continue(())).unwrap();
    let rows: Vec<_> = verdicts
        .iter()
        .map(|it| (it.claim.as_str(), it.kind, it.expected.as_str(), it.holds, it.tuned))
        .collect();
    let wanted = [
        ("Ticks", Kind::Target, "≥ 20", true, false),
        ("Short: Ticks", Kind::Control, "< 20", true, false),
        ("Longer: Ticks", Kind::Control, "< 20", false, true),
    ];
    assert_eq!(rows, wanted);
}

#[test]
fn a_control_that_would_be_divided_by_itself_is_run_on_the_next_seeds() {
    let trials = r#""a": (world: "maze4", mind: "random", steps: [Run(Episodes(3))]),
        "b": (world: "maze4", mind: "random", steps: [Run(Ticks(1))])"#;
    let claim = r#"(claim: "", kind: Target, of: ("b", "tick"), over: ("a", "tick"), by: Mean, is: Below(0.1),
        controls: [(label: "", of: ("a", "tick"))])"#;
    let ticks = |seed| {
        let options = Options { seed: Some(seed), minds: vec!["random".into()], ..Options::default() };
        let mut sim = load("maze4", &options).unwrap().sim;
        running::run_for(&mut sim, crate::store::Length::Episodes(3), &|| ControlFlow::Continue(())).unwrap();
        sim.tick() as f64
    };
    let wanted = (9..13).map(ticks).sum::<f64>() / (5..9).map(ticks).sum::<f64>();
    assert_eq!(run(&source(trials, claim), Form::Short, 1)[1], (Some(wanted), true));
}

#[test]
fn a_control_that_gives_no_value_holds_only_if_that_is_expected() {
    let trials = r#""a": (world: "maze4", mind: "random", steps: [Run(Ticks(500))]), "b": (world: "maze4", steps: [])"#;
    let claim = r#"(claim: "", kind: Target, of: ("a", "steps_to_goal"), by: Mean, is: AtMost(50), controls: [
        (label: "", of: ("b", "steps_to_goal")), (label: "", of: ("b", "steps_to_goal"), may_give_nothing: true)])"#;
    assert_eq!(run(&source(trials, claim), Form::Short, 1)[1..], [(None, false), (None, true)]);
}

#[test]
fn every_shipped_target_has_a_control_or_says_why_it_needs_none() {
    for name in Shelf::Experiments.names() {
        let source = Registry::default().find(name, &[Shelf::Experiments]).unwrap();
        for claim in &Experiment::read(&source).unwrap().file.claims {
            assert!(!claim.lacks_a_control(), "{name}: {}", claim.claim);
        }
    }
}
