"""Stock, sales and takings say only what is so, and take input as people type it."""

import json
import re
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from playwright.sync_api import Browser, Locator, Page, expect
from stage import add_option, answer, api, button, card, fill, hung, look, pay, place, row, tab, visit

TODAY = datetime.now(ZoneInfo("Europe/Berlin")).date()
LAPTOP = "Laptop - 13 inch (L13)"
SALE = {"maxAdmitted": 1, "turnSeconds": 900, "absenceSeconds": 900}

# What was typed, in which currency, and the minor units or a part of the refusal.
AMOUNTS: list[tuple[str, str, int | str]] = [
    ("$5", "USD", 500),
    ("US$ 1,234.50", "USD", 123450),
    ("5 dollars", "USD", 500),
    (".5", "USD", 50),
    ("1 234,5 €", "EUR", 123450),
    ("eur 5", "EUR", 500),
    ("30,000원", "KRW", 30000),
    ("\uffe6\uff13\uff15\uff10\uff10", "KRW", 3500),
    ("1.250", "KWD", 1250),
    ("€5", "USD", 'in USD, and "€" does not'),
    ("5 EUR", "USD", '"EUR" does not'),
    ("CA$5", "USD", '"CA$" does not'),
    ("50¢", "USD", '"¢" does not'),
    ("5k", "USD", '"k" does not'),
    ("5 50", "EUR", "not an amount"),
    ("5€50", "EUR", "not an amount"),
    ("1e3", "EUR", "not an amount"),
    ("-5", "EUR", "below 0"),
    ("1,250", "KWD", "two amounts"),
    ("5.5", "KRW", "0 decimal places"),
]
NUMBERS: list[tuple[str, str, float | str]] = [
    ("wholeIn", "1 200", 1200),
    ("wholeIn", "\uff11\uff12", 12),
    ("wholeIn", "1.000,000", "whole number"),
    ("wholeIn", "1.5", "whole number"),
    ("percentIn", "5,5 \uff05", 5.5),
    ("percentIn", "%19", 19),
    ("percentIn", "1e1%", "percentage"),
    ("percentIn", "€5", "percentage"),
]


def outcome_of(page: Page, module: str, function: str, *given: str) -> object:
    call = """async ([module, name, given]) => {
        try { const read = (await import(`/console/common/${module}.js`))[name](...given); return read.amount ?? read }
        catch (error) { return error.message } }"""
    return page.evaluate(call, [module, function, given])


def is_as_expected(outcome: object, expected: float | str) -> bool:
    return expected in str(outcome) if isinstance(expected, str) else outcome == expected


def cell(of_row: Locator, title: str) -> Locator:
    return of_row.locator(f'[data-title="{title}"]')


