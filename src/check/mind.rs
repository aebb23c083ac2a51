//! The checks of a mind.

use super::{Bench, check_distinct, check_metrics, check_params, inspect_run, ticks_for, twins};
use crate::catalog::{Options, Registry};
use crate::engine::{Depth, Error, Explain, Outcome, Result, Shape};

const LEARNS_WHILE_FROZEN: &str =
    "it learns while frozen; `learn` must change nothing but working memory in `Mode::Frozen`";

/// What is wrong with a mind, or nothing if it passes. `mind` is as for `--mind`, and lives in `world`, which
/// should pass [`check_world`](crate::check_world).
///
/// It runs the mind for some hundreds of ticks. It checks the actions, the explanations, the probes, the metrics
/// and the parameters; that a second run, a clone, an explained run and a restored save all go the same way; and
/// that it learns nothing while frozen. A panic is caught and reported. Call it from a test:
///
/// ```
/// assert_eq!(animat::check_mind(&animat::Registry::default(), "q-learning", "woods1"), []);
/// ```
pub fn check_mind(registry: &Registry, mind: &str, world: &str) -> Vec<Error> {
    let mut options = Options { minds: vec![mind.to_owned()], ..Options::default() };
    // For `ROLE=M`, it is the first agent of that role that has the mind.
    if let Some((role, _)) = mind.split_once('=') {
        let first = Bench { registry, world, options: Options::default() }.load().ok().and_then(|run| {
            let agent = run.sim.bodies().get(run.sim.agents_in(role).ok()?.start)?;
            Some(agent.name.clone())
        });
        options.agent = first;
    }
    Bench { registry, world, options }
        .run(actions, &[explanations, measures, params, freezing, frozen_rewards, twins::all])
}

fn actions(bench: &Bench<'_>) -> Result<()> {
    inspect_run(&mut bench.load()?.sim, |sim| {
        let Some(made) = sim.decision(sim.subject()) else { return Ok(()) };
        Error::unless(
            made.action.fits(made.role),
            "it sets some of the controls; give a value for each, or none",
        )?;
        let mut controls = made.role.controls.iter().zip(&made.action.controls);
        match controls.find(|(control, value)| !(control.low..=control.high).contains(*value)) {
            Some((control, value)) => Err(Error::new(format!(
                "`{}` is {value}, outside its range; use `Action::steer`",
                control.name
            ))),
            None => Ok(()),
        }
    })
}

fn explanations(bench: &Bench<'_>) -> Result<()> {
    let mut sim = bench.load()?.sim;
    let agent = sim.subject();
    for _ in 0..ticks_for(&sim) / 4 {
        if sim.world().is_finished() {
            break;
        }
        sim.step_with(&[], Explain::Agent(agent, Depth::Mind))?;
        let Some(why) = sim.decision(agent).and_then(|made| made.why) else { continue };
        Error::unless(
            !why.summary.is_empty(),
            "it gives no explanation; set `summary` whenever `seat.why` is present",
        )?;
        let actions = sim.role(agent).actions.len();
        Error::unless(
            why.scores.iter().all(|(choice, score)| choice.index() < actions && !score.is_nan()),
            "a score in its explanation is NaN, or is for a choice of another role",
        )?;
        check_distinct("panes", why.panes.iter().map(|pane| pane.title))?;
        let probes = sim.mind(agent).probes();
        for pane in &why.panes {
            if let Shape::History(followed) = &pane.shape
                && let Some(odd) =
                    followed.series.iter().map(|it| &it.probe).find(|name| !probes.contains(name))
            {
                let unknown = Error::unknown("probe", odd, &probes);
                return Err(Error::new(format!("the pane `{}` follows an {unknown}", pane.title)));
            }
        }
    }
    Ok(())
}

fn measures(bench: &Bench<'_>) -> Result<()> {
    inspect_run(&mut bench.load()?.sim, |sim| {
        let mind = sim.mind(sim.subject());
        check_metrics(mind.metrics(), |name| mind.metric(name))?;
        let probes = mind.probes();
        probes.iter().for_each(|name| _ = sim.probe(sim.subject(), name));
        check_distinct("probes", probes.iter().map(String::as_str))
    })
}

fn params(bench: &Bench<'_>) -> Result<()> {
    let mut sim = bench.load()?.sim;
    let mind = sim.mind_mut(sim.subject());
    check_params(&mind.params(), |name, value| mind.set(name, value))
}

/// Working memory may change while frozen, so the test is what the mind prefers once it has been interrupted.
fn freezing(bench: &Bench<'_>) -> Result<()> {
    let mut sim = bench.load()?.sim;
    let agent = sim.subject();
    let mut cases = Vec::new();
    sim.freeze(true);
    let mut before = sim.clone();
    inspect_run(&mut sim, |sim| {
        cases.push(sim.senses(agent));
        Ok(())
    })?;
    before.interrupt(agent);
    sim.interrupt(agent);
    Error::unless(
        cases.iter().all(|senses| before.prefers(agent, senses) == sim.prefers(agent, senses)),
        LEARNS_WHILE_FROZEN,
    )
}

/// For a mind that states no preferences: two frozen copies see the same moves, one praised for them and the other
/// blamed, and must go on choosing alike.
fn frozen_rewards(bench: &Bench<'_>) -> Result<()> {
    const PRAISE: f32 = 1000.0;
    let mut sim = bench.load()?.sim;
    let agent = sim.subject();
    sim.freeze(true);
    let mut praised = sim.clone();
    let mut blamed = sim.clone();
    inspect_run(&mut sim, |sim| {
        let Some(made) = sim.decision(agent) else { return Ok(()) };
        let [first, second] = [(&mut praised, PRAISE), (&mut blamed, -PRAISE)].map(|(copy, reward)| {
            let (chosen, _) = copy.consult(agent, made.senses.clone());
            let outcome = Outcome { reward, ..made.outcome };
            copy.rehearse(agent, made.senses.clone(), made.action.clone(), outcome).map(|_| chosen)
        });
        Error::unless(first? == second?, LEARNS_WHILE_FROZEN)
    })
}
