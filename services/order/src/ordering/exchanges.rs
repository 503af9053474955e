//! Places the new order of an exchange, or works out what it would come to.

use chrono::NaiveDate;
use contracts::{Currency, EventId, OptionId, OrderId, OrderLines, ReservationId};
use db::Error;
use platform::{
    Clock,
    auth::Caller,
    http::Problem,
    idempotency::{self, KeyedRequest},
};
use waiting_room::gate::{self, Entry, Exchanged};

use super::intake::Placed;
use crate::{
    exchange_terms::Terms,
    purchase::{
        ExchangeRequest, Journal, NewOrder, Origin, PlannedExchange, Purchase, Purchases,
        problems::Refusal,
        store::{self, view_for},
    },
    stock_levels::{self, KnownLevels},
};

pub struct NewExchange {
    pub first_id: OrderId,
    pub expected_version: Option<i64>,
    pub request: ExchangeRequest,
    pub lines: OrderLines,
    /// `None` keeps that of the first order.
    pub date: Option<NaiveDate>,
    pub is_override: bool,
}

pub struct Preview {
    pub currency: Currency,
    pub total: i64,
    pub terms: Terms,
}

impl NewExchange {
    fn plan(&self, first: &Purchase) -> Result<PlannedExchange, Problem> {
        let status = first.order().status();
        first.order().require_version(self.expected_version).map_err(|refused| refused.explained(status))?;
        first.plan_exchange(&self.request).map_err(|refused| refused.explained(status))
    }

    /// Commits the key, the new order and the first one's link to it together.
    pub async fn place(&self, purchases: &Purchases, caller: &Caller, keyed: &KeyedRequest) -> Result<Placed, Problem> {
        let new_id = OrderId(platform::new_id());
        let mut tx = purchases.database.begin().await?;
        if let Some(placed_before) = idempotency::claim(&mut tx, keyed, new_id.0, purchases.idempotency_ttl).await? {
            return Ok(Placed { order: view_for(&mut tx, caller, OrderId(placed_before)).await?, repeat: true });
        }
        let mut journal = Journal::lock(purchases, &mut tx, &[self.first_id], Clock::present()).await?;
        journal.visible_to(caller, self.first_id)?;
        let first = journal.with_relatives(self.first_id)?;
        let planned = self.plan(&first)?;
        let first = first.order();
        if first.exchange().is_some() && first.awaiting().contains(&EventId::commit(self.first_id)) {
            // For inventory its units still belong to the order before it, so it has none to lend yet.
            return Err(Error::Raced.into());
        }

        let date = self.date.or(first.date());
        let exchanged = Exchanged {
            admissions: first.admissions(),
            date: first.date(),
            returned: &self.request.returning.items,
            restocked: planned.exchange.replaces.as_ref().map_or(&[], |replaced| &replaced.items),
        };
        let entry = Entry {
            customer: first.customer_id(),
            lines: &self.lines,
            date,
            access_code: None,
            is_override: self.is_override,
            exchanged: Some(exchanged),
        };
        let passage = gate::enter(&mut tx, &KnownLevels, &[entry], journal.now).await?.passages.remove(0)?;
        let is_rejected = !passage.promised_away.is_empty();
        let new = NewOrder {
            date,
            passage,
            metadata: first.metadata().clone(),
            private_metadata: first.private_metadata().clone(),
            reference: first.reference().map(str::to_owned),
            is_override: self.is_override,
            exchange: Some(planned.exchange.clone()),
            ..NewOrder::of(new_id, ReservationId(platform::new_id()), first.customer_id().clone(), &self.lines)
        };
        let order = journal.place(new, Origin::of(caller))?.view();
        if !is_rejected {
            journal.apply(self.first_id, Origin::of(caller), |first, _| first.open_exchange(new_id, planned))?;
        }
        journal.commit(tx).await?;
        Ok(Placed { order, repeat: false })
    }

    /// By the prices that inventory has last reported. Whether there is stock, only inventory can say.
    pub async fn preview(&self, purchases: &Purchases, caller: &Caller) -> Result<Preview, Problem> {
        let mut connection = purchases.database.connection().await?;
        let exchange = self.plan(&store::read_for(&mut connection, caller, self.first_id).await?)?.exchange;
        let currency = exchange.currency;
        let options: Vec<_> = self.lines.iter().map(|line| line.option_id.clone()).collect();
        let prices = stock_levels::store::prices(&mut connection, &options).await?;

        let mut total = 0;
        for line in self.lines.iter() {
            let (price, _) = prices.get(&line.option_id).ok_or_else(|| unknown_option(&line.option_id))?;
            if price.currency != currency {
                let option = &line.option_id;
                return Err(Problem::invalid(format!("The option {option} is not priced in the order's {currency}.")));
            }
            total += price.amount * line.quantity.get();
        }
        Ok(Preview { currency, total, terms: exchange.terms_for(total) })
    }
}

fn unknown_option(id: &OptionId) -> Problem {
    let detail = format!("Inventory has reported no option {id}. A new one is known here within a moment.");
    Problem::conflict("unknown_option", detail).with("optionId", id.as_str())
}
