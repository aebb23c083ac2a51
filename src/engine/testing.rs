//! A small world for tests, with all that the mazes lack: many agents in two roles, bodies that move
//! freely, numeric and absent senses, controls and sightings.

use super::*;

/// Chasers on a line ten tiles long, paid for stepping toward a beacon that is sometimes hidden.
#[derive(Clone)]
pub struct Line {
    roles: Vec<Role>,
    pub positions: Vec<f32>,
    /// Where the beacon is, relative to every chaser. Absent means that waiting pays.
    beacon: Option<f32>,
}

impl Line {
    pub fn role(name: &str) -> Role {
        let beacon =
            Sense { optional: true, ..Sense::new("beacon", SenseKind::Number { low: -5.0, high: 5.0 }) };
        let action = |(name, speed)| ActionSpec { controls: vec![speed], ..ActionSpec::new(name) };
        let actions = [("left", -0.5), ("wait", 0.0), ("right", 0.5)].map(action).into();
        Role::new(name, vec![beacon, Sense::flag("west")], actions)
            .with_controls(vec![Control::new("speed", -0.5, 0.5)])
    }

    /// A leader and `followers`, with one mind for each role.
    pub fn simulation(followers: usize, mind: impl Fn(&Role) -> Box<dyn Mind>) -> Simulation {
        let roles = vec![Self::role("leader"), Self::role("follower")];
        let groups = roles.iter().zip([0..1, 1..1 + followers]).filter(|(_, agents)| !agents.is_empty());
        let groups = groups.map(|(role, agents)| Group {
            name: "test".into(),
            source: "test".into(),
            agents,
            first_member: 0,
            mind: mind(role),
        });
        let groups = groups.collect();
        let world = Self { roles, positions: vec![5.0; 1 + followers], beacon: None };
        Simulation::new(Box::new(world), groups, Simulation::world_stream(0), 0).unwrap()
    }
}

impl World for Line {
    capabilities!(Drawing, Storage);

    fn roles(&self) -> &[Role] {
        &self.roles
    }

    fn bodies(&self) -> Vec<Body> {
        let followers = (1..self.positions.len()).map(|n| Body { name: format!("follower-{n}"), role: 1 });
        [Body { name: "leader".into(), role: 0 }].into_iter().chain(followers).collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        let west = f32::from(self.positions[agent.0] < 5.0);
        senses.readings.extend([self.beacon.map_or(Reading::Absent, Reading::Number), Reading::Number(west)]);
        if agent.0 > 0 {
            let values = [self.positions[0] - self.positions[agent.0]; 8];
            senses.sightings.push(Sighting { id: SightingId(0), kind: "leader", names: &["ahead"], values });
        }
    }

    fn position(&self, agent: AgentId) -> Point {
        Point { x: self.positions[agent.0], y: 0.5 }
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let right = self.beacon.map_or(1, |beacon| if beacon < 0.0 { 0 } else { 2 });
        for (position, seat) in self.positions.iter_mut().zip(seats) {
            let preset = self.roles[0].action(seat.action.choice).controls[0];
            *position = (*position + seat.action.controls.first().unwrap_or(&preset)).clamp(0.0, 9.5);
            seat.outcome = Outcome::ending(if seat.action.choice.index() == right { 1000.0 } else { 0.0 });
        }
        self.beacon = stream.chance(0.75).then(|| stream.unit() * 10.0 - 5.0);
        Ok(())
    }

    fn pace(&self) -> u32 {
        10
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
    }
}

impl Drawing for Line {
    fn looks(&self) -> Vec<Look> {
        vec![Look::AGENT]
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        let sprite = |agent| Sprite::of(agent, self.position(agent), Look::AGENT);
        let sprites = (0..self.positions.len()).map(AgentId).map(sprite).collect();
        Scene { width: 10, height: 1, sprites, ..Scene::default() }
    }
}

impl Storage for Line {
    fn store(&self) -> Result<Stored> {
        Kind::new("line", 1).store(&(&self.positions, self.beacon))
    }
}

/// Steers at a speed that depends on which member it serves.
#[derive(Clone)]
pub struct Drifter {
    pub role: Role,
    pub speed: f32,
}

impl Drifter {
    pub fn boxed(role: &Role) -> Box<dyn Mind> {
        Box::new(Self { role: role.clone(), speed: 0.125 })
    }
}

impl Mind for Drifter {
    capabilities!(Params);

    fn decide(&mut self, seat: &mut Seat) {
        seat.action.steer(&self.role, &[self.speed * (seat.member + 1) as f32]);
    }

    fn explores(&self, _episode: u64) -> bool {
        true
    }
}

impl Params for Drifter {
    fn list(&self) -> Vec<Param> {
        Vec::new()
    }

    fn set(&mut self, _name: &str, value: &str) -> Result<()> {
        self.speed = value.parse().map_err(Error::new)?;
        Ok(())
    }
}

/// Property tests draw the same few cases on every run.
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 128, rng_seed, failure_persistence: None, ..Default::default() }
}

/// A role whose senses are all flags, with two actions.
pub fn flags(count: usize) -> Role {
    let senses = (0..count).map(|index| Sense::new(format!("b{index}"), SenseKind::Flag)).collect();
    Role::new("flags", senses, ["zero", "one"].map(ActionSpec::new).into())
}

/// A seat that senses flags, given as `0` and `1`, and wants an explanation.
pub fn seat(flags: &str, mode: Mode) -> Seat {
    let mut seat = Seat { mode, why: Some(Box::default()), ..Seat::new(Simulation::world_stream(0)) };
    seat.senses.readings = flags.chars().map(|flag| Reading::Number(f32::from(flag == '1'))).collect();
    seat
}

/// One decision, by the mind or else imposed, and what the mind learns.
pub fn turn(
    mind: &mut dyn Mind,
    flags: &str,
    mode: Mode,
    imposed: Option<usize>,
    outcome: Outcome,
) -> (usize, Why) {
    let mut seat = seat(flags, mode);
    mind.decide(&mut seat);
    if let Some(choice) = imposed {
        seat.action = Choice::new(choice).into();
        seat.by = By::Human;
    }
    seat.outcome = outcome;
    mind.learn(&mut seat);
    (seat.action.choice.index(), *seat.why.unwrap())
}

/// Declares a test for each part of a long one, so that every core has some. Each calls `check` with the items
/// that are dealt to it.
macro_rules! in_parts {
    ($items:expr, $check:path, [$($name:ident),+]) => {
        const PARTS: &[&str] = &[$(stringify!($name)),+];

        $(#[test]
        fn $name() {
            let part = PARTS.iter().position(|part| *part == stringify!($name)).unwrap();
            $check($items.into_iter().skip(part).step_by(PARTS.len()).collect());
        })+
    };
}

pub(crate) use in_parts;

/// What tests ask of a mind that they know to have rules.
impl dyn Mind + '_ {
    pub(crate) fn rules(&self) -> Option<RuleTable> {
        self.as_rules().map(Rules::rules)
    }

    pub(crate) fn edit_rule(&mut self, rule: RuleId, edit: RuleEdit) -> Result<()> {
        self.as_rules_mut().unwrap().edit_rule(rule, edit)
    }
}

/// Steps a world with no minds, and begins any next episodes as a tick does.
pub fn step_world(world: &mut dyn World, seats: &mut [Seat], stream: &mut Stream) {
    world.step(seats, stream).unwrap();
    let ended: Vec<AgentId> =
        (0..seats.len()).filter(|&agent| seats[agent].outcome.done).map(AgentId).collect();
    if !ended.is_empty() {
        world.restart(&ended, stream).unwrap();
    }
}