def scene_input_as_people_type_it(browser: Browser) -> None:
    add_option("L13", "Laptop - 13 inch")
    add_option("L15", "Laptop - 15 inch")
    console = visit(browser, "/console/", "owner")
    dialog = console.get_by_role("dialog")
    tab(console, "Stock")
    for typed, currency, amount in AMOUNTS:
        outcome = outcome_of(console, "money", "parse", typed, currency)
        assert is_as_expected(outcome, amount), (typed, outcome)
    for function, typed, number in NUMBERS:
        outcome = outcome_of(console, "typed", function, typed)
        assert is_as_expected(outcome, number), (typed, outcome)

    fill(console, {"Find an option": "laptop 13"})
    expect(console.locator("tbody strong")).to_have_text(["Laptop - 13 inch"])
    button(console, "Edit").click()
    answer(console, "Save", {"Price": "€5", "Currency": "USD"}, refusal='Price: this amount is in USD, and "€"')
    skipped: dict[str, str | bool] = {"Currency": "EUR", "On sale from": "2020-03-29T02:30"}
    answer(console, "Save", skipped, refusal="On sale from: the clocks skip that time")
    fill(dialog, {"On sale from": "0027-03-01T10:00"})
    expect(dialog.locator("input:invalid")).to_have_count(1)
    answer(console, "Save", {"On sale from": ""})

    button(console, "Import a file").click()
    fill(console, {"Other column titles": "price=Price, net, name=Title"})
    expect(console.locator(".entries code")).to_have_text(["price=Price, net", "name=Title"])

    place("eve", "L13")
    tab(console, "Orders")
    fill(console, {"Option or hall": "laptop"})
    button(console, "Find").click()
    expect(console.locator("main")).to_contain_text("Several options have “laptop”")
    fill(console, {"Option or hall": "laptop 13"})
    button(console, "Find").click()
    expect(row(console, "eve")).to_contain_text(LAPTOP)

    tab(console, "Sales")
    button(console, "New sale").click()
    fill(dialog, {"Name": "laptops", "Find an option": "13 LAPTOP"})
    console.keyboard.press("Enter")
    expect(dialog.locator(".checks label")).to_have_text([LAPTOP])
    fill(dialog, {LAPTOP: True, "Find an option": "nothing", "Access codes": "A1, B2;C3\tA1\nFAN CLUB,"})
    expect(dialog.locator(".checks")).to_have_text(f"{LAPTOP}No option was found.")
    expect(dialog.locator(".entries code")).to_have_text(["A1", "B2", "C3", "FAN CLUB"])
    look(console, "sale-form-typed")
    answer(console, "Create", {"Minutes to take up an offer": "5"})
    sale = api("GET", "/v1/sales/laptops")
    assert (sale["accessCodes"], sale["offerSeconds"]) == (["A1", "B2", "C3", "FAN CLUB"], 300), sale

    # A stored code that has a comma in it is not cut in two.
    api("PUT", "/v1/sales/laptops", {"accessCodes": ["A,1"]})
    button(row(console, LAPTOP), "Edit").click()
    answer(console, "Save", {"Access codes": "A,1\nB2, C3"})
    assert api("GET", "/v1/sales/laptops")["accessCodes"] == ["A,1", "B2", "C3"]

    tab(console, "Charges")
    button(console, "New charge").click()
    charge: dict[str, str | bool] = {"Id": "post", "Shown as": "Postage", "Amount": "$4.90", "Currency": "EUR"}
    answer(console, "Create", charge, refusal='Amount: this amount is in EUR, and "$"')
    look(console, "standing-charge-form")
    answer(console, "Create", {"Amount": "4,90 €", "Free from": "50", LAPTOP: True})
    expect(row(console, "Postage")).to_contain_text(f"€4.90Orders in EUR below €50.00Only with {LAPTOP}")
    look(console, "standing-charges")
    button(console, "Edit").click()
    answer(console, "Save", {"Amount": "2.5 %"})
    expect(row(console, "Postage")).to_contain_text("2.5% of the goods")
    button(console, "Delete").click()
    answer(console, "Delete")
    expect(console.locator("main")).to_contain_text("There are no standing charges")


def scene_shared_stock_and_closed_days(browser: Browser) -> None:
    add_option("HALL", "Hall", 0, initialStock=30)
    add_option("EARLY", "Early bird", stockOf="HALL", initialStock=80)
    closed, later = (str(TODAY + timedelta(days=days)) for days in (3, 5))
    add_option("OVEN", "Oven", 0, daily={"quantity": 40, "timeZone": "Europe/Berlin", "daysAhead": 7})
    add_option("RYE", "Rye", stockOf="OVEN")
    console = visit(browser, "/console/", "owner")
    tab(console, "Stock")
    early = row(console, "Early bird")
    expect(early).to_contain_text("80 of its own left, and 30 in Hall (HALL)")
    button(early, "Adjust").click()
    answer(console, "Adjust", {"Units": "10", "Reason": "More"})
    expect(console.get_by_role("status")).to_contain_text("90 of its own left and 30 in the stock that it shares")
    expect(cell(early, "Available")).to_have_text("30")
    look(console, "stock-shared")

    button(row(console, "Rye"), "Edit").click()
    answer(console, "Save", {"Closed on 1": later})
    assert api("GET", "/v1/options/RYE")["closedDates"] == [later]

    # The day is closed while its dialog is open.
    row(console, "40 a day").get_by_role("link", name="Days").click()
    expect(console.locator("tbody tr")).to_have_count(14)
    day = console.locator("tbody tr").nth(3)
    button(day, "Adjust").click()
    api("PUT", "/v1/options/OVEN", {"daily": {"closedDates": [closed]}})
    answer(console, "Adjust", {"Units": "10", "Reason": "More"}, refusal="That date is closed")
    answer(console, "Back")
    expect(cell(day, "Orders")).to_have_text("Closed")
    expect(button(day, "Adjust")).to_have_count(0)
    look(console, "days-closed")


