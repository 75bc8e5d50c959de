"""A chart as PDF, or as SVG that may stand inside the page."""

import io
import re
import warnings
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import matplotlib

from panelaudit.errors import PanelAuditWarning
from panelaudit.report.figures.sheet import MISSING_GLYPH, Chart, Text
from panelaudit.report.formats import one_line

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_OUR_GROUPS = ("cells", "intervals", "marks")
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_UNUSED = ("font-family", "white-space", "clip-path")
_LONG_NUMBER = re.compile(r"(\.\d\d)\d+")


def as_pdf(chart: Chart, name: str, *, titled: bool = True) -> bytes:
    file = io.BytesIO()
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        chart.painted(titled=titled) as sheet,
    ):
        for text in sheet.texts:
            style = text._asdict()
            x, y = sheet.place(style.pop("x"), style.pop("y"))
            sheet.figure.text(x, y, style.pop("text"), rotation_mode="anchor", **style)
        sheet.figure.savefig(file, format="pdf", dpi=300, metadata={"CreationDate": None})
    if any(re.match(MISSING_GLYPH, str(warning.message)) for warning in caught):
        message = f"the font of {name} lacks some characters of your names. The SVG beside it has them."
        warnings.warn(message, PanelAuditWarning, stacklevel=2)
    return file.getvalue()


def as_svg(chart: Chart, name: str, *, titled: bool = True) -> str:
    """Its text stays text, in the reader's own fonts. `name` keeps its ids apart from other figures'."""
    file = io.StringIO()
    with chart.painted(titled=titled) as sheet:
        matplotlib.rcParams["svg.hashsalt"] = name  # Leaving the block restores it.
        sheet.figure.savefig(file, format="svg", dpi=144)
    drawn = ElementTree.fromstring(file.getvalue())
    _, _, width, height = drawn.attrib["viewBox"].split()
    root = Element("svg", {"xmlns": _SVG, "xmlns:xlink": _XLINK, "role": "img", "width": width})
    root.attrib |= {"height": height, "viewBox": f"0 0 {width} {height}"}
    root.set("font-family", "Helvetica, Arial, sans-serif")
    ElementTree.SubElement(root, "title").text = one_line(f"{chart.title}. {chart.source}")
    root.extend(_plain_children(drawn))
    root.extend(_text_element(text, sheet.head) for text in sheet.texts if text.text)
    return ElementTree.tostring(root, encoding="unicode")


def _text_element(text: Text, head: float) -> Element:
    x, y = (_LONG_NUMBER.sub(r"\1", f"{at:f}".rstrip("0").rstrip(".")) for at in (text.x, text.y + head))
    attributes = {
        "class": text.gid,
        "x": x,
        "y": y,
        "transform": text.rotation and f"rotate({-text.rotation:g} {x} {y})",
        "font-weight": text.weight != 400 and str(text.weight),
        "font-size": f"{text.size:g}px",
        "text-anchor": _ANCHORS[text.ha],
        "fill": text.color,
    }
    element = Element("text", {name: value for name, value in attributes.items() if value})
    element.text = text.text
    return element


def _plain_children(parent: Element) -> Iterator[Element]:
    """Styles become attributes, since the page's policy allows no inline style. Idle groups go."""
    for child in parent:
        tag = child.tag.rpartition("}")[2]
        if tag in ("metadata", "style", "clipPath"):
            continue
        attributes = {key.replace(f"{{{_XLINK}}}", "xlink:"): value for key, value in child.items()}
        rules = (rule.split(":", 1) for rule in attributes.pop("style", "").split(";") if rule.strip())
        attributes |= {key.strip(): value.strip() for key, value in rules}
        if not parent.tag.endswith("defs") and (name := attributes.pop("id", None)) in _OUR_GROUPS:
            attributes["class"] = name
        if attributes.get("transform", "").startswith("rotate(-0 "):
            del attributes["transform"]
        for key in attributes.keys() & {"d", "x", "y", "transform"}:
            attributes[key] = " ".join(_LONG_NUMBER.sub(r"\1", attributes[key]).split())
        element = Element(tag, {key: value for key, value in attributes.items() if key not in _UNUSED})
        element.text = child.text if tag == "text" else None
        element.extend(_plain_children(child))
        if tag == "g" and not element.attrib:
            yield from element
        elif tag != "defs" or len(element):
            yield element
