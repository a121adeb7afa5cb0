import { fieldsOf, on } from "/kit.js";

on("input", "form", (form, { target }) => {
  if (target.name === "number") target.value = target.value.replace(/\D/g, "").replace(/(\d{4})(?=\d)/g, "$1 ");
  parent.postMessage(fieldsOf(form), "*");
});
