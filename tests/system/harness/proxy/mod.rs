//! A network that fails on command, between a service and a server.

mod broker_answers;
mod commits;

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering::Relaxed},
    },
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
    time::timeout,
};
use tokio_util::task::AbortOnDropHandle;

use self::{
    broker_answers::BrokerAnswers,
    commits::{Commit, Commits},
};
use super::TIMEOUT;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Up,
    /// Connections are closed, old and new.
    Down,
    /// Nothing gets through, and nothing is closed.
    Silent,
    /// A connection that asks for a commit fails, before or `after` the server has that. It is closed, or falls `silent`.
    FailsAtCommit {
        after: bool,
        silent: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Protocol {
    Plain,
    Kafka,
}

pub struct Proxy {
    /// The server's URL, with the proxy's port.
    pub url: String,
    server: Arc<AtomicU16>,
    link: watch::Sender<Link>,
    failed_commits: watch::Sender<Vec<Commit>>,
    _task: AbortOnDropHandle<()>,
}

impl Proxy {
    pub async fn to(url: &str) -> Self {
        Self::speaking(Protocol::Plain, url).await
    }

    /// For a lone broker. Its `url` is then the value for `KAFKA_BROKERS`.
    pub async fn to_kafka(brokers: &str) -> Self {
        let mut proxy = Self::speaking(Protocol::Kafka, &format!("kafka://{brokers}")).await;
        proxy.url = proxy.url.replace("kafka://", "");
        proxy
    }

    async fn speaking(protocol: Protocol, url: &str) -> Self {
        let mut url = reqwest::Url::parse(url).unwrap();
        let server = Arc::new(AtomicU16::new(url.port().unwrap()));
        let target = server.clone();
        let port = local_stack::free_port().unwrap();
        url.set_port(Some(port)).unwrap();
        let listener = TcpListener::bind(("127.0.0.1", port)).await.unwrap();
        let (link, state) = watch::channel(Link::Up);
        let failed_commits = watch::Sender::new(Vec::new());
        let failed = failed_commits.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(carry(protocol, client, target.load(Relaxed), state.clone(), failed.clone()));
                while connections.try_join_next().is_some() {}
            }
        });
        Self { url: url.to_string(), server, link, failed_commits, _task: AbortOnDropHandle::new(task) }
    }

    /// As when a name in the DNS moves: the connections that are open stay where they are.
    pub fn point_to(&self, port: u16) {
        self.server.store(port, Relaxed);
    }

    pub fn set(&self, link: Link) {
        self.link.send_replace(link);
    }

    /// Waits until the next commit has been made to fail.
    pub async fn fails_a_commit(&self) {
        timeout(TIMEOUT, self.failed_commits.subscribe().changed()).await.expect("a commit comes").unwrap();
    }

    /// How many of the commits that it has made to fail were shortcuts.
    pub fn failed_shortcuts(&self) -> usize {
        self.failed_commits.borrow().iter().filter(|commit| **commit == Commit::Shortcut).count()
    }
}

async fn carry(
    protocol: Protocol,
    mut client: TcpStream,
    port: u16,
    mut link: watch::Receiver<Link>,
    failed: watch::Sender<Vec<Commit>>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut request, mut response) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    let mut answers = BrokerAnswers::between(port, client.local_addr()?.port());
    let mut commits = Commits::default();
    while *link.borrow_and_update() != Link::Down {
        let is_silent = *link.borrow() == Link::Silent;
        tokio::select! {
            read = client.read(&mut request), if !is_silent => match read? {
                0 => break,
                length => {
                    let state = *link.borrow();
                    let commit = commits.asked_by(&request[..length]);
                    if let Link::FailsAtCommit { after, silent } = state && let Some(commit) = commit {
                        server.write_all(&request[..if after { length } else { 0 }]).await?;
                        failed.send_modify(|failed| failed.push(commit));
                        while silent && client.read(&mut request).await? > 0 {}
                        // If silent, the server is not told that its client has gone, and must time out by itself.
                        drop(client);
                        while silent && server.read(&mut response).await? > 0 {}
                        return Ok(());
                    }
                    server.write_all(&request[..length]).await?;
                }
            },
            read = server.read(&mut response), if !is_silent => match read? {
                0 => break,
                length if protocol == Protocol::Kafka => client.write_all(&answers.pass(&response[..length])).await?,
                length => client.write_all(&response[..length]).await?,
            },
            _ = link.changed() => {}
        }
    }
    Ok(())
}
