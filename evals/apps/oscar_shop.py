"""The Oscar shop: storefront, checkout and staff dashboard. Bootstrap and jQuery; the oracle is its SQLite file."""

from pathlib import Path

from evals.apps.app import DJANGO_SETTINGS, App, django_server, manage, write
from evals.apps.oracle import Added, Changed, Effect, Record, Removed, sql_records
from evals.cache import pip_install

PINS = """
django-oscar==4.2.1 Django==5.2.20 asgiref==3.14.0 babel==2.19.0 django-extra-views==0.16.0
django-haystack==3.4.0 django-phonenumber-field==8.5.0 django-tables2==2.7.0 django-treebeard==7.0.3
django-widget-tweaks==1.6.0 packaging==26.4 phonenumbers==9.0.45 pillow==13.0.0 purl==1.6 six==1.17.0
sorl-thumbnail==13.5.0 sqlparse==0.6.1 Whoosh==2.7.4
"""

SETTINGS = """
import os
import oscar
from oscar.defaults import *

SITE_ID = 1
MEDIA_URL = "/media/"
MEDIA_ROOT = os.path.abspath("media")
LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English")]
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
INSTALLED_APPS = oscar.INSTALLED_APPS + ["sorl.thumbnail"]

class NoMigrations(dict):  # make the tables straight from the models, which is much quicker
    def __contains__(self, app):
        return True

    def __missing__(self, app):
        return None

MIGRATION_MODULES = NoMigrations()
MIDDLEWARE += ["oscar.apps.basket.middleware.BasketMiddleware"]
TEMPLATES[0]["DIRS"] = [os.path.abspath("templates")]
TEMPLATES[0]["OPTIONS"]["context_processors"] += [
    "django.template.context_processors.i18n",
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata"]
AUTHENTICATION_BACKENDS = ["oscar.apps.customer.auth_backends.EmailBackend"]
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
                                    "PATH": os.path.abspath("search_index")}}
HAYSTACK_SIGNAL_PROCESSOR = "haystack.signals.RealtimeSignalProcessor"
OSCAR_SHOP_NAME = "Harbour Goods"
OSCAR_PRODUCTS_PER_PAGE = 12
OSCAR_SEARCH_FACETS = {"fields": {}, "queries": {}}
LOGIN_REDIRECT_URL = "/catalogue/"
LOGGING = {"version": 1, "disable_existing_loggers": False,
           "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR"}},
           "root": {"handlers": ["console"]}}
"""

URLS = """
from django.apps import apps
from django.conf import settings
from django.urls import include, path
from django.views.static import serve

urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    path("media/<path:path>", serve, {"document_root": settings.MEDIA_ROOT}),
    path("", include(apps.get_app_config("oscar").urls[0])),
]
"""

# Oscar loads jQuery from a CDN by default; use the copy that it ships.
BASE_TEMPLATE = """
{% extends "oscar/base.html" %}{% load static %}
{% block cdn_scripts %}<script src="{% static 'oscar/js/jquery/jquery.min.js' %}"></script>{% endblock %}
"""

# Oscar leaves the text of the payment page to each shop.
PAYMENT_TEMPLATE = """
{% extends "oscar/checkout/payment_details.html" %}
{% block payment_details_content %}
<p>Payment is taken on delivery.</p>
<a id="view_preview" href="{% url 'checkout:preview' %}" class="btn btn-primary btn-lg">Continue</a>
{% endblock %}
"""

