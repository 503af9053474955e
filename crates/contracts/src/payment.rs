//! One attempt to pay for an order.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{CouponId, Money, PaymentId};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Payment {
    pub payment_id: PaymentId,
    pub status: PaymentStatus,
    /// What is charged: the order's total less the discount.
    pub amount: Money,
    pub coupon_id: Option<CouponId>,
    pub discount: Option<Money>,
    /// The PaymentIntent's id. Null until the provider has made one, and when nothing was due.
    pub provider_reference: Option<String>,
    /// For Stripe.js, while the status is ACTION_REQUIRED. Events never have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client_secret: Option<String>,
    /// Why the payment FAILED. With REFUNDING, why the refund failed and now needs an operator.
    pub failure_code: Option<String>,
}

crate::names! {
    pub enum PaymentStatus {
        Started = "STARTED",
        ActionRequired = "ACTION_REQUIRED",
        Unknown = "UNKNOWN",
        Succeeded = "SUCCEEDED",
        Failed = "FAILED",
        Refunding = "REFUNDING",
        Refunded = "REFUNDED",
    }
}

impl PaymentStatus {
    /// Whether the buyer may yet turn out to have been charged, or not.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Started | Self::ActionRequired | Self::Unknown)
    }
}
