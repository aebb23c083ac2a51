//! Explains a decision by doing its iterations again, one at a time. A lane gives the same numbers
//! alone as in a batch, so these are the ones that decided.

use super::super::bank::reader;
use super::super::design;
use super::super::dynamics::{Lanes, fill_lane};
use super::super::file::Link;
use super::super::learning::Learner;
use super::super::observer::Observer;
use super::settings::{clamp_name, weight_name};
use super::{Fcm, Thinker};
use crate::engine::{
    Bar, Belief, Beliefs, Compass, Depth, Edge, Graph, Layer, Node, Point, Seat, Section, Shape, SightingId,
    Why, figure,
};

/// A tick with more iterations than this shows the first ones and the last.
const MOST_STAGES: usize = 12;
/// The Activity pane follows this many concepts at most.
const MOST_FOLLOWED: usize = 60;

fn bars(named: impl Iterator<Item = (String, f32)>) -> Option<Shape> {
    Some(Shape::Bars(named.map(|(name, value)| Bar { name, value: value.into() }).collect()))
}

fn two_places(value: f32) -> String {
    format!("{value:.2}")
}

/// Follows the strongest cause back from a concept, as far as a sense. Each cause is given at the value
/// that it acted with, which is that of the iteration before the last.
fn chain(graph: &Graph, mut concept: usize) -> String {
    let mut visited = vec![concept];
    let mut text = format!("{} is {}", graph.nodes[concept].name, two_places(graph.nodes[concept].value));
    loop {
        let node = &graph.nodes[concept];
        let feeds = || graph.edges.iter().filter(|edge| edge.to == concept && !visited.contains(&edge.from));
        let strongest = |push: fn(&Edge) -> f32, verb| {
            feeds()
                .max_by(|a, b| push(a).total_cmp(&push(b)))
                .filter(|edge| push(edge) > 0.05)
                .map(|edge| (edge, verb))
        };
        let raising = strongest(Edge::carried, "raised by");
        let lowering = strongest(|edge| -edge.carried(), "held down by");
        let cause = if node.value >= 0.5 {
            raising
        } else {
            let lacking = strongest(
                |edge| if edge.passed < 0.5 { edge.weight * (1.0 - edge.passed) } else { 0.0 },
                "given the lack of",
            );
            let clamped =
                feeds().find(|edge| graph.nodes[edge.from].clamped && edge.weight > 0.0 && edge.passed < 0.5);
            lowering.or(clamped.map(|edge| (edge, "given the lack of"))).or(lacking).or(raising)
        };
        match (&node.outside, cause) {
            _ if node.clamped => return text + ", where it is clamped",
            (Some((source, _)), _) if node.layer == Layer::Input => return format!("{text}, with {source}"),
            (_, Some((edge, verb))) if visited.len() < 4 => {
                text += &format!(", {verb} {} ({})", graph.nodes[edge.from].name, two_places(edge.passed));
                concept = edge.from;
                visited.push(concept);
            }
            _ => return text,
        }
    }
}

pub fn imitation(why: &mut Why, learner: Learner, changes: Vec<(&Link, f32, f32)>) {
    let moved = changes.iter().filter(|(_, old, new)| old != new).count();
    let summary = format!(
        "To come nearer to the driver's move, the {learner} learner changes {moved} of {} free weights, by:",
        changes.len()
    );
    why.stage_with(
        "learning",
        summary,
        bars(changes.into_iter().map(|(link, old, new)| (link.name(), new - old))),
    );
}

