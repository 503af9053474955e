-- An option's row is locked for every change to its stock, plain or daily.
CREATE TABLE options (
    option_id       text COLLATE "C" PRIMARY KEY,
    name            text NOT NULL,
    price_amount    bigint NOT NULL CHECK (price_amount >= 0),
    price_currency  text NOT NULL,
    daily_quantity  bigint CHECK (daily_quantity >= 0),
    daily_time_zone text,
    -- The number of its movements.
    version         bigint NOT NULL DEFAULT 0,
    -- Plain stock. All zero for a daily option.
    put_in          bigint NOT NULL DEFAULT 0,
    available       bigint NOT NULL DEFAULT 0,
    held            bigint NOT NULL DEFAULT 0,
    sold            bigint NOT NULL DEFAULT 0,
    -- When its level is next published again, and how often that has happened since it changed.
    announce_at     timestamptz NOT NULL,
    announcements   integer NOT NULL DEFAULT 0,
    CONSTRAINT daily_is_whole CHECK ((daily_quantity IS NULL) = (daily_time_zone IS NULL)),
    CONSTRAINT one_kind_of_stock CHECK (daily_quantity IS NULL OR put_in = 0),
    CONSTRAINT stock_is_conserved CHECK (least(available, held, sold) >= 0 AND available + held + sold = put_in)
) WITH (fillfactor = 50);  -- room to update a row within its page
CREATE INDEX options_to_announce ON options (announce_at);

-- One bucket for each option and local date, made on first use.
CREATE TABLE daily_stock (
    option_id text COLLATE "C" NOT NULL REFERENCES options,
    day       date NOT NULL,
    -- The part of put_in that came from the daily quantity rather than from adjustments.
    allowance bigint NOT NULL,
    put_in    bigint NOT NULL,
    available bigint NOT NULL,
    held      bigint NOT NULL,
    sold      bigint NOT NULL,
    -- The option's version at this bucket's last movement.
    version   bigint NOT NULL,
    PRIMARY KEY (option_id, day),
    CONSTRAINT stock_is_conserved CHECK (least(available, held, sold) >= 0 AND available + held + sold = put_in)
) WITH (fillfactor = 50);

-- Every change to a counter, with its cause. Rows are never updated.
CREATE TABLE movements (
    version        bigint NOT NULL,
    available      bigint NOT NULL,  -- these three are differences
    held           bigint NOT NULL,
    sold           bigint NOT NULL,
    occurred_at    timestamptz NOT NULL,
    day            date,
    option_id      text COLLATE "C" NOT NULL,
    cause          text NOT NULL,
    reservation_id uuid,
    event_id       uuid,
    reason         text,
    actor          text,
    PRIMARY KEY (option_id, version),
    CONSTRAINT commands_only_move_stock CHECK (reservation_id IS NULL OR available + held + sold = 0)
);

CREATE INDEX movements_by_reservation ON movements (reservation_id) WHERE reservation_id IS NOT NULL;

-- Everything that the commands of a reservation have said. It is kept for good: it is why a replay changes nothing.
CREATE TABLE reservations (
    reservation_id uuid PRIMARY KEY,
    order_id       uuid,
    deduct_id      uuid,  -- null until ORDER_CREATED arrives
    rejected_for   text,
    committed      boolean NOT NULL,
    -- [{optionId, date, quantity, taken, unitPrice, restores: [[eventId, quantity]]}]
    lines          jsonb NOT NULL,
    updated_at     timestamptz NOT NULL,
    CONSTRAINT rejection_needs_a_deduct CHECK (rejected_for IS NULL OR deduct_id IS NOT NULL)
);
