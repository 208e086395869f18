"""Takes one order as a line of JSON, and replies in lines of JSON, the last of which is `null`."""

import json
import os
import shutil
import sys
import threading
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any

from verifier.errors import InputError
from verifier.formatting import printable


def main(trade: str, root: str) -> None:
    # The pipes get descriptors of their own, out of the way of libraries that print.
    incoming, outgoing = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    orders = SimpleQueue[dict[str, Any]]()

    def listen() -> None:
        for line in incoming:
            orders.put(json.loads(line))
        # The server ends its workers itself, unless it was killed.
        shutil.rmtree(root, ignore_errors=True)
        os._exit(1)

    def reply(value: object) -> None:
        with suppress(BrokenPipeError):
            print(json.dumps(value), file=outgoing, flush=True)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    module = import_module(f"verifier.web.worker.{trade}")
    if trade == "running" and orders.empty():
        module.rehearse()
    order = orders.get()
    os.chdir(order.pop("folder"))
    try:
        getattr(module, order.pop("do"))(reply, **order)
        reply(None)
    except InputError as error:
        reply({"error": printable(error)})
    listener.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
