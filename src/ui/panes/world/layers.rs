//! Paints a map from the ground up: surfaces, tints, marks, lines, labels, and whatever moves.

use std::collections::{HashMap, VecDeque};

use ratatui::buffer::Buffer;
use ratatui::style::Style;
use ratatui::text::Span;

use super::super::super::theme::{BOLD, CHIP, PERSON, PLAIN, Theme, style};
use super::super::super::widgets::clip;
use super::camera::{Camera, centred};
use super::heat::Heat;
use super::legend::{Kind, Legend};
use super::raster::Raster;
use super::sheet::Sheet;
use crate::debug::{Attendance, Sharing};
use crate::engine::{
    AgentId, Compass, Framing, Look, Mark, Palette, Point, Scene, Simulation, Sprite, Stroke, Texture,
};

const TRAIL: Look = Look::new("where it has been", ". ", Palette::Paint);
/// The points of a trail that are drawn, where a long one would be clutter.
const SHORT_TRAIL: usize = 12;
/// A longer step is a jump, or a way round the edge of the map.
const LONGEST_STEP: f32 = 3.0;
/// The columns of a player's name on the map.
const LONGEST_TAG: usize = 10;
/// The share of a tint in the colour of a tile.
const TINT: f32 = 0.45;

/// What a map is a picture of.
pub struct Motif<'a> {
    pub sim: &'a Simulation,
    pub shared: Option<&'a Sharing>,
    pub focus: AgentId,
    pub is_driven: bool,
    pub scene: &'a Scene,
    /// What the mind and the debugger lay over the scene.
    pub overlays: Vec<&'a Scene>,
    pub heat: Option<Heat>,
    pub trail: Option<&'a VecDeque<Point>>,
}

