section("topics", "What users ask about", (view) => {
  if (!hasTopics(view)) return null;
  const topics = [...view.topics.values()];
  const areas = [...tally(topics, (row) => row.key.area).values()].sort((a, b) => b.chats - a.chats);
  const gaps = new Set(gapsOf(view).map((gap) => gap.key));

  const topicColumn = {
    title: "Topic", value: (row) => row.key.label,
    cell: (row) => [topicLink(row.key), gaps.has(row.key) && [" ", el("span.badge.bad", "Gap")]],
  };
  const table = el("div.card");
  const buttons = areas.map((area) => el("button.area", { type: "button", onclick: () => toggle(area.key) },
    el("bdi", area.key), el("span.number", number(area.chats)),
    bar(area.chats / areas[0].chats, { part: area.unanswered / areas[0].chats })));

  function toggle(area) {
    remember({ area: chosen("area") === area ? null : area });
    draw();
  }
  function draw() {
    const area = areas.find((row) => row.key === chosen("area"))?.key;
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", areas[i].key === area));
    const rows = topics.filter((row) => area === undefined || row.key.area === area);
    fill(table, el("h3", area === undefined ? "Topics" : ["Topics in ", el("bdi", area)]), browsableTable({
      name: "topics", noun: "topic", rows, order: "-Chats",
      columns: [topicColumn, ...countColumns(rows)], textOf: (row) => `${row.key.label} ${row.key.area}`,
    }));
  }

  draw();
  return [
    el("p.lead", "Choose an area to see only its topics, or a topic to read its chats.",
      view.withoutTopic.chats > 0 && [" Not listed: ", link("", { topic: NO_TOPIC.id }, `${plural(view.withoutTopic.chats, "chat")} with no topic or a hidden one`), "."]),
    el("div.areas-and-topics", el("div.card.areas", el("h3", "Chats by area"), buttons), table),
  ];
});
