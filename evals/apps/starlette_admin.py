"""starlette-admin over a small equipment hire firm. Tabler, with icon-only actions and dialogs."""

from pathlib import Path

from evals.apps.app import App, Command, bare_environment, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import call, pip_install

PINS = """
anyio==4.17.0 click==8.5.1 greenlet==3.5.6 h11==0.16.0 idna==3.22 itsdangerous==2.2.0 Jinja2==3.1.6
MarkupSafe==3.0.4 python-multipart==0.0.37 SQLAlchemy==2.1.10 starlette==1.11.2
starlette-admin==1.0.3 typing_extensions==4.16.0 uvicorn==0.58.0
"""

# The stock page fetches a web font from the internet. All else is in the package.
BASE_PAGE = """
{% extends "@starlette-admin/base.html" %}
{% block fonts %}{% endblock %}
"""

SITE = """
import enum
from datetime import date
from html import escape
from sqlalchemy import ForeignKey, Text, create_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette_admin.auth import AdminUser, AuthProvider
from starlette_admin.contrib.sqla import Admin, ModelView
from starlette_admin.exceptions import LoginFailed

Category = enum.Enum("Category", {it: it for it in ["Access", "Cleaning", "Garden", "Power"]})
Status = enum.Enum("Status", {it: it for it in ["Reserved", "Collected", "Returned", "Cancelled"]})

class Base(DeclarativeBase):
    def __admin_repr__(self, request):
        return self.name

    def __admin_select2_repr__(self, request):
        return f"<span>{escape(self.name)}</span>"

class Customer(Base):
    __tablename__ = "customer"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    email: Mapped[str]
    city: Mapped[str | None]
    trade_account: Mapped[bool] = mapped_column(default=False)

class Tool(Base):
    __tablename__ = "tool"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    category: Mapped[Category]
    daily_rate: Mapped[int]
    available: Mapped[bool] = mapped_column(default=True)

class Booking(Base):
    __tablename__ = "booking"
    id: Mapped[int] = mapped_column(primary_key=True)
    reference: Mapped[str]
    customer_id: Mapped[int | None] = mapped_column(ForeignKey("customer.id"))
    customer: Mapped[Customer] = relationship()
    tool_id: Mapped[int | None] = mapped_column(ForeignKey("tool.id"))
    tool: Mapped[Tool] = relationship()
    start_date: Mapped[date]
    status: Mapped[Status]
    notes: Mapped[str | None] = mapped_column(Text)

    @property
    def name(self):
        return self.reference

class CustomerView(ModelView):
    fields = ["id", "name", "email", "city", "trade_account"]

class ToolView(ModelView):
    fields = ["id", "name", "category", "daily_rate", "available"]
    inline_editable_fields = ["daily_rate"]

class BookingView(ModelView):
    fields = ["id", "reference", "customer", "tool", "start_date", "status", "notes"]

class Staff(AuthProvider):
    async def login(self, username, password, remember_me, request):
        if (username, password) != ("manager", "trowel-Compass-41"):
            raise LoginFailed("Invalid username or password")
        request.session["user"] = username

    async def logout(self, request):
        request.session.clear()

    async def authenticate(self, request):
        user = request.session.get("user")
        return AdminUser(username=user) if user else None

engine = create_engine("sqlite:///db.sqlite3")
app = Starlette(middleware=[Middleware(SessionMiddleware, secret_key="throwaway-test-site")])
admin = Admin(engine, title="Northgate Hire", auth_provider=Staff(), secret_key="throwaway-test-site")
for view in [CustomerView(Customer), ToolView(Tool), BookingView(Booking)]:
    admin.add_view(view)
admin.mount_to(app)
"""

