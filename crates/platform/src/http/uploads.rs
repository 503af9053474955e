//! Bodies that are whole files. Only an admin may send one, and only a few are in memory at once.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes, HttpBody},
    http::{HeaderMap, StatusCode, header::CONTENT_TYPE},
};
use http_body_util::BodyExt;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{
    auth::{Caller, Role},
    problem::Problem,
};

pub const MAX_FILE_BYTES: usize = 32 << 20;
pub(super) const UPLOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// For a route's work on a file that has arrived.
pub const FILE_ROUTE_TIMEOUT: Duration = Duration::from_secs(60);
const MOST_AT_ONCE: usize = 2;

/// Whether a request says that its body is a file.
pub fn is_upload(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_some_and(|kind| kind == "application/octet-stream")
}

pub struct Uploads(Arc<Semaphore>);

/// It keeps its place for as long as anybody has its bytes, such as a thread that goes on after the client has left.
struct File {
    bytes: Vec<u8>,
    _place: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Uploads {
    pub fn new() -> Self {
        Self(Arc::new(Semaphore::new(MOST_AT_ONCE)))
    }

    pub async fn receive(&self, body: Body, caller: &Caller) -> Result<Bytes, Problem> {
        caller.require(Role::Admin)?;
        if body.size_hint().lower() > MAX_FILE_BYTES as u64 {
            return Err(too_large());
        }
        let place = self.0.clone().try_acquire_owned().map_err(|_| too_many())?;
        let too_slow =
            |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "request_timeout", "The file took over 2 minutes to arrive.");
        let bytes = timeout(UPLOAD_TIMEOUT, read(body)).await.map_err(too_slow)??;
        Ok(Bytes::from_owner(File { bytes, _place: place }))
    }
}

async fn read(mut body: Body) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::with_capacity(body.size_hint().lower() as usize);
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Problem::invalid("The file was cut short."))?;
        let data = frame.into_data().unwrap_or_default();
        if bytes.len() + data.len() > MAX_FILE_BYTES {
            return Err(too_large());
        }
        bytes.extend_from_slice(&data);
    }
    Ok(bytes)
}

fn too_large() -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "body_too_large", "A file may have up to 32 MiB.")
}

/// Not `overloaded`, which would count as an outage for the buyers in a queue.
fn too_many() -> Problem {
    let detail = "Other files are being read. Send this one again shortly.";
    Problem::new(StatusCode::TOO_MANY_REQUESTS, "too_many_requests", detail).retry_after(5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_admins_send_files_and_each_keeps_its_place_while_its_bytes_are_in_use() {
        let uploads = Uploads::new();
        let mut admin = Caller::buyer("owner");
        admin.role = Role::Admin;
        let send = async |length: usize, caller| uploads.receive(vec![0; length].into(), caller).await;

        let buyer = Caller::buyer("ann");
        assert_eq!(send(1, &buyer).await.unwrap_err().code, "forbidden");
        assert_eq!(send(MAX_FILE_BYTES + 1, &admin).await.unwrap_err().code, "body_too_large");
        let first = send(MAX_FILE_BYTES, &admin).await.unwrap();
        let _second = send(1, &admin).await.unwrap();
        assert_eq!(send(1, &admin).await.unwrap_err().code, "too_many_requests");
        drop(first);
        assert!(send(1, &admin).await.is_ok());
    }
}
