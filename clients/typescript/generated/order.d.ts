// Written by `npm run generate`.

export interface paths {
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether the process is alive, and how its parts are doing */
        get: operations["healthz"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Prometheus metrics
         * @description A request that came through a proxy needs the role `support`.
         */
        get: operations["prometheus_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether requests should be sent here
         * @description It needs the database, but not Kafka.
         */
        get: operations["readyz"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/attention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List all that will not end unless a person acts
         * @description Needs the scope `support` or `admin`.
         */
        get: operations["get_attention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/bulk-actions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List bulk actions, newest first */
        get: operations["list_bulk_actions"];
        put?: never;
        /** Cancel many orders, or extend their holds */
        post: operations["start_bulk_action"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/bulk-actions/{bulkActionId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a bulk action's progress */
        get: operations["get_bulk_action"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/coupon-policies": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List coupon policies, by id */
        get: operations["list_policies"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/coupon-policies/{policyId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a coupon policy */
        get: operations["get_policy"];
        /**
         * Create a coupon policy, or change it
         * @description Coupons that have been issued keep their terms.
         */
        put: operations["put_policy"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/coupon-policies/{policyId}/coupons": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Claim a coupon */
        post: operations["claim_coupon"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/coupons": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a customer's coupons, newest first */
        get: operations["list_coupons"];
        put?: never;
        /** Claim a coupon by its code */
        post: operations["claim_by_code"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{customerId}/erase": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Erase a customer
         * @description Their id becomes a pseudonym and their orders lose their metadata. This cannot be undone.
         */
        post: operations["erase_customer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List dead letters and then parked records, oldest first */
        get: operations["list_dead_letters"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Delete a dead letter for good */
        delete: operations["discard_dead_letter"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/dead-letters/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Try a dead letter again */
        post: operations["replay_dead_letter"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/order-changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow all orders as they change
         * @description Needs the scope `backend`. After each change an order comes again, as it then is. No change is skipped, and
         *     `nextCursor` is never null: keep it, and ask again later.
         */
        get: operations["list_changes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/order-rate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count the orders of each of the last whole seconds, on all replicas */
        get: operations["get_order_rate"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List orders, newest first
         * @description A buyer sees their own. `counter`, `backend` and `admin` see everyone's, or with `On-Behalf-Of` one customer's. With
         *     several filters a page can be short, or empty, and still have a `nextCursor`.
         */
        get: operations["list_orders"];
        put?: never;
        /**
         * Place an order
         * @description The order starts as PENDING, and inventory then approves or rejects it as a whole.
         */
        post: operations["place_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an order */
        get: operations["get_order"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change an order's metadata
         * @description Needs the scope `backend`.
         */
        patch: operations["patch_order"];
        trace?: never;
    };
    "/v1/orders/{orderId}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel an order and release its stock
         * @description What is left of its payment is refunded. An order that is already CANCELED or REJECTED is answered as it is.
         */
        post: operations["cancel_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/charges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set the shipping, tax and fees of an APPROVED order
         * @description Needs the scope `backend`. They are due on top of the total. A coupon reduces only those that are a percentage.
         */
        put: operations["set_charges"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the commands that an order has sent to inventory, oldest first */
        get: operations["list_commands"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/confirm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Record that an order was paid in cash, by transfer, or in some other way
         * @description Needs the scope `backend`. It makes a `manual` payment. A repeat is answered with the order as it is.
         */
        post: operations["confirm_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/exchanges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Exchange units of a PAID order for others
         * @description Needs the scope `backend`. It places a new order. The first one keeps its units until that is paid, which happens by
         *     itself if nothing is owed.
         */
        post: operations["exchange_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/extend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a buyer longer to pay
         * @description Needs the scope `backend`. A hold that already lasts longer stays as it is.
         */
        post: operations["extend_hold"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/fulfil": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Hand over a PAID order, or some of its units
         * @description Needs the role `counter`, `stock` or `backend`. The order stays PAID. With no `items` and nothing left, the answer is
         *     the order as it is, with `Idempotent-Replayed: true`.
         */
        post: operations["fulfil_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/fulfilments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List an order's handovers, oldest first
         * @description Those that were undone are listed too. A buyer sees those of their own orders.
         */
        get: operations["list_fulfilments"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/fulfilments/{fulfilmentId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Undo a handover that was a mistake
         * @description Needs the scope `backend`. Its units are to be handed over again. A repeat changes nothing.
         */
        delete: operations["undo_fulfilment"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List each change to an order, oldest first */
        get: operations["get_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/payment": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Give up a payment that waits for its buyer
         * @description The order can then be paid with another card, or cancelled. If the payment has already ended, nothing changes.
         */
        delete: operations["give_up_payment"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/payments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pay for an APPROVED order */
        post: operations["pay_order"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/quote": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** See what would be charged */
        get: operations["get_quote"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/orders/{orderId}/refunds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Pay back part of a PAID order
         * @description Needs the scope `backend`. The order stays PAID.
         */
        post: operations["request_refund"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payment-provider": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Find out what a page needs in order to offer payment */
        get: operations["get_provider"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List payment attempts, oldest first */
        get: operations["list_payments"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payments/{paymentId}/abandon": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Fail an open payment that the provider does not know
         * @description That happens when the API key has been changed for another account's. Make sure there that nothing was charged.
         */
        post: operations["abandon_payment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payments/{paymentId}/disputes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Report a dispute of an external payment, or that it has moved on
         * @description Needs the scope `backend`. The books get what it takes, and what a win gives back.
         */
        post: operations["report_dispute"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payments/{paymentId}/look-up": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask the provider about a payment now
         * @description Its refunds and disputes are read afresh.
         */
        post: operations["look_payment_up"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/payments/{paymentId}/result": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Report the result of an external payment
         * @description Needs the scope `backend`. Report FAILED only once the provider can no longer charge. A repeat changes nothing.
         */
        post: operations["report_payment"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/refunds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List refunds, oldest first
         * @description A buyer must name one of their own orders.
         */
        get: operations["list_refunds"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/refunds/{refundId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a refund */
        get: operations["get_refund"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/refunds/{refundId}/result": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Say what has become of a refund
         * @description Needs the scope `backend`. SUCCEEDED, FAILED and SENT_BACK are for the refund of an external or a manual payment.
         *     SETTLED_ELSEWHERE closes any refund that has failed, and a manual one that is pending. A repeat changes nothing.
         */
        post: operations["report_refund"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/refunds/{refundId}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a FAILED refund again
         * @description One that is PENDING or has SUCCEEDED is answered as it is.
         */
        post: operations["retry_refund"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sales, by id */
        get: operations["list_sales"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales/{saleId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read a sale
         * @description An admin also gets its live counts and its access codes.
         */
        get: operations["get_sale"];
        /** Create a sale, or change its terms */
        put: operations["put_sale"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales/{saleId}/places": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a sale's places, in the order of the queue */
        get: operations["list_places"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sales/{saleId}/queue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Read your place
         * @description This also shows that you are still there.
         */
        get: operations["get_place"];
        put?: never;
        /**
         * Join a sale's queue
         * @description Joining again for the same items keeps the place, and is how a buyer who waits gives an access code or changes
         *     `notify`. To change the items, leave first.
         */
        post: operations["join_queue"];
        /** Leave a sale's queue */
        delete: operations["leave_queue"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/standing-charges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List all standing charges, by id */
        get: operations["list_standing_charges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/standing-charges/{standingChargeId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a standing charge */
        get: operations["get_standing_charge"];
        /**
         * Create a standing charge, or change it
         * @description Each order that it fits gets it when it is approved. Orders that were approved before keep their charges.
         */
        put: operations["put_standing_charge"];
        post?: never;
        /**
         * Delete a standing charge
         * @description Orders that have it keep it. One that does not exist is answered in the same way.
         */
        delete: operations["delete_standing_charge"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/takings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Sum the books by day, method, tax rate or option
         * @description Needs the scope `backend`.
         */
        get: operations["get_takings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/transactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List each movement of money, oldest first
         * @description Needs the scope `backend`.
         */
        get: operations["list_transactions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List webhook endpoints, by id */
        get: operations["list_endpoints"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints/{endpointId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a webhook endpoint */
        get: operations["get_endpoint"];
        /**
         * Create a webhook endpoint, or change it
         * @description One that has answered 410 is switched on again, and is sent the orders that have changed meanwhile.
         */
        put: operations["put_endpoint"];
        post?: never;
        /**
         * Delete a webhook endpoint
         * @description What it has not been sent yet is dropped.
         */
        delete: operations["delete_endpoint"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints/{endpointId}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an endpoint's deliveries of the last 30 days, newest first */
        get: operations["list_deliveries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints/{endpointId}/deliveries/{deliveryId}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a delivery again, now
         * @description To an endpoint that is `disabled`, it is sent once that is on again.
         */
        post: operations["replay_delivery"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints/{endpointId}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send an endpoint's FAILED deliveries again
         * @description To an endpoint that is `disabled`, they are sent once that is on again.
         */
        post: operations["replay_failed_deliveries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhook-endpoints/{endpointId}/rotate-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a webhook endpoint a new secret
         * @description For a day, each delivery is signed with the one before it too.
         */
        post: operations["rotate_secret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/stripe": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive an event from Stripe
         * @description It needs Stripe's signature instead of a token.
         */
        post: operations["stripe_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/webhooks/toss": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Receive an event from Toss
         * @description It needs no token. Toss may not sign it, so it can have one payment looked up only a few times an hour.
         */
        post: operations["toss_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AboutStripe: {
            /** @description Give these to the Payment Element as `allowedPaymentMethodTypes`. */
            methods: components["schemas"]["Method"][];
            publishableKey?: string | null;
        };
        AboutToss: {
            clientKey?: string | null;
        };
        /**
         * @description With OPEN anyone may order what is left, with no queue and no limit. With REFUSE nobody may.
         * @enum {string}
         */
        AfterClose: "OPEN" | "REFUSE";
        /** @description Money in a request. */
        Amount: {
            /**
             * Format: int64
             * @description Whole minor units: cents for EUR, won for KRW.
             */
            amount: number;
            currency: components["schemas"]["Currency"];
        };
        Attention: {
            /** @description By kind, and within one the oldest first. */
            items: components["schemas"]["AttentionItem"][];
            /** @description The kinds that have more items than are shown. */
            truncated: components["schemas"]["AttentionKind"][];
        };
        AttentionItem: components["schemas"]["AttentionSubject"] & {
            kind: components["schemas"]["AttentionKind"];
            order?: components["schemas"]["NamedOrder"] | null;
        };
        /** @enum {string} */
        AttentionKind: "REFUND_FAILED" | "MANUAL_REFUND" | "REFUND_OVERDUE" | "DISPUTE" | "INQUIRY" | "PAYMENT_IN_DOUBT" | "PROVIDER_POLL_FAILING" | "ENDPOINT_DISABLED" | "ENDPOINT_FAILING" | "DEAD_LETTER" | "PARKED_MESSAGE" | "SET_ASIDE" | "BULK_ACTION_FAILED";
        AttentionSubject: {
            amount?: components["schemas"]["Money"] | null;
            /** @description For people. */
            detail: string;
            /** @description The id of what it is about, such as a refund, a payment, an endpoint or a bulk action. */
            id: string;
            orderId?: components["schemas"]["OrderId"] | null;
            /** Format: date-time */
            since: string;
        };
        /**
         * @description What must answer before an order can be dealt with. The payment may be that of the order's open exchange.
         * @enum {string}
         */
        Awaited: "INVENTORY" | "PAYMENT";
        AwaitedOrder: {
            awaits: components["schemas"]["Awaited"];
            order: components["schemas"]["NamedOrder"];
        };
        BulkAction: components["schemas"]["BulkRequest"] & {
            bulkActionId: components["schemas"]["BulkActionId"];
            /** Format: date-time */
            createdAt: string;
            /** @description Those of `refunds` that fail, because their payments are disputed. */
            disputedRefunds: components["schemas"]["BulkRefunds"][];
            /**
             * Format: int64
             * @description How many of them it has dealt with, failures included.
             */
            done: number;
            /** Format: int64 */
            failed: number;
            /** @description The first 100 of those. */
            failures: components["schemas"]["BulkFailure"][];
            /**
             * Format: int64
             * @description The orders that it is for. It rises while they are being found, and falls for each that has ended by itself.
             */
            matched: number;
            /** @description Of its first 100 refunds that are manual or disputed, those that staff have yet to pay or settle. */
            owed: components["schemas"]["OwedRefund"][];
            /** @description The same for each currency. */
            refundTotals: components["schemas"]["Money"][];
            /** @description For CANCEL: the refunds that it has made, or as a dry run would make, for each currency and provider. */
            refunds: components["schemas"]["BulkRefunds"][];
            /**
             * Format: int64
             * @description Further orders that it leaves alone, because they have been handed over or their day is over.
             */
            spared: number;
            status: components["schemas"]["BulkStatus"];
            /** @description For CANCEL: the options that can be ordered as of now. */
            stillOrderable: components["schemas"]["OptionId"][];
            /** @description Those of `optionIds` that inventory has never reported. */
            unknownOptionIds: components["schemas"]["OptionId"][];
            /** @description Up to 100 orders that it cannot deal with yet. */
            waitingFor: components["schemas"]["AwaitedOrder"][];
            /** @description For people. */
            warnings: string[];
        };
        /** Format: uuid */
        BulkActionId: string;
        BulkFailure: {
            detail: string;
            orderId: components["schemas"]["OrderId"];
        };
        /** @enum {string} */
        BulkKind: "CANCEL" | "EXTEND_HOLDS";
        /** @description This is also the stored form, in `bulk_actions.progress`. */
        BulkRefunds: {
            amount: components["schemas"]["Money"];
            /** Format: int64 */
            orders: number;
            /** @description Staff pay those of `manual` back by hand. */
            provider: components["schemas"]["ProviderName"];
        };
        /** @description This is also the stored form, in `bulk_actions.request`. */
        BulkRequest: {
            action: components["schemas"]["BulkKind"];
            close?: boolean | null;
            /** Format: date */
            date?: string | null;
            dryRun: boolean;
            includeFulfilled?: boolean | null;
            optionIds: components["schemas"]["OptionId"][];
            restock?: boolean | null;
            /** Format: date-time */
            until?: string | null;
        };
        /** @enum {string} */
        BulkStatus: "RUNNING" | "DONE";
        CancelOrder: {
            /**
             * Format: int64
             * @description The `version` that was shown to whoever cancels. If the order has changed since, nothing is done.
             */
            expectedVersion?: number | null;
            /** @description Why it is cancelled. It becomes the order's `cancelNote`, which the buyer can read. */
            note?: string | null;
            /**
             * @description Whether a PAID order's units go back on sale. By default those do that have not been handed over. `false`
             *     needs the scope `backend`.
             */
            restock?: boolean | null;
        };
        /**
         * @description What made a version of an order.
         * @enum {string}
         */
        Cause: "PLACED" | "STOCK_RESERVED" | "STOCK_REFUSED" | "CANCEL_REQUESTED" | "HOLD_EXPIRED" | "CONFIRMED" | "PAYMENT_STARTED" | "PAYMENT_ACTION_REQUIRED" | "PAYMENT_UNKNOWN" | "PAYMENT_SUCCEEDED" | "PAYMENT_FAILED" | "REFUNDED" | "REFUND_FAILED" | "REFUND_RETRIED" | "CHARGES_SET" | "REFUND_REQUESTED" | "REFUND_SETTLED_ELSEWHERE" | "CHARGED_LATE" | "DISPUTED" | "DISPUTE_WON" | "METADATA_CHANGED" | "FULFILLED" | "HOLD_EXTENDED" | "LINES_REMOVED" | "ERASED" | "BULK_CANCEL" | "FULFILMENT_UNDONE" | "EXCHANGE_REQUESTED" | "EXCHANGE_DROPPED" | "EXCHANGED";
        Charge: {
            amount: components["schemas"]["Money"];
            kind: components["schemas"]["ChargeKind"];
            label: string;
            percent?: components["schemas"]["Percent"] | null;
            standingChargeId?: components["schemas"]["StandingChargeId"] | null;
            tax?: components["schemas"]["Money"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
        };
        /** @enum {string} */
        ChargeKind: "SHIPPING" | "TAX" | "FEE";
        ClaimByCode: {
            code: components["schemas"]["Code"];
        };
        /** @description Letter case, width, the way that accents are encoded, and spaces at either end make no difference. */
        Code: string;
        CommonProblem: components["schemas"]["Problem"] & {
            /** @enum {string} */
            code: "body_too_large" | "forbidden" | "halted" | "internal_error" | "invalid_request" | "method_not_allowed" | "not_found" | "overloaded" | "request_timeout" | "too_many_requests" | "unauthorized" | "unavailable" | "unsupported_media_type";
        };
        /** @enum {string} */
        Condition: "ok" | "degraded" | "stalled" | "down";
        ConfirmOrder: {
            couponId?: components["schemas"]["CouponId"] | null;
            expectedAmount?: components["schemas"]["Expected"] | null;
            method?: components["schemas"]["Method"] | null;
            /** @description Such as a receipt's number. It becomes the payment's `providerReference`. */
            reference?: string | null;
        };
        Coupon: components["schemas"]["Terms"] & {
            couponId: components["schemas"]["CouponId"];
            policyId: components["schemas"]["PolicyId"];
            status: components["schemas"]["CouponStatus"];
        };
        /** Format: uuid */
        CouponId: string;
        CouponPolicy: components["schemas"]["Terms"] & {
            code?: components["schemas"]["Code"] | null;
            eventId?: string | null;
            /** Format: int64 */
            issued: number;
            policyId: components["schemas"]["PolicyId"];
            revoked: boolean;
            staffOnly: boolean;
            strategy: components["schemas"]["Strategy"];
            timeZone?: string | null;
            /** Format: int64 */
            totalQuantity?: number | null;
            /** Format: date-time */
            validFrom?: string | null;
        };
        /** @enum {string} */
        CouponStatus: "AVAILABLE" | "HELD" | "USED" | "EXPIRED" | "REVOKED";
        /**
         * @description A three-letter ISO 4217 code. Either letter case is read; upper case is written.
         * @example EUR
         */
        Currency: string;
        /** @description The `sub` of a customer's token. */
        CustomerId: string;
        DeadLetter: {
            /** Format: date-time */
            createdAt: string;
            id: components["schemas"]["DeadLetterId"];
            key?: string | null;
            /** Format: int64 */
            offset?: number | null;
            /** Format: int32 */
            partition?: number | null;
            reason: string;
            /** @description Without `TOPIC_PREFIX`. */
            topic: string;
            /** @description Its first 16 KiB, read as UTF-8. A replay uses the whole record, byte for byte. */
            value: string;
            /** Format: int32 */
            valueBytes: number;
        };
        /**
         * @description `consumed-…` is a record that this service could not apply. `parked-…` is one of its own that Kafka refused.
         * @example consumed-1
         */
        DeadLetterId: string;
        /** @enum {string} */
        DeliveryStatus: "PENDING" | "DELIVERED" | "FAILED";
        /** @description What the buyer pays, or if it is negative gets back, whatever the prices are. */
        Difference: {
            /** Format: int64 */
            amount: number;
            currency: components["schemas"]["Currency"];
        };
        Discount: {
            maximum?: components["schemas"]["Money"] | null;
            off?: components["schemas"]["Money"];
            /** Format: int32 */
            percent?: number;
            /** @enum {string} */
            type: "AMOUNT" | "PERCENT";
        };
        /** @enum {string} */
        DiscountType: "AMOUNT" | "PERCENT";
        Dispute: {
            /** @description What the bank has taken. */
            amount: components["schemas"]["Money"];
            /** Format: date-time */
            openedAt: string;
            reference: string;
            /** @description What it has given back of that. */
            returned: components["schemas"]["Money"];
            status: components["schemas"]["DisputeStatus"];
        };
        /**
         * @description In the order in which they can follow each other. A bank can still give back what the shop had lost.
         * @enum {string}
         */
        DisputeStatus: "INQUIRY" | "CLOSED" | "OPEN" | "LOST" | "WON";
        /** @description Of the oldest delivery that an endpoint lacks. */
        EndpointFailure: {
            lastError: string;
            /** Format: date-time */
            since: string;
        };
        /** @description The shop's own name for a webhook endpoint. */
        EndpointId: string;
        EndpointWithSecret: components["schemas"]["WebhookEndpoint"] & {
            /** @description Only the answer that makes a secret has it. */
            secret?: string | null;
        };
        EraseCustomer: {
            /** @description Also if a PAID order has not been handed over, and loses its address. It includes `resetLimits`. */
            force?: boolean | null;
            /** @description Also if the customer could then buy the limit of a sale again. */
            resetLimits?: boolean | null;
        };
        Erasure: {
            /** @description How many orders the customer had. 0 for a repeat. */
            orders: number;
        };
        /**
         * Format: uuid
         * @description Names a business act. A message that is sent again has the same id.
         */
        EventId: string;
        ExchangeOrder: {
            /**
             * Format: date
             * @description The day of the new items. That of the first order, if it is left out.
             */
            date?: string | null;
            difference?: components["schemas"]["Difference"] | null;
            /** @description Only shows the amounts. */
            dryRun?: boolean | null;
            /**
             * Format: int64
             * @description The first order's `version` as whoever exchanges has seen it. If it has changed since, nothing is done.
             */
            expectedVersion?: number | null;
            /** @description The old units are ones that have been handed over, although the order has others that have not. */
            handedOver?: boolean | null;
            /** @description What she gets for them. */
            items: components["schemas"]["PlaceLine"][];
            /** @description Passes a limit, a pause, a cutoff and a closing time. */
            override?: boolean | null;
            /** @description Whether the old units go back on sale. By default those do that have not been handed over. */
            restock?: boolean | null;
            /** @description The units that the buyer gives up. */
            return: components["schemas"]["PlaceLine"][];
        };
        /** @description What an exchange would come to. At most one of `due` and `refund` is above 0. */
        ExchangePreview: {
            /** @description Tax and fees on top. */
            charges: components["schemas"]["Money"];
            /** @description What the old units pay of it. */
            credit: components["schemas"]["Money"];
            /** @description What is taken off that. */
            discount: components["schemas"]["Money"];
            due: components["schemas"]["Money"];
            refund: components["schemas"]["Money"];
            /** @description The new items at today's prices. */
            total: components["schemas"]["Money"];
        };
        Expected: {
            /** Format: int64 */
            amount: number;
            currency: components["schemas"]["Currency"];
        } | number;
        ExtendHold: {
            /** Format: date-time */
            until: string;
        };
        FulfilOrder: {
            /**
             * Format: int64
             * @description The `version` that was shown to whoever hands over. If the order has changed since, nothing is done.
             */
            expectedVersion?: number | null;
            /** @description Without them, it is all that is left. Lines of one option are summed. */
            items?: components["schemas"]["PlaceLine"][] | null;
            /** @description Your own data, such as a tracking number, within the limits of an order's. The buyer can read it. */
            metadata?: {
                [key: string]: string;
            } | null;
        };
        /** @description One handover, such as a parcel, or a group that was let in. */
        Fulfilment: {
            actor?: components["schemas"]["CustomerId"] | null;
            /** Format: date-time */
            fulfilledAt: string;
            fulfilmentId: components["schemas"]["FulfilmentId"];
            items: components["schemas"]["Line"][];
            /** @description The shop's own data, such as a tracking number. The buyer can read it. */
            metadata: {
                [key: string]: string;
            };
            orderId: components["schemas"]["OrderId"];
            /** Format: date-time */
            undoneAt?: string | null;
            undoneBy?: components["schemas"]["CustomerId"] | null;
            /**
             * Format: int32
             * @description The order's version that it made.
             */
            version: number;
        };
        /** Format: uuid */
        FulfilmentId: string;
        Health: {
            /** @description `ok` or `stalled` */
            consumer: components["schemas"]["Condition"];
            /**
             * Format: int64
             * @description Records waiting in the partitions of this replica.
             */
            consumerLag: number;
            /** @description `ok` or `down` */
            database: components["schemas"]["Condition"];
            /** Format: int64 */
            deadLetters: number;
            /** Format: double */
            outboxAgeSeconds: number;
            /** Format: int64 */
            parked: number;
            /** @description What is wrong, for people. Empty if the status is `ok`. */
            problems: string[];
            /** @description `ok` or `stalled` */
            relay: components["schemas"]["Condition"];
            /** @description `ok` or `degraded` */
            status: components["schemas"]["Condition"];
        };
        /** @description One version of an order. */
        HistoryEntry: {
            actor?: components["schemas"]["CustomerId"] | null;
            cause: components["schemas"]["Cause"];
            /** Format: date-time */
            occurredAt: string;
            /** @description On the first entry of an order that staff have placed with `override`. */
            override?: boolean;
            reason?: components["schemas"]["Reason"] | null;
            status: components["schemas"]["OrderStatus"];
            /** Format: int32 */
            version: number;
        };
        Item: {
            /**
             * Format: int64
             * @description How many have been handed over, also if they have come back since.
             */
            fulfilled?: number;
            optionId: components["schemas"]["OptionId"];
            quantity: components["schemas"]["Quantity"];
            /**
             * Format: int64
             * @description How many of these units refunds and exchanges have taken back.
             */
            returned?: number;
            tax?: components["schemas"]["Money"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
            /**
             * Format: int64
             * @description How many the buyer has yet to get. It is 0 unless the order is PAID.
             */
            unfulfilled?: number;
            unitPrice?: components["schemas"]["Money"] | null;
        };
        JoinItem: {
            optionId: components["schemas"]["OptionId"];
            quantity: components["schemas"]["Quantity"];
        };
        /** @description Either `items`, or for a single option `optionId`. */
        JoinQueue: {
            accessCode?: components["schemas"]["Code"] | null;
            /** @description Lines of one option are summed. If only part can be had, the first come first. */
            items?: components["schemas"]["JoinItem"][] | null;
            /**
             * @description Puts the buyer on the waiting list: the place needs no polling, and its turn is told by the webhook
             *     `place.admitted`. If it is left out, a place that the buyer has stays as it is.
             */
            notify?: boolean | null;
            optionId?: components["schemas"]["OptionId"] | null;
            quantity?: components["schemas"]["Quantity"] | null;
        };
        Line: {
            optionId: components["schemas"]["OptionId"];
            quantity: components["schemas"]["Quantity"];
        };
        ListedPlace: {
            customerId: components["schemas"]["CustomerId"];
            /** @description What was asked for, or once the buyer has had a turn, what that was for. */
            items: components["schemas"]["PlaceItem"][];
            /** @description Whether the buyer has asked to be notified. */
            notify: boolean;
            state: components["schemas"]["ListedPlaceState"];
            /** Format: date-time */
            turnExpiresAt?: string | null;
        };
        /**
         * @description A buyer who is told SOLD_OUT or CLOSED is WAITING here. One who was away when their turn came is PASSED_OVER.
         * @enum {string}
         */
        ListedPlaceState: "WAITING" | "PASSED_OVER" | "ADMITTED" | "ORDERED" | "LAPSED";
        LookUp: {
            /** @description Whether each refund that has failed is also tried again, and so may be paid. */
            retryRefunds?: boolean | null;
        };
        /**
         * @description How money was paid, such as `card`, `ideal`, `cash` or `bank_transfer`. `Bank transfer` is read as the last.
         * @example cash
         */
        Method: string;
        Money: {
            /**
             * Format: int64
             * @description Whole minor units: cents for EUR, won for KRW.
             */
            amount: number;
            currency: components["schemas"]["Currency"];
        };
        NamedOrder: {
            code: string;
            customerId: components["schemas"]["CustomerId"];
            orderId: components["schemas"]["OrderId"];
        };
        NewCharge: {
            amount?: components["schemas"]["Amount"] | null;
            kind: components["schemas"]["ChargeKind"];
            label: string;
            percent?: components["schemas"]["Percent"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
        };
        /** @description A refund that has been asked for. After an exchange it may need several payments, and is then one refund for each. */
        NewRefund: components["schemas"]["Refund"] & {
            others: components["schemas"]["Refund"][];
            /** @description Its `amount` together with those of the `others`. */
            total: components["schemas"]["Money"];
        };
        /** @description The shop's own name for one thing that can be bought, such as a SKU. */
        OptionId: string;
        Order: {
            /** @description What was said when it was cancelled. */
            cancelNote?: string | null;
            carriedDiscount?: components["schemas"]["Money"] | null;
            /** @description Shipping, tax and fees, which are due on top of the total. */
            charges?: components["schemas"]["Charge"][];
            /** @description Eight characters, to say at a counter. */
            code?: string;
            credit?: components["schemas"]["Money"] | null;
            customerId: components["schemas"]["CustomerId"];
            /**
             * Format: date
             * @description The day that it is for: the one that was asked for, or else the one whose daily stock it has got.
             */
            date?: string | null;
            /**
             * Format: date-time
             * @description When its customer was erased. `customerId` is then a pseudonym, and `metadata` is empty.
             */
            erasedAt?: string | null;
            exchangeOf?: components["schemas"]["OrderId"] | null;
            /** @description The orders that have replaced some of its units, or will once they are paid. */
            exchanges?: components["schemas"]["OrderId"][];
            /**
             * Format: date-time
             * @description When the last of its units was handed over.
             */
            fulfilledAt?: string | null;
            /**
             * Format: date-time
             * @description When the stock goes back on sale unless the order is paid.
             */
            holdExpiresAt?: string | null;
            items: components["schemas"]["Item"][];
            /** @description The shop's own data, such as an address. */
            metadata?: {
                [key: string]: string;
            };
            orderId: components["schemas"]["OrderId"];
            /** @description Whether staff have placed it past any queue, code, limit, cutoff and closing time. */
            override?: boolean;
            payment?: components["schemas"]["Payment"] | null;
            /** Format: date-time */
            placedAt: string;
            /** @description The same for staff alone. No buyer is shown it. */
            privateMetadata?: {
                [key: string]: string;
            };
            reason?: components["schemas"]["Reason"] | null;
            /** @description The shop's own id for it. */
            reference?: string | null;
            refunded?: components["schemas"]["Money"] | null;
            /** @description Lines that a bulk action took out before it was paid. */
            removedItems?: components["schemas"]["Line"][];
            reservationId: components["schemas"]["ReservationId"];
            status: components["schemas"]["OrderStatus"];
            total?: components["schemas"]["Money"] | null;
            /** @description The options that a REJECTED order could not have. */
            unavailable?: components["schemas"]["OptionId"][];
            /**
             * Format: int32
             * @description Starts at 1 and rises by one with each change.
             */
            version: number;
        };
        /** Format: uuid */
        OrderId: string;
        /** @enum {string} */
        OrderStatus: "PENDING" | "APPROVED" | "PAYING" | "PAID" | "REJECTED" | "CANCELED";
        OrdersInSecond: {
            /** Format: date-time */
            from: string;
            /** Format: int64 */
            placed: number;
        };
        OwedRefund: {
            amount: components["schemas"]["Money"];
            /** @description Whether staff pay it by hand. If not, a dispute has stopped it. */
            byHand: boolean;
            order: components["schemas"]["NamedOrder"];
            refundId: components["schemas"]["RefundId"];
        };
        Page_BulkAction: {
            items: (components["schemas"]["BulkRequest"] & {
                bulkActionId: components["schemas"]["BulkActionId"];
                /** Format: date-time */
                createdAt: string;
                /** @description Those of `refunds` that fail, because their payments are disputed. */
                disputedRefunds: components["schemas"]["BulkRefunds"][];
                /**
                 * Format: int64
                 * @description How many of them it has dealt with, failures included.
                 */
                done: number;
                /** Format: int64 */
                failed: number;
                /** @description The first 100 of those. */
                failures: components["schemas"]["BulkFailure"][];
                /**
                 * Format: int64
                 * @description The orders that it is for. It rises while they are being found, and falls for each that has ended by itself.
                 */
                matched: number;
                /** @description Of its first 100 refunds that are manual or disputed, those that staff have yet to pay or settle. */
                owed: components["schemas"]["OwedRefund"][];
                /** @description The same for each currency. */
                refundTotals: components["schemas"]["Money"][];
                /** @description For CANCEL: the refunds that it has made, or as a dry run would make, for each currency and provider. */
                refunds: components["schemas"]["BulkRefunds"][];
                /**
                 * Format: int64
                 * @description Further orders that it leaves alone, because they have been handed over or their day is over.
                 */
                spared: number;
                status: components["schemas"]["BulkStatus"];
                /** @description For CANCEL: the options that can be ordered as of now. */
                stillOrderable: components["schemas"]["OptionId"][];
                /** @description Those of `optionIds` that inventory has never reported. */
                unknownOptionIds: components["schemas"]["OptionId"][];
                /** @description Up to 100 orders that it cannot deal with yet. */
                waitingFor: components["schemas"]["AwaitedOrder"][];
                /** @description For people. */
                warnings: string[];
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Coupon: {
            items: (components["schemas"]["Terms"] & {
                couponId: components["schemas"]["CouponId"];
                policyId: components["schemas"]["PolicyId"];
                status: components["schemas"]["CouponStatus"];
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_CouponPolicy: {
            items: (components["schemas"]["Terms"] & {
                code?: components["schemas"]["Code"] | null;
                eventId?: string | null;
                /** Format: int64 */
                issued: number;
                policyId: components["schemas"]["PolicyId"];
                revoked: boolean;
                staffOnly: boolean;
                strategy: components["schemas"]["Strategy"];
                timeZone?: string | null;
                /** Format: int64 */
                totalQuantity?: number | null;
                /** Format: date-time */
                validFrom?: string | null;
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_DeadLetter: {
            items: {
                /** Format: date-time */
                createdAt: string;
                id: components["schemas"]["DeadLetterId"];
                key?: string | null;
                /** Format: int64 */
                offset?: number | null;
                /** Format: int32 */
                partition?: number | null;
                reason: string;
                /** @description Without `TOPIC_PREFIX`. */
                topic: string;
                /** @description Its first 16 KiB, read as UTF-8. A replay uses the whole record, byte for byte. */
                value: string;
                /** Format: int32 */
                valueBytes: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Fulfilment: {
            items: {
                actor?: components["schemas"]["CustomerId"] | null;
                /** Format: date-time */
                fulfilledAt: string;
                fulfilmentId: components["schemas"]["FulfilmentId"];
                items: components["schemas"]["Line"][];
                /** @description The shop's own data, such as a tracking number. The buyer can read it. */
                metadata: {
                    [key: string]: string;
                };
                orderId: components["schemas"]["OrderId"];
                /** Format: date-time */
                undoneAt?: string | null;
                undoneBy?: components["schemas"]["CustomerId"] | null;
                /**
                 * Format: int32
                 * @description The order's version that it made.
                 */
                version: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_HistoryEntry: {
            items: {
                actor?: components["schemas"]["CustomerId"] | null;
                cause: components["schemas"]["Cause"];
                /** Format: date-time */
                occurredAt: string;
                /** @description On the first entry of an order that staff have placed with `override`. */
                override?: boolean;
                reason?: components["schemas"]["Reason"] | null;
                status: components["schemas"]["OrderStatus"];
                /** Format: int32 */
                version: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_ListedPlace: {
            items: {
                customerId: components["schemas"]["CustomerId"];
                /** @description What was asked for, or once the buyer has had a turn, what that was for. */
                items: components["schemas"]["PlaceItem"][];
                /** @description Whether the buyer has asked to be notified. */
                notify: boolean;
                state: components["schemas"]["ListedPlaceState"];
                /** Format: date-time */
                turnExpiresAt?: string | null;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Order: {
            items: {
                /** @description What was said when it was cancelled. */
                cancelNote?: string | null;
                carriedDiscount?: components["schemas"]["Money"] | null;
                /** @description Shipping, tax and fees, which are due on top of the total. */
                charges?: components["schemas"]["Charge"][];
                /** @description Eight characters, to say at a counter. */
                code?: string;
                credit?: components["schemas"]["Money"] | null;
                customerId: components["schemas"]["CustomerId"];
                /**
                 * Format: date
                 * @description The day that it is for: the one that was asked for, or else the one whose daily stock it has got.
                 */
                date?: string | null;
                /**
                 * Format: date-time
                 * @description When its customer was erased. `customerId` is then a pseudonym, and `metadata` is empty.
                 */
                erasedAt?: string | null;
                exchangeOf?: components["schemas"]["OrderId"] | null;
                /** @description The orders that have replaced some of its units, or will once they are paid. */
                exchanges?: components["schemas"]["OrderId"][];
                /**
                 * Format: date-time
                 * @description When the last of its units was handed over.
                 */
                fulfilledAt?: string | null;
                /**
                 * Format: date-time
                 * @description When the stock goes back on sale unless the order is paid.
                 */
                holdExpiresAt?: string | null;
                items: components["schemas"]["Item"][];
                /** @description The shop's own data, such as an address. */
                metadata?: {
                    [key: string]: string;
                };
                orderId: components["schemas"]["OrderId"];
                /** @description Whether staff have placed it past any queue, code, limit, cutoff and closing time. */
                override?: boolean;
                payment?: components["schemas"]["Payment"] | null;
                /** Format: date-time */
                placedAt: string;
                /** @description The same for staff alone. No buyer is shown it. */
                privateMetadata?: {
                    [key: string]: string;
                };
                reason?: components["schemas"]["Reason"] | null;
                /** @description The shop's own id for it. */
                reference?: string | null;
                refunded?: components["schemas"]["Money"] | null;
                /** @description Lines that a bulk action took out before it was paid. */
                removedItems?: components["schemas"]["Line"][];
                reservationId: components["schemas"]["ReservationId"];
                status: components["schemas"]["OrderStatus"];
                total?: components["schemas"]["Money"] | null;
                /** @description The options that a REJECTED order could not have. */
                unavailable?: components["schemas"]["OptionId"][];
                /**
                 * Format: int32
                 * @description Starts at 1 and rises by one with each change.
                 */
                version: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_OrdersInSecond: {
            items: {
                /** Format: date-time */
                from: string;
                /** Format: int64 */
                placed: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_PaymentRecord: {
            items: (components["schemas"]["Payment"] & {
                /** Format: date-time */
                changedAt: string;
                disputes: components["schemas"]["Dispute"][];
                /**
                 * Format: date-time
                 * @description When it is next looked up at the provider.
                 */
                dueAt?: string | null;
                orderId: components["schemas"]["OrderId"];
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Refund: {
            items: {
                amount: components["schemas"]["Money"];
                /** Format: date-time */
                createdAt: string;
                failureCode?: string | null;
                /** @description The units that came back with it. A cancel's refund names none. */
                items: components["schemas"]["Line"][];
                method?: components["schemas"]["Method"] | null;
                /** @description How it was settled elsewhere. A buyer is not shown it. */
                note?: string | null;
                orderId: components["schemas"]["OrderId"];
                /** @description What the amount pays back. */
                parts: components["schemas"]["RefundPart"][];
                /** @description After an exchange, it may be the payment of an earlier order. */
                paymentId: components["schemas"]["PaymentId"];
                /** @description Those of its payment. */
                provider: components["schemas"]["ProviderName"];
                providerReference?: string | null;
                reason: string;
                refundId: components["schemas"]["RefundId"];
                restock: boolean;
                /**
                 * @description What made a refund: a request for one, the cancel of its order, an exchange for something cheaper, someone in the provider's dashboard, or a
                 *     charge that came after its payment had failed.
                 * @enum {string}
                 */
                source: "REQUEST" | "CANCEL" | "EXCHANGE" | "PROVIDER" | "LATE_CHARGE";
                splitFrom?: components["schemas"]["RefundId"] | null;
                status: components["schemas"]["RefundStatus"];
                /** @description What the amount includes. */
                taxes: components["schemas"]["Tax"][];
                /** @description Whether it was settled elsewhere with no money from the shop. It is then not in the books. */
                waived: boolean;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Sale: {
            items: (components["schemas"]["SaleTerms"] & components["schemas"]["SaleCounts"] & {
                /** @description Whether joining, or with no queue ordering, needs an access code now. */
                accessCodeNeeded: boolean;
                saleId: components["schemas"]["SaleId"];
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_SentCommand: {
            items: {
                /** @description Whether its reply has come. Until then it is sent again from time to time. */
                answered: boolean;
                eventId: components["schemas"]["EventId"];
                /**
                 * Format: date-time
                 * @description When it first went into the outbox.
                 */
                queuedAt: string;
                type: string;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_StandingCharge: {
            items: {
                amount?: components["schemas"]["Money"] | null;
                freeFrom?: components["schemas"]["Money"] | null;
                kind: components["schemas"]["ChargeKind"];
                label: string;
                optionIds?: components["schemas"]["OptionId"][] | null;
                percent?: components["schemas"]["Percent"] | null;
                standingChargeId: components["schemas"]["StandingChargeId"];
                taxRate?: components["schemas"]["Percent"] | null;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_Transaction: {
            items: {
                /** @description Always positive. The type says which way it went. */
                amount: components["schemas"]["Money"];
                method?: components["schemas"]["Method"] | null;
                /** Format: date-time */
                occurredAt: string;
                orderId: components["schemas"]["OrderId"];
                provider: components["schemas"]["ProviderName"];
                /** @description The provider's id for the charge, refund or dispute. */
                providerReference?: string | null;
                /** @description What the amount includes. A dispute has none, since it does not undo the sale. */
                taxes: components["schemas"]["Tax"][];
                /** @enum {string} */
                type: "CHARGE" | "REFUND" | "REFUND_REVERSED" | "DISPUTE" | "DISPUTE_WON";
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_WebhookDelivery: {
            items: {
                /** Format: int32 */
                attempts: number;
                /** Format: date-time */
                createdAt: string;
                /** @description Every `place.admitted` has one. */
                customerId?: components["schemas"]["CustomerId"];
                /** Format: int64 */
                deliveryId: number;
                /** @description It is sent as `webhook-id`. */
                eventId: components["schemas"]["EventId"];
                lastError?: string | null;
                /** Format: date-time */
                nextAttemptAt?: string | null;
                /** @description Every `order.changed` has one. */
                orderId?: components["schemas"]["OrderId"];
                status: components["schemas"]["DeliveryStatus"];
                type: components["schemas"]["WebhookType"];
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_WebhookEndpoint: {
            items: {
                /** @description It is sent only the versions of an order that one of these has made. Null for all. */
                causes?: components["schemas"]["Cause"][] | null;
                /** @description It has answered 410, and is sent nothing until it is `PUT` again. */
                disabled: boolean;
                endpointId: components["schemas"]["EndpointId"];
                /** @description It is there while a delivery has been tried in vain, and has not got through since. */
                failure?: components["schemas"]["EndpointFailure"];
                /** @description It is sent only the versions of an order that have one of these. Null for all. */
                statuses?: components["schemas"]["OrderStatus"][] | null;
                types: components["schemas"]["WebhookType"][];
                url: string;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        PatchOrder: {
            /** @description It is merged into what the order has. Null removes a name. */
            metadata?: {
                [key: string]: string | null;
            } | null;
            /** @description The same for what only staff are shown. It cannot be sent with `On-Behalf-Of`. */
            privateMetadata?: {
                [key: string]: string | null;
            } | null;
        };
        Pay: {
            /** @description For Stripe: what the Payment Element has made. It may be left out if nothing is due. */
            confirmationToken?: string | null;
            couponId?: components["schemas"]["CouponId"] | null;
            expectedAmount?: components["schemas"]["Expected"] | null;
            method?: components["schemas"]["Method"] | null;
            /** @description For Toss: as its window has given it to your `successUrl`. */
            paymentKey?: string | null;
            /** @description For Stripe, in place of `confirmationToken`: the id of a card's PaymentMethod. */
            paymentMethod?: string | null;
            provider?: components["schemas"]["ProviderName"] | null;
            /** @description With `confirmationToken`: where the buyer comes back to from their bank. */
            returnUrl?: string | null;
            /** @description The id of the Stripe Customer who has saved the card. Needs the scope `backend`. */
            stripeCustomer?: string | null;
            /** @description For Toss: the `orderId` that its window was opened with. It begins with ours, and is new for each attempt. */
            tossOrderId?: string | null;
        };
        Payment: {
            /** @description What is charged: the order's total, less the discount, plus its charges. */
            amount: components["schemas"]["Money"];
            /** @description For Stripe.js, while the status is ACTION_REQUIRED. Events never have it. */
            clientSecret?: string | null;
            couponId?: components["schemas"]["CouponId"] | null;
            discount?: components["schemas"]["Money"] | null;
            /** @description Whether the buyer's bank has taken money back, in a dispute that the shop has not won. */
            disputed?: boolean;
            /** @description Why the payment FAILED. With REFUNDING, why a refund failed and now needs an operator. */
            failureCode?: string | null;
            method?: components["schemas"]["Method"] | null;
            paymentId: components["schemas"]["PaymentId"];
            provider?: components["schemas"]["ProviderName"];
            /** @description The provider's id for the charge. Null until there is one, and when nothing was due. */
            providerReference?: string | null;
            /** @description Where the buyer has to go, if the status is ACTION_REQUIRED and the method redirects. Events never have it. */
            redirectUrl?: string | null;
            status: components["schemas"]["PaymentStatus"];
            /** Format: date-time */
            succeededAt?: string | null;
        };
        /** Format: uuid */
        PaymentId: string;
        /** @description A payment, for the operator. */
        PaymentRecord: components["schemas"]["Payment"] & {
            /** Format: date-time */
            changedAt: string;
            disputes: components["schemas"]["Dispute"][];
            /**
             * Format: date-time
             * @description When it is next looked up at the provider.
             */
            dueAt?: string | null;
            orderId: components["schemas"]["OrderId"];
        };
        PaymentResult: {
            /** @description The provider's id for the charge. */
            providerReference?: string | null;
            /** @enum {string} */
            status: "SUCCEEDED" | "FAILED";
        };
        /** @enum {string} */
        PaymentStatus: "STARTED" | "ACTION_REQUIRED" | "UNKNOWN" | "SUCCEEDED" | "FAILED" | "REFUNDING" | "REFUNDED";
        /**
         * Format: double
         * @description A percentage from 0 to 100, with up to three decimals. A column holds it in thousandths of a percent.
         * @example 19
         */
        Percent: number;
        Place: {
            /** @description What the buyer joined for, also if the turn is for less. */
            askedFor: components["schemas"]["PlaceItem"][];
            /** @description What was asked for. Once ADMITTED, what may be ordered, which can be a part of that. */
            items: components["schemas"]["PlaceItem"][];
            /** @description From the shop. */
            message?: string | null;
            /** @description Whether the buyer is on the waiting list, or has had their turn from it. Such a buyer need not poll. */
            notify: boolean;
            /** @description Of the first item. */
            optionId: components["schemas"]["OptionId"];
            /** Format: int64 */
            pollAfterSeconds: number;
            /**
             * Format: int64
             * @description 1 is next. Exact up to 200, and an estimate beyond. Null before the opening, and while an access code is lacking.
             */
            position?: number | null;
            /**
             * Format: int64
             * @description Of the first item.
             */
            quantity: number;
            state: components["schemas"]["PlaceState"];
            /** @description Send it with the next poll. */
            ticket?: string | null;
            /** Format: date-time */
            turnExpiresAt?: string | null;
            waitingFor?: components["schemas"]["WaitingFor"] | null;
        };
        PlaceItem: {
            optionId: components["schemas"]["OptionId"];
            /** Format: int64 */
            quantity: number;
        };
        PlaceLine: {
            optionId: components["schemas"]["OptionId"];
            quantity: components["schemas"]["Quantity"];
        };
        PlaceOrder: {
            accessCode?: components["schemas"]["Code"] | null;
            /** @description Shipping, tax and fees, which the order has from its approval, beside the standing ones. Needs the scope `backend`. */
            charges?: components["schemas"]["NewCharge"][] | null;
            /**
             * Format: date
             * @description The day whose daily stock is wanted. Today, if it is left out.
             */
            date?: string | null;
            /** @description Lines of one option are summed. */
            items: components["schemas"]["PlaceLine"][];
            /** @description Your own data, such as an address: up to 50 names of 40 characters, each with a text of 500. */
            metadata?: {
                [key: string]: string;
            } | null;
            /** @description Passes a queue, a pause, an access code, a limit, a cutoff and a closing time. Needs the scope `backend`. */
            override?: boolean | null;
            /** @description Your own id for the order, by which it can be found. Needs the scope `backend`. */
            reference?: string | null;
        };
        /** @enum {string} */
        PlaceState: "WAITING" | "ADMITTED" | "ORDERED" | "LAPSED" | "SOLD_OUT" | "CLOSED";
        /** @description The shop's own name for a coupon policy. */
        PolicyId: string;
        Problem: {
            /** @description With `already_fulfilled`, for staff: who made the latest handover */
            actor?: string | null;
            /** @description With `amount_not_chargeable`: what the refund comes to */
            amount?: components["schemas"]["Money"];
            /**
             * Format: int64
             * @description With `insufficient_stock`, `stock_changed` and `stock_too_large`
             */
            available?: number;
            /** @description Stable, for programs. Each route lists its own, and a later release may add some. */
            code: string;
            /** @description With `already_issued`: the customer's coupon */
            couponId?: string;
            /**
             * Format: date
             * @description With `date_not_in_sale`: the day that the sale sells
             */
            date?: string;
            /** @description For people. */
            detail: string;
            /** @description With `amount_changed`: what is due now */
            due?: components["schemas"]["Money"];
            /** @description With `payment_declined` and `amount_not_chargeable`: why the payment failed */
            failureCode?: string;
            /**
             * Format: date-time
             * @description With `already_fulfilled`: when the latest handover was
             */
            fulfilledAt?: string | null;
            /**
             * Format: int64
             * @description With `total_below_issued`: how many coupons have been issued
             */
            issued?: number;
            /** @description With `already_in_queue`: what the place is for */
            items?: {
                optionId: components["schemas"]["OptionId"];
                quantity: components["schemas"]["Quantity"];
            }[];
            /** @description Units with `more_than_bought` and `already_fulfilled`, money with `more_than_paid` */
            left?: number | components["schemas"]["Money"];
            /**
             * Format: int64
             * @description With `purchase_limit`: how many more the buyer can have
             */
            most?: number;
            /** @description The option at fault */
            optionId?: string;
            /** @description With `exchange_in_progress` and `customer_has_open_orders`: the order in the way */
            orderId?: string;
            /** @description The sale that has refused, or that is in the way */
            saleId?: string;
            /** Format: int32 */
            status: number;
            /** @description With `no_own_stock`: the option's holder */
            stockOf?: string;
            title: string;
            /** @description Always `about:blank`; `code` tells problems apart. */
            type: string;
            /**
             * Format: int64
             * @description With `units_in_orders`: how many units orders have
             */
            units?: number;
        };
        Provider: {
            /** @description Whether each provider has just said that it is `ordersaga sandbox-payments`, so that no real money moves. */
            sandbox: boolean;
            stripe?: components["schemas"]["AboutStripe"] | null;
            toss?: components["schemas"]["AboutToss"] | null;
        };
        /** @enum {string} */
        ProviderName: "stripe" | "toss" | "external" | "manual";
        /** @description AMOUNT takes `off`. PERCENT takes `percent`, and may take `maximum`. While the type stays, so does what is left out. */
        PutDiscount: {
            maximum?: components["schemas"]["Amount"] | null;
            off?: components["schemas"]["Amount"] | null;
            /** Format: int32 */
            percent?: number | null;
            type?: components["schemas"]["DiscountType"];
        };
        /** @description A field that is left out keeps its value, and null resets it. A new endpoint needs `url`. */
        PutEndpoint: {
            /** @description Only the versions of an order that one of these has made are sent. Without any, all are. */
            causes?: components["schemas"]["Cause"][] | null;
            /** @description Only the versions of an order that have one of these are sent. Without any, all are. */
            statuses?: components["schemas"]["OrderStatus"][] | null;
            /** @description `order.changed` alone for a new endpoint. */
            types?: components["schemas"]["WebhookType"][] | null;
            /** @example https://shop.example/hooks/orders */
            url?: string;
        };
        /** @description A field that is left out keeps its value, and null resets it. A new policy needs `strategy` and `discount`. */
        PutPolicy: {
            code?: components["schemas"]["Code"] | null;
            discount?: components["schemas"]["PutDiscount"];
            /** @description For ONCE_PER_EVENT. With a new one, every customer may claim again. */
            eventId?: string | null;
            minimumOrder?: components["schemas"]["Amount"] | null;
            /** @description The only options that the coupon takes something off. */
            optionIds?: components["schemas"]["OptionId"][] | null;
            /** @description Ends claiming, and withdraws the coupons that have not been used. */
            revoked?: boolean | null;
            /**
             * @description Only the scopes `backend` and `admin` can then claim it, on a customer's behalf. Until it is given, a policy is
             *     for staff while it has no code.
             */
            staffOnly?: boolean | null;
            strategy?: components["schemas"]["Strategy"];
            /**
             * @description For ONCE_PER_YEAR: where the year turns.
             * @example Europe/Berlin
             */
            timeZone?: string | null;
            /**
             * Format: int64
             * @description Without one there is no limit.
             */
            totalQuantity?: number | null;
            /** Format: date-time */
            validFrom?: string | null;
            /**
             * Format: date-time
             * @description The end of claiming, and of using.
             */
            validUntil?: string | null;
        };
        /** @description A field that is left out keeps its value, and null resets it. A new sale needs `optionIds`. */
        PutSale: {
            /**
             * Format: int64
             * @description 10 for a new sale.
             */
            absenceSeconds?: number | null;
            /** @description A buyer needs one of them to be let in, or with no queue to order. */
            accessCodes?: components["schemas"]["Code"][] | null;
            afterClose?: components["schemas"]["AfterClose"] | null;
            /** Format: date-time */
            closesAt?: string | null;
            /**
             * Format: date-time
             * @description The end of the presale. Without one, a code is always needed.
             */
            codesNeededUntil?: string | null;
            /**
             * Format: date
             * @description The one day whose daily stock it sells. Without one, a queue sells each day's own.
             */
            date?: string | null;
            /**
             * Format: int64
             * @description In place of `HOLD_TIME`.
             */
            holdSeconds?: number | null;
            /**
             * Format: int64
             * @description Needed with a queue.
             */
            maxAdmitted?: number | null;
            /**
             * Format: int64
             * @description 1 for a new sale.
             */
            maxPerCustomer?: number | null;
            /** @description Shown with every place. */
            message?: string | null;
            /**
             * Format: int64
             * @description How long units are promised to a buyer on the waiting list. 3600 for a new sale.
             */
            offerSeconds?: number | null;
            /** Format: date-time */
            opensAt?: string | null;
            optionIds?: components["schemas"]["OptionId"][];
            /**
             * Format: int64
             * @description How many units may be claimed beyond the free stock. 0 for a new sale.
             */
            overbook?: number | null;
            paused?: boolean | null;
            /** @description True for a new sale. Without a queue, a sale is a window in time and a limit for each customer. */
            queue?: boolean | null;
            /**
             * Format: int64
             * @description 120 for a new sale.
             */
            turnSeconds?: number | null;
        };
        /** @description What is left out stays as it is stored, and null takes it away. */
        PutStandingCharge: {
            amount?: components["schemas"]["Amount"] | null;
            freeFrom?: components["schemas"]["Amount"] | null;
            kind?: components["schemas"]["ChargeKind"];
            label?: string;
            /** @description Only orders with one of these options get the charge, and a percentage is only of them. */
            optionIds?: components["schemas"]["OptionId"][] | null;
            percent?: components["schemas"]["Percent"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
        };
        /**
         * Format: int64
         * @description A number of units on one line.
         */
        Quantity: number;
        Quote: {
            /** @description `false` if `due` is too small or too large for each provider that is set up. An external provider's limits are not known here. */
            chargeable: boolean;
            /** @description The sum of the order's shipping, tax and fees. */
            charges: components["schemas"]["Money"];
            /** @description What the old units pay, if the order is an exchange. */
            credit: components["schemas"]["Money"];
            discount: components["schemas"]["Money"];
            /** @description `total` less `discount`, plus `charges`, less `credit`. */
            due: components["schemas"]["Money"];
            /** @description What `due` includes. */
            tax: components["schemas"]["Money"];
            total: components["schemas"]["Money"];
        };
        /**
         * @description Why an order is REJECTED (the first four) or CANCELED (the last two).
         * @enum {string}
         */
        Reason: "OUT_OF_STOCK" | "UNKNOWN_OPTION" | "MIXED_CURRENCY" | "NOT_ON_SALE" | "REQUESTED" | "EXPIRED";
        Refund: {
            amount: components["schemas"]["Money"];
            /** Format: date-time */
            createdAt: string;
            failureCode?: string | null;
            /** @description The units that came back with it. A cancel's refund names none. */
            items: components["schemas"]["Line"][];
            method?: components["schemas"]["Method"] | null;
            /** @description How it was settled elsewhere. A buyer is not shown it. */
            note?: string | null;
            orderId: components["schemas"]["OrderId"];
            /** @description What the amount pays back. */
            parts: components["schemas"]["RefundPart"][];
            /** @description After an exchange, it may be the payment of an earlier order. */
            paymentId: components["schemas"]["PaymentId"];
            /** @description Those of its payment. */
            provider: components["schemas"]["ProviderName"];
            providerReference?: string | null;
            reason: string;
            refundId: components["schemas"]["RefundId"];
            restock: boolean;
            /**
             * @description What made a refund: a request for one, the cancel of its order, an exchange for something cheaper, someone in the provider's dashboard, or a
             *     charge that came after its payment had failed.
             * @enum {string}
             */
            source: "REQUEST" | "CANCEL" | "EXCHANGE" | "PROVIDER" | "LATE_CHARGE";
            splitFrom?: components["schemas"]["RefundId"] | null;
            status: components["schemas"]["RefundStatus"];
            /** @description What the amount includes. */
            taxes: components["schemas"]["Tax"][];
            /** @description Whether it was settled elsewhere with no money from the shop. It is then not in the books. */
            waived: boolean;
        };
        /** Format: uuid */
        RefundId: string;
        RefundPart: {
            amount: components["schemas"]["Money"];
            charge?: components["schemas"]["ChargeKind"] | null;
            optionId?: components["schemas"]["OptionId"] | null;
            tax: components["schemas"]["Money"];
            taxRate?: components["schemas"]["Percent"] | null;
        };
        RefundResult: {
            method?: components["schemas"]["Method"] | null;
            /** @description Needed with SETTLED_ELSEWHERE: how the buyer has had the money. */
            note?: string | null;
            /** @description With SUCCEEDED: the provider's id for the refund. */
            providerReference?: string | null;
            /** @enum {string} */
            status: "SUCCEEDED" | "FAILED" | "SENT_BACK" | "SETTLED_ELSEWHERE";
            /**
             * @description With SETTLED_ELSEWHERE: the shop has paid nothing, so the books get no entry. That is the default, if no method
             *     is given, while the buyer's bank has taken money back. What the bank has not taken then stays owed.
             */
            waived?: boolean | null;
        };
        /** @enum {string} */
        RefundStatus: "PENDING" | "SUCCEEDED" | "FAILED" | "SETTLED_ELSEWHERE";
        ReportDispute: {
            amount?: components["schemas"]["Amount"] | null;
            /** @description The provider's id for the dispute. Give the same one as it moves on. */
            reference: string;
            status: components["schemas"]["DisputeStatus"];
        };
        RequestRefund: {
            amount?: components["schemas"]["Amount"] | null;
            /** @description All that is left of the charges of these kinds goes back, such as the shipping. */
            charges?: components["schemas"]["ChargeKind"][] | null;
            /** @description Only shows the refund that would be made. With neither items nor an amount, it shows what a cancel would pay back. */
            dryRun?: boolean | null;
            /**
             * Format: int64
             * @description The order's `version` as whoever refunds has seen it. If it has changed since, nothing is done.
             */
            expectedVersion?: number | null;
            /** @description The items are ones that have been handed over, although the order has others that have not. */
            handedOver?: boolean | null;
            /** @description The units that come back. Lines of one option are summed. */
            items?: components["schemas"]["PlaceLine"][] | null;
            /** @description The buyer can read it. The provider is not told. Only a dry run needs none. */
            reason?: string | null;
            /** @description Whether the items go back on sale. By default those do that have not been handed over. */
            restock?: boolean | null;
        };
        /**
         * Format: uuid
         * @description Names the stock that one order holds. All commands about it share this key.
         */
        ReservationId: string;
        Sale: components["schemas"]["SaleTerms"] & components["schemas"]["SaleCounts"] & {
            /** @description Whether joining, or with no queue ordering, needs an access code now. */
            accessCodeNeeded: boolean;
            saleId: components["schemas"]["SaleId"];
        };
        /** @description Only a token with the scope `admin` is given these. */
        SaleCounts: {
            /** @description The role `support` is not given these either. */
            accessCodes?: components["schemas"]["Code"][] | null;
            /**
             * Format: int64
             * @description Buyers who have a turn or an offer now.
             */
            admitted?: number;
            /**
             * Format: int64
             * @description Turns that ran out.
             */
            lapsed?: number;
            /** @description The queue of each option. */
            lines?: components["schemas"]["SaleLine"][];
            /**
             * Format: int64
             * @description Orders that were placed in it.
             */
            ordered?: number;
            /**
             * Format: int64
             * @description How often a buyer was passed over for being away.
             */
            passedOver?: number;
            /**
             * Format: int64
             * @description Buyers who were waiting when it closed or lost its queue. They wait again if that is undone.
             */
            shutOut?: number;
            soldOutChecks?: components["schemas"]["SoldOutChecks"];
            /**
             * Format: int64
             * @description Buyers in its queues. 0 once it has closed, and with no queue.
             */
            waiting?: number;
            /**
             * Format: int64
             * @description Those of them who have asked to be notified.
             */
            waitingList?: number;
        };
        /** @description The shop's own name for a sale. */
        SaleId: string;
        SaleLine: {
            /**
             * Format: int64
             * @description Null while inventory has reported no such option. Nobody is admitted to it then.
             */
            available?: number | null;
            /**
             * Format: int64
             * @description Units of admitted buyers, and of orders that are not yet answered.
             */
            claimed: number;
            /**
             * Format: date
             * @description For daily stock, the date that this line is of.
             */
            date?: string | null;
            /** Format: int64 */
            held?: number | null;
            /** @description Whether the option's own times and dates allow an order now. Nobody is admitted to it otherwise. */
            onSale: boolean;
            optionId: components["schemas"]["OptionId"];
            /** @description No unit is available, held or claimed. */
            soldOut: boolean;
            /**
             * Format: int64
             * @description Buyers who want it, alone or in a basket.
             */
            waiting: number;
        };
        /** @description This is also the stored form, in `sales.terms`. Any buyer may read it. */
        SaleTerms: {
            /** Format: int64 */
            absenceSeconds: number;
            afterClose: components["schemas"]["AfterClose"];
            /** Format: date-time */
            closesAt?: string | null;
            /** Format: date-time */
            codesNeededUntil?: string | null;
            /**
             * Format: date
             * @description The one day whose daily stock it sells.
             */
            date?: string | null;
            /** Format: int64 */
            holdSeconds?: number | null;
            /** Format: int64 */
            maxAdmitted: number;
            /** Format: int64 */
            maxPerCustomer: number;
            message?: string | null;
            /** Format: int64 */
            offerSeconds: number;
            /** Format: date-time */
            opensAt?: string | null;
            optionIds: components["schemas"]["OptionId"][];
            /** Format: int64 */
            overbook: number;
            paused: boolean;
            /** @description Without one, buyers order at once. */
            queue: boolean;
            /** Format: int64 */
            turnSeconds: number;
        };
        SentCommand: {
            /** @description Whether its reply has come. Until then it is sent again from time to time. */
            answered: boolean;
            eventId: components["schemas"]["EventId"];
            /**
             * Format: date-time
             * @description When it first went into the outbox.
             */
            queuedAt: string;
            type: string;
        };
        SetCharges: {
            /** @description They replace any that the backend has given before. */
            charges: components["schemas"]["NewCharge"][];
            /** @description `false` also takes away the order's standing charges. */
            keepStanding?: boolean | null;
        };
        /** @description What was found each time that a queue with buyers in it was checked for being sold out. */
        SoldOutChecks: {
            /** Format: int64 */
            closed: number;
            /** Format: int64 */
            free: number;
            /** Format: int64 */
            held: number;
            /** Format: int64 */
            total: number;
        };
        StandingCharge: {
            amount?: components["schemas"]["Money"] | null;
            freeFrom?: components["schemas"]["Money"] | null;
            kind: components["schemas"]["ChargeKind"];
            label: string;
            optionIds?: components["schemas"]["OptionId"][] | null;
            percent?: components["schemas"]["Percent"] | null;
            standingChargeId: components["schemas"]["StandingChargeId"];
            taxRate?: components["schemas"]["Percent"] | null;
        };
        /** @description The shop's own name for a standing charge. */
        StandingChargeId: string;
        /** @description It needs `optionIds`, a `date`, or both. */
        StartBulkAction: {
            action: components["schemas"]["BulkKind"];
            /** @description For CANCEL: whether the options are first taken off sale, or with a `date` closed for that day. True by default. */
            close?: boolean | null;
            /**
             * Format: date
             * @description Only the orders for this day.
             */
            date?: string | null;
            /** @description Only counts the orders, and for CANCEL sums their refunds. */
            dryRun?: boolean | null;
            /** @description For CANCEL: also the orders that have been handed over, and paid ones for a day that is over. */
            includeFulfilled?: boolean | null;
            /** @description A holder stands for all the options that share its stock. */
            optionIds?: components["schemas"]["OptionId"][] | null;
            /** @description For CANCEL: whether sold units go back on sale. By default they do, unless their order has been fulfilled. */
            restock?: boolean | null;
            /**
             * Format: date-time
             * @description For EXTEND_HOLDS.
             */
            until?: string | null;
        };
        /** @enum {string} */
        Strategy: "ONCE_PER_USER" | "ONCE_PER_YEAR" | "ONCE_PER_EVENT";
        Takings: {
            /** @description One for each key and currency in which money has moved, sorted by both. */
            rows: components["schemas"]["TakingsRow"][];
            /** @description One for each currency. They are the same for every grouping. */
            totals: components["schemas"]["TakingsTotal"][];
        };
        /** @description What a row is for. It has only the fields of its grouping, and of those only the ones that are known. */
        TakingsKey: {
            charge?: components["schemas"]["ChargeKind"] | null;
            /** Format: date */
            date?: string | null;
            method?: components["schemas"]["Method"] | null;
            optionId?: components["schemas"]["OptionId"] | null;
            provider?: components["schemas"]["ProviderName"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
            /** @description By tax rate or option: the row of the transactions that have no parts, such as late charges. */
            unsplit?: boolean;
        };
        TakingsRow: components["schemas"]["TakingsKey"] & components["schemas"]["TakingsTotal"];
        /** @description In minor units. Each can be negative. */
        TakingsSums: {
            charged: number;
            /** @description Less what won disputes have returned. */
            disputed: number;
            net: number;
            /** @description Less the refunds that were sent back. */
            refunded: number;
            /** @description The tax in `charged`, less that in `refunded`. */
            tax: number;
        };
        TakingsTotal: components["schemas"]["TakingsSums"] & {
            currency: components["schemas"]["Currency"];
        };
        /** @description The tax at one rate that an amount includes. */
        Tax: {
            amount: components["schemas"]["Money"];
            rate?: components["schemas"]["Percent"] | null;
        };
        /** @description What a coupon is good for. It is copied from the policy at issue, and this is its stored form. */
        Terms: {
            discount: components["schemas"]["Discount"];
            minimumOrder?: components["schemas"]["Money"] | null;
            /** @description The only options that it takes something off. Null for all. */
            optionIds?: components["schemas"]["OptionId"][] | null;
            /** Format: date-time */
            validUntil?: string | null;
        };
        Transaction: {
            /** @description Always positive. The type says which way it went. */
            amount: components["schemas"]["Money"];
            method?: components["schemas"]["Method"] | null;
            /** Format: date-time */
            occurredAt: string;
            orderId: components["schemas"]["OrderId"];
            provider: components["schemas"]["ProviderName"];
            /** @description The provider's id for the charge, refund or dispute. */
            providerReference?: string | null;
            /** @description What the amount includes. A dispute has none, since it does not undo the sale. */
            taxes: components["schemas"]["Tax"][];
            /** @enum {string} */
            type: "CHARGE" | "REFUND" | "REFUND_REVERSED" | "DISPUTE" | "DISPUTE_WON";
        };
        /** @enum {string} */
        WaitingFor: "OPENING" | "TURN" | "HELD_STOCK" | "RESUME" | "ACCESS_CODE";
        WebhookDelivery: {
            /** Format: int32 */
            attempts: number;
            /** Format: date-time */
            createdAt: string;
            /** @description Every `place.admitted` has one. */
            customerId?: components["schemas"]["CustomerId"];
            /** Format: int64 */
            deliveryId: number;
            /** @description It is sent as `webhook-id`. */
            eventId: components["schemas"]["EventId"];
            lastError?: string | null;
            /** Format: date-time */
            nextAttemptAt?: string | null;
            /** @description Every `order.changed` has one. */
            orderId?: components["schemas"]["OrderId"];
            status: components["schemas"]["DeliveryStatus"];
            type: components["schemas"]["WebhookType"];
        };
        WebhookEndpoint: {
            /** @description It is sent only the versions of an order that one of these has made. Null for all. */
            causes?: components["schemas"]["Cause"][] | null;
            /** @description It has answered 410, and is sent nothing until it is `PUT` again. */
            disabled: boolean;
            endpointId: components["schemas"]["EndpointId"];
            /** @description It is there while a delivery has been tried in vain, and has not got through since. */
            failure?: components["schemas"]["EndpointFailure"];
            /** @description It is sent only the versions of an order that have one of these. Null for all. */
            statuses?: components["schemas"]["OrderStatus"][] | null;
            types: components["schemas"]["WebhookType"][];
            url: string;
        };
        WebhookReplay: {
            /**
             * Format: int64
             * @description At most 10,000. Ask again until it is 0.
             */
            replayed: number;
        };
        /** @enum {string} */
        WebhookType: "order.changed" | "place.admitted";
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    healthz: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Alive */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    prometheus_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    readyz: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Ready */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description `not_ready` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "halted" | "not_ready" | "overloaded" | "unavailable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_attention: {
        parameters: {
            query?: {
                /** @description The most items of each kind. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What needs a person */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attention"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_bulk_actions: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
                /** @description Only the dry runs, or only the others. */
                dryRun?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_BulkAction"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    start_bulk_action: {
        parameters: {
            query?: never;
            header: {
                /** @description Names this intent, for this customer. Send the same key with every retry. */
                "Idempotency-Key": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StartBulkAction"];
            };
        };
        responses: {
            /** @description It will be carried out. Poll it. */
            202: {
                headers: {
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkAction"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description `too_many_bulk_actions`, `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "request_in_progress" | "too_many_bulk_actions";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_bulk_action: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                bulkActionId: components["schemas"]["BulkActionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The action */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BulkAction"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_policies: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_CouponPolicy"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_policy: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                policyId: components["schemas"]["PolicyId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The policy */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CouponPolicy"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    put_policy: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you have read. If the terms have changed since, the answer is 412. */
                "If-Match"?: string;
                /** @description With `*`, the answer is 412 if it exists already. */
                "If-None-Match"?: string;
            };
            path: {
                policyId: components["schemas"]["PolicyId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PutPolicy"];
            };
        };
        responses: {
            /** @description It existed */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CouponPolicy"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CouponPolicy"];
                };
            };
            /** @description `strategy_fixed`, `total_below_issued`, `code_in_use` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "code_in_use" | "strategy_fixed" | "total_below_issued";
                    };
                };
            };
            /** @description `precondition_failed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "precondition_failed";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    claim_coupon: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                policyId: components["schemas"]["PolicyId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Issued */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Coupon"];
                };
            };
            /** @description `forbidden`: it is for staff to give out, or needs its code */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "forbidden";
                    };
                };
            };
            /** @description `already_issued`, with that `couponId`; `coupons_exhausted`, `policy_not_active`, `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "already_issued" | "coupons_exhausted" | "policy_not_active" | "request_in_progress";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_coupons: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Coupon"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    claim_by_code: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ClaimByCode"];
            };
        };
        responses: {
            /** @description Issued */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Coupon"];
                };
            };
            /** @description `forbidden`: it is for staff to give out */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "forbidden";
                    };
                };
            };
            /** @description `not_found`: no policy has this code */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "not_found";
                    };
                };
            };
            /** @description `already_issued`, with that `couponId`; `coupons_exhausted`, `policy_not_active`, `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "already_issued" | "coupons_exhausted" | "policy_not_active" | "request_in_progress";
                    };
                };
            };
            /** @description `too_many_guesses` */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_guesses" | "too_many_requests";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    erase_customer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                customerId: components["schemas"]["CustomerId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["EraseCustomer"] | null;
            };
        };
        responses: {
            /** @description Nothing of the customer is left */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
            /** @description `customer_has_open_orders`, `customer_in_open_sale`, `too_many_orders` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "customer_has_open_orders" | "customer_in_open_sale" | "too_many_orders";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_dead_letters: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_DeadLetter"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    discard_dead_letter: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["DeadLetterId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is gone */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    replay_dead_letter: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: components["schemas"]["DeadLetterId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is in the outbox again, and is parked anew if Kafka still refuses it */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description It has been applied, and is gone */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `still_refused` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "still_refused";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_changes: {
        parameters: {
            query?: {
                /** @description The last `nextCursor`. Without one, the feed starts at its beginning. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page, which is empty if nothing has changed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Order"];
                };
            };
            /** @description `cursor_unknown`: start again with none */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "cursor_unknown";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_order_rate: {
        parameters: {
            query?: {
                seconds?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_OrdersInSecond"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_orders: {
        parameters: {
            query?: {
                status?: "PENDING" | "APPROVED" | "PAYING" | "PAID" | "REJECTED" | "CANCELED";
                optionId?: string;
                /** @description This option, or any that shares its stock: a hall finds the orders of its tickets. */
                stockOf?: string;
                saleId?: string;
                customerId?: string;
                /** @description A customer's id in any letter case, so it may find the orders of several customers. */
                customer?: string;
                code?: string;
                /** @description Your own id for the order, in any letter case. */
                reference?: string;
                /** @description `false` finds the PAID orders that have units left to hand over, and `true` those that have a `fulfilledAt`. */
                fulfilled?: boolean;
                /** @description Whether a bank has taken back money that paid for this order, in a dispute that the shop has not won. */
                disputed?: boolean;
                /** @description The day that the order is for. */
                date?: string;
                placedFrom?: string;
                /** @description Orders of this instant are left out. */
                placedTo?: string;
                cursor?: string;
                limit?: number;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Order"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    place_order: {
        parameters: {
            query?: never;
            header: {
                /** @description Names this intent, for this customer. Send the same key with every retry. */
                "Idempotency-Key": string;
                /** @description `wait=N` holds the answer for up to N seconds, at most 30, until the order leaves PENDING. */
                Prefer?: string;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PlaceOrder"];
            };
        };
        responses: {
            /** @description Accepted; it will not be lost */
            201: {
                headers: {
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description For an option in a sale: `not_admitted`, `sale_not_open`, `access_code_needed` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "access_code_needed" | "forbidden" | "not_admitted" | "sale_not_open";
                    };
                };
            };
            /** @description `purchase_limit`, `date_not_in_sale`, `request_in_progress`, `lost_in_restore` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "date_not_in_sale" | "lost_in_restore" | "purchase_limit" | "request_in_progress";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description `too_many_requests`, `too_many_guesses` */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_guesses" | "too_many_requests";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description `wait=N` holds the answer for up to N seconds, at most 30, until the order leaves PENDING. */
                Prefer?: string;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    patch_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PatchOrder"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `customer_erased` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "customer_erased";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    cancel_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["CancelOrder"] | null;
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `forbidden`: a PAID order needs the scope `backend`, and no `On-Behalf-Of` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "forbidden";
                    };
                };
            };
            /** @description `payment_in_progress`, `order_changed`; `order_not_paid` for `restock: false` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "order_changed" | "order_not_paid" | "payment_in_progress";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    set_charges: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetCharges"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `order_not_payable`, `payment_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "order_not_payable" | "payment_in_progress";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_commands: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SentCommand"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    confirm_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ConfirmOrder"] | null;
            };
        };
        responses: {
            /** @description The PAID order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `order_not_payable`, also for an order that another payment has paid; `charges_not_set`, `amount_changed`, `coupon_not_usable`; `result_conflict` if it was confirmed in another way */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "amount_changed" | "charges_not_set" | "coupon_not_usable" | "order_not_payable" | "result_conflict";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    exchange_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description Needed, except for a dry run */
                "Idempotency-Key"?: string | null;
                /** @description `wait=N` holds the answer for up to N seconds, at most 30, until the order leaves PENDING. */
                Prefer?: string;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ExchangeOrder"];
            };
        };
        responses: {
            /** @description For a dry run: the amounts */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExchangePreview"];
                };
            };
            /** @description The new order */
            201: {
                headers: {
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description For an option in a sale: `not_admitted`, `sale_not_open` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "forbidden" | "not_admitted" | "sale_not_open";
                    };
                };
            };
            /** @description `order_not_paid`, `order_changed`, `more_than_bought`, `more_than_paid`, `exchange_in_progress`, `payment_disputed`, `customer_erased`, `too_many_exchanges`, `too_many_refunds`, `purchase_limit`, `date_not_in_sale`, `request_in_progress`, `lost_in_restore`, `idempotency_key_erased`; for a dry run `unknown_option` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "customer_erased" | "date_not_in_sale" | "exchange_in_progress" | "idempotency_key_erased" | "lost_in_restore" | "more_than_bought" | "more_than_paid" | "order_changed" | "order_not_paid" | "payment_disputed" | "purchase_limit" | "request_in_progress" | "too_many_exchanges" | "too_many_refunds" | "unknown_option";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    extend_hold: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ExtendHold"];
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `order_not_payable` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "order_not_payable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    fulfil_order: {
        parameters: {
            query?: never;
            header?: {
                /** @description Needed with `items` */
                "Idempotency-Key"?: string | null;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FulfilOrder"] | null;
            };
        };
        responses: {
            /** @description The order */
            200: {
                headers: {
                    /** @description The handover, whose id is its last part */
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description `order_not_paid`, `already_fulfilled`, `nothing_to_fulfil`, `more_than_bought`, `exchange_in_progress`, `order_changed`, `too_many_fulfilments`, `customer_erased`, `request_in_progress`, `idempotency_key_erased` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "already_fulfilled" | "customer_erased" | "exchange_in_progress" | "idempotency_key_erased" | "more_than_bought" | "nothing_to_fulfil" | "order_changed" | "order_not_paid" | "request_in_progress" | "too_many_fulfilments";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_fulfilments: {
        parameters: {
            query?: {
                cursor?: number;
                limit?: number;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Fulfilment"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    undo_fulfilment: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
                fulfilmentId: components["schemas"]["FulfilmentId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `order_not_paid`, `fulfilment_returned`, `exchange_in_progress`, `too_many_fulfilments` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "exchange_in_progress" | "fulfilment_returned" | "order_not_paid" | "too_many_fulfilments";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_history: {
        parameters: {
            query?: {
                cursor?: number;
                limit?: number;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_HistoryEntry"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    give_up_payment: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description APPROVED again, or PAID if the bank was faster */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `payment_in_progress`: it is open, and does not wait for its buyer */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payment_in_progress";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description `provider_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "halted" | "overloaded" | "provider_unavailable" | "unavailable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    pay_order: {
        parameters: {
            query?: never;
            header: {
                /** @description Names this intent, for this customer. Send the same key with every retry. */
                "Idempotency-Key": string;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "paymentMethod": "pm_card_visa"
                 *     }
                 */
                "application/json": components["schemas"]["Pay"];
            };
        };
        responses: {
            /** @description Paid */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description PAYING: the result is unknown, the buyer must authenticate, or the payment is external */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description `payment_declined` */
            402: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payment_declined";
                    };
                };
            };
            /** @description `order_not_payable`, `payment_in_progress`, `amount_changed`, `coupon_not_usable`, `amount_not_chargeable`, `charges_not_set`, `too_many_attempts`, `payment_key_used`, `request_in_progress`, `lost_in_restore` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "amount_changed" | "amount_not_chargeable" | "charges_not_set" | "coupon_not_usable" | "lost_in_restore" | "order_not_payable" | "payment_in_progress" | "payment_key_used" | "request_in_progress" | "too_many_attempts";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description `too_many_requests`: too many tokens for one order */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_requests";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description `provider_refused_request`: a fault of the shop. Nothing was charged, and the key is unused. */
            502: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "provider_refused_request";
                    };
                };
            };
            /** @description `provider_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "halted" | "overloaded" | "provider_unavailable" | "unavailable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_quote: {
        parameters: {
            query?: {
                couponId?: string;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The amounts */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Quote"];
                };
            };
            /** @description `order_not_payable`, `coupon_not_usable` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "coupon_not_usable" | "order_not_payable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    request_refund: {
        parameters: {
            query?: never;
            header?: {
                /** @description Needed, except for a dry run */
                "Idempotency-Key"?: string | null;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                orderId: components["schemas"]["OrderId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RequestRefund"];
            };
        };
        responses: {
            /** @description For a dry run: the refund that would be made. It is FAILED if a dispute would stop it. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewRefund"];
                };
            };
            /** @description Recorded. While it is PENDING, poll it. */
            201: {
                headers: {
                    Location?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewRefund"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description `order_not_paid`, `order_changed`, `more_than_bought`, `more_than_paid`, `exchange_in_progress`, `too_many_refunds`, `amount_not_chargeable`, `request_in_progress`, `lost_in_restore`, `idempotency_key_erased`; for the dry run of a cancel `payment_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "amount_not_chargeable" | "exchange_in_progress" | "idempotency_key_erased" | "lost_in_restore" | "more_than_bought" | "more_than_paid" | "order_changed" | "order_not_paid" | "payment_in_progress" | "request_in_progress" | "too_many_refunds";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_provider: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The providers */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Provider"];
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_payments: {
        parameters: {
            query?: {
                status?: "STARTED" | "ACTION_REQUIRED" | "UNKNOWN" | "SUCCEEDED" | "FAILED" | "REFUNDING" | "REFUNDED";
                orderId?: string;
                providerReference?: string;
                provider?: "stripe" | "toss" | "external" | "manual";
                method?: string;
                /** @description Whether a bank has taken money back, in a dispute that the shop has not won. */
                disputed?: boolean;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_PaymentRecord"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    abandon_payment: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                paymentId: components["schemas"]["PaymentId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Its order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `payment_not_lost` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payment_not_lost";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    report_dispute: {
        parameters: {
            query?: never;
            header: {
                /** @description Names this intent, for this customer. Send the same key with every retry. */
                "Idempotency-Key": string;
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                paymentId: components["schemas"]["PaymentId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReportDispute"];
            };
        };
        responses: {
            /** @description The payment */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PaymentRecord"];
                };
            };
            /** @description `idempotency_key_missing` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_missing" | "invalid_request";
                    };
                };
            };
            /** @description `not_external`, `payment_not_charged`, `result_conflict`, `too_many_disputes`, `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "not_external" | "payment_not_charged" | "request_in_progress" | "result_conflict" | "too_many_disputes";
                    };
                };
            };
            /** @description `idempotency_key_reused` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "idempotency_key_reused";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    look_payment_up: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                paymentId: components["schemas"]["PaymentId"];
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["LookUp"] | null;
            };
        };
        responses: {
            /** @description The payment, before the look-up */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PaymentRecord"];
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    report_payment: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                paymentId: components["schemas"]["PaymentId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PaymentResult"];
            };
        };
        responses: {
            /** @description Its order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Order"];
                };
            };
            /** @description `result_conflict`, `not_external` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "not_external" | "result_conflict";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_refunds: {
        parameters: {
            query?: {
                orderId?: string;
                /** @description The provider's id for the refund. */
                providerReference?: string;
                status?: "PENDING" | "SUCCEEDED" | "FAILED" | "SETTLED_ELSEWHERE";
                provider?: "stripe" | "toss" | "external" | "manual";
                method?: string;
                cursor?: string;
                limit?: number;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Refund"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_refund: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                refundId: components["schemas"]["RefundId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The refund */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refund"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    report_refund: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                refundId: components["schemas"]["RefundId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RefundResult"];
            };
        };
        responses: {
            /** @description The refund */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refund"];
                };
            };
            /** @description `result_conflict`, `not_external`, `refund_not_failed` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "not_external" | "refund_not_failed" | "result_conflict";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    retry_refund: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                refundId: components["schemas"]["RefundId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The refund */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Refund"];
                };
            };
            /** @description `refund_not_failed`: it has been settled elsewhere */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "refund_not_failed";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_sales: {
        parameters: {
            query?: {
                /** @description Only the sales that have this option. */
                optionId?: string;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Sale"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_sale: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sale */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    put_sale: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you have read. If the terms have changed since, the answer is 412. */
                "If-Match"?: string;
                /** @description With `*`, the answer is 412 if it exists already. */
                "If-None-Match"?: string;
            };
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PutSale"];
            };
        };
        responses: {
            /** @description It existed */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sale"];
                };
            };
            /** @description `option_in_another_sale`, `option_in_use` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "option_in_another_sale" | "option_in_use";
                    };
                };
            };
            /** @description `precondition_failed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "precondition_failed";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_places: {
        parameters: {
            query?: {
                state?: "WAITING" | "PASSED_OVER" | "ADMITTED" | "ORDERED" | "LAPSED";
                /** @description Only those who have asked to be notified, or only those who have not. */
                notify?: boolean;
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_ListedPlace"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_place: {
        parameters: {
            query?: {
                /** @description From the last answer. One that is not valid is ignored. */
                ticket?: string;
            };
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The place */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Place"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    join_queue: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["JoinQueue"];
            };
        };
        responses: {
            /** @description The place */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Place"];
                };
            };
            /** @description `access_code_needed` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "access_code_needed" | "forbidden";
                    };
                };
            };
            /** @description `purchase_limit`, `already_in_queue`, `sale_has_no_queue`, `waiting_list_full` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "already_in_queue" | "purchase_limit" | "sale_has_no_queue" | "waiting_list_full";
                    };
                };
            };
            /** @description `too_many_guesses` */
            429: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_guesses" | "too_many_requests";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    leave_queue: {
        parameters: {
            query?: never;
            header?: {
                /** @description The customer to act for. Needs the scope `backend` or `admin`. */
                "On-Behalf-Of"?: string;
            };
            path: {
                saleId: components["schemas"]["SaleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description You have no place now */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_standing_charges: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The only page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_StandingCharge"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_standing_charge: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                standingChargeId: components["schemas"]["StandingChargeId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The charge */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StandingCharge"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    put_standing_charge: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you have read. If the terms have changed since, the answer is 412. */
                "If-Match"?: string;
                /** @description With `*`, the answer is 412 if it exists already. */
                "If-None-Match"?: string;
            };
            path: {
                standingChargeId: components["schemas"]["StandingChargeId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PutStandingCharge"];
            };
        };
        responses: {
            /** @description It existed */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StandingCharge"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StandingCharge"];
                };
            };
            /** @description `too_many_standing_charges` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_standing_charges";
                    };
                };
            };
            /** @description `precondition_failed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "precondition_failed";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    delete_standing_charge: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                standingChargeId: components["schemas"]["StandingChargeId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is gone */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_takings: {
        parameters: {
            query: {
                /** @description The first day. */
                from: string;
                /** @description The last day, which counts too. */
                to: string;
                /**
                 * @description Where the shop's days begin and end.
                 * @example Europe/Berlin
                 */
                timeZone: string;
                /** @description By default `day`. */
                by?: "day" | "method" | "taxRate" | "option";
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The sums */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Takings"];
                };
            };
            /** @description `period_too_long` */
            422: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "period_too_long";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_transactions: {
        parameters: {
            query?: {
                /** @description The first instant that counts. */
                from?: string;
                /** @description The first instant that no longer counts. */
                to?: string;
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Transaction"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_endpoints: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_WebhookEndpoint"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    get_endpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The endpoint */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookEndpoint"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    put_endpoint: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you have read. If the terms have changed since, the answer is 412. */
                "If-Match"?: string;
                /** @description With `*`, the answer is 412 if it exists already. */
                "If-None-Match"?: string;
            };
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PutEndpoint"];
            };
        };
        responses: {
            /** @description It existed */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointWithSecret"];
                };
            };
            /** @description Created. Keep its secret. */
            201: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointWithSecret"];
                };
            };
            /** @description `too_many_endpoints` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "too_many_endpoints";
                    };
                };
            };
            /** @description `precondition_failed` */
            412: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "precondition_failed";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    delete_endpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description There is no such endpoint now */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    list_deliveries: {
        parameters: {
            query?: {
                status?: "PENDING" | "DELIVERED" | "FAILED";
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_WebhookDelivery"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    replay_delivery: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
                deliveryId: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is PENDING, with all its attempts before it */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    replay_failed_deliveries: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description They are PENDING */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookReplay"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    rotate_secret: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                endpointId: components["schemas"]["EndpointId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The endpoint with its new secret */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointWithSecret"];
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    stripe_webhook: {
        parameters: {
            query?: never;
            header: {
                "Stripe-Signature": string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description Received, also if it is about nothing of ours */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            /** @description `invalid_signature` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "invalid_request" | "invalid_signature";
                    };
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description `provider_unavailable` */
            503: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "halted" | "overloaded" | "provider_unavailable" | "unavailable";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
    toss_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, never>;
            };
        };
        responses: {
            /** @description Received, also if it is about nothing of ours */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            /** @description `payments_not_configured` */
            501: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "payments_not_configured";
                    };
                };
            };
            /** @description An error that any route can give. Its `code` says which. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["CommonProblem"];
                };
            };
        };
    };
}
