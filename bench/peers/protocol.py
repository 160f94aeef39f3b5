"""The Python side of bench/python.js. A script ends with `serve(handle)`."""

import json
import os
import sys

import numpy as np


def _decode(item):
    if "$array" not in item:
        return item
    return np.fromfile(item["at"], dtype=item["$array"].removesuffix("Array").lower())


def serve(handle):
    """Answers each request with `handle(request)`, in which numpy values become plain JSON."""
    # Native libraries print to standard output, so that goes to standard error from here on.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin:
        answer = handle(json.loads(line, object_hook=_decode))
        print(json.dumps(answer, default=lambda value: value.tolist()), file=answers, flush=True)
