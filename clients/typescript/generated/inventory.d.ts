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
    "/v1/import-batches": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take up to 200 steps of an import's plan
         * @description A step whose option somebody has changed since the plan is refused, and the others are taken. A repeat takes no
         *     step twice.
         */
        post: operations["take_import_batch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/import-plans": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Work out what importing a CSV text of options would change
         * @description It changes nothing.
         */
        post: operations["plan_import"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/import-plans/from-file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Work out what importing a file of options would change
         * @description It changes nothing. A replica takes two files at once, and answers 429 to a third.
         */
        post: operations["plan_import_of_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/options": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List options, by id
         * @description With `q` or `orderable` a page can be short, or empty, and still have a `nextCursor`.
         */
        get: operations["list_options"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/options/{optionId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an option and its stock */
        get: operations["get_option"];
        /** Create an option, or change its terms */
        put: operations["put_option"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/options/{optionId}/adjustments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Add or remove available stock */
        post: operations["adjust_stock"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/options/{optionId}/movements": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List every change to an option's stock, oldest first */
        get: operations["list_movements"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what other systems have taken by command, by id */
        get: operations["list_reservations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{reservationId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read what a reservation holds, and how it came to */
        get: operations["get_reservation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/reservations/{reservationId}/release": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Put back on sale what another system holds */
        post: operations["release_reservation"];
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
        /** @description One of `delta`, `total`, `onHand`, or `available` with `expectedAvailable`. */
        AdjustStock: {
            /** Format: int64 */
            available?: number | null;
            /**
             * Format: date
             * @description For daily stock. The default is today.
             */
            date?: string | null;
            /** Format: int64 */
            delta?: number | null;
            /**
             * Format: int64
             * @description What you saw. If a sale has changed it since, nothing is done.
             */
            expectedAvailable?: number | null;
            /**
             * Format: int64
             * @description A count of the shelf: available, held, and sold but not yet fulfilled.
             */
            onHand?: number | null;
            reason: string;
            /**
             * Format: int64
             * @description What available, held and sold are to add up to.
             */
            total?: number | null;
        };
        /** @description Money in a request. */
        Amount: {
            /**
             * Format: int64
             * @description Whole minor units: cents for EUR, won for KRW.
             */
            amount: number;
            currency: components["schemas"]["Currency"];
        };
        /** @enum {string} */
        Cause: "CREATED" | "DAY_OPENED" | "DAILY_CHANGED" | "ADJUSTED" | "RESERVED" | "RESTORED" | "COMMITTED" | "FULFILLED" | "REPAIRED";
        CommonProblem: components["schemas"]["Problem"] & {
            /** @enum {string} */
            code: "body_too_large" | "forbidden" | "halted" | "internal_error" | "invalid_request" | "method_not_allowed" | "not_found" | "overloaded" | "request_timeout" | "too_many_requests" | "unauthorized" | "unavailable" | "unsupported_media_type";
        };
        /** @enum {string} */
        Condition: "ok" | "degraded" | "stalled" | "down";
        /**
         * @description A three-letter ISO 4217 code. Either letter case is read; upper case is written.
         * @example EUR
         */
        Currency: string;
        Daily: {
            closedDates: string[];
            cutoff?: components["schemas"]["TimeOfDay"] | null;
            /** Format: int32 */
            cutoffDaysBefore: number;
            /** Format: int32 */
            daysAhead: number;
            /** Format: int64 */
            quantity: number;
            /**
             * @description An IANA name.
             * @example Europe/Berlin
             */
            timeZone: string;
            weekdays: components["schemas"]["Weekday"][];
        };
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
        /**
         * Format: uuid
         * @description Names a business act. A message that is sent again has the same id.
         */
        EventId: string;
        GivenReply: {
            commandId: components["schemas"]["EventId"];
            /**
             * Format: date-time
             * @description When it was first given. If it moved no stock, null after `PROCESSED_EVENTS_TTL`.
             */
            givenAt?: string | null;
            type: string;
        };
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
        /** @description Of an existing option's plain stock. */
        ImportAdjustment: {
            reason: string;
            /**
             * Format: int64
             * @description What available, held and sold are to add up to.
             */
            total: number;
        };
        ImportBatch: {
            /** @description In the order of their plan, and at most one for an option. */
            steps: components["schemas"]["ImportBatchStep"][];
        };
        /** @description These fields of a plan's step, as the plan gives them. */
        ImportBatchStep: {
            adjustment?: components["schemas"]["ImportAdjustment"] | null;
            expected?: components["schemas"]["PutOption"] | null;
            /**
             * Format: int64
             * @description The total that the plan saw.
             */
            expectedStock?: number | null;
            option?: components["schemas"]["PutOption"] | null;
            optionId: components["schemas"]["OptionId"];
        };
        ImportPlan: {
            /** @description How many rows have faults. */
            badRows: number;
            /** @description The first 100, and with any there are no steps. With `skipBadRows` all are given, and the steps too. */
            faults: string[];
            /** @description About the file as a whole. */
            remarks: string[];
            /** @description In the order in which to take them, by `POST /v1/import-batches`. Rows that agree with their options are left out. */
            steps: components["schemas"]["ImportStep"][];
        };
        ImportStep: {
            /** @description What then to `POST` to its adjustments, if anything. */
            adjustment?: Record<string, never> | null;
            /** @description Those fields as they are now. Null for a new option. */
            expected?: Record<string, never> | null;
            /**
             * Format: int64
             * @description With an adjustment, the present total of available, held and sold.
             */
            expectedStock?: number | null;
            /** @description What to `PUT` as the option, if anything. For an existing one it has only what changes. */
            option?: Record<string, never> | null;
            optionId: components["schemas"]["OptionId"];
            /** @description What it does, for people. */
            text: string;
        };
        ImportedBatch: {
            /** @description The steps that have changed nothing. All others have been taken. */
            refused: components["schemas"]["RefusedStep"][];
        };
        Money: {
            /**
             * Format: int64
             * @description Whole minor units: cents for EUR, won for KRW.
             */
            amount: number;
            currency: components["schemas"]["Currency"];
        };
        /** @description One change to an option's stock. */
        Movement: {
            /** @description The `sub` of the admin who caused it. */
            actor?: string | null;
            /** Format: int64 */
            availableDelta: number;
            cause: components["schemas"]["Cause"];
            /**
             * Format: date
             * @description For daily stock.
             */
            date?: string | null;
            eventId?: components["schemas"]["EventId"] | null;
            /** Format: int64 */
            fulfilledDelta: number;
            /** Format: int64 */
            heldDelta: number;
            /** Format: date-time */
            occurredAt: string;
            optionId: components["schemas"]["OptionId"];
            reason?: string | null;
            reservationId?: components["schemas"]["ReservationId"] | null;
            /** Format: int64 */
            soldDelta: number;
            /**
             * Format: int64
             * @description The option's version after this movement.
             */
            version: number;
        };
        Offer: {
            orderable: boolean;
            /** Format: date-time */
            orderableFrom?: string | null;
            /**
             * Format: date-time
             * @description The first instant at which it can no longer be ordered.
             */
            orderableUntil?: string | null;
        };
        /** @description The shop's own name for one thing that can be bought, such as a SKU. */
        OptionId: string;
        /** Format: uuid */
        OrderId: string;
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
        Page_Movement: {
            items: {
                /** @description The `sub` of the admin who caused it. */
                actor?: string | null;
                /** Format: int64 */
                availableDelta: number;
                cause: components["schemas"]["Cause"];
                /**
                 * Format: date
                 * @description For daily stock.
                 */
                date?: string | null;
                eventId?: components["schemas"]["EventId"] | null;
                /** Format: int64 */
                fulfilledDelta: number;
                /** Format: int64 */
                heldDelta: number;
                /** Format: date-time */
                occurredAt: string;
                optionId: components["schemas"]["OptionId"];
                reason?: string | null;
                reservationId?: components["schemas"]["ReservationId"] | null;
                /** Format: int64 */
                soldDelta: number;
                /**
                 * Format: int64
                 * @description The option's version after this movement.
                 */
                version: number;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_ReservationSummary: {
            items: {
                items: components["schemas"]["ReservationLine"][];
                orderId?: components["schemas"]["OrderId"] | null;
                reason?: components["schemas"]["Reason"] | null;
                replaces?: components["schemas"]["ReservationId"] | null;
                reservationId: components["schemas"]["ReservationId"];
                status: components["schemas"]["ReservationStatus"];
                /**
                 * Format: date-time
                 * @description When a command last changed it.
                 */
                updatedAt: string;
            }[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        Page_StockOption: {
            items: (components["schemas"]["Offer"] & {
                /**
                 * Format: int64
                 * @description What can be had. That is no more than a shared stock has left, and nothing on a closed date.
                 */
                available: number;
                /**
                 * @description Only for an option whose `daily` is null: the dates that are closed for it alone. A `PUT` sets them as
                 *     `daily.closedDates`.
                 */
                closedDates?: string[];
                daily?: components["schemas"]["Daily"] | null;
                /**
                 * Format: date
                 * @description For daily stock, the date that the counts are of.
                 */
                date?: string | null;
                /** @description Whether `weekdays` or `closedDates` rule that date out: its own, or its holder's. */
                dateClosed: boolean;
                /**
                 * Format: int64
                 * @description Reserved for orders that are not yet paid.
                 */
                held: number;
                /**
                 * Format: int64
                 * @description What the stock that it shares has available. Null if it shares none.
                 */
                holderAvailable?: number | null;
                name: string;
                /**
                 * Format: int64
                 * @description What a count of the shelf should find: available, held, and sold but not yet fulfilled. Null if it has no stock
                 *     of its own.
                 */
                onHand?: number | null;
                /** @description Whether its terms allow an order now. It may be sold out all the same. A holder that is priced at 0 is never on sale. */
                onSale: boolean;
                optionId: components["schemas"]["OptionId"];
                /**
                 * Format: int64
                 * @description What its own stock has left, which is what adjustments change. Null if it has no stock of its own.
                 */
                ownAvailable?: number | null;
                price: components["schemas"]["Money"];
                /** @description The options that share its stock. */
                sharedWith: components["schemas"]["OptionId"][];
                /** Format: int64 */
                sold: number;
                stockOf?: components["schemas"]["OptionId"] | null;
                taxRate?: components["schemas"]["Percent"] | null;
                /**
                 * Format: int64
                 * @description Rises with each change to the counts, to the price or tax rate, or to when and whence it can be had.
                 */
                version: number;
            })[];
            /** @description Pass this as `cursor` for the next page. Null on the last one. */
            nextCursor?: string | null;
        };
        /**
         * Format: double
         * @description A percentage from 0 to 100, with up to three decimals. A column holds it in thousandths of a percent.
         * @example 19
         */
        Percent: number;
        PlanImport: {
            /** @description Each reads one of our columns from the file's column of another title, as in `price=Net price`. */
            columns?: string[] | null;
            /**
             * @description The file's text.
             * @example id,name,price,currency,stock
             *     MUG,Mug,15.00,USD,10
             */
            csv: string;
            currency?: components["schemas"]["Currency"] | null;
            /** @description Also give existing options the file's stock. */
            setStock?: boolean | null;
        };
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
        /** @description A field that is left out keeps its value, and null resets it. New daily stock needs `quantity` and `timeZone`. */
        PutDaily: {
            closedDates?: string[] | null;
            cutoff?: components["schemas"]["TimeOfDay"] | null;
            /**
             * Format: int32
             * @description On which day they end: 1 is the day before the date.
             */
            cutoffDaysBefore?: number | null;
            /**
             * Format: int32
             * @description A date can be ordered from so many days before it.
             */
            daysAhead?: number | null;
            /** Format: int64 */
            quantity?: number;
            /** @example Europe/Berlin */
            timeZone?: string;
            /** @description The days that have stock. All seven for a new option. */
            weekdays?: components["schemas"]["Weekday"][] | null;
        };
        /** @description A field that is left out keeps its value, and null resets it. A new option needs `name`, `price` and some stock. */
        PutOption: {
            daily?: components["schemas"]["PutDaily"] | null;
            /**
             * Format: int64
             * @description Counts only when the option is created, or stops sharing and has had no stock of its own.
             */
            initialStock?: number | null;
            name?: string;
            /** @description True for a new option. */
            orderable?: boolean | null;
            /** Format: date-time */
            orderableFrom?: string | null;
            /** Format: date-time */
            orderableUntil?: string | null;
            price?: components["schemas"]["Amount"];
            stockOf?: components["schemas"]["OptionId"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
        };
        /**
         * Format: int64
         * @description A number of units on one line.
         */
        Quantity: number;
        /**
         * @description Why an order is REJECTED (the first four) or CANCELED (the last two).
         * @enum {string}
         */
        Reason: "OUT_OF_STOCK" | "UNKNOWN_OPTION" | "MIXED_CURRENCY" | "NOT_ON_SALE" | "REQUESTED" | "EXPIRED";
        RefusedStep: {
            /** @description `precondition_failed` if the option is no longer as expected. Otherwise as from a `PUT` or an adjustment. */
            code: string;
            /** @description For people. */
            detail: string;
            optionId: components["schemas"]["OptionId"];
        };
        Reservation: components["schemas"]["ReservationSummary"] & {
            movements: components["schemas"]["Movement"][];
            replies: components["schemas"]["GivenReply"][];
        };
        /**
         * Format: uuid
         * @description Names the stock that one order holds. All commands about it share this key.
         */
        ReservationId: string;
        ReservationLine: {
            /** Format: int64 */
            askedBack: number;
            /**
             * Format: date
             * @description For daily stock.
             */
            date?: string | null;
            /**
             * Format: int64
             * @description The part of `sold` that has left the shop.
             */
            fulfilled: number;
            /**
             * Format: int64
             * @description For an exchange, this includes the units that the replaced reservation still has.
             */
            held: number;
            optionId: components["schemas"]["OptionId"];
            quantity?: components["schemas"]["Quantity"] | null;
            /** Format: int64 */
            sold: number;
            stockOf?: components["schemas"]["OptionId"] | null;
            /** Format: int64 */
            taken: number;
            unitPrice?: components["schemas"]["Money"] | null;
        };
        /** @enum {string} */
        ReservationStatus: "AWAITING_ORDER" | "REJECTED" | "HELD" | "SOLD" | "RELEASED";
        ReservationSummary: {
            items: components["schemas"]["ReservationLine"][];
            orderId?: components["schemas"]["OrderId"] | null;
            reason?: components["schemas"]["Reason"] | null;
            replaces?: components["schemas"]["ReservationId"] | null;
            reservationId: components["schemas"]["ReservationId"];
            status: components["schemas"]["ReservationStatus"];
            /**
             * Format: date-time
             * @description When a command last changed it.
             */
            updatedAt: string;
        };
        /** @description One thing that can be bought, such as a shoe in one size. */
        StockOption: components["schemas"]["Offer"] & {
            /**
             * Format: int64
             * @description What can be had. That is no more than a shared stock has left, and nothing on a closed date.
             */
            available: number;
            /**
             * @description Only for an option whose `daily` is null: the dates that are closed for it alone. A `PUT` sets them as
             *     `daily.closedDates`.
             */
            closedDates?: string[];
            daily?: components["schemas"]["Daily"] | null;
            /**
             * Format: date
             * @description For daily stock, the date that the counts are of.
             */
            date?: string | null;
            /** @description Whether `weekdays` or `closedDates` rule that date out: its own, or its holder's. */
            dateClosed: boolean;
            /**
             * Format: int64
             * @description Reserved for orders that are not yet paid.
             */
            held: number;
            /**
             * Format: int64
             * @description What the stock that it shares has available. Null if it shares none.
             */
            holderAvailable?: number | null;
            name: string;
            /**
             * Format: int64
             * @description What a count of the shelf should find: available, held, and sold but not yet fulfilled. Null if it has no stock
             *     of its own.
             */
            onHand?: number | null;
            /** @description Whether its terms allow an order now. It may be sold out all the same. A holder that is priced at 0 is never on sale. */
            onSale: boolean;
            optionId: components["schemas"]["OptionId"];
            /**
             * Format: int64
             * @description What its own stock has left, which is what adjustments change. Null if it has no stock of its own.
             */
            ownAvailable?: number | null;
            price: components["schemas"]["Money"];
            /** @description The options that share its stock. */
            sharedWith: components["schemas"]["OptionId"][];
            /** Format: int64 */
            sold: number;
            stockOf?: components["schemas"]["OptionId"] | null;
            taxRate?: components["schemas"]["Percent"] | null;
            /**
             * Format: int64
             * @description Rises with each change to the counts, to the price or tax rate, or to when and whence it can be had.
             */
            version: number;
        };
        /**
         * @description Hours and minutes, on the 24-hour clock.
         * @example 18:00
         */
        TimeOfDay: string;
        /**
         * @description It is read in any letter case, also by its whole name.
         * @enum {string}
         */
        Weekday: "MON" | "TUE" | "WED" | "THU" | "FRI" | "SAT" | "SUN";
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
    take_import_batch: {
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
                "application/json": components["schemas"]["ImportBatch"];
            };
        };
        responses: {
            /** @description Which steps were not taken */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportedBatch"];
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
            /** @description `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "request_in_progress";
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
    plan_import: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PlanImport"];
            };
        };
        responses: {
            /** @description The steps to take, or the file's faults */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportPlan"];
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
    plan_import_of_file: {
        parameters: {
            query?: {
                /** @description Also give existing options the file's stock. */
                setStock?: boolean;
                /** @description Give the steps of the good rows, even if others are bad. */
                skipBadRows?: boolean;
                /** @description For prices in rows that name none. */
                currency?: string;
                /** @description Each line reads one of our columns from the file's column of another title, as in `price=Net price`. */
                columns?: string;
                /** @description The name of a workbook's sheet. */
                sheet?: string;
                /** @description Of a CSV file that is not UTF-8, such as `windows-1252`. */
                encoding?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description The steps to take, and the file's faults */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportPlan"];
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
    list_options: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
                /** @description Up to 20 words, each of which must be part of the name or the id, in any letter case. */
                q?: string;
                /** @description Up to 100 ids, separated by commas. Put a backslash before a comma or a backslash that is part of an id. */
                ids?: string;
                /** @description Whether an order for one unit would be approved now: the option is `onSale`, and has some `available`. */
                orderable?: boolean;
                /** @description The date that daily stock is shown and judged for. The default is today, in each option's time zone. */
                date?: string;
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
                    "application/json": components["schemas"]["Page_StockOption"];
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
    get_option: {
        parameters: {
            query?: {
                /** @description For daily stock. The default is today, in the option's time zone. */
                date?: string;
            };
            header?: never;
            path: {
                optionId: components["schemas"]["OptionId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The option */
            200: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StockOption"];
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
    put_option: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you have read. If the terms have changed since, the answer is 412. */
                "If-Match"?: string;
                /** @description With `*`, the answer is 412 if it exists already. */
                "If-None-Match"?: string;
            };
            path: {
                optionId: components["schemas"]["OptionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PutOption"];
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
                    "application/json": components["schemas"]["StockOption"];
                };
            };
            /** @description Created */
            201: {
                headers: {
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StockOption"];
                };
            };
            /** @description `stock_kind_changed`, `holder_not_usable`, `units_in_orders`, `no_own_stock` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "holder_not_usable" | "no_own_stock" | "stock_kind_changed" | "units_in_orders";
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
    adjust_stock: {
        parameters: {
            query?: never;
            header: {
                /** @description Names this intent, for this customer. Send the same key with every retry. */
                "Idempotency-Key": string;
            };
            path: {
                optionId: components["schemas"]["OptionId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AdjustStock"];
            };
        };
        responses: {
            /** @description The option after the adjustment */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StockOption"];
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
            /** @description `insufficient_stock`, `stock_changed`, `stock_too_large`, `no_own_stock`, `date_closed`, `request_in_progress` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "date_closed" | "insufficient_stock" | "no_own_stock" | "request_in_progress" | "stock_changed" | "stock_too_large";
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
    list_movements: {
        parameters: {
            query?: {
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                optionId: components["schemas"]["OptionId"];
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
                    "application/json": components["schemas"]["Page_Movement"];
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
    list_reservations: {
        parameters: {
            query?: {
                /** @description HELD is the default. SOLD lists those with units that have not left the shop. */
                state?: "HELD" | "SOLD";
                /** @description Only false, which is the default. The order service lists its own orders. */
                own?: boolean;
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
                    "application/json": components["schemas"]["Page_ReservationSummary"];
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
    get_reservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                reservationId: components["schemas"]["ReservationId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The reservation */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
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
    release_reservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                reservationId: components["schemas"]["ReservationId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The reservation, which holds nothing */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reservation"];
                };
            };
            /** @description `own_reservation`, `reservation_sold` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"] & {
                        /** @enum {string} */
                        code: "own_reservation" | "reservation_sold";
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
