//! An option as clients see it.

use chrono::NaiveDate;
use contracts::{Money, Offer, OptionId, Percent, TimeOfDay, Timestamp, Weekday, Window};
use platform::http::ETag;
use serde::Serialize;
use utoipa::ToSchema;

use super::rules::{Shelf, Shelves, Supply};

/// One thing that can be bought, such as a shoe in one size.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct StockOption {
    pub option_id: OptionId,
    name: String,
    price: Money,
    /// The percentage of tax that the price includes.
    tax_rate: Option<Percent>,
    #[serde(flatten)]
    offer: Offer,
    /// Null also for an option that only shares another's daily stock.
    daily: Option<DailyTerms>,
    /// Only for an option whose `daily` is null: the dates that are closed for it alone. A `PUT` sets them as
    /// `daily.closedDates`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    closed_dates: Vec<NaiveDate>,
    /// The option whose stock it shares.
    stock_of: Option<OptionId>,
    /// The options that share its stock.
    shared_with: Vec<OptionId>,
    /// For daily stock, the date that the counts are of.
    date: Option<NaiveDate>,
    /// Whether `weekdays` or `closedDates` rule that date out: its own, or its holder's.
    date_closed: bool,
    /// Whether its terms allow an order now. It may be sold out all the same. A holder that is priced at 0 is never on sale.
    on_sale: bool,
    /// What can be had. That is no more than a shared stock has left, and nothing on a closed date.
    available: i64,
    /// What its own stock has left, which is what adjustments change. Null if it has no stock of its own.
    own_available: Option<i64>,
    /// What the stock that it shares has available. Null if it shares none.
    holder_available: Option<i64>,
    /// Reserved for orders that are not yet paid.
    held: i64,
    sold: i64,
    /// What a count of the shelf should find: available, held, and sold but not yet fulfilled. Null if it has no stock
    /// of its own.
    on_hand: Option<i64>,
    /// Rises with each change to the counts, to the price or tax rate, or to when and whence it can be had.
    version: i64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Daily)]
struct DailyTerms {
    quantity: i64,
    /// An IANA name.
    #[schema(example = "Europe/Berlin")]
    time_zone: &'static str,
    weekdays: Vec<Weekday>,
    closed_dates: Vec<NaiveDate>,
    days_ahead: u16,
    cutoff: Option<TimeOfDay>,
    cutoff_days_before: u16,
}

/// No count is part of it, so no sale changes it.
pub fn etag_of(shelf: &Shelf) -> ETag {
    let closed_dates = &shelf.calendar.closed_dates;
    let daily = DailyTerms::of(shelf);
    ETag::of(&(&shelf.name, shelf.price, shelf.tax_rate, shelf.offer, daily, closed_dates, &shelf.stock_of))
}

impl StockOption {
    pub fn of(shelves: &Shelves, id: &OptionId, date: Option<NaiveDate>, now: Timestamp) -> Option<Self> {
        let supply = Supply::of(shelves, id)?;
        let shelf = supply.shelf;
        let day = shelf.day_for(date, now);
        let counts = shelf.counts(day);
        Some(Self {
            option_id: id.clone(),
            name: shelf.name.clone(),
            price: shelf.price,
            tax_rate: shelf.tax_rate,
            offer: shelf.offer,
            daily: DailyTerms::of(shelf),
            closed_dates: if shelf.own_stock { Vec::new() } else { shelf.calendar.closed_dates.clone() },
            stock_of: shelf.stock_of.clone(),
            shared_with: shelf.sharers.clone(),
            date: day,
            date_closed: supply.is_closed_on(day),
            on_sale: supply.window(day, now) == Window::Open,
            available: supply.available(day),
            own_available: supply.own_available(day),
            holder_available: supply.holder_available(day),
            held: counts.held,
            sold: counts.sold,
            on_hand: shelf.own_stock.then(|| counts.on_hand()),
            version: shelf.version,
        })
    }

    /// Whether an order for one unit would be approved.
    pub fn can_be_ordered(&self) -> bool {
        self.on_sale && self.available > 0
    }
}

impl DailyTerms {
    fn of(shelf: &Shelf) -> Option<Self> {
        if !shelf.own_stock {
            return None;
        }
        let daily = shelf.daily?;
        let calendar = shelf.calendar.clone();
        Some(Self {
            quantity: daily.quantity,
            time_zone: daily.time_zone.name(),
            weekdays: calendar.weekdays.unwrap_or_else(|| Weekday::ALL.into()),
            closed_dates: calendar.closed_dates,
            days_ahead: calendar.days_ahead,
            cutoff: calendar.cutoff,
            cutoff_days_before: calendar.cutoff_days_before,
        })
    }
}
