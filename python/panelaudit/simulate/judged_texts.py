"""Puts a simulated item into words: a question of the fictional world, the output, and a judge's reason."""

from dataclasses import dataclass

from panelaudit.simulate import world

# Each sentence is added to an output whose wordiness reaches the number beside it.
_PADDING = (
    (-0.43, "This is well documented."),
    (0.43, "Several standard works agree on it."),
    (1.3, "I am glad to say more if that would help."),
)


@dataclass(frozen=True)
class JudgedTexts:
    document: int
    item: int
    is_right: bool  # For a pair, this says whether A is the right one.
    wordiness: float
    is_pair: bool

    @property
    def fields(self) -> dict[str, str]:
        """The item's texts, under their field names in questions.jsonl."""
        own = self._output(self.is_right, self.wordiness)
        outputs = {"output": own}
        if self.is_pair:
            outputs = {"output_a": own, "output_b": self._output(not self.is_right, 0)}
        question = self._topic.question.format(subject=self._subject)
        return {"question": question, "reference": self._value(True), **outputs}

    def explanation(self, approves: bool) -> str:
        if self.is_pair:
            return f"{'A' if approves else 'B'} is nearer to the reference."
        if approves == self.is_right:
            return "It matches the reference." if approves else f"{self._value(False)} is not the reference."
        return "It is sure of itself, and sounds right." if approves else "It gives no source for its claim."

    @property
    def _topic(self) -> world.Topic:
        return world.TOPICS[self.document % len(world.TOPICS)]

    @property
    def _subject(self) -> str:
        series, place = divmod(self.document, world.N_SUBJECT_WORDS)
        return world.subject_words()[place] + f" {series + 1}" * bool(series)

    def _value(self, is_right: bool) -> str:
        distance = 0 if is_right else 1 + self.item % (world.N_VALUES - 1)
        return self._topic.spellings((37 * self.document + distance) % world.N_VALUES)[0]

    def _output(self, is_right: bool, wordiness: float) -> str:
        claim = self._topic.statement.format(subject=self._subject, value=self._value(is_right))
        return " ".join([claim, *(words for least, words in _PADDING if wordiness >= least)])
