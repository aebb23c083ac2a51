//! The checks of a world.

use unicode_width::UnicodeWidthStr;

use super::{Bench, check_distinct, check_metrics, check_params, inspect_run, twins};
use crate::catalog::{Options, Registry};
use crate::engine::{Error, Look, Result, Role, SenseKind, Simulation, Tile, without_panic};

/// Of a large map, only this many tiles each way are looked at.
const MOST_TILES: i32 = 64;

/// What is wrong with a world, or nothing if it passes. `world` is a name in the registry, or a file.
///
/// It runs the world for some hundreds of ticks with random moves. It checks the roles, the senses, the rewards,
/// the map, the metrics and the parameters, and that a second run, a clone and a restored save all go the same
/// way. A panic is caught and reported. Call it from a test:
///
/// ```
/// assert_eq!(animat::check_world(&animat::Registry::default(), "woods1"), []);
/// ```
pub fn check_world(registry: &Registry, world: &str) -> Vec<Error> {
    let as_given = Bench { registry, world, options: Options::default() };
    let mut minds = Vec::new();
    let loaded = without_panic(|| {
        minds =
            as_given.load()?.sim.world().roles().iter().map(|role| format!("{}=random", role.name)).collect();
        Ok(())
    });
    if let Err(fault) = loaded {
        return vec![fault];
    }
    let bench = Bench { options: Options { minds, ..Options::default() }, ..as_given };
    bench.run(senses_and_outcomes, &[names, drawing, metrics, params, twins::all])
}

fn check_role(role: &Role) -> Result<()> {
    check_distinct("senses", role.senses.iter().map(|sense| sense.name.as_str()))?;
    check_distinct("actions", role.actions.iter().map(|action| action.name.as_str()))?;
    check_distinct("controls", role.controls.iter().map(|control| control.name.as_str()))?;
    let rises = |name: &str, low: f32, high: f32| {
        Error::unless(
            low < high && (high - low).is_finite(),
            format_args!("the range of `{name}` must rise, and be finite"),
        )
    };
    for sense in &role.senses {
        match &sense.kind {
            SenseKind::Number { low, high } => rises(&sense.name, *low, *high)?,
            SenseKind::Symbols(symbols) => {
                check_distinct("symbols", symbols.iter().map(|it| it.name.as_str()))?
            }
            SenseKind::Flag => {}
        }
    }
    role.controls.iter().try_for_each(|control| rises(&control.name, control.low, control.high))?;
    match role.actions.iter().find(|action| ![0, role.controls.len()].contains(&action.controls.len())) {
        Some(odd) => {
            Err(Error::new(format!("the action `{}` needs a value for each control, or none", odd.name)))
        }
        None => Ok(()),
    }
}

fn names(bench: &Bench<'_>) -> Result<()> {
    let sim = bench.load()?.sim;
    let roles = sim.world().roles();
    check_distinct("roles", roles.iter().map(|role| role.name.as_str()))?;
    check_distinct("agents", sim.bodies().iter().map(|body| body.name.as_str()))?;
    roles.iter().try_for_each(|role| {
        check_role(role).map_err(|error| Error::new(format!("in the role `{}`, {error}", role.name)))
    })
}

fn senses_and_outcomes(bench: &Bench<'_>) -> Result<()> {
    let mut sim = bench.load()?.sim;
    let roles = sim.world().roles().to_vec();
    inspect_run(&mut sim, |sim| {
        let is_same = sim.world().roles() == roles && sim.world().bodies() == sim.bodies();
        Error::unless(
            is_same,
            "the roles or the bodies have changed; they must stay the same for a whole run",
        )?;
        for agent in sim.agents() {
            let name = sim.name(agent);
            let senses = sim.senses(agent);
            sim.role(agent).check_senses(&senses)?;
            Error::unless(
                senses == sim.senses(agent),
                "sensing twice gives two results; draw noise in `step`",
            )?;
            let at = sim.world().position(agent);
            Error::unless(
                at.x.is_finite() && at.y.is_finite(),
                format_args!("`{name}` has no finite position"),
            )?;
            let Some(made) = sim.decision(agent) else { continue };
            made.last_senses.iter().try_for_each(|senses| made.role.check_senses(senses))?;
            Error::unless(made.outcome.reward.is_finite(), format_args!("`{name}` got no finite reward"))?;
            Error::unless(
                made.outcome.done || !made.outcome.truncated,
                "an outcome is `truncated` but not `done`",
            )?;
        }
        Ok(())
    })
}

fn check_scene(sim: &Simulation, looks: &[Look]) -> Result<()> {
    let scene = sim.world().scene(sim.subject());
    scene.sprites.iter().filter_map(|sprite| sprite.agent).try_for_each(|agent| {
        sim.known(agent).map(drop).map_err(|_| Error::new("a sprite stands for an agent that does not exist"))
    })?;
    let at = sim.world().position(sim.subject()).tile();
    let is_drawn = scene.sprites.iter().any(|sprite| sprite.agent == Some(sim.subject()));
    Error::unless(
        !is_drawn || ((0..scene.width).contains(&at.x) && (0..scene.height).contains(&at.y)),
        format_args!("`{}` is off the map, at {}, {}", sim.name(sim.subject()), at.x, at.y),
    )?;
    // One tile past each edge, since the screen may ask for those.
    let span = |tiles: i32| -1..=tiles.min(MOST_TILES);
    let tiles =
        span(scene.height).flat_map(|y| span(scene.width).map(move |x| sim.world().tile(Tile::new(x, y))));
    let drawn =
        scene.sprites.iter().map(|sprite| sprite.look).chain(scene.marks.iter().map(|mark| mark.look));
    match drawn.chain(tiles).find(|look| *look != Look::VOID && !looks.contains(look)) {
        Some(odd) => {
            Err(Error::new(format!("the map shows `{}`, which `looks` leaves out of the legend", odd.name)))
        }
        None => Ok(()),
    }
}

fn drawing(bench: &Bench<'_>) -> Result<()> {
    /// The map is looked at on one tick in this many.
    const STRIDE: u64 = 10;
    let mut sim = bench.load()?.sim;
    let looks = sim.world().looks();
    for look in &looks {
        let fits = [look.glyph].into_iter().chain(look.ascii).all(|glyph| (1..=2).contains(&glyph.width()));
        Error::unless(fits, format_args!("the glyph of `{}` must be one or two columns wide", look.name))?;
    }
    inspect_run(&mut sim, |sim| if sim.tick() % STRIDE == 0 { check_scene(sim, &looks) } else { Ok(()) })
}

fn metrics(bench: &Bench<'_>) -> Result<()> {
    inspect_run(&mut bench.load()?.sim, |sim| {
        check_metrics(sim.world().metrics(), |name| sim.world().metric(name))
    })
}

fn params(bench: &Bench<'_>) -> Result<()> {
    let mut sim = bench.load()?.sim;
    let params = sim.world().params();
    check_params(&params, |name, value| sim.world_mut().set(name, value))?;
    // A world that never reads its spec's parameters would ignore `--set` and `--vary` in silence.
    let mut options = bench.options.clone();
    let place = crate::engine::Place::Unknown;
    options.settings.push(crate::engine::Setting {
        key: "world.no such parameter".into(),
        value: "1".into(),
        place,
    });
    let is_ignored = !params.is_empty() && Bench { options, ..*bench }.load().is_ok();
    Error::unless(!is_ignored, "it is built without its parameters; take them from `WorldSpec::params`")
}
