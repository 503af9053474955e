//! Extractors that refuse with a [`Problem`]. The guard has received the body already.

use std::{convert::Infallible, error::Error, fmt::Display, sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request, rejection::JsonRejection},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use utoipa::IntoParams;

use super::{budgets::Place, parser_words::reworded, shape::Shape};
use crate::problem::Problem;

const LONGEST_WAIT_SECONDS: u64 = 30;

pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let shape = shape_of(&request)?;
        let axum::Json::<Box<RawValue>>(text) = axum::Json::from_request(request, state).await.map_err(bad_json)?;
        parse(text.get().as_bytes(), &shape).map(Self)
    }
}

/// A body that may be left out. Like `{}` on a route that takes none, it needs no `Content-Type`.
pub struct OptionalJson<T>(pub T);

impl<T: DeserializeOwned + Default, S: Send + Sync> FromRequest<S> for OptionalJson<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let shape = shape_of(&request)?;
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        // A generated client may send `null` for the body that its caller has left out.
        if matches!(bytes.trim_ascii(), b"" | b"null") {
            return Ok(Self(T::default()));
        }
        parse(&bytes, &shape).map(Self)
    }
}

fn shape_of(request: &Request) -> Result<Arc<Shape>, Problem> {
    let shape = request.extensions().get::<Arc<Shape>>().cloned();
    shape.ok_or_else(|| Problem::internal("a route reads a body that its OpenAPI entry lacks"))
}

fn parse<T: DeserializeOwned>(bytes: &[u8], shape: &Shape) -> Result<T, Problem> {
    let axum::Json(untyped) = axum::Json::from_bytes(bytes).map_err(bad_json)?;
    shape.check(&untyped).map_err(|problem| invalid("body", problem))?;
    // From the text again, because only there is a field that is given twice seen and refused.
    let axum::Json(value) = axum::Json::from_bytes(bytes).map_err(|rejection| misread("body", &rejection))?;
    Ok(value)
}

fn bad_json(rejection: JsonRejection) -> Problem {
    match rejection {
        JsonRejection::MissingJsonContentType(_) => Problem::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "unsupported_media_type",
            "Send the header Content-Type: application/json.",
        ),
        other => invalid("body", cause_of(&other)),
    }
}

/// The body exactly as it was sent: a file, or what a signature is of.
pub struct RawBody(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        axum::body::to_bytes(request.into_body(), super::MAX_FILE_BYTES).await.map(Self).map_err(Problem::internal)
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// The cause names the field; the framework's own words around it add nothing.
fn cause_of(rejection: &dyn Error) -> &dyn Error {
    rejection.source().unwrap_or(rejection)
}

fn misread(part: &str, rejection: &dyn Error) -> Problem {
    invalid(part, reworded(&cause_of(rejection).to_string()))
}

pub(super) fn invalid(part: &str, cause: impl Display) -> Problem {
    Problem::invalid(format!("The {part} is not valid: {cause}"))
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|rejection| misread("path", &rejection))
    }
}

pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|rejection| misread("query", &rejection))
    }
}

/// `Prefer: wait=N` of RFC 7240, which has a preference that cannot be understood ignored.
#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct PreferWait {
    /// `wait=N` holds the answer for up to N seconds, at most 30, until the order leaves PENDING.
    #[param(rename = "Prefer", value_type = String, required = false)]
    time: Option<Duration>,
    #[param(ignore)]
    place: Option<Place>,
}

impl<S: Sync> FromRequestParts<S> for PreferWait {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let time = parts.headers.get_all("prefer").iter().find_map(|value| wait_of(value.to_str().ok()?));
        Ok(Self { time, place: parts.extensions.get().cloned() })
    }
}

impl PreferWait {
    /// How long the request may be parked. It then no longer keeps out one that has work to do. `None` if it has not
    /// asked for that, or if too many are parked already.
    pub fn park(&self) -> Option<Duration> {
        self.time.filter(|_| self.place.as_ref().is_some_and(Place::park))
    }
}

fn wait_of(header: &str) -> Option<Duration> {
    let seconds = header.split([',', ';']).find_map(|preference| {
        let (name, value) = preference.split_once('=')?;
        name.trim().eq_ignore_ascii_case("wait").then(|| value.trim().trim_matches('"').parse::<u64>().ok())?
    });
    seconds.filter(|&seconds| seconds > 0).map(|seconds| Duration::from_secs(seconds.min(LONGEST_WAIT_SECONDS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wait_is_found_among_other_preferences_and_capped() {
        let seconds = |header| wait_of(header).map(|wait| wait.as_secs());
        assert_eq!(seconds("respond-async, Wait = \"5\""), Some(5));
        assert_eq!(seconds("wait=600"), Some(30));
        assert_eq!(seconds("wait=soon"), None);
    }
}
