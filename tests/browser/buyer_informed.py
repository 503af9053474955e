"""Buyers on their phones, who must always be told where they stand."""

import io
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import zxingcpp
from buyer import add, newest_order, orders_of, pay_with
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, Route, expect
from stage import (
    ORDER_URL,
    SANDBOX_URL,
    TOKENS,
    Json,
    add_option,
    api,
    button,
    card,
    fill,
    look,
    mishaps,
    pay,
    place,
    visit,
)

STAND_INS = {
    "https://js.stripe.com/dahlia/stripe.js": "stripe.js",
    "https://js.tosspayments.com/v2/standard": "toss.js",
}


def on_phone(shop: Page) -> Page:
    shop.set_viewport_size({"width": 375, "height": 667})
    return shop


def serve_stand_in(route: Route) -> None:
    script = Path(__file__).parent / "stand_ins" / STAND_INS[route.request.url]
    route.fulfill(body=script.read_text().replace("SANDBOX_URL", SANDBOX_URL), content_type="text/javascript")


def open_shop(browser: Browser, who: str, accounts: Json | None = None) -> Page:
    """Its keys look real, so each request for another site is answered here. `accounts` replace the real ones."""
    shop = on_phone(visit(browser, "/healthz"))
    shop.context.route(re.compile("^https:"), serve_stand_in)
    if accounts:
        shop.route("**/v1/payment-provider", lambda route: route.fulfill(json=accounts))
    shop.goto(f"{ORDER_URL}/shop/#token={TOKENS[who]}")
    return shop


def refresh(shop: Page) -> None:
    """Spares the wait for the page's next reading."""
    shop.evaluate("dispatchEvent(new Event('refresh'))")


def offer(shop: Page, name: str) -> Locator:
    return shop.get_by_role("article", name=name, exact=True)


def pay_button(order: Locator) -> Locator:
    return order.get_by_role("button", name=re.compile("^Pay "))


def refund(order: Json, quantity: int) -> None:
    items = [{"optionId": order["items"][0]["optionId"], "quantity": quantity}]
    api("POST", f"/v1/orders/{order['orderId']}/refunds", {"items": items, "reason": "Ill"})


def scene_from_the_basket_to_the_counter_and_back(browser: Browser) -> None:
    for name in ("Adult", "Bag", "Cap", "Flag", "Mug", "Pen", "Pin", "Scarf"):
        add_option(name.upper(), name)
    shop = open_shop(browser, "ann")
    order = newest_order(shop)
    offer(shop, "Adult").get_by_role("button").click(click_count=3)
    button(shop, "Place the order").click()
    expect(order).to_contain_text("3 × AdultReserved")
    expect(pay_button(order)).to_be_in_viewport(ratio=1)
    shop.reload()
    expect(pay_button(order)).to_be_in_viewport(ratio=1)
    add(shop, "Bag")
    pay_button(order).click()

    code = order.locator("figcaption")
    expect(code).to_be_in_viewport(ratio=1)
    paid = orders_of("ann")[0]
    expect(code).to_have_text(f"{paid['code'][:4]}-{paid['code'][4:]}")
    expect(code).to_have_css("font-size", "32px")
    expect(code).to_have_css("white-space", "nowrap")
    shop.emulate_media(color_scheme="dark")
    scanned = zxingcpp.read_barcodes(Image.open(io.BytesIO(shop.screenshot())))
    assert [each.text for each in scanned] == [paid["code"]]

    refund(paid, 1)
    refresh(shop)
    expect(order).to_contain_text("2 × AdultPartly taken back")
    expect(order).to_contain_text("no longer valid: 1 × Adult")
    look(shop, "shop-code")
    refund(paid, 2)
    refresh(shop)
    expect(order).to_contain_text(re.compile("3 × Adult(Refunded|Taken back)"))
    expect(order).not_to_contain_text("Thank you")
    expect(code).to_have_count(0)

    lines = [{"optionId": "CAP", "quantity": 1}, {"optionId": "FLAG", "quantity": 2}]
    pay(api("POST", "/v1/orders", {"items": lines}, "ann"))
    api("POST", "/v1/orders", {"items": lines}, "ann")
    api("POST", "/v1/bulk-actions", {"action": "CANCEL", "optionIds": ["FLAG"]})
    expect(order).to_contain_text("Called off by the shop, and not charged: 2 × Flag")
    expect(card(shop, "Your orders")).to_contain_text("called off, and no longer valid: 2 × Flag")
    look(shop, "shop-called-off")


