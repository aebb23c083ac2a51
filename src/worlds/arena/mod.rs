//! A walker that moves freely among walls, and knows only where its goal is (Jaafar 2009, chapter 4).

pub mod benchmark;
mod editing;
mod looks;
mod senses;
mod stored;
pub mod terrain;

use crate::engine::{
    AgentId, Body, Compass, Drawing, Framing, Look, Metric, Metrics, Outcome, Palette, Param, Params, Point,
    Query, Result, Role, Scene, Seat, Senses, Sprite, Storage, Stored, Stream, Tile, Total, World,
    capabilities, route,
};
use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
pub use stored::{KIND, build, restore};
use terrain::{Medium, Terrain};

use crate::engine::params::{Domain, params};
use crate::questions::{Counter, Counters, EditedSetup, Gravity};

/// One tile from the centre of the goal, less what rounding could add.
const ARRIVED: f32 = 0.999;
/// The draws in which to find a start and a goal that a way joins.
const DRAWS: u32 = 20;
/// No wall is looked for beyond this many tiles when clearance is measured.
const WIDE: i32 = 3;

/// A tile that a person has chosen, or else any.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Chosen(Option<Tile>);

impl Display for Chosen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(tile) => tile.fmt(out),
            None => out.write_str("any"),
        }
    }
}

struct Tiles;

impl Domain<Chosen> for Tiles {
    fn read(&self, text: &str) -> Option<Chosen> {
        match text.split_once(':') {
            Some((x, y)) => Some(Chosen(Some(Tile::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))),
            None => (text == "any").then_some(Chosen(None)),
        }
    }

    fn describe(&self) -> String {
        "a tile, as X:Y, or any".into()
    }
}

params! {
    struct ArenaParams {
        /// Where each episode starts.
        start: Chosen = Chosen(None), Tiles;
        /// The goal of each episode.
        goal: Chosen = Chosen(None), Tiles;
        /// The chance that a tile in sight is misread on a tick.
        noise: f32 = 0.0, 0.0..=0.4;
        /// An episode is cut short after this many steps. Unless set, it is 200 plus 2 for each free tile.
        step_limit: u32 = 200, 1..=100_000_000;
    }
}

const METRICS: [Metric; 8] = [
    Metric::new("reached", "share of the episodes that reached the goal"),
    Metric::new("collisions", "steps into a wall, in all").counting().unplotted(),
    Metric::new("path_ratio", "length of the ways to the goal over the shortest"),
    Metric::new("path_length", "mean length of those ways, to the goal's centre").unplotted(),
    Metric::new("clearance", "mean tiles to the nearest wall, up to 3").unplotted(),
    Metric::new("turning", "mean degrees turned in a step; less is smoother").unplotted(),
    Metric::new("decisions", "mean decisions in an episode").unplotted(),
    Metric::new("safety", "share that reached the goal with no collision").unplotted(),
];

/// The episode in hand.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Walk {
    at: Point,
    facing: Point,
    goal: Tile,
    steps: u64,
    length: f64,
    /// In eight directions, if there is a way at all.
    shortest: Option<f64>,
    /// Decides which tiles are misread on this tick.
    glare: u64,
    #[serde(default)]
    has_collided: bool,
}

/// Sums over the whole run. The two lengths are of the episodes that arrived.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Record {
    episodes: u64,
    arrivals: u64,
    #[serde(default)]
    arrivals_after_collision: u64,
    collisions: u64,
    decisions: u64,
    length: f64,
    shortest: f64,
    clearance: f64,
    turning: f64,
}

#[derive(Clone)]
struct Arena {
    params: ArenaParams,
    roles: Arc<[Role; 1]>,
    terrain: Arc<Terrain>,
    /// Starts and goals to take in turn.
    problems: Arc<[[Tile; 2]]>,
    walk: Walk,
    record: Record,
}

impl Arena {
    fn begin(&mut self, at: Point, goal: Tile) {
        let way = route::shortest(at.tile(), goal, self.terrain.open_from(at.tile()));
        let step = |pair: &[Tile]| f64::from((pair[0].centre() - pair[1].centre()).length());
        let shortest = way.map(|way| way.windows(2).map(step).sum());
        let facing = Some((goal.centre() - at).unit()).filter(|way| way.length() > 0.0);
        let facing = facing.unwrap_or(Point::new(1.0, 0.0));
        self.walk = Walk { at, facing, goal, shortest, glare: self.walk.glare, ..Walk::default() };
    }

    fn begin_episode(&mut self, stream: &mut Stream) {
        let terrain = Arc::clone(&self.terrain);
        let turn = self.record.episodes.checked_rem(self.problems.len() as u64);
        let posed = turn.map(|turn| self.problems[turn as usize]);
        let (start, goal) = (self.params.start.0, self.params.goal.0);
        let (start, goal) = (start.or(posed.map(|posed| posed[0])), goal.or(posed.map(|posed| posed[1])));
        let is_afloat = terrain.land.is_empty()
            || start.or(goal).is_some_and(|it| terrain.medium(it) == Some(Medium::Water));
        let free = if is_afloat { &terrain.water } else { &terrain.land };
        for _ in 0..if start.and(goal).is_some() { 1 } else { DRAWS } {
            let mut draw = |marked: &[Tile]| {
                let among = if marked.is_empty() { &free[..] } else { marked };
                among[stream.below(among.len())]
            };
            let start = start.unwrap_or_else(|| draw(&terrain.starts));
            let goal = goal.unwrap_or_else(|| draw(&terrain.goals));
            self.begin(start.centre() + Point::new(stream.unit() - 0.5, stream.unit() - 0.5) * 0.5, goal);
            if self.walk.shortest.is_some_and(|length| length > 2.0) {
                break;
            }
        }
    }

