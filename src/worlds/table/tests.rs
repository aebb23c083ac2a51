use super::cell::Decimal;
use super::*;
use crate::engine::{Reading, Scale, SenseKind, Simulation};

const CLEAN: &str = "size,colour,kind\n1.5,red,a\n1200,,b\n,blue,a\n-3,red,b\n";

fn columns() -> Columns {
    Columns { target: "kind".into(), ..Columns::default() }
}

fn read(text: &str) -> Data {
    Data::read(text, &columns()).unwrap().0
}

fn refusal(text: &str) -> String {
    Data::read(text, &columns()).err().unwrap().in_file("t.csv").to_string()
}

fn contents(data: &Data) -> (Vec<Vec<Reading>>, String) {
    let rows = (0..data.rows()).map(|row| data.readings(row).collect()).collect();
    (rows, format!("{:?}", (&data.columns, &data.classes, &data.labels)))
}

#[test]
fn a_table_has_numbers_categories_and_gaps() {
    use Reading::{Absent, Number, Symbol};
    let data = read(CLEAN);
    let rows =
        [[Number(1.5), Symbol(1)], [Number(1200.0), Absent], [Absent, Symbol(0)], [Number(-3.0), Symbol(1)]];
    assert_eq!(contents(&data).0, rows);
    assert_eq!((data.labels, data.lines), (vec![0, 1, 0, 1], vec![2, 3, 4, 5]));
}

#[test]
fn a_table_as_people_save_it_reads_as_the_clean_one() {
    for text in [
        "size;colour;kind\r\n1,5;red;a\r\n1.200;;b\r\n;blue;a\r\n-3;red;b\r\n;;\r\n",
        "size\tcolour\tkind\r1.5\tred\ta\r1200\tNA\tb\r?\tblue\ta\r−3\tred\tb",
        "Survey, 2024\n\n\"size\", \"colour\", \"kind\"\n$1.50, red, a\n\"1,200\", n/a, b\n-, blue, a\n# checked\n-3, red, b\n",
        ",size,colour,kind,\n0,1.5,red,a,\n1,1.2e3,,b,\n,size,colour,kind,\n2,NaN,blue,a,\n3,-3,red,b,\n4,7,red,,\n",
    ] {
        assert_eq!(contents(&read(text)), contents(&read(CLEAN)), "{text}");
    }
}

#[test]
fn thousands_must_come_in_threes() {
    let read = |cell| [Decimal::Point, Decimal::Comma].map(|decimal| decimal.read(cell));
    assert_eq!(read("1,234"), [Some(1234.0), Some(1.234)]);
    assert_eq!(read("1,23"), [None, Some(1.23)]);
    assert_eq!(read("1 234,5 €"), [None, Some(1234.5)]);
    assert_eq!(read("inf"), [None, None]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let typo = refusal("size,kind\n1,a\n2,b\n3,a\n4o,b\n5,a\n6,a\n");
    assert!(typo.starts_with("t.csv:5:") && typo.contains("`4o`") && typo.contains("--categories"), "{typo}");
    assert!(refusal("size,kind\n1,a\n\n2,b,c\n").starts_with("t.csv:4:1: expected 2 cells"));
    assert!(refusal("size,knid\n1,a\n").contains("`knid`"));
    assert!(refusal("size,size,kind\n1,2,a\n").contains("two columns"));
    assert!(refusal("size,kind\n1,a\n2,a\n").contains("the same value"));
    let measured: String = (0..200).map(|row| format!("1,{row}.5\n")).collect();
    assert!(refusal(&format!("size,kind\n{measured}")).contains("classes, not measurements"));
}

#[test]
fn a_column_that_only_names_the_rows_is_left_out_with_a_warning() {
    let (data, warnings) = Data::read("id,size,kind\n1,5,a\n2,6,b\n", &columns()).unwrap();
    assert_eq!(data.columns.len(), 1);
    assert!(warnings[0].to_string().contains("`id` is left out"));
}

#[test]
fn look_alike_categories_and_amounts_with_units_get_a_warning() {
    let rows: String =
        (0..40).map(|row| format!("{} ml,{}\n", row / 2, ["yes", "no", "Yes."][row % 3])).collect();
    let (_, warnings) = Data::read(&format!("water,kind\n{rows}"), &columns()).unwrap();
    assert!(warnings[0].to_string().contains("20 categories, since `0 ml` is no plain number"));
    assert!(warnings[1].to_string().contains("`Yes.` and `yes`"));
}

#[test]
fn row_numbers_long_numbers_and_stray_quotes_get_a_warning() {
    let note = |row| ["5", "\"5", "5", "5\""].get(row).unwrap_or(&"x");
    let rows: String = (0..30).map(|row| format!("{row},{},{}\n", 20_200_401 + row, row % 2)).collect();
    let quoted: String = (0..30).map(|row| format!("{},{}\n", note(row), row % 2)).collect();
    for (text, wanted) in [
        (format!("sample,day,kind\n{rows}"), &["`sample` counts the rows", "`20200401` are rounded"][..]),
        (format!("note,kind\n{quoted}"), &["is a quote left open?"]),
    ] {
        let warnings = Data::read(&text, &columns()).unwrap().1;
        assert!(
            warnings.len() == wanted.len()
                && warnings.iter().zip(wanted).all(|(it, words)| it.to_string().contains(words)),
            "{warnings:?}"
        );
    }
}

/// Sizes from 0, of which every fifth is of the class `rare`.
fn counting(rows: usize) -> Data {
    let rows: String =
        (0..rows).map(|row| format!("{row},{}\n", if row % 5 == 0 { "rare" } else { "usual" })).collect();
    read(&format!("size,kind\n{rows}"))
}

#[test]
fn folds_are_stratified_and_hold_each_row_out_once() {
    let data = counting(100);
    let mut held_out = Vec::new();
    for split in (0..4).map(|fold| data.split(4, fold, &mut Simulation::world_stream(0))) {
        assert_eq!(split.held_out.iter().filter(|&&row| row % 5 == 0).count(), 5);
        assert!(split.training.len() == 75 && split.training.iter().all(|row| !split.held_out.contains(row)));
        held_out.extend(split.held_out);
    }
    held_out.sort_unstable();
    assert_eq!(held_out, data.everything().training);
}

#[test]
fn ranges_and_thresholds_come_from_the_training_rows_alone() {
    let role = counting(100).role(&[10, 20, 40]);
    assert_eq!(role.senses[0].kind, SenseKind::Number { low: 10.0, high: 40.0 });
    assert_eq!(role.senses[0].scale, Scale::Ranked(vec![15.0, 30.0].try_into().unwrap()));
}

#[test]
fn the_measures_of_a_confusion_matrix_are_as_worked_by_hand() {
    let confusion = Confusion(vec![vec![8, 0, 0], vec![1, 1, 0], vec![0, 0, 0]]);
    let measures =
        [confusion.accuracy(), confusion.balanced_accuracy(), confusion.baseline(), confusion.recall(2)];
    assert_eq!(measures, [Some(0.9), Some(0.75), Some(0.8), None]);
}
