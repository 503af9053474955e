//! Passes the pages' requests on to the inventory service, so that a browser needs only one origin.
//!
//! The caller's own token goes along, and inventory checks it again. This service has no rights there of its own.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
    routing::any,
};
use platform::{
    auth::{Caller, Role},
    http::{FILE_ROUTE_TIMEOUT, Problem, RawBody, is_upload},
};
use reqwest::{Client, Url, redirect};
use tokio::sync::Semaphore;

const PREFIX: &str = "/v1/console/inventory";
const TIMEOUT: Duration = Duration::from_secs(15);
/// For admins, and as many for the sample shop's buyers. A hung inventory must not use up the order service's places.
const MOST_AT_ONCE: usize = 64;

struct Inventory {
    client: Client,
    base: Url,
    sample_shop: bool,
    places_of_admins: Semaphore,
    places_of_buyers: Semaphore,
}

pub fn routes(base: Url, sample_shop: bool) -> anyhow::Result<Router> {
    // A proxy from the environment is for the way out, and would be shown an admin's token.
    let client = Client::builder().no_proxy().redirect(redirect::Policy::none()).build()?;
    let inventory = Arc::new(Inventory {
        client,
        base,
        sample_shop,
        places_of_admins: Semaphore::new(MOST_AT_ONCE),
        places_of_buyers: Semaphore::new(MOST_AT_ONCE),
    });
    Ok(Router::new().route(&format!("{PREFIX}/{{*path}}"), any(forward)).with_state(inventory))
}

async fn forward(
    State(inventory): State<Arc<Inventory>>,
    caller: Caller,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<Response, Problem> {
    let path = uri.path().strip_prefix(PREFIX).unwrap_or_default();
    let mut url = inventory.base.clone();
    let root = inventory.base.path().trim_end_matches('/');
    url.set_path(&format!("{root}{path}"));
    url.set_query(uri.query());
    // Asked after dot segments have been resolved.
    let resolved = url.path().strip_prefix(root).unwrap_or_default();
    let may_read_catalogue = inventory.sample_shop || caller.works_counter();
    if !(may_read_catalogue && method == Method::GET && is_catalogue(resolved)) {
        caller.require(Role::Admin)?;
    }
    if !resolved.starts_with("/v1/") && resolved != "/healthz" {
        return Err(Problem::not_found("route"));
    }
    let places = if caller.role == Role::Admin { &inventory.places_of_admins } else { &inventory.places_of_buyers };
    let _place = places.try_acquire().map_err(|_| Problem::overloaded())?;

    let headers = only(&headers, &["authorization", "content-type", "idempotency-key", "if-match", "if-none-match"]);
    let timeout = if is_upload(&headers) { FILE_ROUTE_TIMEOUT } else { TIMEOUT };
    let request = inventory.client.request(method, url).timeout(timeout).headers(headers).body(body);
    let exchange = async {
        let answer = request.send().await?;
        let headers = only(answer.headers(), &["content-type", "etag", "retry-after"]);
        Ok((answer.status(), headers, answer.bytes().await?).into_response())
    };
    exchange.await.map_err(|error: reqwest::Error| {
        tracing::debug!(error = %error.without_url(), "the console cannot reach inventory");
        let detail = "The inventory service does not answer at the order service's INVENTORY_URL.";
        Problem::new(StatusCode::BAD_GATEWAY, "inventory_unreachable", detail)
    })
}

fn is_catalogue(path: &str) -> bool {
    path == "/v1/options" || path.strip_prefix("/v1/options/").is_some_and(|id| !id.contains('/'))
}

fn only(headers: &HeaderMap, names: &[&str]) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}
