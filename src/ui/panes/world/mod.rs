//! The map, with its caption and its legend under it.

mod camera;
mod heat;
mod insight;
mod layers;
pub mod legend;
mod raster;
mod rendering;
mod sheet;

use camera::{Camera, Scale};
use insight::Survey;
use layers::Motif;
use legend::Legend;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Widget};
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BOLD, CHIP, PERSON, Theme, style};
use super::super::widgets::sticky::Sticky;
use super::super::widgets::{clip, cut_bottom, cut_top, paragraph, put, put_all, rows_of, wrap};
use super::{Canvas, Nav, Target, curves};
use crate::debug::{Driving, Outlook, View};
use crate::engine::{AgentId, Framing, Metric, Palette, RuleRow, Scene, Senses, Simulation, Tile, figure};

/// About as many columns as a legend and a caption take, for a first guess at their rows.
const USUAL_LEGEND: u16 = 100;
const USUAL_CAPTION: u16 = 60;
/// The one level that makes sense beside a figure, without its curve.
const OPTIMUM: &str = "optimum";

#[derive(Default)]
pub struct MapState {
    /// Present in edit mode.
    pub cursor: Option<Tile>,
    /// The position of the brush that was last used.
    pub brush: usize,
    /// A tile that the person is looking at, instead of the agent.
    pub picked: Option<Tile>,
    /// Whether to show the best move on every tile.
    pub overlay: bool,
    /// That of the last frame.
    pub legend: Legend,
    /// Absent while the map is fitted to its pane.
    scale: Option<Scale>,
    camera: Camera,
    legend_rows: Sticky,
    caption_rows: Sticky,
}

impl MapState {
    pub fn follow_agent(&mut self) {
        self.cursor = None;
        self.picked = None;
    }

    pub fn enlarge(&mut self) {
        self.scale = Some(self.scale.unwrap_or(self.camera.scale).larger());
    }

    pub fn shrink(&mut self) {
        self.scale = Some(self.scale.unwrap_or(self.camera.scale).smaller());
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
            Nav::Top | Nav::Bottom => {
                self.scale = None;
                return self.picked = None;
            }
        };
        let from = self.target(view);
        let stride = if self.cursor.is_some() && self.scale.is_none() { 1 } else { self.camera.stride() };
        self.pick(Tile::new(from.x + dx * stride, from.y + dy * stride), view);
    }

    /// Picks the tile, or returns the agent that is on it.
    pub fn click(&mut self, view: &View, at: Position) -> Option<AgentId> {
        let tile = self.camera.point_at(at).tile();
        let sprites = view.sim.world().scene(view.focus).sprites;
        let here = sprites
            .iter()
            .filter(|sprite| sprite.at.tile() == tile || self.camera.spot(sprite.at) == Some(at));
        let agent = here.filter_map(|sprite| sprite.agent).next().filter(|_| self.cursor.is_none());
        match agent {
            Some(_) => self.picked = None,
            None => self.pick(tile, view),
        }
        agent
    }
}

