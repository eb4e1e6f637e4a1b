"""A LocateAnything model of seeded random weights whose answers follow the real grammar.

Purely random weights never spell a box. So the first few channels and the first language layer
are set by hand to decide what kind of token comes next. Which word, which coordinate and whether
another box follows is left to the random rest, which reads the image and the prompt.
"""

import re
from collections import Counter
from itertools import pairwise

import gguf
import numpy as np

from tests.support.make_probe_model import (
    ARCH,
    BOX,
    BOX_END,
    COORD,
    END,
    MASK,
    REF,
    REF_END,
    SPECIAL,
    VIT,
    VOCAB,
    byte_tokens,
)

SEPARATOR, NONE = 151674, 4064
HIDDEN, HEADS, GROUPS, WIDTH, FFN, LAYERS, VIT_LAYERS, VIT_FFN = 128, 4, 2, 32, 96, 3, 2, 48
ROPE_THETA = 1e6
# The channels of the grammar. The first layer works out the last two.
GRAMMAR = ALWAYS, NEWLINE, AFTER_REF, AFTER_BOX, OPENS, FIFTH, LABELLED = list(range(7))
CORPUS = """system user assistant You are a helpful assistant. Locate the region that matches the
following description: all the instances. Point to: the Save button, the Cancel button, the search
field, the user's settings menu, the third toolbar icon... the Größe ändern label, 保存 保存 (2024)
the close button; the open file dialog's checkbox -- <image 1> <box> </box> <|im_end|>"""


def train_merges(count=160):
    """Byte-pair encoding, with ties broken by spelling so that every run agrees."""
    alphabet = byte_tokens()
    words = [[alphabet[b] for b in word.encode()] for word in re.findall(r" ?\S+", CORPUS)]
    merges = []
    for _ in range(count):
        pairs = Counter(pair for word in words for pair in pairwise(word))
        merges.append(best := min(pairs, key=lambda pair: (-pairs[pair], pair)))
        for word in words:
            for n in reversed(range(len(word) - 1)):
                if tuple(word[n : n + 2]) == best:
                    word[n : n + 2] = ["".join(best)]
    return merges


MERGES = train_merges()
PIECES = list(dict.fromkeys([*byte_tokens(), *map("".join, MERGES)]))
WORDS = [n for n, piece in enumerate(PIECES) if re.fullmatch("Ġ?[A-Za-z]+", piece)]


class Tensors(dict):
    def __init__(self, seed):
        # RandomState, unlike Generator, promises the same numbers in every NumPy release.
        self.random = np.random.RandomState(seed)

    def noise(self, *shape, spread=1.0):
        return (self.random.uniform(-1, 1, shape) * spread * 3**0.5).astype(np.float32)

    def dense(self, name, rows, columns, gain=1.0, bias=True):
        self[f"{name}.weight"] = self.noise(rows, columns, spread=gain / columns**0.5)
        if bias:
            self[f"{name}.bias"] = self.noise(rows, spread=0.1)

    def norm(self, name, width, bias=True):
        self[f"{name}.weight"] = 1 + self.noise(width, spread=0.1)
        if bias:
            self[f"{name}.bias"] = self.noise(width, spread=0.1)


def add_vision(tensors):
    tensors["vit.patch_embed.weight"] = tensors.noise(VIT, 3, 14, 14, spread=0.07)
    tensors["vit.patch_embed.bias"] = tensors.noise(VIT, spread=0.1)
    tensors["vit.pos_emb.weight"] = tensors.noise(64, 64, VIT)
    for n in range(VIT_LAYERS):
        tensors.norm(f"vit.blk.{n}.norm0", VIT)
        tensors.norm(f"vit.blk.{n}.norm1", VIT)
        tensors.dense(f"vit.blk.{n}.wqkv", 3 * VIT, VIT, gain=1.5)
        tensors.dense(f"vit.blk.{n}.wo", VIT, VIT)
        tensors.dense(f"vit.blk.{n}.fc0", VIT_FFN, VIT)
        tensors.dense(f"vit.blk.{n}.fc1", VIT, VIT_FFN)
    tensors.norm("vit.final_norm", VIT)
    tensors.norm("proj.0", 4 * VIT)
    tensors.dense("proj.1", HIDDEN, 4 * VIT)
    tensors.dense("proj.3", HIDDEN, HIDDEN, gain=1.5)


