//! SQL for payments.

use std::time::Duration;

use contracts::{CouponId, Currency, Money, OrderId, Payment, PaymentId, PaymentStatus, Timestamp};
use messaging::Error;
use serde::Serialize;
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow};
use utoipa::ToSchema;
use uuid::Uuid;

/// Writes each payment that differs from its row, with the time of recovery's first look. Its order must be locked.
pub async fn save(
    connection: &mut PgConnection,
    rows: &[(OrderId, &Payment, Option<Timestamp>)],
    now: Timestamp,
) -> Result<(), Error> {
    if rows.is_empty() {
        return Ok(());
    }
    let payments = || rows.iter().map(|(_, payment, _)| *payment);
    sqlx::query(
        "INSERT INTO payments AS old (payment_id, order_id, status, amount, discount, currency, coupon_id,
                                      provider_reference, failure_code, due_at, first_outcome, changed_at)
         SELECT *, nullif(status, 'STARTED'), $11
         FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::bigint[], $5::bigint[], $6::text[], $7::uuid[],
                     $8::text[], $9::text[], $10::timestamptz[]) AS new (payment_id, order_id, status)
         ON CONFLICT (payment_id) DO UPDATE
         SET status = excluded.status, provider_reference = excluded.provider_reference,
             failure_code = excluded.failure_code, due_at = excluded.due_at, tries = 0, changed_at = excluded.changed_at,
             first_outcome = coalesce(old.first_outcome, excluded.first_outcome)
         WHERE (old.status, old.provider_reference, old.failure_code)
             IS DISTINCT FROM (excluded.status, excluded.provider_reference, excluded.failure_code)",
    )
    .bind(Vec::from_iter(payments().map(|payment| payment.payment_id)))
    .bind(Vec::from_iter(rows.iter().map(|(order_id, ..)| *order_id)))
    .bind(Vec::from_iter(payments().map(|payment| payment.status.as_str())))
    .bind(Vec::from_iter(payments().map(|payment| payment.amount.amount)))
    .bind(Vec::from_iter(payments().map(|payment| payment.discount.map(|off| off.amount))))
    .bind(Vec::from_iter(payments().map(|payment| payment.amount.currency.as_str())))
    .bind(Vec::from_iter(payments().map(|payment| payment.coupon_id)))
    .bind(Vec::from_iter(payments().map(|payment| payment.provider_reference.as_deref())))
    .bind(Vec::from_iter(payments().map(|payment| payment.failure_code.as_deref())))
    .bind(Vec::from_iter(rows.iter().map(|(.., due_at)| *due_at)))
    .bind(now)
    .execute(connection)
    .await?;
    Ok(())
}

/// The first status after STARTED, and the failure code.
pub async fn first_outcome(
    connection: &mut PgConnection,
    id: PaymentId,
) -> Result<(Option<PaymentStatus>, Option<String>), Error> {
    let query = sqlx::query_as("SELECT first_outcome, failure_code FROM payments WHERE payment_id = $1");
    Ok(query.bind(id).fetch_one(connection).await?)
}

#[derive(FromRow)]
pub struct Due {
    pub payment_id: PaymentId,
    pub order_id: OrderId,
    pub status: PaymentStatus,
    pub provider_reference: Option<String>,
    pub hold_is_over: bool,
    pub tries: i32,
    pub refund_round: i32,
    due_at: Timestamp,
    amount: i64,
    currency: Currency,
}

impl Due {
    pub fn amount(&self) -> Money {
        Money { amount: self.amount, currency: self.currency }
    }
}

/// Each turn doubles the pause before the next, up to eight times `pause`. A payment that waits for its buyer is
/// looked at without slowing down, and when its hold ends.
pub async fn take_due(
    connection: &mut PgConnection,
    now: Timestamp,
    pause: Duration,
    limit: usize,
) -> Result<Vec<Due>, Error> {
    let query = sqlx::query_as(
        "UPDATE payments SET tries = tries + 1, due_at = CASE payments.status
             WHEN 'ACTION_REQUIRED' THEN least($1 + make_interval(secs => $2), nullif(greatest(hold_expires_at, $1), $1))
             ELSE $1 + make_interval(secs => $2 * (1 << least(tries, 3))) END
         FROM orders
         WHERE orders.order_id = payments.order_id AND payment_id = ANY(ARRAY(
             SELECT payment_id FROM payments WHERE due_at <= $1 ORDER BY due_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
         RETURNING payment_id, payments.order_id, payments.status, provider_reference, tries, refund_round, due_at, amount,
                   currency, coalesce(hold_expires_at <= $1, true) AS hold_is_over",
    );
    Ok(query.bind(now).bind(pause.as_secs_f64()).bind(limit as i64).fetch_all(connection).await?)
}

/// Makes a payment due at once, if the provider could have news of it. A STARTED one is left to its request.
pub async fn prompt(connection: &mut PgConnection, reference: &str, now: Timestamp) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE payments SET due_at = $2 WHERE provider_reference = $1
         AND status IN ('UNKNOWN', 'ACTION_REQUIRED', 'REFUNDING', 'REFUNDED') AND failure_code IS NULL",
    );
    Ok(query.bind(reference).bind(now).execute(connection).await.map(drop)?)
}

