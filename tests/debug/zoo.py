"""A plugin of emulator kernels: each operator below with each fault below, named like aclnnZooMatmulTailZero."""

import torch

import harness

OPERATORS = {
    "Copy": ("tensor x", lambda x: x.clone()),
    "Axpy": ("tensor x, tensor y, scalar alpha", lambda x, y, alpha: x + alpha * y),
    "Affine": ("tensor x, tensor scale, tensor bias", lambda x, scale, bias: x * scale + bias),
    "Sum": ("tensor x", lambda x: x.sum(-1, dtype=x.dtype)),
    "Total": ("tensor x", lambda x: x.sum(dtype=x.dtype)),
    "Matmul": ("tensor x, tensor y", lambda x, y: x @ y),
    "Softmax": ("tensor x", lambda x: x.softmax(-1)),
    "ToHalf": ("tensor x", lambda x: x.to(torch.float16)),
    "Quantise": ("tensor x", lambda x: (x * 2).round().to(torch.int32)),
}


def wide(value):
    return value.double() if isinstance(value, torch.Tensor) and value.is_floating_point() else value


def noise(like):
    return torch.randn(like.shape, generator=torch.Generator().manual_seed(1), dtype=torch.float64)


def spoil(out, where, values):
    return torch.where(where, torch.as_tensor(values).to(out.dtype), out)


def flat(out):
    return torch.arange(out.numel()).view(out.shape)


def tail(out, block):
    return flat(out) >= out.numel() // block * block


def row_ends(out, block):
    return torch.arange(out.shape[-1]) >= out.shape[-1] // block * block


def as_contiguous(x):
    return x.as_strided(x.shape, torch.empty(x.shape).stride(), x.storage_offset())


def swapped(x):
    return x.transpose(-1, -2).reshape(x.shape)


def padded_rows(x):
    width, block = x.shape[-1], 32 // x.element_size()
    sources = flat(x) // width * (-(-width // block) * block) + flat(x) % width
    return x.flatten()[sources % x.numel()]


def chunked_half(terms):
    """Exact sums of four terms, added up in fp16."""
    total = torch.zeros((), dtype=torch.float16)
    for chunk in terms.split(4, -1):
        total = total + chunk.double().sum(-1).half()
    return total


def half_accumulator(name, x, y=None):
    if name == "Softmax":
        powers = (x.double() - x.double().amax(-1, keepdim=True)).exp()
        return powers / chunked_half(powers).double()[..., None]
    if name == "Matmul":
        return chunked_half(x.double()[:, None, :] * y.double().T)
    return chunked_half(x.flatten() if name == "Total" else x)


def towards_zero(x):
    nearest = x.half()
    return torch.where(nearest.double().abs() > x.abs(), (nearest.view(torch.int16) - 1).view(torch.float16), nearest)


def stale_after_the_first_rows(x, y):
    """K is padded to 16 in a buffer that only the first 16 rows find clean."""
    return x @ y + (torch.arange(len(x))[:, None] >= 16) * (-x.shape[1] % 16) * 9 * noise(x @ y)


def stale_last_tile(x, y):
    rest = x.shape[1] % 64
    stale = slice(x.shape[1] - 64, x.shape[1] - rest) if rest and x.shape[1] > 64 else slice(0)
    return x @ y + x[:, stale] @ y[stale]


