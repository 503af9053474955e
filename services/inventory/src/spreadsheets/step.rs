//! What an import would do to one option, in words and as requests.

use std::fmt;

use contracts::OptionId;
use platform::text::printable;
use serde_json::{Value, json};

use super::{
    rows::Wanted,
    terms::{Term, Terms},
};

#[derive(Debug)]
pub struct Step {
    pub row: usize,
    pub(super) wanted: Wanted,
    pub is_new: bool,
    /// It is new, and the file gives it no stock of any kind.
    pub(super) starts_empty: bool,
    /// The terms that it has, where the file says others.
    pub(super) other_terms: Option<Box<Terms>>,
    pub(super) recount: Option<Recount>,
}

/// The file gives an existing option another stock than it has.
#[derive(Debug, Clone, Copy)]
pub struct Recount {
    /// What `from` and `to` count: `stock` or `on hand`.
    pub measure: &'static str,
    pub from: i64,
    pub to: i64,
    /// The total that follows, if the user has asked to set stock.
    pub total: Option<i64>,
}

impl Step {
    pub fn option_id(&self) -> &OptionId {
        &self.wanted.id
    }

    /// It must then come after the steps that do not, since one of those may create its holder.
    pub fn needs_holder(&self) -> bool {
        self.wanted.terms.stock_of.is_some()
    }

    /// The body of its `PUT`, if it needs one. For an existing option it has only what changes.
    pub fn option_to_put(&self) -> Option<Value> {
        let terms = &self.wanted.terms;
        if self.is_new {
            let mut body = terms.as_fields(&Term::ALL);
            body["initialStock"] = json!(self.wanted.stock);
            return Some(body);
        }
        self.other_terms.as_ref().map(|old| terms.as_fields(&terms.differences_from(old)))
    }

    /// The fields of that body as the plan saw them. `None` for a new option.
    pub fn expected(&self) -> Option<Value> {
        match &self.other_terms {
            Some(old) => Some(old.as_fields(&self.wanted.terms.differences_from(old))),
            None => (!self.is_new).then(|| json!({})),
        }
    }

    /// The body of the adjustment that follows, if it needs one.
    ///
    /// A count of the shelf is sent as a total too. Otherwise a parcel that left after the plan would be counted back in.
    pub fn adjustment(&self) -> Option<Value> {
        self.new_total().map(|total| json!({"total": total, "reason": "CSV import"}))
    }

    /// The total that the plan saw, if there is an adjustment.
    pub fn expected_stock(&self) -> Option<i64> {
        self.recount.and_then(|Recount { from, to, total, .. }| Some(total? + from - to))
    }

    fn new_total(&self) -> Option<i64> {
        self.recount.and_then(|recount| recount.total)
    }

    /// Also if it only leaves a stock as it is, though the file has another.
    pub fn is_worth_showing(&self) -> bool {
        self.changes_something() || self.recount.is_some()
    }

    pub fn changes_something(&self) -> bool {
        self.is_new || self.other_terms.is_some() || self.new_total().is_some()
    }

    fn creation_in_words(&self) -> Vec<String> {
        let Wanted { terms, stock, .. } = &self.wanted;
        let mut parts = vec![terms.in_words(Term::Name), terms.in_words(Term::Price)];
        parts.extend(terms.tax_rate.map(|rate| format!("tax rate {rate}%")));
        parts.extend(stock.map(|units| format!("stock {units}")));
        parts.extend(terms.daily.map(|_| terms.in_words(Term::Daily)));
        parts.extend(terms.stock_of.as_ref().map(|holder| format!("stock of {holder}")));
        parts.extend((!terms.orderable).then(|| "not orderable".to_owned()));
        parts
    }

    fn changes_in_words(&self) -> Vec<String> {
        let new = &self.wanted.terms;
        let mut parts = Vec::new();
        if let Some(old) = &self.other_terms {
            let edit = |term: Term| format!("{} {} -> {}", term.title(), old.in_words(term), new.in_words(term));
            parts.extend(new.differences_from(old).into_iter().map(edit));
        }
        parts.extend(self.recount.map(|Recount { measure, from, to, total }| match total {
            Some(_) => format!("{measure} {from} -> {to}"),
            None => format!("{measure} stays {from} (--set-stock would make it {to})"),
        }));
        parts
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, parts) = match (self.is_new, self.changes_something()) {
            (true, _) => ("create", self.creation_in_words()),
            (false, true) => ("change", self.changes_in_words()),
            (false, false) => ("keep  ", self.changes_in_words()),
        };
        write!(f, "{verb} {}: {}", self.wanted.id, printable(&parts.join(", ")))
    }
}
