import pytest
from inspector.chromium import browser as browser
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(viewport={"width": 1280, "height": 720})


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file. Any message, dialog or other request then fails the test."""
    file, heard = tmp_path / "shown.html", []

    def on_request(request):
        if request.url != file.as_uri():
            heard.append(request.url)

    def on_console(message):
        if "GPU stall" not in message.text:  # a remark on speed, by the driver that has no GPU
            heard.append(message.text)

    def on_dialog(dialog):
        heard.append(dialog.message)
        dialog.dismiss()

    listeners = {
        "console": on_console,
        "pageerror": lambda error: heard.append(error.stack),
        "request": on_request,
        "dialog": on_dialog,
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(html):
        file.write_text(html, encoding="utf-8")
        tab.goto(file.as_uri())
        frame = tab.frame_locator("iframe") if html.startswith("<iframe") else tab
        expect(frame.locator("#clock")).to_contain_text(" s")
        return frame

    yield open_page
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert heard == []
