"""Bradley-Terry ratings on the Elo scale, from sums of battles."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from panelaudit.stats.resampling import Flags, Floats

Places = NDArray[np.integer]

_POINTS = 400 / np.log(10)  # A lead of 400 points means odds of ten to one.
_RIDGE = 1e-3  # It keeps an unbeaten system's rating finite, and moves the others by under a point.


@dataclass(frozen=True)
class Battles:
    """Each entry sums the battles of two systems in one group. The group 0 holds battles that stand alone."""

    first: Places
    second: Places
    group: Places
    n: Floats
    wins: Floats  # These are the first system's. Corrected wins may be below none, or above all.
    squares: Floats
    added_variance: Floats

    def among(self, systems: Flags) -> "Battles":
        kept = systems[self.first] & systems[self.second] & (self.n > 0)
        return Battles(*(getattr(self, field.name)[kept] for field in fields(self)))

    def by_pair(self, of_first: Floats, of_second: Floats, size: int) -> Floats:
        """Adds up the values in a matrix with a row for each system, and a column for each opponent."""
        rows, columns = np.r_[self.first, self.second], np.r_[self.second, self.first]
        return np.asarray(coo_array((np.r_[of_first, of_second], (rows, columns)), (size, size)).toarray())


def leagues(battles: Battles, size: int) -> Places:
    """Numbers the sets of systems that chains of battles connect."""
    return np.asarray(connected_components(battles.by_pair(battles.n, battles.n, size))[1])


def comparable(battles: Battles, systems: Flags) -> Flags:
    """The largest set of these systems in which each has both won and lost, and so has a finite rating."""
    while systems.sum() > 1:
        own = battles.among(systems)
        wins = own.by_pair(own.wins, own.n - own.wins, len(systems))
        # No part of the set may have won all its battles against the rest either.
        _, circles = connected_components(wins > 1e-6, connection="strong")
        kept = systems & (circles == np.bincount(circles[systems]).argmax())
        kept &= (wins.sum(1) > 1e-6) & (wins.sum(0) > 1e-6)
        if (kept == systems).all():
            return systems
        systems = kept
    return np.zeros_like(systems)


def fit_ratings(battles: Battles, systems: Flags, most_steps: int = 50) -> tuple[Floats, Floats]:
    """The ratings of these systems around a mean of 0, by Newton's method, and their sandwich covariance.

    Both are NaN if the fit does not settle, as when corrected wins contradict each other.
    """
    own, size = battles.among(systems), len(systems)
    chosen = np.ix_(systems, systems)
    wins = own.by_pair(own.wins, own.n - own.wins, size)[chosen]
    met, strengths = wins + wins.T, np.zeros(len(wins))
    for _ in range(most_steps):
        chances = expit(strengths[:, None] - strengths)
        information = _laplacian(met * chances * chances.T) + _RIDGE * np.eye(len(wins))
        step = np.linalg.solve(information, (wins - met * chances).sum(1) - _RIDGE * strengths)
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < 1e-7:
            break
    else:
        return strengths * np.nan, information * np.nan
    of_all = np.zeros(size)
    of_all[systems] = strengths
    spread = _spread(own, expit(of_all[own.first] - of_all[own.second]), size)[chosen]
    inverse = np.linalg.inv(information + 1)  # The 1 pins down the mean, which no battle says anything of.
    return _POINTS * strengths, _POINTS**2 * inverse @ spread @ inverse


def _spread(battles: Battles, chances: Floats, size: int) -> Floats:
    """The covariance of the systems' surplus wins. A group's are added up before they are squared."""
    is_alone = battles.group == 0
    squares = battles.squares - 2 * chances * battles.wins + battles.n * chances**2
    squares = squares * is_alone + battles.added_variance
    surplus = (battles.wins - battles.n * chances) * ~is_alone
    groups = np.unique(battles.group, return_inverse=True)[1]
    places = np.r_[groups, groups], np.r_[battles.first, battles.second]
    by_group = coo_array((np.r_[surplus, -surplus], places), (len(groups) or 1, size)).tocsr()
    return np.asarray(_laplacian(battles.by_pair(squares, squares, size)) + (by_group.T @ by_group).toarray())


def _laplacian(by_pair: Floats) -> Floats:
    return np.asarray(np.diag(by_pair.sum(1)) - by_pair)
