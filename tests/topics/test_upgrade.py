"""This release takes over the topics that format version 2 stored."""

from harness import ASSETS, TOPIC_RUNTIME
from released import VERSION_2, run_released


def test_ids_and_own_labels_stay_with_their_chats_under_another_model(job, tmp_path):
    job.write("chat_conversations.csv", (ASSETS / "sample" / "chat_conversations.csv").read_bytes())
    # Its runtime had the English model alone.
    (tmp_path / "model").symlink_to(TOPIC_RUNTIME / "english")
    (tmp_path / "packages").symlink_to(TOPIC_RUNTIME / "packages")
    run_released(job, VERSION_2, f"--topic-runtime={tmp_path}")
    before = dict(job.sql("SELECT chat_id, topic_id FROM {db}.chat_insights"))
    [(quickbooks,)] = job.sql("SELECT topic_id FROM {db}.topics WHERE label ILIKE '%quickbooks%'")

    summary = job.run(f"--topic-runtime={TOPIC_RUNTIME}", f"--topic-label={quickbooks}=Accounts")
    assert (
        "the topics were fitted again, as another model now serves these chats"
        in summary["warnings"]
    )
    assert (quickbooks, "Accounts") in [(gap["topicId"], gap["label"]) for gap in summary["gaps"]]
    after = dict(job.sql("SELECT chat_id, topic_id FROM {db}.chat_insights"))
    had_topics = [chat for chat, topic in before.items() if topic]
    # A fifth of the chats are not in English, and had their language for a topic.
    assert sum(after[chat] == before[chat] for chat in had_topics) >= 0.7 * len(had_topics)
    for topic in (set(before.values()) & set(after.values())) - {None}:
        chats = [chat for chat in before if before[chat] == topic]
        assert sum(after[chat] == topic for chat in chats) >= len(chats) / 2
