//! Early stopping: runs a learner for each fold in step, and finds the round with the best mean validation
//! score.

use crate::exec::{Job, Parallelism, Progress};
use crate::trees::loss::Loss;
use crate::trees::options::Options;
use crate::trees::problem::{History, Problem};

/// The number of rounds when the table is too small to hold rows out.
const FALLBACK_ROUNDS: usize = 100;

/// On separable classes, the log loss falls by a steady share for ever. So the tolerance is taken as a share
/// of at least this loss.
const NEAR_PERFECT_LOG_LOSS: f64 = 0.05;

pub struct Scores {
    pub train: f64,
    /// The score, and the weight of the rows that it is over.
    pub validation: Option<(f64, f64)>,
}

/// A learner that improves its model one round at a time.
pub trait IterativeLearner: Send {
    fn round(&mut self) -> Scores;

    /// Remembers the model as it is now: this is the one to return.
    fn keep(&mut self);
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub rounds: usize,
    /// Stop after this many rounds without a better validation score.
    pub patience: Option<usize>,
    /// An improvement by less than this share of the score does not renew the patience.
    pub tolerance: f64,
    pub phase: &'static str,
}

impl Schedule {
    /// Takes the user's options where they are given, and else the learner's defaults, which are the
    /// arguments.
    pub fn new(
        problem: &Problem,
        phase: &'static str,
        most_rounds: usize,
        patience: usize,
        tolerance: f64,
    ) -> Self {
        let given = &problem.given;
        Self {
            rounds: given.rounds.unwrap_or(if problem.stops() { most_rounds } else { FALLBACK_ROUNDS }),
            patience: problem.stops().then(|| given.early_stopping.unwrap_or(patience)),
            tolerance: if given.early_stopping.is_some() { 0.0 } else { tolerance },
            phase,
        }
    }

    pub fn reported(&self, problem: &Problem, run: &RunSummary, others: Options) -> Options {
        Options {
            rounds: Some(problem.given.rounds.unwrap_or(run.kept_round)),
            early_stopping: self.patience,
            metric: Some(problem.metric_name()),
            ..others
        }
    }
}

pub struct RunSummary {
    pub history: History,
    pub kept_round: usize,
    /// The validation score at that round, negated if higher is better.
    pub cost: f64,
    pub finished_early: bool,
}

impl RunSummary {
    /// Keeps the best of the first `rounds` instead. With none, the cost is infinite.
    pub fn keep_within(&mut self, problem: &Problem, rounds: usize) {
        let scores = self.history.values.chunks(self.history.names.len()).take(rounds);
        let costs = (1..).zip(scores.map(|scores| problem.cost_of(scores[scores.len() - 1])));
        (self.kept_round, self.cost) = costs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((1, f64::INFINITY));
    }
}

/// Runs the rounds of `schedule`. With a patience, each learner keeps the best round; without one, the last.
pub async fn run<L: IterativeLearner>(
    job: &Job,
    problem: &Problem,
    learners: &mut [L],
    schedule: Schedule,
    parallelism: Parallelism,
) -> RunSummary {
    job.enter(schedule.phase);
    let mut run =
        RunSummary { history: History::default(), kept_round: 0, cost: f64::INFINITY, finished_early: false };
    let least_size = if let Loss::Log(_) = problem.objective.loss { NEAR_PERFECT_LOG_LOSS } else { 0.0 };
    let (mut renewed_at, mut to_beat, mut first_cost) = (0, f64::INFINITY, None);
    for round in 1..=schedule.rounds {
        let scores = parallelism.map(learners.iter_mut(), L::round);
        let train = scores.iter().map(|scores| scores.train).sum::<f64>() / scores.len() as f64;
        let held: Vec<(f64, f64)> = scores.iter().filter_map(|scores| scores.validation).collect();
        let weight: f64 = held.iter().map(|(_, weight)| weight).sum();
        let validation = held.iter().map(|(score, own)| score * (own / weight)).reduce(|a, b| a + b);
        if round == 1 {
            let parts = ["train", "validation"].into_iter().take(1 + usize::from(validation.is_some()));
            run.history.names = parts.map(|part| format!("{part}.{}", problem.metric_name())).collect();
        }
        let values = std::iter::once(train).chain(validation);
        run.history.iterations.push(round as u32);
        run.history.values.extend(values.clone());

        let cost = problem.cost_of(validation.unwrap_or(train));
        if schedule.patience.is_none() || cost < run.cost || round == 1 {
            (run.kept_round, run.cost) = (round, cost);
            learners.iter_mut().for_each(L::keep);
        }
        let first_cost = *first_cost.get_or_insert(cost);
        if cost < to_beat {
            // A gain must beat a share of the score. One outlier can make the score far larger than any possible
            // gain, so the share is taken of at most ten times the gain so far.
            let size = cost.abs().min(10.0 * (first_cost - cost)).max(least_size);
            (renewed_at, to_beat) = (round, cost - schedule.tolerance * size);
        }
        let is_over = round == schedule.rounds
            || schedule.patience.is_some_and(|patience| round - renewed_at >= patience);
        let metrics = run.history.names.iter().cloned().zip(values).collect();
        let total = if is_over { round } else { schedule.rounds };
        job.report(Progress { phase: schedule.phase, done: round, total, metrics, top_words: None });
        job.checkpoint().await;
        run.finished_early = !is_over && job.finishing_early();
        if is_over || run.finished_early {
            break;
        }
    }
    run
}
