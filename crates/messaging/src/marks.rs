//! A record's [`Mark`], which travels in a header.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::{Duration, Instant},
};

use contracts::{Timestamp, Topic, control::Mark};
use rdkafka::{
    Offset, TopicPartitionList,
    consumer::{BaseConsumer, Consumer},
    error::{
        KafkaError, KafkaResult,
        RDKafkaErrorCode::{GroupAuthorizationFailed, TopicAuthorizationFailed},
    },
};

use crate::{
    Kafka,
    kafka::{call_within, close_in_background},
    record::header_of,
};

pub(crate) const HEADER: &str = "ordersaga-mark";

/// Of each partition. It reaches back past what a service publishes in its first moments.
const RECORDS_READ: i64 = 2000;
const READ_TIMEOUT: Duration = Duration::from_secs(5);

/// It names the topic, so that a mark which a consumer copies into a record of its own counts for nothing.
pub(crate) fn written(topic: &str, mark: Mark) -> String {
    format!("{topic} {} {}", mark.life, mark.at.timestamp_micros())
}

pub(crate) fn read(topic: &str, header: &[u8]) -> Option<Mark> {
    let (life, micros) = str::from_utf8(header).ok()?.strip_prefix(topic)?.strip_prefix(' ')?.split_once(' ')?;
    let at = Timestamp::from_timestamp_micros(micros.parse().ok()?).filter(|time| contracts::is_plausible(*time))?;
    Some(Mark { life: life.parse().ok()?, at })
}

/// The latest mark of each life.
#[derive(Debug, Default)]
pub struct LatestMarks(BTreeMap<i64, Timestamp>);

impl LatestMarks {
    pub fn note(&mut self, Mark { life, at }: Mark) {
        let latest = self.0.entry(life).or_insert(at);
        *latest = at.max(*latest);
    }

    pub fn take(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.0).into_iter().map(|(life, at)| Mark { life, at }).collect()
    }
}

impl Kafka {
    /// The marks at the end of `topics`, but for those that this service has no right to read. `None` while Kafka cannot
    /// say. `group` is only named, and not joined.
    pub async fn last_marks(&self, group: &'static str, topics: Vec<Topic>) -> Option<Vec<Mark>> {
        let kafka = self.clone();
        let read = call_within(READ_TIMEOUT * 2, move || kafka.read_marks(group, &topics)).await;
        read.inspect_err(|error| tracing::info!(%error, "Kafka cannot yet say how far the database had come")).ok()
    }

    fn read_marks(&self, group: &str, topics: &[Topic]) -> KafkaResult<Vec<Mark>> {
        let deadline = Instant::now() + READ_TIMEOUT;
        let tuning = [("fetch.wait.max.ms", "10"), ("queued.max.messages.kbytes", "8192")];
        let required =
            [("enable.auto.commit", "false"), ("enable.partition.eof", "true"), ("auto.offset.reset", "earliest")];
        let mut config = self.config(&tuning, &required);
        config.set("group.id", self.prefixed(group));

        let mut marks = LatestMarks::default();
        // One at a time, because the end of a partition is reported without its topic.
        for topic in topics {
            let consumer: BaseConsumer = config.create()?;
            let read = self.read_tail(&consumer, *topic, deadline, &mut marks);
            close_in_background(consumer);
            let code = read.as_ref().err().and_then(KafkaError::rdkafka_error_code);
            if !matches!(code, Some(TopicAuthorizationFailed | GroupAuthorizationFailed)) {
                read?;
            }
        }
        Ok(marks.take())
    }

    fn read_tail(
        &self,
        consumer: &BaseConsumer,
        topic: Topic,
        deadline: Instant,
        marks: &mut LatestMarks,
    ) -> KafkaResult<()> {
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let name = self.prefixed(topic.name);
        let metadata = consumer.fetch_metadata(Some(&name), time_left())?;
        let partitions = metadata.topics().iter().flat_map(|found| found.partitions());
        let mut unread: BTreeSet<_> = partitions.filter(|found| found.leader() >= 0).map(|found| found.id()).collect();
        let mut tails = TopicPartitionList::new();
        for partition in &unread {
            tails.add_partition_offset(&name, *partition, Offset::OffsetTail(RECORDS_READ))?;
        }
        consumer.assign(&tails)?;
        while !unread.is_empty() {
            match consumer.poll(time_left()).ok_or(KafkaError::NoMessageReceived)? {
                Ok(record) => {
                    if let Some(mark) = header_of(&record, HEADER).and_then(|header| read(topic.name, header)) {
                        marks.note(mark);
                    }
                }
                Err(KafkaError::PartitionEOF(partition)) => drop(unread.remove(&partition)),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_counts_only_on_the_topic_that_it_was_written_for() {
        let mark = Mark { life: -7, at: Timestamp::from_timestamp_micros(1_800_000_000_000_001).unwrap() };
        let header = written("inventory.reply", mark);
        assert_eq!(read("inventory.reply", header.as_bytes()), Some(mark));
        assert_eq!(read("inventory.command", header.as_bytes()), None);
    }
}
