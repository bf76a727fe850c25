"""Reading a plot as its viewer would, with text measured in the real font."""

import itertools
import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import ImageFont

ELEMENTS = set("svg title desc g rect circle path text".split())
ATTRIBUTES = set(
    "width height viewBox role x y cx cy r d transform fill stroke stroke-width stroke-linecap "
    "stroke-dasharray opacity font-size font-family font-weight text-anchor".split()
)
BLUE, SKY, VERMILION = "#0072b2", "#56b4e9", "#d55e00"
NUMBER = r"-?[\d.]+"

Box = tuple[float, float, float, float]  # left, top, right, bottom


@cache
def font(is_bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(f"LiberationSans-{'Bold' if is_bold else 'Regular'}.ttf", 1000)


def box_of(text: ElementTree.Element) -> Box:
    size, x, y = (float(text.get(name, 11)) for name in ("font-size", "x", "y"))
    width = font("font-weight" in text.attrib).getlength(text.text or "") * size / 1000
    left = x - width * {"": 0, "middle": 0.5, "end": 1}[text.get("text-anchor", "")]
    top, bottom = y - 0.73 * size, y + 0.21 * size
    if text.get("transform") == "rotate(-90)":
        return top, -left - width, bottom, -left
    return left, top, left + width, bottom


class Figure:
    """An SVG that is inert, and whose texts lie within it and clear of each other."""

    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        for element in self.root.iter():
            element.tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
            assert element.tag in ELEMENTS and set(element.attrib) <= ATTRIBUTES, element
            assert not any(re.search(r"nan|inf|\d{6}", v) for v in self.lengths(element)), path
        self.title = self.root.findtext("title", "")
        self.description = self.root.findtext("desc", "")
        self.labels = [(text.text or "", box_of(text)) for text in self.root.iter("text")]
        self.texts = [text for text, _ in self.labels]
        self.check_labels()

    @staticmethod
    def lengths(element: ElementTree.Element) -> list[str]:
        return [value for name, value in element.items() if name not in ("fill", "stroke")]

    def check_labels(self) -> None:
        _, _, width, height = map(float, self.root.attrib["viewBox"].split())
        for text, (left, top, right, bottom) in self.labels:
            assert 0 <= left and right <= width and 0 <= top and bottom <= height, text
        for (text, a), (other, b) in itertools.combinations(self.labels, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (text, other)

    def paths(self, **attributes: str) -> list[np.ndarray]:
        """The pairs of numbers in each path that has these attributes."""
        return [
            np.array(re.findall(f"({NUMBER}) ({NUMBER})", path.attrib["d"]), float)
            for path in self.root.iter("path")
            if all(path.get(name.replace("_", "-")) == v for name, v in attributes.items())
        ]

    def dots(self, *colours: str) -> np.ndarray:
        """Each is a step from the end of the one before, which is a line of a tenth of a pixel."""
        found = [np.empty((0, 2))]
        for colour in colours:
            for steps in self.paths(stroke=colour, stroke_linecap="round"):
                found.append(np.cumsum(steps + [0.1, 0], 0) - [0.1, 0])
        return np.concatenate(found)

    def scale(self, axis: int) -> np.poly1d:
        """From values to pixels, as the ticks of a linear axis say: 0 is x, and 1 is y."""
        ticks = [
            (float(words), float(text.attrib["y"]) - 3.5 if axis else float(text.attrib["x"]))
            for text in self.root.iter("text")
            if re.fullmatch(NUMBER, words := (text.text or "").replace("−", "-"))
            and text.get("text-anchor") == ("end" if axis else "middle")
        ]
        return np.poly1d(np.polyfit(*np.transpose(ticks), 1))


def read_figures(folder: Path) -> dict[str, Figure]:
    return {path.stem: Figure(path) for path in folder.glob("*.svg")}


def farthest_from(points: np.ndarray, others: np.ndarray) -> float:
    """The largest distance from one of `points` to the nearest of `others`."""
    return np.linalg.norm(points[:, None] - others[None], axis=2).min(1).max()
