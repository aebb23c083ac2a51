//! Painting on a pasture: rocks, and where the animals stand.

use std::sync::Arc;

use super::{FIRST_SHEEP, Pasture};
use crate::engine::{AgentId, Editing, Error, Point, Result, Tile};

const BRUSHES: [&str; 4] = ["rock", "sheep", "dog", "shepherd"];

impl Pasture {
    fn toggle_rock(&mut self, tile: Tile) -> Result<()> {
        Error::unless(self.field.can_hold_rock(tile), "a rock can lie only in the field")?;
        Error::unless(
            self.animals.iter().all(|animal| animal.at.tile() != tile),
            "someone is standing there",
        )?;
        let mut rocks = self.field.rocks().to_vec();
        match rocks.binary_search(&tile) {
            Ok(index) => drop(rocks.remove(index)),
            Err(_) => rocks.push(tile),
        }
        Arc::make_mut(&mut self.field).set_rocks(rocks);
        Ok(())
    }
}

impl Editing for Pasture {
    fn brushes(&self) -> &[&str] {
        &BRUSHES
    }

    /// The flock keeps its size, so painting a sheep brings the nearest.
    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let distance = |&agent: &usize| self.animals[agent].at.tile().steps_to(tile);
        let agent = match brush {
            "rock" => return self.toggle_rock(tile),
            "dog" => 0,
            "shepherd" => 1,
            "sheep" => (FIRST_SHEEP..self.animals.len()).min_by_key(distance).unwrap_or(FIRST_SHEEP),
            _ => return Err(Error::unknown("thing", brush, BRUSHES)),
        };
        Error::unless(self.admits(agent, tile.centre()), format_args!("a {brush} cannot stand at {tile}"))?;
        self.place(AgentId(agent), tile.centre())
    }

    fn place(&mut self, agent: AgentId, at: Point) -> Result<()> {
        Error::unless(self.admits(agent.0, at), format_args!("{} is no longer free", at.tile()))?;
        self.animals[agent.0].at = at;
        self.animals[agent.0].speed = 0.0;
        self.index_flock();
        Ok(())
    }
}
