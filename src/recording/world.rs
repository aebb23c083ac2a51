//! A world of one agent that lives outside the simulation.

use std::any::Any;
use std::sync::Arc;

use super::tape::{Place, Shared, Tape};
use crate::engine::{
    Action, AgentId, Body, Error, Outcome, Point, Result, Role, Seat, Senses, Stream, World,
};

/// A world that can only be reset and stepped, in the manner of Gymnasium. Put it in a [`RecordedWorld`].
pub trait OutsideWorld: Send {
    /// Begins an episode, and returns its first senses.
    ///
    /// With a seed it starts from the very beginning, and the same actions must then give the same answers as
    /// they did before. With none it goes on to its next episode.
    fn reset(&mut self, seed: Option<u64>) -> Result<Senses>;

    /// Carries out an action. Returns the senses that follow it, even if it ends the episode, and its outcome.
    fn step(&mut self, action: &Action) -> Result<(Senses, Outcome)>;

    /// What to keep beside a new answer. A replay neither asks for it nor compares it. It is no part of the
    /// public API.
    #[doc(hidden)]
    fn aside(&mut self) -> Option<Box<dyn Any + Send + Sync>> {
        None
    }
}

#[derive(PartialEq)]
enum Call {
    Begin(u64),
    Step(Action),
    NextEpisode,
}

struct Answer {
    senses: Senses,
    outcome: Outcome,
    aside: Option<Box<dyn Any + Send + Sync>>,
}

type WorldTape = Tape<Box<dyn OutsideWorld>, Call, Arc<Answer>>;

/// A [`World`] for an [`OutsideWorld`], with one agent that is named after its role.
///
/// Looking at the past replays the recording. Acting in the past resets the outside world to its seed and
/// repeats the actions, checking each answer. If one differs the tick fails, and the history can still be looked
/// at. The recording grows with every tick, and cannot be saved.
#[derive(Clone)]
pub struct RecordedWorld {
    role: Arc<[Role; 1]>,
    tape: Shared<WorldTape>,
    place: Place,
    now: Arc<Answer>,
}

impl Call {
    fn make(&self, world: &mut dyn OutsideWorld, role: &Role) -> Result<Answer> {
        let (senses, outcome) = match self {
            Self::Begin(seed) => (world.reset(Some(*seed))?, Outcome::ONGOING),
            Self::Step(action) => world.step(action)?,
            Self::NextEpisode => (world.reset(None)?, Outcome::ONGOING),
        };
        role.check_senses(&senses)?;
        Error::unless(outcome.reward.is_finite(), "the reward is no finite number")?;
        Ok(Answer { senses, outcome, aside: None })
    }
}

impl RecordedWorld {
    /// Resets the outside world, with a seed that is drawn from the stream.
    pub fn new(role: Role, world: impl OutsideWorld + 'static, stream: &mut Stream) -> Result<Self> {
        Self::on(Tape::new(Box::new(world)), role, stream)
    }

    /// The same for a run that never goes back, whose memory then does not grow. Only one of its clones can go on.
    pub(crate) fn forgetful(
        role: Role,
        world: impl OutsideWorld + 'static,
        stream: &mut Stream,
    ) -> Result<Self> {
        Self::on(Tape::forgetful(Box::new(world)), role, stream)
    }

    /// What the outside world set beside its last answer.
    pub(crate) fn aside<T: Any>(&self) -> Option<&T> {
        self.now.aside.as_ref()?.downcast_ref()
    }

    fn on(tape: WorldTape, role: Role, stream: &mut Stream) -> Result<Self> {
        let mut recorded = Self {
            role: Arc::new([role]),
            tape: Shared::new(tape),
            place: Place::default(),
            now: Arc::new(Answer { senses: Senses::default(), outcome: Outcome::ONGOING, aside: None }),
        };
        // Many generators take no more than 32 bits.
        recorded.call(Call::Begin(stream.below_u64(1 << 32)))?;
        Ok(recorded)
    }

    fn call(&mut self, call: Call) -> Result<()> {
        let mut tape = self.tape.lock();
        if let Some((next, answer)) = tape.find(self.place, &call) {
            self.place = next;
            self.now = Arc::clone(answer);
            return Ok(());
        }
        if !tape.prepare(self.place, &call)? {
            self.repeat_history(&mut tape)?;
        }
        let answer = call.make(tape.outside.as_mut(), &self.role[0])?;
        self.now = Arc::new(Answer { aside: tape.outside.aside(), ..answer });
        self.place = tape.record(self.place, call, Arc::clone(&self.now));
        Ok(())
    }

    /// Brings the outside world to this place.
    fn repeat_history(&self, tape: &mut WorldTape) -> Result<()> {
        let (world, history) = tape.history(self.place);
        let mut steps = 0;
        for (call, recorded) in history {
            steps += usize::from(matches!(call, Call::Step(_)));
            let answer = call.make(world.as_mut(), &self.role[0])?;
            let is_same = answer.senses == recorded.senses && answer.outcome == recorded.outcome;
            Error::unless(
                is_same,
                format_args!(
                    "from the same seed and actions, the outside world answered otherwise at tick {steps}, so its past can only be looked at. Does it draw random numbers that its seed does not set?"
                ),
            )?;
        }
        Ok(())
    }
}

impl World for RecordedWorld {
    fn roles(&self) -> &[Role] {
        self.role.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body::new(&self.role[0].name, 0)]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        senses.clone_from(&self.now.senses);
    }

    fn position(&self, _agent: AgentId) -> Point {
        self.now.senses.place.unwrap_or_default()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let [seat] = seats else { return Err(Error::new("a recorded world has one agent")) };
        self.call(Call::Step(seat.action.clone()))?;
        seat.outcome = self.now.outcome;
        Ok(())
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn restart(&mut self, _ended: &[AgentId], _stream: &mut Stream) -> Result<()> {
        self.call(Call::NextEpisode)
    }
}
