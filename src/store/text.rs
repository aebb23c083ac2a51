//! Reads a file as text, whatever a person's editor made of it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Foreign, Format, io_error};
use crate::engine::{Error, Result};

const MOST_BYTES: u64 = 256 << 20;
/// Enough to hold the format of any file that we write.
const HEAD_BYTES: u64 = 4096;
/// Tells the detector to take a few stray bytes for Western European, as most Windows files are.
const WESTERN_DOMAIN: &[u8] = b"fr";

pub fn read_text(path: &Path) -> Result<String> {
    text_of(read_bytes(path)?, path)
}

/// Files that we write ourselves may be of any size; others are refused past the limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| io_error("read it", path, &error);
    let too_large = || Error::new("the file is larger than the limit of 256 MiB").in_file(path.display());
    let mut file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(failed)?;
    let ours = matches!(
        Format::named_in(&String::from_utf8_lossy(&bytes)),
        Some(Format::Save | Format::Trace | Format::Replay)
    );
    let limit = if ours { u64::MAX } else { MOST_BYTES };
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device has no length to check beforehand.
    file.take(limit).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// An encoding that had to be guessed is logged as a warning.
pub fn text_of(bytes: Vec<u8>, path: &Path) -> Result<String> {
    let (text, warning) = decode(bytes).map_err(|error| error.in_file(path.display()))?;
    if let Some(warning) = warning {
        log::warn!("{}", warning.in_file(path.display()));
    }
    Ok(text)
}

/// The start of a file, roughly decoded.
pub fn read_head(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(UTF_8.decode(&bytes).0.into_owned())
}

/// Whether it is a device or a pipe.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// For callers that must not wait, as opening a pipe can for ever.
pub fn refuse_streams(path: &Path) -> Result<()> {
    if is_stream(path) {
        Err(Error::new("expected a file, found a pipe or a device").in_file(path.display()))
    } else {
        Ok(())
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // The detector knows no UTF-16, and files that hold it with no byte-order mark must go on opening.
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        // The detector would say the same, but takes seconds over a large save.
        _ if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
        }
    }
}

/// The text, and a warning if it may not be what its author wrote.
fn decode(bytes: Vec<u8>) -> Result<(String, Option<Error>)> {
    let (text, encoding, is_damaged) = encoding_of(&bytes).decode(&bytes);
    if text.contains('\0') {
        return Err(Error::new(format!("expected text, found {}", Foreign::of_bytes(&bytes))));
    } else if matches!(text, Cow::Borrowed(text) if text.len() == bytes.len()) && encoding == UTF_8 {
        // A large file is not held twice.
        return Ok((String::from_utf8(bytes).map_err(Error::new)?, None));
    }
    let name = encoding.name();
    let warning = if is_damaged {
        Some(format!("some bytes are not {name}, and are read as U+FFFD"))
    } else if encoding == UTF_8 || Encoding::for_bom(&bytes).is_some() {
        None
    } else {
        let valid = &bytes[..Encoding::utf8_valid_up_to(&bytes)];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        let subject = if valid.len() < bytes.len() { format!("line {line}") } else { "it".to_owned() };
        Some(format!("{subject} is not UTF-8, so the file is read as {name}, which is a guess"))
    };
    Ok((text.into_owned(), warning.map(Error::new)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn warning(bytes: &[u8]) -> Option<String> {
        decode(bytes.into()).unwrap().1.map(|warning| warning.to_string())
    }

    #[test]
    fn common_encodings_give_the_same_text() {
        let certain: [&[u8]; 3] = [b"O.\xc3\xa9", b"\xef\xbb\xbfO.\xc3\xa9", b"\xff\xfeO\0.\0\xe9\0"];
        let guessed: [&[u8]; 3] = [b"O\0.\0\xe9\0", b"\0O\0.\0\xe9", b"O.\xe9"];
        for bytes in certain.into_iter().chain(guessed) {
            assert_eq!(decode(bytes.into()).unwrap().0, "O.é", "{bytes:?}");
            assert_eq!(warning(bytes).is_some(), guessed.contains(&bytes), "{bytes:?}");
        }
        assert!(decode(b"\x89PNG\0\0".into()).is_err());
    }

    #[test]
    fn windows_files_are_read_in_their_own_code_page() {
        let western =
            ["Forêt,Pêche", "Año,Niño", "£,€", "Größe", "Farmer’s", "naïve", "25°", "Ørred,Å", "São"];
        let others = [
            ("Качество воды,Рыболовство,Загрязнение", encoding_rs::WINDOWS_1251),
            ("湖の水質,漁業の収入,汚染", encoding_rs::SHIFT_JIS),
        ];
        for (text, encoding) in
            western.map(|text| (text, encoding_rs::WINDOWS_1252)).into_iter().chain(others)
        {
            let line = format!(",{text}\n");
            assert_eq!(decode(encoding.encode(&line).0.into()).unwrap().0, line);
        }
    }

    #[test]
    fn a_stray_byte_is_never_passed_over_in_silence() {
        let said = warning(b"For\xc3\xaat\nFarmer\x92s\n").unwrap();
        assert_eq!(said, "line 2 is not UTF-8, so the file is read as windows-1252, which is a guess");
        assert!(warning(b"\xef\xbb\xbfFarmer\x92s").unwrap().contains("not UTF-8"));
    }
}
