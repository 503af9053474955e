//! A replica whose own clock is wrong.

use std::path::PathBuf;

use local_stack::free_port;

use super::Replica;

impl Replica {
    /// A [twin](Self::twin) whose clock is ten minutes ahead, and that cannot reach Kafka.
    pub fn twin_ten_minutes_ahead(&self) -> Self {
        let replica = self.twin();
        // libfaketime misses `cnd_timedwait`, so each wait of librdkafka would last ten minutes longer. A replica that
        // cannot reach Kafka takes no partitions, and so cannot stall them.
        replica.set("KAFKA_BROKERS", &format!("127.0.0.1:{}", free_port().unwrap()));
        replica.set("LD_PRELOAD", faketime_library().to_str().unwrap());
        replica.set("FAKETIME", "+10m");
        // A wrong date leaves the monotonic clock as it is.
        replica.set("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        replica
    }
}

fn faketime_library() -> PathBuf {
    let folders = std::fs::read_dir("/usr/lib").unwrap().map(|entry| entry.unwrap().path());
    let mut candidates = folders.map(|folder| folder.join("faketime/libfaketimeMT.so.1"));
    candidates.find(|library| library.exists()).expect("libfaketime is installed, as by `apt install faketime`")
}
