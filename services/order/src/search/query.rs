//! Finds orders, newest first, and never by looking at more than a bounded number.
//!
//! The narrowest filter picks an index, which names candidates in the order of their ids. Each candidate is then compared
//! with all filters. Where they are so far apart that the bound is reached, the search says where to go on.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use contracts::{CustomerId, OptionId, OrderId, OrderStatus, SaleId, Timestamp};
use db::Error;
use sqlx::PgConnection;
use uuid::Uuid;

use crate::{order_code::OrderCode, purchase::store::orders::first_id_at};

pub const MOST_CANDIDATES: usize = 10_000;

/// An order's id is made a moment after its `placedAt`, and starts with that time.
const ID_DELAY: TimeDelta = TimeDelta::seconds(1);

#[derive(Debug, Clone, Default)]
pub struct Filter {
    /// Any of these, or any at all if there are none.
    pub statuses: Vec<OrderStatus>,
    pub customer: Option<CustomerId>,
    /// Any of these, or any at all if there are none.
    pub any_customer: Vec<CustomerId>,
    pub option: Option<OptionId>,
    /// The same for options.
    pub any_option: Vec<OptionId>,
    pub without_options: Vec<OptionId>,
    pub sale: Option<SaleId>,
    pub code: Option<OrderCode>,
    pub reference: Option<String>,
    /// `false` is for the PAID orders that have units left to hand over, and `true` for those with a `fulfilledAt`.
    pub fulfilled: Option<bool>,
    pub disputed: Option<bool>,
    pub date: Option<NaiveDate>,
    /// With a `date`: also the PENDING orders that name none, and that inventory may yet give that one.
    pub or_undated: bool,
    pub placed_from: Option<Timestamp>,
    pub placed_to: Option<Timestamp>,
}

pub struct Found {
    pub ids: Vec<OrderId>,
    /// Where to go on. `None` once there can be no more.
    pub next: Option<OrderId>,
    pub candidates: usize,
}

enum Index {
    Code(OrderCode),
    Reference(String),
    Terms(Vec<String>),
    Customers(Vec<CustomerId>),
    Disputes,
    Status(OrderStatus),
    Date(NaiveDate),
    Id,
}

/// Up to `limit` orders with ids below `before`.
pub async fn find(
    connection: &mut PgConnection,
    filter: &Filter,
    before: Option<OrderId>,
    limit: usize,
) -> Result<Found, Error> {
    let (true, Some(date)) = (filter.or_undated, filter.date) else {
        return walk(connection, filter, before, OrderId(Uuid::nil()), limit).await;
    };
    // An order that names no date is for the day on which it is placed, in some time zone.
    let midnight = date.and_time(NaiveTime::MIN).and_utc();
    let earliest = first_id_at(midnight - TimeDelta::days(1));
    let before = before.into_iter().chain([first_id_at(midnight + TimeDelta::days(2))]).min();
    if before <= Some(earliest) {
        let dated = Filter { or_undated: false, ..filter.clone() };
        return walk(connection, &dated, before, OrderId(Uuid::nil()), limit).await;
    }
    let found = walk(connection, filter, before, earliest, limit).await?;
    Ok(Found { next: found.next.or(Some(earliest)), ..found })
}

/// The same along one index, down to the id `floor`.
async fn walk(
    connection: &mut PgConnection,
    filter: &Filter,
    before: Option<OrderId>,
    floor: OrderId,
    limit: usize,
) -> Result<Found, Error> {
    let index = filter.narrowest_index();
    let lowest = filter.placed_from.map_or(floor, first_id_at).max(floor);
    let highest = filter.placed_to.map(|end| first_id_at(end + ID_DELAY));
    let mut before = before.into_iter().chain(highest).min().unwrap_or(OrderId(Uuid::max()));

    let mut found = Found { ids: Vec::new(), next: None, candidates: 0 };
    let mut wanted = (limit + 1).min(MOST_CANDIDATES);
    loop {
        let mut candidates = index.candidates(connection, before, wanted).await?;
        candidates.retain(|id| *id >= lowest);
        found.candidates += candidates.len();
        found.ids.extend(matching(connection, filter, &candidates).await?);
        if found.ids.len() > limit {
            found.ids.truncate(limit);
            found.next = found.ids.last().copied();
            return Ok(found);
        }
        if candidates.len() < wanted {
            return Ok(found);
        }
        before = candidates[wanted - 1];
        wanted = (4 * wanted).min(MOST_CANDIDATES - found.candidates);
        if wanted == 0 {
            found.next = Some(before);
            return Ok(found);
        }
    }
}