    fn clearance(&self) -> f32 {
        let at = self.walk.at;
        let here = self.walk.at.tile();
        let around =
            (-WIDE..=WIDE).flat_map(|y| (-WIDE..=WIDE).map(move |x| Tile::new(here.x + x, here.y + y)));
        let gap = |wall: Tile| {
            let offset = wall.centre() - at;
            Point::new((offset.x.abs() - 0.5).max(0.0), (offset.y.abs() - 0.5).max(0.0)).length()
        };
        let is_open = self.terrain.open_from(here);
        around.filter(|&tile| !is_open(tile)).map(gap).fold(WIDE as f32, f32::min)
    }

    /// Takes these parameters, unless the start or the goal that they name is not free.
    fn adopt(&mut self, params: ArenaParams) -> Result<()> {
        params
            .start
            .0
            .into_iter()
            .chain(params.goal.0)
            .try_for_each(|tile| self.terrain.expect_free(tile))?;
        self.params = params;
        Ok(())
    }

    /// The walker always turns. A step that would enter a wall is a collision, and is not taken.
    fn stride(&mut self, speed: f32, heading: Point) {
        let walk = &mut self.walk;
        let is_open = self.terrain.open_from(walk.at.tile());
        if heading.length() > 0.0 {
            self.record.turning += f64::from(walk.facing.angle_to(heading).abs());
            walk.facing = heading;
        }
        let end = walk.at + walk.facing * speed;
        let is_clear = route::reach(walk.at, walk.facing, speed, is_open) >= speed;
        if is_clear && is_open(end.tile()) {
            walk.at = end;
            walk.length += f64::from(speed);
        } else {
            walk.has_collided = true;
            self.record.collisions += 1;
        }
    }
}

impl Arena {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Notable.counter(self.record.arrivals, "The walker reaches its goal."),
            Gravity::Routine.counter(self.record.collisions, "The walker bumps into a wall."),
        ]
    }
}

impl World for Arena {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "walker".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        self.look(senses);
    }

    fn position(&self, _agent: AgentId) -> Point {
        self.walk.at
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let [seat] = seats else { return Ok(()) };
        let left = |walk: &Walk| (walk.goal.centre() - walk.at).length();
        let before = left(&self.walk);
        if let [speed, x, y] = *self.roles[0].controls_of(&seat.action) {
            self.stride(speed.clamp(0.0, 1.0), Point::new(x, y).unit());
        }
        self.record.clearance += f64::from(self.clearance());
        self.record.decisions += 1;
        self.walk.steps += 1;
        self.walk.glare = stream.below(u32::MAX as usize) as u64 * 0x9e37_79b9;
        let after = left(&self.walk);
        seat.outcome.reward = 10.0 * (before - after);
        if let Some(shortest) = self.walk.shortest.filter(|_| after <= ARRIVED) {
            self.record.arrivals += 1;
            self.record.arrivals_after_collision += u64::from(self.walk.has_collided);
            self.record.length += self.walk.length + f64::from(after);
            self.record.shortest += shortest;
            seat.outcome = Outcome::ending(1000.0);
        } else if self.walk.steps >= self.params.step_limit.into() {
            seat.outcome = Outcome::CUT_SHORT;
        }
        if seat.outcome.done {
            self.record.episodes += 1;
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.begin_episode(stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec!["What the mind believes to be free or walled is a tint over what is really there.".into()]
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

impl Drawing for Arena {
    fn looks(&self) -> Vec<Look> {
        looks::all()
            .into_iter()
            .filter(|look| *look != looks::WATER || !self.terrain.water.is_empty())
            .collect()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        let letters = &self.terrain.letters;
        let mut scene = Scene::new(letters.width(), letters.height()).framed(Framing::Field, Palette::Floor);
        let mut senses = Senses::default();
        self.look(&mut senses);
        scene.mark(senses.tiles.iter().filter(|seen| !seen.blocked).map(|seen| seen.tile), looks::SEEN);
        let goal = Sprite::new(self.walk.goal.centre(), looks::GOAL);
        let badge = Some(Compass::of(self.walk.facing).arrow());
        scene.sprites = vec![goal, Sprite { badge, ..Sprite::of(AgentId(0), self.walk.at, looks::WALKER) }];
        scene.goal = Some(goal);
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        match self.terrain.medium(tile) {
            Some(Medium::Land) => looks::FLOOR,
            Some(Medium::Water) => looks::WATER,
            None if self.terrain.letters.contains(tile) => looks::WALL,
            None => Look::VOID,
        }
    }
}

impl Metrics for Arena {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "collisions" => Some(self.record.collisions as f64),
            _ => self.running_total(name)?.mean(),
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        let it = self.record;
        let ratio = |part: f64, whole: f64| Some(Total::new(part, whole));
        match name {
            "reached" => ratio(it.arrivals as f64, it.episodes as f64),
            "safety" => ratio((it.arrivals - it.arrivals_after_collision) as f64, it.episodes as f64),
            "path_ratio" => ratio(it.length, it.shortest),
            "path_length" => ratio(it.length, it.arrivals as f64),
            "clearance" => ratio(it.clearance, it.decisions as f64),
            "turning" => ratio(it.turning, it.decisions as f64),
            "decisions" => ratio(it.decisions.saturating_sub(self.walk.steps) as f64, it.episodes as f64),
            _ => None,
        }
    }
}

impl Params for Arena {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut params = self.params.clone();
        params.set(name, value)?;
        self.adopt(params)
    }
}

impl Storage for Arena {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
