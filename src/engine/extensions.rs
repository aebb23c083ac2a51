//! What only some worlds and minds need to tell each other, carried without the engine knowing what it is.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

pub trait Extension: Any + Debug + Send + Sync + RefUnwindSafe {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + PartialEq + Send + Sync + RefUnwindSafe> Extension for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// Values that are found by their type.
#[derive(Clone, Debug, Default)]
pub struct Extensions(Vec<Arc<dyn Extension>>);

impl Extensions {
    pub fn insert<T: Extension>(&mut self, value: T) {
        self.0.push(Arc::new(value));
    }

    pub fn get<T: Extension>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| (value.as_ref() as &dyn Any).downcast_ref())
    }
}

impl PartialEq for Extensions {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.0.len() == other.0.len() && pairs.all(|(own, other)| own.equals(other.as_ref() as &dyn Any))
    }
}

/// Something to ask a world or a mind, which most of them know nothing about. Its fields say what is asked.
pub trait Question: Any {
    type Answer: Any;
}

/// A [`Question`] of any type, and room for its answer.
pub struct Query<'a> {
    question: &'a dyn Any,
    answer: &'a mut dyn Any,
}

impl Query<'_> {
    /// Puts a question to `respond`, and returns the answer if it gives one.
    #[inline]
    pub(crate) fn put<Q: Question>(question: &Q, respond: impl FnOnce(&mut Query<'_>)) -> Option<Q::Answer> {
        let mut answer: Option<Q::Answer> = None;
        respond(&mut Query { question, answer: &mut answer });
        answer
    }

    /// Answers, if the question is a `Q`.
    #[inline]
    pub(crate) fn answer<Q: Question>(&mut self, answer: impl FnOnce(&Q) -> Option<Q::Answer>) {
        if let Some((question, room)) = self.question.downcast_ref().zip(self.answer.downcast_mut()) {
            *room = answer(question);
        }
    }
}
