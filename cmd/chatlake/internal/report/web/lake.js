// The queries' results, and the part of them that the reader has chosen.

const REPORT = JSON.parse(byId("data").textContent);

// A query's name is that of its file in sql/, or "saved:" and the name of a saved query.
const rowsOf = (query) => REPORT.results[query]?.rows ?? [];
const whyMissing = (query) => REPORT.results[query]?.missing;

const WRITTEN = dayOf(REPORT.written);
const TOPICS = new Map(rowsOf("topics").map((row) => [String(row.topic_id), {
  id: String(row.topic_id), label: row.label, accepted: row.accepted, ids: [row.topic_id, ...(row.merged_ids?.match(/\d+/g) ?? [])],
}]));
// A hidden topic is not in the file, so its chats count as having none.
const NO_TOPIC = { id: "none", label: TOPICS.size ? "Chats without a topic" : "All chats" };
const topicOf = (id) => TOPICS.get(String(id)) ?? NO_TOPIC;

const ORGANIZATIONS = new Map();
// A cell counts the chats of one day, organization and topic. The oldest of a large lake have no organization.
const CELLS = rowsOf("counts").flatMap((row) => {
  const id = row.organization_id ?? "";
  const organization = row.by_organization ? { id, name: row.name || id || "No organization" } : null;
  if (organization) ORGANIZATIONS.set(id, organization);
  return row.cells.split(" ").map((cell) => {
    const [day, topic, chats, unanswered = 0, thumbsDown = 0, failed = 0, rated = 0, handedOver = 0, noReply = 0, objected = 0, judged = 0, unhelpful = 0] =
      cell.split(",");
    return {
      day: +day, topic: topicOf(topic), organization, chats: +chats, unanswered: +unanswered, thumbsDown: +thumbsDown, failed: +failed,
      rated: +rated, handedOver: +handedOver, noReply: +noReply, objected: +objected, judged: +judged, unhelpful: +unhelpful,
    };
  });
});

for (const namesakes of Map.groupBy(ORGANIZATIONS.values(), (organization) => organization.name).values()) {
  if (namesakes.length > 1) namesakes.forEach((organization) => (organization.name += ` (${organization.id})`));
}

const nameOf = (id) => ORGANIZATIONS.get(id ?? "")?.name ?? id;

const LAST_MERGED_DAY = CELLS.reduce((last, cell) => (cell.organization ? last : Math.max(last, cell.day)), -Infinity);

const between = (cells, from, to) => cells.filter((cell) => from <= cell.day && cell.day <= to);

// The signals that a chat went badly, by the job's names for them. In a cell, each is `count` out of `among`.
const SIGNALS = Object.fromEntries([
  ["unanswered", "unanswered", "chats", "unanswered", "Unanswered", "The assistant declined, or said that it does not know,"],
  ["handed over", "handedOver", "chats", "handed over", "Handed over", "The assistant handed the user to a person"],
  ["no reply", "noReply", "chats", "with no reply", "No reply", "A question got no reply"],
  ["objected", "objected", "chats", "with an objection", "Objection", "The user objected to a reply"],
  ["thumbs down", "thumbsDown", "rated", "with a thumb down", "Thumb down", "The user gave a thumb down"],
  ["failed", "failed", "chats", "blocked or failed", "Blocked or failed", "A call was blocked or failed"],
  ["unhelpful", "unhelpful", "judged", "judged unhelpful", "Judged unhelpful", "A language model found that the user was not helped"],
].map(([name, count, among, words, title, meaning]) =>
  [name, { name, count, among, words, title, meaning, noun: among === "chats" ? "chat" : `${among} chat` }]));
const NOTHING = { chats: 0, unanswered: 0, thumbsDown: 0, failed: 0, rated: 0, handedOver: 0, noReply: 0, objected: 0, judged: 0, unhelpful: 0 };

const rateOf = (counts, { count, among }) => (counts[among] ? counts[count] / counts[among] : 0);
const chatsAmong = (counts, { among, noun }) => plural(counts[among], noun);

