"""The counter on a phone, finding orders as people type, and refusals in plain words."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import Browser, Page, expect
from stage import (
    INVENTORY_URL,
    NASTY,
    ORDER_URL,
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
    row,
    tab,
    visit,
)

IN_TWO_DAYS = (datetime.now(ZoneInfo("Europe/Berlin")) + timedelta(days=2)).date()

# A camera that sees whatever `inSight` holds.
CAMERA = """() => {
    window.inSight = [];
    window.looks = 0;
    window.BarcodeDetector = class {
        async detect() { looks++; return inSight.map(rawValue => ({rawValue})); }
    };
    navigator.mediaDevices.getUserMedia = async () => {
        const canvas = document.createElement("canvas");
        window.stream = canvas.captureStream();
        canvas.getContext("2d").fillRect(0, 0, 9, 9);
        return stream;
    };
}"""


def url_of(order: Json) -> str:
    return f"/v1/orders/{order['orderId']}"


def paid(who: str, option_id: str, quantity: int = 1, **fields: object) -> Json:
    return api("POST", url_of(place(who, option_id, quantity, **fields)) + "/confirm")


def units(option_id: str, quantity: int) -> Json:
    return {"items": [{"optionId": option_id, "quantity": quantity}]}


def scan(door: Page, text: str, *said: str, tone: str = "") -> None:
    """As a scanner does: it types wherever the focus is."""
    door.keyboard.type(text + "\n")
    if said:
        is_told(door, *said, tone=tone)


def is_told(door: Page, *said: str, tone: str) -> None:
    for words in said:
        expect(door.get_by_role("alert")).to_contain_text(words)
    expect(door.get_by_role("alert")).to_have_class(f"answer {tone}")


def scene_at_the_door(browser: Browser) -> None:
    add_option("MUG", "Mug")
    add_option("HALL", "The hall", 0)
    add_option("ADULT", "Adult", stockOf="HALL")
    add_option("BREAD", NASTY, daily={"quantity": 9, "timeZone": "Europe/Berlin", "daysAhead": 3})
    family = paid("ann", "ADULT", 4, metadata={"note": NASTY})
    api("POST", url_of(family) + "/refunds", {**units("ADULT", 1), "reason": "Ill"})

    door = visit(browser, "/console/", "door")
    expect(door.get_by_role("heading", level=1)).to_have_text("Counter")
    door.evaluate("location.hash = '#takings'")
    expect(door.get_by_role("navigation", name="Tabs").get_by_role("link")).to_have_text(["Counter"])
    scan(door, f"#{family['code'][:4].lower()} {family['code'][4:]}", "Paid", tone="info")
    expect(door.get_by_role("listitem")).to_contain_text("3 × Adult (ADULT)Of 4 bought: 1 returned")
    look(door, "counter-paid")
    # A change that leaves the units alone is no reason to refuse.
    api("PATCH", url_of(family), {"privateMetadata": {"row": "F"}})
    button(door, "One fewer of Adult (ADULT)").click()
    button(door, "Hand over 2 units").dblclick()
    is_told(door, "Handed over", "2 × Adult", tone="good")
    expect(door.locator("main")).to_contain_text("Left for later: 1 × Adult")
    look(door, "counter-done")

    # Another phone is quicker with the last one.
    scan(door, family["code"], "Partly handed over", "by door", tone="warn")
    look(door, "counter-partly")
    api("POST", url_of(family) + "/fulfil", units("ADULT", 1))
    button(door, "Hand over 1 unit").click()
    is_told(door, "Already handed over", "by owner", tone="bad")
    scan(door, "NO-SUCH-1", "No such order", tone="bad")
    scan(door, family["code"], "Already handed over", "by owner", tone="bad")
    look(door, "counter-repeat")

    # Or with the same one of two, which the counts alone would allow.
    pair = paid("bob", "MUG", 2)
    scan(door, pair["code"], "Paid", tone="info")
    fill(door, {"Units of Mug (MUG)": "3"})
    button(door, "Hand over").click()
    is_told(door, "no more than is left", tone="bad")
    fill(door, {"Units of Mug (MUG)": "1"})
    api("POST", url_of(pair) + "/fulfil", units("MUG", 1))
    button(door, "Hand over 1 unit").click()
    is_told(door, "Not handed over", tone="bad")
    expect(card(door, "Order")).to_contain_text("by owner")

    # A lost answer is no repeat, even after a reload and another scan.
    with answers_lost(door, "POST", "/fulfil$"):
        button(door, "Hand over 1 unit").click()
        is_told(door, "No answer came", tone="warn")
    door.reload()
    expect(door.get_by_role("textbox")).to_be_focused()
    scan(door, pair["code"], "No answer came", tone="warn")
    look(door, "counter-in-doubt")
    button(door, "Try again").click()
    is_told(door, "Handed over", "1 × Mug", tone="good")
    assert len(api("GET", url_of(pair) + "/fulfilments")["items"]) == 2

    unpaid, cancelled, refunded, exchanged = place("cy", "MUG"), paid("cy", "MUG"), paid("cy", "MUG"), paid("cy", "MUG")
    api("POST", url_of(cancelled) + "/cancel")
    api("POST", url_of(refunded) + "/refunds", {**units("MUG", 1), "reason": "Broken"})
    api("POST", url_of(exchanged) + "/exchanges", {"return": units("MUG", 1)["items"], **units("ADULT", 1)})
    for order, said in [
        (unpaid, "Not paid"),
        (cancelled, "Cancelled"),
        (refunded, "Refunded"),
        (exchanged, "Exchanged"),
    ]:
        scan(door, order["code"], said, tone="bad")
        expect(door.get_by_role("button", name="Hand over")).to_have_count(0)
    scan(door, "CY")
    expect(door.locator(".one-of-several")).to_have_count(5)
    look(door, "counter-several")
    door.get_by_role("button", name="Awaiting payment").click()
    is_told(door, "Not paid", tone="bad")

    early = paid("dan", "BREAD", date=str(IN_TWO_DAYS))
    scan(door, early["code"], "Wrong day", tone="bad")
    look(door, "counter-wrong-day")
    button(door, "Hand over 1 unit anyway").click()
    is_told(door, "Handed over", tone="good")
    paid_back = paid("dan", "MUG")
    refund = api("POST", url_of(paid_back) + "/refunds", {"amount": paid_back["total"], "reason": "Sorry"})
    api("POST", f"/v1/refunds/{refund['refundId']}/result", {"status": "SUCCEEDED", "providerReference": "re_by_hand"})
    scan(door, paid_back["code"], "All its money has been paid back", tone="bad")

    disputed = place("eve", "MUG")
    payment = api("POST", url_of(disputed) + "/payments", {"provider": "external"})["payment"]
    report = f"/v1/payments/{payment['paymentId']}"
    api("POST", report + "/result", {"status": "SUCCEEDED", "providerReference": "pay_1"})
    api("POST", report + "/disputes", {"reference": "dp_1", "status": "OPEN", "amount": disputed["total"]})
    scan(door, disputed["code"], "Disputed", tone="bad")

    door.evaluate("delete window.BarcodeDetector")
    scan(door, "?")
    expect(door.locator("main")).to_contain_text("This browser cannot scan with the camera")
    door.evaluate(CAMERA)
    scan(door, "?")
    button(door, "Scan with the camera").click()
    door.evaluate("code => inSight = [code]", paid("ann", "MUG")["code"])
    button(door, "Hand over 1 unit").click()
    is_told(door, "Handed over", tone="good")
    # The ticket that stays in sight is no repeat.
    door.evaluate("looks = 0")
    door.wait_for_function("() => looks > 1")
    is_told(door, "Handed over", tone="good")
    look(door, "counter-camera")
    button(door, "Stop the camera").click()
    door.wait_for_function("() => !stream.active")


def scene_in_the_office(browser: Browser) -> None:
    order = place("앤", "MUG", 3)
    pay(order)
    api("POST", url_of(order) + "/refunds", {**units("MUG", 1), "reason": "Broken"})
    invoiced = place("owner", "MUG", reference="INV-7")
    console = visit(browser, "/console/", "owner")
    tab(console, "Counter")
    tab(console, "Orders")

    def find(text: str, *customers: str, **filters: str) -> None:
        console.evaluate("query => location.hash = `#orders?${new URLSearchParams(query)}`", {"text": text, **filters})
        expect(console.get_by_role("searchbox")).to_have_value(text)
        expect(console.locator("[data-title=Customer]")).to_have_text(list(customers))

    find("BOB", "bob")
    find(f"# {invoiced['code'].lower()}", "owner")
    find("re_by_hand", "dan")
    find("#inv-7", "owner")
    find("pay_1", "eve")
    find("the hall", "cy", "ann")
    find("Ann", "ann", optionId="hall")
    expect(row(console, "ann")).to_contain_text("4 × Adult (ADULT)1 returned")
    find("", "eve", status="disputed")
    find("x" * 300)
    expect(console.locator("main")).to_contain_text("No order was found.")
    find("앤", "앤", status="unfulfilled")
    look(console, "orders-found")

    console.locator("tbody a").click()
    button(console, "Hand over").click()
    expect(console.get_by_role("dialog")).to_contain_text("2 × Mug (MUG)Of 3 bought: 1 returned")
    look(console, "hand-over")
    with answers_lost(console, "POST", "/fulfil$"):
        answer(console, "Hand over", {"Units of Mug (MUG)": "1"}, refusal="safe to try again")
    answer(console, "Hand over")
    expect(row(card(console, "Handovers"), "1 × Mug (MUG)")).to_contain_text("owner")
    button(card(console, "Handovers"), "Undo").click()
    answer(console, "Undo it")
    expect(card(console, "Handovers")).to_contain_text("Undone on")
    assert api("GET", url_of(order))["items"][0]["unfulfilled"] == 2
    look(console, "handovers")

    button(console, "Add a detail").click()
    answer(console, "Save", {"Name": "  "}, refusal="Name: fill this in.")
    answer(console, "Back")
    has_words_for_each_refusal(console)


def has_words_for_each_refusal(console: Page) -> None:
    # The console never calls these.
    others = re.compile(
        r"/readyz|/order-changes|/v1/webhooks/|/queue$|/reservations/|/v1/coupons$|/v1/orders$|/payments?$"
        r"|/payments/\{paymentId\}/(abandon|disputes|result)"
    )
    documents = [console.request.get(f"{url}/openapi.json").json() for url in (ORDER_URL, INVENTORY_URL)]
    codes = {
        code
        for document in documents
        for path, methods in document["paths"].items()
        if not others.search(path)
        for operation in methods.values()
        for status, response in operation["responses"].items()
        if status.startswith(("4", "5"))
        for code in re.findall(r"`([a-z]+_[a-z_]+)`", response["description"])
    }
    # The console always sends a key, and a request that is still running counts as unanswered.
    codes -= {"idempotency_key_missing", "request_in_progress"}
    lacking = """async codes => {
        const {hasWordsFor} = await import("/console/frame/refusals.js");
        return codes.filter(code => !hasWordsFor(code)) }"""
    without = console.evaluate(lacking, list(codes))
    assert len(codes) > 40 and not without, without
