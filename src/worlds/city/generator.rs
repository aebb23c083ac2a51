//! A seeded city of any size: a grid of streets round buildings, walled gardens and terraces.

use super::scene::{KERB, Pair, Part, Plan, SIDEWALK};
use crate::engine::{Compass, Stream};

/// The least and the most from one street to the next.
const SPACING: (u16, u16) = (13, 17);
/// The most blocks along a side that are sure to fit on a map.
pub const MOST_BLOCKS: u32 = 240;

pub fn generate(blocks: u32, stream: &mut Stream) -> Plan {
    let mut lines = || {
        let spacing =
            |at: &u16| Some(at + SPACING.0 + stream.below((SPACING.1 - SPACING.0 + 1).into()) as u16);
        std::iter::successors(Some(SIDEWALK), spacing).take(blocks as usize + 1).collect::<Vec<u16>>()
    };
    let (columns, rows) = (lines(), lines());
    let [right, bottom] = [&columns, &rows].map(|lines| lines.last().copied().unwrap_or(SIDEWALK));
    let street = |from, to| Part::Street { from, to, kerb: KERB };
    let mut parts: Vec<Part> = columns.iter().map(|&x| street((x, SIDEWALK), (x, bottom))).collect();
    parts.extend(rows.iter().map(|&y| street((SIDEWALK, y), (right, y))));
    let margin = 2 + SIDEWALK;
    for down in rows.windows(2) {
        for across in columns.windows(2) {
            let size = (across[1] - across[0] - margin - SIDEWALK, down[1] - down[0] - margin - SIDEWALK);
            block((across[0] + margin, down[0] + margin), size, stream, &mut parts);
        }
    }
    Plan { size: (right + margin, bottom + margin), parts }
}

fn block((x, y): Pair, (width, depth): Pair, stream: &mut Stream, parts: &mut Vec<Part>) {
    let building = |at, size, stream: &mut Stream| Part::Building {
        at,
        size,
        height: 3.0 * (1 + stream.below(8)) as f32,
    };
    let wall = |at, size| Part::Wall { at, size, height: 0.8 };
    match stream.below(5) {
        0 => parts.extend([
            wall((x, y), (width, 1)),
            wall((x, y), (1, depth)),
            wall((x + width - 1, y), (1, depth)),
            wall((x, y + depth - 1), (width, 1)),
            Part::Sidewalk { at: (x + 3, y), size: (1, depth), height: KERB },
            Part::Door { at: (x + 3, y + 3) },
        ]),
        1 => parts.extend([
            Part::Sidewalk { at: (x, y), size: (width, depth), height: 0.9 },
            Part::Steps {
                at: (x + 2, y + depth - 2),
                size: (2, 2),
                up: Compass::North,
                heights: (KERB, 0.9),
            },
            Part::Ramp { at: (x + width - 1, y), size: (1, 5), up: Compass::South, heights: (KERB, 0.9) },
            building((x, y), (width - 2, depth - 4), stream),
            Part::Door { at: (x + 2, y + depth - 4) },
        ]),
        _ => {
            let half = 3 + stream.below(usize::from(width) - 5) as u16;
            parts.extend([
                building((x, y), (half, depth), stream),
                building((x + half, y), (width - half, depth), stream),
            ]);
        }
    }
    let mut along = |length: u16| 1 + stream.below(usize::from(length) - 2) as u16;
    let doors = [
        (x + along(width), y - 1),
        (x + along(width), y + depth),
        (x - 1, y + along(depth)),
        (x + width, y + along(depth)),
    ];
    parts.extend(doors.map(|at| Part::Door { at }));
}
