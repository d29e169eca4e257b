"""Goes before a bridge's own program, which ends by calling serve(). One JSON line in, one out."""
import json
import os
import sys
import traceback
from collections.abc import Callable

# Benchmarks and the programs that they start print as they work, so replies keep the real output to themselves.
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


def serve(*functions: Callable) -> None:
    by_name = {function.__name__: function for function in functions}
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            reply = json.dumps({"value": by_name[request["name"]](**request["args"])}, allow_nan=False)
        except Exception:
            reply = json.dumps({"error": traceback.format_exc(limit=-3)})
        print(reply, file=replies, flush=True)
