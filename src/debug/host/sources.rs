//! The files behind a run: finding the one to edit, and reading them again.
//!
//! New minds go on the timeline with their text in them, so a replay needs no file. They are all built before
//! any is put in, so a mistake in a file leaves the run as it was.

use std::path::{Path, PathBuf};

use super::super::timeline::Input;
use super::jobs::Job;
use super::{Host, ViewerId};
use crate::catalog::{MindSource, Options, Shelf, Source};
use crate::engine::{AgentId, Error, Group, Result};
use crate::questions::{IsAuthored, Reloaded};
use crate::store::{Format, read_text, refuse_streams};

/// A file for a person to edit, and what is to be made from it afterwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub path: PathBuf,
    pub feeds: Feeds,
    /// What the file held before it was edited.
    before: Option<String>,
}

impl Draft {
    fn new(path: PathBuf, feeds: Feeds) -> Self {
        Self { before: read_text(&path).ok(), path, feeds }
    }

    pub fn is_unchanged(&self) -> bool {
        self.before.is_some() && read_text(&self.path).ok() == self.before
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feeds {
    /// The mind of this file, which is the draft or names it.
    Mind(PathBuf),
    World(Options),
}

impl Host {
    fn source_of(&self, group: &Group) -> Result<Source> {
        Error::unless(
            !group.source.is_empty(),
            format_args!("`{}` was made by a program, and has no file", group.name),
        )?;
        refuse_streams(Path::new(&*group.source))?;
        self.registry.find(&group.source, &[Shelf::Minds, Shelf::Maps])
    }

    fn world_draft(&self) -> Result<Draft> {
        let (source, options) = match &self.opened_from {
            Some(opened) => opened.clone(),
            None => {
                let is_built_in = self.registry.names(Shelf::Worlds).contains(&self.brief.name.as_str());
                Error::unless(is_built_in, "this run comes from a save; open its world's file to edit that")?;
                let options = Options { seed: Some(self.timeline.now().seed()), ..Options::default() };
                (self.registry.find_world(&self.brief.name)?, options)
            }
        };
        Ok(Draft::new(source.editable(&self.home.sources(), "")?, Feeds::World(options)))
    }

    /// `wanted` is `world`, `mind`, one of the mind's maps or rule bases, or nothing for the first of those.
    pub fn draft(&mut self, id: ViewerId, wanted: &str) -> Result<Draft> {
        self.job = Job::Idle;
        if wanted == "world" {
            return self.world_draft();
        }
        let sim = self.timeline.now();
        let agent = self.viewer(id).focus;
        let role = &sim.role(agent).name;
        let folder = self.home.sources();
        let mind_path = self.source_of(sim.group(agent))?.editable(&folder, role)?;
        // A mind file that cannot be read names no parts, and is itself what needs mending.
        let mind = self.registry.read(&mind_path).ok();
        let parts = mind.as_ref().and_then(|mind| mind.parts(role).ok()).unwrap_or_default();
        let files = parts
            .iter()
            .filter_map(|part| Some((part.stem(), PathBuf::from(mind.as_ref()?.beside(part.name)))));
        let files: Vec<(&str, PathBuf)> =
            files.filter(|(_, path)| path.is_file()).chain([("mind", mind_path.clone())]).collect();
        let names = files.iter().map(|(name, _)| *name).chain(["world"]);
        let found = files.iter().find(|(name, _)| wanted.is_empty() || *name == wanted);
        let (_, path) = found.ok_or_else(|| Error::unknown("file", wanted, names))?;
        Ok(Draft::new(path.clone(), Feeds::Mind(mind_path)))
    }

    /// A copy of a built-in mind keeps the settings that the world has tuned for the original.
    fn mind_from(&self, source: &Source) -> Result<MindSource> {
        let mind = MindSource::from_source(source)?;
        let is_copy = source.path.as_ref().is_some_and(|path| path.starts_with(self.home.sources()));
        let original =
            self.registry.find(&source.name, &[Shelf::Minds]).ok().filter(|it| is_copy && it.path.is_none());
        Ok(match original {
            Some(original) => mind.in_place_of(&MindSource::from_source(&original)?),
            None => mind,
        })
    }

    fn fresh_groups(&self, mind: &MindSource, old: &Group) -> Result<Vec<Group>> {
        let role = self.timeline.now().role(AgentId(old.agents.start));
        mind.groups(role, old.agents.clone(), &self.brief.tuned)
    }

    pub(super) fn rebuild(&mut self, id: ViewerId, path: &Path) -> Result<()> {
        let sim = self.timeline.now();
        let agent = self.viewer(id).focus;
        let mind = self.mind_from(&self.registry.read(path)?)?;
        let is_alike = |group: &Group| {
            group.source == sim.group(agent).source
                && sim.bodies()[group.agents.start].role == sim.bodies()[agent.0].role
        };
        let mut groups = Vec::new();
        for group in sim.groups() {
            groups.extend(if is_alike(group) {
                self.fresh_groups(&mind, group)?
            } else {
                vec![group.clone()]
            });
        }
        self.edit(
            id,
            Input::Minds(groups),
            &format!("The mind is made afresh from {}. `:undo` brings the old one back.", path.display()),
        )
    }

    /// The same mind from its files as they are now, if it is one that `:reload` covers.
    fn reloaded(&self, group: &Group) -> Result<Option<Vec<Group>>> {
        let read = |name: &str| refuse_streams(Path::new(name)).and_then(|()| read_text(Path::new(name)));
        if let Some(mind) = group.mind.ask(&Reloaded(read)).transpose()? {
            return Ok(Some(vec![Group { mind, ..group.clone() }]));
        }
        if group.mind.ask(&IsAuthored).is_none() || !group.source.contains(['/', '.']) {
            return Ok(None);
        }
        let source = self.source_of(group)?;
        if source.format() == Some(Format::Save) {
            return Ok(None);
        }
        let fresh = self.fresh_groups(&self.mind_from(&source)?, group)?;
        Ok(Some(fresh.into_iter().map(|fresh| Group { name: group.name.clone(), ..fresh }).collect()))
    }

    pub(super) fn reload(&mut self, id: ViewerId) -> Result<()> {
        let mut groups = Vec::new();
        let mut any = false;
        for group in self.timeline.now().groups() {
            let reloaded = self.reloaded(group)?;
            any |= reloaded.is_some();
            groups.extend(reloaded.unwrap_or_else(|| vec![group.clone()]));
        }
        Error::unless(
            any,
            "no mind here has rules, maps or machines that came from your files; `:source` edits a copy and then uses it",
        )?;
        let said = "The minds' files are read again. Maps and machines start afresh, without what `:set` had changed.";
        self.edit(id, Input::Minds(groups), &format!("{said}{}", self.undo_advice()))
    }
}
