//! Which version of a row has been seen.

/// The transaction that last wrote a row: its `xmin`. Any change to the row, by anyone, gives it another.
///
/// It is mixed with `database_life()`, because a database that is restored gives out the same numbers again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct Stamp(i64);
