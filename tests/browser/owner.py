"""An owner does a shop's whole job in the console."""

import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from playwright.sync_api import Browser, Page, expect
from stage import (
    NASTY,
    SANDBOX_URL,
    TOKENS,
    Json,
    add_option,
    answer,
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

ODD_ID = "<i>T/1?</i>"
FIND_BY = "Code, customer, or reference of an order, a payment or a refund"
FORMULA_ID = "=VIP,1"
LONG_NAME = "Seat in the hall for the last night of the farewell tour, with a programme " * 2
IN_TWO_DAYS = (datetime.now(ZoneInfo("Europe/Berlin")) + timedelta(days=2)).date()


def open_order(console: Page, order: Json) -> None:
    tab(console, "Orders")
    console.get_by_role("searchbox").fill(order["code"].lower())
    button(console, "Find").click()
    expect(console.locator("tbody tr")).to_have_count(1)
    console.locator("tbody a").click()


def scene_stock(browser: Browser) -> None:
    console = visit(browser, "/console/", "ann")
    expect(console.get_by_role("alert")).to_contain_text("not an admin's")
    assert "token" not in console.url
    look(console, "sign-in")
    fill(console, {"Token": TOKENS["owner"]})
    button(console, "Sign in").click()

    tab(console, "Stock")
    button(console, "New option").click()
    option: dict[str, str | bool] = {
        "Id": "PLAIN",
        "Name": NASTY,
        "Price": "1.250",
        "Currency": "eur",
        "Units in stock": "3",
    }
    answer(console, "Create", option, refusal='Price: "1.250" could mean two amounts')
    answer(console, "Create", {"Price": "1.250,5"}, refusal="That id is taken")
    answer(console, "Create", {"Id": ODD_ID})
    expect(row(console, NASTY)).to_contain_text("€1,250.50")
    button(row(console, NASTY), "Adjust").click()
    answer(console, "Adjust", {"What to do": "Enter a count of the shelf", "Units": "1,200", "Reason": "counted"})
    expect(row(console, NASTY).locator("[data-title=Available]")).to_have_text("1,200")

    add_option("HALL", LONG_NAME.strip(), 0, initialStock=1_500_000, orderable=False)
    button(console, "New option").click()
    ticket: dict[str, str | bool] = {
        "Id": "ADULT",
        "Name": "Adult",
        "Price": "45",
        "Its stock is": "None of its own: it only shares another's",
    }
    answer(console, "Create", ticket, refusal="choose the option that it shares")
    answer(console, "Create", {f"{LONG_NAME.strip()} (HALL)": True})
    button(row(console, "From the stock of Seat in the hall"), "Edit").click()
    answer(console, "Save", {"Tax rate": "119"}, refusal="Tax rate: write a percentage from 0 to 100")
    answer(console, "Save", {"Name": "Adult ticket", "Price": "40", "Tax rate": "19 %"})
    expect(row(console, "Adult ticket")).to_contain_text("€40.001,500,000")

    button(console, "New option").click()
    fill(
        console,
        {
            "Id": "RYE",
            "Name": "Rye bread",
            "Price": "6,50",
            "Its stock is": "A fresh supply each day",
            "Units a day": "30",
        },
    )
    fill(console, {"Closed on 1": str(IN_TWO_DAYS + timedelta(days=1)), "Orders end at": "18:00", "Days before": "1"})
    answer(console, "Create", refusal="“Days ahead” must be at least “Days before”")
    look(console, "option-form")
    answer(console, "Create", {"Days ahead": "7"})
    button(row(console, "Rye bread"), "Edit").click()
    answer(console, "Save", {"Units a day": "40"})
    expect(row(console, "Rye bread")).to_contain_text("40 a day")
    look(console, "stock")
    place("ann", "RYE", 3, date=str(IN_TWO_DAYS))
    row(console, "Rye bread").get_by_role("link", name="Days").click()
    expect(console.locator("tbody tr").nth(2)).to_contain_text("Taken now3730")
    expect(console.locator("tbody tr").nth(3)).to_contain_text("Closed000")
    look(console, "days")


def scene_import(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    tab(console, "Stock")
    button(console, "Import a file").click()
    Path("shop.csv").write_text("SKU;Name;Price;Stock\nMUG;Mug;9,90;12\nADULT;;42,00;\n", encoding="utf-16")
    console.get_by_label("Choose a file").set_input_files("shop.csv")
    button(console, "Show what would change").click()
    expect(card(console, "Dry run")).to_contain_text("fill in “Currency”")
    fill(console, {"Currency": "eur"})
    button(console, "Show what would change").click()
    expect(card(console, "Dry run")).to_contain_text("change ADULT: price 40.00 EUR -> 42.00 EUR")
    assert api("GET", "/v1/options/ADULT")["price"]["amount"] == 4000
    look(console, "import")
    button(console, "Import").click()
    console.get_by_role("link", name="See the stock").click()
    expect(row(console, "Mug")).to_contain_text("€9.9012")
    expect(row(console, "Adult ticket")).to_contain_text("€42.00")


def scene_sales_and_coupons(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    tab(console, "Sales")
    button(console, "New sale").click()
    answer(console, "Create", {"Name": "drop"}, refusal="Options: choose at least one")
    answer(
        console,
        "Create",
        {f"{NASTY} ({ODD_ID})": True, "Closes": "2020-01-01T10:00"},
        refusal="Closes: that time has passed",
    )
    answer(
        console,
        "Create",
        {"Closes": "2090-01-01T10:00", "Buyers let in at once": "0"},
        refusal="Buyers let in at once: it must",
    )
    look(console, "sale-form")
    answer(console, "Create", {"Buyers let in at once": "5", "Access codes": "FANCLUB\n vip "})
    sale = api("GET", "/v1/sales/drop")
    assert (sale["afterClose"], sale["accessCodes"]) == ("REFUSE", ["FANCLUB", "vip"]), sale
    button(row(console, "drop"), "Message").click()
    answer(console, "Post", {"Message": "<script>alert(2)</script> Back soon"})
    button(console, "New sale").click()
    answer(
        console,
        "Create",
        {"Name": "mugs", "Mug (MUG)": True, "Buyers wait in a queue": False, "Units for each customer": "2"},
    )
    expect(row(console, "mugs")).to_contain_text("no queue")
    look(console, "sales")
    button(row(console, "mugs"), "Close").click()
    answer(console, "Close the sale")
    expect(row(console, "mugs")).to_contain_text("Closed")

    tab(console, "Coupons")
    for name in ("welcome", "oops"):
        button(console, "New policy").click()
        answer(console, "Create", {"Id": name, "Discount": "100%", "Code to type": name})
    button(row(console, "welcome"), "Edit").click()
    answer(console, "Save", {"Discount": "5.50", "Currency": "EUR"})
    expect(row(console, "welcome")).to_contain_text("€5.50 off")
    button(row(console, "oops"), "Give one").click()
    answer(console, "Give it", {"Customer id": "앤"})
    button(row(console, "oops"), "Stop").click()
    answer(console, "Stop it", {"Also withdraw the coupons that are issued and not yet used": True})
    expect(row(console, "oops")).to_contain_text("Withdrawn")
    assert api("GET", "/v1/coupons", who="앤")["items"][0]["status"] == "REVOKED"
    button(console, "New policy").click()
    answer(console, "Create", {"Id": "oops", "Discount": "5%"}, refusal="That id is taken")
    answer(console, "Create", {"Id": "birthday"})
    expect(row(console, "birthday")).to_contain_text("given out by staff")
    button(row(console, "birthday"), "Edit").click()
    answer(console, "Save", {"Any customer can claim it, with no code": True})
    assert not api("GET", "/v1/coupon-policies/birthday")["staffOnly"]
    look(console, "coupons")


def scene_an_order_and_its_money(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    order = place("앤", "ADULT", 3, metadata={"address": NASTY})
    open_order(console, order)
    button(console, "Shipping and tax").click()
    look(console, "charges-form")
    answer(console, "Save", {"Amount 1": "4.90", "Tax rate 1": "19"})
    coupon = api("POST", "/v1/coupons", {"code": "WELCOME"}, "앤")
    pay(order, "pm_card_refundFail", couponId=coupon["couponId"])
    expect(card(console, "Goods")).to_contain_text("Coupon welcome (€5.50 off)-€5.50Shipping€4.90Paid€125.40")
    expect(card(console, "Goods")).to_contain_text("Includes €20.02 of tax")

    button(console, "Refund").click()
    answer(console, "Preview", {"Amount": "200", "Reason": "Cannot come"}, refusal="Only €125.40 is left to refund")
    look(console, "refund-form")
    preview(console, {"Amount": "", "Units of Adult ticket (ADULT)": "1"}, "Refund€40.16Includes €6.41 of tax")
    look(console, "refund-preview")
    assert not api("GET", f"/v1/refunds?orderId={order['orderId']}")["items"]
    answer(console, "Refund €40.16")
    tab(console, "Live")
    task = card(console, "Needs you").get_by_role("link", name="Failed refund: €40.16")
    expect(task).to_be_visible()
    expect(card(console, "Orders a second")).to_contain_text(re.compile("Peak: [1-9]"))
    look(console, "live")
    task.click()
    button(card(console, "Refunds"), "Try again").click()
    answer(console, "Try again")
    expect(card(console, "Refunds")).to_contain_text("Succeeded")
    button(console, "Hand over").click()
    answer(console, "Hand over")
    expect(console.get_by_role("heading", level=1)).to_contain_text("Handed over")
    look(console, "order")

    button(console, "Cancel order").click()
    answer(console, "Cancel and refund €85.24", {"Put its units back on sale": True})
    fill(console, {"Show the messages between the services": True})
    story = [
        "Placed",
        "To inventory: ORDER_CREATED",
        "available −3, held +3",
        "From inventory: ORDER_APPROVED",
        "Charged €125.40",
    ]
    expect(card(console, "Timeline").locator("li")).to_contain_text(
        [*story, "Refund failed", "Cancelledby owner", "Refunded"]
    )

    open_order(console, order)
    button(console, "Erase the customer").click()
    answer(console, "Erase for good", {"The same id again": "ann"}, refusal="the two differ")
    answer(console, "Erase for good", {"The same id again": "앤"})
    expect(card(console, "Details")).to_contain_text("erased-")
    expect(card(console, "Details")).not_to_contain_text("address")


def scene_money_by_hand(browser: Browser) -> None:
    add_option(FORMULA_ID, "Box", 10_000, initialStock=5, taxRate=5.5)
    fee = {"kind": "FEE", "label": "Booking fee", "amount": {"amount": 150, "currency": "EUR"}}
    api("PUT", "/v1/standing-charges/booking", {**fee, "optionIds": [FORMULA_ID]})
    console = visit(browser, "/console/", "owner")
    goods, refunds = card(console, "Goods"), card(console, "Refunds")
    order = place("cy", FORMULA_ID)
    open_order(console, order)
    button(console, "Shipping and tax").click()
    answer(console, "Save", {"Amount 2": "10%"})
    expect(goods).to_contain_text("To pay€111.50")
    button(console, "Shipping and tax").click()
    answer(console, "Save", {"Amount 2": "5"})
    expect(goods).to_contain_text("Goods€100.00Booking fee€1.50Tax (10%)€10.00Shipping€5.00To pay€116.50")
    button(console, "Mark as paid").click()
    answer(console, "Mark as paid", {"Paid by": "Bank transfer", "Reference": "TR-1"})
    expect(card(console, "Payments")).to_contain_text("Bank transfer · By handTR-1€116.50Succeeded")

    for amount, paid_by, outcome in (
        ("4", "Cash", "Settled elsewhere"),
        ("5", "You have paid nothing: waive it", "Waived"),
    ):
        button(console, "Refund").click()
        preview(console, {"Amount": amount, "Reason": "Late"}, "You pay it back by hand")
        answer(console, f"Refund €{amount}.00")
        button(refunds, "Settle or waive").click()
        answer(console, "Close it", {"Paid by": paid_by, "Note": "At the door"})
        expect(row(refunds, f"€{amount}.00")).to_contain_text(outcome)

    tab(console, "Bulk actions")
    button(console, "Cancel orders").click()
    preview(
        console, {f"Box ({FORMULA_ID})": True}, "To refund€107.50Of that, you pay back by hand €107.50 for 1 order."
    )
    answer(console, "Cancel 1 order and refund €107.50")
    expect(row(console, FORMULA_ID)).to_contain_text("Refunds: €107.50By hand: €107.50 for 1 order.")
    console.get_by_role("link", name="Who is still owed").click()
    expect(row(console, "TR-1")).to_contain_text("cy")
    look(console, "manual-refunds")
    tab(console, "Live")
    card(console, "Needs you").get_by_role("link", name="Refund to pay by hand: €107.50").click()
    expect(goods).to_contain_text("Paid€116.50")
    look(console, "order-paid-by-hand")
    button(refunds, "Mark as paid").click()
    answer(console, "Mark as paid", {"Reference": "TR-2"})
    expect(row(refunds, "€107.50")).to_contain_text("Succeeded")


def scene_a_dispute_and_the_takings(browser: Browser) -> None:
    order = place("dan", "ADULT")
    paying = api("POST", f"/v1/orders/{order['orderId']}/payments", {"provider": "external", "method": "wallet"})
    payment = f"/v1/payments/{paying['payment']['paymentId']}"
    api("POST", f"{payment}/result", {"status": "SUCCEEDED", "providerReference": "W-1"})
    api("POST", f"{payment}/disputes", {"reference": "D-1", "status": "OPEN"})
    console = visit(browser, "/console/", "owner")
    card(console, "Needs you").get_by_role("link", name="Dispute: €42.00").click()
    expect(card(console, "Payments")).to_contain_text("Disputed by the buyer: €42.00")
    api("POST", f"{payment}/disputes", {"reference": "D-1", "status": "LOST"})

    tab(console, "Takings")
    # All has gone back but the refund that was waived.
    expect(card(console, "Net")).to_contain_text("€5.00")
    shown = {"Day": "Faint", "Method": "Cash · By hand€0.00€4.00", "Tax rate": "5.5%€100.00", "Option": "Fee€1.50"}
    for by, text in shown.items():
        fill(console, {"By": by})
        expect(card(console, f"By {by.lower()}, in EUR")).to_contain_text(text)
        name = "takings-by-" + by.lower().replace(" ", "-")
        look(console, name)
        with console.expect_download() as download:
            button(console, "Download CSV").click()
        download.value.save_as(f"{name}.csv")
    fill(console, {"Time zone": "Mars"})
    expect(console.get_by_role("alert")).to_contain_text("“Time zone”")


def scene_many_orders(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    add_option("SHOW", "Show")
    tab(console, "Webhooks")
    button(console, "New endpoint").click()
    fill(console, {"Id": "erp", "URL": f"{SANDBOX_URL}/no-such-route", "Cancelled": True})
    button(console, "Create").click()
    expect(console.get_by_role("dialog")).to_contain_text("whsec_")
    answer(console, "I have copied it")
    expect(row(console, "erp")).to_contain_text("Cancelled")
    look(console, "webhooks")
    for _ in range(52):
        place("bob", "SHOW")

    tab(console, "Orders")
    fill(
        console,
        {FIND_BY: "bob", "Status": "Awaiting payment", "Option or hall": "SHOW"},
    )
    button(console, "Find").click()
    expect(row(console, "bob")).to_have_count(50)
    console.get_by_role("link", name="Older").click()
    expect(row(console, "bob")).to_have_count(2)
    expect(console.locator("main")).to_contain_text("That is all.")
    look(console, "orders")

    tab(console, "Bulk actions")
    button(console, "Cancel orders").click()
    fill(console, {"Show (SHOW)": True})
    # Its second half must not confirm what the first has asked.
    button(console, "Preview").dblclick()
    expect(console.get_by_role("dialog")).to_contain_text("The options are taken off sale first")
    assert not api("GET", "/v1/orders?optionId=SHOW&status=CANCELED")["items"]
    look(console, "bulk-preview")
    answer(console, "Cancel 52 orders")
    expect(row(console, "SHOW")).to_contain_text("52 of 52 ordersDone")
    assert not api("GET", "/v1/options/SHOW")["orderable"]
    look(console, "bulk-actions")

    tab(console, "Webhooks")
    console.get_by_role("link", name="Deliveries").click()
    expect(console.locator("tbody tr").first).to_contain_text("404")
    button(console.locator("tbody tr").first, "Send again").click()
    expect(console.get_by_role("status")).to_have_text("It is being sent again.")
    look(console, "deliveries")


def scene_support_gets_no_buttons(browser: Browser) -> None:
    console = visit(browser, "/console/", "helper")
    shown = {
        "Live": "Open sales",
        "Stock": "Rye bread",
        "Sales": "needs a code",
        "Coupons": "Withdrawn",
        "Bulk actions": "52 of 52",
        "Webhooks": "erp",
        "Dead letters": "onerror",
        "Takings": "€283.90",
        "Orders": "bob",
    }
    harmless = {"Find", "Show", "Read again", "Download CSV"}
    for title, text in shown.items():
        tab(console, title)
        expect(console.locator("main")).to_contain_text(text)
        assert set(console.locator("main button").all_inner_texts()) <= harmless, title
    open_order(console, place("bob", "ADULT"))
    expect(card(console, "Timeline")).to_contain_text("held +1")
    expect(console.locator("main button")).to_have_count(0)


def scene_dead_letters(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    tab(console, "Dead letters")
    expect(row(console, "onerror").get_by_text("at line 1")).to_be_hidden()
    button(row(console, "onerror"), "Replay").click()
    expect(console.get_by_role("status")).to_contain_text("still cannot be applied")
    look(console, "dead-letters")
    button(row(console, "in_the_way"), "Replay").click()
    button(row(console, "onerror"), "Discard").click()
    answer(console, "Discard")
    expect(console.get_by_text("No dead letters.")).to_have_count(2)
    tab(console, "Webhooks")
    button(console, "Delete").click()
    answer(console, "Delete")
