//! What each kind of person may ask of a shared world. The match has no wildcard, so a new request must be placed in it.

use super::super::{Request, Rights};
use crate::engine::{Error, Result, RuleId};

/// What a request needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It changes only what its viewer sees or has set up.
    Looking,
    /// It moves its viewer through time.
    Travelling,
    /// In the present it is for everyone, and in the past only for its viewer.
    Pacing,
    Driving,
    /// It changes the lesson of the focus agent's pupil.
    Teaching,
    Editing,
    /// It reads a file as the host, and then edits.
    Loading,
    /// It writes a file as the host.
    Saving,
}

impl Need {
    pub fn of(request: &Request) -> Self {
        use Request::*;
        match request {
            Focus(_) | Offers | Agents | WhyNot(_) | WhatIf(_) | Break(_) | ToggleBreak(_)
            | DeleteBreak(_) | Watch(_) | DeleteWatch(_) | Guess(_) => Self::Looking,
            StepBack | Goto(_) | NextHit | PreviousHit | Overrule | Moment(_) | Replay(_) | BlindTest => {
                Self::Travelling
            }
            RunOrPause | Pause | Step | Faster | Slower => Self::Pacing,
            TakeOver | Drive(_) | Repeat | Wait | Teach(_) => Self::Driving,
            Adopt(_) | Rule(RuleId::Demonstration(_), _) => Self::Teaching,
            Return | Freeze(_) | Set(_) | Poke | Direct(_) | Paint(..) | Rule(..) | Map(_) | Undo
            | Branch(_) => Self::Editing,
            Mind(_) | Reload | Rebuild(_) => Self::Loading,
            Save(_) | Export(_) => Self::Saving,
        }
    }

    /// Whether it could change the run.
    pub fn acts(self) -> bool {
        matches!(self, Self::Driving | Self::Teaching | Self::Editing | Self::Loading)
    }

    /// In the past, and in a copy of one's own, only files are barred.
    pub fn check_in_private(self, rights: Rights) -> Result<()> {
        let is_allowed = rights == Rights::Owner || !matches!(self, Self::Loading | Self::Saving);
        Error::unless(is_allowed, "only a player of the host's own account can use its files")
    }

    /// `is_own` says whether the focus agent is the viewer's own.
    pub fn check_in_the_present(self, rights: Rights, is_own: bool) -> Result<()> {
        self.check_in_private(rights)?;
        let refusal = match (self, rights) {
            (Self::Looking | Self::Travelling, _) | (_, Rights::Owner) => return Ok(()),
            (_, Rights::Watcher) => {
                "you attached with --watch, which only looks. Step back to try things in a copy of your own"
            }
            (Self::Driving, _) => return Ok(()),
            (Self::Teaching, _) if is_own => return Ok(()),
            (Self::Pacing, _) => {
                "only the host's owner can pause the world or change its speed. `:back` steps back in private"
            }
            _ => "only the host's owner can edit the world. Step back to edit a copy of your own",
        };
        Err(Error::new(refusal))
    }
}
