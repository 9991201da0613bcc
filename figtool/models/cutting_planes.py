"""Minimises |w|² / 2 + risk(w) by the one-slack cutting-plane method of Joachims et al. (2009)."""

from collections.abc import Callable

import numpy as np

from figtool.arrays import Array

Risk = Callable[[Array], tuple[float, Array]]  # convex, never negative; gives a subgradient too

MOST_CUTS = 1000
_STRIDE = 0.2  # cutting near the best point so far, not at the planes' minimum, stops zigzags
_PATIENCE = 10  # a plane that has been slack for this many cuts is forgotten


def minimise(risk: Risk, size: int, tolerance: float) -> Array:
    """Stops once the planes prove that the objective is within `tolerance` of its minimum."""
    slopes, heights = np.zeros((1, size)), np.zeros(1)  # the first plane is risk >= 0
    gram, shares, idle = np.zeros((1, 1)), np.ones(1), np.zeros(1)
    best = point = np.zeros(size)
    lowest = np.inf
    for _ in range(MOST_CUTS):
        value, slope = risk(point)
        if (objective := float(point @ point / 2 + value)) < lowest:
            best, lowest = point, objective
        if (slot := int(idle.argmax())) == 0 or idle[slot] < _PATIENCE:
            slot = len(heights)
            slopes, gram = _with_room(slopes, slot + 1), np.pad(gram, (0, 1))
            heights, shares, idle = (np.append(array, 0) for array in (heights, shares, idle))
        planes = slopes[: len(heights)]
        planes[slot], heights[slot], idle[slot] = slope, value - slope @ point, 0
        gram[slot] = gram[:, slot] = planes @ slope
        shares = _best_mixture(gram, heights, shares)
        idle[1:] = (idle[1:] + 1) * (shares[1:] == 0)
        target = -(shares @ planes)
        if lowest - (shares @ heights - target @ target / 2) <= tolerance * lowest:
            break
        point = best + _STRIDE * (target - best)
    return best


def _with_room(rows: Array, count: int) -> Array:
    return rows if count <= len(rows) else np.concatenate((rows, np.empty_like(rows)))


def _best_mixture(gram: Array, heights: Array, shares: Array) -> Array:
    """Maximises heights·a - a·gram·a / 2 over the simplex, by active sets, starting at `shares`."""
    shares, active = shares.copy(), shares > 0
    for _ in range(len(shares) + 10):
        gains = heights - gram @ shares
        if gains.max() - gains @ shares <= 1e-9 * abs(heights @ shares):
            break
        active[gains.argmax()] = True
        while True:
            chosen = np.flatnonzero(active)
            system = np.ones((len(chosen) + 1,) * 2)
            system[:-1, :-1], system[-1, -1] = gram[chosen[:, None], chosen], 0
            system[:-1, :-1] += np.diag(1e-12 * gram[chosen, chosen] + 1e-12)  # planes may repeat
            ideal = np.linalg.solve(system, np.append(heights[chosen], 1))[:-1]
            if (ideal >= 0).all():
                shares[chosen] = ideal
                break
            # Go toward the ideal as far as the simplex allows, and drop the plane that ran out.
            now, blocked = shares[chosen], ideal < 0
            reach = now[blocked] / (now - ideal)[blocked]
            shares[chosen] = np.maximum(now + reach.min() * (ideal - now), 0)
            spent = chosen[blocked][reach.argmin()]
            shares[spent], active[spent] = 0, False
    return shares
