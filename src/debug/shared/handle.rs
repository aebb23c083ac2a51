//! The way to a room from any other thread.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Instant;

use super::super::workbench::SLICE;
use super::room::Room;
use crate::engine::{Error, Result, without_panic};

type Call = Box<dyn FnOnce(&mut Room) + Send>;

#[derive(Clone)]
pub struct RoomHandle(Sender<Call>);

impl RoomHandle {
    /// Runs the room on a thread of its own until it is closed. `on_end` is told how that ended.
    pub fn spawn(room: Room, on_end: impl FnOnce(Result<()>) + Send + 'static) -> Result<Self> {
        let (calls, inbox) = mpsc::channel();
        let guarded = move || {
            on_end(without_panic(|| {
                serve(room, &inbox);
                Ok(())
            }));
        };
        thread::Builder::new().name("world".into()).spawn(guarded).map_err(Error::new)?;
        Ok(Self(calls))
    }

    /// Has the room do something between two ticks, and waits for it. So no caller can have two calls waiting.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Room) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = mpsc::channel();
        self.0.send(Box::new(move |room| drop(answer.send(call(room))))).ok();
        answered.recv().unwrap_or_else(|_| Err(Error::new("the world has stopped")))
    }
}

fn serve(mut room: Room, inbox: &Receiver<Call>) {
    loop {
        room.work();
        let first = match room.next_due() {
            Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => inbox.recv().map_err(RecvTimeoutError::from),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        // However many calls are waiting, the world gets its turn after a slice of them.
        let deadline = Instant::now() + SLICE;
        for call in first.into_iter().chain(inbox.try_iter()) {
            call(&mut room);
            if room.is_closed() {
                return;
            } else if Instant::now() >= deadline {
                break;
            }
        }
    }
}
