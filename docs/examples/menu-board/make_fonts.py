#!/usr/bin/env python3
"""Makes the small Arabic fonts in fonts/ from Noto. It needs python3-fonttools and python3-brotli.

Usage: make_fonts.py FOLDER, where FOLDER holds the .ttf files of Debian's package fonts-noto-core.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FACES = ("NotoSansArabic-Regular", "NotoSansArabic-Bold", "NotoKufiArabic-Bold")
# The space, the letters, vowel marks, digits and punctuation of Arabic, and the joining and direction controls.
CHARACTERS = [0x20, *range(0x060C, 0x0672), *range(0x200C, 0x2010)]
# In ems. Noto's own lines are over two ems high, and two of them would not fit into the row of a dish.
ASCENT, DESCENT = 1.07, 0.38


def main() -> None:
    for face in FACES:
        font = TTFont(Path(sys.argv[1]) / f"{face}.ttf", recalcTimestamp=False)
        subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=["*"]))
        subsetter.populate(unicodes=CHARACTERS)
        subsetter.subset(font)
        em = font["head"].unitsPerEm
        font["hhea"].ascent = font["OS/2"].sTypoAscender = round(ASCENT * em)
        font["hhea"].descent = font["OS/2"].sTypoDescender = -round(DESCENT * em)
        font.flavor = "woff2"
        font.save(Path(__file__).parent / "fonts" / f"{face}.woff2")


if __name__ == "__main__":
    main()
