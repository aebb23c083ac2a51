//! What a pupil makes of one mentor, by any of the three methods.

use serde::{Deserialize, Serialize};

use super::spaces::Spaces;
use super::sparse::List;
use super::told::Told;
use super::tree::Tree;
use crate::engine::params::words;
use crate::engine::{Result, Role};

words! {
    pub enum Method {
        Sparse = "sparse-rules",
        Spaces = "version-space",
        Tree = "decision-tree",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Model {
    Sparse(List),
    Spaces(Spaces),
    Tree(Tree),
}

impl Model {
    pub fn new(method: Method) -> Self {
        match method {
            Method::Sparse => Self::Sparse(List::default()),
            Method::Spaces => Self::Spaces(Spaces::default()),
            Method::Tree => Self::Tree(Tree::default()),
        }
    }

    pub fn rules(&self) -> usize {
        match self {
            Self::Sparse(list) => list.len(),
            Self::Spaces(spaces) => spaces.len(),
            Self::Tree(tree) => tree.leaves(),
        }
    }

    /// Those that `is_wanted` picks by their ids, in the order in which they are best read.
    pub fn told(&self, role: &Role, is_wanted: impl FnMut(u64) -> bool) -> Vec<Told> {
        match self {
            Self::Sparse(list) => list.told(role, is_wanted),
            Self::Spaces(spaces) => spaces.told(role, is_wanted),
            Self::Tree(tree) => tree.told(role, is_wanted),
        }
    }

    /// Which senses any rule looks at. Version spaces take in everything in view.
    pub fn heeded(&self) -> Option<Vec<usize>> {
        match self {
            Self::Sparse(list) => Some(list.senses().collect()),
            Self::Spaces(_) => None,
            Self::Tree(tree) => Some(tree.senses().collect()),
        }
    }

    pub fn check(&self, role: &Role) -> Result<()> {
        match self {
            Self::Sparse(list) => list.check(role),
            Self::Spaces(spaces) => spaces.check(role),
            Self::Tree(tree) => tree.check(role),
        }
    }
}
