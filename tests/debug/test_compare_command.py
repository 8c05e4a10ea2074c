from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

GOLDEN = torch.linspace(-3, 3, 12, dtype=torch.float64).view(3, 4)
WRITERS = {
    "a.npy": lambda tensor: np.save("a.npy", tensor.numpy()),
    "a.pt": lambda tensor: torch.save(tensor, "a.pt"),
    "a.safetensors": lambda tensor: safetensors.torch.save_file({"y": tensor}, "a.safetensors"),
    "A.BIN": lambda tensor: tensor.numpy().tofile("A.BIN"),
}


@pytest.fixture
def compare(cli):
    np.save("golden.npy", GOLDEN.numpy())
    return lambda *words: cli("compare", *words)


@pytest.mark.parametrize("name", WRITERS)
def test_each_kind_of_file_passes_and_fails(compare, name):
    output = GOLDEN.half()
    WRITERS[name](output)
    assert compare(name, "golden.npy", "--dtype", "fp16").status == 0
    output[2, 1] += 0.5
    WRITERS[name](output)
    outcome = compare(name, "golden.npy", "--dtype", "fp16")
    assert outcome.status == 1
    assert "worst element at [2, 1]" in outcome.out


@pytest.mark.parametrize("shape", ["3,4", "3x4", "[3, 4]"])
def test_two_raw_files(compare, shape):
    GOLDEN.bfloat16().view(torch.int16).numpy().tofile("a.bin")
    GOLDEN.float().numpy().tofile("b.bin")
    outcome = compare("a.bin", "b.bin", "--dtype", "bf16", "--expected-dtype", "fp32", "--shape", shape)
    assert outcome.status == 0
    assert "bf16 [3, 4]" in outcome.out


BF16_FORMS = {
    "widened": lambda tensor: tensor.float().numpy(),
    "signed bits": lambda tensor: tensor.view(torch.int16).numpy(),
    "unsigned bits": lambda tensor: tensor.view(torch.int16).numpy().view(np.uint16),
    "void": lambda tensor: tensor.view(torch.int16).numpy().view("V2"),
}


@pytest.mark.parametrize("form", BF16_FORMS.values(), ids=BF16_FORMS)
def test_dtype_applies_to_npy_files_however_they_store_bf16(compare, form):
    np.save("a.npy", form(GOLDEN.bfloat16()))
    np.save("wrong.npy", form(GOLDEN.bfloat16() * 1.25))
    GOLDEN.bfloat16().view(torch.int16).numpy().tofile("raw.bin")
    for files in ("a.npy golden.npy", "a.npy a.npy", "a.npy raw.bin", "raw.bin a.npy"):
        outcome = compare(*files.split(), "--dtype", "bf16")
        assert (outcome.status, f"actual: {files.split()[0]}, bf16 [3, 4]" in outcome.out) == (0, True), files
    assert compare("wrong.npy", "golden.npy", "--dtype", "bf16").status == 1
    assert "expected: a.npy, bf16" in compare("a.npy", "a.npy", "--dtype", "bf16", "--expected-dtype", "bf16").out


def test_what_is_said_of_a_raw_file_leaves_the_other_alone(compare):
    np.save("a.npy", GOLDEN.float().numpy())
    GOLDEN.numpy().tofile("b.bin")
    outcome = compare("a.npy", "b.bin", "--dtype", "fp64")
    assert (outcome.status, "a.npy, fp32" in outcome.out) == (0, True)


def test_shape_applies_to_npy_files(compare):
    np.save("a.npy", GOLDEN.numpy().ravel())
    assert compare("a.npy", "golden.npy", "--shape", "3,4").status == 0


def test_a_key_that_picks_nothing_is_named(compare):
    torch.save({"x": GOLDEN}, "one.pt")
    torch.save({"x": GOLDEN, "y": GOLDEN}, "two.pt")
    warned = ["--key has no effect" in compare(name, "golden.npy", "--key", "y").out for name in ("one.pt", "two.pt")]
    assert warned == [True, False]


def test_any_standard_with_its_options(compare):
    np.save("a.npy", (GOLDEN * 1.01).numpy())
    assert compare("a.npy", "golden.npy").status == 1
    assert compare("a.npy", "golden.npy", "--standard", "allclose", "--option", "rtol=2e-2").status == 0


def test_another_shape_fails(compare):
    np.save("a.npy", GOLDEN.numpy().ravel())
    assert compare("a.npy", "golden.npy").status == 1


def test_a_key_picks_among_several_tensors(compare):
    torch.save({"x": -GOLDEN, "y": GOLDEN}, "a.pt")
    assert [compare("a.pt", "golden.npy", *key).status for key in ((), ("--key", "x"), ("--key", "y"))] == [2, 1, 0]


class LeavesATrace:
    def __reduce__(self):
        return Path.touch, (Path("trace"),)


def test_a_pickle_is_refused_and_never_run(compare):
    torch.save(LeavesATrace(), "a.pt")
    np.save("a.npy", np.array([LeavesATrace()]), allow_pickle=True)
    assert [compare(name, "golden.npy").status for name in ("a.pt", "a.npy")] == [2, 2]
    assert not Path("trace").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.npy golden.npy", "No such file"),
        ("junk.npy golden.npy", "cannot read junk.npy"),
        ("junk.pt golden.npy", "cannot read junk.pt"),
        ("junk.safetensors golden.npy", "cannot read junk.safetensors"),
        ("junk.txt golden.npy", "not a tensor file"),
        ("junk.bin junk.bin", "give --dtype"),
        ("junk.bin golden.npy --dtype fp16", "holds 5 bytes, and fp16 [3, 4] takes 24"),
        ("junk.bin junk.bin --dtype int8 --shape=-1", "whole numbers"),
        ("junk.bin junk.bin --dtype fp17", "unknown dtype"),
        ("empty.bin empty.bin --dtype fp16", "nothing was compared"),
        ("golden.npy golden.npy --dtype bf16", "holds fp64 values that bf16 cannot hold"),
        ("golden.npy golden.npy --expected-dtype fp16", "holds fp64 values that fp16 cannot hold"),
        ("golden.npy golden.npy --shape 5", "does not fill --shape"),
        ("golden.npy golden.npy --standard lenient", "unknown standard"),
        ("golden.npy golden.npy --option rtol", "KEY=VALUE"),
    ],
)
def test_bad_input_gets_a_message(compare, words, message):
    Path("empty.bin").touch()
    for suffix in ("npy", "pt", "safetensors", "txt", "bin"):
        Path(f"junk.{suffix}").write_text("hello")
    outcome = compare(*words.split())
    assert outcome.status == 2
    assert message in outcome.err


def test_a_file_that_is_compared_with_itself_gives_a_warning(compare):
    assert "compared with itself" in compare("golden.npy", "./golden.npy").out
