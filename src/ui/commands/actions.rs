//! What the commands do, where that takes more than a line.

use std::str::FromStr;

use super::super::app::App;
use super::super::panes::world::MapState;
use super::super::panes::{Pane, TableState, events};
use super::super::popup::{Popup, Topic};
use super::super::start_page::{Chosen, YOUR_OWN};
use super::super::theme::Scheme;
use super::sharing;
use crate::debug::{Activity, Order, Pattern, Request};
use crate::engine::{AgentId, Compass, Error, Metric, Result, RuleEdit, RuleId, figure};
use crate::questions::{IsAbsent, LeadingAgents, MapEdit};

pub fn number<T: FromStr>(text: &str) -> Result<T> {
    text.replace(['_', ','], "")
        .parse()
        .map_err(|_| Error::new(format!("expected a whole number, found `{text}`")))
}

/// Lists on screen count from 1.
pub fn position(text: &str) -> Result<usize> {
    number::<usize>(text)?.checked_sub(1).ok_or_else(|| Error::new("the list counts from 1"))
}

pub fn switch(text: &str, now: bool) -> Result<bool> {
    match text {
        "" => Ok(!now),
        "on" | "off" => Ok(text == "on"),
        _ => Err(Error::unknown("setting", text, ["on", "off"])),
    }
}

pub fn prompt(app: &mut App, text: &str) -> Result<()> {
    app.line.open(text);
    Ok(())
}

pub fn show_output(app: &mut App) -> Result<()> {
    Error::unless(!app.view()?.output.is_empty(), "no outside agent or environment has printed anything")?;
    show(app, Pane::Output)
}

pub fn show(app: &mut App, pane: Pane) -> Result<()> {
    app.view().map(|_| app.panes.show(pane))
}

pub fn go_to(app: &mut App, text: &str) -> Result<()> {
    let span = app.view()?.span.clone();
    app.ask(Request::Goto(match text {
        "start" => *span.start(),
        "end" => *span.end(),
        _ => number(text)?,
    }))
}

pub fn take_over(app: &mut App, _: &str) -> Result<()> {
    app.panes.map.follow_agent();
    app.ask(Request::TakeOver)
}

pub fn overrule(app: &mut App, _: &str) -> Result<()> {
    app.panes.map.follow_agent();
    app.ask(Request::Overrule)
}

pub fn go(app: &mut App, way: Compass) -> Result<()> {
    let view = app.view()?;
    let role = view.sim.role(view.focus);
    let choice = role.choices().find(|&choice| app.key_of(role.action(choice)) == Some(way));
    app.ask(Request::Drive(
        choice.ok_or_else(|| Error::new("no action goes that way; the digits take those listed"))?.into(),
    ))
}

pub fn roam(app: &mut App, _: &str) -> Result<()> {
    Error::unless(app.can_roam(), "this body has no route to leave")?;
    app.roams ^= true;
    Ok(())
}

pub fn moment(app: &mut App, _: &str) -> Result<()> {
    let view = app.view()?;
    let rule = app.panes.selected_rule(&view);
    app.ask(match rule.map(|rule| rule.id) {
        Some(id @ RuleId::Demonstration(_)) => Request::Replay(id),
        _ => Request::Moment(
            rule.filter(|rule| rule.choice.is_some() || !rule.tests.is_empty())
                .map(|rule| Pattern { tests: rule.tests.clone(), choice: rule.choice }),
        ),
    })
}

pub fn take_named(app: &mut App, name: &str) -> Result<()> {
    let view = app.view()?;
    app.ask(Request::Drive(view.sim.role(view.focus).choice_in_words(name)?.into()))
}

/// Where players have avatars, it goes round the players.
pub fn next_agent(app: &mut App, _: &str) -> Result<()> {
    let view = app.view()?;
    let world = view.sim.world();
    let agents: Vec<AgentId> = match view.shared.as_ref().filter(|it| it.has_avatars && it.players.len() > 1)
    {
        Some(shared) => shared.players.iter().map(|player| player.agent).collect(),
        None => {
            let leading = view.sim.agents().take(world.ask(&LeadingAgents).unwrap_or(usize::MAX));
            leading.filter(|&agent| world.ask(&IsAbsent(agent)) != Some(true)).collect()
        }
    };
    let next = agents.iter().skip_while(|&&agent| agent != view.focus).nth(1).or(agents.first());
    app.ask(Request::Focus(next.copied().unwrap_or(view.focus)))
}

