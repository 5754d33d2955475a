"""Fine-tuning, with progress and with checkpoints to resume from."""

import logging
import math
import os
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from frus_threats.files import put_in_place
from frus_threats.models.encoder.network import Network, padded
from frus_threats.models.encoder.recipe import Recipe

log = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 300
FIRST_ESTIMATE_SECONDS, PROGRESS_SECONDS = 20, 60
WARM_UP = 0.06
HEAD_LEARNING_RATE = 1e-3


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_bfloat16() -> bool:
    """Whether the hardware multiplies in 16 bits. Emulated, that is slower than 32."""
    if device() == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


def batches(lengths: np.ndarray, recipe: Recipe) -> list[np.ndarray]:
    """Every step's sentences. They are of like length and about the same in tokens, so little is spent on padding."""
    random = np.random.default_rng(0)
    steps: list[np.ndarray] = []
    for epoch in range(math.ceil(recipe.epochs)):
        order = np.argsort(lengths + 3 * random.random(len(lengths)))
        ends = np.flatnonzero(np.diff(lengths[order].cumsum() // recipe.batch_tokens)) + 1
        parts = np.split(order, ends)
        taken = math.ceil(min(1, recipe.epochs - epoch) * len(parts))
        steps += [parts[index] for index in random.permutation(len(parts))[:taken]]
    return steps


class Training:
    """`targets` has a row for each sentence and a column for each construct, with NaN where there is no label."""

    def __init__(
        self, pretrained: Path, tokens: Sequence[Sequence[int]], targets: np.ndarray, recipe: Recipe, threads: int
    ) -> None:
        # oneDNN would keep a kernel and its scratch memory for each of a thousand shapes: 2 GB more.
        os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="64", LRU_CACHE_CAPACITY="16")
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        self.tokens = tokens
        self.targets = torch.tensor(targets, dtype=torch.float32, device=device())
        self.steps = batches(np.array([len(sentence) for sentence in tokens]), recipe)
        self.done = 0
        self.network = Network(pretrained, targets.shape[1]).to(device())
        head, layers = self.network.head, self.network.layers()
        head.weight.data *= 0.1
        head.bias.data = self.targets.nanmean(0).logit(1e-3)

        trained = layers[round(recipe.frozen_share * len(layers)) :]
        self.network.body.requires_grad_(False)
        trained.requires_grad_(True)
        peaks = {trained: recipe.learning_rate, head: HEAD_LEARNING_RATE}
        groups = [{"params": list(part.parameters()), "peak": peak} for part, peak in peaks.items()]
        self.optimizer = torch.optim.AdamW(groups, fused=True)

    def run(self, checkpoint: Path) -> Network:
        if checkpoint.exists():
            self._load(checkpoint)
            log.info("Resuming the encoder's training at step %d of %d", self.done, len(self.steps))
        first, started = self.done, time.monotonic()
        saved, told = started, started - PROGRESS_SECONDS + FIRST_ESTIMATE_SECONDS
        while self.done < len(self.steps):
            self.step()
            now = time.monotonic()
            if now - told >= PROGRESS_SECONDS:
                minutes = (now - started) / (self.done - first) * (len(self.steps) - self.done) / 60
                log.info(
                    "Training the encoder: step %d of %d, about %.0f min left", self.done, len(self.steps), minutes
                )
                told = now
            if now - saved >= CHECKPOINT_SECONDS or self.done == len(self.steps):
                self._save(checkpoint)
                saved = now
        self.optimizer.state.clear()
        return self.network

    def step(self) -> None:
        batch, total = self.steps[self.done], len(self.steps)
        rate = min((self.done + 1) / max(1, WARM_UP * total), (total - self.done) / ((1 - WARM_UP) * total))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        with torch.autocast(device(), torch.bfloat16, enabled=has_bfloat16()):
            pooled = self.network.pooled(*padded([self.tokens[index] for index in batch], device()))
        targets = self.targets[batch]
        known = ~targets.isnan()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            self.network.head(pooled)[known], targets[known], reduction="sum"
        )
        # Divided by the mean batch, not by this one, so that a short sentence weighs as much as a long one.
        (loss * total / sum(map(len, self.steps))).backward()
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.done += 1

    def _save(self, checkpoint: Path) -> None:
        tensors = {"done": torch.tensor(self.done)}
        for name, weights in self.network.trained().items():
            tensors[name] = weights.detach()
            tensors |= {f"{name}:{part}": state for part, state in self.optimizer.state[weights].items()}
        partial = checkpoint.with_suffix(".partial")
        save_file(tensors, partial)
        put_in_place(partial, checkpoint)

    def _load(self, checkpoint: Path) -> None:
        tensors = load_file(checkpoint, device())
        self.done = int(tensors["done"])
        for name, weights in self.network.trained().items():
            weights.data.copy_(tensors[name])
            for part in ("step", "exp_avg", "exp_avg_sq"):
                self.optimizer.state[weights][part] = tensors[f"{name}:{part}"]
