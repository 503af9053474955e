-- A sale's row is locked for every change to it or to its places.
CREATE TABLE sales (
    sale_id    text COLLATE "C" PRIMARY KEY,
    option_ids text[] NOT NULL,
    -- Set once it is seen to have closed, so that old sales cost nothing.
    finished   boolean NOT NULL,
    ticket_key bytea NOT NULL,
    -- What the admin set, as the API takes it.
    terms      jsonb NOT NULL,
    -- Sums over its places, and the front of each line.
    tally      jsonb NOT NULL
) WITH (fillfactor = 30);

CREATE INDEX sales_unfinished ON sales (sale_id) WHERE NOT finished;

CREATE TABLE places (
    -- The order across the sale's lines. Random and negative for one who came before the opening.
    rank            bigint NOT NULL,
    -- Counts those who have joined this line.
    number          bigint NOT NULL,
    quantity        bigint NOT NULL CHECK (quantity > 0),
    granted         bigint NOT NULL CHECK (granted BETWEEN 0 AND quantity),
    -- Units in the customer's orders that are neither rejected nor cancelled. It outlasts a new place.
    bought          bigint NOT NULL CHECK (bought >= 0),
    -- The longest pollAfterSeconds that the buyer may be obeying.
    pause_seconds   bigint NOT NULL,
    absent_at       timestamptz,
    turn_expires_at timestamptz,
    sale_id         text COLLATE "C" NOT NULL,
    customer_id     text COLLATE "C" NOT NULL,
    option_id       text COLLATE "C" NOT NULL,
    stage           text NOT NULL CHECK (stage IN ('WAITING', 'ADMITTED', 'ORDERED', 'LAPSED', 'LEFT')),
    PRIMARY KEY (sale_id, customer_id),
    CONSTRAINT a_turn_ends CHECK (num_nonnulls(absent_at, turn_expires_at) = CASE stage WHEN 'ADMITTED' THEN 2 ELSE 0 END)
);

CREATE INDEX places_in_line ON places (sale_id, option_id, rank) INCLUDE (number) WHERE stage = 'WAITING';
CREATE INDEX places_to_lapse ON places (sale_id, least(absent_at, turn_expires_at)) WHERE stage = 'ADMITTED';
