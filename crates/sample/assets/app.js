// A form with `data-does` is sent as JSON, and the page is updated in place.
export {};

/**
 * @param {string} id
 * @param {string} text
 */
function show(id, text) {
  document.getElementById(id)?.replaceChildren(text);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} method
 */
async function send(form, method = "POST") {
  const response = await fetch(form.action, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(new FormData(form))),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {Record<string, (form: HTMLFormElement) => Promise<void>>} */
const behaviours = {
  async "change-list"(form) {
    await send(form);
    location.reload();
  },

  async "save-environment"(form) {
    const saved = await send(form, "PATCH");
    show("name", saved.name);
    show("notice", "Changes saved.");
  },

  async "add-to-cart"(form) {
    for (let sent = 0; sent < Number(form.dataset.requests); sent++) {
      show("cart-size", await send(form));
    }
    show("notice", `${form.dataset.name} was added to your cart.`);
  },

  async "place-order"(form) {
    try {
      show("notice", `Order ${await send(form)} is on its way.`);
    } catch (error) {
      if (!("ignoresFailure" in form.dataset)) throw error;
    }
    show("name", "Thank you for your order");
    show("cart-size", "0");
    form.remove();
  },
};

for (const form of document.forms) {
  if ("submitsOnChange" in form.dataset) form.addEventListener("change", () => form.submit());

  const behaviour = behaviours[form.dataset.does ?? ""];
  if (!behaviour) continue;
  const alert = form.querySelector("[role=alert]") ?? document.getElementById("notice");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    alert?.replaceChildren();
    behaviour(form).catch((error) => alert?.replaceChildren(error.message));
  });
}

for (const button of document.querySelectorAll("button")) {
  const dialog = document.getElementById(button.dataset.opens ?? "");
  if (dialog instanceof HTMLDialogElement) {
    button.addEventListener("click", () => dialog.showModal());
  }
  if ("closes" in button.dataset) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
}
