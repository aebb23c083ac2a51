//! Where the mind is bound and why, in plain words.

use super::taste::{Evidence, Goal};
use super::{Current, Habits, Motive};
use crate::bodies::player::{Stage, avatar_name};
use crate::engine::{Basis, Depth, Seat, Section, Senses, Shape, Table, TableRow, Why, counted};

impl Habits {
    fn name(&self, goal: Goal) -> String {
        match goal {
            Goal::Place(place) => self.body.places[place].clone(),
            Goal::Fellow(id) => avatar_name(id),
        }
    }

    fn reason(&self, outing: &Current) -> String {
        match outing.motive {
            Motive::Shown => "its player chose to go there".to_owned(),
            Motive::Curiosity => "it is trying a place where its player has never been".to_owned(),
            Motive::Untaught => "it has been shown nowhere else to go, and drew a place at random".to_owned(),
            Motive::Found => "it was bound there already".to_owned(),
            Motive::Habit { evidence: Evidence { context_length, chosen, out_of } } => {
                let earlier = outing.after.iter().take(context_length).rev().flatten();
                let earlier: Vec<String> = earlier.map(|&goal| self.name(goal)).collect();
                let when = if earlier.is_empty() {
                    String::new()
                } else {
                    format!(" after {}", earlier.join(" then "))
                };
                format!("its player went there {} of {out_of}{when}", counted(chosen.into(), "time"))
            }
        }
    }

    fn staying(&self, outing: &Current) -> String {
        let near = if matches!(outing.goal, Goal::Place(_)) { "at" } else { "with" };
        if outing.lingers {
            return format!(
                "Stays on {near} {}, because it has been shown nowhere else to go.",
                self.name(outing.goal)
            );
        }
        let stays = self.taste.stays(outing.goal);
        let source = match stays.len() {
            0 => "it has seen no stay of its player's".to_owned(),
            count => format!("it drew that time from {} of its player's", counted(count as u64, "stay")),
        };
        let planned = counted(outing.stays_for.unwrap_or_default().into(), "tick");
        format!(
            "Stays {near} {} for {planned} ({} so far), because {source}.",
            self.name(outing.goal),
            outing.stayed
        )
    }

    /// The pupil of walking has filled in its own part already, if it had one.
    pub(super) fn explain(&self, seat: &mut Seat) {
        let stage = self.body.outing.read(&seat.senses).stage;
        if !self.has_walked && seat.depth == Depth::Mind {
            self.show_the_walking_rules(seat);
        }
        let Some(why) = &mut seat.why else { return };
        let outing = self.proposed.or(self.current.filter(|_| matches!(stage, Stage::Going | Stage::There)));
        let account = match outing {
            Some(outing) if self.proposed.is_some() => {
                format!("Sets out for {}, because {}.", self.name(outing.goal), self.reason(&outing))
            }
            Some(outing) if stage == Stage::There => self.staying(&outing),
            Some(outing) => {
                format!("Is bound for {}, because {}.", self.name(outing.goal), self.reason(&outing))
            }
            None => "Does nothing, because it has nowhere to go.".to_owned(),
        };
        if !self.has_walked || self.proposed.is_some() {
            let basis = if self.proposed.is_some() { Basis::Chance } else { Basis::Plan };
            let panes = std::mem::take(&mut why.panes);
            **why = Why { summary: account.clone(), basis, panes, ..Why::default() };
            why.scores = self.draw.clone();
            why.scores_are = Some("chance by habit");
            if why.scores.is_empty() {
                why.scores.push((seat.action.choice, 1.0));
                why.scores_are = None;
            }
        }
        let is_own_choice = |it: &Current| matches!(it.motive, Motive::Habit { .. } | Motive::Curiosity);
        if let Some(outing) =
            outing.filter(|it| self.has_walked && self.proposed.is_none() && is_own_choice(it))
        {
            why.summary +=
                &format!(" It is bound for {}, as {}.", self.name(outing.goal), self.reason(&outing));
        }
        why.stage("outing", account);
        why.stages.rotate_right(1);
        if seat.depth == Depth::Mind {
            let shape = Shape::Table(self.table(&seat.senses, stage, outing));
            why.panes.insert(0, Section { title: "Habits", shape });
        }
    }

    /// The panes must not come and go with each stay, so a copy of the pupil fills them.
    fn show_the_walking_rules(&self, seat: &mut Seat) {
        let mut spare = seat.clone();
        self.walker.clone().decide(&mut spare);
        if let Some((why, filled)) = seat.why.as_mut().zip(spare.why) {
            why.panes = filled.panes;
        }
    }

    /// Each goal with its chance of being the next by habit, the player's outings there, and their mean stay.
    fn table(&self, senses: &Senses, stage: Stage, outing: Option<Current>) -> Table {
        let here = self.body.sensed_goal(senses);
        let after = self.context(if here.is_some() { Stage::There } else { stage });
        let options = self.options(senses, after, here);
        let chances = self.chances(&options, after);
        let row = |goal: Goal| {
            let stays: Vec<f64> = self
                .taste
                .0
                .iter()
                .filter(|it| it.goal == goal)
                .filter_map(|it| it.stay.map(f64::from))
                .collect();
            let mut label = match self.taste.visits(goal) {
                0 => format!("{}: never shown", self.name(goal)),
                visits => format!("{}: {}", self.name(goal), counted(visits as u64, "time")),
            };
            if !stays.is_empty() {
                label += &format!(", {:.0} ticks", stays.iter().sum::<f64>() / stays.len() as f64);
            }
            let chance = options.iter().position(|&it| it == goal).map_or(0.0, |option| chances[option]);
            TableRow {
                label,
                numbers: vec![chance.into()],
                marked: outing.is_some_and(|outing| outing.goal == goal),
            }
        };
        let mut goals = self.goals(senses, None);
        goals.retain(|&goal| matches!(goal, Goal::Place(_)) || self.taste.visits(goal) > 0);
        goals.sort_by_cached_key(|&goal| std::cmp::Reverse(self.taste.visits(goal)));
        let rows = goals.into_iter().map(row).collect();
        Table { columns: vec!["next"], rows }
    }
}
