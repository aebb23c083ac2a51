//! The act from behind the first juggler, on the left, and from above, on the right.

use super::flight::{Ball, Flight};
use super::{Juggling, looks, seen_by};
use crate::bodies::juggler::Forecasts;
use crate::engine::{AgentId, Framing, Look, Palette, Point, Scene, Sprite, Stream};

const DIVIDE: f32 = 12.0;
const SIZE: (i32, i32) = (20, 14);
/// Where the first juggler's hands are centred in each view, and the tiles to a metre.
const FRONT: (Point, f32) = (Point::new(6.0, 10.5), 8.0);
const ABOVE: (Point, f32) = (Point::new(16.0, 7.9), 4.0);
/// In metres from the middle of its hands.
const SHOULDER: Point = Point::new(0.16, 0.2);
const ELBOW: Point = Point::new(0.26, -0.12);
const HEAD_HEIGHT: f32 = 0.4;

/// A place as it is seen from behind the first juggler.
fn behind(across: f32, height: f32) -> Point {
    FRONT.0 + Point::new(across, -height) * FRONT.1
}

impl Juggling {
    /// Two jugglers need the view from above to take in more.
    fn above(&self, at: Point) -> Point {
        ABOVE.0 + Point::new(at.x * ABOVE.1, -at.y * if self.act.hands.len() > 1 { 3.0 } else { ABOVE.1 })
    }

    /// A place in each view that it falls within.
    fn views(&self, at: Point, height: f32) -> [Option<Point>; 2] {
        let within = |at: Point, left: f32, right: f32| {
            ((left..right).contains(&at.x) && (0.0..SIZE.1 as f32).contains(&at.y)).then_some(at)
        };
        [within(behind(at.x, height), 0.0, DIVIDE), within(self.above(at), DIVIDE, SIZE.0 as f32)]
    }

    fn put(&self, scene: &mut Scene, at: Point, height: f32, look: Look) {
        scene.sprites.extend(self.views(at, height).into_iter().flatten().map(|at| Sprite::new(at, look)));
    }

    /// A curve through places and their heights, in both views.
    fn trace(&self, scene: &mut Scene, flight: &[(Point, f32)], look: Look) {
        for view in 0..2 {
            scene.line(flight.iter().filter_map(|&(at, height)| self.views(at, height)[view]), look);
        }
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
            "Juggling {} {noun}, in gravity {} and wind {wind:.1}. {} caught, {} dropped.",
            params.balls, params.gravity, act.catches, act.dropped
        )
    }

    fn draw_bodies(&self, scene: &mut Scene) {
        scene.polygon(
            [behind(-SHOULDER.x, 0.26), behind(SHOULDER.x, 0.26), behind(0.12, -0.45), behind(-0.12, -0.45)],
            looks::BODY,
        );
        scene.disc(behind(0.0, HEAD_HEIGHT), 0.95, looks::HEAD);
        for (hand, side) in self.act.hands[0].iter().zip([-1.0, 1.0]) {
            let elbow = behind(side * ELBOW.x, ELBOW.y);
            scene.band([behind(side * SHOULDER.x, SHOULDER.y), elbow], 0.6, looks::BODY);
            scene.band([elbow, behind(hand.at.x, 0.0)], 0.6, looks::HEAD);
        }
        for (juggler, hands) in self.act.hands.iter().enumerate() {
            let head = self.head(juggler);
            scene.rectangle(head - Point::new(1.2, 0.5), Point::new(2.4, 1.0), looks::BODY);
            for hand in hands {
                let at = seen_by(juggler, hand.at);
                scene.band([head, self.above(at)], 0.5, looks::HEAD);
                if hand.holding.is_some() {
                    self.draw_prop(scene, at, 0.0);
                } else {
                    self.put(scene, at, 0.0, looks::HAND);
                }
            }
            scene.sprites.push(Sprite::of(AgentId(juggler), head, looks::JUGGLER));
        }
    }

    fn draw_prop(&self, scene: &mut Scene, at: Point, height: f32) {
        let turn = usize::from((height * 8.0) as u8) % looks::CLUB.len();
        self.put(scene, at, height, if self.params.clubs { looks::CLUB[turn] } else { looks::BALL });
        let Some(seen) = self.views(at, height)[0] else { return };
        if self.params.clubs {
            let along = Point::new(0.0, -0.9).turned(45.0 * turn as f32);
            scene.band([seen - along, seen + along], 0.5, looks::BALL_FILL);
        } else {
            scene.disc(seen, 0.55, looks::BALL_FILL);
        }
    }

    fn draw_flight(&self, scene: &mut Scene, mut ball: Ball) {
        let mut flight = vec![(ball.at, ball.height)];
        while ball.height > 0.0 || ball.rise > 0.0 {
            let landing = ball.advance(self.pull(), false, &mut Stream::new(0, 0));
            flight.push(landing.map_or((ball.at, ball.height), |at| (at, 0.0)));
            landing.into_iter().for_each(|at| self.put(scene, at, 0.0, looks::LANDING));
        }
        self.trace(scene, &flight, looks::PATH);
    }

    pub(super) fn draw(&self) -> Scene {
        let mut scene = Scene::new(SIZE.0, SIZE.1).framed(Framing::Picture, Palette::Sky);
        let height = SIZE.1 as f32;
        scene.rectangle(Point::new(DIVIDE, 0.0), Point::new(SIZE.0 as f32 - DIVIDE, height), looks::STAGE);
        scene.rectangle(Point::new(DIVIDE, 0.0), Point::new(0.5, height), looks::DIVIDER);
        scene.title(Point::new(FRONT.0.x, 0.3), "from behind", Palette::Paint);
        scene.title(Point::new(ABOVE.0.x, 0.3), "from above", Palette::Paint);
        let flying = |flight: Flight| self.act.flying.iter().filter(move |ball| ball.flight == flight);
        flying(Flight::InPlay).for_each(|&ball| self.draw_flight(&mut scene, ball));
        flying(Flight::Shown).for_each(|ball| self.put(&mut scene, ball.at, ball.height, looks::COACHS_BALL));
        self.draw_bodies(&mut scene);
        flying(Flight::InPlay).for_each(|ball| self.draw_prop(&mut scene, ball.at, ball.height));
        scene.caption = Some(self.caption());
        scene
    }

    /// What a juggler foresees, in each view.
    pub(super) fn draw_forecasts(&self, juggler: usize, Forecasts(forecasts): &Forecasts) -> Scene {
        let mut scene = Scene::default();
        for forecast in forecasts {
            let placed = |&[x, y, height]: &[f32; 3]| (seen_by(juggler, Point::new(x, y)), height);
            self.trace(&mut scene, &forecast.flight.iter().map(placed).collect::<Vec<_>>(), looks::FORECAST);
            for (at, look) in [(forecast.guess, looks::GUESS), (forecast.landing, looks::FORESEEN_LANDING)] {
                at.into_iter().for_each(|at| self.put(&mut scene, seen_by(juggler, at), 0.0, look));
            }
        }
        scene
    }
}
