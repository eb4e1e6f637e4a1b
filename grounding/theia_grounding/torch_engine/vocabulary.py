"""Turns questions into tokens and labels back into text, with the model file's own vocabulary."""

from collections.abc import Sequence

from tokenizers import (
    CompiledTokenizer,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
)

from theia_grounding.model import Question
from theia_grounding.prompts import ONE_BOX, ONE_POINT, SEPARATOR, SEVERAL
from theia_grounding.torch_engine.model_file import ModelFile, unusable

_SPECIAL = 4
# Qwen2's rule for where a word ends; no merge crosses one.
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


class Vocabulary:
    """The tokenizer is told of no special token, so no text can turn into one."""

    def __init__(self, file: ModelFile) -> None:
        pieces = file.setting("tokenizer.tokens")
        kinds = file.setting("tokenizer.token_types")
        ids = {piece: token for token, piece in enumerate(pieces)}
        self._special = {p: ids[p] for p, k in zip(pieces, kinds, strict=False) if k == _SPECIAL}
        merges = [
            (left, right)
            for left, _, right in (m.partition(" ") for m in file.setting("tokenizer.merges"))
            if left + right in ids and left + right not in self._special
        ]
        tokenizer = Tokenizer(models.BPE(ids, merges, byte_level=True))
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(_WORDS))
        tokenizer.decoder = decoders.ByteLevel()
        self._tokenizer: CompiledTokenizer = tokenizer.compile()
        try:
            start, end, image, image_end = (
                self._special[name] for name in ("<|im_start|>", "<|im_end|>", "<img>", "</img>")
            )
        except KeyError as error:
            raise unusable(file.path, f"its vocabulary lacks {error}") from error
        turn = [end, *self.encode("\n"), start]
        system = self.encode("system\nYou are a helpful assistant.")
        self.before_image = [start, *system, *turn, *self.encode("user\n<image 1>"), image]
        self._after_image = image_end
        self._after_question = [*turn, *self.encode("assistant\n")]

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(tokens)

    def prompt(self, question: Question) -> list[int]:
        """Everything that follows the image."""
        texts = _prompt_parts(question)
        if SEPARATOR not in self._special:
            texts = [SEPARATOR.join(texts)]
        tokens = self.encode(texts[0])
        for text in texts[1:]:
            tokens += [self._special[SEPARATOR], *self.encode(text)]
        return [self._after_image, *tokens, *self._after_question]


def _prompt_parts(question: Question) -> list[str]:
    """The prompt's text, cut where the separator goes."""
    parts = [description.rstrip(".") for description in question.descriptions]
    box_opening = ONE_BOX if len(parts) == 1 else SEVERAL
    parts[0] = (ONE_POINT if question.output_type == "point" else box_opening) + parts[0]
    parts[-1] += "."
    return parts
