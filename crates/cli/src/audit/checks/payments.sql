-- An order has at most one payment that has not failed. It fits the order's status, and is for the order's total.
SELECT 'order ' || order_id, detail
FROM orders LEFT JOIN (
    SELECT order_id, count(*) AS charges, min(status) AS charge, min(amount + coalesce(discount, 0)) AS covered,
           min(currency) AS currency
    FROM payments WHERE status <> 'FAILED' GROUP BY order_id) AS live USING (order_id)
LEFT JOIN (SELECT DISTINCT order_id, true AS confirmed FROM order_history WHERE cause = 'CONFIRMED') AS elsewhere
    USING (order_id)
LEFT JOIN (SELECT payment_id, order_id AS paid_for, status AS stored_status, amount AS stored_amount, provider_reference
           FROM payments) AS latest
    ON payment_id = (payment ->> 'paymentId')::uuid AND paid_for = order_id,
LATERAL (VALUES
    (charges > 1, format('it has %s payments that have not failed', charges)),
    (CASE status
         WHEN 'PAYING' THEN charge IN ('STARTED', 'ACTION_REQUIRED', 'UNKNOWN')
         WHEN 'PAID' THEN CASE WHEN confirmed THEN charge IS NULL ELSE charge = 'SUCCEEDED' END
         WHEN 'CANCELED' THEN charge IS NULL OR charge IN ('REFUNDING', 'REFUNDED')
         ELSE charge IS NULL
     END IS NOT TRUE, format('it is %s, and its payment is %s', status, coalesce(charge, 'missing or FAILED'))),
    (charges > 0 AND (covered, currency) IS DISTINCT FROM (total_amount, total_currency),
     format('its total is %s %s, and payment and discount make %s %s', total_amount, total_currency, covered, currency)),
    ((payment ->> 'status', (payment #>> '{amount,amount}')::bigint, payment ->> 'providerReference')
         IS DISTINCT FROM (stored_status, stored_amount, provider_reference)
     OR charges > 0 AND stored_status IS DISTINCT FROM charge,
     'the payment that it shows is not the one that is stored')
) AS checks (is_wrong, detail)
WHERE is_wrong
