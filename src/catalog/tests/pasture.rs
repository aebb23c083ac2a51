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
    let mut sim = pasture("pasture", &[]);
    let prior = futures(pasture("pasture", &["dog.prior=0"]));
    assert!(futures(sim.clone()).len() == 2 && futures(sim.clone()) != prior);
    run(&mut sim, 60);
    let imagined = futures(sim.clone());
    for (key, value) in [("sheep.fearfulness", "0"), ("sheep.weight.fear>run", "0")] {
        sim.set(DOG, key, value).unwrap();
    }
    sim.reseed(sim.seed());
    let mut unchanged = pasture("pasture", &[]);
    run(&mut unchanged, 60);
    unchanged.reseed(0);
    assert_eq!(futures(sim), futures(unchanged.clone()));
    assert_ne!(futures(unchanged), imagined, "it has just imagined afresh, on the new stream");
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
