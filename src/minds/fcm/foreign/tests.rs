use super::*;

fn read_with_warnings(text: &str) -> Result<(Map, String)> {
    let by_rows = || Layout::of_rows(text).unwrap_or(Layout::Adjacency);
    let layout = if text.starts_with(['<', '{']) { Layout::Modeler } else { by_rows() };
    let mut warnings = Vec::new();
    let map = layout.read(text, &mut warnings)?;
    Ok((map, warnings.iter().map(|warning| format!("{warning}\n")).collect()))
}

fn read(text: &str) -> Result<Map> {
    Ok(read_with_warnings(text)?.0)
}

const WANTED: [[f32; 2]; 2] = [[0.0, 0.62], [-1.0, 0.25]];

#[test]
fn every_form_of_table_reads_as_the_same_map() {
    for text in [
        ",rain,crop\nrain,0,0.62\ncrop,-1,0.25\n",
        ";rain;crop\r\nrain;;0,62\r\ncrop;−1;,25",
        "My map\n\nfrom\train\tcrop\tnote\nCrop \t-1\t.25\tyes\n\nrain\t\t+0.62\tno\n",
        "\"rain\",crop\nrain,0,M\n\"crop\n\",-1,L\n",
        "Workshop,,\nDate:,12/03/2024,\n\nFrom \\ To,rain,crop\nrain,,M\ncrop,-1,L\n\nNote: left early,,\n",
        "rain,crop\r0,\"0,62\"\r-H,L+\r",
        "# a remark, with a comma\n,,rain,crop,\n,rain,-,M\n,crop,h-,l,\n,,,,\n",
    ] {
        let map = read(text).unwrap();
        assert!(
            Layout::of_rows(text) == Some(Layout::Adjacency) && map.names().eq(["rain", "crop"]),
            "{text:?}"
        );
        assert_eq!(map.matrix(), WANTED, "{text:?}");
    }
    assert_eq!(read("0,0.62\n-1,0.25\n").unwrap().matrix(), WANTED);
    assert_eq!(read("[[ 0.    0.62]\n [-1.    0.25]]\n").unwrap().matrix(), WANTED);
    assert_eq!(read("0 6.2e-01\n-1 0.25\n").unwrap().matrix(), WANTED);
    assert_eq!(read(",source,target\nsource,0,0.62\ntarget,-1,0.25\n").unwrap().matrix(), WANTED);
    assert_eq!(read("Energy source,Side effect\n0,0.62\n-1,0.25\n").unwrap().matrix(), WANTED);
    assert_eq!(read(",cost,total\ncost,0,0.62\ntotal,-1,0.25\n").unwrap().matrix(), WANTED);
    assert_eq!(read("0,1,2\n0,0,1\n1,0,0\n1,1,0\n").unwrap().matrix()[2], [1.0, 1.0, 0.0]);
    assert_eq!(Layout::of_rows("4,3\nO,O,O,O\nO,.,F,O\n"), None);
}

