"""Asks a model on Bedrock, counts what that costs, and lets no failure of it fail the run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack

from ..aws import AT_ONCE, NO_BOTO3, Aws, Failure
from ..iceberg.metadata import Json
from ..options import Options
from ..session import runtime_folder
from .tasks import Task

# List prices in USD for a million tokens, in and out, by a part of the model's id.
PRICES = {"nova-micro": (0.035, 0.14), "nova-lite": (0.06, 0.24), "claude-haiku-5-5": (0.11, 0.55)}
TOKENS = ("inputTokens", "outputTokens")
# After this many failures in a row, a run asks no more.
PATIENCE = AT_ONCE
UNUSABLE = "a refusal or an unusable reply"
ADVICE = {
    UNUSABLE: "If this goes on, choose another model",
    NO_BOTO3: "Build the archive of topicRuntime again",
    "ThrottlingException": "Raise the model's quota in Service Quotas, where a new account's is 0",
    "AccessDeniedException": "Run chatlake doctor, and list the model in bootstrap/ if you use it",
    "ResourceNotFoundException": "Run chatlake doctor: the model may be retired",
    "ValidationException": "The model must take a forced tool, and may need an inference profile",
}


class LanguageModel(ExitStack):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self._options = options
        self._aws: Aws | None = None
        self._used: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._failures_in_a_row = 0

    def ask(self, task: Task, documents: Sequence[Json]) -> dict[int, Json | None]:
        """The checked answer to each document that the model replied to, or None if it is unusable.

        The others were not read, and may be sent again.
        """
        answers = {}
        for start in range(0, len(documents), AT_ONCE):
            if self._failures_in_a_row >= PATIENCE:
                break
            for index, reply in enumerate(self._converse(task, documents[start:][:AT_ONCE]), start):
                self._used["calls"] += 1
                if isinstance(reply, Failure):
                    self._fail(reply.code)
                    continue
                self._used.update({key: reply.get("usage", {}).get(key, 0) for key in TOKENS})
                answers[index] = task.answer_in(reply)
                if answers[index] is None:
                    self._fail(UNUSABLE)
                else:
                    self._failures_in_a_row = 0
        return answers

    def usage(self) -> Json:
        """For the summary. The estimate is None for a model whose price is not known."""
        model, tokens = str(self._options.language_model), [self._used[key] for key in TOKENS]
        prices = next((prices for name, prices in PRICES.items() if name in model), None)
        usd = prices and round(sum(n * price for n, price in zip(tokens, prices)) / 1e6, 6)
        return {"calls": self._used["calls"], **dict(zip(TOKENS, tokens)), "estimatedUsd": usd}

    def warnings(self) -> list[str]:
        """At most one."""
        return [
            f"languageModel: {sum(self._faults.values()):,} of {self._used['calls']:,} calls "
            f"failed, mostly with {cause}, so some topics keep their local labels, or briefs and "
            f"verdicts are missing. {ADVICE.get(cause, 'chatlake logs has the cause')}."
            for cause, _ in self._faults.most_common(1)
        ]

    def _converse(self, task: Task, documents: Sequence[Json]) -> list[Json | Failure]:
        self._aws = self._aws or self.enter_context(Aws(runtime_folder(self._options)))
        requests = [task.request(self._options, document) for document in documents]
        return self._aws.call("bedrock-runtime", "converse", requests)

    def _fail(self, cause: str) -> None:
        self._faults[cause] += 1
        self._failures_in_a_row += 1
