//! SQL for options and their buckets.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use contracts::{Calendar, Daily, EventId, Money, Offer, OptionId, Timestamp};
use db::{Error, Transaction, Writes};
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow, types::Json};

use super::rules::{Bucket, Counts, Shelf, Shelves, UnitsOut};

impl FromRow<'_, PgRow> for Shelf {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let zone: Option<&str> = row.try_get("daily_time_zone")?;
        let time_zone = zone.map(str::parse).transpose().map_err(|error| sqlx::Error::Decode(Box::new(error)))?;
        let daily = row.try_get::<Option<i64>, _>("daily_quantity")?.zip(time_zone);
        let price = Money { amount: row.try_get("price_amount")?, currency: row.try_get("price_currency")? };
        Ok(Self {
            tax_rate: row.try_get("tax_rate")?,
            offer: row.try_get::<Option<Json<_>>, _>("offer")?.unwrap_or_default().0,
            daily: daily.map(|(quantity, time_zone)| Daily { quantity, time_zone }),
            calendar: row.try_get::<Option<Json<_>>, _>("calendar")?.unwrap_or_default().0,
            stock_of: row.try_get("stock_of")?,
            sharers: row.try_get("sharers")?,
            own_stock: row.try_get("own_stock")?,
            version: row.try_get("version")?,
            unmoved_versions: row.try_get("unmoved_versions")?,
            buckets: if daily.is_some() { BTreeMap::new() } else { BTreeMap::from([(None, bucket_of(row)?)]) },
            ..Self::new(row.try_get("option_id")?, row.try_get("name")?, price)
        })
    }
}

fn bucket_of(row: &PgRow) -> sqlx::Result<Bucket> {
    let counts = Counts::from_row(row)?;
    Ok(Bucket { counts, put_in: row.try_get("put_in")?, version: row.try_get("version")?, ..Bucket::default() })
}

fn by_id(shelves: Vec<Shelf>) -> Shelves {
    shelves.into_iter().map(|shelf| (shelf.option_id.clone(), shelf)).collect()
}

/// Locks the options together with their holders, and with all who share those stocks. It does so in the order of the
/// ids, so that two batches cannot deadlock. Daily buckets are loaded apart.
pub async fn lock(connection: &mut PgConnection, ids: &[&OptionId]) -> Result<Shelves, Error> {
    let query = sqlx::query_as("SELECT * FROM options
         WHERE option_id = ANY($1::text[] || ARRAY(
             SELECT unnest(array_append(holder.sharers, holder.option_id))
             FROM options AS asked JOIN options AS holder ON holder.option_id = coalesce(asked.stock_of, asked.option_id)
             WHERE asked.option_id = ANY($1) AND (asked.stock_of IS NOT NULL OR asked.sharers <> '{}')))
         ORDER BY option_id FOR NO KEY UPDATE");
    let shelves = by_id(query.bind(ids).fetch_all(connection).await?);
    // Who shares with whom may have changed while this waited for a lock.
    let mut relatives = shelves.values().flat_map(|shelf| shelf.stock_of.iter().chain(&shelf.sharers));
    if relatives.all(|id| shelves.contains_key(id)) { Ok(shelves) } else { Err(Error::Raced) }
}

pub async fn lock_all(connection: &mut PgConnection) -> Result<Shelves, Error> {
    Ok(by_id(sqlx::query_as("SELECT * FROM options ORDER BY option_id FOR NO KEY UPDATE").fetch_all(connection).await?))
}

pub async fn with_daily_stock(connection: &mut PgConnection) -> Result<Vec<OptionId>, Error> {
    let query = sqlx::query_scalar("SELECT option_id FROM options WHERE daily_quantity IS NOT NULL");
    Ok(query.fetch_all(connection).await?)
}

/// Returns whether it is new.
pub async fn note_closing(connection: &mut PgConnection, command_id: EventId) -> Result<bool, Error> {
    let query = sqlx::query("INSERT INTO closings VALUES ($1) ON CONFLICT DO NOTHING");
    Ok(query.bind(command_id).execute(connection).await?.rows_affected() == 1)
}

/// Changes to who shares with whom take turns, so that each finds the rows that it has to lock.
pub async fn lock_out_other_sharing(connection: &mut PgConnection) -> Result<(), Error> {
    sqlx::query("SELECT pg_advisory_xact_lock('options'::regclass::integer, 0)").execute(connection).await?;
    Ok(())
}

pub async fn due_for_announcement(
    connection: &mut PgConnection,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<OptionId>, Error> {
    let query =
        sqlx::query_scalar("SELECT option_id FROM options WHERE announce_at <= $1 ORDER BY announce_at LIMIT $2");
    Ok(query.bind(now).bind(limit).fetch_all(connection).await?)
}

/// Locks those of the options that are still due.
pub async fn lock_for_announcement(
    connection: &mut PgConnection,
    ids: &[OptionId],
    now: Timestamp,
) -> Result<Shelves, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM options WHERE option_id = ANY($1) AND announce_at <= $2 ORDER BY option_id FOR NO KEY UPDATE",
    );
    Ok(by_id(query.bind(ids).bind(now).fetch_all(connection).await?))
}

