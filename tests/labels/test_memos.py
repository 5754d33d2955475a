import re

from support import edit_volume, ingest

from frus_threats.labels.defaults import default_memos

MEMOS = """SELECT draw_order, document, min(fingerprint) FROM memo_labels JOIN sentences USING (volume, document)
           WHERE volume = 'demo1961v01' GROUP BY ALL"""


def test_a_memos_label_follows_a_renumbering(store, query):
    assert query("SELECT count(*) FROM memo_labels") == [(len(default_memos(store)),)]
    before = query(MEMOS)
    edit_volume(store, "demo1961v01", lambda xml: re.sub(r'(?<=xml:id="d)\d+', lambda n: str(int(n[0]) + 1), xml))
    ingest(store, "marenport")
    after = query(MEMOS)
    assert set(after) <= {(order, f"d{int(document[1:]) + 1}", first) for order, document, first in before}
    assert len(after) > 0.8 * len(before)
