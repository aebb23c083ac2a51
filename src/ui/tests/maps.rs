use insta::assert_snapshot;

use super::Desk;
use crate::engine::AgentId;

#[test]
fn the_screens_of_the_pasture() {
    let mut desk = Desk::open("pasture");
    desk.command("goto 100").command("agent sheep-3").keys("tab down down down down down down");
    assert_snapshot!("pasture_sheep", desk.screen());
    desk.size = (160, 48);
    assert_snapshot!("pasture_dog", desk.command("agent dog").keys("tab tab").screen());
}

#[test]
fn the_explanation_names_the_clamp_that_stops_the_dog() {
    let mut desk = Desk::open("pasture");
    let summary = desk.command("set mind.clamp.fetch=0").keys(".").view().shown.thought.why.summary.clone();
    assert!(summary.contains("\"fetch\" is clamped at 0.00"), "{summary}");
}

#[test]
fn a_belief_is_shown_beside_the_truth() {
    let mut desk = Desk::open("pasture-prey");
    desk.command("set sheep.stress=0.75")
        .command("set mind.attend=4")
        .command("goto 2000")
        .keys("tab tab tab z");
    let screen = desk.shows("sheep-4 is taken for `escape`").screen();
    let lines: Vec<&str> = screen.lines().skip_while(|line| !line.contains("fear>fear")).take(2).collect();
    assert!(
        lines[1].contains("in truth") && lines[1].contains("0.750") && lines[0].contains(" 0.7"),
        "{screen}"
    );
}

#[test]
fn a_map_opens_by_itself_to_be_stepped_clamped_and_reweighed() {
    let mut desk = Desk::at_start();
    let path = desk.folder.path().join("farm.csv");
    std::fs::write(&path, ",rain,crop\nrain,0,2\ncrop,0,0\n").unwrap();
    desk.command(&format!("open {}", path.display()))
        .shows("[Map]")
        .keys("enter")
        .shows(":set mind.clamp.rain=");
    desk.keys("0 enter down right enter")
        .shows(":set mind.weight.rain>crop=")
        .keys("3 enter .")
        .shows("weight +3.000");
    let crop = |desk: &Desk| desk.view().sim.probe(AgentId(0), "crop").unwrap();
    assert_eq!(crop(&desk), 0.5);
    // 1 / (1 + e^-3)
    assert!((crop(desk.command("set mind.clamp.rain=1").keys(". left")) - 0.952_574).abs() < 1e-6);
    desk.shows("crop rose to 0.95: +3.00 from rain.");
    assert_eq!(crop(desk.keys(",")), 0.5);
}

#[test]
fn a_bare_map_is_explained_by_its_largest_change_and_its_futures_by_their_concepts() {
    let mut desk = Desk::at_start();
    let path = desk.folder.path().join("farm.csv");
    std::fs::write(&path, ",rain,crop,price\nrain,0,2,0\ncrop,0,0,-1\nprice,0,0,0\n").unwrap();
    desk.command(&format!("open {}", path.display())).command("set mind.clamp.rain=1").command("goto 9");
    // 1 / (1 + e^0.881) and 1 / (1 + e^0.5)
    let answer = desk.command("whatif rain=0 for 5").pane("What if");
    assert!(answer.contains("price at the end 0.293 → 0.378"), "{answer}");
    let why = desk.command("set mind.clamp.rain=0.25").keys(". .").pane("Why ");
    assert!(
        why.contains(
            "\"price\" changes most: it rises from 0.293 to 0.349. Its largest input is -0.62, from \"crop\""
        ),
        "{why}"
    );
}

#[test]
fn concepts_and_links_are_added_and_removed_on_the_timeline_and_exported() {
    let mut desk = Desk::at_start();
    let folder = desk.folder.path().to_owned();
    std::fs::write(folder.join("farm.csv"), "from,to,weight\nrain,crop,2\ncrop,price,-1\n").unwrap();
    let probe = |desk: &Desk, name: &str| desk.view().sim.probe(AgentId(0), name);
    desk.command(&format!("open {}/farm.csv", folder.display()))
        .command("set mind.clamp.rain=1")
        .command("goto 3");
    desk.command("add crop pests").command("add crop pests > crop = -4").command("add rain>pest=1");
    desk.shows("unknown concept `pest`").command("set mind.weight.rain>crop=3").command("remove price");
    // The pests start at 1, so the crop gets 3 - 4, and 1 / (1 + e) is 0.269.
    assert!((probe(desk.shows("with 1 link").keys("."), "crop").unwrap() - 0.268_941).abs() < 1e-6);
    assert_eq!((probe(&desk, "price"), probe(&desk, "rain")), (None, Some(1.0)));
    let hash = desk.hash();
    assert!(probe(desk.command("goto 1"), "price").is_some());
    assert_eq!(desk.command("goto 4").hash(), hash);
    for name in ["out.ron", "out.csv", "out.mmp", "out.mmp"] {
        desk.command(&format!("export {}/{name}", folder.display())).shows("The map is in");
        let map =
            crate::catalog::Registry::default().read(&folder.join(name)).unwrap().as_cognitive_map().unwrap();
        assert!(map.names().eq(["rain", "crop", "crop pests"]));
        assert_eq!(map.matrix(), [[0.0, 3.0, 0.0], [0.0; 3], [0.0, -4.0, 0.0]]);
        assert_eq!(map.file.scenarios.len(), usize::from(name != "out.csv"));
    }
    desk.command(&format!("export {}/farm.csv", folder.display())).shows("not an exported");
    desk.keys("home").command("remove rain>crop").command("undo").command("remove").shows("is removed");
}

#[test]
fn a_sheep_keeps_its_own_traits_when_the_flocks_map_is_edited() {
    let mut desk = Desk::open("pasture-prey");
    let stress =
        |desk: &Desk| [3, 4].map(|sheep| desk.view().sim.probe(AgentId(sheep), "weight.fear>fear").unwrap());
    let before = stress(desk.command("goto 5").command("agent sheep-3"));
    assert_eq!(stress(desk.command("add calm").command("add calm>fear=-1").keys(".")), before);
    assert!(before[0] != before[1] && desk.view().sim.probe(AgentId(4), "weight.calm>fear") == Some(-1.0));
}
