section("gaps", "What to fix first", (view) => {
  if (whyMissing("gaps")) return emptyCard(`The gaps cannot be shown. ${whyMissing("gaps")}`);
  if (!hasTopics(view)) return null;
  if (OPEN_GAPS.length === 0) return emptyCard("No gap is open: no topic now fails more people than a typical topic and chance explain.");
  const gaps = gapsIn(view, OPEN_GAPS);
  if (gaps.length === 0) return emptyCard("No open gap affects these chats. The job finds gaps over all organizations, so one that is theirs alone may not show.");

  return [
    el("p.lead",
      view.narrowed
        ? "These open gaps affect the chosen chats, which are counted under each chart. The order and the other figures are for all organizations, up to the newest chat."
        : "These topics fail more people than a typical topic does. The percentages count people, not chats.",
      gaps.some((gap) => gap.question) && ` Each quotation is a typical failing question${view.narrowed ? " from any organization" : ""}, in a user's own words.`),
    firstAndRest("ol.card.gaps", gaps, 5, (gap) => gapRow(gap, view)),
  ];
});
