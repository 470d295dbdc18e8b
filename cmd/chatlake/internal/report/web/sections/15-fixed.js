section("fixed", "What was fixed", (view) => {
  const gaps = hasTopics(view) ? gapsIn(view, FIXED_GAPS) : [];
  if (gaps.length === 0) return null;
  return [
    el("p.lead", view.narrowed
      ? "These gaps affected the chosen chats, and have closed. Only the counts under the charts are those chats' own."
      : "These gaps have closed, the latest first."),
    firstAndRest("ul.card.gaps", gaps, 3, (gap) => gapRow(gap, view)),
  ];
});
