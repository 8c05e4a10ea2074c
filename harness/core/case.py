"""The frozen case that every file format is read into."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from harness.core.dtypes import PLAIN_FORMATS, DType
from harness.core.results import Result, Status

Number = int | float
Shape = tuple[int, ...]
Inputs = dict[str, Any]  # a case's argument values by name, in the case's order


class Derived(int):
    """A number that a formula over the case's dims gave. It keeps the formula, so that other dims can give another."""

    formula: str

    def __new__(cls, value: int, formula: str = "") -> Derived:
        number = super().__new__(cls, value)
        number.formula = formula
        return number


@dataclass(frozen=True)
class Uniform:
    """Both bounds included. A bound beyond the dtype, infinite or not, becomes the dtype's limit."""

    low: Number
    high: Number


@dataclass(frozen=True)
class Normal:
    """One mean and one deviation are first drawn from these intervals."""

    mean: tuple[Number, Number]
    std: tuple[Number, Number]


@dataclass(frozen=True)
class FullRange:
    """Floats of both signs over all exponents, with a few infinities; integers over the dtype's range."""


@dataclass(frozen=True)
class Constant:
    value: Number | complex | bool | str


@dataclass(frozen=True)
class Values:
    """Every element, in row-major order."""

    values: tuple[Number | complex | bool, ...]


@dataclass(frozen=True)
class DataFile:
    path: Path
    key: str | None = None  # which tensor, where the file holds several


@dataclass(frozen=True)
class Permutation:
    """Each row holds 0 to its length less one, in a drawn order."""


@dataclass(frozen=True)
class Parts:
    """Each row splits a total: into `lengths`, their running sums (`ends`), or those after a 0 (`offsets`)."""

    form: str
    total: int
    least: int = 0  # for each length
    most: int | None = None


Data = Uniform | Normal | FullRange | Constant | Values | DataFile | Permutation | Parts


@dataclass(frozen=True)
class Layout:
    """How a tensor lies in device memory. Strides and offset count elements."""

    format: str | None = None  # None leaves it to the device executor, and then to the call path
    strides: Shape | None = None
    offset: int = 0
    storage_shape: Shape | None = None

    @property
    def may_be_strided(self) -> bool:
        """Not where strides, a storage shape or a blocked format fix where the elements are."""
        return self.strides is None and self.storage_shape is None and self.format in (None, *PLAIN_FORMATS)


@dataclass(frozen=True)
class TensorSpec:
    dtype: DType
    shape: Shape
    data: Data
    specials: tuple[Number, ...] = ()  # put at drawn positions, as far as there is room
    layout: Layout = Layout()
    requires_grad: bool = False
    unique: Literal["all", "rows"] | None = None
    sorted: Literal["ascending", "descending"] | None = None  # along the last axis

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def stored_elements(self) -> int:
        return max(self.elements, span(self.shape, self.layout.strides, self.layout.offset))


@dataclass(frozen=True)
class ScalarSpec:
    """A Python number for the golden and an aclScalar for the device."""

    dtype: DType
    data: Data


@dataclass(frozen=True)
class AttrSpec:
    """A plain value.

    `type` is a key of `signature.PLAIN_TYPES`, or `layout` or `memory_format` for those torch objects,
    or `hidden` for a value that only executors see. None follows the signature, or else the value.
    """

    data: Data
    type: str | None = None


@dataclass(frozen=True)
class ListSpec:
    """A tensor list, a scalar list or an array, by the kind of its items."""

    items: tuple[Spec, ...]
    as_tuple: bool = False
    count: int | None = field(default=None, compare=False)  # where a formula says how often its item is repeated
    drawn: TensorSpec | None = None  # gives all the numbers of an array together, and `items` only their type


Spec = TensorSpec | ScalarSpec | AttrSpec | ListSpec | None  # None is an absent value, a NULL pointer


@dataclass(frozen=True)
class Argument:
    name: str  # unique within the case; readers invent `arg0` and so on for unnamed ones
    spec: Spec
    positional: bool = False  # an executor class finds it in `args` instead of `kwargs`
    # `constructor` arguments build the golden's object, and a `receiver` is the tensor whose method is called.
    use: Literal["call", "constructor", "receiver"] = "call"
    like: str | None = None  # the input whose shape it has


@dataclass(frozen=True)
class Output:
    """What a case says about one output. Whatever it leaves out comes from the golden's result.

    An output that is named like an input is that input, written in place.
    """

    name: str
    dtype: DType | None = None
    shape: Shape | None = None
    layout: Layout = Layout()
    absent: bool = False  # passed as NULL; the golden returns nothing for it
    dynamic: bool = False  # `shape` is the worst case, and the operator reports the real one
    standard: StandardSpec | None = None  # in place of the case's
    like: str | None = None  # the input whose shape it has
    same_as: str | None = None  # the input whose memory it is
    file: DataFile | None = None  # its expected value, in place of the golden's
    ignore: bool = False  # passed, but left undefined
    # The part that is compared: the first elements along each axis, or those that a mask from the golden marks.
    defined: Shape | Literal["golden"] | None = None


@dataclass(frozen=True)
class StandardSpec:
    name: str
    options: tuple[tuple[str, Any], ...] = ()
    is_implied: bool = field(default=False, compare=False, repr=False)  # the case names none


