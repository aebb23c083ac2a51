//! Other tools know a concept by its position or its id, so its name may be blank, or another's too.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::engine::Error;

const MOST_TOLD: usize = 5;

/// A blank name becomes `concept N`, after its position, and a repeat of `Grass` becomes `Grass (2)`.
pub fn distinct(mut names: Vec<String>, warnings: &mut Vec<Error>) -> Vec<String> {
    let mut taken: BTreeSet<String> = names.iter().cloned().collect();
    let mut seen = BTreeSet::new();
    let mut given = Vec::new();
    for (position, name) in (1..).zip(&mut names) {
        if !name.is_empty() && seen.insert(name.clone()) {
            continue;
        }
        let stem = if name.is_empty() { format!("concept {position}") } else { name.clone() };
        let mut candidates = [stem.clone()].into_iter().chain((2..).map(|count| format!("{stem} ({count})")));
        *name = candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default();
        given.push(format!("`{name}`"));
    }
    if !given.is_empty() {
        let more = if given.len() > MOST_TOLD { ", and so on" } else { "" };
        given.truncate(MOST_TOLD);
        warnings.push(Error::new(format!(
            "concepts with blank or repeated names are called {}{more}",
            given.join(", ")
        )));
    }
    names
}

/// An edge list spells a name anew on every row, so one slip makes a second concept.
pub fn near_twins(names: &[String]) -> impl Iterator<Item = Error> {
    let mut seen = BTreeMap::new();
    let twins = names.iter().filter_map(move |name| {
        let letters = name.nfkc().filter(|letter| !letter.is_whitespace() && !"._".contains(*letter));
        let other = seen.insert(letters.flat_map(char::to_lowercase).collect::<String>(), name)?;
        Some(Error::new(format!(
            "`{other}` and `{name}` are kept apart; if they are one concept, spell them alike"
        )))
    });
    twins.take(MOST_TOLD)
}
