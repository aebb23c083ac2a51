//! Editing and exporting the cognitive maps of the focus agent's mind.

use std::path::Path;

use super::super::timeline::Input;
use super::{Host, ViewerId};
use crate::catalog::MapForm;
use crate::catalog::fcm::{CurrentMaps, Map};
use crate::engine::{Error, Group, Result};
use crate::questions::{MapEdit, Reshaped};
use crate::store::{Content, Output};

const NO_MAP: &str = "this mind has no cognitive map that can be edited";

/// `FILE` for a mind's only map, and `FILE-MAP` for each of several.
fn file_for(wanted: &str, map: Option<&str>) -> String {
    let Some((map, (stem, extension))) = map.zip(wanted.rsplit_once('.')) else { return wanted.to_owned() };
    format!("{stem}-{}.{extension}", Path::new(map).file_stem().unwrap_or_default().display())
}

impl Host {
    /// The edited mind goes on the timeline whole, as one from a file does.
    pub(super) fn edit_map(&mut self, id: ViewerId, edit: MapEdit) -> Result<()> {
        let group = self.timeline.now().group(self.viewer(id).focus);
        let (mind, said) = group.mind.ask(&Reshaped(edit)).ok_or_else(|| Error::new(NO_MAP))??;
        let groups = vec![Group { mind, ..group.clone() }];
        self.edit(id, Input::Minds(groups), &said)
    }

    pub(super) fn current_maps(&self, id: ViewerId) -> Option<Result<Vec<(String, Map)>>> {
        let agent = self.viewer(id).focus;
        let group = self.timeline.now().group(agent);
        group.mind.ask(&CurrentMaps(group.first_member + agent.0 - group.agents.start))
    }

    pub(super) fn export_maps(&mut self, id: ViewerId, wanted: &str) -> Result<()> {
        let maps = self.current_maps(id).ok_or_else(|| Error::new(NO_MAP))??;
        let mut outputs: Vec<(Output, MapForm)> = Vec::new();
        for (name, _) in &maps {
            let file = file_for(wanted, (maps.len() > 1).then_some(name));
            let output = self.claim(&file, "ron", Content::ExportedMap)?;
            Error::unless(
                outputs.iter().all(|(earlier, _)| !output.is_at(earlier.path())),
                "this mind has several maps, so give a name that ends in .ron, .csv or .mmp",
            )?;
            outputs.push((output.clone(), MapForm::of(output.path())?));
        }
        for ((output, form), (name, map)) in outputs.iter().zip(&maps) {
            output.write(&form.text(map, name)?)?;
        }
        let paths: Vec<String> =
            outputs.iter().map(|(output, _)| output.path().display().to_string()).collect();
        let loss = outputs.iter().zip(&maps).find_map(|((_, form), (_, map))| form.loss(map));
        let subject = if maps.len() > 1 { "maps are" } else { "map is" };
        self.say(
            id,
            format!(
                "The {subject} in {}{}",
                paths.join(", "),
                loss.map_or(String::new(), |it| format!("; {it}"))
            ),
        );
        Ok(())
    }
}
