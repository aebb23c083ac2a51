//! A learner who learns, under the tutor.

use super::super::{Options, load};
use crate::engine::{Place, Setting, Simulation};

/// About ten runs of the procedure.
const TICKS: u32 = 2000;

fn bakery(settings: &[&str]) -> Simulation {
    let settings = settings.iter().map(|text| Setting::parse(text, Place::Unknown).unwrap()).collect();
    load("bakery", &Options { settings, ..Options::default() }).unwrap().sim
}

/// How much a metric grows while the run goes on.
fn growth(sim: &mut Simulation, metric: &str) -> f64 {
    let before = sim.world().metric(metric).unwrap();
    (0..TICKS).for_each(|_| sim.step().unwrap());
    sim.world().metric(metric).unwrap() - before
}

/// The errors that are made with no help, after a time of training.
fn later_errors(settings: &[&str], is_frozen: bool) -> f64 {
    let mut sim = bakery(settings);
    sim.freeze(is_frozen);
    growth(&mut sim, "errors");
    sim.set(sim.subject(), "tutor.alone", "false").unwrap();
    growth(&mut sim, "errors")
}

#[test]
fn hints_teach_only_a_learner_who_gets_them_and_can_learn() {
    let taught = later_errors(&["mind.hint_rate=1"], false);
    let untaught = [
        later_errors(&["mind.hint_rate=1", "tutor.alone=false"], false),
        later_errors(&["mind.hint_rate=1"], true),
        later_errors(&[], false),
    ];
    assert!(untaught.iter().all(|&errors| errors > 4.0 * taught.max(1.0)), "{taught} against {untaught:?}");
}

#[test]
fn a_learner_who_needs_one_practice_of_each_step_stops_erring() {
    assert_eq!(later_errors(&["mind.practice_rate=1", "tutor.alone=false"], false), 0.0);
}

#[test]
fn random_help_gives_hints_unless_its_share_is_none() {
    assert!(growth(&mut bakery(&["tutor.random_help=true"]), "hints") > 20.0);
    assert_eq!(growth(&mut bakery(&["tutor.random_help=true", "tutor.random_share=0"]), "hints"), 0.0);
}
