"""The golden of aclnnSquaredGap. It loads by itself, since it lies beside the case file."""

import harness


@harness.golden("squared_gap", op="aclnnSquaredGap")
def squared_gap(self, other):
    return (self - other) ** 2
