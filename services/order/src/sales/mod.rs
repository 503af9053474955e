//! Tells the waiting room about stock, from the levels that inventory has reported.
//!
//! A level can only be behind by orders that are still claimed in the room, or by changes that were made outside it.

pub(crate) mod store;

use contracts::{OptionId, Timestamp};
use futures::future::BoxFuture;
use messaging::Error;
use sqlx::PgConnection;
use waiting_room::{Level, Levels, Stock};

use self::store::Known;

pub(crate) struct KnownLevels;

impl Stock for KnownLevels {
    fn levels<'a>(
        &'a self,
        connection: &'a mut PgConnection,
        options: &'a [OptionId],
        now: Timestamp,
    ) -> BoxFuture<'a, Result<Levels, Error>> {
        Box::pin(async move {
            let known = store::newest_and_around(connection, options, now.date_naive()).await?;
            Ok(known
                .chunk_by(|a, b| a.option_id == b.option_id)
                .map(|rows| (rows[0].option_id.clone(), level_at(rows, now)))
                .collect())
        })
    }
}

/// `rows` are of one option, newest first.
fn level_at(rows: &[Known], now: Timestamp) -> Level {
    let level = |row: &Known| Level { available: row.available, held: row.held };
    let Some(daily) = &rows[0].daily else { return level(&rows[0]) };
    let today = rows.iter().find(|row| row.day == daily.date_of(now));
    today.map_or(Level { available: daily.quantity, held: 0 }, level)
}

#[cfg(test)]
mod tests {
    use contracts::Daily;
    use sqlx::types::Json;

    use super::*;

    #[test]
    fn daily_stock_is_whole_again_at_local_midnight() {
        let daily = Some(Json(Daily { quantity: 10, time_zone: "Asia/Seoul".parse().unwrap() }));
        let rows = [Known {
            option_id: "A".parse().unwrap(),
            day: "2027-03-28".parse().unwrap(),
            daily,
            available: 0,
            held: 3,
        }];
        assert_eq!(level_at(&rows, "2027-03-28T14:59:59Z".parse().unwrap()), Level { available: 0, held: 3 });
        assert_eq!(level_at(&rows, "2027-03-28T15:00:00Z".parse().unwrap()), Level { available: 10, held: 0 });
    }
}
