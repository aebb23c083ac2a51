//! An arena as a world file sets it up, and as a save holds it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Arena, ArenaParams, Medium, Record, Terrain, Walk, senses};
use crate::engine::{
    Error, Excerpt, Kind, MAX_COUNT, Params, Payload, Result, Setting, Stored, Stream, Tile, World, WorldSpec,
};
use crate::questions::SetupText;

pub const KIND: Kind = Kind::new("arena", 1);

/// A start and a goal: x and y of the one, and then of the other.
type Problem = (i32, i32, i32, i32);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup<Row> {
    map: Vec<Row>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
struct StoredArena<Row> {
    params: ArenaParams,
    map: Vec<Row>,
    problems: Vec<Problem>,
    walk: Walk,
    record: Record,
}

fn arena(source: Excerpt<'_>, map: &[&str], problems: &[Problem]) -> Result<Arena> {
    let rows: Vec<Excerpt<'_>> = map.iter().map(|row| source.part(row)).collect();
    let terrain = Terrain::read(map.first().map_or(0, |row| row.len()), map.len(), &rows, &BTreeSet::new())?;
    let problems: Arc<[[Tile; 2]]> =
        problems.iter().map(|&(x, y, goal_x, goal_y)| [Tile::new(x, y), Tile::new(goal_x, goal_y)]).collect();
    problems.iter().flatten().try_for_each(|&tile| terrain.expect_free(tile))?;
    let is_afloat = terrain.land.is_empty()
        || problems.iter().any(|[start, _]| terrain.medium(*start) == Some(Medium::Water));
    let free = terrain.land.len() + if is_afloat { terrain.water.len() } else { 0 };
    Ok(Arena {
        params: ArenaParams { step_limit: 200 + 2 * free as u32, ..ArenaParams::default() },
        roles: Arc::new([senses::role()]),
        terrain: terrain.into(),
        problems,
        walk: Walk::default(),
        record: Record::default(),
    })
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let Setup { map, problems } = spec.setup()?;
    let mut arena = arena(spec.setup, &map, &problems).map_err(|error| spec.setup.locate(error))?;
    Setting::apply_all(spec.settings, |name, value| arena.set(name, value))?;
    arena.begin_episode(stream);
    Ok(Box::new(arena))
}

fn problems(arena: &Arena) -> Vec<Problem> {
    arena.problems.iter().map(|[start, goal]| (start.x, start.y, goal.x, goal.y)).collect()
}

pub fn edited_setup(arena: &Arena) -> Result<SetupText> {
    SetupText::new(KIND, &Setup { map: arena.terrain.rows(), problems: problems(arena) })
}

pub fn store(arena: &Arena) -> Result<Stored> {
    let problems = problems(arena);
    let params = arena.params.clone();
    let map = arena.terrain.rows();
    KIND.store(&StoredArena { params, map, problems, walk: arena.walk, record: arena.record })
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let StoredArena { params, map, problems, walk, record } = payload.parse::<StoredArena<&str>>()?;
    let mut arena = Arena { walk, record, ..arena(payload.text, &map, &problems)? };
    arena.adopt(params)?;
    [walk.at.tile(), walk.goal].into_iter().try_for_each(|tile| arena.terrain.expect_free(tile))?;
    let counts = [record.episodes, record.arrivals, record.collisions, record.decisions, walk.steps];
    let is_sound = walk.at.length().is_finite() && (walk.facing.length() - 1.0).abs() < 0.01;
    let adds_up = record.arrivals_after_collision <= record.arrivals;
    Error::unless(
        is_sound && adds_up && counts.iter().all(|&count| count <= MAX_COUNT),
        "one of the walk's numbers is out of range",
    )?;
    Ok(Box::new(arena))
}
