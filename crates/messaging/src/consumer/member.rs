//! One membership of a consumer group.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use contracts::Topic;
use futures::FutureExt;
use rdkafka::{
    Message, Offset, TopicPartitionList,
    consumer::{Consumer, StreamConsumer},
    error::{KafkaError, KafkaResult, RDKafkaErrorCode},
    message::BorrowedMessage,
};
use tokio::time::{Instant, timeout, timeout_at};

use super::status::{ConsumerStatus, RECHECK_DENIAL_AFTER, Reporter};
use crate::{Kafka, Record, Trace, kafka::close_in_background, marks, record::header_of};

const TUNING: &[(&str, &str)] = &[
    ("auto.commit.interval.ms", "1000"),
    ("statistics.interval.ms", "2000"),
    ("topic.metadata.refresh.interval.ms", "10000"),
    // Bounds memory during a backlog. With the default pause of a second, so small a queue would run dry.
    ("queued.max.messages.kbytes", "8192"),
    ("fetch.queue.backoff.ms", "10"),
];
const REQUIRED: &[(&str, &str)] = &[
    ("group.protocol", "classic"),
    ("enable.auto.commit", "true"),
    ("enable.auto.offset.store", "false"),
    ("auto.offset.reset", "earliest"),
    ("enable.partition.eof", "false"),
];
/// A batch takes a hundred times its size in memory, if its orders have many lines.
const MAX_BATCH_BYTES: usize = 512 << 10;
/// A healthy rebalance waits out a dead member's session, and then takes less than this.
const REBALANCE_TIME: Duration = Duration::from_secs(9);

/// Why a membership is given up. A fresh one resumes from the committed offsets.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    Kafka(#[from] KafkaError),
    #[error("out of the group for too long")]
    OutOfGroup,
    #[error("it is time to see whether Kafka still denies access")]
    WasDenied,
}

pub struct Member {
    consumer: StreamConsumer<Reporter>,
    topics: Vec<(String, Topic)>,
    status: Arc<ConsumerStatus>,
    /// Received while waiting, from partitions that a rebalance added.
    early: VecDeque<Record>,
    paused: BTreeSet<(String, i32)>,
    trouble: Option<KafkaError>,
    out_of_group_limit: Duration,
    denied_at: Option<Instant>,
}

impl Member {
    pub async fn join(kafka: &Kafka, group: &str, topics: &[Topic], status: Arc<ConsumerStatus>) -> KafkaResult<Self> {
        kafka.ensure_topics().await?;
        let topics: Vec<_> = topics.iter().map(|topic| (kafka.prefixed(topic.name), *topic)).collect();
        let session = kafka.session_timeout();
        let heartbeat = (session / 6).min(Duration::from_secs(1));
        let [session_millis, heartbeat_millis] = [session, heartbeat].map(|time| time.as_millis().to_string());
        let timing = [("session.timeout.ms", &*session_millis), ("heartbeat.interval.ms", &*heartbeat_millis)];
        let consumer: StreamConsumer<_> = kafka
            .config(&[TUNING, &timing].concat(), REQUIRED)
            .set("group.id", group)
            .create_with_context(Reporter::new(status.clone()))?;
        consumer.subscribe(&topics.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>())?;
        Ok(Self {
            consumer,
            topics,
            status,
            early: VecDeque::new(),
            paused: BTreeSet::new(),
            trouble: None,
            out_of_group_limit: session + REBALANCE_TIME,
            denied_at: None,
        })
    }

    /// Waits for one record, then takes what is already there. It never waits to fill a batch.
    pub async fn next_batch(&mut self, limit: usize) -> Result<Vec<Record>, Trouble> {
        let mut last_in_group = Instant::now();
        while self.early.is_empty() {
            if let Some(error) = self.trouble.take() {
                return Err(error.into());
            }
            if self.denied_at.is_some_and(|time| time.elapsed() > RECHECK_DENIAL_AFTER) {
                return Err(Trouble::WasDenied);
            }
            if let Ok(received) = timeout(Duration::from_secs(1), self.receive()).await {
                self.keep(received);
            }
            if self.status.is_in_group() {
                last_in_group = Instant::now();
            } else if self.early.is_empty() && last_in_group.elapsed() > self.out_of_group_limit {
                return Err(Trouble::OutOfGroup);
            }
        }
        let mut bytes = 0;
        while self.early.len() < limit && bytes < MAX_BATCH_BYTES {
            let Some(received) = tokio::task::unconstrained(self.receive()).now_or_never() else { break };
            bytes += received.as_ref().map_or(0, |record| record.as_ref().map_or(0, |record| record.value.len()));
            self.keep(received);
        }
        Ok(self.early.drain(..limit.min(self.early.len())).collect())
    }

