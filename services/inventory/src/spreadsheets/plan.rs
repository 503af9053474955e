//! What an import would do. It does no I/O.
//!
//! A file may be older than a sale or a write-off. So its stock counts only for a new option, unless the user asks
//! for more. Then our own `stock` is the total with what is held and sold, and another system's is a count of the shelf.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use contracts::Currency;

use super::{
    Existing,
    cells::Row,
    columns::Column,
    records::appearance,
    remarks,
    rows::{self, Reading, Wanted},
    sharing,
    sheet::Sheet,
    step::Recount,
};
pub use super::{cells::Fault, step::Step, terms::yes_or_no};

pub const LISTED_FAULTS: usize = 100;

#[derive(Debug, Clone, Copy, Default)]
pub struct Choices {
    pub set_stock: bool,
    pub currency: Option<Currency>,
}

#[derive(Debug)]
pub struct Plan {
    /// One for each good row. They can be taken without the bad ones.
    pub steps: Vec<Step>,
    /// In the order of their rows.
    pub faults: Vec<Fault>,
    /// About the file as a whole.
    pub remarks: Vec<String>,
}

impl Plan {
    pub fn bad_rows(&self) -> usize {
        self.faults.chunk_by(|one, next| one.row == next.row).count()
    }
}

pub fn make(sheet: &Sheet, existing: &[Existing], choices: Choices) -> Plan {
    let find = finder(existing, sheet);
    let reading = Reading::of(sheet, choices.currency);
    let mut first_rows = HashMap::new();
    let mut planned = Vec::new();
    let mut faults = Vec::new();
    let ids_in_file: HashSet<_> = sheet.rows.iter().map(|row| row.cell(Column::Id)).collect();
    for row in &sheet.rows {
        let id = row.cell(Column::Id);
        let old = find(id);
        let first = *first_rows.entry(old.map_or(id, |old| old.option_id.as_str())).or_insert(row.number);
        let is_repeat = first != row.number && !id.is_empty() && row.flaw.is_none();
        if is_repeat {
            faults.push(row.fault(Column::Id, format!("row {first} has this id too")));
        }
        let step = rows::parse(row, old, reading).and_then(|wanted| match old {
            Some(old) => change(row, wanted, old, reading, choices.set_stock).map_err(|fault| vec![fault]),
            None => create(row, wanted, sheet.header.has(Column::Daily)).map_err(|fault| vec![fault]),
        });
        match step {
            Ok(_) if is_repeat => {}
            Ok(step) => planned.push((row, step)),
            Err(more) => {
                faults.extend(more);
                let holder = row.cell(Column::StockOf);
                let is_unknown = !holder.is_empty() && find(holder).is_none() && !ids_in_file.contains(holder);
                faults.extend((is_unknown && row.flaw.is_none()).then(|| row.fault(Column::StockOf, sharing::UNKNOWN)));
            }
        }
    }
    faults.extend(sharing::take_out_bad(&mut planned, existing, |id| first_rows.get(id.as_str()).copied()));
    faults.sort_by_key(|fault| fault.row);
    let remarks = remarks::about(sheet, &planned);
    Plan { steps: planned.into_iter().map(|(_, step)| step).collect(), faults, remarks }
}

/// Finds the option that a cell names, though its id may differ unseen, or have the apostrophe that a SKU loses.
fn finder<'a>(existing: &'a [Existing], sheet: &Sheet) -> impl Fn(&str) -> Option<&'a Existing> + use<'a> {
    let exact = existing.iter().map(|option| (option.option_id.as_str(), option));
    let mut by_id: HashMap<Cow<str>, _> = exact.clone().map(|(id, option)| (id.into(), option)).collect();
    let has_skus = sheet.header.has_skus();
    for (id, option) in exact {
        let as_read = if has_skus { id.strip_prefix('\'').unwrap_or(id) } else { id };
        by_id.entry(appearance(as_read)).or_insert(option);
    }
    move |id| by_id.get(id).or_else(|| by_id.get(&*appearance(id))).copied()
}

fn create(row: &Row, mut wanted: Wanted, may_be_daily: bool) -> Result<Step, Fault> {
    let starts_empty = wanted.stock.is_none() && wanted.terms.daily.is_none() && wanted.terms.stock_of.is_none();
    // The kind of stock can never be changed, so it is not guessed.
    if starts_empty && may_be_daily {
        return Err(row.fault(Column::Stock, "a new option needs stock or a daily quantity"));
    }
    if starts_empty {
        wanted.stock = Some(0);
    }
    Ok(Step { row: row.number, wanted, is_new: true, starts_empty, other_terms: None, recount: None })
}

fn change(row: &Row, mut wanted: Wanted, old: &Existing, reading: Reading, set_stock: bool) -> Result<Step, Fault> {
    let no_own_stock = "this option has no stock of its own, and that cannot change";
    match (wanted.stock, wanted.terms.daily) {
        (Some(_), _) if old.own_available.is_none() => return Err(row.fault(Column::Stock, no_own_stock)),
        (_, Some(_)) if old.own_available.is_none() => return Err(row.fault(Column::Daily, no_own_stock)),
        (Some(_), _) if old.daily.is_some() => {
            return Err(row.fault(Column::Stock, "this option has daily stock, and that cannot change"));
        }
        (_, Some(_)) if old.daily.is_none() => {
            return Err(row.fault(Column::Daily, "this option has plain stock, and that cannot change"));
        }
        _ => {}
    }
    let recount = match wanted.stock {
        Some(stock) => recount(stock, old, reading, set_stock).map_err(|why| row.fault(Column::Stock, why))?,
        None => None,
    };
    wanted.id = old.option_id.clone();
    let old_terms = old.terms();
    let is_edited = !wanted.terms.differences_from(&old_terms).is_empty();
    let other_terms = is_edited.then(|| Box::new(old_terms));
    Ok(Step { row: row.number, wanted, is_new: false, starts_empty: false, other_terms, recount })
}

fn recount(to: i64, old: &Existing, reading: Reading, set_stock: bool) -> Result<Option<Recount>, String> {
    let (Some(total), Some(available)) = (old.total(), old.own_available) else { return Ok(None) };
    let (measure, from, promised_ones) = match reading.counts_shelf {
        true => ("on hand", old.on_hand.unwrap_or(total), "units that are held, or sold and not handed over,"),
        false => ("stock", total, "held and sold units"),
    };
    let promised = from - available;
    if set_stock && to < promised {
        return Err(format!("it counts {promised_ones} too, and there are {promised} of those"));
    }
    let total = set_stock.then_some(total + to - from);
    Ok((to != from).then_some(Recount { measure, from, to, total }))
}
