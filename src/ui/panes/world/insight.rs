//! What the map shows of the focus agent's mind: values, beliefs, imagined futures, best moves and attention.

use ratatui::text::Span;

use super::super::super::theme::{BOLD, CHIP, GOOD, PERSON, STRONG, style};
use super::super::super::widgets::pad;
use super::camera::Camera;
use super::heat::Heat;
use super::legend::Kind;
use super::sheet::Sheet;
use crate::debug::{Tense, View};
use crate::engine::{By, Choice, Look, Palette, Point, RuleRow, Scene, Senses, Texture, Tile, figure};
use crate::questions::BestScore;

const LOOKS_THE_SAME: Look = Look::new("looks the same to it", "? ", Palette::Person).shaded(Palette::Belief);
const CHOSEN_FUTURE: Look = Look::new("", "* ", Palette::Fifth);
const OTHER_FUTURE: Look = Look::new("", ". ", Palette::Plain);
/// Asking a mind about more tiles than this would slow the frames.
const MOST_APPRAISED: usize = 1500;

/// What the focus agent would sense on each tile on screen, in a world that can tell.
pub struct Survey<'a> {
    view: &'a View,
    places: Vec<(Tile, Senses)>,
}

impl<'a> Survey<'a> {
    pub fn new(view: &'a View, camera: Camera, scene: &Scene) -> Self {
        let sensed = |tile: Tile| {
            let mut senses = Senses::default();
            (view.blind.is_none() && view.sim.world().sense_at(view.focus, tile, &mut senses))
                .then_some((tile, senses))
        };
        Self { view, places: camera.tiles(scene).filter_map(sensed).collect() }
    }

    /// The mind's own values for places, or else the best score that it would have on each.
    pub fn heat(&self) -> Option<Heat> {
        let own = &self.view.shown.thought.why.values;
        if !own.is_empty() || self.places.len() > MOST_APPRAISED {
            return Heat::new(own.clone());
        }
        let mind = self.view.sim.mind(self.view.focus);
        let score = |(tile, senses): &(Tile, Senses)| Some((*tile, mind.ask(&BestScore(senses.clone()))?));
        // A colour would drown the things that lie on a tile.
        let is_bare =
            |(tile, _): &&(Tile, Senses)| self.view.sim.world().tile(*tile).texture != Texture::Landmark;
        Heat::new(self.places.iter().filter(is_bare).filter_map(score).collect())
    }

    /// The other places where its senses could mean that it is.
    pub fn overlay(&self) -> Scene {
        let mut scene = Scene::default();
        let here = self.view.sim.world().position(self.view.focus).tile();
        if let Some((_, own)) = self.places.iter().find(|(tile, _)| *tile == here) {
            let alike =
                self.places.iter().filter(|(tile, senses)| *tile != here && senses.readings == own.readings);
            scene.mark(alike.map(|(tile, _)| *tile), LOOKS_THE_SAME);
        }
        scene
    }

    /// The chosen one lies on top.
    pub fn draw_futures(&self, sheet: &mut Sheet<'_>, with_others: bool) {
        let mut futures: Vec<_> = self.view.shown.thought.why.futures.iter().collect();
        futures.sort_by_key(|future| future.chosen);
        for future in futures {
            let (look, kind) =
                if future.chosen { (CHOSEN_FUTURE, "chosen") } else { (OTHER_FUTURE, "imagined") };
            sheet.line(&future.path, look);
            for &other in future.others.iter().filter(|_| future.chosen && with_others) {
                sheet.stamp_at(other, "∘", style(look.palette));
                sheet.legend.note_sign("where it expects the others", "∘", style(look.palette));
            }
            let name = format!("{kind} plan \"{}\", worth {}", future.name, figure(future.score.into()));
            sheet.legend.note_line(Kind::Intent, &name, look, sheet.theme);
        }
    }

    fn sign(&self, sheet: &Sheet<'_>, choice: Choice) -> String {
        let action = self.view.sim.role(self.view.focus).action(choice);
        action.way().map_or_else(|| pad(&action.name, 2), |way| sheet.theme.arrow(way).to_owned())
    }

    pub fn draw_best_moves(&self, sheet: &mut Sheet<'_>) {
        for (tile, senses) in &self.places {
            if let Some(best) = self.view.sim.prefers(self.view.focus, senses) {
                let sign = self.sign(sheet, best);
                sheet.stamp_at((*tile).into(), &sign, GOOD.patch(BOLD));
                sheet.legend.note_sign("best move", sign.trim_end(), GOOD);
            }
        }
    }

    /// An arrow on the tile that it has just left.
    pub fn draw_last_move(&self, sheet: &mut Sheet<'_>) {
        let shown = &self.view.shown;
        let is_a_way = self.view.sim.role(self.view.focus).action(shown.thought.choice).way().is_some();
        let is_on_floor = sheet
            .ground(shown.position)
            .is_some_and(|look| matches!(look.texture, Texture::Floor | Texture::Backdrop));
        if let Tense::Last { by, .. } = shown.tense
            && is_a_way
            && is_on_floor
            && shown.position == shown.position.tile().into()
            && shown.position != self.view.sim.world().position(self.view.focus)
        {
            let sign = self.sign(sheet, shown.thought.choice);
            let style = if by == By::Mind { STRONG } else { PERSON.patch(BOLD) };
            sheet.stamp_at(shown.position, &sign, style);
            sheet.legend.note(
                Kind::Intent,
                "the move just made",
                [Span::styled(sign.trim_end().to_owned(), style)],
            );
        }
    }

    /// Returns the number of tiles on screen that the rule fits, if it could be tried on any.
    pub fn draw_fits(&self, sheet: &mut Sheet<'_>, rule: &RuleRow) -> Option<usize> {
        let fitting = self.places.iter().filter(|(_, senses)| rule.matches(&senses.readings));
        let tiles: Vec<Point> = fitting.map(|(tile, _)| (*tile).into()).collect();
        tiles.iter().for_each(|&at| sheet.stamp_beside(at, "*", PERSON.patch(BOLD)));
        (!self.places.is_empty()).then_some(tiles.len())
    }

    pub fn draw_attention(&self, sheet: &mut Sheet<'_>) {
        for &at in &self.view.shown.attended {
            sheet.stamp_beside(at, "<", PERSON.patch(BOLD).patch(CHIP));
            sheet.legend.note(Kind::Intent, "its main cue", [Span::styled("<", PERSON.patch(CHIP))]);
        }
    }
}
