//! The patron behind the table, with each thing on the table or in hand, and what each limb is doing.

use super::{Cafe, Stage, Taker, looks};
use crate::engine::{AgentId, Framing, Palette, Point, Scene, Sprite, Tile};
use crate::objects::Fact;

/// The position that traces give the patron.
pub const HEAD: Tile = Tile::new(1, 0);

const WIDTH: f32 = 22.0;
const FACE: Point = Point::new(11.0, 1.9);
const TABLE_TOP: f32 = 7.5;
/// For the left side, as the screen shows it. The right is its mirror image.
const SHOULDER: Point = Point::new(-2.0, 2.3);
const HAND_AT_REST: Point = Point::new(-3.2, 5.3);
const HAND_HOLDING: Point = Point::new(-4.8, 2.8);
const HAND_AT_MOUTH: Point = Point::new(-1.7, 0.9);
/// The width and the height of the things, in turn: like a book, a cup and a cigarette.
const SIZES: [Point; 3] = [Point::new(2.6, 1.5), Point::new(1.2, 1.3), Point::new(1.8, 0.5)];

fn beside_face(offset: Point, hand: usize) -> Point {
    FACE + Point::new(if hand == 0 { offset.x } else { -offset.x }, offset.y)
}

impl Cafe {
    /// What has taken up a limb on this tick. A gesture that has just ended counts, unlike in `users`.
    fn shown_users(&self, limb: usize) -> Vec<Taker> {
        let takers = self.table.takers.iter().filter(|(_, taken)| *taken == limb).map(|(taker, _)| *taker);
        let has_ended = |taker: &Taker| matches!(*taker, Taker::Gesture(it) if self.sitting.gestures[it].0 == Stage::Done);
        self.users(limb).chain(takers.filter(has_ended)).collect()
    }

    fn object_of(&self, taker: Taker) -> Option<usize> {
        match taker {
            Taker::Gesture(gesture) => Some(self.table.objects.affordances[gesture].object),
            Taker::While(Fact::Is { object, .. }) => Some(object),
            Taker::While(_) => None,
        }
    }

    /// The things that the limbs of this name are busy with. A file need not have such a limb.
    fn busy_with(&self, limb: &str) -> Vec<usize> {
        let limb = self.table.setup.limbs.keys().position(|name| name == limb);
        limb.into_iter().flat_map(|limb| self.shown_users(limb)).filter_map(|it| self.object_of(it)).collect()
    }

    fn is_held(&self, object: usize) -> bool {
        let holds = |taker: Taker| matches!(taker, Taker::While(_)) && self.object_of(taker) == Some(object);
        (0..self.table.setup.limbs.len()).any(|limb| self.users(limb).any(holds))
    }

    fn place_on_table(&self, object: usize) -> Point {
        Point::new(WIDTH * (object as f32 + 0.5) / self.table.objects.list.len() as f32, TABLE_TOP)
    }

    fn in_words(&self, taker: Taker) -> (String, Palette) {
        let objects = &self.table.objects;
        match taker {
            Taker::Gesture(gesture) => {
                let (stage, spent) = self.sitting.gestures[gesture];
                let ticks = objects.affordances[gesture].ticks;
                let done = if stage == Stage::Done {
                    4
                } else {
                    usize::from(spent.min(ticks)) * 4 / usize::from(ticks)
                };
                (
                    format!("{} {}{}", objects.in_words(gesture), "▓".repeat(done), "·".repeat(4 - done)),
                    Palette::Highlight,
                )
            }
            Taker::While(Fact::Is { object, .. }) => {
                (format!("holds the {}", objects.list[object].name), Palette::Accent)
            }
            Taker::While(fact) => (objects.fact_in_words(fact), Palette::Accent),
        }
    }

