"""A row's question, with the turns before it and what the assistant did after it."""

from typing import Any, NamedTuple

from .cells import Cells, is_blank
from .faults import BadRow, listed, quoted
from .literals import opened
from .messages import Message, is_chat, last_said, messages_of


class Asked(NamedTuple):
    question: str
    messages: tuple[Message, ...] = ()  # up to and with the user's last turn
    after: tuple[Message, ...] = ()
    prompt: tuple[Message, ...] = ()  # how one run worded the question, where that differs

    @property
    def reply(self) -> str | None:
        """The assistant's closing turn."""
        last = self.after[-1] if self.after else {}
        closes = last.get("role") == "assistant" and not last.get("tool_calls")
        return last["content"] if closes else None

    def closes_with(self, response: str | None) -> bool:
        return (
            bool(self.after) and None not in (response, self.reply) and _same(self.reply, response)
        )


def read_asked(question: Any, chat: Any, cells: Cells, response: Any = None) -> Asked:
    """Either may be missing, and the question may itself be a conversation."""
    if type(question) is str and chat is None:
        return Asked(cells.text(question))
    if is_chat(question):
        question, chat = None, [*(as_chat(chat) or ()), *question]
    text = _question_text(question, cells)
    if is_blank(chat) or chat == "[]":
        return Asked(text)
    if not (given := as_chat(chat)):
        raise BadRow(f"the messages are {quoted(chat)}, not a list of roles and their content.")
    turns = read_messages(given, cells)
    asking = [at for at, turn in enumerate(turns) if turn["role"] == "user"]
    if not asking and not text.strip():
        raise BadRow("no message is the user's, so there is no question.")
    end = asking[-1] + 1 if asking else 0
    last = cells.text(last_said(given, "user")) or (turns[end - 1]["content"] if end else "")
    if not text.strip() or _same(text, last):
        return Asked(text if text.strip() else last, turns[:end], turns[end:])
    if asking and (end == len(turns) or _same(turns[-1]["content"], response)):
        if len(asking) == 1:
            return Asked(text, (), turns[end:], prompt=turns[:end])
        return Asked(text, turns[:end], turns[end:])
    cells.note("Messages that do not end in the question were read as the turns before it")
    return Asked(text, (*turns, {"role": "user", "content": text}))


def read_messages(chat: list[Any], cells: Cells) -> tuple[Message, ...]:
    def unseen(kind: str) -> None:
        cells.note(f"Only the text of a message is kept: a line [{kind}] stands for the rest")

    return tuple(cells.plain(messages_of(chat, unseen)))


def as_chat(value: Any) -> list[Any] | None:
    """Messages in a cell, or a history kept as pairs of a question and its answer."""
    value = opened(value)
    if is_chat(value):
        return list(value)
    pairs = value if isinstance(value, list) else ()
    if pairs and all(
        isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs
    ):
        roles = ("user", "assistant")
        return [{"role": roles[n], "content": pair[n]} for pair in pairs for n in (0, 1)]
    return None


def _question_text(value: Any, cells: Cells) -> str:
    if isinstance(value, dict | list) and value:
        parts = listed(list(map(str, value))) if isinstance(value, dict) else "items"
        raise BadRow(
            f"the question is not text: it has {parts}. "
            "Name the part to use, as in --map input_text=COLUMN.PART."
        )
    return "" if is_blank(value) else cells.text(value)


def _same(one: Any, other: Any) -> bool:
    return bool(one == other or str(one).split() == str(other).split())
