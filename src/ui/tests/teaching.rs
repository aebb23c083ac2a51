use super::Desk;
use crate::engine::{By, Mode};

/// From 3:6 in Maze4 to the food, by a longer way than the best.
const DETOUR: &str = "y up right right right up u up";

/// The next decisions, which must be the mind's own and not exploring.
fn watch(desk: &mut Desk, ticks: usize) -> String {
    let name = |_| {
        let view = desk.keys(".").view();
        let made = view.sim.decision(view.sim.subject()).unwrap();
        assert_eq!((made.by, made.mode), (By::Mind, Mode::Exploit));
        made.action_name().to_owned()
    };
    (0..ticks).map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_newcomer_picks_a_maze_shows_a_route_and_sees_it_taken() {
    let mut desk = Desk::at_start();
    desk.shows("▶ maze4").keys("enter").shows("tick 0");
    desk.keys("t")
        .shows("YOU DRIVE")
        .keys(DETOUR)
        .shows("episode 1")
        .keys("t")
        .shows("r to where you began")
        .keys("r");
    assert_eq!(watch(&mut desk, 8), "nw n e e e n ne n");
    assert_eq!(desk.recorded(), "nw n e e e n ne n");
    desk.shows("as it was shown here").shows("episode 2");
}

#[test]
fn a_trained_animat_takes_a_detour_when_shown_and_later_outgrows_it() {
    let mut desk = Desk::open("maze4");
    desk.command("break tick > 60000 and x == 3 and y == 6")
        .keys("> T")
        .command("unbreak 1")
        .keys(DETOUR)
        .keys("t r");
    assert_eq!(watch(&mut desk, 8), "nw n e e e n ne n");
    desk.command("goto 90000").keys("r");
    watch(&mut desk, 5);
    desk.shows("reward 1000");
}

#[test]
fn driving_without_teaching_leaves_the_mind_alone() {
    let mut desk = Desk::open("maze4");
    desk.command("teach off").keys("t").shows("not teaching").keys(DETOUR);
    assert_eq!(desk.view().sim.metric("rules"), Some(0.0));
}

#[test]
fn in_real_time_the_last_key_is_latched_and_counts_as_the_drivers() {
    let mut desk = Desk::open("maze4");
    desk.keys("t space");
    assert_eq!(desk.tick(), 0, "it waits for a first key");
    desk.keys("down");
    while desk.tick() < 3 {
        desk.settle();
    }
    desk.keys("space");
    assert_eq!(desk.recorded(), vec!["s"; desk.tick() as usize].join(" "));
}

#[test]
fn enter_repeats_a_move_until_something_new_is_sensed() {
    let mut desk = Desk::at_start();
    let path = desk.folder.path().join("corridor.txt");
    std::fs::write(&path, format!("{0}\nOF{1}O\n{0}\n", "O".repeat(30), ".".repeat(27))).unwrap();
    desk.command(&format!("open {}", path.display())).keys("t left enter");
    assert_eq!(desk.view().shown.position.x, 2.0, "it stops beside the food");
    assert!(desk.tick() > 2);
}

#[test]
fn undone_moves_are_retracted_and_come_back_with_their_branch() {
    let mut desk = Desk::open("maze4");
    desk.keys("t left right up down , ,");
    assert_eq!(desk.recorded(), "w e n s", "looking back retracts nothing");
    desk.keys("u").shows("This starts branch 2");
    assert_eq!(desk.recorded(), "w e ne");
    desk.keys("t").command("branch 1");
    assert_eq!((desk.recorded().as_str(), desk.tick()), ("w e n s", 4));
}

#[test]
fn a_demonstration_can_be_watched_again() {
    let mut desk = Desk::open("maze4");
    desk.command("goto 500").keys("t left right up t");
    let hash = desk.hash();
    let file = desk.demo_files()[0].clone();
    desk.keys("w end").shows("Demonstrations").command(&format!("open {}", file.display()));
    assert_eq!(desk.tick(), 500);
    assert_eq!(desk.keys(". . .").hash(), hash);
    assert_eq!(desk.command("goto 500").keys("F").recorded(), "w e n", "acting in a replay retracts nothing");
}

#[test]
fn enter_stops_at_a_bump_and_a_slip_does_not_trap_the_animat() {
    let mut desk = Desk::open("maze4");
    desk.command("break tick > 60000 and done").keys(">").command("unbreak 1");
    let start = desk.tick();
    assert_eq!(desk.keys("t down down down down down down enter").tick(), start + 7);
    let episode = |desk: &Desk| desk.view().sim.episode(desk.view().sim.subject());
    let before = episode(desk.keys("t"));
    // At worst it repeats and undoes each of the seven moves, and is then five steps from the food.
    assert!(episode(desk.command(&format!("goto {}", start + 7 + 2 * 7 + 5))) > before);
}
