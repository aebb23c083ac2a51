//! How to make each kind of world and mind: afresh from a file, and again from a save.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::Source;
use crate::engine::{Error, Excerpt, Kind, Mind, Payload, Result, Role, Stream, World, WorldSpec};

type BuildWorld = Arc<dyn Fn(WorldSpec<'_>, &mut Stream) -> Result<Box<dyn World>> + Send + Sync>;
type RestoreWorld = Arc<dyn Fn(Payload<'_>) -> Result<Box<dyn World>> + Send + Sync>;
type RestoreMind = Arc<dyn Fn(&Role, Payload<'_>) -> Result<Box<dyn Mind>> + Send + Sync>;
type ReadSetup = Arc<dyn Fn(Excerpt<'_>, &Source) -> Result<Maker> + Send + Sync>;

/// Makes a mind with its default parameters, unless it does not fit the role.
pub type Maker = Arc<dyn Fn(&Role) -> Result<Box<dyn Mind>> + Send + Sync>;

/// How to make one kind of world, for a [`Registry`](crate::Registry).
#[derive(Clone)]
pub struct WorldKind {
    pub(super) kind: Kind,
    pub(super) build: BuildWorld,
    pub(super) restore: RestoreWorld,
}

/// How to make one kind of mind, for a [`Registry`](crate::Registry).
#[derive(Clone)]
pub struct MindKind {
    pub(super) kind: Kind,
    pub(super) serves: Serves,
    build: BuildMind,
    pub(super) restore: RestoreMind,
}

/// How many agents one instance of a mind can decide for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Serves {
    One,
    Group,
}

#[derive(Clone)]
enum BuildMind {
    Plain(Maker),
    /// From the `setup` of a mind file, which may name other files beside it.
    FromSetup(ReadSetup),
}

fn cannot_restore<T>(kind: Kind) -> Result<T> {
    Err(Error::new(format!("the kind `{}` was registered without `restored_by`", kind.name)))
}

impl WorldKind {
    /// `build` makes the world at tick 0. It takes any random numbers from the stream, which the world's steps
    /// then go on with.
    pub fn new(
        kind: Kind,
        build: impl Fn(WorldSpec<'_>, &mut Stream) -> Result<Box<dyn World>> + Send + Sync + 'static,
    ) -> Self {
        Self { kind, build: Arc::new(build), restore: Arc::new(move |_| cannot_restore(kind)) }
    }

    /// `restore` reads what [`Storage`](crate::Storage) wrote, in this version of the kind or an older one.
    #[must_use]
    pub fn restored_by(
        self,
        restore: impl Fn(Payload<'_>) -> Result<Box<dyn World>> + Send + Sync + 'static,
    ) -> Self {
        Self { restore: Arc::new(restore), ..self }
    }
}

impl MindKind {
    /// `build` makes a mind with its default parameters, or says why it does not fit the role.
    pub fn new(kind: Kind, build: impl Fn(&Role) -> Result<Box<dyn Mind>> + Send + Sync + 'static) -> Self {
        Self::built_by(kind, BuildMind::Plain(Arc::new(build)))
    }

    /// The same for a mind that is made from the `setup` of its mind file, which is read as a `T`.
    pub fn with_setup<T: DeserializeOwned + Send + Sync + 'static>(
        kind: Kind,
        build: impl Fn(&T, &Role) -> Result<Box<dyn Mind>> + Send + Sync + 'static,
    ) -> Self {
        let build = Arc::new(build);
        Self::with_files(kind, move |setup, file| {
            let plan: T = setup.parse()?;
            let build = Arc::clone(&build);
            // The setup's names can be checked only against a role. A fault in a user's file is placed there.
            let users_file = file.path.as_ref().map(|_| (file.text.to_string(), file.label()));
            Ok(Arc::new(move |role| {
                build(&plan, role).map_err(|error| match &users_file {
                    Some((text, label)) => Excerpt::new(text).locate_subject(error).in_file(label),
                    None => error,
                })
            }))
        })
    }

    pub(super) fn with_files(
        kind: Kind,
        read: impl Fn(Excerpt<'_>, &Source) -> Result<Maker> + Send + Sync + 'static,
    ) -> Self {
        Self::built_by(kind, BuildMind::FromSetup(Arc::new(read)))
    }

    fn built_by(kind: Kind, build: BuildMind) -> Self {
        Self { kind, serves: Serves::One, build, restore: Arc::new(move |_, _| cannot_restore(kind)) }
    }

    /// One instance then decides for all the agents of a role, which [`Seat::member`](crate::Seat::member) tells
    /// apart. Otherwise each agent has a mind of its own.
    #[must_use]
    pub fn serving_groups(self) -> Self {
        Self { serves: Serves::Group, ..self }
    }

    /// `restore` reads what [`Storage`](crate::Storage) wrote, in this version of the kind or an older one.
    #[must_use]
    pub fn restored_by(
        self,
        restore: impl Fn(&Role, Payload<'_>) -> Result<Box<dyn Mind>> + Send + Sync + 'static,
    ) -> Self {
        Self { restore: Arc::new(restore), ..self }
    }

    pub(super) fn maker(&self, setup: Option<Excerpt<'_>>, file: &Source) -> Result<Maker> {
        let name = self.kind.name;
        match (&self.build, setup) {
            (BuildMind::Plain(build), None) => Ok(Arc::clone(build)),
            (BuildMind::FromSetup(read), Some(setup)) => read(setup, file),
            (BuildMind::Plain(_), Some(setup)) => {
                Err(setup.locate(Error::new(format!("the kind `{name}` takes no setup"))))
            }
            (BuildMind::FromSetup(_), None) => Err(Error::new(format!("the kind `{name}` needs a `setup`"))),
        }
    }
}

impl fmt::Debug for WorldKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("WorldKind").field(&self.kind).finish()
    }
}

impl fmt::Debug for MindKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("MindKind").field(&self.kind).finish()
    }
}
