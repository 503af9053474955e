//! SQL for sales.

use chrono::NaiveDate;
use contracts::{CustomerId, OptionId, SaleId, Timestamp};
use db::{Error, Writes};
use platform::jobs::Due;
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow, types::Json};

use crate::{
    rules::{Sale, view::NEAR},
    ticket::Key,
};

pub struct StoredSale {
    pub sale: Sale,
    pub key: Key,
}

impl FromRow<'_, PgRow> for StoredSale {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let sale = Sale {
            access_codes: row.try_get::<Json<_>, _>("access_codes")?.0,
            refused_options: row.try_get("refused_option_ids")?,
            tally: row.try_get::<Json<_>, _>("tally")?.0,
            ..Sale::new(row.try_get("sale_id")?, row.try_get::<Json<_>, _>("terms")?.0)
        };
        Ok(Self { sale, key: Key::new(row.try_get("ticket_key")?) })
    }
}

pub async fn find(connection: &mut PgConnection, id: &SaleId) -> Result<Option<StoredSale>, Error> {
    Ok(sqlx::query_as("SELECT * FROM sales WHERE sale_id = $1").bind(id).fetch_optional(connection).await?)
}

pub async fn list(
    connection: &mut PgConnection,
    option: Option<&OptionId>,
    after: Option<&SaleId>,
    limit: i64,
) -> Result<Vec<StoredSale>, Error> {
    let query = sqlx::query_as(match option {
        None => "SELECT * FROM sales WHERE $3::text IS NULL AND sale_id > $1 ORDER BY sale_id LIMIT $2",
        // Left to itself, the planner walks all sales in the order of their ids.
        Some(_) => {
            "WITH of_option AS MATERIALIZED (SELECT * FROM sales WHERE option_ids @> ARRAY[$3::text])
             SELECT * FROM of_option WHERE sale_id > $1 ORDER BY sale_id LIMIT $2"
        }
    });
    Ok(query.bind(after.map_or("", SaleId::as_str)).bind(limit).bind(option).fetch_all(connection).await?)
}

/// Those whose buyers may hold a signed ticket: more than `NEAR` have joined, or some have before the opening.
pub async fn with_tickets(connection: &mut PgConnection) -> Result<Vec<StoredSale>, Error> {
    let query = sqlx::query_as("SELECT * FROM sales
         WHERE NOT finished AND tally -> 'lastRank' > to_jsonb(CASE WHEN tally -> 'opened' = 'true' THEN $1 ELSE 0 END)");
    Ok(query.bind(NEAR).fetch_all(connection).await?)
}

/// How many buyers wait, how many of those are on a waiting list, and how many are admitted, in all sales.
pub async fn count_buyers(connection: &mut PgConnection) -> Result<(i64, i64, i64), Error> {
    let query = sqlx::query_as(
        "SELECT coalesce(sum((SELECT sum(waiting::bigint) FROM jsonb_path_query(tally, 'strict $.**.waiting') AS waiting)), 0)::bigint,
                coalesce(sum((tally -> 'listed')::bigint), 0)::bigint,
                coalesce(sum((tally -> 'admitted')::bigint), 0)::bigint
         FROM sales WHERE NOT finished",
);
    Ok(query.fetch_one(connection).await?)
}

pub async fn with_turn_over(
    connection: &mut PgConnection,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<Due<SaleId>>, Error> {
    let query = sqlx::query_as(
        "SELECT sale_id AS id, least(turn_expires_at, $1) AS due_at FROM sales, LATERAL (
             SELECT turn_expires_at FROM places
             WHERE sale_id = sales.sale_id AND stage = 'ADMITTED' AND least(absent_at, turn_expires_at) <= $1
               AND (turn_expires_at <= $1 OR (tally ->> 'lenientUntil')::timestamptz <= $1)
             ORDER BY least(absent_at, turn_expires_at) LIMIT 1) AS first
         WHERE NOT finished AND tally -> 'admitted' > '0' ORDER BY 2 LIMIT $2",
    );
    Ok(query.bind(now).bind(limit).fetch_all(connection).await?)
}

/// Those that are due for a pass, and those with admitted buyers that are not yet `lenient_until` then.
pub async fn due(
    connection: &mut PgConnection,
    now: Timestamp,
    lenient_until: Option<Timestamp>,
    limit: i64,
) -> Result<Vec<Due<SaleId>>, Error> {
    let query = sqlx::query_as(
        "SELECT sale_id AS id FROM sales
         WHERE NOT finished AND (due_at <= $1 OR $2::timestamptz IS NOT NULL AND tally -> 'admitted' > '0'
                                                 AND (tally ->> 'lenientUntil')::timestamptz < $2)
         ORDER BY due_at LIMIT $3",
    );
    Ok(query.bind(now).bind(lenient_until).bind(limit).fetch_all(connection).await?)
}

pub async fn unfinished_with(connection: &mut PgConnection, options: &[&str]) -> Result<Vec<StoredSale>, Error> {
    if options.is_empty() {
        return Ok(Vec::new());
    }
    let query = sqlx::query_as("SELECT * FROM sales WHERE NOT finished AND option_ids && $1");
    Ok(query.bind(options).fetch_all(connection).await?)
}

/// Locks in the order of the ids, so that two batches cannot deadlock.
pub async fn lock(connection: &mut PgConnection, ids: &[&str]) -> Result<Vec<StoredSale>, Error> {
    let query = sqlx::query_as("SELECT * FROM sales WHERE sale_id = ANY($1) ORDER BY sale_id FOR NO KEY UPDATE");
    Ok(query.bind(ids).fetch_all(connection).await?)
}

/// Locks the sales that may have a say in an order for one of the options, and the sale `also` with them.
pub async fn lock_governing(
    connection: &mut PgConnection,
    options: &[&str],
    also: Option<&SaleId>,
) -> Result<Vec<StoredSale>, Error> {
    // With the ids in an array, no plan can walk all past sales for the sake of their order.
    let query = sqlx::query_as(
        "SELECT * FROM sales
         WHERE sale_id = ANY($2::text || ARRAY(SELECT sale_id FROM sales WHERE NOT finished AND option_ids && $1
                                               UNION ALL SELECT sale_id FROM sales WHERE refused_option_ids && $1))
         ORDER BY sale_id FOR NO KEY UPDATE",
    );
    Ok(query.bind(options).bind(also).fetch_all(connection).await?)
}

/// A guard: [`lock_governing`] would find no sale.
pub fn require_none_governing(writes: &mut Writes, options: &[&str]) {
    writes.add(
        "SELECT FROM sales WHERE NOT finished AND option_ids && $1 UNION ALL SELECT FROM sales WHERE refused_option_ids && $1",
    );
    writes.bind(options).require_rows(0);
}

/// Locks the sales in which the customer has a place or a purchase.
pub async fn lock_with_customer(
    connection: &mut PgConnection,
    customer: &CustomerId,
) -> Result<Vec<StoredSale>, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM sales
         WHERE (SELECT true FROM places WHERE sale_id = sales.sale_id AND customer_id = $1)
            OR (SELECT true FROM daily_purchases WHERE sale_id = sales.sale_id AND customer_id = $1 LIMIT 1)
         ORDER BY sale_id FOR NO KEY UPDATE",
    );
    Ok(query.bind(customer).fetch_all(connection).await?)
}

