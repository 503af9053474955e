//! `/v1/webhook-endpoints`

use axum::{extract::State, http::StatusCode};
use contracts::{Cause, EndpointId, OrderStatus};
use db::Database;
use platform::{
    auth::{Admin, Caller},
    http::{ETag, Json, Limit, Page, Patch, Path, Preconditions, Problem, Query},
};
use reqwest::Url;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    addresses::Reach,
    deliveries::{self, Delivery},
    endpoints::{self, Endpoint, Terms},
    has_endpoints,
    rules::{self, DeliveryStatus, Secret, WebhookType},
};

/// Each makes a row for every version of an order.
pub const MAX_ENDPOINTS: usize = 16;
const MAX_URL_BYTES: usize = 2000;
const MOST_REPLAYED: i64 = 10_000;

#[derive(Clone)]
struct Webhooks {
    database: Database,
    reach: Reach,
}

pub fn routes(database: Database, reach: Reach) -> OpenApiRouter {
    OpenApiRouter::new()
        .routes(routes!(list_endpoints))
        .routes(routes!(put_endpoint, get_endpoint, delete_endpoint))
        .routes(routes!(rotate_secret))
        .routes(routes!(list_deliveries))
        .routes(routes!(replay_delivery))
        .routes(routes!(replay_failed_deliveries))
        .with_state(Webhooks { database, reach })
}

async fn existing(connection: &mut PgConnection, id: &EndpointId) -> Result<Endpoint, Problem> {
    endpoints::find(connection, id).await?.ok_or_else(|| Problem::not_found("webhook endpoint"))
}

/// Many services put a token into the path or the query, so `support` is shown only the origin.
fn shown_to(caller: &Caller, mut endpoint: Endpoint) -> Endpoint {
    if caller.is_support {
        endpoint.url = Url::parse(&endpoint.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    }
    endpoint
}

fn etag_of(endpoint: &Endpoint) -> ETag {
    ETag::of(&(&endpoint.url, &endpoint.statuses, &endpoint.causes, &endpoint.types))
}

/// A field that is left out keeps its value, and null resets it. A new endpoint needs `url`.
#[derive(Deserialize, ToSchema)]
struct PutEndpoint {
    #[serde(default)]
    #[schema(value_type = String, required = false, max_length = 2000, example = "https://shop.example/hooks/orders")]
    url: Patch<String>,
    /// Only the versions of an order that have one of these are sent. Without any, all are.
    #[serde(default)]
    #[schema(value_type = Option<Vec<OrderStatus>>, min_items = 1)]
    statuses: Patch<Vec<OrderStatus>>,
    /// Only the versions of an order that one of these has made are sent. Without any, all are.
    #[serde(default)]
    #[schema(value_type = Option<Vec<Cause>>, min_items = 1)]
    causes: Patch<Vec<Cause>>,
    /// `order.changed` alone for a new endpoint.
    #[serde(default)]
    #[schema(value_type = Option<Vec<WebhookType>>, min_items = 1)]
    types: Patch<Vec<WebhookType>>,
}

impl PutEndpoint {
    fn checked(self, reach: Reach) -> Result<Self, Problem> {
        Ok(Self {
            url: self.url.checked(|url| checked_url(&url, reach))?,
            statuses: self.statuses.checked(|statuses| {
                checked_set(statuses, |status| *status as u8, "statuses must name a status, or be null for all.")
            })?,
            causes: self.causes.checked(|causes| {
                checked_set(causes, |cause| *cause as u8, "causes must name a cause, or be null for all.")
            })?,
            types: self.types.checked(|types| {
                checked_set(types, |kind| *kind as u8, "types must name a type, or be null for order.changed.")
            })?,
        })
    }

    fn applied_to(self, old: Option<&Endpoint>) -> Result<Terms, Problem> {
        Ok(Terms {
            url: self.url.required("url", old.map(|old| old.url.clone()))?,
            statuses: self.statuses.applied_to(old.and_then(|old| old.statuses.clone())),
            causes: self.causes.applied_to(old.and_then(|old| old.causes.clone())),
            types: self.types.or_default(old.map(|old| old.types.clone()), vec![WebhookType::OrderChanged]),
        })
    }
}

fn checked_url(text: &str, reach: Reach) -> Result<String, Problem> {
    let is_fit = |url: &Url| matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_BYTES;
    let fault = || Problem::invalid(format!("url must be an http or https URL of up to {MAX_URL_BYTES} characters."));
    let url = Url::parse(text).ok().filter(is_fit).ok_or_else(fault)?;
    reach.check(&url).map_err(|fault| Problem::invalid(format!("url: {fault}.")))?;
    Ok(url.into())
}

/// Sorted and with no repeats, so that equal sets have equal ETags.
fn checked_set<T: PartialEq>(mut names: Vec<T>, rank: fn(&T) -> u8, if_empty: &'static str) -> Result<Vec<T>, Problem> {
    if names.is_empty() {
        return Err(Problem::invalid(if_empty));
    }
    names.sort_by_key(rank);
    names.dedup();
    Ok(names)
}

#[derive(Serialize, ToSchema)]
struct EndpointWithSecret {
    #[serde(flatten)]
    endpoint: Endpoint,
    /// Only the answer that makes a secret has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
}

/// Create a webhook endpoint, or change it
///
/// One that has answered 410 is switched on again, and is sent the orders that have changed meanwhile.
#[utoipa::path(
    put, path = "/v1/webhook-endpoints/{endpointId}", tag = "webhooks", params(("endpointId" = EndpointId, Path), Preconditions),
    request_body = PutEndpoint,
    responses(
        (status = 201, description = "Created. Keep its secret.", body = EndpointWithSecret, headers(("ETag" = String))),
        (status = 200, description = "It existed", body = EndpointWithSecret, headers(("ETag" = String))),
        (status = 409, description = "`too_many_endpoints`"),
        (status = 412, description = "`precondition_failed`"),
    )
)]
async fn put_endpoint(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path(id): Path<EndpointId>,
    preconditions: Preconditions,
    Json(body): Json<PutEndpoint>,
) -> Result<(StatusCode, ETag, Json<EndpointWithSecret>), Problem> {
    let wanted = body.checked(webhooks.reach)?;
    let secret: Secret = rand::random();
    let (endpoint, is_new) = save(&webhooks.database, &id, wanted, &preconditions, &secret).await?;
    if is_new {
        tokio::time::sleep(has_endpoints::LIFETIME).await;
    }
    let answer = EndpointWithSecret { endpoint, secret: is_new.then(|| rules::written(&secret)) };
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, etag_of(&answer.endpoint), Json(answer)))
}

