//! Painting on the board of this level. A change holds for the game in hand, and for each later one.

use std::sync::Arc;

use super::Pacman;
use super::board::Board;
use crate::engine::{AgentId, Editing, Error, Excerpt, Point, Result, Tile, position};

const BRUSHES: [&str; 5] = ["wall", "pellet", "pill", "pacman", "ghost"];
const LETTERS: [char; 5] = ['%', '.', 'o', 'P', 'G'];

impl Pacman {
    fn tile_of(&mut self, agent: AgentId) -> &mut usize {
        agent.0.checked_sub(1).map_or(&mut self.game.pacman, |ghost| &mut self.game.ghosts[ghost].at)
    }

    /// The agents stay as many, so painting one moves the nearest start of its kind. Returns whose, and where it was.
    fn start_to_move(&self, letter: char, tile: Tile) -> Result<Option<(AgentId, usize)>> {
        let board = self.board();
        let ghosts = (1..).map(AgentId).zip(board.ghosts.iter().copied());
        let nearest = ghosts.min_by_key(|(_, start)| board.tile(*start).steps_to(tile));
        match letter {
            'P' => Ok(Some((AgentId(0), board.pacman))),
            'G' => nearest.map(Some).ok_or_else(|| Error::new("this board has no ghost to move")),
            _ => Ok(None),
        }
    }

    fn adopt(&mut self, letters: &[char]) -> Result<()> {
        let old = self.board();
        let rows: Vec<String> = letters.chunks(old.width).map(String::from_iter).collect();
        let rows: Vec<Excerpt<'_>> = rows.iter().map(|row| Excerpt::new(row)).collect();
        let new = Board::read(&rows).map_err(Error::without_place)?;
        Error::unless(new.width == old.width, "the last column of a board cannot be empty")?;
        let changed: Vec<usize> =
            (0..letters.len()).filter(|&tile| new.food[tile] != old.food[tile]).collect();
        changed.into_iter().for_each(|tile| self.game.food[tile] = new.food[tile]);
        let level = self.game.level as usize % self.boards.len();
        Arc::make_mut(&mut self.boards)[level] = new;
        Ok(())
    }
}

impl Editing for Pacman {
    fn brushes(&self) -> &[&str] {
        &BRUSHES
    }

    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let letter = LETTERS[position("thing", brush, BRUSHES)?];
        let board = self.board();
        let at = board.number(tile).ok_or_else(|| Error::new(format!("{tile} is off the board")))?;
        let is_taken = self.game.pacman == at || self.game.ghosts.iter().any(|ghost| ghost.at == at);
        Error::unless(letter != '%' || !is_taken, "someone is standing there")?;
        Error::unless(
            board.pacman != at && !board.ghosts.contains(&at),
            "someone starts there; paint them elsewhere first",
        )?;
        let mut letters: Vec<char> = board.rows.iter().flat_map(|row| row.chars()).collect();
        let moved = self.start_to_move(letter, tile)?;
        moved.into_iter().for_each(|(_, start)| letters[start] = ' ');
        // Food that has been eaten is put back, rather than taken off the board.
        let is_eaten = board.food[at] != self.game.food[at];
        letters[at] = if letters[at] == letter && !is_eaten { ' ' } else { letter };
        self.adopt(&letters)?;
        self.game.food[at] = self.board().food[at];
        moved.into_iter().for_each(|(agent, _)| *self.tile_of(agent) = at);
        self.measure_distances();
        Ok(())
    }

    fn place(&mut self, agent: AgentId, at: Point) -> Result<()> {
        let tile = self.board().number(at.tile()).filter(|&tile| !self.board().walls[tile]);
        *self.tile_of(agent) =
            tile.ok_or_else(|| Error::new(format!("{} is not free on this level's board", at.tile())))?;
        self.measure_distances();
        Ok(())
    }
}
