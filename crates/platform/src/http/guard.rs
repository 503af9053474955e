//! Stands in front of every route: receives bodies, limits the requests in progress and their time, and counts and traces them.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    body::{Bytes, HttpBody},
    extract::{MatchedPath, Request, State},
    http::{StatusCode, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};
use contracts::Timestamp;
use db::Contended;
use messaging::{Trace, spans::Span};
use opentelemetry::{
    KeyValue,
    trace::{SpanBuilder, SpanKind},
};
use tokio::time::{Instant, timeout};
use tokio_util::task::TaskTracker;

use super::{
    body,
    budgets::Budgets,
    connections::ConnectionSlot,
    known_input::Operations,
    uploads::{self, FILE_ROUTE_TIMEOUT, UPLOAD_TIMEOUT, Uploads},
};
use crate::{
    auth::{Caller, Verifier},
    problem::{Problem, TurnedAway},
    request_trace,
};

/// The longest `Prefer: wait`, and time for the body and the work before it.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(55);
/// For a route that only uses the database, whose own timeouts are no help when the network is silent.
const PLAIN_ROUTE_TIMEOUT: Duration = Duration::from_secs(12);
const OTHER_ROUTES_TIMEOUT: Duration = Duration::from_secs(10);

static TURNED_AWAY_AT_MILLIS: AtomicI64 = AtomicI64::new(0);

/// When this process last answered that it was overloaded or unavailable.
pub fn last_turned_away() -> Timestamp {
    Timestamp::from_timestamp_millis(TURNED_AWAY_AT_MILLIS.load(Relaxed)).unwrap_or_default()
}

/// The response to a request that has met a locked row, and has had no effect.
struct LockedOut(Box<Response>);

impl Contended for LockedOut {
    fn is_contended(&self) -> bool {
        true
    }

    fn blames_a_repeat(&self) -> bool {
        self.0.status() == StatusCode::CONFLICT
    }
}

pub struct Guard {
    verifier: Arc<Verifier>,
    operations: Arc<Operations>,
    budgets: Budgets,
    uploads: Uploads,
}

impl Guard {
    pub fn new(verifier: Verifier, operations: Arc<Operations>, budgets: Budgets) -> Self {
        Self { verifier: Arc::new(verifier), operations, budgets, uploads: Uploads::new() }
    }

    /// The document lacks the console's way to inventory, so there the request itself has to say it.
    fn is_upload(&self, parts: &Parts) -> bool {
        self.operations.find(parts).map_or_else(|| uploads::is_upload(&parts.headers), |known| known.takes_file)
    }

    /// A payment goes on in a task of its own, so that a client that hangs up does not leave it half done. That task
    /// keeps the request's budgets, and the drain waits for it.
    async fn serve_to_the_end(
        self: Arc<Self>,
        request: Request,
        next: Next,
        trace: Trace,
    ) -> Result<Response, Problem> {
        let (parts, body) = request.into_parts();
        let is_payment = self.operations.find(&parts).is_some_and(|known| known.is_payment);
        let tasks = if is_payment { parts.extensions.get::<TaskTracker>().cloned() } else { None };
        let limit = if self.is_upload(&parts) { UPLOAD_TIMEOUT + FILE_ROUTE_TIMEOUT } else { REQUEST_TIMEOUT };
        let request = Request::from_parts(parts, body);
        let serving = request_trace::scope(trace, async move {
            timeout(limit, self.serve(request, next)).await.unwrap_or_else(|_| Err(Problem::unavailable()))
        });
        match tasks {
            Some(tasks) => tasks.spawn(serving).await.map_err(Problem::internal)?,
            None => serving.await,
        }
    }

