//! Every error as RFC 9457 `application/problem+json`.

use std::borrow::Cow;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use db::{Contended, Fault};
use messaging::Trace;
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

/// Marks the response to a request that was not served.
#[derive(Clone, Copy)]
pub(crate) struct TurnedAway {
    pub is_contended: bool,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`; `code` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// Stable, for programs. Each route lists its own, and a later release may add some.
    pub code: &'static str,
    /// For people.
    #[schema(value_type = String)]
    pub detail: Cow<'static, str>,
    #[serde(flatten)]
    #[schema(ignore)]
    more: Box<Map<String, Value>>,
    #[serde(skip)]
    retry_after_seconds: Option<u16>,
    #[serde(skip)]
    is_contended: bool,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or("Error"),
            status: status.as_u16(),
            code,
            detail: detail.into(),
            more: Box::default(),
            retry_after_seconds: None,
            is_contended: false,
        }
    }

    pub fn invalid(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request", detail)
    }

    pub fn forbidden(detail: &'static str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("There is no such {what}."))
    }

    pub fn conflict(code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    /// Nothing was done.
    pub fn overloaded() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", "The service is busy. Try again shortly.")
            .retry_after(1)
    }

    /// The request may have taken effect.
    pub fn unavailable() -> Self {
        let detail = "The request may or may not have taken effect. Send it again unchanged to find out.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail).retry_after(1)
    }

    /// Nothing was done.
    fn halted() -> Self {
        let detail =
            "The shop takes no order or payment until its owner has repaired it. The service's health says why.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "halted", detail).retry_after(30)
    }

    /// Another transaction was in the way and nothing was done, so the guard runs the request again before it answers.
    pub(crate) fn contended(self) -> Self {
        Self { is_contended: true, ..self }
    }

    /// For a failure after a step of the request has taken effect, when `overloaded` would wrongly say that none has.
    pub fn after_effect(self) -> Self {
        if matches!(self.code, "overloaded" | "halted") { Self::unavailable() } else { self }
    }

    /// Logs `cause`, which the client is not shown.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, trace_id = crate::request_trace::current().map(Trace::id), "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", "The service failed. Its log has the cause.")
    }

    /// Adds a field for programs.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        debug_assert!(crate::problem_fields::is_known(name), "generated clients need {name} in problem_fields.rs");
        self.more.insert(name.to_owned(), value.into());
        self
    }

    pub fn retry_after(mut self, seconds: u16) -> Self {
        self.retry_after_seconds = Some(seconds);
        self
    }
}

impl From<db::Error> for Problem {
    fn from(error: db::Error) -> Self {
        match error.fault() {
            _ if matches!(error, db::Error::Halted) => Self::halted(),
            // It mostly passes within a second.
            _ if matches!(error, db::Error::Unconfirmed) => {
                let detail = "The database has restarted, and is being checked. Try again shortly.";
                Self { detail: detail.into(), ..Self::overloaded().contended() }
            }
            Fault::Contention => Self::overloaded().contended(),
            Fault::Outage => {
                // The monitor logs an outage once a second; here it would be once a request.
                tracing::debug!(%error, "a request met a database outage");
                Self::unavailable()
            }
            Fault::Data | Fault::Internal => Self::internal(error),
        }
    }
}

impl Contended for Problem {
    fn is_contended(&self) -> bool {
        self.is_contended
    }

    fn blames_a_repeat(&self) -> bool {
        self.status == StatusCode::CONFLICT.as_u16()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, axum::Json(&self)).into_response();
        if self.is_contended || matches!(self.code, "overloaded" | "unavailable") {
            response.extensions_mut().insert(TurnedAway { is_contended: self.is_contended });
        }
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if let Some(seconds) = self.retry_after_seconds {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