/// The part of some room that a map would use, with the text under it.
pub fn wanted_size(scene: &Scene, room: Size, least_width: u16, theme: &Theme) -> Size {
    if let Some(rendering) = &scene.rendering {
        let size = rendering::size(rendering, scene, room);
        return Size::new(size.width.max(least_width), size.height);
    }
    let text_rows = |width: u16| {
        let caption = scene.caption.as_ref().map_or(0, |_| USUAL_CAPTION.div_ceil(width.max(1)));
        caption + USUAL_LEGEND.div_ceil(width.max(1))
    };
    let for_the_map = Size::new(room.width, room.height.saturating_sub(text_rows(room.width)));
    let map = Scale::fitting(scene, for_the_map, theme).size(scene, for_the_map);
    let width = map.width.max(least_width);
    Size::new(width, (map.height + text_rows(width)).min(room.height))
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: &mut MapState, rule: Option<&RuleRow>) {
    let view = canvas.view;
    let tick = view.sim.tick();
    let mut scene = view.sim.world().scene(view.focus);
    if let Some((shared, caption)) = view.shared.as_ref().zip(scene.caption.as_mut()) {
        *caption = shared.with_names(caption, |agent| view.sim.name(agent));
    }
    if let Some(rendering) = &scene.rendering {
        canvas.footer = figures(view, area.width);
        return rendering::draw(canvas.buf, area, rendering, &scene, &view.sim, view.focus, canvas.theme);
    }
    let caption = scene.caption.as_deref().unwrap_or_default();
    let caption_rows = scene.caption.as_ref().map_or(0, |text| rows_of(&wrap(text, area.width)));
    let caption_rows = state.caption_rows.keep(caption_rows, area.width, tick).min(area.height / 3);
    let above_legend = |rows: u16| cut_bottom(area, caption_rows + rows).0;
    // The legend may take a quarter of the pane, or whatever the map leaves.
    let room = above_legend(area.height / 4).as_size();
    let map_rows =
        state.scale.unwrap_or_else(|| Scale::fitting(&scene, room, canvas.theme)).size(&scene, room).height;
    let most_rows = area.height - caption_rows - map_rows;
    // The legend depends on what is on screen, which depends on the room that the legend leaves.
    let guess = state.legend_rows.rows.min(most_rows);
    let mut fits = paint(canvas, above_legend(guess), state, &scene, rule);
    let needed = rows_of(&state.legend.lines(area.width, most_rows));
    let rows = state.legend_rows.keep(needed, area.width, tick).min(most_rows);
    if rows != guess {
        Clear.render(area, canvas.buf);
        fits = paint(canvas, above_legend(rows), state, &scene, rule);
    }
    let (caption_place, legend_place) = cut_top(cut_bottom(area, caption_rows + rows).1, caption_rows);
    paragraph(canvas.buf, caption_place, caption, BOLD);
    put_all(canvas.buf, legend_place, state.legend.lines(area.width, rows));
    canvas.targets.push((state.camera.area, Target::Map));
    draw_signs(canvas, state.camera, &scene);
    canvas.footer = match (state.cursor.or(state.picked), fits) {
        (_, Some(fits)) => format!("* the rule fits: {fits}"),
        (Some(tile), None) => describe(view, tile),
        (None, None) => figures(view, area.width),
    };
}

/// Returns the number of tiles on screen that the rule fits, if it could be tried on any.
fn paint(
    canvas: &mut Canvas<'_>,
    pane: Rect,
    state: &mut MapState,
    scene: &Scene,
    rule: Option<&RuleRow>,
) -> Option<usize> {
    let view = canvas.view;
    let scale = state.scale.unwrap_or_else(|| Scale::fitting(scene, pane.as_size(), canvas.theme));
    state.camera = state.camera.aimed(scene, pane, scale, state.target(view).centre());
    let survey = Survey::new(view, state.camera, scene);
    let lookalikes = survey.overlay();
    let motif = Motif {
        sim: &view.sim,
        shared: view.shared.as_ref(),
        focus: view.focus,
        is_driven: view.driving == Driving::Person && view.blind.is_none(),
        scene,
        overlays: vec![&view.shown.thought.why.overlay, &view.shown.annotations, &lookalikes],
        heat: survey.heat(),
        // Its trail would be taken for one of the ways that it imagines.
        trail: Some(&view.trail).filter(|_| view.shown.thought.why.futures.is_empty()),
    };
    let mut sheet = motif.scenery(canvas.buf, state.camera, canvas.theme);
    if state.overlay {
        survey.draw_best_moves(&mut sheet);
    }
    survey.draw_futures(&mut sheet, state.overlay);
    survey.draw_last_move(&mut sheet);
    motif.draw_sprites(&mut sheet);
    survey.draw_attention(&mut sheet);
    let fits = rule.filter(|rule| !rule.is_only_words()).and_then(|rule| survey.draw_fits(&mut sheet, rule));
    if let Some(tile) = state.cursor.or(state.picked) {
        sheet.stamp_beside(tile.into(), "‹", PERSON.patch(BOLD).patch(CHIP));
    }
    sheet.legend.close(&view.sim.world().looks(), sheet.theme);
    state.legend = sheet.legend;
    fits
}

