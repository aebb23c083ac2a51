//! The seam between the engine and a place with its rules.

use dyn_clone::DynClone;

use super::capabilities::shared_capabilities;
use super::{
    AgentId, Body, Drawing, Editing, Look, Metric, Metrics, Mind, Params, Point, Query, Result, Role, Scene,
    Seat, Senses, Storage, Stream, Tile,
};

/// A place and its rules.
///
/// The first four methods are required, on a type that is `Clone`. The rest of the workbench comes from
/// [`capabilities!`](crate::capabilities). [`check_world`](crate::check_world) says what is wrong with one.
///
/// A clone is a checkpoint, so it must share nothing that changes, and whatever seldom changes should sit
/// behind an `Arc`. A world that cannot be cloned goes in a [`RecordedWorld`](crate::RecordedWorld).
pub trait World: DynClone + Send + Sync {
    /// The kinds of body. They stay the same for a whole run.
    fn roles(&self) -> &[Role];

    /// The agents, with those of one role together. They stay the same for a whole run.
    fn bodies(&self) -> Vec<Body>;

    /// Adds a reading for each of the agent's senses to the empty `senses`. Noise is drawn ahead, in `step`.
    fn sense(&self, agent: AgentId, senses: &mut Senses);

    /// Carries out the action of each seat, and sets its outcome. Every random number must come
    /// from `stream`. An error stops the run at this tick.
    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()>;

    /// Begins the next episode of the agents whose last one `step` has just ended. By then the senses that
    /// they ended on have been read.
    fn restart(&mut self, _ended: &[AgentId], _stream: &mut Stream) -> Result<()> {
        Ok(())
    }

    /// Where the agent is on the map.
    fn position(&self, _agent: AgentId) -> Point {
        Point::default()
    }

    /// Whether there is nothing left to do.
    fn is_finished(&self) -> bool {
        false
    }

    /// How many ticks make a second.
    fn pace(&self) -> u32 {
        5
    }

    /// What a person should know about this world, a sentence each. `:about` and `animat show` give them.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it is, or wraps, a [`RecordedWorld`](crate::RecordedWorld). The debugger then tries nothing out on it.
    fn is_recorded(&self) -> bool {
        false
    }

    /// About how much memory a clone takes, so that history keeps to its budget.
    fn bytes(&self) -> usize {
        size_of_val(self)
    }

    /// Its map.
    fn as_drawing(&self) -> Option<&dyn Drawing> {
        None
    }

    /// Its metrics.
    fn as_metrics(&self) -> Option<&dyn Metrics> {
        None
    }

    /// Its measure of a mind.
    fn as_judge(&self) -> Option<&dyn Judge> {
        None
    }

    /// Its stored form.
    fn as_storage(&self) -> Option<&dyn Storage> {
        None
    }

    /// Its parameters.
    fn as_params(&self) -> Option<&dyn Params> {
        None
    }

    /// Its parameters, to set.
    fn as_params_mut(&mut self) -> Option<&mut dyn Params> {
        None
    }

    /// The edits that it offers.
    fn as_editing(&self) -> Option<&dyn Editing> {
        None
    }

    /// Its edits, to make.
    fn as_editing_mut(&mut self) -> Option<&mut dyn Editing> {
        None
    }

    /// Whether the next decision is a test, which no mind may learn from. It is no part of the public API.
    #[doc(hidden)]
    fn is_testing(&self) -> bool {
        false
    }

    /// For questions that only a built-in world knows. It is no part of the public API.
    #[doc(hidden)]
    fn respond(&self, _query: &mut Query<'_>) {}
}

dyn_clone::clone_trait_object!(World);

/// A world's measure of a mind itself, such as how much of a known solution it holds.
pub trait Judge {
    /// The measure.
    fn criterion(&self) -> Metric;

    /// Its value, unless this mind cannot be measured so.
    fn judge(&self, mind: &dyn Mind) -> Option<f64>;
}

impl dyn World + '_ {
    shared_capabilities!("world");

    pub(crate) fn looks(&self) -> Vec<Look> {
        self.as_drawing().map_or_else(Vec::new, Drawing::looks)
    }

    pub(crate) fn scene(&self, focus: AgentId) -> Scene {
        self.as_drawing().map_or_else(Scene::default, |drawing| drawing.scene(focus))
    }

    pub(crate) fn tile(&self, tile: Tile) -> Look {
        self.as_drawing().map_or(Look::VOID, |drawing| drawing.tile(tile))
    }

    pub(crate) fn sense_at(&self, agent: AgentId, tile: Tile, senses: &mut Senses) -> bool {
        self.as_drawing().is_some_and(|drawing| drawing.sense_at(agent, tile, senses))
    }

    pub(crate) fn brushes(&self) -> &[&str] {
        self.as_editing().map_or(&[], Editing::brushes)
    }

    pub(crate) fn poking(&self) -> Option<&str> {
        self.as_editing()?.poking()
    }
}
