use insta::assert_snapshot;

use super::Desk;

#[test]
fn the_cafe_shows_who_holds_what() {
    let mut desk = Desk::open("cafe");
    assert_snapshot!("cafe", desk.command("goto 60").keys("tab tab").screen());
}

#[test]
fn a_citizen_fits_a_request_in_and_reports_to_the_director() {
    let mut desk = Desk::open("city");
    desk.command("ask vehicle-1 train.ride").shows("only a citizen");
    desk.command("ask citizen-5 train.rid").shows("did you mean `train.ride`");
    desk.command("ask citizen-5 kiosk.read-at").command("agent director").command("goto 2");
    desk.shows("citizen-5 is walking").shows("working");
    desk.command("break sense.\"citizen-5.report\" == done").keys(">").shows("Breakpoint 1 holds");
    assert!(desk.tick() < 2000);
}

#[test]
fn one_keyboard_plays_the_learner_and_the_instructor_and_each_help_really_happens() {
    let mut desk = Desk::open("flight-deck");
    desk.keys("t").command("do flag.raise").shows("Refused: raise the flag").keys("a");
    assert_snapshot!("tutor", desk.screen());
    desk.keys("4").shows("LOAD").keys("6").shows("it takes the weight").keys("7").shows("░░");
    assert_eq!(desk.view().sim.metric("errors"), Some(1.0), "the learner's own mind has kept still");
    assert!(!desk.keys("5").screen().contains("□ deflector"));
    desk.keys("8 a").shows("learner  YOU DRIVE").keys("1 1 1 1 1 1 1");
    let sim = &desk.view().sim;
    let done = sim.role(sim.subject()).sense("done.load.inspect").unwrap();
    assert_eq!(sim.senses(sim.subject()).readings[done].ordinal(), Some(1.0));
}

#[test]
fn a_long_list_of_actions_is_laid_out_to_pick_from() {
    let mut desk = Desk::open("flight-deck");
    desk.keys("t 0").shows("flag.raise").keys("down down down up").shows(":do use-1");
    assert_eq!(desk.keys("enter").tick(), 1);
}
