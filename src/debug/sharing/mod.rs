//! What a view tells of a shared world: who plays in it, where its viewer stands in time, and what they missed.

mod diary;
mod name;

use std::sync::Arc;

pub use diary::{Diary, Entry, Occasion};
pub use name::PlayerName;

use crate::engine::AgentId;

#[derive(Clone)]
pub struct Sharing {
    pub world: Arc<str>,
    pub vantage: Vantage,
    pub rights: Rights,
    /// The viewer's own agent.
    pub own: Option<AgentId>,
    pub players: Arc<[PlayerView]>,
    /// The number of people who only look.
    pub watchers: usize,
    /// Whether the players have avatars that were made for them, and not agents that the world had anyway.
    pub has_avatars: bool,
    /// The one agent whose mind has curves.
    pub subject: AgentId,
    /// What the viewer's agent did while they were away.
    pub diary: Arc<Diary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vantage {
    /// The present, which is everyone's.
    Live,
    /// The shared past, which the viewer looks at alone.
    Past,
    /// A copy in which the viewer has acted.
    Fork,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rights {
    /// A player from the account that serves the world.
    Owner,
    /// A player from another account.
    Guest,
    /// Someone who only looks.
    Watcher,
}

#[derive(Clone, Debug)]
pub struct PlayerView {
    pub name: PlayerName,
    pub account: String,
    pub agent: AgentId,
    /// The tick at which the agent became theirs.
    pub since: u64,
    pub attendance: Attendance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attendance {
    Away,
    /// Attached, while the mind drives.
    Looking,
    Driving,
}

impl Sharing {
    pub fn player_of(&self, agent: AgentId) -> Option<&PlayerView> {
        self.players.iter().find(|player| player.agent == agent)
    }

    /// A text of the world's or a mind's, with each avatar called by its player's name. `body` gives an agent's own name.
    pub fn with_names<'a>(&self, text: &str, body: impl Fn(AgentId) -> &'a str) -> String {
        if !self.has_avatars {
            return text.to_owned();
        }
        let is_break = |letter: char| !letter.is_alphanumeric() && letter != '-';
        let renamed = |piece: &str| {
            let word = piece.trim_end_matches(is_break);
            let player = self.players.iter().find(|player| body(player.agent) == word);
            player
                .map_or_else(|| piece.to_owned(), |player| format!("{}{}", player.name, &piece[word.len()..]))
        };
        text.split_inclusive(is_break).map(renamed).collect()
    }
}
