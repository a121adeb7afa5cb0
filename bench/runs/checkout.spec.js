// The sample app's checkout.yaml, as one would write it for Playwright Test.

import { expect, test } from "@playwright/test";

/** @param {{ page: import("@playwright/test").Page }} fixtures */
async function orderLamp({ page }) {
  /** @type {number[]} */
  const orders = [];
  page.on("response", (response) => {
    if (response.url().endsWith("/api/orders")) orders.push(response.status());
  });
  await page.goto("/shop");
  await page.getByRole("listitem").filter({ hasText: "Cabin Lamp" }).getByRole("button").click();
  await expect(page.getByRole("link", { name: /^Cart/ })).toContainText("1");
  await page.getByRole("link", { name: /^Cart/ }).click();
  await page.getByRole("link", { name: "Checkout" }).click();
  await page.getByLabel("Full name").fill("Test Customer");
  await page.getByLabel("Street").fill("7 Quay Lane");
  await page.getByLabel("City").fill("Saltby");
  await page.getByLabel("Postcode").fill("ZZ9 1AA");
  await page.getByLabel("Country").selectOption("United Kingdom");
  await page.getByRole("button", { name: "Continue to review" }).click();
  await page.getByRole("button", { name: "Place order" }).click();
  await expect(page.getByText("Thank you for your order")).toBeVisible();
  await expect(page.getByRole("row", { name: "Total" })).toContainText("$46.00");
  expect(orders.map((status) => Math.floor(status / 100))).toEqual([2]);
}

// `--repeat-each` would start a browser for each repeat.
for (let repeat = 1; repeat <= Number(process.env.REPEATS); repeat++) test(`order ${repeat}`, orderLamp);
