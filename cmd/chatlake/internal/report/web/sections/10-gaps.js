section("gaps", "What to fix first", (view) => {
  if (!hasTopics(view)) return null;
  const gaps = gapsOf(view);
  if (gaps.length === 0) {
    return emptyCard(`No topic goes unanswered more often than chance explains. Of all these chats, ${percent(rateOf(view.total))} went unanswered.`);
  }

  const cellsByTopic = Map.groupBy(view.cells, (cell) => cell.topic);

  function trend(cells, signal) {
    const inWeek = (last) => totalOf(between(cells, last - WEEK + 1, last))[signal];
    const before = view.to - view.from + 1 >= 2 * WEEK && [",", el("br"), `${number(inWeek(view.to - WEEK))} in the one before`];
    return el("div.history", sparkline(cells, view), note(`${number(inWeek(view.to))} ${SIGNALS[signal].words} in the newest week`, before));
  }

  function drawGap(gap) {
    const asked = examplesOf(gap.key, view).inView.find((example) => example.signal === gap.signal && example.question);
    const rate = gap[gap.signal] / gap.chats;
    return el("li.finding",
      el("div.subject",
        el("h3", topicLink(gap.key, ".cover")),
        asked ? el("p.asked", el("q", { dir: "auto" }, asked.question)) : note(el("bdi", gap.key.area))),
      el("div.rate",
        el("p", el("strong", percent(rate)), ` ${SIGNALS[gap.signal].words}, usually ${percent(gap.usual)}`),
        bar(1, { part: rate, mark: gap.usual }),
        note(`${number(gap[gap.signal])} of ${plural(gap.chats, "chat")}`)),
      trend(cellsByTopic.get(gap.key), gap.signal));
  }

  const topicsHold = (count) => (count === 1 ? "One topic holds" : `${count} topics hold`);
  const leads = [...Map.groupBy(gaps, (gap) => gap.signal)].map(([signal, found]) => {
    const hits = found.reduce((sum, gap) => sum + gap[signal], 0);
    return `${topicsHold(found.length)} ${number(hits)} of the ${plural(view.total[signal], "chat")} ${SIGNALS[signal].meaning}.`;
  });

  return [
    el("p.lead",
      leads.join(" "),
      rowsOf("examples").length > 0 && " The quotations are users' own words."),
    firstAndRest("ol.card.gaps", gaps, 5, drawGap),
  ];
});
