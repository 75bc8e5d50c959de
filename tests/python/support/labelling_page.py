"""Runs `panel-audit label` as a user does, and talks to it as its page does."""

import json
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


class Server:
    def __init__(self, folder, *flags):
        command = [Path(sys.executable).with_name("panel-audit"), "label", folder, "--no-browser", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.opening = ""
        for line in self.process.stdout:
            if line.startswith("Label at "):
                self.address = line.split()[-1]
                return
            self.opening += line
        raise AssertionError(self.opening)

    def request(self, method, path, body=None, **headers):
        """Returns the status and the text."""
        connection = HTTPConnection(urlsplit(self.address).netloc, timeout=30)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def ask(self, action, name="first", status=200, **fields):
        got, text = self.request(
            "POST", urlsplit(self.address).path + action, json.dumps({"name": name, **fields})
        )
        assert got == status, text
        return json.loads(text)

    def label(self, n_labels, truth, name="first"):
        """Gives so many labels, each the text that `truth` has for the card. Returns the last view."""
        view = self.ask("view", name)
        for _ in range(n_labels):
            card = view["card"]
            golds = {text: gold for gold, text in card["choices"]}
            view = self.ask(
                "label", name, item=card["question_id"], answer=golds.get(truth(card), truth(card))
            )
        return view

    def caught_up(self, most_behind=24):
        """The view, once its figures lack no more than so many labels."""
        while (view := self.ask("view"))["n_changes_since"] > most_behind:
            assert view["trouble"] is None
            time.sleep(0.1)
        return view

    def end(self, number=signal.SIGINT):
        """Returns the exit code and the rest of the output. With None, it waits for the end."""
        if number:
            self.process.send_signal(number)
        output, _ = self.process.communicate(timeout=120)
        return self.process.returncode, output