    /// Returns where each thing is.
    fn draw_patron(&self, scene: &mut Scene) -> Vec<Point> {
        let count = self.table.objects.list.len();
        let mut places: Vec<Point> = (0..count)
            .map(|it| self.place_on_table(it) - Point::new(0.0, SIZES[it % SIZES.len()].y / 2.0))
            .collect();
        let mut in_hand = self.busy_with("hand");
        in_hand.sort_unstable();
        scene.rectangle(
            beside_face(SHOULDER, 0) - Point::new(0.0, 0.5),
            Point::new(-2.0 * SHOULDER.x, 4.0),
            looks::COAT,
        );
        scene.disc(FACE, 1.7, looks::SKIN);
        // A hand that is busy alone is the one nearer to its thing.
        let idle_hands = usize::from(matches!(in_hand[..], [only] if places[only].x > FACE.x));
        for hand in 0..2usize {
            let at = match hand.checked_sub(idle_hands).and_then(|index| in_hand.get(index)) {
                Some(&object) if self.is_held(object) => {
                    let is_at_mouth = self.busy_with("mouth").contains(&object);
                    places[object] =
                        beside_face(if is_at_mouth { HAND_AT_MOUTH } else { HAND_HOLDING }, hand);
                    places[object] + Point::new(0.0, 0.6)
                }
                Some(&object) => places[object],
                None => beside_face(HAND_AT_REST, hand),
            };
            scene.band([beside_face(SHOULDER, hand), at], 0.9, looks::COAT);
            scene.disc(at, 0.6, looks::SKIN);
        }
        scene.title(FACE - Point::new(0.0, 0.3), "o o", Palette::Ink);
        scene.sprites.push(Sprite::of(AgentId(0), FACE + Point::new(0.0, 3.2), looks::PATRON));
        places
    }

    fn draw_things(&self, scene: &mut Scene, places: &[Point]) {
        let table = &*self.table;
        scene.rectangle(Point::new(0.0, TABLE_TOP), Point::new(WIDTH, 0.8), looks::TABLE);
        for (index, (object, &at)) in table.objects.list.iter().zip(places).enumerate() {
            let size = SIZES[index % SIZES.len()];
            scene.rectangle(at - size * 0.5, size, looks::THINGS[index % looks::THINGS.len()]);
            let below = self.place_on_table(index) + Point::new(0.0, 1.5);
            let state = table.objects.state(index, self.sitting.states[index]);
            scene.title(
                below,
                format!("{} {state}", object.name),
                looks::THINGS[index % looks::THINGS.len()].surface.unwrap_or(Palette::Paint),
            );
            if let Some(appetite) =
                table.sating.iter().position(|&it| table.objects.affordances[it].object == index)
            {
                let left = self.sitting.cravings[appetite].servings;
                scene.title(
                    below + Point::new(0.0, 1.1),
                    format!("{} {left}", table.setup.appetites[appetite].supply),
                    Palette::Faint,
                );
            }
        }
        for object in self.busy_with("gaze") {
            scene.line([FACE + (places[object] - FACE).unit() * 1.7, places[object]], looks::GAZE);
        }
    }

    /// A row for each limb. Returns the row after the last.
    fn list_limbs(&self, scene: &mut Scene) -> f32 {
        const PITCH: f32 = 1.1;
        let mut row = TABLE_TOP + 3.8;
        for (limb, (name, &count)) in self.table.setup.limbs.iter().enumerate() {
            let mut users = self.shown_users(limb).into_iter();
            for _ in 0..count {
                let (text, palette) =
                    users.next().map_or(("free".into(), Palette::Faint), |it| self.in_words(it));
                scene.write(Point::new(2.0, row), format!("{name:6} {text}"), palette);
                row += PITCH;
            }
        }
        row - PITCH
    }

    pub(super) fn draw(&self) -> Scene {
        let mut scene = Scene::new(WIDTH as i32, 0).framed(Framing::Picture, Palette::Floor);
        let places = self.draw_patron(&mut scene);
        self.draw_things(&mut scene, &places);
        scene.height = self.list_limbs(&mut scene).ceil() as i32;
        let failed = self.sitting.gestures.iter().position(|(stage, _)| *stage == Stage::Failed);
        scene.caption = Some(failed.map_or("A patron at a cafe table.".to_owned(), |it| {
            format!("The patron cannot {} just now.", self.table.objects.in_words(it))
        }));
        scene
    }
}
