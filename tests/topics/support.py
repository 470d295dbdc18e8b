"""Small support lakes with known topics."""

import json

from harness import TOPIC_RUNTIME, chat, said

ON = f"--topic-runtime={TOPIC_RUNTIME}"
DECLINES, ANSWERS = "Sorry, I can't help with that.", "Here is how."
WORDINGS = {
    "password": ["How do I reset my password?", "I forgot my password"],
    "printer": ["The printer has a paper jam", "Paper is stuck in the printer"],
    "recipe": ["Give me a recipe for tomato soup", "How is tomato soup cooked?"],
    "refund": ["When do I get my refund?", "I want a refund for my order"],
    "legal": ["Can I sue my landlord?", "Should I take my landlord to court?"],
    "bag": ["My bag did not arrive on my flight", "My bag was damaged on my flight"],
}


def talk(id, *texts, day=31, **cells):
    """A chat in which the user and the assistant take turns."""
    messages = [said(text, ("user", "assistant")[n % 2]) for n, text in enumerate(texts)]
    return chat(id, day=day, **{"user_id": id, "conversation": json.dumps(messages)} | cells)


def support_chats(failing, days=range(1, 21), a_day=2):
    """Each subject is asked in each of its wordings by turns."""
    return [
        talk(f"{name}-{day}-{n}", texts[n % 2], DECLINES if name in failing else ANSWERS, day=day)
        for day in days
        for name, texts in WORDINGS.items()
        for n in range(a_day)
    ]


def topic_of(job):
    return dict(job.sql("SELECT chat_id, topic_id FROM {db}.chat_insights"))


def labels(job):
    return dict(job.sql("SELECT topic_id, label FROM {db}.topics"))
