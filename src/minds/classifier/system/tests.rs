use super::super::rule::Rule;
use super::params::{Covering, Credit, Evolution, Selection, Subsumption};
use super::*;
use crate::engine::testing::{Line, flags, turn};
use crate::engine::{AgentId, Excerpt, Outcome};

fn system(width: usize, params: SystemParams, rules: &[(&str, Rule)]) -> System {
    let mut system = System::new(&flags(width), params);
    for (slot, (condition, rule)) in (0..).zip(rules) {
        system.population.put(slot, &Condition::parse(condition).unwrap(), Rule { id: slot.into(), ..*rule });
    }
    system.population.next_id = 100;
    system
}

fn rule(action: u16, prediction: f32) -> Rule {
    Rule { action, prediction, fitness: 0.5, niche_size: 2.0, experience: 10, copies: 1, ..Rule::default() }
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], wanted: [f32; N]) {
    assert!(
        found.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs()),
        "{found:?} is not {wanted:?}"
    );
}

fn zcs() -> SystemParams {
    SystemParams {
        selection: Selection::Roulette,
        credit: Credit::BucketBrigade,
        evolution: Evolution::Panmictic,
        covering: Covering::WhenWeak,
        cover_threshold: 0.0,
        ..SystemParams::default()
    }
}

#[test]
fn xcs_updates_as_worked_by_hand() {
    let rough = Rule { error: 10.0, ..rule(0, 990.0) };
    let exact = Rule { error: 2.0, fitness: 0.25, copies: 2, ..rule(0, 1000.0) };
    let mut xcs = system(1, SystemParams::default(), &[("#", rough), ("1", exact), ("1", rule(1, 0.0))]);
    let (choice, why) = turn(&mut xcs, "1", Mode::Exploit, None, Outcome::ending(1000.0));
    // (990 x 0.5 + 1000 x 0.25) / 0.75
    assert_near([why.score(Choice::new(choice)).unwrap() as f32], [993.3333]);
    // The error moves toward |1000 - 990|, before the prediction does. The accuracies are then
    // 0.1 x (10 / 5)^-5 = 0.003125 and 1 x 2 copies, and fitness moves a fifth of the way to each share.
    let numbers = |slot| {
        let rule = xcs.population.rule(slot);
        [rule.prediction, rule.error, rule.niche_size, rule.fitness]
    };
    assert_near(numbers(0), [992.0, 10.0, 2.2, 0.400_312]);
    assert_near(numbers(1), [1000.0, 1.6, 2.2, 0.399_688]);
    assert_eq!(xcs.population.rule(2).experience, 10, "the other action is not paid");
}

#[test]
fn xcs_pays_the_last_step_the_discounted_best_and_a_young_rule_takes_the_mean() {
    let young = Rule { experience: 1, ..rule(0, 100.0) };
    let rules = [("0", young), ("0", rule(1, 0.0)), ("1", rule(0, 300.0)), ("1", rule(1, 800.0))];
    let mut xcs = system(1, SystemParams::default(), &rules);
    turn(&mut xcs, "0", Mode::Exploit, None, Outcome { reward: 32.0, ..Outcome::ONGOING });
    turn(&mut xcs, "1", Mode::Exploit, None, Outcome::CUT_SHORT);
    // The target is 32 + 0.71 x 800 = 600, and this is the rule's second update.
    assert_near([xcs.population.rule(0).prediction, xcs.population.rule(0).error], [350.0, 250.0]);
    assert_eq!(xcs.population.rule(3).prediction, 800.0, "a step limit says nothing about a move's worth");
}

#[test]
fn zcs_passes_buckets_as_worked_by_hand() {
    let pair = Rule { copies: 2, ..rule(0, 200.0) };
    let rules = [("0", rule(0, 100.0)), ("0", rule(1, 50.0)), ("1", pair), ("1", rule(1, 40.0))];
    let mut zcs = system(1, zcs(), &rules);
    let strengths = |zcs: &System| [0, 1, 2, 3].map(|slot| zcs.population.rule(slot).prediction);
    turn(&mut zcs, "0", Mode::Exploit, None, Outcome::ONGOING);
    assert_near(strengths(&zcs), [80.0, 45.0, 200.0, 40.0]);
    turn(&mut zcs, "1", Mode::Exploit, None, Outcome::ending(1000.0));
    // Each copy pays 40 and gets half of 0.2 x 1000. The last step's rule gets 0.71 x 80.
    assert_near(strengths(&zcs), [136.8, 45.0, 260.0, 36.0]);
}

#[test]
fn breeding_under_the_bucket_brigade_conserves_strength() {
    let params = SystemParams { ga_rate: 1.0, mutation_rate: 0.3, ..zcs() };
    let mut zcs = system(4, params, &[("01#1", rule(0, 100.0)), ("#100", rule(1, 60.0))]);
    let mut stream = crate::engine::Simulation::world_stream(3);
    for _ in 0..20 {
        zcs.evolve(Default::default(), &mut stream);
    }
    assert_eq!(zcs.population.copies(), 42);
    assert_near([zcs.population.mean_worth() * 42.0], [160.0]);
}

