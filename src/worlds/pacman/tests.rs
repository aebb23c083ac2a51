use super::*;
use crate::engine::testing::{seat, step_world};
use crate::engine::{Mode, Reading};

fn read_file(text: &str) -> Result<board::Board> {
    board::read_file(text, &mut Vec::new())
}

fn game(rows: &[&str]) -> Pacman {
    let mut world =
        Pacman::new(PacmanParams { lives: 2, ghost_rest: 1000 }, vec![read_file(&rows.join("\n")).unwrap()]);
    world.game.ghosts.iter_mut().for_each(|ghost| ghost.waits = 0);
    world.record.ticks = 1;
    world
}

/// Each turn is Pacman's action and then each ghost's. Returns his outcomes.
fn play(world: &mut Pacman, turns: &[&str]) -> Vec<(f32, bool)> {
    let mut turn = |actions: &&str| {
        let seat = |(agent, name): (usize, &str)| Seat {
            action: world.roles[agent.min(1)].choice(name).unwrap().into(),
            ..seat("", Mode::Exploit)
        };
        let mut seats: Vec<Seat> = actions.split(' ').enumerate().map(seat).collect();
        let mut stream = seats[0].stream.clone();
        step_world(world, &mut seats, &mut stream);
        (seats[0].outcome.reward, seats[0].outcome.done)
    };
    turns.iter().map(&mut turn).collect()
}

fn column(world: &Pacman, agent: usize) -> f32 {
    world.position(AgentId(agent)).x
}

#[test]
fn a_tunnel_wraps_a_barred_turn_keeps_him_going_and_a_clear_board_is_a_new_level() {
    let mut world = game(&["%%%%%", ".P% .", "%%%%%"]);
    assert_eq!(play(&mut world, &["w", "n"]), [(10.0, false); 2]);
    assert_eq!(
        (world.metric("level"), world.metric("score"), column(&world, 0)),
        (Some(2.0), Some(20.0), 1.0)
    );
}

#[test]
fn he_cannot_pass_through_a_ghost_and_the_last_life_ends_the_game() {
    let mut world = game(&["%%%%%%%", "%P.G..%", "%%%%%%%"]);
    assert_eq!(play(&mut world, &["e n", "e w"]), [(10.0, false), (-500.0, true)]);
    assert_eq!((world.game.lives, world.game.score, column(&world, 0)), (1, 10, 1.0));
    assert!(play(&mut world, &["w hunt"; 8]).iter().any(|(_, done)| *done));
    assert_eq!((world.game.lives, world.game.score, world.metric("best_score")), (2, 0, Some(10.0)));
}

#[test]
fn a_pill_makes_ghosts_prey_each_worth_twice_the_last() {
    let mut world = game(&["%%%%%%%%", "%.PoGG %", "%%%%%%%%"]);
    let rewards: Vec<f32> = play(&mut world, &["e n n"; 3]).into_iter().map(|(reward, _)| reward).collect();
    assert_eq!(rewards, [50.0, 200.0, 400.0]);
}

#[test]
fn each_behaviour_leads_its_own_way() {
    let rows = ["%%%%%%%%%%%%%%%%", "%P    1 2   ...%", "%%%%%%%%%%%%%%%%"];
    for (behaviours, wanted) in
        [("hunt hunt", [5.0, 7.0]), ("defend defend", [7.0, 9.0]), ("deploy deploy", [5.0, 9.0])]
    {
        let mut world = game(&rows);
        play(&mut world, &[&format!("w {behaviours}")]);
        assert_eq!([1, 2].map(|ghost| column(&world, ghost)), wanted, "{behaviours}");
    }
}

#[test]
fn he_judges_only_the_tiles_that_he_would_reach_first() {
    let world = game(&["%%%%%%%%%%%", "%o P .  .G%", "%%%%%%%%%%%"]);
    let mut senses = Senses::default();
    world.sense(AgentId(0), &mut senses);
    let sensed = |name| senses.readings[world.roles[0].sense(name).unwrap()];
    assert_eq!(
        ["e.ghost", "e.room", "e.pellet", "w.pill"].map(sensed),
        [5.0, 2.0, 2.0, 2.0].map(Reading::Number)
    );
    assert_eq!(["n.room", "w.pellet"].map(sensed), [Reading::Absent; 2]);
}

#[test]
fn a_board_may_have_trailing_spaces_and_its_mistakes_are_placed() {
    assert_eq!(read_file("%%%%  \r\n%P.%\r\n\r\n%%%%").unwrap().rows, ["%%%%", "%P.%", "%%%%"]);
    for (text, message) in [
        ("%%%%\n%Px%\n", "2:3: a tile: expected"),
        ("%%%%\n%Px\n", "2:3: a tile: expected"),
        ("%%%%\n%..%\n", "a board needs exactly one `P`"),
        ("%%%%%\n%P%.%\n", "Pacman can reach no pellet"),
    ] {
        assert!(read_file(text).unwrap_err().to_string().starts_with(message), "{text:?}");
    }
}

#[test]
fn a_ragged_board_takes_the_width_of_its_first_row() {
    let mut warnings = Vec::new();
    let board = board::read_file("%%%%%\n%P.o\n%%%%%%%\n", &mut warnings).unwrap();
    assert_eq!(board.rows, ["%%%%%", "%P.o%", "%%%%%"]);
    assert_eq!(read_file("%%%%%  \n%P.o%  \n%%%%%%%\n").unwrap().rows, board.rows);
    let said: Vec<String> = warnings.iter().map(ToString::to_string).collect();
    assert!(
        said[0].starts_with("2:1: this row is shorter") && said[1].starts_with("3:1: this row is cut"),
        "{said:?}"
    );
}

#[test]
fn a_hunting_ghost_shows_the_shortest_way_even_through_a_tunnel() {
    let mut world = game(&["%%%%%%%", ".P...G.", "%%%%%%%"]);
    assert_eq!(world.route(0), [0; 0]);
    world.game.ghosts[0].behaviour = Some(Behaviour::Hunt);
    assert_eq!(world.route(0), [13, 7, 8]);
}

#[test]
fn a_board_is_known_by_its_letters_even_with_a_tunnel_in_its_first_row() {
    assert!(looks_like_one("% %%%\n%P.G%\n% %%%\n") && !looks_like_one("..G\n.o.\n"));
}

#[test]
fn a_ghost_says_why_it_took_its_turning() {
    let mut world = game(&["%%%%%%%%%%%", "%P    1  .%", "%%%%%%%%%%%"]);
    play(&mut world, &["w hunt"]);
    assert_eq!(
        world.explain_turning(0).unwrap(),
        "It goes west, which puts it 4 steps from Pacman, against 6 by east."
    );
}
