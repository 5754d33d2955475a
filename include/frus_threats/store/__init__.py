"""The files that are the record of everything."""

from frus_threats.files import write_whole
from frus_threats.store.keys import code_version, digest
from frus_threats.store.record import Record
from frus_threats.store.store import Store

__all__ = ["Record", "Store", "code_version", "digest", "write_whole"]
