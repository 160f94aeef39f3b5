//! Which rows the folds and the holdout take.

use super::problem;
use crate::dataset::{Dataset, Labels};
use crate::trees::loss::Loss;
use crate::trees::problem::{Holdout, Problem};
use crate::trees::validate::folds::{Fold, as_asked, for_problem};

/// Each row's weight is a little above 1, and tells its number in any subset.
const WEIGHT_STEP: f64 = 1.0 / (1 << 20) as f64;

fn labels(rows: usize, target: impl Fn(usize) -> usize) -> Labels {
    Labels {
        target: (0..rows).map(|row| target(row) as f64).collect(),
        weights: Some((0..rows).map(|row| 1.0 + row as f64 * WEIGHT_STEP).collect()),
        groups: None,
    }
}

fn rows_of(data: &Dataset) -> Vec<usize> {
    (0..data.rows()).map(|row| ((data.labels.weight(row) - 1.0) / WEIGHT_STEP) as usize).collect()
}

/// The held-out rows, after checking that the fold trains on exactly the others.
fn held_out(problem: &Problem, fold: &Fold) -> Vec<usize> {
    let held = rows_of(fold.validation.as_ref().unwrap());
    let others = (0..problem.data.rows()).filter(|row| held.binary_search(row).is_err());
    assert!(others.eq(rows_of(&fold.train)));
    held
}

fn held_out_by_fold(problem: &Problem) -> Vec<Vec<usize>> {
    for_problem(problem).unwrap().iter().map(|fold| held_out(problem, fold)).collect()
}

fn holdout(problem: Problem, fraction: f64, last: bool) -> Vec<usize> {
    let problem = Problem { holdout: Some(Holdout { fraction, last }), ..problem };
    let mut folds = held_out_by_fold(&problem);
    assert_eq!(folds.len(), 1);
    folds.remove(0)
}

fn count(rows: &[usize], counts: impl Fn(usize) -> bool) -> usize {
    rows.iter().filter(|&&row| counts(row)).count()
}

/// Classes with 70%, 20% and 10% of the rows.
fn class_of(row: usize) -> usize {
    [0, 0, 1, 0, 0, 2, 0, 0, 1, 0][row % 10]
}

/// Twenty queries of ten rows, which are neither adjacent nor numbered in the order of their first rows.
fn ranking() -> Problem {
    let groups = (0..200).map(|row| row * 7 % 20).collect();
    problem(Loss::LambdaRank, Labels { groups: Some(groups), ..labels(200, |row| row % 3) })
}

#[test]
fn each_row_is_held_out_once_in_folds_of_equal_size() {
    for (loss, rows, expected) in
        [(Loss::Squared, 203, 4), (Loss::Log(3), 203, 4), (Loss::Squared, 10_001, 3)]
    {
        let folds = held_out_by_fold(&problem(loss, labels(rows, class_of)));
        assert_eq!(folds.len(), expected);
        assert!(folds.iter().all(|held| (rows / expected..=rows.div_ceil(expected)).contains(&held.len())));
        let mut all = folds.concat();
        all.sort();
        assert!(all.into_iter().eq(0..rows));
    }
}

#[test]
fn the_seed_decides_the_folds() {
    let with_seed =
        |seed| held_out_by_fold(&Problem { seed, ..problem(Loss::Log(3), labels(100, class_of)) });
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

#[test]
fn each_fold_has_its_share_of_every_class() {
    for held in held_out_by_fold(&problem(Loss::Log(3), labels(400, class_of))) {
        assert_eq!([0, 1, 2].map(|class| count(&held, |row| class_of(row) == class)), [70, 20, 10]);
    }
}

#[test]
fn each_fold_has_its_share_of_every_range_of_a_number() {
    let target = |row: usize| row * 77 % 600;
    for held in held_out_by_fold(&problem(Loss::Squared, labels(600, target))) {
        assert_eq!([0, 1, 2, 3, 4].map(|fifth| count(&held, |row| target(row) / 120 == fifth)), [30; 5]);
    }
}

#[test]
fn the_only_row_of_a_class_is_never_held_out() {
    let lone = || problem(Loss::Log(3), labels(60, |row| if row == 17 { 2 } else { row % 2 }));
    let all = held_out_by_fold(&lone()).concat();
    assert!(all.len() == 59 && !all.contains(&17));
    assert!(!holdout(lone(), 0.99, false).contains(&17));
}

#[test]
fn a_query_is_held_out_whole() {
    let (mut sets, asked) = (held_out_by_fold(&ranking()), holdout(ranking(), 0.25, false));
    assert_eq!((sets.concat().len(), asked.len()), (200, 50));
    sets.push(asked);
    for held in sets {
        assert!(held.iter().all(|row| count(&held, |other| other % 20 == row % 20) == 10));
    }
}

#[test]
fn a_random_holdout_takes_its_fraction_of_every_class() {
    let held = holdout(problem(Loss::Log(3), labels(200, class_of)), 0.2, false);
    assert_eq!([0, 1, 2].map(|class| count(&held, |row| class_of(row) == class)), [28, 8, 4]);
}

#[test]
fn a_holdout_of_the_last_rows_leaves_a_row_on_each_side() {
    for (fraction, first) in [(0.3, 35), (0.001, 49), (0.999, 1)] {
        let held = holdout(problem(Loss::Squared, labels(50, class_of)), fraction, true);
        assert_eq!(held, (first..50).collect::<Vec<_>>());
    }
    let single = problem(Loss::Squared, labels(1, class_of));
    assert!(as_asked(&Problem { holdout: Some(Holdout { fraction: 0.5, last: true }), ..single }).is_err());
}

#[test]
fn the_last_queries_are_those_that_begin_last() {
    assert_eq!(holdout(ranking(), 0.25, true), (0..200).filter(|row| row % 20 >= 15).collect::<Vec<_>>());
}

#[test]
fn nothing_is_held_out_of_a_tiny_table_or_when_the_rounds_are_given() {
    let mut with_rounds = problem(Loss::Squared, labels(100, class_of));
    with_rounds.given.rounds = Some(5);
    for problem in [with_rounds, problem(Loss::Squared, labels(9, class_of))] {
        let folds = for_problem(&problem).unwrap();
        assert!(folds.len() == 1 && folds[0].validation.is_none());
        assert_eq!(folds[0].train.rows(), problem.data.rows());
    }
}

#[test]
fn a_heavy_row_is_capped_only_where_it_is_held_out() {
    let weights = (0..96).map(|row| if row == 0 { 1e6 } else { 1.0 }).collect();
    let folds =
        for_problem(&problem(Loss::Squared, Labels { weights: Some(weights), ..labels(96, class_of) }));
    let heaviest = |data: &Dataset| (0..data.rows()).map(|row| data.labels.weight(row)).fold(0.0, f64::max);
    for fold in folds.unwrap() {
        let (train, held) = (heaviest(&fold.train), heaviest(&fold.validation.unwrap()));
        // A weight of 5 is a twentieth of itself and the other 95 rows.
        assert!(
            (train, held) == (1e6, 1.0) || (train == 1.0 && (held - 5.0).abs() < 1e-6),
            "{train}, {held}"
        );
    }
}
