"""No money moves unseen, and nothing that needs the owner looks well."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

from playwright.sync_api import Browser, Locator, Page, expect
from stage import (
    Json,
    add_option,
    answer,
    answers_lost,
    api,
    button,
    card,
    fill,
    look,
    pay,
    place,
    preview,
    row,
    tab,
    visit,
)


def euros(cents: int) -> Json:
    return {"amount": cents, "currency": "EUR"}


def path_of(order: Json) -> str:
    return f"/v1/orders/{order['orderId']}"


def refunds_of(order: Json) -> list[tuple[int, str]]:
    refunds = api("GET", f"/v1/refunds?orderId={order['orderId']}")["items"]
    return [(refund["amount"]["amount"], refund["status"]) for refund in refunds]


def start_payment(order: Json) -> str:
    """By the shop's own provider. Gives the payment's path."""
    paying = api("POST", f"{path_of(order)}/payments", {"provider": "external", "method": "wallet"})
    return f"/v1/payments/{paying['payment']['paymentId']}"


def buy_externally(who: str, option_id: str, quantity: int) -> tuple[Json, str]:
    order = place(who, option_id, quantity)
    payment = start_payment(order)
    api("POST", f"{payment}/result", {"status": "SUCCEEDED"})
    return order, payment


def buy_with_cash(who: str, option_id: str, quantity: int = 1, **fields: object) -> Json:
    return api("POST", f"{path_of(place(who, option_id, quantity, **fields))}/confirm", {"method": "cash"})


def title(console: Page) -> Locator:
    return console.get_by_role("heading", level=1)


def open_order(console: Page, order: Json) -> None:
    console.evaluate("id => location.hash = `#order?id=${id}`", order["orderId"])
    expect(title(console)).to_contain_text(order["code"][4:])


def read_again(console: Page) -> None:
    """Spares the wait for the page's next reading."""
    console.evaluate("dispatchEvent(new Event('refresh'))")