def scene_no_error_is_hidden_and_none_stays(browser: Browser) -> None:
    policy = {"strategy": "ONCE_PER_USER", "discount": {"type": "PERCENT", "percent": 10}, "code": "TEN"}
    api("PUT", "/v1/coupon-policies/ten", policy)
    placed = place("bob", "MUG")
    shop = open_shop(browser, "bob")
    order = newest_order(shop)
    alert = order.get_by_role("alert")

    fill(order, {"Coupon code": "eleven"})
    pay_button(order).click()
    expect(alert).to_contain_text("We do not know that")
    shop.route("**/quote*", lambda route: route.abort())
    shop.reload()
    expect(order).to_contain_text("We cannot work out the amount right now")
    expect(alert).to_have_count(0)
    shop.unroute_all()
    refresh(shop)
    fill(order, {"Coupon code": "ten"})
    button(order, "Pay €10.00").click()
    expect(alert).to_contain_text("Nothing was charged yet")
    expect(button(order, "Pay €9.00")).to_be_visible()
    assert orders_of("bob")[0]["payment"] is None
    look(shop, "shop-code-applied")

    def let_another_tab_be_first(route: Route) -> None:
        pay(placed, "pm_card_authenticationRequired")
        route.fallback()

    shop.route("**/payments", let_another_tab_be_first, times=1)
    pay_button(order).click()
    shop.route("**/payment", lambda route: route.abort(), times=1)
    button(order, "Use another card").click()
    expect(alert).to_contain_text("We could not call this payment off")
    api("DELETE", f"/v1/orders/{placed['orderId']}/payment", who="bob")
    refresh(shop)
    expect(alert).to_contain_text("Nothing was charged. You can pay again")

    for choice, outcome in (("Back to the shop", "You can pay again"), ("Pay", "Paid€9.00")):
        fill(on_phone(shop), {"Test card": "iDEAL, at the bank's site"})
        pay_button(order).click()
        button(shop, choice).click()
        expect(order).to_contain_text(outcome)
        expect(order).to_be_in_viewport()
        assert shop.url.endswith("/shop/")


def scene_only_days_that_can_be_had_are_offered(browser: Browser) -> None:
    # It is about noon there, so the day does not change during the scene.
    hours = 12 - datetime.now(UTC).hour
    today = (datetime.now(UTC) + timedelta(hours=hours)).date()
    days = [str(today + timedelta(days=ahead)) for ahead in range(11)]
    daily = {"quantity": 5, "timeZone": f"Etc/GMT{-hours:+}", "daysAhead": 10, "closedDates": [days[1]]}
    add_option("OVEN", "Oven", 0, daily=daily)
    add_option("RYE", "Rye", stockOf="OVEN")
    place("dan", "RYE", 5, date=days[2])
    place("dan", "RYE", 2, date=days[3])
    shop = open_shop(browser, "cy")
    basket = card(shop, "Basket")
    add(shop, "Rye")
    expect(offer(shop, "Oven")).to_have_count(0)
    expect(basket.get_by_role("radio")).to_have_count(8)
    expect(basket.locator(f"[value='{days[1]}']")).to_have_count(0)
    expect(basket.get_by_role("radio", name="Sold out")).to_be_disabled()
    expect(basket.get_by_role("radio", name="3 left")).to_have_value(days[3])
    button(shop, "Place the order").click()
    expect(basket).to_contain_text("Choose a pickup day first")
    look(shop, "shop-days")
    button(basket, "Show later days").click()
    basket.locator(f"[value='{days[10]}']").check()
    expect(basket.get_by_role("alert")).to_have_count(0)

    def answer_before_inventory(route: Route) -> None:
        place("dan", "RYE", 5, date=days[10])
        route.fallback(headers={name: value for name, value in route.request.headers.items() if name != "prefer"})

    shop.route("**/v1/orders", answer_before_inventory, times=1)
    button(shop, "Place the order").click()
    expect(basket).to_contain_text("not enough left of: Rye")
    basket.get_by_role("radio", name="3 left").check()
    button(shop, "Place the order").click()
    expect(basket).to_contain_text("It is empty")
    assert [order["date"] for order in orders_of("cy")] == [days[3], days[10]]


