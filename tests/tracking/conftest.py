import zlib

import cv2
import pytest
from cachetools import LRUCache

read_net = cv2.dnn.readNetFromONNX
answers = LRUCache(100_000_000, getsizeof=lambda answer: answer.nbytes)


class RememberingNet:
    """Most tests film the same tray before anything happens in it, and a net's answer never varies."""

    def __init__(self, model):
        self._net, self._model = read_net(model), zlib.crc32(model)
        self.enableWinograd = self._net.enableWinograd

    def setInput(self, batch):
        self._batch = batch

    def forward(self):
        asked = (self._model, self._batch.shape, hash(self._batch.tobytes()))
        if (answer := answers.get(asked)) is None:
            self._net.setInput(self._batch)
            answer = answers[asked] = self._net.forward()
        return answer.copy()


@pytest.fixture(autouse=True)
def remembering_nets(monkeypatch):
    monkeypatch.setattr(cv2.dnn, "readNetFromONNX", RememberingNet)
