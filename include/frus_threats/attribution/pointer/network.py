"""The encoder with a head that scores each ordered pair of candidates, and each domain."""

from pathlib import Path

import torch
from torch import Tensor, nn

from frus_threats.attribution.pointer.inputs import Inputs
from frus_threats.models.encoder.network import Network
from frus_threats.tables.attributions import DOMAINS

SIZE, PAIR_SIZE, DROPOUT = 128, 32, 0.1


class Pointer(Network):
    def __init__(self, pretrained: Path, layers: int | None, sample: Inputs) -> None:
        super().__init__(pretrained, len(DOMAINS), layers)
        self.head = Head(self.body.config.hidden_size, sample)
        self.eval()

    def forward(self, tokens: Tensor, *known: Tensor) -> tuple[Tensor, Tensor]:
        """From the fields of Inputs."""
        mask = (tokens > 0).long()
        return self.head(self.body(input_ids=tokens, attention_mask=mask).last_hidden_state.float(), mask, *known)


class Head(nn.Module):
    """No actor has weights of its own here: each is known only by its features and by the words that refer to it."""

    def __init__(self, width: int, sample: Inputs) -> None:
        super().__init__()
        features, passage = sample.features.shape[-1], sample.passage.shape[-1]
        self.drop = nn.Dropout(DROPOUT)
        self.words = nn.Sequential(nn.Linear(width, SIZE), nn.GELU())
        self.known = nn.Sequential(nn.Linear(features, SIZE), nn.ReLU())
        self.query = nn.Linear(SIZE, SIZE)
        self.sentence = nn.Linear(width + SIZE + passage, 2 * SIZE)
        self.actor = nn.Linear(3 * SIZE, SIZE)
        self.again, self.rivals = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, SIZE)
        self.perceiver, self.source = nn.Linear(SIZE, PAIR_SIZE), nn.Linear(SIZE, PAIR_SIZE)
        self.alone = nn.Linear(SIZE + features + width, 2)
        self.pair = nn.Linear(sample.pairs.shape[-1], 1)
        self.same = nn.Parameter(-torch.ones(1))
        self.register_buffer("diagonal", 3 * torch.eye(sample.allowed.shape[-1]), persistent=False)
        self.domain = nn.Linear(width + SIZE + passage, len(DOMAINS))

    def forward(
        self,
        states: Tensor,
        mask: Tensor,
        places: Tensor,
        features: Tensor,
        pairs: Tensor,
        passage: Tensor,
        allowed: Tensor,
    ) -> tuple[Tensor, Tensor]:
        states, present = self.drop(states), mask[..., None]
        words, known = self.words(states), self.known(features)
        whole = torch.cat([(states * present).sum(1) / present.sum(1), (words * present).amax(1), passage], -1)
        places = places / places.sum(-1, keepdim=True).clamp(min=1)
        # A candidate that is not named can still attend to "they" or "the enemy".
        attention = self.query(known) @ words.transpose(1, 2) / SIZE**0.5 + (mask[:, None] - 1) * 1e4
        shift, gate = self.sentence(whole)[:, None].chunk(2, -1)
        read = torch.cat([known * (1 + gate), places @ words, attention.softmax(-1) @ words], -1)
        actors = self.drop((self.actor(read) + shift).relu())
        actors = actors + (self.again(actors) + self.rivals(actors.amax(1, keepdim=True))).relu()
        alone = self.alone(torch.cat([actors, features, places @ states], -1))
        scores = self.perceiver(actors) @ self.source(actors).transpose(1, 2) / PAIR_SIZE**0.5
        scores = scores + alone[:, :, None, 0] + alone[:, None, :, 1] + 3 * self.pair(pairs)[..., 0]
        return scores + self.same * self.diagonal + allowed, self.domain(whole)
