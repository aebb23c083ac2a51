//! The boat from above, with its course running up the screen, and from astern. The wind is from the left.

use super::{Sailing, looks};
use crate::engine::{AgentId, Framing, Look, Palette, Point, Scene, Sprite, Tile};

/// The position that traces give the helmsman.
pub const CENTRE: Point = Point::new(5.5, 5.5);
/// The middle of the boat from above, and of its waterline from astern.
const AMIDSHIPS: Point = Point::new(5.5, 7.0);
const STERN: Point = Point::new(15.0, 10.5);
const DIVIDE: i32 = 11;
const SIZE: (i32, i32) = (20, 14);
const UP: Point = Point::new(0.0, -1.0);
/// A few degrees off course would not show otherwise.
const EXAGGERATION: f32 = 2.0;

// Outlines, in tiles to the right of and above the boat's middle.
const DECK: [(f32, f32); 7] =
    [(0.0, 4.2), (1.1, 2.0), (1.4, -0.5), (1.0, -3.0), (-1.0, -3.0), (-1.4, -0.5), (-1.1, 2.0)];
const SAIL_FROM_ABOVE: [(f32, f32); 4] = [(0.0, 1.8), (1.8, 0.9), (3.0, -1.6), (1.3, -0.1)];
const TRANSOM: [(f32, f32); 4] = [(-2.0, 1.0), (2.0, 1.0), (1.2, -0.6), (-1.2, -0.6)];
const SAIL_FROM_ASTERN: [(f32, f32); 3] = [(0.0, 8.5), (3.4, 1.8), (0.0, 1.8)];

fn placed(outline: &[(f32, f32)], middle: Point, up: Point) -> impl Iterator<Item = Point> {
    outline.iter().map(move |&(right, above)| middle + up.across() * right + up * above)
}

impl Sailing {
    pub(super) fn look(&self, tile: Tile) -> Look {
        let is_crest = (tile.y - tile.x / 2 - (5.0 * self.weather.phase) as i32).rem_euclid(5) == 0;
        let is_wave = match tile.x {
            0..DIVIDE => is_crest && (self.weather.swell > 0.3 || (tile.x + tile.y) % 2 == 0),
            _ => tile.y > STERN.y as i32 && (tile.x + tile.y) % 2 == 0,
        };
        if is_wave { looks::WAVE } else { Look::VOID }
    }

    fn wind(&self) -> f32 {
        self.params.wind + self.weather.gust
    }

    fn draw_from_above(&self, scene: &mut Scene) {
        let bow = UP.turned(-EXAGGERATION * self.boat.compass);
        let transom = AMIDSHIPS - bow * 3.0;
        scene.title(Point::new(AMIDSHIPS.x, 0.3), "from above", Palette::Paint);
        scene.line([Point::new(AMIDSHIPS.x, 1.2), Point::new(AMIDSHIPS.x, SIZE.1 as f32)], looks::COURSE);
        scene.polygon(placed(&DECK, AMIDSHIPS, bow), looks::HULL);
        scene.polygon(placed(&SAIL_FROM_ABOVE, AMIDSHIPS, bow), looks::SAIL);
        scene.band([transom, transom - bow.turned(1.5 * self.boat.rudder) * 1.8], 0.6, looks::RUDDER);
        scene.sprites.push(Sprite::of(AgentId(0), AMIDSHIPS - bow * 2.0, looks::HELMSMAN));
        let arrows = ((self.wind() - 1.0) / 2.0).clamp(0.0, 7.0) as u8;
        for row in [3.5, 6.5, 9.5] {
            let arrow = |along: u8| Sprite::new(Point::new(0.3 + 0.5 * f32::from(along), row), looks::WIND);
            scene.sprites.extend((0..arrows).map(arrow));
        }
    }

    fn draw_from_astern(&self, scene: &mut Scene) {
        let mast = UP.turned(self.boat.heel);
        let corner = Point::new(DIVIDE as f32, 0.0);
        scene.rectangle(corner, Point::new((SIZE.0 - DIVIDE) as f32, STERN.y), looks::SKY);
        scene.rectangle(corner, Point::new(0.5, SIZE.1 as f32), looks::DIVIDER);
        scene.title(Point::new(STERN.x + 0.5, 0.3), "from astern", Palette::Paint);
        scene.polygon(placed(&SAIL_FROM_ASTERN, STERN, mast), looks::SAIL);
        scene.polygon(placed(&TRANSOM, STERN, mast), looks::HULL);
        scene.band([STERN + mast * 0.5, STERN + mast * 2.4], 0.9, looks::HULL);
    }

    fn caption(&self) -> String {
        let boat = &self.boat;
        let news = [
            (self.weather.swell > 0.3, " Big wave."),
            (self.weather.gust > 1.0, " Gust."),
            (self.weather.gust < -1.0, " Lull."),
        ];
        let news: String = news.iter().filter(|it| it.0).map(|it| it.1).collect();
        format!(
            "The {} is now {:+.1} degrees off course, and heels {:.0} in a wind of {:.1} m/s.{news}",
            self.params.boat,
            boat.compass,
            boat.heel,
            self.wind(),
        )
    }

    pub(super) fn draw(&self) -> Scene {
        let mut scene = Scene::new(SIZE.0, SIZE.1).framed(Framing::Picture, Palette::Sea);
        self.draw_from_above(&mut scene);
        self.draw_from_astern(&mut scene);
        scene.caption = Some(self.caption());
        scene
    }
}