impl Motif<'_> {
    fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.overlays.iter().copied().chain([self.scene])
    }

    /// Everything but what moves.
    pub fn scenery<'a>(&self, buf: &'a mut Buffer, camera: Camera, theme: &'a Theme) -> Sheet<'a> {
        // A tint for what is sensed would falsify the colours of a heat map of tiles.
        let shows_sight = self.heat.is_none() || self.scene.framing != Framing::Tiles;
        let tint_of = |mark: &Mark| {
            mark.look.surface.filter(|&tint| theme.has_surfaces() && (shows_sight || tint != Palette::Sight))
        };
        let marks = || self.scenes().flat_map(|scene| &scene.marks);
        let mut legend = Legend::default();
        let mut raster = Raster::of_the_ground(camera, self.sim.world(), self.scene);
        [self.scene]
            .iter()
            .chain(&self.overlays)
            .flat_map(|scene| &scene.patches)
            .for_each(|patch| raster.fill(patch));
        let (beliefs, others): (Vec<_>, Vec<_>) =
            marks().partition(|mark| tint_of(mark) == Some(Palette::Belief));
        let lay = |marks: Vec<&Mark>, raster: &mut Raster, legend: &mut Legend| {
            for mark in marks {
                let colour = tint_of(mark).and_then(|tint| raster.tint(mark.tile, tint, TINT, theme));
                colour.into_iter().for_each(|colour| legend.note_tint(mark.look, colour, !shows_sight));
            }
        };
        lay(others, &mut raster, &mut legend);
        self.heat.iter().for_each(|heat| heat.tint(&mut raster, &mut legend, theme));
        lay(beliefs, &mut raster, &mut legend);
        let mut sheet = Sheet::new(buf, camera, theme, raster, legend, self.scene);
        self.heat.iter().for_each(|heat| heat.write(&mut sheet));
        marks().filter(|mark| tint_of(mark).is_none()).for_each(|mark| draw_mark(&mut sheet, mark));
        // On a heat map, a tint alone could be taken for a value.
        if self.heat.is_some() && self.scene.framing == Framing::Tiles {
            marks().filter(|mark| tint_of(mark).is_some()).for_each(|mark| draw_mark(&mut sheet, mark));
        }
        self.draw_trail(&mut sheet);
        self.scenes()
            .flat_map(|scene| &scene.strokes)
            .for_each(|stroke| sheet.line(&stroke.points, stroke.look));
        self.scenes().flat_map(|scene| &scene.labels).for_each(|label| sheet.label(label));
        sheet
    }

    /// Each other player's name goes over their agent, in brackets while they are away. The legend names the focus agent.
    fn name_the_players(&self, sheet: &mut Sheet<'_>) {
        let Some(shared) = self.shared else { return };
        // A name may hide one of the crowd, but not a place, a player or the focus agent.
        let must_show = |sprite: &&Sprite| {
            sprite.agent.is_none_or(|agent| agent == self.focus || shared.player_of(agent).is_some())
        };
        self.scene.sprites.iter().filter(must_show).for_each(|sprite| sheet.reserve(sprite));
        for player in shared.players.iter().filter(|player| player.agent != self.focus) {
            let Some(sprite) = self.scene.sprites.iter().find(|sprite| sprite.agent == Some(player.agent))
            else {
                continue;
            };
            let name = clip(player.name.as_str(), LONGEST_TAG);
            match player.attendance {
                Attendance::Away => sheet.tag(sprite, &format!("({name})"), style(Palette::Paint)),
                Attendance::Looking | Attendance::Driving => sheet.tag(sprite, &name, PERSON.patch(CHIP)),
            }
        }
    }

    fn draw_trail(&self, sheet: &mut Sheet<'_>) {
        let Some(trail) = self.trail else { return };
        let length = match self.scene.framing {
            Framing::Picture | Framing::Chart => return,
            Framing::Field if self.sim.bodies().len() == 1 => trail.len(),
            Framing::Field | Framing::Tiles => SHORT_TRAIL,
        };
        let now = self.sim.world().position(self.focus);
        let points: Vec<Point> =
            [now].iter().chain(trail.iter().rev().take(length)).copied().map(centred).collect();
        for step in
            points.windows(2).filter(|step| step[0] != step[1] && (step[0] - step[1]).length() < LONGEST_STEP)
        {
            if sheet
                .ground(step[1])
                .is_some_and(|look| matches!(look.texture, Texture::Floor | Texture::Terrain))
            {
                sheet.line(step, TRAIL);
            }
        }
    }

    /// The sprite with the look that its agent's mood gives it.
    fn in_its_mood(&self, sprite: &Sprite) -> Sprite {
        let look = self.scene.mood.filter(|mood| mood.replaces.contains(&sprite.look)).and_then(|mood| {
            let value = self.sim.probe(sprite.agent?, mood.probe)?;
            mood.levels.iter().rfind(|(from, _)| value >= *from).map(|(_, look)| *look)
        });
        Sprite { look: look.unwrap_or(sprite.look), ..*sprite }
    }

    fn name(&self, sheet: &mut Sheet<'_>, sprite: &Sprite, focus: Option<Style>) {
        let Some(agent) = sprite.agent.filter(|_| focus.is_some() || sprite.doing.is_some()) else {
            return sheet.legend.note_look(Kind::Thing, sprite.look, sheet.theme);
        };
        let shows_own_glyph = sheet.large_block(sprite).is_some()
            && sprite.look.large.is_some_and(|rows| rows[0].contains("__"));
        let look = if shows_own_glyph { Look { on_surface: None, ..sprite.look } } else { sprite.look };
        let (glyph, style) = sheet.theme.glyph(look);
        let sample = format!(
            "{}{}",
            glyph.trim_end(),
            sprite.badge.filter(|_| sprite.doing.is_some()).map_or(String::new(), String::from)
        );
        let own_name = match self.shared.and_then(|shared| shared.player_of(agent)) {
            Some(player) => player.name.as_str(),
            None if self.sim.bodies().len() == 1 => sprite.look.name,
            None => self.sim.name(agent),
        };
        let name = sprite.doing.map_or_else(|| own_name.to_owned(), |doing| format!("{own_name} {doing}"));
        match focus {
            Some(focus) => {
                sheet.legend.note(Kind::Focus, &name, [Span::styled(sample, style.patch(focus).patch(CHIP))])
            }
            None => sheet.legend.note(Kind::Thing, &name, [Span::styled(sample, style)]),
        }
    }

    /// The focus agent goes last, so that nothing hides it.
    pub fn draw_sprites(&self, sheet: &mut Sheet<'_>) {
        let camera = sheet.camera;
        let on_screen =
            self.scenes().flat_map(|scene| &scene.sprites).filter(|sprite| camera.spot(sprite.at).is_some());
        let (own, others): (Vec<&Sprite>, Vec<_>) =
            on_screen.partition(|sprite| sprite.agent == Some(self.focus));
        // An agent that is known by its colour keeps that.
        let is_known_by_colour = own.iter().any(|sprite| sprite.look.large.is_some());
        let focus = match self.is_driven {
            true => PERSON,
            false if is_known_by_colour => PLAIN,
            false => style(Palette::Highlight),
        };
        let in_order = others
            .into_iter()
            .map(|sprite| (sprite, None))
            .chain(own.into_iter().map(|sprite| (sprite, Some(focus))));
        self.point_to_the_goal(sheet);
        let in_order: Vec<_> = in_order.map(|(sprite, focus)| (self.in_its_mood(sprite), focus)).collect();
        let on_top: HashMap<_, usize> =
            in_order.iter().map(|(sprite, _)| camera.spot(sprite.at)).zip(0..).collect();
        for (index, (sprite, focus)) in in_order.iter().enumerate() {
            if on_top[&camera.spot(sprite.at)] == index {
                sheet.sprite(sprite, *focus);
            } else if sprite.doing.is_none() {
                continue;
            }
            self.name(sheet, sprite, *focus);
        }
        self.scene.fences.iter().for_each(|&tiles| sheet.fence(tiles));
        self.name_the_players(sheet);
    }

    fn point_to_the_goal(&self, sheet: &mut Sheet<'_>) {
        let Some(goal) = self.scene.goal.filter(|goal| sheet.camera.spot(goal.at).is_none()) else { return };
        let edge = sheet.camera.edge_toward(goal.at);
        let way = Compass::of(goal.at - sheet.camera.point_at(edge));
        let (glyph, style) = sheet.theme.glyph(goal.look);
        let sign = format!("{}{}", glyph.trim_end(), sheet.theme.arrow(way));
        sheet.stamp(edge, &sign, style.patch(CHIP).patch(BOLD));
        let name = format!("{}, off screen", goal.look.name);
        sheet.legend.note(
            Kind::Intent,
            &name,
            [Span::styled(glyph.trim_end().to_owned(), style.patch(CHIP))],
        );
    }
}

