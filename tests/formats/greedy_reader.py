"""A reader that does to its process what the file says."""

import os
import time

from animkit.formats import budget


def read(file, _options):
    word = file.head().decode()
    if word == "memory":
        return str(len(bytes(1 << 33)))
    if word == "time":
        budget.start(seconds=1)
        while time.process_time() < 5:
            pass
    if word == "crash":
        os.abort()
    if word == "wait":
        file.path.with_name(f"{os.getpid()}.pid").touch()
        time.sleep(120)
    return "it was not stopped"