impl Fcm {
    /// All of the member's maps as one graph, and the activations after each iteration.
    fn replay(&self, seat: &Seat) -> (Graph, Vec<Vec<f32>>) {
        let role = &self.design.role;
        let member = seat.member;
        let mut graph = Graph::default();
        let most = self.design.maps.iter().map(|wired| wired.map.iterations).max().unwrap_or(0);
        let mut history = vec![Vec::new(); most as usize];
        for (bank, wired) in self.banks.iter().zip(&self.design.maps) {
            let map = &*wired.map;
            let wiring = &wired.wirings[self.strategy(member)];
            let mut lanes = Lanes::<1>::new(&wired.map);
            fill_lane(&mut lanes.weights, 0, bank.weights(map, member));
            fill_lane(&mut lanes.now, 0, &bank.began(map, member));
            wiring.fuzzify(map, reader(seat), &mut lanes, 0);
            lanes.hold(&bank.clamps);
            for (iteration, activations) in (0..).zip(&mut history) {
                if iteration < map.iterations {
                    lanes.iterate(map, &bank.clamps);
                }
                activations.extend(lanes.now.as_flattened());
            }
            let first = graph.nodes.len();
            graph.nodes.extend(map.file.concepts.iter().enumerate().map(|(index, concept)| {
                let sensed = wiring.senses[index].map(|s| {
                    format!("{} at {}", role.senses[s].name, role.senses[s].show(seat.senses.readings[s]))
                });
                let is_motor = concept.drives.is_some() || concept.steers.is_some();
                Node {
                    name: concept.name.clone(),
                    layer: if sensed.is_some() {
                        Layer::Input
                    } else if is_motor {
                        Layer::Output
                    } else {
                        Layer::Inner
                    },
                    value: bank.activations(map, member)[index],
                    earlier: bank.earlier(map, member)[index],
                    outside: sensed
                        .or((concept.bias != 0.0).then(|| "its bias".to_owned()))
                        .map(|source| (source, lanes.forced[index][0])),
                    clamped: bank.clamps[index].is_some(),
                    setting: clamp_name(&concept.name),
                }
            }));
            graph.edges.extend(map.ends.iter().zip(&map.file.links).zip(&lanes.weights).map(
                |((&(from, to), link), &[weight])| Edge {
                    from: first + from,
                    to: first + to,
                    weight,
                    passed: lanes.causes[from][0],
                    setting: weight_name(link),
                },
            ));
        }
        (graph, history)
    }

    /// Each concept that steers, by its place in the graph, with what it adds to the heading.
    fn pulls(&self, seat: &Seat) -> Vec<(usize, Point)> {
        let mut pulls = Vec::new();
        let mut first = 0;
        for (bank, wired) in self.banks.iter().zip(&self.design.maps) {
            let wiring = &wired.wirings[self.strategy(seat.member)];
            let activations = bank.activations(&wired.map, seat.member);
            pulls.extend(
                wiring
                    .pulls(&wired.map, reader(seat), |concept| activations[concept])
                    .map(|(concept, pull)| (first + concept, pull)),
            );
            first += wired.map.len();
        }
        pulls
    }

    fn summary(&self, seat: &Seat, graph: &Graph) -> String {
        let role = &self.design.role;
        let mut action = seat.action.clone();
        let pulls = self.pulls(seat);
        action.settle(role);
        let concepts = self.design.maps.iter().flat_map(|wired| &wired.map.file.concepts).enumerate();
        let higher = |a: &usize, b: &usize| graph.nodes[*a].value.total_cmp(&graph.nodes[*b].value);
        let driving =
            concepts.filter(|(_, concept)| concept.drives.is_some()).map(|(index, _)| index).max_by(higher);
        let heading = pulls.iter().fold(Point::default(), |sum, (_, pull)| sum + *pull);
        let steering = pulls
            .iter()
            .max_by(|a, b| a.1.dot(heading).total_cmp(&b.1.dot(heading)))
            .map(|(concept, _)| *concept);
        let plain = role
            .controls
            .iter()
            .zip(&action.controls)
            .filter(|(control, _)| !control.name.starts_with("heading."));
        let set = plain
            .map(|(control, value)| format!("{} {}", control.name, two_places(*value)))
            .collect::<Vec<_>>()
            .join(", ");
        let moves = role
            .controls
            .iter()
            .zip(&action.controls)
            .all(|(control, &value)| control.name != "speed" || value > 0.1 * control.high);
        match (steering.filter(|_| heading.length() > 0.0 && moves), driving) {
            (Some(concept), _) => {
                format!("Heads {} at {set}: {}.", Compass::of(heading).in_words(), chain(graph, concept))
            }
            (None, Some(concept)) if set.is_empty() => {
                format!("Chooses {}: {}.", role.action(action.choice).in_words, chain(graph, concept))
            }
            (None, Some(concept)) => format!("Keeps to {set}: {}.", chain(graph, concept)),
            (None, None) => {
                let change =
                    |concept: &usize| (graph.nodes[*concept].value - graph.nodes[*concept].earlier).abs();
                match (0..graph.nodes.len())
                    .max_by(|a, b| change(a).total_cmp(&change(b)))
                    .filter(|most| change(most) > 1e-6)
                {
                    Some(most) => format!("Steps its map, and changes most where {}.", chain(graph, most)),
                    None => "Steps its map, which has settled: no concept changes.".to_owned(),
                }
            }
        }
    }

