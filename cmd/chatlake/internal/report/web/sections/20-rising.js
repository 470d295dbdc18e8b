section("rising", "New and rising", (view) => {
  if (!hasTopics(view)) return null;
  const week = weekOf(view);
  const dates = dateRange(week.from, week.to);
  if (week.before.length === 0) return emptyCard(`There are no earlier chats to compare the week of ${dates} with.`);
  const rising = risingOf(week);
  if (rising.length === 0) return emptyCard(`In the week of ${dates}, no topic grew by more than chance explains.`);

  const span = { from: Math.max(week.from - DAYS_BEFORE, FIRST_DAY), to: week.to };
  const cellsByTopic = Map.groupBy([...week.before, ...week.recent], (cell) => cell.topic);
  const drawRising = (row) => el("li.card.finding",
    el("div.subject",
      el("h3", topicLink(row.key, ".cover"), " ", el("span.badge.up", growth(row.chats, row.usual))),
      el("p", el("strong", plural(row.chats, "chat")), row.usual > 0 ? `, against a usual ${number(roundedUsual(row.usual))}` : ", against none before"),
      note(`${number(row.unanswered)} unanswered`)),
    sparkline(cellsByTopic.get(row.key), span, SIGNALS.unanswered));

  return [
    el("p.lead", `The week of ${dates}, against each topic's share of the ${DAYS_BEFORE} days before it.`),
    firstAndRest("ul.rising", rising, 6, drawRising),
  ];
});
