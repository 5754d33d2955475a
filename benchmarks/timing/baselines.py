#!/usr/bin/env python
"""Speed baselines for turning TEI volumes into sentences and stems, in CPU seconds on one core.

usage: baselines.py VOLUME.xml...        (needs lxml, beautifulsoup4, nltk, spacy)

floor   only parses the XML: nothing that reads the volume can be faster
paper   the paper's recipe as commonly written: BeautifulSoup, Punkt, NLTK words, Porter
spacy   a careful user's choice: lxml, spaCy's tokenizer and sentencizer, cached Porter

None of them writes a file or reads metadata, so each does less than the product must.
"""

import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import spacy
from bs4 import BeautifulSoup
from lxml import etree
from nltk.stem import PorterStemmer
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

TEI = "{http://www.tei-c.org/ns/1.0}"
NLP = spacy.blank("en")
NLP.add_pipe("sentencizer")
STEM = PorterStemmer().stem
CACHED_STEM = cache(STEM)


def floor(path: Path) -> list[list[str]]:
    etree.parse(path)
    return []


def paper(path: Path) -> list[list[str]]:
    punkt, words = PunktSentenceTokenizer(), NLTKWordTokenizer()
    sentences = []
    for document in BeautifulSoup(path.read_bytes(), "xml").find_all("div", type="document"):
        for note in document.find_all("note"):
            note.extract()
        for paragraph in document.find_all("p"):
            for sentence in punkt.tokenize(" ".join(paragraph.get_text().split())):
                sentences.append([STEM(word) for word in words.tokenize(sentence)])
    return sentences


def careful(path: Path) -> list[list[str]]:
    tree = etree.parse(path)
    etree.strip_elements(tree, TEI + "note", with_tail=False)
    paragraphs = (
        " ".join("".join(paragraph.itertext()).split())
        for document in tree.iter(TEI + "div")
        if document.get("type") == "document"
        for paragraph in document.iter(TEI + "p")
    )
    return [
        [CACHED_STEM(token.lower_) for token in sentence if token.is_alpha]
        for parsed in NLP.pipe(paragraphs)
        for sentence in parsed.sents
    ]


BASELINES: dict[str, Callable[[Path], list[list[str]]]] = {"floor": floor, "spacy": careful, "paper": paper}

if __name__ == "__main__":
    for name, read in BASELINES.items():
        start = time.process_time()
        count = sum(len(read(Path(path))) for path in sys.argv[1:])
        print(f"{name}\t{time.process_time() - start:.2f} s\t{count} sentences")
