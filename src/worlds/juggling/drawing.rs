//! The act from behind the first juggler, on the left, and from above, on the right.

use super::flight::Flight;
use super::looks;
use super::{Juggling, seen_by};
use crate::engine::{AgentId, Look, Point, Scene, Sprite, Stream, Tile};

const DIVIDE: i32 = 11;
const SIZE: (i32, i32) = (20, 10);
/// Where the first juggler's hands are centred in each view, and the tiles to a metre.
const FRONT: (Point, f32) = (Point::new(5.5, 7.5), 5.5);
const ABOVE: (Point, f32) = (Point::new(16.0, 7.9), 4.0);

pub fn look(tile: Tile) -> Look {
    if tile.x == DIVIDE { looks::DIVIDER } else { Look::VOID }
}

impl Juggling {
    /// Two jugglers need the view from above to take in more.
    fn above(&self, at: Point) -> Point {
        ABOVE.0 + Point::new(at.x * ABOVE.1, -at.y * if self.act.hands.len() > 1 { 3.0 } else { ABOVE.1 })
    }

    /// A place in each view that it falls within.
    pub(super) fn views(&self, at: Point, height: f32) -> impl Iterator<Item = Point> {
        let views = [
            (FRONT.0 + Point::new(at.x, -height) * FRONT.1, 0..DIVIDE),
            (self.above(at), DIVIDE + 1..SIZE.0),
        ];
        views
            .into_iter()
            .filter(|(at, columns)| columns.contains(&at.tile().x) && (0..SIZE.1).contains(&at.tile().y))
            .map(|it| it.0)
    }

    pub(super) fn head(&self, juggler: usize) -> Point {
        self.above(seen_by(juggler, Point::new(0.0, -0.35)))
    }

    fn caption(&self) -> String {
        let params = &self.params;
        let act = &self.act;
        if act.flying.iter().any(|ball| ball.flight == Flight::Shown) {
            return format!("A coach shows throws to learn from: {} of {}.", act.shown, params.shown);
        }
        let noun = if params.clubs { "clubs" } else { "balls" };
        let wind = Point::new(params.wind, params.tailwind).length();
        format!(
            "{} {noun}, gravity {}, wind {wind:.1}. {} caught, {} dropped.",
            params.balls, params.gravity, act.catches, act.dropped
        )
    }

    pub(super) fn draw(&self) -> Scene {
        let mut sprites = Vec::new();
        let thing = |at, look| Sprite::new(at, look);
        let body = [
            (0.0, 0.4, looks::HEAD),
            (0.0, 0.2, looks::BACK),
            (0.0, 0.0, looks::BACK),
            (0.0, -0.2, looks::BACK),
            (0.0, -0.4, looks::BACK),
        ];
        sprites.extend(body.map(|(x, z, look)| thing(FRONT.0 + Point::new(x, -z) * FRONT.1, look)));
        let in_play = || self.act.flying.iter().filter(|ball| ball.flight == Flight::InPlay);
        for mut ball in in_play().copied() {
            while ball.height > 0.0 || ball.rise > 0.0 {
                let landing = ball.advance(self.pull(), false, &mut Stream::new(0, 0));
                let (at, height, look) =
                    landing.map_or((ball.at, ball.height, looks::PATH), |at| (at, 0.0, looks::LANDING));
                sprites.extend(self.views(at, height).map(|at| thing(at, look)));
            }
        }
        let shown = self.act.flying.iter().filter(|ball| ball.flight == Flight::Shown);
        sprites.extend(
            shown.flat_map(|ball| self.views(ball.at, ball.height)).map(|at| thing(at, looks::COACHS_BALL)),
        );
        let prop = |height: f32| {
            if self.params.clubs {
                looks::CLUB[usize::from((height * 8.0) as u8) % looks::CLUB.len()]
            } else {
                looks::BALL
            }
        };
        for (juggler, hands) in self.act.hands.iter().enumerate() {
            for hand in hands {
                let look = if hand.holding.is_some() { prop(0.0) } else { looks::HAND };
                sprites.extend(self.views(seen_by(juggler, hand.at), 0.0).map(|at| thing(at, look)));
            }
            sprites.push(Sprite::of(AgentId(juggler), self.head(juggler), looks::JUGGLER));
        }
        sprites.extend(
            in_play()
                .flat_map(|ball| self.views(ball.at, ball.height).map(|at| thing(at, prop(ball.height)))),
        );
        Scene {
            width: SIZE.0,
            height: SIZE.1,
            sprites,
            caption: Some(self.caption()),
            overview: true,
            ..Scene::default()
        }
    }
}
