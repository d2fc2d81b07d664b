// The host's list of names, and what can be done to one.

import { h, plural } from "../dom.js";
import { button, who } from "../party/page.js";
import { close, confirm, open } from "./dialog.js";

const MOST_ROWS = 60;
const folded = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");

/** Tonight's, or those of any night that match what is typed. */
export function nameList(names, typed, ask) {
  const filter = folded(typed);
  const tonight = names.filter((each) => each.tonight || each.phone);
  const found = filter ? names.filter((each) => folded(each.name).includes(filter)) : tonight.length ? tonight : names;
  if (!found.length) return h("p.hint", filter ? "No name has that in it." : "Nobody has played yet.");
  const row = (guest) =>
    h(
      "li",
      h(".words", h("b", who(guest.name)), h("small", notes(guest))),
      button("", "Edit", () => edit(guest, names, ask), { "aria-label": `Edit ${guest.name}`, "data-key": guest.name }),
    );
  return [
    h("ul.rows", found.slice(0, MOST_ROWS).map(row)),
    found.length > MOST_ROWS && h("p.hint", `${found.length - MOST_ROWS} more. Type a name to find it.`),
  ];
}

function notes({ games, hidden, phone }) {
  return [hidden && "Hidden", plural(games, "game"), phone && "has a phone"].filter(Boolean).join(" · ");
}

function edit({ name, hidden, phone }, names, ask) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", { id: "new-name", value: name, required: true, maxlength: 200, dir: "auto", list: "known" })
  );
  const act = (request) => {
    close();
    ask(request);
  };
  const rename = () => {
    const other = names.find((each) => each.name !== name && folded(each.name) === folded(input.value));
    if (!other) return act({ rename: { old: name, new: input.value } });
    const text = ["All the games of ", who(name), " become ", who(other.name), "’s. This cannot be undone."];
    confirm("Merge two names?", text, "Merge", () => ask({ merge: { old: name, new: other.name } }));
  };
  const hide = () =>
    confirm(
      ["Hide ", who(name), "?"],
      "The name leaves the leaderboards, the table and the queue, and no phone can take it. Its games are kept.",
      "Hide",
      () => ask({ hide: name }),
    );
  const free = () =>
    confirm(
      ["Free ", who(name), "?"],
      "Its phone loses the name. The next phone to type it gets the name, with its scores and any place or turn.",
      "Free",
      () => ask({ free: name }),
    );
  const others = names.filter((each) => each.name !== name && !each.hidden).slice(0, 200);
  open(
    who(name),
    [
      h("label", { for: "new-name" }, "New name, or a name to merge into"),
      input,
      h(
        "datalist",
        { id: "known" },
        others.map((each) => h("option", { value: each.name })),
      ),
      h("button.go", "Rename or merge"),
      hidden ? button("", "Show again", () => act({ unhide: name })) : button("", "Hide", hide),
      phone && button("", "Free for another phone", free),
      button(".quiet", "Cancel", close, { autofocus: true }),
    ],
    rename,
  );
}
