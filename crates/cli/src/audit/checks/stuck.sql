-- Work that should have ended by now.
SELECT 'order ' || order_id, format('%s since %s', what, date_trunc('second', since))
FROM (
    SELECT order_id, 'it has been waiting for inventory', occurred_at
    FROM orders JOIN order_history USING (order_id, version) WHERE awaiting <> '{}'
    UNION ALL
    SELECT order_id, 'its hold has been over', hold_expires_at FROM orders WHERE status = 'APPROVED'
    UNION ALL
    SELECT order_id, concat('its payment has been ', payments.status, ' (' || failure_code || ')'),
           CASE payments.status WHEN 'ACTION_REQUIRED' THEN hold_expires_at ELSE changed_at END
    FROM payments JOIN orders USING (order_id)
    WHERE payments.status IN ('STARTED', 'ACTION_REQUIRED', 'UNKNOWN', 'REFUNDING')
) AS work (order_id, what, since)
WHERE since < current_setting('audit.stuck_before')::timestamptz
UNION ALL
SELECT 'sale ' || sale_id, format('the turn of %s has been over since %s', customer_id, date_trunc('second', turn_expires_at))
FROM places JOIN sales USING (sale_id)
WHERE stage = 'ADMITTED' AND NOT finished AND turn_expires_at < current_setting('audit.stuck_before')::timestamptz
