section("words", "Word counts", (view) => {
  const { organization } = view;
  const rows = organization
    ? rowsOf("organization-words").filter((row) => (row.organization_id ?? "") === organization.id)
    : rowsOf("role-words");
  // The file has the words of all days only.
  if (rowsOf("role-words").length === 0 || view.hasPeriod) return null;

  const titles = new Map([["user", "Users write most"], ["assistant", "The assistant writes most"]]);

  function drawRole({ role, words }) {
    const counts = words.split(" ").map((pair) => pair.split(":")).map(([word, times]) => ({ word, times: +times }));
    return el("div.card",
      el("h3", titles.get(role) ?? ["Role ", el("bdi", role)]),
      plainTable([
        textColumn("Word", (row) => row.word),
        { title: "", classes: ["bars"], cell: (row) => bar(row.times / counts[0].times) },
        numberColumn("Times written", (row) => row.times),
      ], counts));
  }

  function drawRising() {
    const days = rowsOf("word-days").map((row) => ({ day: dayOf(row.day), times: row.times }));
    if (days.length === 0) return null;
    const to = days[0].day;
    const from = to - WEEK + 1;
    const sum = (first, last) => between(days, first, last).reduce((all, row) => all + row.times, 0);
    const scale = sum(from, to) / sum(from - DAYS_BEFORE, from - 1);
    const rising = rowsOf("saved:rising-words").slice(0, 10).map((row) => ({ ...row, usual: row.weeks_before * scale }));
    return el("div.card.rising-words",
      el("h3", "Users' rising words ", el("span.note", dateRange(from, to))),
      rising.length === 0 ? note("No word is rising, or there are no earlier weeks to compare with.") : plainTable([
        textColumn("Word", (row) => row.word),
        numberColumn("Times written", (row) => row.this_week),
        numberColumn("Usual times", (row) => roundedUsual(row.usual)),
        numberColumn("Growth", (row) => growth(row.this_week, row.usual), String),
      ], rising));
  }

  return [
    el("p.lead",
      "How many times each word was written on all days", organization && [" for ", el("bdi", organization.name)], ". ",
      "These are not counts of people or chats: one pasted message can write a word many times."),
    rows.length === 0 && emptyCard("This file has no words for this organization. Run ", el("code", "chatlake query org-words"), " to look for them."),
    el("div.thirds", rows.map(drawRole), !organization && drawRising()),
  ];
});
