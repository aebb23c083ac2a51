//! A real room on its own thread, which stays paused so that each test steps it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::attending::MOST_IDLE;
use super::state::Pace;
use super::*;
use crate::catalog::{Options, Registry};
use crate::debug::{Driving, Occasion, Order, Request, Tone, Update, Vantage, View};
use crate::engine::{AgentId, Place, Result, Setting, Simulation, Tile};
use crate::questions::{Destination, Destinations, IsAbsent, Visiting};
use crate::store::Home;

const OWNER: u32 = 1000;
const GUEST: u32 = 1001;
const OTHER_GUEST: u32 = 1002;

pub struct Served {
    pub room: RoomHandle,
    pub folder: Arc<TempDir>,
}

impl Served {
    fn open_in(folder: Arc<TempDir>, world: &str, settings: &[&str], budget: usize) -> Result<Self> {
        let settings = settings.iter().map(|text| Setting::parse(text, Place::Unknown).unwrap()).collect();
        let plan = Plan {
            name: "town".into(),
            registry: Registry::default(),
            home: Home(folder.path().join("home")),
            folder: folder.path().to_owned(),
            world: Some(world.into()),
            options: Options { settings, ..Options::default() },
            speed: None,
            starts_paused: false,
            budget,
            owner: OWNER,
        };
        let (mut room, _) = plan.open()?;
        room.set_pace(Pace { is_paused: true, ..room.state.ledger.pace })?;
        Ok(Self { room: RoomHandle::spawn(room, Result::unwrap)?, folder })
    }

    pub fn open(world: &str, settings: &[&str]) -> Self {
        Self::open_in(Arc::new(TempDir::new().unwrap()), world, settings, 64 << 20).unwrap()
    }

    pub fn city() -> Self {
        Self::open("city", &["world.players=5"])
    }

    /// A host of the files as they are at this moment, which is all that a killed one leaves.
    fn after_a_kill(&self, world: &str) -> Self {
        let folder = TempDir::new().unwrap();
        for path in files(self.folder.path()) {
            std::fs::copy(&path, folder.path().join(path.file_name().unwrap())).unwrap();
        }
        Self::open_in(Arc::new(folder), world, &[], 64 << 20).unwrap()
    }

    fn arrive(&self, uid: u32, player: Option<&str>, agent: Option<&str>) -> Result<Visit> {
        let part = player.map_or(Part::Watcher, |name| Part::Player(name.to_owned().try_into().unwrap()));
        let account = Account { uid, name: format!("account-{uid}") };
        Visit::begin(&self.room, Arrival { account, part, agent: agent.map(String::from) }, || {})
    }

    pub fn owner(&self, player: &str) -> Visit {
        self.arrive(OWNER, Some(player), None).unwrap()
    }

    pub fn guest(&self, player: &str) -> Visit {
        self.arrive(GUEST, Some(player), None).unwrap()
    }

    pub fn run(&self, ticks: u64) {
        let run = move |room: &mut Room| {
            room.step(ticks);
            room.links.all.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| room.show(id));
            Ok(())
        };
        self.room.call(run).unwrap();
    }

    pub fn sim(&self) -> Simulation {
        self.room.call(|room| Ok(room.state.timeline.now().sim.clone())).unwrap()
    }

    fn hash(&self) -> String {
        self.sim().state_hash().unwrap()
    }

    fn status(&self) -> Status {
        self.room.call(|room| Ok(room.status())).unwrap()
    }
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn settle(visit: &mut Visit) -> Update {
    visit.work();
    while visit.next_due().is_some() {
        visit.work();
    }
    visit.update()
}

fn view(visit: &mut Visit) -> Arc<View> {
    settle(visit).view.unwrap()
}

/// The text of the refusal, if it is refused.
fn refusal(visit: &mut Visit, order: Order) -> Option<String> {
    settle(visit);
    visit.obey(order);
    settle(visit).notice.filter(|notice| notice.tone == Tone::Trouble).map(|notice| notice.text)
}

#[track_caller]
fn ask(visit: &mut Visit, request: Request) {
    assert_eq!(refusal(visit, Order::Ask(request)), None);
}

#[track_caller]
fn is_refused(visit: &mut Visit, request: Request, cause: &str) {
    let said = refusal(visit, Order::Ask(request.clone())).unwrap_or_default();
    assert!(said.contains(cause), "{request:?} got `{said}`");
}

