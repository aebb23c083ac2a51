//! Keys that arrive in parts.

use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// The parts of one key are never further apart than this, even on a bad link.
const LONGEST_GAP: Duration = Duration::from_secs(2);

/// Over a slow link an arrow key can arrive as Esc, `[` and `A`. This swallows all but the Esc.
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitKeys(Option<(Instant, Seen)>);

#[derive(Clone, Copy, Debug)]
enum Seen {
    Escape,
    Introducer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Real,
    /// It shows that the Esc before it was no Esc at all.
    Introducer,
    Swallowed,
}

impl SplitKeys {
    pub fn judge(&mut self, key: KeyEvent) -> Verdict {
        let seen = self.0.take().filter(|(at, _)| at.elapsed() < LONGEST_GAP).map(|(_, seen)| seen);
        let alt = key.modifiers.contains(KeyModifiers::ALT);
        let (next, verdict) = match (seen, key.code) {
            (_, KeyCode::Esc) => (Some(Seen::Escape), Verdict::Real),
            (Some(Seen::Escape), KeyCode::Char('[' | 'O')) => (Some(Seen::Introducer), Verdict::Introducer),
            (None, KeyCode::Char('[' | 'O')) if alt => (Some(Seen::Introducer), Verdict::Swallowed),
            (Some(Seen::Introducer), KeyCode::Char(' '..='?')) => {
                (Some(Seen::Introducer), Verdict::Swallowed)
            }
            (Some(Seen::Introducer), KeyCode::Char(_)) => (None, Verdict::Swallowed),
            _ => (None, Verdict::Real),
        };
        self.0 = next.map(|seen| (Instant::now(), seen));
        verdict
    }
}