pub async fn find(connection: &mut PgConnection, id: &OptionId) -> Result<Shelves, Error> {
    Ok(by_id(sqlx::query_as("SELECT * FROM options WHERE option_id = $1").bind(id).fetch_all(connection).await?))
}

/// The ids and names that follow `after`, of all options or of those `among` these.
pub async fn names(
    connection: &mut PgConnection,
    among: Option<&[OptionId]>,
    after: Option<&OptionId>,
    limit: i64,
) -> Result<Vec<(OptionId, String)>, Error> {
    let query = match among {
        None => sqlx::query_as("SELECT option_id, name FROM options WHERE option_id > $1 ORDER BY option_id LIMIT $2"),
        Some(ids) => sqlx::query_as(
            "SELECT option_id, name FROM options
             WHERE option_id = ANY($1) AND option_id > $2 ORDER BY option_id LIMIT $3",
        )
        .bind(ids),
    };
    Ok(query.bind(after.map_or("", OptionId::as_str)).bind(limit).fetch_all(connection).await?)
}

/// The options and their holders, with the buckets for `date` or for their own today. Nothing is locked.
pub async fn read(
    connection: &mut PgConnection,
    ids: &[OptionId],
    date: Option<NaiveDate>,
    now: Timestamp,
) -> Result<Shelves, Error> {
    if ids.is_empty() {
        return Ok(Shelves::new());
    }
    let query = sqlx::query_as("SELECT * FROM options WHERE option_id = ANY($1)");
    let mut shelves = by_id(query.bind(ids).fetch_all(&mut *connection).await?);
    add_holders(connection, &mut shelves).await?;
    load_day(connection, &mut shelves, date, now).await?;
    Ok(shelves)
}

