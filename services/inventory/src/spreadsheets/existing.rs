//! What a file is held against.

use chrono::NaiveDate;
use contracts::{Daily, Money, OptionId, Percent};
use serde::Deserialize;

use super::terms::Terms;

/// An option as the API shows it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Existing {
    pub(super) option_id: OptionId,
    pub(super) name: String,
    pub(super) price: Money,
    pub(super) tax_rate: Option<Percent>,
    pub(super) daily: Option<Daily>,
    /// Also for an option that only shares daily stock.
    pub(super) date: Option<NaiveDate>,
    pub(super) stock_of: Option<OptionId>,
    pub(super) shared_with: Vec<OptionId>,
    pub(super) orderable: bool,
    pub(super) available: i64,
    pub(super) own_available: Option<i64>,
    pub(super) held: i64,
    pub(super) sold: i64,
    pub(super) on_hand: Option<i64>,
}

impl Existing {
    pub(super) fn terms(&self) -> Terms {
        let Self { price, tax_rate, daily, orderable, .. } = *self;
        Terms { name: self.name.clone(), price, tax_rate, daily, stock_of: self.stock_of.clone(), orderable }
    }

    /// No sale changes this, which is why a file can state it. `None` if it has no stock of its own.
    pub(super) fn total(&self) -> Option<i64> {
        self.own_available.map(|available| available + self.held + self.sold)
    }
}
