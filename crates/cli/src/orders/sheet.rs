//! Orders as the rows of a spreadsheet.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
};

use chrono_tz::Tz;
use contracts::{Item, Money, Order, PaymentStatus, Timestamp};

use platform::{tables::Cell, text::major_units};

/// Buyers choose the names, so one could make up any number of them.
const MOST_NAMES_COUNTED: usize = 10_000;
const MOST_METADATA_COLUMNS: usize = 100;

const OF_ORDER: [&str; 8] = ["order id", "code", "placed at", "status", "reason", "customer", "date", "fulfilled at"];
const OF_LINE: [&str; 6] = ["option", "quantity", "returned", "unit price", "line total", "currency"];
/// These are on an order's first row only, so that each column can be summed.
const SUMS: [&str; 4] = ["discount", "charges", "paid", "refunded"];
const FOR_PACKING: [&str; 3] = ["fulfilled", "unfulfilled", "reference"];

/// How many orders have each metadata name.
#[derive(Default)]
pub struct NameCounts(HashMap<String, usize>);

impl NameCounts {
    pub fn add(&mut self, order: &Order) {
        for name in order.metadata.keys() {
            if self.0.len() < MOST_NAMES_COUNTED || self.0.contains_key(name) {
                *self.0.entry(name.clone()).or_default() += 1;
            }
        }
    }
}

pub struct Sheet {
    /// The commonest metadata names, sorted. Each has a column.
    names: Vec<String>,
    has_other_names: bool,
    zone: Tz,
}

impl Sheet {
    pub fn new(NameCounts(counts): NameCounts, zone: Tz) -> Self {
        let mut ranked: Vec<_> = counts.into_iter().map(|(name, count)| (Reverse(count), name)).collect();
        ranked.sort();
        let has_other_names = ranked.len() > MOST_METADATA_COLUMNS;
        let mut names: Vec<_> = ranked.into_iter().take(MOST_METADATA_COLUMNS).map(|(_, name)| name).collect();
        names.sort();
        Self { names, has_other_names, zone }
    }

    pub fn titles(&self) -> Vec<String> {
        let mut titles: Vec<_> =
            OF_ORDER.into_iter().chain(OF_LINE).chain(SUMS).chain(FOR_PACKING).map(str::to_owned).collect();
        titles.extend(self.names.iter().map(|name| format!("metadata.{name}")));
        titles.extend(self.has_other_names.then(|| "other metadata".to_owned()));
        titles
    }

    pub fn rows_of(&self, order: &Order) -> Vec<Vec<Cell>> {
        let mut sums = sums_of(order);
        let mut rows = Vec::new();
        for item in &order.items {
            let mut row = Vec::from(self.cells_of_order(order));
            row.extend(cells_of_line(item));
            row.extend(std::mem::take(&mut sums));
            row.extend(cells_for_packing(order, item));
            row.extend(self.metadata_of(order));
            rows.push(row);
        }
        rows
    }

    fn cells_of_order(&self, order: &Order) -> [Cell; OF_ORDER.len()] {
        let local = |time: Timestamp| time.with_timezone(&self.zone).format("%Y-%m-%d %H:%M:%S");
        [
            Cell::text(order.order_id),
            // With the hyphen, no spreadsheet takes a code such as 1234E567 for a number. A search ignores it.
            Cell::text_if_any(order.code.split_at_checked(4).map(|(start, end)| format!("{start}-{end}"))),
            Cell::text(local(order.placed_at)),
            Cell::text(order.status),
            Cell::text_if_any(order.reason),
            Cell::text(&order.customer_id),
            Cell::text_if_any(order.date),
            Cell::text_if_any(order.fulfilled_at.map(local)),
        ]
    }

    fn metadata_of(&self, order: &Order) -> Vec<Cell> {
        let mut cells: Vec<_> = self.names.iter().map(|name| Cell::text_if_any(order.metadata.get(name))).collect();
        if self.has_other_names {
            let others: BTreeMap<_, _> = order.metadata.iter().filter(|(name, _)| !self.names.contains(name)).collect();
            cells.push(if others.is_empty() { Cell::Empty } else { Cell::text(serde_json::json!(others)) });
        }
        cells
    }
}

fn cells_of_line(item: &Item) -> [Cell; OF_LINE.len()] {
    let price = item.unit_price;
    [
        Cell::text(&item.option_id),
        Cell::number(item.quantity.get()),
        Cell::number(item.returned),
        amount(price),
        amount(price.map(|price| Money { amount: price.amount * item.quantity.get(), ..price })),
        Cell::text_if_any(price.map(|price| price.currency)),
    ]
}

fn cells_for_packing(order: &Order, item: &Item) -> [Cell; FOR_PACKING.len()] {
    [Cell::number(item.fulfilled), Cell::number(item.unfulfilled), Cell::text_if_any(order.reference.as_ref())]
}

fn sums_of(order: &Order) -> [Cell; SUMS.len()] {
    use PaymentStatus::{Refunded, Refunding, Succeeded};
    let charged = order.payment.as_ref().filter(|payment| matches!(payment.status, Succeeded | Refunding | Refunded));
    let charges = order.charges.iter().map(|charge| charge.amount);
    let sum_of_charges = charges.reduce(|sum, more| Money { amount: sum.amount + more.amount, ..sum });
    let discount = charged.and_then(|payment| payment.discount);
    [discount, sum_of_charges, charged.map(|payment| payment.amount), order.refunded].map(amount)
}

fn amount(money: Option<Money>) -> Cell {
    Cell::number_if_any(money.map(|money| major_units(money.amount.into(), money.currency.decimals().unwrap_or(0))))
}
