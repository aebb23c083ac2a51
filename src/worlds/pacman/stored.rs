//! A game as a world file sets it up, and as a save holds it.

use serde::{Deserialize, Serialize};

use super::board::{Board, Food, WAYS};
use super::ghosts::Behaviour;
use super::{Game, Ghost, POWER, Pacman, PacmanParams, Record};
use crate::engine::params::read;
use crate::engine::{
    Error, Excerpt, Kind, MAX_COUNT, Payload, Result, Stored, Stream, Tile, World, WorldSpec,
};
use crate::questions::SetupText;

pub const KIND: Kind = Kind::new("pacman", 1);

const FOODS: [(char, Food); 3] = [(' ', Food::None), ('.', Food::Pellet), ('o', Food::Pill)];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup<Row> {
    boards: Vec<Vec<Row>>,
}

/// A heading counts clockwise from north.
#[derive(Serialize, Deserialize)]
struct StoredGhost {
    at: Tile,
    heading: usize,
    scared: u32,
    waits: u32,
    behaviour: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredPacman<Row> {
    params: PacmanParams,
    boards: Vec<Vec<Row>>,
    level: u32,
    lives: u32,
    score: u32,
    /// A character for each tile, row by row.
    food: String,
    pacman: Tile,
    heading: usize,
    ghosts: Vec<StoredGhost>,
    eaten_on_this_pill: u32,
    since_pellet: u32,
    this_life: u32,
    usual_life: f32,
    pellet_rate: f32,
    record: Record,
}

fn boards(source: Excerpt<'_>, boards: &[Vec<&str>]) -> Result<Vec<Board>> {
    let board = |rows: &Vec<&str>| {
        let rows: Vec<Excerpt<'_>> = rows.iter().map(|row| source.part(row)).collect();
        Board::read(&rows).map_err(|error| rows.first().unwrap_or(&source).locate(error))
    };
    let boards = boards.iter().map(board).collect::<Result<Vec<Board>>>()?;
    let alike = boards
        .first()
        .is_some_and(|first| boards.iter().all(|board| board.ghosts.len() == first.ghosts.len()));
    Error::unless(alike, "there must be a board, and all must have as many ghosts")
        .map(|()| boards)
        .map_err(|error| source.locate(error))
}

pub fn build(spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    Ok(Box::new(Pacman::new(
        spec.params::<PacmanParams>()?,
        boards(spec.setup, &spec.setup::<Setup<&str>>()?.boards)?,
    )))
}

pub fn edited_setup(world: &Pacman) -> Result<SetupText> {
    SetupText::new(KIND, &Setup { boards: world.boards.iter().map(|board| board.rows.clone()).collect() })
}

pub fn store(world: &Pacman) -> Result<Stored> {
    let Game {
        level,
        lives,
        score,
        heading,
        eaten_on_this_pill,
        since_pellet,
        this_life,
        usual_life,
        pellet_rate,
        ..
    } = world.game;
    let ghost = |&Ghost { at, heading, scared, waits, behaviour, .. }: &Ghost| StoredGhost {
        at: world.board().tile(at),
        heading,
        scared,
        waits,
        behaviour: behaviour.map(|it| it.to_string()),
    };
    let stored = StoredPacman {
        params: world.params.clone(),
        boards: world.boards.iter().map(|board| board.rows.clone()).collect(),
        food: world.game.food.iter().map(|&food| FOODS[food as usize].0).collect(),
        pacman: world.board().tile(world.game.pacman),
        ghosts: world.game.ghosts.iter().map(ghost).collect(),
        record: world.record,
        level,
        lives,
        score,
        heading,
        eaten_on_this_pill,
        since_pellet,
        this_life,
        usual_life,
        pellet_rate,
    };
    KIND.store(&stored)
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let stored: StoredPacman<&str> = payload.parse()?;
    let StoredPacman {
        level,
        lives,
        score,
        heading,
        eaten_on_this_pill,
        since_pellet,
        this_life,
        usual_life,
        pellet_rate,
        record,
        ..
    } = stored;
    let mut world = Pacman::new(stored.params, boards(payload.text, &stored.boards)?);
    world.begin_level(level);
    let board = world.board();
    let free = |tile: Tile| {
        board
            .number(tile)
            .filter(|&at| !board.walls[at])
            .ok_or_else(|| Error::new(format!("{tile} is not a free tile")))
    };
    let ghost = |ghost: &StoredGhost| {
        Error::unless(
            ghost.heading < WAYS.len() && ghost.scared <= POWER,
            "a ghost's heading or fright is out of range",
        )?;
        let behaviour =
            ghost.behaviour.as_ref().map(|name| read("behaviour", &Behaviour::ALL, name)).transpose()?;
        Ok(Ghost {
            at: free(ghost.at)?,
            heading: ghost.heading,
            scared: ghost.scared,
            waits: ghost.waits,
            behaviour,
            turning: None,
        })
    };
    let pacman = free(stored.pacman)?;
    let ghosts = stored.ghosts.iter().map(ghost).collect::<Result<Vec<_>>>()?;
    let food = stored
        .food
        .chars()
        .map(|mark| FOODS.into_iter().find(|(known, _)| *known == mark).map(|(_, food)| food));
    let food = food.collect::<Option<Vec<Food>>>().filter(|food| food.len() == board.food.len());
    let food = food
        .filter(|_| ghosts.len() == board.ghosts.len())
        .ok_or_else(|| Error::new("the food or the ghosts do not fit the board"))?;
    let counts = [record.ticks, record.deaths, record.hunts, record.points, record.lives_scored]
        .iter()
        .all(|&it| it <= MAX_COUNT);
    let judged = (0.0..1e10).contains(&usual_life) && (0.0..=1.0).contains(&pellet_rate);
    Error::unless(heading < WAYS.len() && counts && judged, "one of the game's numbers is out of range")?;
    world.game = Game {
        level,
        lives,
        score,
        food,
        pacman,
        heading,
        ghosts,
        eaten_on_this_pill,
        since_pellet,
        this_life,
        usual_life,
        pellet_rate,
    };
    world.record = record;
    world.measure_distances();
    Ok(Box::new(world))
}
