//! Turns a plan into tiles, and refuses one on which people or traffic could not get about.

use super::ground::{CLIMB, Cell, Crossing, Flows, Ground, Surface};
use super::scene::{KERB, Pair, Part, Plan, SIDEWALK};
use crate::engine::{Compass, Edges, Error, Grid, Result, Tile};

/// A street must hold a crossing and a vehicle that waits for it.
const SHORTEST_STREET: u32 = 4;
/// Parts may overlap, but not so much that laying them takes for ever.
const MOST_LAYERS: usize = 16;

/// A fault, with the position among the parts of the one to blame.
pub struct Fault(pub Option<usize>, pub Error);

fn tile((x, y): Pair) -> Tile {
    Tile::new(x.into(), y.into())
}

/// The tiles from one corner to the other, both included.
fn between(first: Tile, last: Tile) -> impl Iterator<Item = Tile> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Tile::new(x, y)))
}

fn height(metres: f32) -> Result<f32> {
    Some(metres)
        .filter(|it| (0.0..=1000.0).contains(it))
        .ok_or_else(|| Error::expected("height", "0 to 1000 metres", metres))
}

struct Site {
    ground: Ground,
    /// How many more tiles may be laid.
    allowance: usize,
}

pub fn flatten(plan: &Plan) -> Result<Ground, Fault> {
    let width = plan.size.0.into();
    let depth = plan.size.1.into();
    let cells = Grid::filled(width, depth, Edges::Bounded, Cell::new(Surface::Lawn, KERB));
    let cells = cells.map_err(|error| Fault(None, error))?;
    let ground = Ground { cells, crossings: Vec::new(), doors: Vec::new() };
    let mut site = Site { ground, allowance: MOST_LAYERS * width * depth + (1 << 20) };
    let each = |site: &mut Site, lay: fn(&mut Site, &Part) -> Result<()>| {
        let mut parts = plan.parts.iter().enumerate();
        parts.try_for_each(|(index, part)| lay(site, part).map_err(|error| Fault(Some(index), error)))
    };
    each(&mut site, Site::lay_street)?;
    site.find_junctions().map_err(|error| Fault(None, error))?;
    each(&mut site, Site::lay_other)?;
    site.number_paving();
    site.ground.doors.sort_unstable();
    site.ground.doors.dedup();
    site.check_doors().map_err(|(door, error)| {
        let is_it = |part: &Part| matches!(part, Part::Door { at } if Some(tile(*at)) == door);
        Fault(plan.parts.iter().position(is_it), error)
    })?;
    Ok(site.ground)
}

impl Site {
    fn area(&mut self, first: Tile, last: Tile) -> Result<impl Iterator<Item = Tile> + use<>> {
        let cells = &self.ground.cells;
        Error::unless(first.x <= last.x && first.y <= last.y, "a part must be at least one tile each way")?;
        Error::unless(
            cells.contains(last),
            format_args!(
                "it reaches {last}, outside the city's {} x {} tiles",
                cells.width(),
                cells.height()
            ),
        )?;
        let size = ((last.x - first.x + 1) * (last.y - first.y + 1)) as usize;
        self.allowance = self.allowance.checked_sub(size).ok_or_else(|| {
            Error::new(format!(
                "the parts cover the city more than {MOST_LAYERS} times over, which is the limit"
            ))
        })?;
        Ok(between(first, last))
    }

    fn lay_street(&mut self, part: &Part) -> Result<()> {
        let &Part::Street { from, to, kerb } = part else { return Ok(()) };
        let first = tile(from.min(to));
        let end = tile(from.max(to));
        Error::unless(
            (first.x == end.x || first.y == end.y) && first.steps_to(end) >= SHORTEST_STREET,
            format_args!("a street runs straight across or down, for at least {SHORTEST_STREET} tiles"),
        )?;
        let last = end.toward(Compass::SouthEast);
        let margin = i32::from(SIDEWALK);
        for at in self.area(first, last)? {
            // Traffic keeps to the right.
            let way = match (first.y == end.y, at.y == first.y, at.x == first.x) {
                (true, true, _) => Compass::West,
                (true, false, _) => Compass::East,
                (false, _, true) => Compass::South,
                (false, _, false) => Compass::North,
            };
            let flows = self.ground.cells[at].flows;
            Error::unless(!flows.has(way.opposite()), format_args!("it runs over another street at {at}"))?;
            self.ground.cells[at] = Cell { flows: flows.with(way), ..Cell::new(Surface::Street, 0.0) };
        }
        let kerb = height(kerb)?;
        for at in between(first.moved(Compass::NorthWest, margin), last.moved(Compass::SouthEast, margin)) {
            if self.ground.at(at).surface == Surface::Lawn {
                self.ground.cells[at] = Cell::new(Surface::Sidewalk, kerb);
            }
        }
        Ok(())
    }

