"""Saves trained nets: as weights to go on from, and as models for OpenCV."""

import copy
import gzip
import io
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.reference import ReferenceEvaluator
from torch import nn

from vision.reading import nets
from vision.reading.faces import CROP_SIDE
from vision.training.courses import Course

_LEVELS = 64  # at least, between 0 and a filter's largest weight


def checkpoint(trained: nn.Module, path: Path) -> None:
    torch.save({key: it.half() if it.ndim > 1 else it for key, it in trained.state_dict().items()}, path)


def export(course: Course, trained: nn.ModuleDict, out: Path) -> None:
    """Write each net, and its answer to the probe that `vision.reading.nets` checks on loading."""
    probes = json.loads((nets.MODELS / "probes.json").read_bytes())
    for name, net in copy.deepcopy(trained).cpu().eval().to(memory_format=torch.contiguous_format).items():
        probe = nets.probe(course.readers[name].side if name in course.readers else CROP_SIDE)
        # A fixed shape: OpenCV takes pictures of any size even so, and won't load the finder with a free one.
        torch.onnx.export(
            net, (torch.from_numpy(probe),), file := io.BytesIO(), opset_version=13, dynamo=False
        )
        model = onnx.load_from_string(file.getvalue())
        for weights in (each for each in model.graph.initializer if len(each.dims) == 4):
            _round(weights)
        (out / f"{name}.onnx.gz").write_bytes(gzip.compress(model.SerializeToString(), 7, mtime=0))
        probes[name] = nets.digest(ReferenceEvaluator(model).run(None, {model.graph.input[0].name: probe})[0])
    (out / "probes.json").write_text(json.dumps(probes) + "\n")


def _round(weights: onnx.TensorProto) -> None:
    """To a few bits, so that they compress to a third. They stay floats, which every OpenCV can run."""
    values = onnx.numpy_helper.to_array(weights)
    step = 2 ** np.floor(np.log2(np.abs(values).max((1, 2, 3), keepdims=True) / _LEVELS + 1e-20))
    weights.raw_data = (np.rint(values / step) * step + 0).astype(np.float32).tobytes()