    fn beliefs(&self, observer: &Observer) -> Option<Beliefs> {
        let surprising = || observer.beliefs.iter().max_by(|a, b| a.surprise.total_cmp(&b.surprise));
        let belief = if self.params.attend == 0 {
            surprising()
        } else {
            observer.belief(SightingId(self.params.attend))
        }?;
        let wired = &self.design.prototypes[belief.prototype];
        let row = |&(index, _): &(usize, _)| {
            let link = &wired.map.file.links[index];
            Belief {
                name: link.name(),
                probe: weight_name(link),
                believed: belief.weights[index].into(),
                truth: None,
            }
        };
        let caption = format!(
            "is taken for `{}`. The surprise at it is {}.",
            wired.name,
            figure(belief.surprise.into())
        );
        Some(Beliefs { caption, subject: belief.id, rows: wired.map.free.iter().map(row).collect() })
    }

    fn explain_reflection(&self, why: &mut Why, thinker: &Thinker, strategy: usize) {
        let observer = &thinker.observer;
        let kind = self.design.watches.map_or("", |kind| kind.name);
        let kinds = self.design.prototypes.iter().enumerate();
        let kinds = kinds.map(|(index, wired)| {
            (wired.name.clone(), observer.beliefs.iter().filter(|b| b.prototype == index).count() as f32)
        });
        let known = observer.beliefs.len();
        let surprised = observer.surprised;
        let summary = format!(
            "It checks its forecasts for {known} {kind}, and learns about the {surprised} that surprise it. It takes them for:"
        );
        why.stage_with("observation", summary, bars(kinds));
        let Some(name) = self.design.strategies.get(strategy) else { return };
        why.inner.push(("strategy".into(), name.clone()));
        why.futures.clone_from(&thinker.futures);
        if thinker.futures.is_empty() {
            return why.stage("imagination", format!("It imagines nothing, and keeps to `{name}`."));
        }
        let horizon = self.params.horizon;
        let rests = thinker.rests;
        let summary = format!(
            "It follows `{name}` for {rests} more ticks. Imagined for {horizon} ticks, its strategies earned:"
        );
        why.stage_with(
            "imagination",
            summary,
            bars(thinker.futures.iter().map(|future| (future.name.clone(), future.score))),
        );
    }

    /// Comes after the maps have set the controls, and before those are kept within their ranges.
    pub(super) fn explain(&self, seat: &mut Seat) {
        let Some(mut why) = seat.why.take() else { return };
        let role = &self.design.role;
        let (graph, history) = self.replay(seat);
        let thinker = self.thinkers.get(&seat.member).filter(|_| self.design.watches.is_some());
        thinker
            .into_iter()
            .for_each(|thinker| self.explain_reflection(&mut why, thinker, self.strategy(seat.member)));
        let named = |values: &[f32]| {
            bars(graph.nodes.iter().zip(values).map(|(node, &value)| (node.name.clone(), value)))
        };
        let forced =
            || graph.nodes.iter().filter_map(|node| Some((node.name.clone(), node.outside.as_ref()?.1)));
        if forced().next().is_some() {
            why.stage_with("fuzzification", "Its senses and biases force these activations:", bars(forced()));
        }
        let count = history.len();
        for (number, activations) in
            (1..).zip(&history).filter(|(number, _)| *number < MOST_STAGES || *number == count)
        {
            why.stage_with(
                &format!("iteration {number}"),
                format!("The activations after iteration {number} of {count}:"),
                named(activations),
            );
        }
        let outputs =
            design::controls(role).into_iter().map(String::from).zip(seat.action.controls.iter().copied());
        let pulls = self
            .pulls(seat)
            .into_iter()
            .map(|(concept, pull)| (format!("pull of {}", graph.nodes[concept].name), pull.length()));
        why.summary = self.summary(seat, &graph);
        why.stage_with("defuzzification", why.summary.clone(), bars(outputs.chain(pulls)));
        if role.controls.is_empty() {
            why.scores = role.choices().zip(seat.action.controls.iter().map(|&drive| drive.into())).collect();
        } else {
            let mut action = seat.action.clone();
            action.settle(role);
            why.score_by_nearness(role, &action.controls);
        }
        if seat.depth == Depth::Mind {
            let followed =
                graph.nodes.iter().take(MOST_FOLLOWED).map(|node| (node.name.clone(), Vec::new())).collect();
            why.panes.push(Section { title: "Map", shape: Shape::Graph(graph) });
            why.panes.push(Section { title: "Activity", shape: Shape::History(followed) });
            let beliefs = |thinker: &Thinker| {
                self.beliefs(&thinker.observer).map_or(
                    Shape::Empty("It has seen no one yet, or not the one that mind.attend names."),
                    Shape::Beliefs,
                )
            };
            why.panes.extend(thinker.map(|thinker| Section { title: "Beliefs", shape: beliefs(thinker) }));
        }
        seat.why = Some(why);
    }
}
