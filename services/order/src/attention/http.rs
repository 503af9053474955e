//! `/v1/attention`

use axum::extract::State;
use db::Database;
use platform::{
    auth::Admin,
    http::{Json, Limit, Problem, Query},
};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::item::{AttentionKind, Item};
use crate::named_orders::{self, NamedOrder};

pub fn routes(database: Database) -> OpenApiRouter {
    OpenApiRouter::new().routes(routes!(get_attention)).with_state(database)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct GetAttention {
    /// The most items of each kind.
    #[param(inline)]
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
struct AttentionItem {
    kind: AttentionKind,
    #[serde(flatten)]
    item: Item,
    /// The code and the customer of `orderId`.
    order: Option<NamedOrder>,
}

#[derive(Default, Serialize, ToSchema)]
struct Attention {
    /// By kind, and within one the oldest first.
    items: Vec<AttentionItem>,
    /// The kinds that have more items than are shown.
    truncated: Vec<AttentionKind>,
}

/// List all that will not end unless a person acts
///
/// Needs the scope `support` or `admin`.
#[utoipa::path(
    get, path = "/v1/attention", tag = "operations", params(GetAttention),
    responses((status = 200, description = "What needs a person", body = Attention))
)]
async fn get_attention(
    State(database): State<Database>,
    _: Admin,
    Query(query): Query<GetAttention>,
) -> Result<Json<Attention>, Problem> {
    let limit = query.limit.unwrap_or_default();
    let shown = limit.get() as usize;
    let now = platform::now();
    let mut connection = database.connection().await?;
    let mut attention = Attention::default();
    for kind in AttentionKind::iter() {
        let mut found = super::find(&mut connection, kind, now, limit.to_fetch()).await?;
        if found.len() > shown {
            attention.truncated.push(kind);
        }
        found.sort_by_key(|item| item.since);
        found.truncate(shown);
        let order_ids: Vec<_> = found.iter().filter_map(|item| item.order_id).collect();
        let names = named_orders::find(&mut connection, &order_ids).await?;
        for item in found {
            let order = item.order_id.and_then(|id| names.get(&id).cloned());
            attention.items.push(AttentionItem { kind, item, order });
        }
    }
    Ok(Json(attention))
}
