"""Usage: read.py PEER FILE...  Prints one JSON line per image: its time from bytes to result, its boxes, the peer's own texts."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Reader = Callable[[bytes], dict[str, Any]]


def piece(text: str, corners: Sequence[Sequence[float]]) -> dict[str, Any]:
    xs, ys = [float(corner[0]) for corner in corners], [float(corner[1]) for corner in corners]
    return {"text": text, "box": {"x": min(xs), "y": min(ys), "width": max(xs) - min(xs), "height": max(ys) - min(ys)}}


def rapidocr(settings: dict[str, Any]) -> Reader:
    from rapidocr import RapidOCR

    # Screenshots are upright: the direction classifier would cost time and turn some lines over.
    engine = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error", **settings})

    def read(data: bytes) -> dict[str, Any]:
        result = engine(data)
        texts = getattr(result, "txts", None) or []
        return {"pieces": [piece(text, result.boxes[i]) for i, text in enumerate(texts)], "texts": []}

    return read


def faster_paddle(**settings: Any) -> Reader:
    from faster_paddle import OcrEngine

    engine = OcrEngine(**settings)

    def read(data: bytes) -> dict[str, Any]:
        result = engine.ocr(data)
        pieces = [piece(box["text"], [box["topLeftCoord"], box["bottomRightCoord"]]) for box in result["bounds"].values()]
        return {"pieces": pieces, "texts": [result["text"], result["structured_text"]]}

    return read


PEERS: dict[str, Callable[[], Reader]] = {
    # By default both enlarge small images, which costs time and can lose a one-line crop altogether.
    "rapidocr": lambda: rapidocr({}),
    "rapidocr-unscaled": lambda: rapidocr({"Det.limit_side_len": 32}),
    "faster-paddle": lambda: faster_paddle(model_size="tiny"),
    "faster-paddle-unscaled": lambda: faster_paddle(model_size="tiny", det_min_side=0),
    "faster-paddle-small": lambda: faster_paddle(model_size="small"),
}

if __name__ == "__main__":
    reader = PEERS[sys.argv[1]]()
    for file in sys.argv[2:]:
        image = Path(file).read_bytes()
        start = time.perf_counter()
        output = reader(image)
        print(json.dumps({**output, "ms": (time.perf_counter() - start) * 1000}))