#[test]
fn mistakes_in_a_table_are_named_and_placed() {
    for (text, message) in [
        (
            ",a,b\n\na,0,strong\nb,1,0\n",
            "3:3: a weight: expected a number, or H, M or L with a sign, found `strong`",
        ),
        ("b,a,\n1,0,a\n0,0,b\n", "2:3: the names of the rows must be in the first column"),
        (",a,b\na,0,NaN\nb,1,0\n", "2:3: a weight"),
        (",rain,crop\nrain,0,1\ncorp,1,0\n", "3:1: unknown heading for the row `corp`; did you mean `crop`?"),
        (",a,b\na,0,1\na,1,0\n", "3:1: `a` has a row already"),
        (",a,b,c\na,0,1,1\nb,1,0,0\n", "2:4: this weight is in a column, `c`, that has no row"),
        (",a,Total\na,1,1\nTotal,1,1\n", "3:1: this looks like a row of totals"),
        (",a,b\na,0,0,5\nb,1,0\n", "2:4: this weight is in a column"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

#[test]
fn both_kinds_of_modeler_file_give_the_map_and_its_scenario() {
    let xml = "<?xml version=\"1.0\"?><mentalmodeler><concepts>
        <concept><id>7</id><name><![CDATA[rain]]></name><relationships>
            <relationship><id>3</id><name>crop</name><influence>M+</influence></relationship></relationships></concept>
        <concept><id>3</id><name>crop</name><relationships>
            <relationship><id>7</id><influence>-1</influence></relationship>
            <relationship><id>3</id><influence>0.25</influence></relationship></relationships></concept>
        </concepts><scenarios><scenario><name>dry</name><concepts>
            <concept><id>7</id><influence>L-</influence></concept><concept><id>3</id><influence/></concept>
        </concepts></scenario></scenarios></mentalmodeler>";
    let json = r#"{"concepts": [{"id": "7", "name": "rain", "relationships": [{"id": 3, "influence": "M+"}]},
        {"id": "3", "name": "crop", "relationships": [{"id": "7", "influence": -1}, {"id": "3", "influence": "0.25"}]}],
        "scenarios": [{"name": "dry", "concepts": [{"id": "7", "influence": -0.25}, {"id": "3", "influence": 0}]}]}"#;
    for text in [xml, json] {
        let map = read(text).unwrap();
        assert_eq!(map.matrix(), WANTED);
        assert_eq!(map.file.scenarios[0].clamps, [("rain".to_owned(), -0.25)].into());
        assert_eq!(Map::read(&map.file.text().unwrap()).unwrap().file, map.file);
    }
    let (map, said) =
        read_with_warnings(&xml.replace("<id>3</id><name>crop</name><inf", "<id>4</id><inf")).unwrap();
    assert_eq!(said, "3:13: under `rain`: no concept has the id `4`, so this entry is left out\n");
    assert_eq!(map.matrix(), [[0.0, 0.0], WANTED[1]]);
}

#[test]
fn every_form_of_edge_list_reads_as_the_same_map() {
    for text in [
        "from,to,weight\nrain,crop,0.62\ncrop,rain,-1\ncrop,crop,0.25\n",
        "Links\nNote;Target concept;Source concept;Weight\nx;crop;rain;0,62\n;rain;crop;-H\n\n;crop;crop;L\n",
        ",source,target,weight\n0,rain,crop,0.62\n1,crop,rain,-1\n2,crop,crop,0.25\n",
        "de\tà\tpoids\nrain\tcrop\t0.62\ncrop\train\t-1\ncrop\tcrop\t0.25",
        "Group:,2\nfrom,to,weight,sign\nrain,crop,0.62,+\n# a remark\ncrop,rain,1,-\ncrop,crop,0.25,\n",
        "rain,crop,0.62\ncrop,rain,-\ncrop,crop,L\n",
        "rain,crop,0.62\ncrop,rain,-1\ncrop,crop,0.25\n",
        "# from networkx\nrain crop {'weight': 0.62}\ncrop rain {'kind': 2, 'weight': -1}\ncrop crop 0.25\n",
        "(rain, crop, 0.62)\n(crop, rain, -1)\n(crop, crop, 0.25)\n",
        "[('rain', 'crop', {'weight': 0.62}), [\"crop\", \"rain\", -1],\n ('crop', 'crop', 0.25)]",
    ] {
        assert_eq!(Layout::of_rows(text), Some(Layout::EdgeList), "{text:?}");
        let map = read(text).unwrap();
        assert!(map.names().eq(["rain", "crop"]), "{text:?}");
        assert_eq!(map.matrix(), WANTED, "{text:?}");
    }
    for numbered in ["from,to,weight\n7,9,0.62\n9,7,-1\n9,9,0.25\n", "7,9,0.62\n9,7,-1\n9,9,0.25\n7,7,0\n"] {
        assert_eq!(read(numbered).unwrap().matrix(), WANTED, "{numbered:?}");
    }
    let (map, said) = read_with_warnings("from,to\nrain,crop\nsun,\n").unwrap();
    assert_eq!((map.len(), map.matrix()[0][1], said.contains("each is 1")), (3, 1.0, true));
    assert!(read_with_warnings("7,9,0.62\n9,7,-1\n9,9,0.25\n").unwrap().1.contains("if its rows are links"));
}

#[test]
fn mistakes_in_an_edge_list_are_named_and_placed() {
    for (rows, message) in [
        ("a,b,1\na,b,2", "3:1: the link a>b is given twice"),
        ("a,b,0,5", "2:4: expected 3 cells; is there a decimal comma?"),
        ("a,b,", "2:3: this link has no weight"),
        (",b,1", "2:1: expected the name of a concept"),
        ("a,b,much", "2:3: a weight: expected a number"),
    ] {
        let error = read(&format!("from,to,weight\n{rows}\n")).unwrap_err().to_string();
        assert!(error.starts_with(message), "{rows:?}: {error}");
    }
    assert!(read("a,b,0.5x\nb,c,1\nc,a,1\n").unwrap_err().to_string().starts_with("1:3: a weight"));
    let said = read_with_warnings("Source,Target,Id\n# of fish,oak,1\nOak,# of fish,2\nThe end\n").unwrap().1;
    let wanted =
        ["the column `Id` as its weights", "4:1: `The end` is read as a concept", "`oak` and `Oak` are kept"];
    assert!(wanted.iter().all(|part| said.contains(part)), "{said}");
    assert!(
        read("From,To,Low,High\na,b,1,0\n").unwrap_err().to_string().contains("a column called `weight`")
    );
}

#[test]
fn blank_and_repeated_names_are_told_apart() {
    let json = r#"{"concepts": [
        {"id": "a", "name": "oak", "relationships": [{"id": "c", "influence": 0.5}, {"id": "c", "influence": 1}]},
        {"id": "b", "name": " ", "relationships": [{"id": "a", "influence": "undefined"}]},
        {"id": "c", "name": "oak", "relationships": [{"id": "b", "influence": -1}]}]}"#;
    for text in [json, ",oak,,oak\noak,0,0,0.5\n,0,0,0\noak,0,-1,0\n"] {
        let (map, said) = read_with_warnings(text).unwrap();
        assert!(
            map.names().eq(["oak", "concept 2", "oak (2)"]) && said.contains("`concept 2`, `oak (2)`"),
            "{said}"
        );
        assert_eq!(map.matrix(), [[0.0, 0.0, 0.5], [0.0; 3], [0.0, -1.0, 0.0]]);
    }
    let said = read_with_warnings(json).unwrap().1;
    assert!(said.contains("only the first counts") && said.contains("concept 2>oak has no weight"), "{said}");
}

