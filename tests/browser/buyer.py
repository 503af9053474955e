"""Buyers in the sample shop, with clumsy fingers and a bad network."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import Browser, Locator, Page, expect
from stage import NASTY, TOKENS, Json, add_option, answers_lost, api, button, card, fill, hung, look, place, visit


def add(shop: Page, name: str) -> None:
    shop.get_by_role("article", name=name, exact=True).get_by_role("button").click()


def pick_day(shop: Page, date: str) -> None:
    card(shop, "Basket").locator(f"[value='{date}']").check()


def newest_order(shop: Page) -> Locator:
    return card(shop, "Your orders").get_by_role("article").first


def orders_of(who: str) -> list[Json]:
    orders: list[Json] = api("GET", "/v1/orders", who=who)["items"]
    return orders


def pay_with(order: Locator, test_card: str) -> None:
    fill(order, {"Test card": test_card})
    order.get_by_role("button", name=re.compile("^Pay ")).dblclick()


def scene_one_intent_has_one_key(browser: Browser) -> None:
    add_option("MUG", NASTY, 125_000)
    add_option("RYE", "Rye bread", 650, daily={"quantity": 2, "timeZone": "Europe/Berlin", "daysAhead": 7})
    policy = {"strategy": "ONCE_PER_USER", "discount": {"type": "PERCENT", "percent": 10}, "code": "TEN"}
    api("PUT", "/v1/coupon-policies/ten", policy)
    shop = visit(browser, "/shop/", "ann")
    order = newest_order(shop)

    add(shop, NASTY)
    add(shop, "Rye bread")
    pickup = str((datetime.now(ZoneInfo("Europe/Berlin")) + timedelta(days=2)).date())
    pick_day(shop, pickup)
    button(shop, "One more of Rye bread").click(click_count=2)
    expect(card(shop, "Basket")).to_contain_text("€1,269.50")
    look(shop, "shop-basket")
    button(shop, "Place the order").dblclick()
    expect(order).to_contain_text("not enough left of: Rye bread")
    assert len(orders_of("ann")) == 1

    expect(card(shop, "Basket")).to_contain_text("not enough left of: Rye bread")
    button(shop, "One less of Rye bread").click(click_count=2)
    with answers_lost(shop, "POST", "/v1/orders$"):
        button(shop, "Place the order").click()
        expect(card(shop, "Basket")).to_contain_text("We keep trying")
    shop.reload()
    expect(card(shop, "Basket")).to_contain_text("It is empty")
    expect(order).to_contain_text(re.compile(r"Pay within \d+ min \d+ s"))
    heights = """time => ["1 s", "15 min 0 s", "14 min 59 s", time.textContent].map(text => {
        time.firstChild.data = text;
        return time.parentElement.offsetHeight })"""
    assert len(set(order.locator("p .number").evaluate(heights))) == 1, "the time moves Pay as it ticks"
    assert [each["date"] for each in orders_of("ann")] == [pickup, pickup]

    fill(order, {"Coupon code": "ten"})
    button(order, "Apply").click()
    expect(order).to_contain_text("To pay€1,130.85")
    shop.reload()
    expect(order).to_contain_text("To pay€1,130.85")
    pay_with(order, "A card that is declined")
    expect(order).to_contain_text("Your card was declined. Nothing was charged.")
    shop.reload()
    expect(order).to_contain_text("Your card was declined. Nothing was charged.")
    expect(order).to_contain_text("To pay€1,130.85")
    look(shop, "shop-declined")
    with answers_lost(shop, "POST", "/payments$"):
        pay_with(order, "A card that works")
        expect(order).to_contain_text("Paid€1,130.85")
    payments = api("GET", f"/v1/payments?orderId={orders_of('ann')[0]['orderId']}")["items"]
    assert [payment["status"] for payment in payments] == ["FAILED", "SUCCEEDED"], payments


def scene_a_lost_decline_and_the_banks_prompt(browser: Browser) -> None:
    shop = visit(browser, "/shop/", "bob")
    order = newest_order(shop)
    add(shop, "Rye bread")
    card(shop, "Basket").get_by_role("radio").last.check()
    button(shop, "Place the order").click()
    with shop.expect_response(lambda got: got.status == 202):
        pay_with(order, "Declined, and the answer is lost")
    expect(order).to_contain_text("We are finding out whether your card was charged")
    api("POST", f"/v1/payments/{orders_of('bob')[0]['payment']['paymentId']}/look-up")
    expect(order).to_contain_text("Nothing was charged. You can pay again")

    asking = "A card whose bank asks (3-D Secure)"
    pay_with(order, asking)
    button(order, "Use another card").click()
    for choice, outcome in (("Refuse it", "Your bank did not confirm"), ("Confirm the payment", "Paid€6.50")):
        pay_with(order, asking)
        with shop.context.expect_page() as opened:
            order.get_by_role("link", name="Confirm with your bank").click()
        expect(button(opened.value, choice)).to_be_visible()
        look(opened.value, "bank")
        button(opened.value, choice).click()
        expect(opened.value.locator("main")).to_contain_text("go back to the shop")
        opened.value.close()
        expect(order).to_contain_text(outcome)
    api("POST", f"/v1/orders/{orders_of('bob')[0]['orderId']}/cancel")
    expect(order).to_contain_text("cancelled it, and paid you back")
    assert not re.search("[A-Z]{4,}_|CANCELED|REQUESTED", order.inner_text())


def scene_a_place_outlasts_a_reload_and_a_cut(browser: Browser) -> None:
    terms = {"maxAdmitted": 1, "turnSeconds": 900, "absenceSeconds": 900, "paused": True}
    for name in ("Gig", "Play"):
        add_option(name.upper(), name)
        api(
            "PUT",
            f"/v1/sales/{name}",
            {"optionIds": [name.upper()], "accessCodes": ["FAN"] if name == "Gig" else [], **terms},
        )
    shop = visit(browser, "/shop/", "cy")
    gig, play = card(shop, "Queue of Gig"), card(shop, "Queue of Play")
    add(shop, "Gig")
    button(shop, "Join the queue").click()
    expect(card(shop, "Basket")).to_contain_text("This needs an access code")
    fill(shop, {"Access code": "fan"})
    button(shop, "Join the queue").click()
    expect(gig).to_contain_text("You are number 1. The sale is paused")
    api("POST", "/v1/sales/Gig/queue", {"optionId": "GIG", "accessCode": "FAN"}, "bob")
    add(shop, "Play")
    button(shop, "Join the queue").click()
    expect(play).to_contain_text("You are number 1.")
    shop.reload()
    expect(gig).to_contain_text("You are number 1.")
    expect(play).to_contain_text("You are number 1.")

    api("PUT", "/v1/sales/Gig", {"optionIds": ["GIG"], **terms, "paused": False})
    expect(gig).to_contain_text("It is your turn")
    look(shop, "shop-queue")
    shop.set_viewport_size({"width": 375, "height": 600})
    card(shop, "Your orders").scroll_into_view_if_needed()
    expect(button(gig, "Order now")).to_be_in_viewport(ratio=1)
    shop.context.set_offline(True)
    button(gig, "Order now").click()
    expect(gig).to_contain_text("your order cannot be placed twice")
    shop.context.set_offline(False)
    expect(newest_order(shop)).to_contain_text("1 × GigReserved")
    expect(gig).to_have_count(0)
    assert len(orders_of("cy")) == 1


def scene_a_code_is_set_while_the_buyer_waits(browser: Browser) -> None:
    api("PUT", "/v1/sales/Play", {"accessCodes": ["LATE"], "paused": False})
    play = card(visit(browser, "/shop/", "cy"), "Queue of Play")
    expect(play).to_contain_text("it now takes an access code")
    fill(play, {"Access code": "late"})
    button(play, "Use the code").click()
    expect(play).to_contain_text("It is your turn")


def scene_each_order_is_for_the_day_that_was_shown(browser: Browser) -> None:
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    sale_day, pickup = (str(today + timedelta(days=days)) for days in (3, 4))
    add_option("CAKE", "Cake", daily={"quantity": 5, "timeZone": "Europe/Berlin", "daysAhead": 7})
    api("PUT", "/v1/sales/cake", {"optionIds": ["CAKE"], "maxAdmitted": 1, "absenceSeconds": 900, "date": sale_day})
    shop = visit(browser, "/shop/", "eve")
    add(shop, "Cake")
    add(shop, "Rye bread")
    pick_day(shop, pickup)
    button(shop, "Join the queue").click()
    expect(card(shop, "Queue of cake")).to_contain_text(re.compile(r"1 × CakeFor \w+ \d+"))
    button(shop, "Order now").click()
    expect(newest_order(shop)).to_contain_text("1 × CakeReserved")
    button(shop, "Place the order").click()
    expect(newest_order(shop)).to_contain_text("1 × Rye breadReserved")
    add(shop, NASTY)
    button(shop, "Place the order").click()
    expect(newest_order(shop)).to_contain_text("Tee</b>Reserved")
    assert [order.get("date") for order in orders_of("eve")] == [None, pickup, sale_day]


def scene_standing_charges_and_tax(browser: Browser) -> None:
    add_option("TEA", "Tea", 2000, initialStock=5, taxRate=19)
    shipping = {"kind": "SHIPPING", "label": "Shipping", "amount": {"amount": 490, "currency": "EUR"}}
    for name, charge in (("post", shipping), ("service", {"kind": "FEE", "label": "Service", "percent": 10})):
        api("PUT", f"/v1/standing-charges/{name}", {**charge, "optionIds": ["TEA"]})
    place("eve", "TEA")
    shop = visit(browser, "/shop/", "eve")
    order = newest_order(shop)
    expect(order).to_contain_text("Goods€20.00Shipping€4.90Service (10%)€2.00To pay€26.90Includes €3.19 of tax")
    fill(order, {"Coupon code": "ten"})
    button(order, "Apply").click()
    bill = "Goods€20.00Coupon-€2.00Shipping€4.90Service (10%)€1.80{}€24.70Includes €2.87 of tax"
    expect(order).to_contain_text(bill.format("To pay"))
    look(shop, "shop-charges")
    pay_with(order, "A card that works")
    expect(order).to_contain_text(bill.format("Paid"))


def scene_inventory_hangs(browser: Browser) -> None:
    place("dan", "MUG")
    shop = visit(browser, "/shop/", "dan")
    add(shop, NASTY)
    with hung("inventory"):
        expect(shop.locator("main")).to_contain_text("We cannot show what is in stock")
        pay_with(newest_order(shop), "A card that works")
        expect(newest_order(shop)).to_contain_text("Paid€1,250.00")
        expect(newest_order(shop).get_by_role("button")).to_have_count(0)
        button(shop, "Place the order").click()
        expect(newest_order(shop)).to_contain_text("Not confirmed yet")
        expect(shop.locator("body")).not_to_contain_text("INVENTORY")
        look(shop, "shop-inventory-hung")
    expect(newest_order(shop)).to_contain_text("Reserved")


def scene_everything_can_be_reached(browser: Browser) -> None:
    for number in range(50):
        add_option(f"Z-{number:02}", f"Sock {number}")
    for _ in range(11):
        place("앤", "Z-49")
    shop = visit(browser, "/shop/", "앤")
    button(shop, "Show more orders").click()
    expect(card(shop, "Your orders").get_by_text("1 × Sock 49")).to_have_count(11)
    button(shop, "Show more goods").click()
    expect(shop.get_by_role("article", name="Sock 49", exact=True)).to_be_visible()


def scene_the_docs_example_pays_as_it_is(browser: Browser) -> None:
    order = place("dan", "Z-00")
    docs = visit(browser, "/docs")
    button(docs, "Authorize").click()
    docs.locator(".modal-ux input").fill(TOKENS["dan"])
    docs.locator(".modal-ux button.authorize").click()
    docs.locator(".modal-ux .btn-done").click()
    operation = docs.locator(".opblock", has_text="Pay for an APPROVED order")
    operation.get_by_text("Pay for an APPROVED order").click()
    button(operation, "Try it out").click()
    operation.get_by_placeholder("orderId").fill(order["orderId"])
    operation.get_by_placeholder("Idempotency-Key").fill("docs")
    button(operation, "Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"status": "PAID"')
