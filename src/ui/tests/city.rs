use insta::assert_snapshot;

use super::Desk;
use crate::debug::Driving;
use crate::engine::Reading;

impl Desk {
    fn senses(&self, name: &str) -> bool {
        let sim = &self.view().sim;
        sim.senses(sim.subject()).readings[sim.role(sim.subject()).sense(name).unwrap()]
            == Reading::Number(1.0)
    }

    pub(super) fn is_at_a_red_light(&self) -> bool {
        self.senses("on.sidewalk") && self.senses("light.front.red")
    }

    fn metric(&self, name: &str) -> f64 {
        self.view().sim.metric(name).unwrap()
    }

    /// A scripted takeover, in which it waits at red lights or not.
    fn cross(&mut self, streets: f64, waits: bool) -> &mut Self {
        let enough = self.keys("t").metric("crossings") + streets;
        while self.metric("crossings") < enough {
            self.keys(if waits && self.is_at_a_red_light() { "down" } else { "up" });
        }
        self.keys("t")
    }

    /// Picks, from the offers on screen, the rule to wait on the sidewalk at a red light.
    fn pick_waiting_on_red(&mut self) -> &mut Self {
        const MEANT: &str = "stop when the light in front is red and I am on the sidewalk";
        let screen = self.screen();
        let (before, _) = screen.split_once(MEANT).expect(&screen);
        self.keys(before.split_whitespace().last().unwrap()).shows("Kept: stop when")
    }

    fn go_on(&mut self, ticks: u64) -> &mut Self {
        self.command(&format!("goto {}", self.tick() + ticks))
    }
}

#[test]
fn a_few_crossings_teach_the_avatar_and_each_rule_leads_back_to_them() {
    let mut desk = Desk::open("city");
    let taught = desk.cross(4.0, true).tick();
    assert_snapshot!("lesson", desk.go_on(1).keys("tab").screen());
    assert_eq!(desk.go_on(2000).metric("crossed_on_red"), 0.0);
    assert!(desk.metric("crossings") > 15.0);
    desk.keys("t").shows("Meanwhile, in 2001 ticks: walk").keys("t J").shows("that taught this rule");
    let last = desk.tick();
    assert!(desk.keys("J").tick() < last && last < taught);
    desk.shows("You chose stop")
        .command("goto end")
        .keys("tab")
        .shows(&format!("1: {taught} moves from tick 0"));
    desk.keys("J")
        .shows("Replaying ticks 0 to")
        .keys("space")
        .command("goto end")
        .keys("x")
        .shows("Each takeover is");
}

#[test]
fn a_correction_and_a_pick_overturn_a_bad_habit() {
    let mut desk = Desk::open("city-empty");
    desk.cross(4.0, false)
        .command("break sense.on.sidewalk == 1 and sense.light.front.red == 1 and action == walk");
    desk.keys("> T");
    while desk.is_at_a_red_light() {
        desk.keys("down");
    }
    desk.keys("t");
    let on_red = desk.pick_waiting_on_red().metric("crossed_on_red");
    let crossings = desk.metric("crossings");
    assert_eq!(desk.go_on(2000).metric("crossed_on_red"), on_red);
    assert!(desk.metric("crossings") > crossings + 10.0);
}

#[test]
fn a_rule_that_is_picked_after_a_correction_holds_and_rewinds() {
    let has_pick = |desk: &Desk| {
        let sim = &desk.view().sim;
        sim.mind(sim.subject()).rules().unwrap().rows.iter().any(|row| row.condition.contains("your pick"))
    };
    let mut desk = Desk::open("city-busy");
    desk.cross(3.0, false)
        .command("break sense.on.sidewalk == 1 and sense.light.front.red == 1 and action == walk")
        .keys("> T down t")
        .shows("Which rule did you mean?");
    let picked_at = desk.keys("esc").command("unbreak 1").keys("C").pick_waiting_on_red().tick();
    let before = desk.metric("crossed_on_red");
    let hash = desk.go_on(1000).hash();
    assert_eq!(desk.metric("crossed_on_red"), before);
    assert!(!has_pick(desk.command(&format!("goto {}", picked_at - 1))));
    assert_eq!(desk.command("goto end").hash(), hash);
    assert!(has_pick(&desk));
    desk.command("adopt 1").shows("no rules are on offer");
    assert!(!has_pick(desk.keys("U")));
}

#[test]
fn an_avatar_that_three_stops_have_frozen_says_so_and_walks_on() {
    let mut desk = Desk::open("city");
    desk.keys("t up up up t").command("goto 21").keys("t down down down t").command("break why.stuck == 1");
    desk.keys(">").shows("Tries walk, because it is stuck");
}

#[test]
fn it_can_pause_and_ask_about_something_new() {
    let mut desk = Desk::open("city");
    desk.keys("t up up t").command("set mind.ask=true").keys("+ + + + + + + + + + + + space");
    while desk.view().driving != Driving::Person && desk.tick() < 1000 {
        desk.settle();
    }
    desk.shows("This is new to me: ").shows("YOU DRIVE");
}

#[test]
fn the_arrows_roam_on_request_and_slide_the_blend_of_two_mentors() {
    let mut desk = Desk::open("city-empty");
    desk.keys("t up down R left down R up t");
    assert_eq!(desk.recorded(), "walk stop w s walk");
    desk.command("set mind.mentor=b").keys("t right t . tab right right").shows("a ───────●─── b 0.7");
}
