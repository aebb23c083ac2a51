//! A progress bar on standard error, when that is a terminal, and a clean stop on Ctrl-C.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::engine::{Error, Result, printable};
use crate::outside::Console;

const STEPS: f64 = 10_000.0;
/// Work that is done sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(300);

pub struct Progress {
    bar: ProgressBar,
    began: Instant,
}

impl Progress {
    pub fn new(title: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{wide_bar}] {percent:>3}%  {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        Self {
            bar: ProgressBar::new(STEPS as u64).with_style(style).with_prefix(printable(title)),
            began: Instant::now(),
        }
    }

    pub fn show(&self, share: f64) {
        if self.began.elapsed() > DELAY {
            self.bar.set_position((share * STEPS) as u64);
        }
    }

    /// Shows the share done, and says whether to go on.
    pub fn pulse(&self, share: f64, interrupt: &Interrupt) -> ControlFlow<()> {
        self.show(share);
        if interrupt.0.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Turns the first Ctrl-C, hang-up or SIGTERM into a request to stop. A second Ctrl-C ends the process.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&flag)).map_err(Error::new)?;
        for signal in [SIGINT, SIGTERM].into_iter().chain((!ignores_hang_ups()).then_some(SIGHUP)) {
            signal_hook::flag::register(signal, Arc::clone(&flag)).map_err(Error::new)?;
        }
        Ok(Self(flag))
    }

    /// The same, and the request also ends a wait for an environment that does not answer.
    pub fn catch_for(console: &Console) -> Result<Self> {
        let interrupt = Self::catch()?;
        let flag = Arc::clone(&interrupt.0);
        console.attend(move || !flag.load(Ordering::Relaxed));
        Ok(interrupt)
    }
}

/// Under `nohup` a hang-up must go on being ignored. Only Linux tells that without `unsafe`. Elsewhere we go by
/// standard error, which `nohup` takes away from the terminal.
fn ignores_hang_ups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored >> (SIGHUP - 1) & 1 == 1,
        None => !std::io::IsTerminal::is_terminal(&std::io::stderr()),
    }
}