/// Reads the holders that `shelves` lack, without locking them.
pub async fn add_holders(connection: &mut PgConnection, shelves: &mut Shelves) -> Result<(), Error> {
    // A holder that is read a moment later may have become a sharer itself.
    loop {
        let holders = shelves.values().filter_map(|shelf| shelf.stock_of.clone());
        let missing: Vec<_> = holders.filter(|id| !shelves.contains_key(id)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let query = sqlx::query_as("SELECT * FROM options WHERE option_id = ANY($1)");
        let found = by_id(query.bind(missing).fetch_all(&mut *connection).await?);
        if found.is_empty() {
            return Err(sqlx::Error::RowNotFound.into());
        }
        shelves.extend(found);
    }
}

/// Loads each daily option's bucket for `date`, or for its own today.
pub async fn load_day(
    connection: &mut PgConnection,
    shelves: &mut Shelves,
    date: Option<NaiveDate>,
    now: Timestamp,
) -> Result<(), Error> {
    let days = shelves.values().filter_map(|shelf| Some((shelf.option_id.clone(), shelf.day_for(date, now)?)));
    let ranges: Vec<_> = days.map(|(id, day)| (id, day, Some(day))).collect();
    load_days(connection, shelves, ranges).await
}

/// Loads the buckets of today and of all later dates.
pub async fn load_open_days(connection: &mut PgConnection, shelves: &mut Shelves, now: Timestamp) -> Result<(), Error> {
    // No time zone has an earlier date than this.
    let yesterday = now.date_naive() - Days::new(1);
    let daily = shelves.values().filter(|shelf| shelf.daily.is_some());
    let ranges: Vec<_> = daily.map(|shelf| (shelf.option_id.clone(), yesterday, None)).collect();
    load_days(connection, shelves, ranges).await
}

/// Loads the buckets that exist within each range of dates. A range without an end takes all later ones.
pub async fn load_days(
    connection: &mut PgConnection,
    shelves: &mut Shelves,
    ranges: impl IntoIterator<Item = (OptionId, NaiveDate, Option<NaiveDate>)>,
) -> Result<(), Error> {
    let (ids, firsts, lasts): (Vec<_>, Vec<_>, Vec<_>) = ranges.into_iter().collect();
    if ids.is_empty() {
        return Ok(());
    }
    let query = sqlx::query(
        "SELECT stock.* FROM unnest($1::text[], $2::date[], $3::date[]) AS wanted (option_id, first, last)
         JOIN daily_stock AS stock
             ON stock.option_id = wanted.option_id AND day BETWEEN first AND coalesce(last, 'infinity')",
    );
    add_days(shelves, query.bind(ids).bind(firsts).bind(lasts).fetch_all(connection).await?)
}

/// Loads the buckets from `first` on. For an option that has none of those, it loads the last one before.
pub async fn load_latest_days(
    connection: &mut PgConnection,
    shelves: &mut Shelves,
    first: NaiveDate,
) -> Result<(), Error> {
    let query = sqlx::query(
        "SELECT stock.* FROM unnest($1::text[]) AS wanted (option_id)
         JOIN daily_stock AS stock ON stock.option_id = wanted.option_id
             AND day >= least($2, (SELECT max(day) FROM daily_stock WHERE option_id = wanted.option_id))",
    );
    let ids: Vec<_> =
        shelves.values().filter(|shelf| shelf.daily.is_some()).map(|shelf| shelf.option_id.clone()).collect();
    add_days(shelves, query.bind(ids).bind(first).fetch_all(connection).await?)
}

fn add_days(shelves: &mut Shelves, rows: Vec<PgRow>) -> Result<(), Error> {
    for row in rows {
        if let Some(shelf) = shelves.get_mut(&row.try_get::<OptionId, _>("option_id")?) {
            let bucket =
                Bucket { allowance: row.try_get("allowance")?, closed: row.try_get("closed")?, ..bucket_of(&row)? };
            shelf.buckets.insert(row.try_get("day")?, bucket);
        }
    }
    Ok(())
}

pub async fn units_out(connection: &mut PgConnection, shelf: &Shelf, now: Timestamp) -> Result<UnitsOut, Error> {
    let Some(today) = shelf.day_of(now) else {
        let counts = shelf.counts(None);
        return Ok(UnitsOut { current: counts.held + counts.sold, of_past_days: 0 });
    };
    let query = sqlx::query_as(
        "SELECT coalesce(sum(held + sold), 0)::bigint, coalesce(sum(sold) FILTER (WHERE day < $2), 0)::bigint
         FROM daily_stock WHERE option_id = $1",
    );
    let (all, of_past_days): (i64, i64) = query.bind(&shelf.option_id).bind(today).fetch_one(connection).await?;
    Ok(UnitsOut { current: all - of_past_days, of_past_days })
}

/// Makes those of the options that do not exist, still without stock or terms, and returns their ids.
pub async fn insert_unless_present(
    connection: &mut PgConnection,
    blanks: &[Shelf],
    announce_at: Timestamp,
) -> Result<Vec<OptionId>, Error> {
    if blanks.is_empty() {
        return Ok(Vec::new());
    }
    // Two transactions that insert the same ids in different orders deadlock.
    let query = sqlx::query_scalar(
        "INSERT INTO options (option_id, name, price_amount, price_currency, announce_at)
         SELECT *, $5 FROM unnest($1::text[], $2::text[], $3::bigint[], $4::text[]) AS new (option_id)
         ORDER BY option_id ON CONFLICT DO NOTHING RETURNING option_id",
    );
    let query = query
        .bind(blanks.iter().map(|blank| blank.option_id.as_str()).collect::<Vec<_>>())
        .bind(blanks.iter().map(|blank| blank.name.as_str()).collect::<Vec<_>>())
        .bind(blanks.iter().map(|blank| blank.price.amount).collect::<Vec<_>>())
        .bind(blanks.iter().map(|blank| blank.price.currency.as_str()).collect::<Vec<_>>());
    Ok(query.bind(announce_at).fetch_all(connection).await?)
}

/// For rows that this transaction has made, and whose terms were then refused.
pub async fn delete_blanks(connection: &mut PgConnection, blanks: &Shelves) -> Result<(), Error> {
    if !blanks.is_empty() {
        let ids: Vec<_> = blanks.keys().collect();
        sqlx::query("DELETE FROM options WHERE option_id = ANY($1)").bind(ids).execute(connection).await?;
    }
    Ok(())
}

pub async fn update_terms(tx: &mut Transaction, shelves: &[&Shelf]) -> Result<(), Error> {
    let mut writes = Writes::default();
    writes
        .rows_of("options", shelves)
        .column("option_id", |shelf| shelf.option_id.as_str())
        .column("name", |shelf| shelf.name.as_str())
        .column("price_amount", |shelf| shelf.price.amount)
        .column("price_currency", |shelf| shelf.price.currency.as_str())
        .column("tax_rate", |shelf| shelf.tax_rate)
        .column("daily_quantity", |shelf| shelf.daily.map(|daily| daily.quantity))
        .column("daily_time_zone", |shelf| shelf.daily.map(|daily| daily.time_zone.name()))
        .column("stock_of", |shelf| shelf.stock_of.as_ref().map(OptionId::as_str))
        .array_column("sharers", "text", |shelf| Some(shelf.sharers.as_slice()))
        .column("own_stock", |shelf| shelf.own_stock)
        .column("offer", |shelf| (shelf.offer != Offer::default()).then_some(Json(shelf.offer)))
        .column("calendar", |shelf| (shelf.calendar != Calendar::default()).then_some(Json(&shelf.calendar)))
        .update();
    writes.run(tx).await
}

/// `announce_at` only ever moves closer. While an option is busy it stays as it is, and so its index is not written.
pub fn update_counters(writes: &mut Writes, shelves: &[&Shelf], announce_at: Timestamp) {
    let plain = |shelf: &Shelf| shelf.buckets.get(&None).copied().unwrap_or_default();
    let column = |value: &dyn Fn(&Shelf) -> i64| -> Vec<i64> { shelves.iter().map(|shelf| value(shelf)).collect() };
    let ids: Vec<_> = shelves.iter().map(|shelf| &shelf.option_id).collect();
    writes
        .add(
            "UPDATE options
             SET put_in = new.put_in, available = new.available, held = new.held, sold = new.sold,
                 fulfilled = new.fulfilled, version = new.version, unmoved_versions = new.unmoved_versions,
                 announce_at = least(announce_at, $9), announcements = 0
             FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[],
                         $7::bigint[], $8::text[])
                 AS new (put_in, available, held, sold, fulfilled, version, unmoved_versions, option_id)
             WHERE options.option_id = new.option_id",
        )
        .bind(column(&|shelf| plain(shelf).put_in))
        .bind(column(&|shelf| plain(shelf).counts.available))
        .bind(column(&|shelf| plain(shelf).counts.held))
        .bind(column(&|shelf| plain(shelf).counts.sold))
        .bind(column(&|shelf| plain(shelf).counts.fulfilled))
        .bind(column(&|shelf| shelf.version))
        .bind(column(&|shelf| shelf.unmoved_versions))
        .bind(ids)
        .bind(announce_at);
}

