-- What a line took, less what was asked back, is what its movements have left held or sold.
WITH kept AS (
    SELECT reservation_id, line ->> 'optionId' COLLATE "C" AS option_id, coalesce((line ->> 'date')::date, 'infinity') AS day,
           CASE WHEN committed THEN 0 ELSE units END AS held, CASE WHEN committed THEN units ELSE 0 END AS sold
    FROM reservations, jsonb_array_elements(lines) AS line, LATERAL (
        SELECT greatest((line ->> 'taken')::bigint - coalesce(sum((restore ->> 1)::bigint), 0), 0) AS units
        FROM jsonb_array_elements(line -> 'restores') AS restore) AS netted
), moved AS (
    SELECT reservation_id, option_id, coalesce(day, 'infinity') AS day, sum(held) AS held, sum(sold) AS sold
    FROM movements WHERE reservation_id IS NOT NULL GROUP BY 1, 2, 3
)
SELECT 'option ' || option_id,
       format('the reservation %s has %s held and %s sold, and its movements give %s and %s', reservation_id,
              coalesce(kept.held, 0), coalesce(kept.sold, 0), coalesce(moved.held, 0), coalesce(moved.sold, 0))
FROM kept FULL JOIN moved USING (reservation_id, option_id, day)
WHERE (coalesce(kept.held, 0), coalesce(kept.sold, 0)) <> (coalesce(moved.held, 0), coalesce(moved.sold, 0))
UNION ALL
SELECT 'reservation ' || reservation_id, 'it has taken stock, and has no deduct that was approved'
FROM reservations WHERE (deduct_id IS NULL OR rejected_for IS NOT NULL) AND lines @? '$[*] ? (@.taken > 0)'
