//! Where a mind comes from: a built-in name, a mind file, or a save.
//!
//! A fresh mind's parameters are layered: the built-in file's, then those that the world has tuned
//! for it, then those of a user's file that builds on it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::kinds::{Maker, Serves};
use super::{FileKind, RawSettings, Registry, Shelf, Source, restore};
use crate::engine::params::Values;
use crate::engine::{Error, Excerpt, Group, Mind, Result, Role, Setting};
use crate::minds::fcm::Plan;
use crate::minds::written;
use crate::store::Format;
use crate::worlds::sandbox;

/// Files that start from one another in a ring would never end.
const MOST_VARIATIONS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MindFile<'a> {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    about: String,
    /// A built-in mind to start from, or a kind.
    pub kind: &'a str,
    /// Whatever that kind of mind is made from.
    #[serde(borrow, default)]
    pub setup: Option<&'a RawValue>,
    #[serde(borrow, default)]
    pub params: RawSettings<'a>,
}

pub struct MindSource {
    pub name: Arc<str>,
    pub about: String,
    /// What finds its text again.
    source: Arc<str>,
    origin: Origin,
}

enum Origin {
    Fresh {
        serves: Serves,
        maker: Maker,
        built_in: Vec<Setting>,
        tuned_as: Option<String>,
        own: Vec<Setting>,
    },
    Trained {
        label: String,
        role: Role,
        member: usize,
        mind: Box<dyn Mind>,
    },
}

impl MindSource {
    pub fn find(registry: &Registry, wanted: &str) -> Result<Self> {
        Self::from_source(&registry.find(wanted, &[Shelf::Minds, Shelf::Maps])?)
    }

    pub fn from_source(source: &Source) -> Result<Self> {
        match source.format() {
            Some(Format::Mind) => Self::from_file(source, 0).map_err(|error| source.locate(error)),
            Some(Format::Save) => {
                let run = restore::restore_save(source)?;
                let sim = &run.sim;
                let focus = run.sim.subject();
                let Group { name, agents, first_member, mind, .. } = sim.group(focus).clone();
                let role = sim.role(focus).clone();
                let member = first_member + focus.0 - agents.start;
                let about = format!("trained in {} for {} ticks", run.brief.name, sim.tick());
                Ok(Self {
                    name,
                    about,
                    source: source.reference().into(),
                    origin: Origin::Trained { label: source.label(), role, member, mind },
                })
            }
            None if source.kind == FileKind::WrittenRules => {
                let text = written::Text {
                    path: source.path.as_ref().map(|_| source.label()),
                    rules: source.text.to_string(),
                };
                Ok(Self::bare(
                    source,
                    "Written rules".into(),
                    Arc::new(move |role| written::build(role, text.clone())),
                ))
            }
            _ if source.kind.is_cognitive_map() => {
                let map = source.as_cognitive_map()?;
                let about = map.file.about.clone();
                let plan = Plan::of(&source.name, map);
                let build = move |role: &Role| match role.name == sandbox::ROLE {
                    true => plan.clone().measured().build(role),
                    false => plan.build(role),
                };
                Ok(Self::bare(source, about, Arc::new(build)))
            }
            _ => Err(source.is_not("a mind file, a cognitive map, a save, or rules that start with `if`")),
        }
    }

    /// A mind from a file that has no parameters in it.
    fn bare(source: &Source, about: String, maker: Maker) -> Self {
        let built_in = Vec::new();
        let own = Vec::new();
        let origin = Origin::Fresh { serves: Serves::Group, maker, built_in, tuned_as: None, own };
        Self { name: source.name.as_str().into(), about, source: source.reference().into(), origin }
    }

