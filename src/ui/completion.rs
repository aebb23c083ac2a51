//! What can come next on the `:` line.

use std::fs;
use std::path::Path;

use super::command_line::Candidates;
use super::commands::{self, Argument};
use super::theme::BUILT_IN;
use crate::catalog::{Registry, Shelf};
use crate::debug::View;
use crate::debug::expression::{self, Term};
use crate::objects::PriorKnowledge;
use crate::store::Home;

/// Where the word that is being typed starts. Spaces within quotes are part of it.
fn last_word(typed: &str) -> usize {
    let mut is_quoted = false;
    let is_a_break = |(_, sign): &(usize, char)| {
        is_quoted ^= *sign == '"';
        !is_quoted && [' ', '('].contains(sign)
    };
    typed.char_indices().filter(is_a_break).last().map_or(0, |(at, _)| at + 1)
}

/// A name as an expression must spell it: `why."told to stay"`.
fn quoted(name: &str) -> String {
    let is_bare = |text: &str| text.chars().all(|sign| sign.is_alphanumeric() || "._-+".contains(sign));
    match name.split_once('.').filter(|(prefix, _)| is_bare(prefix)) {
        _ if is_bare(name) => name.to_owned(),
        Some((prefix, rest)) => format!("{prefix}.\"{rest}\""),
        None => format!("\"{name}\""),
    }
}

pub fn candidates(typed: &str, view: Option<&View>, home: Option<&Home>, registry: &Registry) -> Candidates {
    let start = last_word(typed);
    let (before, word) = typed.split_at(start);
    let command = commands::named(typed.split(' ').next().unwrap_or_default()).ok();
    let mut words = match (command, view) {
        _ if start == 0 => {
            let mut all: Vec<_> = commands::all().collect();
            all.sort_by_key(|command| command.argument == Argument::None);
            all.iter()
                .map(|command| {
                    format!("{}{}", command.name, if command.argument == Argument::None { "" } else { " " })
                })
                .collect()
        }
        (Some(command), view) => {
            let mut words = anywhere(command.argument, word, home, registry);
            words.extend(view.map(|view| in_world(command.argument, before, word, view)).unwrap_or_default());
            words
        }
        (None, _) => Vec::new(),
    };
    words.retain(|candidate| candidate.replace('"', "").starts_with(&word.replace('"', "")));
    words.truncate(1000);
    let usage = command.map(|command| format!("{}: {}", command.usage(), command.about)).unwrap_or_default();
    let is_menu = start > 0 && command.is_some_and(|command| command.argument == Argument::Action);
    Candidates { before: before.to_owned(), words, usage, is_menu }
}

fn anywhere(argument: Argument, word: &str, home: Option<&Home>, registry: &Registry) -> Vec<String> {
    let named = |shelf: Shelf| registry.names(shelf).into_iter().map(String::from);
    let saves = || {
        let files = home.into_iter().flat_map(|home| Home::newest_first(&home.0, "ron"));
        files.map(|(_, path)| path.display().to_string())
    };
    match argument {
        Argument::World | Argument::Mind | Argument::File | Argument::Theme
            if word.contains('/') && home.is_some() =>
        {
            paths(word)
        }
        Argument::World => named(Shelf::Worlds).chain(named(Shelf::Maps)).chain(saves()).collect(),
        Argument::Mind => named(Shelf::Minds).chain(saves()).collect(),
        Argument::Theme => BUILT_IN.iter().map(|(name, _)| (*name).to_owned()).collect(),
        Argument::Source => vec!["mind".into(), "world".into()],
        Argument::Switch => vec!["on".into(), "off".into()],
        _ => Vec::new(),
    }
}

fn paths(word: &str) -> Vec<String> {
    let folder = &word[..word.rfind('/').map_or(0, |at| at + 1)];
    let name = |entry: fs::DirEntry| {
        format!("{folder}{}{}", entry.file_name().display(), if entry.path().is_dir() { "/" } else { "" })
    };
    let mut paths: Vec<String> =
        fs::read_dir(Path::new(folder)).into_iter().flatten().flatten().take(2000).map(name).collect();
    paths.sort();
    paths
}

fn in_world(argument: Argument, before: &str, word: &str, view: &View) -> Vec<String> {
    let sim = &view.sim;
    let concepts = view
        .shown
        .thought
        .why
        .graph()
        .into_iter()
        .flat_map(|graph| &graph.nodes)
        .map(|node| quoted(&node.name));
    let agent = view.focus;
    let role = sim.role(agent);
    match (argument, word.split_once('=')) {
        (Argument::Request, _) => match before.split_whitespace().nth(1) {
            None => sim
                .agents()
                .filter(|&it| PriorKnowledge::of(sim.role(it)).is_ok())
                .map(|it| format!("{} ", sim.name(it)))
                .collect(),
            Some(name) => {
                let knowledge =
                    sim.agent(name).and_then(|agent| PriorKnowledge::of(sim.role(agent))).unwrap_or_default();
                knowledge.objects.affordances.iter().map(|it| it.name.clone()).collect()
            }
        },
        (Argument::Agent, _) => {
            let names = sim.agents().map(|agent| view.name(agent));
            names.filter(|name| name.starts_with(word)).take(1000).map(String::from).collect()
        }
        (Argument::Destination, _) => commands::trips(view).into_iter().map(|(name, _)| name).collect(),
        (Argument::Player, _) => view
            .shared
            .iter()
            .flat_map(|shared| shared.players.iter())
            .map(|player| player.name.to_string())
            .collect(),
        (Argument::Brush, _) => sim.world().brushes().iter().map(|&brush| brush.to_owned()).collect(),
        (Argument::Action, _) => role.actions.iter().map(|action| action.name.clone()).collect(),
        (Argument::Alternative, _) => {
            role.actions.iter().map(|action| action.name.clone()).chain(concepts).collect()
        }
        (Argument::NewPart | Argument::Part, None) => {
            let cause = &word[..word.rfind('>').map_or(0, |at| at + 1)];
            concepts.map(|concept| format!("{cause}{concept}")).collect()
        }
        (Argument::Setting, None) => sim.keyed_params(agent).into_iter().map(|(key, _)| key + "=").collect(),
        (Argument::Setting, Some((key, _))) => {
            let param = sim.keyed_params(agent).into_iter().find(|(known, _)| known == key);
            let values =
                param.map(|(_, param)| if param.words.is_empty() { vec![param.value] } else { param.words });
            values.into_iter().flatten().map(|value| format!("{key}={value}")).collect()
        }
        (Argument::Sense, None) => role
            .senses
            .iter()
            .map(|sense| quoted(&sense.name))
            .chain(concepts)
            .map(|name| name + "=")
            .collect(),
        (Argument::Sense, Some((name, _))) => {
            let symbols =
                role.senses.iter().filter(|sense| sense.name == name).flat_map(|sense| sense.symbols());
            symbols.map(|symbol| format!("{name}={}", symbol.name)).collect()
        }
        (Argument::Expression, _) => {
            let compared =
                before.trim_end().strip_suffix('=').map(|rest| rest.trim_end_matches(['=', '!', ' ']));
            let term = compared
                .and_then(|rest| Term::named(&rest[last_word(rest)..].replace('"', ""), sim, agent).ok());
            let keywords = ["and", "or", "not", "absent(", "changed("].map(String::from);
            term.map_or_else(
                || expression::names(sim, agent).iter().map(|name| quoted(name)).chain(keywords).collect(),
                |term| term.symbols(sim, agent).iter().map(|name| quoted(name)).collect(),
            )
        }
        _ => Vec::new(),
    }
}
