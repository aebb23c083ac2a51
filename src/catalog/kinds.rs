//! The table of every kind of world and mind.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{Shelf, Source};
use crate::engine::{Error, Excerpt, Mind, Result, Role, Setting, Stream, World};
use crate::minds::actors::{citizen, director};
use crate::minds::arcade::{autopilot, crisp};
use crate::minds::bayesian::{chameleon, le_hy};
use crate::minds::classifier::{acs2, system};
use crate::minds::fcm::helmsman;
use crate::minds::fuzzy::{mind as fuzzy, plan, steering};
use crate::minds::procedural::{crew, tutor};
use crate::minds::walker::{field, roadmap};
use crate::minds::{fcm, idle, imitation, juggler, machines, random, strombom, written};
use crate::worlds::{
    arena, beacons, cafe, city, juggling, maze, multiplexer, pacman, pasture, sailing, sandbox, timetable,
    workplace,
};

type BuildWorld = fn(setup: Excerpt<'_>, &[Setting], &mut Stream) -> Result<Box<dyn World>>;

pub struct WorldKind {
    pub name: &'static str,
    /// The newest payload that `restore` reads.
    pub version: u32,
    pub build: BuildWorld,
    pub restore: fn(payload: Excerpt<'_>) -> Result<Box<dyn World>>,
}

/// How many agents one instance of a mind can decide for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Serves {
    One,
    Group,
}

/// Makes a mind with its default parameters, unless it does not fit the role.
pub type Maker = Arc<dyn Fn(&Role) -> Result<Box<dyn Mind>> + Send + Sync>;

pub enum Build {
    Plain(fn(&Role) -> Result<Box<dyn Mind>>),
    /// From the `setup` of a mind file, which may name other files beside it.
    FromSetup(fn(setup: Excerpt<'_>, file: &Source) -> Result<Maker>),
}

pub struct MindKind {
    pub name: &'static str,
    /// The newest payload that `restore` reads.
    pub version: u32,
    pub serves: Serves,
    pub build: Build,
    pub restore: fn(&Role, payload: Excerpt<'_>) -> Result<Box<dyn Mind>>,
}

macro_rules! world {
    ($module:ident) => {
        WorldKind {
            name: $module::KIND,
            version: $module::VERSION,
            build: $module::build,
            restore: $module::restore,
        }
    };
}

macro_rules! mind {
    ($module:ident, $serves:ident, $build:expr) => {
        MindKind {
            name: $module::KIND,
            version: $module::VERSION,
            serves: Serves::$serves,
            build: $build,
            restore: $module::restore,
        }
    };
}

const WORLDS: &[WorldKind] = &[
    world!(arena),
    world!(beacons),
    world!(cafe),
    world!(city),
    world!(juggling),
    world!(maze),
    world!(multiplexer),
    world!(pacman),
    world!(pasture),
    world!(sailing),
    world!(sandbox),
    world!(timetable),
    world!(workplace),
];

pub const MINDS: &[MindKind] = &[
    mind!(random, Group, Build::Plain(|role| Ok(random::build(role)))),
    mind!(idle, Group, Build::Plain(|role| Ok(idle::build(role)))),
    mind!(system, One, Build::Plain(|role| Ok(system::build(role)))),
    mind!(acs2, One, Build::Plain(|role| Ok(acs2::build(role)))),
    mind!(fcm, Group, Build::FromSetup(cognitive_maps)),
    mind!(strombom, Group, Build::Plain(strombom::build)),
    mind!(fuzzy, One, Build::FromSetup(fuzzy_behaviours)),
    mind!(steering, One, Build::FromSetup(fuzzy_behaviours)),
    mind!(field, One, Build::Plain(field::build)),
    mind!(roadmap, One, Build::Plain(roadmap::build)),
    mind!(autopilot, Group, Build::Plain(autopilot::build)),
    mind!(crisp, Group, Build::Plain(crisp::build)),
    mind!(written, Group, Build::FromSetup(written_rules)),
    mind!(imitation, One, Build::Plain(|role| Ok(imitation::build(role)))),
    mind!(chameleon, One, Build::Plain(|role| Ok(chameleon::build(role)))),
    mind!(le_hy, One, Build::Plain(|role| Ok(le_hy::build(role)))),
    mind!(machines, One, Build::FromSetup(|setup, file| by_role(setup, file, machines::Plan::build))),
    mind!(citizen, One, Build::Plain(citizen::build)),
    mind!(director, One, Build::FromSetup(|setup, file| by_role(setup, file, director::Story::build))),
    mind!(crew, One, Build::Plain(crew::build)),
    mind!(tutor, One, Build::FromSetup(|setup, file| by_role(setup, file, tutor::Teaching::build))),
    mind!(juggler, One, Build::Plain(juggler::build)),
    mind!(helmsman, One, Build::FromSetup(helm)),
];

/// For a setup whose names can be checked only against a role. A fault in a user's file is placed there.
fn by_role<T: DeserializeOwned + Send + Sync + 'static>(
    setup: Excerpt<'_>,
    file: &Source,
    build: fn(&T, &Role) -> Result<Box<dyn Mind>>,
) -> Result<Maker> {
    let (plan, own): (T, _) =
        (setup.parse()?, file.path.as_ref().map(|_| (file.text.to_string(), file.label())));
    Ok(Arc::new(move |role| {
        build(&plan, role).map_err(|error| match &own {
            Some((text, label)) => Excerpt::new(text).blame_named(error).in_file(label),
            None => error,
        })
    }))
}

fn map_beside(file: &Source) -> impl Fn(&str) -> Result<fcm::Map> {
    |name| Source::find(&file.beside(name), &[Shelf::Maps])?.as_cognitive_map()
}

fn cognitive_maps(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let plan = fcm::Plan::read(setup, &map_beside(file))?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn helm(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let plan = helmsman::Plan::read(setup, &map_beside(file))?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn written_rules(setup: Excerpt<'_>, _file: &Source) -> Result<Maker> {
    let plan = written::Plan::read(setup)?;
    Ok(Arc::new(move |role| plan.build(role)))
}

fn fuzzy_behaviours(setup: Excerpt<'_>, file: &Source) -> Result<Maker> {
    let load = |name: &str| {
        let source = Source::find(&file.beside(name), &[Shelf::RuleBases])?;
        Ok(plan::Text {
            name: source.label(),
            is_file: source.path.is_some(),
            text: source.text.into_owned(),
        })
    };
    let plan = plan::Plan::read(setup, &load)?;
    Ok(Arc::new(move |role| plan.build(role)))
}

impl MindKind {
    pub fn maker(&self, setup: Option<Excerpt<'_>>, file: &Source) -> Result<Maker> {
        match (&self.build, setup) {
            (Build::Plain(build), None) => Ok(Arc::new(*build)),
            (Build::FromSetup(read), Some(setup)) => read(setup, file),
            (Build::Plain(_), Some(setup)) => {
                Err(setup.blame(Error::new(format!("the kind `{}` takes no setup", self.name))))
            }
            (Build::FromSetup(_), None) => {
                Err(Error::new(format!("the kind `{}` needs a `setup`", self.name)))
            }
        }
    }
}

pub fn world(name: &str) -> Result<&'static WorldKind> {
    let unknown = || Error::unknown("kind of world", name, WORLDS.iter().map(|kind| kind.name));
    WORLDS.iter().find(|kind| kind.name == name).ok_or_else(unknown)
}

pub fn mind(name: &str) -> Result<&'static MindKind> {
    let unknown = || Error::unknown("kind of mind", name, MINDS.iter().map(|kind| kind.name));
    MINDS.iter().find(|kind| kind.name == name).ok_or_else(unknown)
}