pub fn upsert_days(writes: &mut Writes, shelves: &[&Shelf]) {
    let mut days = Vec::new();
    for shelf in shelves {
        days.extend(shelf.touched.iter().flatten().map(|date| (*shelf, *date, shelf.buckets[&Some(*date)])));
    }
    writes
        .rows_of("daily_stock", &days)
        .column("option_id", |(shelf, _, _)| shelf.option_id.as_str())
        .column("day", |(_, date, _)| *date)
        .column("own_stock", |(shelf, _, _)| shelf.own_stock)
        .column("put_in", |(_, _, bucket)| bucket.put_in)
        .column("available", |(_, _, bucket)| bucket.counts.available)
        .column("held", |(_, _, bucket)| bucket.counts.held)
        .column("sold", |(_, _, bucket)| bucket.counts.sold)
        .column("fulfilled", |(_, _, bucket)| bucket.counts.fulfilled)
        .column("version", |(_, _, bucket)| bucket.version)
        .column("allowance", |(_, _, bucket)| bucket.allowance)
        .column("closed", |(_, _, bucket)| bucket.closed)
        .upsert(2);
}

/// Each announcement doubles the time to the next, up to 16 times `first_pause`.
pub fn postpone_announcements(writes: &mut Writes, ids: Vec<&str>, now: Timestamp, first_pause: std::time::Duration) {
    writes.add(
        "UPDATE options SET announcements = least(announcements + 1, 4),
                            announce_at = $2 + make_interval(secs => $3 * (1 << least(announcements + 1, 4)))
         WHERE option_id = ANY($1)",
    );
    writes.bind(ids).bind(now).bind(first_pause.as_secs_f64());
}
