//! Lets the requests that are waiting share one transaction.
//!
//! The work runs in a task of its own, so a client that hangs up cannot cancel a batch that others are in.

use std::time::Duration;

use messaging::{Error, Fault, bounded};
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use crate::{Workers, http::Problem};

/// A job that has queued for this long is refused unstarted, so that overload shows as quick 503s.
const LONGEST_QUEUEING: Duration = Duration::from_secs(2);

pub trait BatchWork: Send + Sync + 'static {
    type Job: Send + Sync + 'static;
    type Answer: Send + 'static;

    /// Does `jobs` in one transaction and answers each, in order.
    fn run(&self, jobs: &[Self::Job])
    -> impl Future<Output = Result<Vec<Result<Self::Answer, Problem>>, Error>> + Send;
}

struct Queued<W: BatchWork> {
    job: W::Job,
    since: Instant,
    answer: oneshot::Sender<Result<W::Answer, Problem>>,
}

pub struct Batcher<W: BatchWork> {
    queue: mpsc::UnboundedSender<Queued<W>>,
}

impl<W: BatchWork> Batcher<W> {
    pub fn start(workers: &mut Workers, name: &'static str, work: W, max_batch: usize) -> Self {
        // Bounded all the same: by MAX_REQUESTS for clients that wait, and by LONGEST_QUEUEING for those that left.
        let (queue, mut waiting) = mpsc::unbounded_channel::<Queued<W>>();
        workers.spawn_until_stopped(name, async move {
            let mut taken = Vec::new();
            while waiting.recv_many(&mut taken, max_batch).await > 0 {
                let (mut jobs, mut senders) = (Vec::new(), Vec::new());
                for Queued { job, since, answer } in taken.drain(..) {
                    if since.elapsed() > LONGEST_QUEUEING {
                        let _client_may_have_left = answer.send(Err(Problem::overloaded()));
                    } else {
                        jobs.push(job);
                        senders.push(answer);
                    }
                }
                for (sender, answer) in senders.into_iter().zip(run_isolating(&work, &jobs).await) {
                    let _client_may_have_left = sender.send(answer);
                }
            }
            // Every handle is gone, which happens only once the server has stopped.
            std::future::pending().await
        });
        Self { queue }
    }

    pub async fn submit(&self, job: W::Job) -> Result<W::Answer, Problem> {
        let (answer, answered) = oneshot::channel();
        self.queue.send(Queued { job, since: Instant::now(), answer }).map_err(|_| Problem::unavailable())?;
        answered.await.unwrap_or_else(|_| Err(Problem::unavailable()))
    }
}

/// When a batch fails for a reason that one member may have caused, each member is tried alone.
async fn run_isolating<W: BatchWork>(work: &W, jobs: &[W::Job]) -> Vec<Result<W::Answer, Problem>> {
    let mut answers = Vec::with_capacity(jobs.len());
    let mut size = jobs.len();
    while answers.len() < jobs.len() {
        match bounded(work.run(&jobs[answers.len()..][..size])).await {
            Ok(done) => answers.extend(done),
            Err(error) if error.fault() == Fault::Outage => {
                let problem = Problem::from(error);
                answers.resize_with(jobs.len(), || Err(problem.clone()));
            }
            Err(error) if size == 1 => answers.push(Err(crate::idempotency::problem_of(error))),
            Err(_) => size = 1,
        }
    }
    answers
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Halve;

    impl BatchWork for Halve {
        type Job = u32;
        type Answer = u32;

        async fn run(&self, jobs: &[u32]) -> Result<Vec<Result<u32, Problem>>, Error> {
            jobs.iter().map(|job| if job % 2 == 0 { Ok(Ok(job / 2)) } else { Err(Error::Raced) }).collect()
        }
    }

    #[tokio::test]
    async fn one_bad_member_does_not_fail_its_neighbours() {
        let answers = run_isolating(&Halve, &[2, 3, 8]).await;
        assert_eq!(answers.into_iter().map(Result::ok).collect::<Vec<_>>(), [Some(1), None, Some(4)]);
    }
}
