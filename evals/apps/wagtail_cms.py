"""Wagtail's admin over a small site. React menus, a rich-text editor and choosers in dialogs."""

import re
from pathlib import Path

from evals.apps.app import DJANGO_SETTINGS, App, django_server, manage, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import pip_install

PINS = """
annotated-types==0.8.0 anyascii==0.3.3 asgiref==3.14.0 beautifulsoup4==4.15.0
certifi==2026.10.19.post1 charset-normalizer==3.5.3 defusedxml==0.7.1 Django==5.2.20
django-filter==26.2 django-modelcluster==6.5.1 django-ninja==1.8.0 django-permissionedforms==0.1
django-stubs-ext==6.1.3 django-taggit==6.1.0 django-tasks==0.12.0 django-treebeard==5.3.1
djangorestframework==3.18.3 draftjs_exporter==7.3.1 et_xmlfile==2.0.0 filetype==1.2.0 idna==3.22
laces==0.1.2 modelsearch==1.3.2 openpyxl==3.1.5 pillow==13.0.0 pillow_heif==1.9.0 pydantic==2.14.4
pydantic_core==2.50.5 requests==2.34.2 soupsieve==4.1.6 sqlparse==0.6.1 swapper==1.5.0
telepath==0.3.1 typing-inspection==0.4.5 typing_extensions==4.16.0 urllib3==2.8.1 wagtail==8.1.1
Willow==1.12.0
"""

SETTINGS = """
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
WAGTAIL_SITE_NAME = "Harbour Museum"
WAGTAILADMIN_BASE_URL = "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK = WAGTAIL_ENABLE_WHATS_NEW_BANNER = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
INSTALLED_APPS = (
    ["museum", "modelcluster", "taggit"]
    + ["wagtail." + app for app in "contrib.redirects sites users snippets documents images search admin".split()]
    + ["wagtail"] + ["django.contrib." + app for app in "auth contenttypes sessions messages staticfiles".split()])
"""

URLS = """
from django.urls import include, path

urlpatterns = [path("admin/", include("wagtail.admin.urls")), path("", include("wagtail.urls"))]
"""

MODELS = """
from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.snippets.models import register_snippet

@register_snippet
class Sponsor(models.Model):
    name = models.CharField(max_length=100)
    level = models.CharField(max_length=10, choices=[(it, it) for it in ["Bronze", "Silver", "Gold"]])

    def __str__(self):
        return self.name

class Article(Page):
    summary = models.CharField(max_length=200, blank=True)
    body = RichTextField(blank=True)
    sponsor = models.ForeignKey(Sponsor, null=True, blank=True, on_delete=models.SET_NULL)

    content_panels = Page.content_panels + ["summary", "body", "sponsor"]
    subpage_types = ["museum.Article"]
    preview_modes = []
"""

SEED = """
from django.contrib.auth.models import User
from wagtail.models import Page, Site
from museum.models import Article, Sponsor

User.objects.create_superuser("admin", "admin@example.org", "gallery-Compass-58")
User.objects.create_user("tessa", "tessa@example.org", first_name="Tessa", last_name="Morrow")
for name, level in [("Keel Marine", "Gold"), ("Keel Insurance", "Silver"), ("Tern Bakery", "Bronze")]:
    Sponsor.objects.create(name=name, level=level)

def add(parent, title):
    page = parent.add_child(instance=Article(title=title, summary="About " + title.lower()))
    page.save_revision().publish()
    return Article.objects.get(id=page.id)

welcome = Page.objects.get(depth=2)
home = add(Page.objects.get(depth=1), "Harbour Museum")
Site.objects.update(root_page=home)
welcome.delete()
for section, titles in {
    "News": ["Roof repairs", "Winter opening hours", "Winter opening hours 2019"],
    "Exhibitions": ["Lighthouses", "Knots and ropes", "Shipwrecks"],
}.items():
    parent = add(home, section)
    for title in titles:
        add(parent, title)
"""

EFFECTS: dict[str, list[Effect]] = {
    "publish-article": [
        Added(
            "page",
            {"title": "New cafe"},
            parent="News",
            live=1,
            summary="Coffee by the quay",
            body="It opens in May.",
        )
    ],
    "edit-summary": [
        Changed("page", {"title": "Lighthouses"}, summary="Keepers and their lamps")
    ],
    "choose-sponsor": [
        Changed("page", {"title": "Shipwrecks"}, sponsor="Keel Insurance")
    ],
    "unpublish-page": [Changed("page", {"title": "Roof repairs"}, live=0)],
    "delete-old-page": [Removed("page", {"title": "Winter opening hours 2019"})],
    "add-sponsor": [Added("sponsor", {"name": "Gull Books"}, level="Silver")],
    "add-redirect": [
        Added(
            "redirect",
            {"old_path": "/shop"},
            redirect_link="https://example.org/shop",
            is_permanent=0,
        )
    ],
    "grant-role": [Changed("user", {"username": "tessa"}, groups="Editors")],
}


def seed(packages: Path, state: Path) -> None:
    for name, text in {
        "site_settings.py": DJANGO_SETTINGS + SETTINGS,
        "site_urls.py": URLS,
        "museum/__init__.py": "",
        "museum/models.py": MODELS,
    }.items():
        write(state / name, text)
    for command in (["makemigrations", "museum"], ["migrate"], ["shell", "-c", SEED]):
        manage(packages, state, *command)


def records(state: Path) -> list[Record]:
    """Pages as they are published: a draft of a live page changes no record."""
    found = sql_records(
        state / "db.sqlite3",
        page="""select p.id, p.title, p.live, summary, body, s.name sponsor,
                (select title from wagtailcore_page where path = substr(p.path, 1, length(p.path) - 4)) parent
                from museum_article a join wagtailcore_page p on p.id = page_ptr_id
                left join museum_sponsor s on s.id = sponsor_id""",
        sponsor="select * from museum_sponsor",
        redirect="select id, old_path, redirect_link, is_permanent from wagtailredirects_redirect",
        user="""select id, username, email, first_name, last_name, is_superuser, is_active,
                (select group_concat(g.name) from auth_user_groups m join auth_group g on g.id = group_id
                 where user_id = u.id) groups from auth_user u""",
    )
    for record in found:
        if "body" in record:  # the editor's tags have random keys
            record["body"] = re.sub("<.*?>", "", str(record["body"]))
    return found


APP = App("wagtail_cms", PINS, pip_install, seed, django_server, records, EFFECTS)
