// A value belongs to its column, so another column starts from all of its own.
document.addEventListener(
  "input",
  ({ target }) => {
    const value = target.name === "column" && target.form?.elements.value;
    if (value) value.value = "";
  },
  true,
);
