"""How format-1.tar.xz was made. It runs only with the package as of commit 2ec8ee8, and is kept to say what is in it.

usage: python make_format_1.py HOME, and then: tar --create --xz --file format-1.tar.xz --directory HOME .
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import duckdb
import torch
from frus_threats.measure.refresh import refresh_measures
from frus_threats.warehouse.ingest import ingest_batch
from frus_threats.warehouse.membership import update_memberships
from frus_threats.warehouse.planning import plan_ingest
from frus_threats.warehouse.publish import publish
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import BertConfig, BertModel

from frus_threats.collections import load_collections
from frus_threats.demo import make_demo_home
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.models import steps
from frus_threats.models.paper.cross_validation import cross_validate
from frus_threats.models.paper.reproduction import reproduce_paper
from frus_threats.models.scorer import Scorer
from frus_threats.orchestration import upkeep
from frus_threats.settings import Settings
from frus_threats.store import Store, records

home = Path(sys.argv[1])
encoder = home.with_name("encoder")
make_demo_home(home)
for volume in ("demo1962v02", "demo1962v03", "demo1961-62v04"):
    (home / "invented" / f"{volume}.xml").unlink()
(home / "invented" / "collections.yaml").write_text("marenport: [demo1961v01]\n")
store = Store(replace(Settings.load(home), workers=1, encoder=str(encoder)))
ingest_batch(store, *plan_ingest(store, load_collections(store.settings)["marenport"]))
update_memberships(store, "marenport")

save_construct(store, "harbor", "The sentence speaks of the harbor.", ["harbor"], "first")
for coder, queue, count in (("first", "random", 40), ("second", "uncertain", 6)):
    for _ in range(count):
        offer = next_sentence(store, queue, "harbor", coder, "marenport")
        answer(store, coder, "harbor", SentenceKey(*offer[:3]), int("harbor" in offer.text), queue, offer.draw)
upkeep.attach(store)
steps.refresh_linear(store)
upkeep.serve(store)

texts = store.read(store.record("corpus/demo1961v01"), "sentences")["text"].to_pylist()
tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
tokenizer.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=["[PAD]", "[UNK]"]))
torch.manual_seed(0)
sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size(), **sizes)).save_pretrained(encoder)
tokenizer.save(str(encoder / "tokenizer.json"))
steps.refresh_encoder(store)
steps.pin(store, next(model.key for model in store.records("models").values() if "threat" in model.info["encoders"]))
for step in (upkeep.serve, upkeep.index_text, refresh_measures, cross_validate, reproduce_paper, publish):
    print(step(store))

with duckdb.connect(store.settings.database) as database:
    database.execute("CREATE TABLE my_notes AS SELECT 'd1' AS document, 'Read again' AS note")
    database.execute("CREATE VIEW my_documents AS FROM documents JOIN my_notes USING (document)")
Scorer(store).score(texts[:40]).to_csv(home / "my-scores.csv", index=False)
records.GRACE_SECONDS = -1
store.prune()
shutil.rmtree(home / "locks")
