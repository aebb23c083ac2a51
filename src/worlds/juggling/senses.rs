//! A juggler's body, and what it sees, in its own terms.

use super::flight::{Ball, Flight};
use super::{APART, Juggling, facing, seen_by};
use crate::bodies::Seen;
use crate::bodies::juggler::{BallSeen, FURTHEST, HandMove, HandSenses, Moves, Partner, SIDES};
use crate::engine::{ActionSpec, Compass, Control, Point, Reading, Role, Sense, Senses};

const MOTION: [&str; 6] = ["x", "y", "z", "speed.x", "speed.y", "speed.z"];

fn actions() -> Vec<ActionSpec> {
    let preset = |action: ActionSpec, left: HandMove, right: HandMove| ActionSpec {
        controls: Moves { hands: [left, right], ..Moves::default() }.values().into(),
        ..action
    };
    let still = HandMove::default();
    let throw = HandMove { throws: true, ..still };
    let going = |x: f32, y: f32| HandMove { velocity: Point::new(x, y), ..still };
    let single = [
        ("wait", still, still),
        ("throw-left", throw, still),
        ("throw-right", still, throw),
        ("left-out", going(-1.0, 0.0), still),
        ("left-in", going(1.0, 0.0), still),
        ("right-in", still, going(-1.0, 0.0)),
        ("right-out", still, going(1.0, 0.0)),
    ];
    let both = Compass::STRAIGHT.map(|way| {
        let hand = going(way.unit().x, -way.unit().y);
        preset(ActionSpec::toward(way), hand, hand)
    });
    single
        .into_iter()
        .map(|(name, left, right)| preset(ActionSpec::new(name), left, right))
        .chain(both)
        .collect()
}

pub fn role() -> Role {
    let lowest = MOTION.map(|name| Sense::number(format!("lowest.{name}"), -FURTHEST, FURTHEST).or_absent());
    let senses = SIDES.into_iter().flat_map(HandSenses::senses).chain(Partner::senses()).chain(lowest);
    let control = |name: &str| match name.ends_with("throw") {
        true => Control::new(name, 0.0, 1.0),
        false => Control::new(name, -FURTHEST, FURTHEST),
    };
    let role = Role::new("juggler", senses.collect(), actions());
    role.with_controls(Moves::CONTROLS.map(control).into()).seeing(&[BallSeen::KIND])
}

impl Juggling {
    /// The lowest of the falling balls on its side is a plain sense too, for minds that take no sightings.
    pub(super) fn perceive(&self, juggler: usize, senses: &mut Senses) {
        for hand in self.act.hands[juggler] {
            HandSenses { x: hand.at.x, y: hand.at.y, holds: hand.holding.is_some() }.write(senses);
        }
        Partner { distance: (self.act.hands.len() > 1).then_some(APART) }.write(senses);
        let view = |ball: &Ball| {
            let at = seen_by(juggler, ball.at);
            let across = facing(juggler, ball.across);
            BallSeen {
                x: at.x,
                y: at.y,
                z: ball.height,
                speed_x: across.x,
                speed_y: across.y,
                speed_z: ball.rise,
                is_shown: ball.flight == Flight::Shown,
            }
        };
        let is_falling =
            |ball: &BallSeen| ball.y < APART / 2.0 && ball.z > 0.0 && ball.speed_z < 0.0 && !ball.is_shown;
        let lowest = self.act.flying.iter().map(view).filter(is_falling).min_by(|a, b| a.z.total_cmp(&b.z));
        senses.readings.extend(lowest.map_or([Reading::Absent; MOTION.len()], |ball| {
            let motion = [ball.x, ball.y, ball.z, ball.speed_x, ball.speed_y, ball.speed_z];
            motion.map(|value| Reading::Number(value.clamp(-FURTHEST, FURTHEST)))
        }));
        senses.sightings.extend(self.act.flying.iter().map(|ball| view(ball).seen(ball.number)));
    }
}
