"""The rules for words and rows in plain Python, without the job's shortcuts."""

import json
import unicodedata
from collections import Counter, defaultdict

import regex

from harness import ASSETS, utc

CJK = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
STOPWORDS = {
    line
    for line in (ASSETS / "stopwords.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
}


def words(text):
    text = unicodedata.normalize("NFC", text).lower().replace("’", "'")
    text = regex.sub(r"(http://|https://|www\.)[\x21-\x7e]+", " ", text)
    text = regex.sub(r"(?<![-+%._a-z0-9])[-+%._a-z0-9]+@[-a-z0-9]+(\.[-a-z0-9]+)+", " ", text)
    found = [a + b for a, b in zip(text, text[1:]) if regex.fullmatch(f"[{CJK}]+", a + b)]
    spaced = regex.sub(f"[{CJK}]", " ", text)
    for word in regex.findall(r"[\pL\pM\pN]+(?:'[\pL\pM\pN]+)*", spaced):
        if 2 <= len(word) <= 40 and regex.search(r"\pL", word):
            found.append(word)
    return found


def winners(chats):
    """The newest row of each id, unless its newest rows differ."""
    versions = defaultdict(list)
    for chat in chats:
        versions[chat["id"]].append(chat)
    for rows in versions.values():
        newest = max(row["updated_at"] or utc(1, 1, 1) for row in rows)
        first, *others = (row for row in rows if (row["updated_at"] or utc(1, 1, 1)) == newest)
        if all(other == first for other in others):
            yield first


def chat_tables(chats):
    """What the tables that come from the chats must hold. Messages have text parts only."""
    kept = list(winners(chats))
    overall, by_day, by_pair = Counter(), Counter(), defaultdict(Counter)
    messages = Counter()
    for chat in (chat for chat in kept if not chat["deleted_at"]):
        owner = chat["created_at"].date(), chat["organization_id"], chat["user_id"]
        for position, (role, text) in enumerate(_said(chat)):
            messages[(chat["id"], position, *owner, role, text)] += 1
            found = [word for word in words(text) if word not in STOPWORDS]
            overall.update(found)
            by_day.update((chat["created_at"].date(), role, word) for word in found)
            by_pair[chat["organization_id"], role].update(found)
    return {
        "chat_conversations": Counter(
            (*chat.values(), None, None, None, None, _said(chat)) for chat in kept
        ),
        "messages": messages,
        "word_counts_global": Counter(_top(overall, 100)),
        "word_counts_by_day": Counter((*key, count) for key, count in by_day.items()),
        "word_counts_by_org_role": Counter(
            (*pair, *row) for pair, counts in by_pair.items() for row in _top(counts, 20)
        ),
    }


def assert_mirrors(job, chats):
    for table, rows in chat_tables(chats).items():
        assert job.rows(table) == rows, table


def _said(chat):
    said = (
        (message["role"], "\n".join(part["text"] for part in message["parts"]))
        for message in json.loads(chat["conversation"])
    )
    return tuple(pair for pair in said if pair[1])


def _top(counts, limit):
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]
