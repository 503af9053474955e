CREATE TABLE orders (
    order_id        uuid PRIMARY KEY,  -- version 7, so the order of ids is the order of placing
    reservation_id  uuid NOT NULL,
    placed_at       timestamptz NOT NULL,
    hold_expires_at timestamptz,
    resend_at       timestamptz,
    total_amount    bigint CHECK (total_amount >= 0),
    version         integer NOT NULL,
    resends         integer NOT NULL,
    customer_id     text COLLATE "C" NOT NULL,
    status          text NOT NULL,
    reason          text,
    total_currency  text,
    -- The event ids of the commands that inventory has not answered.
    awaiting        uuid[] NOT NULL,
    -- [{optionId, quantity, unitPrice}]
    items           jsonb NOT NULL,
    -- The latest attempt, as the API gives it.
    payment         jsonb,
    -- A PENDING order that waited for nothing would stay so for good.
    CONSTRAINT unanswered_commands_are_resent CHECK ((resend_at IS NOT NULL) = (awaiting <> '{}')),
    CONSTRAINT status_has_its_fields CHECK (CASE status
        WHEN 'PENDING' THEN resend_at IS NOT NULL AND reason IS NULL
        WHEN 'APPROVED' THEN hold_expires_at IS NOT NULL AND total_amount IS NOT NULL AND reason IS NULL
        WHEN 'PAYING' THEN hold_expires_at IS NOT NULL AND payment IS NOT NULL AND reason IS NULL
        WHEN 'PAID' THEN total_amount IS NOT NULL AND reason IS NULL
        WHEN 'REJECTED' THEN reason IS NOT NULL
        WHEN 'CANCELED' THEN reason IS NOT NULL
        ELSE false END)
)
-- Each order is updated moments after it is made. With room in its page, and no index on a column that changes, the
-- update writes no index entry.
WITH (fillfactor = 45);
CREATE INDEX orders_by_customer ON orders (customer_id, order_id);

-- When to look at orders again. One is set with every write of an order that has a deadline, and none is taken back.
CREATE TABLE order_alarms (
    due_at    timestamptz NOT NULL,
    kind      text COLLATE "C" NOT NULL,
    number    bigint GENERATED ALWAYS AS IDENTITY,
    order_ids uuid[] NOT NULL,
    PRIMARY KEY (kind, due_at, number)
)
-- Truncating takes an exclusive lock, for which every order would wait.
WITH (vacuum_truncate = false);

-- One row for each version of an order. Rows are never updated.
CREATE TABLE order_history (
    order_id    uuid NOT NULL,
    occurred_at timestamptz NOT NULL,
    version     integer NOT NULL,
    status      text NOT NULL,
    reason      text,
    cause       text NOT NULL,
    actor       text,
    PRIMARY KEY (order_id, version)
);
