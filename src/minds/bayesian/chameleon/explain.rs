//! The draws that made a decision, each with the chances that it was drawn from.

use super::super::stimuli::{Origin, Stimuli};
use super::super::story::{self, percent};
use super::attention::Held;
use super::{Chameleon, Model};
use crate::engine::{
    Course, Depth, Look, Palette, Point, Section, Shape, Sprite, Table, TableRow, Why, counted,
};

const WAYPOINT: Look = Look::new("waypoint", "+ ", Palette::Person);
const ATTENDED: Look = Look::new("the waypoint it attends to", "! ", Palette::Person);

fn share_table(rows: &[TableRow]) -> Shape {
    Shape::Table(Table { columns: vec!["share"], rows: rows.to_vec() })
}

impl Chameleon {
    pub(super) fn explain(&self, why: &mut Why, depth: Depth) {
        if depth == Depth::Mind {
            let waypoints = self.state.gas.waypoints();
            why.overlay.sprites.extend(waypoints.map(|at| Sprite::new(self.on_the_map(at), WAYPOINT)));
        }
        match &self.state.model {
            Some(model) => self.explain_draws(model, why, depth),
            None => {
                let choices = self.role.actions.len();
                let name = &self.role.action(self.thinking.choice).in_words;
                story::score(why, &self.role, &vec![1.0 / choices as f32; choices]);
                why.summary = format!(
                    "Picks {name} blindly, since it has learned nothing yet. Take over, and show it."
                );
                let empty = |title| Section {
                    title,
                    shape: Shape::Empty("Take over and play; this fills as it learns."),
                };
                why.panes.extend(
                    ["Attention", "Decisions", "Actions"]
                        .map(empty)
                        .into_iter()
                        .filter(|_| depth == Depth::Mind),
                );
            }
        }
        why.panes.extend(
            (depth == Depth::Mind).then(|| Section { title: "Likelihood", shape: self.likelihood() }),
        );
    }

    /// A body that moves from tile to tile is at their corners, so its waypoints round to the nearest.
    fn on_the_map(&self, at: Point) -> Point {
        let place = self.state.sensed.front().and_then(|sensed| sensed.place);
        let is_on_tiles = place.is_some_and(|place| place == place.tile().into());
        if is_on_tiles { (at + Point::new(0.5, 0.5)).tile().into() } else { at }
    }

