"""A pretrained transformer with mean pooling and one logit for each construct."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from frus_threats.models.encoder.recipe import MAX_TOKENS


class Network(nn.Module):
    def __init__(self, pretrained: Path, constructs: int, layers: int | None = None) -> None:
        super().__init__()
        # Transformers would warn of the pretrained classification head, which is left out on purpose.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.body = AutoModel.from_pretrained(pretrained, dtype=torch.float32, use_safetensors=True)
        config = self.body.config
        if layers:
            del self.layers()[layers:]
        self.head = nn.Linear(config.hidden_size, constructs)
        self.body.set_input_embeddings(HalfEmbedding(self.body.get_input_embeddings()))
        if ShortAttention.suits(config):
            for layer in self.layers():
                layer.attention.self = ShortAttention(layer.attention.self)
        # Also while training: dropout costs a CPU much time, and gains nothing in so few epochs.
        self.eval()

    def layers(self) -> nn.ModuleList:
        """The transformer's layers, lowest first."""
        return next(module for module in self.body.modules() if isinstance(module, nn.ModuleList))

    def trained(self) -> dict[str, Tensor]:
        return {name: weights for name, weights in self.named_parameters() if weights.requires_grad}

    def load_trained(self, path: Path) -> None:
        assert not self.load_state_dict(load_file(path), strict=False).unexpected_keys

    def pooled(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.body(input_ids=tokens, attention_mask=mask).last_hidden_state.float()
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.head(self.pooled(tokens, mask))


def padded(sentences: Sequence[Sequence[int]], device: Any = "cpu") -> tuple[Tensor, Tensor]:
    """Tokens and their mask. Few distinct lengths mean few compiled kernels, and less memory."""
    lengths = torch.tensor([len(tokens) for tokens in sentences])
    width = -(-int(lengths.max()) // 2) * 2
    tokens = torch.tensor([[*tokens, *[0] * (width - len(tokens))] for tokens in sentences])
    return tokens.to(device), (torch.arange(width) < lengths[:, None]).long().to(device)


class HalfEmbedding(nn.Module):
    """Frozen word embeddings in 16 bits. They are over half of DeBERTa's weights."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        self.weight = nn.Parameter(embedding.weight.detach().half(), requires_grad=False)

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.weight).float()


class ShortAttention(nn.Module):
    """DeBERTa's attention over only the relative positions that occur in the sentence, in place of all 512."""

    @staticmethod
    def suits(config: Any) -> bool:
        return (
            config.model_type == "deberta-v2"
            and getattr(config, "share_att_key", False)
            and set(config.pos_att_type) == {"c2p", "p2c"}
            # Distances up to half the number of buckets each have a bucket of their own.
            and getattr(config, "position_buckets", 0) >= 2 * MAX_TOKENS
        )

    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.query_proj, self.key_proj = attention.query_proj, attention.key_proj
        self.value_proj = attention.value_proj
        self.heads, self.size = attention.num_attention_heads, attention.attention_head_size
        self.centre = attention.pos_ebd_size

    def forward(self, states: Tensor, mask: Tensor, *_: Any, rel_embeddings: Tensor, **__: Any) -> tuple[Tensor, None]:
        batch, length = states.shape[:2]
        query, key, value = (
            project(states).view(batch, length, self.heads, self.size).transpose(1, 2)
            for project in (self.query_proj, self.key_proj, self.value_proj)
        )
        # Projected before they are cut to the sentence, so that an exported model holds them as constants.
        positions = rel_embeddings[self.centre - MAX_TOKENS : self.centre + MAX_TOKENS]
        position_query, position_key = (
            project(positions)
            .view(2 * MAX_TOKENS, self.heads, self.size)
            .permute(1, 2, 0)[..., MAX_TOKENS - length : MAX_TOKENS + length]
            for project in (self.query_proj, self.key_proj)
        )
        places = torch.arange(length, device=states.device)
        distance = (places[:, None] - places + length).expand(batch, self.heads, length, length)
        scores = (
            query @ key.transpose(2, 3)
            + (query @ position_key).gather(3, distance)
            + (key @ position_query).transpose(2, 3).gather(2, distance)
        ) / (3 * self.size) ** 0.5
        weights = scores.masked_fill(mask == 0, -1e4).softmax(3)
        return (weights @ value).transpose(1, 2).reshape(batch, length, self.heads * self.size), None
