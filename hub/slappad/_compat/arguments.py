"""Functions whose arguments had other names."""

from slappad.app import parts
from slappad.app import run as app
from slappad.deprecated import old_keywords

run = old_keywords(plan="options")(app.run)
open_table = old_keywords(plan="options")(parts.open_table)
