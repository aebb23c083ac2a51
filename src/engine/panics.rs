//! Other people's worlds and minds may panic. Where the state can be made again, that is an error like any other.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Error, Result};

/// Whatever `work` was changing may be left half done, so after an error the caller must drop it.
#[inline]
pub fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(format!("it panics: {}", message.unwrap_or("with no message"))))
    })
}
