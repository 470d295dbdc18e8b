// Tables. A column is {title, cell(row)}, with value(row) if it sorts, and optional classes.

const FIRST_ROWS = 12;
const MORE_ROWS = 100;
const COLLATOR = new Intl.Collator("en", { numeric: true });

const cellOf = (tag, column, ...content) => el([tag, ...(column.classes ?? [])].join("."), ...content);
const rowOf = (columns, row) => el("tr", columns.map((column) => cellOf("td", column, column.cell(row))));

const textColumn = (title, text) => ({ title, value: text, cell: (row) => el("bdi", text(row)) });
const numberColumn = (title, value, format = number) => ({ title, value, cell: (row) => format(value(row)), classes: ["number"] });
const wideOnly = (column) => ({ ...column, classes: [...(column.classes ?? []), "wide"] });

function plainTable(columns, rows) {
  return el("table",
    el("thead", el("tr", columns.map((column) => cellOf("th", column, { scope: "col" }, column.title)))),
    el("tbody", rows.map((row) => rowOf(columns, row))));
}

// Search ignores case and accents.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// browsableTable can be searched and sorted. It keeps both in the address, under its name.
// An order is a column's title, with a minus before it for descending.
function browsableTable({ name, noun, columns, rows, order, textOf }) {
  const sortable = (by) => columns.find((column) => column.value && column.title === by?.replace(/^-/, ""));
  if (sortable(chosen(`${name}-sort`))) order = chosen(`${name}-sort`);
  let shown = FIRST_ROWS;

  const search = el("input", {
    type: "search", placeholder: `Search ${noun}s`, "aria-label": `Search ${noun}s`, value: chosen(name),
    oninput: () => update({ [name]: search.value || null }),
  });
  const headings = columns.map((column) => cellOf("th", column, { scope: "col" },
    column.value ? el("button", { type: "button", onclick: () => sortBy(column) }, column.title) : column.title));
  const body = el("tbody");
  const status = el("span.note", { role: "status" });
  const more = el("button.more", { type: "button", onclick: showMore }, "Show more");

  function sortBy(column) {
    const [first, second] = column.classes?.includes("number") ? [`-${column.title}`, column.title] : [column.title, `-${column.title}`];
    order = order === first ? second : first;
    update({ [`${name}-sort`]: order });
  }
  function showMore() {
    const next = shown;
    shown += MORE_ROWS;
    draw();
    body.rows[next].querySelector("a")?.focus();
  }
  function update(changes) {
    remember(changes);
    shown = FIRST_ROWS;
    draw();
  }
  function draw() {
    const words = folded(search.value).split(/\s+/).filter(Boolean);
    const found = rows.filter((row) => words.every((word) => folded(textOf(row)).includes(word)));
    const [column, sign] = [sortable(order), order.startsWith("-") ? -1 : 1];
    const compare = (a, b) => (typeof a === "string" ? COLLATOR.compare(a, b) : a - b);
    found.sort((a, b) => sign * compare(column.value(a), column.value(b)) || b.chats - a.chats);

    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[columns.indexOf(column)].setAttribute("aria-sort", sign < 0 ? "descending" : "ascending");
    fill(body, found.slice(0, shown).map((row) => rowOf(columns, row)));
    const visible = Math.min(shown, found.length);
    status.textContent = visible < rows.length ? `Showing ${number(visible)} of ${plural(rows.length, "row")}` : "";
    more.hidden = found.length <= shown;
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
    wideOnly(numberColumn(signal.title, (row) => row[signal.count])),
    numberColumn(signal.among === "rated" ? "Share of rated" : `Share ${signal.words}`, (row) => rateOf(row, signal), percent),
  ];
}

function organizationTable(name, cells, signal) {
  const rows = [...tally(cells, (cell) => cell.organization).values()].filter((row) => row.key);
  const nameColumn = {
    title: "Organization", value: (row) => row.key.name,
    cell: (row) => link("", { org: row.key.id }, el("bdi", row.key.name)),
  };
  return browsableTable({
    name, noun: "organization", rows, order: `-${signal.title}`,
    columns: [nameColumn, ...countColumns(rows, signal)], textOf: (row) => `${row.key.name} ${row.key.id}`,
  });
}
