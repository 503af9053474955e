"""An owner imports files in the console, while others edit, buy and hand over."""

import re
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, Route, expect
from stage import add_option, answers_lost, api, button, card, fill, look, place, tab, visit


def open_import(console: Page) -> None:
    tab(console, "Stock")
    button(console, "Import a file").click()


def dry_run(console: Page, content: str | bytes, choices: dict[str, str | bool] | None = None) -> Locator:
    """Each file has the same name, as one has that was mended and saved again."""
    Path("shop.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    console.get_by_label("Choose a file").set_input_files("shop.csv")
    fill(console, choices or {})
    button(console, "Show what would change").click()
    return card(console, "Dry run")


def take(console: Page, outcome: str) -> None:
    button(console, "Import").click()
    expect(card(console, "Import")).to_contain_text(outcome)


def an_import_changes_only_what_its_dry_run_showed(console: Page) -> None:
    add_option("BUN", "Bun", 200, daily={"quantity": 80, "timeZone": "Europe/Berlin"})
    add_option("TEE", "Tee", 1500)
    expect(dry_run(console, "id,price\nBUN,2.50\nTEE,18\n")).to_contain_text("This would change 2 options.")
    api("PUT", "/v1/options/BUN", {"name": "Rye bun", "daily": {"quantity": 60}, "orderable": False})
    api("PUT", "/v1/options/TEE", {"price": {"amount": 1600, "currency": "EUR"}})
    take(console, "1 option imported. 1 option not imported.")
    expect(card(console, "Import")).to_contain_text("TEE: Someone has changed its price since")
    look(console, "import-overtaken")
    bun = api("GET", "/v1/options/BUN")
    assert (bun["name"], bun["daily"]["quantity"], bun["orderable"]) == ("Rye bun", 60, False)
    assert (bun["price"]["amount"], api("GET", "/v1/options/TEE")["price"]["amount"]) == (250, 1600)


def a_file_is_mended_or_its_bad_rows_are_skipped(console: Page) -> None:
    header = "id,name,price,currency,stock\n"
    expect(dry_run(console, header + "CAP,Cap,free,EUR,1\nPIN,Pin,?,EUR,1\n")).to_contain_text("2 bad rows.")
    expect(button(console, "Import")).to_have_count(0)
    mended = (header + "CAP,Käppi,9,EUR,1\nPIN,Pin,?,EUR,1\n").encode("cp1252")
    dry_run(console, mended)
    expect(console.get_by_role("alert")).to_contain_text("“Encoding”")
    shown = dry_run(console, mended, {"Encoding": "windows-1252", "Skip bad rows": True})
    expect(shown).to_contain_text("1 bad row would be left out.")
    look(console, "import-bad-rows")
    take(console, "1 option imported.")
    expect(card(console, "Import")).to_contain_text("row 3, column price")
    assert api("GET", "/v1/options/CAP")["name"] == "Käppi"


def a_lost_answer_does_not_count_the_shelf_twice(console: Page) -> None:
    add_option("MUG", "Mug", initialStock=10)
    dry_run(console, "SKU,On hand\nMUG,7\n", {"Also set the stock of existing options": True})
    with answers_lost(console, "POST", "import-batches"):
        take(console, "The import has stopped")
    look(console, "import-stopped")
    order = f"/v1/orders/{place('ann', 'MUG', 2)['orderId']}"
    api("POST", f"{order}/confirm")
    api("POST", f"{order}/fulfil")
    button(console, "Go on").click()
    expect(card(console, "Import")).to_contain_text(re.compile(r"1 option imported\.\s*See"))
    assert api("GET", "/v1/options/MUG")["available"] == 5


def a_large_file_goes_in_behind_another_screen(console: Page) -> None:
    """It is larger than any other body may be, in the order service and in inventory."""
    count = 250
    note = "x" * (3_000_000 // count)
    rows = "".join(f"N{number},Nut {number},1,EUR,5,{note}\n" for number in range(count))
    shown = dry_run(console, "id,name,price,currency,stock,note\n" + rows)
    expect(shown.get_by_role("listitem")).to_have_count(200)
    look(console, "import-large")
    shown.get_by_label("Filter the steps").fill("n249:")
    expect(shown.get_by_role("listitem")).to_have_text(re.compile("^create N249"))

    held: list[Route] = []
    console.route(re.compile("import-batches"), lambda route: held.append(route), times=1)
    take(console, f"0 of {count} done")
    look(console, "import-running")
    tab(console, "Orders")
    held[0].continue_()
    expect(console.locator(".notice")).to_contain_text(f"{count} options imported.")
    expect(console.get_by_role("heading", level=1)).to_have_text("Orders")
    assert api("GET", f"/v1/options/N{count - 1}")["available"] == 5


def scene_importing(browser: Browser) -> None:
    console = visit(browser, "/console/", "owner")
    open_import(console)
    an_import_changes_only_what_its_dry_run_showed(console)
    a_file_is_mended_or_its_bad_rows_are_skipped(console)
    a_lost_answer_does_not_count_the_shelf_twice(console)
    a_large_file_goes_in_behind_another_screen(console)
