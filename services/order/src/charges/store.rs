//! SQL for standing charges.

use contracts::StandingChargeId;
use db::{Error, Stamp, Writes};
use sqlx::{FromRow, PgConnection, Row, postgres::PgRow, types::Json};

use super::StandingCharge;

/// By id.
pub async fn all(connection: &mut PgConnection) -> Result<Vec<StandingCharge>, Error> {
    Ok(sqlx::query_as("SELECT * FROM standing_charges ORDER BY standing_charge_id").fetch_all(connection).await?)
}

/// All standing charges at one moment.
#[derive(Default)]
pub struct Snapshot {
    pub charges: Vec<StandingCharge>,
    stamps: Vec<Stamp>,
}

impl Snapshot {
    pub async fn read(connection: &mut PgConnection) -> Result<Self, Error> {
        let query = sqlx::query(
            "SELECT *, xmin::text::bigint # (SELECT database_life()) AS stamp
             FROM standing_charges ORDER BY standing_charge_id",
        );
        let stamped = |row: PgRow| Ok((StandingCharge::from_row(&row)?, row.try_get::<Stamp, _>("stamp")?));
        let (charges, stamps) = query.try_map(stamped).fetch_all(connection).await?.into_iter().unzip();
        Ok(Self { charges, stamps })
    }

    /// A guard: none has been added, changed or deleted since.
    pub fn require_unchanged(&self, writes: &mut Writes) {
        writes.add(
            "SELECT WHERE ARRAY(SELECT xmin::text::bigint # (SELECT database_life())
                                FROM standing_charges ORDER BY standing_charge_id) = $1",
        );
        writes.bind(&self.stamps).require_rows(1);
    }
}

/// Makes admins take turns, so that each sees how many there are. Orders go on reading them.
pub(super) async fn lock_all(connection: &mut PgConnection) -> Result<Vec<StandingCharge>, Error> {
    sqlx::query("LOCK standing_charges IN SHARE ROW EXCLUSIVE MODE").execute(&mut *connection).await?;
    all(connection).await
}

pub(super) async fn save(connection: &mut PgConnection, charge: &StandingCharge) -> Result<(), Error> {
    let query = sqlx::query(
        "INSERT INTO standing_charges VALUES ($1, $2) ON CONFLICT (standing_charge_id) DO UPDATE SET terms = $2",
    );
    query.bind(&charge.standing_charge_id).bind(Json(&charge.terms)).execute(connection).await?;
    Ok(())
}

pub(super) async fn delete(connection: &mut PgConnection, id: &StandingChargeId) -> Result<(), Error> {
    sqlx::query("DELETE FROM standing_charges WHERE standing_charge_id = $1").bind(id).execute(connection).await?;
    Ok(())
}
