//! The broker's settings, once for both a properties file and a container's variables.

use super::OutsideListener;

const SINGLE_NODE: [(&str, &str); 15] = [
    ("node.id", "1"),
    ("process.roles", "broker,controller"),
    ("controller.listener.names", "CONTROLLER"),
    ("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,OUTSIDE:PLAINTEXT"),
    ("offsets.topic.replication.factor", "1"),
    ("offsets.topic.num.partitions", "3"),
    ("transaction.state.log.replication.factor", "1"),
    ("transaction.state.log.min.isr", "1"),
    ("group.initial.rebalance.delay.ms", "0"),
    // The default of 6 s would refuse a KAFKA_CONFIG that asks for a quicker takeover.
    ("group.min.session.timeout.ms", "1000"),
    // As on most production clusters, so that a service that forgets to create a topic fails here too.
    ("auto.create.topics.enable", "false"),
    // After a crash the broker cannot register again until its old session has run out, by default in 9 s.
    ("broker.session.timeout.ms", "4000"),
    ("broker.heartbeat.interval.ms", "500"),
    // The default takes 128 MiB of the heap at start.
    ("log.cleaner.dedupe.buffer.size", "16777216"),
    // Two index files of this size are laid out for every partition, and the tests make hundreds.
    ("log.index.size.max.bytes", "1048576"),
];

pub(super) struct Settings<'a> {
    /// The address and port that the broker binds.
    pub(super) listen: &'a str,
    /// The loopback port on which clients reach it.
    pub(super) client_port: u16,
    pub(super) controller_port: u16,
    pub(super) outside: Option<&'a OutsideListener>,
    pub(super) data_path: &'a str,
}

impl Settings<'_> {
    pub(super) fn as_properties(&self) -> String {
        self.all().map(|(name, value)| format!("{name}={value}\n")).collect()
    }

    pub(super) fn as_variables(&self) -> impl Iterator<Item = (String, String)> {
        self.all().map(|(name, value)| (format!("KAFKA_{}", name.to_uppercase().replace('.', "_")), value))
    }

    fn all(&self) -> impl Iterator<Item = (&'static str, String)> {
        let controller = format!("127.0.0.1:{}", self.controller_port);
        let mut listeners = format!("PLAINTEXT://{},CONTROLLER://{controller}", self.listen);
        let mut advertised = format!("PLAINTEXT://127.0.0.1:{}", self.client_port);
        if let Some(outside) = self.outside {
            listeners += &format!(",OUTSIDE://0.0.0.0:{}", outside.port);
            advertised += &format!(",OUTSIDE://{}", outside.advertised.as_str());
        }
        SINGLE_NODE.into_iter().map(|(name, value)| (name, value.to_owned())).chain([
            ("listeners", listeners),
            ("advertised.listeners", advertised),
            ("controller.quorum.voters", format!("1@{controller}")),
            ("log.dirs", self.data_path.to_owned()),
        ])
    }
}