# These spoil the right result, which is still wide. `size` is the bytes in an element of the output.
AFTER = {
    "": lambda out, size: out,
    "TailZero": lambda out, size: spoil(out, tail(out, 16), 0),
    "TailGarbage": lambda out, size: spoil(out, tail(out, 32 // size), 300 * noise(out)),
    "TailStale": lambda out, size: spoil(out, tail(out, 128), out.flatten().roll(128).view(out.shape) + 50),
    "RowTile": lambda out, size: spoil(out, row_ends(out, 64), 0),
    "RowEnds": lambda out, size: spoil(out, row_ends(out, 32 // size), 0),
    "RowGarbage": lambda out, size: out + 50 * noise(out) * (out.shape[-1] * size % 32 > 0),
    "TransposedOut": lambda out, size: swapped(out),
    "Halved": lambda out, size: out * 0.5,
    "FivePercent": lambda out, size: out * 1.05,
    "Negated": lambda out, size: -out,
    "PlusTwo": lambda out, size: out + 2,
    "Shifted": lambda out, size: out.flatten().roll(3).view(out.shape),
    "ThroughFloat": lambda out, size: out.float(),
    "Zeros": lambda out, size: out * 0,
    "Constant": lambda out, size: out * 0 + 3,
    "Garbage": lambda out, size: 50 * noise(out),
    "Noisy": lambda out, size: out * (1 + 0.05 * noise(out)),
    "Speckled": lambda out, size: spoil(out, noise(out) > 1.3, out + 40 * noise(out).flip(-1)),
    "OneWrong": lambda out, size: spoil(out, flat(out) == out.numel() // 3, 1000),
    "Clamped": lambda out, size: out.clamp(max=out.double().abs().median().item()),
    "Squared": lambda out, size: out * out.abs() + 1,
    "Reversed": lambda out, size: out.flatten().flip(0).view(out.shape),
}

# These hand the right formula the wrong inputs.
BEFORE = {
    "FirstDense": lambda x, *rest: (as_contiguous(x), *rest),
    "SecondDense": lambda x, y, *rest: (x, as_contiguous(y), *rest),
    "TransposedIn": lambda x, *rest: (swapped(x), *rest),
    "Pitch": lambda x, *rest: (padded_rows(x), *rest),
    "InputTail": lambda x, *rest: (spoil(x, row_ends(x, 16), 0), *rest),
    "InputShifted": lambda x, *rest: (x.flatten().roll(-1).view(x.shape), *rest),
    "NoSecond": lambda x, y, *rest: (x, y * 0 + 1, *rest),
    "NoLast": lambda *inputs: (*inputs[:-1], inputs[-1] * 0),
    "LastIsOne": lambda *inputs: (*inputs[:-1], inputs[-1] * 0 + 1),
    "FloatInputs": lambda *inputs: (x.float().to(x.dtype) if isinstance(x, torch.Tensor) else x for x in inputs),
    "ClampedIn": lambda x, *rest: (x.clamp(-3, 3), *rest),
}

OWN = {
    ("Matmul", "StaleRows"): lambda x, y: stale_after_the_first_rows(x.double(), y.double()),
    ("Matmul", "StaleTile"): lambda x, y: stale_last_tile(x.double(), y.double()),
    ("Sum", "StaleTile"): lambda x: stale_last_tile(x.double(), torch.ones(x.shape[1]).double()),
    ("ToHalf", "Truncates"): towards_zero,
    ("Quantise", "Truncates"): lambda x: (x * 2).trunc(),
    ("Quantise", "Floors"): lambda x: (x * 2).floor(),
    ("Quantise", "Ceils"): lambda x: (x * 2).ceil(),
    ("Quantise", "HalfAway"): lambda x: x.sign() * (x.double().abs() * 2 + 0.5).floor(),
    **{
        (name, "HalfSums"): lambda *inputs, name=name: half_accumulator(name, *inputs)
        for name in ("Sum", "Total", "Matmul", "Softmax")
    },
}


def register(name, fault, kernel):
    signature, formula = OPERATORS[name]
    harness.golden(f"golden_{name}{fault}", op=f"aclnnZoo{name}{fault}")(formula)
    harness.kernel(f"aclnnZoo{name}{fault}", f"{signature}, out out")(kernel)


def spoilt_after(formula, fault):
    return lambda *inputs, out: fault(formula(*map(wide, inputs)), out.element_size())


def spoilt_before(formula, fault):
    return lambda *inputs: formula(*map(wide, fault(*inputs)))


for name, (_, formula) in OPERATORS.items():
    for fault, function in AFTER.items():
        register(name, fault, spoilt_after(formula, function))
    for fault, function in BEFORE.items():
        register(name, fault, spoilt_before(formula, function))
for (name, fault), function in OWN.items():
    register(name, fault, function)
