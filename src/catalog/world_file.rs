//! Builds a simulation from a world file.

use std::collections::BTreeMap;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::settings::Pairs;
use super::{MindSource, RawSettings, Run, Shelf, Source, mind_source};
use crate::engine::params::Values;
use crate::engine::{
    Body, Error, Excerpt, Group, MAX_AGENTS, Result, Role, Setting, Simulation, World, WorldSpec,
    check_bodies,
};
use crate::questions::{Tuning, UsualMind, Warnings};
use crate::store::{Breakpoint, Brief, Length};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WorldFile<'a> {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    about: String,
    kind: &'a str,
    /// Whatever that kind of world needs.
    #[serde(borrow, default)]
    setup: Option<&'a RawValue>,
    #[serde(borrow, default)]
    params: RawSettings<'a>,
    /// The mind of each role.
    #[serde(borrow)]
    minds: Pairs<'a, &'a str>,
    #[serde(borrow, default)]
    tuned: Pairs<'a, RawSettings<'a>>,
    #[serde(default)]
    focus: Option<&'a str>,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    length: Option<Length>,
    #[serde(default)]
    breakpoints: Vec<String>,
    #[serde(default)]
    watches: Vec<String>,
}

/// `settings` are the world's own, which come before it is built since they may change its size.
pub fn build(source: &Source, seed: Option<u64>, settings: &[Setting]) -> Result<Run> {
    let text = source.as_world_file()?;
    let text = Excerpt::new(&text);
    let file: WorldFile<'_> = text.parse()?;
    let seed = seed.unwrap_or(file.seed);
    let kind = source.registry.world_kind(file.kind).map_err(|error| text.part(file.kind).locate(error))?;
    let settings = [&file.params.settings(text, &source.label())?[..], settings].concat();
    let mut stream = Simulation::world_stream(seed);
    let setup = file.setup.map(|setup| text.part(setup.trim().get_ron()));
    let spec = WorldSpec { setup: setup.unwrap_or(Excerpt::new("()")), settings: &settings };
    let world = (kind.build)(spec, &mut stream).map_err(|error| match setup {
        None if error.is_in_text() => Error::new(format!("the kind `{}` needs a `setup`", file.kind)),
        _ => error,
    })?;
    for warning in world.ask(&Warnings).unwrap_or_default() {
        log::warn!("{}", source.locate(Error::new(warning)));
    }
    let mut tuned = world.ask(&Tuning).unwrap_or_default();
    for (mind, values) in file.tuned(text, source, world.roles())? {
        tuned.entry(mind).or_default().extend(values);
    }
    let groups = file.groups(text, source, world.as_ref(), &tuned)?;
    let mut sim = Simulation::new(world, groups, stream, seed)?;
    if let Some(focus) = file.focus {
        sim.set_subject(sim.agent(focus).map_err(|error| text.part(focus).locate(error))?);
    }
    let brief = Brief {
        name: source.name.clone(),
        about: file.about,
        length: file.length.unwrap_or(Length::USUAL),
        tuned,
        breakpoints: file
            .breakpoints
            .into_iter()
            .map(|expression| Breakpoint { expression, enabled: true })
            .collect(),
        watches: file.watches,
    };
    Ok(Run { brief, sim, registry: source.registry.clone() })
}

impl<'a> WorldFile<'a> {
    /// Tries each mind's tuned parameters on it, so that a mistake shows whichever mind is in use.
    fn tuned(&self, text: Excerpt<'a>, source: &Source, roles: &[Role]) -> Result<BTreeMap<String, Values>> {
        let checked = |(name, raw): &(&'a str, RawSettings<'a>)| {
            if source.registry.text(&[Shelf::Minds], name).is_none() {
                return Err(text.part(name).locate(Error::unknown(
                    "mind",
                    name,
                    source.registry.names(Shelf::Minds),
                )));
            }
            let settings = raw.settings(text, &source.label())?;
            mind_source::apply(
                MindSource::find(&source.registry, name)?.build_for_any(roles)?.as_mut(),
                &settings,
            )?;
            Ok((
                (*name).to_owned(),
                settings.into_iter().map(|setting| (setting.key, setting.value)).collect(),
            ))
        };
        self.tuned
            .distinct(text)?
            .iter()
            .filter(|(name, _)| !source.registry.hides_a_mind(name))
            .map(checked)
            .collect()
    }

    fn groups(
        &self,
        text: Excerpt<'a>,
        source: &Source,
        world: &dyn World,
        tuned: &BTreeMap<String, Values>,
    ) -> Result<Vec<Group>> {
        let bodies = world.bodies();
        let minds = self.minds.distinct(text)?;
        check_bodies(world.roles(), &bodies)?;
        if bodies.len() > MAX_AGENTS {
            return Err(Error::new(format!(
                "the world has {} agents; the limit is {MAX_AGENTS}",
                bodies.len()
            )));
        }
        let names = || world.roles().iter().map(|role| role.name.as_str());
        if let Some((odd, _)) = minds.iter().find(|(role, _)| !names().any(|name| name == *role)) {
            return Err(text.part(odd).locate(Error::unknown("role", odd, names())));
        }
        let mut groups = Vec::new();
        for (index, role) in world.roles().iter().enumerate() {
            let named = minds.iter().find(|(name, _)| *name == role.name);
            let usual = role.extensions.get::<UsualMind>().map(|usual| usual.0);
            let wanted = (named.map(|(_, wanted)| *wanted).or(usual))
                .ok_or_else(|| Error::new(format!("`minds` names none for the role `{}`", role.name)))?;
            let mind = MindSource::find(&source.registry, &source.beside(wanted))
                .map_err(|error| text.part(wanted).locate(error))?;
            let own = mind.groups(role, Body::in_role(&bodies, index), tuned);
            groups.extend(own.map_err(|error| text.part(wanted).locate(error))?);
        }
        groups.sort_by_key(|group| group.agents.start);
        Ok(groups)
    }
}