def scene_a_sale_and_its_buyers(browser: Browser) -> None:
    add_option("SEAT", "Seat", initialStock=1)
    add_option("PRINT", "Print", initialStock=5, orderable=False)
    add_option("GONE", "Gone", initialStock=0)
    api("PUT", "/v1/sales/concert", {**SALE, "optionIds": ["SEAT"]})
    api("PUT", "/v1/sales/prints", {**SALE, "optionIds": ["PRINT", "GONE"]})
    console = visit(browser, "/console/", "owner")
    for buyer, notify in (("ann", True), ("bob", True), ("cy", False)):
        api("POST", "/v1/sales/concert/queue", {"optionId": "SEAT", "notify": notify}, buyer)
    tab(console, "Sales")
    concert, prints = row(console, "concert"), row(console, "prints")
    expect(cell(prints, "State")).to_contain_text("Not on sale")
    expect(concert).to_contain_text("Seat (SEAT) · 1 for each customer · 1 on the waiting list")
    expect(cell(concert, "State")).to_have_text("OpenThe rest is held for buyers")
    expect(cell(concert, "Waiting")).to_have_text("2")
    look(console, "sales-states")

    concert.get_by_role("link", name="Buyers").click()
    expect(console.locator("tbody .badge")).to_have_text(["Has an offer", "On the waiting list", "Waiting"])
    look(console, "places")
    console.get_by_role("link", name="Waiting list").click()
    expect(console.locator("tbody tr")).to_have_text([re.compile(r"bob1 . Seat \(SEAT\)")])

    api("PUT", "/v1/sales/prints", {"optionIds": ["GONE"], "queue": False})
    tab(console, "Sales")
    expect(cell(prints, "State")).to_have_text("Sold out")
    button(concert, "Close").click()
    expect(console.get_by_role("dialog")).to_contain_text("2 waiting buyers will get no turn")
    answer(console, "Close the sale")
    expect(concert).to_contain_text("2 not let in")
    expect(cell(concert, "Waiting")).to_have_text("0")
    concert.get_by_role("link", name="Buyers").click()
    expect(console.locator("tbody .badge")).to_have_text(["Has an offer", "Not let in", "Not let in"])


def scene_the_takings_follow_their_controls(browser: Browser) -> None:
    add_option("MUG", "Mug")
    pay(place("dan", "MUG"))
    console = visit(browser, "/console/", "owner")
    tab(console, "Takings")
    fill(console, {"By": "Option"})
    expect(row(console, "Mug (MUG)")).to_contain_text("€10.00")
    look(console, "takings-controls")

    last_day = TODAY.replace(day=1) - timedelta(days=1)
    console.get_by_label("Month").select_option(f"{last_day:%Y-%m}")
    with console.expect_download() as download:
        button(console, "Download CSV").click()
    assert download.value.suggested_filename == f"takings-by-option-{last_day:%Y-%m}-01-to-{last_day}.csv"
    assert "MUG" not in Path(download.value.path()).read_text()
    expect(console.get_by_label("To", exact=True)).to_have_value(str(last_day))

    fill(console, {"To": str(TODAY + timedelta(days=1))})
    with console.expect_download() as download:
        button(console, "Download CSV").click()
    assert "MUG" in Path(download.value.path()).read_text()
    expect(console.get_by_label("Month")).to_have_value("")
    assert f"to={TODAY + timedelta(days=1)}" in console.url

    fill(console, {"From": ""})
    expect(console.get_by_role("alert")).to_contain_text("Fill in both days")
    expect(button(console, "Download CSV")).to_have_count(0)


def scene_the_service_that_fails_is_named(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    page = console.locator("main")
    tab(console, "Coupons")
    console.clock.install()
    with hung("inventory"):
        with console.expect_request(re.compile("/v1/options")):
            tab(console, "Stock")
        console.clock.fast_forward(8000)
        expect(page).to_contain_text("The inventory service does not answer")

    tab(console, "Coupons")
    problem = json.dumps({"code": "unavailable", "detail": "Try again."})
    console.route("**/v1/options*", lambda route: route.fulfill(status=503, content_type="text/json", body=problem))
    button(console, "New policy").click()
    expect(console.get_by_role("dialog")).to_contain_text("The inventory service cannot reach its database")
    answer(console, "Back")
    console.unroute_all()

    console.context.set_offline(True)
    tab(console, "Stock")
    expect(page).to_contain_text("The order service does not answer")
    tab(console, "Live")
    expect(card(console, "Inventory service")).to_contain_text("Unknown")
