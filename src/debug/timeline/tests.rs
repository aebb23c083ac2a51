use std::time::Instant;

use super::*;
use crate::catalog::{Options, Registry, Run, load};
use crate::engine::{By, Choice, Explain, Move, Place, Setting, Stream, Tile};

fn go(timeline: &mut Timeline, tick: u64) {
    timeline.approach(tick);
    while timeline.now().tick() < tick {
        timeline.run(tick, Instant::now() + Duration::from_millis(20), |_| false).unwrap();
    }
}

/// Makes the next tick end in a checkpoint, however fast the machine is.
fn force_checkpoint(timeline: &mut Timeline) {
    timeline.replay_cost = Duration::from_secs(3600);
}

fn human(choice: usize) -> Move {
    Move::new(AgentId(0), Choice::new(choice).into(), By::Human)
}

/// The state that a list of inputs leads to, found with no checkpoints and no timeline.
fn from_scratch(start: &Simulation, inputs: &[(u64, Input)], tick: u64) -> String {
    let mut sim = Tracked::new(start.clone());
    let mut inputs = inputs.iter().peekable();
    loop {
        let mut moves = Vec::new();
        while let Some((_, input)) = inputs.next_if(|(at, _)| *at == sim.tick()) {
            input.apply(&mut sim).unwrap();
            moves.extend(if let Input::Move(driven, _) = input { Some(driven.clone()) } else { None });
        }
        if sim.tick() == tick {
            return sim.state_hash().unwrap();
        }
        sim.step_with(&moves, Explain::Nobody).unwrap();
    }
}

fn random_input(run: &Run, stream: &mut Stream) -> Input {
    match stream.below(8) {
        0 => Input::Edit(Edit::Freeze(stream.chance(0.3))),
        1 => Input::Edit(Edit::Paint { tile: Tile::new(stream.below(8) as i32, 4), brush: "rock".into() }),
        2 => Input::Edit(Edit::Set {
            agent: AgentId(0),
            key: "mind.population".into(),
            value: (50 + stream.below(99)).to_string(),
        }),
        3 => Input::Minds(
            run.registry
                .minds_for(&run.brief, &run.sim, AgentId(0), ["zcs", "xcs"][stream.below(2)])
                .unwrap(),
        ),
        4 => Input::Edit(Edit::Return(AgentId(0))),
        _ => Input::Move(human(stream.below(8)), None),
    }
}

#[test]
fn any_wandering_through_time_matches_a_run_from_scratch_and_survives_a_replay_file() {
    let run = load("maze4", &Options::default()).unwrap();
    let mut stream = Simulation::world_stream(5);
    let mut timeline = Timeline::new(run.sim.clone(), 1 << 30);
    let mut logs: Vec<Vec<(u64, Input)>> = vec![Vec::new()];
    for round in 0..400 {
        let tick = timeline.now().tick();
        let number = timeline.branch().number as usize;
        if stream.chance(0.3) {
            force_checkpoint(&mut timeline);
        }
        match stream.below(10) {
            0..=2 => go(&mut timeline, (tick + stream.below_u64(40)).saturating_sub(15)),
            3 => go(&mut timeline, stream.below_u64(tick + 1)),
            4 => {
                timeline.switch(timeline.branches()[stream.below(timeline.branches().len())].number).unwrap();
                let end = timeline.branch().end;
                go(&mut timeline, end);
            }
            _ => {
                let input = random_input(&run, &mut stream);
                let taken = match input.clone() {
                    Input::Move(driven, _) => timeline.drive(&[driven], |_, _| None),
                    edit => timeline.edit(edit),
                };
                if taken.is_ok() {
                    let stays = |(at, old): &&(u64, Input)| {
                        *at < tick || (*at == tick && !matches!(old, Input::Move(..)))
                    };
                    let log = logs[number - 1].iter().filter(stays).cloned().chain([(tick, input)]).collect();
                    logs.resize(logs.len().max(timeline.branch().number as usize), Vec::new());
                    logs[timeline.branch().number as usize - 1] = log;
                }
            }
        }
        if round % 50 == 49 {
            let mut replay = timeline.replay(run.brief.clone());
            replay.state_hash = timeline.now().state_hash().ok();
            timeline = Replay::read(&Registry::default(), &replay.write().unwrap())
                .unwrap()
                .into_timeline(Some(timeline.now().sim.clone()), 1 << 30)
                .unwrap();
        }
        let log = &logs[timeline.branch().number as usize - 1];
        let tick = timeline.now().tick();
        assert_eq!(timeline.now().state_hash().unwrap(), from_scratch(&run.sim, log, tick), "round {round}");
        if let Some(before) = timeline.before() {
            assert_eq!(before.state_hash().unwrap(), from_scratch(&run.sim, log, tick - 1), "round {round}");
        }
    }
    assert!(logs.len() > 10, "only {} branches were tried", logs.len());
}

