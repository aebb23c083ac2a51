//! The text of a user's file, which for a workbook is one of its sheets. `FILE#SHEET` names the sheet.

use std::path::{Path, PathBuf};

use crate::engine::{Error, Result};
use crate::store::{Workbook, WorkbookKind, read_bytes, text_of};

/// A path that names no file may be that of a workbook, a `#`, and a sheet.
pub fn split(path: &Path) -> (PathBuf, Option<String>) {
    let whole = path.to_str().filter(|_| !path.exists()).unwrap_or_default();
    let parts = whole.match_indices('#').map(|(at, _)| (Path::new(&whole[..at]), &whole[at + 1..]));
    let found = parts.into_iter().find(|(file, _)| file.is_file());
    found.map_or((path.to_owned(), None), |(file, sheet)| (file.to_owned(), Some(sheet.to_owned())))
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>> {
    let kind =
        WorkbookKind::of(bytes).ok_or_else(|| Error::new("this is no workbook, so it has no sheets"))?;
    Workbook::open(bytes, kind)
}

/// The first sheet that holds anything. It warns if a later one does too.
fn first_filled(workbook: &mut Workbook<'_>, path: &Path) -> Result<(String, String)> {
    let sheets = workbook.sheets();
    for (index, sheet) in sheets.iter().enumerate() {
        let text = workbook.csv(sheet)?;
        if text.is_empty() {
            continue;
        }
        if let Some(other) =
            sheets[index + 1..].iter().find(|it| workbook.csv(it).map_or(true, |text| !text.is_empty()))
        {
            let path = path.display();
            let said = format!(
                "the sheet `{sheet}` is read; its sheets are {}. `{path}#{other}` names another",
                sheets.join(", ")
            );
            log::warn!("{}", Error::new(said).in_file(path));
        }
        return Ok((text, sheet.clone()));
    }
    Err(Error::new("every sheet of this workbook is empty"))
}

/// The text, and the name of the sheet if it is one.
pub fn read(path: &Path) -> Result<(String, Option<String>)> {
    let (file, wanted) = split(path);
    let bytes = read_bytes(&file)?;
    if wanted.is_none() && WorkbookKind::of(&bytes).is_none() {
        return Ok((text_of(bytes, &file)?, None));
    }
    let sheet = open(&bytes).and_then(|mut workbook| match wanted {
        Some(wanted) => workbook.find(&wanted).and_then(|sheet| Ok((workbook.csv(&sheet)?, sheet))),
        None => first_filled(&mut workbook, &file),
    });
    sheet.map(|(text, sheet)| (text, Some(sheet))).map_err(|error| error.in_file(file.display()))
}

/// The name and the text of each sheet that holds anything. `None` unless the path is that of a workbook.
pub fn read_all(path: &Path) -> Result<Option<Vec<(String, String)>>> {
    let bytes = if path.is_file() { read_bytes(path)? } else { Vec::new() };
    if WorkbookKind::of(&bytes).is_none() {
        return Ok(None);
    }
    let read = |mut workbook: Workbook<'_>| -> Result<Vec<_>> {
        workbook.sheets().into_iter().map(|sheet| Ok((sheet.clone(), workbook.csv(&sheet)?))).collect()
    };
    let sheets = open(&bytes).and_then(read).map_err(|error| error.in_file(path.display()))?;
    Ok(Some(sheets.into_iter().filter(|(_, text)| !text.is_empty()).collect()))
}
