//! Brings a saved simulation back, by handing each payload to its kind.

use super::{Registry, Run, Source, kinds};
use crate::engine::{Error, Excerpt, Group, MAX_AGENTS, Result, Role, Simulation, check_bodies};
use crate::store::{Save, SavedMind, SavedSimulation};

pub fn restore_save(source: &Source) -> Result<Run> {
    let text = Excerpt::new(&source.text);
    let restore = |save: Save<'_>| {
        let sim = restore_simulation(&source.registry, text, save.simulation)?;
        Ok(Run { brief: save.brief, sim, registry: source.registry.clone() })
    };
    text.parse().and_then(restore).map_err(|error| source.locate(error))
}

pub fn restore_simulation<'a>(
    registry: &Registry,
    file: Excerpt<'a>,
    saved: SavedSimulation<'a>,
) -> Result<Simulation> {
    let kind =
        registry.world_kind(saved.world.kind).map_err(|error| file.part(saved.world.kind).locate(error))?;
    let payload = saved.world.payload(file, kind.kind.version)?;
    let world = (kind.restore)(payload).map_err(|error| payload.text.locate(error))?;
    let bodies = world.bodies();
    check_bodies(world.roles(), &bodies)?;
    let role_of = |agent: usize| bodies.get(agent).map(|body| &world.roles()[body.role]);
    let groups =
        saved.minds.iter().map(|mind| restore_group(registry, file, mind, role_of)).collect::<Result<_>>()?;
    Simulation::restore(world, groups, saved.state)
}

pub fn restore_group<'a, 'r>(
    registry: &Registry,
    file: Excerpt<'a>,
    saved: &SavedMind<'a>,
    role_of: impl Fn(usize) -> Option<&'r Role>,
) -> Result<Group> {
    let locate = |error| file.part(saved.mind.kind).locate(error);
    let kind = registry.mind_kind(saved.mind.kind).map_err(locate)?;
    let agents = saved.agents.0..saved.agents.1;
    let most = if kind.serves == kinds::Serves::One { 1 } else { MAX_AGENTS };
    let fits = (1..=most).contains(&agents.len()) && saved.first_member < MAX_AGENTS;
    let role = role_of(agents.start).filter(|&role| fits && role_of(agents.end - 1) == Some(role));
    let role = role.ok_or_else(|| locate(Error::new("this mind's agents do not match the world's")))?;
    let payload = saved.mind.payload(file, kind.kind.version)?;
    let mind = (kind.restore)(role, payload).map_err(|error| payload.text.locate(error))?;
    let source = saved.source.as_deref().unwrap_or(&saved.name).into();
    Ok(Group { name: saved.name.as_str().into(), source, agents, first_member: saved.first_member, mind })
}