/// Makes an UNKNOWN payment due at once, also if it has no reference.
pub async fn prompt_unknown(connection: &mut PgConnection, id: PaymentId, now: Timestamp) -> Result<(), Error> {
    let query = sqlx::query("UPDATE payments SET due_at = $2 WHERE payment_id = $1 AND status = 'UNKNOWN'");
    Ok(query.bind(id).bind(now).execute(connection).await.map(drop)?)
}

/// Does nothing if a webhook has asked for another look meanwhile.
pub async fn rest_if_refunded(connection: &mut PgConnection, due: &Due) -> Result<(), Error> {
    let query =
        sqlx::query("UPDATE payments SET due_at = NULL WHERE payment_id = $1 AND status = 'REFUNDED' AND due_at = $2");
    Ok(query.bind(due.payment_id).bind(due.due_at).execute(connection).await.map(drop)?)
}

pub async fn next_refund_round(connection: &mut PgConnection, id: PaymentId) -> Result<(), Error> {
    let query = sqlx::query("UPDATE payments SET refund_round = refund_round + 1 WHERE payment_id = $1");
    Ok(query.bind(id).execute(connection).await.map(drop)?)
}

/// A payment, for the operator.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PaymentRecord {
    pub order_id: OrderId,
    #[serde(flatten)]
    pub payment: Payment,
    #[schema(value_type = String, format = DateTime)]
    changed_at: Timestamp,
    /// When it is next looked up at the provider.
    #[schema(value_type = Option<String>, format = DateTime)]
    due_at: Option<Timestamp>,
}

impl FromRow<'_, PgRow> for PaymentRecord {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let currency = row.try_get("currency")?;
        let payment = Payment {
            payment_id: row.try_get("payment_id")?,
            status: row.try_get("status")?,
            amount: Money { amount: row.try_get("amount")?, currency },
            coupon_id: row.try_get::<Option<CouponId>, _>("coupon_id")?,
            discount: row.try_get::<Option<i64>, _>("discount")?.map(|amount| Money { amount, currency }),
            provider_reference: row.try_get("provider_reference")?,
            client_secret: None,
            failure_code: row.try_get("failure_code")?,
        };
        let (changed_at, due_at) = (row.try_get("changed_at")?, row.try_get("due_at")?);
        Ok(Self { order_id: row.try_get("order_id")?, payment, changed_at, due_at })
    }
}

macro_rules! select_payments {
    ($rest:expr) => {
        concat!(
            "SELECT payment_id, order_id, status, amount, discount, currency, coupon_id, provider_reference, ",
            "failure_code, changed_at, due_at FROM payments WHERE ",
            $rest
        )
    };
}

pub async fn find(connection: &mut PgConnection, id: PaymentId) -> Result<Option<PaymentRecord>, Error> {
    Ok(sqlx::query_as(select_payments!("payment_id = $1")).bind(id).fetch_optional(connection).await?)
}

/// Oldest first. The narrowest filter that is given picks the index.
pub async fn list(
    connection: &mut PgConnection,
    order_id: Option<OrderId>,
    reference: Option<&str>,
    status: Option<PaymentStatus>,
    after: Option<PaymentId>,
    limit: i64,
) -> Result<Vec<PaymentRecord>, Error> {
    macro_rules! led_by {
        ($filter:literal) => {
            select_payments!(concat!(
                $filter,
                " AND ($1::uuid IS NULL OR order_id = $1) AND ($2::text IS NULL OR provider_reference = $2)
                  AND ($3::text IS NULL OR status = $3) AND payment_id > $4 ORDER BY payment_id LIMIT $5"
            ))
        };
    }
    let query = sqlx::query_as(match (order_id, reference, status) {
        (Some(_), ..) => led_by!("order_id = $1"),
        (_, Some(_), _) => led_by!("provider_reference = $2"),
        (.., Some(_)) => led_by!("status = $3"),
        _ => led_by!("true"),
    });
    let query = query.bind(order_id).bind(reference).bind(status).bind(after.unwrap_or(PaymentId(Uuid::nil())));
    Ok(query.bind(limit).fetch_all(connection).await?)
}

#[derive(FromRow)]
pub struct Summary {
    pub unknown: i64,
    pub oldest_unknown_seconds: f64,
    pub refunding: i64,
    pub refunds_failed: i64,
}

/// A 3-D Secure prompt that could not be cancelled at the end of its hold counts as unknown.
pub async fn summary(connection: &mut PgConnection) -> Result<Summary, Error> {
    let query = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE status <> 'REFUNDING') AS unknown,
                coalesce(extract(epoch FROM now() - min(since) FILTER (WHERE status <> 'REFUNDING'))::float8, 0)
                    AS oldest_unknown_seconds,
                count(*) FILTER (WHERE status = 'REFUNDING') AS refunding,
                count(failure_code) AS refunds_failed
         FROM (SELECT status, failure_code, changed_at AS since FROM payments WHERE status IN ('UNKNOWN', 'REFUNDING')
               UNION ALL
               SELECT payments.status, NULL, hold_expires_at FROM payments JOIN orders USING (order_id)
               WHERE payments.status = 'ACTION_REQUIRED' AND hold_expires_at < now()) AS open",
    );
    Ok(query.fetch_one(connection).await?)
}
