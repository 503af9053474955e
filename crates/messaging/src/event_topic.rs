//! Notices that `order.event` has lost records: it was deleted, or its brokers came back empty.
//!
//! A partition's end only ever moves on. So records are lost if Kafka gives an earlier end than it once had, or puts a new
//! record before that end.

use std::{sync::Arc, time::Duration};

use contracts::Topic;
use rdkafka::{
    error::{KafkaError, KafkaResult},
    producer::{BaseProducer, Producer},
};
use tokio::sync::Mutex;

use crate::{
    Kafka,
    ends::Ends,
    kafka::{call_within, close_in_background},
};

const TIMEOUT: Duration = Duration::from_secs(2);
/// Of all the requests of one look, which may have to make the topics.
const LOOK_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct EventTopic {
    kafka: Kafka,
    client: Arc<Mutex<Option<BaseProducer>>>,
}

impl EventTopic {
    /// Call it before the relay starts, with the `ends` that an earlier process has known.
    pub fn new(kafka: Kafka, ends: Ends) -> Self {
        kafka.event_topic.state().ends = ends;
        Self { kafka, client: Arc::default() }
    }

    /// The ends as they are known now, and whether records have been lost since [`EventTopic::forget_loss`].
    pub fn status(&self) -> (Ends, bool) {
        let state = self.kafka.event_topic.state();
        (state.ends.clone(), state.has_lost_records)
    }

    pub fn forget_loss(&self) {
        self.kafka.event_topic.state().has_lost_records = false;
    }

    /// The relay learns the ends as it sends. This is for the times in which it has nothing to send. It does not wait.
    pub fn ask_kafka(&self) {
        // A look that is still waiting for Kafka makes another needless.
        let Ok(mut kept) = self.client.clone().try_lock_owned() else { return };
        let (this, client) = (self.clone(), kept.take());
        tokio::spawn(async move {
            let looked = call_within(LOOK_TIMEOUT, move || this.look(client)).await;
            *kept = looked.inspect_err(|error| tracing::debug!(%error, "cannot read the ends of order.event")).ok();
        });
    }

    /// Returns the client, for the next look.
    fn look(&self, client: Option<BaseProducer>) -> KafkaResult<BaseProducer> {
        let producer = match client {
            Some(producer) => producer,
            None => self.kafka.config(&[], &[("allow.auto.create.topics", "false")]).create()?,
        };
        if let Err(error) = self.read_ends(&producer) {
            close_in_background(producer);
            return Err(error);
        }
        Ok(producer)
    }

    fn read_ends(&self, producer: &BaseProducer) -> KafkaResult<()> {
        producer.poll(Duration::ZERO);
        let known = &self.kafka.event_topic;
        let before = known.ends();
        let name = self.kafka.prefixed(Topic::ORDER_EVENT.name);
        let metadata = producer.client().fetch_metadata(Some(&name), TIMEOUT)?;
        let partitions: Vec<_> = metadata.topics().iter().flat_map(|topic| topic.partitions()).collect();
        if partitions.is_empty() {
            self.kafka.ensure_topics_blocking()?;
            return Err(KafkaError::Canceled);
        }
        // A topic that was made again may have fewer partitions.
        for gone in before.keys().filter(|id| **id as usize >= partitions.len()) {
            known.note(&before, *gone, 0, 0);
        }
        for partition in partitions {
            let (_, end) = producer.client().fetch_watermarks(&name, partition.id(), TIMEOUT)?;
            known.note(&before, partition.id(), end, end);
        }
        Ok(())
    }
}
