//! What groups are called in tables, figures and sentences.

use std::collections::BTreeMap;

use super::super::sweep::{BYSTANDER, NO_DRIVER};
use super::{Group, Report};
use crate::engine::{Error, Result};

/// Stands for the value of a key that a sweep left as it was.
pub const UNSET: &str = "-";

/// The names that a person has given.
#[derive(Default)]
pub(super) struct Labels {
    /// By the position of the key.
    keys: BTreeMap<usize, String>,
    values: BTreeMap<(usize, String), String>,
}

impl Report {
    /// Reads `VALUE=TEXT`, `KEY=VALUE=TEXT` or `KEY=TEXT`. Any part may hold an `=`, so the longest known start counts.
    pub fn rename(&mut self, given: &str) -> Result<()> {
        let text_after = |start: &str| given.strip_prefix(start)?.strip_prefix('=');
        let mut found: Vec<(&str, usize, Option<&String>)> = Vec::new();
        for (index, key) in self.keys.iter().enumerate() {
            found.extend(text_after(key).map(|text| (text, index, None)));
            for value in self.groups.iter().filter_map(|group| group.values[index].as_ref()) {
                let text = text_after(&format!("{key}={value}")).or_else(|| text_after(value));
                found.extend(text.map(|text| (text, index, Some(value))));
            }
        }
        let shortest = found.iter().map(|(text, ..)| text.len()).min();
        let shortest = shortest.ok_or_else(|| {
            Error::expected("a label", "a key or a value of the report, then `=TEXT`", given)
        })?;
        for (text, key, value) in found.into_iter().filter(|(text, ..)| text.len() == shortest) {
            match value {
                Some(value) => self.labels.values.insert((key, value.clone()), text.to_owned()),
                None => self.labels.keys.insert(key, text.to_owned()),
            };
        }
        Ok(())
    }

    pub fn key_label(&self, key: usize) -> &str {
        self.labels.keys.get(&key).unwrap_or(&self.keys[key])
    }

    fn given_label(&self, group: &Group, key: usize) -> Option<&String> {
        self.labels.values.get(&(key, group.values[key].clone()?))
    }

    pub fn value_label<'a>(&'a self, group: &'a Group, key: usize) -> &'a str {
        self.given_label(group, key).or(group.values[key].as_ref()).map_or(UNSET, String::as_str)
    }

    /// The header of a table that has a column for each key.
    pub fn key_labels(&self) -> impl Iterator<Item = String> {
        (0..self.keys.len()).map(|key| self.key_label(key).to_owned())
    }

    /// A group's cells in such a table.
    pub fn value_labels(&self, group: &Group) -> impl Iterator<Item = String> {
        (0..self.keys.len()).map(move |key| self.value_label(group, key).to_owned())
    }

    /// A group's values of some keys. A value that has been given a name needs no key before it.
    pub fn label_by(&self, group: &Group, keys: impl Iterator<Item = usize>) -> String {
        let part = |key: usize| {
            let value = group.values[key].as_ref()?;
            Some(
                self.given_label(group, key)
                    .cloned()
                    .unwrap_or_else(|| format!("{}={value}", self.key_label(key))),
            )
        };
        keys.filter_map(part).collect::<Vec<_>>().join(" ")
    }

    /// Beside outside agents, neither the lack of a driver nor the mind that idly watches one is worth naming.
    pub(super) fn is_telling(&self, group: &Group, key: usize) -> bool {
        let is_driven = || {
            self.find_key("driver").is_some_and(|driver| group.values[driver].as_deref() != Some(NO_DRIVER))
        };
        match (self.keys[key].as_str(), group.values[key].as_deref()) {
            ("driver", Some(NO_DRIVER)) => false,
            ("mind", Some(BYSTANDER)) => !is_driven(),
            _ => true,
        }
    }

    /// The same as [`label_by`](Self::label_by), but short where it can be, and never empty.
    pub(super) fn name_by(&self, group: &Group, keys: impl Iterator<Item = usize> + Clone) -> String {
        let short = self.label_by(group, keys.clone().filter(|&key| self.is_telling(group, key)));
        let names = [short, self.label_by(group, keys)];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or_else(|| "the default".into())
    }

    /// All of a group's values, or the world's name if nothing varies.
    pub fn label(&self, group: &Group) -> String {
        if self.keys.is_empty() { self.world.clone() } else { self.name_by(group, 0..self.keys.len()) }
    }
}
