"""Run an encoder's layers in int8 through ONNX Runtime, one window on each core."""

import platform
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from importlib.resources import files
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..model.modeling_coref import CorefModel
from ..model.windows import Window
from ..text.words import split_text
from .cache import cached
from .int8_session import onnxruntime, start_session

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")  # their layers are the same
_BATCHES_AHEAD = 3  # for each core, so that none runs dry while the head is busy
_SAMPLE = (
    "\"Where is Dr. Okafor?\" asked the boy, who had waited since 9 o'clock. She didn't know; her brother's train "
    "(the last one from Leeds) was late, and they couldn't call him. The company said in 2019 that it would build "
    "two bridges over the river. I think you told us about them!"
)


def runs_in_int8(model: CorefModel) -> bool:
    config = model.encoder.config
    is_bert = config.model_type in _MODEL_TYPES and config.hidden_act == "gelu" and not config.is_decoder
    return is_bert and model.device.type == "cpu"


def has_narrow_sums() -> bool:
    """Without VNNI, x86 adds each two neighbouring products in 16 bits. No other trait shapes the graph."""
    features = torch.cpu.get_capabilities()
    return platform.machine().lower() in ("x86_64", "amd64") and not any(map(features.get, ("avx512_vnni", "avx_vnni")))


@contextmanager
def _worker_threads() -> Iterator[tuple[ThreadPoolExecutor, int]]:
    """Hand PyTorch's cores to a pool. Its own threads would spin between the head's steps, and halve the speed."""
    cores = torch.get_num_threads()
    pool = ThreadPoolExecutor(cores)
    torch.set_num_threads(1)
    try:
        # That call also set what new threads start with. From another thread, only that part is set back.
        pool.submit(torch.set_num_threads, cores).result()
        yield pool, cores
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


class Int8Encoder:
    """A `CorefModel.tuned_encoder`. Each window runs alone: it needs no padding, and no other text affects it.

    If `weights` identifies the encoder's weights, the graph is kept on disk for the next start.
    """

    def __init__(self, model: CorefModel, weights: object = None) -> None:
        self.model = model
        self.narrow_sums = has_narrow_sums()
        self.graph = self._graph(weights)
        self.session  # noqa: B018 (started now, so that the first call is no slower than the rest)

    def _graph(self, weights: object = None) -> bytes | memoryview:
        cutter, passage = self.model.cutter, split_text(_SAMPLE)
        window = cutter.cut(passage, cutter.subwords(passage), self.model.config.window_length)[0]

        def build() -> bytes:
            from .int8_graph import Int8Graph  # here, so that a start from the cache doesn't import onnx

            return Int8Graph(self.model.encoder, self._embed([window]), self.narrow_sums).serialize()

        if weights is None:
            return build()
        marks = self.model.head.capitals  # of the head, but a part of what the first layer reads
        sample = (window.ids, marks and marks.weight.tolist())
        versions = (
            [files(__package__).joinpath(name).read_bytes() for name in ("int8_graph.py", "int8_session.py")],
            torch.__version__,
            onnxruntime.__version__,
        )
        processor = (platform.machine(), self.narrow_sums)
        return cached(
            ("int8", weights, sorted(self.model.config.encoder_config.items()), sample, processor, versions), build
        )

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        if self.narrow_sums != has_narrow_sums():  # a copy that has come to another kind of processor
            self.narrow_sums = has_narrow_sums()
            self.graph = self._graph()
        return start_session(self.graph)

    def __getstate__(self) -> dict[str, Any]:
        # A session can't be copied. The graph is, because one built anew may round some weights the other way.
        return {name: value for name, value in vars(self).items() if name != "session"} | {"graph": bytes(self.graph)}

    def __call__(self, batches: Iterable[list[Window]]) -> Iterator[tuple[list[Window], Tensor]]:
        """Yield each batch with its states. The next ones are encoded while the caller's head works on it."""
        session = self.session
        name = session.get_inputs()[0].name
        started: deque[tuple[list[Window], list[Any]]] = deque()

        def oldest() -> tuple[list[Window], Tensor]:
            batch, runs = started.popleft()
            return batch, pad_sequence([torch.from_numpy(run.result()[0][0]) for run in runs], batch_first=True)

        with _worker_threads() as (pool, cores):
            for batch in batches:
                rows = zip(self._embed(batch).numpy(), batch, strict=True)
                inputs = [{name: row[None, : len(window.ids)]} for row, window in rows]
                started.append((batch, [pool.submit(session.run, None, one) for one in inputs]))
                if len(started) > _BATCHES_AHEAD * cores:
                    yield oldest()
            while started:
                yield oldest()

    @torch.no_grad()
    def _embed(self, windows: list[Window]) -> Tensor:
        """What the first layer reads: [windows, subwords, hidden]."""
        inputs = self.model.cutter.pad(windows)
        return self.model.encoder.embeddings(**self.model.encoder_inputs(inputs["input_ids"], inputs.get("capitals")))
