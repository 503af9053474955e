//! The caller of a route, as an extractor.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use contracts::CustomerId;
use messaging::Trace;
use utoipa::{
    IntoParams,
    openapi::{
        ObjectBuilder, Type,
        path::{Parameter, ParameterBuilder, ParameterIn},
    },
};

use super::verifier::{Verifier, unauthorized};
use crate::problem::Problem;

/// What a request may do. Each may do all that the ones before it may, and `support` is an admin while it only reads.
/// `stock` and `counter` are buyers, except on the routes whose extractor names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Buyer,
    Backend,
    Admin,
}

#[derive(Debug, Clone)]
pub struct Caller {
    /// The token's `sub`.
    pub subject: CustomerId,
    pub role: Role,
    /// It is an admin only as `support`, and so must be shown no secret and change nothing.
    pub is_support: bool,
    /// The request's span, in the trace of its `traceparent` or in a new one.
    pub trace: Trace,
    keeps_stock: bool,
    works_counter: bool,
    /// Its route has let it see every customer's orders, as `counter` or `stock`.
    is_at_counter: bool,
    on_behalf_of: Option<CustomerId>,
}

impl Caller {
    #[cfg(test)]
    pub(crate) fn buyer(name: &str) -> Self {
        let subject = name.parse().expect("a valid id");
        Self {
            subject,
            role: Role::Buyer,
            is_support: false,
            trace: Trace::unsampled(),
            keeps_stock: false,
            works_counter: false,
            is_at_counter: false,
            on_behalf_of: None,
        }
    }

    /// Whose order, coupon or place this request makes.
    pub fn customer(&self) -> &CustomerId {
        self.on_behalf_of.as_ref().unwrap_or(&self.subject)
    }

    /// The one customer whose things this request may see; `None` if it may see everyone's.
    pub fn confined_to(&self) -> Option<&CustomerId> {
        let is_buyer = self.role == Role::Buyer && !self.is_at_counter;
        (is_buyer || self.on_behalf_of.is_some()).then(|| self.customer())
    }

    /// Whether its token has any role.
    pub fn is_staff(&self) -> bool {
        self.role > Role::Buyer || self.keeps_stock || self.works_counter
    }

    /// Whether its token has the role `counter` itself, and not only one that may do as much.
    pub fn works_counter(&self) -> bool {
        self.works_counter
    }

    /// Whether it may see what would let somebody go on with a payment of `owner`'s.
    pub fn may_see_secrets_of(&self, owner: &CustomerId) -> bool {
        !self.is_support && (self.role > Role::Buyer || self.subject == *owner)
    }

    /// Lets `counter` and `stock` see every order. It is for the routes of handovers.
    pub fn at_counter(self) -> Self {
        Self { is_at_counter: self.is_staff(), ..self }
    }

    /// Whether it is the shop's own request, and neither a buyer's nor one that the shop passes on for a buyer.
    pub fn is_shop(&self) -> bool {
        self.confined_to().is_none()
    }

    pub fn may_see(&self, owner: &CustomerId) -> bool {
        self.confined_to().is_none_or(|customer| customer == owner)
    }

    /// For a field that needs more than its route does. A route names its role by its extractor.
    pub fn require(&self, role: Role) -> Result<(), Problem> {
        match role {
            _ if self.role >= role => Ok(()),
            Role::Admin => Err(Problem::forbidden("This needs a token with the scope admin.")),
            _ => Err(Problem::forbidden("This needs a token with the scope backend or admin.")),
        }
    }