async fn save(
    database: &Database,
    id: &EndpointId,
    wanted: PutEndpoint,
    preconditions: &Preconditions,
    secret: &Secret,
) -> Result<(Endpoint, bool), Problem> {
    let mut tx = database.begin().await?;
    endpoints::lock_out_other_admins(&mut tx).await?;
    let all = endpoints::all(&mut tx).await?;
    let old = all.iter().find(|endpoint| endpoint.endpoint_id == *id);
    preconditions.check(old.map(etag_of))?;
    let is_new = old.is_none();
    if is_new && all.len() >= MAX_ENDPOINTS {
        return Err(Problem::conflict(
            "too_many_endpoints",
            format!("A shop may have up to {MAX_ENDPOINTS} endpoints."),
        ));
    }
    let endpoint = endpoints::save(&mut tx, id, &wanted.applied_to(old)?, secret).await?;
    if old.is_some_and(|old| old.disabled) {
        deliveries::replay_refused(&mut tx, endpoint.number, platform::now()).await?;
    }
    tx.commit().await?;
    Ok((endpoint, is_new))
}

/// Read a webhook endpoint
#[utoipa::path(
    get, path = "/v1/webhook-endpoints/{endpointId}", tag = "webhooks", params(("endpointId" = EndpointId, Path)),
    responses((status = 200, description = "The endpoint", body = Endpoint, headers(("ETag" = String))))
)]
async fn get_endpoint(
    State(webhooks): State<Webhooks>,
    Admin(admin): Admin,
    Path(id): Path<EndpointId>,
) -> Result<(ETag, Json<Endpoint>), Problem> {
    let endpoint = existing(&mut *webhooks.database.connection().await?, &id).await?;
    let endpoint = shown_to(&admin, endpoint);
    Ok((etag_of(&endpoint), Json(endpoint)))
}

/// List webhook endpoints, by id
#[utoipa::path(
    get, path = "/v1/webhook-endpoints", tag = "webhooks",
    responses((status = 200, description = "All of them", body = Page<Endpoint>))
)]
async fn list_endpoints(
    State(webhooks): State<Webhooks>,
    Admin(admin): Admin,
) -> Result<Json<Page<Endpoint>>, Problem> {
    let all = endpoints::all(&mut *webhooks.database.connection().await?).await?;
    Ok(Json(Page { items: all.into_iter().map(|endpoint| shown_to(&admin, endpoint)).collect(), next_cursor: None }))
}

