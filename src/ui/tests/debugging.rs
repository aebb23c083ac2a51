use super::super::Keymap;
use super::Desk;
use crate::catalog::{Options, load};
use crate::debug::Reply;
use crate::engine::Tile;
use crate::store::{Home, read_text};

#[test]
fn breakpoints_stop_just_after_the_decision_both_ways() {
    let mut sim = load("maze5", &Options::default()).unwrap().sim;
    let mut hits = Vec::new();
    let mut last = None;
    while sim.tick() < 30_000 {
        sim.step().unwrap();
        let made = sim.decision(sim.subject()).unwrap();
        let changed = last.replace(made.action.choice).is_some_and(|last| last != made.action.choice);
        hits.extend((made.outcome.reward > 0.0 && changed && made.episode % 100 == 99).then_some(sim.tick()));
    }
    let episodes: Vec<String> = (0..30).map(|n| format!("episode == {}", n * 100 + 99)).collect();
    let mut desk = Desk::open("maze5");
    desk.command(&format!("break reward > 0 and changed(action) and ({})", episodes.join(" or ")));
    assert!(hits.len() > 1);
    hits.iter().for_each(|&hit| assert_eq!(desk.keys(">").tick(), hit));
    hits.iter().rev().skip(1).for_each(|&hit| assert_eq!(desk.keys("<").tick(), hit));
    desk.keys("<").shows("No breakpoint holds before");
    desk.command("toggle 1").keys(">").shows("no breakpoint is on");
}

#[test]
fn looking_and_asking_change_nothing() {
    let mut desk = Desk::open("maze5");
    let hash = desk.command("goto 3000").hash();
    desk.command("whatif n=food").shows("As it would be").command("whynot sw").command("watch why.best");
    assert_eq!(desk.keys("esc o tab tab tab t t").hash(), hash);
    assert_eq!(desk.keys(", , , . . .").hash(), hash);
    assert_eq!(desk.view().branches.len(), 1);
}

#[test]
fn the_change_that_whynot_names_does_flip_the_choice() {
    let mut desk = Desk::open("maze4");
    let mut flips = 0;
    let view = desk.command("goto 60000").keys("F .").view();
    let role = view.sim.role(view.focus);
    for action in ["n", "ne", "e", "se", "s", "sw", "w", "nw"] {
        let mut answer = |question: String| {
            desk.app.run_line(&question).unwrap();
            desk.app.orders.drain(..).for_each(|order| desk.workbench.obey(order));
            desk.workbench.update()
        };
        let Some(Reply::Text { paragraphs, .. }) = answer(format!("whynot {action}")).reply else {
            panic!("no answer")
        };
        let change = paragraphs
            .iter()
            .find(|text| text.starts_with("The smallest"))
            .and_then(|text| text.split([':', ',']).nth(1));
        if let Some(change) = change {
            let Some(Reply::Compared(comparison)) = answer(format!("whatif {change}")).reply else {
                panic!("no answer")
            };
            assert_eq!(comparison.changes[0].imagined, role.action(role.choice(action).unwrap()).in_words);
            flips += 1;
        }
    }
    assert!(flips >= 2);
}

#[test]
fn edits_rewind_and_replay() {
    let mut desk = Desk::open("maze4");
    let corner = |desk: &Desk| desk.view().sim.world().tile(Tile::new(0, 7));
    desk.command("goto 100").keys("e").shows("[edit]").keys("pagedown left left left left left left 2 e");
    assert_eq!(corner(&desk).name, "food");
    desk.keys(".").command("mind zcs").shows("zcs drives").command("set mind.tax=0.5").command("goto 300");
    let hash = desk.hash();
    assert_eq!(corner(desk.command("goto 99").shows("xcs drives")).name, "rock");
    assert_eq!(desk.command("goto end").shows("+ edit").hash(), hash);
}

#[test]
fn a_rule_can_be_pinned_and_deleted() {
    let mut desk = Desk::open("maze4");
    let rules = |desk: &Desk| desk.view().sim.metric("rules").unwrap();
    let before = rules(desk.command("goto 50").keys("tab p").shows("▶AP"));
    assert_eq!(rules(desk.keys("x")), before - 1.0);
    assert!(!desk.screen().contains("P pinned"));
}

#[test]
fn a_watch_holds_the_values_of_the_last_ticks() {
    let mut desk = Desk::open("maze4");
    desk.command("goto 20").command("watch tick").keys(",");
    let values = desk.view().watches[0].values.clone().unwrap();
    assert_eq!(values[values.len() - 2..], [Some(17.0), Some(18.0)]);
}

#[test]
fn an_autosave_keeps_history_and_breakpoints_and_a_plain_save_starts_at_its_tick() {
    let mut desk = Desk::open("maze4");
    let early =
        desk.command("goto 100").keys("t left right t").command("break done").command("goto 150").hash();
    desk.keys("F").command("goto 900").command("save plain").keys("q");
    assert_eq!(desk.exit, Some(Ok(crate::debug::Parting::Autosaved)));
    let mut again = Desk::in_folder(desk.folder.clone());
    again
        .command(&format!(
            "open {}",
            Home::newest_first(&again.workbench.home().autosaves(), "ron")[0].1.display()
        ))
        .shows("tick 900")
        .shows("frozen");
    assert_eq!(again.command("goto 150").hash(), early);
    assert_eq!(
        again.command("goto 101").keys("t up").recorded(),
        "w n",
        "the old demonstration is still kept in step"
    );
    again
        .command(&format!("open {}", again.workbench.home().0.join("plain.ron").display()))
        .keys(",")
        .shows("history starts at tick 900");
    again.command("breaks").shows("1 on  done");
}

