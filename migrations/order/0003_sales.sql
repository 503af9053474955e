-- {saleId, optionId, quantity, holdSeconds, maxPerCustomer}, for an order that was placed on a sale's admission.
ALTER TABLE orders ADD COLUMN admission jsonb;

-- The newest level that inventory has reported for each option and date.
CREATE TABLE stock_levels (
    available bigint NOT NULL CHECK (available BETWEEN 0 AND 1e13),
    held      bigint NOT NULL CHECK (held BETWEEN 0 AND 1e13),
    version   bigint NOT NULL,
    day       date NOT NULL,  -- 1970-01-01 for plain stock
    option_id text COLLATE "C" NOT NULL,
    daily     jsonb,
    PRIMARY KEY (option_id, day)
) WITH (fillfactor = 50);
