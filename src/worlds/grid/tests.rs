use super::design::Design;
use super::setup::{Origin, Setup};
use super::*;
use crate::engine::testing::step_world;
use crate::engine::{Editing, Excerpt, Reading, Simulation, Tile};

const LEGEND: &str = r#"legend: {'#': "wall", '@': "start", 'k': "key", 'D': "door.shut", '/': "door.open",
    'b': "box", 't': "target", '*': "box + target", 'c': "coin", 'p': "portal", '~': "lava", 'G': "goal",
    'g': "guard"}"#;

/// A world and the dice that it is played with.
struct Trial {
    world: GridWorld,
    stream: Stream,
}

/// `map` has spaces between its rows, and `rules` semicolons between its rules.
fn text(map: &str, rules: &str, more: &str) -> String {
    let map: Vec<&str> = map.split(' ').collect();
    let rules: Vec<&str> = rules.split("; ").collect();
    let legend =
        if more.contains("guard") { LEGEND.to_owned() } else { LEGEND.replace(r#"'g': "guard""#, "") };
    format!("(map: {map:?},\n{legend},\nrules: {rules:#?},\n{more})")
}

fn open(text: &str) -> Result<Trial> {
    let file = Excerpt::new(text);
    let mut world = stored::unstarted(file.parse::<Setup>()?, Origin(file))?;
    let mut stream = Simulation::world_stream(0);
    world.begin_episode(&mut stream)?;
    Ok(Trial { world, stream })
}

fn trial(map: &str, rules: &str, more: &str) -> Trial {
    open(&text(map, rules, more)).unwrap()
}

impl Trial {
    fn with(mut self, name: &str, value: &str) -> Self {
        self.world.set(name, value).unwrap();
        self
    }

    /// One step, with an action for each agent.
    fn step(&mut self, actions: &[&str]) -> Vec<Outcome> {
        let seat = |(agent, action): (usize, &&str)| Seat {
            mode: Mode::Exploit,
            action: self.world.roles()[self.world.game.cast[agent]].choice(action).unwrap().into(),
            ..Seat::new(Simulation::world_stream(1))
        };
        let mut seats: Vec<Seat> = actions.iter().enumerate().map(seat).collect();
        step_world(&mut self.world, &mut seats, &mut self.stream);
        seats.iter().map(|seat| seat.outcome).collect()
    }

    /// Plays a lone agent's actions, and returns the last outcome.
    fn play(&mut self, actions: &str) -> Outcome {
        actions.split(' ').map(|action| self.step(&[action])[0]).last().unwrap()
    }

    fn at(&self, agent: usize) -> (i32, i32) {
        let Tile { x, y } = self.world.state.actors[agent].at;
        (x, y)
    }

    /// The map as it is now, without the agents.
    fn map(&self) -> String {
        let board = self.world.board();
        let letter =
            |x, y| board.game.legend.letter_for(board.things(Tile::new(x, y)).unwrap()).unwrap().letter;
        let row = |y| (0..board.level().fixed.width()).map(|x| letter(x, y)).collect::<String>();
        (0..board.level().fixed.height()).map(row).collect::<Vec<_>>().join(" ")
    }

    fn senses(&self) -> Vec<(String, String)> {
        let mut senses = Senses::default();
        self.world.sense(AgentId(0), &mut senses);
        let pairs = self.world.roles()[0].senses.iter().zip(senses.readings);
        pairs.map(|(sense, reading): (_, Reading)| (sense.name.clone(), sense.show(reading))).collect()
    }

    fn sense(&self, name: &str) -> String {
        self.senses().into_iter().find(|(known, _)| known == name).unwrap().1
    }
}

const KEY_AND_DOOR: &str =
    "on wall: block; on key: take; on door if has key: remove; on door: block; on goal: reward 100, end";

#[test]
fn a_door_needs_its_key_and_each_episode_starts_from_the_map() {
    let mut room = trial("k@DG", KEY_AND_DOOR, "");
    room.play("e n");
    assert_eq!(room.at(0), (1, 0));
    room.play("w e e");
    assert_eq!((room.at(0), room.map().as_str()), ((2, 0), "...G"));
    assert_eq!(room.play("e"), Outcome::ending(100.0));
    assert_eq!((room.at(0), room.map().as_str()), ((1, 0), "k.DG"));
    let metrics =
        ["return", "success", "steps_to_goal", "optimum"].map(|name| room.world.metric(name).unwrap());
    assert_eq!(metrics, [100.0, 1.0, 6.0, 4.0]);
}

#[test]
fn a_box_is_stopped_by_a_box_a_wall_or_the_edge_and_the_last_on_a_target_wins() {
    let rules = "on wall: block; on box: push; when every box on a target: reward 5, end";
    let mut stuck = trial(".b... #b@bb ..b..", rules, "");
    stuck.play("e w s");
    assert_eq!((stuck.at(0), stuck.map().as_str()), ((2, 1), ".b... #b.bb ..b.."));

    let mut solved = trial("tb@b.t", rules, "");
    assert_eq!(solved.play("w e e"), Outcome::ONGOING);
    assert_eq!(solved.map(), "*...bt");
    assert_eq!(solved.play("e"), Outcome::ending(5.0));
}

#[test]
fn counters_states_and_what_is_carried_are_conditions() {
    let rules = "on coin: take, add 2 to heat; do pay facing door if has 2 coin and heat >= 3: spend 2 coin, become open; \
        on door.shut: block; on goal if door is open and has no coin: win; on goal: block";
    let more = r#"counters: {"heat": 3}, actions: ["e", "w", "pay"]"#;
    let mut poor = trial("@cDG", rules, more);
    poor.play("e pay e");
    assert_eq!((poor.at(0), poor.sense("heat")), ((1, 0), "2".into()));

    let mut rich = trial("@ccDG", rules, more);
    rich.play("e e pay");
    assert_eq!(
        (rich.map().as_str(), rich.sense("heat"), rich.sense("has.coin")),
        (".../G", "3".into(), "0".into())
    );
    assert_eq!(rich.play("e e"), Outcome::ending(0.0));
    assert_eq!(rich.world.metric("success"), Some(1.0));
}

#[test]
fn a_thing_is_dropped_only_by_one_who_has_it() {
    let mut room = trial("@k..", "on key: take; do drop: drop key", r#"actions: ["e", "drop"]"#);
    room.play("drop");
    assert_eq!(room.map(), ".k..");
    room.play("e e drop e drop");
    assert_eq!(room.map(), "..k.");
}

#[test]
fn rules_that_could_loop_apply_once() {
    let mut portals = trial("@p.p", "on portal: teleport to portal", "");
    portals.play("e");
    assert_eq!(portals.at(0), (3, 0));

    let rules = "when door is shut: change every door to open, reward 1; when door is open: change every door to shut, reward 2";
    let mut flicker = trial("@D", rules, "");
    assert_eq!([flicker.play("w").reward, flicker.play("w").reward], [3.0, 3.0]);

    let mut once = trial("@c.", "on coin: take; when no coin left: reward 7", "");
    assert_eq!([once.play("e").reward, once.play("e").reward], [7.0, 0.0]);
}

#[test]
fn a_forced_move_meets_the_rules_of_the_tile() {
    let rules =
        "on wall: block; on lava: reward 1, lose; each step if at target: move s; do jump: move e, move e";
    let mut windy = trial("@ttt. .#.~.", rules, r#"actions: ["e", "n", "jump"]"#);
    windy.play("e");
    assert_eq!(windy.at(0), (1, 0));
    windy.play("e");
    assert_eq!(windy.at(0), (2, 1));
    assert_eq!(windy.play("jump"), Outcome::ending(1.0));
    assert_eq!(windy.world.metric("success"), Some(0.0));
}

#[test]
fn nothing_is_bought_without_the_price() {
    let mut toll = trial("c@cDG", "on coin: take; on door: spend 2 coin, remove, reward 1", "");
    assert_eq!((toll.play("e e").reward, toll.at(0)), (0.0, (2, 0)));
    assert_eq!((toll.play("w w e e e").reward, toll.at(0)), (1.0, (3, 0)));
}

#[test]
fn an_end_is_final_and_pay_for_time_is_no_success() {
    let rules = "on lava: end; on goal: reward 5, end; each step: reward 0.5, add 1 to heat; when heat == 1: reward -9, end";
    let mut room = trial("~@G", rules, r#"counters: {"heat": 1}"#);
    assert_eq!(room.play("e"), Outcome::ending(5.0));
    let mut brief = trial("@", "each step: reward 1; each step: end", "");
    assert_eq!(brief.play("n"), Outcome::ending(1.0));
    assert_eq!(brief.world.metric("success"), Some(0.0));
}

#[test]
fn a_fence_stops_moves_and_pushes_from_both_sides() {
    let mut yard = trial("@b.. ....", "on box: push", r#"fences: ["2:0 e", "1:1 n"]"#);
    yard.play("e e s");
    assert_eq!((yard.at(0), yard.map().as_str()), ((1, 0), "..b. ...."));
    yard.play("w s e n");
    assert_eq!(yard.at(0), (1, 1));
}

#[test]
fn every_step_costs_and_a_reward_can_fade() {
    let rules = "on coin: take, reward 3; on goal: reward 10 fading to 0, end";
    let mut walk = trial("@.cG", rules, "").with("step_cost", "1").with("step_limit", "4");
    assert_eq!(["e"; 3].map(|action| walk.play(action).reward), [-1.0, 2.0, 1.5]);
    assert_eq!(walk.play("w w w w"), Outcome { reward: -1.0, ..Outcome::CUT_SHORT });
}

#[test]
fn a_slip_goes_to_either_side_as_often_as_was_asked() {
    let mut ice = trial(".c. .@G .k.", "on coin: reward 1, end; on key: reward 2, end; on goal: end", "")
        .with("slip", "0.4");
    let mut counts = [0; 3];
    (0..3000).for_each(|_| counts[ice.play("e").reward as usize] += 1);
    assert!(
        counts.into_iter().zip([1800, 600, 600]).all(|(count, mean): (i32, _)| (count - mean).abs() < 90),
        "{counts:?}"
    );
}

#[test]
fn random_placement_reaches_every_free_tile_and_no_other() {
    let mut room = trial("..#. .~..", "at start: put 2 coin on floor; on edge: end; on wall: block", "");
    let mut starts = std::collections::BTreeSet::new();
    for _ in 0..200 {
        room.world.begin_episode(&mut room.stream).unwrap();
        let map = room.map();
        assert_eq!(map.replace('c', "."), "..#. .~..");
        assert_eq!(map.matches('c').count(), 2);
        assert!(room.world.board().is_floor(room.world.state.actors[0].at));
        starts.insert(room.at(0));
    }
    assert_eq!(starts.len(), 6);
}

#[test]
fn agents_move_in_order_and_never_share_or_swap_tiles() {
    let rules = "on guard: reward -1; guard on agent: reward 4";
    let more = r#"agents: {"guard": ()}"#;
    let mut hall = trial("@.g", rules, more);
    let rewards = |outcomes: Vec<Outcome>| [outcomes[0].reward, outcomes[1].reward];
    assert_eq!(rewards(hall.step(&["e", "w"])), [-1.0, 4.0]);
    assert_eq!([hall.at(0), hall.at(1)], [(1, 0), (2, 0)]);
    assert_eq!(rewards(hall.step(&["e", "w"])), [-1.0, 4.0]);
    assert_eq!([hall.at(0), hall.at(1)], [(1, 0), (2, 0)]);
    assert_eq!(rewards(hall.step(&["w", "w"])), [0.0, 0.0]);
    assert_eq!([hall.at(0), hall.at(1)], [(0, 0), (1, 0)]);
}

#[test]
fn only_a_player_obeys_the_agents_rules() {
    let rules = "on key: take, reward 1; on door if has key: remove; on door: block";
    let mut guarded = trial("@... gkD.", rules, r#"agents: {"guard": ()}"#);
    assert_eq!(guarded.step(&["w", "e"])[1].reward, 0.0);
    guarded.step(&["w", "e"]);
    assert_eq!((guarded.at(1), guarded.map().as_str()), ((1, 1), ".... .kD."));

    let mut rivals = trial("@... gkD.", rules, r#"agents: {"guard": (player: true)}"#);
    assert_eq!(rivals.step(&["w", "e"])[1].reward, 1.0);
    rivals.step(&["w", "e"]);
    assert_eq!((rivals.at(1), rivals.map().as_str()), ((2, 1), ".... ...."));
}

#[test]
fn a_view_turns_with_the_agent_and_a_shut_door_hides_what_is_behind_it() {
    let rules = "on wall: block; on door.shut: block; on key: take; do open facing door: become open";
    let more = r#"actions: ["left", "forward", "open"], senses: ["view 5"]"#;
    let mut room = trial(".#.. c#.. @DG. .#.. .#..", rules, more);
    let ahead = |room: &Trial| ["ahead1", "ahead2", "left1"].map(|name| room.sense(name));
    assert_eq!(ahead(&room), ["door.shut", "unseen", "coin"]);
    room.play("open");
    assert_eq!(ahead(&room), ["door.open", "goal", "coin"]);
    room.play("left");
    assert_eq!((room.sense("ahead1"), room.sense("right1")), ("coin".into(), "door.open".into()));
}

#[test]
fn the_default_senses_tell_every_state_apart() {
    let rules = "on wall: block; on box: push; on key: take; on door.shut if has key: become open; on door.shut: block; \
        on coin: remove, add 1 to score; do drop: drop key";
    let mut room =
        trial("@.k.c .b.bD c....", rules, r#"counters: {"score": 2}, actions: ["n", "e", "s", "w", "drop"]"#);
    let mut seen = hashbrown::HashMap::new();
    let mut dice = Simulation::world_stream(3);
    for _ in 0..20_000 {
        room.play(["n", "e", "s", "w", "drop"][dice.below(5)]);
        assert_eq!(*seen.entry(room.senses()).or_insert_with(|| room.world.state.clone()), room.world.state);
    }
    assert!(seen.len() > 1000);
}

/// The fewest steps that succeed, by trying every sequence of up to `depth`.
fn by_brute_force(trial: &Trial, depth: u32) -> Option<u32> {
    let after = |action| {
        let mut next = Trial { world: trial.world.clone(), stream: trial.stream.clone() };
        let outcome = next.play(action);
        let rest =
            if outcome.done { (outcome.reward > 0.0).then_some(0) } else { by_brute_force(&next, depth - 1) };
        rest.map(|steps| steps + 1)
    };
    (depth > 0).then(|| ["n", "e", "s", "w"].into_iter().filter_map(after).min())?
}

#[test]
fn the_optimum_and_the_warning_agree_with_brute_force() {
    let mut dice = Simulation::world_stream(4);
    let mut solvable = 0;
    for _ in 0..30 {
        let mut letters: Vec<char> = "@GkD#~b..".chars().collect();
        (1..letters.len()).for_each(|last| letters.swap(last, dice.below(last + 1)));
        let map = letters.chunks(3).map(String::from_iter).collect::<Vec<_>>().join(" ");
        let room =
            trial(&map, &format!("{KEY_AND_DOOR}; on lava: end; on box: push"), "").with("step_limit", "6");
        let fewest = by_brute_force(&room, 6);
        assert_eq!(room.world.metric("optimum"), fewest.map(f64::from), "{map}");
        assert_eq!(room.world.goal_warning().is_some(), fewest.is_none(), "{map}");
        solvable += usize::from(fewest.is_some());
    }
    assert!((10..28).contains(&solvable), "{solvable}");
}

#[test]
fn the_optimum_weighs_luck() {
    // Each try succeeds half of the time, and there are three.
    let ice = trial("@G", "on goal: reward 8, end", "").with("slip", "0.5").with("step_limit", "3");
    assert_eq!(ice.world.metric("best_return"), Some(7.0));
    assert!((ice.world.metric("optimum").unwrap() - 11.0 / 7.0).abs() < 1e-9);
}

#[test]
fn warnings_name_a_hidden_rule_and_a_goal_out_of_reach() {
    let hidden = trial("k@DG", "on key: take; on door: block; on door if has key: remove; on goal: win", "");
    assert_eq!(
        hidden.world.warnings(),
        [
            "the rule `on door if has key: remove` never applies, since `on door: block` comes first",
            "the goal cannot be reached"
        ]
    );
    let split = trial("..#.G", "on wall: block; on goal: win", "");
    assert_eq!(split.world.warnings(), ["the goal cannot be reached from 2 of the 3 starts"]);
}

#[test]
fn a_mistake_in_a_rule_names_its_line_and_the_nearest_word() {
    for (rule, word) in [
        ("on dor: block", "`door`"),
        ("on door: blok", "`block`"),
        ("on door if hass key: remove", "`has`"),
        ("when door is opne: end", "`open`"),
        ("wen no coin left: end", "`when`"),
        ("on door block", "`if` or `:`"),
        ("each step: take", "needs a thing"),
        ("on lava: move e", "cannot loop"),
        ("on door: become ajar", "a letter in the legend"),
        ("on door if has key or has coin: remove", "no `or`"),
        ("on goal: reward lots", "a number"),
        ("do jump: end", "`actions`"),
    ] {
        let text = text("@", &format!("on wall: block; {rule}"), "");
        let line = 1 + text.lines().position(|line| line.contains(rule)).unwrap();
        let file = Excerpt::new(&text);
        let error =
            Design::new(file.parse().unwrap(), Origin(file)).err().unwrap().in_file("w.ron").to_string();
        assert!(error.starts_with(&format!("w.ron:{line}:")) && error.contains(word), "{rule}: {error}");
    }
}

#[test]
fn no_jumble_of_the_languages_words_panics() {
    let words: Vec<&str> = "on do when each step at start if and : , has no some every not chance is 2 -1 0.5 heat >= \
        key door door.open box floor edge guard anywhere facing e block push take remove become open drop spend \
        teleport to face put fill with change add set reward fading end win lose move forward"
        .split_whitespace()
        .collect();
    let openings = [
        "on box:",
        "on guard:",
        "guard on agent:",
        "do e facing key:",
        "each step:",
        "at start:",
        "when",
        "",
    ];
    let mut dice = Simulation::world_stream(5);
    let mut sound = 0;
    for _ in 0..6000 {
        let opening = openings[dice.below(openings.len())];
        let rest: Vec<&str> = (0..=dice.below(3)).map(|_| words[dice.below(words.len())]).collect();
        let more = r#"agents: {"guard": ()}, counters: {"heat": 2}"#;
        if let Ok(mut room) = open(&text("@kb. .gD.", &format!("{opening} {}", rest.join(" ")), more)) {
            (0..30).for_each(|_| drop(room.step(&[0, 1].map(|_| ["n", "e", "s", "w"][dice.below(4)]))));
            room.world.state.check(&room.world.game).unwrap();
            sound += 1;
        }
    }
    assert!(sound > 100, "{sound}");
}

#[test]
fn painting_changes_the_map_the_episode_and_the_optimum() {
    let mut room = trial("@..G ....", KEY_AND_DOOR, "");
    room.world.paint(Tile::new(1, 0), "wall").unwrap();
    assert_eq!(room.world.metric("optimum"), Some(5.0));
    room.world.paint(Tile::new(1, 1), "door.shut").unwrap();
    assert_eq!(room.world.warnings(), ["the goal cannot be reached"]);
    room.world.paint(Tile::new(0, 1), "key").unwrap();
    assert_eq!(room.play("s e e e n"), Outcome::ending(100.0));
    room.world.paint(Tile::new(2, 1), "start").unwrap();
    room.world.paint(Tile::new(1, 0), "wall").unwrap();
    assert_eq!(room.world.maps(), [["...G", "kD@."]]);
    assert!(room.world.paint(Tile::new(2, 1), "wall").is_err());
}

#[test]
fn level_text_may_have_titles_ragged_rows_and_counts() {
    let setup = r#"(map: ["@"], legend: {'#': "wall", '@': "start", '$': "box", '.': "target", '-': "floor"},
        rules: ["on wall: block", "on box: push"], level_text: true)"#;
    let reader = LevelText::of(Excerpt::new(setup)).unwrap();
    let text = "; Two levels\r\n\r\n ####\r\n#@$.# ; easy\r\n####\r\nTitle: #1\r\n\r\n-4#|#@$.#|4#\r\n";
    let read = reader.read(text).unwrap().text;
    let maps = Excerpt::new(&read).parse::<Setup>().unwrap().maps;
    assert_eq!(maps, [[" ####", "#@$.#", "####-"], ["-####", "#@$.#", "####-"]]);
    let slip = reader.read("#####\n#@x.#\n#####\n").err().unwrap().in_file("l.xsb").to_string();
    assert!(slip.starts_with("l.xsb:2:3"), "{slip}");
}

#[test]
fn level_text_is_refused_at_the_level_that_passes_a_limit() {
    let setup =
        r#"(map: ["@"], legend: {'#': "wall", '@': "start"}, rules: ["on wall: block"], level_text: true)"#;
    let reader = LevelText::of(Excerpt::new(setup)).unwrap();
    for (text, message) in [
        (format!("#@{}\n", "#".repeat(511)), "1:513: the limit is 512 tiles in a row"),
        (format!("\n#@#{}\n", "|5#".repeat(512)), "2:1: the limit is 512 rows"),
        (format!("#@#{}\n", "|5#".repeat(400_000)), "1:1: the limit is 512 rows"),
        (
            format!("#@498#{}\n\n", "|#".repeat(499)).repeat(20),
            "33:1: the limit is 10000 levels, and 4000000 tiles",
        ),
    ] {
        assert!(reader.recognises(&text), "{message}");
        let error = reader.read(&text).err().unwrap().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_counter_of_any_size_is_told_its_limit() {
    let text = Excerpt::new(r#"(map: ["@"], legend: {'@': "start"}, counters: {"score": 100000})"#);
    let error = game::Game::new(&text.parse().unwrap(), setup::Origin(text)).err().unwrap().to_string();
    assert!(error.ends_with("the largest value of `score` must be from 1 to 1000"), "{error}");
}
