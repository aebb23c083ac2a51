//! Painting in an arena: walls, and where each episode starts and ends.

use std::sync::Arc;

use super::{Arena, Chosen, Terrain, Walk};
use crate::engine::{AgentId, Editing, Error, Point, Result, Tile};

const BRUSHES: [&str; 3] = ["wall", "start", "goal"];

impl Arena {
    fn toggle_wall(&mut self, tile: Tile) -> Result<()> {
        Error::unless(self.terrain.letters.contains(tile), format_args!("{tile} is off the map"))?;
        Error::unless(tile != self.walk.at.tile(), "the walker is standing there")?;
        let mut ends = self.problems.iter().flatten().chain(&self.params.start.0).chain(&self.params.goal.0);
        Error::unless(tile != self.walk.goal && ends.all(|&end| end != tile), "a walk starts or ends there")?;
        let mut letters = self.terrain.letters.clone();
        letters[tile] = if self.terrain.medium(tile).is_some() { b'@' } else { b'.' };
        self.terrain = Arc::new(Terrain::of(letters)?);
        Ok(())
    }
}

impl Editing for Arena {
    fn brushes(&self) -> &[&str] {
        &BRUSHES
    }

    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let mut walk = self.walk;
        match brush {
            "wall" => self.toggle_wall(tile)?,
            "start" => {
                self.terrain.expect_free(tile)?;
                self.params.start = Chosen(Some(tile));
                walk.at = tile.centre();
            }
            "goal" => {
                self.terrain.expect_free(tile)?;
                self.params.goal = Chosen(Some(tile));
                walk.goal = tile;
            }
            _ => return Err(Error::unknown("thing", brush, BRUSHES)),
        }
        // The shortest way has changed, so the walk is measured against it from here on.
        self.begin(walk.at, walk.goal);
        self.walk =
            Walk { facing: walk.facing, steps: walk.steps, has_collided: walk.has_collided, ..self.walk };
        Ok(())
    }

    fn place(&mut self, _agent: AgentId, at: Point) -> Result<()> {
        self.terrain.expect_free(at.tile())?;
        self.begin(if at == at.tile().into() { at.tile().centre() } else { at }, self.walk.goal);
        Ok(())
    }
}
