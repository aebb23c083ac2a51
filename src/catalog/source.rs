//! Finds the text behind a name that a person gave: a file of the registry, or else a path.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{FileKind, Registry, Shelf, workbooks};
use crate::engine::{Error, Result};
use crate::outside::{Connect, GYM_PREFIX};
use crate::store::Format;

#[derive(Clone, Debug)]
pub struct Source {
    /// What results call it: the built-in name, or the file's without its extension.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: Cow<'static, str>,
    pub kind: FileKind,
    /// The sheet that the text is, if the file is a workbook.
    pub sheet: Option<String>,
    /// Where the names in it are looked up.
    pub registry: Registry,
}

impl Registry {
    /// A name in the registry wins over a file of the same name, which `./NAME` reaches.
    pub(crate) fn find(&self, wanted: &str, shelves: &[Shelf]) -> Result<Source> {
        if shelves.contains(&Shelf::Worlds) && self.environment(wanted).is_some() {
            return self.source(wanted, "".into());
        } else if let Some(text) = self.text(shelves, wanted) {
            return self.source(wanted, text);
        }
        let path = Path::new(wanted);
        if wanted.starts_with(GYM_PREFIX) && !path.exists() {
            return Err(Error::new(format!(
                "`{wanted}` starts a program, so it opens only as the WORLD of a command"
            )));
        } else if !wanted.contains(['/', '.']) && !path.exists() {
            let what = if let [shelf] | [shelf, _] = shelves { shelf.noun() } else { "name" };
            return Err(Error::unknown(what, wanted, shelves.iter().flat_map(|&shelf| self.names(shelf))));
        }
        self.read(path)
    }

    /// Whatever can be opened as a world: a name, a world file, a save, or another tool's map.
    pub(crate) fn find_world(&self, wanted: &str) -> Result<Source> {
        self.find(wanted, &[Shelf::Worlds, Shelf::Maps])
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Source> {
        let (text, sheet) = workbooks::read(path)?;
        self.source_at(path, text, sheet)
    }

    /// Runs a reader of rows on a file. To spare a large file a pass, it asks what the file is only if that fails.
    pub(crate) fn read_rows<T>(
        &self,
        path: &Path,
        wanted: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let (text, sheet) = workbooks::read(path)?;
        read(&text).or_else(|error| self.source_at(path, text, sheet)?.read_rows(wanted, |_| Err(error)))
    }

    /// Each sheet of a workbook that holds anything. `None` for any other file.
    pub(crate) fn read_sheets(&self, path: &Path) -> Result<Option<Vec<Source>>> {
        let source = |(sheet, text)| {
            self.source_at(Path::new(&format!("{}#{sheet}", path.display())), text, Some(sheet))
        };
        workbooks::read_all(path)?.map(|sheets| sheets.into_iter().map(source).collect()).transpose()
    }

    fn source_at(&self, path: &Path, text: String, sheet: Option<String>) -> Result<Source> {
        // A comment in RON ends only at a line feed.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        let source = self.source(&path.display().to_string(), text.into())?;
        let (file, named_sheet) = workbooks::split(path);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = named_sheet.and(sheet.as_ref()).map_or(stem.clone(), |sheet| format!("{stem}#{sheet}"));
        Ok(Source { name, path: Some(path.to_owned()), sheet, ..source })
    }

    /// A text that is in no file.
    pub(crate) fn source(&self, name: &str, text: Cow<'static, str>) -> Result<Source> {
        let kind = FileKind::of(&text, || self.knows_levels(&text)).map_err(|error| error.in_file(name))?;
        Ok(Source { name: name.to_owned(), path: None, text, kind, sheet: None, registry: self.clone() })
    }
}

/// The text of a file that must be in one of our formats. Any other is named for what it is.
pub fn read_own(path: &Path, format: Format) -> Result<String> {
    let source = Registry::default().read(path)?;
    if source.format() == Some(format) {
        Ok(source.text.into_owned())
    } else {
        Err(source.is_not(&format.to_string()))
    }
}

impl Source {
    /// `None` for another tool's file.
    pub fn format(&self) -> Option<Format> {
        self.kind.format()
    }

    /// Runs a reader on the text, and names the file in its error and its warnings. The warnings are logged even
    /// if it fails, since they may explain why.
    pub fn read_with<T>(&self, read: impl FnOnce(&str, &mut Vec<Error>) -> Result<T>) -> Result<T> {
        let mut warnings = Vec::new();
        let result = read(&self.text, &mut warnings);
        warnings.into_iter().for_each(|warning| log::warn!("{}", self.locate(warning)));
        result.map_err(|error| self.locate(error))
    }

    /// The way to the outside environment that this stands for, if it is no file.
    pub fn environment(&self) -> Option<&Connect> {
        self.registry.environment(&self.name).filter(|_| self.path.is_none() && self.text.is_empty())
    }

    /// A name that this file gives. A path is taken from the file's own folder, wherever it is run from.
    pub fn beside(&self, wanted: &str) -> String {
        let folder = self.path.as_deref().and_then(Path::parent).filter(|_| wanted.contains(['/', '.']));
        folder.map_or_else(|| wanted.to_owned(), |folder| folder.join(wanted).display().to_string())
    }

    /// What finds it again: its name in the registry, or a path that cannot be taken for one.
    pub fn reference(&self) -> String {
        let label = self.label();
        if self.path.is_some() && !label.contains(['/', '.']) { format!("./{label}") } else { label }
    }

    /// What errors call it.
    pub fn label(&self) -> String {
        self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string())
    }

    pub fn locate(&self, error: Error) -> Error {
        error.in_file(self.label())
    }

    /// The error for a file that is something else than `wanted`.
    pub fn is_not(&self, wanted: &str) -> Error {
        self.locate(self.kind.is_not(wanted, &self.text))
    }
}
