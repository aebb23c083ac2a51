//! The woods and mazes of the classifier-system literature (Wilson 1994, Lanzi 1999).
//!
//! One animat senses its eight neighbours and moves to one of them. A bump costs a step, food pays
//! 1000 and ends the episode, and the next one starts on a random tile that leads to food.

mod cell;
mod digits;
mod generator;
mod layout;
mod looks;
mod stored;
mod survey;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use cell::{Cell, Sight};
pub use layout::Layout;
pub use stored::{KIND, build, restore};
use survey::Survey;
pub use text::{Spelling, read_file, spelling};

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Compass, Drawing, Editing, Error, Look, Metric, Metrics, Mode, Outcome, Point, Query,
    Reading, Result, Role, Scene, Seat, Senses, Sprite, Storage, Stored, Stream, Tile, Total, Window, World,
    capabilities,
};
use crate::questions::{EditedSetup, Finding, SharedMemory, Sketch, Unfinished, Work};

const FOOD_REWARD: f32 = 1000.0;
const MEMORY_ADVICE: &str = "The mind `history` learns what to remember.";
const SURVEYING: &str = "Finding the ways to food after the edit. The next tick waits for that.";
const MOST_STEPS: u32 = 100_000_000;

params! {
    struct MazeParams {
        /// An episode is cut short after this many steps. Unless set, it is five times the longest way to
        /// food, and at least 50.
        step_limit: u32 = 50, 1..=MOST_STEPS;
        /// A lower step limit that applies only to explore episodes. 0 sets no such limit.
        explore_limit: u32 = 0, 0..=MOST_STEPS;
    }
}

const METRICS: [Metric; 3] = [
    Metric::new("steps_to_goal", "mean steps in the last 100 exploit episodes").against("optimum"),
    Metric::new("optimum", "mean of the fewest steps from a start").unplotted(),
    Metric::new("path_ratio", "those steps over the fewest from the same starts").unplotted(),
];

#[derive(Clone, Copy)]
struct Episode {
    at: Tile,
    steps: u32,
    /// The fewest steps from where it started.
    shortest: u32,
    /// Whether any of its decisions explored, which keeps it out of the metrics.
    explored: bool,
}

impl Episode {
    fn starting(at: Tile, layout: &Layout) -> Self {
        Self { at, steps: 0, shortest: layout.survey().distance(at).unwrap_or(0), explored: false }
    }

    fn anywhere(layout: &Layout, stream: &mut Stream) -> Self {
        Self::starting(layout.survey().starts[stream.below(layout.survey().starts.len())], layout)
    }
}

#[derive(Clone)]
struct Maze {
    params: MazeParams,
    /// The animat's own tile is always free, so there is always a start.
    layout: Arc<Layout>,
    sight: Sight,
    role: Arc<[Role; 1]>,
    episode: Episode,
    recent_steps: Window<100>,
    recent_shortest: Window<100>,
}

fn sight_for(layout: &Layout) -> Sight {
    let fine = layout.cells.tiles().any(|tile| Sight::needed_for(layout.cells[tile]) == Sight::Fine);
    if fine { Sight::Fine } else { Sight::Plain }
}

impl Maze {
    fn new(layout: Layout, params: MazeParams, stream: &mut Stream) -> Self {
        let sight = sight_for(&layout);
        Self {
            params,
            episode: Episode::anywhere(&layout, stream),
            layout: Arc::new(layout),
            sight,
            role: Arc::new([sight.role()]),
            recent_steps: Window::default(),
            recent_shortest: Window::default(),
        }
    }

    fn look(&self, tile: Tile, senses: &mut Senses) {
        senses.readings.extend(self.layout.view(tile).map(|cell| Reading::Symbol(cell as u16)));
    }

    fn limit(&self, mode: Mode) -> u32 {
        match self.params {
            MazeParams { step_limit, explore_limit: limit @ 1.. } if mode == Mode::Explore => {
                limit.min(step_limit)
            }
            MazeParams { step_limit, .. } => step_limit,
        }
    }
}

impl World for Maze {
    capabilities!(Drawing, Metrics, Editing, Params(params), Storage);

    fn roles(&self) -> &[Role] {
        self.role.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "animat".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        self.look(self.episode.at, senses);
    }

