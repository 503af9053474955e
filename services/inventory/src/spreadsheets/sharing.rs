//! Whether inventory would take the file's `stock of`, so that a bad one is found before any row is sent.

use std::collections::{HashMap, HashSet};

use contracts::{Daily, OptionId};

use super::{
    Existing,
    cells::{Fault, Row},
    columns::Column,
    rows::Wanted,
    step::Step,
};
use crate::stock::rules::MAX_SHARERS;

pub const UNKNOWN: &str = "there is no such option";

/// Leaves the steps that inventory would take, and returns the others' faults. `row_of` also knows the bad rows.
pub fn take_out_bad(
    planned: &mut Vec<(&Row, Step)>,
    existing: &[Existing],
    row_of: impl Fn(&OptionId) -> Option<usize>,
) -> Vec<Fault> {
    let mut faults = Vec::new();
    // An option whose row is taken out stays as it was, and that may not suit another row.
    while planned.iter().any(|(_, step)| step.needs_holder()) {
        let wanted: Vec<_> = planned.iter().map(|(row, step)| (*row, &step.wanted)).collect();
        let found = faults_of(&wanted, existing, &row_of);
        if found.is_empty() {
            break;
        }
        let bad_rows: HashSet<_> = found.iter().map(|fault| fault.row).collect();
        planned.retain(|(row, _)| !bad_rows.contains(&row.number));
        faults.extend(found);
    }
    faults
}

fn faults_of(
    planned: &[(&Row, &Wanted)],
    existing: &[Existing],
    row_of: impl Fn(&OptionId) -> Option<usize>,
) -> Vec<Fault> {
    let before: HashMap<_, _> = existing.iter().map(|old| (&old.option_id, old)).collect();
    let mut after: HashMap<_, _> = existing.iter().map(|old| (&old.option_id, (&old.stock_of, old.daily))).collect();
    after.extend(planned.iter().map(|(_, wanted)| (&wanted.id, (&wanted.terms.stock_of, wanted.terms.daily))));
    let mut sharers: HashMap<&OptionId, usize> = HashMap::new();
    for holder in after.values().filter_map(|(holder, _)| holder.as_ref()) {
        *sharers.entry(holder).or_default() += 1;
    }

    let mut faults = Vec::new();
    for (row, wanted) in planned {
        let Some(holder) = &wanted.terms.stock_of else { continue };
        let old = before.get(&wanted.id);
        let is_daily =
            old.map(|old| old.date.is_some()).or(wanted.stock.map(|_| false)).or(wanted.terms.daily.map(|_| true));
        let zone_of = |daily: Option<Daily>| daily.map(|daily| daily.time_zone);
        let is_moved = old.is_some_and(|old| old.stock_of != wanted.terms.stock_of);
        let why = match after.get(holder) {
            None => match row_of(holder) {
                Some(bad_row) => &format!("that option is in row {bad_row}, which is bad"),
                None => UNKNOWN,
            },
            Some(_) if *holder == wanted.id => "an option cannot share its own stock",
            Some((Some(_), _)) => "that option shares a stock itself, and there can be no second level",
            Some(_) if is_moved && old.is_some_and(|old| !old.shared_with.is_empty()) => {
                "other options share this one's stock, and there can be no second level"
            }
            Some(_) if is_moved && old.is_some_and(|old| old.held + old.sold > 0) => {
                "orders have units of this option, so it cannot change"
            }
            Some((_, daily)) if is_daily.is_some_and(|is_daily| is_daily != daily.is_some()) => {
                "one of the two has daily stock, and the other plain"
            }
            Some((_, daily)) if wanted.terms.daily.is_some() && zone_of(wanted.terms.daily) != zone_of(*daily) => {
                "the two must have one time zone"
            }
            Some(_) if (is_moved || old.is_none()) && sharers[holder] > MAX_SHARERS => {
                &format!("at most {MAX_SHARERS} options can share one stock")
            }
            Some(_) => continue,
        };
        faults.push(row.fault(Column::StockOf, why));
    }
    faults
}
