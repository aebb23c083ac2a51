//! How fast a world runs while someone watches.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Deserialize, Serialize};

const STEPS: [u32; 9] = [1, 2, 5, 10, 30, 100, 1000, 10_000, 100_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speed {
    TicksASecond(u32),
    Unthrottled,
}

impl Speed {
    /// The time from one tick to the next.
    pub fn period(self) -> Duration {
        match self {
            Self::TicksASecond(rate) => Duration::from_secs(1) / rate.max(1),
            Self::Unthrottled => Duration::ZERO,
        }
    }

    #[must_use]
    pub fn faster(self) -> Self {
        let Self::TicksASecond(rate) = self else { return self };
        STEPS.into_iter().find(|&step| step > rate).map_or(Self::Unthrottled, Self::TicksASecond)
    }

    #[must_use]
    pub fn slower(self) -> Self {
        let rate = if let Self::TicksASecond(rate) = self { rate } else { u32::MAX };
        Self::TicksASecond(STEPS.into_iter().rfind(|&step| step < rate).unwrap_or(1))
    }
}

impl Display for Speed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TicksASecond(rate @ 1000..) => write!(out, "{}k/s", rate / 1000),
            Self::TicksASecond(rate) => write!(out, "{rate}/s"),
            Self::Unthrottled => out.write_str("max"),
        }
    }
}
