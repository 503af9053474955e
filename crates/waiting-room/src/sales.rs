//! Setting a sale up, and its live counts.

use std::collections::BTreeMap;

use contracts::{OptionId, SaleId};
use messaging::Error;
use platform::http::Problem;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;

use crate::{
    Room,
    rules::{Checks, Outlook, Sale, Tally, Terms},
    store,
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Sale)]
pub struct Report {
    pub sale_id: SaleId,
    #[serde(flatten)]
    terms: Terms,
    waiting: i64,
    admitted: i64,
    /// Turns that ended in an order.
    ordered: i64,
    /// Turns that ran out.
    lapsed: i64,
    sold_out_checks: Checks,
    lines: Vec<LineReport>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = SaleLine)]
struct LineReport {
    option_id: OptionId,
    waiting: i64,
    /// Units of admitted buyers, and of orders that are not yet answered.
    claimed: i64,
    /// Null while inventory has reported no such option. Nobody is admitted to it then.
    available: Option<i64>,
    held: Option<i64>,
    sold_out: bool,
}

pub async fn report(room: &Room, connection: &mut PgConnection, sale: Sale) -> Result<Report, Error> {
    let Sale { sale_id, terms, tally, .. } = sale;
    let levels = room.stock.levels(connection, &terms.option_ids, platform::now()).await?;
    let lines = Vec::from_iter(terms.option_ids.iter().map(|option| {
        let (line, level) = (tally.lines.get(option).copied().unwrap_or_default(), levels.get(option));
        LineReport {
            option_id: option.clone(),
            waiting: line.waiting,
            claimed: line.claimed,
            available: level.map(|level| level.available),
            held: level.map(|level| level.held),
            sold_out: line.outlook_on(level) == Outlook::SoldOut,
        }
    }));
    let (Tally { admitted, ordered, lapsed, checks, .. }, waiting) =
        (tally, lines.iter().map(|line| line.waiting).sum());
    Ok(Report { sale_id, terms, waiting, admitted, ordered, lapsed, sold_out_checks: checks, lines })
}

/// Creates the sale or replaces its terms. Places are kept. Returns whether it is new.
pub async fn put(room: &Room, sale_id: SaleId, terms: Terms) -> Result<(Report, bool), Problem> {
    let (mut tx, now) = (room.database.begin().await?, platform::now());
    store::lock_out_other_admins(&mut tx).await?;
    for other in store::unfinished(&mut tx).await?.into_iter().map(|stored| stored.sale) {
        let both_open = other.sale_id != sale_id && !other.terms.is_closed(now) && !terms.is_closed(now);
        if let Some(option) = terms.option_ids.iter().find(|id| both_open && other.terms.option_ids.contains(id)) {
            let detail = format!("{option} is in the sale {}, which has not closed.", other.sale_id);
            return Err(Problem::conflict("option_in_another_sale", detail));
        }
    }
    let existing = store::lock(&mut tx, &[sale_id.as_str()]).await?.pop().map(|stored| stored.sale);
    let (is_new, was_closed) = (existing.is_none(), existing.as_ref().is_some_and(|old| old.terms.is_closed(now)));
    let mut tally = existing.map(|old| old.tally).unwrap_or_default();
    let dropped = Vec::from_iter(tally.lines.keys().filter(|option| !terms.option_ids.contains(option)).cloned());
    let levels = room.stock.levels(&mut tx, &dropped, now).await?;
    for (option, line) in
        tally.lines.iter_mut().filter(|(option, line)| dropped.contains(option) && line.waiting + line.claimed > 0)
    {
        if levels.contains_key(option) || line.claimed > 0 {
            let detail = format!("Buyers are in line for {option}, so it must stay in the sale.");
            return Err(Problem::conflict("option_in_use", detail));
        }
        // Inventory knows no such option, so the id was a mistake and the line leads nowhere.
        store::dissolve_line(&mut tx, &sale_id, option).await?;
        line.waiting = 0;
    }
    if was_closed {
        // The time that it was closed is no outage.
        tally.ticked_at = now;
    }
    // With nobody in line, the next opening can have a draw of its own. The count starts again, so old tickets are void.
    let starts_afresh = tally.lines.values().all(|line| line.waiting == 0);
    if starts_afresh {
        tally.opened = false;
        tally.lines.values_mut().for_each(|line| (line.joined, line.early) = (0, 0));
    }
    let sale = Sale { sale_id, terms, tally, places: BTreeMap::new() };
    store::save_terms(&mut tx, &sale, &rand::random::<[u8; 32]>(), starts_afresh).await?;
    let report = report(room, &mut tx, sale).await?;
    tx.commit().await?;
    Ok((report, is_new))
}
