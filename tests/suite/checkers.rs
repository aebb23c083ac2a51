//! `check_world` and `check_mind` pass what is sound, and name each mistake that is put in on purpose.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use animat::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    TooFewReadings,
    OutOfRange,
    TwinActions,
    NoSuchRole,
    NanReward,
    UndeclaredLook,
    OffTheMap,
    Panics,
    Unrepeatable,
    SharedState,
    ForgetfulSave,
    SavesNoParams,
    Silent,
    DrawsToExplain,
    LearnsWhenFrozen,
    HeedsRewardsWhenFrozen,
    FollowsNoProbe,
    ForeignAction,
}

params! {
    struct Settings {
        /// It has no effect, so that only the check of parameters can miss it.
        size: u32 = 3, 1..=3;
    }
}

/// Serves as a world and as a mind, with one mistake in it.
#[derive(Clone)]
struct Toy {
    mistake: Mistake,
    roles: Vec<Role>,
    count: u32,
    settings: Settings,
    shared: Arc<AtomicU32>,
}

const TOY: Kind = Kind::new("toy", 1);

impl Toy {
    fn new(mistake: Mistake, count: u32) -> Self {
        let actions =
            ["up", if mistake == Mistake::TwinActions { "up" } else { "down" }, "wait"].map(ActionSpec::new);
        let roles = vec![Role::new("toy", vec![Sense::number("count", 0.0, 6.0)], actions.into())];
        Self { mistake, roles, count, settings: Settings::default(), shared: Arc::default() }
    }

    fn restore(mistake: Mistake, saved: Payload) -> Result<Self, Error> {
        let (count, settings) = saved.parse()?;
        let fresh = Self::new(mistake, count);
        Ok(if mistake == Mistake::SavesNoParams { fresh } else { Self { settings, ..fresh } })
    }

    fn count_on(&mut self) {
        static EVERYWHERE: AtomicU32 = AtomicU32::new(0);
        self.count += match self.mistake {
            Mistake::Unrepeatable => EVERYWHERE.fetch_add(1, Ordering::Relaxed) / 300,
            Mistake::SharedState => self.shared.fetch_add(1, Ordering::Relaxed) / 300,
            _ => 1,
        };
        assert!(self.mistake != Mistake::Panics || self.count < 9, "nine is too many");
    }

    fn choice(&self) -> Choice {
        self.roles[0].choices().nth(self.count as usize % 3).unwrap()
    }
}

impl World for Toy {
    capabilities!(Drawing, Params(settings), Storage);

    fn roles(&self) -> &[Role] {
        &self.roles
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body::new("toy", usize::from(self.mistake == Mistake::NoSuchRole))]
    }

    fn position(&self, _agent: AgentId) -> Point {
        Tile::new(if self.mistake == Mistake::OffTheMap { 2 } else { 1 }, 0).into()
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        let count = if self.mistake == Mistake::OutOfRange { self.count } else { self.count % 7 };
        senses
            .readings
            .extend((self.mistake != Mistake::TooFewReadings).then_some(Reading::Number(count as f32)));
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<(), Error> {
        self.count_on();
        seats[0].outcome = Outcome::earning(if self.mistake == Mistake::NanReward { f32::NAN } else { 0.0 });
        Ok(())
    }
}

impl Drawing for Toy {
    fn looks(&self) -> Vec<Look> {
        vec![if self.mistake == Mistake::UndeclaredLook { Look::WALL } else { Look::FLOOR }]
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let mut scene = Scene::new(2, 2);
        scene.sprites.push(Sprite::of(focus, self.position(focus), Look::FLOOR));
        scene
    }

    fn tile(&self, _tile: Tile) -> Look {
        Look::FLOOR
    }
}

