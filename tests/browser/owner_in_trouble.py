"""The console while things go wrong under the owner's hands."""

import re

from playwright.sync_api import Browser, Page, Route, expect
from stage import (
    Json,
    add_option,
    answer,
    answers_lost,
    api,
    button,
    card,
    fill,
    hung,
    look,
    pay,
    place,
    preview,
    row,
    tab,
    visit,
)

SALE = {"optionIds": ["TICKET"], "maxAdmitted": 1, "turnSeconds": 900, "absenceSeconds": 900}


def open_order(console: Page, order: Json) -> None:
    console.evaluate("id => location.hash = `#order?id=${id}`", order["orderId"])
    expect(console.get_by_role("heading", level=1)).to_contain_text(order["code"][4:])


def scene_pausing_while_the_page_changes(browser: Browser) -> None:
    add_option("TICKET", "Ticket")
    api("PUT", "/v1/sales/drop", SALE)
    console = visit(browser, "/console/", "owner")
    tab(console, "Sales")
    sale = row(console, "drop")
    toggle = sale.get_by_role("button", name=re.compile("Pause|Resume"))

    toggle.hover()
    console.mouse.down()
    api("POST", "/v1/sales/drop/queue", {"optionId": "TICKET"}, "ann")
    expect(sale.locator('[data-title="Let in"]')).to_have_text("1")
    console.mouse.up()
    expect(toggle).to_have_text("Resume")
    api("POST", "/v1/sales/drop/queue", {"optionId": "TICKET"}, "bob")
    expect(sale.locator("[data-title=Waiting]")).to_have_text("1")
    expect(toggle).to_be_focused()
    console.keyboard.press("Enter")
    expect(toggle).to_have_text("Pause")

    # The two halves of a double click, with time between them for the button to turn.
    saved: list[bool] = []
    console.on(
        "request",
        lambda sent: saved.append('"paused":true' in (sent.post_data or "")) if sent.method == "PUT" else None,
    )
    toggle.click()
    expect(toggle).to_have_text("Resume")
    console.mouse.down(click_count=2)
    console.mouse.up(click_count=2)

    # Another admin resumes while this one's finger is on Resume.
    console.mouse.down()
    api("PUT", "/v1/sales/drop", {"paused": False})
    expect(toggle).to_have_text("Pause")
    with console.expect_response(lambda got: got.request.method == "PUT"):
        console.mouse.up()
    assert saved == [True, False], saved