    fn position(&self, _agent: AgentId) -> Point {
        self.episode.at.into()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let seat = &mut seats[0];
        let cells = &self.layout.cells;
        let ahead =
            Compass::ALL.get(seat.action.choice.index()).and_then(|way| cells.beside(self.episode.at, *way));
        self.episode.steps = self.episode.steps.saturating_add(1);
        self.episode.explored |= seat.mode == Mode::Explore;
        self.episode.at = ahead
            .filter(|&tile| cells[tile] == Cell::Empty || cells[tile].is_food())
            .unwrap_or(self.episode.at);
        seat.outcome = match ahead {
            Some(tile) if cells[tile].is_food() => Outcome::ending(FOOD_REWARD),
            _ if self.episode.steps >= self.limit(seat.mode) => Outcome::CUT_SHORT,
            _ => return Ok(()),
        };
        if !self.episode.explored {
            self.recent_steps.push(self.episode.steps);
            self.recent_shortest.push(self.episode.shortest);
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.episode = Episode::anywhere(&self.layout, stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        if self.layout.is_sketch() {
            return vec![SURVEYING.to_owned()];
        }
        let Survey { starts, longest, cut_off, confusable, views, .. } = self.layout.survey();
        let cells = &self.layout.cells;
        let width = cells.width();
        let height = cells.height();
        let count = starts.len();
        let mut notes =
            vec![format!("{width} x {height} tiles; {count} starts, up to {longest} steps from food.")];
        notes.push(match confusable {
            0 if *views == count => "No two starts look alike, so no memory is needed.".to_owned(),
            0 => "Starts that look alike share a best move, so no memory is needed.".to_owned(),
            _ => format!(
                "{confusable} starts look like others that call for a different move, so memory is needed. \
                 {MEMORY_ADVICE}"
            ),
        });
        if *cut_off > 0 {
            notes.push(format!("Empty tiles that lead to no food: {cut_off}. Episodes start on the others."));
        }
        notes
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * 128 * size_of::<u32>()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|SharedMemory| self.shared());
        query.answer(|Finding| {
            (self.layout.survey().confusable > 0).then(|| format!("This maze needs memory. {MEMORY_ADVICE}"))
        });
        query.answer(|Unfinished| {
            let layout = self.layout.awaits_survey().then(|| Arc::clone(&self.layout))?;
            Some(Box::new(move || _ = layout.survey()) as Work)
        });
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
    }
}

impl Drawing for Maze {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let cells = &self.layout.cells;
        let at = self.episode.at;
        let mut scene = Scene::new(cells.width(), cells.height());
        scene.mark(Compass::ALL.into_iter().filter_map(|way| cells.beside(at, way)), looks::SENSED);
        scene.sprites.push(Sprite::of(focus, at.into(), looks::ANIMAT));
        scene.goal =
            self.layout.survey().nearest_food(at).map(|food| Sprite::new(food.into(), cells[food].look()));
        scene.caption = self.layout.is_sketch().then(|| SURVEYING.to_owned());
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        self.layout.cells.get(tile).map_or(Look::VOID, |cell| cell.look())
    }

    fn sense_at(&self, _agent: AgentId, tile: Tile, senses: &mut Senses) -> bool {
        self.layout.is_free(tile) && {
            self.look(tile, senses);
            true
        }
    }
}

impl Metrics for Maze {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "steps_to_goal" => self.recent_steps.mean(),
            "optimum" => self.layout.survey().optimum,
            "path_ratio" => {
                Some(self.recent_steps.mean()? / self.recent_shortest.mean().filter(|&m| m > 0.0)?)
            }
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        let steps = self.recent_steps.total();
        match name {
            "steps_to_goal" => Some(steps),
            "path_ratio" => Some(Total::new(steps.sum, self.recent_shortest.total().sum)),
            _ => None,
        }
    }
}

impl Editing for Maze {
    fn obey(&mut self, query: &mut Query<'_>) {
        query.answer(|Sketch| {
            self.layout = Arc::new(self.layout.sketch());
            Some(())
        });
    }

    fn brushes(&self) -> &[&str] {
        &Cell::NAMES[1..self.sight.codes().len()]
    }

    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let index = self.brushes().iter().position(|known| *known == brush);
        let cell = Cell::ALL[1 + index.ok_or_else(|| Error::unknown("thing", brush, self.brushes()))?];
        let old = *self.layout.cells.get(tile).ok_or_else(|| Error::new(format!("{tile} is off the map")))?;
        if tile == self.episode.at {
            return Err(Error::new("the animat is standing there"));
        }
        self.layout = self.layout.painted(tile, if old == cell { Cell::Empty } else { cell });
        Ok(())
    }

    fn place(&mut self, _agent: AgentId, at: Point) -> Result<()> {
        if !self.layout.is_free(at.tile()) {
            return Err(Error::new(format!("{} is no longer empty", at.tile())));
        }
        self.episode = Episode::starting(at.tile(), &self.layout);
        Ok(())
    }
}

impl Storage for Maze {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}

impl Maze {
    fn shared(&self) -> Option<(usize, usize)> {
        Some((Arc::as_ptr(&self.layout).addr(), self.layout.bytes()))
    }
}
