//! The text of a rule base, which a mind keeps for its saves and for reloading.

use serde::{Deserialize, Serialize};

use crate::engine::Result;

/// A rule base as its file gave it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Text {
    pub name: String,
    /// Whether the name is a path, from which it can be read again.
    pub is_file: bool,
    pub text: String,
}

impl Text {
    /// Reads those that are files again, and says whether there were any.
    pub fn reload<'a>(
        texts: impl Iterator<Item = &'a mut Self>,
        read: &dyn Fn(&str) -> Result<String>,
    ) -> Result<bool> {
        texts.filter(|it| it.is_file).try_fold(false, |_, it| {
            it.text = read(&it.name)?;
            Ok(true)
        })
    }
}
