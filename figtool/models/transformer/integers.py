"""Linear layers in 8-bit integers, for x86 processors that lack bfloat16."""

import torch
from torch import Tensor

from figtool.models.transformer.network import cpu_has


class IntegerLinear(torch.nn.Module):
    """Each token has its own scale. torch's dynamic quantiser has one for the whole batch, which
    is less exact and lets a text's score depend on its neighbours in the stream.
    """

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        # Without VNNI, products are summed in pairs in 16 bits, which full weights would overflow.
        most = 127 if cpu_has("avx512_vnni") or cpu_has("avx_vnni") else 63
        self.steps = layer.weight.abs().amax(1).clamp_min(1e-12) / most
        weights = (layer.weight / self.steps[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(weights, None)
        self.zeros = torch.zeros(len(weights), dtype=torch.int64)
        self.bias = torch.zeros(len(weights)) if layer.bias is None else layer.bias

    def forward(self, x: Tensor) -> Tensor:
        steps = torch.maximum(x.amax(-1, True), -x.amin(-1, True)).clamp_min(1e-12) / 127
        levels = x.div(steps).add_(128.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128,  # the input, with its scale and zero point
            self.packed, self.steps, self.zeros, None,  # the same for the weights, and no bias
            1.0, 0, x.dtype, "none", [], "",  # a plain output
        )  # fmt: skip
        return torch.addcmul(self.bias, products, steps, out=products)


def use_integers(network: torch.nn.Module) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            network.set_submodule(name, IntegerLinear(layer))
