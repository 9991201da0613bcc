"""Fine-tunes low-rank adapters on an encoder's upper layers, under a linear head."""

import re
from typing import Any

import numpy as np
import peft
import torch
from peft.helpers import disable_input_dtype_casting
from transformers import get_linear_schedule_with_warmup

from figtool import progress
from figtool.arrays import Array
from figtool.errors import FigtoolError
from figtool.models.protocol import Params, State
from figtool.models.transformer.encoder import Encoder, Input
from figtool.models.transformer.network import best_device, best_dtype, embed

_SCALE = 2  # of an adapter's product; the stored `up` includes it
_ENOUGH_EXAMPLES = 10_000  # what the default number of epochs aims to show
_DEFAULT_EPOCHS = 2, 8  # its bounds
_FAIR_TRIAL = 2000  # examples shown
_POOL = 50  # batches' worth of examples that are sorted by length together


def fine_tune(
    encoder: Encoder, inputs: list[Input], y: Array, weights: Array, classes: int, params: Params
) -> State:
    """The `adapters`, each adding `up @ down` to the weight that it is named for, and the head."""
    device, start = best_device(), params.get("start")
    dtype = best_dtype(device)
    with torch.random.fork_rng([]):
        torch.manual_seed(params["seed"])
        network = encoder.network().to(dtype)
        adapters = _add_adapters(network, params)
        head = torch.nn.Linear(network.config.hidden_size, classes)
    stored = {"head": head.weight, "bias": head.bias}
    for name, parameter in stored.items():
        parameter.data = torch.tensor(start[name]) if start else torch.zeros_like(parameter)
    model = torch.nn.ModuleList([network, head]).to(device).train()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    batches, weights = plan_batches(np.array([len(item.ids) for item in inputs]), weights, params)
    optimiser = torch.optim.AdamW(trained, params["learning_rate"], fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 16, len(batches))  # type: ignore[no-untyped-call]
    targets, shares = torch.tensor(y).to(device), torch.tensor(weights).float().to(device)
    chances = []  # that the model gave each example's own class
    for rows in progress.track(batches, "Fine-tuning", len(batches)):
        with (
            torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16),
            disable_input_dtype_casting(network),
        ):
            means = embed(network, [inputs[row] for row in rows], encoder.tokenizer.pad_token_id)
        losses = torch.nn.functional.cross_entropy(head(means), targets[rows], reduction="none")
        (losses @ shares[rows] / params["batch_size"]).backward()
        if not torch.nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
            raise FigtoolError("fine-tuning diverged; try a lower `--set learning_rate=`")
        chances += (-losses).exp().tolist()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    # Too high a rate can collapse an encoder, which then gives every text the same score.
    if len(chances) > _FAIR_TRIAL and np.mean(chances[-_FAIR_TRIAL // 4 :]) < 1.02 / classes:
        progress.note("fine-tuning learned nothing; check the labels, or lower learning_rate")
    return {name: parameter.numpy(force=True) for name, parameter in stored.items()} | {
        "adapters": {
            name: {
                "down": down.half().numpy(force=True),
                "up": (up * _SCALE).half().numpy(force=True),
            }
            for name, (down, up) in adapters.items()
        }
    }


def plan_batches(lengths: Array, weights: Array, params: Params) -> tuple[list[list[int]], Array]:
    """Batches of like length for all epochs, and the weight that is left for each row's loss.

    A light row is drawn less often instead of counting for less: the same loss, in less time.
    """
    random, size = np.random.default_rng(params["seed"]), params["batch_size"]
    chances = np.minimum(weights / min(weights.max(), 4 * weights.mean()), 1)
    epochs = params["epochs"] or np.clip(round(_ENOUGH_EXAMPLES / chances.sum()), *_DEFAULT_EPOCHS)
    phases = random.random(len(weights))  # each row comes round at even intervals
    batches: list[list[int]] = []
    for epoch in range(int(np.ceil(epochs))):
        due = np.floor(phases + chances * min(epoch + 1, epochs)) > np.floor(
            phases + chances * epoch
        )
        drawn = random.permutation(np.flatnonzero(due))
        rows = drawn[np.lexsort((lengths[drawn], np.arange(len(drawn)) // (size * _POOL)))]
        starts = random.permutation(np.arange(0, len(rows), size))
        batches += [rows[start : start + size].tolist() for start in starts]
    return batches, weights / chances / (weights.sum() / chances.sum())


def _add_adapters(network: Any, params: Params) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
    """Each adapted layer's `down` and `up`. A model that is started from sets their shape."""
    start = (params.get("start") or {}).get("adapters", {})
    names = list(start) or _upper_linear_layers(network, params["layers"])
    rank = len(start[names[0]]["down"]) if start else params["adapter_rank"]
    config = peft.LoraConfig(r=rank, lora_alpha=rank * _SCALE, target_modules=names)
    peft.inject_adapter_in_model(config, network)
    adapters = {}
    for name in names:
        layer = network.get_submodule(name)
        down, up = (part["default"].float().weight for part in (layer.lora_A, layer.lora_B))
        if start:
            down.data = torch.tensor(start[name]["down"]).float()
            up.data = torch.tensor(start[name]["up"]).float() / _SCALE
        adapters[name] = down, up
    return adapters


def _upper_linear_layers(network: Any, layers: int) -> list[str]:
    depths = {
        name: int(number[1])
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and (number := re.search(r"\.(\d+)\.", name))
    }
    return [name for name, depth in depths.items() if depth > max(depths.values()) - layers]
