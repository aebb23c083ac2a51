//! The `setup` of a fuzzy mind's file: for each role, the rule bases and how they are used.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Text, mind, steering};
use crate::engine::{Error, Excerpt, Mind, Result, Role};
use crate::minds::walker::guide::Method;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum Written<'a> {
    Choosing {
        #[serde(borrow)]
        bases: Vec<&'a str>,
        options: String,
        default: String,
    },
    Steering {
        behaviours: Vec<(String, &'a str)>,
        guide: Method,
    },
}

enum Design {
    Choosing(mind::Design),
    Steering(steering::Design),
}

/// The design for each role, by its name.
pub struct Plan(BTreeMap<String, Design>);

impl Plan {
    pub fn read(setup: Excerpt<'_>, load: &dyn Fn(&str) -> Result<Text>) -> Result<Self> {
        let load = |name: &str| load(name).map_err(|error| setup.part(name).locate(error));
        let loaded = |(role, written): (String, Written<'_>)| {
            let design = match written {
                Written::Choosing { bases, options, default } => {
                    let bases = bases.into_iter().map(load).collect::<Result<_>>()?;
                    Design::Choosing(mind::Design { bases, options, default })
                }
                Written::Steering { behaviours, guide } => {
                    let behaviours = behaviours.into_iter().map(|(name, base)| Ok((name, load(base)?)));
                    Design::Steering(steering::Design {
                        behaviours: behaviours.collect::<Result<_>>()?,
                        guide,
                    })
                }
            };
            Ok((role, design))
        };
        setup
            .parse::<BTreeMap<String, Written<'_>>>()?
            .into_iter()
            .map(loaded)
            .collect::<Result<_>>()
            .map(Self)
    }

    /// The rule bases that a setup names for a role, as slices of its text. The one that decides is first.
    pub fn parts<'a>(setup: Excerpt<'a>, role: &str) -> Result<Vec<&'a str>> {
        Ok(match setup.parse::<BTreeMap<String, Written<'a>>>()?.remove(role) {
            Some(Written::Choosing { bases, .. }) => bases.into_iter().rev().collect(),
            Some(Written::Steering { behaviours, .. }) => {
                behaviours.into_iter().map(|(_, base)| base).collect()
            }
            None => Vec::new(),
        })
    }

    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        match self.0.get(&role.name) {
            Some(Design::Choosing(design)) => mind::build(role, design.clone()),
            Some(Design::Steering(design)) => steering::build(role, design.clone()),
            None => {
                let roles: Vec<&str> = self.0.keys().map(String::as_str).collect();
                Err(Error::new(format!("it has rules only for: {}", roles.join(", "))))
            }
        }
    }
}
