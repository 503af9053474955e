//! What a user should know about a file as a whole: all that is not taken just as it stands.

use itertools::Itertools;

use super::{cells::Row, columns::Column, numbers, plan::Step, sheet::Sheet, systems::publishing};

const LISTED_ROWS: usize = 20;

pub fn about(sheet: &Sheet, planned: &[(&Row, Step)]) -> Vec<String> {
    let rows_where = |holds: fn(&Row, &Step) -> bool| -> Vec<usize> {
        planned.iter().filter(|(row, step)| holds(row, step)).map(|(row, _)| row.number).collect()
    };
    let lists = [
        (sheet.skipped.clone(), "skipped as nothing to buy, such as the parent of variants"),
        (rows_where(has_negative_stock), "with a negative stock, which counts as 0"),
        (rows_where(|row, _| row.has(Column::SalePrice)), "with a sale price, which is not used"),
        (rows_where(is_kept_off_sale), "not published, and so not orderable"),
        (rows_where(stays_closed), "published, but not orderable here. Only the column orderable opens those"),
        (rows_where(|row, _| publishing::has_unknown_status(row)), "with a status that is not known, and is not used"),
    ];
    let filled = lists.iter().filter(|(rows, _)| !rows.is_empty());
    let mut remarks: Vec<_> = filled.map(|(rows, what)| with_rows(what, rows)).collect();
    let empty = planned.iter().filter(|(_, step)| step.starts_empty).count();
    if empty > 0 {
        remarks.push(format!("{empty} with no stock in the file start at 0."));
    }
    remarks
}

fn with_rows(what: &str, rows: &[usize]) -> String {
    let more = if rows.len() > LISTED_ROWS { ", ..." } else { "" };
    format!("{} {what}: row {}{more}", rows.len(), rows.iter().take(LISTED_ROWS).join(", "))
}

fn has_negative_stock(row: &Row, _: &Step) -> bool {
    numbers::without_minus(row.cell(Column::Stock)).is_some()
}

fn is_kept_off_sale(row: &Row, step: &Step) -> bool {
    !step.wanted.terms.orderable && publishing::is_hidden(row) == Ok(true)
}

fn stays_closed(row: &Row, step: &Step) -> bool {
    let is_published =
        (row.has(Column::Published) || row.has(Column::Status)) && publishing::is_hidden(row) == Ok(false);
    is_published && !step.wanted.terms.orderable && !row.has(Column::Orderable)
}
