"""Stand in for a head: mentions with the links that a test dictates."""

from spancoref.english.phrases import describe
from spancoref.linking.resolution import Found, group_by_entity
from spancoref.text.passage import Passage


def found_at(passage, spans, links):
    """`links` gives the probability of each antecedent, by the index of its anaphor."""
    found = []
    for index, span in enumerate(spans):
        own = sorted(links.get(index, {}).items(), key=lambda link: -link[1])
        probabilities = [p for _, p in own]
        found.append(Found(describe(passage, span), 1.0, 1 - sum(probabilities), [i for i, _ in own], probabilities))
    return found


def scored(phrases, links):
    """One mention a sentence."""
    passage = Passage.from_sentences([["see", *phrase.split(), "."] for phrase in phrases])
    return passage, found_at(passage, [(start + 1, end - 2) for start, end in passage.sentence_ranges], links)


def entities(passage, resolution):
    return [[passage.slice(mention.span) for mention in cluster] for cluster in group_by_entity(resolution)]