    /// A request takes a place only once it has arrived whole, so a slow one keeps out no other.
    async fn serve(&self, request: Request, next: Next) -> Result<Response, Problem> {
        let (mut parts, body) = request.into_parts();
        let operation = self.operations.find(&parts);
        let caller = match Caller::identify(&parts).await {
            Ok(caller) => Some(caller),
            // Whoever needs a token is told so first, and cannot make us wait for a body.
            Err(problem) if !body.is_end_stream() && operation.is_some_and(|known| !known.is_webhook) => {
                return Err(problem);
            }
            // The route decides whether it needs one.
            Err(_) => None,
        };
        let mut budget = self.budgets.open_request(caller.as_ref())?;
        let uploader = caller.as_ref().filter(|_| self.is_upload(&parts));
        let body = match uploader {
            Some(uploader) => Box::pin(self.uploads.receive(body, uploader)).await?,
            None => body::receive(body, &mut budget).await?,
        };
        if let Some(connection) = parts.extensions.get::<Arc<ConnectionSlot>>() {
            connection.is_served();
        }

        let is_payment = operation.is_some_and(|known| known.is_payment);
        let place = self.budgets.take_place(caller.as_ref(), is_payment)?;
        parts.extensions.insert(place.clone());
        if let Some(caller) = &caller {
            parts.extensions.insert(caller.clone());
        }
        let response = if operation.is_some_and(|known| known.may_wait) {
            // These come by the thousand and stay long, so no copy of them is kept. They retry their own writes.
            Ok(next.run(Request::from_parts(parts, body.into())).await)
        } else {
            let limit = match uploader {
                Some(_) => FILE_ROUTE_TIMEOUT,
                // A payment waits for its provider, and bounds its own database work.
                None if is_payment => REQUEST_TIMEOUT,
                None => PLAIN_ROUTE_TIMEOUT,
            };
            timeout(limit, Box::pin(run_while_locked_out(parts, body, next))).await.map_err(|_| Problem::unavailable())
        };
        drop(place);
        response
    }
}

async fn run_while_locked_out(parts: Parts, body: Bytes, next: Next) -> Response {
    let run = || {
        let running = next.clone().run(Request::from_parts(parts.clone(), body.clone().into()));
        async {
            let response = running.await;
            match response.extensions().get() {
                Some(TurnedAway { is_contended: true }) => Err(LockedOut(Box::new(response))),
                _ => Ok(response),
            }
        }
    };
    db::retry_contended(run).await.unwrap_or_else(|LockedOut(response)| *response)
}

pub async fn guard(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    request.extensions_mut().insert(guard.verifier.clone());
    let Some(route) =
        request.extensions().get::<MatchedPath>().filter(|route| route.as_str().starts_with("/v1/")).cloned()
    else {
        // Health checks must get through when the service is full.
        return timeout(OTHER_ROUTES_TIMEOUT, next.run(request))
            .await
            .map_err(|_| Problem::unavailable())
            .into_response();
    };
    let started = Instant::now();
    // Labels come from fixed sets, so that no client can make the metrics grow.
    let method = ["GET", "POST", "PUT", "PATCH", "DELETE"]
        .into_iter()
        .find(|known| request.method() == known)
        .unwrap_or("other");
    let parent = request.headers().get("traceparent").and_then(|value| Trace::parse(value.as_bytes()));
    let mut span = Span::start(parent, || {
        SpanBuilder::from_name(format!("{method} {}", route.as_str())).with_kind(SpanKind::Server).with_attributes([
            KeyValue::new("http.request.method", method),
            KeyValue::new("http.route", route.as_str().to_owned()),
        ])
    });
    let response = guard.serve_to_the_end(request, next, span.trace).await.into_response();
    // A locked row turns away only those who want it, which says nothing about anyone else.
    if let Some(TurnedAway { is_contended: false }) = response.extensions().get() {
        TURNED_AWAY_AT_MILLIS.store(crate::now().timestamp_millis(), Relaxed);
    }
    span.set(KeyValue::new("http.response.status_code", i64::from(response.status().as_u16())));
    if response.status().is_server_error() {
        span.fail("the request was not served");
    }
    let route = route.as_str().to_owned();
    let status = response.status().as_str().to_owned();
    metrics::histogram!("ordersaga_http_request_seconds", "method" => method, "route" => route, "status" => status)
        .record(started.elapsed());
    response
}