impl Filter {
    fn narrowest_index(&self) -> Index {
        let status = if let [only] = self.statuses[..] { Some(only) } else { None };
        let passing_status = status.filter(|status| matches!(status, OrderStatus::Pending | OrderStatus::Paying));
        let options = if self.option.is_some() { self.option.as_slice() } else { &self.any_option };
        let customers = if self.customer.is_some() { self.customer.as_slice() } else { &self.any_customer };
        let narrowest_first = [
            self.code.map(Index::Code),
            self.reference.clone().map(Index::Reference),
            (!customers.is_empty()).then(|| Index::Customers(customers.to_vec())),
            (self.disputed == Some(true)).then_some(Index::Disputes),
            passing_status.map(Index::Status),
            if self.or_undated { None } else { self.date.map(Index::Date) },
            (!options.is_empty()).then(|| Index::Terms(options.iter().map(|id| format!("option:{id}")).collect())),
            self.sale.as_ref().map(|sale| Index::Terms(vec![format!("sale:{sale}")])),
            status.map(Index::Status),
            (self.fulfilled == Some(false)).then_some(Index::Status(OrderStatus::Paid)),
        ];
        narrowest_first.into_iter().flatten().next().unwrap_or(Index::Id)
    }
}

/// With `=` in place of this range, the planner could also walk all orders by id and pick out the right ones.
macro_rules! walk_index {
    ($table:literal, $column:literal, $value:literal) => {
        concat!(
            "SELECT order_id FROM ",
            $table,
            " WHERE (",
            $column,
            ", order_id) < (",
            $value,
            ", $1) AND ",
            $column,
            " >= ",
            $value,
            " ORDER BY ",
            $column,
            " DESC, order_id DESC LIMIT $2"
        )
    };
}

/// One walk for each of several values, merged.
macro_rules! walk_index_for_each {
    ($table:literal, $column:literal) => {
        concat!(
            "SELECT DISTINCT order_id FROM unnest($3::text[]) AS wanted, LATERAL (",
            walk_index!($table, $column, "wanted"),
            ") AS walked ORDER BY order_id DESC LIMIT $2"
        )
    };
}

impl Index {
    async fn candidates(
        &self,
        connection: &mut PgConnection,
        before: OrderId,
        limit: usize,
    ) -> Result<Vec<OrderId>, Error> {
        let walk = |sql: &'static str| sqlx::query_scalar(sql).bind(before).bind(limit as i64);
        let query = match self {
            Self::Code(code) => walk(
                "SELECT order_id FROM order_codes WHERE code = $3 AND order_id < $1 ORDER BY order_id DESC LIMIT $2",
            )
            .bind(code.stored()),
            Self::Reference(reference) => walk(
                "SELECT order_id FROM orders
                 WHERE extras ->> 'reference' IS NOT NULL
                   AND (reference_key(extras ->> 'reference'), order_id) < (reference_key($3), $1)
                   AND reference_key(extras ->> 'reference') >= reference_key($3)
                 ORDER BY reference_key(extras ->> 'reference') DESC, order_id DESC LIMIT $2",
            )
            .bind(reference),
            Self::Terms(terms) => walk(walk_index_for_each!("order_terms", "term")).bind(terms),
            Self::Customers(customers) => walk(walk_index_for_each!("orders", "customer_id")).bind(customers),
            // Disputes are few, so they are read whole, with the orders that exchanges lead on to, and sorted.
            Self::Disputes => walk(
                "WITH RECURSIVE disputed AS (
                     SELECT order_id FROM payments WHERE disputes <> '[]'
                     UNION
                     SELECT (exchange ->> 'orderId')::uuid FROM disputed, jsonb_array_elements(
                         (SELECT extras -> 'exchanges' FROM orders WHERE order_id = disputed.order_id)) AS exchange)
                 SELECT order_id FROM disputed WHERE order_id < $1 ORDER BY order_id DESC LIMIT $2",
            ),
            Self::Status(status) => walk(walk_index!("orders", "status", "$3")).bind(status),
            Self::Date(date) => walk(walk_index!("orders", "date", "$3")).bind(date),
            Self::Id => walk("SELECT order_id FROM orders WHERE order_id < $1 ORDER BY order_id DESC LIMIT $2"),
        };
        Ok(query.fetch_all(connection).await?)
    }
}