SEED = """
from datetime import date
from sqlalchemy.orm import Session
from hire import Base, Booking, Customer, Tool, engine

Base.metadata.create_all(engine)
customers = [Customer(name=name, email=mailbox + "@example.org", city=city) for name, mailbox, city in [
    ("Anna Berg", "anna", "Leeds"), ("Anna Bergstrom", "bergstrom", "York"),
    ("Sam Patel", "sam.patel", "Derby"), ("Sam Patel", "spatel", "Bristol"),
    ("Owen Price", "owen", "Cardiff"), ("Mina Haddad", "mina", "Leeds"),
    ("Test Account 1", "test1", "Hull"), ("Test Account 2", "test2", "Hull"),
    ("Tess Acton", "tess", "Hull"), ("Luis Moreno", "luis", "Bath"),
    ("Greta Olsen", "greta", "Exeter"), ("Greta Olson", "golson", "Durham"),
]]
tools = [Tool(name=name, category=category, daily_rate=rate) for name, category, rate in [
    ("Hammer drill", "Power", 14), ("Hammer drill XL", "Power", 22), ("Ladder 3 m", "Access", 8),
    ("Ladder 5 m", "Access", 12), ("Pressure washer", "Cleaning", 26), ("Carpet cleaner", "Cleaning", 19),
    ("Hedge trimmer", "Garden", 16), ("Lawn mower", "Garden", 24), ("Lawn roller", "Garden", 11),
    ("Floor sander", "Power", 35), ("Scaffold tower", "Access", 48), ("Wood chipper", "Garden", 70),
]]
bookings = [
    Booking(reference=f"BK-{101 + n}", customer=customers[customer], tool=tools[tool],
            start_date=date(2024, 5, 1 + n), status=status)
    for n, (customer, tool, status) in enumerate([
        (0, 0, "Returned"), (4, 4, "Collected"), (4, 6, "Collected"), (1, 4, "Reserved"),
        (2, 3, "Reserved"), (5, 7, "Cancelled"), (5, 7, "Reserved"),
    ])
]
with Session(engine) as session:
    session.add_all([*customers, *tools, *bookings])
    session.commit()
"""

EFFECTS: dict[str, list[Effect]] = {
    "add-customer": [
        Added(
            "customer",
            {"name": "Ivy Chen"},
            email="ivy@example.org",
            city="Norwich",
            trade_account=1,
        )
    ],
    "add-two-tools": [
        Added("tool", {"name": "Leaf blower"}, category="Garden", daily_rate=13),
        Added("tool", {"name": "Angle grinder"}, category="Power", daily_rate=17),
    ],
    "book-tool": [
        Added(
            "booking",
            {"reference": "BK-200"},
            customer="anna@example.org",
            tool="Ladder 5 m",
            start_date="2024-06-14",
            status="Reserved",
        )
    ],
    "search-and-edit": [
        Changed("customer", {"name": "Greta Olsen"}, email="greta.olsen@example.org")
    ],
    "return-tool": [
        Changed(
            "booking",
            {"reference": "BK-103"},
            status="Returned",
            notes="Blade is chipped",
        )
    ],
    "delete-namesake": [Removed("customer", {"name": "Sam Patel", "city": "Bristol"})],
    "delete-test-accounts": [
        Removed("customer", {"name": "Test Account 1"}),
        Removed("customer", {"name": "Test Account 2"}),
    ],
    "filter-and-delete": [Removed("booking", {"status": "Cancelled"})],
    "withdraw-tool": [Changed("tool", {"name": "Scaffold tower"}, available=0)],
    "reprice-in-list": [Changed("tool", {"name": "Hammer drill"}, daily_rate=15)],
}


def seed(packages: Path, state: Path) -> None:
    write(state / "hire.py", SITE)
    write(state / "templates/base.html", BASE_PAGE)
    call(packages / "bin/python", "-c", SEED, cwd=state, env=bare_environment(state))


def server(packages: Path, port: int) -> Command:
    uvicorn: Command = [packages / "bin/python", "-m", "uvicorn", "hire:app"]
    return [*uvicorn, "--host", "127.0.0.1", "--port", str(port)]


def records(state: Path) -> list[Record]:
    return sql_records(
        state / "db.sqlite3",
        customer="select * from customer",
        tool="select * from tool",
        # Saving the form may store an empty note as "".
        booking="""select b.id, reference, c.email customer, t.name tool, start_date, status,
                   nullif(notes, '') notes from booking b
                   left join customer c on c.id = customer_id left join tool t on t.id = tool_id""",
    )


APP = App("starlette_admin", PINS, pip_install, seed, server, records, EFFECTS)
