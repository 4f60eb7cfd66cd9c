"""Start ONNX Runtime on a graph whose matrices lie behind it, where it reads them without parsing or copying."""

import os

# ONNX Runtime reports its use to Microsoft unless this is set when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime  # noqa: E402

MATRICES = "matrices"  # what the graph calls the file that they are in
_LENGTH_BYTES = 8


def pack(graph: bytes, matrices: bytearray) -> bytes:
    return b"".join([len(graph).to_bytes(_LENGTH_BYTES), graph, matrices])


def unpack(packed: bytes | memoryview) -> tuple[bytes, memoryview]:
    view = memoryview(packed)
    end = _LENGTH_BYTES + int.from_bytes(view[:_LENGTH_BYTES])
    return bytes(view[_LENGTH_BYTES:end]), view[end:]


def start_session(packed: bytes | memoryview) -> onnxruntime.InferenceSession:
    """`packed` must outlive the session."""
    graph, matrices = unpack(packed)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Its one fusion here, SkipLayerNormalization, is several times slower than the two steps.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # it would keep a plan for every length of window
    options.add_external_initializers_from_files_in_memory([MATRICES], [matrices], [len(matrices)])
    options.add_session_config_entry("session.use_external_initializer_file_buffers_directly", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
