"""Labels with an adapted encoder: adapters merged, inputs sorted by length, low precision."""

import numpy as np
import torch

from figtool.arrays import Array
from figtool.models.protocol import State
from figtool.models.transformer.encoder import Encoder
from figtool.models.transformer.inputs import Passage
from figtool.models.transformer.integers import PROBE, use_integers
from figtool.models.transformer.network import best_device, best_dtype, cpu_has, embed

_CPU_TOKENS = 1024  # in one pass: enough for fast products, few enough to stay in the cache
_GPU_TOKENS = 16_384


class Scorer:
    def __init__(self, state: State) -> None:
        self.state, self.device = state, best_device()
        self.encoder = Encoder.matching(state["encoder"])
        dtype = best_dtype(self.device)
        self.network = merged(self.encoder, state).to(self.device, dtype)
        if self.device.type == "cpu" and dtype == torch.float32 and cpu_has("avx2"):
            (probe,) = self.encoder.tokenise([Passage("", "", PROBE, "")], state["layout"])
            use_integers(self.network, probe.ids)

    def scores(self, passages: list[Passage]) -> Array:
        distinct = {passage: row for row, passage in enumerate(dict.fromkeys(passages))}
        inputs = self.encoder.tokenise(list(distinct), self.state["layout"])
        order = sorted(range(len(inputs)), key=lambda row: -len(inputs[row].ids))
        budget = _CPU_TOKENS if self.device.type == "cpu" else _GPU_TOKENS
        scores, done = np.zeros((len(inputs), len(self.state["bias"]))), 0
        while done < len(order):
            rows = order[done : done + max(1, budget // len(inputs[order[done]].ids))]
            with torch.inference_mode():
                chosen = [inputs[row] for row in rows]
                means = embed(self.network, chosen, self.encoder.tokenizer.pad_token_id)
            scores[rows] = means.numpy(force=True) @ self.state["head"].T + self.state["bias"]
            done += len(rows)
        return scores[[distinct[passage] for passage in passages]]


def merged(encoder: Encoder, state: State) -> torch.nn.Module:
    """The encoder in float32, with the adapters added into its weights."""
    network: torch.nn.Module = encoder.network()
    for name, adapter in state["adapters"].items():
        up, down = (torch.tensor(adapter[part]).float() for part in ("up", "down"))
        network.get_parameter(f"{name}.weight").addmm_(up, down)
    return network.eval()


_recent: list[Scorer] = []


def scorer_for(state: State) -> Scorer:
    """Loading takes seconds and a stream comes in many batches, so the last two are kept."""
    for scorer in _recent:
        if scorer.state is state:
            return scorer
    del _recent[:-1]
    _recent.append(Scorer(state))
    return _recent[-1]
