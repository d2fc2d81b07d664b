"""`python -m tests.config.settings_page` writes the list in docs/settings.md, from the models and their comments."""

import inspect
import json
import re
from pathlib import Path

from slappad.config import Settings
from slappad.config.sections import PlayerSettings

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
MARK = "<!-- The rest is made by: python -m tests.config.settings_page -->\n"


def sections():
    for name, field in Settings.model_fields.items():
        if name == "player":
            yield "[[player]]", PlayerSettings
        elif field.default_factory:
            yield f"[{name}]", field.annotation


def entry(model, key):
    schema = model.model_json_schema()
    default, facts = schema["properties"][key].get("default"), schema["properties"][key]
    facts = facts.get("anyOf", [facts])[0]
    facts = schema["$defs"][facts["$ref"].split("/")[-1]] if "$ref" in facts else facts
    source = "".join(inspect.getsource(kind) for kind in model.__mro__ if kind.__module__.startswith("slappad.config"))
    comment = re.search(rf"#: (.*)\n    {key}:", source)
    allowed = ", ".join(f"`{choice}`" for choice in facts.get("enum", ()) if choice != default)
    if allowed:
        allowed = f" ({'or ' * bool(default)}{allowed})"
    elif "maximum" in facts and key != "address":
        allowed = f" ({facts['minimum']:,g}–{facts['maximum']:,g})"
    assert comment or allowed, f"{model.__name__}.{key} needs a #: comment above it"
    value = f"0x{default:02X}" if key == "address" and default else json.dumps(default)
    return f"- `{key}{'' if default is None else f'={value}'}`{allowed}" + (f": {comment[1]}" if comment else "")


def page():
    lists = (
        f"\n## `{heading}`\n\n" + "".join(f"{entry(model, key)}\n" for key in model.model_fields)
        for heading, model in sections()
    )
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "".join(lists)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
