//! `Idempotency-Key`: one effect for one intent, however often the request is sent.
//!
//! A key is claimed in the transaction of the work itself. So it exists exactly when the work has been committed:
//! there is no "in progress" state for a crash or a hang-up to leave behind, and a refusal, which rolls back, does
//! not use the key up. A repeat that arrives early waits on the first request's row lock.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use aws_lc_rs::digest::{SHA256, digest};
use axum::{
    extract::FromRequestParts,
    http::{HeaderValue, StatusCode, request::Parts},
    response::{IntoResponseParts, ResponseParts},
};
use contracts::{CustomerId, Timestamp};
use db::{Contended, Database, Error, Writes};
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::{
    lost_keys::{self, KeyDigest},
    problem::Problem,
};

#[derive(Debug, Clone, IntoParams)]
#[into_params(names("Idempotency-Key"), parameter_in = Header)]
pub struct IdempotencyKey(
    /// Names this intent, for this customer. Send the same key with every retry.
    #[param(min_length = 1, max_length = 255)]
    String,
);

impl<S: Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let header = parts.headers.get("idempotency-key").filter(|value| !value.is_empty()).ok_or_else(|| {
            let detail = "This route needs an Idempotency-Key header, such as a new UUID for each intent.";
            Problem::new(StatusCode::BAD_REQUEST, "idempotency_key_missing", detail)
        })?;
        str::from_utf8(header.as_bytes())
            .ok()
            .map(unquote)
            .filter(|key| (1..=255).contains(&key.chars().count()) && !key.chars().any(char::is_control))
            .map(Self)
            .ok_or_else(|| Problem::invalid("Idempotency-Key must have 1 to 255 printable characters."))
    }
}

impl IdempotencyKey {
    /// For a request whose parts each take effect, or not, by themselves. No client can send such a key.
    pub fn for_part(&self, index: usize) -> Self {
        Self(format!("{}\n{index}", self.0))
    }
}

