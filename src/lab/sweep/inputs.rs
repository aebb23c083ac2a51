//! The files that a sweep's outside programs read, watched so that runs of two versions are not mixed unseen.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

use super::plan::Digests;
use crate::engine::Digest;

/// `None` unless it is a file that can be read.
pub fn digest_of(path: &str) -> Option<String> {
    let mut file = BufReader::new(File::open(Some(Path::new(path)).filter(|path| path.is_file())?).ok()?);
    let mut digest = Digest::default();
    loop {
        let bytes = file.fill_buf().ok()?;
        if bytes.is_empty() {
            return Some(digest.to_string());
        }
        digest.add_bytes(bytes);
        let count = bytes.len();
        file.consume(count);
    }
}

/// The files that a shell command names, less those that its output is sent to.
pub fn named_by(command: &str) -> BTreeSet<String> {
    let words = shlex::split(command).unwrap_or_default();
    let before = [""].into_iter().chain(words.iter().map(String::as_str));
    let read = words.iter().zip(before).filter(|(_, before)| !before.ends_with('>'));
    let names = read.filter_map(|(word, _)| word.trim_end_matches(';').rsplit(['=', '<']).next());
    let mut files: Vec<&str> = names.filter(|name| Path::new(name).is_file()).collect();
    // An interpreter may differ between the machines of a cluster.
    if files.len() > 1 && files[0] == words[0] && Path::new(files[0]).is_absolute() {
        files.remove(0);
    }
    files.into_iter().map(String::from).collect()
}

/// What shows, at little cost, that a file has been written to.
fn stamp(path: &str) -> Option<(u64, SystemTime)> {
    let facts = Path::new(path).metadata().ok()?;
    Some((facts.len(), facts.modified().ok()?))
}

/// Looks out for changes while a sweep runs.
pub struct Watch<'a> {
    digests: &'a Digests,
    stamps: Vec<Option<(u64, SystemTime)>>,
}

impl<'a> Watch<'a> {
    pub fn new(digests: &'a Digests) -> Self {
        Self { digests, stamps: digests.keys().map(|path| stamp(path)).collect() }
    }

    pub fn changed(&self) -> Vec<String> {
        let touched = self.digests.iter().zip(&self.stamps).filter(|((path, _), was)| stamp(path) != **was);
        let changed = touched.filter(|((path, digest), _)| digest_of(path).as_ref() != Some(*digest));
        changed.map(|((path, _), _)| path.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_names_its_script_and_data_but_not_its_interpreter_or_its_log() {
        let folder = tempfile::TempDir::new().unwrap();
        let [script, data, log] = ["my agent.py", "d.csv", "log"].map(|name| {
            let path = folder.path().join(name);
            std::fs::write(&path, "x").unwrap();
            path.display().to_string()
        });
        let command = format!("/bin/sh '{script}' --data={data} missing.txt 2> {log} 3>{log}");
        assert_eq!(named_by(&command), [script, data.clone()].into());
        assert_eq!(named_by(&format!("{data} --fast")), [data].into());
    }
}