    /// `depth` counts the files that have led to this one.
    fn from_file(source: &Source, depth: usize) -> Result<Self> {
        let registry = &source.registry;
        let text = Excerpt::new(&source.text);
        let file: MindFile<'_> = text.parse()?;
        let settings = file.params.settings(text, &source.label())?;
        let setup = file.setup.map(|setup| text.part(setup.trim().get_ron()));
        // A file in the registry starts from a kind if it can, since a mind there may share its kind's name.
        let may_vary = depth < MOST_VARIATIONS
            && (source.path.is_some() || registry.mind_kind_names().all(|name| name != file.kind));
        let base = registry.text(&[Shelf::Minds], file.kind).filter(|_| may_vary && setup.is_none());
        let origin = if let Some(base) = base {
            let mut base = Self::from_file(&registry.source(file.kind, base)?, depth + 1)
                .map_err(|error| error.in_file(file.kind))?
                .origin;
            if let Origin::Fresh { own, .. } = &mut base {
                own.extend(settings);
            }
            base
        } else {
            let kind = registry.mind_kind(file.kind).map_err(|_| {
                let built_in = registry.names(Shelf::Minds).into_iter().filter(|_| setup.is_none());
                let unknown = Error::unknown("mind", file.kind, built_in.chain(registry.mind_kind_names()));
                text.part(file.kind).locate(unknown)
            })?;
            let serves = kind.serves;
            let maker = kind.maker(setup, source)?;
            match source.path {
                None => Origin::Fresh {
                    serves,
                    maker,
                    built_in: settings,
                    tuned_as: (!registry.hides_a_mind(&source.name)).then(|| source.name.clone()),
                    own: Vec::new(),
                },
                Some(_) => {
                    Origin::Fresh { serves, maker, built_in: Vec::new(), tuned_as: None, own: settings }
                }
            }
        };
        Ok(Self {
            name: source.name.as_str().into(),
            about: file.about,
            source: source.reference().into(),
            origin,
        })
    }

    /// Makes an edited copy of a built-in mind stand in for it: a world's tuning overrides only the parameters
    /// that are still as they were.
    #[must_use]
    pub fn in_place_of(mut self, original: &Self) -> Self {
        if let Origin::Fresh { built_in, tuned_as, own, .. } = &mut self.origin
            && let Origin::Fresh { built_in: unedited, tuned_as: name, own: varied, .. } = &original.origin
        {
            let is_unedited = |setting: &mut Setting| {
                unedited.iter().any(|it| (&it.key, &it.value) == (&setting.key, &setting.value))
                    && varied.iter().all(|it| it.key != setting.key)
            };
            built_in.extend(own.extract_if(.., is_unedited));
            tuned_as.clone_from(name);
        }
        self
    }

    /// One mind for a role.
    pub fn build(&self, role: &Role, tuned: &BTreeMap<String, Values>) -> Result<Box<dyn Mind>> {
        match &self.origin {
            Origin::Fresh { maker, built_in, tuned_as, own, .. } => {
                let mut mind = maker(role).map_err(|error| {
                    Error::new(format!("`{}` cannot be the mind of `{}`: {error}", self.name, role.name))
                })?;
                apply(mind.as_mut(), built_in)?;
                for (name, value) in tuned_as.as_ref().and_then(|name| tuned.get(name)).into_iter().flatten()
                {
                    mind.set(name, value)?;
                }
                apply(mind.as_mut(), own).map(|()| mind)
            }
            Origin::Trained { label, role: trained_in, member, mind } => {
                let misfit = |error| Error::new(format!("this mind does not fit: {error}")).in_file(label);
                role.admits(trained_in).map_err(misfit)?;
                let mut mind = mind.clone();
                mind.interrupt(*member);
                Ok(mind)
            }
        }
    }

    /// A mind for the first of these roles that it fits.
    pub fn build_for_any(&self, roles: &[Role]) -> Result<Box<dyn Mind>> {
        let minds = roles.iter().map(|role| self.build(role, &BTreeMap::new()));
        minds
            .reduce(|first, other| first.or_else(|error| other.or(Err(error))))
            .unwrap_or_else(|| Err(Error::new("there is no role")))
    }

    /// Minds for some agents of a role: one for them all if it can serve a group, else one each.
    pub fn groups(
        &self,
        role: &Role,
        agents: Range<usize>,
        tuned: &BTreeMap<String, Values>,
    ) -> Result<Vec<Group>> {
        let (serves, first_member) = match self.origin {
            Origin::Fresh { serves, .. } => (serves, 0),
            Origin::Trained { member, .. } => (Serves::One, member),
        };
        let whole = Group {
            source: self.source.clone(),
            name: self.name.clone(),
            agents: agents.clone(),
            first_member,
            mind: self.build(role, tuned)?,
        };
        if serves == Serves::Group && !agents.is_empty() {
            return Ok(vec![whole]);
        }
        // Clones of a recording share what it records, so each agent needs one that is built afresh.
        let is_recorded = whole.mind.is_recorded();
        let own = |agent: usize| {
            let mind = if is_recorded && agent > agents.start {
                self.build(role, tuned)?
            } else {
                whole.mind.clone()
            };
            Ok(Group {
                name: self.name.clone(),
                source: self.source.clone(),
                agents: agent..agent + 1,
                first_member,
                mind,
            })
        };
        agents.clone().map(own).collect()
    }
}

pub fn apply(mind: &mut dyn Mind, settings: &[Setting]) -> Result<()> {
    Setting::apply_all(settings, |name, value| mind.set(name, value))
}
