-- A row is written in the transaction of the work that it stands for, so it exists exactly when that work does.
CREATE TABLE idempotency_keys (
    customer_id text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    fingerprint bytea NOT NULL,
    resource_id uuid NOT NULL,  -- what the request made; the nil UUID if that has no id
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (customer_id, key)
);
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);
