//! Writes a world as it has been edited, as a world file.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Options, Registry, Run, Source};
use crate::engine::params::Values;
use crate::engine::{AgentId, Error, Result, Simulation};
use crate::questions::{EditedSetup, Tuning};
use crate::store::{Brief, EXPORT_HEADING, Format};

fn ron(value: &impl serde::Serialize) -> Result<String> {
    ron::to_string(value).map_err(Error::new)
}

/// `{"name": value}`, with no quotes round numbers and switches.
fn settings<'a>(values: impl IntoIterator<Item = (&'a String, &'a String)>) -> Result<String> {
    let pair = |(name, value): (&String, &String)| {
        let is_bare = value.parse::<f64>().is_ok_and(f64::is_finite) || value.parse::<bool>().is_ok();
        Ok(format!("{}: {}", ron(name)?, if is_bare { value.clone() } else { ron(value)? }))
    };
    Ok(format!("{{{}}}", values.into_iter().map(pair).collect::<Result<Vec<_>>>()?.join(", ")))
}

/// The mind of each role's first agent. A file under the world's own folder is named from there, so that the two
/// can be moved together. Any other path is made absolute.
fn minds(sim: &Simulation, world_file: &Path) -> Result<Values> {
    let world_file = std::path::absolute(world_file).map_err(Error::new)?;
    let folder = world_file.parent().unwrap_or(&world_file);
    let mut minds = Values::new();
    for group in sim.groups().iter().rev() {
        let source = match &*group.source {
            "" => group.name.to_string(),
            path if path.contains(['/', '.']) => {
                let whole = std::path::absolute(path).map_err(Error::new)?;
                whole
                    .strip_prefix(folder)
                    .map_or(whole.clone(), |rest| Path::new(".").join(rest))
                    .display()
                    .to_string()
            }
            name => name.to_owned(),
        };
        minds.insert(sim.role(AgentId(group.agents.start)).name.clone(), source);
    }
    // A role with no agents still needs a mind.
    for role in sim.world().roles() {
        minds.entry(role.name.clone()).or_insert_with(|| "random".to_owned());
    }
    Ok(minds)
}

/// Leaves out what the kind of world would choose anyway.
fn tuned(brief: &Brief, sim: &Simulation) -> BTreeMap<String, Values> {
    let usual = sim.world().ask(&Tuning).unwrap_or_default();
    let mut tuned = brief.tuned.clone();
    tuned.retain(|mind, values| {
        values.retain(|name, value| usual.get(mind).and_then(|usual| usual.get(name)) != Some(value));
        !values.is_empty()
    });
    tuned
}

impl Registry {
    /// The text of a world file that is to be at `path`. It has been tried, so it opens.
    pub(crate) fn export_world(&self, brief: &Brief, sim: &Simulation, path: &Path) -> Result<String> {
        let setup =
            sim.world().ask(&EditedSetup).ok_or_else(|| Error::new("this world has no map to export"))??;
        let params = sim.world().params();
        let params = params.iter().filter(|param| !setup.replaces.contains(&param.name.as_str()));
        let mut fields = vec![
            ("format", ron(&Format::World.name())?),
            ("version", Format::World.version().to_string()),
            ("about", ron(&brief.about)?),
            ("kind", ron(&setup.kind.name)?),
            ("setup", setup.text.clone()),
            ("params", settings(params.map(|param| (&param.name, &param.value)))?),
            ("minds", settings(&minds(sim, path)?)?),
        ];
        let of_mind = |(mind, values): (&String, &Values)| {
            Ok(format!("        {}: {},\n", ron(mind)?, settings(values)?))
        };
        let tuned = tuned(brief, sim).iter().map(of_mind).collect::<Result<String>>()?;
        fields.extend((!tuned.is_empty()).then(|| ("tuned", format!("{{\n{tuned}    }}"))));
        fields.push(("focus", ron(&sim.name(sim.subject()))?));
        fields.push(("seed", sim.seed().to_string()));
        fields.push(("length", ron(&brief.length)?));
        let breakpoints: Vec<&String> =
            brief.breakpoints.iter().filter(|it| it.enabled).map(|it| &it.expression).collect();
        if !breakpoints.is_empty() {
            fields.push(("breakpoints", ron(&breakpoints)?));
        }
        if !brief.watches.is_empty() {
            fields.push(("watches", ron(&brief.watches)?));
        }
        let fields: String = fields.iter().map(|(name, value)| format!("    {name}: {value},\n")).collect();
        let text = format!("{EXPORT_HEADING}\n(\n{fields})\n");
        let source = Source { path: Some(path.to_owned()), ..self.source(&brief.name, text.clone().into())? };
        Run::load(&source, &Options::default())
            .map(|_| text)
            .map_err(|error| Error::new(format!("that file would not open: {}", error.without_place())))
    }
}
