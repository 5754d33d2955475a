"""What GitHub and the site serve, going by GitHub's docs and the site's source (HistoryAtState/hsg-shell)."""

import json
from html import escape

from lxml import etree

TEI = "{http://www.tei-c.org/ns/1.0}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
FEED = "/open/frus-latest.xml?n=10000"
TREE = "/repos/HistoryAtState/frus/git/trees/master?recursive=1"
FILE = "/HistoryAtState/frus/master/volumes/{}.xml"
PER_PAGE = 30
BLOCKS = {"dateline", "opener", "closer", "signed", "salute", "postscript", "figure", "lg", "l"}


def tree(hashes, truncated=False):
    entries = [{"path": path, "type": "blob", "sha": sha} for path, sha in hashes.items()]
    return json.dumps({"tree": [{"path": "volumes", "type": "tree"}, *entries], "truncated": truncated}).encode()


def robots(delay):
    return f"User-agent: *\nDisallow: /cms\nDisallow: /*pg_\nDisallow: /search\nCrawl-delay: {delay}\n".encode()


def feed(updated):
    entries = "".join(
        f"<entry><id>https://site.invalid/historicaldocuments/{volume}</id><updated>{when}</updated></entry>"
        for volume, when in updated.items()
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><updated>2026</updated>{entries}</feed>'.encode()


def render(volume, tei, build=1):
    """All pages by path. `build` changes what the site changes by itself: its menus and its footnotes' ids."""
    root = etree.fromstring(tei, etree.XMLParser(remove_comments=True, remove_pis=True, collect_ids=False))
    base = f"/historicaldocuments/{volume}"
    title = root.findtext(f".//{TEI}title[@type='complete']")
    toc = _toc(base, root.xpath("*/*/*[local-name() = 'div']"))
    contents = f'<h1>{escape(title or "")}</h1><div class="hsg-frus__toc"><div class="toc-inner">{toc}</div></div>'
    pages = {base: _page(f'<div id="volume"><div id="content-inner">{contents}</div></div>', build)}
    divs = [div for div in root.iter(TEI + "div") if div.get(XML_ID)]
    for div, following in zip(divs, [*divs[1:], None], strict=True):
        after = "#" if following is None else f"{base}/{following.get(XML_ID)}"
        for query, content in _contents(base, div, build):
            inner = f'<div id="content-container"><div class="content">{content}</div></div>'
            nav = f'<a class="nav-next" href="{after}">next</a>'
            pages[f"{base}/{div.get(XML_ID)}{query}"] = _page(f'<div id="content-inner">{inner}</div>{nav}', build)
    return pages


def _page(content, build):
    menu = f'<nav><h4><a href="/search">Search</a></h4><p>Build {build}</p></nav><script>var x = "<p>";</script>'
    return f'<!DOCTYPE html><html><head><meta charset="utf-8"></head><body>{menu}{content}</body></html>'.encode()


def _is_document(div):
    return div.get("type") == "document" and div.get(XML_ID)


def _title(div):
    head = div.find(TEI + "head")
    return "" if head is None else _Text(None).children(head)


def _toc(base, divs):
    entries = []
    for div in divs:
        if (name := div.get(XML_ID)) and not _is_document(div):
            numbers = [inner.get("n") for inner in div.iter(TEI + "div") if _is_document(inner)]
            span = f" (Documents {numbers[0]}–{numbers[-1]})" if numbers[1:] else f" (Document {''.join(numbers)})"
            link = f'<a class="toc-link" id="toc-{name}" href="{base}/{name}">{_title(div)}</a>'
            entries.append(f"<li>{link}{span if numbers else ''}{_toc(base, div.findall(TEI + 'div'))}</li>")
    return f"<ul>{''.join(entries)}</ul>" if entries else ""


def _contents(base, div, build):
    inner = div.findall(TEI + "div")
    if _is_document(div) or not any(child.get("type") for child in inner) or div.get(XML_ID) == "persons":
        text = _Text(build)
        yield "", f'{text.element(div)}<div class="footnotes"><ol>{"".join(text.notes)}</ol></div>'
        return
    documents = [child for child in inner if _is_document(child)]
    starts = range(1, max(len(documents), 1) + 1, PER_PAGE)
    links = "".join(f'<li><a href="?start={start}">{start}</a></li>' for start in starts)
    paging = f'<ul class="pagination">{links}</ul>' if len(starts) > 1 else ""
    subchapters = (
        f'<hr><div><h4>Contents</h4><div class="toc-inner">{toc}</div></div>' if (toc := _toc(base, inner)) else ""
    )
    for start in starts:
        listed = "".join(
            f'<div><hr class="list"><h4><a href="{base}/{document.get(XML_ID)}">{_title(document)}</a></h4></div>'
            for document in documents[start - 1 : start - 1 + PER_PAGE]
        )
        page = f'<div class="tei-div2"><h3>{_title(div)}</h3>{paging}{listed}{paging}{subchapters}</div>'
        yield "" if start == 1 else f"?start={start}", page


class _Text:
    """With no `build`, notes are left out, as they are in lists of titles."""

    def __init__(self, build):
        self.build, self.notes = build, []

    def children(self, element):
        return escape(element.text or "") + "".join(self.element(child) + escape(child.tail or "") for child in element)

    def element(self, element):
        name, rend = etree.QName(element).localname, element.get("rend", "")
        if name == "note" and (self.build is None or rend != "inline"):
            return "" if self.build is None else self.footnote(element)
        if name == "list":
            return self.list(element)
        if name == "pb":
            return f'<a class="tei-pb1" id="{element.get(XML_ID)}">[Page {element.get("n")}]</a>'
        if name == "lb":
            return '<br class="tei-lb">'
        if name == "gap" or element.get("type") == "shortened-for-running-head":
            return ""
        tag, classes = _style(name, element)
        named = f' id="{element.get(XML_ID)}"' if element.get(XML_ID) else ""
        return f'<{tag} class="{classes} {rend}"{named}>{self.children(element)}</{tag}>'

    def footnote(self, note):
        self.notes.append("")
        at, number = len(self.notes), note.get("n", "*")
        key = f"{self.build}.4.{at}"
        self.notes[at - 1] = (
            f'<li class="footnote" id="fn:{key}" value="{number}"><span class="fn-content">{self.children(note)}</span>'
            f'<a class="fn-back" href="#fnref:{key}">↩</a></li>'
        )
        return f'<span id="fnref:{key}"><a class="note" rel="footnote" href="#fn:{key}">{number}</a></span>'

    def list(self, element):
        head, items = element.find(TEI + "head"), []
        labelled = element.find(TEI + "label") is not None
        for item in element.iterchildren(TEI + "item"):
            label = item.getprevious()
            if labelled and label is not None and label.tag == TEI + "label":
                items.append(f"<dt>{self.children(label)}</dt><dd>{self.children(item)}</dd>")
            else:
                items.append(f'<li class="tei-item">{self.children(item)}</li>')
        heading, classes = "", "tei-list9 hsg-list"
        if head is not None:
            heading = f'<h4 class="tei-list1 listHead">{self.children(head)}</h4>'
            classes = "tei-list2 list hsg-list-default"
        elif element.get("type") in ("participants", "to", "from", "subject"):
            classes = "tei-list4 hsg-list-default"
        tag = "dl" if labelled else "ul"
        return f'{heading}<{tag} class="{classes}">{"".join(items)}</{tag}>'


def _style(name, element):
    if name == "head":
        parent = etree.QName(element.getparent()).localname
        return {"div": ("h3", "tei-head7"), "attachment": ("h1", "tei-head6")}.get(parent, ("div", "tei-head2"))
    if name == "p":
        return "p", {"center": "tei-p1", "flushleft": "tei-p2"}.get(element.get("rend"), "tei-p3")
    if name == "quote":
        inline = element.xpath("ancestor::*[local-name() = 'p']") and element.find(f".//{TEI}p") is None
        return ("span", "tei-quote1") if inline else ("div", "tei-quote2")
    return {
        "div": ("div", "tei-div3"),
        "note": ("p", "tei-note2"),
        "attachment": ("section", "tei-frus_attachment attachment"),
        "table": ("table", "tei-table2 table"),
        "row": ("tr", "tei-row"),
        "cell": ("td", "tei-cell"),
    }.get(name, ("div" if name in BLOCKS else "span", f"tei-{name}"))
