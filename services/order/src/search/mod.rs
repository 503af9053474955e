//! Finding orders, and following them as they change. It only reads: triggers keep its tables.

pub mod feed;
mod http;
pub mod query;
mod spellings;

pub use self::http::routes;
