//! Other tools' files, through the binary: workbooks, scenarios, benchmarks, and files of the wrong kind.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cli::Folder;

const LINKS: &str = "from,to,weight\nrain,crop,0.5\ncrop,price,-1\n";
const TABLE: &str = ",rain,crop,price\nrain,,-0.25,\ncrop,,,-1\nprice,,,\n";

/// The last two concepts keep each other on the side that the first one pushes them to.
pub const MODELER: &str = r#"{"concepts": [
 {"id": "a", "name": "news", "relationships": [{"id": "b", "influence": "0.2"}]},
 {"id": "b", "name": "trust", "relationships": [{"id": "b", "influence": 0.1}, {"id": "c", "influence": 1}]},
 {"id": "c", "name": "trade", "x": 4, "y": 5}],
 "scenarios": [{"name": "Scenario", "concepts": [{"id": "a", "influence": 1}]},
 {"name": "Scenario", "concepts": [{"id": "a", "influence": -1}],
  "settings": {"squash": "hyperbolic tangent", "lambda": 2, "noiseThreshold": 0.1}}]}"#;

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        let method = if *name == "mimetype" {
            zip::CompressionMethod::Stored
        } else {
            zip::CompressionMethod::Deflated
        };
        archive.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The table starts at B2.
pub fn xlsx_sheet(csv: &str) -> String {
    let row = |(row, line): (u32, &str)| {
        let cell = |(column, text): (char, &str)| match text.parse::<f64>() {
            _ if text.is_empty() => String::new(),
            _ if text.starts_with('=') => format!("<c r=\"{column}{row}\"><f>{}</f></c>", &text[1..]),
            Ok(_) => format!("<c r=\"{column}{row}\"><v>{text}</v></c>"),
            Err(_) => format!("<c r=\"{column}{row}\" t=\"inlineStr\"><is><t>{text}</t></is></c>"),
        };
        format!("<row r=\"{row}\">{}</row>\n", ('B'..).zip(line.split(',')).map(cell).collect::<String>())
    };
    format!(
        "<worksheet><sheetData>\n{}</sheetData></worksheet>",
        (2..).zip(csv.lines()).map(row).collect::<String>()
    )
}

pub fn xlsx(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let each = |tag: &dyn Fn(usize, &str) -> String| {
        (1..).zip(sheets).map(|(id, it)| tag(id, it.0)).collect::<String>()
    };
    let listed = each(&|id, name| format!("<sheet name=\"{name}\" sheetId=\"{id}\" r:id=\"r{id}\"/>"));
    let book = format!("<workbook xmlns:r=\"{RELATIONS}\"><sheets>{listed}</sheets></workbook>");
    let relation = |id, kind, target: &str| {
        format!("<Relationship Id=\"r{id}\" Type=\"{RELATIONS}/{kind}\" Target=\"{target}\"/>")
    };
    let relations = each(&|id, _| relation(id, "worksheet", &format!("worksheets/{id}.xml")));
    let [relations, root] = [relations, relation(1, "officeDocument", "xl/workbook.xml")]
        .map(|inner| format!("<Relationships>{inner}</Relationships>"));
    let names: Vec<String> = (1..=sheets.len()).map(|id| format!("xl/worksheets/{id}.xml")).collect();
    let mut parts = vec![
        ("_rels/.rels", &*root),
        ("xl/workbook.xml", &*book),
        ("xl/_rels/workbook.xml.rels", &*relations),
    ];
    parts.extend(names.iter().zip(sheets).map(|(name, (_, sheet))| (name.as_str(), sheet.as_str())));
    zipped(&parts)
}

/// Each sheet ends in a million blank rows, as those of LibreOffice do.
pub fn ods_content(sheets: &[(&str, &str)]) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        _ if text.is_empty() => "<table:table-cell table:number-columns-repeated=\"1\"/>".to_owned(),
        Ok(_) => format!("<table:table-cell office:value-type=\"float\" office:value=\"{text}\"/>"),
        Err(_) => format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        ),
    };
    let row = |line: &str| {
        format!("<table:table-row>{}</table:table-row>\n", line.split(',').map(cell).collect::<String>())
    };
    let blank = "<table:table-row table:number-rows-repeated=\"1048000\">\
        <table:table-cell table:number-columns-repeated=\"1024\"/></table:table-row>";
    let table = |(name, csv): &(&str, &str)| {
        format!(
            "<table:table table:name=\"{name}\">\n{}{blank}</table:table>",
            csv.lines().map(row).collect::<String>()
        )
    };
    format!("<office:spreadsheet>{}</office:spreadsheet>", sheets.iter().map(table).collect::<String>())
}

