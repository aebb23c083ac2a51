//! Every call that has been made to something outside, with its answer, as a tree of histories.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::engine::{Error, Result};

/// A place in a tape: after one call, or at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place(usize);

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
        Self { outside, live_at: Some(Place::default()), entries: Vec::new(), latest: vec![None] }
    }

    fn entry(&self, place: Place) -> Option<&Entry<Call, Answer>> {
        self.entries.get(place.0.checked_sub(1)?)
    }

    /// Where a call led and what it got, if it has been made at this place before.
    pub fn find(&self, at: Place, call: &Call) -> Option<(Place, &Answer)> {
        let mut places = std::iter::successors(self.latest[at.0], |&place| self.entry(place)?.sibling);
        places.find_map(|place| {
            self.entry(place).filter(|entry| entry.call == *call).map(|entry| (place, &entry.answer))
        })
    }

    /// Call it before the real thing is asked. Returns whether that is at this place already.
    pub fn prepare(&mut self, at: Place, call: &Call) -> Result<bool> {
        // Calls are found by equality, and one that holds a NaN does not equal even itself.
        Error::unless(call.eq(call), "a sense, a control or a reward is not a number")?;
        Ok(self.live_at.take() == Some(at))
    }

    /// Adds a call that the real thing has just answered, and returns where that leads.
    pub fn record(&mut self, at: Place, call: Call, answer: Answer) -> Place {
        let next = Place(self.latest.len());
        let sibling = self.latest[at.0].replace(next);
        self.entries.push(Entry { before: at, call, answer, sibling });
        self.latest.push(None);
        self.live_at = Some(next);
        next
    }

    /// The real thing, and the calls and answers that lead from the start to a place.
    pub fn history(&mut self, to: Place) -> (&mut Outside, Vec<(&Call, &Answer)>) {
        let entry = |place: Place| self.entries.get(place.0.checked_sub(1)?);
        let backwards = std::iter::successors(entry(to), |later| entry(later.before));
        let mut history: Vec<_> = backwards.map(|entry| (&entry.call, &entry.answer)).collect();
        history.reverse();
        (&mut self.outside, history)
    }
}
