"""Django's stock admin over a small library. Server-rendered; the oracle is its SQLite file."""

from pathlib import Path

from evals.apps.app import DJANGO_SETTINGS, App, django_server, manage, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import pip_install

PINS = "Django==5.2.20 asgiref==3.14.0 sqlparse==0.6.1"

SETTINGS = """
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = ["django.contrib." + app for app in
                  "admin auth contenttypes sessions messages staticfiles".split()] + ["library"]
"""

URLS = """
from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [path("admin/", admin.site.urls), path("", RedirectView.as_view(url="/admin/"))]
"""

MODELS = """
from django.db import models

def choices(words):
    return [(word, word) for word in words.split()]

class Author(models.Model):
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name"]

    def __str__(self):
        return self.name

class Book(models.Model):
    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, on_delete=models.CASCADE)
    genre = models.CharField(max_length=20, choices=choices("Fiction History Nature Travel"))
    price = models.DecimalField(max_digits=6, decimal_places=2)
    in_print = models.BooleanField(default=True)

    class Meta:
        ordering = ["title"]

    def __str__(self):
        return self.title

class Member(models.Model):
    name = models.CharField(max_length=100)
    card_number = models.CharField(max_length=10)
    branch = models.CharField(max_length=20, choices=choices("Central Hillside Riverside"))
    years_paid = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["card_number"]

    def __str__(self):
        return self.name
"""

ADMIN = """
from django.contrib import admin
from django.db.models import F
from .models import Author, Book, Member

admin.site.register(Author, search_fields=["name"])
admin.site.register(Book, list_display=["title", "author", "genre", "price", "in_print"],
                    list_filter=["genre", "in_print"], search_fields=["title"],
                    autocomplete_fields=["author"])

@admin.register(Member)
class MemberAdmin(admin.ModelAdmin):
    list_display = ["name", "card_number", "branch", "years_paid"]
    list_filter = ["branch"]
    search_fields = ["name", "card_number"]
    list_per_page = 20
    actions = ["renew"]

    @admin.action(description="Extend selected memberships by one year")
    def renew(self, request, members):
        cards = ", ".join(member.card_number for member in members)
        members.update(years_paid=F("years_paid") + 1)
        self.message_user(request, f"Extended by one year: {cards}.")
"""

SEED = """
from django.contrib.auth.models import Group, User
from library.models import Author, Book, Member

User.objects.create_superuser("admin", "admin@example.test", "shelf-Lantern-42")
for name in ["Cataloguers", "Front desk", "Front desk trainees"]:
    Group.objects.create(name=name)
User.objects.create_user("odell").groups.add(Group.objects.get(name="Front desk"))

for title, author, genre, price in [
    ("A Winter of Small Boats", "Imra Voskettle", "Fiction", "9.99"),
    ("Bridges of the Lower Vale", "Tobin Quarrowby", "History", "21.00"),
    ("Field Guide to Mosses (1st edition)", "Selka Fernhollow", "Nature", "14.00"),
    ("Field Guide to Mosses (2nd edition)", "Selka Fernhollow", "Nature", "16.00"),
    ("Field Guide to Mosses (3rd edition)", "Selka Fernhollow", "Nature", "18.00"),
    ("Night Trains", "Imra Voskerran", "Travel", "11.25"),
    ("The Salt Road", "Tobin Quarrowby", "Travel", "10.00"),
    ("The Salt Road Companion", "Tobin Quarrowby", "Travel", "7.50"),
]:
    Book.objects.create(title=title, author=Author.objects.get_or_create(name=author)[0],
                        genre=genre, price=price)

branches = ["Central", "Hillside", "Riverside"]
people = [f"{first} {last}" for last in "Ashgrovel Brindlemoor Corvane Dunmarrow Elderwick Fallowmere".split()
          for first in "Ansa Bren Cato Dessa Eno Fira Garo Hale".split()]
for number, name in enumerate(people + ["Wren Thistlecombe"] * 3 + ["Wyn Thistlecombe"] * 3):
    Member.objects.create(name=name, card_number=f"M-{1000 + number}", branch=branches[number % 3])
"""

EFFECTS: dict[str, list[Effect]] = {
    "create-book": [
        Added(
            "book",
            {"title": "The Glass Orchard"},
            author="Imra Voskettle",
            genre="Fiction",
            price=18.75,
            in_print=1,
        )
    ],
    "rename-book": [
        Changed("book", {"title": "The Salt Road"}, title="The Amber Road", price=12.5)
    ],
    "delete-edition": [
        Removed("book", {"title": "Field Guide to Mosses (2nd edition)"})
    ],
    "renew-member": [
        Changed(
            "member", {"name": "Wren Thistlecombe", "branch": "Hillside"}, years_paid=2
        )
    ],
    "add-staff-user": [
        Added(
            "user",
            {"username": "marlo"},
            is_staff=1,
            is_superuser=0,
            is_active=1,
            groups="Front desk",
            permissions=0,
        )
    ],
}


def seed(packages: Path, state: Path) -> None:
    for name, text in {
        "site_settings.py": DJANGO_SETTINGS + SETTINGS,
        "site_urls.py": URLS,
        "library/__init__.py": "",
        "library/models.py": MODELS,
        "library/admin.py": ADMIN,
    }.items():
        write(state / name, text)
    for command in (["migrate", "--run-syncdb"], ["shell", "-c", SEED]):
        manage(packages, state, *command)


def records(state: Path) -> list[Record]:
    return sql_records(
        state / "db.sqlite3",
        author="select * from library_author",
        book="""select b.id, title, a.name author, genre, price, in_print
                from library_book b join library_author a on a.id = author_id""",
        member="select * from library_member",
        group="select * from auth_group",
        user="""select id, username, email, first_name, last_name, is_staff, is_superuser, is_active,
                (select group_concat(g.name) from auth_user_groups m join auth_group g on g.id = group_id
                 where user_id = u.id) groups,
                (select count(*) from auth_user_user_permissions where user_id = u.id) permissions
                from auth_user u""",
    )


APP = App("django_admin", PINS, pip_install, seed, django_server, records, EFFECTS)
