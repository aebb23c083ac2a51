//! What each hand is after, the forecasts behind that, and how well each network is doing.

use super::forecast::{Task, refine};
use super::hands::Hand;
use super::{Juggler, Predictor};
use crate::bodies::juggler::{Forecast, Forecasts};
use crate::engine::{Basis, Depth, Section, Shape, Table, TableRow, Why};

impl Juggler {
    fn doing(hand: &Hand) -> String {
        match (hand.throws, hand.target) {
            (Some(_), _) => "throws".to_owned(),
            (None, _) if hand.holds => "holds a ball".to_owned(),
            (None, None) => "waits".to_owned(),
            (None, Some((_, it))) => format!("moves to where it expects a ball in {:.2} s", it.seconds),
        }
    }

    /// The numbers behind what a hand does.
    fn detail(&self, hand: &Hand) -> Option<String> {
        if let Some(aim) = hand.throws {
            return Some(format!("T1 corrects the throw by {:+.2}, {:+.2}", aim.x, aim.y));
        }
        let (track, landing) = hand.target.filter(|_| !hand.holds)?;
        let track = &self.state.tracks[track];
        let task = track.guess.filter(|_| !track.is_refined).map_or(Task::T2, |guess| guess.0);
        Some(format!("network {task:?} foresees a landing at {:+.2}, {:+.2}", landing.at.x, landing.at.y))
    }

    fn forecasts(&self, hands: &[Hand; 2]) -> Shape {
        let rows = self.state.tracks.iter().enumerate().filter_map(|(index, track)| {
            let landing = track.landing?;
            let hand = hands.iter().position(|hand| hand.target.is_some_and(|it| it.0 == index));
            let moved = track.guess.map_or(0.0, |(_, guess)| (guess - landing.at).length());
            let label = hand.map_or("", |side| ["left", "right"][side]).to_owned();
            Some(TableRow {
                label,
                numbers: [landing.seconds, landing.at.x, landing.at.y, moved].map(f64::from).into(),
                marked: hand.is_some(),
            })
        });
        Shape::Table(Table { columns: vec!["in", "x", "y", "moved"], rows: rows.collect() })
    }

    pub(super) fn explain(&self, why: &mut Why, depth: Depth, hands: &[Hand; 2], controls: &[f32]) {
        why.summary =
            format!("Its left hand {}; its right hand {}.", Self::doing(&hands[0]), Self::doing(&hands[1]));
        let details: Vec<String> = hands.iter().filter_map(|hand| self.detail(hand)).collect();
        if let Some((side, detail)) =
            hands.iter().enumerate().find_map(|(side, hand)| Some((side, self.detail(hand)?)))
        {
            why.link(if hands[side].throws.is_some() { "a ball in hand" } else { "a ball in flight" });
            why.link(detail);
            why.link(["left hand", "right hand"][side]);
        }
        if self.state.tracks.iter().any(|track| track.is_shown) {
            why.summary = "Watches the coach's throws, to learn where a ball goes from its velocity.".into();
        }
        why.score_by_nearness(&self.role, controls);
        why.basis = Basis::Plan;
        why.stage_with(
            "forecasts",
            "The seconds until each ball lands, where, and how far that has moved from the first guess.",
            Some(self.forecasts(hands)),
        );
        why.stage(
            "hands",
            details.iter().fold(why.summary.clone(), |text, detail| format!("{text} {detail}.")),
        );
        if depth != Depth::Mind {
            return;
        }
        let mut forecasts = Vec::new();
        for track in self.state.tracks.iter().filter(|track| !track.is_shown && track.now.at[2] >= 0.0) {
            let mut flight = Vec::new();
            if track.is_refined {
                refine(track.now, |it| self.forecast(Task::T2, it), |at| flight.push(at));
            }
            let landing = track.landing.filter(|_| track.is_refined).map(|it| it.at);
            forecasts.push(Forecast { flight, guess: track.guess.map(|(_, at)| at), landing });
        }
        why.extensions.insert(Forecasts(forecasts));
        let purposes = ["T1, its own throws", "T2, the next 0.12 s", "T3, others' throws"];
        let rows = self.state.learners.iter().zip(purposes).map(|(it, purpose)| TableRow {
            label: format!("{purpose} ({})", it.examples()),
            numbers: vec![(100.0 * it.error).into()],
            marked: false,
        });
        let networks = match self.params.predictor {
            Predictor::Networks => Shape::Table(Table { columns: vec!["cm off"], rows: rows.collect() }),
            Predictor::Equations => Shape::Empty(
                "It goes by the equations of motion. `:set mind.predictor=networks` has it learn.",
            ),
        };
        why.panes.extend([
            Section { title: "Forecasts", shape: self.forecasts(hands) },
            Section { title: "Networks", shape: networks },
        ]);
    }
}