impl Mind for Toy {
    capabilities!(Params(settings), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let is_random = seat.stream.chance(0.5);
        let is_foreign = self.mistake == Mistake::ForeignAction;
        let foreign = || Simulation::load("maze4").unwrap().role("animat").unwrap().choice("nw").unwrap();
        seat.action.choose(if is_foreign {
            foreign()
        } else if is_random {
            Choice::default()
        } else {
            self.choice()
        });
        if let Some(why) = seat.why.as_mut().filter(|_| self.mistake != Mistake::Silent) {
            let remark = if self.mistake == Mistake::DrawsToExplain { seat.stream.below(9) } else { 0 };
            why.summary = format!("Counts, with remark {remark}.");
            if self.mistake == Mistake::FollowsNoProbe {
                why.pane("Count", Chart::history(&["count"]));
            }
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.mode != Mode::Frozen || self.mistake == Mistake::LearnsWhenFrozen {
            self.count_on();
        } else if self.mistake == Mistake::HeedsRewardsWhenFrozen {
            self.count += u32::from(seat.outcome.reward > 0.0);
        }
    }

    fn prefers(&self, _member: usize, _senses: &Senses) -> Option<Choice> {
        (self.mistake != Mistake::HeedsRewardsWhenFrozen).then(|| self.choice())
    }
}

impl Storage for Toy {
    fn store(&self) -> Result<Stored, Error> {
        TOY.store(&(if self.mistake == Mistake::ForgetfulSave { 1002 } else { self.count }, &self.settings))
    }
}

fn registry(of_world: Mistake, of_mind: Mistake) -> Registry {
    let mut registry = Registry::default();
    let world = WorldKind::new(TOY, move |spec, _| {
        Ok(Box::new(Toy { settings: spec.params()?, ..Toy::new(of_world, 0) }))
    });
    registry.add_world(world.restored_by(move |saved| Ok(Box::new(Toy::restore(of_world, saved)?))));
    let mind = MindKind::new(TOY, move |_| Ok(Box::new(Toy::new(of_mind, 0))));
    registry.add_mind(mind.restored_by(move |_, saved| Ok(Box::new(Toy::restore(of_mind, saved)?))));
    registry
        .add_file("toy", r#"(format: "animat-world", version: 1, kind: "toy", minds: {"toy": "idle"})"#)
        .unwrap();
    registry.add_file("toy", r#"(format: "animat-mind", version: 1, kind: "toy")"#).unwrap();
    registry
}

#[track_caller]
fn names(faults: &[Error], mistake: Mistake, words: &str) {
    assert!(faults.iter().any(|fault| fault.to_string().contains(words)), "{mistake:?}: {faults:?}");
}

const OF_BOTH: [(Mistake, &str); 5] = [
    (Mistake::Panics, "it panics: nine is too many"),
    (Mistake::Unrepeatable, "two runs from one seed differ"),
    (Mistake::SharedState, "a clone goes on otherwise"),
    (Mistake::ForgetfulSave, "a restored save goes on otherwise"),
    (Mistake::SavesNoParams, ".size`; store the parameters too"),
];

#[test]
fn each_mistake_in_a_world_is_named() {
    assert_eq!(check_world(&registry(Mistake::None, Mistake::None), "toy"), []);
    let own = [
        (Mistake::TooFewReadings, "has 1 senses, but the world gave 0"),
        (Mistake::OutOfRange, "at tick 7, the sense `count` reads Number(7.0)"),
        (Mistake::TwinActions, "two actions are called `up`"),
        (Mistake::NoSuchRole, "`toy` has role 1"),
        (Mistake::NanReward, "no finite reward"),
        (Mistake::UndeclaredLook, "the map shows `floor`"),
        (Mistake::OffTheMap, "`toy` is off the map, at 2, 0"),
    ];
    for (mistake, words) in own.into_iter().chain(OF_BOTH) {
        names(&check_world(&registry(mistake, Mistake::None), "toy"), mistake, words);
    }
}

#[test]
fn each_mistake_in_a_mind_is_named() {
    assert_eq!(check_mind(&registry(Mistake::None, Mistake::None), "toy", "toy"), []);
    let own = [
        (Mistake::Silent, "gives no explanation"),
        (Mistake::DrawsToExplain, "when it is explained"),
        (Mistake::LearnsWhenFrozen, "learns while frozen"),
        (Mistake::HeedsRewardsWhenFrozen, "learns while frozen"),
        (Mistake::FollowsNoProbe, "the pane `Count` follows an unknown probe `count`"),
        (Mistake::ForeignAction, "chose an action that `toy` lacks"),
    ];
    for (mistake, words) in own.into_iter().chain(OF_BOTH) {
        names(&check_mind(&registry(Mistake::None, mistake), "toy", "toy"), mistake, words);
    }
}

#[test]
fn a_built_in_world_of_each_kind_passes() {
    let worlds =
        "arena-trap beacons cafe city juggler-passing woods2 mux11 pacman pasture sailing timetable bakery";
    let faults = |world| {
        check_world(&Registry::default(), world).into_iter().map(move |fault| format!("{world}: {fault}"))
    };
    assert_eq!(worlds.split(' ').flat_map(faults).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_built_in_mind_of_each_kind_passes() {
    let places = [
        ("maze7", "random idle xcs zcsm acs2 q-learning chameleon le-hy sparse-rules version-space"),
        ("pasture", "fcm-dog strombom"),
        ("pacman", "autopilot ghost=fuzzy ghost=crisp-ghosts"),
        ("arena-trap", "fuzzy potential-field roadmap"),
        ("city", "rules citizen=citizen director=story"),
        ("cafe", "state-machines"),
        ("bakery", "novice tutor=tutor"),
        ("juggler", "juggler"),
        ("sailing", "helmsman"),
    ];
    let mut faults = Vec::new();
    for (world, minds) in places {
        for mind in minds.split(' ') {
            faults.extend(
                check_mind(&Registry::default(), mind, world).iter().map(|fault| format!("{mind}: {fault}")),
            );
        }
    }
    assert_eq!(faults, [""; 0]);
}
