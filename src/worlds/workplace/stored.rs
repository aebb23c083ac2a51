//! A workplace as a world file sets it up, and as a save holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::looks;
use super::{Record, Run, Site, Worker, Workplace, WorkplaceParams, senses};
use crate::engine::{
    Edges, Error, Grid, Kind, Look, Payload, Result, Stored, Stream, Tile, World, WorldSpec, check_names,
};
use crate::objects::procedure::{Activity, Procedure};
use crate::objects::{Object, Objects, PriorKnowledge};

pub const KIND: Kind = Kind::new("workplace", 1);

const LONGEST_SIDE: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// `#` is a wall, `=` a marking, `.` floor, and a space bare ground.
    map: Vec<String>,
    objects: Vec<Object>,
    /// The objects whose state is drawn anew for each run.
    #[serde(default)]
    varied: Vec<String>,
    /// The learner plays the first.
    parts: Vec<Part>,
    procedure: Vec<Activity>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    name: String,
    /// Where it starts.
    at: (u16, u16),
}

fn map(rows: &[String]) -> Result<Grid<Look>> {
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    Error::unless(
        width.max(rows.len()) <= LONGEST_SIDE && width > 0,
        format_args!("the map has from 1 to {LONGEST_SIDE} tiles a side"),
    )?;
    let mut map = Grid::filled(width, rows.len(), Edges::default(), Look::VOID)?;
    for (y, row) in (0..).zip(rows) {
        for (x, glyph) in (0..).zip(row.chars()) {
            let look = "#=. "
                .find(glyph)
                .ok_or_else(|| Error::expected("a row of the map", "only #, =, . and spaces", row))?;
            map[Tile::new(x, y)] = [looks::WALL, looks::MARKING, looks::FLOOR, Look::VOID][look];
        }
    }
    Ok(map)
}

impl Site {
    fn new(setup: Setup) -> Result<Self> {
        let objects = Objects::new(setup.objects.clone())?;
        let parts = setup.parts.iter().map(|part| &part.name);
        let reserved = ["learner", "tutor", "crew"].map(String::from);
        check_names("a part", reserved.iter().chain(parts.clone()), 64)?;
        let procedure = Procedure::new(parts.cloned().collect(), &setup.procedure, &objects)?;
        let varied: Vec<usize> =
            setup.varied.iter().map(|name| objects.object(name)).collect::<Result<_>>()?;
        let states = |object: usize| objects.list[object].states.len().max(1);
        let start = |mut number: usize| {
            let mut start = vec![0; objects.list.len()];
            varied
                .iter()
                .for_each(|&it| (start[it], number) = ((number % states(it)) as u8, number / states(it)));
            start
        };
        procedure.check(
            &objects,
            (0..varied.iter().fold(1usize, |count, &it| count.saturating_mul(states(it)))).map(start),
        )?;
        let knowledge = Arc::new(PriorKnowledge { objects, procedure: Some(procedure.clone()) });
        let site = Self {
            map: map(&setup.map)?,
            roles: senses::roles(&knowledge, &procedure),
            setup,
            knowledge,
            procedure,
            varied,
        };
        for (part, at) in site.starts().enumerate() {
            let name = &site.procedure.parts[part];
            Error::unless_for(name, site.is_open(at), format_args!("`{name}` cannot start at {at}"))?;
            let steps = site.procedure.order.iter().filter(|&&step| site.procedure.doer[step] == Some(part));
            for object in steps.map(|&step| &site.objects().list[site.objects().affordances[step].object]) {
                let has_way = site.way(at, object.stand()).is_some();
                Error::unless(
                    has_way,
                    format_args!(
                        "the procedure cannot finish: `{}` is out of the {name}'s reach",
                        object.name
                    ),
                )?;
            }
        }
        Ok(site)
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = Tile> {
        self.setup.parts.iter().map(|&Part { at: (x, y), .. }| Tile::new(x.into(), y.into()))
    }
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let site = Site::new(spec.setup()?).map_err(|error| spec.setup.locate_subject(error))?;
    let params = spec.params::<WorkplaceParams>()?;
    let run = site.begin(stream);
    Ok(Box::new(Workplace { params, site: Arc::new(site), run, record: Record::default() }))
}

pub fn store(world: &Workplace) -> Result<Stored> {
    KIND.store(&(&world.params, &world.site.setup, &world.run, world.record))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, setup, run, record): (WorkplaceParams, Setup, Run, Record) = payload.parse()?;
    let site = Site::new(setup)?;
    let tasks = run.workers.iter().filter_map(|worker| Some(worker.task?.0));
    let fits = site.objects().admits(&run.states)
        && run.workers.len() == site.procedure.parts.len()
        && run.workers.iter().all(|&Worker { at, .. }| site.is_open(at))
        && tasks.chain(run.refused).chain(record.request).all(|it| it < site.objects().affordances.len());
    Error::unless(fits, "the run does not fit the procedure")?;
    Ok(Box::new(Workplace { params, site: Arc::new(site), run, record }))
}