/// Where one future of a "what if" ends, with the agent's way there.
pub fn draw_outlook(buf: &mut Buffer, area: Rect, outlook: &Outlook, theme: &Theme) {
    let mut scene = outlook.sim.world().scene(outlook.agent);
    if matches!(scene.framing, Framing::Tiles | Framing::Field) {
        scene.strokes.extend(layers::way_taken(outlook.trail.iter().copied()));
    }
    draw_alone(buf, area, &outlook.sim, &scene, theme);
}

/// A world by itself, as large as fits. Returns its legend.
pub fn draw_alone(buf: &mut Buffer, area: Rect, sim: &Simulation, scene: &Scene, theme: &Theme) -> Legend {
    if let Some(rendering) = &scene.rendering {
        rendering::draw(buf, area, rendering, scene, sim, sim.subject(), theme);
        return Legend::default();
    }
    let focus = sim.subject();
    let scale = Scale::fitting(scene, area.as_size(), theme);
    let camera = Camera::default().aimed(scene, area, scale, sim.world().position(focus));
    let motif = Motif {
        sim,
        shared: None,
        focus,
        is_driven: false,
        scene,
        overlays: Vec::new(),
        heat: None,
        trail: None,
    };
    let mut sheet = motif.scenery(buf, camera, theme);
    motif.draw_sprites(&mut sheet);
    sheet.legend.close(&sim.world().looks(), theme);
    sheet.legend
}

/// The news of a milestone, and what a driver must not miss. They keep clear of the agent.
fn draw_signs(canvas: &mut Canvas<'_>, camera: Camera, scene: &Scene) {
    let view = canvas.view;
    let agent = camera.spot(view.sim.world().position(view.focus));
    let is_agent_high = agent.is_some_and(|at| at.y < camera.area.y + camera.area.height / 2);
    let (upper, lower) = cut_top(camera.area, camera.area.height / 2);
    let half = if is_agent_high { lower } else { upper };
    if !view.banner.is_empty() {
        draw_placard(canvas.buf, half, &view.banner.join(". "), style(Palette::Highlight));
    } else if let Some(sign) = scene.sign.filter(|_| view.driving == Driving::Person && view.blind.is_none())
    {
        let edge = if is_agent_high { cut_bottom(half, 3).1 } else { cut_top(half, 3).0 };
        draw_placard(canvas.buf, edge, sign.text, style(sign.palette));
    }
}

fn draw_placard(buf: &mut Buffer, area: Rect, text: &str, style: Style) {
    let lines = wrap(text, area.width.saturating_sub(2));
    let width = lines.iter().map(|line| line.width() as u16).max().unwrap_or(0);
    let place = area.centered(Constraint::Length(width + 6), Constraint::Length(rows_of(&lines) + 2));
    Clear.render(place, buf);
    buf.set_style(place, style.patch(CHIP).patch(BOLD));
    let first = place.height.saturating_sub(rows_of(&lines)) / 2;
    (first..).zip(lines).for_each(|(row, line)| put(buf, place, row, Line::raw(line).centered()));
}

/// The metrics that have a value, as many as fit. The first and the last say most.
fn figures(view: &View, width: u16) -> String {
    let text = |metric: Metric| {
        let level = curves::level(view, metric)
            .filter(|(name, _)| *name == OPTIMUM)
            .map_or(String::new(), |(name, level)| format!(" ({name} {})", figure(level)));
        Some(format!("{} {}{level}", metric.name, figure(view.metric(metric.name)?)))
    };
    // The world's figures count all the avatars, and here they would be taken for the viewer's own.
    let has_avatars = view.shared.as_ref().is_some_and(|shared| shared.has_avatars);
    let is_shown = |metric: &Metric| {
        view.blind.is_none()
            && !(has_avatars && view.sim.world().metrics().iter().any(|it| it.name == metric.name))
    };
    let mut parts: Vec<String> =
        curves::plotted(view).into_iter().filter(is_shown).filter_map(text).collect();
    let room = usize::from(width).saturating_sub(2);
    while parts.len() > 1 && parts.join("  ").width() > room {
        parts.remove(usize::from(parts.len() > 2));
    }
    let line = parts.join("  ");
    if line.width() > room { clip(line.split(" (").next().unwrap_or_default(), room) } else { line }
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
