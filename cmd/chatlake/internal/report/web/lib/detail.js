// The panel that a finding opens.

function drawDetail(view) {
  const dialog = byId("detail");
  const topic = chosen("topic") === NO_TOPIC.id ? NO_TOPIC : TOPICS.get(chosen("topic"));
  if (!topic) return dialog.close();

  const cells = cellsOfTopic(view.cells, topic);
  const total = totalOf(cells);
  const signal = GAPS.find((gap) => gap.topic === topic)?.signal ?? SIGNALS.unanswered;
  const scope = [view.organization?.name, dateRange(view.from, view.to)].filter(Boolean);
  fill(dialog,
    el("header",
      el("div", el("h2", { id: "detail-title", tabindex: -1, autofocus: "" }, el("bdi", topic.label)), note(scope.map((text, i) => [i > 0 && " · ", el("bdi", text)]))),
      copyLinkButton(),
      el("button.close", { type: "button", onclick: () => dialog.close() }, "Close")),
    el("div.content",
      figures([
        [number(total.chats), "chats"],
        [number(total[signal.count]), signal.words],
        [percent(rateOf(total, signal)), `of ${signal.among === "rated" ? "rated" : "these"} chats${TOPICS.size ? `, ${percent(rateOf(view.total, signal))} in all topics` : ""}`],
        ...Object.values(SIGNALS).filter((other) => other !== signal && total[other.count] > 0).map((other) => [number(total[other.count]), other.words]),
      ]),
      trendChart("Chats", cells, view, countsOf(signal)),
      el("h3", "Examples"), examples(topic, view, signal),
      el("h3", "Organizations"), organizationTable("affected", cells, signal)));
  if (!dialog.open) dialog.showModal();
  byId("detail-title").focus();
}

const figures = (pairs) => el("div.figures", pairs.map(([value, label]) => el("p", el("strong", value), " ", el("span", label))));

function examples(topic, view, signal) {
  if (whyMissing("examples")) return note(`This report has no examples. ${whyMissing("examples")}`);
  const { inView, others } = examplesOf(topic, view);
  const hasSignal = (chat) => SIGNALS[chat.signal] === signal;
  const drawAll = (chats) => chats.toSorted((a, b) => hasSignal(b) - hasSignal(a)).map(example);
  return [
    note("People's own words. E-mail addresses, links and long numbers are masked; names are not."),
    drawAll(inView),
    others.length > 0 && [note("From other organizations or days:"), drawAll(others)],
    topic !== NO_TOPIC && note("To read more, run ", el("code", `chatlake query topic-chats --topic ${topic.id}`)),
  ];
}

function example(chat) {
  const organization = ORGANIZATIONS.get(chat.organization_id ?? "")?.name ?? chat.organization_id;
  const turn = (who, text, otherwise) => [el("dt", who), el(`dd.${who.toLowerCase()}`, { dir: "auto" }, text || el("em", otherwise))];
  return el("article.example",
    el("dl", turn("User", chat.question, "No question"), turn("Assistant", chat.reply, "No reply")),
    el("footer",
      chat.signal ? el("span.badge.bad", SIGNALS[chat.signal].title) : el("span.badge", "Answered"),
      el("span", fullDate(dayOf(chat.day))), el("bdi", organization), el("span", "Chat ", el("code", chat.chat_id))));
}

function copyLinkButton() {
  const button = el("button.copy", { type: "button", "aria-live": "polite", onclick: copy, onblur: () => say("Copy link") }, "Copy link");
  const say = (text) => (button.textContent = text);
  async function copy() {
    try {
      await navigator.clipboard.writeText(location.href);
      say("Copied");
    } catch {
      say("Copy it from the address bar");
    }
  }
  return button;
}
