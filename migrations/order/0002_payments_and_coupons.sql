CREATE TABLE coupon_policies (
    policy_id      text COLLATE "C" PRIMARY KEY,
    strategy       text NOT NULL CHECK (strategy IN ('ONCE_PER_USER', 'ONCE_PER_YEAR', 'ONCE_PER_EVENT')),
    time_zone      text,
    event_id       text,
    amount_off     bigint CHECK (amount_off > 0),
    percent_off    smallint CHECK (percent_off BETWEEN 1 AND 100),
    maximum_off    bigint CHECK (maximum_off > 0),
    minimum_order  bigint CHECK (minimum_order >= 0),
    currency       text,  -- of the three amounts
    valid_from     timestamptz,
    valid_until    timestamptz,
    total_quantity bigint,
    issued         bigint NOT NULL DEFAULT 0,
    UNIQUE (policy_id, strategy),
    CONSTRAINT time_zone_is_for_yearly CHECK ((time_zone IS NOT NULL) = (strategy = 'ONCE_PER_YEAR')),
    CONSTRAINT event_id_is_for_events CHECK ((event_id IS NOT NULL) = (strategy = 'ONCE_PER_EVENT')),
    CONSTRAINT one_kind_of_discount CHECK (num_nonnulls(amount_off, percent_off) = 1),
    CONSTRAINT maximum_is_for_percent CHECK (maximum_off IS NULL OR percent_off IS NOT NULL),
    CONSTRAINT amounts_have_a_currency CHECK ((currency IS NOT NULL) = (num_nonnulls(amount_off, maximum_off, minimum_order) > 0)),
    CONSTRAINT validity_is_not_empty CHECK (valid_from < valid_until),
    CONSTRAINT issued_within_total CHECK (issued >= 0 AND issued <= total_quantity)
) WITH (fillfactor = 50);

-- A coupon has no status of its own: it is held or used while a payment says so.
CREATE TABLE coupons (
    coupon_id   uuid PRIMARY KEY,
    issued_at   timestamptz NOT NULL,
    customer_id text COLLATE "C" NOT NULL,
    policy_id   text COLLATE "C" NOT NULL,
    -- What the customer may have one coupon for: 'user', 'year:2027' or 'event:<id>'. A NULL would never conflict.
    scope       text COLLATE "C" NOT NULL,
    strategy    text NOT NULL,
    -- {discount, minimumOrder, validUntil}, as the policy had them at issue.
    terms       jsonb NOT NULL,
    CONSTRAINT one_coupon_per_scope UNIQUE (customer_id, policy_id, scope),
    CONSTRAINT strategy_is_fixed_by_its_coupons FOREIGN KEY (policy_id, strategy) REFERENCES coupon_policies (policy_id, strategy)
);

-- Every attempt. An order's row holds its latest one as well, and both are written together.
CREATE TABLE payments (
    payment_id         uuid PRIMARY KEY,
    order_id           uuid NOT NULL REFERENCES orders,
    status             text NOT NULL,
    -- The first status after STARTED. It decides the HTTP status of the request, and of each repeat.
    first_outcome      text,
    amount             bigint NOT NULL CHECK (amount >= 0),
    discount           bigint CHECK (discount >= 0),
    currency           text NOT NULL,
    coupon_id          uuid REFERENCES coupons,
    provider_reference text COLLATE "C",
    failure_code       text,
    changed_at         timestamptz NOT NULL,
    -- When recovery next looks at it, and how often it has since the last change.
    due_at             timestamptz,
    tries              integer NOT NULL DEFAULT 0,
    -- Part of the idempotency key of its refund.
    refund_round       integer NOT NULL DEFAULT 0,
    CONSTRAINT discount_needs_a_coupon CHECK ((discount IS NULL) = (coupon_id IS NULL)),
    CONSTRAINT unfinished_work_is_due CHECK (CASE
        WHEN status IN ('STARTED', 'ACTION_REQUIRED', 'UNKNOWN') THEN due_at IS NOT NULL
        WHEN status = 'REFUNDING' THEN due_at IS NOT NULL OR failure_code IS NOT NULL
        ELSE status IN ('SUCCEEDED', 'FAILED', 'REFUNDED') END),
    CONSTRAINT a_charge_has_a_reference CHECK (
        status IN ('STARTED', 'UNKNOWN', 'FAILED') OR amount = 0 OR provider_reference IS NOT NULL)
);
CREATE UNIQUE INDEX one_charge_per_order ON payments (order_id) WHERE status <> 'FAILED';
CREATE UNIQUE INDEX one_payment_per_coupon ON payments (coupon_id)
    WHERE coupon_id IS NOT NULL AND status IN ('STARTED', 'ACTION_REQUIRED', 'UNKNOWN', 'SUCCEEDED');
CREATE INDEX payments_by_order ON payments (order_id);
CREATE INDEX payments_by_reference ON payments (provider_reference) WHERE provider_reference IS NOT NULL;
CREATE INDEX payments_by_status ON payments (status, payment_id);
CREATE INDEX payments_due ON payments (due_at) WHERE due_at IS NOT NULL;
