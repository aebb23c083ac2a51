//! Parameters as files give them, `{"name": value}`, each with its place for errors.

use ron::value::RawValue;

use crate::engine::{Entries, Error, Excerpt, Result, Setting};

/// A RON map in the order written, with its keys still borrowed from the file.
pub type Pairs<'a, V> = Entries<&'a str, V>;

pub type RawSettings<'a> = Pairs<'a, &'a RawValue>;

impl<'a, V> Pairs<'a, V> {
    /// The pairs, unless a key is there twice: one of the two would be ignored in silence.
    pub fn distinct(&self, file: Excerpt<'a>) -> Result<&[(&'a str, V)]> {
        let mut seen = std::collections::BTreeSet::new();
        match self.0.iter().find(|(key, _)| !seen.insert(*key)) {
            Some((key, _)) => Err(file.part(key).locate(Error::new(format!("`{key}` is given twice")))),
            None => Ok(&self.0),
        }
    }
}

impl<'a> RawSettings<'a> {
    /// Values are read as on the command line, so a word needs no quotes.
    pub fn settings(&self, file: Excerpt<'a>, label: &str) -> Result<Vec<Setting>> {
        // Finding a place scans the file, and no list of real parameters is this long.
        if let Some((key, _)) = self.0.get(1000) {
            return Err(file.part(key).locate(Error::new("there are more than 1000 parameters")));
        }
        let setting = |(key, raw): &(&'a str, &RawValue)| Setting {
            key: (*key).to_owned(),
            value: raw.into_rust::<String>().unwrap_or_else(|_| raw.trim().get_ron().to_owned()),
            place: file.part(key).place().in_file(label),
        };
        Ok(self.distinct(file)?.iter().map(setting).collect())
    }
}