@contextmanager
def endpoint_answering(status: list[int]) -> Iterator[str]:
    """Gives the URL of a server that answers with the list's last entry."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(status[-1])
            self.end_headers()

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def scene_marking_as_paid_a_refund_and_a_cancel_show_their_parts(browser: Browser) -> None:
    add_option("MUG", "Mug", 1190, initialStock=50, taxRate=19)
    order = place("ann", "MUG", 3)
    shipping = {"kind": "SHIPPING", "label": "Post", "amount": euros(500)}
    api("PUT", f"{path_of(order)}/charges", {"charges": [shipping]})
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")
    open_order(console, order)
    button(console, "Mark as paid").click()
    expect(dialog).to_contain_text("3 × Mug (MUG).Goods€35.70Shipping, tax and fees€5.00To pay€40.70Includes €5.70")
    look(console, "confirm-form")
    answer(console, "Mark as paid", {"Paid by": "Cash"})

    button(console, "Refund").click()
    asked: dict[str, str | bool] = {"Units of Mug (MUG)": "1", "Shipping": True, "Reason": "Chipped"}
    preview(console, asked, "Mug (MUG)€11.90Shipping€5.00Refund€16.90Includes €1.90 of taxYou pay it back by hand")
    assert refunds_of(order) == []
    answer(console, "Refund €16.90")
    expect(card(console, "Goods")).to_contain_text("Refunds not yet paid€16.90")
    button(card(console, "Refunds"), "Mark as paid").click()
    expect(dialog).to_contain_text("To ann: ChippedMug (MUG)€11.90Shipping€5.00Refund€16.90")
    answer(console, "Mark as paid")
    expect(title(console)).to_contain_text("Partly refunded")

    button(console, "Cancel order").click()
    expect(dialog).to_contain_text("ann: 2 × Mug (MUG).Mug (MUG)€23.80Refund€23.80Includes €3.80 of tax")
    look(console, "cancel-preview")
    answer(console, "Cancel and refund €23.80", {"Note": "She has moved"})
    assert refunds_of(order) == [(1690, "SUCCEEDED"), (2380, "PENDING")]
    expect(title(console)).to_contain_text("Cancelled Refund owed")
    expect(card(console, "Details")).to_contain_text("Note on the cancelShe has moved")
    expect(card(console, "Timeline")).to_contain_text("Cancelledby owner · She has moved")
    tab(console, "Live")
    expect(card(console, "Needs you")).to_contain_text(re.compile(f"€23.80ann, order ....-{order['code'][4:]}"))


def scene_an_order_shows_what_the_shop_has_said_of_it(browser: Browser) -> None:
    order = pay(place("owner", "MUG", reference="ERP-17", override=True))
    api("PATCH", path_of(order), {"privateMetadata": {"risk": "low"}})
    api("POST", f"{path_of(order)}/fulfil", {"items": [{"optionId": "MUG", "quantity": 1}], "metadata": {"box": "7"}})
    console = visit(browser, "/console/", "owner")
    open_order(console, order)
    expect(card(console, "Details")).to_contain_text(re.compile("ReferenceERP-17.*By staff.*risklowOnly for staff"))
    expect(card(console, "Timeline")).to_contain_text("Handed overby owner · 1 × Mug (MUG) · box: 7")
    button(console, "Add a detail").click()
    answer(console, "Save", {"Name": "risk", "Text": "high", "Only for staff": True})
    saved = api("GET", path_of(order))
    assert (saved["privateMetadata"], saved.get("metadata") or {}) == ({"risk": "high"}, {}), saved


def scene_an_exchange_costs_what_was_shown(browser: Browser) -> None:
    add_option("JUG", "Jug", 2000)
    add_option("CUP", "Cup", 500)
    add_option("VASE", "Vase", 900, initialStock=0)
    first = pay(place("bob", "MUG", 3))
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")

    def ask_for(new_item: str, shown: str, more: dict[str, str | bool] | None = None) -> None:
        open_order(console, first)
        button(console, "Exchange").click()
        preview(console, {"Units of Mug (MUG)": "1", new_item: True, **(more or {})}, shown)

    open_order(console, first)
    button(console, "Exchange").click()
    answer(console, "Preview", {"Jug (JUG)": True}, refusal="Give the units that come back")
    look(console, "exchange-form")
    answer(console, "Back")

    ask_for("Vase (VASE)", "To pay€0.00No money moves", {"The difference": "None, whatever the prices are"})
    answer(console, "Exchange", refusal="Out of stock: Vase (VASE). The buyer keeps the old units")
    answer(console, "Close")

    ask_for("Cup (CUP)", "New items€5.00Paid for the returned items-€11.90To refund€6.90Stripe pays it back")
    with answers_lost(console, "POST", "/exchanges$"):
        answer(console, "Exchange and refund €6.90", refusal="safe to try again")
    answer(console, "Exchange and refund €6.90")
    expect(card(console, "Goods")).to_contain_text("Cup (CUP)")
    assert [amount for amount, _ in refunds_of(first)] == [690]

    ask_for("Jug (JUG)", "New items€20.00Paid for the returned items-€11.90To pay€8.10")
    look(console, "exchange-preview")
    api("PUT", "/v1/options/JUG", {"price": euros(2500)})
    answer(console, "Exchange, with €8.10 to pay")
    expect(title(console)).to_contain_text("Awaiting payment")
    expect(card(console, "Goods")).to_contain_text("To pay€8.10")

    console.get_by_role("link", name="The earlier order").click()
    expect(console.locator("main")).to_contain_text("An exchange is open")
    expect(button(console, "Refund").or_(button(console, "Exchange"))).to_have_count(0)
    look(console, "order-exchanging")
    button(console, "Cancel order").click()
    expect(dialog).to_contain_text(re.compile("Refund€23.80.*Its unpaid exchange.*stays as it is"))
    answer(console, "Back")


def scene_an_exchange_for_another_day(browser: Browser) -> None:
    add_option("RYE", "Rye", 650, daily={"quantity": 5, "timeZone": "UTC", "daysAhead": 7})
    ordered, wanted = (str(datetime.now(UTC).date() + timedelta(days=days)) for days in (2, 3))
    order = buy_with_cash("cy", "RYE", 2, date=ordered)
    console = visit(browser, "/console/", "owner")
    open_order(console, order)
    button(console, "Exchange").click()
    same: dict[str, str | bool] = {"Units of Rye (RYE)": "2", "The same items, for another day": True}
    answer(console, "Preview", same, refusal="choose another day")
    preview(console, {"For the day": wanted}, "No money moves")
    answer(console, "Exchange")
    (new_id,) = api("GET", path_of(order))["exchanges"]
    new = api("GET", f"/v1/orders/{new_id}")
    assert (new["status"], new["date"]) == ("PAID", wanted), new
    expect(title(console)).to_contain_text(new["code"][4:])


def scene_a_disputed_order_promises_nothing(browser: Browser) -> None:
    order, payment = buy_externally("dan", "CUP", 4)
    cup, mug = ([{"optionId": option_id, "quantity": 1}] for option_id in ("CUP", "MUG"))
    api("POST", f"{path_of(order)}/exchanges", {"return": cup, "items": mug, "difference": euros(0)})
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")
    open_order(console, order)
    button(console, "Refund").click()
    preview(console, {"Amount": "1", "Reason": "Late"}, "Your backend pays it back")
    api("POST", f"{payment}/disputes", {"reference": "D-1", "status": "OPEN", "amount": euros(1200)})
    answer(console, "Refund €1.00", refusal="Its payment is disputed by now")
    answer(console, "Back")

    expect(title(console).locator(".badge")).to_have_text("Disputed")
    expect(console.locator("main")).to_contain_text("The buyer's bank has taken €12.00 back. Answer D-1")
    expect(card(console, "Timeline")).to_contain_text("opened case D-1Disputed by the buyer: €12.00")
    expect(console.locator("main .badge.good").or_(button(console, "Exchange"))).to_have_count(0)
    look(console, "order-disputed")
    button(console, "Refund").click()
    preview(console, {"Amount": "1", "Reason": "Late"}, "€1.00 cannot be paid now")
    expect(button(dialog, "Record it, unpaid")).to_be_visible()
    answer(console, "Back")

    tab(console, "Orders")
    fill(console, {"Status": "Disputed"})
    button(console, "Find").click()
    expect(console.locator("tbody .badge")).to_have_text(["Disputed", "Disputed"])
    look(console, "orders-disputed")

    open_order(console, order)
    button(console, "Cancel order").click()
    look(console, "cancel-disputed")
    answer(console, "Cancel, and pay nothing now")
    expect(card(console, "Refunds")).to_contain_text("€15.00FailedStopped by a dispute")
    expect(button(console, "Try again")).to_have_count(0)
    button(console, "Settle or waive").click()
    answer(console, "Close it", {"Paid by": "You have paid nothing: waive it", "Note": "The bank has paid"})
    expect(console.get_by_role("status")).to_have_text("€12.00 is waived. The other €3.00 is still owed.")


def scene_a_bulk_cancel_names_who_is_owed_and_why_it_waits(browser: Browser) -> None:
    add_option("SHOW", "Show", 3000)
    buy_with_cash("ann", "SHOW", 2)
    pay(place("bob", "SHOW"))
    _, disputed = buy_externally("dan", "SHOW", 1)
    api("POST", f"{disputed}/disputes", {"reference": "D-2", "status": "OPEN"})
    under_way = start_payment(place("eve", "SHOW"))
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")
    tab(console, "Bulk actions")
    button(console, "Cancel orders").click()
    sums = "Your backend, 1 order€30.00By hand, 1 order€60.00Stripe, 1 order€30.00To refund€120.00"
    preview(console, {"Show (SHOW)": True}, sums)
    expect(dialog).to_contain_text(re.compile("€30.00 for 1 order cannot be paid now.*under way are not in the sums"))
    look(console, "bulk-sums")

    late = buy_with_cash("cy", "SHOW")
    answer(console, "Cancel 4 orders and refund €90.00", refusal="The sums have changed")
    assert api("GET", path_of(late))["status"] == "PAID"
    with answers_lost(console, "POST", "/v1/bulk-actions$"):
        fill(console, {"Go on even if they change again": True})
        button(dialog, "Cancel 5 orders and refund €120.00").click()
        expect(dialog).to_contain_text("safe to try again")
    answer(console, "Cancel 5 orders and refund €120.00", {"Go on even if they change again": False})

    action = row(console, "Show (SHOW)")
    named = ["€60.00 for you to pay", "€30.00 for you to pay", "€30.00 to waive", "a payment is under way"]
    lines = [re.compile(rf"{who} \(....-....\): {text}") for who, text in zip(("ann", "cy", "dan", "eve"), named)]
    expect(action.get_by_role("listitem")).to_have_text(lines)
    expect(action).to_contain_text("4 of 5 ordersWaiting")
    look(console, "bulk-waiting")
    api("POST", f"{under_way}/result", {"status": "FAILED"})
    expect(action).to_contain_text("5 of 5 ordersRefunds need you")


def scene_a_bulk_cancel_is_not_done_while_a_refund_has_failed(browser: Browser) -> None:
    add_option("TALK", "Talk", 1700)
    pay(place("cy", "TALK"), "pm_card_refundFail")
    api("POST", "/v1/bulk-actions", {"action": "CANCEL", "optionIds": ["TALK"]})
    console = visit(browser, "/console/", "owner")
    tab(console, "Bulk actions")
    expect(row(console, "Talk (TALK)")).to_contain_text("1 of 1 orderRefunds asked for")
    expect(card(console, "The shop's failed refunds")).to_contain_text("Failed refund: €17.00cy")
    look(console, "bulk-refund-failed")


def scene_an_endpoint_that_gets_nothing_is_not_on(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    status = [500]
    with endpoint_answering(status) as url:
        api("PUT", "/v1/webhook-endpoints/erp", {"url": url, "causes": ["PLACED"]})
        place("ann", "MUG")
        tab(console, "Webhooks")
        expect(row(console, "erp").locator(".badge.bad")).to_have_text("Failing")
        look(console, "webhooks-failing")
        button(console, "Edit").click()
        expect(console.get_by_label("Placed", exact=True)).to_be_checked()
        look(console, "webhook-form")
        answer(console, "Save", {"Offers to the waiting list": True})
        saved = api("GET", "/v1/webhook-endpoints/erp")
        assert (saved["causes"], saved["types"]) == (["PLACED"], ["order.changed", "place.admitted"]), saved

        console.get_by_role("link", name="Deliveries").click()
        expect(console.locator("main")).to_contain_text("has not got through: the endpoint answered 500")
        button(console, "Send all failed again").click()
        expect(console.get_by_role("status")).to_contain_text("None has failed for good")
        status.append(410)
        place("bob", "MUG")
        read_again(console)
        expect(console.locator("main")).to_contain_text("This endpoint is switched off")
        expect(console.get_by_role("button", name=re.compile("^Send"))).to_have_count(0)
        look(console, "deliveries-off")

        status.append(204)
        button(console, "Switch on").click()
        expect(console.locator("tbody tr").first).to_contain_text("Delivered")
        api("DELETE", "/v1/webhook-endpoints/erp")
