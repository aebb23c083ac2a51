//! The library, as a program outside the crate uses it.

use animat::*;
use tempfile::TempDir;

fn symbols(sim: &Simulation, senses: &Senses) -> Vec<String> {
    let role = sim.role(sim.focus()).unwrap();
    role.senses.iter().zip(&senses.readings).map(|(sense, reading)| sense.show(*reading)).collect()
}

fn corridor(step_limit: u32) -> Simulation {
    let mut registry = Registry::default();
    let world = r#"(format: "animat-world", version: 1, kind: "maze", minds: {"animat": "q-learning"},
        setup: (map: ["OOOOOO", "OF...O", "OOOOOO"]))"#;
    registry.add_file("corridor", world).unwrap();
    registry.load("corridor", &Options::default().set("world.step_limit", step_limit)).unwrap()
}

#[test]
fn a_time_out_carries_the_senses_that_it_ended_on() {
    let mut sim = corridor(3);
    let east = sim.role("animat").unwrap().choice("e").unwrap();
    let mut has_started_elsewhere = false;
    for tick in 1..=30 {
        let before = sim.senses("animat").unwrap();
        sim.step_with(&[("animat", east.into())]).unwrap();
        let made = sim.decision("animat").unwrap();
        assert_eq!((made.senses, made.by, made.outcome.truncated), (&before, By::Driver, tick % 3 == 0));
        assert_eq!(made.last_senses.is_some(), made.outcome.done);
        if let Some(last) = made.last_senses {
            // Three steps east always end against the east wall.
            assert_eq!(
                symbols(&sim, last),
                ["rock", "rock", "rock", "rock", "rock", "rock", "empty", "rock"]
            );
            has_started_elsewhere |= *last != sim.senses("animat").unwrap();
        }
    }
    assert!(has_started_elsewhere);
}

#[test]
fn every_episode_of_every_world_has_last_senses() {
    for world in
        ["mux6", "beacons", "cafe", "bakery", "pacman", "sailing", "city-empty", "arena-trap", "timetable"]
    {
        let mut sim = Simulation::load_with(world, &Options::default().mind("random")).unwrap();
        while sim.episode() == 0 {
            sim.step();
        }
        let made = sim.decision(sim.focus()).unwrap();
        assert_eq!(made.last_senses.unwrap().readings.len(), made.role.senses.len(), "{world}");
        if world == "mux6" {
            assert_eq!(made.last_senses, Some(made.senses), "it ends on the problem that it answered");
        }
    }
}

#[test]
fn several_agents_are_driven_in_one_tick_and_a_wrong_action_changes_nothing() {
    let mut sim = Simulation::load("pacman").unwrap();
    let ghost = sim.agents().nth(1).unwrap().to_owned();
    let west = Action::from(sim.role("pacman").unwrap().choice("w").unwrap());
    let hunt = Action::from(sim.role(&ghost).unwrap().choice("hunt").unwrap());
    assert!(sim.step_with(&[("pacman", hunt.clone())]).is_err());
    assert!(sim.step_with(&[("pacman", west.clone()), ("pacman", west.clone())]).is_err());
    assert!(sim.step_with(&[("nobody", west.clone())]).is_err());
    sim.step_with(&[("pacman", west), (&ghost, hunt)]).unwrap();
    let made =
        ["pacman", &ghost].map(|agent| sim.decision(agent).map(|made| (made.action_name(), made.tick)));
    assert_eq!(made, [Some(("w", 0)), Some(("hunt", 0))]);
}

#[test]
fn a_reset_gives_the_world_of_that_seed_and_keeps_what_was_learned() {
    let load = |seed| {
        Simulation::load_with("pasture", &Options::default().seed(seed).set("world.sheep", 5)).unwrap()
    };
    let mut sim = load(1);
    (0..20).for_each(|_| sim.step());
    sim.reset(9).unwrap();
    assert_eq!((sim.tick(), sim.senses("dog")), (0, load(9).senses("dog")));
    assert_ne!(sim.senses("dog"), load(1).senses("dog"));

    let mut sim = corridor(50);
    (0..3000).for_each(|_| sim.step());
    let episodes = sim.episode();
    sim.freeze(true);
    sim.reset(2).unwrap();
    assert!(episodes > 0 && sim.episode() >= episodes);
    (0..100).for_each(|_| sim.step());
    assert_eq!(sim.metric("path_ratio"), Some(1.0));
}

/// Counts its decisions, and gives up after `patience`. Version 1 stored the count as a word.
#[derive(Clone)]
struct Tally {
    count: u32,
    patience: u32,
}

const TALLY: Kind = Kind::new("tally", 2);

impl Mind for Tally {
    capabilities!(Metrics, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        assert!(seat.due, "minds written for 0.1.0 pass over a seat that is not due");
        self.count += 1;
        if self.count > self.patience {
            seat.fail(Error::new("it has had enough"));
        }
    }
}

impl Metrics for Tally {
    fn metrics(&self) -> &[Metric] {
        const { &[Metric::new("count", "decisions so far")] }
    }

    fn metric(&self, name: &str) -> Option<f64> {
        (name == "count").then_some(self.count.into())
    }
}

