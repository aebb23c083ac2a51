//! A pasture as it is first laid out, and as a save holds it.

use serde::{Deserialize, Serialize};

use super::field::{EDGE, Field};
use super::grass::Grass;
use super::{Animal, FIRST_SHEEP, Pasture, PastureParams};
use crate::engine::{Error, Kind, Payload, Point, Result, Stored, Stream, Tile, World, WorldSpec};

pub const KIND: Kind = Kind::new("pasture", 1);

#[derive(Serialize, Deserialize)]
struct StoredPasture {
    params: PastureParams,
    /// The width and height of the grass, and the side of the pen.
    size: (i32, i32, i32),
    told_to_stay: bool,
    rocks: Vec<(i32, i32)>,
    /// The dog, the shepherd and each sheep: x, y, the way ahead, speed and energy.
    animals: Vec<[f32; 6]>,
    eaten: Vec<(u32, u32)>,
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    spec.setup::<()>()?;
    let params = spec.params::<PastureParams>()?;
    let mut field = Field::for_flock(params.sheep, params.room)?;
    field.is_open = params.open;
    let corner = Point::from(Tile::new(EDGE, EDGE));
    let size = Point::from(Tile::new(field.width, field.height));
    let at = |x: f32, y: f32| corner + Point::new(x * size.x, y * size.y);
    let rocks =
        (0..(size.x * size.y * params.rocks) as usize).map(|_| at(stream.unit(), stream.unit()).tile());
    let in_the_gateway = |rock: &Tile| (Point::from(*rock) - field.guard_point()).length() < 3.0;
    let rocks: Vec<Tile> = rocks.filter(|rock| !in_the_gateway(rock)).collect();
    field.set_rocks(rocks);

    let shepherd = Point::new(field.gate().x + 1.0, 0.5);
    let mut animals: Vec<Animal> =
        [field.guard_point(), shepherd].map(|at| Animal::new(at, 1.0, stream)).into();
    // The groups stand down the west side, the first and the last in its corners.
    let groups = params.groups as usize;
    let lone_row = 0.25 + 0.5 * stream.unit();
    let spread = 2.0 * (params.sheep as f32 / groups.max(1) as f32).sqrt() + 2.0;
    while animals.len() < FIRST_SHEEP + params.sheep as usize {
        let (x, y) = (stream.unit(), stream.unit());
        let place = match groups {
            0 => at(x, y),
            1 => at(0.25, lone_row) + Point::new(x - 0.5, y - 0.5) * spread,
            _ => {
                at(0.25, 0.15 + 0.7 * (animals.len() % groups) as f32 / (groups - 1) as f32)
                    + Point::new(x - 0.5, y - 0.5) * spread
            }
        };
        if field.admits_sheep(place) {
            animals.push(Animal::new(place, 0.4 + 0.6 * stream.unit(), stream));
        }
    }
    // Sheep that are near in the field are then near in memory, which a large flock gains much by.
    animals[FIRST_SHEEP..].sort_by_key(|sheep| (sheep.at.tile().y / 8, sheep.at.tile().x));
    let grass = Grass::new(&field);
    Ok(Box::new(Pasture::new(params, field, grass, animals)))
}

pub fn store(pasture: &Pasture) -> Result<Stored> {
    let field = &pasture.field;
    let stored = StoredPasture {
        params: pasture.params.clone(),
        size: (field.width, field.height, field.pen),
        told_to_stay: pasture.told_to_stay,
        rocks: field.rocks().iter().map(|rock| (rock.x, rock.y)).collect(),
        animals: pasture
            .animals
            .iter()
            .map(|a| [a.at.x, a.at.y, a.ahead.x, a.ahead.y, a.speed, a.energy])
            .collect(),
        eaten: pasture.grass.eaten(),
    };
    KIND.store(&stored)
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let StoredPasture { params, size, told_to_stay, rocks, animals, eaten } = payload.parse()?;
    let mut field = Field::new(size.0, size.1, size.2)?;
    field.is_open = params.open;
    field.set_rocks(rocks.iter().map(|&(x, y)| Tile::new(x, y)));
    Error::unless(field.rocks().len() == rocks.len(), "each rock must have a tile of the field to itself")?;
    Error::unless(
        animals.len() == FIRST_SHEEP + params.sheep as usize,
        "the animals do not match the size of the flock",
    )?;
    let animal = |(agent, [x, y, on_x, on_y, speed, energy]): (usize, [f32; 6])| {
        let at = Point::new(x, y);
        let ahead = Point::new(on_x, on_y);
        let stands = if agent < FIRST_SHEEP { field.admits_herder(at) } else { field.admits_sheep(at) };
        let sound = stands
            && ahead.length() < 1.001
            && [speed, energy].iter().all(|share| (0.0..=1.0).contains(share));
        Error::unless(sound, format_args!("animal {agent} is out of range")).map(|()| Animal {
            at,
            ahead,
            speed,
            energy,
        })
    };
    let animals = animals.into_iter().enumerate().map(animal).collect::<Result<_>>()?;
    let grass = Grass::restore(&field, &eaten)?;
    Ok(Box::new(Pasture { told_to_stay, ..Pasture::new(params, field, grass, animals) }))
}