def scene_a_drop_a_waiting_list_and_a_turn(browser: Browser) -> None:
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    add_option("BOOT", "Boot", initialStock=5, orderableFrom=tomorrow)
    add_option("DROP", "Drop")
    add_option("GIG", "Gig", initialStock=0)
    api("PUT", "/v1/sales/drop", {"optionIds": ["DROP"], "maxAdmitted": 1, "opensAt": tomorrow})
    terms = {"maxAdmitted": 1, "maxPerCustomer": 3, "turnSeconds": 900, "absenceSeconds": 900}
    api("PUT", "/v1/sales/gig", {"optionIds": ["GIG"], **terms})
    shop = open_shop(browser, "eve")
    gig = card(shop, "Queue of gig")
    expect(offer(shop, "Drop")).to_contain_text(re.compile("Opens .* You can queue now"))
    expect(offer(shop, "Boot")).to_contain_text("Opens ")
    expect(offer(shop, "Boot").get_by_role("button")).to_have_count(0)
    expect(offer(shop, "Gig")).to_contain_text("waiting list")

    offer(shop, "Gig").get_by_role("button").click(click_count=3)
    button(shop, "Join the queue").click()
    button(gig, "Join the waiting list").click()
    expect(gig).to_contain_text("You are on the waiting list")
    look(shop, "shop-waiting-list")
    api("POST", "/v1/options/GIG/adjustments", {"delta": 2, "reason": "More seats"})
    expect(gig).to_contain_text("only 2 of the 3 that you asked for. Left out: 1 × Gig")
    look(shop, "shop-shortfall")
    turn = api("GET", "/v1/sales/gig/queue", who="eve")
    assert [turn[lines][0]["quantity"] for lines in ("items", "askedFor")] == [2, 3]

    button(gig, "Leave the queue").click()
    api("PUT", "/v1/sales/gig", {"turnSeconds": 1})
    button(shop, "Join the queue").click()
    expect(gig).to_contain_text("Your turn ran out")
    expect(card(shop, "Basket")).to_contain_text("Gig−3+")
    api("PUT", "/v1/sales/gig", {"turnSeconds": 900})
    button(gig, "Join again").click()
    button(gig, "Order now").click()
    expect(newest_order(shop)).to_contain_text("2 × GigReserved")
    expect(card(shop, "Basket")).to_contain_text("Gig−1+")


