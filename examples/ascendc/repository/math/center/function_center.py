"""The golden of Center. It loads by itself, since it lies beside the case file."""

import harness


@harness.golden("center", op="aclnnCenter")
def center(x):
    return x - x.mean()
