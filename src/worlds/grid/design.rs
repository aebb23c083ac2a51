//! All that a setup settles for a whole run: the rules, the looks, and each role's body.

use super::game::Game;
use super::looks::Looks;
use super::senses::Sensors;
use super::setup::{Origin, Setup};
use crate::engine::{Metric, Result, Role, intern};

const METRICS: [Metric; 5] = [
    Metric::new("return", "mean reward of the last 100 exploit episodes").against("best_return"),
    Metric::new("success", "share of those that were won, or ended on a reward"),
    Metric::new("steps_to_goal", "mean steps of those successes").against("optimum"),
    Metric::new("optimum", "the same steps for the best possible play").unplotted(),
    Metric::new("best_return", "mean reward of the best possible play").unplotted(),
];

pub struct Design {
    /// As it was written. The senses follow from its maps, and editing those does not change them.
    pub setup: Setup,
    pub looks: Looks,
    pub roles: Vec<Role>,
    /// For each role.
    pub sensors: Vec<Sensors>,
    pub metrics: Vec<Metric>,
    /// The metric for the return of each agent after the first.
    pub other_returns: Vec<&'static str>,
    pub brushes: Vec<&'static str>,
}

impl Design {
    pub fn new(setup: Setup, origin: Origin<'_>) -> Result<(Self, Game)> {
        let mut game = Game::new(&setup, origin)?;
        let looks = Looks::new(&game, &setup, origin)?;
        let mut roles = Vec::new();
        let mut sensors = Vec::new();
        for role in 0..game.conducts.len() {
            let (own, senses) = Sensors::of_role(&game, &looks, role, &setup, origin)?;
            let conduct = &mut game.conducts[role];
            conduct.faces |= own.face_ahead();
            roles.push(Role::new(
                &game.legend.roles[role],
                senses,
                conduct.actions.iter().map(|it| it.spec()).collect(),
            ));
            sensors.push(own);
        }
        let other_returns: Vec<&str> =
            (1..game.cast.len()).map(|agent| intern(&format!("return.{}", game.agent_name(agent)))).collect();
        let of_other = |&name: &&'static str| Metric::new(name, "the same for that agent").unplotted();
        let metrics = METRICS.into_iter().chain(other_returns.iter().map(of_other)).collect();
        let mut brushes = Vec::new();
        for letter in game.legend.letters.iter().filter(|letter| letter.name != "floor") {
            if !brushes.contains(&letter.name) {
                brushes.push(letter.name);
            }
        }
        brushes.push("floor");
        Ok((Self { setup, looks, roles, sensors, metrics, other_returns, brushes }, game))
    }
}
