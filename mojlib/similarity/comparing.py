"""Which teams' sources have much in common, once templates are set aside."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mojlib.similarity.records import Pair, Side, SimilarityResult, Source
from mojlib.similarity.tokens import Tokenizer
from mojlib.similarity.winnowing import Fingerprints, Hashes, fingerprints
from mojlib.text import decode_source

LEAST_SHARE = 0.55
LEAST_SHARED = 12  # fingerprints, or about 40 tokens: shorter programs coincide by chance
TEMPLATE_PROBLEMS = 3  # what turns up in this many problems solves none of them
FEW_TEAMS, MANY_TEAMS = 5, 20
MAX_PAIRS = 2000


@dataclass(frozen=True)
class _Fingerprinted:
    source: Source
    prints: Fingerprints
    own: Hashes  # sorted, distinct


def compare(sources: Sequence[Source]) -> SimilarityResult:
    tokenizer = Tokenizer()
    by_problem = defaultdict(list)
    for source in sorted(sources, key=lambda each: each.id):
        prints = fingerprints(tokenizer.read(decode_source(source.path.read_bytes()), source.syntax))
        by_problem[source.problem].append(_Fingerprinted(source, prints, np.unique(prints.hashes)))
    everywhere = _in_at_least(TEMPLATE_PROBLEMS, by_problem.values())
    best: dict[tuple[str, ...], tuple[float, _Fingerprinted, _Fingerprinted]] = {}
    too_plain = 0
    for problem, rivals in by_problem.items():
        telling = [each for each in _without_templates(rivals, everywhere) if len(each.own) >= LEAST_SHARED]
        too_plain += len(rivals) - len(telling)
        for share, left, right in _alike(telling):
            key = (problem, *sorted((left.source.team, right.source.team)))
            if key not in best or share > best[key][0]:
                best[key] = (share, left, right)
    ordered = sorted(best.values(), key=lambda found: (-found[0], -len(found[1].own)))
    return SimilarityResult(
        len(sources), too_plain, len(best), tuple(_pair(*found) for found in ordered[:MAX_PAIRS])
    )


def _in_at_least(count: int, groups: Iterable[list[_Fingerprinted]]) -> Hashes:
    distinct = [np.unique(np.concatenate([each.own for each in group])) for group in groups]
    hashes, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *distinct]), return_counts=True)
    return hashes[counts >= count]


def _without_templates(rivals: list[_Fingerprinted], everywhere: Hashes) -> Iterator[_Fingerprinted]:
    """On one problem, a template is what more than a third of the teams share, within FEW and MANY_TEAMS."""
    by_team = defaultdict(list)
    for each in rivals:
        by_team[each.source.team].append(each)
    most = min(max(FEW_TEAMS, len(by_team) // 3), MANY_TEAMS)
    hashes = np.concatenate([each.own for each in rivals])
    common = np.isin(hashes, np.concatenate([everywhere, _in_at_least(most + 1, by_team.values())]))
    ends = np.cumsum([len(each.own) for each in rivals])[:-1]
    for each, is_common in zip(rivals, np.split(common, ends), strict=True):
        yield _Fingerprinted(each.source, each.prints, each.own[~is_common])


def _alike(rivals: list[_Fingerprinted]) -> Iterator[tuple[float, _Fingerprinted, _Fingerprinted]]:
    """Through an index from fingerprints to sources, so that pairs with nothing in common cost nothing."""
    if not rivals:
        return
    sizes = np.array([len(each.own) for each in rivals])
    teams = np.unique([each.source.team for each in rivals], return_inverse=True)[1]
    hashes = np.concatenate([each.own for each in rivals])
    order = np.argsort(hashes, kind="stable")
    hashes, owners = hashes[order], np.repeat(np.arange(len(rivals)), sizes)[order]
    for index, later in enumerate(rivals):
        starts = np.searchsorted(hashes, later.own)
        lengths = np.searchsorted(hashes, later.own, side="right") - starts
        places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        shared = np.bincount(owners[places], minlength=index)[:index]
        shares = shared / np.minimum(sizes[:index], sizes[index])
        for earlier in np.flatnonzero(
            (shares >= LEAST_SHARE) & (shared >= LEAST_SHARED) & (teams[:index] != teams[index])
        ):
            yield float(shares[earlier]), rivals[earlier], later


def _pair(share: float, left: _Fingerprinted, right: _Fingerprinted) -> Pair:
    shared = np.intersect1d(left.own, right.own, assume_unique=True)
    sides = (Side(each.source.id, each.source.team, each.prints.lines_of(shared)) for each in (left, right))
    return Pair(left.source.problem, share, *sides)
