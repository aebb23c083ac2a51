//! The walker's body. It sees along rays, over 180 degrees in eight sectors (Jaafar 2009, 4.4.1).

use super::Arena;
use crate::bodies::locomotion;
use crate::bodies::walker::Bearings;
use crate::engine::{Reading, Role, SeenTile, Sense, Senses, Tile, route};

const SIGHT: f32 = 8.0;
/// Each sector has four, and shares its outer two with its neighbours.
const RAYS: usize = 25;

pub fn role() -> Role {
    let named = ["left", "front", "right"].map(String::from);
    let ranges = named.into_iter().chain((0..8).map(|sector| format!("s{sector}")));
    let senses = ranges.map(|name| Sense::number(name, 0.0, SIGHT)).chain(Bearings::senses());
    locomotion::role("walker", senses.collect(), 1.0, &[]).locating()
}

impl Arena {
    /// A tile is misread alike by every ray of one tick, so the chance comes from a hash (SplitMix64).
    fn seems_blocked(&self, tile: Tile, is_open: bool) -> bool {
        let mut hash = self.walk.glare ^ (u64::from(tile.x as u32) << 32 | u64::from(tile.y as u32));
        hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let is_misread = ((hash >> 40) as f32) < self.params.noise * (1 << 24) as f32;
        is_open == is_misread
    }

    pub(super) fn look(&self, senses: &mut Senses) {
        let walk = &self.walk;
        let is_open = self.terrain.open_from(walk.at.tile());
        let mut ranges = [SIGHT; RAYS];
        for (index, range) in ranges.iter_mut().enumerate() {
            let way = walk.facing.turned(180.0 * index as f32 / (RAYS - 1) as f32 - 90.0);
            for (tile, away) in route::ray(walk.at, way).take_while(|&(_, away)| away < SIGHT) {
                let blocked = self.seems_blocked(tile, is_open(tile));
                senses.tiles.push(SeenTile { tile, blocked });
                if blocked {
                    *range = away.abs();
                    break;
                }
            }
        }
        senses.tiles.sort_unstable_by_key(|seen| seen.tile);
        senses.tiles.dedup();
        let nearest = |(first, last): (usize, usize)| {
            ranges[3 * first..=3 * (last + 1)].iter().copied().fold(SIGHT, f32::min)
        };
        let sectors = [(0, 1), (2, 5), (6, 7)].into_iter().chain((0..8).map(|sector| (sector, sector)));
        senses.readings.extend(sectors.map(nearest).map(Reading::Number));
        let goal = walk.goal.centre() - walk.at;
        let bearings = Bearings {
            goal_angle: walk.facing.angle_to(goal),
            goal_distance: goal.length(),
            facing_x: walk.facing.x,
            facing_y: walk.facing.y,
            x: walk.at.x,
            y: walk.at.y,
        };
        bearings.write(senses);
    }
}
