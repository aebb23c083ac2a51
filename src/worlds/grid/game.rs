//! A setup that has been checked and made ready to play. Nothing in it changes during an episode.

use std::sync::Arc;

use super::actions::{self, Conduct};
use super::legend::Legend;
use super::level::Level;
use super::parse;
use super::properties::Properties;
use super::rule::{Rule, Target, Trigger};
use super::setup::{Origin, Setup};
use super::things::Things;
use crate::engine::{Compass, Error, Result, Tile};

const MOST_RULES: usize = 500;
/// An agent has a bit for each.
const MOST_WHEN_RULES: usize = 64;
const MOST_AGENTS: usize = 64;
const MOST_LEVELS: usize = 10_000;
const MOST_TILES: usize = 4_000_000;

#[derive(Clone, Debug)]
pub struct Game {
    pub legend: Legend,
    pub rules: Vec<Rule>,
    pub properties: Properties,
    pub opaque: Things,
    /// For each role.
    pub conducts: Vec<Conduct>,
    pub levels: Vec<Arc<Level>>,
    /// The role of each agent.
    pub cast: Vec<usize>,
    /// Each fence as the tiles on its two sides, the lesser first. They are sorted.
    pub fences: Vec<[Tile; 2]>,
}

impl Game {
    pub fn new(setup: &Setup, origin: Origin<'_>) -> Result<Self> {
        let legend = Legend::read(setup, origin)?;
        let rules = read_rules(setup, &legend, origin)?;
        let properties =
            Properties::of(&rules, |rule| rule.role.is_none_or(|role| actions::is_player(setup, role)));
        let opaque = match &setup.opaque {
            Some(names) => legend.all_named(names, origin)?,
            None => properties.obstacles - properties.portable - properties.pushable,
        };
        let conducts = Conduct::of_each_role(setup, &legend, &rules, origin)?;
        let levels = read_levels(setup, &legend, properties.removable, origin)?;
        let cast = cast(&levels, &legend)?;
        let fence = |text: &String| read_fence(text, &levels).map_err(|error| origin.locate(text, error));
        let mut fences = setup.fences.iter().map(fence).collect::<Result<Vec<_>>>()?;
        fences.sort();
        Ok(Self { legend, rules, properties, opaque, conducts, levels, cast, fences })
    }

    #[inline]
    pub fn conduct(&self, agent: usize) -> &Conduct {
        &self.conducts[self.cast[agent]]
    }

    /// Its role's name, with a number if the role has several.
    pub fn agent_name(&self, agent: usize) -> String {
        let role = self.cast[agent];
        let name = &self.legend.roles[role];
        match self.cast.iter().filter(|&&other| other == role).count() {
            1 => name.clone(),
            _ => format!("{name}-{}", self.rank(agent) + 1),
        }
    }

    /// How many agents of its role come before it.
    pub fn rank(&self, agent: usize) -> usize {
        agent - self.cast.partition_point(|&role| role < self.cast[agent])
    }

    /// A diagonal move is barred by a fence on either way round the corner.
    #[inline]
    pub fn is_fenced(&self, from: Tile, way: Compass) -> bool {
        let to = from.toward(way);
        let parts = |a: Tile, b: Tile| self.fences.binary_search(&[a.min(b), a.max(b)]).is_ok();
        let corners = [Tile::new(to.x, from.y), Tile::new(from.x, to.y)];
        !self.fences.is_empty() && corners.into_iter().any(|corner| parts(from, corner) || parts(corner, to))
    }

    /// The rules that never apply, since an earlier one with no condition always does. Each comes with that one.
    pub fn hidden_rules(&self) -> impl Iterator<Item = (&Rule, &Rule)> {
        let hides = |earlier: &Rule, later: &Rule| {
            let covers = match (&earlier.trigger, &later.trigger) {
                (Trigger::On(Target::Things(wide)), Trigger::On(Target::Things(narrow))) => {
                    (*narrow - *wide).is_empty()
                }
                (Trigger::Do { action, beside: None }, Trigger::Do { action: other, .. }) => action == other,
                (Trigger::On(_) | Trigger::Do { .. }, other) => earlier.trigger == *other,
                _ => false,
            };
            covers && earlier.conditions.is_empty() && earlier.role == later.role
        };
        self.rules.iter().enumerate().filter_map(move |(index, later)| {
            Some((later, self.rules[..index].iter().find(|earlier| hides(earlier, later))?))
        })
    }
}

fn read_rules(setup: &Setup, legend: &Legend, origin: Origin<'_>) -> Result<Vec<Rule>> {
    Error::unless(setup.rules.len() <= MOST_RULES, format_args!("the limit is {MOST_RULES} rules"))?;
    let read = |text: &String| parse::rule(text, legend).map_err(|error| origin.locate(text, error));
    let rules = setup.rules.iter().map(read).collect::<Result<Vec<Rule>>>()?;
    let waiting = rules.iter().filter(|rule| rule.trigger == Trigger::When).count();
    Error::unless(waiting <= MOST_WHEN_RULES, format_args!("the limit is {MOST_WHEN_RULES} `when` rules"))?;
    Ok(rules)
}

/// One level alone is bounded by its sides.
pub fn check_levels(count: usize, tiles: usize) -> Result<()> {
    Error::unless(
        count == 1 || count <= MOST_LEVELS && tiles <= MOST_TILES,
        format_args!("the limit is {MOST_LEVELS} levels, and {MOST_TILES} tiles in all"),
    )
}

fn read_levels(
    setup: &Setup,
    legend: &Legend,
    removable: Things,
    origin: Origin<'_>,
) -> Result<Vec<Arc<Level>>> {
    Error::unless(setup.map.is_empty() || setup.maps.is_empty(), "give `map` or `maps`, but not both")?;
    let maps = setup.levels();
    let tiles: usize = maps.iter().flatten().map(|row| row.chars().count()).sum();
    check_levels(maps.len(), tiles)?;
    maps.iter().map(|rows| Level::read(rows, legend, removable, origin).map(Arc::new)).collect()
}

fn cast(levels: &[Arc<Level>], legend: &Legend) -> Result<Vec<usize>> {
    let mut cast = Vec::new();
    for (role, name) in legend.roles.iter().enumerate() {
        let count = levels[0].agents(role);
        let is_steady = levels.iter().all(|level| level.agents(role) == count);
        Error::unless(is_steady, format_args!("every level must have as many of `{name}`"))?;
        cast.extend(std::iter::repeat_n(role, count));
    }
    Error::unless(cast.len() <= MOST_AGENTS, format_args!("the limit is {MOST_AGENTS} agents in a grid"))?;
    Ok(cast)
}

/// `1:0 e` is the east side of the tile in column 1 and row 0.
fn read_fence(text: &str, levels: &[Arc<Level>]) -> Result<[Tile; 2]> {
    let read = || {
        let (tile, side) = text.trim().split_once(' ')?;
        let (x, y) = tile.split_once(':')?;
        let side = Compass::STRAIGHT.into_iter().find(|way| way.name() == side.trim())?;
        Some((Tile::new(x.parse().ok()?, y.parse().ok()?), side))
    };
    let (tile, side) =
        read().ok_or_else(|| Error::expected("a fence", "a tile and a side, such as `1:0 e`", text))?;
    Error::unless(
        levels.iter().any(|level| level.fixed.contains(tile)),
        format_args!("{tile} is off the map"),
    )?;
    let beyond = tile.toward(side);
    Ok([tile.min(beyond), tile.max(beyond)])
}
