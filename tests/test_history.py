"""No default loses rows that exist nowhere else."""

import pytest

import model
from chatlake_job.options import parse_options
from chatlake_job.sync.history import history_of
from harness import chat

CHATS = "chat_conversations.csv"
S3, FOLDER, UPLOAD = "--raw=s3://b/raw", "--raw=/a", "--raw=s3://b/up --manifest=m --raw-dir="


def history(flags, state):
    required = ["--database=d", "--stopwords=w", "--summary=s"]
    return history_of(parse_options([*required, *flags.split()]), state)


@pytest.mark.parametrize(
    ("before", "gone", "now", "is_kept", "is_replaced"),
    [
        (S3, [], S3, True, False),
        (S3, [], "--raw=s3://other", True, False),
        (S3, ["a"], f"{S3} --no-keep-history", False, False),
        (FOLDER, ["a"], FOLDER, False, False),
        (FOLDER, [], f"{FOLDER} --source=litellm", True, False),
        (FOLDER, [], "--raw=/b", False, True),
        (FOLDER, [], "--raw=/b --keep-history", True, False),
        (f"{UPLOAD}sample", [], f"{UPLOAD}sample", False, False),
        (f"{UPLOAD}sample", [], f"{UPLOAD}mine --source=otel", False, True),
        (f"{UPLOAD}sample", [], S3, False, True),
        (S3, [], f"{UPLOAD}mine", False, True),
        # The lake is the only copy of some rows.
        (S3, ["a"], f"{UPLOAD}mine", True, False),
        (f"{FOLDER} --source=litellm", ["a"], "--raw=/b --source=litellm", True, False),
    ],
)
def test_the_default_follows_where_the_files_are(before, gone, now, is_kept, is_replaced):
    found = history(now, history(before, {}).state(bool(gone)))
    assert (found.is_kept, found.is_replaced) == (is_kept, is_replaced)


def test_a_file_that_loses_most_chats_is_refused_and_smaller_losses_are_named(job):
    chats = [chat(f"c{n}") for n in range(250)]
    job.write(CHATS, chats)
    job.run()
    job.write(CHATS, chats[:130])
    (warning,) = [text for text in job.run()["warnings"] if "no longer" in text]
    assert warning.startswith("120 of the 250 rows of chat_conversations are no longer in their")

    job.write(CHATS, chats[:10])
    for flags in ([], ["--keep-history", "--rebuild"]):
        message = job.refusal(*flags)
        assert [
            text for text in ("120 of the 130", CHATS, "allowEmpty") if text not in message
        ] == []
    job.run("--allow-empty")
    model.assert_mirrors(job, chats[:10])


def test_another_folder_replaces_the_rows_unless_it_has_the_same_chats(job):
    job.write(CHATS, [chat(f"sample{n}") for n in range(200)])
    job.run()
    job.raw = job.raw.rename(job.folder / "moved")
    job.remove("users.csv")
    assert "the export users is missing, but its table has 1" in job.refusal()

    job.raw = job.folder / "mine"
    job.write(CHATS, [chat("mine")])
    counts = job.run()["rowCounts"]
    assert (counts["organizations"], counts["users"]) == (0, 0)
    model.assert_mirrors(job, [chat("mine")])


def test_rows_go_with_their_file_only_until_the_lake_holds_history(job):
    for name in "abc":
        job.write(f"chat_conversations/{name}.csv", [chat("first"), chat(name), chat(name * 2)])
    job.run()
    job.remove("chat_conversations/a.csv")
    (warning,) = [warning for warning in job.run()["warnings"] if "keepHistory" in warning]
    assert 'files are gone: 2. Gone: "chat_conversations/a.csv"' in warning

    job.remove("chat_conversations/b.csv")
    job.run("--keep-history")
    # A file that comes back takes the place of its former self.
    job.remove("chat_conversations/c.csv")
    job.write("chat_conversations/b.csv", [chat("b")])
    job.run()
    model.assert_mirrors(job, list(map(chat, ("first", "b", "c", "cc"))))

    # What someone else adds or edits is no history.
    chats = job.spark.table(f"{job.database}.chat_conversations")
    theirs = chats.where("id = 'c'").replace("c", "theirs", "id")
    theirs.writeTo(f"{job.database}.chat_conversations").append()
    job.sql("UPDATE {db}.chat_conversations SET updated_at = now() WHERE id = 'b'")
    job.run()
    model.assert_mirrors(job, list(map(chat, ("first", "b", "c", "cc"))))

    job.sql("DROP TABLE {db}.state_source_rows")
    job.run()
    model.assert_mirrors(job, list(map(chat, ("first", "b", "c", "cc"))))
    job.run("--no-keep-history")
    model.assert_mirrors(job, list(map(chat, ("first", "b"))))


def test_a_gone_file_still_vouches_for_a_row_after_a_rebuild(job):
    job.write("chat_conversations/expired.csv", [chat("first")])
    job.run("--keep-history")
    job.remove("chat_conversations/expired.csv")
    job.run("--keep-history", "--rebuild")
    job.write(CHATS, [chat("second")])
    job.run()
    model.assert_mirrors(job, [chat("first"), chat("second")])
