//! When training stops and which round it keeps, on scores that are written out in advance.

use super::problem;
use crate::dataset::Labels;
use crate::exec::{Job, Parallelism, run_to_end};
use crate::trees::loss::Loss;
use crate::trees::metrics::Metric;
use crate::trees::problem::Problem;
use crate::trees::validate::stopping::{IterativeLearner, RunSummary, Schedule, Scores, run};

struct Scripted {
    scores: Vec<f64>,
    weight: f64,
    rounds_run: usize,
    kept_round: usize,
}

impl IterativeLearner for Scripted {
    /// The training score always improves, so following it would never stop.
    fn round(&mut self) -> Scores {
        let validation = Some((self.scores[self.rounds_run], self.weight));
        self.rounds_run += 1;
        Scores { train: -(self.rounds_run as f64), validation }
    }

    fn keep(&mut self) {
        self.kept_round = self.rounds_run;
    }
}

fn judged_by(loss: Loss, metric: Option<Metric>) -> Problem {
    let target = (0..20).map(|row| f64::from(row % 2)).collect();
    Problem { metric, ..problem(loss, Labels { target, ..Labels::default() }) }
}

/// Each fold is its weight and its scores.
fn run_folds(
    job: &Job,
    problem: &Problem,
    folds: &[(f64, &[f64])],
    patience: Option<usize>,
    tolerance: f64,
) -> RunSummary {
    let scripted = |&(weight, scores): &(f64, &[f64])| Scripted {
        scores: scores.to_vec(),
        weight,
        rounds_run: 0,
        kept_round: 0,
    };
    let mut learners: Vec<Scripted> = folds.iter().map(scripted).collect();
    let schedule = Schedule { rounds: folds[0].1.len(), patience, tolerance, phase: "boosting" };
    let result = run_to_end(run(job, problem, &mut learners, schedule, Parallelism(true)));
    for learner in learners {
        assert_eq!(
            (learner.rounds_run, learner.kept_round),
            (result.history.iterations.len(), result.kept_round)
        );
    }
    result
}

/// The rounds that are run, and the one that is kept.
fn stop(problem: &Problem, scores: &[f64], patience: Option<usize>, tolerance: f64) -> (usize, usize) {
    let result = run_folds(&Job::default(), problem, &[(1.0, scores)], patience, tolerance);
    assert!(!result.finished_early);
    (result.history.iterations.len(), result.kept_round)
}

#[test]
fn stops_when_the_patience_runs_out_and_keeps_the_first_best_round() {
    let (problem, scores) =
        (judged_by(Loss::Squared, None), [9.0, 7.0, 8.0, 5.0, 6.0, 5.0, 6.0, 4.0, 8.0, 9.0]);
    for (patience, expected) in [(1, (3, 2)), (2, (6, 4)), (3, (7, 4)), (4, (10, 8))] {
        assert_eq!(stop(&problem, &scores, Some(patience), 0.0), expected);
    }
    assert_eq!(stop(&problem, &scores, None, 0.0), (10, 10));
}

#[test]
fn keeps_the_highest_score_where_higher_is_better() {
    let problem = judged_by(Loss::Log(2), Some(Metric::Auc(Default::default())));
    assert_eq!(stop(&problem, &[0.6, 0.8, 0.7, 0.5, 0.9], Some(2), 0.0), (4, 2));
}

#[test]
fn a_gain_within_the_tolerance_is_kept_but_does_not_renew_the_patience() {
    let (problem, scores) = (judged_by(Loss::Squared, None), [2.0, 1.0, 0.999, 0.998, 0.997, 0.5]);
    assert_eq!(stop(&problem, &scores, Some(2), 0.01), (4, 4));
    assert_eq!(stop(&problem, &scores, Some(2), 0.0), (6, 6));
    // What an outlier adds to every score does not make real gains look small.
    assert_eq!(stop(&problem, &[5.0, 4.0, 3.0, 2.0, 1.0].map(|score| score + 1e6), Some(2), 0.01), (5, 5));
}

#[test]
fn a_log_loss_near_zero_stops_although_it_keeps_halving() {
    let scores = [1.0, 8e-5, 4e-5, 2e-5, 1e-5, 5e-6];
    assert_eq!(stop(&judged_by(Loss::Log(2), None), &scores, Some(2), 0.01), (4, 4));
    assert_eq!(stop(&judged_by(Loss::Squared, None), &scores, Some(2), 0.01), (6, 6));
}

#[test]
fn folds_count_by_their_held_out_weight() {
    let folds: [(f64, &[f64]); 2] = [(3.0, &[4.0, 2.0, 4.0]), (1.0, &[8.0, 6.0, 2.0])];
    let result = run_folds(&Job::default(), &judged_by(Loss::Squared, None), &folds, Some(5), 0.0);
    assert_eq!((result.kept_round, result.cost), (2, 3.0));
    assert_eq!(result.history.names, ["train.rmse", "validation.rmse"]);
    assert_eq!(result.history.values, [-1.0, 5.0, -2.0, 3.0, -3.0, 3.5]);
}

#[test]
fn a_job_that_is_finishing_early_ends_after_the_round_in_hand() {
    let job = Job::default();
    job.finish_early();
    let result = run_folds(&job, &judged_by(Loss::Squared, None), &[(1.0, &[3.0, 2.0, 1.0])], Some(5), 0.0);
    assert!(result.finished_early && result.history.iterations == [1]);
}
