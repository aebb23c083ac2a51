//! The seam between the engine and a place with its rules.

use dyn_clone::DynClone;

use super::{
    AgentId, Choice, Error, Meaning, Metric, Param, Point, Result, Role, Scene, Seat, Senses, SightingId,
    Stored, Stream, Test, Tile,
};

/// An agent as its world knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub name: String,
    /// A position in [`World::roles`].
    pub role: usize,
}

/// A rule that a perfect learner would hold.
#[derive(Clone, Debug)]
pub struct IdealRule {
    pub tests: Vec<Test>,
    pub choice: Choice,
}

/// A place and its rules.
///
/// A clone is a checkpoint, so whatever seldom changes should sit behind an `Arc`.
pub trait World: DynClone + Send + Sync {
    fn roles(&self) -> &[Role];

    /// The agents, with those of one role together. An [`AgentId`] is a position in this list.
    fn bodies(&self) -> Vec<Body>;

    /// How many of the first agents a person is likely to move between, if not all.
    fn leads(&self) -> Option<usize> {
        None
    }

    /// Whether the agent decides on this tick.
    fn is_due(&self, _agent: AgentId) -> bool {
        true
    }

    /// Adds what the agent perceives to the empty `senses`. Noise is drawn ahead, in `step`.
    fn sense(&self, agent: AgentId, senses: &mut Senses);

    fn position(&self, agent: AgentId) -> Point;

    /// Carries out the action of each seat that is due and sets its outcome. Where that ends an
    /// episode, the next one starts at once.
    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream);

    /// Whether there is nothing left to do.
    fn is_finished(&self) -> bool {
        false
    }

    /// How many ticks make a second.
    fn pace(&self) -> u32;

    fn metrics(&self) -> &'static [Metric];

    /// Must be cheap: a breakpoint reads it on every tick.
    fn metric(&self, name: &str) -> Option<f64>;

    /// The best rule set, where it is known. Only the `optimal_rules` metric sees it.
    fn ideal_rules(&self) -> &[IdealRule] {
        &[]
    }

    /// What a person should know about this world, a sentence each.
    fn notes(&self) -> Vec<String>;

    /// What the run has found that no metric can say, for its summary.
    fn finding(&self) -> Option<String> {
        None
    }

    fn scene(&self, focus: AgentId) -> Scene;

    fn tile(&self, _tile: Tile) -> Meaning {
        Meaning::Void
    }

    /// What there is to say of a tile besides its glyph.
    fn describe(&self, _tile: Tile) -> Option<String> {
        None
    }

    /// Adds what the agent would perceive on a tile, for overlays. False if it cannot be there.
    fn sense_at(&self, _agent: AgentId, _tile: Tile, _senses: &mut Senses) -> bool {
        false
    }

    /// Where the thing is that one of an agent's senses tells of.
    fn whereabouts(&self, _agent: AgentId, _sense: usize) -> Option<Tile> {
        None
    }

    /// Where the map shows a place that is given in an agent's own terms.
    fn project(&self, _agent: AgentId, _at: [f32; 3]) -> Vec<Point> {
        Vec::new()
    }

    /// The agent that a sighting stands for, if it is one.
    fn agent_seen(&self, _sighting: SightingId) -> Option<AgentId> {
        None
    }

    /// What [`paint`](Self::paint) can put on a tile.
    fn brushes(&self) -> &'static [&'static str] {
        &[]
    }

    /// Puts a thing on a tile, or takes it away if it is there.
    fn paint(&mut self, _tile: Tile, _brush: &str) -> Result<()> {
        Err(Error::new("this world has nothing to edit"))
    }

    /// What [`poke`](Self::poke) sends, if anything.
    fn poking(&self) -> Option<&'static str> {
        None
    }

    /// Disturbs the agents, in the one way that suits this world.
    fn poke(&mut self) {}

    /// Asks an agent to do something when it can, as a director would.
    fn ask(&mut self, _agent: AgentId, _action: &str) -> Result<()> {
        Err(Error::new("no one in this world takes requests; the citizens of `city` do"))
    }

    /// Starts the agent's episode afresh from a point.
    fn place(&mut self, _agent: AgentId, _at: Point) -> Result<()> {
        Err(Error::new("this world cannot move an agent"))
    }

    fn params(&self) -> Vec<Param> {
        Vec::new()
    }

    fn set(&mut self, name: &str, _value: &str) -> Result<()> {
        Err(Error::unknown("parameter", name, [""; 0]))
    }

    fn store(&self) -> Result<Stored>;

    /// About how much memory a clone takes, sharing aside.
    fn bytes(&self) -> usize;

    /// The address and size of the part that clones share, so that history counts it once.
    fn shared(&self) -> Option<(usize, usize)> {
        None
    }
}

dyn_clone::clone_trait_object!(World);

impl Body {
    /// The positions of a role's agents among `bodies`.
    pub fn in_role(bodies: &[Self], role: usize) -> std::ops::Range<usize> {
        let start = bodies.iter().position(|body| body.role == role).unwrap_or(0);
        start..start + bodies[start..].iter().take_while(|body| body.role == role).count()
    }
}
