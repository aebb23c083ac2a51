//! The text of a rule base, which a mind keeps for its saves and for reloading.

use serde::{Deserialize, Serialize};

use super::{Dialect, RuleBase};
use crate::engine::{Error, Result};

/// A rule base as its file gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Text {
    pub name: String,
    /// Whether the name is a path, from which it can be read again.
    pub is_file: bool,
    pub text: String,
    /// Whether it runs in dialect 8. A save without this was made in dialect 6, and goes on in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_newer: bool,
}

impl Text {
    pub fn new(name: String, is_file: bool, text: String) -> Self {
        Self { is_newer: Dialect::of(&text) == Dialect::Eight, name, is_file, text }
    }

    /// A mind's save holds no outputs, so none may carry over to the next decision.
    pub fn base(&self) -> Result<RuleBase> {
        let base =
            RuleBase::read(&self.text, Some(if self.is_newer { Dialect::Eight } else { Dialect::Six }))?;
        let is_plain = base.outputs.iter().all(|output| !output.locks_previous);
        Error::unless(is_plain, "a mind cannot use lock-previous")?;
        let terms = base.variables().flat_map(|variable| &variable.terms);
        let reads_inputs = terms.flat_map(|term| term.variables()).all(|read| read < base.inputs.len());
        Error::unless(reads_inputs, "a mind cannot use a Function term that reads an output")?;
        Ok(base)
    }

    /// Reads those that are files again, and says whether there were any.
    pub fn reload<'a>(
        texts: impl Iterator<Item = &'a mut Self>,
        read: &dyn Fn(&str) -> Result<String>,
    ) -> Result<bool> {
        texts.filter(|it| it.is_file).try_fold(false, |_, it| {
            *it = Self::new(it.name.clone(), true, read(&it.name)?);
            Ok(true)
        })
    }
}