fn press(visit: &mut Visit, action: &str) {
    let view = view(visit);
    ask(visit, Request::Drive(view.sim.role(view.focus).choice(action).unwrap().into()));
}

fn vantage(visit: &mut Visit) -> Vantage {
    view(visit).shared.as_ref().unwrap().vantage
}

/// Drives to a destination, and stays there for some ticks.
fn go_and_stay(served: &Served, visit: &mut Visit, to: &Destination, stay: u64) {
    let agent = view(visit).focus;
    let trip =
        served.sim().world().ask(&Destinations(agent)).unwrap().into_iter().find(|trip| trip.to == *to);
    ask(visit, Request::Drive(trip.unwrap().action));
    served.run(1);
    while served.sim().world().ask(&Visiting(agent)).unwrap().at.as_ref() != Some(to) {
        assert!(served.status().tick < 20_000);
        served.run(1);
    }
    served.run(stay);
}

fn place(name: &str) -> Destination {
    Destination::Place(name.into())
}

#[test]
fn each_player_has_one_avatar_which_is_in_the_city_only_from_their_first_visit() {
    let served = Served::city();
    let is_absent = |agent| served.sim().world().ask(&IsAbsent(agent)).unwrap();
    let first = served.sim().agent("player-1").unwrap();
    assert!(is_absent(first));
    drop(served.guest("Ada"));
    assert!(!is_absent(first) && is_absent(AgentId(first.0 + 1)));
    assert_eq!(view(&mut served.guest("ada")).name(first), "Ada");
    assert_eq!(served.status().players.len(), 1);

    let error = |uid, name| served.arrive(uid, Some(name), None).err().unwrap().to_string();
    assert_eq!(error(OTHER_GUEST, "ADA"), "the player `ADA` belongs to the account `account-1001`");
    assert!(error(OWNER, "a\u{200b}da").contains("belongs to"));
    assert!(error(GUEST, "bank").contains("a name in this world"));
    drop([served.guest("../../x"), served.guest("c")]);
    assert!(error(GUEST, "d").contains("an account can have 3 players"));
    drop([served.owner("e"), served.owner("f")]);
    assert!(error(OWNER, "g").contains("every agent has a player"));
}

#[test]
fn two_drivers_move_on_one_tick_and_leaving_hands_over_on_the_next() {
    let served = Served::city();
    let mut visits = [served.owner("ada"), served.guest("bo")];
    for (visit, action) in visits.iter_mut().zip(["stop", "run"]) {
        ask(visit, Request::TakeOver);
        press(visit, action);
    }
    served.run(3);
    let [mut ada, mut bo] = visits;
    assert!(view(&mut ada).shown.sentence().starts_with("You chose stop"));
    let bos = view(&mut bo).focus;
    ask(&mut ada, Request::Focus(bos));
    assert_eq!(view(&mut ada).driving, Driving::SomeoneElse);
    assert!(view(&mut ada).shown.sentence().starts_with("bo chose run"));
    is_refused(&mut ada, Request::TakeOver, "is bo's");

    drop(bo);
    served.run(1);
    let players = served.status().players;
    assert!(players.iter().all(|player| !player.driven && player.examples == 3), "{players:?}");
}

#[test]
fn a_driver_who_falls_silent_stops_teaching() {
    let served = Served::city();
    let mut ada = served.owner("ada");
    ask(&mut ada, Request::TakeOver);
    press(&mut ada, "walk");
    let moves = |after: Duration| {
        served
            .room
            .call(move |room| Ok(room.links.moves(room.state.timeline.now(), Instant::now() + after).len()))
    };
    assert_eq!((moves(Duration::ZERO), moves(2 * MOST_IDLE), moves(Duration::ZERO)), (Ok(1), Ok(0), Ok(0)));
}

