use std::ops::ControlFlow;

use super::bounds::best_clause;
use super::clause::Tally;
use super::*;
use crate::catalog::Registry;
use crate::catalog::table::Columns;
use crate::engine::{Place, Stream};

const MINDS: [&str; 3] = ["xcs", "sparse-rules", "decision-tree"];

fn source(text: &str) -> Source {
    Registry::default().source("t.csv", text.to_owned().into()).unwrap()
}

fn columns() -> Columns {
    Columns { target: "kind".into(), ..Columns::default() }
}

fn table(header: &str, rows: usize, mut row: impl FnMut(&mut Stream) -> String) -> Source {
    let mut stream = Simulation::world_stream(7);
    source(&(0..rows).fold(header.to_owned(), |text, _| text + "\n" + &row(&mut stream)))
}

fn study(source: &Source, mind: &str, settings: &[&str]) -> (Judgement, Model) {
    let settings = settings.iter().map(|text| Setting::parse(text, Place::Flag("--set".into())).unwrap());
    let options = Options { minds: vec![mind.into()], settings: settings.collect(), ..Options::default() };
    let study = Study::new(source, source.as_table(&columns()).unwrap(), &options).unwrap();
    let findings = study.run(Wanted::Both, &|_| ControlFlow::Continue(())).unwrap();
    (findings.judgement.unwrap(), findings.model.unwrap())
}

fn accuracy(source: &Source, mind: &str, settings: &[&str]) -> f64 {
    study(source, mind, settings).0.confusion.accuracy().unwrap()
}

#[test]
fn a_threshold_is_found_and_told_one_sidedly_in_the_tables_words() {
    let rows: String = (0..60)
        .map(|row| format!("{row},{},{}\n", row * 7 % 11, if row < 20 { "short" } else { "long" }))
        .collect();
    let (_, model) = study(&source(&format!("stem length,noise,kind\n{rows}")), "xcs", &[]);
    let rules: Vec<String> = model.rules.iter().map(ToString::to_string).collect();
    assert_eq!(
        rules,
        ["if stem length >= 19.5 then long: 40 rows, all right", "otherwise short: 20 rows, all right"]
    );
}

#[test]
fn every_mind_learns_from_numbers_categories_and_gaps_together() {
    let source = table("size,colour,weight,kind", 400, |stream| {
        let size = stream.unit();
        let colour = ["red", "blue", "green"][stream.below(3)];
        let weight = if stream.chance(0.2) { String::new() } else { stream.unit().to_string() };
        let kind = if weight.is_empty() {
            "lost"
        } else if size > 0.4 && colour != "blue" {
            "ripe"
        } else {
            "raw"
        };
        format!("{size},{colour},{weight},{kind}")
    });
    for mind in MINDS {
        let (judgement, model) = study(&source, mind, &[]);
        assert!(judgement.confusion.accuracy() > Some(0.97), "{mind}: {:?}", model.rules);
        assert_eq!(judgement.confusion.total(), 400.0);
        assert_eq!(model.rules.iter().map(|rule| rule.rows).sum::<u64>(), 400);
    }
}

#[test]
fn no_mind_beats_chance_on_held_out_noise() {
    let source =
        table("a,b,kind", 400, |stream| format!("{},{},{}", stream.unit(), stream.unit(), stream.below(2)));
    for mind in MINDS {
        assert!(accuracy(&source, mind, &[]) < 0.59, "{mind}");
    }
}

#[test]
fn it_takes_the_genetic_algorithm_to_find_two_columns_that_only_tell_together() {
    let source = table("a,b,c,d,e,f,g,h,i,j,k,l,kind", 1000, |stream| {
        let cells = [(); 12].map(|()| stream.below(100));
        format!("{},{}", cells.map(|cell| cell.to_string()).join(","), (cells[3] < 50) != (cells[8] < 50))
    });
    assert!(accuracy(&source, "xcs", &[]) > 0.97);
    assert!(accuracy(&source, "xcs", &["mind.evolution=none"]) < 0.85);
}

