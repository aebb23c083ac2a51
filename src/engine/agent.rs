//! The agents of a world: their numbers, their names and their roles.

use serde::{Deserialize, Serialize};

use super::{Error, Result, Role};

/// An agent's position in [`World::bodies`](super::World::bodies), which is also that of its seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(pub usize);

/// An agent as its world knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub(crate) name: String,
    pub(crate) role: usize,
}

impl Body {
    /// An agent whose `role` is a position in [`World::roles`](super::World::roles).
    pub fn new(name: impl Into<String>, role: usize) -> Self {
        Self { name: name.into(), role }
    }

    /// The positions of a role's agents among `bodies`.
    pub(crate) fn in_role(bodies: &[Self], role: usize) -> std::ops::Range<usize> {
        let start = bodies.iter().position(|body| body.role == role).unwrap_or(0);
        start..start + bodies[start..].iter().take_while(|body| body.role == role).count()
    }
}

/// What the engine relies on, which a world from outside may have got wrong.
pub fn check_bodies(roles: &[Role], bodies: &[Body]) -> Result<()> {
    Error::unless(!bodies.is_empty(), "the world has no agent")?;
    if let Some(role) = roles.iter().find(|role| role.actions.is_empty()) {
        return Err(Error::new(format!("the role `{}` has no action", role.name)));
    }
    let mut has_bodies = vec![false; roles.len()];
    for alike in bodies.chunk_by(|a, b| a.role == b.role) {
        let Body { name, role } = &alike[0];
        let unknown = || {
            Error::new(format!(
                "`{name}` has role {role}, but the roles are numbered from 0 and there are {}",
                roles.len()
            ))
        };
        let is_apart = std::mem::replace(has_bodies.get_mut(*role).ok_or_else(unknown)?, true);
        Error::unless(!is_apart, format_args!("`{name}` must be listed with the others of its role"))?;
    }
    Ok(())
}
