//! FLL as sections of `key: value` lines, with `#` comments.

use crate::engine::{Error, Excerpt, Result};

/// Each kind of section, and its keys.
const SECTIONS: [(&str, &[&str]); 4] = [
    ("Engine", &["description"]),
    ("InputVariable", &["description", "enabled", "range", "lock-range", "term"]),
    (
        "OutputVariable",
        &[
            "description",
            "enabled",
            "range",
            "lock-range",
            "term",
            "aggregation",
            "defuzzifier",
            "default",
            "lock-previous",
        ],
    ),
    (
        "RuleBlock",
        &["description", "enabled", "conjunction", "disjunction", "implication", "activation", "rule"],
    ),
];

pub struct Section<'a> {
    pub kind: &'static str,
    pub name: Excerpt<'a>,
    entries: Vec<(&'static str, Excerpt<'a>)>,
}

/// The keys of versions before 6, and what they became.
const RENAMED: [(&str, &str); 2] = [("accumulation", "aggregation"), ("lock-valid", "lock-previous")];

impl<'a> Section<'a> {
    pub fn all(&self, key: &str) -> impl Iterator<Item = Excerpt<'a>> {
        self.entries.iter().filter(move |(known, _)| *known == key).map(|(_, value)| *value)
    }

    pub fn get(&self, key: &str) -> Option<Excerpt<'a>> {
        self.all(key).next()
    }
}

pub fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let whole = Excerpt::new(text);
    let mut sections = Vec::<Section<'_>>::new();
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default().trim());
    for line in lines.filter(|line| !line.is_empty()) {
        let (key, value) = line
            .split_once(':')
            .ok_or_else(|| whole.part(line).locate(Error::expected("a line", "`key: value`", line)))?;
        let key = key.trim();
        let key = RENAMED.iter().find(|(old, _)| *old == key).map_or(key, |(_, new)| new);
        let value = whole.part(value.trim());
        let keys = SECTIONS
            .iter()
            .filter(|(kind, _)| sections.last().is_some_and(|section| section.kind == *kind))
            .flat_map(|(_, keys)| *keys);
        let keys: Vec<&'static str> = keys.copied().collect();
        let kinds = SECTIONS.map(|(kind, _)| kind);
        let known =
            |names: &[&'static str]| names.iter().copied().find(|known| known.eq_ignore_ascii_case(key));
        match (known(&kinds), known(&keys).zip(sections.last_mut())) {
            (Some(kind), _) => sections.push(Section { kind, name: value, entries: Vec::new() }),
            (_, Some((key, section))) if ["term", "rule"].contains(&key) || section.get(key).is_none() => {
                section.entries.push((key, value))
            }
            (_, Some(_)) => {
                return Err(whole.part(line).locate(Error::new(format!("`{key}` is given twice"))));
            }
            (None, None) => {
                return Err(whole.part(line).locate(Error::unknown(
                    "key",
                    key,
                    keys.into_iter().chain(kinds),
                )));
            }
        }
    }
    Ok(sections)
}
