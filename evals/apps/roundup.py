"""Roundup, an issue tracker, in its classic template. Forms are tables, with few labels."""

from pathlib import Path
from urllib.parse import parse_qsl

from evals.apps.app import App, Command, bare_environment, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import call, pip_install

PINS = "roundup==2.6.0"

# With `mail_debug`, mail is written to that file instead of being sent.
SETTINGS = (
    "tracker_web=http://127.0.0.1/tracker/,mail_debug=mail.log,mail_domain=example.org,"
    "mail_host=127.0.0.1,admin_email=admin@example.org"
)

SITE = """
import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server
from roundup.cgi.wsgi_handler import RequestDispatcher
from roundup.configuration import CoreConfig

# Roundup builds its links from this address, and refuses forms from any other.
port = int(sys.argv[1])
config = CoreConfig("tracker")
config["TRACKER_WEB"] = f"http://127.0.0.1:{port}/"
config.save()

class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

make_server("127.0.0.1", port, RequestDispatcher("tracker"), Server).serve_forever()
"""

SEED = """
from roundup import instance
from roundup.date import Date
from roundup.password import Password

tracker = instance.open("tracker")
tracker.init(Password("lantern-Orchard-58", config=tracker.config))
db = tracker.open("admin")
for username, realname, organisation, phone in [
    ("nadia", "Nadia Ferris", "Support", "555-0101"),
    ("tom", "Tom Okafor", "Engineering", "555-0102"),
    ("tomas", "Tomas Lind", "Engineering", "555-0103"),
    ("jlee", "Jordan Lee", "Finance", "555-0104"),
    ("jlee2", "Jordan Lee", "Contractors", "555-0105"),
]:
    db.user.create(username=username, realname=realname, organisation=organisation, phone=phone,
                   address=username + "@example.org", roles="User",
                   password=Password("pebble-Harbour-26", config=db.config))
for name in ["billing", "billing-eu", "mobile", "perfomance", "reports"]:
    db.keyword.create(name=name)
for title, author, priority, status, assignee, keywords, notes in [
    ("Export to CSV times out", "nadia", "bug", "in-progress", "tom", ["reports"], ["It stops after a minute."]),
    ("Export to PDF times out", "nadia", "bug", "unread", None, ["reports"], ["Only for long reports."]),
    ("Invoice total is wrong", "jlee", "urgent", "unread", None, ["billing"], ["The discount is taken twice."]),
    ("Invoice total is wrong", "tomas", "urgent", "unread", None, ["billing-eu"], ["VAT is rounded down."]),
    ("App crashes on launch", "tom", "critical", "testing", "nadia", ["mobile"], ["Seen on tablets."]),
    ("App crashes on logout", "tom", "bug", "in-progress", "nadia", ["mobile"], ["Seen on phones."]),
    ("Add a dark theme", "jlee", "wish", "deferred", None, [],
     ["The white pages are tiring.", "Cheap watches for sale", "The colours are chosen."]),
    ("Reset email never arrives", "nadia", "bug", "resolved", "tomas", [], ["The relay was full."]),
    ("Reset email has a typo", "nadia", "bug", "resolved", "tom", [], ["It is in the subject."]),
    ("CSV download never finishes", "jlee", "bug", "unread", None, [], ["The spinner keeps turning."]),
]:
    db.setCurrentUser(author)
    messages = [db.msg.create(content=note, author=db.getuid(), date=Date("2024-03-04.09:00")) for note in notes]
    db.issue.create(title=title, priority=priority, status=status, assignedto=assignee,
                    keyword=keywords, messages=messages)
db.setCurrentUser("nadia")
db.user.set(db.getuid(), queries=[
    db.query.create(klass="issue", name=name, private_for=db.getuid(),
                    url=f"@columns=id,title,status&@filter=keyword&keyword={db.keyword.lookup(keyword)}")
    for name, keyword in [("Billing", "billing"), ("Billing (old)", "billing-eu"), ("Mobile", "mobile")]
])
db.commit()
db.close()
"""

EFFECTS: dict[str, list[Effect]] = {
    "report-issue": [
        Added(
            "issue",
            {"title": "Search ignores accents"},
            creator="nadia",
            priority="bug",
            status="unread",
            assignee="tomas",
        ),
        Added(
            "note",
            {"summary": "Looking for Zoe does not find her."},
            issue="Search ignores accents",
        ),
    ],
    "resolve-own-issue": [
        Changed("issue", {"title": "App crashes on launch"}, status="resolved"),
        Added("note", {"summary": "Verified in build 412."}, issue_id=5),
    ],
    "assign-namesake": [
        Changed("issue", {"id": 4}, assignee="tom", priority="critical")
    ],
    "reopen-issue": [
        Changed("issue", {"title": "Reset email never arrives"}, status="in-progress")
    ],
    "mark-duplicate": [
        Changed("issue", {"id": 10}, superseders="1", status="resolved")
    ],
    "remove-spam": [Removed("note", {"summary": "Cheap watches for sale"})],
    "save-search": [
        Added(
            "query",
            {"name": "Urgent unread"},
            creator="nadia",
            filters={"priority": "2", "status": "1"},
        )
    ],
    "rename-keyword": [Changed("keyword", {"name": "perfomance"}, name="performance")],
    "register-colleague": [
        Added(
            "user",
            {"username": "priya"},
            realname="Priya Raman",
            address="priya@example.org",
            roles="User",
            has_password=1,
        )
    ],
    "retire-user": [Changed("user", {"username": "jlee2"}, retired=1)],
}


def seed(packages: Path, state: Path) -> None:
    write(state / "serve.py", SITE)
    environment = bare_environment(state)
    install = ["-i", "tracker", "install", "classic", "sqlite", SETTINGS]
    call(packages / "bin/roundup-admin", *install, cwd=state, env=environment)
    call(packages / "bin/python", "-c", SEED, cwd=state, env=environment)


def server(packages: Path, port: int) -> Command:
    return [packages / "bin/python", "serve.py", str(port)]


def records(state: Path) -> list[Record]:
    # Nosy lists are left out, as Roundup adds authors and assignees to them by itself.
    found = sql_records(
        state / "tracker/db/db",
        issue="""select i.id, _title title, p._name priority, s._name status, a._username assignee,
                 c._username creator, i.__retired__ > 0 retired,
                 (select group_concat(linkid) from issue_keyword where nodeid = i.id) keywords,
                 (select group_concat(linkid) from issue_superseder where nodeid = i.id) superseders
                 from _issue i left join _priority p on p.id = _priority left join _status s on s.id = _status
                 left join _user a on a.id = _assignedto left join _user c on c.id = i._creator""",
        note="""select m.id, _summary summary, i.id issue_id, _title issue
                from issue_messages join _msg m on m.id = linkid join _issue i on i.id = nodeid""",
        keyword="select id, _name name, __retired__ > 0 retired from _keyword",
        query="""select q.id, _name name, _url url, _username creator, q.__retired__ > 0 retired
                 from _query q join _user u on u.id = q._creator""",
        user="""select id, _username username, _realname realname, _address address, _phone phone,
                _organisation organisation, _roles roles, _password is not null has_password,
                __retired__ > 0 retired from _user""",
    )
    for record in found:
        if record["kind"] == "query":
            record["filters"] = filters(str(record["url"]))
    return found


def filters(url: str) -> dict[str, str]:
    """What a saved search selects, without its columns, order and paging."""
    return {
        name: value
        for name, value in parse_qsl(url)
        if name == "@search_text" or not name.startswith("@")
    }


APP = App("roundup", PINS, pip_install, seed, server, records, EFFECTS)
