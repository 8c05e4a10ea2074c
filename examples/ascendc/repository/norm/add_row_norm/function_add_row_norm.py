"""The golden of AddRowNorm. It loads by itself, since it lies beside the case file."""

import harness


@harness.golden("add_row_norm", op="aclnnAddRowNorm")
def add_row_norm(x, residual=None, epsilon=1e-6):
    h = x.double() if residual is None else x.double() + residual.double()
    rstd = (h.square().mean(-1, keepdim=True) + epsilon).rsqrt()
    return (h * rstd).to(x.dtype), rstd.float()
