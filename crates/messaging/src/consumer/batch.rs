//! Applies one batch so that a bad member never fails its neighbours.

use std::sync::OnceLock;

use db::Database;

use super::Handler;
use crate::{Error, Fault, Record, Trace, Transaction, bounded, dead_letters, deferred};

/// On success every record has been applied, deferred or dead-lettered. On an error any of them may have been.
pub async fn handle<H: Handler>(database: &Database, handler: &H, records: &[&Record]) -> Result<(), Error> {
    if H::IS_ORDER_FREE {
        handle_in_any_order(database, handler, records).await
    } else {
        handle_in_order(database, handler, records).await
    }
}

pub async fn defer<H: Handler>(database: &Database, handler: &H, records: &[&Record]) -> Result<(), Error> {
    let subjects: Vec<_> = records.iter().map(|record| subject_of(handler, record)).collect();
    let records: Vec<_> = records.iter().copied().zip(subjects.iter().map(String::as_str)).collect();
    bounded(deferred::insert(database, &records)).await
}

fn subject_of<H: Handler>(handler: &H, record: &Record) -> String {
    handler.decode(record).map(|message| handler.subject_of(&message)).unwrap_or_default()
}

async fn handle_in_any_order<H: Handler>(database: &Database, handler: &H, records: &[&Record]) -> Result<(), Error> {
    // Finding a subject takes another decoding, which only a batch that fails should pay for.
    let subjects = vec![OnceLock::new(); records.len()];
    let subject_at = |index: usize| subjects[index].get_or_init(|| subject_of(handler, records[index])).as_str();
    let commit_part = |part: Vec<&usize>| {
        let part: Vec<&Record> = part.into_iter().map(|&index| records[index]).collect();
        async move { commit_together(database, handler, &part).await }
    };
    let indexes: Vec<usize> = (0..records.len()).collect();
    let mut failed = Vec::new();
    for part in db::isolate(&indexes, |&index| subject_at(index), commit_part).await {
        match part.outcome {
            Ok(()) => {}
            Err(error) if error.fault() == Fault::Outage => return Err(error),
            Err(_) => failed.extend(part.indexes),
        }
    }
    failed.sort_unstable();
    let failed: Vec<_> = failed.into_iter().map(|index| (records[index], subject_at(index))).collect();
    bounded(deferred::insert(database, &failed)).await
}

/// No record may pass one that can still succeed, so only those whose values can never be stored are taken out.
async fn handle_in_order<H: Handler>(database: &Database, handler: &H, records: &[&Record]) -> Result<(), Error> {
    match commit_together(database, handler, records).await {
        Err(error) if error.fault() == Fault::Data => {}
        other => return other,
    }
    for &record in records {
        match commit_together(database, handler, &[record]).await {
            Err(error) if error.fault() == Fault::Data => {
                let reason = error.to_string();
                bounded(async { dead_letters::insert(&mut *database.connection().await?, record, &reason).await })
                    .await?;
            }
            other => other?,
        }
    }
    Ok(())
}

async fn commit_together<H: Handler>(database: &Database, handler: &H, records: &[&Record]) -> Result<(), Error> {
    let decoded = Decoded::of(handler, records);
    bounded(async {
        if decoded.dead.is_empty() && handler.apply_from_memory(&decoded.messages).await? {
            return Ok(());
        }
        decoded.commit(database.begin().await?, handler).await
    })
    .await
}

/// A batch of records, as its handler reads them.
pub struct Decoded<'a, H: Handler> {
    messages: Vec<(H::Message, Trace)>,
    /// The record of each message.
    sources: Vec<&'a Record>,
    /// The records that can never work, each with the reason.
    dead: Vec<(&'a Record, String)>,
}

impl<'a, H: Handler> Decoded<'a, H> {
    pub fn of(handler: &H, records: &[&'a Record]) -> Self {
        let mut decoded = Self { messages: Vec::new(), sources: Vec::new(), dead: Vec::new() };
        for &record in records {
            match handler.decode(record) {
                Ok(message) => {
                    decoded.messages.push((message, record.trace));
                    decoded.sources.push(record);
                }
                Err(_) if record.topic.may_ignore(&record.value) => {}
                Err(invalid) => decoded.dead.push((record, invalid.0)),
            }
        }
        decoded
    }

    /// Commits `tx` with the records' effects, and with a dead letter for each that can never work.
    pub async fn commit(self, mut tx: Transaction, handler: &H) -> Result<(), Error> {
        for (record, reason) in self.apply(&mut tx, handler).await? {
            dead_letters::insert(&mut tx, record, &reason).await?;
        }
        tx.commit().await
    }

    /// Returns the records that can never work, each with the reason.
    pub async fn apply(self, tx: &mut Transaction, handler: &H) -> Result<Vec<(&'a Record, String)>, Error> {
        let Self { messages, sources, mut dead } = self;
        if !messages.is_empty() {
            let refusals = handler.apply(tx, &messages).await?;
            dead.extend(refusals.into_iter().map(|refusal| (sources[refusal.index], refusal.reason)));
        }
        Ok(dead)
    }
}