def add_layers(tensors):
    for n in range(LAYERS):
        name = f"lm.blk.{n}"
        tensors.norm(f"{name}.attn_norm", HIDDEN, bias=False)
        tensors.norm(f"{name}.ffn_norm", HIDDEN, bias=False)
        tensors.dense(f"{name}.attn_q", HIDDEN, HIDDEN, gain=1.6)
        tensors.dense(f"{name}.attn_k", GROUPS * WIDTH, HIDDEN, gain=1.6)
        tensors.dense(f"{name}.attn_v", GROUPS * WIDTH, HIDDEN)
        tensors.dense(f"{name}.attn_o", HIDDEN, HIDDEN, gain=2, bias=False)
        tensors.dense(f"{name}.ffn_gate", FFN, HIDDEN, bias=False)
        tensors.dense(f"{name}.ffn_up", FFN, HIDDEN, bias=False)
        tensors.dense(f"{name}.ffn_down", HIDDEN, FFN, bias=False)
    tensors.norm("lm.output_norm", HIDDEN, bias=False)
    for name, tensor in tensors.items():
        if name.startswith("proj.3") or name.endswith(("attn_o.weight", "ffn_down.weight")):
            tensor[GRAMMAR] = 0
        elif name.startswith("lm.") and name.endswith("norm.weight"):
            tensor[GRAMMAR] = 1


def add_grammar_layer(tensors):
    """One head sees an opener four places back; another sees any `</ref>` so far."""
    first = {name[len("lm.blk.0.") :]: t for name, t in tensors.items() if "lm.blk.0.attn" in name}
    for name in first.keys() - {"attn_norm.weight"}:
        first[name][:] = 0
    half, second_head = WIDTH // 2, HEADS // GROUPS * WIDTH
    angles = 4 * ROPE_THETA ** -(np.arange(half) / half)
    first["attn_q.bias"][:half] = 12
    first["attn_k.bias"][:WIDTH] = 12 * np.concatenate([np.cos(angles), np.sin(angles)])
    first["attn_v.weight"][0, OPENS] = first["attn_o.weight"][FIFTH, 0] = 1
    # The last rotary channel barely turns, so this head does not care about distance.
    first["attn_q.bias"][second_head + half - 1] = 12
    first["attn_k.weight"][WIDTH + half - 1, AFTER_REF] = 12
    first["attn_v.weight"][WIDTH, AFTER_REF] = first["attn_o.weight"][LABELLED, second_head] = 1


def add_tokens(tensors):
    embedding, head = np.zeros((2, VOCAB, HIDDEN), np.float32)
    coordinates = slice(COORD, COORD + 1001)
    for token in [*range(len(PIECES)), *SPECIAL, SEPARATOR]:
        embedding[token, len(GRAMMAR) :] = np.sign(tensors.noise(HIDDEN - len(GRAMMAR)))
        head[token, len(GRAMMAR) :] = tensors.noise(HIDDEN - len(GRAMMAR), spread=1.5)
    embedding[:, ALWAYS] = embedding[ord("\n"), NEWLINE] = embedding[[REF, BOX, MASK], OPENS] = 1
    embedding[REF_END, AFTER_REF] = embedding[BOX_END, AFTER_BOX] = 1
    for tokens, votes in [
        (WORDS, {ALWAYS: 1}),
        (coordinates, {LABELLED: 2}),
        (REF, {NEWLINE: 5}),
        (REF_END, {FIFTH: 3, LABELLED: -2}),
        (BOX, {AFTER_REF: 5, AFTER_BOX: 5}),
        (BOX_END, {FIFTH: 2, LABELLED: 1}),
        (END, {AFTER_BOX: 5}),
    ]:
        for channel, vote in votes.items():
            head[tokens, channel] = 400 * vote
    tensors["lm.tok_embd.weight"], tensors["lm.output.weight"] = embedding, head


def random_tensors(seed):
    tensors = Tensors(seed)
    for add in (add_vision, add_layers, add_grammar_layer, add_tokens):
        add(tensors)
    return tensors


def write_model(path, tensors):
    out = gguf.GGUFWriter(path, ARCH)
    for key, value in {
        "lm.hidden_size": HIDDEN,
        "lm.n_layers": LAYERS,
        "lm.n_heads": HEADS,
        "lm.n_kv_heads": GROUPS,
        "lm.head_dim": WIDTH,
        "lm.vocab_size": VOCAB,
        "vit.hidden_size": VIT,
        "vit.n_layers": VIT_LAYERS,
        "vit.n_heads": 16,
        "vit.head_dim": 72,
    }.items():
        out.add_uint32(f"{ARCH}.{key}", value)
    out.add_float32(f"{ARCH}.lm.rope_theta", ROPE_THETA)
    special = {**SPECIAL, SEPARATOR: "</c>"}
    rest = [special.get(n, f"<unused_{n}>") for n in range(len(PIECES), VOCAB)]
    out.add_array(f"{ARCH}.tokenizer.tokens", PIECES + rest)
    out.add_array(f"{ARCH}.tokenizer.token_types", [4 if n in special else 1 for n in range(VOCAB)])
    out.add_array(f"{ARCH}.tokenizer.merges", [" ".join(pair) for pair in MERGES])
    for name, tensor in tensors.items():
        out.add_tensor(name, tensor)
    return finish(out, path)


def finish(out, path):
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
    return path
