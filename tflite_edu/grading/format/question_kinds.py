"""The kinds of exercise that ask a question: about what code gives, or to be answered in words."""

import inspect
from collections.abc import Mapping

from tflite_edu.grading import variants
from tflite_edu.grading.format.exercise import Exercise, Question, is_number


class Predict(Exercise):
    """Say what some code will give. The answer is a dictionary with an entry for each question."""

    kind = "predict"
    pick: int | None = None

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        self.questions: dict[str, Question] = self._parts(Question)
        self._need(self.questions, "it needs at least one @question")
        self._need(
            self.pick is None or (isinstance(self.pick, int) and 0 < self.pick <= len(self.questions)),
            f"pick must be a whole number from 1 to {len(self.questions)}",
        )

    @property
    def needs_a_grader(self) -> bool:
        return bool(self.pick)

    @property
    def labels(self) -> list[str]:
        """The keys under which a learner answers."""
        return [f"q{number + 1}" for number in range(self.pick)] if self.pick else list(self.questions)

    def questions_for(self, student_id: str) -> dict[str, str]:
        """The name of the question that each label stands for."""
        if self.pick:
            return variants.picked(list(self.questions), self.labels, student_id)
        return {name: name for name in self.questions}

    def release_of(self, asked: Question) -> str:
        return asked.release or self.release

    @property
    def releases(self) -> set[str]:
        return {self.release_of(asked) for asked in self.questions.values()}

    @property
    def starter_text(self) -> str:
        entries = [f'    "{name}": ...,  # {asked.asks}\n' for name, asked in self.questions.items()]
        if self.pick:
            entries = [f'    "{variants.KEY}": {variants.VARIABLE},  # Leave this line as it is.\n']
            entries += [f'    "{label}": ...,\n' for label in self.labels]
        return f"{self.name} = {{\n{''.join(entries)}}}"


class Explain(Exercise):
    """Answer in words. A person marks it, with the rubric."""

    kind = "explain"
    rubric: Mapping[str, tuple[float, str]] = {}
    solution = ""

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        items = list(self.rubric.values()) if isinstance(self.rubric, Mapping) else []
        self._need(
            items
            and all(isinstance(name, str) for name in self.rubric)
            and all(isinstance(item, tuple | list) and len(item) == 2 for item in items)
            and all(is_number(points) and isinstance(text, str) and text.strip() for points, text in items),
            'it needs a rubric of points and words, as in {"axis": (1, "Names the axis that is stretched")}',
        )
        self._need(isinstance(self.solution, str), "its solution must be text")
        self.solution = inspect.cleandoc(self.solution)
        most = sum(points for points, _ in items if points > 0)
        self._need(most, "its rubric needs an item that earns points")
        self._rubric_is_out_of = type(self).points or most
        self._need(most >= self._rubric_is_out_of - 1e-9, f"its rubric adds up to only {most:g} points")
        self.points = most if type(self).points is None else self.points

    @property
    def needs_a_grader(self) -> bool:
        return True

    @property
    def releases(self) -> set[str]:
        return set()

    @property
    def starter_text(self) -> str:
        return "*Write your answer here.*"

    @property
    def scaled_rubric(self) -> dict[str, tuple[float, str]]:
        """For the points that an assignment gives it."""
        scale = (self.points or 0) / self._rubric_is_out_of
        return {name: (round(points * scale, 6), text) for name, (points, text) in self.rubric.items()}
