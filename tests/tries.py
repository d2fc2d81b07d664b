import os


def tries(in_ci):
    """How often a test repeats itself. Outside CI it is a tenth as often, so that `make test` stays quick."""
    return in_ci if os.environ.get("CI") else max(1, in_ci // 10)