#[test]
fn a_map_comes_back_whole_from_mental_modelers_form() {
    let json = r#"{"concepts": [
        {"id": "a", "name": "R&D <é>", "x": 5, "y": "7.5", "notes": "a\nb", "group": "2",
         "relationships": [{"id": "b", "influence": -0.35}]},
        {"id": "b", "name": "]]>", "x": 1, "y": 2}],
        "scenarios": [{"name": "more", "concepts": [{"id": "a", "influence": 1}]}]}"#;
    let map = read(json).unwrap();
    assert_eq!(map.file.concepts[0].card.as_ref().map(|card| (card.y, card.group)), Some((7.5, 2)));
    assert_eq!(read(&map.modeler_xml("it", "")).unwrap().file, map.file);
}

#[test]
fn a_name_stays_a_label_in_graphviz() {
    let map = read(",\"a\"\"];x\\\",b\n\"a\"\"];x\\\",0,-1\nb,0,0\n").unwrap();
    assert!(map.graphviz().contains(r#"c0 [label="a\"];x\\", style=solid];"#), "{}", map.graphviz());
    assert!(map.graphviz().contains("c0 -> c1 [label=\"-1\", arrowhead=tee];"));
}

#[test]
fn a_dense_map_is_written_by_columns_and_comes_back_whole() {
    let weight = |from: usize, to: usize| ((7 * from + 3 * to) % 11) as f32 / 10.0 - 0.5;
    let row = |from| (0..120).map(|to| weight(from, to).to_string()).collect::<Vec<_>>().join(",") + "\n";
    let map = read(&(0..120).map(row).collect::<String>()).unwrap();
    let text = map.file.text().unwrap();
    assert!(text.len() < 15 * map.links().len(), "{}", text.len());
    let again = Map::read(&text).unwrap();
    assert!(again.file == map.file && again.matrix()[5][2] == weight(5, 2));
    let error = Map::read(&text.replacen("weights: [", "weights: [1, ", 1)).unwrap_err().to_string();
    assert_eq!(error, "the `weights` into `c1` must be 120, one for each concept");
}
