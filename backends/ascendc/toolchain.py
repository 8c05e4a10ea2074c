"""Where the model's C++ lies, and how operators' code is given to the compiler."""

from pathlib import Path

CPP = Path(__file__).resolve().parent / "cpp"
# For operators' code, by `is_clang`. Other compilers built it, so accept what can be given a meaning.
LENIENT = {False: ("-w", "-fpermissive"), True: ("-w", "-Wno-everything", "-ferror-limit=5")}
