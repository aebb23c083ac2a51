//! Paints the map from the ground up.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::super::super::theme::{ACCENT, BOLD, DIM, GOOD, PERSON, PLAIN, SELECTED, STRONG, Theme, style};
use super::super::super::widgets::{clip, pad, put};
use super::super::Canvas;
use super::MapState;
use super::camera::Camera;
use crate::debug::{Driving, Tense};
use crate::engine::{
    By, Choice, Future, Look, Palette, Point, RuleRow, Scene, Senses, Sprite, Texture, Tile, World, printable,
};

/// For a block of tiles of which only some are solid.
const PARTLY_SOLID: Look = Look::WALL.drawn("▒▒", Palette::Faint);

fn is_solid(look: Look) -> bool {
    look.texture == Texture::Solid
}

fn stamp(buf: &mut Buffer, place: Option<Rect>, text: &str, style: Style) {
    if let Some(place) = place {
        place.positions().for_each(|at| buf[at].reset());
        put(buf, place, 0, Span::styled(text, style));
    }
}

/// What one column of a block of several tiles is drawn as: anything notable that a sample has, else a
/// shade for its share of walls.
fn summary(world: &dyn World, first: Tile, span: i32) -> Look {
    let steps = |size: i32| (0..size).step_by((span as usize / 4).max(1));
    let samples = || {
        steps(span)
            .flat_map(|dy| steps(span / 2).map(move |dx| world.tile(Tile::new(first.x + dx, first.y + dy))))
    };
    let notable = samples().find(|look| matches!(look.texture, Texture::Landmark | Texture::Barrier));
    notable.unwrap_or_else(|| {
        match 6 * samples().filter(|&look| is_solid(look)).count() / samples().count() {
            0..=1 => samples().find(|&look| !is_solid(look)).unwrap_or(Look::VOID),
            2..=3 => PARTLY_SOLID,
            _ => Look::WALL,
        }
    })
}

fn ground(buf: &mut Buffer, camera: Camera, theme: Theme, world: &dyn World, first: Tile) {
    let (span, Some(block)) = (camera.span(), camera.block(first)) else { return };
    if span == 1 {
        let look = world.tile(first);
        return tile(buf, camera, first, theme.glyph(look), look.fills_its_tile());
    }
    for (half, column) in (0..).zip(block.columns()) {
        let (text, style) = theme.glyph(summary(world, Tile::new(first.x + half * span / 2, first.y), span));
        // Plain ground keeps its gaps, so that it stays quiet.
        let shown = if half == 1 && text.ends_with(' ') && !text.starts_with(char::is_uppercase) {
            " "
        } else {
            &text
        };
        stamp(buf, Some(column), shown, style);
    }
}

/// Each future is the agent's way, in the initial of its name, and where the others end up if it is chosen.
fn futures(buf: &mut Buffer, camera: Camera, futures: &[Future]) {
    for future in
        futures.iter().filter(|future| !future.chosen).chain(futures.iter().filter(|future| future.chosen))
    {
        let initial = clip(&future.name.chars().take(1).collect::<String>(), 1);
        let style = if future.chosen { PERSON.patch(BOLD) } else { PERSON };
        future
            .others
            .iter()
            .filter(|_| future.chosen)
            .for_each(|&at| stamp(buf, camera.cell(at), "∘", PERSON));
        future.path.iter().for_each(|&at| stamp(buf, camera.cell(at), &initial, style));
    }
}

