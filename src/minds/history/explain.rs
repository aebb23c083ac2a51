//! Says what it remembers, and what difference that makes.

use super::log::Link;
use super::tree::ContextId;
use super::views::{self, ViewId};
use super::{History, Reason};
use crate::engine::{
    Basis, Choice, Depth, RuleId, RuleRow, RuleTable, Section, Shape, Standing, Table, TableRow, Why,
    counted, figure, figures_apart,
};
use crate::minds::score_bars;

/// The pane lists no more contexts than this, the most visited first.
const MOST_LISTED: usize = 1000;
/// A sentence has no room for a view of more letters than this. The Memory pane has it.
const LONGEST_QUOTED: usize = 40;

impl History {
    pub(super) fn explain(&self, why: &mut Why, depth: Depth, choice: Choice, reason: Reason) {
        let role = &*self.role;
        let (scores, scores_are, scoring): (Vec<_>, _, _) = match reason {
            Reason::Exploring => (
                role.choices().zip(self.novelties()).collect(),
                "novelty",
                "Each move scores by how soon it leads to one that has seldom been tried.",
            ),
            Reason::Hoping => (
                role.choices().zip(self.hopes()).collect(),
                "hoped-for payoff",
                "Each move scores what it would pay if all that it has seldom seen were true. Novelty breaks a tie.",
            ),
            Reason::Best | Reason::Shown | Reason::Untried => (
                self.tried_here().iter().map(|it| (it.choice, it.payoff)).collect(),
                "expected payoff",
                "Each move that it has tried in that context scores the payoff that its plan expects.",
            ),
        };
        why.scores = scores;
        why.scores_are = Some(scores_are);
        why.basis = match reason {
            Reason::Best | Reason::Exploring | Reason::Hoping => Basis::Scores,
            Reason::Shown => Basis::Lesson,
            Reason::Untried => Basis::Chance,
        };
        let recalled = self.recalled();
        why.summary = self.conclusion(why, choice, reason, recalled.as_deref());
        why.inner.push(("remembers".to_owned(), self.remembered_moves(|it| &role.action(it).name).join(" ")));
        why.link(self.view_in_words(&self.thinking.view));
        why.link(match self.thinking.remembered {
            0 => "no past needed".to_owned(),
            _ => format!("after {}", self.remembered_moves(|it| &role.action(it).name).join(", ")),
        });
        let name = &role.action(choice).name;
        why.link(
            why.score(choice)
                .map_or(format!("{name}, untried"), |it| format!("{name} scores {}", figure(it))),
        );
        let bars = score_bars(role, why);
        why.stage_with("memory", self.recall_in_words(), Some(self.memory_table()));
        why.stage_with("plan", scoring, Some(bars));
        why.stage("choice", why.summary.clone());
        if depth == Depth::Mind {
            let contexts = self.context_table(MOST_LISTED, self.thinking.matching.last().copied());
            why.panes.push(Section { title: "Memory", shape: self.memory_table() });
            why.panes.push(Section { title: "Contexts", shape: Shape::Rules(contexts) });
        }
    }

    fn view_in_words(&self, view: &[u16]) -> String {
        views::in_words(&self.role, self.params.bins, view)
    }

    /// Oldest first, or just "nothing".
    fn remembered_moves<'a>(&'a self, name: impl Fn(Choice) -> &'a str) -> Vec<&'a str> {
        let moves = self.thinking.matching.last().into_iter().flat_map(|&it| self.moves_in(it)).map(name);
        if self.thinking.remembered == 0 { vec!["nothing"] } else { moves.collect() }
    }

    /// Such as "it came east, then south", if the past has any part in the decision.
    fn recalled(&self) -> Option<String> {
        match self.thinking.remembered {
            0 => (self.thinking.matching.len() > 1).then(|| "this is where it began".to_owned()),
            _ => {
                let moves = self.remembered_moves(|it| &self.role.action(it).in_words);
                Some(format!("it came by {} from {}", moves.join(", then "), self.origin()))
            }
        }
    }

    /// Where the remembered moves began.
    fn origin(&self) -> String {
        let oldest = self.thinking.matching.last().and_then(|it| self.plan.tree.contexts[it.index()].parent);
        let Some((_, Link::After(view, _))) = oldest else { return "its start".to_owned() };
        let words = self.view_in_words(self.log.views.get(view));
        if words.len() > LONGEST_QUOTED { "a view that it knows".to_owned() } else { format!("({words})") }
    }