def scene_an_order_that_ends_badly_says_how(browser: Browser) -> None:
    api("PUT", "/v1/sales/rye", {"optionIds": ["RYE"], "queue": False, "holdSeconds": 1, "maxPerCustomer": 2})
    date = str((datetime.fromisoformat(api("GET", "/v1/options/RYE")["date"]) + timedelta(days=4)).date())
    place("bob", "RYE", 2, date=date)
    shop = open_shop(browser, "bob")
    order, basket = newest_order(shop), card(shop, "Basket")
    for _ in range(2):
        button(order, "Put it back in the basket").click()
    expect(basket).to_contain_text("Rye−2+")
    expect(basket.get_by_role("radio", checked=True)).to_have_value(date)
    add(shop, "Rye")
    expect(basket).to_contain_text("Its sale allows 2 in all for each customer")

    def is_told(words: str) -> None:
        refresh(shop)
        expect(order).to_contain_text(words)

    closed = (datetime.now(UTC) - timedelta(minutes=1)).isoformat()
    for change, words in (({"paused": True}, "Its sale is paused"), ({"closesAt": closed}, "Its sale has closed")):
        api("PUT", "/v1/sales/rye", dict(change))
        refresh(shop)
        expect(basket).to_contain_text(words)

    add_option("HAT", "Hat", 1500)
    path = f"/v1/orders/{place('bob', 'PIN')['orderId']}"
    api("POST", f"{path}/confirm", {"method": "cash"})
    pin, hat = ([{"optionId": option_id, "quantity": 1}] for option_id in ("PIN", "HAT"))
    exchange = api("POST", f"{path}/exchanges", {"return": pin, "items": hat})
    is_told("Pay the difference")
    api("POST", f"/v1/orders/{exchange['orderId']}/cancel")
    is_told("This exchange did not take place")

    placed = place("bob", "PEN")
    path = f"/v1/orders/{placed['orderId']}"
    api("POST", f"{path}/confirm", {"method": "cash"})
    api("POST", f"{path}/cancel")
    (owed,) = api("GET", f"/v1/refunds?orderId={placed['orderId']}")["items"]
    api("POST", f"/v1/refunds/{owed['refundId']}/result", {"status": "SETTLED_ELSEWHERE", "note": "Waived"})
    is_told("has closed its refund")

    path = f"/v1/orders/{place('bob', 'PEN')['orderId']}"
    paying = api("POST", f"{path}/payments", {"provider": "external", "method": "wallet"})
    payment = f"/v1/payments/{paying['payment']['paymentId']}"
    api("POST", f"{payment}/result", {"status": "SUCCEEDED"})
    api("POST", f"{payment}/disputes", {"reference": "D-1", "status": "OPEN"})
    is_told("Disputed")
    api("POST", f"{path}/cancel")
    is_told("cancelled it. Your bank has taken money")


def scene_won_are_paid_through_toss(browser: Browser) -> None:
    api("PUT", "/v1/options/BUN", {"name": "소금빵", "price": {"amount": 3500, "currency": "KRW"}, "initialStock": 9})
    place("앤", "BUN")
    shop = open_shop(browser, "앤")
    order = newest_order(shop)
    pay_with(order, "Toss: a card that is declined")
    expect(order).to_contain_text("Your card was declined")
    pay_with(order, "Toss: a card that works")
    expect(order).to_contain_text("Paid₩3,500")
    assert orders_of("앤")[0]["payment"]["provider"] == "toss"


def scene_real_keys_bring_the_providers_own_forms(browser: Browser) -> None:
    """The page is told that its providers are real. Their scripts are ours, so no request leaves the machine."""
    accounts = {**api("GET", "/v1/payment-provider"), "sandbox": False}
    for earlier in orders_of("dan"):
        api("POST", f"/v1/orders/{earlier['orderId']}/cancel")
    place("dan", "MUG")
    shop = open_shop(browser, "dan", accounts)
    order = newest_order(shop)
    expect(order.get_by_label("Card number")).to_be_visible()
    expect(shop.locator("body")).not_to_contain_text("move no money")
    pay_button(order).click()
    expect(order).to_contain_text("Your card number is incomplete.")
    fill(order, {"Card number": "pm_card_authenticationRequired", "Coupon code": "ten"})
    button(order, "Apply").click()
    button(order, "Pay €9.00").click()
    expect(order).to_contain_text("Paid€9.00")
    first, *_, last = shop.evaluate("given")
    wanted = {"key": "pk_test_1", "mode": "payment", "amount": 1000, "currency": "eur"}
    assert first == {**wanted, "allowedPaymentMethodTypes": ["card", "ideal"]} and last["amount"] == 900

    place("dan", "BUN")
    refresh(shop)
    for buyer, outcome in (("closes", "You closed the"), ("fails", "did not go through"), ("agrees", "Paid₩3,500")):
        shop.evaluate("buyer => { window.buyer = buyer }", buyer)
        pay_button(order).click()
        expect(order).to_contain_text(outcome)
    accounts["toss"] = {"clientKey": "test_gck_1"}
    place("dan", "BUN", 2)
    shop.reload()
    pay_button(order).click()
    expect(order).to_contain_text("Paid₩7,000")

    policy = shop.request.get(f"{ORDER_URL}/console/").headers["content-security-policy"]
    assert "require-trusted-types-for" in policy and "http" not in policy
    mishaps[:] = [mishap for mishap in mishaps if mishap not in STAND_INS]
