//! The boat from above, with its course running up the screen, and from astern. The wind is from the left.

use super::Sailing;
use super::looks;
use crate::engine::{AgentId, Look, Point, Scene, Sprite, Tile};

pub const CENTRE: Point = Point::new(5.5, 5.5);
const STERN: Point = Point::new(16.0, 7.5);
const SEA: i32 = 11;
const SIZE: (i32, i32) = (20, 10);
/// A few degrees off course would not show otherwise.
const EXAGGERATION: f32 = 2.0;

impl Sailing {
    pub(super) fn look(&self, tile: Tile) -> Look {
        let crest = (tile.y - tile.x / 2 - (5.0 * self.weather.phase) as i32).rem_euclid(5) == 0;
        match tile.x {
            SEA => looks::DIVIDER,
            0..SEA if crest && (self.weather.swell > 0.3 || (tile.x + tile.y) % 2 == 0) => looks::WAVE,
            x if x > SEA && tile.y > STERN.y as i32 => looks::WAVE,
            _ => Look::VOID,
        }
    }

    pub(super) fn draw(&self) -> Scene {
        let boat = &self.boat;
        let mut sprites = Vec::new();
        let up = Point::new(0.0, -1.0);
        let mut line = |from: Point, way: Point, length: f32, look| {
            let points = (0..=(4.0 * length) as u8).map(|quarter| from + way * (0.25 * f32::from(quarter)));
            sprites.extend(points.map(|at| Sprite::new(at, look)));
        };
        let bow = up.turned(-EXAGGERATION * boat.compass);
        let mast = up.turned(boat.heel);
        let wind = self.params.wind + self.weather.gust;
        line(Point::new(CENTRE.x, 0.5), up * -1.0, 9.0, looks::COURSE);
        [1.5, 3.5].into_iter().for_each(|y| {
            line(Point::new(0.25, y), Point::new(1.0, 0.0), (wind - 3.0).max(0.0) / 2.5, looks::WIND)
        });
        line(CENTRE + bow, bow.turned(140.0), 3.0, looks::SAIL);
        for side in [-0.5, -0.25, 0.25, 0.5] {
            line(CENTRE - bow * 2.0 + bow.across() * side, bow, 3.5, looks::HULL);
        }
        line(CENTRE - bow * 2.0, bow, 5.0, looks::HULL);
        line(CENTRE - bow * 3.0, (bow * -1.0).turned(1.5 * boat.rudder), 1.0, looks::SPAR);
        (1..=6).for_each(|quarter| {
            line(
                STERN + mast * 1.5 + mast.across() * (0.25 * quarter as f32),
                mast,
                5.0 - 0.75 * quarter as f32,
                looks::SAIL,
            )
        });
        line(STERN, mast, 6.5, looks::SPAR);
        line(STERN - mast.across() * 1.5, mast.across(), 3.0, looks::HULL);
        sprites.push(Sprite::of(AgentId(0), CENTRE, looks::HELMSMAN));
        let news = [
            (self.weather.swell > 0.3, " Big wave."),
            (self.weather.gust > 1.0, " Gust."),
            (self.weather.gust < -1.0, " Lull."),
        ];
        let caption = format!(
            "{}: wind {wind:.1} m/s, speed {:.1}, heel {:.0}, off course {:+.1}, rudder {:+.0}.{}",
            self.params.boat,
            boat.speed,
            boat.heel,
            boat.compass,
            boat.rudder,
            news.iter().filter(|it| it.0).map(|it| it.1).collect::<String>()
        );
        Scene {
            width: SIZE.0,
            height: SIZE.1,
            sprites,
            caption: Some(caption),
            overview: true,
            ..Scene::default()
        }
    }
}
