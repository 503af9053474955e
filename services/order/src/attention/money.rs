//! SQL for the refunds, disputes and payments that need a person.

use chrono::TimeDelta;
use contracts::Timestamp;
use db::Error;
use sqlx::PgConnection;

use super::item::{GRACE, Item};

const REFUND_OVERDUE_AFTER: TimeDelta = TimeDelta::hours(1);

/// Each condition has a partial index of its own, by `changed_at`.
macro_rules! refunds_where {
    ($condition:literal, $detail:literal) => {
        concat!(
            "SELECT refund_id::text AS id, order_id, jsonb_build_object('amount', amount, 'currency', currency) AS amount,
                    changed_at AS since, ",
            $detail,
            " AS detail FROM refunds WHERE ",
            $condition,
            " ORDER BY changed_at LIMIT $1"
        )
    };
}

pub async fn failed_refunds(connection: &mut PgConnection, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(refunds_where!(
        "status = 'FAILED'",
        "CASE WHEN failure_code IN ('charge_disputed', 'charge_for_pending_refund_disputed')
              THEN 'A dispute has stopped a refund. Waive it if the bank has paid the buyer, or try it again once you have won.'
              ELSE format('A refund has failed: %s. Try it again, or settle it elsewhere.', failure_code) END"
    ));
    Ok(query.bind(limit).fetch_all(connection).await?)
}

pub async fn manual_refunds(connection: &mut PgConnection, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(refunds_where!(
        "status = 'PENDING' AND provider = 'manual'",
        "format('Pay the buyer back by hand (method: %s), and report the refund as paid.', coalesce(method, 'other'))"
    ));
    Ok(query.bind(limit).fetch_all(connection).await?)
}

pub async fn overdue_refunds(connection: &mut PgConnection, now: Timestamp, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(refunds_where!(
        "status = 'PENDING' AND provider <> 'manual' AND changed_at < $2",
        "format('A refund has been pending for over an hour (provider: %s).', provider)"
    ));
    Ok(query.bind(limit).bind(now - REFUND_OVERDUE_AFTER).fetch_all(connection).await?)
}

/// Each status has a partial index of its own. An inquiry has taken no money, and so has no amount.
macro_rules! disputes_with_status {
    ($status:literal, $detail:literal) => {
        concat!(
            "SELECT payment_id::text AS id, order_id, (dispute ->> 'openedAt')::timestamptz AS since,
                    CASE WHEN dispute ->> 'status' = 'OPEN'
                         THEN jsonb_build_object('amount', dispute -> 'amount', 'currency', currency) END AS amount,
                    format('",
            $detail,
            r#"', dispute ->> 'reference', provider) AS detail
             FROM payments, jsonb_array_elements(disputes) AS dispute
             WHERE disputes @> '[{"status": ""#,
            $status,
            r#""}]' AND dispute ->> 'status' = '"#,
            $status,
            "' ORDER BY payment_id LIMIT $1"
        )
    };
}

pub async fn disputes(connection: &mut PgConnection, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(disputes_with_status!(
        "OPEN",
        "The bank of the buyer disputes a payment. Answer the dispute %s at the provider (%s)."
    ));
    Ok(query.bind(limit).fetch_all(connection).await?)
}

pub async fn inquiries(connection: &mut PgConnection, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(disputes_with_status!(
        "INQUIRY",
        "The bank of the buyer asks about a payment. Answer the inquiry %s at the provider (%s), or it may become a dispute."
    ));
    Ok(query.bind(limit).fetch_all(connection).await?)
}

/// A payment that waits for its buyer, and could not be cancelled at the end of its hold, is in doubt too.
pub async fn payments_in_doubt(connection: &mut PgConnection, now: Timestamp, limit: i64) -> Result<Vec<Item>, Error> {
    let query = sqlx::query_as(
        "SELECT payment_id::text AS id, order_id, jsonb_build_object('amount', amount, 'currency', currency) AS amount, since,
                format('A payment has no result (provider: %s), and its stock stays held until it has one.', provider) AS detail
         FROM (SELECT payment_id, order_id, amount, currency, provider, changed_at AS since
               FROM payments WHERE status = 'UNKNOWN'
               UNION ALL
               SELECT payment_id, order_id, amount, currency, provider,
                      (SELECT hold_expires_at FROM orders WHERE order_id = payments.order_id)
               FROM payments WHERE status = 'ACTION_REQUIRED') AS open
         WHERE since < $2 ORDER BY since LIMIT $1",
    );
    Ok(query.bind(limit).bind(now - GRACE).fetch_all(connection).await?)
}
