// Tables. A column is {title, cell(row)}, with value(row) if it sorts, and optional classes.

const FIRST_ROWS = 12;
const MORE_ROWS = 100;
const COLLATOR = new Intl.Collator("en", { numeric: true });

const cellOf = (tag, column, ...content) => el([tag, ...(column.classes ?? [])].join("."), ...content);
const rowOf = (columns, row) => el("tr", columns.map((column) => cellOf("td", column, column.cell(row))));

const textColumn = (title, text) => ({ title, value: text, cell: (row) => el("bdi", text(row)) });
const numberColumn = (title, value, format = number) => ({ title, value, cell: (row) => format(value(row)), classes: ["number"] });

function plainTable(columns, rows) {
  return el("table",
    el("thead", el("tr", columns.map((column) => cellOf("th", column, { scope: "col" }, column.title)))),
    el("tbody", rows.map((row) => rowOf(columns, row))));
}

// browsableTable can be searched and sorted. It keeps both in the address under its name, and also its length.
// An order is a column's title, with a minus before it for descending. A row also matches by one of its quotations.
function browsableTable({ name, noun, columns, rows, order, textOf, quotationsOf = () => [] }) {
  const sortable = (by) => columns.find((column) => column.value && column.title === by?.replace(/^-/, ""));
  if (sortable(chosen(`${name}-sort`))) order = chosen(`${name}-sort`);
  const shown = () => Math.max(Number(chosen(`${name}-rows`)) || 0, FIRST_ROWS);

  const search = el("input", {
    type: "search", placeholder: `Search ${noun}s`, "aria-label": `Search ${noun}s`, value: chosen(name),
    oninput: () => update({ [name]: search.value || null, [`${name}-rows`]: null }),
  });
  const headings = columns.map((column) => cellOf("th", column, { scope: "col" },
    column.value ? el("button", { type: "button", onclick: () => sortBy(column) }, column.title) : column.title));
  const body = el("tbody");
  const status = el("span.note", { role: "status" });
  const more = el("button.action.more", { type: "button", onclick: showMore }, "Show more");

  function sortBy(column) {
    const [first, second] = column.classes?.includes("number") ? [`-${column.title}`, column.title] : [column.title, `-${column.title}`];
    order = order === first ? second : first;
    update({ [`${name}-sort`]: order });
  }
  function showMore() {
    const next = shown();
    update({ [`${name}-rows`]: next + MORE_ROWS });
    body.rows[next].querySelector("a")?.focus();
  }
  function update(changes) {
    remember(changes);
    draw();
  }
  function draw() {
    const matches = matcher(search.value);
    const quotations = new Map(rows.filter((row) => !matches(textOf(row))).map((row) => [row, quotationsOf(row).find(matches)]));
    const found = rows.filter((row) => !quotations.has(row) || quotations.get(row));
    const [column, sign] = [sortable(order), order.startsWith("-") ? -1 : 1];
    const compare = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
    found.sort((a, b) => quotations.has(a) - quotations.has(b) || sign * compare(column.value(a), column.value(b)) || b.chats - a.chats);

    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[columns.indexOf(column)].setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    fill(body, found.slice(0, shown()).map((row) => {
      const drawn = rowOf(columns, row);
      if (quotations.has(row)) drawn.cells[0].append(el("p.asked", el("q", { dir: "auto" }, quotations.get(row))));
      return drawn;
    }));
    more.hidden = found.length <= shown();
    const count = search.value.trim() ? matchesInWords(found.length, rows.length, noun) : !more.hidden && plural(rows.length, noun);
    fill(status, count, !more.hidden && `; the first ${number(shown())} are shown`);
  }

  draw();
  return el("div.browser",
    (rows.length > 1 || search.value !== "") && search,
    el("table", el("thead", el("tr", headings)), body),
    el("div.foot", status, more));
}

// countColumns are those of any row of counts.
function countColumns(rows, signal) {
  const most = rows.reduce((max, row) => Math.max(max, row.chats), 1);
  return [
    { title: "", classes: ["wide", "bars"], cell: (row) => bar(row.chats / most, { part: row[signal.count] / most }) },
    numberColumn("Chats", (row) => row.chats),
    numberColumn(signal.title, (row) => row[signal.count]),
    numberColumn(signal.among === "chats" ? "Share" : `Share of ${signal.among}`, (row) => rateOf(row, signal), percent),
  ];
}

function organizationTable(name, cells, signal) {
  const rows = [...tally(cells, (cell) => cell.organization).values()].filter((row) => row.key);
  const nameColumn = {
    title: "Organization", value: (row) => row.key.name,
    cell: (row) => link("", { id: `${name}-of-${row.key.id}` }, choiceOfOrganization(row.key.id), el("bdi", row.key.name)),
  };
  return browsableTable({
    name, noun: "organization", rows, order: `-${signal.title}`,
    columns: [nameColumn, ...countColumns(rows, signal)], textOf: (row) => `${row.key.name} ${row.key.id}`,
  });
}
