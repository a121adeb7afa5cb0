"""django-helpdesk, a ticket tracker. Bootstrap 5, with a list that DataTables loads by script."""

from pathlib import Path

from evals.apps.app import DJANGO_SETTINGS, App, django_server, manage, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import pip_install

PINS = """
asgiref==3.14.0 beautifulsoup4==4.15.0 certifi==2026.10.19.post1 charset-normalizer==3.5.3
Django==5.2.20 django-cleanup==9.0.0 django-helpdesk==2.6.1 django-model-utils==5.0.0
djangorestframework==3.18.3 email-reply-parser==0.5.12 idna==3.22 Markdown==3.11.5 nh3==0.3.8
oauthlib==4.0.1 requests==2.34.2 requests-oauthlib==2.0.0 soupsieve==4.1.6 sqlparse==0.6.1
typing_extensions==4.16.0 urllib3==2.8.1
"""

SETTINGS = """
MEDIA_ROOT = "media"
SITE_ID = 1
LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/dashboard/"
HELPDESK_TEAMS_MODE_ENABLED = False
INSTALLED_APPS = ["django.contrib." + app for app in
                  "admin auth contenttypes humanize sessions sites messages staticfiles".split()
                  ] + ["rest_framework", "helpdesk"]
"""

URLS = """
from django.contrib import admin
from django.urls import include, path

urlpatterns = [path("admin/", admin.site.urls), path("", include("helpdesk.urls"))]
"""

SEED = """
from django.contrib.auth.models import User
from helpdesk.models import Queue, Ticket

User.objects.create_superuser("marit", "marit@example.org", "stapler-Orchard-58")
staff = {name: User.objects.create_user(name, f"{name}@example.org", is_staff=True)
         for name in ("jonas", "priya")}
queues = {title: Queue.objects.create(title=title, slug=title.lower(), allow_public_submission=True)
          for title in ("Facilities", "Hardware", "Software")}
for title, queue, status, priority, owner, sender, description in [
    ("Printer jams", "Hardware", 1, 3, None, "ines", "Tray two jams on every third sheet."),
    ("Printer jams on labels", "Hardware", 1, 4, "jonas", "omar", "Labels peel off inside."),
    ("VPN drops at noon", "Software", 1, 2, "priya", "lena", "It reconnects after a minute."),
    ("Broken chair", "Facilities", 1, 4, None, "omar", "The one by the window."),
    ("Broken chair", "Facilities", 1, 4, None, "lena", "The one in the meeting room."),
    ("Win a free cruise", "Software", 1, 5, None, "offers", "Reply today."),
    ("Monitor flickers", "Hardware", 1, 3, "jonas", "ines", "Only after lunch."),
    ("Radiator is cold", "Facilities", 1, 3, None, "tomas", "Second floor, north side."),
    ("Lost door badge", "Facilities", 4, 3, "priya", "tomas", "Found in the car park."),
]:
    Ticket.objects.create(title=title, queue=queues[queue], status=status, priority=priority,
                          assigned_to=staff.get(owner), description=description,
                          submitter_email=f"{sender}@example.org")
"""

OPEN, RESOLVED = 1, 3

EFFECTS: dict[str, list[Effect]] = {
    "raise-ticket": [
        Added(
            "ticket",
            {"title": "Keyboard is sticky"},
            queue="Hardware",
            status=OPEN,
            priority=2,
            owner="priya",
            description="Coffee was spilled on it.",
        ),
        Added("follow_up", {"ticket": 10}),
    ],
    "public-ticket": [
        Added(
            "ticket",
            {"title": "Lift is stuck"},
            queue="Facilities",
            priority=3,
            submitter_email="nora@example.org",
            description="It stops between floors.",
        ),
        Added("follow_up", {"ticket": 10}),
    ],
    "resolve-ticket": [
        Changed(
            "ticket", {"id": 3}, status=RESOLVED, resolution="Renewed the certificate"
        ),
        Added("follow_up", {"ticket": 3}, comment="Renewed the certificate", public=1),
    ],
    "retitle-ticket": [Changed("ticket", {"id": 1}, title="Tray two jams")],
    "delete-spam": [Removed("ticket", {"title": "Win a free cruise"})],
    "hold-namesake": [
        Changed("ticket", {"id": 5}, on_hold=1),
        Added("follow_up", {"ticket": 5}),
    ],
    "search-and-note": [
        Added(
            "follow_up", {"ticket": 8}, comment="The plumber comes on Friday.", public=0
        )
    ],
    "bulk-take": [
        Changed("ticket", {"id": 7}, owner="marit"),
        Changed("ticket", {"id": 8}, owner="marit"),
        Added("follow_up", {"ticket": 7}),
        Added("follow_up", {"ticket": 8}),
    ],
}


def seed(packages: Path, state: Path) -> None:
    write(state / "site_settings.py", DJANGO_SETTINGS + SETTINGS)
    write(state / "site_urls.py", URLS)
    for command in (["migrate"], ["shell", "-c", SEED]):
        manage(packages, state, *command)


def records(state: Path) -> list[Record]:
    return sql_records(
        state / "db.sqlite3",
        ticket="""select t.id, t.title, q.title queue, status, priority, username owner, on_hold,
                  submitter_email, t.description, coalesce(resolution, '') resolution
                  from helpdesk_ticket t join helpdesk_queue q on q.id = queue_id
                  left join auth_user u on u.id = assigned_to_id""",
        follow_up="select id, ticket_id ticket, coalesce(comment, '') comment, public from helpdesk_followup",
        queue="select id, title, slug from helpdesk_queue",
        user="select id, username, email, is_staff, is_active from auth_user",
    )


APP = App("django_helpdesk", PINS, pip_install, seed, django_server, records, EFFECTS)
