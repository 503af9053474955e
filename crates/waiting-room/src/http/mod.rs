//! `/v1/sales`

mod queue;
mod sales;

use std::sync::Arc;

use platform::Batcher;
use utoipa_axum::router::OpenApiRouter;

use crate::{Room, desk::Desk};

pub fn routes(room: Arc<Room>, desk: Batcher<Desk>) -> OpenApiRouter {
    sales::routes(room.clone()).merge(queue::routes(room, desk))
}