// tally sums cells by a key, into a map of the key and the counts.
function tally(cells, keyOf) {
  const sums = new Map();
  for (const cell of cells) {
    const key = keyOf(cell);
    let sum = sums.get(key);
    if (!sum) sums.set(key, (sum = { key, ...NOTHING }));
    sum.chats += cell.chats;
    sum.unanswered += cell.unanswered;
    sum.thumbsDown += cell.thumbsDown;
    sum.failed += cell.failed;
    sum.rated += cell.rated;
    sum.handedOver += cell.handedOver;
    sum.noReply += cell.noReply;
    sum.objected += cell.objected;
    sum.judged += cell.judged;
    sum.unhelpful += cell.unhelpful;
  }
  return sums;
}

const totalOf = (cells) => tally(cells, () => "all").get("all") ?? NOTHING;

const TOTAL = totalOf(CELLS);
const SEEN_SIGNALS = Object.values(SIGNALS).filter((signal) => TOTAL[signal.count] > 0);
// The page starts with the signal of the gravest gap.
const FIRST_SIGNAL = SIGNALS[rowsOf("gaps")[0]?.signal] ?? SEEN_SIGNALS[0] ?? SIGNALS.unanswered;

// A day in the future is a slip, and so are a few chats that lie long before the rest. They are in the totals, but
// would stretch every chart.
const [LONG_SILENCE_DAYS, STRAY_SHARE] = [180, 0.02];
const PAST_DAYS = [...tally(between(CELLS, -Infinity, WRITTEN), (cell) => cell.day).values()].sort((a, b) => a.key - b.key);
const LAST_DAY = PAST_DAYS.at(-1)?.key ?? WRITTEN;
const FIRST_DAY = (() => {
  let [first, earlier] = [PAST_DAYS[0]?.key ?? WRITTEN, 0];
  for (let i = 1; i < PAST_DAYS.length; i++) {
    earlier += PAST_DAYS[i - 1].chats;
    if (earlier > Math.max(1, STRAY_SHARE * TOTAL.chats)) break;
    if (PAST_DAYS[i].key - PAST_DAYS[i - 1].key > LONG_SILENCE_DAYS) first = PAST_DAYS[i].key;
  }
  return first;
})();

function chosenDay(name) {
  const day = dayOf(chosen(name));
  return Number.isNaN(day) ? null : day;
}

// currentView is what every section draws: the chosen organization's cells in the chosen period.
function currentView() {
  const organization = ORGANIZATIONS.get(chosen("org"));
  let [start, end] = [chosenDay("from"), chosenDay("to")];
  if (start !== null && end !== null && start > end) [start, end] = [end, start];
  const allDays = organization ? CELLS.filter((cell) => cell.organization === organization) : CELLS;
  const cells = between(allDays, start ?? -Infinity, end ?? Infinity);
  const [from, to] = [start ?? Math.min(FIRST_DAY, end ?? Infinity), end ?? Math.max(LAST_DAY, start ?? -Infinity)];
  // The charts leave out the part of the period that lies beyond the data.
  const span = from > LAST_DAY || to < FIRST_DAY ? { from, to } : { from: Math.max(from, FIRST_DAY), to: Math.min(to, LAST_DAY) };
  const topics = tally(cells, (cell) => cell.topic);
  const withoutTopic = topics.get(NO_TOPIC) ?? NOTHING;
  topics.delete(NO_TOPIC);
  const hasPeriod = start !== null || end !== null;
  return {
    organization, from, to, span, hasPeriod, allDays, cells, topics, withoutTopic, total: totalOf(cells),
    signal: SEEN_SIGNALS.find((signal) => signal.name === chosen("signal")) ?? FIRST_SIGNAL,
    narrowed: Boolean(organization) || hasPeriod,
  };
}

const EXAMPLES = Map.groupBy(rowsOf("examples"), (chat) => String(chat.topic_id ?? NO_TOPIC.id));

const examplesOf = (topic, view) => (EXAMPLES.get(topic.id) ?? []).filter((chat) =>
  (!view.organization || (chat.organization_id ?? "") === view.organization.id) &&
  (!view.hasPeriod || (view.from <= dayOf(chat.day) && dayOf(chat.day) <= view.to)));