    /// Lets `delay` pass without fetching. It goes on polling, or the group would put this member out.
    pub async fn wait_in_group(&mut self, delay: Duration) {
        let until = Instant::now() + delay;
        loop {
            let assigned = self.consumer.assignment().unwrap_or_default();
            if self.consumer.pause(&assigned).is_ok() {
                self.paused.extend(assigned.elements().iter().map(|p| (p.topic().to_owned(), p.partition())));
            }
            let Ok(received) = timeout_at(until, self.receive()).await else { return };
            self.keep(received);
        }
    }

    /// Lets the offsets move past `records`, and fetching go on.
    pub fn mark_done(&mut self, records: &[Record]) -> Result<(), Trouble> {
        // On brokers that came back empty, these offsets would name other records. A repeat does no harm.
        if let Some(error) = self.trouble.take() {
            return Err(error.into());
        }
        let last: BTreeMap<_, _> = records.iter().map(|r| ((r.topic.name, r.partition), r.offset)).collect();
        let mut next = TopicPartitionList::new();
        for ((topic, partition), offset) in last {
            for (name, _) in self.topics.iter().filter(|(_, known)| known.name == topic) {
                next.add_partition_offset(name, partition, Offset::Offset(offset + 1))?;
            }
        }
        if let Err(error) = self.consumer.store_offsets(&next) {
            tracing::debug!(%error, "a partition has moved; its new owner will repeat these records");
        }
        if !self.paused.is_empty() {
            // Also those that have moved away: they would come back still paused.
            let mut paused = TopicPartitionList::new();
            for (topic, partition) in std::mem::take(&mut self.paused) {
                paused.add_partition(&topic, partition);
            }
            self.consumer.resume(&paused)?;
        }
        Ok(())
    }

    /// Commits the stored offsets and leaves the group.
    pub async fn leave(self) {
        self.consumer.context().note_leaving();
        let _closed = close_in_background(self.consumer).await;
    }

    async fn receive(&self) -> KafkaResult<Option<Record>> {
        let message = self.consumer.recv().await?;
        Ok(self.topics.iter().find(|(name, _)| name == message.topic()).map(|(_, topic)| Record {
            topic: *topic,
            partition: message.partition(),
            offset: message.offset(),
            key: message.key().map(<[u8]>::to_vec),
            value: message.payload().unwrap_or_default().to_vec(),
            trace: trace_of(&message),
            mark: header_of(&message, marks::HEADER).and_then(|header| marks::read(topic.name, header)),
        }))
    }

    fn keep(&mut self, received: KafkaResult<Option<Record>>) {
        use RDKafkaErrorCode::{
            AllBrokersDown, GroupAuthorizationFailed, TopicAuthorizationFailed, UnknownPartition, UnknownTopic,
            UnknownTopicOrPartition,
        };
        match received {
            Ok(record) => self.early.extend(record),
            Err(
                error @ (KafkaError::MessageConsumptionFatal(_)
                | KafkaError::MessageConsumption(UnknownTopicOrPartition | UnknownTopic | UnknownPartition)),
            ) => self.trouble = Some(error),
            // The brokers may come back empty. If this client rejoined before its topics were made again, it would be
            // given no partition, and might never ask again.
            Err(error @ KafkaError::MessageConsumption(AllBrokersDown)) => self.trouble = Some(error),
            // The client says this once and stays in its group. Its other topics may still be read meanwhile.
            Err(KafkaError::MessageConsumption(code @ (TopicAuthorizationFailed | GroupAuthorizationFailed))) => {
                if self.denied_at.is_none() {
                    tracing::error!(%code, "Kafka denies the consumer access; check its ACLs");
                    self.denied_at = Some(Instant::now());
                    self.status.note_denial(code);
                }
            }
            Err(error) => tracing::debug!(%error, "the Kafka client will retry"),
        }
    }
}

fn trace_of(message: &BorrowedMessage<'_>) -> Trace {
    header_of(message, "traceparent").and_then(Trace::parse).unwrap_or_else(|| Trace::start("record without a trace"))
}
