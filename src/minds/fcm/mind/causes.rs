//! Follows a decision back through the map, from the concept that acted to a sense, and puts that into words.

use crate::engine::{Edge, Graph, Layer, Why, figures_apart, share};

/// A longer path would not fit a sentence.
const LONGEST: usize = 4;
/// A link that carries less than this is not named as a cause.
const WEAKEST: f32 = 0.05;
/// A link that lowers a concept by less than this says less than a cause that is missing.
const TELLING: f32 = 0.25;
/// From this activation on, a concept counts as high.
pub const HIGH: f32 = 0.5;

/// What a cause did to the next concept on the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Influence {
    Raises,
    Lowers,
    /// It would raise it, but is too low to.
    Lacks,
}

pub struct Causes<'a> {
    graph: &'a Graph,
    /// The concept that the path starts from.
    pub root: usize,
    /// The concepts after it, each with what the one before did to it.
    steps: Vec<(Influence, usize)>,
}

/// The link that best accounts for a concept's level, among those from concepts not yet on the path.
fn main_cause(graph: &Graph, concept: usize, visited: &[usize]) -> Option<(Influence, usize)> {
    let feeds = || graph.edges.iter().filter(|edge| edge.to == concept && !visited.contains(&edge.from));
    let strongest = |influence, push: fn(&Edge) -> f32| {
        let edge = feeds().max_by(|a, b| push(a).total_cmp(&push(b)))?;
        (push(edge) > WEAKEST).then_some((influence, edge.from))
    };
    let raising = strongest(Influence::Raises, Edge::carried);
    if graph.nodes[concept].value >= HIGH {
        return raising;
    }
    let is_held_low =
        |edge: &&Edge| graph.nodes[edge.from].clamped && edge.weight > 0.0 && edge.passed < HIGH;
    let shortfall = |edge: &Edge| if edge.passed < HIGH { edge.weight * (1.0 - edge.passed) } else { 0.0 };
    let lowering = strongest(Influence::Lowers, |edge| -edge.carried());
    lowering
        .filter(|_| feeds().any(|edge| edge.carried() < -TELLING))
        .or(feeds().find(is_held_low).map(|edge| (Influence::Lacks, edge.from)))
        .or(strongest(Influence::Lacks, shortfall))
        .or(lowering)
        .or(raising)
}

impl<'a> Causes<'a> {
    pub fn of(graph: &'a Graph, concept: usize) -> Self {
        let mut causes = Self { graph, root: concept, steps: Vec::new() };
        while !graph.nodes[causes.root].clamped
            && graph.nodes[causes.root].layer != Layer::Input
            && causes.steps.len() + 1 < LONGEST
            && let Some((influence, cause)) = main_cause(graph, causes.root, &causes.path())
        {
            causes.steps.insert(0, (influence, causes.root));
            causes.root = cause;
        }
        causes
    }

    pub fn path(&self) -> Vec<usize> {
        [self.root].into_iter().chain(self.steps.iter().map(|(_, concept)| *concept)).collect()
    }

    /// Each concept with its activation.
    pub fn links(&self) -> impl Iterator<Item = String> {
        let nodes = self.path().into_iter().map(|concept| &self.graph.nodes[concept]);
        nodes.map(|node| format!("{} {}", node.name, share(node.value)))
    }

    /// `sensed` says what the first concept senses, such as "The distance to the dog is 3".
    pub fn in_words(&self, sensed: Option<String>) -> String {
        let root = &self.graph.nodes[self.root];
        let level = match self.steps.first() {
            _ if root.value >= HIGH => "high".to_owned(),
            // "Low, which raises" would read as if less of it raised more.
            Some((Influence::Raises | Influence::Lowers, _)) => format!("at {}", share(root.value)),
            _ => "low".to_owned(),
        };
        let start = match sensed {
            _ if root.clamped => format!("\"{}\" is clamped at {:.2}.", root.name, root.value),
            Some(sensed) => format!("{sensed}, and \"{}\" is {level}.", root.name),
            None => format!("\"{}\" is {level}.", root.name),
        };
        let clause = |&(influence, concept): &(Influence, usize)| {
            let node = &self.graph.nodes[concept];
            match influence {
                Influence::Raises if node.value >= HIGH => format!("raises \"{}\"", node.name),
                Influence::Raises => format!("raises \"{}\" a little", node.name),
                Influence::Lowers => format!("lowers \"{}\"", node.name),
                Influence::Lacks => format!("leaves \"{}\" low", node.name),
            }
        };
        let clauses: Vec<String> = self.steps.iter().map(clause).collect();
        if clauses.is_empty() { start } else { format!("{start} That {}.", clauses.join(", which ")) }
    }
}

/// Explains a step of a map in which no concept acts, by the concept that changed most. Returns the path to it.
pub fn largest_change(why: &mut Why, graph: &Graph) -> Vec<usize> {
    let change = |concept: &usize| (graph.nodes[*concept].value - graph.nodes[*concept].earlier).abs();
    let most = (0..graph.nodes.len()).max_by(|a, b| change(a).total_cmp(&change(b)));
    let Some(concept) = most.filter(|most| change(most) > 1e-6) else {
        why.summary = "Steps its map, which has settled: no concept changes.".to_owned();
        return Vec::new();
    };
    let node = &graph.nodes[concept];
    let verb = if node.value > node.earlier { "rises" } else { "falls" };
    let [earlier, now] = figures_apart(node.earlier.into(), node.value.into());
    why.summary =
        format!("Steps its map, and \"{}\" changes most: it {verb} from {earlier} to {now}.", node.name);
    let feeds =
        graph.edges.iter().filter(|edge| edge.to == concept && edge.carried() != 0.0 && !node.clamped);
    let Some(edge) = feeds.max_by(|a, b| a.carried().abs().total_cmp(&b.carried().abs())) else {
        return vec![concept];
    };
    let source = &graph.nodes[edge.from].name;
    why.summary += &format!(" Its largest input is {:+.2}, from \"{source}\".", edge.carried());
    why.link(format!("{source} was {}", share(edge.passed)));
    why.link(format!("weight {:+.2}", edge.weight));
    why.link(format!("{} {}", node.name, share(node.value)));
    vec![edge.from, concept]
}
