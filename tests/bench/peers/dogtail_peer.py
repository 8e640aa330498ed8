"""dogtail with its delays at zero, answering as serve.js does."""

import base64
import json
import os
import sys
import time
from functools import cache
from pathlib import Path

from dogtail.config import config

config.load(
    {
        "actionDelay": 0,
        "typingDelay": 0,
        "defaultDelay": 0,
        "searchBackoffDuration": 0,
        "childrenLimit": 100_000,
        "checkForA11y": False,
        "logDebugToFile": False,
        "logDebugToStdOut": False,
        "scratchDir": os.environ["TMPDIR"] + "/",
    }
)

# These read the configuration as they load.
from dogtail import rawinput, tree, utils  # noqa: E402

TARGET = json.loads(sys.argv[1])


@cache
def app():
    return next(one for one in tree.root.applications() if one.get_process_id() == TARGET["pid"])


def walk(node):
    # Indexing is faster than dogtail's `children`, which also asks each node for its links.
    yield node
    for index in range(node.childCount):
        if (child := node.getChildAtIndex(index)) is not None:
            yield from walk(child)


def read_tree(_):
    nodes = [(node.name, node.roleName) for node in walk(app())]
    return lambda: {"names": [node[0] for node in nodes]}


def read_detailed_tree(_):
    """What get_window_state gives for each node."""
    nodes = [(node.name, node.roleName, node.getState(), node.extents, node.text, node.value) for node in walk(app())]
    return lambda: {"names": [node[0] for node in nodes]}


def click(name):
    button = app().findChild(lambda node: node.name == name and node.roleName in ("push button", "button"))
    button.queryAction().doAction(0)


def picture(_):
    file = Path(utils.screenshot(timeStamp=False))
    return lambda: {"png": base64.b64encode(file.read_bytes()).decode(), "wholeScreen": True}


ACTIONS = {
    "tree": read_tree,
    "detailed_tree": read_detailed_tree,
    "click": click,
    "type": rawinput.typeText,
    "picture": picture,
}

with open(3, "w") as answers:
    for line in sys.stdin:
        request = json.loads(line)
        started = time.perf_counter()
        try:
            result = ACTIONS[request["action"]](request.get("argument"))
            answer = {"ms": (time.perf_counter() - started) * 1000, **(result() if result else {})}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), file=answers, flush=True)
