//! How a client of the crowd sends a request, and what it knows afterwards.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::Value;

use super::stage::Stage;
use crate::harness::{Answer, Call, Replica};

const GIVE_UP_AFTER: Duration = Duration::from_secs(4);
pub const RETRY_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub enum Outcome {
    Ok(Value),
    Failed,
    /// The client gave up without learning whether it took effect.
    Unknown,
}

impl Outcome {
    pub fn told(&self) -> Option<&Value> {
        if let Self::Ok(told) = self { Some(told) } else { None }
    }

    pub fn may_have_happened(&self) -> bool {
        !matches!(self, Self::Failed)
    }
}

pub struct Client<'a> {
    pub stage: &'a Stage,
    pub random: StdRng,
    /// Whether a copy of some request may still be on its way.
    pub has_doubts: bool,
}

impl<'a> Client<'a> {
    pub fn new(stage: &'a Stage, seed: u64) -> Self {
        Self { stage, random: StdRng::seed_from_u64(seed), has_doubts: false }
    }

    pub fn happens(&mut self, chance: f64) -> bool {
        self.random.random_bool(chance)
    }

    /// Retries under the same key on any replica, for a while. Some requests go to two replicas at once.
    pub async fn send(&mut self, call: impl Fn(&Replica) -> Call) -> Outcome {
        let ask = async |to: &&Replica| tokio::time::timeout(GIVE_UP_AFTER, call(to).attempt()).await.ok().flatten();
        let mut in_doubt = false;
        for _ in 0..self.random.random_range(1..=12) {
            let replicas = self.stage.order_replicas();
            let copies = if self.happens(0.1) { 2 } else { 1 };
            let answers = futures::future::join_all(replicas.sample(&mut self.random, copies).map(&ask)).await;
            let outcomes = Vec::from_iter(answers.into_iter().map(outcome_of));
            in_doubt |= outcomes.iter().any(|outcome| matches!(outcome, Outcome::Unknown));
            self.has_doubts |= in_doubt;
            let is_refused = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Failed));
            if let Some(ok) = outcomes.into_iter().find(|outcome| outcome.told().is_some()) {
                return ok;
            } else if is_refused {
                // An earlier copy that is stuck on its way may yet take effect.
                return if in_doubt { Outcome::Unknown } else { Outcome::Failed };
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        Outcome::Unknown
    }
}

fn outcome_of(answer: Option<Answer>) -> Outcome {
    let Some(Answer { status, body, text, .. }) = answer else { return Outcome::Unknown };
    match (status, body["code"].as_str().unwrap_or_default()) {
        (200..300, _) | (409, "already_issued") => Outcome::Ok(body),
        (503, "unavailable") | (409, "request_in_progress") => Outcome::Unknown,
        (402 | 409 | 503, _) | (403, "not_admitted") => Outcome::Failed,
        _ => panic!("no fault excuses this answer: {text}"),
    }
}
