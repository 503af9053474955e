//! Hands Kafka records to a [`Handler`], a batch to a transaction.
//!
//! An offset is stored only after the transaction that dealt with its record has committed, so a crash repeats
//! records and skips none. While the database is away the batch is retried without limit. So is one that meets a locked
//! row, unless its handler [is order-free](Handler::IS_ORDER_FREE).

mod batch;
mod member;
mod status;

use std::{sync::Arc, time::Duration};

use contracts::{InvalidMessage, Topic};
use db::{Backoff, Database};
use futures::future::BoxFuture;
use opentelemetry::trace::SpanKind;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use self::status::ConsumerStatus;
use self::{batch::Decoded, member::Member};
use crate::{
    Error, Fault, Kafka, Record, Trace, Transaction, bounded,
    dead_letters::{self, Replay, Replayed},
    deferred::{self, Deferred},
    spans,
};

const BACKOFF: Backoff = Backoff::new(Duration::from_millis(50), Duration::from_secs(1));
const PAUSE_BEFORE_REJOINING: Duration = Duration::from_millis(500);

/// A well-formed message that can never work. It becomes a dead letter.
#[derive(Debug)]
pub struct Refusal {
    /// The message's place in the slice given to [`Handler::apply`].
    pub index: usize,
    pub reason: String,
}

pub trait Handler: Send + Sync + 'static {
    type Message: Send + Sync;

    /// Whether messages may be applied in any order, even those of one key. If so, one that cannot be applied now is
    /// deferred and holds up no other, and the service must call [`Consumer::apply_deferred`].
    const IS_ORDER_FREE: bool = false;

    /// Names the row that the message is likeliest to share with others. When an order-free batch fails, the messages
    /// of one subject are set apart together.
    fn subject_of(&self, _message: &Self::Message) -> String {
        String::new()
    }

    /// A record that fails here becomes a dead letter, unless [`Topic::may_ignore`] says that it can be skipped.
    fn decode(&self, record: &Record) -> Result<Self::Message, InvalidMessage>;

    /// Applies `messages` in order. Any of them may have been applied before.
    fn apply(
        &self,
        tx: &mut Transaction,
        messages: &[(Self::Message, Trace)],
    ) -> impl Future<Output = Result<Vec<Refusal>, Error>> + Send;

    /// Tries to commit all of `messages` on a [`db::Shortcut`], and returns whether it has. If not, they go to `apply`.
    fn apply_from_memory(
        &self,
        _messages: &[(Self::Message, Trace)],
    ) -> impl Future<Output = Result<bool, Error>> + Send {
        std::future::ready(Ok(false))
    }
}

/// Sees each batch before an [order-free](Handler::IS_ORDER_FREE) handler does. It may see a record many times.
pub trait Screen: Send + Sync + 'static {
    fn screen<'a>(&'a self, records: &'a [Record]) -> BoxFuture<'a, Result<Screened<'a>, Error>>;
}

pub struct Screened<'a> {
    /// Those that are for the handler.
    pub records: Vec<&'a Record>,
    /// If so, they are deferred.
    pub must_wait: bool,
}

pub struct Consumer<H> {
    database: Database,
    kafka: Kafka,
    group: String,
    topics: Vec<Topic>,
    handler: H,
    screen: Option<Arc<dyn Screen>>,
    max_batch: usize,
    status: Arc<ConsumerStatus>,
}

impl<H: Handler> Consumer<H> {
    pub fn new(
        database: impl Into<Database>,
        kafka: Kafka,
        group: &str,
        topics: &[Topic],
        handler: H,
        max_batch: usize,
    ) -> Self {
        let group = kafka.prefixed(group);
        Self {
            database: database.into(),
            kafka,
            group,
            topics: topics.to_vec(),
            handler,
            screen: None,
            max_batch,
            status: Arc::default(),
        }
    }

    pub fn screened_by(self, screen: Arc<dyn Screen>) -> Self {
        Self { screen: Some(screen), ..self }
    }

    pub fn status(&self) -> Arc<ConsumerStatus> {
        self.status.clone()
    }