@dataclass(frozen=True)
class Expectation:
    """A refusal that the case asks for, by status, by a regular expression on its text, or by both."""

    status: int | tuple[int, ...] | None = None  # one, or any of several
    message: str | None = None
    required: bool = True  # False: an operator that accepts the call is compared as usual

    @property
    def statuses(self) -> tuple[int, ...]:
        return (self.status,) if isinstance(self.status, int) else self.status or ()


@dataclass(frozen=True, slots=True)
class Case:
    """One test of one operator."""

    name: str
    file: Path
    op: str
    arguments: tuple[Argument, ...] = ()
    outputs: tuple[Output, ...] = ()
    golden: str | None = None  # a registry name or a dotted torch operator; None is the operator's default
    device: str | None = None
    standard: StandardSpec = StandardSpec("strict", is_implied=True)
    expect: Expectation | None = None
    tags: tuple[str, ...] = ()
    skip: str | None = None
    xfail: str | None = None
    seed: str | None = None  # stands in for the name when data is seeded
    line: int | None = None
    # How a dotted golden is called: `x` passes that argument by position, `dim=axis` by keyword.
    golden_args: tuple[str, ...] | None = None
    api: str | None = None  # the callable that a generic golden executor calls, such as `torch.add`
    result_from: int | str | None = None  # the argument that holds the golden's result after the call
    backward: bool = False
    compute_times: int | None = None  # operations per element, for thresholds that depend on it
    extra: tuple[tuple[str, Any], ...] = ()  # what only the case's own file format understands
    defect: str | None = None  # why this case, alone in its file, could not be read
    dims: tuple[tuple[str, int], ...] = ()  # each after those that its formula mentions
    where: tuple[str, ...] = ()  # comparisons that the dims must meet
    strided: bool = False  # outputs get gaps. The reader has given the inputs their strides
    prepare: str | None = None  # the registered function that adjusts the drawn inputs
    soc: tuple[str, ...] = ()  # the chips that it is for; none is all
    # The loader fills these in.
    id: str = ""
    plugins: tuple[Path, ...] = ()

    def tensors(self) -> Iterator[TensorSpec]:
        for argument in self.arguments:
            if isinstance(spec := argument.spec, TensorSpec):
                yield spec
            elif isinstance(spec, ListSpec):
                yield from (item for item in spec.items if isinstance(item, TensorSpec))

    def data_files(self) -> list[Path]:
        sources = (*(tensor.data for tensor in self.tensors()), *(output.file for output in self.outputs))
        return [source.path for source in sources if isinstance(source, DataFile)]

    @property
    def elements(self) -> int:
        return sum(tensor.elements for tensor in self.tensors())

    @property
    def dtype(self) -> DType | None:
        """The dtype of the first input tensor, by which reports group the case."""
        return next((tensor.dtype for tensor in self.tensors()), None)

    def spec(self, name: str) -> Spec:
        for argument in self.arguments:
            if argument.name == name:
                return argument.spec
        return None

    def item_spec(self, name: str) -> Spec:
        """Of an argument, or of a list's item such as `x[2]`."""
        if name.endswith("]") and (item := re.fullmatch(r"(.+)\[(\d+)\]", name)):
            spec = self.spec(item[1])
            return spec.items[int(item[2])] if isinstance(spec, ListSpec) and int(item[2]) < len(spec.items) else None
        return self.spec(name)

    def named_tensors(self) -> Iterator[tuple[str, TensorSpec]]:
        for argument in self.arguments:
            if isinstance(argument.spec, TensorSpec):
                yield argument.name, argument.spec
            for index, item in enumerate(argument.spec.items) if isinstance(argument.spec, ListSpec) else ():
                if isinstance(item, TensorSpec):
                    yield f"{argument.name}[{index}]", item

    def output(self, name: str) -> Output | None:
        return next((output for output in self.outputs if output.name == name), None) if self.outputs else None


def fixed_names(cases: Iterable[Case]) -> set[str]:
    """`fixed:NAME` on any case of an operator says that the parameter or dim has one legal value, or must be NULL.

    `fixed:shape` says that it takes aligned rows only, and `fixed:strides` contiguous tensors only.
    """
    return {tag.removeprefix("fixed:") for case in cases for tag in case.tags if tag.startswith("fixed:")}


def span(shape: Shape, strides: Shape | None, offset: int = 0) -> int:
    """How many elements a storage needs to hold this view."""
    if 0 in shape:
        return offset
    if strides is None:
        return offset + math.prod(shape)
    return offset + 1 + sum([(size - 1) * stride for size, stride in zip(shape, strides, strict=True)])


def contiguous_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


def overlaps(shape: Shape, strides: Shape) -> bool:
    """Whether two elements of this view may lie in the same place."""
    reach = 0
    for stride, size in sorted(zip(strides, shape, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


def result_for(case: Case, status: Status, reason: str = "", **facts: Any) -> Result:
    own: dict[str, Any] = {"standard": case.standard.name, "tags": case.tags}
    if tensors := list(case.tensors()):
        own |= {"dtype": tensors[0].dtype.name, "shape": tensors[0].shape, "elements": sum(t.elements for t in tensors)}
    return Result(case.id, str(case.file), case.op, status, reason, **own | facts)
