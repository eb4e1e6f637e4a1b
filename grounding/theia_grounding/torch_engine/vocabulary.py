"""Turns questions into tokens and labels back into text, with the model file's own vocabulary."""

from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers

from theia_grounding.model import Question
from theia_grounding.torch_engine.model_file import ModelFile, unusable

_SPECIAL = 4
# Qwen2's rule for where a word ends; no merge crosses one.
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_SEPARATOR = "</c>"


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
        self._tokenizer = tokenizer.compile()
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
        texts = prompt_parts(question)
        if _SEPARATOR not in self._special:
            texts = [_SEPARATOR.join(texts)]
        tokens = self.encode(texts[0])
        for text in texts[1:]:
            tokens += [self._special[_SEPARATOR], *self.encode(text)]
        return [self._after_image, *tokens, *self._after_question]


def prompt_parts(question: Question) -> list[str]:
    first, *others = question.descriptions
    if question.output_type == "point":
        opening = "Point to: "
    elif others:
        opening = "Locate all the instances that matches the following description: "
    else:
        opening = "Locate the region that matches the following description: "
    parts = [opening + first, *others]
    parts[-1] += "."
    return parts