/// The unfinished sales in which the customer has bought something, but for the days before `today`.
pub async fn with_purchases_of(
    connection: &mut PgConnection,
    customer: &CustomerId,
    today: NaiveDate,
) -> Result<Vec<StoredSale>, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM sales WHERE NOT finished AND (
             (SELECT bought > 0 FROM places WHERE sale_id = sales.sale_id AND customer_id = $1)
             OR (SELECT bool_or(bought > 0) FROM daily_purchases WHERE sale_id = sales.sale_id AND customer_id = $1 AND day >= $2))",
    );
    Ok(query.bind(customer).bind(today).fetch_all(connection).await?)
}

pub async fn refusing(connection: &mut PgConnection, options: &[OptionId]) -> Result<Vec<StoredSale>, Error> {
    Ok(sqlx::query_as("SELECT * FROM sales WHERE refused_option_ids && $1").bind(options).fetch_all(connection).await?)
}

/// Admins take turns, so that two cannot each put one option into a sale.
pub async fn lock_out_other_admins(connection: &mut PgConnection) -> Result<(), Error> {
    sqlx::query("SELECT pg_advisory_xact_lock('sales'::regclass::integer, 0)").execute(connection).await?;
    Ok(())
}

/// Sales that sell from one stock take turns to admit. Take it only after the last sale's row.
pub async fn lock_out_rival_sales(connection: &mut PgConnection) -> Result<(), Error> {
    sqlx::query("SELECT pg_advisory_xact_lock('sales'::regclass::integer, 1)").execute(connection).await?;
    Ok(())
}

/// An existing sale takes `key` only if `replace_key`.
pub async fn save_terms(
    connection: &mut PgConnection,
    sale: &Sale,
    key: &[u8],
    replace_key: bool,
) -> Result<(), Error> {
    sqlx::query(
        "INSERT INTO sales (sale_id, option_ids, terms, tally, access_codes, refused_option_ids, ticket_key, finished,
                            due_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, false, now())
         ON CONFLICT (sale_id) DO UPDATE
         SET (option_ids, terms, tally, access_codes, refused_option_ids, finished, due_at) = ($2, $3, $4, $5, $6, false, now()),
             ticket_key = CASE WHEN $8 THEN $7 ELSE sales.ticket_key END",
    )
    .bind(&sale.sale_id)
    .bind(&sale.terms.option_ids)
    .bind(Json(&sale.terms))
    .bind(Json(&sale.tally))
    .bind(Json(&sale.access_codes))
    .bind(&sale.refused_options)
    .bind(key)
    .bind(replace_key)
    .execute(connection)
    .await?;
    Ok(())
}

pub async fn save_refused_options(connection: &mut PgConnection, sale: &Sale) -> Result<(), Error> {
    let query = sqlx::query("UPDATE sales SET refused_option_ids = $2 WHERE sale_id = $1");
    Ok(query.bind(&sale.sale_id).bind(&sale.refused_options).execute(connection).await.map(drop)?)
}

/// The next pass is brought forward to `due_at`, and with `may_postpone` also put off until then.
pub async fn save_tally(
    connection: &mut PgConnection,
    sale: &Sale,
    finished: bool,
    due_at: Option<Timestamp>,
    may_postpone: bool,
) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE sales SET tally = $2, finished = $3, due_at = CASE WHEN $5 THEN $4 ELSE least(due_at, $4) END
         WHERE sale_id = $1",
    );
    query
        .bind(&sale.sale_id)
        .bind(Json(&sale.tally))
        .bind(finished)
        .bind(due_at)
        .bind(may_postpone)
        .execute(connection)
        .await?;
    Ok(())
}
