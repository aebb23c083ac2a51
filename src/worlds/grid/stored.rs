//! A grid world as a world file sets it up, and as a save holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::GridWorld;
use super::design::Design;
use super::level::Level;
use super::play::{GridParams, Report};

use super::setup::{Origin, Rows, Setup};
use super::state::State;
use crate::engine::{
    Error, Kind, Params, Payload, Result, Setting, Storage, Stored, Stream, World, WorldSpec,
};
use crate::worlds::episodes::Record;

pub const KIND: Kind = Kind::new("grid", 1);

#[derive(Serialize, Deserialize)]
struct StoredGrid {
    params: GridParams,
    setup: Setup,
    /// The maps that differ from the setup's, each with its position.
    edited: Vec<(usize, Rows)>,
    state: State,
    opening: State,
    record: Record,
}

/// It has no episode yet.
pub(super) fn unstarted(setup: Setup, origin: Origin<'_>) -> Result<GridWorld> {
    let (design, game) = Design::new(setup, origin).map_err(|error| origin.0.locate(error))?;
    let tiles = game.levels.iter().map(|level| level.tiles()).max().unwrap_or(0) as u32;
    let usual = GridParams::default();
    Ok(GridWorld {
        params: GridParams { step_limit: usual.step_limit.max(2 * tiles), ..usual },
        design: Arc::new(design),
        game: Arc::new(game),
        solution: Arc::default(),
        state: State::default(),
        opening: State::default(),
        record: Record::default(),
        report: Report::default(),
    })
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let mut world = unstarted(spec.setup()?, Origin(spec.setup))?;
    Setting::apply_all(spec.settings, |name, value| world.set(name, value))?;
    world.begin_episode(stream).map_err(|error| spec.setup.locate(error))?;
    Ok(Box::new(world))
}

impl Storage for GridWorld {
    fn store(&self) -> Result<Stored> {
        let setup = self.design.setup.clone();
        KIND.store(&StoredGrid {
            params: self.params.clone(),
            edited: self
                .maps()
                .into_iter()
                .enumerate()
                .filter(|(at, rows)| *rows != setup.levels()[*at])
                .collect(),
            setup,
            state: self.state.clone(),
            opening: self.opening.clone(),
            record: self.record.clone(),
        })
    }
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let StoredGrid { params, setup, edited, state, opening, record } = payload.parse()?;
    let origin = Origin(payload.text);
    let mut world = unstarted(setup, origin)?;
    let game = Arc::make_mut(&mut world.game);
    for (index, rows) in edited {
        let new = Level::read(&rows, &game.legend, game.properties.removable, origin)?;
        let shape = |level: &Level| {
            let agents: Vec<usize> = (0..level.starts.len()).map(|role| level.agents(role)).collect();
            (level.fixed.width(), level.fixed.height(), agents)
        };
        let old = game.levels.get_mut(index).filter(|old| shape(old) == shape(&new));
        *old.ok_or_else(|| Error::new("an edited map does not fit its level"))? = Arc::new(new);
    }
    Error::unless(state.level == opening.level, "the episode began in another level")?;
    state.check(game)?;
    opening.check(game)?;
    record.check(game.cast.len())?;
    Ok(Box::new(GridWorld { params, state, opening, record, ..world }))
}
