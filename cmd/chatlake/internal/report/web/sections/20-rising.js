section("rising", "New and rising", (view) => {
  if (!hasTopics(view)) return null;
  const week = weekOf(view);
  const dates = dateRange(week.from, week.to);
  const [recent, before] = [between(view.cells, week.from, week.to), between(view.allDays, week.from - DAYS_BEFORE, week.from - 1)];
  if (before.length === 0) return emptyCard(`There are no earlier chats to compare ${dates} with.`);
  const rising = risingOf(recent, before);
  if (rising.length === 0) return emptyCard(`In ${dates}, no topic grew by more than chance explains.`);

  const span = { from: Math.max(week.from - DAYS_BEFORE, FIRST_DAY), to: week.to };
  const cellsByTopic = Map.groupBy([...before, ...recent], (cell) => cell.topic);
  // A card opens on the days that it counts.
  const drawRising = (row) => el("li.card.finding",
    el("div.subject",
      el("h3", topicLink(row.key, "rising", ".cover", { from: isoOf(week.from), to: isoOf(week.to) }), " ", el("span.badge.up", growth(row.chats, row.usual))),
      el("p", el("strong", plural(row.chats, "chat")), row.usual > 0 ? `, against a usual ${number(roundedUsual(row.usual))}` : ", against none before"),
      note(`${number(row[view.signal.count])} ${view.signal.words}`)),
    sparkline(cellsByTopic.get(row.key), span, view.signal));

  return [
    el("p.lead", `${dates}, against each topic's share of the ${DAYS_BEFORE} days before.`),
    firstAndRest("ul.rising", rising, 6, drawRising),
  ];
});
