section("rejected", "Rejected rows", () => {
  const rows = rowsOf("rejected-rows");
  if (rows.length === 0) return null;
  const place = (row) => [row.file, row.record !== null && `record ${row.record}`, row.column && `column ${row.column}`].filter(Boolean).join(", ");
  const hasReasons = "reason" in rows[0];
  return [
    el("p.lead", "These rows of the exports are in no figure on this page.",
      rows[0].total > rows.length && [` They are the first ${rows.length} of ${number(rows[0].total)}; the table `, el("code", "rejected_rows"), " has them all."],
      !hasReasons && " Their reasons are left out, since a reason can quote a chat."),
    el("div.card", plainTable([textColumn("Where", place), ...(hasReasons ? [textColumn("Reason", (row) => row.reason)] : [])], rows)),
  ];
});
