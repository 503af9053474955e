//! SQL for the copy of inventory's levels.

use std::collections::HashMap;

use chrono::NaiveDate;
use contracts::{Money, OptionId, Percent, StockLevel, facts::LevelCopy};
use db::{Error, Writes};
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow, types::Json};

use super::rules::{KnownLevel, LevelTerms};

impl FromRow<'_, PgRow> for KnownLevel {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            option_id: row.try_get("option_id")?,
            day: row.try_get("day")?,
            daily: row.try_get::<Option<Json<_>>, _>("daily")?.map(|json| json.0),
            terms: row.try_get::<Option<Json<_>>, _>("terms")?.unwrap_or_default().0,
            available: row.try_get("available")?,
            held: row.try_get("held")?,
        })
    }
}

/// Keeps whichever is newer, so the order of arrival does not matter.
pub fn save(writes: &mut Writes, mut levels: Vec<&StockLevel>) {
    // Sorted also so that two batches cannot deadlock.
    levels.sort_unstable_by_key(|level| (&level.option_id, level.date, std::cmp::Reverse(level.version)));
    levels.dedup_by_key(|level| (&level.option_id, level.date));
    let rows: Vec<_> = levels.into_iter().map(|level| (KnownLevel::of(level), level)).collect();
    writes
        .rows_of("stock_levels", &rows)
        .column("option_id", |(row, _)| row.option_id.as_str())
        .column("day", |(row, _)| row.day)
        .column("daily", |(row, _)| row.daily.map(Json))
        .column("terms", |(row, _)| (row.terms != LevelTerms::default()).then_some(Json(&row.terms)))
        .column("available", |(row, _)| row.available)
        .column("held", |(row, _)| row.held)
        .column("sold", |(_, level)| level.sold)
        .column("version", |(_, level)| level.version)
        .column("price_amount", |(_, level)| level.price.map(|price| price.amount))
        .column("price_currency", |(_, level)| level.price.as_ref().map(|price| price.currency.as_str()))
        .column("tax_rate", |(_, level)| level.tax_rate)
        .upsert_where(2, IS_NEWER);
}

/// A level that was stored before levels had prices comes again with one, under the same version.
const IS_NEWER: &str = "(stock_levels.version, stock_levels.price_amount IS NOT NULL) < (excluded.version, excluded.price_amount IS NOT NULL)";

/// The price and tax rate of each option, as far as they are known.
pub async fn prices(
    connection: &mut PgConnection,
    ids: &[OptionId],
) -> Result<HashMap<OptionId, (Money, Option<Percent>)>, Error> {
    let query = sqlx::query_as(
        "SELECT DISTINCT ON (option_id) option_id, price_amount, price_currency, tax_rate FROM stock_levels
         WHERE option_id = ANY($1) AND price_amount IS NOT NULL ORDER BY option_id, version DESC",
    );
    let rows = query.bind(ids).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|(id, amount, currency, tax_rate)| (id, (Money { amount, currency }, tax_rate))).collect())
}

/// For each option, and each holder of one, its newest level and then those within a day of `date`.
pub async fn newest_and_around(
    connection: &mut PgConnection,
    options: &[OptionId],
    date: NaiveDate,
) -> Result<Vec<KnownLevel>, Error> {
    let query = sqlx::query_as(
        "SELECT option_id, day, daily, terms, available, held
         FROM (SELECT *, max(version) OVER (PARTITION BY option_id) AS newest FROM stock_levels
               WHERE option_id = ANY($1::text[] || ARRAY(
                   SELECT DISTINCT terms ->> 'stockOf' FROM stock_levels WHERE option_id = ANY($1) AND terms IS NOT NULL))
              ) AS levels
         WHERE version = newest OR day BETWEEN $2 - 1 AND $2 + 1
         ORDER BY option_id, version DESC",
    );
    Ok(query.bind(options).bind(date).fetch_all(connection).await?)
}

/// The holder and all sharers of each shared stock that one of `options` takes from. It may name some that no longer do.
pub async fn sharing_with(connection: &mut PgConnection, options: &[&str]) -> Result<Vec<OptionId>, Error> {
    let query = sqlx::query_scalar(
        "WITH shared AS (SELECT DISTINCT option_id, coalesce(terms ->> 'stockOf', option_id) AS holder FROM stock_levels
                         WHERE option_id = ANY($1) AND (terms ->> 'stockOf' IS NOT NULL OR terms -> 'sharedWith' <> '[]'))
         SELECT option_id FROM shared UNION SELECT holder FROM shared
         UNION SELECT jsonb_array_elements_text(terms -> 'sharedWith') FROM stock_levels
               WHERE option_id = ANY(ARRAY(SELECT holder FROM shared))",
    );
    Ok(query.bind(options).fetch_all(connection).await?)
}

/// A guard: [`sharing_with`] would find nothing.
pub fn require_unshared(writes: &mut Writes, options: &[&str]) {
    writes.add(
        "SELECT FROM stock_levels
         WHERE option_id = ANY($1) AND (terms ->> 'stockOf' IS NOT NULL OR terms -> 'sharedWith' <> '[]')",
    );
    writes.bind(options).require_rows(0);
}

pub async fn copies(connection: &mut PgConnection) -> Result<Vec<LevelCopy>, Error> {
    let copy_in = |row: PgRow| Ok(KnownLevel::from_row(&row)?.copy(row.try_get("version")?, row.try_get("sold")?));
    Ok(sqlx::query("SELECT * FROM stock_levels").try_map(copy_in).fetch_all(connection).await?)
}

pub async fn forget(connection: &mut PgConnection, options: &[OptionId]) -> Result<(), Error> {
    let query = sqlx::query("DELETE FROM stock_levels WHERE option_id = ANY($1)");
    Ok(query.bind(options).execute(connection).await.map(drop)?)
}