impl Storage for Tally {
    fn store(&self) -> Result<Stored, Error> {
        TALLY.store(&self.count)
    }
}

fn tallying() -> Registry {
    let kind = MindKind::with_setup(TALLY, |&patience: &u32, _| Ok(Box::new(Tally { count: 0, patience })));
    let mut registry = Registry::default();
    registry.add_mind(kind.restored_by(|_, saved| {
        let count = match saved.version() {
            1 => saved.parse::<String>()?.len() as u32,
            _ => saved.parse()?,
        };
        Ok(Box::new(Tally { count, patience: u32::MAX }))
    }));
    registry.add_file("tally", r#"(format: "animat-mind", version: 1, kind: "tally", setup: 5)"#).unwrap();
    registry
}

#[test]
fn restore_is_told_the_version_and_a_newer_one_is_refused() {
    let registry = tallying();
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("s.ron");
    let mut sim = registry.load("maze4", &Options::default().mind("tally")).unwrap();
    (0..3).for_each(|_| sim.step());
    sim.save(&path).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let count = |stored: &str| {
        std::fs::write(&path, text.replace("version: 2, payload: 3", stored)).unwrap();
        registry.load(path.to_str().unwrap(), &Options::default()).map(|sim| sim.metric("count"))
    };
    assert_eq!(count("version: 2, payload: 3"), Ok(Some(3.0)));
    assert!(
        Simulation::load(path.to_str().unwrap())
            .unwrap_err()
            .to_string()
            .contains("unknown kind of mind `tally`")
    );
    assert_eq!(count("version: 1, payload: \"IIII\""), Ok(Some(4.0)));
    assert!(count("version: 3, payload: 3").unwrap_err().to_string().contains("version 3 of tally"));
}

#[test]
fn a_failed_tick_stops_the_run_and_an_earlier_clone_goes_on() {
    let mut sim = tallying().load("maze4", &Options::default().mind("tally")).unwrap();
    let mut earlier = sim.clone();
    while !sim.is_finished() {
        sim.step();
    }
    assert_eq!(sim.failure().unwrap().to_string(), "tick 5 failed: the mind `tally`: it has had enough");
    assert!(sim.tick() == 5 && sim.step_with(&[]).is_err() && sim.decision("animat").is_none());
    assert!(sim.save(TempDir::new().unwrap().path().join("s.ron")).is_err());
    assert_eq!(earlier.step_with(&[]), Ok(()));
}

#[test]
fn a_save_replaces_another_kind_of_file_only_by_force() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("notes");
    std::fs::write(&path, "Tuesday").unwrap();
    let sim = corridor(50);
    assert!(sim.save(&path).is_err() && std::fs::read_to_string(&path).unwrap() == "Tuesday");
    assert_eq!(sim.force_save(&path).and_then(|()| sim.save(&path)), Ok(()));
}

#[test]
fn an_added_file_hides_a_built_in_one_and_may_start_from_another() {
    let mut registry = Registry::default();
    let mind = |kind: &str| {
        format!(r#"(format: "animat-mind", version: 1, kind: "{kind}", params: {{"population": 3}})"#)
    };
    registry.add_file("random", &mind("zcs")).unwrap();
    let mut sim = registry.load("maze4", &Options::default().mind("random")).unwrap();
    (0..200).for_each(|_| sim.step());
    assert!(sim.metric("rules").is_some_and(|rules| rules < 10.0));
    registry.add_file("xcs", r#"(format: "animat-mind", version: 1, kind: "idle")"#).unwrap();
    assert!(
        registry.load("maze5", &Options::default()).is_ok(),
        "what was tuned for XCS is not for this one"
    );
    registry.add_file("loop", &mind("loop")).unwrap();
    assert!(registry.load("maze4", &Options::default().mind("loop")).is_err());
    assert!(registry.add_file("notes", "Tuesday").is_err());
}

/// A grid's environment begins from a template, and a maze's is loaded again.
#[test]
fn an_environment_with_a_seed_goes_as_a_simulation_with_that_seed_does() {
    for (world, agent) in
        [("vault", "agent"), ("door-key", "agent"), ("maze5", "animat"), ("pacman", "pacman")]
    {
        let mut env = animat::Environment::new(Simulation::load(world).unwrap(), &[agent]).unwrap();
        for seed in [5, 6] {
            env.reset(Some(seed)).unwrap();
            let options = Options::default().seed(seed).mind("idle");
            let mut sim = Simulation::load_with(world, &options).unwrap();
            let choices: Vec<_> = env.role(0).choices().collect();
            for tick in 0..700 {
                assert_eq!(*env.senses(0), sim.senses(agent).unwrap(), "{world} at {tick}");
                let choice = choices[tick * tick / 7 % choices.len()];
                env.step([(0, choice.into())]).unwrap();
                sim.step_with(&[(agent, choice.into())]).unwrap();
                let made = sim.decision(agent).unwrap();
                assert_eq!(env.outcome(0), made.outcome);
                if made.outcome.done {
                    assert_eq!(Some(env.senses(0)), made.last_senses);
                    env.reset(None).unwrap();
                }
            }
        }
    }
}
