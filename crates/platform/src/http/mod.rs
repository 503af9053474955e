//! What all routes share: errors, extractors, paging, limits and the documents that describe them.

mod body;
mod body_memory;
mod budgets;
mod connections;
mod cors;
mod error_codes;
mod extract;
mod fields;
mod guard;
mod known_input;
mod openapi;
mod page;
mod parser_words;
mod plain_objects;
mod preconditions;
mod server;
mod shape;
mod uploads;

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::from_fn_with_state,
    routing::get,
};
pub use extract::{Json, OptionalJson, Path, PreferWait, Query, RawBody};
pub use fields::{Amount, Patch, checked_date, checked_text, checked_time, checked_time_zone};
pub use guard::last_turned_away;
pub use page::{Limit, Page, Paging};
pub use parser_words::reworded;
pub use preconditions::{ETag, Preconditions};
pub use server::{MAX_CONNECTIONS, allow_connections, listen, serve};
pub use uploads::{FILE_ROUTE_TIMEOUT, MAX_FILE_BYTES, is_upload};
use utoipa_axum::router::OpenApiRouter;
use utoipa_swagger_ui::{Config, SwaggerUi};

pub use crate::problem::Problem;
use crate::{Settings, auth::Verifier};

pub(crate) fn router(
    name: &str,
    api: OpenApiRouter,
    verifier: Verifier,
    settings: &Settings,
) -> anyhow::Result<Router> {
    let (router, document) = api.split_for_parts();
    let document = openapi::complete(name, document);
    let operations = Arc::new(known_input::Operations::of(&serde_json::to_value(&document)?));
    let budgets = budgets::Budgets::new(settings.max_requests, settings.max_connections);
    let guard = Arc::new(guard::Guard::new(verifier, operations.clone(), budgets));
    let serve = |json: String| {
        let bytes = Bytes::from(json);
        get(async || ([(CONTENT_TYPE, "application/json")], bytes))
    };
    let router = router
        .route("/openapi.json", serve(document.to_pretty_json()?))
        .route("/asyncapi.json", serve(format!("{:#}", contracts::asyncapi::document(&settings.kafka.topic_prefix))))
        // Its default is to show a badge from another site.
        .merge(SwaggerUi::new("/docs").config(Config::from("/openapi.json").validator_url("none")))
        .fallback(async || Problem::not_found("route"))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "This route does not take that method.")
        })
        .layer(from_fn_with_state(operations, known_input::refuse_unknown_input))
        .layer(from_fn_with_state(guard, guard::guard));
    // Outermost, so that a page can read refusals too.
    Ok(match cors::layer(&settings.cors_origins)? {
        Some(cors) => router.layer(cors),
        None => router,
    })
}
