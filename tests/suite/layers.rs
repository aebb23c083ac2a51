//! Imports run one way, and the simulation touches nothing outside itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use pathfinding::prelude::strongly_connected_components;

/// Each top-level module, and those that it may use.
const LAYERS: [(&str, &[&str]); 17] = [
    ("engine", &[]),
    ("objects", &["engine"]),
    ("questions", &["engine"]),
    ("bodies", &["engine", "objects"]),
    ("worlds", &["engine", "objects", "questions", "bodies"]),
    ("minds", &["engine", "objects", "questions", "bodies"]),
    ("recording", &["engine", "questions"]),
    ("outside", &["engine", "questions", "worlds", "recording"]),
    ("store", &["engine"]),
    ("catalog", &["engine", "questions", "worlds", "minds", "store", "outside"]),
    ("check", &["engine", "catalog", "store"]),
    ("debug", &["engine", "questions", "recording", "outside", "store", "catalog"]),
    ("lab", &["engine", "questions", "store", "catalog", "debug"]),
    ("ui", &["engine", "objects", "questions", "outside", "store", "catalog", "debug"]),
    ("serve", &["engine", "store", "catalog", "debug", "ui"]),
    ("cli", &["engine", "questions", "outside", "store", "catalog", "debug", "lab", "ui", "serve"]),
    ("api", &["engine", "questions", "outside", "store", "catalog", "debug", "lab", "ui"]),
];

/// What would make a run depend on the machine that it runs on.
const IMPURE: [&str; 14] = [
    "std::fs",
    "std::io",
    "std::time",
    "std::env",
    "std::thread",
    "std::collections::HashMap",
    "fastrand",
    "println!",
    "static mut",
    ".exp()",
    ".ln()",
    ".sin()",
    ".cos()",
    ".powf(",
];

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| sources(&entry.path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension != "rs") => Vec::new(),
        Err(_) => fs::read_to_string(path.with_extension("rs"))
            .map(|text| (path.to_owned(), text))
            .into_iter()
            .collect(),
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn is_test(path: &Path) -> bool {
    path.strip_prefix(root()).unwrap().iter().any(|part| part == "tests" || part == "tests.rs")
}

fn without_tests(text: &str) -> &str {
    text.split("#[cfg(test)]\nmod tests {").next().unwrap()
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&root().join(name));
    assert!(!files.is_empty(), "there is no module {name}");
    files
}

#[test]
fn imports_run_one_way() {
    for (name, allowed) in LAYERS {
        for (path, text) in layer(name) {
            // Docs link to the public names, and the public macros expand to them.
            let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            for after in code.replace("$crate::", "").split("crate::").skip(1) {
                let used: String = after.chars().take_while(char::is_ascii_lowercase).collect();
                assert!(
                    used == name
                        || ["params", "capabilities"].contains(&used.as_str())
                        || allowed.contains(&used.as_str()),
                    "{} uses crate::{used}",
                    path.display()
                );
            }
            for (other, _) in LAYERS.iter().filter(|(other, _)| !allowed.contains(other)) {
                assert!(
                    !text.contains(&format!("super::{other}::")),
                    "{} reaches {other} through super",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn the_simulation_touches_no_terminal_clock_file_or_platform_maths() {
    for (path, text) in ["engine", "objects", "questions", "bodies", "worlds", "minds", "recording"]
        .into_iter()
        .flat_map(layer)
    {
        assert_eq!(IMPURE.iter().find(|word| text.contains(*word)), None, "in {}", path.display());
    }
}

/// Demonstrations are only appended to, under names that the workbench makes up.
#[test]
fn every_output_goes_through_the_guard() {
    let writers = ["fs::write", "File::create", "OpenOptions", "fs::rename", "fs::copy", ".persist("];
    for (path, text) in LAYERS.into_iter().flat_map(|(name, _)| layer(name)) {
        let is_exempt = path.ends_with("store/output.rs") || path.ends_with("debug/demos.rs");
        let code = without_tests(&text);
        let writer = writers.iter().find(|writer| code.contains(*writer));
        assert!(is_test(&path) || is_exempt || writer.is_none(), "{} uses {writer:?}", path.display());
    }
}

/// The names that come after each `prefix` in the code: one, or all those in braces.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let paths = code.match_indices(prefix).filter(|(at, _)| !code[..*at].ends_with("::"));
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(is_break).collect(),
        None => vec![rest.split(is_break).next().unwrap()],
    };
    paths.flat_map(|(at, _)| names(&code[at + prefix.len()..])).filter(|name| !name.is_empty()).collect()
}

/// For each file or subfolder of a folder, the others that it imports, directly or through `mod.rs`.
fn imports_within(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let module = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let children: Vec<&str> = names_after(&module, "mod ");
    let owner = |name: &str| {
        let exports = |child: &str| names_after(&module, &format!("use {child}::")).contains(&name);
        children.iter().find(|child| **child == name || exports(child)).map(|child| child.to_string())
    };
    let absolute = folder.strip_prefix(root()).unwrap().iter().map(|part| format!("{}::", part.display()));
    let absolute = format!("crate::{}", absolute.collect::<String>());
    let imports = |child: &str| {
        let mut found = BTreeSet::new();
        for (path, text) in sources(&folder.join(child)).into_iter().filter(|(path, _)| !is_test(path)) {
            let lines = without_tests(&text).lines().filter(|line| !line.trim_start().starts_with("//"));
            let code: String = lines.collect();
            let depth = path.strip_prefix(folder).unwrap().iter().filter(|part| *part != "mod.rs").count();
            for prefix in [&"super::".repeat(depth), &absolute] {
                found.extend(names_after(&code, prefix).into_iter().filter_map(owner));
            }
        }
        found
    };
    children.iter().map(|child| (child.to_string(), imports(child))).collect()
}

#[test]
fn the_files_of_a_folder_import_one_way() {
    let mut cycles = Vec::new();
    for (module, _) in sources(&root()).iter().filter(|(path, _)| path.ends_with("mod.rs") && !is_test(path))
    {
        let folder = module.parent().unwrap();
        let imports = imports_within(folder);
        let children: Vec<&String> = imports.keys().collect();
        for mut cycle in strongly_connected_components(&children, |child| &imports[*child]) {
            cycle.sort();
            if cycle.len() > 1 {
                cycles.push(format!("{}: {cycle:?}", folder.file_name().unwrap().display()));
            }
        }
    }
    // A registry holds kinds, and a kind reads the files that its setup names from the registry.
    assert_eq!(cycles, [r#"catalog: ["kinds", "registry", "source"]"#]);
}
