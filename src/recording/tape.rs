//! Every call that has been made to something outside, with its answer, as a tree of histories.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Error, Result};

/// A place in a tape: after one call, or at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(pub usize);

struct Entry<Call, Answer> {
    before: Place,
    call: Call,
    answer: Answer,
    /// The latest other call that was made at the same place.
    sibling: Option<Place>,
}

pub struct Tape<Outside, Call, Answer> {
    pub outside: Outside,
    /// Where the real thing is. After a failure no one knows.
    live_at: Option<Place>,
    /// Entry N leads to place N + 1.
    entries: Vec<Entry<Call, Answer>>,
    /// For each place, the latest call that was made there.
    latest: Vec<Option<Place>>,
    /// Whether it only counts the calls, for a run that never goes back.
    is_forgetful: bool,
}

/// A tape that clones share.
pub struct Shared<T>(Arc<Mutex<T>>);

impl<T> Shared<T> {
    pub fn new(tape: T) -> Self {
        Self(Arc::new(Mutex::new(tape)))
    }

    /// A panic outside leaves the tape whole, since `live_at` is cleared before each call.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<Outside, Call: PartialEq, Answer> Tape<Outside, Call, Answer> {
    pub fn new(outside: Outside) -> Self {
        Self {
            outside,
            live_at: Some(Place::default()),
            entries: Vec::new(),
            latest: vec![None],
            is_forgetful: false,
        }
    }

    pub fn forgetful(outside: Outside) -> Self {
        Self { is_forgetful: true, ..Self::new(outside) }
    }

    /// Replaces the real thing with one that is at a place.
    pub fn put_in_place(&mut self, outside: Outside, at: Place) {
        self.outside = outside;
        self.live_at = Some(at);
    }

    pub fn is_live_at(&self, place: Place) -> bool {
        self.live_at == Some(place)
    }

    fn entry(&self, place: Place) -> Option<&Entry<Call, Answer>> {
        self.entries.get(place.0.checked_sub(1)?)
    }

    /// Where a call led and what it got, if it has been made at this place before.
    pub fn find(&self, at: Place, call: &Call) -> Option<(Place, &Answer)> {
        let mut places = std::iter::successors(*self.latest.get(at.0)?, |&place| self.entry(place)?.sibling);
        places.find_map(|place| {
            self.entry(place).filter(|entry| entry.call == *call).map(|entry| (place, &entry.answer))
        })
    }

    /// Call it before the real thing is asked. Returns whether that is at this place already.
    pub fn prepare(&mut self, at: Place, call: &Call) -> Result<bool> {
        // Calls are found by equality, and one that holds a NaN does not equal even itself.
        Error::unless(call.eq(call), "a sense, a control or a reward is not a number")?;
        Error::unless(
            self.is_live_at(at) || !self.is_forgetful,
            "the outside world cannot go back to this tick",
        )?;
        Ok(self.live_at.take() == Some(at))
    }

    /// Adds a call that the real thing has just answered, and returns where that leads.
    pub fn record(&mut self, at: Place, call: Call, answer: Answer) -> Place {
        if self.is_forgetful {
            return *self.live_at.insert(Place(at.0 + 1));
        }
        let next = Place(self.latest.len());
        let sibling = self.latest[at.0].replace(next);
        self.entries.push(Entry { before: at, call, answer, sibling });
        self.latest.push(None);
        self.live_at = Some(next);
        next
    }

    /// The real thing, and the calls and answers that lead from the start to a place.
    pub fn history(&mut self, to: Place) -> (&mut Outside, Vec<(&Call, &Answer)>) {
        let (_, history) = Self::way(&self.entries, to, |_| false);
        (&mut self.outside, history)
    }

    /// The last place on the way to another that `is_start` accepts, and the calls and answers from there on.
    pub fn since(&self, to: Place, is_start: impl Fn(Place) -> bool) -> (Place, Vec<(&Call, &Answer)>) {
        Self::way(&self.entries, to, is_start)
    }

    fn way(
        entries: &[Entry<Call, Answer>],
        to: Place,
        is_start: impl Fn(Place) -> bool,
    ) -> (Place, Vec<(&Call, &Answer)>) {
        let mut place = to;
        let mut history = Vec::new();
        while let Some(entry) =
            place.0.checked_sub(1).filter(|_| !is_start(place)).and_then(|it| entries.get(it))
        {
            history.push((&entry.call, &entry.answer));
            place = entry.before;
        }
        history.reverse();
        (place, history)
    }
}
