//! A juggler's body, and what it sees, in its own terms.

use super::flight::{Ball, Flight};
use super::{APART, Juggling, REACH, facing, seen_by};
use crate::engine::{ActionSpec, Compass, Control, Reading, Role, Sense, SenseKind, Senses, SightingKind};

const MOTION: [&str; 6] = ["x", "y", "z", "speed.x", "speed.y", "speed.z"];
/// `shown` is 1 for one of the coach's, which is not to be caught.
const BALL: SightingKind =
    SightingKind { name: "ball", attributes: &["x", "y", "z", "speed.x", "speed.y", "speed.z", "shown"] };
const FURTHEST: f32 = 10.0;

pub fn role() -> Role {
    let hand = |side: &str| {
        let along = [("x", REACH.x), ("y", REACH.y)]
            .map(|(axis, reach)| Sense::number(format!("{side}.{axis}"), -reach, reach));
        along.into_iter().chain([Sense::new(format!("{side}.holds"), SenseKind::Flag).high_level()])
    };
    let lowest = MOTION.map(|name| Sense::number(format!("lowest.{name}"), -FURTHEST, FURTHEST));
    let others = [Sense::number("partner", 0.0, FURTHEST)]
        .into_iter()
        .chain(lowest)
        .map(|sense| Sense { optional: true, ..sense });
    let control = |name: &str| match name.ends_with("throw") {
        true => Control { name: name.into(), low: 0.0, high: 1.0 },
        false => Control { name: name.into(), low: -10.0, high: 10.0 },
    };
    let controls = ["left.x", "left.y", "left.throw", "right.x", "right.y", "right.throw", "aim.x", "aim.y"]
        .map(control)
        .into();
    let preset = |action: ActionSpec, set: &[(usize, f32)]| {
        let controls =
            (0..8).map(|control| set.iter().find(|it| it.0 == control).map_or(0.0, |it| it.1)).collect();
        ActionSpec { controls, ..action }
    };
    let single = [
        ("throw-left", 2, 1.0),
        ("throw-right", 5, 1.0),
        ("left-out", 0, -1.0),
        ("left-in", 0, 1.0),
        ("right-in", 3, -1.0),
        ("right-out", 3, 1.0),
    ];
    let both = Compass::STRAIGHT.map(|way| {
        preset(
            ActionSpec::toward(way),
            &[(0, way.unit().x), (1, -way.unit().y), (3, way.unit().x), (4, -way.unit().y)],
        )
    });
    let actions = [preset(ActionSpec::new("wait"), &[])]
        .into_iter()
        .chain(single.map(|(name, it, value)| preset(ActionSpec::new(name), &[(it, value)])))
        .chain(both);
    Role {
        controls,
        sees: &[BALL],
        ..Role::new("juggler", hand("left").chain(hand("right")).chain(others).collect(), actions.collect())
    }
}

impl Juggling {
    /// The lowest of the falling balls on its side is a plain sense too, for minds that take no sightings.
    pub(super) fn perceive(&self, juggler: usize, senses: &mut Senses) {
        let hands = self.act.hands[juggler]
            .iter()
            .flat_map(|hand| [hand.at.x, hand.at.y, hand.holding.is_some().into()]);
        senses.readings.extend(hands.map(Reading::Number));
        senses.readings.push(if self.act.hands.len() > 1 { Reading::Number(APART) } else { Reading::Absent });
        let motion = |ball: &Ball| {
            let (at, across) = (seen_by(juggler, ball.at), facing(juggler, ball.across));
            [at.x, at.y, ball.height, across.x, across.y, ball.rise, (ball.flight == Flight::Shown).into()]
        };
        let falling = self
            .act
            .flying
            .iter()
            .map(motion)
            .filter(|it| it[1] < APART / 2.0 && it[2] > 0.0 && it[5] < 0.0 && it[6] == 0.0);
        let lowest = falling.min_by(|a, b| a[2].total_cmp(&b[2]));
        senses.readings.extend((0..MOTION.len()).map(|it| {
            lowest.map_or(Reading::Absent, |ball| Reading::Number(ball[it].clamp(-FURTHEST, FURTHEST)))
        }));
        senses.sightings.extend(self.act.flying.iter().map(|ball| BALL.seen(ball.number, motion(ball))));
    }
}
