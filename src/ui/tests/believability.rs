use insta::assert_snapshot;

use super::Desk;
use crate::catalog::{Options, load};

impl Desk {
    /// A scripted takeover of Pacman, in which the keys are the autopilot's.
    fn play_pacman(&mut self, ticks: u64) -> &mut Self {
        let mut player = load("pacman", &Options::default()).unwrap().sim;
        self.keys("t");
        for _ in 0..ticks {
            let sim = &self.view().sim;
            let choice = player.consult(player.subject(), sim.senses(sim.subject())).0.choice;
            self.keys(&(choice.index() + 1).to_string());
        }
        self.keys("t")
    }
}

#[test]
fn chameleon_shows_what_it_attends_to_and_how_far_it_is_from_the_driver() {
    let mut desk = Desk::open("pacman");
    desk.command("mind chameleon").shows("blindly").play_pacman(150).command("goto 260");
    desk.shows("distance_from_you 0.").shows("+");
    assert_snapshot!("attention", desk.keys("tab").screen());
    assert_snapshot!("decisions", desk.keys("tab").screen());
    desk.keys("tab tab").shows("EM has fitted 150 moves").shows("iterations");
}

#[test]
fn a_blind_test_hides_who_plays_scores_the_guesses_and_changes_nothing() {
    let mut desk = Desk::open("pacman");
    desk.command("blind").shows("needs 2 clips");
    let before = desk.play_pacman(95).hash();
    let screen = desk.command("blind").shows("clip 1 of 6").screen();
    assert!(["tick", "drive", "Why", "score"].iter().all(|word| !screen.contains(word)), "{screen}");
    // Half of the clips are the mind's, whatever their order.
    desk.keys(". t space m m m m m").shows("clip 6 of 6").keys("m");
    desk.shows("right on 3 of 6 clips: 50%, with a 95% interval of 19% to 81%");
    assert_eq!((desk.tick(), desk.hash()), (95, before));
}
