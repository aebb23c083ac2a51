//! Evidence in the shape of state machines.

use serde::Serialize;

/// One machine, as it stands after a decision.
#[derive(Clone, Debug, Serialize)]
pub struct MachineView {
    pub name: String,
    pub priority: f32,
    pub states: Vec<String>,
    pub transitions: Vec<TransitionView>,
    /// The state that it is in.
    pub live: usize,
    /// That state's name, with those of the machines that run within it.
    pub live_name: String,
    /// Whether that state takes an action.
    pub is_acting: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct TransitionView {
    pub from: usize,
    pub to: usize,
    /// Its condition as written, if it has one.
    pub guard: Option<String>,
    /// Whether that held on the senses of the decision. With no guard it always does.
    pub holds: bool,
}
