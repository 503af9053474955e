//! Records that can never be handled, kept with their bytes and the reason.

use sqlx::PgConnection;

use crate::{Error, Record};

const MAX_REASON_CHARACTERS: usize = 1000;

pub(crate) async fn insert(connection: &mut PgConnection, record: &Record, reason: &str) -> Result<(), Error> {
    let reason = printable(reason);
    sqlx::query(
        r#"INSERT INTO dead_letters (topic, partition, "offset", key, value, reason) VALUES ($1, $2, $3, $4, $5, $6)
           ON CONFLICT DO NOTHING"#,
    )
    .bind(record.topic.name)
    .bind(record.partition)
    .bind(record.offset)
    .bind(&record.key)
    .bind(&record.value)
    .bind(&reason)
    .execute(connection)
    .await?;
    tracing::warn!(topic = record.topic.name, record.partition, record.offset, reason, "dead letter");
    Ok(())
}

/// A reason may quote the record, and a `text` column refuses NUL.
fn printable(reason: &str) -> String {
    reason
        .chars()
        .take(MAX_REASON_CHARACTERS)
        .map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}