pub fn next_stage(app: &mut App, _: &str) -> Result<()> {
    let view = app.view()?;
    let panes = &mut app.panes;
    let next = if panes.focus == Pane::Stages { panes.stages.current + 1 } else { 0 };
    panes.stages.current = next % view.shown.thought.why.stages.len().max(1);
    show(app, Pane::Stages)
}

pub fn previous_stage(app: &mut App, _: &str) -> Result<()> {
    let last = app.view()?.shown.thought.why.stages.len().saturating_sub(1);
    app.panes.stages.current = app.panes.stages.current.min(last).saturating_sub(1);
    show(app, Pane::Stages)
}

pub fn toggle_editing(app: &mut App, _: &str) -> Result<()> {
    let view = app.view()?;
    let may_edit = app.is_in_charge() || app.panes.map.cursor.is_some();
    Error::unless(
        may_edit,
        "only the host's owner can edit the world. Step back to edit a copy of your own",
    )?;
    if view.sim.world().brushes().is_empty() {
        return Err(Error::new("this world has nothing to edit"));
    }
    if app.panes.map.cursor.is_some() {
        app.panes.map.follow_agent();
    } else {
        app.panes.show(Pane::World);
        app.panes.map.brush = 0;
        app.panes.map.cursor =
            Some(app.panes.map.picked.unwrap_or(view.sim.world().position(view.focus).tile()));
    }
    Ok(())
}

pub fn paint(app: &mut App, brush: usize) -> Result<()> {
    let tile = app.panes.map.cursor.ok_or_else(|| Error::new("there is no cursor; `:edit` brings one"))?;
    let Some(name) = app.view()?.sim.world().brushes().get(brush).map(|&name| name.to_owned()) else {
        return Ok(());
    };
    app.panes.map.brush = brush;
    app.ask(Request::Paint(tile, name))
}

pub fn paint_named(app: &mut App, name: &str) -> Result<()> {
    let brush = if name.is_empty() {
        app.panes.map.brush
    } else {
        crate::engine::position("thing", name, app.view()?.sim.world().brushes())?
    };
    paint(app, brush)
}

pub fn with_table(app: &mut App, change: impl FnOnce(&mut TableState)) -> Result<()> {
    app.panes.focused_table().map(change).ok_or_else(|| Error::new("move to a table of rules first"))
}

pub fn edit_rule(app: &mut App, edit: RuleEdit) -> Result<()> {
    let view = app.view()?;
    let rule = app.panes.selected_rule(&view).ok_or_else(|| Error::new("select a rule first"))?.id;
    app.ask(Request::Rule(rule, edit))
}

pub fn delete(app: &mut App, _: &str) -> Result<()> {
    match app.panes.focus {
        Pane::Breaks => app.ask(Request::DeleteBreak(app.panes.breaks.selected)),
        Pane::Watches => app.ask(Request::DeleteWatch(app.panes.watches.selected)),
        Pane::Mind(_) => edit_rule(app, RuleEdit::Delete),
        _ => Err(Error::new("select a rule, a breakpoint or a watch first")),
    }
}

fn choose_on_the_start_page(app: &mut App) -> Result<()> {
    match app.start.selected() {
        Some(Chosen::Open(target)) => return app.order(Order::Open(target)),
        Some(Chosen::Tour) => return app.tour_on(),
        Some(Chosen::Unfold(family)) => app.start.unfold(family),
        Some(Chosen::YourOwn) => {
            let lines = YOUR_OWN.map(String::from).to_vec();
            app.popup = Some(Popup::on(Topic::Printed { title: "Your own world or agent".into(), lines }));
        }
        None => {}
    }
    Ok(())
}

