use insta::assert_snapshot;

use super::super::panes::Pane;
use super::super::tour::STOPS;
use super::Desk;
use crate::catalog::Shelf;

#[test]
fn the_main_screens() {
    let mut desk = Desk::at_start();
    assert_snapshot!("start_page", desk.screen());
    assert_snapshot!("rules", desk.keys("enter").command("goto 60000").keys("F . o tab").screen());
    assert_snapshot!("whatif", desk.command("whatif n=food").screen());
    assert_snapshot!("driving", desk.keys("esc shift-tab o F t up").screen());
    desk.size = (120, 40);
    assert_snapshot!("large", desk.keys("t i i i i i i").screen());
    desk.size = (80, 24);
    desk.app.theme = super::ASCII;
    assert_snapshot!("ascii_curves", desk.keys("o tab").screen());
}

#[test]
fn every_pane_draws_at_every_size() {
    [
        ("woods2", "n=food"),
        ("pasture", "sheep_out=0"),
        ("escape", "enemy_distance=2"),
        ("pacman", "scared=1"),
    ]
    .into_iter()
    .for_each(draws_at_every_size);
}

fn draws_at_every_size((world, change): (&str, &str)) {
    let mut desk = Desk::open(world);
    desk.app.theme = super::theme("dark");
    if world == "pacman" {
        desk.keys("a");
    }
    desk.command("goto 100").command("watch action").command("break done").keys("t up , left o");
    let sizes = (0..14).flat_map(|width| (0..7).map(move |height| (width, height)));
    let sizes: Vec<_> =
        sizes.chain([(59, 15), (60, 16), (61, 17), (200, 2), (3, 70), (100, 33), (300, 90)]).collect();
    let draw_all = |desk: &mut Desk| {
        for &size in &sizes {
            desk.size = size;
            assert_eq!(desk.screen().lines().count(), usize::from(size.1));
        }
    };
    for pane in Pane::all(&desk.view()) {
        desk.app.panes.show(pane);
        draw_all(&mut desk);
    }
    draw_all(desk.keys("?"));
    draw_all(desk.command(&format!("whatif {change} for 5")));
    draw_all(desk.keys("L"));
    desk.keys("esc");
    draw_all(desk.command("nonsense").keys(": g"));
    draw_all(desk.keys("esc w"));
}

#[test]
fn the_start_page_keeps_all_but_five_worlds_folded_by_topic() {
    let mut desk = Desk::at_start();
    assert!(!desk.shows("vault").screen().contains("sokoban"));
    desk.keys("down down down down down enter").shows("animat new grid").keys("esc");
    desk.keys("down enter").shows("woods101").keys("enter down enter").shows("sokoban");
    assert!(!desk.screen().contains("woods101"));
    assert!(!desk.keys("down left").screen().contains("sokoban"));
    desk.keys("right down enter").shows("cliff-walk").shows("tick 0");

    Desk::at_start().keys("/ t a x i enter").shows("taxi").shows("tick 0");
}

#[test]
fn the_tour_shows_what_it_says() {
    let mut desk = Desk::at_start();
    desk.keys("up enter").shows("Tour 1/8").shows("fear");
    assert_eq!(desk.keys("N").app.panes.focus, STOPS[1].pane);
    desk.keys(", , , , N")
        .shows("tick 20 ")
        .command("whatif fear=0 for 20")
        .shows("It would act differently");
    desk.keys("N").command("break sheep: why.flee > 0.8").keys(">").shows("Breakpoint 1 holds for sheep-");
    desk.keys("N").shows("Chooses to hunt").keys(",").shows("Chooses to roam");
    desk.keys("N i").shows("stage 2 of").keys("N").shows("[Lesson]").keys("N").shows("ends the tour");
    assert!(!desk.keys("N").screen().contains("Tour"));
}

#[test]
fn text_from_files_never_reaches_the_screen_as_control_characters() {
    let mut desk = Desk::at_start();
    std::fs::create_dir(&desk.workbench.home().0).unwrap();
    let path = desk.workbench.home().0.join("a\u{1b}[2J\u{9b}.ron");
    let text =
        Shelf::Worlds.text("maze4").unwrap().replace("kind:", "breakpoints: [\"\\u{1b}]0;x\\u{7}\"], kind:");
    std::fs::write(&path, format!("// \u{1b}[31m\n{text}")).unwrap();
    let mut desk = Desk::in_folder(desk.keys("esc").folder.clone());
    let start = desk.keys("end").shows("a\\u{1b}[2J").screen();
    let open = desk.keys("enter").command("breaks").shows("1 bad").screen();
    assert!(!(start + &open).chars().any(|c| c.is_control() && c != '\n'));
}