    fn conclusion(&self, why: &Why, choice: Choice, reason: Reason, recalled: Option<&str>) -> String {
        let in_words = |choice| &self.role.action(choice).in_words;
        let name = in_words(choice);
        let given = recalled.map_or(String::new(), |it| format!(", remembering that {it}"));
        let score = why.score(choice).unwrap_or(0.0);
        match (reason, why.top_score(Some(choice))) {
            (Reason::Exploring | Reason::Hoping, _) if self.thinking.payoffs[choice.index()].is_none() => {
                format!("Tries {name} to explore{given}: its plan does not know yet what that does here.")
            }
            (Reason::Exploring, _) => {
                format!("Tries {name} to explore{given}: that leads soonest to something seldom tried.")
            }
            (Reason::Hoping, _) => {
                format!(
                    "Tries {name} to test its plan{given}: it hopes for {}, and for no more from any other.",
                    figure(score)
                )
            }
            (Reason::Untried, None) => format!("Guesses {name}: it knows nothing of this view yet."),
            (Reason::Untried, _) => format!("Guesses {name}{given}: nothing that it has tried here pays."),
            (Reason::Shown, _) => format!("Chooses {name}, as it was shown{given}; it knows nothing better."),
            (Reason::Best, None) => {
                format!("Chooses {name}{given}: it expects {}, and has tried nothing else.", figure(score))
            }
            (Reason::Best, Some((other, next))) if next == score => {
                format!(
                    "Chooses {name} by a draw{given}: it expects {}, as for {}.",
                    figure(score),
                    in_words(other)
                )
            }
            (Reason::Best, Some((other, next))) => {
                let [won, lost] = figures_apart(score, next);
                format!("Chooses {name}{given}: it expects {won}, against {lost} for {}.", in_words(other))
            }
        }
    }

    fn recall_in_words(&self) -> String {
        let evidence = |context: &ContextId| self.plan.tree.contexts[context.index()].evidence;
        match &self.thinking.matching[..] {
            [] => "Its plan has no context for this view yet.".to_owned(),
            [.., last] if evidence(last).is_some() => {
                "More of the past would help here, but it has never come this way before.".to_owned()
            }
            [_] => "Here the past predicts nothing that the view does not, so it goes by the view alone."
                .to_owned(),
            [first, ..] => format!(
                "This view has led to different things, and the past tells which (evidence {}). It looks back {}.",
                figure(evidence(first).unwrap_or(0.0).into()),
                counted(self.thinking.matching.len() as u64 - 1, "step"),
            ),
        }
    }

    /// A row for each context that fits, with what it would do if it remembered only so much.
    fn memory_table(&self) -> Shape {
        let matching = &self.thinking.matching;
        if matching.is_empty() {
            return Shape::Empty("This view is new to its plan.");
        }
        let row = |(back, &context): (usize, &ContextId)| {
            let best = self.plan.best(context);
            let favourite = best.map_or("?", |it| &self.role.action(it.choice).name);
            let seen = match self.plan.tree.contexts[context.index()].parent {
                None => format!("now {}", self.view_in_words(&self.thinking.view)),
                Some((_, link)) => format!("after {}", self.link_in_words(link)),
            };
            TableRow {
                label: format!("go {favourite}: {seen}"),
                numbers: vec![self.plan.visits(context).into(), best.map_or(f64::NAN, |it| it.payoff)],
                marked: back + 1 == matching.len(),
            }
        };
        Shape::Table(Table {
            columns: vec!["seen", "payoff"],
            rows: matching.iter().enumerate().map(row).collect(),
        })
    }

    fn link_in_words(&self, link: Link) -> String {
        match link {
            Link::Start => "the start".to_owned(),
            Link::After(view, choice) => {
                format!(
                    "{} from ({})",
                    self.role.action(choice).name,
                    self.view_in_words(self.log.views.get(view))
                )
            }
        }
    }

    /// The view, and then each link back from it.
    fn context_in_words(&self, context: ContextId) -> String {
        match self.plan.tree.contexts[context.index()].parent {
            None => self.view_in_words(self.log.views.get(ViewId(context.0))),
            Some((parent, link)) => {
                format!("{}, after {}", self.context_in_words(parent), self.link_in_words(link))
            }
        }
    }

    /// The longest contexts, each with its best move.
    pub(super) fn context_table(&self, most: usize, acting: Option<ContextId>) -> RuleTable {
        let contexts = &self.plan.tree.contexts;
        let all = (0..contexts.len() as u32).map(ContextId);
        let is_listed = |id: &ContextId| contexts[id.index()].evidence.is_none() || Some(*id) == acting;
        let mut listed: Vec<ContextId> = all.filter(is_listed).collect();
        listed.sort_by_cached_key(|&id| (Some(id) != acting, std::cmp::Reverse(self.plan.visits(id))));
        let row = |id: ContextId| {
            let best = self.plan.best(id)?;
            Some(RuleRow {
                action: self.role.action(best.choice).name.clone(),
                numbers: vec![best.payoff, contexts[id.index()].depth as f64, self.plan.visits(id).into()],
                standing: if Some(id) == acting { Standing::Acting } else { Standing::Idle },
                taught: best.is_shown,
                ..RuleRow::sentence(RuleId::Rule(id.0.into()), self.context_in_words(id))
            })
        };
        let rows = listed.into_iter().filter_map(row).take(most).collect();
        RuleTable { heading: "if", weight: Some(2), rows, ..RuleTable::new(&["payoff", "back", "seen"]) }
    }
}
