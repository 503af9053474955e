//! Stands in front of every route: limits the requests in progress and their time, and counts them.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::{MatchedPath, Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tokio::{
    sync::Semaphore,
    time::{Instant, timeout},
};

use super::Problem;
use crate::auth::Verifier;

/// The longest `Prefer: wait`, and time for the work before it.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(45);

pub struct Guard {
    verifier: Arc<Verifier>,
    in_progress: Semaphore,
}

impl Guard {
    pub fn new(verifier: Verifier, max_requests: usize) -> Self {
        Self { verifier: Arc::new(verifier), in_progress: Semaphore::new(max_requests) }
    }
}

pub async fn guard(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let Some(route) =
        request.extensions().get::<MatchedPath>().filter(|route| route.as_str().starts_with("/v1/")).cloned()
    else {
        // Health checks must get through when the service is full.
        return next.run(request).await;
    };
    let started = Instant::now();
    // Labels come from fixed sets, so that no client can make the metrics grow.
    let method =
        ["GET", "POST", "PUT", "DELETE"].into_iter().find(|known| request.method() == known).unwrap_or("other");
    request.extensions_mut().insert(guard.verifier.clone());
    let response = match guard.in_progress.try_acquire() {
        Ok(_place) => {
            timeout(REQUEST_TIMEOUT, next.run(request)).await.unwrap_or_else(|_| Problem::unavailable().into_response())
        }
        Err(_) => Problem::overloaded().into_response(),
    };
    let (route, status) = (route.as_str().to_owned(), response.status().as_str().to_owned());
    metrics::histogram!("ordersaga_http_request_seconds", "method" => method, "route" => route, "status" => status)
        .record(started.elapsed());
    response
}
