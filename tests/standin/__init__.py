"""A stand-in for CANN, compiled from the C files here.

As on a device, its pointers cannot be read by the host, fresh memory holds junk, and a launch takes effect only
at synchronisation. It has two cards, counts live handles, and takes every dtype but the complex and 8-bit floats.

    standin.use(monkeypatch)    # from here on `--backend cann` finds it
    harness run case.yaml --backend cann -p standin.PLUGIN    # the plugin has a default golden for each operator

Right operators
    aclnnPlus(x, y, out)    out = x + y, all of one shape and dtype
    aclnnRowSum(x, out)     the sum over the last axis
    aclnnNearest(x, out)    the nearest whole number
    aclnnEcho, aclnnScaleEach    every argument type; see right.c
    aclnnScale, aclnnAdd, aclnnInplaceAdd, aclnnCast, aclnnCat, aclnnConstantPadNd, aclnnMaskedSelect,
    aclnnMaxDim, aclnnNpuFormatCast    as in CANN, for the simpler arguments
    Those in quirks.c       the habits of some of CANN's operators

Faulty operators are named after the right one whose arguments they take. `DIAGNOSED` and `SEEN` map them to
their finding kinds, and `WRONG` lists those that have only wrong values. Each says when its fault shows.
Open the backend in workers only. Some faults take their process with them, and once pytest's own process has
loaded the stand-in, its symbols would displace those of a real CANN in every later worker.
"""

from pathlib import Path

from standin.build import custom_package, install, shared_install
from standin.probe import counters, events, use

__all__ = [
    "DIAGNOSED",
    "PLUGIN",
    "SEEN",
    "WRONG",
    "counters",
    "custom_package",
    "events",
    "install",
    "shared_install",
    "use",
]

PLUGIN = Path(__file__).with_name("plugin.py")

# What `harness debug` should find.
DIAGNOSED = {
    "aclnnPlusTail": "tail",  # zeros after the last full block of 16 elements
    "aclnnPlusRowAlignment": "row_alignment",  # with several rows, zeros after each row's last full 32 bytes
    "aclnnPlusRowPitch": "row_alignment",  # reads the inputs as if rows were padded to 32 bytes
    "aclnnPlusStridesIgnored": "strides_ignored",  # reads the inputs as contiguous
    "aclnnPlusTransposed": "transposed",  # stores the result with its last two axes swapped
    "aclnnRowSumLowPrecision": "low_precision_accumulation",  # sums in bf16 for bf16, otherwise in fp16
    "aclnnPlusThroughFloat": "integer_through_float",  # adds in fp32: integers beyond 2**24
    "aclnnPlusTruncated": "rounding_mode",  # rounds floats towards zero: one ulp, so it needs an exact standard
    "aclnnNearestTruncates": "rounding_mode",  # drops the fraction
    "aclnnPlusScaled": "scaled",  # times 2
    "aclnnPlusOffset": "offset",  # plus 3
    "aclnnPlusOperandIgnored": "operand_ignored",  # leaves out y
}

# What `harness run` should find.
SEEN = {
    "aclnnPlusHalfUnwritten": "unwritten_output",
    "aclnnPlusSkipsOneStore": "unwritten_output",
    "aclnnRowSumUncleared": "uncleared_output",
    "aclnnPlusWritesBefore": "out_of_bounds_write",
    "aclnnPlusWritesAfter": "out_of_bounds_write",
    "aclnnPlusWritesSlack": "out_of_bounds_write",  # only a warning, so the case passes
    "aclnnPlusWritesGaps": "out_of_bounds_write",  # with a strided output
    "aclnnPlusOverrunsWorkspace": "out_of_bounds_write",
    "aclnnPlusModifiesInput": "input_modified",
    "aclnnPlusRace": "nondeterministic",  # under --repeat
    "aclnnPlusReadsWorkspace": "nondeterministic",  # under --repeat
    "aclnnPlusStrayRead": "nonfinite_mismatch",  # with floats
    "aclnnPlusLosesNan": "nonfinite_mismatch",  # with a NaN among the inputs
    "aclnnPlusSegfault": "crash",
    "aclnnPlusPoison": "crash",  # 507035, and every later call in the process fails
    "aclnnPlusRankZero": "crash",  # likewise, for 0-d tensors only
    "aclnnPlusHang": "timeout",
}

WRONG = (
    "aclnnPlusZeros",
    "aclnnPlusConstant",  # the first result everywhere
    "aclnnPlusNarrowIndex",  # past 65,536 elements
    "aclnnRowSumShortRow",  # with several rows
    "aclnnInplacePlusAliased",  # (x, y), with the result in x
)
