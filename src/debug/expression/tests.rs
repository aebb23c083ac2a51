use super::*;
use crate::catalog::{Options, load};
use crate::engine::testing::{Drifter, Line};
use crate::engine::{Mode, Reading};

/// The ticks on which the expression holds, and those on which `wanted` does, given the decision before.
fn both_ways(text: &str, wanted: impl Fn(&Decision<'_>, Option<&Decision<'_>>) -> bool) {
    let mut sim = load("maze4", &Options::default()).unwrap().sim;
    let mut condition = Condition::parse(text, &sim).unwrap();
    let mut hits = 0;
    for _ in 0..400 {
        let before = sim.clone();
        sim.step().unwrap();
        let holds = wanted(&sim.decision(sim.subject()).unwrap(), before.decision(sim.subject()).as_ref());
        assert_eq!(condition.check(&sim).is_some(), holds, "`{text}` at tick {}", before.tick());
        hits += u32::from(holds);
    }
    assert!((1..400).contains(&hits), "`{text}` was not put to the test");
}

#[test]
fn expressions_agree_with_rust() {
    let is_rock = |made: &Decision<'_>, way| made.sense(way) == Some(Reading::Symbol(1));
    both_ways("sense.n == rock and action == n", |made, _| is_rock(made, "n") && made.action_name() == "n");
    both_ways("rock != sense.e", |made, _| !is_rock(made, "e"));
    both_ways("sense.n==sense.s", |made, _| made.sense("n") == made.sense("s"));
    both_ways("done or x>=5 and not explore", |made, _| {
        made.outcome.done || (made.position.x >= 5.0 && made.mode != Mode::Explore)
    });
    both_ways("(done or x >= 5) and not (y < 3)", |made, _| {
        (made.outcome.done || made.position.x >= 5.0) && made.position.y >= 3.0
    });
    both_ways("tick == 7 or episode > 6 and by == mind", |made, _| made.tick == 7 || made.episode > 6);
    both_ways("changed(action)", |made, before| before.is_some_and(|before| before.action != made.action));
    both_ways("absent(metric.steps_to_goal)", |made, _| made.episode + u64::from(made.outcome.done) < 2);
}

#[test]
fn a_role_is_searched_for_any_agent_and_absence_fails_every_comparison() {
    let mut sim = Line::simulation(3, Drifter::boxed);
    sim.step().unwrap();
    let check = |text: &str| Condition::parse(text, &sim).unwrap().check(&sim);
    assert_eq!(check("action == right"), None);
    assert_eq!(check("follower: action == right"), Some(AgentId(3)));
    assert_eq!(check("follower: agent == \"follower-2\""), Some(AgentId(2)));
    assert_eq!(check("follower-1: absent(sense.beacon)"), Some(AgentId(1)));
    assert_eq!(check("sense.beacon != 1 or sense.beacon == 1"), None);
}

#[test]
fn mistakes_are_explained() {
    let sim = load("maze4", &Options::default()).unwrap().sim;
    for (text, message) in [
        ("metric.steps_to_gaol < 5", "did you mean `metric.steps_to_goal`?"),
        ("sense.n == rok", "did you mean `rock`?"),
        ("sense.n > rock", "symbols have no order"),
        ("action", "needs a comparison, such as `action == n`"),
        ("reward = 3", "write `==`"),
        ("(done", "ends where `)` should follow"),
        ("done done", "expected `and`, `or` or the end, found `done`"),
        ("why.\"best > 1", "a quote is not closed"),
        ("sheep: done", "unknown role `sheep`"),
        (&("not ".repeat(65) + "done"), "the limit is 64"),
    ] {
        let error = Condition::parse(text, &sim).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
    assert!(Condition::parse(&("(".repeat(64) + "done" + &")".repeat(64)), &sim).is_ok());
}
