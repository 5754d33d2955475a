import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer

from frus_threats.corpus.fingerprints import fingerprint, fingerprints
from frus_threats.corpus.porter import stem
from frus_threats.corpus.sentences import split
from frus_threats.corpus.stems import stem_texts


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Roe met Gen. Doe and Dr. J. R. Poe.|They spoke.",
        "The U.S. Government wrote to the U.S.S.R. about it.",
        "He blamed the U.S.|We did not reply.",
        "1042.|Deptel 1234.|Ferry held again.",
        "3. The quay is shut.|4. (a) It may open.",
        "“1. That the quay be opened.”|He agreed.",
        "See para. 6 and No. 12 of Dec. 4.|He said no.|Then he left.",
        "It is in Tab A.|Roe has it.",
        "Boats, nets, etc. were taken.|Also sails, etc.|Nobody knows why.",
        "He asked “why?” and left.|Why?|Nobody knew.",
        "They met at 9 p.m. Monday.|de Vries came late.",
        "The Mayor [Governor?] Poe spoke.|[1 line not declassified]",
        "We hope . . . that it holds. . . .|Poe does not.",
        "Two points arise: a. Would it hold?",
        "We meet at 10 a. m. Friday at the fort.",
        "Your 12, May 4, 5 p. m.|Minister declines.",
        "At 5 a.m. Mr. Roe left.",
        "The brig of Wm. Roe was seized.",
        "The cry of Banzai! in the square alarmed him.",
        "He said, «We shall resist.»|The envoy left.",
        "They may attack the port.[2]|We cannot hold it.",
        "He went to the quay …|The boats of … Roe had gone.",
        "We ask: 1. An open quay; 2. Lower tolls.|3. Nets.",
        "1) Boats for the quay|2) Nets for the boats",
        "1. The toll rose from 1 to 2.|Boats stayed away.",
        "• Boats for the quay|• Nets",
    ],
)
def test_cables_are_split_at_the_marks(marked):
    assert split(marked.replace("|", " ")) == marked.split("|")


def test_a_lost_space_still_ends_a_sentence():
    assert split("It was shut.He left for example.Com") == ["It was shut.", "He left for example.Com"]


@given(
    st.lists(
        st.sampled_from(
            [*".?!”“«»•()[]… \n—", "1. ", " 2. ", "a. m", " ", ". ", "Mr", "U.S", "The", "no", "1", "a", "é"]
        )
    ).map("".join)
)
def test_no_character_is_lost_and_no_sentence_is_blank(text):
    sentences = split(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence == sentence.strip() != "" for sentence in sentences)


def test_fingerprints():
    assert fingerprint("The convoy was held—again—at Marienborn.") == "87b66867c641229c"
    assert fingerprint("(b) THE CONVOY was held, again, at Marienbörn") == "87b66867c641229c"


def test_texts_taken_together_do_not_run_into_each_other():
    texts = ["1. Boats", "", "nets\x00ÿ", "—", "sail"]
    assert fingerprints(texts) == [fingerprint(text) for text in texts]
    assert stem_texts(texts).to_pylist() == [["boat"], [], ["net"], [], ["sail"]]
    assert fingerprints([]) == []


def test_words_spared_the_stemmer_get_its_stems():
    nltk = PorterStemmer()
    roots = [*nltk.pool, "", "a", "t", "ferr", "harbo", "negotia", "observ", "geo"]
    endings = ["", "ie", "sse", "anci", "logi", "bli", "aliti", "sion", "ion", "ant", "ement", "ou", "nes", "eed", "y"]
    words = [root + ending + plural for root in roots for ending in endings for plural in ("", "s")]
    assert [word for word in words if stem(word) != nltk.stem(word)] == []


def test_stems():
    texts = ["The U.S. ferries’ crews were seriously ALARMED—Émile, too.", "", "of 12"]
    assert stem_texts(texts).to_pylist() == [["us", "ferri", "crew", "serious", "alarm", "émile"], [], []]
    assert stem_texts(["They were running"], keep_stop_words=True).to_pylist() == [["they", "were", "run"]]


def test_stems_take_any_arrow_column():
    column = pa.chunked_array([["boats", "nets"], [None, "sails"]], pa.large_string()).slice(1)
    assert stem_texts(column).to_pylist() == [["net"], [], ["sail"]]
    assert stem_texts(pa.array(["boats", "nets"]).slice(1)).to_pylist() == [["net"]]
    assert stem_texts([]).to_pylist() == []