/// Delete a webhook endpoint
///
/// What it has not been sent yet is dropped.
#[utoipa::path(
    delete, path = "/v1/webhook-endpoints/{endpointId}", tag = "webhooks", params(("endpointId" = EndpointId, Path)),
    responses((status = 204, description = "There is no such endpoint now"))
)]
async fn delete_endpoint(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path(id): Path<EndpointId>,
) -> Result<StatusCode, Problem> {
    endpoints::delete(&mut *webhooks.database.connection().await?, &id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Give a webhook endpoint a new secret
///
/// For a day, each delivery is signed with the one before it too.
#[utoipa::path(
    post, path = "/v1/webhook-endpoints/{endpointId}/rotate-secret", tag = "webhooks", params(("endpointId" = EndpointId, Path)),
    responses((status = 200, description = "The endpoint with its new secret", body = EndpointWithSecret))
)]
async fn rotate_secret(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path(id): Path<EndpointId>,
) -> Result<Json<EndpointWithSecret>, Problem> {
    let secret: Secret = rand::random();
    let mut connection = webhooks.database.connection().await?;
    let endpoint = existing(&mut connection, &id).await?;
    endpoints::rotate(&mut connection, endpoint.number, &secret, platform::now() + rules::SECRETS_OVERLAP).await?;
    Ok(Json(EndpointWithSecret { endpoint, secret: Some(rules::written(&secret)) }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListDeliveries {
    #[param(inline)]
    status: Option<DeliveryStatus>,
    cursor: Option<i64>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// List an endpoint's deliveries of the last 30 days, newest first
#[utoipa::path(
    get, path = "/v1/webhook-endpoints/{endpointId}/deliveries", tag = "webhooks",
    params(("endpointId" = EndpointId, Path), ListDeliveries),
    responses((status = 200, description = "A page", body = Page<Delivery>))
)]
async fn list_deliveries(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path(id): Path<EndpointId>,
    Query(query): Query<ListDeliveries>,
) -> Result<Json<Page<Delivery>>, Problem> {
    let all = vec![DeliveryStatus::Pending, DeliveryStatus::Delivered, DeliveryStatus::Failed];
    let statuses = query.status.map_or(all, |status| vec![status]);
    let before = query.cursor.unwrap_or(i64::MAX);
    let limit = query.limit.unwrap_or_default();
    let mut connection = webhooks.database.connection().await?;
    let endpoint = existing(&mut connection, &id).await?;
    let found = deliveries::list(&mut connection, endpoint.number, &statuses, before, limit.to_fetch()).await?;
    Ok(Json(Page::new(found, limit, |delivery| delivery.delivery_id.to_string())))
}

/// Send a delivery again, now
///
/// To an endpoint that is `disabled`, it is sent once that is on again.
#[utoipa::path(
    post, path = "/v1/webhook-endpoints/{endpointId}/deliveries/{deliveryId}/replay", tag = "webhooks",
    params(("endpointId" = EndpointId, Path), ("deliveryId" = i64, Path)),
    responses((status = 202, description = "It is PENDING, with all its attempts before it"))
)]
async fn replay_delivery(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path((id, number)): Path<(EndpointId, i64)>,
) -> Result<StatusCode, Problem> {
    let mut connection = webhooks.database.connection().await?;
    let endpoint = existing(&mut connection, &id).await?;
    match deliveries::replay(&mut connection, endpoint.number, &[number], platform::now()).await? {
        0 => Err(Problem::not_found("delivery")),
        _ => Ok(StatusCode::ACCEPTED),
    }
}

#[derive(Serialize, ToSchema)]
struct WebhookReplay {
    /// At most 10,000. Ask again until it is 0.
    replayed: u64,
}

/// Send an endpoint's FAILED deliveries again
///
/// To an endpoint that is `disabled`, they are sent once that is on again.
#[utoipa::path(
    post, path = "/v1/webhook-endpoints/{endpointId}/replay", tag = "webhooks", params(("endpointId" = EndpointId, Path)),
    responses((status = 202, description = "They are PENDING", body = WebhookReplay))
)]
async fn replay_failed_deliveries(
    State(webhooks): State<Webhooks>,
    _: Admin,
    Path(id): Path<EndpointId>,
) -> Result<(StatusCode, Json<WebhookReplay>), Problem> {
    let mut connection = webhooks.database.connection().await?;
    let endpoint = existing(&mut connection, &id).await?.number;
    let failed =
        deliveries::list(&mut connection, endpoint, &[DeliveryStatus::Failed], i64::MAX, MOST_REPLAYED).await?;
    let numbers: Vec<_> = failed.iter().map(|delivery| delivery.delivery_id).collect();
    let replayed = deliveries::replay(&mut connection, endpoint, &numbers, platform::now()).await?;
    Ok((StatusCode::ACCEPTED, Json(WebhookReplay { replayed })))
}