SEED = """
import os, shutil
from decimal import Decimal
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from oscar.apps.address.models import Country
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner
from oscar.apps.partner.strategy import Default
from oscar.apps.wishlists.models import WishList

os.makedirs("media", exist_ok=True)
shutil.copy(finders.find("oscar/img/image_not_found.jpg"), "media")
for code, name in [("GB", "United Kingdom"), ("IE", "Ireland"), ("NL", "Netherlands")]:
    Country.objects.create(iso_3166_1_a2=code, name=name, printable_name=name, is_shipping_country=True)

User.objects.create_superuser("manager", "manager@example.test", "stock-Ledger-77")
users = {name: User.objects.create_user(name, f"{name}@example.test", "harbour-Walk-19")
         for name in ["ansa", "bren", "cato", "dessa"]}

goods, partner = ProductClass.objects.create(name="Goods"), Partner.objects.create(name="Warehouse")
number = 100
for category, products in {
    "Outdoors": {"Storm Lantern": 24, "Storm Lantern Wick": 3, "Pocket Lantern": 15, "Brass Compass": 19},
    "Stationery": {"Ruled Notebook A4": 8, "Ruled Notebook A5": 6, "Ruled Notebook A6": 4,
                   "Desk Blotter": 12, "Desk Blotter Refill": 5, "Cedar Pencil Set": 7},
    "Kitchen": {"Enamel Mug Blue": 9, "Enamel Mug Green": 9, "Enamel Mug Red": 9, "Oak Bread Board": 28,
                "Linen Tea Towel": 11, "Copper Kettle": 45},
    "Bags": {"Canvas Tote Small": 14, "Canvas Tote Medium": 17, "Canvas Tote Large": 20, "Waxed Rucksack": 65},
}.items():
    category = create_from_breadcrumbs(category)
    for title, price in products.items():
        number += 1
        product = Product.objects.create(title=title, upc=f"HG{number}", product_class=goods)
        product.categories.add(category)
        product.stockrecords.create(partner=partner, partner_sku=product.upc, price=Decimal(price), num_in_stock=50)

basket = Basket.objects.create(owner=users["cato"])
basket.strategy = Default()
for product in Product.objects.filter(title__startswith="Ruled Notebook").order_by("title"):
    basket.add_product(product, 2)
for name in ["Birthday ideas", "Camping trip"]:
    WishList.objects.create(owner=users["dessa"], name=name)
"""

EFFECTS: dict[str, list[Effect]] = {
    "add-to-basket": [
        Added(
            "basket_line", {"owner": "ansa"}, product="Canvas Tote Medium", quantity=1
        )
    ],
    "rename-product": [
        Changed(
            "product", {"title": "Desk Blotter"}, title="Leather Desk Pad", price=13.5
        )
    ],
    "remove-basket-line": [
        Removed("basket_line", {"owner": "cato", "product": "Ruled Notebook A5"})
    ],
    "search-wish-list": [
        Added(
            "wish",
            {"owner": "dessa"},
            list="Camping trip",
            product="Storm Lantern",
            quantity=1,
        )
    ],
    "checkout": [
        Added(
            "basket_line",
            {"owner": "bren"},
            product="Enamel Mug Green",
            quantity=1,
            status="Submitted",
        ),
        Added(
            "order",
            {"owner": "bren"},
            lines="1 x Enamel Mug Green",
            first_name="Bren",
            last_name="Corvane",
            line1="14 Capstan Row",
            city="Eastwick",
            postcode="ZZ1 4AB",
            country="GB",
        ),
    ],
}


def seed(packages: Path, state: Path) -> None:
    for name, text in {
        "site_settings.py": DJANGO_SETTINGS + SETTINGS,
        "site_urls.py": URLS,
        "templates/oscar/base.html": BASE_TEMPLATE,
        "templates/oscar/checkout/payment_details.html": PAYMENT_TEMPLATE,
    }.items():
        write(state / name, text)
    for command in (
        ["migrate", "--run-syncdb"],
        ["shell", "-c", SEED],
        ["rebuild_index", "--noinput"],
    ):
        manage(packages, state, *command)


def records(state: Path) -> list[Record]:
    return sql_records(
        state / "db.sqlite3",
        user="select id, email, is_staff, is_active from auth_user",
        product="""select p.id, title, upc, description, is_public, price, num_in_stock,
                   (select group_concat(category_id) from catalogue_productcategory
                    where product_id = p.id) categories
                   from catalogue_product p left join partner_stockrecord s on s.product_id = p.id""",
        basket_line="""select l.id, username owner, b.status, title product, quantity
                       from basket_line l join basket_basket b on b.id = basket_id
                       join auth_user u on u.id = owner_id join catalogue_product p on p.id = product_id""",
        wish_list="select id, name, owner_id from wishlists_wishlist",
        wish="""select l.id, username owner, w.name list, title product, quantity
                from wishlists_line l join wishlists_wishlist w on w.id = wishlist_id
                join auth_user u on u.id = owner_id""",
        order="""select o.id, username owner, a.first_name, a.last_name, line1, line4 city, postcode,
                 country_id country,
                 (select group_concat(quantity || ' x ' || title) from order_line where order_id = o.id) lines
                 from order_order o left join auth_user u on u.id = user_id
                 left join order_shippingaddress a on a.id = shipping_address_id""",
    )


APP = App("oscar_shop", PINS, pip_install, seed, django_server, records, EFFECTS)
