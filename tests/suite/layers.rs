//! Imports run one way, and the simulation touches nothing outside itself.

use std::fs;
use std::path::{Path, PathBuf};

/// Each top-level module, and those that it may use.
const LAYERS: [(&str, &[&str]); 15] = [
    ("engine", &[]),
    ("objects", &["engine"]),
    ("questions", &["engine"]),
    ("bodies", &["engine", "objects"]),
    ("worlds", &["engine", "objects", "questions", "bodies"]),
    ("minds", &["engine", "objects", "questions", "bodies"]),
    ("recording", &["engine"]),
    ("store", &["engine"]),
    ("catalog", &["engine", "worlds", "minds", "store"]),
    ("check", &["engine", "catalog", "store"]),
    ("debug", &["engine", "questions", "recording", "store", "catalog"]),
    ("lab", &["engine", "questions", "store", "catalog", "debug"]),
    ("ui", &["engine", "objects", "questions", "store", "catalog", "debug"]),
    ("cli", &["engine", "questions", "store", "catalog", "debug", "lab", "ui"]),
    ("api", &["engine", "store", "catalog"]),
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
        Err(_) if path.extension().is_some_and(|extension| extension == "snap") => Vec::new(),
        Err(_) => fs::read_to_string(path.with_extension("rs"))
            .map(|text| (path.to_owned(), text))
            .into_iter()
            .collect(),
    }
}

fn layer(name: &str) -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name));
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
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        let is_exempt = path.ends_with("store/output.rs") || path.ends_with("debug/demos.rs");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let writer = writers.iter().find(|writer| code.contains(*writer));
        assert!(is_test || is_exempt || writer.is_none(), "{} uses {writer:?}", path.display());
    }
}
