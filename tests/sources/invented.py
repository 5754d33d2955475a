"""An invented volume: no word of it is from FRUS."""

VOLUME = "frus1961-63v99"
BASE = f"/historicaldocuments/{VOLUME}"

FIRST = """<div type="document" xml:id="d1" n="1">
<head>1. Telegram From the <gloss type="from">Embassy in Erewhon</gloss> to the <gloss type="to">Department of
State</gloss><note n="0" type="source">Source: Invented Files, 100/1–161. Secret; Priority.</note></head>
<opener><dateline><placeName>Nowhere</placeName>, <date when="1961-05-04">May 4, 1961, 6 p.m.</date></dateline></opener>
<list type="subject"><head>SUBJECT</head><item>The closing of the ferry</item></list>
<p>Mr. Roe said that the ferry <pb n="2" xml:id="pg_2"/> would be stopped.<note n="1">An editor’s remark, <hi
rend="italic">not</hi> Roe’s.</note> He gave two reasons: <list><label>(a)</label><item>The café is shut.</item>
<label>(b)</label><item>Tolls are &lt; 2 pence.</item></list> We doubt both of them.</p>
<table><row><cell>Ferries</cell><cell>2</cell></row></table>
<closer><signed>Doe</signed></closer>
<frus:attachment><head>Letter From Roe to Doe</head><dateline><date when="1961-05-02">May 2, 1961</date></dateline>
<p>I shall stop the ferry.</p></frus:attachment></div>"""
OLD_STYLE = """<div type="document" xml:id="d2" n="2"><note rend="inline" type="source">100/2: Telegram</note>
<head>The Consul at Nowhere to the Secretary of State</head>
<dateline><date when="1961-05-05">5 May 1961</date></dateline><p>The ferry still runs today.</p></div>"""
EDITORIAL = """<div type="document" xml:id="d3" n="3"><head>3. Editorial Note</head>
<p>The ferry was sold on June 1, 1961.</p></div>"""


MESSAGE = """<div type="section" xml:id="message"><head>Message of the President</head>
<p>The ferry is safe.<note n="1">So far. [Footnote in the original.]</note></p><p>White House, December 3, 1961.</p>
<frus:attachment><div type="document"><head>Roe to Doe.</head><note rend="inline" type="source">[Telegram]</note>
<p>Send more ferries.</p><p>I have, etc.,</p></div></frus:attachment></div>"""


def _plain(number):
    head = f"<head>{number}. Memorandum From Roe to Doe</head>"
    return f'<div type="document" xml:id="d{number}" n="{number}">{head}<p>This is point {number}.</p></div>'


def tei(documents=5, front=""):
    """A chapter whose own documents come before and after a subchapter's."""
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0" xmlns:frus="http://history.state.gov/frus/ns/1.0">
<teiHeader><fileDesc><titleStmt><title type="complete">Invented Relations</title></titleStmt></fileDesc></teiHeader>
<text><front><div type="section" xml:id="persons"><head>Persons</head>
<list><item><persName xml:id="p_RJ1">Roe, Jane</persName>, Minister of Ferries</item></list></div>{front}</front>
<body><div type="compilation" xml:id="comp1"><head>Erewhon</head>{FIRST}
<div type="chapter" xml:id="ch1"><head>The ferry</head>{OLD_STYLE}{EDITORIAL}</div>
{"".join(map(_plain, range(4, documents + 1)))}</div></body></text></TEI>""".encode()
