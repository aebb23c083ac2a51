//! What the helmsman expected beside what it observed, its map, and when it chose to learn.

use super::strategy::{Feature, Posture, bite};
use super::{Beat, Helmsman, Selection};
use crate::engine::{
    Bar, Depth, Edge, Graph, Lane, Layer, Node, Prose, RuleId, RuleRow, Section, Shape, Standing, Table,
    TableRow, Why, figure,
};

impl Helmsman {
    fn expectation(&self, Posture { expects: feature, over, under, .. }: Posture) -> String {
        let range = match (over, under) {
            (Some(low), Some(high)) => format!("{low} to {high}"),
            (Some(low), None) => format!("over {low}"),
            (None, Some(high)) => format!("under {high}"),
            (None, None) => "of any size".to_owned(),
        };
        format!("{feature} {range}, and sees {}", figure(self.features[feature as usize].into()))
    }

    /// The map as it stood when it was last asked.
    fn graph(&self) -> Graph {
        let Selection { features, weights, .. } = &self.state.selection;
        let wiring = &*self.wiring;
        let lanes = self.run_map(features, weights);
        let node = |(index, name): (usize, &str)| Node {
            name: name.into(),
            layer: if wiring.affordances.contains(&index) {
                Layer::Output
            } else if wiring.map.causes[index].is_empty() {
                Layer::Input
            } else {
                Layer::Inner
            },
            value: lanes.now[index][0],
            earlier: lanes.now[index][0],
            outside: wiring.inputs[index].map(|it| (Feature::ALL[it].to_string(), lanes.forced[index][0])),
            clamped: false,
            setting: String::new(),
        };
        let links = wiring.map.links().iter().zip(weights).enumerate();
        let edges = links.map(|(index, (link, &weight))| Edge {
            from: link.from(),
            to: link.to(),
            weight,
            passed: lanes.causes[link.from()][0],
            setting: format!("weight.{}", wiring.map.link_name(index)),
        });
        Graph {
            nodes: wiring.map.names().enumerate().map(node).collect(),
            edges: edges.collect(),
            path: wiring.affordances.get(self.state.current).copied().into_iter().collect(),
        }
    }

    fn cycles(&self, graph: &Graph) -> Shape {
        let state = &self.state;
        let lane = |name: &str, share, marked, glyph: &dyn Fn(usize, Beat) -> Option<char>| {
            let ticks = state
                .story
                .iter()
                .map(|&(strategy, beat)| glyph(strategy.into(), beat).unwrap_or('·'))
                .collect();
            Lane { name: name.into(), share, marked, ticks }
        };
        let own = self.wiring.affordances.iter().enumerate().map(|(own, &concept)| {
            let glyph = |strategy, beat| {
                (strategy == own).then_some(if beat == Beat::AsExpected { '█' } else { '▒' })
            };
            lane(
                &graph.nodes[concept].name,
                Some(graph.nodes[concept].value.into()),
                own == state.current,
                &glyph,
            )
        });
        let failed = lane("failed", None, false, &|_, beat| {
            matches!(beat, Beat::Failed | Beat::Learned).then_some('x')
        });
        Shape::Lanes(
            own.chain([
                failed,
                lane("learned", None, false, &|_, beat| (beat == Beat::Learned).then_some('L')),
            ])
            .collect(),
        )
    }

    fn postures(&self) -> Shape {
        let state = &self.state;
        let strategy = &self.state.strategies[self.state.current];
        let row = |(index, &posture): (usize, &Posture)| {
            let is_live = index == state.progress.posture;
            let late = if is_live && state.progress.late > 0 {
                format!(" (late {} of {})", state.progress.late, posture.within)
            } else {
                String::new()
            };
            let text =
                format!("{} {}: expects {}{late}", strategy.affordance, index + 1, self.expectation(posture));
            RuleRow {
                standing: if is_live { Standing::Acting } else { Standing::Idle },
                ..RuleRow::sentence(RuleId::Rule(index as u64), text)
            }
        };
        let costs: Vec<String> = state
            .strategies
            .iter()
            .zip(&state.costs)
            .map(|(it, &cost)| format!("{} {}", it.affordance, figure(cost.into())))
            .collect();
        let notes =
            (!costs.is_empty()).then(|| format!("Last replay, in degrees off course: {}.", costs.join(", ")));
        Shape::Prose(Prose {
            rows: strategy.postures.iter().enumerate().map(row).collect(),
            notes: notes.into_iter().collect(),
            slider: None,
        })
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, controls: &[f32], tremor: f32) {
        let state = &self.state;
        let graph = self.graph();
        let strategy = &state.strategies[state.current];
        let checked = match self.failed {
            Some((failed, posture)) => {
                let failed = &state.strategies[failed];
                format!(
                    "It has given up \"{}\", which expects {}.",
                    failed.affordance,
                    self.expectation(failed.postures[posture])
                )
            }
            None => format!("It expects {}.", self.expectation(strategy.postures[state.progress.posture])),
        };
        let rudder = controls.first().copied().unwrap_or(0.0);
        let side = if rudder >= 0.0 { "windward" } else { "leeward" };
        why.summary = format!(
            "Steers {:.1} degrees to {side} to hold the course, by its strategy \"{}\". {checked}",
            rudder.abs(),
            strategy.affordance
        );
        let terms =
            Feature::ALL.iter().zip(strategy.gains).zip(strategy.terms(state.progress, &self.features));
        if let Some(((feature, _), term)) =
            terms.max_by(|a, b| (a.0.1 * a.1).abs().total_cmp(&(b.0.1 * b.1).abs()))
        {
            why.link(format!("{feature} counts most ({term:.2})"));
        }
        why.link(&strategy.affordance);
        why.link(format!("rudder {rudder:+.1}"));
        why.score_by_nearness(&self.wiring.role, controls);
        let affordances = self
            .wiring
            .affordances
            .iter()
            .map(|&it| Bar { name: graph.nodes[it].name.clone(), value: graph.nodes[it].value.into() });
        let inhibited = state.selection.inhibited.and_then(|it| state.strategies.get(it));
        let inhibited = inhibited.map_or(String::new(), |it| format!(" with `{}` inhibited", it.affordance));
        why.stage("fast cycle", checked);
        why.stage_with(
            "slow cycle",
            format!(
                "The map selected `{}`{inhibited}, and is asked again in {} ticks.",
                strategy.affordance, state.left
            ),
            Some(Shape::Bars(affordances.collect())),
        );
        let terms =
            Feature::ALL.iter().zip(strategy.gains).zip(strategy.terms(state.progress, &self.features));
        let rows = terms.map(|((name, gain), term)| TableRow {
            label: name.to_string(),
            numbers: [gain, term, gain * term / bite(&self.features)].map(f64::from).into(),
            marked: false,
        });
        let tremor = if tremor == 0.0 { String::new() } else { format!(" Its hand adds {tremor:+.1}.") };
        let law = Shape::Table(Table { columns: vec!["gain", "term", "adds"], rows: rows.collect() });
        why.stage_with(
            "helm law",
            format!(
                "The rudder is the sum of each gain times its term, over the speed squared, kept within {} degrees.{tremor}",
                self.wiring.most_rudder
            ),
            Some(law),
        );
        if depth == Depth::Mind {
            let panes = [
                ("Cycles", self.cycles(&graph)),
                ("Postures", self.postures()),
                ("Map", Shape::Graph(graph)),
            ];
            why.panes.extend(panes.map(|(title, shape)| Section { title, shape }));
        }
    }
}
