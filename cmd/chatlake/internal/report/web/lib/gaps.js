// The gaps that the job found. The page narrows their list, and works out none of its own.

const byTopic = (query) => Map.groupBy(rowsOf(query), (row) => row.topic_id);
const [ASKS, BRIEFS, BREAKDOWNS] = ["gap-questions", "briefs", "breakdown"].map(byTopic);
const GAPS = rowsOf("gaps").filter((row) => topicOf(row.topic_id) !== NO_TOPIC).map((row) => ({
  ...row, topic: topicOf(row.topic_id), signal: SIGNALS[row.signal], since: dayOf(row.since), from: dayOf(row.first_day), to: dayOf(row.last_day),
  asks: ASKS.get(row.topic_id) ?? [], brief: BRIEFS.get(row.topic_id)?.[0], breakdown: BREAKDOWNS.get(row.topic_id) ?? [],
}));
const gapsThatAre = (...states) => GAPS.filter((gap) => states.includes(gap.state));
const OPEN_GAPS = gapsThatAre("new", "ongoing");

// gapsIn keeps the gaps that affect a view: it has chats with their signal from while they were open.
// The saved query gaps does the same for an organization.
function gapsIn(view, gaps) {
  const cellsByTopic = Map.groupBy(gaps.length ? view.cells : [], (cell) => cell.topic);
  return gaps.map((gap) => {
    const cells = cellsByTopic.get(gap.topic) ?? [];
    return { ...gap, cells, whileOpen: totalOf(between(cells, gap.from, gap.to)) };
  }).filter((gap) => !view.narrowed || gap.whileOpen[gap.signal.count] > 0);
}

const STATES = {
  new: ["span.badge.bad", "New"], ongoing: ["span.badge", "Ongoing"], fixed: ["span.badge.good", "Fixed"], accepted: ["span.badge", "Accepted"],
};
const people = (count) => `${number(count)} ${count === 1 ? "person" : "people"}`;

// gapInWords is what the job found, for all organizations: a rate, and the rest of its sentence.
function gapInWords(gap) {
  const change = gap.rate_before === null ? "" : `, ${gap.rate < gap.rate_before ? "down" : "up"} from ${percent(gap.rate_before)}`;
  const who = gap.state === "fixed" ? "" : `${people(gap.people)}. `;
  return [percent(gap.rate), ` ${gap.signal.words} since ${shortDate(gap.since)}${change}`, `${who}Other topics have ${percent(gap.usual_rate)}.`];
}

// inViewInWords is the same for the chosen chats, in the days on which the gap was open.
function inViewInWords(gap, view) {
  const { whileOpen, signal } = gap;
  const [rate, since] = gapInWords(gap);
  return [
    `${number(whileOpen[signal.count])} of ${number(whileOpen[signal.among])}`,
    ` ${signal.noun}s ${signal.words}, ${dateRange(Math.max(gap.from, view.from), Math.min(gap.to, view.to))}`,
    `The whole gap: ${rate}${since}.`,
  ];
}

function gapRate(gap, view) {
  const [figure, rest, context] = view?.narrowed ? inViewInWords(gap, view) : gapInWords(gap);
  const part = view?.narrowed ? rateOf(gap.whileOpen, gap.signal) : gap.rate;
  return el(`div.rate.${gap.state}`, el("p", el("strong", figure), rest), bar(1, { part, mark: gap.usual_rate }), note(context));
}

function gapRow(gap, view) {
  // A typical question may be another organization's, or from another time.
  const question = view.narrowed ? failingExamples(gap, view)[0]?.question : gap.asks[0]?.question;
  return el("li.finding",
    el("div.subject",
      el("h3", topicLink(gap.topic, "gap", ".cover"), " ", el(...STATES[gap.state])),
      question && el("p.asked", el("q", { dir: "auto" }, question)),
      !view.narrowed && causesOf(gap).slice(0, 1).map((cause) => el("p.cause", causeInWords(cause)))),
    gapRate(gap, view),
    el("div.history", sparkline(gap.cells, view.span, gap.signal), note(lastWeek(gap, view))));
}

function lastWeek({ cells, signal }, view) {
  const { from, to } = weekOf(view);
  return `${number(totalOf(between(cells, from, to))[signal.count])} in the ${plural(to - from + 1, "day")} to ${shortDate(to)}`;
}

const causesOf = (gap) => gap.breakdown.filter((row) => row.stands_out).sort((a, b) => b.failing - a.failing);
const causeInWords = (row) => `Where ${row.field} is ${row.value}: ${percent(row.failing / row.chats)}, against ${percent(row.others_percent / 100)} elsewhere`;

const failingExamples = (gap, view) =>
  examplesOf(gap.topic, view).filter((chat) => SIGNALS[chat.signal] === gap.signal && gap.from <= dayOf(chat.day) && dayOf(chat.day) <= gap.to);
