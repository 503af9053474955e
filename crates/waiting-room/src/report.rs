//! A sale as clients see it.

use chrono::NaiveDate;
use contracts::{OptionId, SaleId, Timestamp, Window};
use db::Error;
use platform::{codes::Code, http::ETag};
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;

use crate::{
    room::Room,
    rules::{Checks, Claims, Sale, Terms},
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Sale)]
pub struct Report {
    pub sale_id: SaleId,
    #[serde(flatten)]
    terms: Terms,
    /// Whether joining, or with no queue ordering, needs an access code now.
    access_code_needed: bool,
    #[serde(flatten)]
    for_admins: Option<ForAdmins>,
}

/// Only a token with the scope `admin` is given these.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = SaleCounts)]
struct ForAdmins {
    /// The role `support` is not given these either.
    #[serde(skip_serializing_if = "Option::is_none")]
    access_codes: Option<Vec<Code>>,
    /// Buyers in its queues. 0 once it has closed, and with no queue.
    waiting: i64,
    /// Those of them who have asked to be notified.
    waiting_list: i64,
    /// Buyers who were waiting when it closed or lost its queue. They wait again if that is undone.
    shut_out: i64,
    /// Buyers who have a turn or an offer now.
    admitted: i64,
    /// Orders that were placed in it.
    ordered: i64,
    /// Turns that ran out.
    lapsed: i64,
    /// How often a buyer was passed over for being away.
    passed_over: i64,
    sold_out_checks: Checks,
    /// The queue of each option.
    #[serde(rename = "lines")]
    queues: Vec<QueueReport>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = SaleLine)]
struct QueueReport {
    option_id: OptionId,
    /// Buyers who want it, alone or in a basket.
    waiting: i64,
    /// Units of admitted buyers, and of orders that are not yet answered.
    claimed: i64,
    /// Null while inventory has reported no such option. Nobody is admitted to it then.
    available: Option<i64>,
    held: Option<i64>,
    /// For daily stock, the date that this line is of.
    date: Option<NaiveDate>,
    /// Whether the option's own times and dates allow an order now. Nobody is admitted to it otherwise.
    on_sale: bool,
    /// No unit is available, held or claimed.
    sold_out: bool,
}

pub fn etag_for_admin(sale: &Sale) -> ETag {
    ETag::of(&(&sale.terms, Some(&sale.access_codes)))
}

impl Report {
    /// It covers the access codes only for a reader who is shown them.
    pub fn etag(&self) -> ETag {
        ETag::of(&(&self.terms, self.for_admins.as_ref().and_then(|for_admins| for_admins.access_codes.as_ref())))
    }

    pub fn for_buyer(sale: Sale, now: Timestamp) -> Self {
        Self { access_code_needed: sale.needs_code(now), sale_id: sale.sale_id, terms: sale.terms, for_admins: None }
    }

    pub fn without_codes(mut self) -> Self {
        if let Some(for_admins) = &mut self.for_admins {
            for_admins.access_codes = None;
        }
        self
    }

    pub async fn for_admin(
        room: &Room,
        connection: &mut PgConnection,
        sale: Sale,
        now: Timestamp,
    ) -> Result<Self, Error> {
        let levels = room.stock.levels(connection, &sale.terms.option_ids, sale.terms.date, now).await?;
        // A closed sale keeps its places, for the case that it is opened again.
        let while_queueing = |buyers| if sale.terms.has_live_queue(now) { buyers } else { 0 };
        let mut queues = Vec::new();
        for option in &sale.terms.option_ids {
            let queue = sale.tally.of_option(option);
            let supply = levels.options.get(option);
            let stocks = supply.into_iter().flat_map(|supply| &supply.stocks);
            queues.push(QueueReport {
                option_id: option.clone(),
                waiting: while_queueing(queue.wanted_by()),
                claimed: queue.claimed,
                available: stocks.map(|stock| levels.stocks[stock].available).min(),
                held: supply.map(|supply| supply.held),
                date: supply.and_then(|supply| supply.today).map(|today| sale.terms.date.unwrap_or(today)),
                on_sale: supply.is_some_and(|supply| supply.window == Window::Open),
                sold_out: supply.is_some_and(|supply| sale.is_sold_out(supply, &levels, &Claims::new())),
            });
        }
        let waiting = while_queueing(sale.tally.waiting());
        let for_admins = ForAdmins {
            access_codes: Some(sale.access_codes.clone()),
            waiting,
            waiting_list: while_queueing(sale.tally.listed),
            shut_out: sale.tally.waiting() - waiting,
            admitted: if sale.terms.honours_turns(now) { sale.tally.admitted } else { 0 },
            ordered: sale.tally.ordered,
            lapsed: sale.tally.lapsed,
            passed_over: sale.tally.passed_over,
            sold_out_checks: sale.tally.checks,
            queues,
        };
        Ok(Self { for_admins: Some(for_admins), ..Self::for_buyer(sale, now) })
    }
}
