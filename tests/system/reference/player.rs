//! Plays a sequence against both shops, and shrinks one that fails.

use std::{fmt, panic::AssertUnwindSafe};

use futures::{FutureExt, future::join_all};
use serde_json::Value;

use super::{
    actions::Step,
    naive::{No, Shop},
    real::RealShop,
};
use crate::harness::{Provider, World};

/// So many sequences are played at once, each with its own options and customers.
pub const AT_ONCE: usize = 8;

/// How a sequence ended in which both shops agreed.
pub struct Played {
    pub shop: Shop,
    pub toss_attempts: Vec<Value>,
}

pub struct Failure {
    /// The shops differ after the last of them.
    pub steps: Vec<Step>,
    differences: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "after these {} steps:", self.steps.len())?;
        self.steps.iter().try_for_each(|(number, action)| writeln!(out, "{number:4}  {action:?}"))?;
        self.differences.iter().try_for_each(|difference| writeln!(out, "    ! {difference}"))
    }
}

pub struct Player<'a> {
    pub world: &'a World,
    pub sandbox: &'a Provider,
}

impl Player<'_> {
    pub async fn play(&self, steps: &[Step]) -> Result<Played, Failure> {
        let mut naive = Shop::new();
        let mut real = RealShop::open(self.world, self.sandbox).await;
        real.settle().await;
        let mut failure = None;
        for (index, step) in steps.iter().enumerate() {
            let differences = AssertUnwindSafe(compare(&mut naive, &mut real, step)).catch_unwind().await;
            let differences = differences.unwrap_or_else(|_| vec!["the step panicked: see above".to_owned()]);
            if !differences.is_empty() {
                failure = Some(Failure { steps: steps[..=index].to_vec(), differences });
                break;
            }
        }
        real.close().await;
        failure.map_or(Ok(Played { shop: naive, toss_attempts: real.toss_attempts }), Err)
    }

    /// Leaves out ever shorter runs of steps, until the sequence passes without any one of them.
    pub async fn shrink(&self, mut failure: Failure) -> Failure {
        let mut run = failure.steps.len().div_ceil(4);
        loop {
            match self.without_a_run(&failure.steps, run).await {
                Some(shorter) => failure = shorter,
                None if run == 1 => return failure,
                None => run /= 2,
            }
        }
    }

    async fn without_a_run(&self, steps: &[Step], run: usize) -> Option<Failure> {
        let last = steps.len() - 1;
        let without = |start: usize| playable([&steps[..start], &steps[last.min(start + run)..]].concat());
        let mut candidates: Vec<_> = (0..last).step_by(run).map(without).collect();
        candidates.retain(|candidate| candidate.last().is_some_and(|step| step.0 == steps[last].0));
        candidates.sort_by_key(Vec::len);
        for batch in candidates.chunks(AT_ONCE / 2) {
            let results = join_all(batch.iter().map(|candidate| self.play(candidate))).await;
            let shortest = results.into_iter().filter_map(Result::err).min_by_key(|failure| failure.steps.len());
            if shortest.is_some() {
                return shortest;
            }
        }
        None
    }
}

/// Drops the steps that depend on one that was left out.
fn playable(mut steps: Vec<Step>) -> Vec<Step> {
    let mut shop = Shop::new();
    steps.retain(|step| !matches!(shop.play(step), Err(No::Unplayable)));
    steps
}

async fn compare(naive: &mut Shop, real: &mut RealShop<'_>, step: &Step) -> Vec<String> {
    let mut differences = match (naive.play(step), real.play(step).await) {
        (Ok(()), Ok(())) => Vec::new(),
        (Err(No::Refused(codes)), Err(answer)) if codes.iter().any(|code| answer.body["code"] == *code) => Vec::new(),
        (expected, seen) => vec![format!("expected {expected:?}, and saw {:?}", seen.map_err(|answer| answer.text))],
    };
    real.settle().await;
    differences.extend(real.differences_from(naive, &real.ledger().await).await);
    differences
}
