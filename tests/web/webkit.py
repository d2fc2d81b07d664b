"""WebKitGTK, the nearest to an iPhone's Safari that Linux has, over WebDriver and on a screen of its own."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection

from tests import needs
from tests.web.browser import PATIENCE_S, until

#: Those since it was first run in this page.
_FAULTS = """() => {
    if (window.faults) return faults;
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
    return faults;
}"""


@contextmanager
def webkit():
    driver, xvfb = needs.program("WebKitWebDriver"), needs.program("Xvfb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:

        def start(*command, **how):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **how))
            stack.callback(process.terminate)
            return process

        screen = start(xvfb, "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE).stdout.readline().strip()
        quiet = {"DISPLAY": f":{screen}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        start(driver, f"--port={port}", env=os.environ | quiet, stdout=subprocess.DEVNULL)
        window = Window(port)
        stack.callback(window.ask, "DELETE", "")
        yield window


class Window:
    def __init__(self, port):
        self._port, self._session = port, ""
        self._session = "/" + until(self, self._begin)["sessionId"]

    def goto(self, url):
        self.ask("POST", "/url", url=url)
        self.evaluate(_FAULTS)

    def evaluate(self, function):
        return self.ask("POST", "/execute/sync", script=f"return ({function.strip().rstrip(';')})()", args=[])

    def resize(self, width, height):
        """Of the page, without the window's own bars."""
        bars = self.evaluate("() => outerHeight - innerHeight")
        self.ask("POST", "/window/rect", width=width, height=height + bars)
        until(self, lambda: self.evaluate("() => [innerWidth, innerHeight]") == [width, height])

    def sees(self, text):
        until(self, lambda: text in self.evaluate("() => document.body.innerText"))
        assert self.evaluate(_FAULTS) == []

    def click(self, xpath):
        self.ask("POST", f"{self._element(xpath)}/click")

    def type(self, xpath, text):
        self.ask("POST", f"{self._element(xpath)}/value", text=text)

    def wait_for_timeout(self, ms):
        time.sleep(ms / 1000)

    def ask(self, method, path, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_S)
        try:
            connection.request(method, f"/session{self._session}{path}", json.dumps(body) if method == "POST" else None)
            response = connection.getresponse()
            answer = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, answer
        return answer

    def _begin(self):
        with suppress(ConnectionRefusedError):
            return self.ask("POST", "", capabilities={"alwaysMatch": {"timeouts": {"implicit": PATIENCE_S * 1000}}})

    def _element(self, xpath):
        (element,) = self.ask("POST", "/element", using="xpath", value=xpath).values()
        return f"/element/{element}"
