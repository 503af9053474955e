//! The terms of an option that a file can state, in words and as fields of the API.

use contracts::{Daily, Money, OptionId, Percent};
use serde_json::{Value, json};

use super::{numbers, records::appearance, tax_rates};

#[derive(Debug, PartialEq, Eq)]
pub struct Terms {
    pub name: String,
    pub price: Money,
    pub tax_rate: Option<Percent>,
    pub daily: Option<Daily>,
    pub stock_of: Option<OptionId>,
    pub orderable: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Term {
    Name,
    Price,
    TaxRate,
    Daily,
    StockOf,
    Orderable,
}

impl Term {
    pub const ALL: [Self; 6] = [Self::Name, Self::Price, Self::TaxRate, Self::Daily, Self::StockOf, Self::Orderable];

    pub fn title(self) -> &'static str {
        ["name", "price", "tax rate", "daily quantity", "stock of", "orderable"][self as usize]
    }
}

impl Terms {
    pub fn differences_from(&self, other: &Self) -> Vec<Term> {
        let differs = |term: &Term| match term {
            Term::Name => appearance(&self.name) != appearance(&other.name),
            Term::Price => self.price != other.price,
            Term::TaxRate => self.tax_rate != other.tax_rate,
            Term::Daily => self.daily != other.daily,
            Term::StockOf => self.stock_of != other.stock_of,
            Term::Orderable => self.orderable != other.orderable,
        };
        Term::ALL.into_iter().filter(differs).collect()
    }

    pub fn in_words(&self, term: Term) -> String {
        match term {
            Term::Name => self.name.trim().to_owned(),
            Term::Price => format!("{} {}", numbers::major_units(self.price), self.price.currency),
            Term::TaxRate => tax_rates::in_words(self.tax_rate),
            Term::Daily => {
                self.daily.map(|daily| format!("{} a day in {}", daily.quantity, daily.time_zone)).unwrap_or_default()
            }
            Term::StockOf => self.stock_of.as_ref().map_or("no other", OptionId::as_str).to_owned(),
            Term::Orderable => yes_or_no(self.orderable).to_owned(),
        }
    }

    /// An object with just these, as a `PUT` takes them.
    pub fn as_fields(&self, terms: &[Term]) -> Value {
        let field = |term: &Term| match term {
            Term::Name => ("name", json!(self.name)),
            Term::Price => ("price", json!(self.price)),
            Term::TaxRate => ("taxRate", json!(self.tax_rate)),
            Term::Daily => ("daily", json!(self.daily)),
            Term::StockOf => ("stockOf", json!(self.stock_of)),
            Term::Orderable => ("orderable", json!(self.orderable)),
        };
        terms.iter().map(field).collect()
    }
}

pub fn yes_or_no(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}