def scene_two_admins_edit_one_sale(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    tab(console, "Sales")
    button(console, "Edit").click()
    fill(console, {"Units for each customer": "4"})
    api("PUT", "/v1/sales/drop", {**SALE, "maxAdmitted": 7, "paused": True})
    answer(console, "Save")
    sale = api("GET", "/v1/sales/drop")
    assert (sale["maxAdmitted"], sale["paused"], sale["maxPerCustomer"]) == (7, True, 4), sale

    button(console, "Edit").click()
    fill(console, {"Buyers let in at once": "8"})
    api("PUT", "/v1/sales/drop", {"maxAdmitted": 9, "paused": False})
    answer(console, "Save", refusal="Someone else has changed “Buyers let in at once”")
    answer(console, "Back")
    for has_queue in (False, True):
        button(console, "Edit").click()
        answer(console, "Save", {"Buyers wait in a queue": has_queue})
    sale = api("GET", "/v1/sales/drop")
    assert (sale["maxAdmitted"], sale["turnSeconds"], sale["queue"]) == (9, 900, True), sale


def scene_a_cancel_says_what_it_does(browser: Browser) -> None:
    add_option("MUG", "Mug")
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")
    other, order = place("bob", "MUG"), place("ann", "MUG", 2)
    open_order(console, other)
    open_order(console, order)
    button(console, "Cancel order").click()
    expect(dialog).to_contain_text(f"{order['code'][4:]}?ann: 2 × Mug (MUG).It is not paid (€20.00)")
    console.go_back()
    expect(dialog).to_have_count(0)

    console.go_forward()
    expect(card(console, "Details")).to_contain_text("ann")
    button(console, "Cancel order").click()
    pay(order)
    answer(console, "Cancel it", refusal="The order has changed meanwhile")
    assert api("GET", f"/v1/orders/{order['orderId']}")["status"] == "PAID"
    look(console, "cancel-changed")
    answer(console, "Cancel and refund €20.00")

    open_order(console, other)
    button(console, "Mark as paid").click()
    fee = {"kind": "FEE", "label": "Fee", "amount": {"amount": 250, "currency": "EUR"}}
    api("PUT", f"/v1/orders/{other['orderId']}/charges", {"charges": [fee]})
    answer(console, "Mark as paid", {"Paid by": "Cash"}, refusal="The amount has changed")
    expect(dialog).to_contain_text("€12.50")
    assert api("GET", f"/v1/orders/{other['orderId']}")["status"] == "APPROVED"
    answer(console, "Mark as paid")
    expect(card(console, "Payments")).to_contain_text("Cash · By hand€12.50")


def scene_two_admins_refund_one_order(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    add_option("LAMP", "Lamp", 4000)
    order = pay(place("dan", "LAMP"))
    path = f"/v1/orders/{order['orderId']}"
    open_order(console, order)
    button(console, "Refund").click()
    preview(console, {"Amount": "15", "Reason": "A scratch"}, "Refund €15.00 to dan?")
    api("POST", f"{path}/refunds", {"amount": {"amount": 1500, "currency": "EUR"}, "reason": "A scratch"})
    answer(console, "Refund €15.00", refusal="Someone has refunded")
    answer(console, "Back")

    # A change that has nothing to do with the money is not in the way.
    expect(card(console, "Refunds")).to_contain_text("€15.00")
    button(console, "Refund").click()
    api("PATCH", path, {"metadata": {"note": "Has called"}})
    preview(console, {"Amount": "5", "Reason": "Late"}, "Refund €5.00 to dan?")
    with answers_lost(console, "POST", "/refunds$"):
        answer(console, "Refund €5.00", refusal="safe to try again")
    answer(console, "Refund €5.00")
    assert len(api("GET", f"/v1/refunds?orderId={order['orderId']}")["items"]) == 2


def scene_an_order_that_has_left_in_part_and_is_exchanged(browser: Browser) -> None:
    add_option("CUP", "Cup", 1500)
    add_option("JUG", "Jug", 2000)
    first = pay(place("dan", "CUP", 3))
    cup, jug = ([{"optionId": option_id, "quantity": 1}] for option_id in ("CUP", "JUG"))
    api("POST", f"/v1/orders/{first['orderId']}/fulfil", {"items": cup})
    api("POST", f"/v1/orders/{first['orderId']}/exchanges", {"return": cup, "items": jug})
    expect(card(visit(browser, "/shop/", "dan"), "Your orders")).to_contain_text("returned items-€15.00To pay€5.00")

    console = visit(browser, "/console/", "owner")
    open_order(console, first)
    card(console, "Details").get_by_role("link", name="1 × Jug (JUG)").click()
    expect(card(console, "Goods")).to_contain_text("Goods€20.00Paid by the returned items-€15.00To pay€5.00")
    button(console, "Mark as paid").click()
    answer(console, "Mark as paid", {"Paid by": "Cash"})
    button(console, "Refund").click()
    preview(console, {"Units of Jug (JUG)": "1", "Reason": "Leaks"}, "You pay €5.00 of it back by hand")
    answer(console, "Refund €20.00")

    console.get_by_role("link", name="The earlier order").click()
    expect(card(console, "Goods")).to_contain_text("1 handed over · 1 returned · 1 to hand over")
    look(console, "order-exchanged")
    button(console, "Cancel order").click()
    answer(console, "Cancel and refund €30.00")
    # The cup that he has at home does not go on sale.
    tab(console, "Stock")
    expect(row(console, "CUP")).to_contain_text("999")


def scene_lost_answers_and_late_refusals(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    tab(console, "Stock")
    button(console, "New option").click()
    with answers_lost(console, "PUT", "/v1/options/CAP"):
        answer(
            console,
            "Create",
            {"Id": "CAP", "Name": "Cap", "Price": "5", "Units in stock": "1"},
            refusal="safe to try again",
        )
    answer(console, "Create")
    button(row(console, "CAP"), "Adjust").click()
    with answers_lost(console, "POST", "/adjustments"):
        answer(console, "Adjust", {"Units": "10", "Reason": "Delivery"}, refusal="safe to try again")
    answer(console, "Adjust")
    assert api("GET", "/v1/options/CAP")["available"] == 11

    held: list[Route] = []
    console.route("**/adjustments", lambda route: held.append(route))
    button(row(console, "CAP"), "Adjust").click()
    fill(console, {"What to do": "Take units away", "Units": "99", "Reason": "Too many"})
    with console.expect_request("**/adjustments"):
        button(console.get_by_role("dialog"), "Adjust").click()
    console.keyboard.press("Escape")
    expect(console.get_by_role("dialog")).to_have_count(0)
    held[0].continue_()
    expect(console.get_by_role("status")).to_contain_text("Adjust Cap: That is more than the 11 available.")

    button(row(console, "CAP"), "Edit").click()
    expect(console.get_by_role("dialog")).to_be_visible()
    console.route("**/v1/**", lambda route: route.continue_(headers={"Authorization": "Bearer expired"}))
    expect(console.get_by_role("alert")).to_contain_text("Sign in again")
    expect(console.locator("dialog")).to_have_count(0)


def scene_old_figures_look_old(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    stock = card(console, "Stock with the most units held")
    expect(card(console, "Dead letters").locator(".figure")).to_have_text("0")
    expect(stock).to_contain_text("Ticket")
    with hung("inventory"):
        expect(card(console, "Inventory service")).to_contain_text("No answer")
        expect(card(console, "Dead letters")).to_contain_text("Unknown")
        expect(stock).to_contain_text("As of")
        look(console, "live-inventory-hung")
        tab(console, "Sales")
        button(row(console, "drop"), "Pause").click()
        expect(row(console, "drop")).to_contain_text("Paused")
        tab(console, "Dead letters")
        expect(card(console, "Inventory service")).to_contain_text("Not available")
        tab(console, "Live")
        expect(card(console, "Open sales")).to_contain_text("Paused")

    with hung("order"):
        expect(card(console, "Order service")).to_contain_text("No answer")
        expect(card(console, "Open sales")).to_contain_text("As of")
    expect(card(console, "Order service").locator(".figure")).to_have_text("OK")
    expect(console.locator(".old")).to_have_count(0)

    console.context.set_offline(True)
    expect(card(console, "Open sales")).to_contain_text("The order service does not answer")
    expect(card(console, "Order service")).to_contain_text("No answer")