#[test]
fn in_a_world_without_avatars_players_take_free_agents() {
    let served = Served::open("pacman", &[]);
    let names = served.sim().bodies().iter().map(|body| body.name.clone()).collect::<Vec<_>>();
    let _ada = served.owner("ada");
    assert!(served.arrive(GUEST, Some("bo"), Some("pacman")).is_err());
    let mut bo = served.arrive(GUEST, Some("bo"), Some(&names[2])).unwrap();
    let agents = || served.status().players.into_iter().map(|player| player.agent).collect::<Vec<_>>();
    assert_eq!(agents(), ["pacman", &names[2]]);
    ask(&mut bo, Request::Focus(AgentId(1)));
    ask(&mut bo, Request::TakeOver);
    assert_eq!(agents(), ["pacman", &names[1]]);

    // What a player did with an agent is not put down to the next who has it.
    let way = view(&mut bo).sim.role(AgentId(1)).actions[0].name.clone();
    press(&mut bo, &way);
    served.run(3);
    ask(&mut bo, Request::Focus(AgentId(2)));
    ask(&mut bo, Request::TakeOver);
    served.run(3);
    let mut cy = served.arrive(OTHER_GUEST, Some("cy"), Some(&names[1])).unwrap();
    ask(&mut cy, Request::Goto(2));
    assert!(view(&mut cy).shown.sentence().starts_with("An earlier player chose"));
}

#[test]
fn looking_back_is_private_and_acting_there_forks_a_copy() {
    let [served, twin] = [Served::city(), Served::city()];
    let run_both = |ticks| [&served, &twin].iter().for_each(|it| it.run(ticks));
    let mut visits = [served.guest("bo"), twin.guest("bo")];
    for visit in &mut visits {
        ask(visit, Request::TakeOver);
        press(visit, "run");
    }
    run_both(29);
    let at_29 = served.hash();
    run_both(1);
    let [bo, other] = &mut visits;
    ask(other, Request::TakeOver);
    ask(bo, Request::StepBack);
    assert_eq!((vantage(bo), view(bo).sim.state_hash().unwrap()), (Vantage::Past, at_29));

    // What has happened since is shown as it really was.
    run_both(20);
    let at_50 = served.hash();
    run_both(20);
    ask(bo, Request::Goto(50));
    assert_eq!((vantage(bo), view(bo).sim.state_hash().unwrap()), (Vantage::Past, at_50));

    ask(bo, Request::Set("world.walk_ticks=50".into()));
    ask(bo, Request::TakeOver);
    press(bo, "stop");
    ask(bo, Request::Goto(500));
    assert_eq!((vantage(bo), view(bo).sim.tick()), (Vantage::Fork, 500));
    bo.obey(Order::Live);
    assert_eq!((vantage(bo), view(bo).sim.state_hash().unwrap()), (Vantage::Live, twin.hash()));

    ask(bo, Request::StepBack);
    ask(bo, Request::TakeOver);
    ask(bo, Request::Goto(9000));
    assert_eq!((vantage(bo), view(bo).sim.tick()), (Vantage::Live, 70));
    assert!(!served.folder.path().join("home").exists(), "a copy has written a file");
}

#[test]
fn a_guest_changes_nothing_but_their_own_avatar_and_touches_no_file() {
    let served = Served::city();
    let mut bo = served.guest("bo");
    let mut watcher = served.arrive(OWNER, None, None).unwrap();
    let _ada = served.owner("ada");
    served.run(5);
    let before = (served.hash(), files(served.folder.path()));
    let path = served.folder.path().join("it.ron").display().to_string();
    let with_files = [
        Request::Save(path.clone()),
        Request::Export(path.clone()),
        Request::Mind(path.clone()),
        Request::Rebuild(path.clone().into()),
        Request::Reload,
    ];
    for visit in [&mut bo, &mut watcher] {
        for request in [
            Request::RunOrPause,
            Request::Step,
            Request::Faster,
            Request::Set("world.walk_ticks=50".into()),
            Request::Paint(Tile::new(3, 8), "low wall".into()),
            Request::Freeze(true),
            Request::Direct("citizen-1 visit-bank".into()),
        ] {
            is_refused(visit, request, "only");
        }
        for _in_the_present_and_then_the_past in 0..2 {
            with_files.iter().for_each(|request| is_refused(visit, request.clone(), "can use its files"));
            for order in [
                Order::Draft("world".into()),
                Order::Open(path.clone()),
                Order::Close,
                Order::Release("ada".into()),
            ] {
                assert!(refusal(visit, order).is_some());
            }
            ask(visit, Request::StepBack);
        }
    }
    assert!(served.status().paused);
    assert_eq!((served.hash(), files(served.folder.path())), before);
}