pub fn ods(content: &str) -> Vec<u8> {
    let mimetype = "application/vnd.oasis.opendocument.spreadsheet";
    zipped(&[("mimetype", mimetype), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", content)])
}

fn folder(files: &[(&str, &[u8])]) -> Folder {
    let here = Folder::new();
    for (name, bytes) in files {
        fs::create_dir_all(here.path(name).parent().unwrap()).unwrap();
        fs::write(here.path(name), bytes).unwrap();
    }
    here
}

#[track_caller]
fn says(here: &Folder, line: &str, succeeds: bool, wanted: &str) {
    let (status, _, said) = here.call(line, &[]);
    assert!((status == 0) == succeeds && said.contains(wanted), "{line} gave {status}: {said}");
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| (number.as_f64().unwrap() * 1e4).round() / 1e4).collect()
}

#[test]
fn a_workbook_gives_the_sheet_that_is_asked_for() {
    let sheets = [("Blank", ""), ("Farm", LINKS), ("Lake", TABLE)];
    let excel = xlsx(&sheets.map(|(name, csv)| (name, xlsx_sheet(csv))));
    let here = folder(&[("book.xlsx", &excel), ("book.ods", &ods(&ods_content(&sheets)))]);
    for book in ["book.xlsx", "book.ods"] {
        for (choice, weight) in [
            ("", 0.5),
            (" --sheet lake", -0.25),
            (" --sheet 2", 0.5),
            ("#Lake", -0.25),
            (" --all-sheets", 0.125),
        ] {
            let weights = &here.json(&format!("fcm {book}{choice}"))["weights"];
            assert_eq!(
                *weights,
                json!([[0.0, weight, 0.0], [0.0, 0.0, -1.0], [0.0, 0.0, 0.0]]),
                "{book}{choice}"
            );
        }
        says(
            &here,
            &format!("fcm {book}"),
            true,
            "the sheet `Farm` is read; its sheets are Blank, Farm, Lake",
        );
        says(
            &here,
            &format!("fcm {book} --sheet Farms"),
            false,
            "unknown sheet `Farms`; did you mean `Farm`?",
        );
        assert_eq!(here.json(&format!("run {book}#Lake"))["world"], "book#Lake");
    }
}

#[test]
fn a_workshops_sheets_merge_with_a_file_once_their_names_agree() {
    let sheets = [
        ("Read me", "One sheet for each of 2 groups\nDrawn on 12 March in room 4"),
        ("Farm", LINKS),
        ("Lake", TABLE),
    ];
    let excel = xlsx(&sheets.map(|(name, csv)| (name, xlsx_sheet(csv))));
    let here = folder(&[("book.xlsx", &excel), ("town.csv", b"from,to,weight\nrainfall,crop,0.5\n")]);
    let line = "fcm book.xlsx --all-sheets --merge town.csv book.xlsx#Lake";
    for wanted in
        ["book.xlsx#Read me: this sheet holds no weights", "named twice", "add --rename \"rainfall=rain\""]
    {
        says(&here, line, true, wanted);
    }
    let merged = here.json(&format!("{line} --rename rainfall=rain"));
    assert_eq!(numbers(&merged["weights"][0]), [0.0, 0.25, 0.0]);
    assert_eq!(merged["merge"]["links"][0]["weights"], json!([0.5, -0.25, 0.5]));
}

#[test]
fn a_workbook_past_the_limits_or_with_no_values_is_refused() {
    let far = xlsx_sheet(LINKS)
        .replace("</sheetData>", "<row r=\"999999\"><c r=\"XFD999999\"><v>1</v></c></row></sheetData>");
    let repeated =
        ods_content(&[("a", LINKS)]).replace("repeated=\"1024\"", "repeated=\"90\" office:value=\"1\"");
    let content = ods_content(&[("a", LINKS)]);
    let mut boastful = xlsx(&[("a", xlsx_sheet(LINKS))]);
    let directory = boastful.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    boastful[directory + 27] = 0x7f;
    for (bytes, wanted) in [
        (xlsx(&[("a", far)]), "the limit of 5000000 cells"),
        (ods(&repeated), "the limit of 5000000 cells"),
        (
            ods(&content.replace("<text:p>rain", "<text:p><text:s text:c=\"999999999\"/>")),
            "the limit of 256 MiB",
        ),
        (xlsx(&[("a", xlsx_sheet(LINKS).replace("C3", "C4294967299"))]), "a cell that no sheet has"),
        (xlsx(&[("a", xlsx_sheet(LINKS).replace(" t=", " r="))]), "the workbook is damaged"),
        (boastful, "the limit of 256 MiB"),
        (ods(content.split_once("</table:table>").unwrap().0), "cut short"),
        (xlsx(&[("a", xlsx_sheet(&LINKS.replace("0.5", "=1/2")))]), "book:3:4: a weight: expected a number"),
    ] {
        says(&folder(&[("book", &bytes)]), "fcm ./book", false, wanted);
    }
}

#[test]
fn a_mental_modeler_scenario_has_its_own_number_settings_and_timing() {
    let here = folder(&[("m.mmp", MODELER.as_bytes())]);
    says(&here, "fcm m.mmp --scenario Scenario", false, "give one's number: 1, 2");
    // The clamp misses the start, so trust gets tanh(2 x 0.2) first. Its link to itself is under the threshold.
    let states = &here.json("fcm m.mmp --scenario 2")["states"];
    assert_eq!(
        [0, 1, 2].map(|step| numbers(&states[step])),
        [[1.0; 3], [-1.0, 0.3799, 0.964], [-1.0, -0.3799, 0.641]]
    );
    assert_eq!(numbers(&here.json("fcm m.mmp --clamp news=-1")["states"][0]), [-1.0, 1.0, 1.0]);
    here.out("fcm m.mmp --save m.ron");
    assert_eq!(here.json("fcm m.ron --scenario 2")["states"], *states);
    says(&here, "fcm m.ron --save m.mmp", false, "left alone");
    says(&here, "fcm m.ron --save m.csv", true, "only a .ron file keeps its scenarios");
}

#[test]
fn a_sweep_over_a_map_has_its_concepts_as_columns() {
    let here = folder(&[("m.csv", LINKS.as_bytes())]);
    here.out("sweep m.csv --vary mind.clamp.rain=0,1 --vary mind.steepness=1,2 --seeds 1 --out s");
    let csv = here.out("report s --csv");
    assert!(
        csv.starts_with("mind.clamp.rain,mind.steepness,seed,rain,crop,price\n0,1,0,0,0.5,0.3775"),
        "{csv}"
    );
    // 1 / (1 + e^-1), and 1 / (1 + e^(2 x 0.7311))
    let text = here.out("report s --svg f.svg");
    assert!(fs::read_to_string(here.path("f.svg")).unwrap().contains("activation at the end"));
    assert!(
        text.lines().any(|line| line.split_whitespace().eq(["1", "2", "1.0000", "0.7311", "0.1881"])),
        "{text}"
    );
}

#[test]
fn every_study_and_plot_has_json_and_a_figure_that_holds_names_as_text() {
    let links = LINKS.replace("rain", "<rain&>");
    let rows: String = (0..12).map(|year| format!("0.{year},0.5,0.{}\n", year % 7)).collect();
    let data = format!("<rain&>,crop,price\n{rows}");
    let pump = include_bytes!("../../examples/pump.fcl");
    let here = folder(&[
        ("a.csv", links.as_bytes()),
        ("b.csv", TABLE.as_bytes()),
        ("d.csv", data.as_bytes()),
        ("p", pump),
    ]);
    for (line, field, drawn) in [
        ("fcm a.csv --clamp crop=0", "baseline", "<rain&>"),
        ("fcm a.csv --structure", "hierarchy", "<rain&>"),
        ("fcm a.csv --merge b.csv", "merge", "<rain&> > crop"),
        ("fcm a.csv --sensitivity --on price", "links", "<rain&> > crop"),
        ("fcm a.csv --clamp crop=0 --uncertainty 0.1", "draws", "price"),
        ("fcm a.csv --fit d.csv", "fit", "as drawn"),
        ("fuzzy ./p --plot", "values", "No rule fires where it is blank."),
        ("fuzzy ./p --over level rain=9", "values", "With rain=9."),
    ] {
        assert!(
            !here.out(line).is_empty() && !here.json(&format!("{line} --svg f.svg"))[field].is_null(),
            "{line}"
        );
        let svg = fs::read_to_string(here.path("f.svg")).unwrap();
        let figure = roxmltree::Document::parse(&svg).unwrap();
        assert!(
            figure.descendants().any(|node| node.text().is_some_and(|text| text.trim() == drawn)),
            "{line}"
        );
    }
    let curve = here.json("fuzzy ./p --over level rain=9");
    assert!(curve["values"][0][50].is_null() && curve["x"]["places"][200] == 4.0);
    assert_eq!(curve["values"][0][200], here.json("fuzzy ./p level=4 rain=9")["values"]["flow"]);
    says(&here, "fuzzy ./p", true, "no rule gives `flow` a value for");
    says(&here, "fuzzy ./p level=0 rain=0", true, "these are the numbers of fuzzylite 6");
}

#[test]
fn a_scenario_finds_its_map_in_the_benchmarks_tree_and_skips_what_is_impossible() {
    let map = b"type octile\nheight 3\nwidth 4\nmap\n..@.\nWWWW\nWWWW\n";
    let problems = [[0, 0, 3, 1], [0, 0, 7, 0], [0, 2, 7, 5], [4, 0, 0, 0], [0, 0, 0, 2]];
    let scenario = |name: &str| {
        let line =
            |[x, y, goal_x, goal_y]: [u8; 4]| format!("0\t{name}\t8\t6\t{x}\t{y}\t{goal_x}\t{goal_y}\t1\n");
        format!("version 1\n{}", problems.map(line).concat())
    };
    for (scenario_at, name, map_at) in [
        ("scenarios/set/a.scen", "maps/set/a.map", "maps/set/a.map"),
        ("scenarios/set/a.scen", "a.map", "maps/set/a.map"),
        ("set-scen/a.scen", "maps\\set\\a.map", "set-map/a.map"),
        ("scen-even/a.scen", "my a.map", "my a.map"),
    ] {
        let here = folder(&[(scenario_at, scenario(name).as_bytes()), (map_at, map)]);
        let (_, world, said) = here.call(&format!("show {scenario_at} --source"), &[]);
        assert!(
            world.contains("\"....@@..\"")
                && world.contains("(0, 0, 3, 1),\n            (0, 2, 7, 5),\n        ]"),
            "{world}{said}"
        );
        let skipped = [":3:1: no way leads", ":5:1: the place 4:0 is not a free tile", ":6:1: no way leads"];
        assert!(skipped.iter().all(|line| said.contains(line)), "{said}");
    }
    let here = folder(&[
        ("a.scen", scenario("a.map").as_bytes()),
        ("a.map", map),
        ("b.scen", scenario("b.map").as_bytes()),
    ]);
    assert_eq!(here.json("run a.scen --episodes 2 --trace t")["metrics"]["reached"], 1);
    let is_afloat = |decision: &Value| decision["pos"][1].as_f64().unwrap() >= 2.0;
    assert!(here.decisions("t").iter().all(|decision| is_afloat(decision) == (decision["episode"] == 1)));
    says(&here, "run b.scen", false, "b.scen:2:1: its map `b.map` is not beside it");
}

#[test]
fn a_weighted_map_is_open_ground_and_a_stray_letter_is_a_mistake() {
    let map = |rows: &str| format!("type octile\nheight 2\nwidth 8\nmap\n{rows}");
    let here =
        folder(&[("a", map("AABB@CCD\nAAAAAADD").as_bytes()), ("b", map("....@..X\n........").as_bytes())]);
    says(&here, "show ./a", true, "the walker knows no costs: `ABCD`");
    assert!(here.out("show ./a --source").contains("\"....@...\""));
    says(&here, "show ./b", false, "b:5:8: a tile: expected");
}

#[test]
fn a_file_of_the_wrong_kind_is_named_by_every_command() {
    let files: [(&[u8], &str, &[&str]); 17] = [
        (include_bytes!("../../examples/heater.fis"), "a fuzzy rule base in MATLAB's FIS", &["fuzzy"]),
        (b"// Made by hand.\nFUNCTION_BLOCK a\n", "a fuzzy rule base in FCL", &["fuzzy"]),
        (MODELER.as_bytes(), "a Mental Modeler map", &["fcm", "run"]),
        (b"%%%%\n%P.%\n%%%%\n", "a Pacman board", &["run"]),
        (b"version 1\n0\ta.map\t1\t1\t0\t0\t0\t0\t1\n", "a Moving AI scenario", &["run"]),
        (
            b"size,colour,kind\n1,red,a\n2,red,b\n3,blue,a\n4,red,a\n5,blue,b\n6,red,a\n",
            "a table of 6 rows",
            &["classify"],
        ),
        (
            b"<?xml version=\"1.0\"?>\n<!-- a -->\n<graphml><graph/></graphml>",
            "a graph in GraphML; save its links",
            &[],
        ),
        (b"<!DOCTYPE html>\n<html><body>404</body></html>", "a web page", &[]),
        (b"// a\ndigraph {\n a -> b [weight=1, w=2];\n}\n", "a graph in Graphviz's DOT", &[]),
        (b"{\"nodes\": [], \"links\": []}", "a graph as JSON", &[]),
        (b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n", "a Matrix Market file", &[]),
        (b"%%%%\n@relation a\n@attribute x real\n@data\n1,2\n3,4\n", "a Weka table", &[]),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
            "a Git LFS pointer; fetch",
            &[],
        ),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0\0\0", "an Excel 97 workbook", &[]),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\x03", "an archive (.gz); unpack it", &[]),
        (b"Dear all\nThe minutes follow.\n", "text in no form that animat knows", &["classify"]),
        (b"\n", "an empty file", &[]),
    ];
    for (bytes, name, readers) in files {
        let here = folder(&[("it", bytes)]);
        for line in [
            "run ./it",
            "fcm ./it",
            "fuzzy ./it",
            "classify ./it --target z",
            "compare it it",
            "learn maze4 it --save s",
        ] {
            if !readers.iter().any(|reader| line.starts_with(reader)) {
                says(&here, line, false, &format!(", found {name}"));
            }
        }
    }
}
