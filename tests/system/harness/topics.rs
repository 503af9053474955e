//! A world's Kafka topics, as another team would read and write them.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use contracts::Topic;
use rdkafka::{
    ClientConfig, Message, Offset, TopicPartitionList,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    client::DefaultClientContext,
    consumer::{BaseConsumer, CommitMode, Consumer},
    error::KafkaError,
    message::Headers,
    producer::{FutureProducer, FutureRecord},
};
use serde_json::Value;

use super::{TIMEOUT, until, until_some};

#[derive(Clone)]
pub struct Topics {
    pub brokers: String,
    pub prefix: String,
    /// Whether the test has sent any record of its own.
    pub has_sent: Arc<AtomicBool>,
}

#[derive(Debug, Clone)]
pub struct Record {
    pub partition: i32,
    pub key: String,
    pub value: Value,
    pub headers: BTreeMap<String, String>,
}

impl Topics {
    pub fn config(&self) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", &self.brokers);
        config
    }

    /// Sends to inventory in the order given, with no headers.
    pub async fn send_commands(&self, key: &str, values: &[impl ToString]) {
        self.send("inventory.command", key, values).await;
    }

    pub async fn send(&self, topic: &str, key: &str, values: &[impl ToString]) {
        self.has_sent.store(true, Relaxed);
        until("the topic exists", async || self.blocking(topic, partitions).await.is_some()).await;
        let producer: FutureProducer = self.config().set("partitioner", "murmur2_random").create().unwrap();
        for value in values {
            let (topic, value) = (format!("{}{topic}", self.prefix), value.to_string());
            producer.send(FutureRecord::to(&topic).key(key).payload(&value), TIMEOUT).await.unwrap();
        }
    }

    /// Everything in the topic, in the order of each partition.
    pub async fn read(&self, topic: &str) -> Vec<Record> {
        until_some("the topic can be read", async || self.blocking(topic, read_to_end).await).await
    }

    /// The records of one key, once there are `count` of them.
    pub async fn read_key(&self, topic: &str, key: &Value, count: usize) -> Vec<Record> {
        until_some(&format!("{topic} has {count} records of {key}"), async || {
            let records: Vec<_> = self.read(topic).await.into_iter().filter(|record| record.key == *key).collect();
            (records.len() >= count).then_some(records)
        })
        .await
    }

    /// How many commands inventory's consumer group has committed.
    pub async fn committed_commands(&self) -> i64 {
        let committed = |consumer: &BaseConsumer, topic: &str| {
            let offsets = consumer.committed_offsets(partitions(consumer, topic)?, TIMEOUT).ok()?;
            Some(offsets.elements().iter().map(|partition| partition.offset().to_raw().unwrap().max(0)).sum())
        };
        until_some("the offsets can be read", async || self.blocking("inventory.command", committed).await).await
    }

    /// Moves a service's offsets back to the start. That is refused until its group has no member.
    pub async fn rewind(&self, service: &str, topic: &str) {
        let rewind = |consumer: &BaseConsumer, topic: &str| {
            let mut partitions = partitions(consumer, topic)?;
            partitions.set_all_offsets(Offset::Offset(0)).unwrap();
            consumer.commit(&partitions, CommitMode::Sync).ok()
        };
        until_some("the offsets are reset", async || self.in_group_of(service, topic, rewind).await).await;
    }

    /// The id of the broker that leads the topic's first partition.
    pub async fn leader(&self, topic: &str) -> i32 {
        let leader = |consumer: &BaseConsumer, topic: &str| {
            let metadata = consumer.fetch_metadata(Some(topic), Duration::from_secs(5)).ok()?;
            Some(metadata.topics().first()?.partitions().first()?.leader()).filter(|leader| *leader > 0)
        };
        until_some("the topic has a leader", async || self.blocking(topic, leader).await).await
    }

    pub async fn count_brokers(&self) -> usize {
        let count =
            |consumer: &BaseConsumer, _: &str| Some(consumer.fetch_metadata(None, TIMEOUT).ok()?.brokers().len());
        until_some("the brokers are listed", async || self.blocking("", count).await).await
    }

    /// As an operator would before the first start, with one partition and a setting of their own.
    pub async fn create(&self, topic: &str, setting: &str, value: &str) {
        let admin: AdminClient<DefaultClientContext> = self.config().create().unwrap();
        let name = format!("{}{topic}", self.prefix);
        let topic = NewTopic::new(&name, 1, TopicReplication::Fixed(1)).set(setting, value);
        admin.create_topics([&topic], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
    }

    /// Makes the topic anew, with one partition on the first broker alone, and one on the second.
    pub async fn spread_over_two_brokers(&self, topic: &str) {
        let admin: AdminClient<DefaultClientContext> = self.config().create().unwrap();
        let name = format!("{}{topic}", self.prefix);
        admin.delete_topics(&[&name], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
        let assignment: &[&[i32]] = &[&[1], &[2]];
        let topic = NewTopic::new(&name, 2, TopicReplication::Variable(assignment));
        admin.create_topics([&topic], &AdminOptions::new()).await.unwrap().remove(0).unwrap();
    }

    /// A broker with hundreds of stale partitions is slow to restart.
    pub async fn delete_one(&self, topic: &str) {
        let admin: AdminClient<DefaultClientContext> = self.config().create().unwrap();
        let deleted = admin.delete_topics(&[&format!("{}{topic}", self.prefix)], &AdminOptions::new()).await;
        deleted.unwrap().pop().unwrap().unwrap();
    }

    pub async fn delete(&self) {
        let admin: AdminClient<DefaultClientContext> = self.config().create().unwrap();
        let names = Topic::ALL.map(|topic| format!("{}{}", self.prefix, topic.name));
        admin.delete_topics(&names.each_ref().map(String::as_str), &AdminOptions::new()).await.unwrap();
    }

    async fn blocking<T: Send + 'static>(&self, topic: &str, work: fn(&BaseConsumer, &str) -> T) -> T {
        self.in_group_of("inventory", topic, work).await
    }

    /// The consumer never subscribes, so naming a service's group does not disturb it.
    async fn in_group_of<T: Send + 'static>(
        &self,
        service: &str,
        topic: &str,
        work: fn(&BaseConsumer, &str) -> T,
    ) -> T {
        let (mut config, topic) = (self.config(), format!("{}{topic}", self.prefix));
        config.set("group.id", format!("{}ordersaga-{service}", self.prefix)).set("enable.auto.commit", "false");
        config.set("enable.partition.eof", "true").set("fetch.wait.max.ms", "10").set("fetch.queue.backoff.ms", "10");
        tokio::task::spawn_blocking(move || work(&config.create().unwrap(), &topic)).await.unwrap()
    }
}

