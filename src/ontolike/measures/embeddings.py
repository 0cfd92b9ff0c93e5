"""Turn texts and concepts into unit vectors with a sentence model, and keep the vectors in the cache."""

from __future__ import annotations

import logging
import mmap
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from ontolike.errors import Error, FileError, OptionError
from ontolike.kernels.arrays import Array, distinct, looked_up
from ontolike.kernels.threads import Progress, cores, in_order, slices
from ontolike.model.names import EXACT
from ontolike.model.ontology import Ontology
from ontolike.readers import cache as entries

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256
_MOST_SYNONYMS = 3
_TEXTS_A_JOB = 32
_SECONDS_A_SHARD = 10  # the most work that an interruption loses
_SMALL_SHARD, _MOST_SMALL_SHARDS = 4096, 16

_notes = logging.getLogger("ontolike")
_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


def installed() -> bool:
    return all(find_spec(package) for package in ("onnxruntime", "tokenizers", "huggingface_hub"))


def require(what: str = "An embedding") -> None:
    if not installed():
        raise OptionError(f"{what} needs the text extra. Install it with: pip install 'ontolike[text]'")


def chosen_model(wanted: bool | str | None) -> str | None:
    """The model that an `embeddings` option means. Left open, it is the usual one if that can be had."""
    if wanted is False:
        return None
    model = DEFAULT_MODEL if wanted in (None, True) else str(wanted)
    try:
        require()
        _encoder(model)
    except Error as error:
        if wanted is not None:
            raise
        _notes.warning("Going without embeddings. %s", error)
        return None
    return model


@contextmanager
def watched(progress: Progress | None) -> Iterator[None]:
    """Tell `progress`, and not the log, how far any embedding in this block is. It may raise to cancel."""
    token = _watcher.set(progress or _watcher.get())
    try:
        yield
    finally:
        _watcher.reset(token)


def embed(
    texts: Sequence[str], model: str = DEFAULT_MODEL, *, keep: bool = True, progress: Progress | None = None
) -> Array:
    """A float32 unit vector for each text. `model` is a name on the Hugging Face Hub or a folder, in ONNX format.

    With `keep`, new vectors are cached as they are made, so an interrupted job resumes.
    """
    return _encoder(str(model)).vectors(texts, keep, progress or _watcher.get() or _logged())


def describe(ontology: Ontology, concept: int) -> str:
    """The text that stands for a concept: its label, a few exact synonyms and its definition."""
    names = ontology.names
    called = [names.labels[concept] or names.ids[concept], *names.others_for(concept, EXACT)[:_MOST_SYNONYMS]]
    return ": ".join(filter(None, [", ".join(called).replace("_", " "), ontology.definitions[concept]]))


def concept_vectors(
    ontology: Ontology, concepts: Array | None = None, model: str = DEFAULT_MODEL, progress: Progress | None = None
) -> Array:
    """The vectors of concepts, given by number and by default all. Only those asked for are computed."""
    wanted = np.arange(len(ontology)) if concepts is None else concepts
    width = _encoder(str(model)).width

    def empty() -> tuple[Array, Array]:
        # Untouched pages cost no memory, so a few concepts stay cheap. NumPy's own zeros would come in huge pages.
        pages = mmap.mmap(-1, 4 * width * len(ontology))
        return np.frombuffer(pages, np.float32).reshape(-1, width), np.zeros(len(ontology), bool)

    vectors, known = ontology.derived(("vectors", str(model)), empty)
    if len(new := distinct(wanted[~known[wanted]])):
        vectors[new] = embed([describe(ontology, concept) for concept in new.tolist()], model, progress=progress)
        known[new] = True
    return vectors if np.array_equal(wanted, np.arange(len(ontology))) else vectors[wanted]


def unit(vectors: Array) -> Array:
    """As float32 rows of length 1. A row of zeros stays one."""
    rows = vectors.astype(np.float32)
    return np.divide(rows, np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-30)[:, None], out=rows)