pub fn choose(app: &mut App) -> Result<()> {
    let Some(view) = app.view.clone() else {
        return choose_on_the_start_page(app);
    };
    match app.panes.focus {
        Pane::Breaks if view.brief.breakpoints.is_empty() => prompt(app, "break "),
        Pane::Breaks => app.ask(Request::ToggleBreak(app.panes.breaks.selected)),
        Pane::Watches => prompt(app, "watch "),
        Pane::Players => sharing::follow_the_selected(app),
        Pane::Away => sharing::go_to_the_selected(app),
        Pane::Events => events::entries(&view)
            .get(app.panes.events.selected)
            .map_or(Ok(()), |entry| app.ask(Request::Goto(entry.tick))),
        Pane::Mind(_) if app.panes.selected_sentence(&view).is_some() => moment(app, ""),
        Pane::Mind(_) => {
            app.panes.selected_setting(&view).map_or(Ok(()), |name| prompt(app, &format!("set mind.{name}=")))
        }
        Pane::Branches => view
            .branches
            .get(app.panes.branches.selected)
            .map_or(Ok(()), |branch| app.ask(Request::Branch(branch.number))),
        Pane::Params => {
            let param = view.sim.keyed_params(view.focus).into_iter().nth(app.panes.params.selected);
            param.map_or(Ok(()), |(key, _)| prompt(app, &format!("set {key}=")))
        }
        _ => Ok(()),
    }
}

pub fn cycle_panes(app: &mut App, step: isize) -> Result<()> {
    app.view().map(|view| app.panes.cycle(step, &view))
}

pub fn zoom(app: &mut App, _: &str) -> Result<()> {
    app.panes.zoomed ^= true;
    Ok(())
}

pub fn smooth(app: &mut App, ticks: &str) -> Result<()> {
    app.panes.curves.smoothing = Some(number(ticks)?).filter(|&ticks| ticks > 0);
    if app.panes.focus == Pane::Branches { Ok(()) } else { show(app, Pane::Curves) }
}

pub fn overlay(app: &mut App, _: &str) -> Result<()> {
    app.panes.map.overlay ^= true;
    Ok(())
}

pub fn with_map(app: &mut App, change: fn(&mut MapState)) -> Result<()> {
    change(&mut app.panes.map);
    Ok(())
}

pub fn theme(app: &mut App, wanted: &str) -> Result<()> {
    app.theme.scheme = match app.home {
        Some(_) => Scheme::find(wanted)?,
        None => Scheme::built_in(wanted)
            .map_err(|it| it.followed_by(". For a theme file, attach with --theme"))?,
    };
    Ok(())
}

pub fn about(app: &mut App, _: &str) -> Result<()> {
    let view = app.view()?;
    let metric = |metric: Metric| {
        format!("{} {}: {}", metric.name, view.metric(metric.name).map_or("-".into(), figure), metric.about)
    };
    let about = [view.brief.about.clone(), view.sim.world().notes().join(" ")];
    let paragraphs =
        about.into_iter().chain(view.sim.metrics_of(view.focus).into_iter().map(metric)).collect();
    app.popup = Some(Popup::on(Topic::Text { title: view.brief.name.clone(), paragraphs }));
    Ok(())
}

pub fn legend(app: &mut App, _: &str) -> Result<()> {
    let looks = app.view()?.sim.world().looks();
    let lines = app.panes.map.legend.clone().completed(&looks, &app.theme).list();
    Error::unless(!lines.is_empty(), "this world has no map, or only text on it")?;
    app.popup = Some(Popup::on(Topic::Legend(lines)));
    Ok(())
}

pub fn dismiss(app: &mut App, _: &str) -> Result<()> {
    app.popup = None;
    Ok(())
}

pub fn interrupt(app: &mut App, _: &str) -> Result<()> {
    match super::activity(app) {
        _ if app.popup.take().is_some() => Ok(()),
        // It must not pause a world that others are in.
        _ if app.is_live() => app.order(Order::Quit),
        None | Some(Activity::Paused) => app.order(Order::Quit),
        Some(_) => app.ask(Request::Pause),
    }
}

/// With no text, it takes the concept or the link that is selected.
pub fn remove_part(app: &mut App, text: &str) -> Result<()> {
    let view = app.view()?.clone();
    let selected = || Some(app.panes.selected_setting(&view)?.split_once('.')?.1);
    let part = Some(text).filter(|text| !text.is_empty()).or_else(selected);
    let part =
        part.ok_or_else(|| Error::new("name a concept or a link FROM>TO, or select one in the Map pane"))?;
    app.ask(Request::Map(MapEdit::Remove(part.into())))
}