/// A mark that is no tint replaces plain ground, and recolours what has more to say.
fn draw_mark(sheet: &mut Sheet<'_>, mark: &Mark) {
    let at = mark.tile.into();
    let Some(under) = sheet.ground(at) else { return };
    let (glyph, style) = sheet.theme.glyph(Look { on_surface: None, ..mark.look });
    let (own_glyph, _) = sheet.theme.glyph(under);
    let shown = match under.texture {
        _ if glyph.trim().is_empty() => return,
        Texture::Landmark | Texture::Detail | Texture::Barrier => return,
        Texture::Solid | Texture::Paving if mark.look.surface.is_some() && !sheet.theme.has_surfaces() => {
            own_glyph
        }
        _ => glyph,
    };
    let columns = if sheet.camera.shows_tiles() { 2 } else { 1 };
    sheet.stamp_at(at, &shown.chars().take(columns).collect::<String>(), style);
    sheet.legend.note_sign(mark.look.name, mark.look.glyph.trim_end(), style);
}

/// The lines of a whole way, with a break at each jump.
pub fn way_taken(points: impl Iterator<Item = Point>) -> Vec<Stroke> {
    let points: Vec<Point> = points.map(centred).collect();
    let stretches = points.chunk_by(|from, to| (*from - *to).length() < LONGEST_STEP);
    stretches.map(|points| Stroke { points: points.to_vec(), look: TRAIL }).collect()
}
