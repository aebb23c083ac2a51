use insta::assert_snapshot;

use super::Desk;

#[test]
fn the_juggler_keeps_three_balls_up_and_takes_a_fourth() {
    let mut desk = Desk::open("juggler");
    desk.command("goto 60").shows("A coach shows throws").command("goto 600");
    assert_snapshot!("juggler", desk.screen());
    let metric = |desk: &Desk, name| desk.view().sim.metric(name).unwrap();
    assert!(metric(&desk, "catches") > 30.0 && metric(&desk, "dropped") < 3.0);
    desk.keys("!").shows("4 balls");
}

#[test]
fn the_helmsman_is_surprised_by_a_strange_boat_and_learns() {
    let mut desk = Desk::open("sailing-dinghy");
    desk.keys("!").command("break why.learned > 0").keys(">").shows("given up \"hold\"");
    assert_snapshot!("helmsman", desk.keys("tab").screen());
    desk.keys("t").shows("d-10").shows("d-20");
}

#[test]
fn a_timetable_is_solved_or_what_was_fought_over_is_named() {
    let mut desk = Desk::open("timetable");
    assert_snapshot!("timetable", desk.command("goto 30").screen());
    desk.command("break done").keys("> esc").shows("Solved in");
    assert_eq!(desk.view().sim.metric("violations"), Some(0.0));
    desk.command("open timetable-overbooked").command("goto 500").shows("Given up");
    assert!(
        desk.view()
            .sim
            .world()
            .ask(&crate::questions::Finding)
            .unwrap()
            .contains("over: lab (13 lessons, room for 12)")
    );
}
