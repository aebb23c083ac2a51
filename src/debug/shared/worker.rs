//! A thread that makes the pupils' rules while the world goes on, and the priority of all threads but the world's.

use std::sync::mpsc::{self, SyncSender};
use std::thread;

use crate::engine::without_panic;
use crate::questions::Work;

const MOST_WAITING: usize = 256;

pub struct Worker(SyncSender<Work>);

/// When the machine is short of time, the world's thread gets it first. Only on Linux is a priority one thread's own.
pub fn give_way_to_the_world() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(5).ok();
}

impl Worker {
    pub fn spawn() -> Self {
        let (sender, waiting) = mpsc::sync_channel::<Work>(MOST_WAITING);
        let serve = move || {
            give_way_to_the_world();
            for work in waiting {
                let guarded = || {
                    work();
                    Ok(())
                };
                without_panic(guarded).ok();
            }
        };
        thread::Builder::new().name("rules".into()).spawn(serve).ok();
        Self(sender)
    }

    /// Work that it has no room for is done by whoever first needs the result.
    pub fn offer(&self, work: Work) {
        self.0.try_send(work).ok();
    }
}
