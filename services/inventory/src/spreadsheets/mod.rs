//! Options as CSV or a workbook: reading a shop's file, planning what it would change, and writing one.
//!
//! Nothing here changes an option. `ordersaga options` and the console carry a plan out through the API.

mod cells;
mod columns;
mod delimited;
mod existing;
mod export;
mod file;
mod http;
mod numbers;
pub mod plan;
mod prices;
mod records;
mod remarks;
mod rows;
mod sharing;
pub mod sheet;
mod step;
mod systems;
mod tax_rates;
mod terms;
#[cfg(test)]
mod tests;
mod view;
mod workbook;

pub use encoding_rs::Encoding;

pub(crate) use self::http::routes;
pub use self::{
    columns::Renaming, delimited::encoding, existing::Existing, export::to_table, file::read, rows::currency,
};
