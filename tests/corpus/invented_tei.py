"""Builds TEI for the tests. Every word in these files is invented."""

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate

VOLUME = "frus1961-63v99"


def tei(body, persons=(), before=""):
    items = "".join(
        f'<item><hi><persName xml:id="p{number}">{name}</persName>,</hi> {description}</item>'
        for number, (name, description) in enumerate(persons)
    )
    return (
        f'{before}<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:frus="http://history.state.gov/frus/ns/1.0">'
        '<teiHeader><fileDesc><titleStmt><title type="complete">An Invented Volume</title></titleStmt></fileDesc>'
        f'</teiHeader><text><front><div xml:id="persons"><list>{items}</list></div></front>'
        f"<body>{body}</body></text></TEI>"
    ).encode()


def document(content, head="1. Paper", attributes='xml:id="d1"'):
    return f'<div type="document" {attributes}><head>{head}</head>{content}</div>'


def rows(body, persons=()):
    return {name: table.to_pylist() for name, table in tabulate(read_volume(VOLUME, tei(body, persons))).items()}