#[test]
fn an_unwritable_folder_is_reported_and_nothing_is_lost() {
    let mut desk = Desk::open("maze4");
    std::fs::write(&desk.workbench.home().0, "a file in the folder's place").unwrap();
    desk.keys("t left")
        .shows("the demonstration is not on disk yet")
        .keys("right q")
        .shows("could not autosave");
    assert_eq!(desk.exit, None);
    std::fs::remove_file(&desk.workbench.home().0).unwrap();
    assert_eq!(desk.keys("up").recorded(), "w e n");
    assert_eq!(desk.keys("q").exit, Some(Ok(crate::debug::Parting::Autosaved)));
}

#[test]
fn the_command_line_completes_recalls_and_survives_a_split_arrow() {
    let mut desk = Desk::open("maze4");
    desk.keys(": w h y tab s tab tab").shows(":whynot s\n").keys("enter").shows("Why not s?");
    desk.keys(": s e t space m i n d . c r e tab tab tab").shows(":set mind.credit=bucket-brigade");
    desk.keys("esc [ D").shows(":set mind.credit=bucket-brigade").keys("esc : up up").shows(":whynot s\n");
    desk.keys("ctrl-c t esc O B esc [ 1 ; 5 A");
    assert_eq!(desk.tick(), 0, "the tail of a split key is no move");
}

#[test]
fn the_mouse_picks_panes_and_tiles() {
    let mut desk = Desk::open("maze4");
    desk.click("Stages").shows("[Stages]").click("F ").shows("[World]").shows(" 6:1 ");
}

#[test]
fn keys_can_be_rebound_but_not_to_what_an_arrow_can_arrive_as() {
    let file = |keys: &str| format!("(format: \"animat-keys\", version: 1,\nkeys: {{{keys}}})");
    let mut desk = Desk::open("maze4");
    desk.app.keymap = Keymap::patched(&file("\"step\": [\"t\"]")).unwrap();
    assert_eq!(desk.keys("t t .").shows("t step").tick(), 2);
    let refusal = |keys| Keymap::patched(&file(keys)).err().unwrap().to_string();
    assert!(refusal("\"quit\": [\"A\"]").starts_with("2:9: `A` cannot be bound"));
    assert!(refusal("\"stpe\": []").contains("did you mean `step`?"));
}

#[test]
fn an_edit_can_be_undone_even_at_the_first_tick() {
    let mut desk = Desk::open("maze4");
    let hash = desk.hash();
    desk.command("mind random").shows("Picks").command("goto 40").keys("U").shows("xcs drives");
    assert_eq!(desk.hash(), hash);
    desk.keys("U").shows("there is no edit to undo").command("branch 1").shows("random drives");
}

#[test]
fn a_save_elsewhere_rescues_moves_that_the_disk_refused() {
    let mut desk = Desk::open("maze4");
    std::fs::write(&desk.workbench.home().0, "a file in the folder's place").unwrap();
    let elsewhere = desk.folder.path().to_owned();
    desk.keys("t left right")
        .shows("NOT ON DISK")
        .command(&format!("save {}/s.ron", elsewhere.display()))
        .shows("Saved as");
    let rescued = &crate::store::Home::newest_first(&elsewhere, "jsonl")[0].1;
    assert_eq!(std::fs::read_to_string(rescued).unwrap().lines().count(), 3);
}

#[test]
fn save_and_export_replace_only_their_own_kind_unless_forced() {
    let mut desk = Desk::open("mux6");
    desk.command("goto 50");
    let notes = desk.folder.path().join("notes.txt");
    for (command, done) in [("save", "Saved as"), ("export", "The rules are in")] {
        std::fs::write(&notes, "Tuesday\n").unwrap();
        let line = format!("{command} {}", notes.display());
        desk.command(&line).shows("--force");
        assert_eq!(read_text(&notes).unwrap(), "Tuesday\n");
        desk.command(&format!("{line} --force")).shows(done).command(&line).shows(done);
    }
    desk.command("export rules.csv").command("export rules.csv").shows("The rules are in");
}

#[test]
fn the_curve_shows_each_stretch_and_names_any_smoothing() {
    let mut desk = Desk::open("maze4");
    desk.command("mind q-learning").command("goto 4000").keys("c z").shows("means of 64 ticks each");
    let view = desk.view();
    let sim = &view.sim;
    let trailing = sim.curves().samples().find(|it| it.tick >= 2000).unwrap().metrics["steps_to_goal"];
    let line = sim.curves().line("steps_to_goal", None, None).points;
    let then: Vec<f64> = line.iter().filter(|it| (1750.0..2250.0).contains(&it.0)).map(|it| it.1).collect();
    let then = then.iter().sum::<f64>() / then.len() as f64;
    assert!(
        then < 4.2 && trailing > 5.0,
        "it had learned by then, and the metric still lagged: {then} and {trailing}"
    );
    desk.command("smooth 500")
        .shows("smoothed over 500 ticks")
        .command("smooth 0")
        .shows("means of 64 ticks each");
}