#[test]
fn the_owner_edits_for_everyone_and_a_released_avatar_forgets() {
    let served = Served::city();
    let mut ada = served.owner("ada");
    let mut bo = served.guest("bo");
    ask(&mut bo, Request::TakeOver);
    press(&mut bo, "walk");
    ask(&mut ada, Request::Set("world.walk_ticks=50".into()));
    ask(&mut ada, Request::Step);
    served.run(4);
    let seen = view(&mut bo);
    assert!(seen.sim.world().params().iter().any(|it| (&*it.name, &*it.value) == ("walk_ticks", "50")));
    assert_eq!((seen.sim.tick(), seen.sim.mind(seen.focus).metric("examples")), (5, Some(5.0)));

    assert_eq!(refusal(&mut ada, Order::Release("bo".into())), None);
    bo.work();
    assert!(bo.farewell().unwrap().contains("released"));
    assert_eq!(served.sim().mind(seen.focus).metric("examples"), Some(0.0));
    assert_eq!(served.sim().world().ask(&IsAbsent(seen.focus)), Some(true));
    let restored = served.after_a_kill("city");
    assert_eq!((restored.hash(), restored.status().players.len()), (served.hash(), 1));
}

#[test]
fn an_avatar_repeats_its_players_round_and_the_diary_leads_to_each_moment() {
    let served = Served::open("city", &["world.players=2", "world.vehicles=0", "player.curiosity=0"]);
    let bos = view(&mut served.guest("bo")).focus;
    let mut ada = served.owner("ada");
    let own = view(&mut ada).focus;
    ask(&mut ada, Request::TakeOver);
    press(&mut ada, "walk");
    for _ in 0..2 {
        for (to, stay) in [(place("shop"), 7), (place("kiosk"), 40), (Destination::Company(bos), 10)] {
            go_and_stay(&served, &mut ada, &to, stay);
        }
    }
    drop(ada);
    served.run(4000);

    let mut ada = served.owner("ada");
    let back = settle(&mut ada);
    let greeting = back.notice.unwrap().text;
    assert!(greeting.contains("4000 ticks") && greeting.contains("met bo ("), "{greeting}");
    let diary = Arc::clone(&back.view.unwrap().shared.as_ref().unwrap().diary);
    let visits: Vec<_> = diary.entries.iter().filter(|entry| entry.occasion == Occasion::Visit).collect();
    assert!(
        visits.len() >= 6 && visits.iter().all(|it| ["Went to shop", "Went to kiosk"].contains(&&*it.text))
    );
    assert!(diary.entries.iter().any(|entry| entry.text == "Sought out bo"));

    let kiosk = visits.iter().find(|entry| entry.text.ends_with("kiosk")).unwrap().tick;
    let mut at = |tick| {
        ask(&mut ada, Request::Goto(tick));
        view(&mut ada).sim.world().ask(&Visiting(own)).unwrap().at
    };
    let there = Some(place("kiosk"));
    assert_eq!(
        [at(kiosk - 1), at(kiosk), at(kiosk + 40), at(kiosk + 41)],
        [None, there.clone(), there, None]
    );
    let sentence = view(&mut ada).shown.sentence();
    assert!(sentence.starts_with("Sets out for") && !sentence.contains("player-"), "{sentence}");
}

#[test]
fn naming_the_place_that_the_avatar_is_bound_for_counts_once_and_turning_back_does_not_count() {
    let served = Served::city();
    let mut ada = served.owner("ada");
    let own = view(&mut ada).focus;
    let outings = || served.sim().mind(own).metric("outings");
    assert_eq!(served.sim().world().scene(own).caption.unwrap(), "On the way to machine.");
    ask(&mut ada, Request::TakeOver);
    for place in ["go-machine", "go-shop"] {
        press(&mut ada, place);
        served.run(5);
        assert_eq!(outings(), Some(1.0));
    }
}

#[test]
fn the_journal_brings_back_the_very_state_and_a_damaged_one_all_before_the_damage() {
    let served = Served::city();
    let mut ada = served.owner("ada");
    drop(served.guest("bo"));
    ask(&mut ada, Request::TakeOver);
    go_and_stay(&served, &mut ada, &place("shop"), 5);
    ask(&mut ada, Request::Set("world.walk_ticks=20".into()));
    ask(&mut ada, Request::TakeOver);
    served.run(300);
    let restored = served.after_a_kill("city");
    assert_eq!(restored.hash(), served.hash());
    let players = |served: &Served| {
        served.status().players.into_iter().map(|it| (it.name, it.examples)).collect::<Vec<_>>()
    };
    assert_eq!(players(&restored), players(&served));
    assert!(players(&served)[0].1 > 0 && restored.status().players.iter().all(|player| !player.attached));

    let whole = served.hash();
    served.run(10);
    let journal = served.folder.path().join("journal-1");
    let text = std::fs::read_to_string(&journal).unwrap();
    std::fs::write(&journal, &text[..text.len() - 4]).unwrap();
    assert_eq!(served.after_a_kill("city").hash(), whole);
}

