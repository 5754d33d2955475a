"""Fine-tuning, with progress and with checkpoints to resume from."""

import logging
import os
import time
from collections.abc import Callable, Sequence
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
MAX_GRADIENT_NORM = 5.0
Tokens = Sequence[Sequence[int]]


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def has_bfloat16(device: str) -> bool:
    """Whether the hardware multiplies in 16 bits. Emulated, that is slower than 32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


def batches(tokens: Tokens, batch_tokens: int, seed: int) -> list[np.ndarray]:
    """One pass over the sentences. A batch's are of like length, so little is spent on padding."""
    random, lengths = np.random.default_rng(seed), np.array([len(sentence) for sentence in tokens])
    order = np.argsort(lengths + 3 * random.random(len(lengths)))
    parts = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // batch_tokens)) + 1)
    return [parts[index] for index in random.permutation(len(parts))]


def train(training_on: Callable[[str], Training], checkpoint: Path) -> Network:
    """Runs the training that `training_on` makes for a device: on the GPU if that works, and else on the CPU."""
    # PyTorch also finds GPUs that are too old or too small for it. Only a first step shows that.
    if (device := best_device()) != "cpu":
        try:
            training_on(device).step()
        except RuntimeError as error:
            log.warning("The GPU failed, so the encoder is trained on the CPU: %s", str(error).partition("\n")[0])
            device = "cpu"
    return training_on(device).run(checkpoint)


class Training:
    """`targets` has a row for each sentence and a column for each construct, with NaN where there is no label."""

    head_learning_rate = 1e-3

    def __init__(
        self,
        pretrained: Path,
        tokens: Tokens,
        targets: np.ndarray,
        recipe: Recipe,
        threads: int,
        device: str = "cpu",
        start: Path | None = None,
    ) -> None:
        # oneDNN would keep a kernel and its scratch memory for each of a thousand shapes: 2 GB more.
        os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="64", LRU_CACHE_CAPACITY="16")
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        self.tokens, self.device = tokens, device
        self.targets = torch.tensor(targets, dtype=torch.float32, device=device)
        self.steps = [batch for epoch in range(recipe.epochs) for batch in batches(tokens, recipe.batch_tokens, epoch)]
        self.total = len(self.steps)
        self.mean_batch = recipe.epochs * len(tokens) / self.total
        self.done = 0
        self.network = self.new_network(pretrained, recipe)
        if start:
            self.network.load_trained(start)
        layers = self.network.layers()
        trained = layers[round(recipe.frozen_share * len(layers)) :]
        self.network.body.requires_grad_(False)
        trained.requires_grad_(True)
        peaks = {trained: recipe.learning_rate, self.network.head: self.head_learning_rate}
        groups = [{"params": list(part.parameters()), "peak": peak} for part, peak in peaks.items()]
        self.optimizer = torch.optim.AdamW(groups, fused=True)

    def new_network(self, pretrained: Path, recipe: Recipe) -> Network:
        network = Network(pretrained, self.targets.shape[1], recipe.layers).to(self.device)
        network.head.weight.data *= 0.1
        network.head.bias.data = self.targets.nanmean(0).logit(1e-3)
        return network

    def loss(self, batch: np.ndarray) -> torch.Tensor:
        """Summed over the batch."""
        with torch.autocast(self.device, torch.bfloat16, enabled=has_bfloat16(self.device)):
            pooled = self.network.pooled(*padded([self.tokens[index] for index in batch], self.device))
        logits, targets = self.network.head(pooled), self.targets[batch]
        return torch.nn.functional.binary_cross_entropy_with_logits(
            logits, targets.nan_to_num(), (~targets.isnan()).float(), reduction="sum"
        )

    def run(self, checkpoint: Path) -> Network:
        if checkpoint.exists():
            self._load(checkpoint)
            log.info("Resuming the encoder's training at step %d of %d", self.done, self.total)
        first, started = self.done, time.monotonic()
        saved, told = started, started - PROGRESS_SECONDS + FIRST_ESTIMATE_SECONDS
        while self.done < self.total:
            self.step()
            now = time.monotonic()
            if now - told >= PROGRESS_SECONDS:
                minutes = (now - started) / (self.done - first) * (self.total - self.done) / 60
                log.info("Training the encoder: step %d of %d, about %.0f min left", self.done, self.total, minutes)
                told = now
            if now - saved >= CHECKPOINT_SECONDS or self.done == self.total:
                self._save(checkpoint)
                saved = now
        self.optimizer.state.clear()
        return self.network

    def step(self) -> None:
        batch, total = self.steps[self.done], self.total
        rate = min((self.done + 1) / max(1, WARM_UP * total), (total - self.done) / ((1 - WARM_UP) * total))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        # Divided by the mean batch, not by this one, so that a short sentence weighs as much as a long one.
        (self.loss(batch) / self.mean_batch).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM)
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
        tensors = load_file(checkpoint, self.device)
        self.done = int(tensors["done"])
        for name, weights in self.network.trained().items():
            weights.data.copy_(tensors[name])
            for part in ("step", "exp_avg", "exp_avg_sq"):
                self.optimizer.state[weights][part] = tensors[f"{name}:{part}"]