    /// Consumes until `stop`, then leaves the group so that another replica takes over at once.
    pub async fn run(&self, stop: CancellationToken) {
        let join = || Member::join(&self.kafka, &self.group, &self.topics, self.status.clone());
        while let Some(joined) = stop.run_until_cancelled(join()).await {
            match joined {
                Ok(mut member) => {
                    if let Some(Err(trouble)) = stop.run_until_cancelled(self.consume(&mut member)).await {
                        tracing::warn!(%trouble, "joining the consumer group afresh");
                    }
                    let _goes_on_in_the_background = timeout(Duration::from_secs(2), member.leave()).await;
                }
                Err(error) => tracing::warn!(%error, "cannot reach Kafka; trying again"),
            }
            stop.run_until_cancelled(sleep(PAUSE_BEFORE_REJOINING)).await;
        }
    }

    /// The records of its topics that have been deferred longest.
    pub async fn deferred(&self, limit: i64) -> Result<Vec<Deferred>, Error> {
        deferred::oldest(&mut *self.database.connection().await?, &self.topics, limit).await
    }

    /// Applies deferred records in one transaction. If that fails they stay deferred, but for a single record whose
    /// values can never be stored, which becomes a dead letter.
    pub async fn apply_deferred(&self, numbers: &[i64]) -> Result<(), Error> {
        let mut tx = self.database.begin().await?;
        let records = deferred::take(&mut tx, numbers, &self.topics).await?;
        let records: Vec<&Record> = records.iter().collect();
        match Decoded::of(&self.handler, &records).commit(tx, &self.handler).await {
            Err(error) if numbers.len() == 1 && is_permanent(&error) => self.give_up(numbers, &error).await,
            other => other,
        }
    }

    async fn give_up(&self, numbers: &[i64], error: &Error) -> Result<(), Error> {
        let mut tx = self.database.begin().await?;
        for record in deferred::take(&mut tx, numbers, &self.topics).await? {
            dead_letters::insert(&mut tx, &record, &error.to_string()).await?;
        }
        tx.commit().await
    }

    async fn handle(&self, records: &[Record]) -> Result<(), Error> {
        let Screened { records, must_wait } = match &self.screen {
            Some(screen) => screen.screen(records).await?,
            None => Screened { records: records.iter().collect(), must_wait: false },
        };
        if must_wait || records.is_empty() {
            return batch::defer(&self.database, &self.handler, &records).await;
        }
        batch::handle(&self.database, &self.handler, &records).await
    }

    async fn consume(&self, member: &mut Member) -> Result<std::convert::Infallible, member::Trouble> {
        loop {
            let mut records = member.next_batch(self.max_batch).await?;
            let mut spans = spans::Batch::new("process batch", records.len());
            for Record { trace, topic, key, .. } in &mut records {
                let describe = || spans::of_record(SpanKind::Consumer, topic.name, key.as_deref().unwrap_or_default());
                *trace = spans.join(*trace, describe);
            }
            let mut failures = 0;
            while let Err(error) = self.handle(&records).await {
                tracing::warn!(%error, "cannot apply a batch; trying again");
                metrics::counter!("ordersaga_consumer_retries_total").increment(1);
                self.status.set_failing(true);
                // A pause throws away what has been fetched, which a mere collision is not worth.
                if error.fault() != Fault::Contention || failures > 0 {
                    member.wait_in_group(BACKOFF.pause(failures)).await;
                }
                failures += 1;
            }
            self.status.set_failing(false);
            member.mark_done(&records)?;
            metrics::counter!("ordersaga_consumer_records_total").increment(records.len() as u64);
        }
    }
}

/// A constraint judges the stored row as well as the record, and that row may be put right.
fn is_permanent(error: &Error) -> bool {
    let breaks_constraint =
        matches!(error, Error::Sql(sqlx::Error::Database(error)) if error.kind() != sqlx::error::ErrorKind::Other);
    error.fault() == Fault::Data && !breaks_constraint
}

impl<H: Handler> Replay for Consumer<H> {
    fn replay(&self, number: i64) -> BoxFuture<'_, Result<Replayed, Error>> {
        Box::pin(bounded(async move {
            let mut tx = self.database.begin().await?;
            let Some(record) = dead_letters::take(&mut tx, number, &self.topics).await? else {
                return Ok(Replayed::NotFound);
            };
            let decoded = Decoded::of(&self.handler, &[&record]);
            match decoded.apply(&mut tx, &self.handler).await.map(|mut dead| dead.pop()) {
                Ok(None) => tx.commit().await.map(|()| Replayed::Applied),
                Ok(Some((_, reason))) => Ok(Replayed::Refused(reason)),
                Err(error) if error.fault() == Fault::Data => Ok(Replayed::Refused(error.to_string())),
                Err(error) => Err(error),
            }
        }))
    }
}
