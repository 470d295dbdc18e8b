section("signals", "When, and for whom, chats go badly", (view) => {
  if (view.total.chats === 0) return null;
  const { signal, total } = view;
  return [
    el("p.lead",
      `${signal.meaning} in ${number(total[signal.count])} of ${chatsAmong(total, signal)}.`,
      !SEEN_SIGNALS.includes(SIGNALS.unhelpful) && " A confident but wrong answer shows only if the user objects.",
      TOPICS.size === 0 && [
        " This lake has no topics, because they are turned off or there are too few chats, so the page names no gaps. ",
        rowsOf("examples").length > 0 && link("", {}, choiceOfTopic(NO_TOPIC.id), "Read some of the chats."),
      ]),
    trendCharts(view.cells, view, signal),
    el("div.card", el("h3", "Organizations"), organizationTable("organizations", view.cells, signal)),
  ];
});
