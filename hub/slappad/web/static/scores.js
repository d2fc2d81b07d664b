import { h } from "./dom.js";

const ms = (value) => (value == null ? "–" : Math.round(value));

export function scoreTable(rows) {
  if (!rows.length) return h("p.empty", "No games finished yet.");
  const cells = (row) => [
    h("bdi", row.name),
    `${row.wins}/${row.games}`,
    ms(row.fastest_ms),
    ms(row.median_ms),
    row.slips,
  ];
  return h(
    "table.scores",
    h(
      "tr",
      ["Name", "Wins", "Best ms", "Median", "Slips"].map((heading) => h("th", heading)),
    ),
    rows.map((row) =>
      h(
        row.rank === 1 ? "tr.first" : "tr",
        { "--rank": row.rank ? `"${row.rank}"` : null },
        cells(row).map((cell) => h("td", cell)),
      ),
    ),
  );
}
