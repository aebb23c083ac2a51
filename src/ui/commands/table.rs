//! The commands themselves. Where two share a key, the first whose scope applies is run.

use super::super::app::{App, InputMode, Wish};
use super::super::panes::Pane;
use super::super::panes::world::MapState;
use super::super::widgets::list::Nav;
use super::super::widgets::picture;
use super::actions::{self as act, number, switch};
use super::sharing::SHARING;
use super::{Argument, Command, Scope, activity, open_palette, toggle_help};
use crate::debug::{Activity, Order, Player, Request};
use crate::engine::{Compass, RuleEdit, RuleId, RuleRow};
use crate::questions::{MapEdit, WaitingMove};

pub const SECTIONS: [(&str, &[Command]); 9] = [
    ("Time", TIME),
    ("Driving", DRIVING),
    ("A shared world", SHARING),
    ("The blind test", BLIND),
    ("Asking", ASKING),
    ("Editing", EDITING),
    ("Rules", RULES),
    ("Looking", LOOKING),
    ("The workbench", WORKBENCH),
];

fn when(holds: bool, hint: &'static str) -> Option<&'static str> {
    holds.then_some(hint)
}

fn is_in(app: &App, mode: InputMode) -> bool {
    app.mode() == Some(mode)
}

fn is_on(app: &App, pane: &Pane) -> bool {
    is_in(app, InputMode::Watch) && app.panes.focus == *pane
}

/// In the present of a shared world, a player may take over only their own agent or a free one.
fn may_take_over(app: &App) -> bool {
    let live = app.view.as_ref().filter(|view| view.is_live());
    let Some((focus, shared)) = live.and_then(|view| Some((view.focus, view.shared.as_ref()?))) else {
        return true;
    };
    let is_free = !shared.has_avatars && shared.player_of(focus).is_none();
    shared.own.is_some_and(|own| own == focus || is_free)
}

fn has_breakpoints(app: &App) -> bool {
    app.view.as_ref().is_some_and(|view| view.brief.breakpoints.iter().any(|breakpoint| breakpoint.enabled))
}

const TIME: &[Command] = &[
    Command::new("run", "Run or pause; cancel a long jump", |app, _| app.ask(Request::RunOrPause))
        .keys(&["space"])
        .hint(1, |app| {
            Some(match activity(app).filter(|_| app.is_in_charge())? {
                Activity::Running if app.is_live() => when(!is_in(app, InputMode::Drive), "pause all")?,
                Activity::Paused if is_in(app, InputMode::Drive) && !app.is_live() => "real time",
                Activity::Paused => "run",
                Activity::Running => "pause",
                Activity::Going(..) | Activity::Searching(_) => "cancel",
            })
        }),
    Command::new("step", "One tick forward; while you drive, accept the mind's move", |app, _| {
        app.ask(Request::Step)
    })
    .keys(&["."])
    .hint(2, |app| {
        when(
            activity(app)? == Activity::Paused && !is_in(app, InputMode::Drive) && app.is_in_charge(),
            "step",
        )
    }),
    Command::new("back", "One tick back", |app, _| app.ask(Request::StepBack))
        .keys(&[","])
        .hint(2, |app| when(activity(app)? == Activity::Paused || app.is_live(), "back")),
    Command::new("faster", "Run faster; the top speed is unthrottled", |app, _| app.ask(Request::Faster))
        .keys(&["+", "="])
        .hint(2, |app| when(activity(app)? == Activity::Running && !app.is_live(), "faster")),
    Command::new("slower", "Run slower", |app, _| app.ask(Request::Slower))
        .keys(&["-"])
        .hint(4, |app| when(activity(app)? == Activity::Running && !app.is_live(), "slower")),
    Command::new("goto", "Go to a tick, or to `start` or `end`", act::go_to).takes(Argument::Tick),
    Command::new("next-hit", "Go to the next tick where a breakpoint is true", |app, _| {
        app.ask(Request::NextHit)
    })
    .keys(&[">"])
    .hint(3, |app| when(has_breakpoints(app) && !app.is_live(), "next hit")),
    Command::new("previous-hit", "Go back to the last tick where a breakpoint was true", |app, _| {
        app.ask(Request::PreviousHit)
    })
    .keys(&["<"])
    .hint(3, |app| {
        when(has_breakpoints(app) && (activity(app)? == Activity::Paused || app.is_live()), "last hit")
    }),
    Command::new("branch", "Switch to the end of another branch", |app, text| {
        app.ask(Request::Branch(number(text)?))
    })
    .takes(Argument::Number),
];

const fn toward(
    name: &'static str,
    about: &'static str,
    run: fn(&mut App, &str) -> crate::engine::Result<()>,
) -> Command {
    Command::new(name, about, run).only(Scope::Drive)
}

const DRIVING: &[Command] = &[
    Command::new("take-over", "Take over the focus agent, or hand it back", act::take_over)
        .keys(&["t"])
        .hint(0, |app| match app.mode()? {
            InputMode::Watch => when(may_take_over(app), "take over"),
            InputMode::Drive => Some("hand back"),
            InputMode::Edit => None,
        }),
    Command::new("overrule", "Step back and take over, to overrule the decision on screen", act::overrule)
        .keys(&["T"])
        .hint(7, |app| when(is_in(app, InputMode::Watch), "overrule")),
    toward("north", "Move north", |app, _| act::go(app, Compass::North)).keys(&["up", "k"]),
    toward("east", "Move east", |app, _| act::go(app, Compass::East)).keys(&["right", "l"]),
    toward("south", "Move south", |app, _| act::go(app, Compass::South)).keys(&["down", "j"]),
    toward("west", "Move west", |app, _| act::go(app, Compass::West)).keys(&["left", "h"]),
    toward("north-west", "Move north-west", |app, _| act::go(app, Compass::NorthWest)).keys(&["y"]),
    toward("north-east", "Move north-east", |app, _| act::go(app, Compass::NorthEast)).keys(&["u"]),
    toward("south-west", "Move south-west", |app, _| act::go(app, Compass::SouthWest)).keys(&["b"]),
    toward("south-east", "Move south-east", |app, _| act::go(app, Compass::SouthEast)).keys(&["n"]),
    Command::new("roam", "Switch the arrow keys between free movement and the route", act::roam)
        .keys(&["R"])
        .only(Scope::Drive)
        .hint(3, |app| when(app.can_roam(), if app.roams { "route" } else { "roam" })),
    Command::new("do", "Take an action by name; `1` to `9` take the first nine", act::take_named)
        .takes(Argument::Action),
    Command::new("pick", "List every action, to pick one by typing, or with Down and Enter", |app, _| {
        act::prompt(app, "do ")
    })
    .keys(&["0"])
    .only(Scope::Drive),
    Command::new("repeat", "Repeat your last move until something new is sensed", |app, _| {
        app.ask(Request::Repeat)
    })
    .keys(&["enter"])
    .only(Scope::Drive)
    .hint(5, |app| when(!app.is_live(), "repeat")),
    Command::new(
        "wait",
        "Stand still until there is nothing more to wait for, such as a red light",
        |app, _| app.ask(Request::Wait),
    )
    .keys(&["d"])
    .only(Scope::Drive)
    .hint(1, |app| {
        let view = app.view.as_ref()?;
        view.sim.world().ask(&WaitingMove(view.focus)).map(|_| "wait")
    }),
    Command::new("return", "Put the agent back where your demonstration began", |app, _| {
        app.ask(Request::Return)
    })
    .keys(&["r"])
    .hint(0, |app| {
        let view = app.view.as_ref()?;
        let is_showing = view.sim.showing_from(view.focus).is_some();
        when(is_in(app, InputMode::Watch) && is_showing && !app.is_shared(), "to where you began")
    }),
    Command::new("teach", "Turn learning from your moves on or off", |app, text| {
        app.ask(Request::Teach(switch(text, app.view()?.teaching)?))
    })
    .takes(Argument::Switch),
    Command::new("offers", "List the rules that fit your last correction; a digit picks one", |app, _| {
        app.ask(Request::Offers)
    })
    .keys(&["C"]),
    Command::new("adopt", "Keep one of the rules that `:offers` lists, by its number", |app, text| {
        app.ask(Request::Adopt(act::position(text)?))
    })
    .takes(Argument::Number),
    Command::new("ask", "Ask a citizen to do something, as a director would", |app, text| {
        app.ask(Request::Direct(text.into()))
    })
    .takes(Argument::Request),
    Command::new("next-agent", "Focus on the next agent", act::next_agent)
        .keys(&["a"])
        .hint(6, |app| when(app.view.as_ref()?.sim.bodies().len() > 1, "next agent")),
    Command::new(
        "agents",
        "List every agent with what it is doing, to search and to focus on one",
        |app, _| app.ask(Request::Agents),
    )
    .keys(&["L"]),
    Command::new("agent", "Focus on an agent", |app, name| app.ask(Request::Focus(app.view()?.agent(name)?)))
        .takes(Argument::Agent),
];

const BLIND: &[Command] = &[
    Command::new("blind", "Guess which clips are the driver's and which the mind's", |app, _| {
        app.ask(Request::BlindTest)
    }),
    Command::new("was-person", "Guess that the clip was a person", |app, _| {
        app.ask(Request::Guess(Player::Driver))
    })
    .keys(&["p"])
    .only(Scope::Blind)
    .hint(0, |_| Some("a person")),
    Command::new("was-mind", "Guess that the clip was the mind", |app, _| {
        app.ask(Request::Guess(Player::Mind))
    })
    .keys(&["m"])
    .only(Scope::Blind)
    .hint(0, |_| Some("the mind")),
    Command::new("again", "Play the clip again", |app, _| app.ask(Request::RunOrPause))
        .keys(&["space"])
        .only(Scope::Blind)
        .hint(1, |_| Some("again")),
    Command::new("enough", "End the test, and score the guesses so far", |app, _| app.ask(Request::Pause))
        .keys(&["x"])
        .only(Scope::Blind)
        .hint(1, |_| Some("end the test")),
];

const ASKING: &[Command] = &[
    Command::new("about", "Describe this world, and give every metric", act::about),
    Command::new("legend", "Explain every symbol on this world's map", act::legend),
    Command::new("next-stage", "Step through the stages of the decision", act::next_stage)
        .keys(&["i"])
        .hint(3, |app| when(is_on(app, &Pane::Stages), "next stage")),
    Command::new("previous-stage", "Step back through the stages", act::previous_stage).keys(&["I"]),
    Command::new(
        "whynot",
        "Why an action lost or a concept did not fire, and what would change that",
        |app, text| app.ask(Request::WhyNot(text.into())),
    )
    .takes(Argument::Alternative),
    Command::new(
        "whatif",
        "What changes with altered senses or concepts; add `for TICKS` to play both futures",
        |app, text| app.ask(Request::WhatIf(text.into())),
    )
    .takes(Argument::Sense),
    Command::new("events", "List what has happened; Enter goes to the selected event", |app, _| {
        act::show(app, Pane::Events)
    })
    .keys(&["E"]),
    Command::new("output", "Show what an outside agent or environment has printed", |app, _| {
        act::show_output(app)
    })
    .keys(&["O"]),
    Command::new("break", "Add a breakpoint: stop when an expression is true", |app, text| {
        app.ask(Request::Break(text.into()))
    })
    .takes(Argument::Expression),
    Command::new("breaks", "List the breakpoints", |app, _| act::show(app, Pane::Breaks)).keys(&["K"]),
    Command::new("toggle", "Turn a breakpoint off or on", |app, text| {
        app.ask(Request::ToggleBreak(act::position(text)?))
    })
    .takes(Argument::Number),
    Command::new("unbreak", "Delete a breakpoint", |app, text| {
        app.ask(Request::DeleteBreak(act::position(text)?))
    })
    .takes(Argument::Number),
    Command::new("watch", "Plot a value or an expression over the last ticks", |app, text| {
        act::show(app, Pane::Watches).and(app.ask(Request::Watch(text.into())))
    })
    .takes(Argument::Expression),
    Command::new("watches", "List the watches", |app, _| act::show(app, Pane::Watches)).keys(&["W"]),
    Command::new("unwatch", "Delete a watch", |app, text| {
        app.ask(Request::DeleteWatch(act::position(text)?))
    })
    .takes(Argument::Number),
    Command::new("branches", "List the branches and compare their curves", |app, _| {
        act::show(app, Pane::Branches)
    })
    .keys(&["H"]),
];

const EDITING: &[Command] = &[
    Command::new("poke", "Disturb the world: throw in one more ball, or send a gust", |app, _| {
        app.ask(Request::Poke)
    })
    .keys(&["!"])
    .hint(1, |app| {
        app.view.as_ref()?.sim.world().poking().filter(|_| app.is_in_charge()).map(crate::engine::intern)
    }),
    Command::new("undo", "Go back to just before the last edit, on a branch without it", |app, _| {
        app.ask(Request::Undo)
    })
    .keys(&["U"]),
    Command::new("set", "Set a parameter", |app, text| app.ask(Request::Set(text.into())))
        .takes(Argument::Setting),
    Command::new("mind", "Swap in another mind: a name, a mind file or a save", |app, text| {
        app.ask(Request::Mind(text.into()))
    })
    .takes(Argument::Mind),
    Command::new(
        "source",
        "Edit the mind, one of its maps or rule files, or the `world`, in $EDITOR",
        |app, text| app.order(Order::Draft(text.into())),
    )
    .takes(Argument::Source),
    Command::new("reload", "Read the minds' files again: rules, cognitive maps and machines", |app, _| {
        app.ask(Request::Reload)
    }),
    Command::new("add", "Add a concept to a cognitive map, or a link: FROM>TO=WEIGHT", |app, text| {
        app.ask(Request::Map(MapEdit::Add(text.into())))
    })
    .takes(Argument::NewPart),
    Command::new(
        "remove",
        "Remove a concept or a link FROM>TO, or what the Map pane has selected",
        act::remove_part,
    )
    .takes(Argument::Part),
    Command::new("freeze", "Stop learning and exploring, or start again", |app, text| {
        app.ask(Request::Freeze(switch(text, app.view()?.sim.is_frozen())?))
    })
    .keys(&["F"])
    .takes(Argument::Switch),
    Command::new(
        "edit",
        "Start or stop editing the map with a cursor; the digits place or remove things",
        act::toggle_editing,
    )
    .keys(&["e"])
    .hint(0, |app| when(is_in(app, InputMode::Edit), "done")),
    Command::new(
        "paint",
        "Put a thing on the cursor's tile, or take it away; with no name, the last one used",
        act::paint_named,
    )
    .takes(Argument::Brush)
    .keys(&["enter"])
    .only(Scope::Edit),
    Command::new("delete", "Delete the selected rule, demonstration, breakpoint or watch", act::delete)
        .keys(&["x", "delete"])
        .hint(3, |app| {
            let sentence = app.panes.selected_sentence(app.view.as_ref()?);
            let is_demonstration = sentence.is_some_and(|row| matches!(row.id, RuleId::Demonstration(_)));
            when(
                is_in(app, InputMode::Watch)
                    && (is_demonstration
                        || Scope::Rules.applies(app)
                        || matches!(app.panes.focus, Pane::Breaks | Pane::Watches)),
                "delete",
            )
        }),
];

const RULES: &[Command] = &[
    Command::new("sort", "Sort the rules by the next column", |app, _| {
        act::with_table(app, |table| table.sort_by_next(1))
    })
    .keys(&["s"])
    .only(Scope::Rules)
    .hint(2, |_| Some("sort")),
    Command::new("reverse", "Reverse the order of the rules", |app, _| {
        act::with_table(app, |table| table.reversed ^= true)
    })
    .keys(&["S"])
    .only(Scope::Rules),
    Command::new("filter", "Show all rules, the match set, the action set, or those taught", |app, _| {
        act::with_table(app, |table| table.next_filter())
    })
    .keys(&["f"])
    .only(Scope::Rules)
    .hint(2, |_| Some("filter")),
    Command::new("pin", "Protect the selected rule from deletion, or stop protecting it", |app, _| {
        act::edit_rule(app, RuleEdit::TogglePin)
    })
    .keys(&["p"])
    .only(Scope::Rules)
    .hint(5, |_| Some("pin")),
    Command::new(
        "moment",
        "Go back to a move that taught the selected rule, or replay the selected demonstration",
        act::moment,
    )
    .keys(&["J"])
    .hint(1, |app| {
        match app.panes.selected_sentence(app.view.as_ref()?).filter(|_| is_in(app, InputMode::Watch))? {
            RuleRow { id: RuleId::Demonstration(_), .. } => Some("replay"),
            row => when(row.taught, "when you showed it"),
        }
    }),
    Command::new(
        "export",
        "Write the edited world (.ron), the rules (.csv, .txt), or a map (.ron, .csv, .mmp)",
        |app, text| app.ask(Request::Export(text.into())),
    )
    .takes(Argument::File),
];

const fn moving(
    name: &'static str,
    about: &'static str,
    run: fn(&mut App, &str) -> crate::engine::Result<()>,
) -> Command {
    Command::new(name, about, run).only(Scope::Moving)
}

const LOOKING: &[Command] = &[
    Command::new("next-pane", "Focus on the next pane", |app, _| act::cycle_panes(app, 1))
        .keys(&["tab"])
        .hint(2, |app| when(is_in(app, InputMode::Watch), "pane")),
    Command::new("previous-pane", "Focus on the previous pane", |app, _| act::cycle_panes(app, -1))
        .keys(&["shift-tab"]),
    Command::new("senses", "Show the senses; `1` is the map, `2` is why, and `3` to `9` are the mind's panes", |app, _| act::show(app, Pane::Senses)).keys(&["v"]),
    Command::new("curves", "Show the learning curves", |app, _| act::show(app, Pane::Curves)).keys(&["c"]),
    Command::new("smooth", "Smooth the curves over this many ticks; 0 stops that", act::smooth).takes(Argument::Number),
    Command::new("params", "Show the parameters", |app, _| act::show(app, Pane::Params)).keys(&["P"]),
    Command::new("theme", "Change the colours: `dark`, `light`, `plain` or a theme file", act::theme).takes(Argument::Theme),
    Command::new("zoom", "Let the focused pane fill the screen, or go back", act::zoom)
        .keys(&["z"])
        .hint(6, |app| Some(if app.panes.zoomed { "all panes" } else { "zoom" })),
    Command::new("overlay", "Show the best move on every tile, or where others are expected; or hide that", act::overlay)
        .keys(&["o"])
        .hint(5, |app| {
            let view = app.view.as_ref()?;
 when(is_on(app, &Pane::World) && picture::suits(view.sim.role(view.focus)), "best moves")
        }),
    Command::new("map-smaller", "Draw the map smaller", |app, _| act::with_map(app, MapState::shrink)).keys(&["m"]),
    Command::new("map-larger", "Draw the map larger", |app, _| act::with_map(app, MapState::enlarge)).keys(&["M"]),
    moving("up", "Move up within the pane", |app, _| app.navigate(Nav::Up)).keys(&["up", "k"]),
    moving("down", "Move down", |app, _| app.navigate(Nav::Down)).keys(&["down", "j"]),
    moving("left", "Move left, or to the previous column, stage or curve", |app, _| app.navigate(Nav::Left))
        .keys(&["left", "h"]),
    moving("right", "Move right, or to the next column, stage or curve", |app, _| app.navigate(Nav::Right))
        .keys(&["right", "l"]),
    moving("page-up", "Move a page up", |app, _| app.navigate(Nav::PageUp)).keys(&["pageup"]),
    moving("page-down", "Move a page down", |app, _| app.navigate(Nav::PageDown)).keys(&["pagedown"]),
    moving("top", "Move to the top; on the map or a graph, follow the agent again", |app, _| app.navigate(Nav::Top))
        .keys(&["home", "g"]),
    moving("bottom", "Move to the bottom", |app, _| app.navigate(Nav::Bottom)).keys(&["end", "G"]),
    Command::new(
        "choose",
        "Open the selected world, branch or event, toggle the breakpoint, or set the parameter, clamp or weight",
        |app, _| act::choose(app),
    )
    .keys(&["enter"])
    .only(Scope::Always)
    .hint(1, |app| match app.panes.focus {
        _ if app.view.is_none() => Some("open"),
        Pane::Breaks => Some("on/off"),
        Pane::Branches => Some("switch"),
        Pane::Params => Some("set"),
Pane::Events | Pane::Away => Some("go there"),
Pane::Players => Some("follow"),
        Pane::Mind(_) => app.panes.selected_setting(app.view.as_ref()?).map(|_| "set"),
        _ => None,
    }),
];

const WORKBENCH: &[Command] = &[
    Command::new("command", "Type a command; Tab completes, Up recalls", |app, _| act::prompt(app, ""))
        .keys(&[":"])
        .only(Scope::Always)
        .hint(4, |_| Some("command")),
    Command::new("help", "Show this list, or close it", toggle_help)
        .keys(&["?", "f1"])
        .only(Scope::Always)
        .hint(0, |_| Some("help")),
    Command::new("palette", "Search the commands, and run one", open_palette)
        .keys(&["/", "ctrl-p"])
        .only(Scope::Always)
        .hint(4, |_| Some("search")),
    Command::new("tour", "Start the guided tour, or go on with it", |app, _| app.tour_on())
        .keys(&["N"])
        .only(Scope::Tour)
        .hint(0, |app| when(app.view.is_some(), "next")),
    Command::new("dismiss", "Close the help or an answer", act::dismiss).keys(&["esc"]).only(Scope::Always),
    Command::new("save", "Save; a bare name goes in the saves folder", |app, text| {
        app.ask(Request::Save(text.into()))
    })
    .takes(Argument::File),
    Command::new("open", "Autosave, and open a world, a save or a demonstration", |app, text| {
        app.order(Order::Open(text.into()))
    })
    .takes(Argument::World),
    Command::new("worlds", "Autosave, and go to the start page", |app, _| app.order(Order::Close))
        .keys(&["w"]),
    Command::new("mouse", "Turn the mouse on, or off to select text as usual", |app, text| {
        app.wish(Wish::Mouse(switch(text, true)?))
    })
    .takes(Argument::Switch),
    Command::new("repaint", "Redraw the screen", |app, _| app.wish(Wish::Repaint))
        .keys(&["ctrl-l"])
        .only(Scope::Always),
    Command::new("suspend", "Go to the shell until `fg`", |app, _| app.wish(Wish::Suspend))
        .keys(&["ctrl-z"])
        .only(Scope::Always),
    Command::new("interrupt", "Pause if running, and otherwise quit", act::interrupt)
        .keys(&["ctrl-c"])
        .only(Scope::Always),
    Command::new("quit", "Autosave and quit; `animat resume` continues", |app, _| app.order(Order::Quit))
        .keys(&["q"])
        .only(Scope::Always)
        .hint(3, |app| when(!is_in(app, InputMode::Drive), "quit")),
    Command::new("quit!", "Quit even if the autosave fails", |app, _| app.order(Order::Abandon)),
];
