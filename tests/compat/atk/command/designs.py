"""The inputs of small designs."""


def tensor(name=None, dtypes=("fp32",), ranks=(1, 2), sizes=((1, 9),), valid=((-1, 1),), max_length=None, **keys):
    shapes = {"dim_numbers": {"values": ranks}, "dim_values": {"values": sizes}, "max_length": max_length}
    return attr(name, dtypes, valid, **{"type": "tensor", "shapes": shapes, **keys})


def attr(name, dtypes, valid, invalid=(), **keys):
    ranges = {"valid": {"values": valid}, "invalid": {"values": invalid}}
    return _lists({"name": name, "type": "attr", "dtypes": {"values": dtypes}, "ranges": ranges, **keys})


def _lists(value):
    if isinstance(value, dict):
        return {key: _lists(item) for key, item in value.items()}
    return [_lists(item) for item in value] if isinstance(value, list | tuple) else value


def column(cases, key, position=0):
    return [case["inputs"][position][key] for case in cases]
