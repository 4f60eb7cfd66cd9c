import textwrap

import pytest

from spancoref.text.words import split_text


def speakers_of_i(text):
    passage = split_text(text)
    return [passage.speaker_of(index) for index, word in enumerate(passage.words) if word == "I"]


@pytest.mark.parametrize(
    "label",
    [
        "{}:",
        "09:02 {}:",
        "[9:02 PM] {}:",
        "[2024-03-01 09:02:11] {}:",
        "01/03/2024, 09:02 - {}:",
        "{} (00:12):",
        "{} [00:12:05]:",
        "{} (host):",
        "**{}:**",
        "**{}**:",
        "[09:02] <{}>",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\r\n", "\n\n"])
def test_labels_give_speakers(label, gap):
    text = f"{label.format('Ann')} I left. I ran{gap}{label.format('Bo')} so did I"
    assert speakers_of_i(text) == ["Ann", "Ann", "Bo"]


def test_a_turn_lasts_until_the_next_label():
    text = "I taped this.\nDr. Ito: I came.\n\nI saw.\nSpeaker 2: I too.\nNote: I cut this.\nDr. Ito: I left."
    assert speakers_of_i(text) == [None, "Dr. Ito", "Dr. Ito", "Speaker 2", None, "Dr. Ito"]


@pytest.mark.parametrize(
    "text",
    [
        "Note: I left.\nWarning: I ran.",
        "Subject: I left\n\nI ran.",
        "Pros: I like it.\nCons: I paid.\nPros: I won.",
        "Step 1: I left.\nStep 2: I ran.",
        "Paris: I loved it.",
        "> I left.\n\nI ran.",
        "```\nAnn: I left.\nBo: I ran.\n```",
        textwrap.fill("I was told by the old man at the door that there was one rule for Ann: I must go. " * 30, 64),
    ],
)
def test_what_is_no_transcript(text):
    assert split_text(text).speakers is None


def test_each_message_of_a_thread_has_its_sender():
    text = """From: Ann Lee <ann@example.org>
To: Bo
Subject: Re: keys

I have them.

On Mon, 4 Mar 2024 at 09:02, Bo Ek <bo@example.org> wrote:
> I lost them.
>> I never had them.

I will come.

-----Original Message-----
From: "Ito, Cy" [mailto:cy@example.org]
Sent: Friday

I left them.
"""
    assert speakers_of_i(text) == ["Ann Lee", "Bo Ek", ">>", "Ann Lee", "Cy Ito"]
