//! State machines: a list of them, and the selected one as boxes and arrows, with each guard true or false.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BOLD, CHIP, DIM, GOOD, PLAIN, style};
use super::super::widgets::diagram::{Cache, Dress, Head, Link, Plan};
use super::super::widgets::list::ListState;
use super::super::widgets::{clip, cut_bottom, cut_top, flow, pad, put, put_all, rows_of};
use super::Canvas;
use crate::engine::{Layer, MachineView, Palette, TransitionView, figure};

const LONGEST_NAME: usize = 18;

/// The diagrams with framed states, and with states of one row.
#[derive(Clone, Debug, Default)]
pub struct Diagrams([Cache; 2]);

fn truth(transition: &TransitionView) -> &'static str {
    if transition.holds { "true" } else { "false" }
}

fn dress(machine: &MachineView, index: usize) -> Dress {
    let transition = &machine.transitions[index];
    let is_next = transition.holds && transition.from == machine.live;
    let (label, style) = match transition.guard {
        None => (String::new(), PLAIN),
        Some(_) => {
            (format!("{}:{}", index + 1, truth(transition)), if transition.holds { GOOD } else { DIM })
        }
    };
    Dress {
        label,
        head: Head::Arrow,
        style,
        is_heavy: is_next,
        rank: u8::from(transition.holds) + u8::from(is_next),
    }
}

/// Those that leave the live state come first.
fn guards(machine: &MachineView, width: u16) -> Vec<Line<'static>> {
    let mut transitions: Vec<(usize, &TransitionView)> = (1..).zip(&machine.transitions).collect();
    transitions.retain(|(_, transition)| transition.guard.is_some() || transition.from == machine.live);
    transitions.sort_by_key(|(_, transition)| transition.from != machine.live);
    let line = |(number, transition): (usize, &TransitionView)| {
        let [from, to] = [transition.from, transition.to].map(|state| &machine.states[state]);
        let verdict = format!("{number}:{:6}", truth(transition));
        let text = format!("{from} → {to}: {}", transition.guard.as_deref().unwrap_or("always"));
        let text = clip(&text, usize::from(width).saturating_sub(verdict.len()));
        let text = Span::styled(text, if transition.from == machine.live { PLAIN } else { DIM });
        Line::from(vec![Span::styled(verdict, if transition.holds { GOOD } else { DIM }), text])
    };
    transitions.into_iter().map(line).collect()
}

fn state(machine: &MachineView, index: usize) -> Span<'static> {
    let name = clip(&machine.states[index], LONGEST_NAME);
    match index == machine.live {
        true => Span::styled(format!("◆{name} "), style(Palette::Highlight).patch(CHIP)),
        false => Span::raw(format!("[{name}]")),
    }
}

/// Returns whether there was room.
fn draw_diagram(
    canvas: &mut Canvas<'_>,
    area: Rect,
    machine: &MachineView,
    cache: &mut Cache,
    node_height: u16,
) -> bool {
    let dresses: Vec<Dress> = (0..machine.transitions.len()).map(|index| dress(machine, index)).collect();
    let widest = format!("{}:false", dresses.len()).len() as u16;
    let links: Vec<Link> = machine
        .transitions
        .iter()
        .map(|it| Link { from: it.from, to: it.to, label_width: it.guard.as_ref().map_or(0, |_| widest) })
        .collect();
    let nodes = machine
        .states
        .iter()
        .map(|name| (Layer::Inner, name.width().min(LONGEST_NAME) as u16 + 1 + node_height))
        .collect();
    let Some(diagram) =
        cache.diagram(Plan { nodes, node_height, links: links.clone(), room: area.as_size() })
    else {
        return false;
    };
    diagram.draw_wires(canvas.buf, area, &links, &dresses);
    for index in 0..machine.states.len() {
        let place = diagram.place(index, area);
        if node_height == 1 {
            put(canvas.buf, place, 0, state(machine, index));
            continue;
        }
        let (border, look, name) = match index == machine.live {
            true => (BorderType::Thick, style(Palette::Highlight), state(machine, index)),
            false => (BorderType::Rounded, DIM, Span::raw(clip(&machine.states[index], LONGEST_NAME))),
        };
        let frame = Block::bordered().border_type(border).border_style(look);
        put(canvas.buf, frame.inner(place), 0, Line::from(name).centered());
        frame.render(place, canvas.buf);
    }
    true
}

pub fn draw(
    canvas: &mut Canvas<'_>,
    area: Rect,
    machines: &[MachineView],
    list: &mut ListState,
    diagrams: &mut Diagrams,
) {
    let (top, rest) = cut_top(area, rows_of(machines).min((area.height / 3).max(1)));
    if !canvas.focused {
        list.selected = machines.iter().position(|machine| machine.is_acting).unwrap_or(list.selected);
    }
    let name_width =
        machines.iter().map(|machine| machine.name.width() + 1).max().unwrap_or(0).min(LONGEST_NAME);
    canvas.list(top, list, machines.len(), |index| {
        let machine = &machines[index];
        vec![
            Span::styled(pad(&machine.name, name_width), BOLD),
            Span::styled(format!("priority {:5} ", figure(machine.priority.into())), DIM),
            Span::raw(machine.live_name.clone()),
        ]
    });
    let Some(machine) = machines.get(list.selected) else {
        return canvas.empty(area, "No machine is running.");
    };
    let guards = guards(machine, area.width);
    let (picture, foot) = cut_bottom(rest, rows_of(&guards).min(rest.height / 3));
    let [framed, plain] = &mut diagrams.0;
    if draw_diagram(canvas, picture, machine, framed, 3) || draw_diagram(canvas, picture, machine, plain, 1) {
        put_all(canvas.buf, foot, guards);
    } else {
        let states =
            flow((0..machine.states.len()).map(|index| vec![state(machine, index)]), " ", area.width);
        put_all(canvas.buf, rest, states.into_iter().chain(guards));
    }
    canvas.footer = "◆ live; a true guard allows a move".into();
}