#[test]
fn checkpoints_thin_out_with_age_inside_the_budget() {
    let start = load("maze4", &Options::default()).unwrap().sim;
    let budget = 8 << 20;
    let mut timeline = Timeline::new(start.clone(), budget);
    for tick in (1..=300).map(|n| n * 100) {
        force_checkpoint(&mut timeline);
        go(&mut timeline, tick);
        assert!(timeline.bytes() <= budget);
    }
    let ticks: Vec<u64> = timeline.branch().checkpoints.iter().map(|sim| sim.tick()).collect();
    let gaps: Vec<u64> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(ticks[0] == 0 && gaps[0] > 10 * gaps[gaps.len() - 1], "{ticks:?}");
    go(&mut timeline, 1234);
    assert_eq!(timeline.now().state_hash().unwrap(), from_scratch(&start, &[], 1234));
}

#[test]
fn an_endless_driver_costs_the_oldest_history_and_not_the_budget() {
    let options = Options { minds: vec!["random".into()], ..Options::default() };
    let mut timeline = Timeline::new(load("maze4", &options).unwrap().sim, 1 << 20);
    let budget = 1 << 20;
    for tick in 0..50_000 {
        if tick % 500 == 0 {
            force_checkpoint(&mut timeline);
        }
        timeline.drive(&[human(tick % 8)], |_, _| None).unwrap();
    }
    assert!(
        timeline.bytes() <= budget && (1..49_000).contains(&timeline.origin()),
        "from {}",
        timeline.origin()
    );
    let hash = timeline.now().state_hash();
    let origin = timeline.origin();
    [origin, 50_000].into_iter().for_each(|tick| go(&mut timeline, tick));
    assert_eq!(timeline.now().state_hash(), hash);
}

#[test]
fn a_budget_that_is_too_small_keeps_a_step_back_quick_and_says_so() {
    let settings = vec![Setting::parse("world.sheep=2000", Place::Unknown).unwrap()];
    let start = load("pasture", &Options { settings, ..Options::default() }).unwrap().sim;
    for (budget, is_enough) in [(2 << 20, false), (32 << 20, true)] {
        let mut timeline = Timeline::new(start.clone(), budget);
        for tick in 1..=12 {
            force_checkpoint(&mut timeline);
            go(&mut timeline, tick);
        }
        let ticks: Vec<u64> = timeline.branch().checkpoints.iter().map(|sim| sim.tick()).collect();
        assert!(ticks[0] == 0 && ticks.ends_with(&[11, 12]) && (5..13).contains(&ticks.len()), "{ticks:?}");
        assert_eq!(timeline.bytes() + 2 * timeline.now().bytes() <= budget, is_enough);
        assert_eq!(timeline.has_outgrown_budget, !is_enough);
        assert!(timeline.explanation(AgentId(0)).is_some());
        assert_eq!(timeline.now().state_hash().unwrap(), from_scratch(&start, &[], 12));
    }
}