    fn find_junctions(&mut self) -> Result<()> {
        for at in self.ground.cells.tiles() {
            let flows = self.ground.at(at).flows;
            if !flows.is_junction() {
                continue;
            }
            // Each of its four tiles has one way that leads on inside it, and one that leads out.
            let inside = Compass::STRAIGHT
                .into_iter()
                .find(|&way| flows == Flows::default().with(way).with(way.right()));
            let is_whole = |way: &Compass| {
                self.ground.at(at.toward(*way)).flows == Flows::default().with(*way).with(way.left())
            };
            let out = inside.filter(is_whole).map(Compass::right);
            let out =
                out.ok_or_else(|| Error::new(format!("the streets at {at} must meet with both lanes")))?;
            if self.ground.at(at.toward(out)).flows.has(out) {
                let has_room =
                    (1..=3).all(|away| self.ground.at(at.moved(out, away)).flows.lane() == Some(out));
                Error::unless(has_room, format_args!("the junction at {at} has no room for its crossing"))?;
                let corner = [at, at.toward(out.left()), at.toward(out.opposite())];
                let corner = corner.into_iter().fold(at, |a, b| Tile::new(a.x.min(b.x), a.y.min(b.y)));
                self.lay_crossing(at.moved(out, 2), Some(out.opposite()), corner)?;
            }
        }
        Ok(())
    }

    /// Lights that have the same `clock` change together.
    fn lay_crossing(&mut self, at: Tile, inward: Option<Compass>, clock: Tile) -> Result<()> {
        let lane = self.ground.at(at).flows.lane();
        let lane = lane.ok_or_else(|| Error::new(format!("a crossing lies on a lane, and {at} is none")))?;
        let is_plain = |away| self.ground.at(at.moved(lane, away)).surface != Surface::Crossing;
        let is_apart = (-2..=2).all(|away| !self.ground.at(at.moved(lane, away)).flows.is_junction());
        Error::unless(
            (-2..=2).all(is_plain) && (inward.is_some() || is_apart),
            format_args!("the crossing at {at} is too near another, or a junction"),
        )?;
        for tile in [at, at.toward(lane.left())] {
            let cell = &mut self.ground.cells[tile];
            cell.surface = Surface::Crossing;
            cell.group = self.ground.crossings.len() as u32;
        }
        let lead = (37 * clock.x + 53 * clock.y).unsigned_abs();
        self.ground.crossings.push(Crossing { across: lane.left(), inward, lead });
        Ok(())
    }

    fn lay_other(&mut self, part: &Part) -> Result<()> {
        let level = |height: f32| (Compass::North, (height, height));
        let (at, size, surface, (up, (foot, head))) = match *part {
            Part::Street { .. } => return Ok(()),
            Part::Crossing { at } => return self.lay_crossing(tile(at), None, tile(at)),
            Part::Door { at } => {
                return self.area(tile(at), tile(at)).map(|door| self.ground.doors.extend(door));
            }
            Part::Building { at, size, height } => (at, size, Surface::Building, level(height)),
            Part::Wall { at, size, height } => (at, size, Surface::Wall, level(height)),
            Part::Sidewalk { at, size, height } => (at, size, Surface::Sidewalk, level(height)),
            Part::Steps { at, size, up, heights } => (at, size, Surface::Steps, (up, heights)),
            Part::Ramp { at, size, up, heights } => (at, size, Surface::Ramp, (up, heights)),
        };
        let first = tile(at);
        let foot = height(foot)?;
        let head = height(head)?;
        let last = Tile::new(first.x + i32::from(size.0) - 1, first.y + i32::from(size.1) - 1);
        for at in self.area(first, last)? {
            Error::unless(
                !self.ground.at(at).surface.is_road(),
                format_args!("it covers the street at {at}"),
            )?;
            let (step, steps) = match up {
                Compass::North => (last.y - at.y, size.1),
                Compass::South => (at.y - first.y, size.1),
                Compass::West => (last.x - at.x, size.0),
                Compass::East => (at.x - first.x, size.0),
                _ => return Err(Error::new("steps and ramps rise North, East, South or West")),
            };
            let share = (step + 1) as f32 / (f32::from(steps) + 1.0);
            self.ground.cells[at] = Cell::new(surface, foot + (head - foot) * share);
        }
        Ok(())
    }

    fn number_paving(&mut self) {
        let cells = &mut self.ground.cells;
        let mut group = 0;
        for first in cells.tiles() {
            let is_new = |cell: &Cell| cell.surface.is_paved() && cell.group == 0;
            group += u32::from(is_new(&cells[first]));
            let mut frontier = Vec::from_iter(is_new(&cells[first]).then_some(first));
            while let Some(at) = frontier.pop() {
                if cells.get(at).is_some_and(is_new) {
                    cells[at].group = group;
                    frontier.extend(Compass::STRAIGHT.map(|way| at.toward(way)));
                }
            }
        }
    }

    fn check_doors(&self) -> Result<(), (Option<Tile>, Error)> {
        let ground = &self.ground;
        let &[first, _, ..] = &ground.doors[..] else {
            return Err((None, Error::new("a city needs at least two doors, for errands")));
        };
        if let Some(&door) = ground.doors.iter().find(|&&door| !ground.at(door).surface.is_paved()) {
            let cause = format!("a door stands on paving, and {door} is {}", ground.at(door).surface);
            return Err((Some(door), Error::new(cause)));
        }
        let mut reached = ground.cells.map(|_| false);
        let mut frontier = vec![first];
        while let Some(at) = frontier.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                let ways = Compass::STRAIGHT.into_iter().filter(|&way| ground.can_step(at, way));
                frontier.extend(ways.map(|way| at.toward(way)));
            }
        }
        ground.doors.iter().find(|&&door| !reached[door]).map_or(Ok(()), |&door| {
            let cause = format!(
                "no way leads from the door at {first} to that at {door} by steps of {CLIMB} m or less"
            );
            Err((Some(door), Error::new(cause)))
        })
    }
}