def _logged() -> Progress:
    due = time.monotonic() + 3

    def note(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            _notes.warning("Embedding texts, which are cached for next time: %s of %s.", f"{done:,}", f"{total:,}")
            due = time.monotonic() + 10

    return note


class _Encoder:
    """Vectors are cached in shards: entries that hold the rising hashes of some texts, and their vectors."""

    def __init__(self, model: str) -> None:
        require()
        self.name = model
        self.network, self.vocabulary = _locate(model, _NETWORKS), _locate(model, ["tokenizer.json"])
        content = entries.digest(self.network) + entries.digest(self.vocabulary)
        self.prefix = f"vectors-{xxhash.xxh3_64_hexdigest(content.encode())}-"
        self.shards: dict[Path, tuple[Array, Array]] = {}
        self.lock = threading.Lock()

    @cached_property
    def width(self) -> int:
        return self.vectors(["width"], True, _logged()).shape[1]

    def vectors(self, texts: Sequence[str], keep: bool, progress: Progress) -> Array:
        if not len(texts):
            return np.zeros((0, self.width), np.float32)
        hashes = (xxhash.xxh3_64_intdigest(text.encode(errors="replace")) for text in texts)
        keys, first, again = np.unique(np.fromiter(hashes, np.uint64, len(texts)), True, True)
        found: list[tuple[Array, Array]] = []
        lacking = np.arange(len(keys))
        for held, vectors in self._shards():
            at, hit = looked_up(held, keys[lacking])
            found.append((lacking[hit], vectors[at[hit]]))
            lacking = lacking[~hit]
        for part, vectors in self._encoded([texts[i] for i in first[lacking]], progress):
            found.append((lacking[part], vectors))
            if keep:
                self._store(keys[lacking[part]], vectors)
        result = np.empty((len(keys), found[0][1].shape[1]), np.float16)
        for rows, vectors in found:
            result[rows] = vectors
        return unit(result[again])

    def _encoded(self, texts: list[str], progress: Progress) -> Iterator[tuple[slice, Array]]:
        """In half precision, as stored, so that a fresh vector equals a cached one."""
        if not texts:
            return
        jobs, encode = slices(len(texts), _TEXTS_A_JOB), self._encode
        start, waiting, due = 0, [], time.monotonic() + _SECONDS_A_SHARD
        done = in_order(lambda job: [encode(text) for text in texts[job]], jobs, cores())
        for job, rows in zip(jobs, done, strict=True):
            waiting += rows
            if job.stop == len(texts) or time.monotonic() > due:
                yield slice(start, job.stop), unit(np.array(waiting)).astype(np.float16)
                start, waiting, due = job.stop, [], time.monotonic() + _SECONDS_A_SHARD
            progress(job.stop, len(texts))

    @cached_property
    def _encode(self) -> Callable[[str], Array]:
        """One text at a time: an int8 network scales by its whole batch, which moves a cosine by up to 0.05."""
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(str(self.vocabulary)).compile()
            session = onnxruntime.InferenceSession(self.network, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # neither library has a base class of its own
            raise FileError(f"The embedding model {self.name} is damaged: {error}") from None
        inputs = [each.name for each in session.get_inputs()]
        outputs = [each.name for each in session.get_outputs()]
        output = ["sentence_embedding"] if "sentence_embedding" in outputs else outputs[:1]
        cut = Truncation(_MOST_TOKENS)

        def encode(text: str) -> Array:
            text = text[: 20 * _MOST_TOKENS].encode(errors="replace").decode()
            ids = np.array([tokenizer.encode(text, padding=None, truncation=cut).ids], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            states = session.run(output, {name: given.get(name, np.zeros_like(ids)) for name in inputs})[0][0]
            return states.mean(axis=0) if states.ndim == 2 else states

        return encode

    def _shards(self) -> list[tuple[Array, Array]]:
        with self.lock:
            present = sorted(entries.folder().glob(f"{self.prefix}*.entry"))
            self.shards = {path: self.shards[path] for path in present if path in self.shards}
            for path in present:
                with suppress(OSError, ValueError, pickle.UnpicklingError):
                    self.shards[path] = self.shards.get(path) or entries.read_entry(path)
            return list(self.shards.values())

    def _store(self, keys: Array, vectors: Array) -> None:
        """Many small shards are merged into the new one."""
        with self.lock, suppress(OSError):
            small = {path: shard for path, shard in self.shards.items() if len(shard[0]) < _SMALL_SHARD}
            merged = small if len(small) >= _MOST_SMALL_SHARDS else {}
            keys, vectors = map(np.concatenate, zip((keys, vectors), *merged.values(), strict=True))
            keys, first = np.unique(keys, return_index=True)
            entries.write_entry(
                entries.folder() / f"{self.prefix}{os.urandom(8).hex()}.entry", (keys, vectors[first]), {}
            )
            for path in merged:
                del self.shards[path]
                path.unlink(missing_ok=True)


_encoder = cache(_Encoder)


def _locate(model: str, choices: Sequence[str]) -> Path:
    """The first of some files that a model has. One that was downloaded before needs no network."""
    if (folder := Path(model).expanduser()).is_dir():
        for file in (folder / choice for choice in choices):
            if file.is_file():
                return file
        raise FileError(f"The embedding model {model} has no {choices[-1]}. Give a folder with an ONNX export.")
    from huggingface_hub import hf_hub_download

    reason: Any = None
    for local in (True, False):
        for choice in choices:
            try:
                return Path(hf_hub_download(model, choice, local_files_only=local))
            except Exception as error:  # the Hub's client raises its own, its HTTP library's and the system's
                reason = str(error).partition("\n")[0]
    raise FileError(
        f"Cannot get {choices[-1]} of the embedding model {model}: {reason} "
        "Give a model on the Hugging Face Hub that has an ONNX export, or a folder that holds one."
    )
