// Under this many chats, having no gap says nothing.
const FEW_CHATS = 50;

section("gaps", "What to fix first", (view) => {
  if (whyMissing("gaps")) return emptyCard(`The gaps cannot be shown. ${whyMissing("gaps")}`);
  if (!hasTopics(view)) return null;
  const gaps = gapsIn(view, OPEN_GAPS);
  if (gaps.length === 0) {
    const none = OPEN_GAPS.length > 0 ? "No open gap affects these chats." : "No gap is open.";
    if (view.total.chats < FEW_CHATS) return emptyCard(`${none} There are too few chats to rank: ${number(view.total.chats)}.`);
    return emptyCard(none, view.narrowed
      ? " The job finds gaps over all organizations, so one that is theirs alone may not show."
      : " No topic now fails more people than other topics and chance explain.");
  }
  return [
    el("p.lead", view.narrowed
      ? "These open gaps affect the chosen chats. Their order is that of all organizations."
      : "These topics fail more people than other topics do. The percentages count people, not chats. Open one for its ticket."),
    firstAndRest("ol.card.gaps.open", gaps, 5, (gap) => gapRow(gap, view)),
  ];
});

for (const [state, title, lead] of [
  ["fixed", "What was fixed", "These gaps have closed, the latest first."],
  ["accepted", "Refused by design", "The setting acceptedGaps names these. Their chats still count everywhere else."],
]) {
  section(state, title, (view) => {
    const gaps = hasTopics(view) ? gapsIn(view, gapsThatAre(state)) : [];
    return gaps.length > 0 && [el("p.lead", lead), firstAndRest(`ul.card.gaps.${state}`, gaps, 3, (gap) => gapRow(gap, view))];
  });
}