#[test]
fn a_stopped_world_goes_on_with_its_history_and_only_as_the_same_world() {
    let served = Served::city();
    drop(served.guest("bo"));
    served.run(20);
    let early = served.hash();
    served.run(200);
    let last = served.hash();
    served.room.call(Room::close).unwrap();
    let reopen = |world| Served::open_in(Arc::clone(&served.folder), world, &[], 64 << 20);
    assert!(reopen("pasture").err().unwrap().to_string().contains("began as `city`"));
    let again = reopen("city").unwrap();
    assert_eq!(again.hash(), last);
    let mut bo = again.guest("bo");
    ask(&mut bo, Request::Goto(20));
    assert_eq!(view(&mut bo).sim.state_hash().unwrap(), early);
}

#[test]
fn rules_take_effect_after_a_set_time_whoever_makes_them_and_through_a_save() {
    let served = Served::open("city", &["world.players=1", "world.vehicles=0", "player.fit_rate=10"]);
    let mut ada = served.owner("ada");
    let own = view(&mut ada).focus;
    ask(&mut ada, Request::TakeOver);
    press(&mut ada, "walk");
    served.run(10);
    press(&mut ada, "stop");
    served.run(190);
    drop(ada);
    served.run(1);
    served.room.call(Room::save).unwrap();
    let saved = std::fs::read_to_string(served.folder.path().join("world.ron")).unwrap();
    assert!(saved.contains("pending: Some(("), "no rules were pending");
    let restored = served.after_a_kill("city");
    let rules = |served: &Served| format!("{:?}", served.sim().mind(own).as_rules().unwrap().rules().rows);
    let before = rules(&served);
    [&served, &restored].iter().for_each(|it| it.run(45));
    assert_ne!(rules(&served), before);
    assert_eq!(restored.hash(), served.hash());
}

/// The memory that the process holds, in kB, where the system tells.
fn resident() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()
}

/// A week is 3,024,000 ticks. `WEEK=1 cargo test a_long_run` runs them all, and also watches the memory of the process,
/// which other tests would disturb.
#[test]
fn a_long_run_keeps_to_its_memory_and_its_disk() {
    const BUDGET: usize = 2 << 20;
    let is_whole = std::env::var_os("WEEK").is_some();
    let day = if is_whole { 432_000 } else { 12_000 };
    let folder = Arc::new(TempDir::new().unwrap());
    let settings = ["world.players=3", "player.memory=256", "player.outings=20"];
    let served = Served::open_in(folder, "city-empty", &settings, BUDGET).unwrap();
    drop([served.guest("bo"), served.guest("cy")]);
    let mut sizes = Vec::new();
    let mut memory = Vec::new();
    for _ in 0..7 {
        let mut ada = served.owner("ada");
        ask(&mut ada, Request::TakeOver);
        for round in 0..day / 400 {
            press(&mut ada, ["go-door-a", "go-door-c", "go-door-f"][round as usize % 3]);
            served.run(200);
        }
        drop(ada);
        served.run(day / 2);
        let history = served.room.call(|room| Ok(room.state.timeline.bytes())).unwrap();
        assert!(history <= BUDGET, "history takes {history} bytes");
        memory.extend(resident().filter(|_| is_whole));
        served.room.call(Room::save).unwrap();
        sizes
            .push(files(served.folder.path()).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>());
    }
    let origin = served.room.call(|room| Ok(room.state.timeline.origin())).unwrap();
    assert!(origin > 0, "the run was too short to fill the history");
    assert!(sizes[6] < sizes[4] * 11 / 10, "the files grow: {sizes:?}");
    println!("each day's files, in bytes: {sizes:?}; and memory, in kB: {memory:?}");
    assert!(memory.is_empty() || memory[6] < memory[1] * 12 / 10, "the memory grows: {memory:?}");
}
