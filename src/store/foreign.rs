//! Formats that animat does not read: what each is called, and what its owner can do.

use std::fmt::{self, Display};

use infer::MatcherType;

const AS_LINKS: &str = "save its links as CSV, in the columns from, to and weight";
const AS_CSV: &str = "save its table as CSV";
const AS_XLSX: &str = "save it as .xlsx, .ods or CSV, with no password";
const AS_TEXT: &str = "save what it holds as plain text";
const AS_TILES: &str = "write its tiles as rows of letters; `animat new grid FILE` shows how";
const SEE_FORMATS: &str = "docs/reference/formats.md lists the files that animat reads";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Foreign {
    name: String,
    advice: &'static str,
}

/// A sign of a format, what the format is called, and the advice.
type Entry = (&'static str, &'static str, &'static str);

/// By the name of the root.
const XML: [Entry; 10] = [
    ("graphml", "a graph in GraphML", AS_LINKS),
    ("gexf", "a graph in GEXF", AS_LINKS),
    ("cmap", "a CmapTools concept map", AS_LINKS),
    ("mxfile", "a draw.io diagram", AS_LINKS),
    ("xmile", "a system dynamics model in XMILE", AS_LINKS),
    ("svg", "an SVG picture", "give the file that it was drawn from"),
    ("html", "a web page", "if it came from a download, fetch the raw file instead"),
    ("workbook", "an Excel 2003 XML workbook", AS_XLSX),
    ("map", "a Tiled or FreeMind map", SEE_FORMATS),
    ("fuzzysystem", "a rule base in FML", "export it as FCL or FIS"),
];

/// By how the first line starts, in lower case.
const OPENINGS: [Entry; 11] = [
    ("version https://git-lfs", "a Git LFS pointer", "fetch the file itself with `git lfs pull`"),
    ("%%matrixmarket", "a Matrix Market file", AS_LINKS),
    ("*vertices", "a Pajek network", AS_LINKS),
    ("*network", "a Pajek network", AS_LINKS),
    ("dl n", "a UCINET network", AS_LINKS),
    ("{utf-8}", "a Vensim model", AS_LINKS),
    ("{\\rtf", "a rich text document", AS_TEXT),
    ("%pdf-", "a PDF document", AS_TEXT),
    ("#!/", "a script", "to run it as an agent or a world, name it with --driver or --env"),
    ("%yaml", "YAML", SEE_FORMATS),
    ("404: not found", "a failed download", "fetch the file again"),
];

/// By how any line near the top starts.
const LINES: [Entry; 6] = [
    ("@relation ", "a Weka table in ARFF", AS_CSV),
    ("digraph ", "a graph in Graphviz's DOT", AS_LINKS),
    ("strict digraph ", "a graph in Graphviz's DOT", AS_LINKS),
    ("graph {", "a graph in Graphviz's DOT", AS_LINKS),
    ("graph [", "a graph in GML", AS_LINKS),
    ("def ", "a program", "to run it as an agent or a world, name it with --driver or --env"),
];

/// By the first bytes, for those that `infer` does not know.
const MAGIC: [(&[u8], &str, &str); 7] = [
    (b"\xd0\xcf\x11\xe0", "an Excel 97 workbook, another old Office file, or one with a password", AS_XLSX),
    (
        b"MATLAB 5.0 MAT",
        "a MATLAB data file",
        "write a rule base with writeFIS, or a matrix with writematrix",
    ),
    (b"\x93NUMPY", "a NumPy array", AS_CSV),
    (b"PAR1", "a Parquet table", AS_CSV),
    (b"\x89HDF", "an HDF5 file", AS_CSV),
    (b"\x80\x04\x95", "a Python pickle", "animat never unpickles; save what it holds as CSV"),
    (b"\x80\x05\x95", "a Python pickle", "animat never unpickles; save what it holds as CSV"),
];

/// The name of the first element, without its namespace.
pub fn xml_root(text: &str) -> Option<String> {
    let tags = text.trim_start().strip_prefix('<')?.split('<');
    let mut names = tags.filter_map(|tag| tag.split([' ', '>', '/', '\n', '\r', '\t']).next());
    let name = names.find(|name| name.starts_with(char::is_alphabetic))?;
    name.rsplit(':').next().map(str::to_lowercase)
}

impl Foreign {
    fn new(name: impl Into<String>, advice: &'static str) -> Self {
        Self { name: name.into(), advice }
    }

    fn among(entries: &[Entry], fits: impl Fn(&str) -> bool) -> Option<Self> {
        entries.iter().find(|(sign, ..)| fits(sign)).map(|&(_, name, advice)| Self::new(name, advice))
    }

    /// Bytes that are no text.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        if let Some(&(_, name, advice)) = MAGIC.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
            return Self::new(name, advice);
        }
        let Some(known) = infer::get(bytes) else { return Self::new("binary data", SEE_FORMATS) };
        let extension = known.extension();
        match (known.matcher_type(), extension) {
            (_, "xlsx" | "ods") => {
                Self::new("a workbook", "this needs text; if it will not open, save it again")
            }
            (_, "pdf") => Self::new("a PDF document", AS_TEXT),
            (_, "sqlite") => Self::new("an SQLite database", AS_CSV),
            (_, "zip") => {
                Self::new("a zip archive, or a workbook that is cut short", "unpack it, or copy it again")
            }
            (MatcherType::Archive, _) => Self::new(format!("an archive (.{extension})"), "unpack it first"),
            (MatcherType::Image, _) => {
                Self::new(format!("a picture (.{extension})"), "type out what it shows, as text")
            }
            (MatcherType::Doc, _) => Self::new(format!("a document (.{extension})"), AS_TEXT),
            _ => Self::new(format!("binary data (.{extension})"), SEE_FORMATS),
        }
    }

    /// Text that no reader of ours has claimed, by its first lines.
    pub fn of_text(text: &str) -> Option<Self> {
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty()).take(200);
        let starts: Vec<String> =
            lines().map(|line| line.chars().take(30).collect::<String>().to_lowercase()).collect();
        let first = starts.first()?;
        let has = |word: &str| text.contains(word);
        let xml = || {
            let root = xml_root(text)?;
            Self::among(&XML, |sign| sign == root).or(Some(Self::new("XML of another program", SEE_FORMATS)))
        };
        let json = || match first.trim_start_matches(['[', ' ']).starts_with('{')
            || first == "[" && has("{\n")
        {
            true if has("\"nbformat\"") => Some(Self::new("a Jupyter notebook", SEE_FORMATS)),
            true if has("\"nodes\"") || has("\"elements\"") => Some(Self::new("a graph as JSON", AS_LINKS)),
            true if has("\"tilesets\"") => Some(Self::new("a Tiled map", AS_TILES)),
            true => Some(Self::new("JSON that is neither animat's nor Mental Modeler's", SEE_FORMATS)),
            false => None,
        };
        // A row of a table may start with such a word too.
        let is_no_row =
            |line: &str| !line.contains([',', '\t', '|']) && !line.trim_end_matches(';').contains(';');
        let by_line = |sign: &str| {
            lines()
                .zip(&starts)
                .any(|(line, start)| start.starts_with(sign) && (is_no_row(line) || line.contains('{')))
        };
        Self::among(&OPENINGS, |sign| first.starts_with(sign))
            .or_else(xml)
            .or_else(json)
            .or_else(|| Self::among(&LINES, by_line))
    }
}

impl Display for Foreign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.name, self.advice)
    }
}