#[test]
fn the_best_bounds_are_those_that_brute_force_finds() {
    let mut stream = Simulation::world_stream(1);
    let value = |tally: Tally, bounds: usize| {
        (tally.right as f32 - 0.5 * bounds as f32 + 2.0) / (tally.rows as f32 + 4.0)
    };
    for _ in 0..200 {
        let cells: Vec<(usize, usize)> =
            (0..14).map(|row| (stream.below(8), if row < 2 { row } else { stream.below(2) })).collect();
        let rows: String = cells.iter().map(|(size, kind)| format!("{size},{kind}\n")).collect();
        let data = source(&format!("size,kind\n{rows}")).as_table(&columns()).unwrap();
        let training = data.everything().training;
        let role = data.role(&training);
        let sample = Sample::new(&data, &role, &training);
        let worth = |holds: &dyn Fn(usize) -> bool| {
            let mut tally = Tally::default();
            (0..14).filter(|&row| holds(row)).for_each(|row| tally.note(cells[row].1 == 1));
            let held = || (0..14).filter(|&row| holds(row)).map(|row| cells[row].0);
            let is_below = cells.iter().any(|cell| Some(cell.0) < held().min());
            let is_above = cells.iter().any(|cell| Some(cell.0) > held().max());
            if tally.right > 0 { value(tally, usize::from(is_below) + usize::from(is_above)) } else { 0.0 }
        };
        let ranges = (0..8).flat_map(|low| (low..8).map(move |high| low..=high));
        let best = ranges.map(|range| worth(&|row| range.contains(&cells[row].0))).fold(0.0, f32::max);
        let (clause, _) = best_clause(&sample, 0, 1, &sample.rows_of(&[]), value);
        assert_eq!(worth(&|row| sample.fits(clause.as_slice(), row)), best, "{cells:?}");
    }
}

#[test]
fn prediction_finds_columns_by_name_and_meets_new_categories_and_gaps() {
    let training = table("size,colour,kind", 200, |stream| {
        let (size, colour) = (stream.below(10), ["red", "blue", "green", "grey"][stream.below(4)]);
        format!("{size},{colour},{}", if size > 2 && colour != "blue" { "ripe" } else { "raw" })
    });
    let (_, model) = study(&training, "xcs", &[]);
    let model = source(&model.file("").unwrap()).as_model().unwrap().unwrap();
    let predicted =
        predict(&model, &source("note;colour;size\nx;red;900\n=1+1;blue;9\ny;pink;9\nz;red;-4\n")).unwrap();
    let answers: Vec<&str> = predicted.lines().map(|line| line.rsplit(',').next().unwrap()).collect();
    assert_eq!(answers, ["prediction", "ripe", "raw", "ripe", "raw"]);
    assert!(!predicted.contains("\n=1+1") && predicted.contains(",-4,"), "{predicted}");
    assert!(predict(&model, &source("colour,weight\nred,1\n")).unwrap_err().to_string().contains("`size`"));
}

#[test]
fn prediction_reads_numbers_and_categories_as_training_did() {
    let training = table("price;tag;kind", 200, |stream| {
        let (price, tag) = (1000 + stream.below(4000), ["yes", "no"][stream.below(2)]);
        format!("{}.{:03},50;{tag};{}", price / 1000, price % 1000, price > 2000 && tag == "no")
    });
    let predicted =
        predict(&study(&training, "xcs", &[]).1, &source("price;tag\n3.062;No\n3.062;YES\n1.200;no\n"))
            .unwrap();
    let answers: Vec<&str> = predicted.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()).collect();
    assert_eq!(answers, ["true", "false", "false"]);
}

#[test]
fn a_column_of_many_meaningless_categories_is_not_learned_by_heart() {
    let source = table("cabin,age,kind", 400, |stream| {
        let age = stream.below(80);
        format!("c{},{age},{}", stream.below(200), (age < 30) != stream.chance(0.15))
    });
    let (judgement, model) = study(&source, "xcs", &[]);
    assert!(judgement.confusion.accuracy() > Some(0.8) && model.rules.len() <= 4, "{:?}", model.rules);
}

#[test]
fn xcs_finds_the_one_telling_column_among_many() {
    let header: String = (0..150).map(|column| format!("g{column},")).collect();
    let source = table(&(header + "kind"), 150, |stream| {
        let cells = [(); 150].map(|()| stream.below(1000));
        format!("{},{}", cells.map(|cell| cell.to_string()).join(","), cells[77] < 500)
    });
    assert!(accuracy(&source, "xcs", &[]) > 0.9);
}
