//! SQL for endpoints.

use chrono::{DateTime, Utc};
use contracts::{Cause, EndpointId, OrderStatus, Timestamp};
use db::Error;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::ToSchema;

use super::rules::{Secret, WebhookType};

#[derive(Debug, Serialize, ToSchema, sqlx::FromRow)]
#[serde(rename_all = "camelCase")]
#[schema(as = WebhookEndpoint)]
pub struct Endpoint {
    #[serde(skip)]
    pub number: i64,
    pub endpoint_id: EndpointId,
    pub url: String,
    /// It is sent only the versions of an order that have one of these. Null for all.
    pub statuses: Option<Vec<OrderStatus>>,
    /// It is sent only the versions of an order that one of these has made. Null for all.
    pub causes: Option<Vec<Cause>>,
    pub types: Vec<WebhookType>,
    /// It has answered 410, and is sent nothing until it is `PUT` again.
    pub disabled: bool,
    /// It is there while a delivery has been tried in vain, and has not got through since.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    #[sqlx(json(nullable))]
    failure: Option<EndpointFailure>,
}

/// Of the oldest delivery that an endpoint lacks.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct EndpointFailure {
    since: DateTime<Utc>,
    last_error: String,
}

/// Those of an [`Endpoint`], from the table `own`. With `=` in place of the range, the planner could also walk all
/// deliveries by number.
macro_rules! columns {
    () => {
        "number, endpoint_id, url, statuses, causes, types, disabled, (
             SELECT jsonb_build_object('since', created_at, 'lastError', last_error)
             FROM unnest(ARRAY['PENDING', 'FAILED']) AS wanted, LATERAL (
                 SELECT created_at, last_error FROM webhook_deliveries
                 WHERE endpoint = own.number AND status BETWEEN wanted AND wanted ORDER BY status, number LIMIT 1) AS oldest
             WHERE last_error IS NOT NULL ORDER BY created_at LIMIT 1) AS failure"
    };
}

pub async fn find(connection: &mut PgConnection, id: &EndpointId) -> Result<Option<Endpoint>, Error> {
    let query = sqlx::query_as(concat!("SELECT ", columns!(), " FROM webhook_endpoints AS own WHERE endpoint_id = $1"));
    Ok(query.bind(id).fetch_optional(connection).await?)
}

pub async fn all(connection: &mut PgConnection) -> Result<Vec<Endpoint>, Error> {
    let query = sqlx::query_as(concat!("SELECT ", columns!(), " FROM webhook_endpoints AS own ORDER BY endpoint_id"));
    Ok(query.fetch_all(connection).await?)
}

/// Admins take turns, so that two cannot both make the last endpoint that there is room for.
pub async fn lock_out_other_admins(connection: &mut PgConnection) -> Result<(), Error> {
    sqlx::query("SELECT pg_advisory_xact_lock('webhook_endpoints'::regclass::integer, 0)").execute(connection).await?;
    Ok(())
}

/// What an admin sets.
pub struct Terms {
    pub url: String,
    pub statuses: Option<Vec<OrderStatus>>,
    pub causes: Option<Vec<Cause>>,
    pub types: Vec<WebhookType>,
}

/// An existing endpoint keeps its secret.
pub async fn save(
    connection: &mut PgConnection,
    id: &EndpointId,
    terms: &Terms,
    secret: &Secret,
) -> Result<Endpoint, Error> {
    let query = sqlx::query_as(concat!(
        "INSERT INTO webhook_endpoints AS own (endpoint_id, url, statuses, causes, types, secret)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (endpoint_id) DO UPDATE SET url = $2, statuses = $3, causes = $4, types = $5, disabled = false
         RETURNING ",
        columns!()
    ));
    let Terms { url, statuses, causes, types } = terms;
    Ok(query.bind(id).bind(url).bind(statuses).bind(causes).bind(types).bind(secret).fetch_one(connection).await?)
}

pub async fn rotate(
    connection: &mut PgConnection,
    number: i64,
    secret: &Secret,
    old_ends_at: Timestamp,
) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE webhook_endpoints SET secret = $2, old_secret = secret, old_secret_ends_at = $3 WHERE number = $1",
    );
    Ok(query.bind(number).bind(secret).bind(old_ends_at).execute(connection).await.map(drop)?)
}

/// A change that is being made at this moment has an earlier time, and may be missed too.
pub async fn disable(connection: &mut PgConnection, number: i64) -> Result<(), Error> {
    let query = sqlx::query(
        "UPDATE webhook_endpoints SET disabled = true, missed_since = least(missed_since, now() - interval '10 seconds')
         WHERE number = $1",
    );
    Ok(query.bind(number).execute(connection).await.map(drop)?)
}

/// Its deliveries are never read again, and are pruned with the rest.
pub async fn delete(connection: &mut PgConnection, id: &EndpointId) -> Result<(), Error> {
    let query = sqlx::query("DELETE FROM webhook_endpoints WHERE endpoint_id = $1");
    Ok(query.bind(id).execute(connection).await.map(drop)?)
}
