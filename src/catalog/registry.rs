//! Everything that can be asked for by name: kinds of world and mind, and the files that use them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::shelf::{Entry, File, Shelf};
use super::{MindKind, WorldKind};
use crate::engine::{Error, Result};
use crate::outside::{Channel, Connect, Console};
use crate::store::Format;

/// The worlds and minds that a program knows.
///
/// [`Registry::default`] holds the built-in ones. Add a kind for each of your own, which is the code, and a
/// file that uses it, which gives it a name on the command line. Then call [`main`](Self::main) or
/// [`load`](Self::load).
///
/// What is added later hides whatever had its name, so a new built-in never displaces one of yours.
#[derive(Clone)]
pub struct Registry(Arc<Contents>);

#[derive(Clone, Default)]
struct Contents {
    worlds: Vec<WorldKind>,
    minds: Vec<MindKind>,
    files: Vec<File>,
    environments: Vec<(String, Connect)>,
    console: Console,
}

impl Registry {
    pub(super) fn of_files(files: Vec<File>) -> Self {
        Self(Arc::new(Contents { files, ..Contents::default() }))
    }

    /// Adds a kind of world, for world files and saves to name.
    pub fn add_world(&mut self, kind: WorldKind) {
        let worlds = &mut Arc::make_mut(&mut self.0).worlds;
        worlds.retain(|old| old.kind.name != kind.kind.name);
        worlds.push(kind);
    }

    /// Adds a kind of mind, for mind files and saves to name.
    pub fn add_mind(&mut self, kind: MindKind) {
        let minds = &mut Arc::make_mut(&mut self.0).minds;
        minds.retain(|old| old.kind.name != kind.kind.name);
        minds.push(kind);
    }

    /// Adds the text of a world file, a mind file, a cognitive map or an experiment. It is then listed, and
    /// opens by this name, as a built-in one does.
    pub fn add_file(&mut self, name: &str, text: &str) -> Result<()> {
        let shelf = match Format::of(text).map_err(|error| error.in_file(name))? {
            Some(Format::World) => Shelf::Worlds,
            Some(Format::Mind) => Shelf::Minds,
            Some(Format::Map) => Shelf::Maps,
            Some(Format::Experiment) => Shelf::Experiments,
            _ => return Err(Error::new("expected a world, a mind, a map or an experiment").in_file(name)),
        };
        let files = &mut Arc::make_mut(&mut self.0).files;
        files.retain(|old| old.is_built_in || old.shelf != shelf || old.name != name);
        files.push(File {
            shelf,
            name: name.to_owned().into(),
            text: text.to_owned().into(),
            is_built_in: false,
        });
        Ok(())
    }

    /// Adds an environment that speaks the protocol of `--env`. It then opens by this name, as a world does.
    /// `connect` is called each time that it is opened.
    pub fn add_env(
        &mut self,
        name: &str,
        connect: impl Fn() -> Result<Box<dyn Channel>> + Send + Sync + 'static,
    ) {
        self.add_environment(name, Arc::new(move |_| connect()));
    }

    pub(crate) fn add_environment(&mut self, name: &str, connect: Connect) {
        Arc::make_mut(&mut self.0).environments.push((name.to_owned(), connect));
    }

    pub(crate) fn environment(&self, name: &str) -> Option<&Connect> {
        self.0.environments.iter().rfind(|(known, _)| known == name).map(|(_, connect)| connect)
    }

    /// Where an outside mind or environment should put what it prints. The workbench shows that in a pane.
    pub fn console(&self) -> &Console {
        &self.0.console
    }

    pub(crate) fn world_kind(&self, name: &str) -> Result<&WorldKind> {
        let kinds = &self.0.worlds;
        let unknown = || Error::unknown("kind of world", name, kinds.iter().map(|it| it.kind.name));
        kinds.iter().find(|it| it.kind.name == name).ok_or_else(unknown)
    }

    pub(crate) fn mind_kind(&self, name: &str) -> Result<&MindKind> {
        let unknown = || Error::unknown("kind of mind", name, self.mind_kind_names());
        self.0.minds.iter().find(|it| it.kind.name == name).ok_or_else(unknown)
    }

    pub(crate) fn mind_kind_names(&self) -> impl Iterator<Item = &str> {
        self.0.minds.iter().map(|it| it.kind.name)
    }

    /// Those on a shelf that no later one hides.
    fn files(&self, shelf: Shelf) -> impl Iterator<Item = &File> {
        let all = move || self.0.files.iter().filter(move |file| file.shelf == shelf);
        let added: Vec<&str> = all().filter(|file| !file.is_built_in).map(|file| &*file.name).collect();
        all().filter(move |file| !(file.is_built_in && added.contains(&&*file.name)))
    }

    /// Whether an added mind has a built-in one's name. What worlds have tuned for that one is not for it.
    pub(super) fn hides_a_mind(&self, name: &str) -> bool {
        self.0.files.iter().filter(|file| file.shelf == Shelf::Minds && file.name == name).count() > 1
    }

    pub(crate) fn names(&self, shelf: Shelf) -> Vec<&str> {
        self.files(shelf).map(|file| &*file.name).collect()
    }

    /// The text of the file of this name on any of the shelves. One that was added comes first.
    pub(crate) fn text(&self, shelves: &[Shelf], name: &str) -> Option<Cow<'static, str>> {
        let named = shelves.iter().flat_map(|&shelf| self.files(shelf)).filter(|file| file.name == name);
        named.min_by_key(|file| file.is_built_in).map(|file| file.text.clone())
    }

    pub(crate) fn entries(&self, shelf: Shelf) -> Vec<Entry> {
        self.files(shelf).map(Entry::of).collect()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Registry").finish_non_exhaustive()
    }
}
