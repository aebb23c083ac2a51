//! Where the workbench keeps a person's saves, autosaves and demonstrations.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::io_error;
use crate::engine::Result;

/// Of the file that holds the history of an autosave or a demonstration, beside it.
pub const REPLAY_EXTENSION: &str = "replay";

#[derive(Clone, Debug)]
pub struct Home(pub PathBuf);

impl Home {
    /// `$ANIMAT_SAVES` if set, else `./saves` if there is one, else the platform's data folder.
    pub fn find() -> Self {
        let local = PathBuf::from("saves");
        let chosen = std::env::var_os("ANIMAT_SAVES").filter(|path| !path.is_empty()).map(PathBuf::from);
        let platform =
            || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("animat"));
        Self(chosen.or_else(|| if local.is_dir() { None } else { platform() }).unwrap_or(local))
    }

    pub fn autosaves(&self) -> PathBuf {
        self.0.join("autosave")
    }

    /// For the copies of built-in files that `:source` makes.
    pub fn sources(&self) -> PathBuf {
        self.0.join("sources")
    }

    /// For the shared worlds, a folder each.
    pub fn served(&self) -> PathBuf {
        self.0.join("served")
    }

    /// For the moves that are made at the keyboard.
    pub fn demos(&self) -> PathBuf {
        self.0.join("demos")
    }

    /// For the moves of outside programs. It is not inside `demos`, so that no pattern for those takes these too.
    pub fn driven(&self) -> PathBuf {
        self.0.join("driven")
    }

    pub fn create(folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(|error| io_error("create this folder", folder, &error))
    }

    /// The files in a folder that have this extension, newest first.
    pub fn newest_first(folder: &Path, extension: &str) -> Vec<(SystemTime, PathBuf)> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let wanted =
            paths.filter(|path| path.is_file() && path.extension().is_some_and(|found| found == extension));
        let mut files: Vec<_> =
            wanted.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }
}

/// A file name, less its extension, that no other workbench will pick: the world, the time and a
/// random tag.
pub fn unique_stem(world: &str) -> String {
    let world: String =
        world.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(40).collect();
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace([':', '-', 'Z'], "");
    format!("{world}-{time}-{:06x}", fastrand::u32(..1 << 24))
}
