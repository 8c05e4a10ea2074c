"""The chips that can be modelled. The figures are those of CANN's platform files."""

from __future__ import annotations

from dataclasses import dataclass

from harness.core.errors import HarnessError, unknown

_MIB = 2**20


@dataclass(frozen=True)
class Family:
    name: str  # as AddConfig takes it
    title: str
    architecture: int
    macros: tuple[str, ...]  # that the kernel compiler defines
    folders: tuple[str, ...]  # where repositories keep sources for this family alone
    buffers: dict[str, int]
    system_workspace_bytes: int

    @property
    def is_split(self) -> bool:
        """Whether cube and vector cores are separate."""
        return self.architecture == 2201


_A2_MACROS = ("__NPU_ARCH__=2201", "__CCE_AICORE__=220", "__DAV_C220_VEC__", "__DAV_VEC__")
_L0 = {"l0_a_size": 65536, "l0_b_size": 65536, "ubblock_size": 32}
_A2_BUFFERS = _L0 | {"l0_c_size": 131072, "l1_size": 524288, "ub_size": 196608, "fb0_size": 2048, "bt_size": 1024}
_910B = Family("ascend910b", "Ascend910B", 2201, _A2_MACROS, ("arch22", "arch32"), _A2_BUFFERS, 16 * _MIB)
_910_93 = Family("ascend910_93", "Ascend910_93", 2201, _A2_MACROS, ("arch22", "arch32"), _A2_BUFFERS, 16 * _MIB)
_310P = Family(
    "ascend310p",
    "Ascend310P",
    2002,
    ("__NPU_ARCH__=2002", "__CCE_AICORE__=200", "__DAV_M200__"),
    ("arch20",),
    _L0 | {"l0_c_size": 262144, "l1_size": _MIB, "ub_size": 262144},
    2 * _MIB,
)


@dataclass(frozen=True)
class Chip:
    name: str
    family: Family
    ai_cores: int
    vector_cores: int
    l2_mib: int

    @property
    def cores(self) -> int:
        """How many run a vector kernel at once."""
        return self.vector_cores if self.family.is_split else self.ai_cores

    def figures(self) -> list[tuple[str, str, str | int]]:
        """Section, key and value, as tiling asks for them."""
        family = self.family
        sections: dict[str, dict[str, str | int]] = {
            "version": {"SoC_version": self.name, "Short_SoC_version": family.title, "NpuArch": family.architecture},
            "SoCInfo": {
                "ai_core_cnt": self.ai_cores,
                "cube_core_cnt": self.ai_cores if family.is_split else 0,
                "vector_core_cnt": self.vector_cores,
                "l2_size": self.l2_mib * _MIB,
                "core_type_list": "CubeCore,VectorCore" if family.is_split else "AICore,VectorCore",
                "support_bf16": int(family.is_split),
                "system_workspace_size": family.system_workspace_bytes,
            },
            "AICoreSpec": {**family.buffers},
            "AICoreMemoryRates": {"ddr_rate": 32, "l2_rate": 110} if family.is_split else {},
        }
        return [(section, key, value) for section, values in sections.items() for key, value in values.items()]


CHIPS = {
    chip.name.lower(): chip
    for chip in (
        *(Chip(f"Ascend910B{model}", _910B, 24, 48, 192) for model in ("1", "2", "2C")),
        Chip("Ascend910B3", _910B, 20, 40, 192),
        Chip("Ascend910B4", _910B, 20, 40, 96),
        Chip("Ascend910B4-1", _910B, 20, 40, 168),
        *(Chip(f"Ascend910_93{model}", _910_93, 20, 40, 168) for model in ("62", "63")),
        Chip("Ascend910_9372", _910_93, 20, 40, 192),
        *(Chip(f"Ascend910_93{model}", _910_93, 24, 48, 192) for model in ("81", "82", "91", "92")),
        Chip("Ascend310P1", _310P, 10, 8, 16),
        *(Chip(f"Ascend310P{model}", _310P, 8, 7, 16) for model in "357"),
    )
}
_USUAL = {"ascend910b": "ascend910b3", "ascend910_93": "ascend910_9391", "ascend310p": "ascend310p3"}
FAMILIES = tuple(_USUAL)


def chip_named(spelling: str) -> Chip:
    """Read `ascend910b`, `Ascend910B1`, `310P` and the like."""
    name = "ascend" + spelling.strip().lower().removeprefix("ascend")
    if chip := CHIPS.get(_USUAL.get(name, name)):
        return chip
    if name.startswith(("ascend950", "ascend910_95", "ascend310b")) or name in ("ascend910", "ascend910a"):
        raise HarnessError(f"the chip {spelling} is not modelled; --soc takes {', '.join(FAMILIES)} and their variants")
    raise HarnessError(unknown("chip", spelling, [*FAMILIES, *CHIPS]))
