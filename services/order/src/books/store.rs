//! SQL for the books.

use contracts::{Method, Money, Timestamp};
use db::{Error, Writes};
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow, types::Json};

use super::{
    entry::{Entry, EntryType},
    parts::tax_in,
};

const COUNTER: &str = "ordersaga_transactions_total";

/// Prometheus sees no increase in a counter that first appears above zero.
pub fn start_counters() {
    use EntryType::*;
    for kind in [Charge, Refund, RefundReversed, Dispute, DisputeWon] {
        metrics::counter!(COUNTER, "type" => kind.as_str()).absolute(0);
    }
}

/// Adds `entries` to `writes`, and counts them once those have committed.
pub fn append(writes: &mut Writes, entries: Vec<Entry>) {
    if entries.is_empty() {
        return;
    }
    writes
        .rows_of("transactions", &entries)
        .column("type", |entry| entry.r#type)
        .column("amount", |entry| entry.amount.amount)
        .column("currency", |entry| entry.amount.currency.as_str())
        .column("parts", |entry| (!entry.parts.is_empty()).then_some(Json(&entry.parts)))
        .column("tax", |entry| tax_in(&entry.parts))
        .column("order_id", |entry| entry.order_id)
        .column("provider", |entry| entry.provider)
        .column("method", |entry| entry.method.as_ref().map(Method::as_str))
        .column("provider_reference", |entry| entry.provider_reference.as_deref())
        .column("occurred_at", |entry| entry.occurred_at)
        .insert();
    writes.after_commit(move |_| {
        for entry in entries {
            metrics::counter!(COUNTER, "type" => entry.r#type.as_str()).increment(1);
        }
    });
}

impl FromRow<'_, PgRow> for Entry {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            r#type: row.try_get("type")?,
            amount: Money::from_row(row)?,
            parts: row.try_get::<Option<Json<_>>, _>("parts")?.unwrap_or_default().0,
            order_id: row.try_get("order_id")?,
            provider: row.try_get("provider")?,
            method: row.try_get("method")?,
            provider_reference: row.try_get("provider_reference")?,
            occurred_at: row.try_get("occurred_at")?,
        })
    }
}

#[derive(sqlx::FromRow)]
pub struct StoredEntry {
    #[sqlx(flatten)]
    pub entry: Entry,
    /// Orders the entries of one instant.
    pub number: i64,
}

/// Oldest first, from after the time and number `after` until before `until`.
pub async fn list(
    connection: &mut PgConnection,
    after: (Timestamp, i64),
    until: Option<Timestamp>,
    limit: i64,
) -> Result<Vec<StoredEntry>, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM transactions
         WHERE (occurred_at, number) > ($1, $2) AND occurred_at < coalesce($3::timestamptz, 'infinity')
         ORDER BY occurred_at, number LIMIT $4",
    );
    Ok(query.bind(after.0).bind(after.1).bind(until).bind(limit).fetch_all(connection).await?)
}
