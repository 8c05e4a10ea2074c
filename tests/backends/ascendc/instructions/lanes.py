"""Which elements a vector instruction visits, as the documents give it for each way of calling one."""

import numpy as np

from .elements import bits_of, drawn, per_block
from .rig import mask_words

# A count; a mask as a number of lanes, or as bits; and the last two with the mask register set beforehand.
COUNT, LANES, BITS, PRESET, COUNTER = FORMS = "count", "lanes", "bits", "preset", "counter"
REPEATED = (LANES, BITS)


class Walk:
    """Seeded parameters for operands of these types, the destination first, and the elements that they pick.

    A repeat holds 256 bytes of the widest type, in blocks of 32. Both strides count blocks.
    """

    def __init__(self, rng, form, *kinds, even=False, plain_blocks=False):
        self.rng, self.form, self.kinds = rng, form, kinds
        self.width = min(128, 2048 // max(map(bits_of, kinds)))
        self.repeats = int(rng.integers(2, 5))
        step = 2 if even else 1
        self.count = step * int(rng.integers(1, self.width // step))
        lane = np.arange(self.width)
        self.on = np.tile(lane < self.count, (self.repeats, 1))
        if form in (BITS, PRESET):
            self.on[:] = np.repeat(rng.random(self.width // step) < 0.6, step)
        if form in (COUNT, COUNTER):
            self.count += (self.repeats - 1) * self.width
            self.on[:-1] = True
        self.block_strides, self.repeat_strides, self.grids = [], [], []
        for place, kind in enumerate(kinds):
            blocks = self.width // per_block(kind)
            if form == COUNT:
                block_stride, repeat_stride = 1, blocks
            elif place == 0:  # no element is written twice
                block_stride = 1 if plain_blocks else int(rng.integers(1, 4))
                repeat_stride = blocks * block_stride + int(rng.integers(3))
            else:
                block_stride, repeat_stride = int(rng.integers(4)), int(rng.integers(12))
            block = np.arange(self.repeats)[:, None] * repeat_stride + lane // per_block(kind) * block_stride
            self.grids.append(block * per_block(kind) + lane % per_block(kind))
            self.block_strides.append(block_stride)
            self.repeat_strides.append(repeat_stride)
        self.places = [grid[self.on] for grid in self.grids]

    def tensor(self, place, *bounds):
        """Seeded values for an operand, with a block to spare."""
        kind = self.kinds[place]
        return drawn(self.rng, kind, (self.grids[place].max() // per_block(kind) + 2) * per_block(kind), *bounds)

    @property
    def mask(self):
        return {LANES: "count", BITS: "bits"}.get(self.form, "MASK_PLACEHOLDER")

    @property
    def strides(self):
        return ", ".join(f"strides[{i}]" for i in range(2 * len(self.kinds)))

    @property
    def operands(self):
        if self.form == COUNT:
            return {"count": self.count}
        repeats = 1 if self.form == COUNTER else self.repeats  # which it ignores
        strides = self.block_strides + self.repeat_strides
        return {"count": self.count, "bits": mask_words(self.on[0]), "repeats": repeats, "strides": strides}

    def code(self, name, arguments, types=None, strides=None, last=""):
        """`types` are the template arguments that come before isSetMask."""
        if self.form == COUNT:
            return f"{name}({arguments}, count{last})"
        struct = "BinaryRepeatParams" if len(self.kinds) == 3 else "UnaryRepeatParams"
        rest = f"({arguments}, {self.mask}, repeats, {strides or f'{struct}({self.strides})'}{last})"
        if self.form in REPEATED:
            return name + rest
        return f"{self.setting} {name}<{types or self.kinds[0]}, false>{rest}; SetMaskNorm(); ResetMask()"

    @property
    def setting(self):
        if self.form == PRESET:
            return f"SetVectorMask<{self.kinds[0]}>(bits[1], bits[0]);"
        return f"SetMaskCount(); SetVectorMask<{self.kinds[0]}, MaskMode::COUNTER>(count);"

    def written(self, before, results):
        expected = np.ma.array(before, copy=True)
        expected[self.places[0]] = results
        return expected


def each_form(takes, kinds, chips, forms=FORMS):
    """Rows for `scenes`: the first form on every type and chip, and the others where `takes(kind, chip)`."""
    rows = [{"chip": chip, "kind": kind, "form": forms[0]} for chip in chips for kind in kinds]
    taken = [row for row in rows if takes(row["kind"], row["chip"])]
    taken = [row for row in taken if row["chip"] == taken[0]["chip"]]
    rows += [row | {"form": form} for form in forms[1:3] for row in taken]
    return rows + [taken[-1] | {"form": form} for form in forms[3:]]