fn tile(buf: &mut Buffer, camera: Camera, tile: Tile, (text, style): (Cow<'_, str>, Style), solid: bool) {
    match camera.block(tile) {
        Some(block) if solid => {
            block
                .rows()
                .for_each(|row| stamp(buf, Some(row), &text.repeat(usize::from(block.height)), style));
        }
        _ => stamp(buf, camera.spot(tile.into()), &text, style),
    }
}

/// Returns the number of tiles on screen that the rule fits, if it could be tried on any.
pub fn draw(
    canvas: &mut Canvas<'_>,
    state: &MapState,
    scene: &Scene,
    rule: Option<&RuleRow>,
) -> Option<usize> {
    let view = canvas.view;
    let camera = state.camera;
    let theme = canvas.theme;
    let buf = &mut *canvas.buf;
    let sim = &view.sim;
    let world = view.sim.world();
    let focus = view.focus;
    let action = |choice: Choice| sim.role(focus).action(choice);
    let sign = |choice: Choice| {
        action(choice).way().map_or_else(|| pad(&action(choice).name, 2), |way| theme.arrow(way).to_owned())
    };

    camera.tiles().for_each(|at| ground(buf, camera, theme, world, at));
    let spot = |at: Point| if scene.overview { camera.cell(at) } else { camera.spot(at) };
    for mark in scene.marks.iter().filter(|_| camera.span() == 1) {
        let under = world.tile(mark.tile);
        let (text, style) = theme.glyph(mark.look);
        let tinted = |style| (theme.glyph(under).0, style);
        match under.texture {
            Texture::Backdrop | Texture::Floor => tile(buf, camera, mark.tile, (text, style), false),
            Texture::Terrain | Texture::Paving => {
                tile(buf, camera, mark.tile, tinted(style), under.fills_its_tile())
            }
            Texture::Solid => tile(buf, camera, mark.tile, tinted(style.patch(DIM)), true),
            Texture::Barrier | Texture::Landmark | Texture::Detail => {}
        }
    }
    let on_floor = |at: &&Point| world.tile(at.tile()).texture == Texture::Floor;
    if scene.overview {
        view.trail.iter().rev().take(12).for_each(|&at| stamp(buf, spot(at), "·", ACCENT));
    } else {
        view.trail.iter().filter(on_floor).for_each(|&at| stamp(buf, spot(at), "• ", PLAIN));
    }
    futures(buf, camera, &view.shown.thought.why.futures);
    for &(at, letter) in &view.shown.thought.why.letters {
        stamp(buf, spot(at), &printable(&letter.to_string()), PERSON);
    }

    let mut senses = Senses::default();
    let mut lit = Vec::new();
    let mut tried = false;
    for at in camera.tiles().filter(|_| state.overlay || rule.is_some()) {
        senses.clear();
        if world.sense_at(focus, at, &mut senses) {
            if let Some(best) = state.overlay.then(|| sim.prefers(focus, &senses)).flatten() {
                stamp(buf, camera.spot(at.into()), &sign(best), GOOD);
            }
            tried = rule.is_some();
            lit.extend(rule.filter(|rule| rule.matches(&senses.readings)).map(|_| at));
        }
    }
    if let Tense::Last { by, .. } = view.shown.tense
        && on_floor(&&view.shown.position)
    {
        let style = if by == By::Mind { STRONG } else { PERSON.patch(BOLD) };
        stamp(buf, camera.spot(view.shown.position), &sign(view.shown.thought.choice), style);
    }

    for label in &scene.labels {
        let place = camera.block(label.tile).map(|block| Rect {
            width: camera.area.right() - block.x,
            height: 1,
            ..block
        });
        place
            .into_iter()
            .for_each(|place| put(buf, place, 0, Span::styled(printable(&label.text), style(label.palette))));
    }
    // The focus agent goes last, so that nothing hides it.
    let (own, others): (Vec<&Sprite>, Vec<_>) =
        scene.sprites.iter().partition(|sprite| sprite.agent == Some(focus));
    let colour = if view.driving == Driving::Person { PERSON } else { ACCENT };
    for sprite in others.into_iter().chain(own) {
        let (text, usual) = theme.glyph(sprite.look);
        let text: String = text.chars().take(1).chain([sprite.badge.unwrap_or(' ')]).collect();
        stamp(
            buf,
            spot(sprite.at),
            &text,
            if sprite.agent == Some(focus) { colour.patch(BOLD).patch(SELECTED) } else { usual },
        );
    }

    // Annotations lie over the scenery, and under whatever moves.
    for &(at, letter) in &view.shown.annotations {
        let is_scenery = |place: &Rect| matches!(buf[place.as_position()].symbol(), " " | "·" | "+");
        let place = spot(at).filter(is_scenery);
        stamp(buf, place, &letter.to_string(), PERSON);
    }
    for spot in lit.iter().filter_map(|&at| camera.spot(at.into())) {
        stamp(buf, Some(Rect { x: spot.x + 1, width: 1, ..spot }), "*", PERSON.patch(BOLD));
    }
    for spot in view.shown.attended.iter().filter_map(|&at| camera.spot(at.into())) {
        stamp(buf, Some(Rect { x: spot.x + 1, width: 1, ..spot }), "!", PERSON.patch(BOLD).patch(SELECTED));
    }
    if let Some(spot) = state.cursor.or(state.picked).and_then(|at| camera.spot(at.into())) {
        stamp(buf, Some(Rect { x: spot.x + 1, width: 1, ..spot }), "‹", PERSON.patch(BOLD).patch(SELECTED));
    }
    tried.then_some(lit.len())
}
