//! Refuses a query parameter or a body that the route does not know.
//!
//! A handler that drops part of a request does something else than it was asked, such as cancelling a whole order when
//! one item was named. What each route knows is read from the OpenAPI document, so no handler has to remember this.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::{FromRequestParts, MatchedPath, Request, State},
    http::{Method, request::Parts},
    middleware::Next,
    response::Response,
};
use serde_json::Value;

use super::{
    extract::{Query, invalid},
    shape::{Shape, unknown},
};
use crate::{auth::Caller, problem::Problem};

/// A body that should not be there is read only to name its field. This is no more than a request's headers may take.
const MAX_STRAY_BODY_BYTES: usize = 16 << 10;

/// What one method of one path takes.
pub struct Operation {
    needs_token: bool,
    query: BTreeSet<String>,
    /// Another party posts to the URL that it was given, and an event that we refused would be lost.
    pub is_webhook: bool,
    pub is_payment: bool,
    /// It takes `Prefer: wait`.
    pub may_wait: bool,
    /// Its body is the bytes of a file.
    pub takes_file: bool,
    body: Option<Arc<Shape>>,
}

/// By path, then by method in upper case.
pub struct Operations(HashMap<String, HashMap<String, Operation>>);

impl Operations {
    pub fn of(document: &Value) -> Self {
        let mut paths = HashMap::new();
        for (path, item) in document["paths"].as_object().into_iter().flatten() {
            let mut methods = HashMap::new();
            for (method, operation) in item.as_object().into_iter().flatten() {
                methods.insert(method.to_uppercase(), Operation::of(operation, document));
            }
            paths.insert(path.clone(), methods);
        }
        Self(paths)
    }

    pub fn find(&self, parts: &Parts) -> Option<&Operation> {
        let path = parts.extensions.get::<MatchedPath>()?;
        let method = if parts.method == Method::HEAD { "GET" } else { parts.method.as_str() };
        self.0.get(path.as_str())?.get(method)
    }
}

impl Operation {
    fn of(operation: &Value, document: &Value) -> Self {
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let is_payment = operation["tags"][0] == "payments";
        let may_wait = parameters.clone().any(|parameter| parameter["name"] == "Prefer");
        let in_query = parameters.filter(|parameter| parameter["in"] == "query");
        let body = operation.pointer("/requestBody/content/application~1json/schema");
        // The document asks for a token everywhere, unless an operation says otherwise.
        let needs_token = operation.get("security").is_none();
        Self {
            needs_token,
            is_webhook: !needs_token && body.is_some(),
            is_payment,
            may_wait,
            takes_file: operation.pointer("/requestBody/content/application~1octet-stream").is_some(),
            query: in_query.filter_map(|parameter| parameter["name"].as_str()).map(str::to_owned).collect(),
            body: body.map(|schema| Arc::new(Shape::of(schema, document))),
        }
    }

    /// Whoever has no valid token is told that first, and cannot make us wait for a body.
    async fn require_token(&self, parts: &mut Parts) -> Result<(), Problem> {
        if self.needs_token {
            Caller::from_request_parts(parts, &()).await?;
        }
        Ok(())
    }
}

/// Leaves the [`Shape`] of an expected body with the request, where the `Json` extractor checks it.
pub async fn refuse_unknown_input(
    State(operations): State<Arc<Operations>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (mut parts, mut body) = request.into_parts();
    if let Some(operation) = operations.find(&parts) {
        let Query(query) = Query::<Vec<(String, String)>>::from_request_parts(&mut parts, &()).await?;
        let stray = query.iter().find(|(name, _)| !operation.query.contains(name));
        if let Some((name, _)) = stray.filter(|_| !operation.is_webhook) {
            operation.require_token(&mut parts).await?;
            return Err(invalid("query", unknown("parameter", name, &operation.query)));
        }
        if let Some(shape) = &operation.body {
            parts.extensions.insert(shape.clone());
        } else if !operation.takes_file && body.size_hint().exact() != Some(0) {
            operation.require_token(&mut parts).await?;
            require_empty(std::mem::take(&mut body)).await?;
        }
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}

/// Many clients send `{}` with every POST, and that asks for nothing.
async fn require_empty(body: Body) -> Result<(), Problem> {
    let takes_none = || invalid("body", "this route takes none, or {}");
    let bytes = to_bytes(body, MAX_STRAY_BODY_BYTES).await.map_err(|_| takes_none())?;
    if bytes.trim_ascii().is_empty() {
        return Ok(());
    }
    match serde_json::from_slice(&bytes) {
        Ok(value @ (Value::Object(_) | Value::Array(_))) => {
            Shape::Object(BTreeMap::new()).check(&value).map_err(|problem| invalid("body", problem))
        }
        _ => Err(takes_none()),
    }
}
