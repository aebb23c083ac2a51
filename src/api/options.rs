//! The options of the command line, for a library.

use crate::catalog;
use crate::catalog::table::Columns;
use crate::engine::{Place, Setting};

/// Changes to a world as its file gives it. Each matches the command-line option of its name.
#[derive(Clone, Debug, Default)]
pub struct Options(pub(super) catalog::Options);

impl Options {
    /// Picks the focus agent.
    #[must_use]
    pub fn agent(mut self, name: &str) -> Self {
        self.0.agent = Some(name.to_owned());
        self
    }

    /// Picks a mind: `M` for the focus agent or `ROLE=M` for a role, where `M` is a built-in name, a
    /// mind file or a save.
    #[must_use]
    pub fn mind(mut self, mind: &str) -> Self {
        self.0.minds.push(mind.to_owned());
        self
    }

    /// Sets `world.X`, `mind.X`, `ROLE.X` or `AGENT.X`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.0.settings.push(Setting {
            key: key.to_owned(),
            value: value.to_string(),
            place: Place::Unknown,
        });
        self
    }

    /// Reads the file as a table of examples, whose rows are to be told apart by this column.
    #[must_use]
    pub fn target(mut self, column: &str) -> Self {
        let columns = Columns { target: column.to_owned(), ignored: Vec::new(), categories: Vec::new() };
        self.0.columns = Some(Box::new(columns));
        self
    }

    /// Seeds the random streams.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }
}
