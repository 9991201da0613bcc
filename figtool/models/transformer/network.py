"""What training and labelling share: the device, and the pass through the encoder."""

from typing import Any

import torch
from torch import Tensor

from figtool.models.transformer.encoder import Input


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def best_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and cpu_has("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


def cpu_has(capability: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(capability))


def embed(network: Any, inputs: list[Input], padding: int) -> Tensor:
    """For each input, the mean of the last layer over the utterance's own tokens."""
    width, device = max(len(item.ids) for item in inputs), network.device
    ids = [item.ids + [padding] * (width - len(item.ids)) for item in inputs]
    bounds = [(item.start, item.end, len(item.ids)) for item in inputs]
    starts, ends, sizes = torch.tensor(bounds, device=device).T[..., None]
    places = torch.arange(width, device=device)
    output = network(torch.tensor(ids, device=device), attention_mask=(places < sizes).long())
    own = (places >= starts) & (places < ends)
    means: Tensor = (output.last_hidden_state.float() * own[..., None]).sum(1) / (ends - starts)
    return means
