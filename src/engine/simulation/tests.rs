use crate::engine::testing::{Drifter, Line};
use crate::engine::*;

fn positions(sim: &Simulation) -> Vec<f32> {
    sim.agents().map(|agent| sim.world().position(agent).x).collect()
}

#[test]
fn one_mind_serves_a_group_of_free_bodies() {
    let mut sim = Line::simulation(3, Drifter::boxed);
    sim.step().unwrap();
    assert_eq!(positions(&sim), [5.125, 5.125, 5.25, 5.375]);
    let names: Vec<&str> = sim.agents().map(|agent| sim.decision(agent).unwrap().action_name()).collect();
    assert_eq!(names, ["wait", "wait", "wait", "right"], "controls are named by the nearest choice");
}

#[test]
fn setting_one_agent_splits_its_group_and_keeps_the_members() {
    let mut sim = Line::simulation(3, Drifter::boxed);
    sim.set(AgentId(0), "follower-2.speed", "-0.25").unwrap();
    sim.step().unwrap();
    assert_eq!(positions(&sim), [5.125, 5.125, 4.5, 5.375]);
    sim.set(AgentId(0), "follower.speed", "0").unwrap();
    sim.step().unwrap();
    assert_eq!(positions(&sim), [5.25, 5.125, 4.5, 5.375]);
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut sim = Line::simulation(3, Drifter::boxed);
    assert!(sim.set(AgentId(0), "follower-2.speed", "fast").is_err());
    assert_eq!(sim.groups().len(), 2);
}

#[test]
fn a_driven_agent_does_not_explore_until_the_next_episode_has_ended() {
    let mut sim = Line::simulation(0, Drifter::boxed);
    let leader = AgentId(0);
    let left = Move::new(leader, Choice::new(0).into(), By::Human);
    sim.step_with(&[left], Explain::Nobody).unwrap();
    let decision = sim.decision(leader).unwrap();
    assert_eq!((decision.action_name(), decision.proposed), ("left", Some(Choice::new(1))));
    assert_eq!(sim.mode(leader), Mode::Exploit);
    sim.step().unwrap();
    assert_eq!(sim.mode(leader), Mode::Explore);
}
