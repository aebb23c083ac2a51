//! Painting on a grid. A brush is a letter of the legend, and it changes the map that each episode starts from, as
//! well as the episode in hand.

use std::sync::Arc;

use super::legend::Letter;
use super::level::Level;
use super::setup::{Origin, Rows};
use super::state::Board;
use super::things::Things;
use super::{GridWorld, KIND};
use crate::engine::{AgentId, Editing, Error, Excerpt, Point, Result, Tile};
use crate::questions::SetupText;

fn write_letter(rows: &mut Rows, tile: Tile, new: &Letter) {
    let row = &mut rows[tile.y as usize];
    *row = (0..).zip(row.chars()).map(|(x, old)| if x == tile.x { new.letter } else { old }).collect();
}

impl GridWorld {
    fn letter_at(&self, tile: Tile) -> Option<&Letter> {
        let row = self.board().level().rows.get(usize::try_from(tile.y).ok()?)?;
        self.game.legend.letter(row.chars().nth(usize::try_from(tile.x).ok()?)?)
    }

    fn letter_for(&self, things: Things) -> Result<&Letter> {
        let lacking = || Error::new("the legend has no letter for what that would leave on the tile");
        self.game.legend.letter_for(things).ok_or_else(lacking)
    }

    /// The map with a letter painted on it. A role's agents stay as many, so painting a start moves the nearest.
    fn painted(&self, tile: Tile, new: &Letter) -> Result<Rows> {
        let level = self.board().level();
        let mut rows = level.rows.clone();
        let moves = |&role: &usize| role > 0 || level.starts[role].len() == 1;
        let starts = new.start.filter(moves).into_iter().flat_map(|role| &level.starts[role]);
        if let Some(&nearest) = starts.min_by_key(|start| start.steps_to(tile)) {
            let left = self.letter_at(nearest).map_or(Things::NONE, |old| old.things);
            write_letter(&mut rows, nearest, self.letter_for(left)?);
        }
        write_letter(&mut rows, tile, new);
        Ok(rows)
    }

    pub(super) fn maps(&self) -> Vec<Rows> {
        self.game.levels.iter().map(|level| level.rows.clone()).collect()
    }

    pub(super) fn edited_setup(&self) -> Result<SetupText> {
        SetupText::new(KIND, &self.design.setup.with_levels(self.maps()))
    }
}

impl Editing for GridWorld {
    fn brushes(&self) -> &[&str] {
        &self.design.brushes
    }

    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let game = &self.game;
        let old = self.letter_at(tile).ok_or_else(|| Error::new(format!("{tile} is off the map")))?;
        let new = game.legend.letters.iter().find(|letter| letter.name == brush);
        let new = new.ok_or_else(|| Error::unknown("thing", brush, self.brushes()))?;
        let new = *if old.name == new.name { self.letter_for(Things::NONE)? } else { new };
        let is_in_the_way =
            new.things.overlaps(game.properties.obstacles) && self.state.actor_at(tile).is_some();
        Error::unless(!is_in_the_way, "someone is standing there")?;
        let removable = game.properties.removable;
        let level =
            Level::read(&self.painted(tile, &new)?, &game.legend, removable, Origin(Excerpt::new("")))?;
        if let Some(role) = old.start.filter(|&role| level.agents(role) != self.board().level().agents(role))
        {
            return Err(Error::new(format!(
                "a `{}` starts there; paint it elsewhere first",
                game.legend.roles[role]
            )));
        }
        Arc::make_mut(&mut self.game).levels[self.state.level] = Arc::new(level);
        self.solution = Arc::default();
        self.state.set_loose(tile, new.things & removable);
        self.opening.set_loose(tile, new.things & removable);
        let own = (0..self.game.cast.len()).filter(|&agent| Some(self.game.cast[agent]) == new.start);
        if let Some(agent) = own.min_by_key(|&agent| self.opening.actors[agent].at.steps_to(tile)) {
            for state in [&mut self.state, &mut self.opening]
                .into_iter()
                .filter(|state| state.actor_at(tile).is_none())
            {
                state.actors[agent].at = tile;
            }
        }
        Ok(())
    }

    fn place(&mut self, agent: AgentId, at: Point) -> Result<()> {
        let tile = at.tile();
        let opening = Board { game: &self.game, state: &self.opening };
        let is_free =
            opening.is_open(tile) && self.opening.actor_at(tile).is_none_or(|there| there == agent.0);
        Error::unless(is_free, format_args!("{tile} is not free at the start of this episode"))?;
        self.state.clone_from(&self.opening);
        self.state.actors[agent.0].at = tile;
        self.record.begin_episode(self.game.cast.len());
        Ok(())
    }
}
