//! Writes to several tables that travel as one statement, and so cost one round trip.

use std::{borrow::Cow, fmt::Write as _};

use serde::de::DeserializeOwned;
use sqlx::{
    Arguments, AssertSqlSafe, Encode, FromRow, PgConnection, Postgres, Row, Type,
    error::BoxDynError,
    postgres::{PgArguments, PgHasArrayType, PgRow},
    types::Json,
};

use crate::{Error, Signals, Stamp, Transaction, transaction::Action};

/// Takes a row and the place of its column.
type Reader = Box<dyn FnOnce(&PgRow, usize) -> sqlx::Result<Action> + Send>;

/// The guards run first, in their order. The other statements run in no set order, and none sees another's rows. So each
/// must write rows of its own, which are new or already locked. Besides guards, at most one may wait for other locks.
#[derive(Default)]
#[must_use = "nothing is written until `run`"]
pub struct Writes {
    /// Each with the number of arguments that come before its own.
    statements: Vec<(Cow<'static, str>, usize)>,
    arguments: PgArguments,
    unencodable: Option<BoxDynError>,
    /// Conditions, and columns with their readers, of the query that the statements are part of.
    guards: Vec<String>,
    read_back: Vec<(String, Reader)>,
    after_commit: Vec<Action>,
}

impl Writes {
    /// `statement` numbers its parameters from `$1`, and has no other `$`. Bind them before the next `add`.
    pub fn add(&mut self, statement: &'static str) -> &mut Self {
        self.statements.push((statement.into(), self.arguments.len()));
        self
    }

    pub(crate) fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    pub(crate) fn add_after_binding(&mut self, statement: String, earlier_arguments: usize) {
        self.statements.push((statement.into(), earlier_arguments));
    }

    pub fn bind<'v>(&mut self, value: impl Encode<'v, Postgres> + Type<Postgres>) -> &mut Self {
        if let Err(error) = self.arguments.add(value) {
            self.unencodable = Some(error);
        }
        self
    }

    /// Makes a guard of the statement that was last added and bound: unless it returns `count` rows, nothing is written.
    ///
    /// It needs the function `require_rows`, from the migrations of `platform`.
    pub fn require_rows(&mut self, count: usize) {
        self.bind(count as i64);
        let guard = format!("require_rows((SELECT count(*) FROM {}), ${})", self.last_name(), self.arguments.len());
        self.guards.push(guard);
    }

    /// A guard that locks the rows with these keys, in their order, and requires each to have its stamp still.
    pub fn require_unchanged<'k, K>(&mut self, table: &'static str, key: &'static str, mut rows: Vec<(K, Stamp)>)
    where
        K: Ord + Encode<'k, Postgres> + Type<Postgres> + PgHasArrayType,
    {
        rows.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        let count = rows.len();
        let (keys, stamps): (Vec<K>, Vec<Stamp>) = rows.into_iter().unzip();
        let statement = format!(
            "SELECT FROM (SELECT unnest($1), unnest($2)) AS known (key, stamp), LATERAL (
                 SELECT FROM {table} WHERE {key} = known.key AND (xmin::text::bigint # (SELECT database_life())) = known.stamp
                 FOR NO KEY UPDATE) AS locked"
        );
        self.add_after_binding(statement, self.arguments.len());
        self.bind(keys).bind(stamps).require_rows(count);
    }

