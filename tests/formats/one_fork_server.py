"""Stands in for the FBX and USD server in the damage sweeps, where forking is most of the cost.

One fork reads file after file within a single budget. If it dies, the reply is CRASHED.
"""

import os
import pickle

from animkit.formats import isolation_server
from animkit.formats.isolation import Reply

CRASHED = Reply("crashed")


def _read_here(read, path, options):
    return pickle.dumps(Reply(isolation_server._outcome(read, path, options)))


def serve():
    import animkit.formats.fbx.reader
    import animkit.formats.usd.reader  # noqa: F401

    isolation_server._fork = _read_here
    while child := os.fork():
        if os.waitpid(child, 0)[1] == 0:
            return
        os.write(1, pickle.dumps(CRASHED))
    isolation_server._set_budget()
    isolation_server.serve()
    os._exit(0)
