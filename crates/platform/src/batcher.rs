//! Lets the requests that are waiting share one transaction.
//!
//! The work runs in a task of its own, so a client that hangs up cannot cancel a batch that others are in.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use db::{Error, Fault, Part, bounded};
use tokio::{
    sync::{mpsc, oneshot},
    task::{Id, JoinSet},
    time::{Instant, sleep_until, timeout_at},
};

use crate::{Workers, problem::Problem};

/// A request that has queued for this long is refused unstarted, so that overload shows as quick 503s.
const LONGEST_QUEUEING: Duration = Duration::from_secs(2);
/// A batch that takes longer is probably waiting for a lock, so the next one starts beside it.
const OVERDUE_AFTER: Duration = Duration::from_millis(250);
const AT_ONCE: usize = 4;
/// The least time between the starts of two batches, while requests [may gather](BatchWork::may_gather).
const GATHERING: Duration = Duration::from_millis(25);

pub trait BatchWork: Send + Sync + 'static {
    type Request: Send + Sync + 'static;
    type Answer: Send + 'static;

    /// Does `requests` in one transaction and answers each, in order.
    fn run(
        &self,
        requests: &[&Self::Request],
    ) -> impl Future<Output = Result<Vec<Result<Self::Answer, Problem>>, Error>> + Send;

    /// How many plain requests this one is worth, in memory and in rows.
    fn weight_of(_request: &Self::Request) -> usize {
        1
    }

    /// Whether a request would have to wait further on anyway, so that fewer and larger batches serve it sooner.
    fn may_gather(&self) -> bool {
        false
    }

    /// Names the row that the request is likeliest to wait for.
    fn subject_of(request: &Self::Request) -> &str;

    /// What a lone request is told of `error`.
    fn problem_of(error: Error) -> Problem {
        error.into()
    }
}

struct Queued<W: BatchWork> {
    request: W::Request,
    since: Instant,
    answer: oneshot::Sender<Result<W::Answer, Problem>>,
}

pub struct Batcher<W: BatchWork> {
    queue: mpsc::UnboundedSender<Queued<W>>,
}

impl<W: BatchWork> Batcher<W> {
    pub fn start(workers: &mut Workers, name: &'static str, work: W, max_batch: usize) -> Self {
        // Bounded all the same: by MAX_REQUESTS for clients that wait, and by LONGEST_QUEUEING for those that left.
        let (queue, waiting) = mpsc::unbounded_channel();
        workers.spawn_until_stopped(name, run_batches(Arc::new(work), waiting, max_batch));
        Self { queue }
    }

    pub async fn submit(&self, request: W::Request) -> Result<W::Answer, Problem> {
        let (answer, answered) = oneshot::channel();
        self.queue.send(Queued { request, since: Instant::now(), answer }).map_err(|_| Problem::unavailable())?;
        answered.await.unwrap_or_else(|_| Err(Problem::unavailable()))
    }
}

/// Takes whatever is waiting as one batch, again and again. Requests gather while the batch before them runs.
async fn run_batches<W: BatchWork>(work: Arc<W>, mut waiting: mpsc::UnboundedReceiver<Queued<W>>, max_batch: usize) {
    let mut running = JoinSet::new();
    loop {
        let Some(first) = waiting.recv().await else {
            // Every handle is gone, which happens only once the server has stopped.
            return std::future::pending().await;
        };
        let mut weight = W::weight_of(&first.request);
        let mut batch = vec![first];
        while weight < max_batch
            && let Ok(next) = waiting.try_recv()
        {
            weight += W::weight_of(&next.request);
            batch.push(next);
        }
        let started = Instant::now();
        let newest = running.spawn(answer_all(work.clone(), batch)).id();
        wait_until_next_may_start(&mut running, newest).await;
        if weight < max_batch && work.may_gather() {
            sleep_until(started + GATHERING).await;
        }
    }
}

/// That is when the newest batch has ended, or when it is overdue and there is room beside it.
async fn wait_until_next_may_start(running: &mut JoinSet<()>, newest: Id) {
    let overdue = Instant::now() + OVERDUE_AFTER;
    loop {
        let ended = if running.len() >= AT_ONCE {
            running.join_next_with_id().await
        } else {
            timeout_at(overdue, running.join_next_with_id()).await.unwrap_or(None)
        };
        let Some(ended) = ended else { return };
        let (id, ()) = ended.expect("a batch that panics must take the process down");
        if id == newest {
            return;
        }
    }
}

