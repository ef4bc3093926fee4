"""A board as an RGB array, drawn with NumPy alone."""

import colorsys
import functools

import numpy as np
from numpy.typing import NDArray

CELL = 80
BORDER = 4
BACKGROUND = (125, 108, 92)
EMPTY = (166, 148, 128)

# The digits 0 to 9, three pixels wide and five high.
FONT = (
    "###  #  ### ### # # ### ### ### ### ### ",
    "# # ##    #   # # # #   #     # # # # # ",
    "# #  #  ### ### ### ### ###   # ### ### ",
    "# #  #  #     #   #   # # #   # # #   # ",
    "### ### ### ###   # ### ###   # ### ### ",
)


@functools.cache
def _tile(rank: int) -> NDArray[np.uint8]:
    tile = np.full((CELL, CELL, 3), BACKGROUND, np.uint8)
    face = tile[BORDER:-BORDER, BORDER:-BORDER]
    if rank == 0:
        face[:] = EMPTY
        return tile
    colour = colorsys.hsv_to_rgb((0.16 - 0.045 * rank) % 1, min(0.09 * rank, 0.6), 0.96)
    face[:] = [round(255 * part) for part in colour]
    digits = [int(digit) for digit in str(2**rank)]
    rows = ["".join(line[4 * digit : 4 * digit + 4] for digit in digits)[:-1] for line in FONT]
    scale = min(6, (len(face) - 8) // len(rows[0]))
    ink = np.array([[pixel == "#" for pixel in row] for row in rows])
    ink = ink.repeat(scale, axis=0).repeat(scale, axis=1)
    top, left = ((len(face) - side) // 2 for side in ink.shape)
    face[top : top + ink.shape[0], left : left + ink.shape[1]][ink] = (45, 36, 28)
    return tile


def picture(ranks: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.vstack([np.hstack([_tile(int(rank)) for rank in row]) for row in ranks])
