section("topics", "What users ask about", (view) => {
  if (!hasTopics(view)) return null;
  const rows = [...view.topics.values()];
  const gaps = new Set(gapsIn(view, OPEN_GAPS).map((gap) => gap.topic));
  const topicColumn = {
    title: "Topic", value: (row) => row.key.label,
    cell: (row) => [topicLink(row.key, "topic"), gaps.has(row.key) && [" ", el("span.badge.bad", "Gap")]],
  };
  return [
    el("p.lead", "Choose a topic to read its chats.",
      view.withoutTopic.chats > 0 && [" Not listed: ", link("", {}, choiceOfTopic(NO_TOPIC.id), `${plural(view.withoutTopic.chats, "chat")} with no topic or a hidden one`), "."]),
    el("div.card", browsableTable({
      name: "topics", noun: "topic", rows, order: "-Chats", columns: [topicColumn, ...countColumns(rows, view.signal)],
      textOf: (row) => row.key.label,
      // People say "luggage" where the label says "bags".
      quotationsOf: (row) => examplesOf(row.key, view).map((chat) => chat.question ?? ""),
    })),
  ];
});
