"""Linear layers in 8-bit integers, for x86 processors that lack bfloat16."""

import torch
from torch import Tensor

from figtool.models.transformer.network import cpu_has

# Any ordinary text shows which of a layer's inputs run large.
PROBE = (
    "Oh great, the 9:15 train is late again! We waited an hour, and nobody told us why. "
    "@Ada did you see it? #fun :) Thanks for the lovely soup... I think it was really good."
)
_OUTLIERS = 16


class IntegerLinear(torch.nn.Module):
    """Each token has its own scale, and the few inputs that dwarf the rest stay in float32.

    torch's dynamic quantiser has one scale for the whole batch, which is far less exact and lets
    a text's score depend on its neighbours in the stream.
    """

    def __init__(self, layer: torch.nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        self.outliers = peaks.argsort(descending=True)[:_OUTLIERS]
        self.exact = layer.weight[:, self.outliers].T.contiguous()
        rest = layer.weight.index_fill(1, self.outliers, 0)
        # Without VNNI, products are summed in pairs in 16 bits, which full weights would overflow.
        most = 127 if cpu_has("avx512_vnni") or cpu_has("avx_vnni") else 63
        self.steps = rest.abs().amax(1).clamp_min(1e-12) / most
        weights = (rest / self.steps[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(weights.to(torch.int8), None)
        self.zeros = torch.zeros(len(weights), dtype=torch.int64)
        # Two more rows put back what each token was shifted by, and add the bias.
        bias = torch.zeros(len(weights)) if layer.bias is None else layer.bias
        self.exact = torch.vstack((self.exact, weights.sum(1) * self.steps, bias))

    def forward(self, inputs: Tensor) -> Tensor:
        x = inputs.reshape(-1, inputs.shape[-1])
        rest = x.index_fill(1, self.outliers, 0)
        lows = rest.amin(1, True)
        steps = (rest.amax(1, True) - lows).clamp_min(1e-12) / 255
        levels = rest.sub_(lows - steps / 2).div_(steps).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0,  # the input, with its scale and zero point
            self.packed, self.steps, self.zeros, None,  # the same for the weights, and no bias
            1.0, 0, x.dtype, "none", [], "",  # a plain output
        )  # fmt: skip
        exact = torch.hstack((x[:, self.outliers], lows, torch.ones_like(lows)))
        return products.mul_(steps).addmm_(exact, self.exact).view(*inputs.shape[:-1], -1)


def use_integers(network: torch.nn.Module, probe: list[int]) -> None:
    peaks: dict[torch.nn.Module, Tensor] = {}

    def record(layer: torch.nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].flatten(end_dim=-2).norm(dim=0)

    layers = {name: m for name, m in network.named_modules() if isinstance(m, torch.nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    network(torch.tensor([probe]))
    for name, layer in layers.items():
        if layer in peaks:
            network.set_submodule(name, IntegerLinear(layer, peaks[layer]))