    /// Who has sent the request, whatever its route.
    pub(crate) async fn identify(parts: &Parts) -> Result<Self, Problem> {
        if let Some(known_to_the_guard) = parts.extensions.get::<Self>() {
            return Ok(known_to_the_guard.clone());
        }
        let verifier = parts.extensions.get::<Arc<Verifier>>().ok_or_else(|| Problem::internal("route outside /v1"))?;
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, token)) = header.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(unauthorized("Send the header Authorization: Bearer <token>."));
        };
        let identity = verifier.verify(token.trim()).await?;
        let has = |role| identity.roles.contains(&role);
        let is_support = has("support") && !has("admin") && parts.method.is_safe();
        let role = match (has("admin") || is_support, has("backend")) {
            (true, _) => Role::Admin,
            (false, true) => Role::Backend,
            (false, false) => Role::Buyer,
        };
        let keeps_stock = has("stock");
        let works_counter = has("counter");
        if role == Role::Buyer && has("support") && !keeps_stock && !works_counter {
            return Err(Problem::forbidden("A token with the role support can only read."));
        }

        let on_behalf_of = parts.headers.get("on-behalf-of").map(|value| {
            let customer = customer_in(value.as_bytes());
            customer.ok_or_else(|| Problem::invalid("On-Behalf-Of must be a customer id of 1 to 255 characters."))
        });
        let on_behalf_of = on_behalf_of.transpose()?;
        let trace = crate::request_trace::current().unwrap_or_else(Trace::unsampled);
        let subject = identity.subject;
        let caller =
            Self { subject, role, is_support, trace, keeps_stock, works_counter, is_at_counter: false, on_behalf_of };
        if *caller.customer() != caller.subject {
            caller.require(Role::Backend)?;
        }
        Ok(caller)
    }
}

/// As UTF-8, or as a display string of RFC 9651, for the clients that can send only ASCII.
fn customer_in(header: &[u8]) -> Option<CustomerId> {
    match header.strip_prefix(b"%\"").and_then(|rest| rest.strip_suffix(b"\"")) {
        Some(encoded) => percent_encoding::percent_decode(encoded).decode_utf8().ok()?.parse().ok(),
        None => str::from_utf8(header).ok()?.parse().ok(),
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let caller = Self::identify(parts).await?;
        let is_only_counter = caller.role == Role::Buyer && caller.works_counter && !caller.keeps_stock;
        if is_only_counter && !parts.method.is_safe() {
            return Err(Problem::forbidden("A token with the role counter can only read, and hand orders over."));
        }
        Ok(caller)
    }
}

impl IntoParams for Caller {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let parameter = ParameterBuilder::new().name("On-Behalf-Of").parameter_in(ParameterIn::Header);
        let customer = ObjectBuilder::new().schema_type(Type::String).min_length(Some(1)).max_length(Some(255));
        let description = "The customer to act for. Needs the scope `backend` or `admin`.";
        vec![parameter.description(Some(description)).schema(Some(customer)).build()]
    }
}

/// A caller with the role `backend` or `admin`.
pub struct Backend(pub Caller);

impl<S: Sync> FromRequestParts<S> for Backend {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let caller = Caller::from_request_parts(parts, state).await?;
        caller.require(Role::Backend)?;
        Ok(Self(caller))
    }
}

/// A caller with the role `admin`.
pub struct Admin(pub Caller);

impl<S: Sync> FromRequestParts<S> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let caller = Caller::from_request_parts(parts, state).await?;
        caller.require(Role::Admin)?;
        Ok(Self(caller))
    }
}

/// A caller with the role `admin` or `stock`.
pub struct StockKeeper(pub Caller);

impl<S: Sync> FromRequestParts<S> for StockKeeper {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let caller = Caller::from_request_parts(parts, state).await?;
        if caller.role == Role::Admin || caller.keeps_stock {
            Ok(Self(caller))
        } else {
            Err(Problem::forbidden("This needs a token with the role admin or stock."))
        }
    }
}

/// A caller who may hand any order over: `counter`, `stock`, `backend` or `admin`.
pub struct Counter(pub Caller);

impl<S: Sync> FromRequestParts<S> for Counter {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let caller = Caller::identify(parts).await?;
        if caller.is_staff() {
            Ok(Self(caller.at_counter()))
        } else {
            Err(Problem::forbidden("This needs a token with the role counter, stock, backend or admin."))
        }
    }
}

/// Whoever finds and reads orders. With the role `counter` those are everyone's.
pub struct OrderReader(pub Caller);

impl<S: Sync> FromRequestParts<S> for OrderReader {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let caller = Caller::from_request_parts(parts, state).await?;
        Ok(Self(if caller.works_counter { caller.at_counter() } else { caller }))
    }
}

/// Whoever reads the catalogue. With `PUBLIC_CATALOGUE` they need no token, but one that they send must be valid.
pub struct Visitor(pub Option<Caller>);

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let is_public = parts.extensions.get::<Arc<Verifier>>().is_some_and(|verifier| verifier.public_catalogue);
        if is_public && !parts.headers.contains_key(AUTHORIZATION) {
            return Ok(Self(None));
        }
        Ok(Self(Some(Caller::from_request_parts(parts, state).await?)))
    }
}
