//! The map: tiles, agents, the focus agent's trail and what it senses, and overlays.

mod camera;
mod layers;
pub mod legend;

use camera::Camera;
use ratatui::layout::{Position, Rect};
use ratatui::text::Span;

use super::super::theme::{BOLD, DIM, PLAIN};
use super::super::widgets::{cut_bottom, pad, paragraph, put, wrap};
use super::Target;
use super::{Canvas, Nav, curves};
use crate::debug::View;
use crate::engine::{AgentId, Future, Plot, RuleRow, Senses, Tile, figure};

#[derive(Default)]
pub struct MapState {
    /// Present in edit mode.
    pub cursor: Option<Tile>,
    /// A tile that the person is looking at, instead of the agent.
    pub picked: Option<Tile>,
    /// Whether to show the best move on every tile.
    pub overlay: bool,
    /// Absent while the map is fitted to its pane.
    scale: Option<i8>,
    camera: Camera,
}

impl MapState {
    pub fn follow_agent(&mut self) {
        self.cursor = None;
        self.picked = None;
    }

    pub fn rescale(&mut self, step: i8) {
        self.scale =
            Some((self.scale.unwrap_or(self.camera.scale) + step).clamp(camera::SMALLEST, camera::LARGEST));
    }

    fn target(&self, view: &View) -> Tile {
        self.cursor.or(self.picked).unwrap_or_else(|| view.sim.world().position(view.focus).tile())
    }

    fn pick(&mut self, tile: Tile, view: &View) {
        let scene = view.sim.world().scene(view.focus);
        let tile = Tile::new(tile.x.min(scene.width - 1).max(0), tile.y.min(scene.height - 1).max(0));
        *(if self.cursor.is_some() { &mut self.cursor } else { &mut self.picked }) = Some(tile);
    }

    pub fn navigate(&mut self, nav: Nav, view: &View) {
        let (dx, dy) = match nav {
            Nav::Up => (0, -1),
            Nav::Down => (0, 1),
            Nav::Left => (-1, 0),
            Nav::Right => (1, 0),
            Nav::PageUp => (0, -10),
            Nav::PageDown => (0, 10),
            Nav::Top | Nav::Bottom => return self.picked = None,
        };
        let from = self.target(view);
        let span = self.camera.span();
        self.pick(Tile::new(from.x + dx * span, from.y + dy * span), view);
    }

    /// Picks the tile, or returns the agent that is on it.
    pub fn click(&mut self, view: &View, at: Position) -> Option<AgentId> {
        let sprites = view.sim.world().scene(view.focus).sprites;
        let here = sprites
            .iter()
            .filter(|sprite| self.camera.block(sprite.at.tile()).is_some_and(|block| block.contains(at)));
        let agent = here.filter_map(|sprite| sprite.agent).next().filter(|_| self.cursor.is_none());
        match agent {
            Some(_) => self.picked = None,
            None => self.pick(self.camera.tile_at(at), view),
        }
        agent
    }
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: &mut MapState, rule: Option<&RuleRow>) {
    let view = canvas.view;
    let sim = &canvas.view.sim;
    let scene = sim.world().scene(view.focus);
    let (area, caption) =
        cut_bottom(area, scene.caption.as_ref().map_or(0, |_| (120 / area.width).clamp(2, 3)));
    paragraph(canvas.buf, caption, scene.caption.as_deref().unwrap_or_default(), BOLD);
    let mut metrics: Vec<_> =
        sim.metrics().into_iter().filter(|metric| metric.plot != Plot::No && view.blind.is_none()).collect();
    // The notes take only rows that the map at its usual size leaves over.
    let tall = if scene.overview && Camera::fitting(&scene, area) < 0 {
        (scene.height + 1) / 2
    } else {
        scene.height
    };
    let spare = i32::from(area.height).saturating_sub(tall).max(0) as u16;
    let (map, figures) = cut_bottom(area, (metrics.len() as u16).min(spare.max(area.height / 6)));
    // Where they do not all fit, those with no value go first, and then all but the first and the last ones.
    while metrics.len() > figures.height.into() {
        let blank = metrics.iter().rposition(|metric| sim.metric(metric.name).is_none());
        metrics.remove(blank.unwrap_or(usize::from(metrics.len() > 1)));
    }
    let notes = sim.world().notes().join(" ");
    let notes = if notes.is_empty() { legend::in_one_line(view, canvas.theme) } else { notes };
    let rows = wrap(&notes, area.width).len().min(100) as u16;
    let (map, foot) = cut_bottom(map, if rows + figures.height <= spare { rows } else { 0 });
    paragraph(canvas.buf, foot, &notes, DIM);
    let name_width = metrics.iter().map(|metric| metric.name.len() + 1).max().unwrap_or(0);
    for (row, metric) in (0..).zip(metrics) {
        let value = sim.metric(metric.name).map_or("-".to_owned(), figure);
        let level = curves::level(view, metric)
            .map_or(String::new(), |(name, level)| format!(" {name} {}", figure(level)));
        let level = if usize::from(area.width) > name_width + 6 + level.len() {
            level
        } else {
            level.rsplit_once(' ').map_or(String::new(), |(_, n)| format!(" / {n}"))
        };
        put(
            canvas.buf,
            figures,
            row,
            vec![
                Span::styled(pad(metric.name, name_width), PLAIN),
                Span::styled(value, BOLD),
                Span::styled(level, DIM),
            ],
        );
    }

    let scale = state.scale.unwrap_or_else(|| Camera::fitting(&scene, map));
    state.camera = state.camera.aimed(&scene, map, scale, state.target(view));
    canvas.targets.push((state.camera.area, Target::Map));
    let lit = layers::draw(canvas, state, &scene, rule.filter(|rule| !rule.is_only_words()));
    let futures = &view.shown.thought.why.futures;
    canvas.footer = match (state.cursor.or(state.picked), lit) {
        (_, Some(lit)) => format!("* the rule fits: {lit}"),
        (Some(tile), None) => describe(view, tile),
        (None, None) if state.overlay => "best moves".to_owned(),
        (None, None) if !futures.is_empty() => {
            let scored = |future: &Future| {
                format!(
                    "{}{} {}",
                    if future.chosen { "▶" } else { "" },
                    future.name,
                    figure(future.score.into())
                )
            };
            format!("imagines {}", futures.iter().map(scored).collect::<Vec<_>>().join(", "))
        }
        (None, None) if !view.shown.attended.is_empty() => "! it attends to this".to_owned(),
        (None, None) if scale < 0 => format!("1:{}", state.camera.span()),
        (None, None) => String::new(),
    };
}

fn describe(view: &View, tile: Tile) -> String {
    let sim = &view.sim;
    let mut senses = Senses::default();
    let best = sim
        .world()
        .sense_at(view.focus, tile, &mut senses)
        .then(|| sim.prefers(view.focus, &senses))
        .flatten();
    let best = best.map(|choice| format!("best move {}", sim.role(view.focus).action(choice).name));
    [tile.to_string()]
        .into_iter()
        .chain(sim.world().as_drawing().and_then(|drawing| drawing.describe(tile)))
        .chain(best)
        .collect::<Vec<_>>()
        .join(", ")
}
