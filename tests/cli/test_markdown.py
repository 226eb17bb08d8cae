"""Markdown is pasted into pull requests, where no name may mention, link or mark up."""

import json
import re

import pytest

CODE_SPAN = r"(?<![\\`])(`+)(?!`).*?(?<!`)\1(?!`)"


@pytest.mark.parametrize(
    "name,live",
    [
        ("tool @args.txt", "@args"),
        ("fix #12", "#12"),
        ("fix GH-12", "GH-12"),
        ("curl https://example.org/x", "example"),
        ("curl www.example.org", "example"),
        ("git show 1a2b3c4d", "1a2b3c4d"),
        ("echo :tada:", "tada"),
        ("` @team ``", "@team"),
        ("<i> `@team` | x", "@team"),
    ],
)
@pytest.mark.parametrize("command", ["audit", "claim --difference 5%"])
def test_what_would_link_is_code(home, command, name, live):
    home.write("in.json", json.dumps({"results": [{"command": name, "times": [1, 2, 3]}]}))
    text = home.run(f"{command} in.json --format markdown").stdout
    assert live in text and live not in re.sub(CODE_SPAN, "", text)


def test_a_cell_is_one_span_and_keeps_its_bars(home):
    results = [{"command": "tool @args | wc", "times": [time]} for time in (1, 2)]
    home.write("in.json", json.dumps({"results": results}))
    text = home.run("audit in.json --table dispersion --format markdown").stdout
    assert "| `tool @args \\| wc` |" in text and "| `tool @args \\| wc #2` |" in text