#[test]
fn an_accurate_general_rule_absorbs_its_action_set() {
    let general = Rule { experience: 30, ..rule(0, 1000.0) };
    let rules = [("1#", general), ("11", rule(0, 1000.0)), ("#1", rule(0, 1000.0)), ("11", rule(1, 0.0))];
    let mut xcs =
        system(2, SystemParams { subsumption: Subsumption::ActionSet, ..SystemParams::default() }, &rules);
    turn(&mut xcs, "11", Mode::Exploit, None, Outcome::ending(1000.0));
    assert_eq!([0, 1, 2, 3].map(|slot| xcs.population.rule(slot).copies), [2, 0, 1, 1]);
}

#[test]
fn a_frozen_system_changes_nothing() {
    let mut xcs = system(2, SystemParams::default(), &[("1#", rule(0, 5.0))]);
    let before = xcs.store().unwrap();
    turn(&mut xcs, "11", Mode::Frozen, Some(1), Outcome::ending(1000.0));
    let (_, why) = turn(&mut xcs, "00", Mode::Frozen, None, Outcome::ending(1000.0));
    assert!(why.summary.starts_with("Guesses"), "{}", why.summary);
    assert_eq!(xcs.store().unwrap(), before);
}

#[test]
fn a_pinned_rule_outlives_any_pressure() {
    let params = SystemParams { population: 3, wildcards: 0.0, ..SystemParams::default() };
    let mut xcs = system(6, params, &[("000000", Rule { pinned: true, ..rule(0, 0.0) })]);
    for input in 1..64 {
        turn(&mut xcs, &format!("{input:06b}"), Mode::Explore, None, Outcome::ending(0.0));
    }
    assert_eq!(
        (xcs.population.rule(0).id, xcs.population.rule(0).copies, xcs.population.copies()),
        (0, 1, 3)
    );
}

#[test]
fn memory_is_written_only_when_the_senses_change() {
    // Action 1 is the first choice, writing 1.
    let mut xcsm =
        system(1, SystemParams { memory: 1, ..SystemParams::default() }, &[("##", rule(1, 100.0))]);
    let held = ["0", "0", "1"]
        .map(|senses| turn(&mut xcsm, senses, Mode::Frozen, None, Outcome::ONGOING).1.inner[0].1.clone());
    assert_eq!(held, ["0", "0", "1"]);
}

#[test]
fn intervals_learn_numeric_and_absent_senses_and_survive_a_save() {
    let q_learning = SystemParams {
        credit: Credit::QLearning,
        evolution: Evolution::None,
        wildcards: 0.0,
        bins: 8,
        ..SystemParams::default()
    };
    let zcs = SystemParams { population: 400, cover_threshold: 0.5, mutation_rate: 0.04, ..zcs() };
    for params in
        [SystemParams { ga_interval: 25, mutation_rate: 0.04, ..SystemParams::default() }, zcs, q_learning]
    {
        let mut sim = Line::simulation(0, |role| Box::new(System::new(role, params.clone())));
        (0..20_000).for_each(|_| sim.step().unwrap());
        sim.freeze(true);
        let is_right = |_: &u32| {
            sim.step().unwrap();
            sim.decision(AgentId(0)).unwrap().outcome.reward > 0.0
        };
        let right = (0..1000).filter(is_right).count();
        assert!(right >= 950, "{}: {right} of 1000", params.credit);
        let stored = sim.mind(AgentId(0)).store().unwrap();
        assert_eq!(
            restore(
                sim.role(AgentId(0)),
                crate::engine::Payload { text: Excerpt::new(&stored.payload), version: 1 }
            )
            .unwrap()
            .store()
            .unwrap(),
            stored
        );
    }
}

#[test]
fn senses_past_the_last_bit_are_matched_by_intervals() {
    let mut xcs = System::new(&flags(130), SystemParams { wildcards: 0.0, ..SystemParams::default() });
    let [low, high] = ["0", "1"].map(|last| "0".repeat(129) + last);
    for (senses, right) in [(&low, 0), (&high, 1)] {
        turn(&mut xcs, senses, Mode::Exploit, Some(1 - right), Outcome::ending(0.0));
    }
    xcs.set("imitation", "off").unwrap();
    assert_eq!(
        [&low, &high].map(|senses| turn(&mut xcs, senses, Mode::Frozen, None, Outcome::ONGOING).0),
        [0, 1]
    );
}

#[test]
fn what_one_way_paid_holds_for_the_others_only_by_symmetry() {
    use crate::engine::{ActionSpec, Sense};

    let names = ["a", "b", "c"];
    let senses = names.map(|it| Sense::flag(format!("{it}.gold")));
    let role = Role::new("doors", senses.into(), names.map(ActionSpec::new).into());
    for (symmetry, wanted) in [("true", vec![0.0, 0.0, 20.0]), ("false", vec![])] {
        let mut mind = build(&role).unwrap();
        let settings = [("credit", "q-learning"), ("wildcards", "0"), ("initial_prediction", "0")];
        settings
            .iter()
            .chain(&[("symmetry", symmetry)])
            .for_each(|(name, value)| mind.set(name, value).unwrap());
        turn(mind.as_mut(), "100", Mode::Exploit, Some(0), Outcome::ending(100.0));
        mind.set("imitation", "off").unwrap();
        let (_, why) = turn(mind.as_mut(), "001", Mode::Frozen, None, Outcome::ONGOING);
        assert_eq!(why.scores.iter().map(|(_, score)| *score).collect::<Vec<_>>(), wanted);
    }
}
