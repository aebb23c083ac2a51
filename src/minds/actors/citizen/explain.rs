//! Why a citizen takes this step, and the errands that it is on.

use super::{Citizen, Steering};
use crate::engine::{
    Basis, Choice, Compass, Depth, Point, Prose, RuleId, RuleRow, Seat, Section, Shape, Standing, Why, figure,
};

impl Citizen {
    pub(super) fn explain(&self, seat: &mut Seat, steering: Steering, report: Option<Choice>) {
        let Some(why) = &mut seat.why else { return };
        let Steering { wanted, step, cost, reason_to_wait } = steering;
        let wiring = &*self.wiring;
        let role = &wiring.role;
        let foresight = self.foresight();
        let soonest =
            foresight.encounters(wanted, &seat.senses.sightings).min_by(|a, b| a.ticks.total_cmp(&b.ticks));
        let way = if step == Point::default() { "stop" } else { Compass::of(step).in_words() };
        let gait = match (soonest.filter(|_| step != wanted), reason_to_wait) {
            (Some(it), _) => format!(
                "Gives way ({way}): it would come within {} of someone in {:.0} ticks.",
                figure(it.gap.into()),
                it.ticks
            ),
            (None, Some(reason)) => format!("Waits at the kerb: {reason}."),
            (None, None) if step == Point::default() => "Stands.".to_owned(),
            (None, None) => format!("Walks {way}."),
        };
        why.summary = format!("{gait} {}", self.explain_plan(why, seat.depth, report));
        why.chain.extend(
            self.state.errands.first().map(|&errand| role.action(wiring.errands[errand]).in_words.clone()),
        );
        why.chain.extend(reason_to_wait.map(str::to_owned));
        why.link(way);
        let costs = [foresight.danger(wanted, &seat.senses.sightings), cost].map(|it| figure(it.into()));
        why.stage(
            "steering",
            format!(
                "{gait} The step that its route calls for costs {}, and the one taken {}.",
                costs[0], costs[1]
            ),
        );
        why.score_by_nearness(role, &seat.action.controls);
        why.scores.retain(|(_, score)| *score > 0.0);
        why.basis = Basis::Plan;
    }

    fn explain_plan(&self, why: &mut Why, depth: Depth, report: Option<Choice>) -> String {
        let wiring = &*self.wiring;
        let state = &self.state;
        let objects = &self.wiring.knowledge.objects;
        let words: Vec<String> = state.errands.iter().map(|&errand| objects.in_words(errand)).collect();
        let whose = if state.task.is_some() && state.task == state.errands.last().copied() {
            ", as the director asked"
        } else {
            ""
        };
        let purpose = match &words[..] {
            [] => "It has no errand".to_owned(),
            [goal] => format!("It means to {goal}{whose}"),
            [first, .., goal] => format!("It means to {first}, in order to {goal}{whose}"),
        };
        let told = [
            "It accepts a request.",
            "It reports success.",
            "It reports that it knows no way to do as asked.",
        ];
        let told = wiring
            .reports
            .iter()
            .zip(told)
            .find(|(choice, _)| Some(**choice) == report)
            .map_or("", |it| it.1);
        why.stage(
            "errands",
            format!("{purpose}. The quickest way that it knows of is: {}.", words.join(", then ")),
        );
        if depth == Depth::Mind {
            let row = |(index, &errand): (usize, &usize)| {
                let list = |label: &str, facts: &[_]| {
                    let facts: Vec<String> = facts.iter().map(|&fact| objects.fact_in_words(fact)).collect();
                    if facts.is_empty() { String::new() } else { format!("; {label} {}", facts.join(", ")) }
                };
                let affordance = &objects.affordances[errand];
                let text = format!(
                    "{}{}{}",
                    words[index],
                    list("needs", &affordance.needs),
                    list("leaves", &affordance.gives)
                );
                RuleRow {
                    standing: if index == 0 { Standing::Acting } else { Standing::Idle },
                    ..RuleRow::sentence(RuleId::Rule(index as u64), text)
                }
            };
            let aims = [("The director asks it to", state.task), ("Its own goal is to", state.goal)];
            let aims =
                aims.into_iter().filter_map(|(who, aim)| Some(format!("{who} {}.", objects.in_words(aim?))));
            let odd = objects.stateful().filter(|&it| state.beliefs[it] != 0);
            let odd = odd.map(|it| {
                format!("It has seen the {} {}.", objects.list[it].name, objects.state(it, state.beliefs[it]))
            });
            let prose = Prose {
                rows: state.errands.iter().enumerate().map(row).collect(),
                notes: aims.chain(odd).collect(),
                slider: None,
            };
            why.panes.push(Section { title: "Plan", shape: Shape::Prose(prose) });
        }
        format!("{purpose}. {told}").trim_end().to_owned()
    }
}
