"""What length costs in accuracy: `python benchmarks/joined.py $COREF_DATA/litbank/test --scheme litbank`.

It prints CoNLL F1 on the documents as they are, with a memory that forgets nothing, and joined into one text.
"""

import argparse
import sys
from pathlib import Path

import spancoref
from spancoref.data import Document, read_documents
from spancoref.data.document import join
from spancoref.scoring.evaluation import evaluate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--scheme")
    args = parser.parse_args()
    model, documents = spancoref.load(args.model), read_documents(args.data)

    def report(name: str, documents: list[Document]) -> None:
        print(f"{name:18}{evaluate(model, documents, args.scheme).scores['conll_f1']:.2f}", flush=True)

    report("As they are", documents)
    report("Joined", [join(documents)])
    model.config.recent_mentions = sys.maxsize
    report("Unbounded memory", documents)


if __name__ == "__main__":
    main()
