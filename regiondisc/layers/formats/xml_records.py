"""XML that lists located things: QuakeML's events, or any elements with a latitude and a longitude."""

from collections import Counter
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...errors import InputError
from ..limits import check_rows
from ..parsing.names import coordinate_pairs
from ..reading import Raw, Reading
from .records import from_dicts

# Each column's path within an event's preferred origin or magnitude, or within the event itself.
_QUAKEML = {
    "origin": {
        "time": "time/value",
        "latitude": "latitude/value",
        "longitude": "longitude/value",
        "depth": "depth/value",
    },
    "magnitude": {"magnitude": "mag/value", "magnitude type": "type"},
    "event": {"type": "type", "description": "description/text", "agency": "creationInfo/agencyID"},
}


def parse_xml(content: bytes, noun: str) -> Element:
    """The root of UTF-8 text, with the namespaces taken off all tags."""
    if b"<!ENTITY" in content:
        raise InputError(f"The {noun} declares XML entities, which are not read. Save it again without them.")
    try:
        root = ElementTree.fromstring(content.decode("utf-8-sig", "replace").lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"The {noun} is faulty ({error}). Save or download it again.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def read_xml(content: bytes, reading: Reading) -> Raw | None:
    """Read the located records, or return None if there are none."""
    root = parse_xml(content, "XML file")
    if root.tag == "quakeml":
        events = root.findall("eventParameters/event")
        check_rows(len(events))
        reading.found("QuakeML: each event's preferred origin and magnitude.")
        return Raw(from_dicts([_event(event) for event in events]), units={"depth": "m", "time": "UTC"})
    first = {element.tag: element for element in reversed(list(root.iter()))}
    located = {tag for tag, element in first.items() if coordinate_pairs(_own_fields(element))}
    if not (counts := Counter(element.tag for element in root.iter() if element.tag in located)):
        return None
    tag = reading.choose_layer(list(counts), "kind of element")
    check_rows(counts[tag])
    reading.found(f"The elements {tag!r} of an XML file.")
    return Raw(from_dicts([_own_fields(element) for element in root.iter(tag)]))


def _event(event: Element) -> dict[str, Any]:
    record: dict[str, Any] = {"id": event.get("publicID")}
    for tag, paths in _QUAKEML.items():
        preferred = event.findtext(f"preferred{tag.title()}ID", "").strip()
        found = [event] if tag == "event" else event.findall(tag)
        if found:
            chosen = next((each for each in found if each.get("publicID") == preferred), found[0])
            record |= {name: chosen.findtext(path) for name, path in paths.items()}
    return {name: value for name, value in record.items() if value}


def _own_fields(element: Element) -> dict[str, str]:
    """An element's attributes, and the text of its children that have none of their own."""
    fields = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return fields | {child.tag: child.text or "" for child in element if not len(child)}
