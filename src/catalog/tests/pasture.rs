//! The pasture with its minds in it.

use super::super::{Options, load};
use super::from_text;
use crate::engine::{AgentId, By, Choice, Depth, Explain, Future, Move, Place, Setting, Simulation};
use crate::store::Save;

const DOG: AgentId = AgentId(0);

fn pasture(world: &str, settings: &[&str]) -> Simulation {
    let settings = settings.iter().map(|text| Setting::parse(text, Place::Unknown).unwrap()).collect();
    load(world, &Options { settings, ..Options::default() }).unwrap().sim
}

fn run(sim: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| sim.step().unwrap());
}

fn futures(mut sim: Simulation) -> Vec<Future> {
    sim.step_with(&[], Explain::Agent(DOG, Depth::Decision)).unwrap();
    sim.take_why(DOG).unwrap().futures
}

#[test]
fn the_dog_pens_the_flock_and_goes_to_its_post() {
    let mut sim = pasture("pasture", &[]);
    let post = sim.world().position(DOG);
    run(&mut sim, 900);
    assert_eq!(sim.metric("penned"), Some(1.0));
    assert!((sim.world().position(DOG) - post).length() < 2.0);
}

#[test]
fn the_dog_stays_when_told_and_goes_on_when_told() {
    let mut sim = pasture("pasture", &[]);
    let mut moved_after = |order: usize| {
        sim.step_with(&[Move::new(AgentId(1), Choice::new(order).into(), By::Driver)], Explain::Nobody)
            .unwrap();
        let from = sim.world().position(DOG);
        run(&mut sim, 10);
        (sim.world().position(DOG) - from).length()
    };
    assert_eq!(moved_after(1), 0.0);
    assert!(moved_after(2) > 4.0);
}

#[test]
fn what_the_dog_imagines_rests_on_its_beliefs_and_on_nothing_hidden() {
    let mut sim = pasture("pasture", &["dog.race=0"]);
    let prior = futures(pasture("pasture", &["dog.race=0", "dog.prior=0"]));
    assert!(futures(sim.clone()).len() == 2 && futures(sim.clone()) != prior);
    run(&mut sim, 60);
    let imagined = futures(sim.clone());
    for (key, value) in [("sheep.fearfulness", "0"), ("sheep.weight.fear>run", "0")] {
        sim.set(DOG, key, value).unwrap();
    }
    sim.reseed(sim.seed());
    let mut unchanged = pasture("pasture", &["dog.race=0"]);
    run(&mut unchanged, 60);
    unchanged.reseed(0);
    assert_eq!(futures(sim), futures(unchanged.clone()));
    assert_ne!(futures(unchanged), imagined, "it has just imagined afresh, on the new stream");
}

/// A wide pasture, whose flock starts in these groups.
fn laid_out(layout: &str) -> crate::engine::Result<Simulation> {
    let text = format!(
        r#"(format: "animat-world", version: 1, kind: "pasture", setup: (layouts: [{layout}]),
        params: {{"room": 120}}, minds: {{"dog": "fcm-dog", "shepherd": "idle", "sheep": "fcm-sheep"}})"#
    );
    from_text(&text).map(|run| run.sim)
}

#[test]
fn a_race_takes_near_sight_for_a_split_flock_and_far_sight_for_one_strung_out() {
    for (layout, wanted) in
        [("[(0.25, 0.15), (0.25, 0.85)]", "near"), ("[(0.1, 0.15), (0.4, 0.3), (0.7, 0.4)]", "far")]
    {
        let futures = futures(laid_out(layout).unwrap());
        assert_eq!(futures.iter().find(|future| future.chosen).unwrap().name, wanted, "{futures:?}");
    }
    let error = laid_out("[(0.5, 1.5)]").err().unwrap().to_string();
    assert!(error.contains("must be shares, from 0 to 1"), "{error}");
}

#[test]
fn the_drover_pens_bold_sheep_sooner_when_it_learns_that_they_are() {
    let ticks_to_pen = |learner: &str| {
        let mut sim = pasture("pasture-mixed", &["sheep.timidity=0.05", learner]);
        let is_penned = |_: &u32| {
            run(&mut sim, 1);
            sim.metric("penned") == Some(1.0)
        };
        (1..3000).find(is_penned).unwrap_or(3000)
    };
    let learning = ticks_to_pen("dog.learner=least-squares");
    let unlearning = ticks_to_pen("dog.learner=off");
    assert!(5 * learning < 4 * unlearning, "{learning} against {unlearning}");
}

#[test]
fn each_sheep_has_a_character_of_its_own_which_can_be_set_and_saved() {
    let mut run = load("pasture-prey", &Options::default()).unwrap();
    self::run(&mut run.sim, 5);
    run.sim.set(DOG, "sheep-2.stress", "0.25").unwrap();
    let mut resumed = from_text(&Save::write(&run.brief, &run.sim).unwrap()).unwrap();
    [&mut run.sim, &mut resumed.sim].into_iter().for_each(|sim| self::run(sim, 50));
    assert_eq!(run.sim.state_hash(), resumed.sim.state_hash());
    let [first, second, third] =
        [2, 3, 4].map(|agent| resumed.sim.probe(AgentId(agent), "weight.fear>fear").unwrap());
    assert!(
        second == 0.25 && first != third && [first, third].iter().all(|stress| (0.1..0.9).contains(stress))
    );
}