/// The IETF draft quotes the key as a structured-field string; most clients send it bare.
fn unquote(text: &str) -> String {
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.split(r"\\").map(|part| part.replace(r#"\""#, "\"")).collect::<Vec<_>>().join(r"\"),
        None => text.to_owned(),
    }
}

/// A request under its key.
#[derive(Debug, Clone)]
pub struct KeyedRequest {
    pub customer: CustomerId,
    key: String,
    fingerprint: Vec<u8>,
    digest: KeyDigest,
    /// Stands for the key once its customer has been erased.
    subject_digest: Option<KeyDigest>,
}

impl KeyedRequest {
    /// `content` is the parsed request, with its route and path, so that spacing and field order make no difference.
    pub fn new(customer: CustomerId, key: IdempotencyKey, content: &impl Serialize) -> Result<Self, Error> {
        let fingerprint = digest(&SHA256, &serde_json::to_vec(content)?).as_ref()[..16].to_vec();
        let digest = KeyDigest::of(customer.as_str(), &key.0);
        Ok(Self { customer, key: key.0, fingerprint, digest, subject_digest: None })
    }

    /// Has the key guard `subject` against a repeat even after its customer's erasure.
    pub fn guarding(self, subject: Uuid) -> Self {
        Self { subject_digest: Some(self.digest_for(subject)), ..self }
    }

    /// Returns the `id` of what the request makes for `subject`, with the key's digest stamped on it.
    ///
    /// An id outlasts its customer's erasure, so this digest is made of the subject in place of the customer. The key
    /// is [`guarding`](Self::guarding) the subject too.
    pub fn stamp(&mut self, id: Uuid, subject: Uuid) -> Uuid {
        self.digest = self.digest_for(subject);
        self.subject_digest = Some(self.digest);
        self.digest.stamped_on(id)
    }

    fn digest_for(&self, subject: Uuid) -> KeyDigest {
        KeyDigest::of(&subject.to_string(), &self.key)
    }

    fn id(&self) -> (&str, &str) {
        (self.customer.as_str(), &self.key)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyClaim {
    /// Do the work, in this transaction.
    New,
    /// With the id of what the first request made.
    Repeat(Uuid),
    /// The key stands for another request: answer [`reused`].
    Reused,
    /// A restore has lost what the first request made: answer [`lost_keys::problem`].
    Lost,
}

/// Claims the key for `ttl`. For a repeat it returns the id of what the first request made, and there is nothing to do.
pub async fn claim(
    tx: &mut PgConnection,
    request: &KeyedRequest,
    resource: Uuid,
    ttl: Duration,
) -> Result<Option<Uuid>, Problem> {
    match claim_all(tx, &[(request, resource)], crate::now(), ttl).await.map_err(problem_of)?[0] {
        KeyClaim::New if was_erased(tx, request).await? => Err(erased()),
        KeyClaim::New => Ok(None),
        KeyClaim::Repeat(first) => Ok(Some(first)),
        KeyClaim::Reused => Err(reused()),
        KeyClaim::Lost => Err(lost_keys::problem()),
    }
}

/// A statement of its own: the insert may have had to wait for the erasure.
async fn was_erased(tx: &mut PgConnection, request: &KeyedRequest) -> Result<bool, Error> {
    let Some(digest) = request.subject_digest else { return Ok(false) };
    let query =
        sqlx::query_scalar("SELECT EXISTS (SELECT FROM erased_keys WHERE subject_digest = $1 AND expires_at > $2)");
    Ok(query.bind(digest).bind(crate::now()).fetch_one(tx).await?)
}

/// Claims each key with the id of what its request will have made if the transaction commits. Within the slice, the first use counts.
pub async fn claim_all(
    connection: &mut PgConnection,
    requests: &[(&KeyedRequest, Uuid)],
    now: Timestamp,
    ttl: Duration,
) -> Result<Vec<KeyClaim>, Error> {
    let mut firsts = HashMap::with_capacity(requests.len());
    for (index, (request, _)) in requests.iter().enumerate() {
        firsts.entry(request.id()).or_insert(index);
    }
    let mut distinct: Vec<_> = firsts.values().map(|&index| requests[index]).collect();
    // Two transactions that insert the same keys in different orders deadlock.
    distinct.sort_unstable_by_key(|(request, _)| request.id());
    let taken = insert(connection, &distinct, now, ttl).await?;
    let earlier = if taken.is_empty() { Vec::new() } else { read(connection, &taken).await? };
    let taken: HashSet<_> = taken.iter().map(|request| request.id()).collect();
    let earlier: HashMap<_, _> =
        earlier.iter().map(|row| ((row.customer_id.as_str(), row.key.as_str()), row)).collect();

    let claim = |(index, (request, _)): (usize, &(&KeyedRequest, Uuid))| {
        let (fingerprint, resource) = match (earlier.get(&request.id()), firsts[&request.id()]) {
            (Some(row), _) => (&row.fingerprint, row.resource_id),
            (None, _) if taken.contains(&request.id()) => return KeyClaim::Lost,
            (None, first) if first == index => return KeyClaim::New,
            (None, first) => (&requests[first].0.fingerprint, requests[first].1),
        };
        if *fingerprint == request.fingerprint { KeyClaim::Repeat(resource) } else { KeyClaim::Reused }
    };
    Ok(requests.iter().enumerate().map(claim).collect())
}

/// Claims the keys as a guard: unless each is new, nothing is written. No two of them may be the same.
pub fn require_new(writes: &mut Writes, requests: &[(&KeyedRequest, Uuid)], now: Timestamp, ttl: Duration) {
    let mut sorted = requests.to_vec();
    sorted.sort_unstable_by_key(|(request, _)| request.id());
    add_insertion(writes, &sorted, now, ttl);
    writes.require_rows(sorted.len());
}

pub fn are_distinct(requests: &[(&KeyedRequest, Uuid)]) -> bool {
    let mut ids = HashSet::with_capacity(requests.len());
    requests.iter().all(|(request, _)| ids.insert(request.id()))
}

fn add_insertion(writes: &mut Writes, requests: &[(&KeyedRequest, Uuid)], now: Timestamp, ttl: Duration) {
    writes.add(
        "INSERT INTO idempotency_keys AS old (customer_id, key, fingerprint, resource_id, expires_at, subject_digest)
         SELECT customer_id, key, fingerprint, resource_id, $5, subject_digest
         FROM unnest($1::text[], $2::text[], $3::bytea[], $4::uuid[], $7::bigint[], $9::bigint[])
             AS new (customer_id, key, fingerprint, resource_id, digest, subject_digest)
         WHERE (SELECT used_at > $8 FROM lost_keys WHERE digest = new.digest) IS NOT TRUE
         ON CONFLICT (customer_id, key) DO UPDATE
             SET fingerprint = excluded.fingerprint, resource_id = excluded.resource_id, expires_at = excluded.expires_at,
                 subject_digest = excluded.subject_digest
             WHERE old.expires_at <= $6
         RETURNING customer_id, key",
    );
    writes
        .bind(requests.iter().map(|(request, _)| request.customer.as_str()).collect::<Vec<_>>())
        .bind(requests.iter().map(|(request, _)| request.key.as_str()).collect::<Vec<_>>())
        .bind(requests.iter().map(|(request, _)| request.fingerprint.as_slice()).collect::<Vec<_>>())
        .bind(requests.iter().map(|(_, resource)| *resource).collect::<Vec<_>>())
        .bind(now + ttl)
        .bind(now)
        .bind(requests.iter().map(|(request, _)| request.digest).collect::<Vec<_>>())
        .bind(now - ttl)
        .bind(requests.iter().map(|(request, _)| request.subject_digest).collect::<Vec<_>>());
}

/// Returns the requests whose keys are lost, or were already there. Those rows are locked, so the clean-up leaves them alone.
async fn insert<'a>(
    connection: &mut PgConnection,
    requests: &[(&'a KeyedRequest, Uuid)],
    now: Timestamp,
    ttl: Duration,
) -> Result<Vec<&'a KeyedRequest>, Error> {
    let mut insertion = Writes::default();
    add_insertion(&mut insertion, requests, now, ttl);
    let inserted: Vec<(String, String)> = insertion.fetch_all(connection).await?;
    if inserted.len() == requests.len() {
        return Ok(Vec::new());
    }
    let inserted: HashSet<_> = inserted.iter().map(|(c, k)| (c.as_str(), k.as_str())).collect();
    Ok(requests.iter().map(|(request, _)| *request).filter(|request| !inserted.contains(&request.id())).collect())
}

#[derive(sqlx::FromRow)]
struct Row {
    customer_id: String,
    key: String,
    fingerprint: Vec<u8>,
    resource_id: Uuid,
}

/// A statement of its own: the insert's snapshot cannot see a row that it had to wait for.
async fn read(connection: &mut PgConnection, requests: &[&KeyedRequest]) -> Result<Vec<Row>, Error> {
    let (customers, keys): (Vec<_>, Vec<_>) = requests.iter().map(|request| request.id()).unzip();
    let query = sqlx::query_as(
        "SELECT customer_id, key, fingerprint, resource_id
         FROM unnest($1::text[], $2::text[]) AS wanted (customer_id, key) JOIN idempotency_keys USING (customer_id, key)",
    );
    Ok(query.bind(customers).bind(keys).fetch_all(connection).await?)
}

/// Frees the keys that were claimed for these resources, when their requests have turned out to have no effect.
pub async fn release(connection: &mut PgConnection, requests: &[(&KeyedRequest, Uuid)]) -> Result<(), Error> {
    if requests.is_empty() {
        return Ok(());
    }
    let (customers, keys): (Vec<_>, Vec<_>) = requests.iter().map(|(request, _)| request.id()).unzip();
    let query = sqlx::query(
        "DELETE FROM idempotency_keys
         WHERE (customer_id, key, resource_id) IN (SELECT * FROM unnest($1::text[], $2::text[], $3::uuid[]))",
    );
    let resources: Vec<_> = requests.iter().map(|(_, resource)| *resource).collect();
    Ok(query.bind(customers).bind(keys).bind(resources).execute(connection).await.map(drop)?)
}

/// The digests of the keys under which these resources were made, as far as those keys are still remembered.
pub async fn digests_of(database: &Database, resources: &[Uuid]) -> Result<Vec<KeyDigest>, Error> {
    let query = sqlx::query_as("SELECT customer_id, key FROM idempotency_keys WHERE resource_id = ANY($1)");
    let keys: Vec<(String, String)> = query.bind(resources).fetch_all(&mut *database.connection().await?).await?;
    Ok(keys.iter().map(|(customer, key)| KeyDigest::of(customer, key)).collect())
}

pub fn reused() -> Problem {
    let detail = "This Idempotency-Key was used for a different request. Use a new key for a new intent.";
    Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused", detail)
}

fn erased() -> Problem {
    let detail = "A request under this Idempotency-Key has been carried out for this order, and its sender has been erased \
                  since. It has not been carried out again. Read the order to see its result.";
    Problem::conflict("idempotency_key_erased", detail)
}

pub fn in_progress() -> Problem {
    let detail = "An earlier request like this one is still running. Try again shortly.";
    Problem::new(StatusCode::CONFLICT, "request_in_progress", detail).retry_after(1)
}

/// The answer when claiming a key fails. A lock that was not given up in time belongs to the first request.
pub fn problem_of(error: Error) -> Problem {
    if error.is_contended() { in_progress().contended() } else { error.into() }
}

/// Adds `Idempotent-Replayed: true` to the answer to a repeat.
pub struct Replayed(pub bool);

impl IntoResponseParts for Replayed {
    type Error = std::convert::Infallible;

    fn into_response_parts(self, mut parts: ResponseParts) -> Result<ResponseParts, Self::Error> {
        if self.0 {
            parts.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
        }
        Ok(parts)
    }
}

/// Deletes all of a customer's keys. Each that guards a subject leaves a digest, which names nobody.
pub async fn forget(connection: &mut PgConnection, customer: &CustomerId) -> Result<(), Error> {
    let query = sqlx::query(
        "WITH deleted AS (DELETE FROM idempotency_keys WHERE customer_id = $1 RETURNING subject_digest, expires_at)
         INSERT INTO erased_keys AS old
         SELECT subject_digest, max(expires_at) FROM deleted WHERE subject_digest IS NOT NULL GROUP BY subject_digest
         ON CONFLICT (subject_digest) DO UPDATE SET expires_at = greatest(old.expires_at, excluded.expires_at)",
    );
    Ok(query.bind(customer).execute(connection).await.map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_key_is_the_same_as_the_bare_one() {
        assert_eq!(unquote(r#""k-1""#), "k-1");
        assert_eq!(unquote(r#""a\"b\\""#), r#"a"b\"#);
        assert_eq!(unquote(r#"""#), r#"""#);
    }
}
