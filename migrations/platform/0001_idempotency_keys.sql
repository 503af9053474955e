-- A row is written in the transaction of the work that it stands for, so it exists exactly when that work does.
CREATE TABLE idempotency_keys (
    customer_id text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    fingerprint bytea NOT NULL,
    status      smallint,  -- the first answer's HTTP status; null until that is known
    resource_id uuid,
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (customer_id, key)
);
CREATE INDEX idempotency_keys_by_expiry ON idempotency_keys (expires_at);
