"""Whether two versions of an asset differ by no more than another processor's rounding."""

import base64
import io
import json
import math
import re
import zlib
from typing import Any

import numpy as np
from PIL import Image, ImageSequence

from figures.engine.bundles import opened

RELATIVE = 1e-5
POINTS = 0.011
"""Paths are written to a hundredth of a point, and rounding can tip the last digit."""
SHADES, STRAY_PIXELS = 2, 5e-5
GEOMETRY = re.compile(r'(?<= )(?:d|x|y|width|height|transform|viewBox)="[^"]*"')
NUMBER = re.compile(r"-?\d+(?:\.\d*)?(?:e[-+]?\d+)?")
EMBEDDED = re.compile(r'(?<=data:image/png;base64,)[^"]*')
# Matplotlib names markers and images by a hash of their exact numbers.
HASHED = re.compile(r'(?<=["#])(?:m|image|C\w+_\w+_)[0-9a-f]{10}(?=")')


def alike(name: str, old: bytes, new: bytes) -> bool:
    if old == new:
        return True
    try:
        if name.endswith(".json"):
            return _values_alike(json.loads(old), json.loads(new))
        if name.endswith(".bin"):  # another zlib may compress the same bytes differently
            return _values_alike([*opened(old)], [*opened(new)])
        if name.endswith(".svg"):
            return _charts_alike(old.decode(), new.decode())
        return name.endswith((".png", ".gif")) and _pictures_alike(old, new)
    except ValueError, OSError, zlib.error:  # damaged, or of another length
        return False


def _values_alike(old: Any, new: Any) -> bool:
    if type(old) is not type(new):
        return False
    if isinstance(old, dict):
        return _values_alike([[*each] for each in old.items()], [[*each] for each in new.items()])
    if isinstance(old, list):
        return all(_values_alike(a, b) for a, b in zip(old, new, strict=True))
    if isinstance(old, float):
        return math.isclose(old, new, rel_tol=RELATIVE, abs_tol=1e-12)
    return old == new


def _dissect(svg: str) -> tuple[str, list[float], list[bytes]]:
    """A chart's words and styles, its coordinates, and the pictures within it."""
    pictures = [base64.b64decode(each) for each in EMBEDDED.findall(svg)]
    names: dict[str, str] = {}
    svg = HASHED.sub(lambda name: names.setdefault(name[0], str(len(names))), EMBEDDED.sub("", svg))
    numbers = [float(each) for part in GEOMETRY.findall(svg) for each in NUMBER.findall(part)]
    return GEOMETRY.sub(lambda part: NUMBER.sub("0", part[0]), svg), numbers, pictures


def _charts_alike(old: str, new: str) -> bool:
    (text, numbers, pictures), (new_text, new_numbers, new_pictures) = _dissect(old), _dissect(new)
    return (
        text == new_text
        and np.allclose(numbers, new_numbers, rtol=0, atol=POINTS)
        and all(map(_pictures_alike, pictures, new_pictures, strict=True))
    )


def _pictures_alike(old: bytes, new: bytes) -> bool:
    films = (ImageSequence.Iterator(Image.open(io.BytesIO(each))) for each in (old, new))
    for a, b in zip(*films, strict=True):
        if (a.size, a.info.get("duration")) != (b.size, b.info.get("duration")):
            return False
        difference = np.asarray(a.convert("RGBA"), np.int16) - np.asarray(b.convert("RGBA"))
        if (np.abs(difference).max(axis=-1) > SHADES).mean() > STRAY_PIXELS:
            return False
    return True