    fn explain_draws(&self, model: &Model, why: &mut Why, depth: Depth) {
        let it = &self.thinking;
        let role = &*self.role;
        let layout = &self.layouts.whole;
        let tables = &model.focused;
        let (high, low) = layout.split(&it.values);
        let shares = tables.attention(layout, high).map(|(_, share)| share).collect();
        let highs = self.attention_rows(model, &layout.high, high, shares, Some(it.high));
        let salience = layout.low.rows(low).map(|row| tables.salience[row].0[it.decision]).collect();
        let lows = self.attention_rows(model, &layout.low, low, salience, it.low);

        let row = layout.high.list[it.high].first + usize::from(high[it.high]);
        let decisions = tables.next[row * layout.decisions + it.previous];
        let given = self.action_chances(model, row);

        let name = &role.action(it.choice).in_words;
        let decision = it.decision + 1;
        let situation = layout.high.list[it.high].in_words(role, &model.bins, high[it.high]);
        let chance = percent(given[it.choice.index()]);
        let cause = it.low.map_or(situation.clone(), |at| self.low_in_words(model, at));
        let when =
            if it.age > 0 { format!(" {} ago", counted(it.age as u64, "tick")) } else { String::new() };
        story::score(why, role, &self.chances(model));
        why.summary = format!(
            "Picks {name} by weighted chance, going by the one thing that it attended to{when}: {cause}."
        );
        let kept = self.state.held.filter(|_| it.done != it.choice).zip(it.holding);
        why.link(&cause);
        why.link(format!("decision {decision}"));
        why.link(format!("{name}, {chance} given those two"));
        why.stage_with(
            "attention",
            format!("Of the high-level senses it draws one: {situation}."),
            Some(share_table(&highs)),
        );
        let drawn = format!(
            "Given that and decision {}, it draws decision {decision}, at {}.",
            it.previous + 1,
            percent(decisions.0[it.decision])
        );
        why.stage_with("decision", drawn, Some(story::decision_bars(decisions, layout.decisions)));
        if it.low.is_some() {
            why.stage_with(
                "focus",
                format!("In that decision it draws a low-level sense: {cause}."),
                Some(share_table(&lows)),
            );
        }
        let kind = if it.low.is_some() { "external" } else { "reflexive" };
        let drawn = format!("Given that and the decision, it draws the {kind} action {name}, at {chance}.");
        why.stage_with("action", drawn, Some(story::action_bars(role, &given)));

        if let Some((held, (_, yielding))) = kept {
            self.explain_keeping(model, why, held, yielding);
        }
        let attended = kept.map(|(held, _)| held.stimulus).or(it.low);
        self.mark_attended(why, attended.map_or(layout.high.list[it.high], |at| layout.low.list[at]).origin);
        if depth == Depth::Mind {
            let level = |prefix: &'static str| {
                move |row: TableRow| TableRow { label: format!("{prefix} {}", row.label), ..row }
            };
            let rows: Vec<_> =
                highs.into_iter().map(level("high")).chain(lows.into_iter().map(level("low "))).collect();
            why.panes.push(Section { title: "Attention", shape: share_table(&rows) });
            why.panes.push(self.state.story.pane(decisions, layout.decisions));
            let shape = story::action_table(role, &given, why);
            why.panes.push(Section { title: "Actions", shape });
        }
    }

    fn low_in_words(&self, model: &Model, stimulus: usize) -> String {
        let layout = &self.layouts.whole;
        let (_, low) = layout.split(&self.thinking.values);
        layout.low.list[stimulus].in_words(&self.role, &model.bins, low[stimulus])
    }

    /// Each stimulus with its share of the attention, the largest first.
    fn attention_rows(
        &self,
        model: &Model,
        stimuli: &Stimuli,
        values: &[u8],
        weights: Vec<f32>,
        drawn: Option<usize>,
    ) -> Vec<TableRow> {
        let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let row = |(at, weight): (usize, f32)| TableRow {
            label: stimuli.list[at].in_words(&self.role, &model.bins, values[at]),
            numbers: vec![(weight / total).into()],
            marked: Some(at) == drawn,
        };
        let mut rows: Vec<TableRow> = weights.into_iter().enumerate().map(row).collect();
        rows.sort_by(|a, b| b.numbers[0].total_cmp(&a.numbers[0]));
        rows
    }

    /// The chance of each choice, given the decision and the stimuli that were drawn. `row` is the high-level one's.
    fn action_chances(&self, model: &Model, row: usize) -> Vec<f32> {
        let it = &self.thinking;
        let layout = &self.layouts.whole;
        let tables = &model.focused;
        let (_, low) = layout.split(&it.values);
        let mut given = vec![0.0; self.role.actions.len()];
        match it.low.map(|at| layout.low.list[at].first + usize::from(low[at])) {
            Some(row) => (layout.external.iter().zip(tables.externals(layout, row, it.decision)))
                .for_each(|(choice, chance)| given[choice.index()] = chance),
            None => (layout.reflexive.iter().zip(tables.reflexes(layout, row, it.decision)))
                .for_each(|(choice, chance)| given[choice.index()] = chance),
        }
        given
    }

    /// Where it kept to what it held in spite of the draws, that replaces the summary and the chain.
    fn explain_keeping(&self, model: &Model, why: &mut Why, held: Held, yielding: f32) {
        let done = &self.role.action(self.thinking.done).in_words;
        let watched = self.low_in_words(model, held.stimulus);
        let ticks = counted(held.ticks.into(), "tick");
        why.summary = format!(
            "Keeps to {done}, as it has for {ticks}, since nothing new has come up. It still attends to one thing: {watched}."
        );
        why.chain = vec![watched, "nothing new".to_owned(), format!("still {done}")];
        let lasting = format!(
            "No low-level sense has come, gone or switched, so it gives way to such a draw only at {}. It keeps to {done}.",
            percent(yielding)
        );
        why.stage("lasting attention", lasting);
    }

    fn mark_attended(&self, why: &mut Why, origin: Origin) {
        match origin {
            Origin::Sense(sense) => {
                why.attended.push(sense);
                why.mattered.push(sense);
            }
            Origin::Waypoint(rank) => {
                let waypoint = self.state.gas.sensed(self.state.sensed[self.thinking.age].place)[rank];
                why.overlay.sprites.extend(waypoint.map(|at| Sprite::new(self.on_the_map(at), ATTENDED)));
            }
            Origin::Nothing => {}
        }
    }

    fn likelihood(&self) -> Shape {
        let fitting = self.state.round.as_ref().filter(|round| !round.is_timing());
        let (findings, decisions, stage) = match (fitting, &self.state.model) {
            (Some(round), _) => (&round.findings, round.decisions(), "is at work on"),
            (None, Some(model)) => (&model.findings, model.decisions, "has fitted"),
            (None, None) => {
                return Shape::Empty("Take over and play. EM starts after 40 moves, or when you let go.");
            }
        };
        let timings: Vec<String> =
            findings.timings.iter().map(|(ticks, fit)| format!("{ticks}: {fit:.2}")).collect();
        let caption = format!(
            "EM {stage} {}. Log-likelihood of a move by reaction time, in ticks: {}; and at {}, by iteration:",
            counted(decisions as u64, "move"),
            timings.join(", "),
            findings.reaction()
        );
        Shape::Course(Course { caption, unit: "iterations", values: findings.course.clone() })
    }
}
