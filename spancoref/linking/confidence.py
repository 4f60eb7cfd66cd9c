"""How likely each mention means the same as its cluster's representative, and a pronoun as the nearest name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..english.naming import find_namings, representative
from ..text.mention import Kind
from ..text.passage import Passage, Span
from .decisions import Judge, count_bucket, logit
from .name_groups import NameGroup
from .resolution import Found, Resolution, cluster_type

_IDEAS = ("abstract", "event")


def with_confidence(
    passage: Passage, resolution: Resolution, found: Sequence[Found], groups: Sequence[NameGroup | None], judge: Judge
) -> Resolution:
    clusters: defaultdict[int, list[int]] = defaultdict(list)
    for index, mention in enumerate(resolution):
        clusters[mention.entity].append(index)
    confidence, representatives = [1.0] * len(resolution), set()
    for members in (members for members in clusters.values() if len(members) > 1):
        cluster = [resolution[index] for index in members]
        span = representative(passage, cluster)
        best = next(index for index in members if resolution[index].span == span)
        name = resolution[best]
        representatives.add(best)
        same = {i for i in members if i == best or (groups[best] and groups[i] is groups[best])}
        reach, steps = _reach(resolution, found, members, same)
        kinds, type = Counter(mention.kind for mention in cluster), cluster_type(cluster)
        third_person = sum(kinds[kind] for kind in Kind if Kind.SECOND < kind < Kind.NAME)
        for index, mention in zip(members, cluster, strict=True):
            if index == best:
                continue
            label = "pronoun" if Kind.SECOND < mention.kind < Kind.NAME else "other"
            named = [
                f"{mention.kind.name.lower()}, same name {index in same}",
                f"{label} for {name.kind.name.lower() if name.kind >= Kind.NAME else 'pronoun'}",
                f"{label} of a person {type == 'person'}, of an idea {type in _IDEAS}",
                f"{label} steps {count_bucket(steps[index] - 1)}",
                f"{label} before the name {index < min(same)}",
            ]
            features = dict.fromkeys(named, 1.0) | {
                f"{label} reach": logit(reach[index]) / 2,
                f"{label} own link": logit(mention.probability if mention.antecedent else reach[index]) / 2,
                f"{label} own score": logit(mention.score) / 2,
                f"{label} name's score": logit(name.score) / 2,
                f"{label} other classes": 1 - kinds[mention.kind] / third_person if label == "pronoun" else 0.0,
            }
            confidence[index] = judge.weigh("confidence", [{}, features], (index, best))[1]
    nearest = _nearest_names(passage, resolution, judge)
    return [
        replace(m, confidence=confidence[i], nearest_name=nearest.get(i), represents=i in representatives)
        for i, m in enumerate(resolution)
    ]


def _nearest_names(passage: Passage, resolution: Resolution, judge: Judge) -> dict[int, tuple[Span, float]]:
    """A pronoun may surely be `the firm` of the last sentence, even if it is doubtful which firm that is."""
    paths: dict[Span | None, tuple[int, float, int]] = {}  # the nearest name, the product of the links, their number
    last_pronouns = {mention.entity: index for index, mention in enumerate(resolution) if mention.kind.is_pronoun}
    verdicts: dict[str, bool] = {}  # by spelling, since a book repeats its names
    nearest = {}

    def can_name(index: int) -> bool:
        if resolution[index].kind != Kind.NAME:
            return bool(find_namings(passage, [resolution[index]]))
        if (text := passage.slice(resolution[index].span)) not in verdicts:
            verdicts[text] = bool(find_namings(passage, [resolution[index]]))
        return verdicts[text]

    for index, mention in enumerate(resolution):
        if not mention.kind.is_pronoun and index < last_pronouns.get(mention.entity, 0) and can_name(index):
            paths[mention.span] = index, 1.0, 0
        elif mention.antecedent in paths:
            name, product, steps = paths[mention.antecedent]
            paths[mention.span] = name, product * mention.probability, steps + 1
            if mention.kind.is_pronoun:
                named = [f"near {mention.kind.name.lower()}", f"near steps {count_bucket(steps)}"]
                named.append(f"near {resolution[name].kind.name.lower()}, an idea {resolution[name].type in _IDEAS}")
                features = dict.fromkeys(named, 1.0) | {
                    "near reach": logit(product * mention.probability) / 2,
                    "near own link": logit(mention.probability) / 2,
                    "near name's score": logit(resolution[name].score) / 2,
                }
                nearest[index] = resolution[name].span, judge.weigh("confidence", [{}, features], (index, name))[1]
    return nearest


def _reach(
    resolution: Resolution, found: Sequence[Found], members: list[int], same: set[int]
) -> tuple[dict[int, float], dict[int, float]]:
    """The probability that a mention's links lead to one of `same`, over all paths; and their mean length."""
    reach: dict[int, float] = {}
    steps: dict[int, float] = {}
    first, previous = min(same), members[0]
    for index in members:
        item = found[index]
        links = [
            (p, earlier) for earlier, p in zip(item.antecedents, item.probabilities, strict=True) if earlier in reach
        ]
        if index != members[0]:
            links = links or [(1.0, previous)]
            total = sum(p for p, _ in links)
            reach[index] = resolution[index].probability * sum(p * reach[earlier] for p, earlier in links) / total
            steps[index] = 1 + sum(p * steps[earlier] for p, earlier in links) / total
        if index == first and reach:  # the earlier ones were measured against the first mention
            reach = {earlier: own * reach[index] for earlier, own in reach.items()}
        if index in same or index == members[0]:
            reach[index], steps[index] = 1.0, 0.0
        previous = index
    return reach, steps
