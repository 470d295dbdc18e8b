section("unanswered", "When, and for whom, chats go unanswered", (view) => {
  if (view.total.chats === 0) return null;
  return [
    el("p.lead",
      `The assistant declined, or said that it does not know, in ${number(view.total.unanswered)} of ${plural(view.total.chats, "chat")}. `,
      "A confident but wrong answer is not detected.",
      TOPICS.size === 0 && [
        " This lake has no topics, because they are turned off or there are too few chats, so the page names no gaps. ",
        rowsOf("examples").length > 0 && link("", { topic: NO_TOPIC.id }, "Read some of the chats."),
      ]),
    el("div.halves",
      el("div.card", trendChart("Chats", view.cells, view, countsOf(SIGNALS.unanswered))),
      el("div.card", trendChart("Share unanswered", view.cells, view, sharesOf(SIGNALS.unanswered)))),
    el("div.card", el("h3", "Organizations"), organizationTable("organizations", view.cells, SIGNALS.unanswered)),
  ];
});