fn partitions(consumer: &BaseConsumer, topic: &str) -> Option<TopicPartitionList> {
    let metadata = consumer.fetch_metadata(Some(topic), Duration::from_secs(5)).ok()?;
    let mut list = TopicPartitionList::new();
    for partition in metadata.topics().first()?.partitions() {
        list.add_partition_offset(topic, partition.id(), Offset::Beginning).unwrap();
    }
    (list.count() > 0).then_some(list)
}

fn read_to_end(consumer: &BaseConsumer, topic: &str) -> Option<Vec<Record>> {
    let partitions = partitions(consumer, topic)?;
    consumer.assign(&partitions).ok()?;
    let (mut records, mut ended) = (Vec::new(), std::collections::BTreeSet::new());
    while ended.len() < partitions.count() {
        let text = |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned();
        match consumer.poll(Duration::from_secs(10))? {
            Ok(message) => records.push(Record {
                partition: message.partition(),
                key: text(message.key()),
                value: serde_json::from_slice(message.payload().unwrap_or_default()).unwrap_or_default(),
                headers: (message.headers().into_iter().flat_map(Headers::iter))
                    .map(|header| (header.key.to_owned(), text(header.value)))
                    .collect(),
            }),
            Err(KafkaError::PartitionEOF(partition)) => drop(ended.insert(partition)),
            Err(_) => return None,
        }
    }
    Some(records)
}
