//! What one step of an import does to an option. It does no I/O.
//!
//! A step says what its plan saw. If somebody has changed that since, the step would undo their work, and is refused.

use axum::http::StatusCode;
use contracts::{OptionId, Timestamp};
use platform::http::{Patch, Problem};

use crate::stock::{
    changing::{adjustment_problem, terms_problem},
    edit::Edit,
    rules::{self, Adjustment, Origin, Past, Shelf, Shelves, UnitsOut},
};

pub struct Step {
    pub option_id: OptionId,
    pub terms: Option<Terms>,
    pub count: Option<Count>,
}

pub struct Terms {
    pub wanted: Edit,
    /// The same fields as the plan saw them. `None` if it saw no such option.
    pub expected: Option<Edit>,
}

/// Sets the total of a plain stock, which no sale or handover changes.
pub struct Count {
    pub total: i64,
    /// The total that the plan saw.
    pub expected: Option<i64>,
    pub reason: String,
}

impl Step {
    /// Whether it may change whose stock the option shares.
    pub fn names_holder(&self) -> bool {
        self.terms.as_ref().is_some_and(|terms| terms.wanted.stock_of != Patch::Keep)
    }

    /// Its option, and the holder that it wants.
    pub fn option_ids(&self) -> impl Iterator<Item = &OptionId> {
        let holder = self.terms.as_ref().and_then(|terms| terms.wanted.stock_of.given());
        [&self.option_id].into_iter().chain(holder)
    }

    /// The row that it starts from, if it creates its option.
    pub fn blank(&self) -> Option<Shelf> {
        let terms = self.terms.as_ref().filter(|terms| terms.expected.is_none())?;
        terms.wanted.blank(&self.option_id)
    }

    /// `blank` is its option's row, if that has just been made. If the step is refused, nothing has changed.
    pub fn take(
        self,
        shelves: &mut Shelves,
        blank: Option<&Shelf>,
        units_out: UnitsOut,
        actor: &str,
        now: Timestamp,
    ) -> Result<(), Problem> {
        let Self { option_id: id, terms, count } = self;
        let old = shelves.get(&id).cloned();
        let mut shelf = old.as_ref().or(blank).cloned().ok_or_else(|| Problem::not_found("option"))?;
        if let Some((terms, old)) = terms.as_ref().zip(old.as_ref()) {
            terms.require_unchanged(old)?;
        }
        let wanted = terms.map(|terms| terms.wanted.applied_to(old.as_ref())).transpose()?;
        if let Some(count) = count {
            count.apply(&mut shelf, actor)?;
        }
        shelves.insert(id.clone(), shelf);

        let Some(wanted) = wanted else { return Ok(()) };
        let past = if old.is_some() { Past::Stocked(units_out) } else { Past::Nothing };
        let origin = Origin::Admin { actor: actor.to_owned(), reason: None };
        let Err(refused) = rules::put(shelves, &id, wanted, past, origin, now) else { return Ok(()) };
        match old {
            Some(old) => shelves.insert(id, old),
            None => shelves.remove(&id),
        };
        Err(terms_problem(refused))
    }
}

impl Terms {
    /// A term that is as wanted by now is in nobody's way.
    fn require_unchanged(&self, shelf: &Shelf) -> Result<(), Problem> {
        let mut differences = self.wanted.differences_from(shelf);
        if let Some(expected) = &self.expected {
            let changed = expected.differences_from(shelf);
            differences.retain(|term| changed.contains(term));
        }
        if differences.is_empty() {
            return Ok(());
        }
        let terms = differences.join(" and ");
        Err(overtaken(match self.expected {
            Some(_) => format!("Someone has changed its {terms} since the file was checked."),
            None => format!("Someone has created it since the file was checked, with another {terms}."),
        }))
    }
}

impl Count {
    fn apply(self, shelf: &mut Shelf, actor: &str) -> Result<(), Problem> {
        if !shelf.own_stock || shelf.daily.is_some() {
            return Err(Problem::conflict("no_own_stock", "An import sets only an option's own plain stock."));
        }
        let present = shelf.counts(None).total();
        if present == self.total {
            return Ok(());
        }
        if let Some(expected) = self.expected.filter(|expected| *expected != present) {
            return Err(overtaken(format!(
                "Its total stock has gone from {expected} to {present} since the file was checked."
            )));
        }
        let origin = Origin::Admin { actor: actor.to_owned(), reason: Some(self.reason) };
        shelf.adjust(None, Adjustment::Total(self.total), origin).map_err(adjustment_problem)
    }
}

fn overtaken(detail: String) -> Problem {
    Problem::new(StatusCode::PRECONDITION_FAILED, "precondition_failed", detail)
}