async fn answer_all<W: BatchWork>(work: Arc<W>, batch: Vec<Queued<W>>) {
    let mut requests = Vec::new();
    let mut senders = Vec::new();
    for Queued { request, since, answer } in batch {
        if since.elapsed() > LONGEST_QUEUEING {
            let _client_may_have_left = answer.send(Err(Problem::overloaded()));
        } else {
            requests.push(request);
            senders.push(answer);
        }
    }
    if requests.is_empty() {
        return;
    }
    let answers = run_isolating(&*work, &requests).await;
    for (sender, answer) in senders.into_iter().zip(answers) {
        let _client_may_have_left = sender.send(answer);
    }
}

/// A member that is told of contention has had no effect, and is submitted again.
async fn run_isolating<W: BatchWork>(work: &W, requests: &[W::Request]) -> Vec<Result<W::Answer, Problem>> {
    let has_only_raced = &AtomicBool::new(true);
    let run = |part: Vec<_>| async move {
        let outcome = bounded(work.run(&part)).await;
        has_only_raced.fetch_and(matches!(outcome, Ok(_) | Err(Error::Raced)), Relaxed);
        outcome
    };
    let mut answers = Vec::with_capacity(requests.len());
    for Part { indexes, outcome } in db::isolate(requests, W::subject_of, run).await {
        let problem = match outcome {
            Ok(own) => {
                answers.extend(indexes.into_iter().zip(own));
                continue;
            }
            // It may have lost to the failed run before it, whose locks PostgreSQL had yet to free.
            Err(Error::Raced) if !has_only_raced.load(Relaxed) => Problem::overloaded().contended(),
            Err(error) if indexes.len() == 1 || matches!(error.fault(), Fault::Outage | Fault::Contention) => {
                W::problem_of(error)
            }
            // The search was cut short, so any of these may be sound.
            Err(_) => Problem::overloaded().contended(),
        };
        answers.extend(indexes.into_iter().map(|index| (index, Err(problem.clone()))));
    }
    answers.sort_by_key(|(index, _)| *index);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

#[cfg(test)]
mod tests {
    use db::Contended;

    use super::*;

    struct Halve;

    impl BatchWork for Halve {
        type Request = u32;
        type Answer = u32;

        async fn run(&self, numbers: &[&u32]) -> Result<Vec<Result<u32, Problem>>, Error> {
            numbers.iter().map(|&number| if number % 2 == 0 { Ok(Ok(number / 2)) } else { Err(Error::Raced) }).collect()
        }

        fn subject_of(number: &u32) -> &str {
            if *number < 5 { "small" } else { "large" }
        }
    }

    #[tokio::test]
    async fn one_bad_member_does_not_fail_its_neighbours() {
        let answers = run_isolating(&Halve, &[2, 3, 8]).await;
        assert_eq!(answers.into_iter().map(Result::ok).collect::<Vec<_>>(), [Some(1), None, Some(4)]);
    }

    /// Its halves lose a race, after the whole has failed with this.
    struct Racing(fn() -> Error);

    impl BatchWork for Racing {
        type Request = ();
        type Answer = ();

        async fn run(&self, requests: &[&()]) -> Result<Vec<Result<(), Problem>>, Error> {
            Err(if requests.len() == 2 { self.0() } else { Error::Raced })
        }

        fn subject_of(_: &()) -> &str {
            ""
        }

        fn problem_of(error: Error) -> Problem {
            crate::idempotency::problem_of(error)
        }
    }

    #[tokio::test]
    async fn a_half_blames_a_repeat_only_if_the_whole_has_met_one() {
        let blames = async |whole| {
            let answers = run_isolating(&Racing(whole), &[(), ()]).await;
            Vec::from_iter(answers.into_iter().map(|answer| answer.unwrap_err().blames_a_repeat()))
        };
        assert_eq!(blames(|| Error::Raced).await, [true, true]);
        assert_eq!(blames(|| Error::Oversize { bytes: 1 }).await, [false, false]);
    }

    struct Crowded;

    impl BatchWork for Crowded {
        type Request = ();
        type Answer = ();

        async fn run(&self, requests: &[&()]) -> Result<Vec<Result<(), Problem>>, Error> {
            Ok(vec![Ok(()); requests.len()])
        }

        fn may_gather(&self) -> bool {
            true
        }

        fn subject_of(_: &()) -> &str {
            ""
        }
    }

    #[tokio::test]
    async fn in_a_crowd_the_next_batch_gathers_first() {
        let (queue, waiting) = mpsc::unbounded_channel();
        tokio::spawn(run_batches(Arc::new(Crowded), waiting, 8));
        let batcher = Batcher::<Crowded> { queue };
        let before_the_first = Instant::now();
        for _ in 0..2 {
            assert!(batcher.submit(()).await.is_ok());
        }
        assert!(before_the_first.elapsed() >= GATHERING);
    }
}
