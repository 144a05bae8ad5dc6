"""Someone at the page, in Chromium."""

from contextlib import contextmanager

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import alert_is_present

from serving import eventually

HOSTILE = '<img src=x onerror="alert(1)">'


class User:
    def __init__(self, browser, downloads):
        self.browser, self._downloads = browser, downloads
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})

    def open(self, server, view=""):
        self.browser.get("about:blank")
        self.browser.get(f"{server.url}/#{view}")

    def find(self, selector):
        return eventually(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))[0]

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
        return self.browser.execute_script(script, selector)

    def sees(self, text):
        eventually(lambda: text in self.browser.execute_script("return document.body.innerText"))

    def sees_exactly(self, selector, texts):
        eventually(lambda: sorted(self.texts(selector)) == sorted(texts))

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, name, backwards=False):
        for _ in range(40):
            self.browser.switch_to.active_element.send_keys(Keys.SHIFT * backwards + Keys.TAB)
            if self.browser.switch_to.active_element.accessible_name == name:
                return
        raise AssertionError(f"Tab does not reach {name}.")

    def click(self, label):
        path = f"//*[self::button or self::a or self::label][normalize-space()='{label}'][not(ancestor::*[@hidden])]"
        eventually(lambda: self.browser.find_elements(By.XPATH, path))[0].click()

    def answer(self, yes):
        """Gives the question."""
        dialog = eventually(lambda: alert_is_present()(self.browser))
        question = dialog.text
        (dialog.accept if yes else dialog.dismiss)()
        return question

    def paste(self, selector, text):
        """The driver cannot type an emoji."""
        self.browser.execute_script("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def expand(self, seeds):
        self.paste("#seeds", seeds)
        self.click("Expand")

    def download(self, label, name):
        self.click(label)
        eventually((file := self._downloads / name).exists)
        content = eventually(file.read_bytes).decode()
        file.unlink()
        return content

    @contextmanager
    def screen(self, width, height=800, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        try:
            yield
        finally:
            self.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def complaints(self):
        """Script errors and breaches of the policy. A refused request is neither."""
        log = self.browser.get_log("browser")
        return [each["message"] for each in log if each["level"] == "SEVERE" and each["source"] != "network"]
