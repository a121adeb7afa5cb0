"""TiddlyWiki on Node.js. A single-page app with its own widget tree; the oracle is its .tid files.

The page saves in the background, about a second after it changes.
"""

import re
from pathlib import Path

from evals.apps.app import App, Command, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed
from evals.cache import need, npm_install

PINS = "tiddlywiki@5.4.1"

WIKI_INFO = """
{"plugins": ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"],
 "themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]}
"""

NOTES = [  # title, tags, text
    ("$:/SiteTitle", "", "Harbour Notes"),
    ("$:/SiteSubtitle", "", "the team notebook"),
    ("$:/DefaultTiddlers", "", "Home"),
    (
        "Home",
        "",
        (
            '!! Meetings\n\n<<list-links "[tag[Meeting]]">>\n\n!! Guides\n\n<<list-links "[tag[Guide]]">>'
            '\n\n!! Offers\n\n<<list-links "[tag[Offer]]">>'
            '\n\nUrgent notes: <$count filter="[tag[Urgent]!is[draft]]"/>'
        ),
    ),
    ("Standup 3 March", "Meeting", "Agreed to move the stock count to Friday."),
    ("Standup 4 March", "Meeting", "The label printer is working again."),
    ("Standup 4 March (copy)", "Meeting", "The label printer is working again."),
    ("Standup 5 March", "Meeting", "Two parcels came back unopened."),
    ("Packing checklist", "Guide", "Wrap glass twice and weigh every box."),
    ("Packing checklist for exports", "Guide", "Attach the customs form."),
    ("Spring voucher", "Offer Expired", "Ten per cent off mugs."),
    ("Summer voucher", "Offer Expired", "Free delivery on lanterns."),
    ("Autumn voucher", "Offer", "Two notebooks for the price of one."),
    ("Supplier Alder", "Supplier", "Sends twine and paper tape every month."),
    ("Supplier Birch", "Supplier", "Sends beeswax and lamp oil every quarter."),
    ("Supplier Cedar", "Supplier", "Sends cardboard boxes on request."),
    ("Broken kettle", "Urgent", "The staff room kettle trips the fuse."),
]

EFFECTS: dict[str, list[Effect]] = {
    "create-note": [
        Added(
            "note",
            {"title": "Fire drill"},
            tags=["Guide"],
            text="Meet by the harbour gate.",
        )
    ],
    "rename-note": [
        Removed("note", {"title": "Packing checklist"}),
        Added(
            "note",
            {"title": "Dispatch checklist"},
            tags=["Guide"],
            text="Wrap glass twice and weigh every box.",
        ),
    ],
    "delete-duplicate": [Removed("note", {"title": "Standup 4 March (copy)"})],
    "search-tag-note": [
        Changed("note", {"title": "Supplier Birch"}, tags=["Supplier", "Urgent"])
    ],
    "bulk-delete": [
        Removed("note", {"title": "Spring voucher"}),
        Removed("note", {"title": "Summer voucher"}),
    ],
}


def seed(packages: Path, state: Path) -> None:
    write(state / "wiki/tiddlywiki.info", WIKI_INFO)
    for number, (title, tags, text) in enumerate(NOTES):
        stamp = f"202403{number + 1:02}090000000"
        write(
            state / "wiki/tiddlers" / (re.sub(r"[:/]", "_", title) + ".tid"),
            f"created: {stamp}\nmodified: {stamp}\ntags: {tags}\ntitle: {title}\n\n{text}",
        )


def server(packages: Path, port: int) -> Command:
    script = packages / "node_modules/tiddlywiki/tiddlywiki.js"
    return [need("node"), script, "wiki", "--listen", "host=127.0.0.1", f"port={port}"]


def records(state: Path) -> list[Record]:
    """The saved notes. Drafts and system tiddlers hold the state of the interface, so they are left out."""
    notes: list[Record] = []
    for path in (state / "wiki/tiddlers").rglob("*.tid"):
        try:
            head, _, text = path.read_text(encoding="utf-8").partition("\n\n")
        except FileNotFoundError:  # a draft that was just put away
            continue
        fields = dict(re.findall(r"^([^:\n]+): ?(.*)$", head, re.MULTILINE))
        title = fields.get("title", "$:/")
        if not title.startswith("$:/") and "draft.of" not in fields:
            tags = sorted(
                a or b
                for a, b in re.findall(r"\[\[(.+?)\]\]|(\S+)", fields.get("tags", ""))
            )
            notes.append(
                {
                    "kind": "note",
                    "id": title,
                    "title": title,
                    "tags": tags,
                    "text": text.strip(),
                }
            )
    return notes


APP = App("tiddlywiki", PINS, npm_install, seed, server, records, EFFECTS)
