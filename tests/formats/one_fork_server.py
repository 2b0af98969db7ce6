"""Stands in for the FBX and USD server in the damage sweeps, where forking is most of the cost.

One process reads file after file within a single budget. If a fork dies, the reply is CRASHED.
"""

import os
import pickle

from animkit.formats import budget, isolation_server
from animkit.formats.isolation import CAN_FORK, Reply

CRASHED = Reply("crashed")


def _read_here(read, path, options):
    return pickle.dumps(Reply(isolation_server._outcome(read, path, options)))


def serve():
    import animkit.formats.fbx.reader
    import animkit.formats.usd.reader  # noqa: F401

    isolation_server._fork = _read_here
    while CAN_FORK and (child := os.fork()):
        if os.waitpid(child, 0)[1] == 0:
            return
        os.write(1, pickle.dumps(CRASHED))
    budget.start()
    isolation_server.serve()
    os._exit(0)
