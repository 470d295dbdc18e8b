// The panel that a finding opens.

function drawDetail(view) {
  const dialog = byId("detail");
  const topic = chosen("topic") === NO_TOPIC.id ? NO_TOPIC : TOPICS.get(chosen("topic"));
  if (!topic) return dialog.close();

  const cells = cellsOfTopic(view.cells, topic);
  const total = totalOf(cells);
  const scope = [topic.area, view.organization?.name, dateRange(view.from, view.to)].filter(Boolean);
  fill(dialog,
    el("header",
      el("div", el("h2", { id: "detail-title", tabindex: -1, autofocus: "" }, el("bdi", topic.label)), note(scope.map((text, i) => [i > 0 && " · ", el("bdi", text)]))),
      copyLinkButton(),
      el("button.close", { type: "button", onclick: () => dialog.close() }, "Close")),
    el("div.content",
      figures([
        [number(total.chats), "chats"],
        [number(total.unanswered), "unanswered"],
        [percent(rateOf(total)), TOPICS.size ? `against a usual ${percent(rateOf(view.total))}` : "of all"],
        ...["thumbsDown", "failed"].filter((signal) => total[signal] > 0).map((signal) => [number(total[signal]), SIGNALS[signal].words]),
      ]),
      trendChart("Chats", cells, view, COUNTS),
      el("h3", "Examples"), examples(topic, view),
      el("h3", "Organizations"), organizationTable("affected", cells)));
  if (!dialog.open) dialog.showModal();
  byId("detail-title").focus();
}

const figures = (pairs) => el("div.figures", pairs.map(([value, label]) => el("p", el("strong", value), " ", el("span", label))));

function examples(topic, view) {
  if (whyMissing("examples")) return note(`This report has no examples. ${whyMissing("examples")}`);
  const { inView, others } = examplesOf(topic, view);
  return [
    note("People's own words. E-mail addresses, links and long numbers are masked; names are not."),
    inView.map(example),
    others.length > 0 && [note("From other organizations or days:"), others.map(example)],
    topic !== NO_TOPIC && note("To read more, run ", el("code", `chatlake query topic-chats --topic ${topic.id}`)),
  ];
}

function example(chat) {
  const organization = ORGANIZATIONS.get(chat.organization_id ?? "")?.name ?? chat.organization_id;
  const turn = (who, text, otherwise) => [el("dt", who), el(`dd.${who.toLowerCase()}`, { dir: "auto" }, text || el("em", otherwise))];
  return el("article.example",
    el("dl", turn("User", chat.question, "No question"), turn("Assistant", chat.reply, "No reply")),
    el("footer",
      chat.signal ? el("span.badge.bad", SIGNALS[chat.signal].badge) : el("span.badge", "Answered"),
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