    /// After the commit, gives `action` the rows that the statement last added has returned.
    pub fn read_back<T: DeserializeOwned + Send + 'static>(
        &mut self,
        action: impl FnOnce(Vec<T>, &Signals) + Send + 'static,
    ) {
        let column = format!("(SELECT coalesce(json_agg({0}), '[]') FROM {0})", self.last_name());
        let read = |row: &PgRow, place| -> sqlx::Result<Action> {
            let Json(rows) = row.try_get(place)?;
            Ok(Box::new(|signals| action(rows, signals)))
        };
        self.read_back.push((column, Box::new(read)));
    }

    /// After the commit, gives `action` the stamp of the rows that the transaction has written.
    pub fn read_stamp(&mut self, action: impl FnOnce(Stamp) + Send + 'static) {
        let read = |row: &PgRow, place| -> sqlx::Result<Action> {
            let stamp = row.try_get(place)?;
            Ok(Box::new(move |_| action(stamp)))
        };
        self.read_back.push(("pg_current_xact_id()::xid::text::bigint # database_life()".into(), Box::new(read)));
    }

    /// As [`Transaction::after_commit`].
    pub fn after_commit(&mut self, action: impl FnOnce(&Signals) + Send + 'static) {
        self.after_commit.push(Box::new(action));
    }

    /// As [`Transaction::signal_after_commit`].
    pub fn signal_after_commit(&mut self, name: &'static str) {
        self.after_commit(move |signals| signals.give(name));
    }

    pub async fn run(self, tx: &mut Transaction) -> Result<(), Error> {
        let actions = self.execute(tx).await?;
        tx.after_commit.extend(actions);
        Ok(())
    }

    /// Runs its only statement as a plain query, so that one function can serve for a guard and for work under locks.
    pub async fn fetch_all<T>(self, connection: &mut PgConnection) -> Result<Vec<T>, Error>
    where
        T: for<'r> FromRow<'r, PgRow> + Send + Unpin,
    {
        if let Some(error) = self.unencodable {
            return Err(sqlx::Error::Encode(error).into());
        }
        let sql = format!("{} TABLE {}", joined(&self.statements), self.last_name());
        Ok(sqlx::query_as_with(AssertSqlSafe(sql), self.arguments).fetch_all(connection).await?)
    }

    /// Returns what must follow the commit.
    pub(crate) async fn execute(self, connection: &mut PgConnection) -> Result<Vec<Action>, Error> {
        if let Some(error) = self.unencodable {
            return Err(sqlx::Error::Encode(error).into());
        }
        if self.statements.is_empty() {
            return Ok(self.after_commit);
        }
        let (columns, readers): (Vec<_>, Vec<_>) = self.read_back.into_iter().unzip();
        let mut sql = format!("{} SELECT {}", joined(&self.statements), columns.join(", "));
        if !self.guards.is_empty() {
            sql = format!("{sql} WHERE {}", self.guards.join(" AND "));
        }
        // Reading to the end includes the commit of a statement that stands alone.
        let rows = sqlx::query_with(AssertSqlSafe(sql), self.arguments).fetch_all(connection).await?;
        let row = rows.first().ok_or(sqlx::Error::RowNotFound)?;
        let mut actions = Vec::new();
        for (place, read) in readers.into_iter().enumerate() {
            actions.push(read(row, place)?);
        }
        actions.extend(self.after_commit);
        Ok(actions)
    }

    fn last_name(&self) -> String {
        format!("write_{}", self.statements.len() - 1)
    }
}

fn joined(statements: &[(impl AsRef<str>, usize)]) -> String {
    let mut sql = String::new();
    for (place, (statement, earlier)) in statements.iter().enumerate() {
        let mut pieces = statement.as_ref().split('$');
        let lead = if place == 0 { "WITH" } else { "," };
        let start = pieces.next().unwrap_or_default();
        let _infallible = write!(sql, "{lead} write_{place} AS ({start}");
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let number: usize = piece[..piece.len() - rest.len()].parse().expect("every $ starts a parameter");
            let _infallible = write!(sql, "${}{rest}", earlier + number);
        }
        sql.push(')');
    }
    sql
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_statement_gets_its_own_parameters() {
        assert_eq!(
            joined(&[("INSERT INTO a VALUES ($1, $10)", 0), ("UPDATE b SET c = $2::text WHERE d = $1", 10)]),
            "WITH write_0 AS (INSERT INTO a VALUES ($1, $10)), write_1 AS (UPDATE b SET c = $12::text WHERE d = $11)"
        );
    }
}
