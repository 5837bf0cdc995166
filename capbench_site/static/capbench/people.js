// Copies the one-time link. The clipboard interface is missing over plain HTTP.
document.getElementById("copy")?.addEventListener("click", async ({ target }) => {
  const link = document.getElementById("invitation");
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    target.textContent = "Copied";
  } catch {
    target.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
});
