"""Which subwords stand for a window's first word, a quoted line and an abbreviation."""

import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import TEXTS, make_model, make_tokenizer

from spancoref.model.configuration_coref import CorefConfig
from spancoref.model.windows import WindowCutter
from spancoref.text.words import split_text


@pytest.mark.parametrize("family", ["roberta", "bert", "deberta-v2"])
def test_every_window_is_what_the_tokenizer_makes_of_its_text(family):
    tokenizer = make_tokenizer(family)
    cutter = WindowCutter(tokenizer, bare_first_word=True)

    @given(st.lists(st.sampled_from(TEXTS), min_size=1, max_size=4), st.integers(70, 120))
    def check(texts, length):
        passage = split_text(" ".join(texts))
        for window in cutter.cut(passage, cutter.subwords(passage), length):
            text = passage.slice((window.start, window.end - 1))
            assert window.ids[1:-1] == tokenizer(text, add_special_tokens=False)["input_ids"]
            assert len(window.ids) <= length and (window.first[0], window.last[-1]) == (1, len(window.ids) - 2)

    check()


@pytest.mark.parametrize("family", ["roberta", "bert", "deberta-v2"])
def test_an_abbreviation_ends_before_its_full_stop_and_the_encoder_still_reads_the_stop(family):
    tokenizer = make_tokenizer(family)
    passage = split_text("Dr. Lund left the U.S. in May. She is in the U.K.")
    cutters = (WindowCutter(tokenizer, end_before_stop=own) for own in (False, True))
    whole, short = (cutter.cut(passage, cutter.subwords(passage), 90)[0] for cutter in cutters)
    assert (short.ids, short.first) == (whole.ids, whole.first)
    changed = {word: a - b for word, a, b in zip(passage.words, whole.last, short.last, strict=True) if a != b}
    assert changed == {"Dr.": 1, "U.S.": 1, "U.K.": 1}


@pytest.mark.parametrize("name", ["bare_first_word", "end_before_stop"])
def test_it_is_on_for_a_new_model_and_off_where_a_checkpoint_does_not_say(tmp_path, name):
    make_model().save_pretrained(tmp_path)
    assert getattr(CorefConfig.from_pretrained(tmp_path), name)
    settings = json.loads((tmp_path / "config.json").read_text())
    del settings[name]
    (tmp_path / "config.json").write_text(json.dumps(settings))
    assert not getattr(CorefConfig.from_pretrained(tmp_path), name)


@pytest.mark.parametrize("family", ["roberta", "bert", "deberta-v2"])
def test_the_encoder_reads_a_quoted_message_as_it_reads_the_message(family):
    cutter = WindowCutter(make_tokenizer(family), bare_first_word=True)

    def read(text):
        """Each window's subwords, and those of each word that is no quote mark."""
        passage = split_text(text)
        windows = cutter.cut(passage, cutter.subwords(passage), 90)
        words = [
            window.ids[first : last + 1]
            for window in windows
            for word, first, last in zip(range(window.start, window.end), window.first, window.last, strict=True)
            if passage.words[word] != ">"
        ]
        return [window.ids for window in windows], words

    @given(st.lists(st.sampled_from(TEXTS), min_size=1, max_size=3), st.sampled_from(["> ", "> > ", ">> "]))
    def check(texts, margin):
        plain = textwrap.fill(" ".join(texts), 40, break_on_hyphens=False)
        assert read(textwrap.indent(plain, margin)) == read(plain)

    check()