async fn matching(
    connection: &mut PgConnection,
    filter: &Filter,
    candidates: &[OrderId],
) -> Result<Vec<OrderId>, Error> {
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    // The limit keeps the planner to one probe of the primary key for each candidate.
    let query = sqlx::query_scalar(
        r#"SELECT order_id FROM unnest($1::uuid[]) AS candidate,
         LATERAL (SELECT * FROM orders WHERE order_id = candidate LIMIT 1) AS found
         WHERE (cardinality($2::text[]) = 0 OR status = ANY($2))
           AND ($3::text IS NULL OR customer_id = $3)
           AND ($4::text IS NULL OR jsonb_path_query_array(items, '$[*].optionId') ? $4)
           AND (cardinality($5::text[]) = 0 OR NOT jsonb_path_query_array(items, '$[*].optionId') ?| $5)
           AND ($6::text IS NULL OR  jsonb_path_query_array(admissions, '$[*].saleId') ? $6)
           AND ($7::bigint IS NULL OR code_of_order(order_id) = $7)
           AND ($8::date IS NULL OR date = $8 OR $11 AND date IS NULL AND status = 'PENDING')
           AND ($9::timestamptz IS NULL OR placed_at >= $9) AND ($10::timestamptz IS NULL OR placed_at < $10)
           AND ($12::text IS NULL OR reference_key(extras ->> 'reference') = reference_key($12))
           AND CASE WHEN $13::boolean IS NULL THEN true
                    WHEN extras ->> 'fulfilledAt' IS NOT NULL THEN $13
                    WHEN $13 OR status <> 'PAID' THEN false
                    WHEN returns IS NULL THEN true
                    -- With nothing to hand over and no fulfilledAt, each unit has come back before it was handed over.
                    ELSE (SELECT sum(units::bigint) FROM jsonb_path_query(items, '$[*].quantity') AS units)
                         > (SELECT coalesce(sum(units::bigint), 0) FROM jsonb_path_query(returns, '$[*].lines[*].quantity') AS units)
                         OR items @? '$[*].fulfilled' END
           AND (cardinality($14::text[]) = 0 OR customer_id = ANY($14))
           AND (cardinality($15::text[]) = 0 OR jsonb_path_query_array(items, '$[*].optionId') ?| $15)
           AND ($16::boolean IS NULL OR $16 = ((payment -> 'disputed' = 'true') IS TRUE OR EXISTS (
                SELECT FROM payments WHERE order_id = candidate AND disputes @? '$[*].status ? (@ == "OPEN" || @ == "LOST")')))
         ORDER BY order_id DESC"#,
    )
    .bind(candidates)
    .bind(&filter.statuses)
    .bind(&filter.customer)
    .bind(&filter.option)
    .bind(&filter.without_options)
    .bind(&filter.sale)
    .bind(filter.code.map(OrderCode::stored))
    .bind(filter.date)
    .bind(filter.placed_from)
    .bind(filter.placed_to)
    .bind(filter.or_undated)
    .bind(&filter.reference)
    .bind(filter.fulfilled)
    .bind(&filter.any_customer)
    .bind(&filter.any_option)
    .bind(filter.disputed);
    Ok(query.fetch_all(connection).await?)
}

/// Up to `limit` of the options that these orders have.
pub async fn options_in(connection: &mut PgConnection, ids: &[OrderId], limit: usize) -> Result<Vec<OptionId>, Error> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT item ->> 'optionId' FROM orders, jsonb_array_elements(items) AS item
         WHERE order_id = ANY($1) LIMIT $2",
    );
    Ok(query.bind(ids).bind(limit as i64).fetch_all(connection).await?)
}
