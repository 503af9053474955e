package example;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import ordersaga.ApiClient;
import ordersaga.ApiException;
import ordersaga.api.OrdersApi;
import ordersaga.api.PaymentsApi;
import ordersaga.model.Order;
import ordersaga.model.OrderStatus;
import ordersaga.model.Pay;
import ordersaga.model.PlaceLine;
import ordersaga.model.PlaceOrder;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.util.UriUtils;

/** Places, pays and cancels orders. Either request can be sent again, and then does nothing twice. */
@RestController
class Purchases {
    /** The checkout's id names this one attempt to buy. Your page makes it up. */
    record Checkout(UUID checkoutId, String customerId, String optionId, long quantity, String paymentMethod) {}

    record Outcome(UUID orderId, String status) {
        Outcome(Order order) {
            this(order.getOrderId(), order.getStatus().getValue());
        }
    }

    private final OrdersApi orders;
    private final PaymentsApi payments;
    private final Calls calls;

    Purchases(ApiClient client, Calls calls) {
        this.orders = new OrdersApi(client);
        this.payments = new PaymentsApi(client);
        this.calls = calls;
    }

    @PostMapping("/purchases")
    Outcome buy(@RequestBody Checkout checkout) throws ApiException, InterruptedException {
        if (checkout.checkoutId() == null || checkout.customerId() == null) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "Send a checkoutId and a customerId.");
        }
        // Java would garble a header that is not ASCII, and so act for another customer.
        var customer = "%\"" + UriUtils.encode(checkout.customerId(), StandardCharsets.UTF_8) + "\"";
        var line = new PlaceLine().optionId(checkout.optionId()).quantity(checkout.quantity());
        var basket = new PlaceOrder().addItemsItem(line);
        var order = calls.send(() -> orders.placeOrder("order-" + checkout.checkoutId(), basket, "wait=30", customer));
        if (order.getStatus() != OrderStatus.APPROVED) {
            return new Outcome(order);
        }
        var card = new Pay().paymentMethod(checkout.paymentMethod());
        var key = "pay-" + checkout.checkoutId();
        return new Outcome(calls.send(() -> payments.payOrder(order.getOrderId(), key, card, customer)));
    }

    /** It acts for the shop and not for the customer, who may not cancel a paid order. */
    @PostMapping("/purchases/{orderId}/cancel")
    Outcome cancel(@PathVariable UUID orderId) throws ApiException, InterruptedException {
        return new Outcome(calls.send(() -> orders.cancelOrder(orderId, null, null)));
    }

    @ExceptionHandler
    ProblemDetail refused(ApiException error) {
        var problem = calls.problemOf(error);
        if (problem.isEmpty()) {
            return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_GATEWAY, "The result is unknown. Send it again.");
        }
        var answer = ProblemDetail.forStatus(error.getCode());
        answer.setDetail(problem.get().getDetail());
        answer.setProperty("code", problem.get().getCode());
        return answer;
    }
}
