//! The cognitive maps and rule bases that a mind file names, and editable copies of built-in files.

use std::path::{Path, PathBuf};

use ron::value::RawValue;
use serde::Deserialize;

use super::{Shelf, Source};
use crate::engine::{Error, Excerpt, Result};
use crate::minds::{fcm, fuzzy};
use crate::store::{Format, Home, write_unless_there};

#[derive(Deserialize)]
struct MindFile<'a> {
    kind: &'a str,
    #[serde(borrow, default)]
    setup: Option<&'a RawValue>,
}

/// A file that a mind file names.
pub struct Part<'a> {
    /// A slice of the mind file's text.
    pub name: &'a str,
    shelf: Shelf,
}

impl Part<'_> {
    /// What a person calls it.
    pub fn stem(&self) -> &str {
        Path::new(self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(self.name)
    }
}

impl Source {
    /// The files that this mind file names for a role, the main one first. Any other file has none.
    pub fn parts(&self, role: &str) -> Result<Vec<Part<'_>>> {
        if self.format() != Some(Format::Mind) {
            return Ok(Vec::new());
        }
        let text = Excerpt::new(&self.text);
        let file: MindFile<'_> = text.parse()?;
        let Some(setup) = file.setup.map(|setup| text.part(setup.trim().get_ron())) else {
            return Ok(Vec::new());
        };
        let (names, shelf) = match file.kind {
            kind if kind == fcm::KIND.name => (fcm::Plan::parts(setup)?, Shelf::Maps),
            kind if kind.starts_with("fuzzy-") => (fuzzy::plan::Plan::parts(setup, role)?, Shelf::RuleBases),
            _ => return Ok(Vec::new()),
        };
        Ok(names.into_iter().map(|name| Part { name, shelf }).collect())
    }

    pub fn part(&self, part: &Part<'_>) -> Result<Self> {
        self.registry.find(&self.beside(part.name), &[part.shelf])
    }

    /// The path of this file. A built-in one is first copied to a folder, with the parts that it names for a
    /// role. A copy that is already there is kept, since it may hold earlier edits.
    pub fn editable(&self, folder: &Path, role: &str) -> Result<PathBuf> {
        Error::unless(
            self.format() != Some(Format::Save),
            format_args!("{} is a save, which is not for editing", self.label()),
        )?;
        Error::unless(self.environment().is_none(), "an outside environment has no file to edit")?;
        Error::unless(
            self.sheet.is_none(),
            "a workbook is edited in a spreadsheet program; `:reload` then reads it",
        )?;
        if let Some(path) = &self.path {
            return Ok(path.clone());
        }
        let mut text = self.text.to_string();
        let mut parts = self.parts(role)?;
        // From the end, so that each change leaves the places of the others alone.
        parts.sort_by_key(|part| std::cmp::Reverse(part.name.as_ptr()));
        for part in parts {
            let copy = self.part(&part)?.editable(folder, role)?;
            let start = part.name.as_ptr().addr() - self.text.as_ptr().addr();
            text.replace_range(
                start..start + part.name.len(),
                &copy.file_name().unwrap_or_default().to_string_lossy(),
            );
        }
        let extension = if self.format().is_some() { "ron" } else { "fll" };
        let path = folder.join(format!("{}.{extension}", self.name));
        Home::create(folder)?;
        write_unless_there(&path, &text).map(|()| path)
    }
}
