"""No list of shapes is complete, so this refuses or warns when records were not understood."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame

from .. import intake
from ..iceberg.days import on_days
from ..iceberg.lake import Lake
from ..intake import FileNotes, Reading
from ..intake.fields import FIELDS_SHOWN
from ..options import Options
from ..refusal import Refusal, quoted, some
from ..tables import CHATS, ORGANIZATIONS, Export
from .calls import SAID
from .files import Files

# So many new records with no text are no quiet hour, but a shape that has changed.
MANY_TEXTLESS = 100


def check_has_chats(lake: Lake, options: Options, files: Files, notes: Sequence[FileNotes]) -> None:
    """Takes the notes of the files of conversations that this run has read."""
    if options.allow_empty or any(note.has_text for note in notes):
        return
    has_others = lake.row_count(CHATS) and (files.history.is_kept or not files.full_run_reason)
    textless = sum(note.textless for note in notes)
    has_records = textless or any(note.records or note.counts for note in notes)
    if textless >= MANY_TEXTLESS or (has_records and not has_others):
        names = list(dict.fromkeys(name for note in notes for name in note.names))
        raise Refusal(
            f"no record gives a chat with any text. Their keys are: {some(names, FIELDS_SHOWN)}. "
            f"{intake.advice(names, options)} If there is meant to be none, set allowEmpty "
            "(--allow-empty)."
        )


def check_roles(
    lake: Lake, export: Export, files: Files, notes: Sequence[FileNotes], read: Sequence[Reading]
) -> None:
    unknown = list(dict.fromkeys(role for note in notes for role in note.unknown_roles))
    stored = 0 if files.full_run_reason else lake.row_count(CHATS)
    if not unknown or 2 * sum(note.records for note in notes) <= stored:
        return
    chat, roles = "id", "messages.role"
    if export is not CHATS:
        said = [f"from_json(coalesce({c}, '[]'), '{SAID}').role" for c in ("conversation", "reply")]
        chat, roles = "coalesce(chat_id, id)", f"concat({', '.join(said)})"
    frames = [reading.rows(files.has_minus_one) for reading in read]
    frames += [lake.read(export)] if stored else []
    spoken = (frame.selectExpr(f"{chat} AS chat", f"explode({roles}) AS role") for frame in frames)
    chats = reduce(DataFrame.union, spoken).groupBy("chat").agg({"role": "collect_set"})
    known = "size(array_intersect(roles, array('user', 'assistant')))"
    ((total, unread),) = (
        chats.toDF("chat", "roles")
        .selectExpr("count(*)", f"count_if({known} < least(2, size(roles)))")
        .collect()
    )
    if 2 * unread > total:
        raise Refusal(
            f"{unread:,} of {total:,} chats lack a question or a reply, and hold a role that is "
            f"not known: {some(unknown)}. Say with roles (--role=THEIRS=OURS) whether each is "
            "the user, the assistant, the system or a tool."
        )


def chat_warnings(lake: Lake) -> list[str]:
    """Of the chats on the days that changed last, so a run that changes nothing repeats them."""
    change = lake.metadata(CHATS).last_change
    days = (change.days or None) if change else None
    chats = lake.read(CHATS).where(on_days(CHATS, days)).where("deleted_at IS NULL")
    names = lake.read(ORGANIZATIONS).selectExpr("id AS organization_id", "true AS is_named")
    unnamed = "IF(is_named, NULL, organization_id)"
    ((total, unanswered, count, example),) = (
        chats.join(names, "organization_id", "left")
        .selectExpr(
            "count_if(size(messages.role) > 0)",
            "count_if(size(messages.role) > 0 AND NOT array_contains(messages.role, 'assistant'))",
            f"count({unnamed})",
            f"min({unnamed})",
        )
        .collect()
    )
    warnings = []
    if 2 * unanswered > total:
        warnings.append(
            f"most chats have no reply: {unanswered:,} of {total:,}. The replies may not have been "
            "exported, or be of an unknown shape. If they have a role such as system, set roles "
            "(--role=system=assistant). If they are in another column, name it as the field reply "
            "(--field=reply=COLUMN). make job prints how chats were read (--show-chats=3)"
        )
    # A tool that takes ids for numbers writes 7.0 for 7, and the chats then match no name.
    if count and lake.row_count(ORGANIZATIONS):
        warnings.append(
            f"chats whose organization is not in {ORGANIZATIONS.name}: {count:,}, "
            f"such as those of {quoted(example)}"
        )
    return warnings
