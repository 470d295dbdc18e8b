section("tables", "Row counts", (view) => {
  const rows = rowsOf("saved:row-counts");
  if (rows.length === 0 || view.narrowed) return null;
  return [
    el("p.lead", "The table ", el("code", "chat_conversations"), " also keeps deleted chats, which no other figure on this page counts."),
    el("div.card.narrow", plainTable([textColumn("Table", (row) => row.table_name), numberColumn("Rows", (row) => row.row_count)], rows)),
  ];
});
