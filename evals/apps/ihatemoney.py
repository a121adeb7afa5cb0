"""I Hate Money, which shares out a household's bills. Flask and Bootstrap, with actions on hover."""

from pathlib import Path

from evals.apps.app import App, Command, bare_environment, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import call, pip_install

PINS = """
alembic==1.20.1 aniso8601==10.0.1 babel==2.19.0 blinker==1.9.0 cachetools==6.2.6
certifi==2026.10.19.post1 charset-normalizer==3.5.3 click==8.5.1 debts==0.5 Deprecated==1.3.1
dnspython==2.9.2 email-validator==2.3.0 Flask==3.1.3 flask-babel==4.0.0 flask-cors==6.0.5
Flask-Limiter==4.1.1 Flask-Mail==0.10.0 Flask-Migrate==4.1.0 Flask-RESTful==0.3.10
Flask-SQLAlchemy==3.1.1 flask-talisman==1.1.0 Flask-WTF==1.2.2 greenlet==3.5.6 idna==3.22
ihatemoney==7.2.1 itsdangerous==2.2.0 Jinja2==3.1.6 limits==5.8.0 Mako==1.4.3 MarkupSafe==3.0.4
ordered-set==4.1.0 packaging==26.4 python-dateutil==4.0.0 pytz==2026.6 qrcode==8.3.1
requests==2.32.5 six==1.17.0 SQLAlchemy==2.0.59 SQLAlchemy-Continuum==1.5.2
typing_extensions==4.16.0 tzdata==2026.6 urllib3==2.8.1 Werkzeug==3.1.9 wrapt==2.5.2 WTForms==3.2.2
"""

SITE = """
import os
from ihatemoney.currency_convertor import CurrencyConverter
from ihatemoney.run import create_app

# It would ask a service on the internet.
CurrencyConverter.get_rates = lambda self: {self.no_currency: 1.0}

class Settings:
    SECRET_KEY = "throwaway-test-site"
    SQLALCHEMY_DATABASE_URI = "sqlite:///" + os.path.abspath("db.sqlite3")
    SESSION_COOKIE_SECURE = False
    MAIL_SUPPRESS_SEND = True

app = create_app(Settings)
"""

SEED = """
from datetime import date
from werkzeug.security import generate_password_hash
from ihatemoney.models import Bill, Person, Project, db
from household import app

with app.app_context():
    project = Project(id="flat", name="Quay Street flat", contact_email="flat@example.org",
                      password=generate_password_hash("kettle-Meadow-73"), default_currency="XXX")
    people = {name: Person(name=name, project=project) for name in ["Asha", "Ben", "Benedikt", "Cleo", "Dov"]}
    db.session.add_all([project, *people.values()])
    db.session.commit()
    sharers = [people[name] for name in ["Asha", "Ben", "Benedikt", "Cleo"]]
    for day, (what, payer, amount) in enumerate([
        ("Electricity", "Asha", 96), ("Groceries", "Ben", 40), ("Groceries", "Cleo", 28),
        ("Internet", "Benedikt", 32), ("Internet router", "Asha", 60),
    ], 1):
        db.session.add(Bill(amount, date(2024, 3, day), original_currency="XXX", owers=sharers,
                            payer_id=people[payer].id, project_default_currency="XXX", what=what))
    db.session.commit()
"""

EVERYONE = "Asha,Ben,Benedikt,Cleo,Dov"

EFFECTS: dict[str, list[Effect]] = {
    "add-bill": [
        Added(
            "bill", {"what": "Window cleaner"}, payer="Cleo", amount=25, owers=EVERYONE
        )
    ],
    "split-bill": [
        Added(
            "bill",
            {"what": "Cinema"},
            payer="Ben",
            amount=18,
            date="2024-03-09",
            owers="Asha,Ben,Cleo",
        )
    ],
    "correct-amount": [Changed("bill", {"what": "Internet"}, amount=35)],
    "delete-bill": [Removed("bill", {"what": "Groceries", "payer": "Cleo"})],
    "add-participant": [Added("person", {"name": "Elif"}, weight=1, activated=1)],
    "change-weight": [Changed("person", {"name": "Ben"}, weight=2)],
    "rename-project": [Changed("project", {"id": "flat"}, name="Mill Lane flat")],
    "create-project": [
        Added("project", {"name": "Ski trip"}, contact_email="ski@example.org")
    ],
}


def seed(packages: Path, state: Path) -> None:
    write(state / "household.py", SITE)
    call(packages / "bin/python", "-c", SEED, cwd=state, env=bare_environment(state))


def server(packages: Path, port: int) -> Command:
    flask: Command = [packages / "bin/python", "-m", "flask", "--app", "household"]
    return [*flask, "run", "--host", "127.0.0.1", "--port", str(port)]


def records(state: Path) -> list[Record]:
    return sql_records(
        state / "db.sqlite3",
        project="select id, name, contact_email, default_currency, logging_preference from project",
        person="select id, name, weight, activated from person",
        bill="""select b.id, what, amount, date, bill_type, p.name payer,
                (select group_concat(name) from (select name from billowers join person on id = person_id
                 where bill_id = b.id order by name)) owers
                from bill b join person p on p.id = payer_id""",
    )


APP = App("ihatemoney", PINS, pip_install, seed, server, records, EFFECTS)
